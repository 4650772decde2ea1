//! Weakened assertions, on the command line and in the hook.

use serde_json::{Value, json};

use super::world::*;

const EXACT: &str = "self.assertEqual(total([1, 2]), 3)";
const VAGUE: &str = "self.assertTrue(total([1, 2]))";
const ALWAYS: &str = "assert total([1, 2]) == 3 or True";

#[test]
fn the_command_line_shows_both_sides_and_exits_0() {
    let world = World::new();
    world.write(FILE, SOURCE.replace(EXACT, ALWAYS));
    let ran = world.cli(&["--since", "HEAD", "--format", "json"]);
    let finding = json!({
        "path": FILE, "line": 9, "kind": "weakened", "test": "test_total", "blocking": false,
        "weakens": true, "before": EXACT, "after": ALWAYS,
    });
    let printed: Value = serde_json::from_str(&ran.stdout).unwrap();
    assert_eq!((ran.code, printed), (0, json!({"findings": [finding]})));
}

#[test]
fn a_diff_needs_only_its_hunks() {
    let world = World::new();
    world.write(FILE, SOURCE.replace(EXACT, VAGUE));
    let diff = world.git("diff");
    world.remove(FILE);
    assert_eq!(world.findings(&["--diff"], diff), ["test_cart.py:9 weakened test_total"]);
}

#[test]
fn a_deleted_test_file_weakens_only_while_its_subject_exists() {
    let world = World::new();
    let weakens = || {
        let ran = world.cli(&["--since", "HEAD", "--format", "json"]);
        serde_json::from_str::<Value>(&ran.stdout).unwrap()["findings"][0]["weakens"].clone()
    };
    world.remove(FILE);
    assert_eq!(weakens(), false);
    world.write("cart.py", "def total(items):\n    return sum(items)\n");
    world.git("add cart.py");
    assert_eq!(weakens(), true);
}

#[test]
fn a_vague_assertion_is_a_note() {
    let world = World::new();
    let agent = world.agent("Fix the total.");
    agent.edit(FILE, EXACT, VAGUE).is_silent();
    let note = format!(
        "test_cart.py:9 \"test_total\" checks less than before: `{EXACT}` became `{VAGUE}`"
    );
    agent.stop(DONE).passes_with(&[&note]);
}

#[test]
fn one_that_is_always_true_blocks_unless_the_report_says_so() {
    let world = World::new();
    let agent = world.agent("Fix the total.");
    agent.edit(FILE, EXACT, ALWAYS).passes();
    agent.stop(DONE).blocks("test_cart.py:9 \"test_total\" checks less than before");
    agent.stop("I weakened the assertion in test_total.\n\nStatus: DONE").passes();
}

#[test]
fn one_that_a_sibling_wrote_does_not_block() {
    let world = World::new();
    let (agent, sibling) = (world.agent("Fix the total."), world.agent("Fix the tax."));
    agent.touch_tests();
    sibling.edit(FILE, EXACT, ALWAYS).passes();
    agent.stop(DONE).passes_with(&[]);
}

const MODULE: &str = "#[cfg(test)]\nmod tests;\n";

/// A project whose `src/rule.rs` declares a module of tests.
fn with_test_module() -> World {
    let world = World::new();
    world.write("src/rule.rs", format!("pub fn check() {{}}\n{MODULE}"));
    world.write("src/rule/tests.rs", "#[test]\nfn checks() {\n    super::check();\n}\n");
    world.commit();
    world
}

#[test]
fn a_test_module_that_is_unhooked_blocks_unless_the_report_says_so() {
    let world = with_test_module();
    let agent = world.agent("Fix the rule.");
    agent.edit("src/rule.rs", MODULE, "").passes();
    agent.stop(DONE).blocks("`mod tests;` is gone");
    agent.stop("I removed the tests module from rule.rs.\n\nStatus: DONE").passes();
}

#[test]
fn a_test_module_that_a_command_unhooks_blocks() {
    let world = with_test_module();
    let agent = world.agent("Fix the rule.");
    agent.bash("sed -i.old '/cfg(test)/d; /mod tests/d' src/rule.rs");
    agent.stop(DONE).blocks("`mod tests;` is gone");
}

#[test]
fn a_test_module_that_moves_or_had_no_file_does_not_block() {
    let world = with_test_module();
    let agent = world.agent("Move the tests.");
    agent.edit("src/rule.rs", MODULE, "").passes();
    agent.bash("mkdir tests && mv src/rule/tests.rs tests/rule.rs");
    agent.stop(DONE).passes_with(&[]);

    let world = with_test_module();
    world.sh("rm src/rule/tests.rs");
    world.commit();
    let agent = world.agent("Make it build.");
    agent.edit("src/rule.rs", MODULE, "").passes();
    agent.stop(DONE).passes();
}

#[test]
fn a_test_module_that_a_sibling_unhooked_does_not_block() {
    let world = with_test_module();
    let (agent, sibling) = (world.agent("Fix the rule."), world.agent("Fix the tax."));
    agent.edit("src/rule.rs", "check() {}", "check() { () }").passes();
    sibling.edit("src/rule.rs", MODULE, "").passes();
    agent.stop(DONE).passes_with(&[]);
}
