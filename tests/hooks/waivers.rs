//! `waive: CHECK` lets one dispatch through, in the user's sight.

use super::{DONE, QUALITY, implemented};
use crate::support::assert_has;
use crate::support::host::Host;

#[test]
fn a_denial_names_the_line_that_overrules_it() {
    let host = implemented();
    host.attempt(QUALITY, "Review").blocks("`waive: review-order`");
    host.attempt(QUALITY, "Review\nwaive: fan-out").blocks("(check: review-order)");
    let waived = host.attempt(QUALITY, "Review\n**Waive:** Review-Order (the user said so)");
    waived.passes();
    assert_eq!(
        waived.alert,
        "subagent-gate: the dispatch of code-quality-reviewer waives review-order: the work of \
         implementer \"Add retry\" has no passing spec review"
    );
}

#[test]
fn a_waiver_holds_for_that_dispatch_alone() {
    let host = implemented();
    for _ in 0..3 {
        host.attempt(QUALITY, "Review\nwaive: review-order").passes();
    }
    host.attempt(QUALITY, "Review").blocks("spec review");
}

#[test]
fn a_waiver_covers_the_calls_of_the_agent_that_it_starts() {
    let host = Host::new();
    let reviewer = host.dispatch(QUALITY, "Review\nwaive: read-only");
    assert_has(&host.shown(), "waives read-only");
    let write = reviewer.write("cart.py", "");
    write.passes();
    assert_has(&write.alert, "cart.py is in the repository");
}

#[test]
fn what_a_waived_check_finds_in_a_report_stays_open() {
    let host = Host::new();
    let agent = host.dispatch("implementer", "Add retry\nwaive: evidence").edits("retry.py");
    let receipt = agent.runs_and_fails("pytest -q", 1, "F\n1 failed in 0.01s").report(DONE);
    assert_has(&receipt, "\nopen: ");
    assert_has(&host.shown(), "the dispatch of implementer waives evidence");
}

#[test]
fn a_line_that_names_no_check_is_only_prose() {
    Host::new().attempt("implementer", "Change the fees.\nWaive: shipping for members").is_silent();
}
