//! `subagent-gate log`.

use std::fs;

use serde_json::json;

use super::DONE;
use crate::support::host::Host;
use crate::support::{assert_has, assert_lacks};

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
fn the_text_says_where_and_leaves_out_passes_unless_asked() {
    let host = Host::new();
    let agent = host.dispatch("implementer", "Add retry\ntask: 7").fixes("retry.py");
    agent.stop("I did it.").blocks("states no status");
    agent.stop(DONE).passes();

    let log = host.output(&["log"]);
    assert_has(
        &log,
        "my prôject  implementer \"Add retry\"  7     status  block   the report states",
    );
    assert_lacks(&log, "the report holds DONE");
    for asking in [&["--all"][..], &["--result", "pass"], &["--format", "json"]] {
        assert_has(&host.output(&[&["log"], asking].concat()), "the report holds DONE");
    }
    assert_has(&host.output(&["log", "--check", "empty-report"]), "Every check passed.");
    let block = &host.json(&["log", "--result", "block"])["decisions"][0];
    assert_eq!(
        [&block["project"], &block["agent"], &block["task"]],
        ["my prôject", "implementer", "7"]
    );
}
