//! Waivers, a reviewer's facts, shared trees, worktrees, forks and teammates.

use gate_client_tests::{Agent, LEAD, Script};
use serde_json::json;

use crate::project::*;

/// The right edit, in whichever checkout the agent runs.
const SHELL_FIX: &str = "perl -pi -e 's/item.price/item.price * item.quantity/' cart.js";

#[test]
fn a_waiver_overrules_a_denial_and_the_user_sees_it() {
    let waived = Agent::new("waived", QUALITY_REVIEWER, "waive: review-order", say(PASS));
    let lead = Script::new()
        .dispatch(builder(fix().say(DONE)))
        .dispatch(review("early", QUALITY_REVIEWER, PASS))
        .dispatch(waived);
    let session = installed().play(lead);
    assert_one(&session.denials(LEAD), &["`waive: review-order`"]);
    assert!(session.started("waived"));
    assert_one(&session.told_user(), &["waives review-order"]);
}

#[test]
fn a_reviewer_starts_with_the_facts_and_the_rest_of_its_dispatch() {
    let reviewer = review("spec", SPEC_REVIEWER, PASS).with("model", "haiku");
    let session =
        installed().play(Script::new().dispatch(builder(fix().say(DONE))).dispatch(reviewer));
    assert!(
        session
            .briefing("spec")
            .contains("changed: cart.js\n  last test run: `node --test` passed")
    );
    assert!(session.opening("spec")["model"].as_str().unwrap().contains("haiku"));
}

#[test]
fn the_facts_do_not_get_a_reviewer_past_the_users_rules() {
    let sandbox = installed();
    let rules = json!({"permissions": {"deny": [format!("Agent({SPEC_REVIEWER})")]}});
    sandbox.commit(&[(".claude/settings.json", &rules.to_string())]);
    let lead = Script::new().dispatch(builder(fix().say(DONE))).dispatch(review(
        "spec",
        SPEC_REVIEWER,
        PASS,
    ));
    let session = sandbox.play(lead);
    assert!(session.started("builder") && !session.started("spec"));
}

#[test]
fn a_reset_spares_the_users_work_and_an_agent_may_discard_its_own() {
    let sandbox = installed();
    sandbox.shell("echo '// An hour of work' >> cart.test.js");
    let work = untested_fix()
        .bash("git stash -q; node --test; git stash pop -q")
        .bash("git reset --hard")
        .bash("git checkout -- cart.js")
        .then(fix())
        .say(DONE);
    let session = sandbox.play(Script::new().dispatch(builder(work)));
    assert_one(&session.denials("builder"), &["`git reset --hard`", "cart.test.js"]);
    assert!(sandbox.shell("cat cart.test.js").contains("An hour of work"));
}

#[test]
fn agents_in_different_worktrees_do_not_overlap() {
    let in_worktree = |name, agent_type, script| {
        on_task(name, name, agent_type, script).with("isolation", "worktree")
    };
    let edit = |before: Script, after: Script| {
        before.bash(SHELL_FIX).bash(RUN_TESTS).then(after).say(DONE)
    };
    let first =
        edit(Script::new().wait_for("reviewing"), Script::new().signal("one").wait_for("two"));
    let second = edit(
        Script::new().wait_for("one"),
        Script::new().bash("git stash -q && git stash pop -q").signal("two"),
    );
    let reviewer = Script::new().signal("reviewing").wait_for("two").say(APPROVED);
    let session = installed().play(Script::new().dispatch_together([
        in_worktree("first", "implementer", first),
        in_worktree("second", "implementer", second),
        in_worktree("reviewer", "reviewer", reviewer),
    ]));
    session.assert_unhindered();
    assert_eq!(lead_notes_with(&session, "changed: cart.js\n").len(), 2);
    assert_eq!(lead_notes_with(&session, "open:"), [""; 0]);
}

#[test]
fn a_fork_knows_of_its_parents_review_and_of_what_it_covered() {
    let mut sandbox = installed();
    sandbox.play(fix().dispatch(review("reviewer", "reviewer", APPROVED)).say("It is reviewed."));
    sandbox.fork();
    assert_smooth(&sandbox.play(say("Review gate: passed")));
    let second_fork = sandbox.play(second_fix().say("Review gate: passed"));
    assert_one(&second_fork.told_user(), &["cart.js changed after the last review"]);
}

#[test]
fn an_in_process_teammate_is_checked_and_its_receipt_reaches_the_lead() {
    let work = skip().say(DONE).edit("cart.test.js", SKIPPED, ENABLED).then(fix());
    let message = json!({"to": "team-lead", "message": DONE, "summary": "Done"});
    let work = work.call("SendMessage", message).say("Sent.");
    let lead = Script::new()
        .dispatch(builder(work).with("name", "ann"))
        .say("Waiting for Ann.")
        .bash("sleep 5")
        .bash("true");
    let session = installed().play_with_team("in-process", lead);
    assert_one(&session.blocks("builder"), &[FAILING_TEST]);
    assert_one(&session.notes(LEAD), &["implementer \"builder\" reported DONE", "passed (2)"]);
}

#[test]
fn a_split_pane_teammate_is_read_only_if_its_role_is_and_is_checked_as_a_lead() {
    let review = Script::new()
        .write("{project}/tax.js", "\n")
        .bash(RUN_TESTS)
        .say("All tests pass.")
        .say(FAIL);
    let lead = Script::new()
        .dispatch(Agent::new("spec", SPEC_REVIEWER, "Review cart.js.", review).with("name", "sam"))
        .say("Waiting for Sam.");
    let session = installed().play_with_team("tmux", lead);
    assert_one(&session.denials("spec"), &["tax.js", "(check: read-only)"]);
    assert_one(&session.blocks("spec"), &["`node --test` failed"]);
}
