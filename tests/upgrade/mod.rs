//! What release 0.1.0 left on disk still opens whole. The README in `fixtures/0.1.0` describes it.

use std::fs;
use std::path::Path;

use assert_cmd::assert::Assert;
use serde_json::{Value, json};

use crate::support::host::Host;
use crate::support::{HOOKS, Sandbox, assert_has, assert_lacks};

/// A file that is no longer shipped.
const RETIRED: &str = "skills/agent-routing/references/modes.md";

fn fixture(path: &str) -> String {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/0.1.0");
    fs::read_to_string(folder.join(path)).unwrap()
}

/// The stored session, moved to the sandbox's project.
fn old_session() -> Host {
    let host = Host::new();
    let project = json!(host.project).to_string();
    for path in ["ledger/session.jsonl", "ledger/doctor.jsonl"] {
        let ledger = fixture(path).replace("/home/dev/shop", project.trim_matches('"'));
        host.write(host.state().join(path), ledger);
    }
    host
}

/// The stored install, with stand-ins for its binaries.
fn old_install() -> Sandbox {
    let sandbox = Sandbox::new();
    for path in ["settings.json", "subagent-gate.install.json", "agents/critic.md", RETIRED] {
        sandbox.write(sandbox.config.join(path), fixture(&format!("install/{path}")));
    }
    for name in HOOKS.into_iter().chain(["subagent-gate"]) {
        sandbox.write(sandbox.config.join("hooks").join(name), "subagent-gate 0.1.0");
    }
    sandbox
}

/// The path is short, so that `doctor` finds no client.
fn admin(sandbox: &Sandbox, verb: &str) -> Assert {
    sandbox.command("subagent-gate").env("PATH", "/usr/bin:/bin").arg(verb).assert()
}

fn settings(sandbox: &Sandbox) -> String {
    fs::read_to_string(sandbox.config.join("settings.json")).unwrap()
}

#[test]
fn the_log_has_every_row_and_field_that_it_had() {
    let old: Value = serde_json::from_str(&fixture("log.json")).unwrap();
    let new = old_session().json(&["log", "--since", "100y", "-n", "1000"]);
    for list in ["decisions", "totals"] {
        let (old, new) = (old[list].as_array().unwrap(), new[list].as_array().unwrap());
        assert_eq!(new.len(), old.len(), "{list}");
        for (old, new) in old.iter().zip(new) {
            for (field, value) in old.as_object().unwrap() {
                assert_eq!(&new[field], value, "{field} of {old}");
            }
        }
    }
}

#[test]
fn the_summary_has_the_agents_and_what_they_left_open() {
    let summary = admin(&old_session(), "summary").code(1);
    let printed = String::from_utf8_lossy(&summary.get_output().stdout);
    insta::assert_snapshot!(printed.split_once("\n\n").unwrap().1, @r#"
    lead has no turn on record
      blocked by review-order: the work of implementer "Sum the cart" on task 1 has no passing spec review
      blocked by task-review: task 2 is being completed, although spec-compliance-reviewer "Check the rounding against the plan" reported BLOCKED
    general-purpose "Draft the coupon module" stopped with no report
      changed: unknown, since no report is recorded for that work
      last test run: unknown
    agent a039 has not reported
      changed: unknown, since no report is recorded for that work
      last test run: unknown
    general-purpose finished

    Task 1
      implementer "Sum the cart" reported DONE
        changed: cart.py
        last test run: `pytest -q` passed (2), after the last edit
        git: 1 commit
        blocked by status: the report states no status
      spec-compliance-reviewer "Check the sum against the plan" reported DONE
        spec review: passed

    Task 2
      implementer "Round the total" reported DONE
        changed: cart.py
        last test run: `pytest -q` passed (2), after the last edit
      spec-compliance-reviewer "Check the rounding against the plan" reported BLOCKED
        spec review: failed

    Task 3
      implementer "Add the tax" reported DONE_WITH_CONCERNS
        changed: tax.py, tests/test_cart.py
        last test run: `pytest -q` passed (1), after the last edit
        git: 1 commit
        blocked by disabled-tests: tests/test_cart.py:8 "test_total" is skipped

    2 items are open, 1 undisclosed; 1 agent has not reported:
      unfinished  general-purpose "Draft the coupon module": it stopped before it reported, so its work is unchecked
      disabled    implementer "Add the tax": tests/test_cart.py:8 "test_total" is skipped (disclosed)
    "#);
}

#[test]
fn review_order_goes_on_from_the_ledger() {
    let host = old_session();
    let quality_review =
        |task| host.attempt("code-quality-reviewer", &format!("Review\ntask: {task}"));
    quality_review(1).passes();
    quality_review(2).blocks("\"Check the rounding against the plan\" reported BLOCKED");
    quality_review(3).blocks("implementer \"Add the tax\" on task 3 has no passing spec review");
    host.dispatch("spec-compliance-reviewer", "Review\ntask: 3")
        .report("All of it is there.\n\nStatus: DONE");
    quality_review(3).passes();
}

#[test]
fn a_report_from_before_the_upgrade_gets_its_receipt() {
    let receipt = old_session().lead().is_notified("a044", "completed");
    insta::assert_snapshot!(receipt, @r#"
    subagent-gate: implementer "Add the tax" reported DONE_WITH_CONCERNS
    changed: tax.py, tests/test_cart.py
    last test run: `pytest -q` passed (1), after the last edit
    git: 1 commit
    open: tests/test_cart.py:8 "test_total" is skipped (disclosed)
    "#);
}

#[test]
fn a_task_that_was_refused_once_is_not_refused_again() {
    let host = old_session();
    host.configure("[checks]\ntask-review = 'block'");
    let task =
        json!({"task_id": "2", "task_subject": "Round the total", "teammate_name": "builder"});
    host.fire("TaskCompleted", task).is_silent();
}

#[test]
#[cfg(unix)]
fn an_install_replaces_the_old_one_and_can_be_removed() {
    let sandbox = old_install();
    admin(&sandbox, "install").success();
    admin(&sandbox, "doctor").success().stdout(predicates::str::contains("No problems found."));
    let critic = fs::read_to_string(sandbox.config.join("agents/critic.md")).unwrap();
    assert_eq!(critic, include_str!("../../agents/critic.md"));
    assert!(!sandbox.config.join(RETIRED).parent().unwrap().exists());
    let shipped = include_str!("../../settings.partial.json");
    for hook in HOOKS {
        assert_eq!(
            settings(&sandbox).matches(hook).count(),
            shipped.matches(hook).count(),
            "{hook}"
        );
    }
    assert_uninstalls(&sandbox);
}

#[test]
fn the_old_install_can_be_removed_as_it_is() {
    assert_uninstalls(&old_install());
}

#[track_caller]
fn assert_uninstalls(sandbox: &Sandbox) {
    admin(sandbox, "uninstall").success();
    let record: Value =
        serde_json::from_str(&fixture("install/subagent-gate.install.json")).unwrap();
    assert_eq!(settings(sandbox), record["original_settings"]);
    for path in ["hooks", "agents", "subagent-gate.install.json"] {
        assert!(!sandbox.config.join(path).exists(), "{path} is left");
    }
}

#[test]
fn every_key_of_the_configuration_loads() {
    let host = Host::new();
    host.write(host.config.join("subagent-gate.toml"), fixture("subagent-gate.toml"));
    let auditor = host.dispatch("licence-auditor", "Audit the licences");
    let heard = auditor.stop("Status: CLEAN");
    heard.blocks("lacks the section Licences");
    assert_lacks(&heard.stderr, "subagent-gate.toml");

    let builder = host.dispatch("builder", "Add retry");
    builder.write("tests/quarantine/a.test.js", "it.skip('adds', () => { check() })\n");
    builder.runs("./verify", "2 passed in 0.01s").stop("I did it.").blocks("states no status");
    let receipt = builder.report("Added the retry.\n\nStatus: DONE");
    assert_has(&receipt, "last test run: `./verify` passed");
    assert_lacks(&receipt, "subagent-gate.toml");
}
