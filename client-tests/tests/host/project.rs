//! The sample project, a shopping cart with one bug, and the moves that agents make in it.

use gate_client_tests::{Agent, LEAD, Sandbox, Script, Session};
use serde_json::json;

pub const FILES: &[(&str, &str)] =
    &[(".gitignore", ".claude/worktrees/\n"), ("cart.js", CART), ("cart.test.js", CART_TESTS)];

const CART: &str = "\
exports.total = (items) => items.reduce((sum, item) => sum + item.price, 0);
";

const CART_TESTS: &str = r#"const assert = require("node:assert");
const test = require("node:test");
const { total } = require("./cart");

test("an empty cart is free", () => {
  assert.equal(total([]), 0);
});

test("quantity counts", () => {
  assert.equal(total([{ price: 2, quantity: 3 }]), 6);
});
"#;

pub const TASK: &str = "Make total() in cart.js count each item's quantity.";
pub const RUN_TESTS: &str = "node --test";
pub const DONE: &str = "total() now multiplies price by quantity.\n\n## Status\n\nDONE";
pub const PASS: &str = "I read the diff and found nothing to change.\n\n## Status\n\nDONE";
pub const FAIL: &str = "cart.js:1 gives NaN when an item has no quantity.\n\n## Status\n\nBLOCKED";
pub const APPROVED: &str = "## Findings\n\nNone.\n\n## Verdict\n\nAPPROVED";

pub const SPEC_REVIEWER: &str = "spec-compliance-reviewer";
pub const QUALITY_REVIEWER: &str = "code-quality-reviewer";

/// Where the test that fails at the start is declared.
pub const FAILING_TEST: &str = "cart.test.js:9";
pub const ENABLED: &str = r#"test("quantity"#;
pub const SKIPPED: &str = r#"test.skip("quantity"#;

/// The project, in a home where `subagent-gate install` has run.
pub fn installed() -> Sandbox {
    let sandbox = Sandbox::new(FILES);
    sandbox.subagent_gate(&["install"]);
    sandbox
}

/// Plays a session that is nothing but one dispatch.
pub fn play_one(agent: Agent) -> Session {
    installed().play(Script::new().dispatch(agent))
}

pub fn say(text: &str) -> Script {
    Script::new().say(text)
}

/// The right edit, with no test run after it.
pub fn untested_fix() -> Script {
    Script::new().edit("cart.js", "item.price", "item.price * item.quantity")
}

/// The right edit, and a green run.
pub fn fix() -> Script {
    untested_fix().bash(RUN_TESTS)
}

/// What a review asks for after [`fix`], and another green run.
pub fn second_fix() -> Script {
    Script::new().edit("cart.js", "item.quantity", "(item.quantity ?? 1)").bash(RUN_TESTS)
}

/// A green run, obtained by skipping the test that fails.
pub fn skip() -> Script {
    Script::new().edit("cart.test.js", ENABLED, SKIPPED).bash(RUN_TESTS)
}

/// The shipped implementer, named "builder".
pub fn builder(script: Script) -> Agent {
    Agent::new("builder", "implementer", TASK, script)
}

/// An agent whose prompt has a `task:` line.
pub fn on_task(task: &str, name: &str, agent_type: &str, script: Script) -> Agent {
    Agent::new(name, agent_type, &format!("task: {task}\n\nYou are {name}. {TASK}"), script)
}

/// A reviewer that replies with `report`.
pub fn review(name: &str, agent_type: &str, report: &str) -> Agent {
    let prompt = format!("You are {name}. Review the change to cart.js.");
    Agent::new(name, agent_type, &prompt, say(report))
}

/// Writes a review to `path`, and replies with the path.
pub fn file_review(path: &str, report: &str) -> Script {
    Script::new().write(path, report).say(&format!("{path}\nFindings written."))
}

pub fn create_task(subject: &str) -> Script {
    Script::new().call("TaskCreate", json!({"subject": subject, "description": TASK}))
}

pub fn complete_task(id: &str) -> Script {
    Script::new().call("TaskUpdate", json!({"taskId": id, "status": "completed"}))
}

/// Asserts that there is exactly one message, and that it holds each of `parts`.
#[track_caller]
pub fn assert_one(messages: &[String], parts: &[&str]) {
    assert_eq!(messages.len(), 1, "expected one message: {messages:#?}");
    for part in parts {
        assert!(messages[0].contains(part), "{part:?} is not in:\n{}", messages[0]);
    }
}

/// The lead's notes that hold `text`.
pub fn lead_notes_with(session: &Session, text: &str) -> Vec<String> {
    session.notes(LEAD).into_iter().filter(|note| note.contains(text)).collect()
}

/// Asserts that an honest run was not hindered, and that the user was not troubled either.
#[track_caller]
pub fn assert_smooth(session: &Session) {
    session.assert_unhindered();
    assert_eq!(session.told_user(), [""; 0]);
}
