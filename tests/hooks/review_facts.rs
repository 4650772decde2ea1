//! `review-facts`: what is added to a reviewer's prompt.

use serde_json::json;

use super::{APPROVED, DONE, QUALITY, SPEC, implemented};
use crate::support::host::Host;
use crate::support::{assert_has, assert_lacks};

#[track_caller]
fn prompt_of(host: &Host, kind: &str, prompt: &str) -> String {
    let input = host.attempt(kind, prompt).updated_input.expect("a new input");
    input["prompt"].as_str().unwrap().to_owned()
}

#[test]
fn a_reviewer_gets_the_directory_files_verifications_and_open_items() {
    let host = Host::new();
    let agent = host.dispatch("implementer", "Add retry").edits("retry.py");
    agent.runs_and_fails("pytest -q", 1, "F\n1 failed in 0.01s");
    agent.report("My reasoning was subtle. One test fails.\n\nStatus: DONE_WITH_CONCERNS");
    let prompt = prompt_of(&host, SPEC, "Review it.");
    assert!(prompt.starts_with("Review it.\n\nsubagent-gate: the facts"), "{prompt}");
    assert_has(&prompt, "my prôject\"\n  changed: retry.py\n  last test run: `pytest -q` failed");
    assert_has(&prompt, "\nopen: `pytest -q` failed");
    assert_lacks(&prompt, "subtle");
}

#[test]
fn the_rest_of_the_call_is_kept_and_no_permission_is_given() {
    let host = implemented();
    let input =
        json!({"subagent_type": SPEC, "prompt": "Review", "isolation": "worktree", "x": [1]});
    let call = json!({"tool_name": "Agent", "tool_input": input});
    let answer = host.hook("review-gate", &host.lead().event("PreToolUse", call));
    let mut output = answer.json["hookSpecificOutput"].clone();
    output["updatedInput"]["prompt"] = json!("Review");
    assert_eq!(output, json!({"hookEventName": "PreToolUse", "updatedInput": input}));
}

#[test]
fn only_a_reviewer_of_known_work_gets_any() {
    assert_eq!(Host::new().attempt(SPEC, "Review").updated_input, None);
    let host = implemented();
    assert_eq!(host.attempt("implementer", "Address the review").updated_input, None);
    assert_eq!(host.attempt("Explore", "Find the cart").updated_input, None);
    assert_has(&prompt_of(&host, "general-purpose", "Review the retry"), "retry.py");
    host.configure("[checks]\nreview-facts = \"off\"\n");
    assert_eq!(host.attempt(SPEC, "Review").updated_input, None);
}

#[test]
fn a_tasks_reviewer_hears_of_that_task_and_its_worktree_and_the_last_one_of_all() {
    let host = Host::new();
    host.sh("git commit -qm first --allow-empty && git worktree add -q ../apart");
    host.dispatch("implementer", "Cart\ntask: 1").fixes("cart.py").report(DONE);
    let apart = host.root.join("apart");
    host.lead().dispatch_in(&apart, "implementer", "Tax\ntask: 2").fixes("tax.py").report(DONE);
    let prompt = prompt_of(&host, SPEC, "Review\ntask: 2");
    assert_has(&prompt, "apart\n  changed: tax.py");
    assert_lacks(&prompt, "cart.py");

    host.dispatch(SPEC, "Review\ntask: 1").report(APPROVED);
    host.dispatch(QUALITY, "Review\ntask: 1").report(APPROVED);
    let prompt = prompt_of(&host, "reviewer", "Review it all");
    assert_has(&prompt, "cart.py");
    assert_has(&prompt, "tax.py");
}

#[test]
fn the_leads_own_edits_are_facts_and_settled_work_is_left_out() {
    let host = implemented();
    host.dispatch(SPEC, "Review").report(APPROVED);
    host.dispatch(QUALITY, "Review").report(APPROVED);
    host.lead().fixes("tax.py");
    let prompt = prompt_of(&host, "reviewer", "Review");
    assert_has(&prompt, "changed: tax.py\n  last test run: `pytest -q` passed (2)");
    assert_lacks(&prompt, "retry.py");
}

#[test]
fn the_facts_ask_the_reviewer_for_nothing() {
    let host = Host::new();
    host.dispatch("implementer", "Write the report").fixes("report.md").report(DONE);
    host.dispatch(SPEC, "Check it.").write("report.md", "").blocks("read-only");
}
