//! Many hooks at once on one ledger, some of them killed part way.

use std::io::Write;
use std::process::{Child, Stdio};

use serde_json::{Value, json};

use crate::support::host::Host;
use crate::support::{Answer, Sandbox, binary};

/// Starts a hook for each event, and only then gives each its own, so that they all decide at once.
fn at_once(sandbox: &Sandbox, hook: &str, events: &[Value]) -> Vec<Child> {
    let start = |_| {
        let mut command = sandbox.program(binary(hook));
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap()
    };
    let mut hooks: Vec<_> = events.iter().map(start).collect();
    for (hook, event) in hooks.iter_mut().zip(events) {
        hook.stdin.take().unwrap().write_all(event.to_string().as_bytes()).unwrap();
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
    let events: Vec<_> = (0..64).map(|n| bad_report(n % 8)).collect();
    for (n, hook) in at_once(&sandbox, "status-validator", &events).into_iter().enumerate() {
        blocks[n % 8] += usize::from(hook.wait_with_output().unwrap().stdout != b"{}\n");
    }
    assert_eq!(blocks, [2; 8]);
    assert!((0..8).all(|agent| decisions(&sandbox, agent).len() == 8));
}

#[test]
fn killed_hooks_cost_no_finished_record_and_leave_no_lock() {
    let sandbox = Sandbox::new();
    let mut hooks = at_once(&sandbox, "status-validator", &Vec::from_iter((0..64).map(bad_report)));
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

/// The stops of 16 agents, each of which has edited a file of its own and seen its test fail.
fn stops_after_red_runs(host: &Host) -> Vec<Value> {
    let stop = |n| {
        let output = format!("FAILED test_{n}.py::test_it - assert 0\n1 failed in 0.01s");
        let agent = host.dispatch("general-purpose", "Change it.").edits(&format!("part_{n}.py"));
        agent
            .runs_and_fails(&format!("pytest test_{n}.py"), 1, &output)
            .stop_event("Its test fails.")
    };
    (0..16).map(stop).collect()
}

/// The kind of each item that the summary lists as open.
fn open_kinds(host: &Host) -> Vec<Value> {
    let summary = host.json(&["summary", "--fail-on", "disabled"]);
    summary["open"].as_array().unwrap().iter().map(|it| it["kind"].clone()).collect()
}

#[test]
fn runs_and_their_open_items_survive_parallel_and_killed_hooks() {
    let host = Host::new();
    let stops = stops_after_red_runs(&host);
    let mut hooks = at_once(&host, "status-validator", &stops);
    for hook in hooks.iter_mut().rev().step_by(3) {
        hook.kill().unwrap();
    }
    let finished: Vec<_> = hooks.iter_mut().map(|hook| hook.wait().unwrap().success()).collect();
    assert!(open_kinds(&host).len() >= finished.iter().filter(|it| **it).count());

    for (stop, _) in stops.iter().zip(finished).filter(|(_, finished)| !finished) {
        assert!(host.hook("status-validator", stop).is_silent());
    }
    assert_eq!(open_kinds(&host), ["red"; 16]);
}

#[test]
fn parallel_stops_of_the_lead_show_an_item_once() {
    let host = Host::new();
    let lead = host.lead().edits("cart.py").runs_and_fails("pytest", 1, "1 failed in 0.01s");
    let stops = vec![lead.stop_event("I changed the cart."); 8];
    let hooks = at_once(&host, "disabled-test-scanner", &stops).into_iter();
    let answers = hooks.map(|hook| Answer::from_output(&hook.wait_with_output().unwrap()));
    assert_eq!(answers.filter(|it| it.alert().is_some()).count(), 1);
    assert_eq!(open_kinds(&host), ["red"]);
}
