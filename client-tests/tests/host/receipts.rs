//! `receipt` and `fan-out`: what the lead is told about its agents.

use gate_client_tests::{Agent, LEAD, Script};
use serde_json::json;

use crate::project::*;

const RECEIPT: &[&str] = &[
    "implementer \"builder\" reported DONE",
    "changed: cart.js",
    "last test run: `node --test` passed (2), after the last edit",
];

#[test]
fn a_foreground_agent_gets_one() {
    let session = play_one(builder(fix().say(DONE)));
    session.assert_unhindered();
    assert_one(&session.notes(LEAD), RECEIPT);
}

#[test]
fn a_background_agent_gets_the_same() {
    let session = play_one(builder(fix().say(DONE)).in_background());
    session.assert_unhindered();
    assert_one(&session.notes(LEAD), RECEIPT);
}

#[test]
fn it_names_an_edit_outside_the_agents_files() {
    let prompt = format!("files: cart.js\n\n{TASK}");
    let script = Script::new().write("{project}/tax.js", "exports.rate = 0.2;\n").then(fix());
    let session = play_one(Agent::new("builder", "implementer", &prompt, script.say(DONE)));
    session.assert_unhindered();
    let receipt = session.notes(LEAD).concat();
    let names_it = |line: &str| line.contains("outside") && line.contains("tax.js");
    assert!(receipt.lines().any(names_it), "{receipt}");
}

#[test]
fn it_keeps_a_report_that_a_terse_retry_replaced() {
    let report = "The invoice module has its own copy of this sum, with the same bug. ".repeat(6);
    let session = play_one(builder(fix().say(&report).say("DONE")));
    assert_one(&session.notes(LEAD), &["invoice module"]);
}

#[test]
fn it_names_a_file_that_changed_under_a_reviewer() {
    let reading = Script::new().signal("reading").wait_for("edited").say(APPROVED);
    let lead = Script::new()
        .dispatch(Agent::new("reviewer", "reviewer", "Review cart.js.", reading).in_background())
        .wait_for("reading")
        .then(fix())
        .signal("edited");
    assert_one(&installed().play(lead).notes(LEAD), &["APPROVED", "cart.js"]);
}

#[test]
fn an_agent_at_its_turn_limit_is_not_taken_for_finished() {
    let sandbox = installed();
    let definition = "---\nname: hasty\ndescription: Hurries.\nmaxTurns: 2\n---\nBe quick.\n";
    sandbox.commit(&[(".claude/agents/hasty.md", definition)]);
    let lead = Script::new().dispatch(Agent::new("hasty", "hasty", TASK, untested_fix()));
    assert_one(&sandbox.play(lead).notes(LEAD), &["cut off", "cart.js"]);
}

fn heavy_until_released(number: usize) -> Agent {
    let name = format!("thinker {number}");
    let script = Script::new().wait_for("release").say("I have thought it over.");
    Agent::new(&name, "general-purpose", &format!("You are {name}."), script)
        .with("model", "opus")
        .in_background()
}

#[test]
fn a_sixth_heavy_agent_starts_with_a_note() {
    let lead = Script::new()
        .dispatch_together((1..=5).map(heavy_until_released))
        .dispatch(heavy_until_released(6))
        .signal("release");
    let session = installed().play(lead);
    session.assert_unhindered();
    assert_one(&session.notes(LEAD), &["6 heavy"]);
}

#[test]
fn a_killed_agent_is_reported_and_no_longer_counts_as_running() {
    let doomed = untested_fix().bash("touch '{scratch}/edited'; sleep 100");
    let lead = Script::new()
        .dispatch(builder(doomed).with("model", "opus").in_background())
        .wait_for("edited")
        .call("TaskStop", json!({"task_id": "{id:builder}"}))
        .dispatch_together((1..=4).map(heavy_until_released))
        .dispatch(heavy_until_released(5))
        .signal("release");
    let session = installed().play(lead);
    session.assert_unhindered();
    assert_one(&session.notes(LEAD), &["\"builder\"", "killed"]);
}
