//! A report, or the file that it points at, must keep the contract that its agent was given.

use gate_base::text;

use crate::item::Fact;
use crate::report::FileProblem;
use crate::{Check, Finding, Inputs, Level, Moment, Output};

pub static CHECK: Check = Check {
    name: "status",
    default: Level::Block,
    moments: &[Moment::Report],
    description: "A report lacks the status or sections that the agent was told to give.",
};

pub fn check(inputs: &Inputs) -> Output {
    let Some(contract) = inputs.report().and_then(|_| inputs.agent().contract(inputs)) else {
        inputs.explain(|| "there is no report, or the agent was given no contract".into());
        return Output::default();
    };
    inputs.explain(|| format!("the agent has the contract of the role {}", contract.role));
    let status = inputs.status();
    if let Some((file, Some(problem))) = &status.file {
        return file_finding(&text::name(file, 200), problem).into();
    }
    if status.earlier_stands {
        return Finding::pass("nothing changed; the earlier status stands").into();
    }
    if status.reading.problems.is_empty() {
        let said = status.reading.status.as_deref().unwrap_or("every section");
        return Finding::pass(format!("the report holds {said}")).into();
    }
    let place = status.file.as_ref().map(|(file, _)| format!("{}: ", text::name(file, 200)));
    let way_out = format!("It must hold {}.", contract.wanted());
    let finding = |problem| {
        let problem = format!("{}{problem}", place.as_deref().unwrap_or_default());
        Finding::sends_back(Fact::Status { problem }, &way_out)
    };
    status.reading.problems.iter().map(finding).collect()
}

fn file_finding(file: &str, problem: &FileProblem) -> Finding {
    let state = match problem {
        FileProblem::Missing => "is not there",
        FileProblem::OlderThanRun => "is older than this run",
        FileProblem::Unreadable(error) => {
            return Finding::unchecked(format!("cannot read {file}: {error}"));
        }
        FileProblem::Gone => {
            return Finding::unchecked(format!("the review was in the file {file}"));
        }
    };
    Finding::sends_back(
        Fact::Status { problem: format!("the reply points at {file}, which {state}") },
        "Write your whole review, with its status, to that file, or give it in your reply.",
    )
}
