//! `review-order`: the spec review follows the work, and the quality review follows that.

use serde_json::json;

use super::{APPROVED, DONE, QUALITY, REJECTED, SPEC, STUCK, implemented};
use crate::support::assert_has;
use crate::support::host::Host;

const FOUR: &str = "End with DONE, DONE_WITH_CONCERNS, BLOCKED or NEEDS_CONTEXT.";

#[test]
fn the_quality_review_waits_for_a_spec_verdict_that_passes() {
    let host = implemented();
    assert_has(
        &host.attempt("Code-Quality-Reviewer", "Review").block,
        "Dispatch spec-compliance-reviewer",
    );
    host.dispatch(SPEC, "Review").report(REJECTED);
    host.attempt(QUALITY, "Review").blocks("the spec review has not passed");
    host.attempt("reviewer", "Review").passes();
    host.dispatch(SPEC, "Review").report(APPROVED);
    host.attempt(QUALITY, "Review").is_silent();
}

#[test]
fn our_plugins_agents_are_known_under_their_scope() {
    let host = Host::new();
    let agent = host.dispatch("subagent-gate:implementer", "Add retry").fixes("retry.py");
    assert!(agent.report(DONE).starts_with("subagent-gate: implementer \"Add retry\""));
    host.attempt("subagent-gate:code-quality-reviewer", "Review").blocks("spec review");
    host.attempt("other:code-quality-reviewer", "Review").passes();
}

#[test]
fn an_unread_or_self_contradicting_verdict_is_no_approval() {
    for report in ["I had a look.", "1. Backoff - MISSING\n\nStatus: DONE"] {
        let host = implemented();
        let reviewer = host.dispatch(SPEC, "Review");
        reviewer.insists(report);
        host.attempt(QUALITY, "Review").blocks("spec review");
    }
}

#[test]
fn a_spec_review_with_no_contract_still_counts() {
    let host = implemented();
    host.dispatch("general-purpose", "Review spec compliance").report("Verdict: COMPLIANT");
    host.attempt(QUALITY, "Review").passes();
}

#[test]
fn the_four_statuses_make_an_implementer_only_of_an_agent_that_edits() {
    let host = Host::new();
    host.dispatch("general-purpose", &format!("Find the cause. {FOUR}")).report(STUCK);
    host.attempt(QUALITY, "Review").passes();
    host.dispatch("general-purpose", &format!("Add retry. {FOUR}")).fixes("retry.py").report(DONE);
    host.attempt(QUALITY, "Review").blocks("spec review");
}

#[test]
fn a_stuck_implementer_holds_reviews_until_the_lead_edits() {
    let host = Host::new();
    host.dispatch("implementer", "Add retry").report(STUCK);
    host.attempt(SPEC, "Review").blocks("reported BLOCKED");
    host.lead().bash("echo 'limit = 3' > retry.py");
    host.attempt(SPEC, "Review").passes();
}

#[test]
fn the_third_turn_passes_however_many_calls_each_turn_made() {
    let host = implemented();
    let reviews = vec![json!({"subagent_type": QUALITY, "prompt": "Review"}); 3];
    for _ in 0..2 {
        host.lead().attempts_at_once(&reviews).iter().for_each(|it| it.blocks("spec review"));
    }
    let third = host.attempt(QUALITY, "Review");
    third.passes();
    assert_has(&third.alert, "third attempt");
}

#[test]
fn a_review_counts_by_its_agents_name_whatever_that_agent_was_told() {
    let host = implemented();
    host.write(format!(".claude/agents/{SPEC}.md"), format!("---\nname: {SPEC}\n---\nBe fair.\n"));
    host.dispatch(SPEC, "Go over task 1").report("Verdict: COMPLIANT");
    host.attempt(QUALITY, "Review").passes();
}

#[test]
fn another_plugins_reviewers_wait_for_its_own_implementer() {
    let host = Host::new();
    host.dispatch("acme:implementer", &format!("Add retry. {FOUR}")).fixes("retry.py").report(DONE);
    host.attempt("acme:code-quality-reviewer", "Review").blocks("spec review");
    host.dispatch("acme:spec-reviewer", "Go over it").report(APPROVED);
    host.attempt("acme:code-quality-reviewer", "Review").passes();
}

#[test]
fn work_from_early_in_a_long_session_is_not_forgotten() {
    let host = implemented();
    let path = host.state().join("ledger/session.jsonl");
    let filler = format!(
        "{{\"v\":1,\"kind\":\"touched\",\"agent\":\"busy\",\"at\":1,\"data\":{{\"files\":[\"{}\"]}}}}\n",
        "x".repeat(100_000)
    );
    host.write(&path, std::fs::read_to_string(&path).unwrap() + &filler.repeat(5));
    host.attempt(QUALITY, "Review").blocks("spec review");
    assert_has(&host.lead().stop("Finished.").alert, "Add retry");
    let heard = host.lead().attempts_at_once(&vec![json!({"prompt": "Look", "model": "opus"}); 8]);
    assert_has(&heard[7].note, "8 heavy agents");
}
