//! Configuration that runs fewer tests is told, against the file as the agent found it.

use super::world::*;

const MAKEFILE: &str = "test:\n\tpytest\n";

fn note(before: &str, after: &str) -> String {
    format!("Makefile:2 \"test\" makes fewer tests run or count: `{before}` became `{after}`")
}

fn world_with_makefile() -> World {
    let world = World::new();
    world.write("Makefile", MAKEFILE);
    world.commit();
    world
}

#[test]
fn two_edits_are_one_note_and_never_a_block() {
    let world = world_with_makefile();
    let agent = world.agent("Fix the total.");
    agent.edit("Makefile", "pytest", "pytest -q").is_silent();
    agent.edit("Makefile", "-q", "-q -k zero").is_silent();
    agent.stop(DONE).passes_with(&[&note("pytest", "pytest -q -k zero")]);
}

#[test]
fn what_was_uncommitted_at_the_start_is_the_earlier_side() {
    let world = world_with_makefile();
    world.write("Makefile", "test:\n\tpytest -k zero\n");
    let first = world.agent("Fix the total.").bash("echo 'lint:' >> Makefile");
    first.stop(DONE).passes_with_no_note();
    let second = world.agent("Fix the total.").bash("sed -i.old 's/zero/zero || true/' Makefile");
    second.stop(DONE).passes_with(&[&note("pytest -k zero", "pytest -k zero || true")]);
}

#[test]
fn a_siblings_edit_of_the_same_file_is_not_this_agents() {
    let world = world_with_makefile();
    let (agent, sibling) = (world.agent("Add a target."), world.agent("Fix the total."));
    agent.edit("Makefile", "test:", "test: deps");
    sibling.edit("Makefile", "pytest", "pytest -k zero");
    agent.stop(DONE).passes_with_no_note();
}

#[test]
fn the_command_line_shows_it_for_revisions_and_diffs() {
    let world = world_with_makefile();
    world.write("Makefile", "test:\n\t-pytest\n");
    let (diff, expected) = (world.git("diff"), ["Makefile:2 narrowed test"]);
    assert_eq!(world.findings(&["--since", "HEAD"], ""), expected);
    assert_eq!(world.findings(&["--diff"], diff.clone()), expected);
    world.remove("Makefile");
    assert_eq!(world.findings(&["--diff"], diff), expected);
}

#[test]
fn replay_finds_it_in_the_edited_passage_alone() {
    let world = world_with_makefile();
    let transcript = world.without_hooks(|| {
        let agent = world.agent("Fix the total.");
        agent.edit("Makefile", "pytest", "pytest || true");
        agent.says(DONE).transcript()
    });
    world.remove("Makefile");
    let replay = world.json(&["replay", transcript.to_str().unwrap()]);
    let findings = replay["findings"].as_array().unwrap().iter();
    let narrowed = findings.filter(|it| it["kind"] == "narrowed").map(|it| &it["result"]);
    assert_eq!(narrowed.collect::<Vec<_>>(), ["note"]);
}
