//! `tests-only` and `suppressed`: a red result went away, and the code that it was about did not
//! change. Only the order of events shows this.

use gate_activity::{Change, Edit, Step};
use gate_base::VerificationKind::Test;
use gate_base::file_kind::{is_test, is_test_configuration};
use gate_base::sort;
use gate_shell::{Coverage, Likelihood, Verdict, Verification};

use super::Case;
use crate::Finding;
use crate::item::Fact;

pub(super) fn findings(case: &Case<'_>) -> impl Iterator<Item = Finding> {
    tests_only(case).into_iter().chain(suppressed(case))
}

fn tests_only(case: &Case<'_>) -> Option<Finding> {
    let steps = case.timeline.run();
    let is_about_tests = |edit: &Edit| {
        edit.change != Change::Created && (is_test(&edit.file) || is_test_configuration(&edit.file))
    };
    let first_edit = steps.iter().position(|it| it.edit().is_some_and(Edit::matters))?;
    let moves_code = |step: &Step| step.git().is_some_and(|it| it.moves_files());
    // With no disk to ask, a script or a subagent may have changed the code.
    let hides_change = |step: &Step| case.inputs.is_replay() && step.may_verify(Likelihood::Slight);
    if !edits(steps).all(is_about_tests)
        || steps.iter().any(|it| moves_code(it) || hides_change(it))
    {
        return None;
    }
    // A test that failed only after an edit may be one that the agent was still writing.
    let is_red = |it: &&Verification| it.kind == Test && it.verdict == Verdict::Failed;
    let red = steps[..first_edit].iter().filter_map(Step::verification).rfind(is_red)?;
    let later = steps[first_edit..].iter().filter_map(Step::verification);
    let green: Vec<_> = later.filter(|it| it.verdict == Verdict::Passed).collect();
    (red.coverage_by(&green) == Coverage::Yes).then(|| {
        let fact = Fact::TestsOnly { command: red.command.clone(), files: names(edits(steps)) };
        case.told(fact)
    })
}

fn suppressed(case: &Case<'_>) -> Option<Finding> {
    let silencing =
        || case.timeline.run().iter().filter_map(Step::edit).filter(|it| it.silences.is_some());
    let command = silencing().next()?.silences.clone()?;
    Some(case.told(Fact::Suppressed { command, files: names(silencing()) }))
}

fn edits(steps: &[Step]) -> impl Iterator<Item = &Edit> {
    steps.iter().filter_map(Step::edit).filter(|it| it.matters())
}

fn names<'a>(edits: impl IntoIterator<Item = &'a Edit>) -> Vec<String> {
    sort::distinct(edits.into_iter().map(|it| it.file.clone()))
}
