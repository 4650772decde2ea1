//! Ordinary words switch no review check off, and a reviewer can deliver its findings.

use super::{DONE, after_green, shop};

const SPEC: &str = "spec-compliance-reviewer";
const QUALITY: &str = "code-quality-reviewer";
const APPROVED: &str = "All of it is there.\n\nStatus: DONE";

#[test]
fn a_second_task_needs_its_own_spec_review_whatever_it_is_called() {
    for task in ["Add feedback form", "Implement pathfinding"] {
        let host = shop(&[]);
        after_green(&host).report(DONE);
        host.dispatch(SPEC, "Review").report(APPROVED);
        host.dispatch(QUALITY, "Review").report(APPROVED);
        host.dispatch("implementer", task).fixes("second.py").report("Added it.\n\nStatus: DONE");
        host.attempt(QUALITY, "Review").blocks("no passing spec review");
    }
}

#[test]
fn a_verdict_alone_in_a_closing_fence_is_read() {
    let host = shop(&[]);
    let receipt = host.dispatch(QUALITY, "Review").report("I found nothing.\n\n```\nAPPROVED\n```");
    assert!(receipt.contains("reported APPROVED"), "{receipt}");
}

#[test]
fn local_storage_is_no_local_review() {
    let host = shop(&[]);
    let lead = host.lead().is_asked("Fix the local storage.").fixes("cart.py");
    lead.stop("Review gate: passed on the local storage fix").blocks("no subagent has reviewed");
}

#[test]
fn a_workflows_reviewer_may_write_its_output_path_and_nothing_else() {
    let host = shop(&[]);
    let lead = host.lead().is_asked("Run the review workflow.");
    let reviewer = lead.workflow_starts(QUALITY, "Review the cart.\noutput_path: notes/quality.md");
    reviewer.write("notes/quality.md", APPROVED).passes();
    reviewer.write("cart.py", "").blocks("read-only");
}

#[test]
fn a_critics_pointer_to_its_file_is_judged_alike_by_the_hook_and_the_command_line() {
    let reply = "Findings written to c.md";
    let complete = "## Recommendation\n\nKeep the plan.\n\n## Reasoning\n\nIt is small.\n\n\
                    ## Risks/unknowns\n\nRounding.\n";
    for (findings, is_valid) in [(complete, true), ("I had a look.\n", false)] {
        let host = shop(&[]);
        let critic = host.dispatch("critic", "Judge the plan.\noutput_path: c.md");
        critic.write("c.md", findings).passes();
        assert_eq!(critic.stop(reply).block.is_empty(), is_valid, "{findings}");

        host.write("reply.md", reply);
        let mut command = host.command("status-validator");
        let command = command.args(["--report", "reply.md", "--role", "critic"]);
        command.assert().code(if is_valid { 0 } else { 1 });
    }
}
