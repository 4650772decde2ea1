//! Teammates, in the lead's process and in a pane of their own, and forked sessions.

use serde_json::json;

use super::{APPROVED, DONE, QUALITY, SPEC, implemented};
use crate::support::assert_has;
use crate::support::host::Host;

#[test]
fn a_teammates_receipt_comes_once_with_the_leads_next_call() {
    let host = Host::new();
    let ann = host.lead().starts_teammate("ann", "implementer", "Add retry").fixes("retry.py");
    ann.stop("I had a go.").blocks("(check: status)");
    host.lead().tries("ls").is_silent();
    ann.stop(DONE).passes();
    let receipt = host.lead().tries("ls").note;
    assert_has(&receipt, "implementer \"Add retry\" reported DONE\nchanged: retry.py");
    host.lead().tries("ls").is_silent();
}

#[test]
fn a_teammates_receipt_also_comes_with_the_next_prompt() {
    let host = Host::new();
    let ann = host.lead().starts_teammate("ann", "implementer", "Add retry");
    ann.fixes("retry.py").stop(DONE).passes();
    assert_has(&host.fire("UserPromptSubmit", json!({"prompt": "Well?"})).note, "reported DONE");
}

#[test]
fn a_teammates_message_to_the_lead_is_its_report() {
    let host = Host::new();
    let message = |text: &str| json!({"to": "team-lead", "message": text});
    let ann = host.lead().starts_teammate("ann", "implementer", "Add retry").fixes("retry.py");
    ann.uses("SendMessage", message(DONE), || {});
    ann.stop("Sent.").passes();

    let bob = host.lead().starts_teammate("bob", "implementer", "Add tax").edits("tax.py");
    bob.runs_and_fails("pytest -q", 1, "F\n1 failed in 0.01s");
    bob.uses("SendMessage", message("All tests pass.\n\nStatus: DONE"), || {});
    bob.stop("Sent.").blocks("(check: evidence)");
}

#[test]
fn an_idle_teammate_is_not_work_that_is_still_running() {
    let host = Host::new();
    let ann = host.lead().starts_teammate("ann", "implementer", "Add retry").fixes("retry.py");
    let stop = || {
        let mut event = host.lead().is_asked("Well?").stop_event("Finished.");
        event["background_tasks"] = json!([{"id": "t1", "type": "teammate", "status": "running"}]);
        host.send(&event)
    };
    stop().is_silent();
    ann.stop(DONE).passes();
    assert_has(&stop().alert, "followed the edits of implementer \"Add retry\"");
}

#[test]
fn what_a_teammate_leaves_open_reaches_the_user() {
    let host = Host::new();
    let ann = host.lead().starts_teammate("ann", "general-purpose", "Add retry").edits("retry.py");
    ann.runs_and_fails("pytest -q", 1, "F\n1 failed in 0.01s").insists("Added it.");
    let mut event = host.lead().is_asked("Ann is idle.").stop_event("It is finished.");
    event["background_tasks"] = json!([{"id": "t1", "type": "teammate", "status": "running"}]);
    assert_has(&host.send(&event).alert, "`pytest -q` failed");
}

#[test]
fn a_split_pane_teammate_is_read_only_if_its_role_is() {
    for (kind, is_denied) in [(QUALITY, true), ("implementer", false)] {
        let host = Host::new();
        host.lead().is_asked(
            "<teammate-message teammate_id=\"team-lead\">\nGo.\noutput_path: q.md\n</teammate-message>",
        );
        let write = |file: &str| {
            let input = json!({"file_path": host.project.join(file)});
            host.fire(
                "PreToolUse",
                json!({"agent_type": kind, "tool_name": "Write", "tool_input": input}),
            )
        };
        assert_eq!(write("cart.py").block.contains("(check: read-only)"), is_denied, "{kind}");
        write("q.md").passes();
    }
}

#[test]
fn a_review_in_a_pane_of_its_own_is_not_held_against_the_lead() {
    let host = implemented();
    let response =
        json!({"status": "teammate_spawned", "agentId": "sam@team", "is_splitpane": true});
    let input = json!({"subagent_type": SPEC, "prompt": "Review", "name": "sam"});
    host.fire(
        "PostToolUse",
        json!({"tool_name": "Agent", "tool_input": input, "tool_response": response}),
    );
    host.lead().stop("Review gate: passed").is_silent();
    host.attempt(QUALITY, "Review").passes();
}

#[test]
fn a_fork_knows_what_its_parent_knew() {
    let host = implemented();
    host.forks();
    host.attempt(QUALITY, "Review").blocks("spec review");
    host.dispatch(SPEC, "Review").report(APPROVED);
    host.forks();
    host.lead().stop("Review gate: passed").is_silent();
}

#[test]
fn the_log_does_not_repeat_a_parents_decisions_for_its_fork() {
    let host = implemented();
    host.attempt(QUALITY, "Review").blocks("spec review");
    host.forks();
    host.attempt(SPEC, "Review").passes();
    assert_eq!(host.output(&["log"]).matches("no passing spec review").count(), 1);
}

/// Runs `event` while the lead's transcript is still empty, and writes it a moment later.
fn before_the_transcript_is_written<T>(host: &Host, event: impl FnOnce() -> T) -> T {
    let path = host.lead().transcript();
    let late = path.with_file_name("late.jsonl");
    std::fs::copy(&path, &late).unwrap();
    std::fs::write(path.with_file_name("parent.jsonl"), "").unwrap();
    std::fs::write(&path, "{\"type\":\"queue-operation\"}\n").unwrap();
    let writer = std::thread::spawn(move || {
        std::thread::sleep(std::time::Duration::from_millis(50));
        std::fs::rename(late, path).unwrap();
    });
    let result = event();
    writer.join().unwrap();
    result
}

#[test]
fn a_fork_that_stops_before_its_transcript_is_written_still_knows_of_the_review() {
    let host = implemented();
    host.dispatch(SPEC, "Review").report(APPROVED);
    host.forks();
    let stop = host.lead().stop_event("Review gate: passed");
    let answer = before_the_transcript_is_written(&host, || host.hook("review-gate", &stop));
    assert_eq!(answer.block(), None);
}
