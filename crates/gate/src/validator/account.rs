//! What one run of an agent did, as the ledger keeps it for the receipt.

use std::path::PathBuf;

use crate::ledger::Record;
use crate::report::Agent;
use crate::runtime::Context;
use gate_activity::Facts;
use gate_base::files;
use gate_prose::{Contract, Duty, Outcome};
use serde::{Deserialize, Serialize};

use crate::validator::status::Status;

const MOST_FILES: usize = 500;

/// What one run of an agent did.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Account {
    pub who: String,
    /// The duty of its contract, if it has one.
    pub duty: Option<Duty>,
    /// It is a reviewer or critic that was not asked to make changes.
    pub read_only: bool,
    /// How the report ended, as the receipt says it: `reported DONE`.
    pub ending: String,
    /// The report's length in characters.
    pub length: usize,
    /// The top of its checkout, from which the changed paths start.
    pub root: PathBuf,
    /// Its working directory, from which its dispatch lines' paths start.
    pub cwd: PathBuf,
    pub changed: Vec<String>,
    /// The globs of its `files:` lines.
    pub allowed: Vec<String>,
    pub output_path: Option<String>,
    pub commits: usize,
    pub pushes: usize,
    pub last_test_run: String,
    /// The subagent that dispatched it.
    pub parent: Option<String>,
    /// When the run began, in milliseconds since 1970.
    pub began: Option<u64>,
}

impl Record for Account {
    const KIND: &'static str = "account";
}

impl Account {
    pub(crate) fn new(
        context: &Context,
        agent: &Agent,
        contract: Option<&Contract>,
        facts: &Facts,
    ) -> Self {
        let lines = agent.dispatch_lines();
        Self {
            who: crate::report::who(&agent.agent_type, &agent.meta),
            duty: contract.map(|contract| contract.duty),
            read_only: contract.is_some_and(|contract| contract.read_only),
            root: context.checkout(),
            cwd: context.cwd(),
            changed: facts.changed.iter().take(MOST_FILES).cloned().collect(),
            allowed: lines.files,
            output_path: lines.output_path,
            commits: facts.commits,
            pushes: facts.pushes,
            last_test_run: if agent.extent.is_ok() {
                facts.last_test_run()
            } else {
                "unknown".into()
            },
            parent: agent.meta.parent_agent_id.clone(),
            began: agent.outline.run_started.map(crate::ledger::millis),
            ..Self::default()
        }
    }

    /// Adds edits that the hooks saw, for when the transcript may not show them all.
    pub(crate) fn add_changed(&mut self, files: impl Iterator<Item = PathBuf>) {
        for file in files.take(MOST_FILES) {
            let path = file.strip_prefix(&self.root).unwrap_or(&file);
            if !self.changed.iter().any(|known| path == known) {
                self.changed.push(path.to_string_lossy().into_owned());
            }
        }
    }

    pub(crate) fn reporting(self, status: &Status, report: &str) -> Self {
        let ending = match (&status.reading.status, status.reading.outcome) {
            (Some(said), _) if status.earlier_stands => format!("answered; its {said} stands"),
            (None, _) if status.earlier_stands => "answered".into(),
            (Some(said), _) => format!("reported {said}"),
            (None, Some(Outcome::Fail)) => "reported a blocker".into(),
            (None, Some(Outcome::NeedsContext)) => "needs context".into(),
            (None, None) if self.duty.is_some() => "reported no status".into(),
            (None, _) => "finished".into(),
        };
        Self { ending, length: report.chars().count(), ..self }
    }

    /// The absolute paths of the files that it changed, but for its own report file. A read-only
    /// agent needs no `output_path:` for that: whatever document it writes is its report or notes.
    pub fn work(&self) -> impl Iterator<Item = PathBuf> {
        let report_file = self.output_path.as_ref().map(|path| files::resolve(&self.cwd, path));
        let changed = self.changed.iter().map(|path| files::resolve(&self.root, path));
        changed.filter(move |path| {
            Some(path) != report_file.as_ref()
                && !(self.read_only && gate_base::file_kind::may_hold_report(path))
        })
    }
}
