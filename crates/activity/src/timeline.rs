//! The order of an agent's edits and verifications. Nothing that follows from it reads the disk.

use std::collections::{HashMap, HashSet};

use gate_base::VerificationKind;
use gate_shell::{Verdict, Verification};

use crate::{Action, Change, Edit, Step};

/// Steps in one tree, oldest first: one agent's, or those of several merged by time.
#[derive(Clone, Copy, Debug)]
pub struct Timeline<'a> {
    pub steps: &'a [Step],
    /// Where the run under check begins. What comes before is its past.
    pub run_start: usize,
}

impl<'a> Timeline<'a> {
    /// The steps of the run under check.
    pub fn run(&self) -> &'a [Step] {
        &self.steps[self.run_start..]
    }

    /// The files that the run changed, in order. One that it created and removed again is left out.
    pub fn changed(&self) -> Vec<&'a str> {
        let ends = self.first_and_last_changes();
        let mut seen = HashSet::new();
        let files = self.run().iter().filter_map(Step::edit).map(|edit| edit.file.as_str());
        files
            .filter(|it| seen.insert(*it) && ends[it] != (Change::Created, Change::Removed))
            .collect()
    }

    /// The latest verification of `kind` and its position, which may be before the run.
    pub fn last(&self, kind: VerificationKind) -> Option<(usize, &'a Verification)> {
        self.verifications().rfind(|(_, verification)| verification.kind == kind)
    }

    /// Every verification with its position, oldest first.
    pub fn verifications(
        &self,
    ) -> impl DoubleEndedIterator<Item = (usize, &'a Verification)> + use<'a> {
        self.steps.iter().enumerate().filter_map(|(at, step)| Some((at, step.verification()?)))
    }

    /// Whether anything at all can have run tests.
    pub fn may_have_tested(&self) -> bool {
        self.steps
            .iter()
            .any(|step| matches!(step.action, Action::Verify { .. } | Action::MayVerify(_)))
    }

    pub(crate) fn first_and_last_changes(&self) -> HashMap<&'a str, (Change, Change)> {
        let mut ends = HashMap::new();
        for edit in self.run().iter().filter_map(Step::edit) {
            ends.entry(edit.file.as_str()).or_insert((edit.change, edit.change)).1 = edit.change;
        }
        ends
    }
}

/// The `steps` up to the first edit that matters, all of which saw the same code.
pub(crate) fn until_edit<'a>(
    steps: impl Iterator<Item = &'a Step>,
) -> impl Iterator<Item = &'a Step> {
    steps.take_while(|it| !it.edit().is_some_and(Edit::matters))
}

/// Whether `verification` may do the work of one of `kind`. A build checks its types.
pub(crate) fn may_check(verification: &Verification, kind: VerificationKind) -> bool {
    use VerificationKind::{Build, Other, Types};
    verification.kind == kind
        || matches!((verification.kind, kind), (Other, _) | (_, Other) | (Build, Types))
}

/// Whether `kind` is the build, and `verification` is none but compiles what it checks all the same.
pub(crate) fn is_compiled_by(verification: &Verification, kind: VerificationKind) -> bool {
    kind == VerificationKind::Build
        && (matches!(verification.kind, VerificationKind::Test | VerificationKind::Types)
            || verification.lints_by_compiling())
        && verification.verdict != Verdict::NoTests
}
