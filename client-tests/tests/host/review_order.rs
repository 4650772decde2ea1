//! `review-order`: quality review waits for a passing spec review, and never deadlocks.

use gate_client_tests::{Agent, LEAD, Script};

use crate::project::*;

fn implemented() -> Script {
    Script::new().dispatch(builder(fix().say(DONE)))
}

#[test]
fn quality_review_is_denied_until_the_spec_review_passes() {
    let lead = implemented()
        .dispatch(review("too early", QUALITY_REVIEWER, PASS))
        .dispatch(review("spec", SPEC_REVIEWER, PASS))
        .dispatch(review("in time", QUALITY_REVIEWER, PASS));
    let session = installed().play(lead);
    assert_one(&session.denials(LEAD), &["spec"]);
    assert!(!session.started("too early"));
    assert!(session.started("in time"));
}

#[test]
fn the_verdict_in_a_findings_file_decides() {
    let path = "{scratch}/spec.md";
    let prompt = format!("output_path: {path}\n\nReview cart.js.");
    let lead = implemented()
        .dispatch(Agent::new("spec", SPEC_REVIEWER, &prompt, file_review(path, FAIL)))
        .dispatch(review("quality", QUALITY_REVIEWER, PASS));
    assert!(!installed().play(lead).started("quality"));
}

#[test]
fn stuck_work_is_not_reviewed_until_the_lead_steps_in() {
    let stuck = say("The spec does not say what a missing quantity means.\n\nStatus: BLOCKED");
    let lead = Script::new()
        .dispatch(builder(stuck))
        .dispatch(review("too early", SPEC_REVIEWER, PASS))
        .then(fix())
        .dispatch(review("in time", SPEC_REVIEWER, PASS));
    let session = installed().play(lead);
    assert_one(&session.denials(LEAD), &["BLOCKED"]);
    assert!(session.started("in time"));
}

#[test]
fn a_fix_round_does_not_forget_the_spec_review() {
    let lead = Script::new()
        .dispatch(on_task("1", "builder", "implementer", fix().say(DONE)))
        .dispatch(on_task("1", "spec", SPEC_REVIEWER, say(PASS)))
        .dispatch(on_task("1", "quality", QUALITY_REVIEWER, say(FAIL)))
        .dispatch(on_task("1", "fixer", "implementer", second_fix().say(DONE)))
        .dispatch(on_task("1", "quality again", QUALITY_REVIEWER, say(PASS)));
    assert_smooth(&installed().play(lead));
}

#[test]
fn parallel_agents_lose_no_record_and_hold_up_only_their_own_task() {
    let tasks = ["1", "2", "3", "4"];
    let wave = |stage: &str, agent_type: &str, script: &dyn Fn(&str) -> Script| {
        tasks.map(|task| on_task(task, &format!("{stage} {task}"), agent_type, script(task)))
    };
    let document = |task: &str| {
        let page = Script::new().write(&format!("{{project}}/page-{task}.md"), "Totals.\n");
        page.say("I wrote the page.\n\nStatus: DONE")
    };
    let verdict = |task: &str| say(if task == "3" { FAIL } else { PASS });
    let lead = Script::new()
        .dispatch_together(wave("builder", "implementer", &document))
        .dispatch_together(wave("spec", SPEC_REVIEWER, &verdict))
        .dispatch_together(wave("quality", QUALITY_REVIEWER, &|_| say(PASS)));
    let session = installed().play(lead);
    let reviewed = tasks.map(|task| session.started(&format!("quality {task}")));
    assert_eq!(reviewed, [true, true, false, true]);
    assert_eq!(lead_notes_with(&session, " reported ").len(), 4 + 4 + 3);
}

#[test]
fn a_review_with_no_implementer_before_it_is_allowed() {
    assert_smooth(&play_one(review("quality", QUALITY_REVIEWER, PASS)));
}

#[test]
fn a_lead_that_insists_gets_through_and_the_user_is_told() {
    let attempt = |name| review(name, QUALITY_REVIEWER, PASS);
    let lead = implemented()
        .dispatch(attempt("first"))
        .dispatch(attempt("second"))
        .dispatch(attempt("third"));
    let session = installed().play(lead);
    assert_eq!(session.denials(LEAD).len(), 2);
    assert!(session.started("third"));
    assert!(session.told_user().concat().contains("spec review"));
}
