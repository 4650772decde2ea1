//! The hook binaries and the `log` and `replay` commands, run as the host and users run them.

mod bad_input;
mod by_hand;
mod configuration;
mod inspect;
mod load;
mod receipt;
mod reports;
mod review_gate;
#[path = "../support/mod.rs"]
mod support;
mod tasks;

const DONE: &str = "Added the retry.\n\nStatus: DONE";
const STUCK: &str = "The schema file is missing.\n\nStatus: BLOCKED";
const APPROVED: &str = "All of it is there.\n\nStatus: DONE";
const REJECTED: &str = "1. Backoff - MISSING\n\nStatus: BLOCKED";
const SPEC: &str = "spec-compliance-reviewer";
const QUALITY: &str = "code-quality-reviewer";

#[track_caller]
fn assert_has(text: &str, part: &str) {
    assert!(text.contains(part), "{part:?} is not in {text:?}");
}
