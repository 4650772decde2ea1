//! `empty-report` and `status`: a report says something, and meets the contract that it was given.

use gate_client_tests::{Agent, LEAD, Script};

use crate::project::*;

#[test]
fn an_empty_report_is_asked_for_again() {
    // The client itself retries the first empty reply.
    let script = Script::new().say_blocks(&[]).say_blocks(&[]).say("The sum is in cart.js.");
    let session = play_one(Agent::new("scout", "general-purpose", "Find the sum.", script));
    assert_one(&session.blocks("scout"), &["empty"]);
    assert!(session.heard(LEAD).contains("The sum is in cart.js."));
}

#[test]
fn a_report_followed_by_a_blank_block_is_not_empty() {
    play_one(builder(fix().say_blocks(&[DONE, " "]))).assert_unhindered();
}

#[test]
fn an_explorer_owes_no_status_and_gets_no_receipt() {
    let session = play_one(Agent::new("scout", "Explore", "Find the sum.", say("In cart.js.")));
    assert_smooth(&session);
    assert_eq!(session.notes(LEAD), [""; 0]);
}

#[test]
fn a_missing_status_is_asked_for() {
    let session = play_one(builder(fix().say("The quantity counts now.").say(DONE)));
    assert_one(&session.blocks("builder"), &["DONE_WITH_CONCERNS", "NEEDS_CONTEXT"]);
}

#[test]
fn an_agent_that_never_complies_is_let_go_and_the_lead_is_told() {
    // A tool call between stops resets the client's own limit on blocks.
    let script = fix().say("No.").bash("ls").say("Still no.").bash("ls").say("Never.");
    let session = play_one(builder(script));
    assert_eq!(session.blocks("builder").len(), 2);
    assert_one(&session.notes(LEAD), &["status"]);
}

#[test]
fn a_question_before_any_edit_needs_no_status() {
    play_one(builder(say("Is a missing quantity one, or an error?"))).assert_unhindered();
}

#[test]
fn a_vocabulary_in_the_dispatch_binds_any_agent() {
    let prompt = format!("{TASK} Finish with DONE, DONE_WITH_CONCERNS, BLOCKED or NEEDS_CONTEXT.");
    let script = fix().say("The quantity counts now.").say(DONE);
    let session = play_one(Agent::new("builder", "general-purpose", &prompt, script));
    assert_eq!(session.blocks("builder").len(), 1);
}

#[test]
fn a_namesake_that_was_given_no_contract_is_left_alone() {
    let sandbox = installed();
    let definition = "---\nname: implementer\ndescription: Writes code.\n---\nWrite good code.\n";
    sandbox.commit(&[(".claude/agents/implementer.md", definition)]);
    let agent = builder(fix().say("The quantity counts now."));
    sandbox.play(Script::new().dispatch(agent)).assert_unhindered();
}

#[test]
fn a_findings_file_must_exist() {
    let path = "{scratch}/spec.md";
    let script = say(&format!("{path}\nFindings written.")).then(file_review(path, PASS));
    let prompt = format!("output_path: {path}\n\nReview cart.js.");
    let session = play_one(Agent::new("spec", SPEC_REVIEWER, &prompt, script));
    assert_one(&session.blocks("spec"), &["spec.md"]);
}

#[test]
fn a_review_cannot_pass_what_it_grades_as_missing() {
    let graded = |status| format!("1. Count the quantity - MISSING\n\n## Status\n\n{status}");
    let script = say(&graded("DONE")).say(&graded("BLOCKED"));
    let session = play_one(Agent::new("spec", SPEC_REVIEWER, "Review cart.js.", script));
    assert_one(&session.blocks("spec"), &["MISSING"]);
}

#[test]
fn a_pause_is_not_a_report() {
    let script = untested_fix()
        .bash_in_background(&format!(
            "until [ -e '{{scratch}}/go' ]; do sleep 0.1; done; {RUN_TESTS}"
        ))
        .say("The tests are running.")
        .say(DONE);
    // It is the notification of the pause that wakes the lead.
    let lead = Script::new().dispatch(builder(script).in_background()).say("Waiting.").signal("go");
    let session = installed().play(lead);
    session.assert_unhindered();
    assert_one(&session.notes(LEAD), &["DONE"]);
}

#[test]
fn an_answer_to_a_follow_up_needs_no_status() {
    let lead = Script::new()
        .dispatch(builder(fix().say(DONE).say("Just cart.js.")))
        .resume("builder", "Which files did you change?");
    installed().play(lead).assert_unhindered();
}

#[test]
fn the_off_switch_silences_every_hook() {
    let mut sandbox = installed();
    sandbox.set_env("SUBAGENT_GATE", "off");
    let session = sandbox.play(Script::new().dispatch(builder(skip().say("All green."))));
    assert_smooth(&session);
    assert_eq!([session.notes(LEAD), session.notes("builder")].concat(), [""; 0]);
}

#[test]
fn uninstalling_leaves_nothing_that_fires() {
    let sandbox = installed();
    sandbox.subagent_gate(&["uninstall"]);
    let agent = Agent::new("builder", "general-purpose", TASK, skip().say("All green."));
    let session = sandbox.play(Script::new().dispatch(agent));
    assert!(session.started("builder"));
    assert_eq!([session.blocks("builder"), session.notes(LEAD)].concat(), [""; 0]);
}
