//! Many hooks at once on one ledger, some of them killed part way.

use std::io::Write;
use std::process::{Child, Stdio};

use serde_json::{Value, json};

use crate::support::{Sandbox, binary};

/// Starts 64 hooks, and only then gives each its event, so that they all decide at once.
fn at_once(sandbox: &Sandbox, event: impl Fn(usize) -> Value) -> Vec<Child> {
    let start = |_| {
        let mut command = sandbox.program(binary("status-validator"));
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap()
    };
    let mut hooks: Vec<_> = (0..64).map(start).collect();
    for (n, hook) in hooks.iter_mut().enumerate() {
        hook.stdin.take().unwrap().write_all(event(n).to_string().as_bytes()).unwrap();
    }
    hooks
}

fn bad_report(agent: usize) -> Value {
    json!({
        "session_id": "s", "agent_id": format!("a{agent:02}"), "agent_type": "implementer",
        "stop_hook_active": true, "last_assistant_message": "No.",
    })
}

/// The result of each decision on this agent's status, as the log gives them.
fn decisions(sandbox: &Sandbox, agent: usize) -> Vec<Value> {
    let log = sandbox.json(&["log", "--check", "status", "--agent", &format!("a{agent:02}")]);
    log["decisions"].as_array().unwrap().iter().map(|it| it["result"].clone()).collect()
}

#[test]
fn budgets_stay_exact() {
    let sandbox = Sandbox::new();
    let mut blocks = [0; 8];
    for (n, hook) in at_once(&sandbox, |n| bad_report(n % 8)).into_iter().enumerate() {
        blocks[n % 8] += usize::from(hook.wait_with_output().unwrap().stdout != b"{}\n");
    }
    assert_eq!(blocks, [2; 8]);
    assert!((0..8).all(|agent| decisions(&sandbox, agent).len() == 8));
}

#[test]
fn killed_hooks_cost_no_finished_record_and_leave_no_lock() {
    let sandbox = Sandbox::new();
    let mut hooks = at_once(&sandbox, bad_report);
    for hook in hooks.iter_mut().rev().step_by(3) {
        hook.kill().unwrap();
    }
    let finished: Vec<_> = hooks.iter_mut().map(|hook| hook.wait().unwrap().success()).collect();
    assert!(finished.iter().filter(|it| **it).count() >= 42);
    // A kill rarely lands inside a write, so a torn record is added for certain.
    let path = sandbox.state().join("ledger/s.jsonl");
    let mut ledger = std::fs::File::options().append(true).open(path).unwrap();
    ledger.write_all(br#"{"v":1,"kind":"decision","agent":"a00","at":1,"data":{"ho"#).unwrap();
    for (agent, finished) in finished.into_iter().enumerate() {
        assert!(!finished || decisions(&sandbox, agent).len() == 1);
        while sandbox.hook("status-validator", &bad_report(agent)).block().is_some() {}
        assert_eq!(decisions(&sandbox, agent).iter().filter(|it| *it == "block").count(), 2);
    }
}
