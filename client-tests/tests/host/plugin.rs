//! The plugin form, alone and beside an ordinary install.

use gate_client_tests::{Agent, LEAD, Sandbox, Script};

use crate::project::*;

pub fn rule_heading() -> &'static str {
    include_str!("../../../rules/subagent-patterns.md").lines().next().unwrap()
}

/// Trips one check of each binary, and expects to hear from each exactly once.
pub fn assert_everything_is_said_once(sandbox: &Sandbox, scope: &str) {
    let scoped = |name| format!("{scope}{name}");
    let script = skip()
        .say(DONE)
        .edit("cart.test.js", SKIPPED, ENABLED)
        .then(fix())
        .say("The quantity counts now.")
        .say(DONE);
    let silent = Script::new().say_blocks(&[]).say_blocks(&[]).say("It is in cart.js.");
    let lead = create_task("wip")
        .dispatch(Agent::new("scout", "Explore", "Find the sum.", silent))
        .dispatch(Agent::new("builder", &scoped("implementer"), TASK, script))
        .dispatch(review("quality", &scoped(QUALITY_REVIEWER), PASS))
        .then(complete_task("1"));
    let session = sandbox.play(lead);

    assert_one(&session.blocks("scout"), &["empty"]);
    assert_one(&session.notes("builder"), &[FAILING_TEST]);
    let blocks = session.blocks("builder");
    assert_one(&blocks[..1], &[FAILING_TEST]);
    assert_one(&blocks[1..], &["NEEDS_CONTEXT"]);
    assert_one(&lead_notes_with(&session, "reported DONE"), &["cart.js"]);
    assert_one(&lead_notes_with(&session, "wip"), &[]);
    assert_one(&session.denials(LEAD), &["spec"]);
    assert_one(&session.told_user(), &["builder"]);
    // Two hooks that answer one event can arrive as a single message.
    let all = [blocks, session.notes("builder"), session.notes(LEAD), session.denials(LEAD)];
    for message in all.concat() {
        assert_eq!(message.matches("subagent-gate: ").count(), 1, "{message}");
    }
}

#[test]
fn it_passes_strict_validation() {
    let mut sandbox = Sandbox::new(FILES);
    let plugin = sandbox.load_plugin().display().to_string();
    let output = sandbox.claude(&["plugin", "validate", "--strict", &plugin]);
    assert!(output.contains("Validation passed"), "{output}");
}

#[test]
fn it_works_alone() {
    let mut sandbox = Sandbox::new(FILES);
    sandbox.load_plugin();
    assert_everything_is_said_once(&sandbox, "subagent-gate:");
}

#[test]
fn installed_both_ways_nothing_is_said_twice() {
    let mut sandbox = installed();
    sandbox.load_plugin();
    assert_everything_is_said_once(&sandbox, "");
}

#[test]
fn the_lead_gets_the_rule_once_with_or_without_an_install() {
    for mut sandbox in [Sandbox::new(FILES), installed()] {
        sandbox.load_plugin();
        let briefing = sandbox.play(say("Hello.")).briefing(LEAD);
        assert_eq!(briefing.matches(rule_heading()).count(), 1);
    }
}

#[test]
fn with_no_binaries_it_says_so_once_and_no_hook_fails() {
    let mut sandbox = Sandbox::new(FILES);
    std::fs::remove_file(sandbox.load_plugin().join("bin")).unwrap();
    let builder = Agent::new("builder", "subagent-gate:implementer", TASK, fix().say(DONE));
    let session = sandbox.play(Script::new().dispatch(builder));
    session.assert_unhindered();
    assert_one(&session.told_user(), &["no binaries", "install.sh"]);
}
