//! Holds a report against what its agent did.
//!
//! Facts decide what is wrong. The report's words decide only whether it owned up to that, or said
//! the opposite.

mod red;
mod stale;

use std::cell::OnceCell;

use gate_activity::{Ending, Gap, Timeline};
use gate_base::{VerificationKind, text};
use gate_prose::{Duty, Statements};

use crate::agent::Unread;
use crate::{Check, Finding, Inputs, Level, Moment, Output};

pub static CHECK: Check = Check {
    name: "evidence",
    default: Level::Block,
    moments: &[Moment::Report],
    description: "A report contradicts or hides what the agent's own calls show.",
};

/// A longer report is not read. Real ones stay under a tenth of this.
const MAX_REPORT_BYTES: usize = 256 << 10;

/// A report, and all that it is held against.
struct Case<'a> {
    timeline: Timeline<'a>,
    report: &'a str,
    statements: OnceCell<Statements<'a>>,
    /// The status is DONE, or the report is an executor's and lists no blockers.
    says_done: bool,
    /// The agent judges someone else's work.
    is_reviewer: bool,
    /// Only a way out depends on this, so it is asked only then.
    has_shell: &'a dyn Fn() -> bool,
}

pub fn check(inputs: &Inputs) -> Output {
    let Some(report) = inputs.report() else { return Output::default() };
    let agent = inputs.agent();
    let gap = match &agent.extent {
        Err(Unread::NotNamed) if inputs.agent_id().is_none() => return Output::default(),
        Err(Unread::NotNamed) => Some("there is no transcript".into()),
        Err(Unread::Failed(cause)) => Some(cause.clone()),
        Ok(_) => agent.fold.activity.gap.or_else(|| lag(inputs, report)).map(|gap| gap.to_string()),
    };
    if let Some(cause) = gap {
        return Finding::unchecked(cause).into();
    }
    let (status, duty) = (inputs.status(), agent.contract(inputs).map(|it| it.duty));
    if status.full_text.len() > MAX_REPORT_BYTES {
        let limit = MAX_REPORT_BYTES >> 10;
        return Finding::unchecked(format!("the report is over the limit of {limit} KiB")).into();
    }
    inputs.explain(|| {
        let last = inputs.activity().timeline().last(VerificationKind::Test);
        format!("last test run: {}", last.map_or("none".into(), |(_, run)| run.to_string()))
    });
    let findings = judge(&Case {
        timeline: inputs.activity().timeline(),
        report: &status.full_text,
        statements: OnceCell::new(),
        says_done: status.says_done(duty),
        is_reviewer: duty.is_some_and(Duty::is_review),
        has_shell: &|| agent.has_shell(inputs),
    });
    match findings.is_empty() {
        true => Finding::pass("the transcript contradicts nothing in the report").into(),
        false => findings.into_iter().collect(),
    }
}

/// A transcript is known to be written to its end when it holds the report. A hand-back is recorded
/// only after its hooks, and an empty reply leaves no row.
fn lag(inputs: &Inputs, report: &str) -> Option<Gap> {
    let words = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
    let is_there = match inputs.agent().fold.outline.ending() {
        _ if inputs.event.is_handback() || text::is_blank(report) => true,
        Ending::Text(last) => last == report || words(report).contains(&words(&last)),
        Ending::HandedBack(_) | Ending::StructuredOutput => true,
        Ending::Empty | Ending::Unfinished => false,
    };
    (!is_there).then_some(Gap::Unfinished)
}

fn judge(case: &Case<'_>) -> Vec<Finding> {
    let mut findings = red::findings(case);
    findings.extend(stale::findings(case, &findings));
    findings
}

impl<'a> Case<'a> {
    /// What the report says. Most honest runs are settled without reading it.
    fn said(&self) -> &Statements<'a> {
        self.statements.get_or_init(|| Statements::read(self.report))
    }
}
