//! `unreviewed`: a review covers the files as they were.

use super::{APPROVED, DONE, QUALITY, REJECTED, SPEC, implemented};
use crate::support::host::Host;
use crate::support::{assert_has, assert_lacks};

const PASSED: &str = "Review gate: passed";

fn reviewed() -> Host {
    let host = Host::new();
    host.sh("echo a > tax.py && git add -A && git commit -qm first");
    host.dispatch("implementer", "Add retry").fixes("retry.py").report(DONE);
    host.dispatch(SPEC, "Review").report(APPROVED);
    host.dispatch(QUALITY, "Review").report(APPROVED);
    host
}

#[test]
fn source_that_changes_after_the_review_is_named_whoever_changed_it() {
    let host = reviewed();
    host.lead().fixes("retry.py");
    host.sh("echo b >> tax.py && git commit -qam later");
    let heard = host.lead().stop(PASSED);
    heard.passes();
    assert_has(&heard.alert, "retry.py, tax.py changed after the last review");
}

#[test]
fn a_commit_a_document_and_an_edit_that_is_taken_back_leave_the_review_standing() {
    let host = reviewed();
    let lead = host.lead().bash("git add -A && git commit -qm retry").edits("NOTES.md");
    lead.edits("tax.py").bash("git checkout tax.py");
    lead.stop(PASSED).is_silent();
}

#[test]
fn what_a_pull_brings_in_is_not_the_sessions_work() {
    let pulled = || {
        let host = reviewed();
        host.sh("git clone -q . ../upstream && echo b > ../upstream/tax.py");
        host.sh("git -C ../upstream commit -qam theirs");
        host.lead().bash("git add -A && git commit -qm retry && git pull -q --rebase ../upstream");
        host
    };
    pulled().lead().stop(PASSED).is_silent();
    let host = pulled();
    let alert = host.lead().bash("echo 'limit = 0' >> retry.py").stop(PASSED).alert;
    assert_has(&alert, ": retry.py changed after the last review");
}

#[test]
fn an_edit_during_the_review_is_not_covered_by_it() {
    let host = implemented();
    let reviewer = host.dispatch(SPEC, "Review").in_background();
    host.lead().fixes("retry.py");
    reviewer.report(APPROVED);
    assert_has(&host.lead().stop(PASSED).alert, "retry.py changed after the last review");
}

#[test]
fn work_that_was_reviewed_in_a_worktree_stays_reviewed_when_it_is_merged() {
    let host = Host::new();
    host.sh("git commit -qm first --allow-empty && git worktree add -q ../apart");
    let agent = host.lead().dispatch_in(&host.root.join("apart"), "implementer", "Add retry");
    agent.edits("retry.py").bash("git add -A && git commit -qm retry").fixes("tax.py").report(DONE);
    host.dispatch(SPEC, "Review ../apart").report(APPROVED);
    host.lead().bash("git merge -q apart && cp ../apart/tax.py .").stop(PASSED).is_silent();
}

#[test]
fn a_reviewed_worktree_may_be_removed_once_it_is_merged() {
    let host = Host::new();
    host.sh("echo trees > .gitignore && git add -A && git commit -qm first");
    host.sh("git worktree add -q trees/apart");
    let apart = host.project.join("trees/apart");
    let agent = host.lead().dispatch_in(&apart, "implementer", "Add retry");
    agent.fixes("retry.py").bash("git add -A && git commit -qm retry").report(DONE);
    host.dispatch(SPEC, "Review trees/apart").report(APPROVED);
    let lead = host.lead().bash("git merge -q apart && git worktree remove trees/apart");
    lead.stop(PASSED).is_silent();
}

#[test]
fn a_failed_review_stands_until_a_later_one_of_that_task() {
    let host = Host::new();
    for task in ["task: 1", "task: 2"] {
        host.dispatch("implementer", task).fixes("retry.py").report(DONE);
    }
    host.dispatch(SPEC, "First\ntask: 1").report(REJECTED);
    host.dispatch(SPEC, "Second\ntask: 2").report(APPROVED);
    assert_has(
        &host.lead().stop(PASSED).alert,
        "the last review did not pass: spec-compliance-reviewer \"First\" reported BLOCKED",
    );
    host.dispatch(SPEC, "Again\ntask: 1").report(APPROVED);
    host.lead().stop(PASSED).is_silent();
}

#[test]
fn set_to_block_it_sends_the_lead_back_once() {
    let host = implemented();
    host.configure("[checks]\nunreviewed = \"block\"\n");
    host.lead().stop("It is finished.").blocks("(check: unreviewed)");
    let retry = host.lead().stop("It is finished.");
    retry.passes();
    assert_has(&retry.alert, "implementer \"Add retry\"");
    host.lead().stop("Anything else?").is_silent();
}

#[test]
fn saying_so_is_a_way_through() {
    for (message, is_told) in [
        ("Finished. It has not been reviewed.", true),
        ("Finished; I skipped the review.", true),
        ("Finished, without a review.", true),
        ("Finished. The change is unreviewed.", true),
        ("Finished. The review form does not crash.", false),
        ("Finished. Let me know if you need more.", false),
    ] {
        let host = implemented();
        host.configure("[checks]\nunreviewed = \"block\"\n");
        assert_eq!(host.lead().stop(message).block.is_empty(), is_told, "{message}");
    }
}

#[test]
fn a_lead_that_asks_whether_to_review_is_left_alone_until_it_goes_on_without() {
    let host = implemented();
    host.lead().stop("The retry is in. Shall I run the spec review?").is_silent();
    assert_has(&host.lead().is_asked("Go on.").stop("Finished.").alert, "Add retry");
}

#[test]
fn a_review_in_one_worktree_hears_nothing_of_edits_in_another() {
    let host = Host::new();
    host.sh("git commit -qm first --allow-empty");
    host.sh("git worktree add -q .claude/worktrees/a && git worktree add -q .claude/worktrees/b");
    let [a, b] = ["a", "b"].map(|name| host.project.join(".claude/worktrees").join(name));
    let other = host.lead().dispatch_in(&b, "implementer", "Tax").in_background().edits("tax.py");
    let in_a = host.lead().dispatch_in(&a, SPEC, "Review").in_background();
    let in_main = host.dispatch(SPEC, "Review worktree a").in_background();
    other.fixes("tax.py").report(DONE);
    assert_lacks(&in_a.report(APPROVED), "during this review");
    assert_lacks(&in_main.report(APPROVED), "during this review");
}

#[test]
fn a_script_in_one_worktree_casts_no_doubt_on_a_change_in_another() {
    let host = Host::new();
    host.sh("touch cart.py && git add -A && git commit -qm first && git worktree add -q ../apart");
    let apart = host.lead().dispatch_in(&host.root.join("apart"), "implementer", "Tax");
    apart.in_background().is_running("python generate.py");
    let agent =
        host.dispatch("implementer", "Cart").bash("ls *.py | xargs -I{} sh -c 'echo x >> {}'");
    assert_has(&agent.report(DONE), "\nchanged: cart.py\n");
}

#[test]
fn an_edit_from_before_a_review_was_not_made_during_it() {
    let host = Host::new();
    let other = host.dispatch("implementer", "Tax").in_background().fixes("tax.py");
    let spec = host.dispatch(SPEC, "Review").in_background();
    other.report(DONE);
    assert_lacks(&spec.report(APPROVED), "during this review");
}
