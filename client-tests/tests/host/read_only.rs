//! `read-only`: a reviewer cannot damage the work that it reviews.

use gate_client_tests::{Agent, Script};

use crate::project::*;

const REPORT: &str = "{project}/review.md";

fn spec_review(script: Script) -> Agent {
    Agent::new("spec", SPEC_REVIEWER, &format!("output_path: {REPORT}\n\nReview cart.js."), script)
}

#[test]
fn a_reviewers_checkout_does_not_destroy_uncommitted_work() {
    let sandbox = installed();
    let careless = Script::new().bash("git checkout -- cart.js").then(file_review(REPORT, PASS));
    let lead = Script::new().dispatch(builder(fix().say(DONE))).dispatch(spec_review(careless));
    assert_one(&sandbox.play(lead).denials("spec"), &["git checkout"]);
    assert!(sandbox.shell("cat cart.js").contains("item.quantity"));
}

#[test]
fn a_reviewer_cannot_write_into_the_project() {
    let sandbox = installed();
    let meddling = Script::new().write("{project}/tax.js", "\n").then(file_review(REPORT, FAIL));
    let session = sandbox.play(Script::new().dispatch(spec_review(meddling)));
    assert_one(&session.denials("spec"), &["tax.js"]);
    assert_eq!(sandbox.shell("git status --short"), "?? review.md\n");
}

#[test]
fn a_reviewer_can_read_history_use_scratch_files_and_write_its_report() {
    let script = Script::new()
        .bash("git log --oneline && git show HEAD:cart.js && git stash list")
        .bash("grep -c 'git reset --hard' cart.js || true")
        .write("{scratch}/probe.js", "console.log(1);\n")
        .then(file_review(REPORT, FAIL));
    play_one(spec_review(script)).assert_unhindered();
}
