//! `placeholder-task` and `task-review`.

use serde_json::json;

use super::{DONE, REJECTED, SPEC};
use crate::support::assert_has;
use crate::support::host::{Heard, Host};

fn complete(host: &Host, task: &str, subject: &str) -> Heard {
    let heard = host.fire("TaskCompleted", json!({"task_id": task, "task_subject": subject}));
    assert_eq!(heard.note, "", "a note on TaskCompleted is a hook error");
    if !heard.block.is_empty() {
        return heard;
    }
    let response = json!({"taskId": task, "statusChange": {"from": "pending", "to": "completed"}});
    host.fire("PostToolUse", json!({"tool_name": "TaskUpdate", "tool_response": response}))
}

fn after_a_failed_review() -> Host {
    let host = Host::new();
    host.dispatch("implementer", "Add retry\ntask: 1").fixes("retry.py").report(DONE);
    host.dispatch(SPEC, "Review\ntask: 1").report(REJECTED);
    host
}

#[test]
fn a_placeholder_is_said_on_stderr_and_to_the_lead_and_never_blocks() {
    let host = Host::new();
    host.configure("[checks]\nplaceholder-task = 'block'");
    let answer = host.hook("task-completed-check", &json!({"task_subject": " WIP "}));
    assert!(answer.is_silent());
    assert_has(&answer.stderr, "\"WIP\" is a placeholder");
    assert_has(&complete(&host, "1", "wip").note, "subagent-gate: the task subject \"wip\"");
    complete(&host, "1", "Add retry").is_silent();
}

#[test]
fn a_failed_review_is_noted_for_its_own_task() {
    let host = after_a_failed_review();
    assert_has(&complete(&host, "1", "Add retry").note, "reported BLOCKED");
    complete(&host, "2", "Add backoff").is_silent();
}

#[test]
fn set_to_block_a_teammate_is_refused_once_and_not_at_every_turn() {
    let host = after_a_failed_review();
    host.configure("[checks]\ntask-review = 'block'");
    let event = json!({"task_id": "1", "task_subject": "wip", "teammate_name": "builder"});
    host.fire("TaskCompleted", event.clone()).blocks("mark it completed again");
    for _ in 0..3 {
        host.fire("TaskCompleted", event.clone()).is_silent();
    }
}
