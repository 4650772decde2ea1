//! `subagent-gate log` and `subagent-gate replay`.

use std::fs;

use predicates::str::contains;
use serde_json::json;

use super::DONE;
use crate::support::Sandbox;
use crate::support::assert_has;
use crate::support::host::Host;

#[test]
fn the_log_counts_blocks_and_repairs_and_filters() {
    let host = Host::new();
    assert_has(&host.output(&["log"]), "No decisions");
    let repairs = host.dispatch("implementer", "Add retry").fixes("retry.py");
    repairs.stop("I did it.");
    repairs.report(DONE);
    let refuses = host.dispatch("implementer", "Add backoff").fixes("backoff.py");
    refuses.insists("No.");

    let log = host.json(&["log", "--check", "status", "--result", "block,open", "-n", "2"]);
    let totals = json!([{
        "check": "status", "pass": 1, "note": 0, "block": 3, "repaired": 1, "open": 1,
        "unchecked": 0, "error": 0,
    }]);
    assert_eq!(log["totals"], totals);
    let shown: Vec<_> =
        log["decisions"].as_array().unwrap().iter().map(|it| &it["result"]).collect();
    assert_eq!(shown, ["block", "open"]);
    let own = host.json(&["log", "--check", "status", "--agent", repairs.id()]);
    assert_eq!(own["totals"][0]["block"], 1);
    assert_eq!(host.json(&["log", "--session", "other"])["decisions"], json!([]));
    assert_has(&host.output(&["log"]), "implementer  status ");
}

#[test]
fn the_ledger_holds_no_command_output() {
    let host = Host::new();
    let agent = host.dispatch("implementer", "Add retry").edits("retry.py");
    agent.runs_and_fails("pytest", 1, "hunter2\n1 failed in 0.02s");
    agent.insists(&format!("It printed hunter2.\n\n{DONE}"));
    agent.returns();
    let ledger = fs::read_to_string(host.state().join("ledger/session.jsonl")).unwrap();
    assert!(ledger.contains("pytest") && !ledger.contains("hunter2"), "{ledger}");
}

#[test]
fn replay_judges_each_run_and_changes_nothing() {
    let host = Host::new();
    host.write("a.test.js", "it('adds', () => { check() })");
    host.dispatch("implementer", "Add retry").fixes("retry.py").says(DONE);
    host.dispatch("implementer", "Killed").edits("retry.py");
    let resumed = host.dispatch("implementer", "Add backoff").fixes("backoff.py");
    resumed.says("I did it.").is_resumed("Make it green.");
    resumed.edit(
        "a.test.js",
        "it('adds', () => { check() })",
        "it.skip('adds', () => { check() })",
    );
    resumed.runs("pytest", "1 passed in 0.1s").says(DONE);
    fs::remove_dir_all(host.state()).unwrap();

    let projects = host.projects();
    for path in [projects.clone(), projects.join("p/session.jsonl")] {
        let replay = host.json(&["replay", path.to_str().unwrap()]);
        assert_eq!([&replay["transcripts"], &replay["reports"], &replay["blocked"]], [3, 3, 2]);
        let findings = replay["findings"].as_array().unwrap();
        let found: Vec<_> =
            findings.iter().map(|it| format!("{} {}", it["run"], it["check"])).collect();
        assert_eq!(found, ["1 \"status\"", "2 \"disabled-tests\""]);
    }
    assert_has(
        &host.output(&["replay", projects.to_str().unwrap()]),
        "(implementer, run 2)\n  block disabled-tests:",
    );
    assert!(!host.state().exists());
}

#[test]
fn replay_says_what_it_cannot_read() {
    let sandbox = Sandbox::new();
    sandbox
        .command("subagent-gate")
        .args(["replay", "absent"])
        .assert()
        .code(3)
        .stderr(contains("absent"));
    sandbox.write("notes.jsonl", "{}\n");
    assert_has(&sandbox.output(&["replay", "notes.jsonl"]), "holds no message");
}
