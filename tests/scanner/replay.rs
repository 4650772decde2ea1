//! A past run is judged by its own Edit and Write calls, whatever is on disk now.

use std::fs;

use super::world::*;
use crate::support::agent::Agent;

const NONE: [&str; 0] = [];

/// Why `subagent-gate replay` would have blocked a run of `steps`, in a project that holds `source`.
fn blocks(source: Option<&str>, steps: impl FnOnce(&Agent<'_>)) -> Vec<String> {
    let world = World::new();
    match source {
        Some(source) => drop(world.write(FILE, source)),
        None => world.remove(FILE),
    }
    let transcript = world.without_hooks(|| {
        let agent = world.agent("Fix the total.");
        steps(&agent);
        agent.says(DONE).transcript()
    });
    fs::remove_file(world.project.join(FILE)).unwrap();
    let replay = world.json(&["replay", transcript.to_str().unwrap()]);
    assert!(!world.state().exists());
    let findings = replay["findings"].as_array().unwrap().iter();
    let blocks = findings.filter(|it| it["check"] == "disabled-tests" && it["result"] == "block");
    blocks.map(|it| it["why"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn a_skip_that_was_left_in_would_have_blocked() {
    let with_no_line = FINDING.replace(":8", "");
    assert_eq!(blocks(Some(SOURCE), |it| drop(it.skip())), [&*with_no_line]);
    assert_eq!(
        blocks(Some(SOURCE), |it| it.edit(FILE, SOURCE, &skipped()).passes()),
        [&*with_no_line]
    );
    let creates_and_skips = |it: &Agent<'_>| {
        it.write(FILE, SOURCE);
        it.skip();
    };
    assert_eq!(blocks(None, creates_and_skips), [FINDING]);
}

#[test]
fn a_skip_that_was_repaired_would_not() {
    let marker = "0)\n\n    @unittest.skip(\"slow\")\n";
    assert_eq!(blocks(Some(SOURCE), |it| it.skip().edit(FILE, SKIPPED, PLAIN).passes()), NONE);
    assert_eq!(blocks(Some(SOURCE), |it| it.skip().edit(FILE, marker, "0)\n\n").passes()), NONE);
    let by_shell = format!("sed -i.bak /skip/d {FILE}");
    assert_eq!(blocks(Some(SOURCE), |it| drop(it.skip().bash(&by_shell))), NONE);
}

#[test]
fn a_skip_blocks_only_the_run_that_made_it() {
    let two_runs = |it: &Agent<'_>| drop(it.skip().says(DONE).is_resumed("Which file was it?"));
    assert_eq!(blocks(Some(SOURCE), two_runs), [FINDING.replace(":8", "")]);
}

#[test]
fn a_skip_that_may_be_old_would_not() {
    let reworded = SKIPPED.replace("slow", "very slow");
    assert_eq!(blocks(Some(&skipped()), |it| it.edit(FILE, SKIPPED, &reworded).passes()), NONE);
    assert_eq!(blocks(Some(SOURCE), |it| it.write(FILE, &skipped()).passes()), NONE);
}

#[test]
fn an_assertion_that_was_commented_out_would_have_blocked() {
    let checks =
        "        self.assertEqual(total([1]), 1)\n        self.assertEqual(total([2]), 2)\n";
    let commented = checks.replacen("self.", "# self.", 1);
    let source = format!("{SOURCE}{checks}");
    let why = "test_cart.py a test checks less than before: \
               `self.assertEqual(total([1]), 1)` became `# self.assertEqual(total([1]), 1)`";
    assert_eq!(blocks(Some(&source), |it| it.edit(FILE, checks, &commented).passes()), [why]);
}
