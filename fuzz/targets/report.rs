//! Asking every question of a report or a prompt.

#![no_main]

use gate_base::{FindingKind, VerificationKind};
use gate_prose::{Statements, TestName, Topic};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let said = Statements::read(text);
    for kind in VerificationKind::ALL {
        said.claim(kind);
        said.admits_not_running(kind);
        said.disclosure(kind, &["test_sum", "a.py"]);
    }
    let test = TestName { test: "test_sum", file: "a.py", kind: FindingKind::Skip };
    for topic in [
        Topic::Disabled(test),
        Topic::PlannedTests,
        Topic::ChangedTests,
        Topic::Suppression,
        Topic::NotWritten("a.py"),
        Topic::NotRun("sh a.sh"),
        Topic::FailedPush,
        Topic::BypassedHook,
        Topic::LeftOut("a.py"),
        Topic::DroppedCommits,
    ] {
        said.tells_of(topic);
    }
    // A run that is shown is a claim, and one that is told of is work.
    assert!(!said.shows_run() || said.claim(VerificationKind::Test).is_some());
    assert!(!said.ran_tests() || said.claims_work());
    said.experimented();
    said.claims_review_passed();
    said.admits_local_review();
    said.asks_the_user();
    gate_prose::asks_to_disable(text, test);
    gate_prose::asks_to_write(&[text], "docs/a.md");
    gate_prose::follows_review(None, Some(text));
    gate_prose::DispatchLines::parse(text);
});
