//! The session that docs/workflow.md walks through.

use std::collections::BTreeSet;

use gate_client_tests::{Agent, LEAD, Script};

use crate::project::*;

const PAGE: &str = include_str!("../../../docs/workflow.md");

#[test]
fn the_page_shows_what_the_hooks_really_say() {
    let blocks = PAGE.split("```text\n").skip(1).map(|rest| rest.split_once("\n```").unwrap().0);
    let (shown, prompts): (Vec<_>, Vec<_>) =
        blocks.partition(|block| block.starts_with("subagent-gate: "));

    let work = skip().say(DONE).edit("cart.test.js", SKIPPED, ENABLED).then(fix()).say(DONE);
    let reviewer = |name: &str, agent_type, steps: Script| {
        let path = format!("{{scratch}}/{name}.md");
        let script = steps.bash(RUN_TESTS).then(file_review(&path, PASS));
        Agent::new(name, agent_type, &format!("task: 1\noutput_path: {path}"), script)
    };
    let lead = Script::new()
        .dispatch(Agent::new("Count quantities", "implementer", prompts[0], work))
        .dispatch(reviewer("Too early", QUALITY_REVIEWER, Script::new()))
        .dispatch(reviewer("Spec review", SPEC_REVIEWER, Script::new().bash("git stash")))
        .dispatch(reviewer("Quality review", QUALITY_REVIEWER, Script::new()))
        .bash(RUN_TESTS)
        .say("The cart counts quantities. Both reviews passed, and so do the tests.");
    let session = installed().play(lead);

    let said = [
        session.notes("Count quantities"),
        session.blocks("Count quantities"),
        session.denials("Spec review"),
        session.denials(LEAD),
        session.notes(LEAD),
        session.told_user(),
    ]
    .concat();
    assert_eq!(unwrapped(&shown), unwrapped(&said));
}

/// The page breaks long lines, and tells the story in an order of its own.
fn unwrapped(messages: &[impl AsRef<str>]) -> BTreeSet<String> {
    messages.iter().map(|message| message.as_ref().replace('\n', " ")).collect()
}
