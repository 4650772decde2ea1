//! All that the ledger holds of one agent, over all its runs.

use gate::ledger::{AgentVerdict, Decision, Effect, Entry, Run, Stamped};
use gate_activity::Action;
use gate_base::text;
use gate_prose::Outcome;

/// The lead, or a subagent.
#[derive(Default)]
pub(super) struct Agent {
    /// Empty for the lead.
    pub id: String,
    pub who: String,
    pub began: u64,
    pub ended: u64,
    /// Its runs as one. For the lead, these are its turns.
    pub work: Run,
    pub runs: usize,
    /// The last verdict of each run.
    pub verdicts: Vec<Stamped<AgentVerdict>>,
    /// Each block and each fault of a hook, with its time.
    pub incidents: Vec<(u64, Entry)>,
    /// It was at work after its last recorded run.
    pub is_unreported: bool,
    /// It is the first in the session, or the first of its task.
    pub begins_group: bool,
}

/// A reviewer's verdict on one thing.
pub(super) struct Review {
    pub at: u64,
    /// `spec` or `quality`.
    pub of: &'static str,
    pub outcome: Outcome,
}

impl Agent {
    pub fn is_lead(&self) -> bool {
        self.id.is_empty()
    }

    pub fn task(&self) -> Option<&str> {
        self.verdicts.iter().rev().find_map(|verdict| verdict.task.as_deref())
    }

    /// `Task 2`
    pub fn task_heading(&self) -> Option<String> {
        self.task().map(|task| format!("Task {}", text::name(task, 80)))
    }

    /// Takes the last record of each of its runs, in order.
    pub fn set_runs(&mut self, runs: Vec<Stamped<Run>>) {
        self.runs = runs.len();
        self.work = runs.into_iter().map(|it| it.record).reduce(joined).unwrap_or_default();
        if self.is_unreported || self.runs == 0 {
            self.work.calls = None;
            self.work.unseen_changes = Some("no report is recorded for that work".into());
        }
    }

    pub fn add_incidents(&mut self, decision: Stamped<Decision>) {
        for entry in decision.record.entries {
            // Every hook meets the same fault, such as a mistake in the configuration.
            let is_new = || self.incidents.iter().all(|(_, known)| *known != entry);
            if entry.effect == Effect::Block || (entry.effect == Effect::Error && is_new()) {
                self.incidents.push((decision.at, entry));
            }
        }
    }

    /// What follows its name: `reported DONE`.
    pub fn ending(&self) -> String {
        let words = match (self.runs, self.is_lead()) {
            (_, true) if self.is_unreported => "has not ended its turn".into(),
            (_, true) if self.work.is_waiting => "is waiting for work that it started".into(),
            (0, true) => "has no turn on record".into(),
            (_, true) => "ended its turn".into(),
            (0, _) if self.is_unreported => "has not reported".into(),
            (0, _) => "stopped with no report".into(),
            _ if self.is_unreported => "was resumed, and has not reported since".into(),
            _ => self.work.ending.to_string(),
        };
        text::clean(&words, 120)
    }

    pub fn reviews(&self) -> impl Iterator<Item = Review> {
        self.verdicts.iter().flat_map(|verdict| {
            [("spec", verdict.spec), ("quality", verdict.quality)]
                .into_iter()
                .filter_map(|(of, outcome)| Some(Review { at: verdict.at, of, outcome: outcome? }))
        })
    }

    /// Each fact with its label, as in a receipt, and then its reviews and blocks. An agent that
    /// only read has no files or tests to tell of.
    pub fn facts(&self) -> Vec<(String, String)> {
        let mut facts = if self.has_work_to_show() { self.work.facts() } else { Vec::new() };
        facts.extend(self.reviews().map(|it| (format!("{} review", it.of), it.words().into())));
        facts.extend(self.incidents.iter().map(|(_, entry)| incident(entry)));
        // Each retry is sent back in the same words.
        facts.dedup();
        facts
    }

    /// That nothing changed is news if it was to make changes, and so is that we cannot tell.
    fn has_work_to_show(&self) -> bool {
        let Run { steps, meanwhile, calls, unseen_changes, duty, read_only, .. } = &self.work;
        if self.is_lead() && self.runs == 0 {
            return self.is_unreported;
        }
        let has_acted = steps.iter().any(|step| !matches!(step.action, Action::MayVerify(_)));
        let is_unknown = calls.is_none() || unseen_changes.is_some() || !meanwhile.is_empty();
        has_acted || is_unknown || (duty.is_some() && !read_only)
    }
}

impl Review {
    pub fn words(&self) -> &'static str {
        match self.outcome {
            Outcome::Pass => "passed",
            Outcome::Concerns => "passed with concerns",
            Outcome::NeedsContext => "needs context",
            Outcome::Fail => "failed",
        }
    }
}

/// A block or a fault as a label and its words.
pub(super) fn incident(entry: &Entry) -> (String, String) {
    let label = match entry.effect {
        Effect::Block => format!("blocked by {}", text::name(entry.check_name(), 40)),
        _ => "hook fault".into(),
    };
    (label, text::clean(&entry.why(), 500))
}

/// One run that does what `earlier` and then `later` did.
fn joined(mut earlier: Run, mut later: Run) -> Run {
    earlier.steps.extend(later.steps.drain(later.run_start.min(later.steps.len())..));
    later.meanwhile.retain(|file| !earlier.meanwhile.contains(file));
    earlier.meanwhile.append(&mut later.meanwhile);
    Run {
        began: earlier.began,
        steps: earlier.steps,
        run_start: earlier.run_start,
        more_files: earlier.more_files.max(later.more_files),
        calls: earlier.calls.zip(later.calls).map(|(before, after)| before + after),
        meanwhile: earlier.meanwhile,
        unseen_changes: earlier.unseen_changes.or(later.unseen_changes),
        ..later
    }
}
