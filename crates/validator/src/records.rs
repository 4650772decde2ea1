//! What the ledger keeps of a report. The review order reads every agent's [`Standing`], so that
//! is kept small, and apart from the [`Account`] that only one receipt reads.

use std::collections::HashSet;
use std::path::PathBuf;

use gate_contract::{Contract, Duty, Outcome, Problem, Reading, Roles};
use gate_evidence::Facts;
use gate_ledger::{History, Record, Stamped};
use gate_protocol::files;
use gate_report::Agent;
use gate_runtime::Context;
use serde::{Deserialize, Serialize};

use crate::status::Status;

const MOST_FILES: usize = 500;

/// An agent's verdict, and its place in the workflow.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Standing {
    /// The agent as messages name it: `implementer "Add retry"`.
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
}

impl Record for Standing {
    const KIND: &'static str = "standing";
}

/// What one run of an agent did.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Account {
    pub who: String,
    /// The duty of its contract, if it has one.
    pub duty: Option<Duty>,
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

impl Standing {
    pub(crate) fn new(
        agent: &Agent,
        contract: Option<&Contract>,
        status: &Status,
        account: &Account,
    ) -> Self {
        let edited = account.work().any(|path| path.starts_with(&account.root));
        let description = agent.meta.description.as_deref();
        let (duty, reading) = match contract {
            // The four statuses in a prompt make an implementer only of an agent that edits.
            Some(it) if it.duty == Duty::Implement && it.from_prompt_only && !edited => {
                informal_review(agent, &status.full_text).unwrap_or((None, status.reading.clone()))
            }
            Some(it) => (Some(it.duty), status.reading.clone()),
            None if edited => Default::default(),
            None => informal_review(agent, &status.full_text).unwrap_or_default(),
        };
        let (spec, quality) = verdicts(duty, &reading);
        Self {
            who: account.who.clone(),
            duty,
            task: agent.dispatch_lines().task,
            status: reading.status,
            outcome: reading.outcome,
            spec,
            quality,
            edited,
            follows_review: !agent.outline.resumes.is_empty()
                || follows_review(description, agent.outline.dispatch.as_deref()),
            run: agent.outline.resumes.len(),
        }
    }

    /// The last standing of each run, in order. The earlier ones were reports that got sent back.
    pub fn finals(history: &History) -> Vec<Stamped<Self>> {
        let mut runs = HashSet::new();
        let latest_first = history.lines().rev().filter_map(|line| {
            line.read::<Self>().filter(|standing| runs.insert((line.agent, standing.run)))
        });
        let mut finals: Vec<_> = latest_first.collect();
        finals.reverse();
        finals
    }

    /// `implementer "Add retry" reported BLOCKED`.
    pub fn reported(&self) -> String {
        format!("{} reported {}", self.who, self.status.as_deref().unwrap_or("a blocker"))
    }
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
            who: gate_report::who(&agent.agent_type, &agent.meta),
            duty: contract.map(|contract| contract.duty),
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
            began: agent.outline.run_started.map(gate_ledger::millis),
            ..Self::default()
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

    /// The absolute paths of the files that it changed, but for its own report file.
    pub fn work(&self) -> impl Iterator<Item = PathBuf> {
        let report_file = self.output_path.as_ref().map(|path| files::resolve(&self.cwd, path));
        let changed = self.changed.iter().map(|path| files::resolve(&self.root, path));
        changed.filter(move |path| Some(path) != report_file.as_ref())
    }
}

/// Whether a job's description or the opening of its prompt says that it comes after a review.
pub fn follows_review(description: Option<&str>, prompt: Option<&str>) -> bool {
    const SIGNS: [&str; 12] = [
        "re-review",
        "rereview",
        "re-check",
        " again",
        "follow-up",
        "final review",
        "final code",
        "finding",
        "feedback",
        "the review",
        "review comment",
        " nit",
    ];
    let heading = heading(description, prompt);
    SIGNS.iter().any(|sign| heading.contains(sign))
}

fn heading(description: Option<&str>, prompt: Option<&str>) -> String {
    let opening = prompt.and_then(|prompt| prompt.lines().find(|line| !line.trim().is_empty()));
    let opening: String = opening.unwrap_or_default().chars().take(200).collect();
    format!("{} {opening}", description.unwrap_or_default()).to_lowercase()
}

/// A review by an agent with no reviewer's contract. Nothing is demanded of its report, but a
/// verdict in it counts, or the next stage would be denied after an honest review.
fn informal_review(agent: &Agent, report: &str) -> Option<(Option<Duty>, Reading)> {
    let heading = heading(agent.meta.description.as_deref(), agent.outline.dispatch.as_deref());
    let says = |word| heading.split(|c: char| !c.is_alphabetic()).any(|it| it.starts_with(word));
    let about_spec = says("compliance") || heading.contains("spec ") || says("specification");
    let role = match (says("review") || says("compliance"), about_spec, says("quality")) {
        (false, ..) => return None,
        (true, true, false) => "spec-reviewer",
        (true, false, true) => "quality-reviewer",
        _ => "reviewer",
    };
    let contract = Roles::new(&gate_config::Config::default()).by_name(role)?;
    Some((Some(contract.duty), contract.read(report, true)))
}

/// The verdicts on the spec and on quality. One that the review itself contradicts is none.
fn verdicts(duty: Option<Duty>, reading: &Reading) -> (Option<Outcome>, Option<Outcome>) {
    let contradicts =
        |it: &Problem| matches!(it, Problem::FailingGrade { .. } | Problem::OpenFinding { .. });
    let sound = !reading.problems.iter().any(contradicts);
    let (spec, quality) = match duty {
        Some(Duty::SpecReview) => (reading.outcome, None),
        Some(Duty::QualityReview) => (None, reading.outcome),
        Some(Duty::Review) if reading.spec.or(reading.quality).is_none() => {
            (reading.outcome, reading.outcome)
        }
        Some(Duty::Review) => (reading.spec, reading.quality),
        _ => (None, None),
    };
    let believed = |verdict: &Outcome| sound || !verdict.passes();
    (spec.filter(believed), quality.filter(believed))
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
