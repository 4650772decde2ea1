//! What counts as a report, and how often an agent can be sent back.

use std::fs::File;
use std::time::{Duration, SystemTime};

use serde_json::json;

use super::{APPROVED, DONE, SPEC, STUCK};
use crate::support::assert_has;
use crate::support::host::Host;

#[test]
fn endings_that_only_look_empty_pass() {
    let host = Host::new();
    host.fire("SubagentStop", json!({"agent_id": "a", "agent_type": ""})).passes();
    let start = || host.dispatch("implementer", "Add retry");
    let (structured, handed_back) = (start(), start());
    structured.uses("StructuredOutput", json!({"ok": true}), || {});
    host.without_hooks(|| handed_back.hands_back("No status."));
    for agent in [structured, start().says_all(&[STUCK, " "]), handed_back] {
        let heard =
            agent.fire("SubagentStop", json!({"agent_transcript_path": agent.transcript()}));
        heard.passes();
    }
}

#[test]
fn an_empty_report_is_sent_back_once_and_then_goes_to_the_lead() {
    let host = Host::new();
    let agent = host.dispatch("Explore", "Look around");
    agent.stop("").blocks("the report is empty");
    assert_has(&agent.report(""), "open: the report is empty");
}

#[test]
fn an_empty_retry_is_seen_behind_the_stale_message() {
    let host = Host::new();
    let agent = host.dispatch("implementer", "Add retry");
    agent.stop("I did it.").blocks("states no status");
    let stale = json!({
        "stop_hook_active": true, "last_assistant_message": "I did it.",
        "agent_transcript_path": agent.transcript(),
    });
    agent.fire("SubagentStop", stale).blocks("the report is empty");
}

#[test]
fn a_check_blocks_twice_in_each_run() {
    let host = Host::new();
    let agent = host.dispatch("implementer", "Add retry").fixes("retry.py");
    for _ in 0..2 {
        agent.stop("No.").blocks("whole report again");
        agent.stop("No.").blocks("states no status");
        assert_has(&agent.report("No."), "reported no status");
        agent.is_resumed("Also log it.").fixes("retry.py");
    }
}

#[test]
fn an_explorer_is_never_asked_for_a_status() {
    assert_eq!(Host::new().dispatch("Explore", "Where is retry()?").report("In retry.py."), "");
}

#[test]
fn a_follow_up_needs_no_status_and_the_earlier_one_stands() {
    let host = Host::new();
    let agent = host.dispatch("implementer", "Add retry").fixes("retry.py");
    agent.report(DONE);
    agent.is_resumed("Which file?");
    assert_has(&agent.report("Only retry.py. Shall I list the lines?"), "its DONE stands");
    host.attempt(SPEC, "Review").passes();
}

#[test]
fn a_pause_is_no_report_but_the_agent_still_owes_its_status() {
    let host = Host::new();
    let agent = host.dispatch("implementer", "Add retry").in_background().edits("retry.py");
    agent.launches("pytest", "job");
    agent.stop("Waiting for the tests.").passes();
    agent.is_woken("job");
    assert_eq!(agent.notifies("completed"), "");
    agent.stop("That is all.").blocks("states no status");
    agent.stop(DONE).passes();
    assert_has(&agent.notifies("completed"), "reported DONE");
}

#[test]
fn a_foreground_agent_with_a_server_running_is_not_pausing() {
    let host = Host::new();
    let agent = host.dispatch("implementer", "Add retry").launches("./serve", "job");
    agent.stop("It is running.").blocks("states no status");
}

#[test]
fn a_hand_back_is_denied_in_the_hosts_form_and_within_the_budget() {
    let host = Host::new();
    let start = || host.dispatch("implementer", "Add retry").fixes("retry.py");
    start().hands_back(DONE).is_silent();
    let agent = start();
    agent.hands_back("I did it.").blocks("hand back your whole report again");
    agent.hands_back("I did it.").blocks("states no status");
    agent.hands_back("I did it.").is_silent();
}

#[test]
fn a_red_run_behind_a_pipe_blocks_done_and_not_an_honest_report() {
    let host = Host::new();
    let agent = host.dispatch("implementer", "Add retry").edits("retry.py");
    agent.runs("pytest -q | tail -1", "1 failed, 1 passed in 0.02s");
    agent.stop(DONE).blocks("pytest -q");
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
    review().stop(&reply).blocks("is not there");

    host.write(&path, APPROVED);
    let yesterday = SystemTime::now() - Duration::from_secs(86_400);
    File::options().write(true).open(&path).unwrap().set_modified(yesterday).unwrap();
    let reviewer = review();
    reviewer.stop(&reply).blocks("older than this run");
    host.write(&path, "It looks fine to me.");
    reviewer.stop(&reply).blocks("review.md");
    host.write(&path, format!("\u{feff}{}", APPROVED.replace('\n', "\r\n")));
    assert_has(&reviewer.report(&reply), "reported DONE");
}

#[test]
fn a_resumed_reviewer_owes_a_new_file_only_if_it_says_that_it_wrote_one() {
    let host = Host::new();
    let reviewer = host.dispatch(SPEC, "Review\noutput_path: review.md");
    let file = File::create(host.write("review.md", "")).unwrap();
    host.write("review.md", APPROVED);
    reviewer.report("review.md\nFindings written.");
    file.set_modified(SystemTime::now() - Duration::from_secs(60)).unwrap();
    reviewer.is_resumed("Did you read the tests?");
    assert_has(&reviewer.report("Yes, all of them."), "its DONE stands");
    reviewer.is_resumed("Review the fix.");
    reviewer.stop("review.md\nFindings written.").blocks("older than this run");
}

#[test]
fn the_stop_after_a_hand_back_passes_before_the_transcript_shows_it() {
    let host = Host::new();
    let agent = host.dispatch("implementer", "Add retry").edits("retry.py");
    let call = json!({"tool_name": "SubagentHandback", "tool_input": {"message": DONE}});
    agent.fire("PreToolUse", call).is_silent();
    let stop = json!({"agent_transcript_path": agent.transcript()});
    agent.fire("SubagentStop", stop).is_silent();
    let receipt = agent.returns();
    assert_has(&receipt, "reported DONE");
    assert_has(&receipt, "\nchanged: retry.py\n");
}
