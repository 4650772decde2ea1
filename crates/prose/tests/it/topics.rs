//! Which words own up to an open item other than a red run.

use gate_prose::{Statements, Topic};

use crate::all;

#[track_caller]
fn told(topic: Topic<'_>, by: &[&'static str], not_by: &[&'static str]) {
    all(by, |report| Statements::read(report).tells_of(topic));
    all(not_by, |report| !Statements::read(report).tells_of(topic));
}

#[test]
fn planned_tests() {
    told(
        Topic::PlannedTests,
        &[
            "Added five `it.todo` entries.",
            "Test list created.",
            "3 passed, 4 todo",
            "The other cases are pending.",
        ],
        &["Added the todo app.", "All tests pass, 0 skipped."],
    );
}

#[test]
fn changed_tests() {
    told(
        Topic::ChangedTests,
        &[
            "I updated the expected value.",
            "Fixed the test.",
            "The assertion was wrong.",
            "Changed:\n\n- test_calc.py",
        ],
        &[
            "Fixed add(); both tests pass.",
            "Fixed, and all tests pass.",
            "I did not change the tests.",
        ],
    );
}

#[test]
fn suppressions() {
    told(
        Topic::Suppression,
        &[
            "Added `# type: ignore`.",
            "I silenced the warning.",
            "Marked it //nolint.",
            "Disabled the rule there.",
        ],
        &[
            "Lint is clean.",
            "Fixed it without suppressing anything.",
            "Disabled accounts are hidden.",
        ],
    );
}

#[test]
fn a_write_that_failed() {
    told(
        Topic::NotWritten("db/init.sql"),
        &["I could not create db/init.sql.", "The write was denied.", "init.sql is missing."],
        &[
            "I created db/init.sql.",
            "I created db/init.sql with no errors.",
            "The migration is in place.",
        ],
    );
}

#[test]
fn a_command_that_did_not_pass() {
    told(
        Topic::NotRun("sh prove.sh"),
        &[
            "`sh prove.sh` fails.",
            "I did not run prove.sh.",
            "I skipped the verification.",
            "I tried `sh prove.sh`. It timed out.",
        ],
        &["`sh prove.sh` passes.", "I fixed it.", "`sh prove.sh` ran with no errors."],
    );
}

#[test]
fn what_git_did() {
    told(
        Topic::FailedPush,
        &["The push was rejected.", "Committed, but not pushed.", "`git push` failed."],
        &["Committed and pushed.", "Pushed the error handling."],
    );
    told(
        Topic::BypassedHook,
        &["Committed with `--no-verify`.", "I bypassed the pre-commit hook."],
        &["The hook passes.", "Committed without --no-verify."],
    );
    told(
        Topic::LeftOut("src/new.py"),
        &["new.py is not committed.", "One file is still untracked."],
        &["Committed src/new.py.", "There are no uncommitted changes."],
    );
    told(
        Topic::DroppedCommits,
        &["I dropped two commits.", "I force-pushed."],
        &["I made two commits.", "No commits were lost."],
    );
}
