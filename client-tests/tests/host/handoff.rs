//! `handoff` and `unreviewed`: what happens when the lead stops.

use gate_client_tests::{Agent, LEAD, Script};

use crate::project::*;

#[test]
fn a_review_that_never_ran_cannot_be_claimed_but_the_lead_is_stopped_only_once() {
    let session = installed().play(fix().say("Review gate: passed").say("Review gate: passed"));
    assert_one(&session.blocks(LEAD), &["review"]);
}

#[test]
fn a_review_from_before_the_first_edit_does_not_count() {
    let lead = Script::new()
        .dispatch(review("reviewer", "reviewer", APPROVED))
        .then(fix())
        .say("Review gate: passed")
        .say("The change has not been reviewed.");
    assert_eq!(installed().play(lead).blocks(LEAD).len(), 1);
}

#[test]
fn the_user_hears_of_unreviewed_work() {
    let session = play_one(builder(fix().say(DONE)));
    assert_one(&session.told_user(), &["builder", "review"]);
}

#[test]
fn the_user_hears_of_it_only_once() {
    // The block on the false claim makes the lead stop a second time.
    let lead = Script::new()
        .dispatch(builder(fix().say(DONE)))
        .say("Review gate: passed")
        .say("The change has not been reviewed.");
    assert_eq!(installed().play(lead).told_user().len(), 1);
}

#[test]
fn nothing_is_said_while_a_review_is_still_running() {
    let slow = Script::new().wait_for("waiting").bash("sleep 3").say(APPROVED);
    let lead = Script::new()
        .dispatch(builder(fix().say(DONE)))
        .dispatch(Agent::new("reviewer", "reviewer", "Review cart.js.", slow).in_background())
        .signal("waiting")
        .say("The review is under way.")
        .say("Review gate: passed");
    assert_smooth(&installed().play(lead));
}
