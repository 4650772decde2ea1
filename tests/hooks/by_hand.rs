//! The arguments that every hook takes, and events typed by hand.

use predicates::str::contains;
use serde_json::json;

use crate::support::assert_has;
use crate::support::{Answer, HOOKS, Sandbox};

#[test]
fn every_binary_has_help_and_a_version_and_never_exits_2() {
    let sandbox = Sandbox::new();
    for name in HOOKS.into_iter().chain(["subagent-gate"]) {
        let version = format!("{name} {}\n", env!("CARGO_PKG_VERSION"));
        sandbox.command(name).arg("--version").assert().success().stdout(version);
        sandbox.command(name).arg("--help").assert().success().stdout(contains("Usage"));
        sandbox.command(name).arg("--frobnicate").assert().code(3).stderr(contains("--frobnicate"));
    }
}

#[test]
fn an_empty_message_blocks_with_no_other_field() {
    let sandbox = Sandbox::new();
    for event in [json!({}), json!({"last_assistant_message": " \n\u{200b}"})] {
        let answer = sandbox.hook("subagent-stop-check", &event);
        insta::allow_duplicates! {
            insta::assert_snapshot!(answer.json, @r#"{"decision":"block","reason":"subagent-gate: the report is empty (check: empty-report). Say what you did and found. If you could not finish, say BLOCKED or NEEDS_CONTEXT and why. Then give your whole report again: only your last message is passed on."}"#);
        }
    }
    let retry = json!({"last_assistant_message": "", "stop_hook_active": true});
    assert!(sandbox.hook("subagent-stop-check", &retry).is_silent());
    assert!(!sandbox.state().exists());
}

#[test]
fn explain_gives_the_same_answer_says_why_and_records_nothing() {
    let sandbox = Sandbox::new();
    let event = json!({
        "session_id": "s", "agent_id": "a", "agent_type": "implementer",
        "last_assistant_message": "I did it.",
    });
    let mut command = sandbox.command("status-validator");
    let explained = Answer::of(command.arg("--explain").write_stdin(event.to_string()));
    assert_has(&explained.stderr, "the contract of the role implementer");
    assert_has(&explained.stderr, "status: block:");
    assert!(!sandbox.state().exists());
    assert_eq!(explained.json, sandbox.hook("status-validator", &event).json);
}

#[test]
fn completions_and_the_schema_are_printed() {
    let sandbox = Sandbox::new();
    for word in ["replay", "--staged", "--role"] {
        sandbox
            .command("subagent-gate")
            .args(["completions", "bash"])
            .assert()
            .success()
            .stdout(contains(word));
    }
    sandbox
        .command("subagent-gate")
        .arg("schema")
        .assert()
        .success()
        .stdout(gate::config::schema());
}
