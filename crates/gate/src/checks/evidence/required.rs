//! `unverified`: a command that a `verify:` line or the configuration requires has not passed since
//! the last edit of source.

use gate_activity::{Action, Means, Step};
use gate_base::text;
use gate_shell::{CommandLine, KnownCommands, Likelihood, Verdict, Verification};

use super::Case;
use crate::item::{Fact, Item};
use crate::{Finding, Inputs, Moment, Output};

/// Tells a subagent that starts what the configuration requires of it.
pub fn announce(inputs: &Inputs) -> Output {
    if inputs.moment != Some(Moment::AgentStart) || inputs.config().commands.required.is_empty() {
        return Output::default();
    }
    let commands = inputs.config().commands.required.iter().map(|it| text::code(it, 300));
    Finding::Note(format!(
        "if you change source, this project requires {} to pass after your last edit. If that \
         fails or you leave it out, say so in your report.",
        text::list(commands, usize::MAX)
    ))
    .into()
}

pub(super) fn findings(case: &Case<'_>) -> Vec<Finding> {
    let (config, fold) = (&case.inputs.config().commands, &case.inputs.agent().fold);
    let has_changed = case.first_change().is_some();
    // A plan that the user pastes is no dispatch, though it may well have such lines.
    let is_asked = !case.is_lead()
        && (has_changed || (case.says_done && !case.is_reviewer && fold.outline.run == 0));
    let of_project = config.required.iter().filter(|_| has_changed);
    let mut required: Vec<_> =
        fold.lines.verify.iter().filter(|_| is_asked).chain(of_project).cloned().collect();
    required.sort();
    required.dedup();
    let known = KnownCommands { tests: config.tests.clone(), required };
    let finding = |command: &String| {
        let wanted = CommandLine::new(command, &known).verifications(&case.inputs.project().cwd);
        wanted.iter().find_map(|wanted| unmet(case, command, wanted))
    };
    known.required.iter().filter_map(finding).collect()
}

/// `wanted` is one of the verifications in the required `command`.
fn unmet(case: &Case<'_>, command: &str, wanted: &Verification) -> Option<Finding> {
    let steps = case.timeline.steps;
    let last_edit = steps.iter().rposition(|it| it.edit().is_some_and(|it| it.changes_source()));
    let since = &steps[last_edit.map_or(0, |position| position + 1)..];
    let runs = since.iter().filter_map(Step::verification).filter(|it| it.satisfies(wanted));
    let last = runs.max_by_key(|it| matches!(it.verdict, Verdict::Passed | Verdict::Failed));
    if last.is_some_and(|it| it.verdict == Verdict::Passed) {
        return None;
    }
    let has_failed = last.is_some_and(|it| it.verdict == Verdict::Failed);
    let command = gate_shell::mask(command);
    let fact = Fact::Unverified { command: command.clone(), last: last.cloned() };
    let is_disclosed = fact.is_told_in(case.said()) || case.said().admits_not_running(wanted.kind);
    // A script's change may be a formatter's, and a script or a subagent may have run the command.
    let is_certain = match last {
        Some(_) => has_failed,
        None => {
            last_edit.and_then(|at| steps[at].edit()).is_none_or(|it| it.by != Means::Script)
                && !since.iter().any(|it| it.action == Action::MayVerify(Likelihood::Unknown))
        }
    };
    let way_out = (case.says_done && is_certain && !is_disclosed).then(|| {
        let command = text::code(&command, 300);
        format!(
            "Run {command} and get it to pass, or say in the report that it failed or was left out."
        )
    });
    Some(Finding::Item { item: Item::new(fact, is_disclosed), way_out })
}
