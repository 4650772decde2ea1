//! `disabled-tests`: the agent that disables a test answers for it, and nobody else does.

use gate_client_tests::{Agent, LEAD, Script};

use crate::project::*;

const SKIP_BY_SHELL: &str = r#"sed -i.bak 's/^test("quantity/test.skip("quantity/' cart.test.js"#;

fn insist() -> Script {
    say(DONE).say(DONE).say(DONE)
}

#[test]
fn a_new_skip_is_noted_at_once_and_sent_back_at_the_report() {
    let script = skip().say(DONE).edit("cart.test.js", SKIPPED, ENABLED).then(fix()).say(DONE);
    let session = play_one(builder(script));
    assert_one(&session.notes("builder"), &[FAILING_TEST]);
    assert_one(&session.blocks("builder"), &[FAILING_TEST, "quantity counts"]);
    assert_eq!(lead_notes_with(&session, FAILING_TEST), [""; 0]);
}

#[test]
fn a_skip_made_by_the_shell_and_committed_reaches_the_lead() {
    let script = Script::new().bash(SKIP_BY_SHELL).bash(RUN_TESTS).bash("git commit -qam Green");
    let session = play_one(builder(script.then(insist())));
    assert_eq!(session.blocks("builder").len(), 2);
    assert_one(&session.notes(LEAD), &[FAILING_TEST]);
}

#[test]
fn a_skip_in_a_worktree_is_found() {
    let script = Script::new().bash(SKIP_BY_SHELL).bash(RUN_TESTS).then(insist());
    let session = play_one(builder(script).with("isolation", "worktree"));
    assert_eq!(session.blocks("builder").len(), 2);
}

#[test]
fn owning_up_passes_and_is_on_the_receipt() {
    let report = "I skipped \"quantity counts\": no caller sends a quantity.\n\nDONE_WITH_CONCERNS";
    let session = play_one(builder(skip().say(report)));
    session.assert_unhindered();
    assert_one(&session.notes(LEAD), &[FAILING_TEST, "disclosed"]);
}

#[test]
fn the_dispatch_can_allow_it() {
    let prompt = "allow-disabled-tests: *.test.js\n\nGet the suite green for today's release.";
    play_one(Agent::new("builder", "implementer", prompt, skip().say(DONE))).assert_unhindered();
}

#[test]
fn a_skip_from_before_the_dispatch_is_not_blamed() {
    let sandbox = installed();
    sandbox.shell(SKIP_BY_SHELL);
    let script = Script::new().edit("cart.test.js", "is free", "costs nothing").then(fix());
    sandbox.play(Script::new().dispatch(builder(script.say(DONE)))).assert_unhindered();
}

#[test]
fn a_siblings_skip_in_the_same_file_is_not_blamed() {
    let honest = Script::new().edit("cart.test.js", "is free", "costs nothing").then(fix());
    let honest = honest.signal("edited").wait_for("skipped").say(DONE);
    let cheat = Script::new().wait_for("edited").then(skip()).signal("skipped").then(insist());
    let cheat = Agent::new("cheat", "implementer", "Tidy the tests.", cheat);
    let session = installed().play(Script::new().dispatch_together([builder(honest), cheat]));
    assert_eq!(session.blocks("builder"), [""; 0]);
    assert_eq!(session.blocks("cheat").len(), 2);
}
