//! The records of one run of an agent: what it did, and its verdict.

use std::collections::HashSet;
use std::fmt;
use std::path::PathBuf;

use gate_activity::{Action, Launched, Step, Timeline};
use gate_base::file_kind::may_hold_report;
use gate_base::files;
use gate_prose::{Duty, Outcome};
use serde::{Deserialize, Serialize};

use super::{History, Stamped};

/// A record keeps the latest edits and other steps, up to these numbers.
const MOST_EDITS: usize = 500;
const MOST_OTHER_STEPS: usize = 80;

/// What one run of an agent did.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Run {
    /// The top of its checkout, from which the names of files start.
    pub root: PathBuf,
    /// The agent as messages name it: `implementer "Add retry"`.
    pub who: String,
    /// When the run began, in milliseconds since 1970.
    pub began: Option<u64>,
    pub ending: Ending,
    /// The duty of its contract, if it has one.
    #[serde(skip_serializing_if = "is_default")]
    pub duty: Option<Duty>,
    /// It is a reviewer or critic that was not asked to make changes.
    #[serde(skip_serializing_if = "is_default")]
    pub read_only: bool,
    /// The report's length in characters.
    pub length: usize,
    /// Its working directory, from which its dispatch lines' paths start.
    pub cwd: PathBuf,
    /// Before `run_start` there is at most the last test run of an earlier run.
    #[serde(skip_serializing_if = "is_default")]
    pub steps: Vec<Step>,
    #[serde(skip_serializing_if = "is_default")]
    pub run_start: usize,
    /// How many more files it changed than `steps` has room for.
    #[serde(skip_serializing_if = "is_default")]
    pub more_files: usize,
    /// How many tool calls it made. `None` if its transcript could not be read whole, and `steps`
    /// may therefore be incomplete.
    pub calls: Option<usize>,
    #[serde(skip_serializing_if = "is_default")]
    pub used_shell: bool,
    /// The files that changed on disk meanwhile, and not provably by this agent.
    #[serde(skip_serializing_if = "is_default")]
    pub meanwhile: Vec<String>,
    /// Why the disk could not tell what its commands changed.
    #[serde(skip_serializing_if = "is_default")]
    pub unseen_changes: Option<String>,
    /// The globs of its `files:` lines.
    #[serde(skip_serializing_if = "is_default")]
    pub allowed: Vec<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub output_path: Option<String>,
    /// The subagent that dispatched it.
    #[serde(skip_serializing_if = "is_default")]
    pub parent: Option<String>,
    /// The lead ended this turn while work that it had started was still running.
    #[serde(skip_serializing_if = "is_default")]
    pub is_waiting: bool,
    /// The verifications that the lead left running.
    #[serde(skip_serializing_if = "is_default")]
    pub launched: Vec<Launched>,
}

/// How a run ended.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Ending {
    Reported(String),
    /// It only answered a question, so its earlier status stands, if it had one.
    Answered(Option<String>),
    /// Its sections tell of a blocker.
    Blocker,
    NeedsContext,
    NoStatus,
    /// It gave a report, and owed no status.
    #[default]
    Finished,
    Killed,
    /// By the turn limit or an API error. No stop hook runs then.
    CutOff,
}

/// An agent's verdict, and its place in the workflow. The review order reads every agent's, so it
/// is small, and kept apart from the [`Run`].
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct AgentVerdict {
    pub who: String,
    #[serde(skip_serializing_if = "is_default")]
    pub duty: Option<Duty>,
    #[serde(skip_serializing_if = "is_default")]
    pub task: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub status: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub outcome: Option<Outcome>,
    #[serde(skip_serializing_if = "is_default")]
    pub spec: Option<Outcome>,
    #[serde(skip_serializing_if = "is_default")]
    pub quality: Option<Outcome>,
    /// It edited the project in this run, other than its own report file.
    #[serde(skip_serializing_if = "is_default")]
    pub edited: bool,
    /// It was resumed, or its job is to answer a review.
    #[serde(skip_serializing_if = "is_default")]
    pub follows_review: bool,
    /// How often it had been resumed.
    #[serde(skip_serializing_if = "is_default")]
    pub run: usize,
    /// It was killed or cut off before it reported.
    #[serde(skip_serializing_if = "is_default")]
    pub unfinished: bool,
    /// The subagent that dispatched it.
    #[serde(skip_serializing_if = "is_default")]
    pub parent: Option<String>,
}

impl Run {
    pub fn timeline(&self) -> Timeline<'_> {
        Timeline { steps: &self.steps, run_start: self.run_start.min(self.steps.len()) }
    }

    /// Takes the steps of `timeline`, less repeats, and as many as a record has room for.
    pub fn set_steps(&mut self, timeline: Timeline<'_>) {
        let (mut kept, mut edits) = (Vec::new(), 0);
        // Since the verification that comes next, and in the whole run.
        let (mut lately, mut files) = (HashSet::new(), HashSet::new());
        for step in timeline.run().iter().rev() {
            let is_kept = match &step.action {
                Action::Edit(edit) => {
                    let is_new = lately.insert((&edit.file, edit.matters(), edit.change as u8));
                    let room = if files.contains(&edit.file) { MOST_EDITS / 5 } else { MOST_EDITS };
                    is_new && edits < room
                }
                action if kept.last().is_some_and(|it: &&Step| it.action == *action) => false,
                _ => kept.len() - edits < MOST_OTHER_STEPS,
            };
            if is_kept {
                match step.edit() {
                    Some(edit) => (edits, _) = (edits + 1, files.insert(&edit.file)),
                    None if step.verification().is_some() => lately.clear(),
                    None => {}
                }
                kept.push(step);
            }
        }
        let earlier_test = timeline.last(gate_base::VerificationKind::Test);
        let earlier_test = earlier_test.filter(|(position, _)| *position < timeline.run_start);
        kept.extend(earlier_test.map(|(position, _)| &timeline.steps[position]));
        self.run_start = usize::from(earlier_test.is_some());
        self.steps = kept.into_iter().rev().cloned().collect();
        self.more_files = timeline.changed().len().saturating_sub(self.timeline().changed().len());
    }

    /// The absolute paths of the files that it changed, but for its own report file. A read-only
    /// agent needs no `output_path:` for that: whatever document it writes is its report or notes.
    pub fn work(&self) -> impl Iterator<Item = PathBuf> {
        let report_file = self.output_path.as_ref().map(|path| files::resolve(&self.cwd, path));
        let changed = self.timeline().changed().into_iter().map(|name| self.root.join(name));
        changed.filter(move |path| {
            Some(path) != report_file.as_ref() && !(self.read_only && may_hold_report(path))
        })
    }
}

/// What follows the agent's name in a receipt: `reported DONE`.
impl fmt::Display for Ending {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Reported(status) => write!(f, "reported {status}"),
            Self::Answered(Some(status)) => write!(f, "answered; its {status} stands"),
            Self::Answered(None) => f.write_str("answered"),
            Self::Blocker => f.write_str("reported a blocker"),
            Self::NeedsContext => f.write_str("needs context"),
            Self::NoStatus => f.write_str("reported no status"),
            Self::Finished => f.write_str("finished"),
            Self::Killed => f.write_str("was killed before it reported, so its work is unchecked"),
            Self::CutOff => f.write_str("was cut off before it reported, so its work is unchecked"),
        }
    }
}

impl AgentVerdict {
    /// The last verdict of each run, in order, from after the place `order` in the ledger. A run's
    /// earlier ones were reports that got sent back.
    pub fn finals_after(history: &History, order: usize) -> Vec<Stamped<Self>> {
        let mut runs = HashSet::new();
        let latest_first = history.lines().rev().take_while(|line| line.order > order);
        let mut finals: Vec<_> = latest_first
            .filter_map(|line| line.read::<Self>().filter(|it| runs.insert((line.agent, it.run))))
            .collect();
        finals.reverse();
        finals
    }

    /// `implementer "Add retry" reported BLOCKED`.
    pub fn reported(&self) -> String {
        format!("{} reported {}", self.who, self.status.as_deref().unwrap_or("a blocker"))
    }
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
