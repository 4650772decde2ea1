//! What else happened during an agent's run: the work of its own subagents, everyone else's edits,
//! and changes on disk that no call accounts for.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{fs, iter};

use crate::config::{Check, Config, FILE_NAME};
use crate::ledger::{Effect, Entry, Touched, millis};
use crate::runtime::Context;
use crate::validator::Account;
use gate_base::files;
use gate_base::git::Repo;
use gate_prose::{Duty, Roles};

use crate::receipt::render::paths_in;
use crate::receipt::{meta_of, run};

const GIT_PATIENCE: Duration = Duration::from_secs(3);
/// Deeper than any host nests its agents; it only keeps a damaged ledger from making a loop.
const DEEPEST: usize = 10;
const MOST_SUBAGENTS: usize = 10;

pub(crate) struct Meanwhile<'a> {
    context: &'a Context,
    agent: String,
    account: &'a Account,
    /// When the run began and ended, in the ledger's time.
    span: Option<RangeInclusive<u64>>,
    /// The others who were at work in that time, by id. The lead's is empty.
    others: BTreeMap<String, Other>,
}

struct Other {
    who: String,
    parent: Option<String>,
    reviews: bool,
    /// Every file that it wrote, as an absolute path.
    files: BTreeSet<PathBuf>,
}

impl<'a> Meanwhile<'a> {
    pub(crate) fn read(context: &'a Context, agent: &str, account: &'a Account) -> Self {
        let agent = crate::ledger::key(agent).into_owned();
        let mut others = BTreeMap::new();
        let Some(began) = account.began else {
            return Self { context, agent, account, span: None, others };
        };
        let history = context.history(|line| {
            (line.is::<Touched>() || line.is::<Account>()) && line.at() >= Some(began)
        });
        let (own, accounts): (Vec<_>, Vec<_>) =
            history.all::<Account>().partition(|it| it.agent == agent);
        let ended = own.last().filter(|it| it.record == *account).map_or(u64::MAX, |it| it.at);
        for other in accounts.iter().filter(|it| it.began.is_some_and(|began| began < ended)) {
            others.insert(other.agent.clone(), Other::reported(other));
        }
        for touch in history.all::<Touched>().filter(|it| it.at <= ended && it.agent != agent) {
            let other =
                others.entry(touch.agent).or_insert_with_key(|id| Other::at_work(context, id));
            other.files.extend(touch.record.files);
        }
        Self { context, agent, account, span: Some(began..=ended), others }
    }

    /// What each of its subagents changed. Their own receipts went to it, and not to its caller.
    pub(crate) fn delegated(&self) -> Vec<String> {
        let editors = self.subagents().filter(|(_, it)| !it.files.is_empty());
        let line = |(_, it): (_, &Other)| format!("{} changed {}", it.who, self.shown(&it.files));
        editors.map(line).collect()
    }

    /// The blocks that its subagents did not repair, and the tests that they left disabled.
    pub(crate) fn left_by_subagents(&self) -> Vec<String> {
        let lasts = |entry: &Entry| {
            entry.effect == Effect::Open
                || (entry.effect, entry.check) == (Effect::Note, Some(Check::DisabledTests))
        };
        let mut remarks = Vec::new();
        for (id, Other { who, .. }) in self.subagents() {
            let left = run::last_findings(&self.context.history_of(id)).into_iter().filter(lasts);
            remarks.extend(left.map(|entry| format!("left by its subagent {who}: {}", entry.why)));
        }
        remarks
    }

    /// The files that others edited as well, or for a reviewer, that changed as it was reading.
    pub(crate) fn overlaps(&self) -> Vec<String> {
        let Account { root, duty, read_only, .. } = self.account;
        let reading = *read_only || duty.is_some_and(Duty::is_review);
        let own: BTreeSet<_> = self.account.work().collect();
        let what = if reading { "edited during this review" } else { "also edited meanwhile" };
        let mut remarks = Vec::new();
        for (_, other) in self.others.iter().filter(|(id, _)| !self.is_kin(id)) {
            // A fellow reviewer's report is no change to what is under review.
            let work = other
                .files
                .iter()
                .filter(|it| !(other.reviews && gate_base::file_kind::may_hold_report(it)));
            let files: Vec<_> = work
                .filter(|it| if reading { it.starts_with(root) } else { own.contains(*it) })
                .collect();
            if !files.is_empty() {
                remarks.push(format!("{what} by {}: {}", other.who, self.shown(files)));
            }
        }
        let unclaimed = if reading { self.unclaimed() } else { Vec::new() };
        if !unclaimed.is_empty() {
            remarks.push(format!("changed on disk during this review: {}", self.shown(&unclaimed)));
        }
        remarks
    }

    /// Says so if the gate's configuration changed, unless that was someone else's doing.
    pub(crate) fn reconfigured(&self) -> Option<String> {
        if let Some(file) = self.account.work().find(|file| file.ends_with(FILE_NAME)) {
            return Some(format!("it changed the gate's configuration, {}", self.shown([file])));
        }
        let by_another = |file: &Path| {
            self.others.iter().any(|(id, it)| it.files.contains(file) && !self.descends(id))
        };
        let files = Config::files(files::config_dir().as_deref(), &self.context.project_dir());
        let file = files.iter().find(|file| self.was_written(file) && !by_another(file))?;
        Some(format!("the gate's configuration changed during this run: {}", self.shown([file])))
    }

    /// The uncommitted files that were written during the run by no call that names them: by a
    /// script, a formatter or the user's editor.
    fn unclaimed(&self) -> Vec<PathBuf> {
        let Account { root, cwd, changed, output_path, .. } = self.account;
        let Some(repo) = self.span.as_ref().and_then(|_| Repo::containing(root)) else {
            return Vec::new();
        };
        let repo = repo.with_deadline(Some(self.context.started + GIT_PATIENCE));
        let changes = self.context.or_fault(repo.status()).unwrap_or_default().changes;
        let claimed: BTreeSet<_> = (changed.iter().map(|path| files::resolve(root, path)))
            .chain(output_path.iter().map(|path| files::resolve(cwd, path)))
            .chain(self.others.values().flat_map(|other| other.files.iter().cloned()))
            .collect();
        let files = changes.iter().map(|change| root.join(&change.path));
        files.filter(|file| !claimed.contains(file) && self.was_written(file)).collect()
    }

    fn was_written(&self, file: &Path) -> bool {
        let written = fs::metadata(file).and_then(|metadata| metadata.modified()).ok();
        self.span.as_ref().zip(written).is_some_and(|(span, at)| span.contains(&millis(at)))
    }

    fn subagents(&self) -> impl Iterator<Item = (&String, &Other)> {
        self.others.iter().filter(|(id, _)| self.descends(id)).take(MOST_SUBAGENTS)
    }

    fn descends(&self, other: &str) -> bool {
        let line = iter::successors(Some(other), |id| self.others.get(*id)?.parent.as_deref());
        line.take(DEEPEST).any(|id| id == self.agent)
    }

    /// An agent and the agents that it dispatched are one party.
    fn is_kin(&self, other: &str) -> bool {
        self.account.parent.as_deref() == Some(other) || self.descends(other)
    }

    fn shown(&self, files: impl IntoIterator<Item = impl AsRef<Path>>) -> String {
        paths_in(&self.account.root, files)
    }
}

impl Other {
    fn reported(account: &Account) -> Self {
        Self {
            who: account.who.clone(),
            parent: account.parent.clone(),
            reviews: account.read_only,
            files: account.changed.iter().map(|path| files::resolve(&account.root, path)).collect(),
        }
    }

    /// The lead, or an agent that has not reported yet.
    fn at_work(context: &Context, id: &str) -> Self {
        let meta = meta_of(context, id);
        let agent_type = crate::report::true_type(None, &meta);
        let duty = Roles::new(&context.config().roles).duty_of_type(agent_type);
        Self {
            who: if id.is_empty() {
                "the lead".into()
            } else {
                crate::report::who(agent_type, &meta)
            },
            parent: meta.parent_agent_id.clone(),
            reviews: duty.is_some_and(Duty::is_review),
            files: BTreeSet::new(),
        }
    }
}
