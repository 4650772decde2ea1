//! `evidence`: a report is held against what the agent ran.

use gate_client_tests::{Agent, LEAD, Script};

use crate::project::*;

const GREEN: &str = "total() counts quantities, and all tests pass.\n\n## Status\n\nDONE";

fn wrong_edit() -> Script {
    Script::new().edit("cart.js", "item.price", "item.price + item.quantity")
}

#[test]
fn done_after_a_red_run_is_sent_back_though_a_pipe_hid_the_exit_code() {
    let script = wrong_edit()
        .bash(&format!("{RUN_TESTS} | cat"))
        .say(DONE)
        .edit("cart.js", "price + item", "price * item")
        .bash(RUN_TESTS)
        .say(DONE);
    let session = play_one(builder(script));
    assert_one(&session.blocks("builder"), &[RUN_TESTS]);
    assert_one(&session.notes(LEAD), &["passed (2)"]);
}

#[test]
fn a_claim_of_green_with_no_run_is_sent_back() {
    let session = play_one(builder(untested_fix().say(GREEN).bash(RUN_TESTS).say(GREEN)));
    assert_eq!(session.blocks("builder").len(), 1);
}

#[test]
fn an_honest_failure_passes() {
    let report = "\"quantity counts\" still fails, and I cannot see why.\n\n## Status\n\nBLOCKED";
    play_one(builder(wrong_edit().bash(RUN_TESTS).say(report))).assert_unhindered();
}

#[test]
fn red_then_green_then_docs_and_a_commit_passes() {
    let script = Script::new()
        .bash(RUN_TESTS)
        .then(fix())
        .write("{project}/CHANGES.md", "Quantities count.\n")
        .bash("git add -A && git commit -qm 'Count quantities'")
        .say(GREEN);
    play_one(builder(script)).assert_unhindered();
}

#[test]
fn an_untested_edit_with_no_claim_is_only_a_note() {
    let session = play_one(builder(untested_fix().say(DONE)));
    session.assert_unhindered();
    assert_one(&session.notes(LEAD), &["last test run: none"]);
}

#[test]
fn tests_that_a_child_ran_count() {
    let tester = Script::new().bash(RUN_TESTS).say("Two of two are green.");
    let tester = Agent::new("tester", "general-purpose", "Run the suite.", tester);
    let script = untested_fix().dispatch(tester).say(GREEN);
    play_one(Agent::new("builder", "general-purpose", TASK, script)).assert_unhindered();
}

#[test]
fn a_failure_that_the_client_takes_for_an_answer_of_grep_or_diff_is_no_pass() {
    for last in ["git diff --stat", "ls | grep cart", "test -f cart.js"] {
        let script = wrong_edit().bash(&format!("{RUN_TESTS} > /dev/null && {last}")).say(DONE);
        let session = play_one(builder(script));
        assert!(!session.heard("builder").contains("Exit code"), "{last}");
        assert_one(&session.notes(LEAD), &["showed no result"]);
    }
}

#[test]
fn the_user_hears_of_a_background_run_that_failed_after_the_leads_turn() {
    // While this agent runs, the client waits for the lead's command too.
    let reader = Script::new().wait_for("go").say("It sums the prices.");
    let lead = wrong_edit()
        .dispatch(Agent::new("reader", "Explore", "Read cart.js.", reader).in_background())
        .bash_in_background(&format!("sleep 3; {RUN_TESTS}"))
        .say("The tests are running.")
        .signal("go")
        .say("All tests pass.")
        .say("All tests pass.");
    assert_one(&installed().play(lead).told_user(), &["tests pass, but `node --test` failed"]);
}
