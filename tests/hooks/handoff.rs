//! `handoff` and `unreviewed`: what the lead may say of reviews, and what the user is told.

use super::{APPROVED, DONE, QUALITY, SPEC, implemented};
use crate::support::assert_has;
use crate::support::host::Host;

#[test]
fn the_lead_can_claim_only_a_review_that_ran_after_its_edits() {
    let claim = "**Review gate:** passed";
    let host = Host::new();
    host.lead().stop(claim).blocks("no subagent has reviewed");
    host.dispatch("Explore", "Look around").report("Two files.");
    host.lead().stop(claim).passes();
    host.lead().edits("retry.py");
    host.dispatch("general-purpose", "Tidy up").edits("util.py").report("Tidied.");
    host.lead().stop(claim).blocks("no subagent has reviewed");
    host.lead().stop(&format!("{claim} (local review)")).passes();
    host.lead().stop(claim).blocks("no subagent has reviewed");
    let again = host.lead().stop(claim);
    again.passes();
    assert_has(&again.alert, "no subagent has reviewed");
    host.dispatch("general-purpose", "Look for defects").report("None found.");
    host.lead().stop(claim).is_silent();
}

#[test]
fn the_line_may_be_described_or_taken_back() {
    for message in [
        "Review gate: passed (local diff review)",
        "Review gate: passed\nMode: local",
        "Review gate: passed for Task 1; this change has not been reviewed.",
        "The hook now looks for this line:\n\n```\nReview gate: passed\n```",
    ] {
        Host::new().lead().edits("retry.py").stop(message).passes();
    }
}

#[test]
fn the_user_hears_once_of_unreviewed_work_when_nothing_is_running() {
    let host = implemented();
    let explorer = host.dispatch("Explore", "Look around").in_background();
    host.lead().stop("Waiting for the explorer.").is_silent();
    explorer.report("Two files.");
    assert_has(&host.lead().stop("Finished.").alert, "implementer \"Add retry\"");
    host.lead().stop("Finished.").is_silent();

    let host = implemented();
    host.dispatch(SPEC, "Review").report(APPROVED);
    host.lead().stop("Finished.").is_silent();
}

#[test]
fn a_reviewer_that_writes_its_report_in_the_repository_has_edited_nothing() {
    let host = Host::new();
    host.lead().edits("retry.py");
    host.dispatch(QUALITY, "Review, and save your notes in notes/q.md")
        .edits("notes/q.md")
        .report(APPROVED);
    host.lead().stop("Review gate: passed").is_silent();
}

#[test]
fn a_review_that_an_implementer_arranged_itself_followed_its_edits() {
    let host = Host::new();
    let agent = host.dispatch("implementer", "Add retry").fixes("retry.py");
    agent.dispatch(QUALITY, "Review").report(APPROVED);
    agent.report(DONE);
    host.lead().stop("Finished.").is_silent();
}

#[test]
fn a_review_of_the_users_work_counts_although_the_leads_edits_came_after_it() {
    let claim = "Review gate: passed";
    let reviewed = |setup: &str| {
        let host = Host::new();
        host.sh(setup);
        host.dispatch(QUALITY, "Review my change").report(APPROVED);
        host
    };
    let committed = "touch retry.py && git add -A && git commit -qm retry";
    reviewed(committed).lead().edits("README.md").stop(claim).is_silent();
    reviewed(committed).lead().edits("retry.py").stop(claim).blocks("no subagent has reviewed");

    let heard = reviewed("touch retry.py").lead().edits("retry.py").stop(claim);
    heard.passes();
    assert_has(&heard.alert, "retry.py changed after the last review");
}
