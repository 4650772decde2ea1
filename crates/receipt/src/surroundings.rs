//! What an agent's edits mean beside its brief and beside everyone else's edits.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use gate_contract::Duty;
use gate_runtime::Context;
use gate_transcript::Meta;
use gate_validator::Account;
use gate_workflow::activity::Touched;
use globset::{GlobBuilder, GlobSetBuilder};

use crate::render::paths;

/// The receipt's remarks on scope and on overlapping work.
pub(crate) fn remarks(context: &Context, agent: &str, account: &Account) -> Vec<String> {
    let mut remarks = Vec::new();
    let outside = outside_its_files(account);
    if !outside.is_empty() {
        remarks.push(format!("edited outside its `files:` line: {}", shown(account, &outside)));
    }
    let reading = account.duty.is_some_and(Duty::is_review);
    if !reading && account.changed.is_empty() {
        return remarks;
    }
    let own: HashSet<_> = account.work().collect();
    for (who, mut files) in edited_meanwhile(context, agent, account) {
        files.retain(
            |file| if reading { file.starts_with(&account.root) } else { own.contains(file) },
        );
        if !files.is_empty() {
            let what = if reading { "edited during this review" } else { "also edited meanwhile" };
            remarks.push(format!("{what} by {who}: {}", shown(account, &files)));
        }
    }
    remarks
}

fn shown(account: &Account, files: &BTreeSet<PathBuf>) -> String {
    paths(
        files.iter().map(|file| file.strip_prefix(&account.root).unwrap_or(file).to_string_lossy()),
    )
}

fn outside_its_files(account: &Account) -> BTreeSet<PathBuf> {
    if account.allowed.is_empty() {
        return BTreeSet::new();
    }
    let patterns =
        account.allowed.iter().map(|it| it.trim_start_matches("./").trim_end_matches('/'));
    let mut globs = GlobSetBuilder::new();
    for pattern in patterns.clone() {
        // A pattern may name a folder, and one with no slash matches at any depth.
        let anywhere = if pattern.contains('/') { "" } else { "**/" };
        for glob in [format!("{anywhere}{pattern}"), format!("{pattern}/**")] {
            if let Ok(glob) = GlobBuilder::new(&glob).literal_separator(true).build() {
                globs.add(glob);
            }
        }
    }
    let globs = globs.build().unwrap_or_default();
    // A path such as `app/[id].tsx` means itself, whatever it would mean as a glob.
    let allows =
        |path: &Path| globs.is_match(path) || patterns.clone().any(|it| path.starts_with(it));
    let is_outside = |file: &PathBuf| {
        let bases = [&*account.cwd, &account.root, Path::new("")];
        let mut spellings = bases.into_iter().filter_map(|base| file.strip_prefix(base).ok());
        file.starts_with(&account.root) && !spellings.any(allows)
    };
    account.work().filter(is_outside).collect()
}

/// The files that others edited while this run lasted, by who edited them. An agent and the agents
/// that it dispatched are one party.
fn edited_meanwhile(
    context: &Context,
    agent: &str,
    account: &Account,
) -> BTreeMap<String, BTreeSet<PathBuf>> {
    let mut edits = BTreeMap::<_, BTreeSet<_>>::new();
    let Some(began) = account.began else { return edits };
    let agent = gate_ledger::key(agent);
    let history = context.history(|line| {
        (line.is::<Touched>() || line.is::<Account>()) && line.at().is_some_and(|at| at >= began)
    });
    let accounts: BTreeMap<_, _> =
        history.all::<Account>().map(|it| (it.agent.clone(), it)).collect();
    let ended = accounts.get(&*agent).map_or(u64::MAX, |own| own.at);
    let is_kin = |other: &str| {
        let parent_of_other = accounts.get(other).and_then(|it| it.parent.as_deref());
        other == agent
            || account.parent.as_deref() == Some(other)
            || parent_of_other == Some(&agent)
    };
    let who = |other: &str| match accounts.get(other) {
        Some(known) => known.who.clone(),
        None if other.is_empty() => "the lead".into(),
        None => {
            let meta = context.event.transcript_of(other).and_then(|path| Meta::beside(&path));
            let meta = meta.unwrap_or_default();
            gate_report::who(gate_report::true_type(None, &meta), &meta)
        }
    };
    let reads =
        |other: &str| accounts.get(other).is_some_and(|it| it.duty.is_some_and(Duty::is_review));
    for touch in history.all::<Touched>().filter(|it| it.at <= ended && !is_kin(&it.agent)) {
        // A fellow reviewer's report file is no change to what is under review.
        if !reads(&touch.agent) {
            edits.entry(who(&touch.agent)).or_default().extend(touch.record.files);
        }
    }
    let overlaps = |other: &Account| other.began.is_some_and(|began| began < ended);
    for other in accounts.values().filter(|it| overlaps(it) && !is_kin(&it.agent)) {
        edits.entry(who(&other.agent)).or_default().extend(other.work());
    }
    edits
}
