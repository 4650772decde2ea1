//! An agent's verdict as the ledger keeps it. The review order reads every agent's, so it is kept
//! small, and apart from the [`Account`] that only one receipt reads.

use std::collections::HashSet;

use crate::ledger::{History, Record, Stamped};
use crate::report::Agent;
use gate_prose::{Contract, Duty, Outcome, Problem, Reading, Roles};
use serde::{Deserialize, Serialize};

use crate::validator::Account;
use crate::validator::status::Status;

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
    /// It was killed or cut off before it reported.
    #[serde(skip_serializing_if = "is_default")]
    pub unfinished: bool,
    /// The subagent that dispatched it.
    #[serde(skip_serializing_if = "is_default")]
    pub parent: Option<String>,
}

impl Record for Standing {
    const KIND: &'static str = "standing";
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
            unfinished: false,
            parent: account.parent.clone(),
        }
    }

    /// The last standing of each run, in order, from after the place `order` in the ledger. A
    /// run's earlier ones were reports that got sent back.
    pub fn finals_after(history: &History, order: usize) -> Vec<Stamped<Self>> {
        let mut runs = HashSet::new();
        let latest_first =
            history.lines().rev().take_while(|line| line.order > order).filter_map(|line| {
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
    let job = heading(agent.meta.description.as_deref(), agent.outline.dispatch.as_deref());
    let heading = format!("{} {job}", agent.agent_type.to_lowercase().replace(['-', '_'], " "));
    let says = |word| heading.split(|c: char| !c.is_alphabetic()).any(|it| it.starts_with(word));
    let about_spec = says("compliance") || heading.contains("spec ") || says("specification");
    let role = match (says("review") || says("compliance"), about_spec, says("quality")) {
        (false, ..) => return None,
        (true, true, false) => "spec-reviewer",
        (true, false, true) => "quality-reviewer",
        _ => "reviewer",
    };
    let contract = Roles::default().by_name(role)?;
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
