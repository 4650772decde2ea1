//! `placeholder-task` and `task-review`: what happens when a task is completed.

use gate_client_tests::{LEAD, Sandbox, Script};
use serde_json::json;

use crate::project::*;

const SUBJECT: &str = "Count quantities in the cart";
const COMPLETED: &str = "Updated task #1 status";

fn reviewed_task(verdict: &str) -> Script {
    create_task(SUBJECT)
        .dispatch(on_task("1", "builder", "implementer", fix().say(DONE)))
        .dispatch(on_task("1", "spec", SPEC_REVIEWER, say(verdict)))
}

fn refusing_failed_tasks() -> Sandbox {
    let sandbox = installed();
    sandbox.commit(&[(".claude/subagent-gate.toml", "[checks]\ntask-review = \"block\"\n")]);
    sandbox
}

#[test]
fn a_placeholder_title_completes_with_a_note() {
    let session = installed().play(create_task("TBD").then(complete_task("1")));
    assert!(session.heard(LEAD).contains(COMPLETED));
    assert_one(&session.notes(LEAD), &["TBD"]);
}

#[test]
fn a_real_title_completes_in_silence() {
    let session = installed().play(create_task(SUBJECT).then(complete_task("1")));
    assert_smooth(&session);
    assert_eq!(session.notes(LEAD), [""; 0]);
}

#[test]
fn a_task_whose_review_failed_completes_with_a_note() {
    let session = installed().play(reviewed_task(FAIL).then(complete_task("1")));
    session.assert_unhindered();
    assert!(session.heard(LEAD).contains(COMPLETED));
    let after_the_two_receipts = &session.notes(LEAD)[2..];
    assert_one(after_the_two_receipts, &["review"]);
}

#[test]
fn set_to_block_it_is_refused_once() {
    let sandbox = refusing_failed_tasks();
    let lead = reviewed_task(FAIL).then(complete_task("1")).then(complete_task("1"));
    let session = sandbox.play(lead);
    assert_one(&session.denials(LEAD), &["review"]);
    assert_eq!(session.heard(LEAD).matches(COMPLETED).count(), 1);
}

/// The client has teammates only in its terminal UI, so their events are constructed here.
#[test]
fn a_teammate_is_not_nagged_at_the_end_of_every_turn() {
    let sandbox = refusing_failed_tasks();
    let session = sandbox.play(reviewed_task(FAIL));
    let event = json!({
        "hook_event_name": "TaskCompleted",
        "session_id": session.id(),
        "task_id": "1",
        "task_subject": SUBJECT,
        "teammate_name": "builder",
    });
    let end_turn = format!("echo '{event}' | \"$CLAUDE_CONFIG_DIR/hooks/task-completed-check\"");
    let answers = [(); 3].map(|()| sandbox.shell(&end_turn));
    assert!(answers[0].contains("block"), "{answers:?}");
    assert_eq!(answers[1..], ["{}\n", "{}\n"]);
}
