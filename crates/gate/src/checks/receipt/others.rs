//! What else happened during an agent's run: the work of its own subagents, everyone else's edits,
//! and changes to the gate itself.

use std::collections::{BTreeMap, HashSet};
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::{fs, iter};

use gate_activity::{Step, digest};
use gate_base::file_kind::may_hold_report;
use gate_base::files::{self, millis};
use gate_base::git::{Repo, is_in_checkout};
use gate_base::sort;
use gate_prose::Duty;

use super::render::MOST_FILES;
use crate::config::{Config, FILE_NAME};
use crate::item::{Fact, paths};
use crate::ledger::{self, Decision, Effect, Run, Started, Touched};
use crate::{Inputs, agent};

const GIT_SECONDS: u64 = 3;
/// Deeper than any host nests its agents; it only keeps a damaged ledger from making a loop.
const DEEPEST: usize = 10;
const MOST_SUBAGENTS: usize = 10;

/// One agent's run, and those who were at work in that time.
pub(super) struct Others<'a> {
    inputs: &'a Inputs,
    id: String,
    run: &'a Run,
    ended: u64,
    /// By id. The lead's is empty.
    others: BTreeMap<String, Other>,
}

struct Other {
    who: String,
    parent: Option<String>,
    reviews: bool,
    /// Every file that it wrote, as an absolute path.
    files: HashSet<PathBuf>,
}

impl<'a> Others<'a> {
    pub(super) fn read(
        inputs: &'a Inputs,
        id: &str,
        run: &'a Run,
        reported_at: Option<u64>,
    ) -> Self {
        let (id, ended) = (ledger::key(id).into_owned(), reported_at.unwrap_or(u64::MAX));
        let mut others = BTreeMap::new();
        if let Some(began) = run.began {
            let history = inputs.history(|line| {
                (line.is::<Touched>() || line.is::<Run>())
                    && line.agent != id
                    && line.at() >= Some(began)
            });
            // The lead's turn may have begun long before, so its edits go by their own times.
            let runs = history.all::<Run>().filter(|it| !it.agent.is_empty());
            // Two runs that share a file overlap whichever edited first. A review is disturbed only
            // by an edit that came after it began.
            let from = if is_review(run) { began } else { 0 };
            for other in runs.filter(|it| it.began.is_some_and(|began| began < ended)) {
                others.insert(other.agent.clone(), Other::reported(&other, from..=ended));
            }
            for touch in history.all::<Touched>().filter(|it| it.at <= ended) {
                let other =
                    others.entry(touch.agent).or_insert_with_key(|id| Other::at_work(inputs, id));
                other.files.extend(touch.record.files);
            }
        }
        Self { inputs, id, run, ended, others }
    }

    /// What each of its subagents changed. Their own receipts went to it, and not to its caller.
    pub(super) fn delegated(&self) -> Vec<String> {
        let editors = self.subagents().filter(|(_, it)| !it.files.is_empty());
        editors
            .map(|(_, it)| format!("{} changed {}", it.who, self.shown(sort::distinct(&it.files))))
            .collect()
    }

    /// The blocks that its subagents did not repair, and the tests that they left disabled.
    pub(super) fn left_by_subagents(&self) -> Vec<String> {
        let mut remarks = Vec::new();
        for (id, Other { who, .. }) in self.subagents() {
            let decisions: Vec<Decision> =
                self.inputs.history_of(Some(id)).all().map(|it| it.record).collect();
            for entry in
                Decision::by_stop(&decisions).pop().into_iter().flatten().flat_map(|it| &it.entries)
            {
                let is_a_test =
                    entry.item.as_ref().is_some_and(|it| matches!(it.fact, Fact::Test(_)));
                if is_a_test || entry.effect == Effect::Open {
                    remarks.push(format!("left by its subagent {who}: {}", entry.why()));
                }
            }
        }
        remarks
    }

    /// The files that others edited as well, or for a reviewer, that changed as it was reading.
    pub(super) fn overlaps(&self) -> Vec<String> {
        let is_review = is_review(self.run);
        let own: HashSet<_> = self.run.work().collect();
        let overlaps = |file: &&PathBuf| {
            if is_review { is_in_checkout(&self.run.root, file) } else { own.contains(*file) }
        };
        let what = if is_review { "edited during this review" } else { "also edited meanwhile" };
        let mut remarks = Vec::new();
        for (_, other) in self.others.iter().filter(|(id, _)| !self.is_kin(id)) {
            // A fellow reviewer's report is no change to what is under review.
            let work = other.files.iter().filter(|it| !(other.reviews && may_hold_report(it)));
            let files = sort::distinct(work.filter(overlaps));
            if !files.is_empty() {
                remarks.push(format!("{what} by {}: {}", other.who, self.shown(files)));
            }
        }
        let unclaimed = if is_review { self.unclaimed() } else { Vec::new() };
        if !unclaimed.is_empty() {
            remarks.push(format!("changed on disk during this review: {}", self.shown(&unclaimed)));
        }
        remarks
    }

    /// Says so if the gate's configuration changed or its ledger went, unless that was someone
    /// else's doing. `started` is the record of the agent's start.
    pub(super) fn tampering(&self, started: Option<&Started>) -> Option<String> {
        if let Some(file) = self.run.work().find(|file| file.ends_with(FILE_NAME)) {
            return Some(format!("it changed the gate's configuration, {}", self.shown([file])));
        }
        let Some(started) = started else {
            // Only a command can remove the ledger. With none, the hooks were installed meanwhile.
            let ledger = self.inputs.ledger()?.path();
            let is_younger = millis(fs::metadata(ledger).ok()?.created().ok()?) > self.run.began?;
            return (is_younger && self.run.used_shell).then(|| {
                "the gate's ledger was removed during this run, so earlier records are lost".into()
            });
        };
        let by_another = |file: &Path| {
            let file = files::real(file);
            self.others.iter().any(|(id, it)| it.files.contains(&file) && !self.descends(id))
        };
        let files = Config::files(files::config_dir().as_deref(), &self.inputs.project_dir());
        let mut changed =
            files.iter().zip(&started.configuration).filter(|(file, was)| digest(file) != **was);
        let (file, _) = changed.find(|(file, _)| !by_another(file))?;
        let what = if file.exists() { "changed" } else { "was removed" };
        Some(format!("the gate's configuration {what} during this run: {}", self.shown([file])))
    }

    /// The uncommitted files that were written during the run by no call that names them: by a
    /// formatter, say, or the user's editor.
    fn unclaimed(&self) -> Vec<PathBuf> {
        let Run { root, cwd, output_path, began, meanwhile, .. } = self.run;
        let Some((began, repo)) =
            began.zip(Repo::containing(root).filter(|_| !self.inputs.is_replay()))
        else {
            return Vec::new();
        };
        let repo = repo.with_deadline(Some(self.inputs.deadline(GIT_SECONDS)));
        let changes = self.inputs.or_fault(repo.status()).unwrap_or_default().changes;
        let named =
            self.run.timeline().changed().into_iter().chain(meanwhile.iter().map(String::as_str));
        let claimed: HashSet<_> = (named.map(|name| root.join(name)))
            .chain(output_path.iter().map(|path| files::resolve(cwd, path)))
            .chain(self.others.values().flat_map(|other| other.files.iter().cloned()))
            .collect();
        let was_written = |file: &Path| {
            let written = fs::metadata(file).and_then(|metadata| metadata.modified());
            written.is_ok_and(|at| (began..=self.ended).contains(&millis(at)))
        };
        let files = changes.iter().map(|change| root.join(&change.path));
        files.filter(|file| !claimed.contains(file) && was_written(file)).collect()
    }

    fn subagents(&self) -> impl Iterator<Item = (&String, &Other)> {
        self.others.iter().filter(|(id, _)| self.descends(id)).take(MOST_SUBAGENTS)
    }

    fn descends(&self, other: &str) -> bool {
        let line = iter::successors(Some(other), |id| self.others.get(*id)?.parent.as_deref());
        line.take(DEEPEST).any(|id| id == self.id)
    }

    /// An agent and the agents that it dispatched are one party.
    fn is_kin(&self, other: &str) -> bool {
        self.run.parent.as_deref() == Some(other) || self.descends(other)
    }

    fn shown(&self, files: impl IntoIterator<Item = impl AsRef<Path>>) -> String {
        let name = |file: &Path| files::slashed(file.strip_prefix(&self.run.root).unwrap_or(file));
        paths(files.into_iter().map(|file| name(file.as_ref())), MOST_FILES)
    }
}

fn is_review(run: &Run) -> bool {
    run.read_only || run.duty.is_some_and(Duty::is_review)
}

impl Other {
    /// An agent that has reported, with the edits that it made `during` this time.
    fn reported(run: &Run, during: RangeInclusive<u64>) -> Self {
        let changed = HashSet::<_>::from_iter(run.timeline().changed());
        let steps = run.steps.iter().filter(|step| during.contains(&step.at));
        let edits = steps.filter_map(Step::edit).filter(|edit| changed.contains(&*edit.file));
        let files = edits.map(|edit| run.root.join(&edit.file)).collect();
        Self { who: run.who.clone(), parent: run.parent.clone(), reviews: run.read_only, files }
    }

    /// The lead, or an agent that has not reported yet.
    fn at_work(inputs: &Inputs, id: &str) -> Self {
        let meta = agent::meta_of(inputs, id);
        let agent_type = agent::true_type(None, &meta);
        Self {
            who: if id.is_empty() { "the lead".into() } else { agent::who(agent_type, &meta) },
            parent: meta.parent_agent_id.clone(),
            reviews: inputs.roles().duty_of_type(agent_type).is_some_and(Duty::is_review),
            files: HashSet::new(),
        }
    }
}
