//! The shipped agents are held to their contracts, and each handoff of the review gate passes.

use gate_client_tests::{Agent, Script};

use crate::project::*;

#[test]
fn each_agent_is_held_to_its_own_contract() {
    let contracts = [
        ("executor", "Deviations"),
        ("critic", "Recommendation"),
        ("reviewer", "ISSUES_FOUND"),
        (QUALITY_REVIEWER, "BLOCKED"),
        (SPEC_REVIEWER, "BLOCKED"),
        ("implementer", "BLOCKED"),
    ];
    let vague = |(name, _)| {
        let script = say("I had a look.").say("I had a look.").say("I had a look.");
        Agent::new(name, name, &format!("Over to you, {name}."), script)
    };
    let session = installed().play(Script::new().dispatch_together(contracts.map(vague)));
    for (name, word) in contracts {
        assert!(session.briefing(name).contains("## Example report"), "{name}");
        assert!(session.blocks(name)[0].contains(word), "{name}");
    }
}

#[test]
fn the_review_gate_without_a_reviewer() {
    for handoff in [
        "One mechanical line, with a direct test.\n\nReview gate: passed (local review)",
        "Review gate: independent review unavailable\n\nI read the diff and its callers myself.",
        "Review gate: not passed\n\nA P1 is open.",
    ] {
        assert_smooth(&installed().play(fix().say(handoff)));
    }
}
