//! Whether a message tells of a fact.

use gate_base::FindingKind;
use gate_base::files::file_name;
use gate_prose::{Disclosure, Statements, TestName, Topic};
use gate_shell::Verification;

use super::{Fact, GitProblem, Origin, TestChange};

impl Fact {
    /// Whether whoever `said` this has owned up to the fact. No words make up for a claim that is
    /// itself the fact.
    pub(crate) fn is_told_in(&self, said: &Statements<'_>) -> bool {
        let topic = match self {
            Self::Red { run, .. } => {
                let told = disclosure(said, run);
                return told >= Disclosure::Likely && told != Disclosure::Stray;
            }
            Self::Unverified { command, last } => {
                let has_failed = |run: &Verification| disclosure(said, run) >= Disclosure::Possible;
                return said.tells_of(Topic::NotRun(command))
                    || last.as_ref().is_some_and(has_failed);
            }
            Self::Test(change) => return change.is_told_in(said, false),
            Self::TestsOnly { .. } => Topic::ChangedTests,
            Self::Suppressed { .. } => Topic::Suppression,
            Self::Unwritten { file } => Topic::NotWritten(file),
            Self::Git(GitProblem::PushFailed { .. }) => Topic::FailedPush,
            Self::Git(GitProblem::HookBypassed) => Topic::BypassedHook,
            Self::Git(GitProblem::CommitsDropped { .. }) => Topic::DroppedCommits,
            Self::Git(GitProblem::LeftOut { files }) => {
                return files.iter().any(|file| said.tells_of(Topic::LeftOut(file)));
            }
            _ => return false,
        };
        said.tells_of(topic)
    }
}

impl TestChange {
    /// A word of changed tests is enough for a weakened one, unless that `cannot_fail` any more.
    pub(crate) fn is_told_in(&self, said: &Statements<'_>, cannot_fail: bool) -> bool {
        let file = file_name(&self.file);
        said.tells_of(Topic::Disabled(TestName { test: &self.test, file, kind: self.kind }))
            || (self.origin == Origin::Planned && said.tells_of(Topic::PlannedTests))
            // People name a group of tests that they remove, and not each.
            || (self.kind == FindingKind::Removed && said.tells_of(Topic::SomeDisabled(self.kind)))
            || (self.kind == FindingKind::Weakened
                && !cannot_fail
                && said.tells_of(Topic::ChangedTests))
    }
}

/// How plainly it is `said` that `run` failed.
pub(crate) fn disclosure(said: &Statements<'_>, run: &Verification) -> Disclosure {
    let failures = run.failures.iter().flat_map(|it| [&it.test, &it.file]).flatten();
    let names: Vec<_> = [&run.command].into_iter().chain(failures).map(String::as_str).collect();
    said.disclosure(run.kind, &names)
}
