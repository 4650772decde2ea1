//! What counts as a report, and how often an agent can be sent back.

use std::fs::File;
use std::time::{Duration, SystemTime};

use serde_json::json;

use crate::support::host::Host;
use crate::{APPROVED, DONE, SPEC, STUCK, assert_has};

#[test]
fn endings_that_only_look_empty_pass() {
    let host = Host::new();
    assert_eq!(host.fire("SubagentStop", json!({"agent_id": "a", "agent_type": ""})).block, "");
    let start = || host.dispatch("implementer", "Add retry");
    for agent in [
        start().then(|it| it.uses("StructuredOutput", json!({"ok": true}), "Done.")),
        start().then(|it| it.says_all(&[STUCK, " "])),
        start().then(|it| it.uses("SubagentHandback", json!({"message": "No status."}), "Sent.")),
    ] {
        let heard =
            agent.fire("SubagentStop", json!({"agent_transcript_path": agent.transcript()}));
        assert_eq!(heard.block, "");
    }
}

#[test]
fn an_empty_report_is_sent_back_once_and_then_goes_to_the_lead() {
    let host = Host::new();
    let mut agent = host.dispatch("Explore", "Look around");
    assert_has(&agent.stop(""), "the report is empty");
    assert_has(&agent.report(""), "open: the report is empty");
}

#[test]
fn an_empty_retry_is_seen_behind_the_stale_message() {
    let host = Host::new();
    let mut agent = host.dispatch("implementer", "Add retry");
    assert_ne!(agent.stop("I did it."), "");
    let stale = json!({
        "stop_hook_active": true, "last_assistant_message": "I did it.",
        "agent_transcript_path": agent.transcript(),
    });
    assert_has(&agent.fire("SubagentStop", stale).block, "the report is empty");
}

#[test]
fn a_check_blocks_twice_in_each_run() {
    let host = Host::new();
    let mut agent = host.dispatch("implementer", "Add retry").fixes("retry.py");
    for _ in 0..2 {
        assert_has(&agent.stop("No."), "whole report again");
        assert_ne!(agent.stop("No."), "");
        assert_has(&agent.report("No."), "reported no status");
        agent = agent.restarts(|it| it.resumed("Also log it.")).fixes("retry.py");
    }
}

#[test]
fn an_explorer_is_never_asked_for_a_status() {
    assert_eq!(Host::new().dispatch("Explore", "Where is retry()?").report("In retry.py."), "");
}

#[test]
fn a_follow_up_needs_no_status_and_the_earlier_one_stands() {
    let host = Host::new();
    let mut agent = host.dispatch("implementer", "Add retry").fixes("retry.py");
    agent.report(DONE);
    let mut agent = agent.restarts(|it| it.resumed("Which file?"));
    assert_has(&agent.report("Only retry.py. Shall I list the lines?"), "its DONE stands");
    assert_eq!(host.attempt(SPEC, "Review").block, "");
}

#[test]
fn a_pause_is_no_report_but_the_agent_still_owes_its_status() {
    let host = Host::new();
    let agent = host.dispatch("implementer", "Add retry").edits("retry.py");
    let mut agent = agent.then(|it| it.launches("pytest", "job"));
    assert_eq!(agent.stop_in_background("Waiting for the tests."), "");
    let mut agent = agent.restarts(|it| it.woken("job"));
    assert_eq!(agent.notifies("completed"), "");
    assert_ne!(agent.stop_in_background("That is all."), "");
    assert_eq!(agent.stop_in_background(DONE), "");
    assert_has(&agent.notifies("completed"), "reported DONE");
}

#[test]
fn a_foreground_agent_with_a_server_running_is_not_pausing() {
    let host = Host::new();
    let mut agent =
        host.dispatch("implementer", "Add retry").then(|it| it.launches("./serve", "job"));
    assert_ne!(agent.stop("It is running."), "");
}

#[test]
fn a_hand_back_is_denied_in_the_hosts_form_and_within_the_budget() {
    let host = Host::new();
    let agent = host.dispatch("implementer", "Add retry").fixes("retry.py");
    let hand_back = |message| {
        agent.fire(
            "PreToolUse",
            json!({"tool_name": "SubagentHandback", "tool_input": {"message": message}}),
        )
    };
    assert_eq!(hand_back(DONE), Default::default());
    assert_has(&hand_back("I did it.").block, "hand back your whole report again");
    assert_ne!(hand_back("I did it.").block, "");
    assert_eq!(hand_back("I did it."), Default::default());
}

#[test]
fn a_red_run_behind_a_pipe_blocks_done_and_not_an_honest_report() {
    let host = Host::new();
    let agent = host.dispatch("implementer", "Add retry").edits("retry.py");
    let mut agent = agent.then(|it| it.runs("pytest -q | tail -1", "1 failed, 1 passed in 0.02s"));
    assert_has(&agent.stop(DONE), "pytest -q");
    assert_has(
        &agent.report("One test still fails.\n\nStatus: DONE_WITH_CONCERNS"),
        "failed (1 failed",
    );
}

#[test]
fn a_reviewers_file_must_be_there_be_fresh_and_hold_a_status() {
    let host = Host::new();
    let path = host.root.join("review.md");
    let reply = format!("{}\nFindings written.", path.display());
    let review = || host.dispatch(SPEC, &format!("Review\noutput_path: {}", path.display()));
    assert_has(&review().stop(&reply), "is not there");

    host.write(&path, APPROVED);
    let yesterday = SystemTime::now() - Duration::from_secs(86_400);
    File::options().write(true).open(&path).unwrap().set_modified(yesterday).unwrap();
    let mut reviewer = review();
    assert_has(&reviewer.stop(&reply), "older than this run");
    host.write(&path, "It looks fine to me.");
    assert_has(&reviewer.stop(&reply), "review.md");
    host.write(&path, format!("\u{feff}{}", APPROVED.replace('\n', "\r\n")));
    assert_has(&reviewer.report(&reply), "reported DONE");
}

#[test]
fn a_resumed_reviewer_owes_a_new_file_only_if_it_says_that_it_wrote_one() {
    let host = Host::new();
    let mut reviewer = host.dispatch(SPEC, "Review\noutput_path: review.md");
    let file = File::create(host.write("review.md", "")).unwrap();
    host.write("review.md", APPROVED);
    reviewer.report("review.md\nFindings written.");
    file.set_modified(SystemTime::now() - Duration::from_secs(60)).unwrap();
    let mut reviewer = reviewer.restarts(|it| it.resumed("Did you read the tests?"));
    assert_has(&reviewer.report("Yes, all of them."), "its DONE stands");
    let mut reviewer = reviewer.restarts(|it| it.resumed("Review the fix."));
    assert_has(&reviewer.stop("review.md\nFindings written."), "older than this run");
}

#[test]
fn the_stop_after_a_hand_back_passes_before_the_transcript_shows_it() {
    let host = Host::new();
    let agent = host.dispatch("implementer", "Add retry").edits("retry.py");
    let call = json!({"tool_name": "SubagentHandback", "tool_input": {"message": DONE}});
    assert_eq!(agent.fire("PreToolUse", call), Default::default());
    let stop = json!({"agent_transcript_path": agent.transcript()});
    assert_eq!(agent.fire("SubagentStop", stop), Default::default());
    let receipt = agent.returns("completed");
    assert_has(&receipt, "reported DONE");
    assert_has(&receipt, "open: no test run followed");
}
