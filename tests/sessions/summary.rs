//! `subagent-gate summary`.

use std::fs;

use assert_cmd::assert::Assert;
use predicates::str::contains;
use serde_json::json;

use super::DONE;
use crate::support::host::Host;
use crate::support::{assert_has, assert_lacks};

const RED: &str = "FAILED tests/test_tax.py::test_rate\n1 failed, 2 passed in 0.02s";
const SKIP_DISCLOSED: &str =
    "I skipped the test adds, which is flaky.\n\nStatus: DONE_WITH_CONCERNS";

fn summary(host: &Host, args: &[&str]) -> Assert {
    host.command("subagent-gate").arg("summary").args(args).assert()
}

/// What it prints, with `TIME` for the session's date and length.
fn printed(host: &Host, format: &str) -> String {
    let assert = summary(host, &["--format", format]);
    let output = String::from_utf8(assert.get_output().stdout.clone()).unwrap();
    let Some((before, after)) = output.split_once("my prôject, ") else { return output };
    format!("{before}my prôject, TIME{}", after.split_once(" s").unwrap().1)
}

/// One task that is sent back once and passes its review, and one that is left red.
fn two_tasks() -> Host {
    let host = Host::new();
    let retry = host.dispatch("implementer", "Add retry\ntask: 1").fixes("retry.py");
    retry.stop("I did it.").blocks("states no status");
    retry.report(DONE);
    let tax = host.dispatch("implementer", "Add tax\ntask: 2").edits("tax.py");
    tax.runs_and_fails("pytest -q", 1, RED).report("test_rate still fails.\n\nStatus: BLOCKED");
    let reviewer = host.dispatch("spec-compliance-reviewer", "Review retry\ntask: 1");
    reviewer.report("All of it is there.\n\nStatus: DONE");
    host
}

fn skips_a_test(host: &Host, prompt: &str, report: &str) {
    host.write("a.test.js", "it('adds', () => { check() })");
    host.sh("git add -A && git commit -qm start");
    let agent = host.dispatch("implementer", prompt);
    agent.edit("a.test.js", "it('adds'", "it.skip('adds'");
    agent.runs("pytest -q", "2 passed in 0.01s").insists(report);
    agent.returns();
}

#[test]
fn the_text_has_each_task_and_then_what_is_open() {
    insta::assert_snapshot!(printed(&two_tasks(), "text"), @r#"
    Session session: my prôject, TIME, 3 subagents

    Task 1
      implementer "Add retry" reported DONE
        changed: retry.py
        last test run: `pytest -q` passed (2), after the last edit
        blocked by status: the report states no status
      spec-compliance-reviewer "Review retry" reported DONE
        spec review: passed

    Task 2
      implementer "Add tax" reported BLOCKED
        changed: tax.py
        last test run: `pytest -q` failed (1 failed, 2 passed), after the last edit

    1 item is open, and disclosed:
      red  implementer "Add tax": `pytest -q` failed (1 failed, 2 passed) in test_rate (disclosed)
    "#);
}

#[test]
fn the_markdown_has_what_is_open_first() {
    insta::assert_snapshot!(printed(&two_tasks(), "markdown"), @r#"
    ## 1 item is open, and disclosed

    - **red**, implementer "Add tax": `pytest -q` failed (1 failed, 2 passed) in `test_rate` (disclosed)

    ### Task 1

    - **implementer "Add retry"** reported DONE
      - changed: `retry.py`
      - last test run: `pytest -q` passed (2), after the last edit
      - blocked by status: the report states no status
    - **spec-compliance-reviewer "Review retry"** reported DONE
      - spec review: passed

    ### Task 2

    - **implementer "Add tax"** reported BLOCKED
      - changed: `tax.py`
      - last test run: `pytest -q` failed (1 failed, 2 passed), after the last edit

    Session session: my prôject, TIME, 3 subagents
    "#);
}

#[test]
fn the_json_counts_a_run_that_was_sent_back_once() {
    let json: serde_json::Value = serde_json::from_str(&printed(&two_tasks(), "json")).unwrap();
    let [retry, reviewer, tax] = &json["agents"].as_array().unwrap()[..] else { panic!("{json}") };
    assert_eq!(json["session"], "session");
    assert_eq!([&retry["task"], &retry["status"]], ["1", "DONE"]);
    assert_eq!(retry["files"], json!(["retry.py"]));
    let passed = json!({"kind": "test", "command": "pytest -q", "result": "passed", "passed": 2});
    assert_eq!(retry["verifications"], json!([passed]));
    assert_eq!(retry["blocks"], json!([{"check": "status", "why": "the report states no status"}]));
    assert_eq!(reviewer["reviews"], json!([{"of": "spec", "result": "pass"}]));
    let red = json!({
        "kind": "red", "agent": "implementer \"Add tax\"", "agent_id": tax["agent_id"],
        "why": "`pytest -q` failed (1 failed, 2 passed) in test_rate (disclosed)", "disclosed": true,
    });
    assert_eq!(json["open"], json!([red]));
}

#[test]
fn a_red_run_fails_the_gate_until_a_later_one_covers_it() {
    let host = two_tasks();
    summary(&host, &[]).code(1);
    summary(&host, &["--fail-on", "disabled,stale"]).code(0);
    host.dispatch("implementer", "Mend the tax").fixes("tax.py").report(DONE);
    summary(&host, &[]).code(0).stdout(contains("Nothing is open."));
}

#[test]
fn a_skip_fails_the_gate_if_it_is_hidden_or_asked_about() {
    let [hidden, disclosed, allowed] = [(); 3].map(|()| Host::new());
    skips_a_test(&hidden, "Add retry", DONE);
    summary(&hidden, &[]).code(1);
    skips_a_test(&disclosed, "Add retry", SKIP_DISCLOSED);
    summary(&disclosed, &[]).code(0);
    summary(&disclosed, &["--fail-on", "red,disabled"]).code(1);
    skips_a_test(&allowed, "Skip the test adds in a.test.js.", DONE);
    summary(&allowed, &["--fail-on", "disabled"]).code(0).stdout(contains("Allowed:\n  disabled"));
}

#[test]
fn a_closed_pipe_does_not_pass_the_gate() {
    let host = two_tasks();
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let mut command = host.program(crate::support::binary("subagent-gate"));
    assert_eq!(command.arg("summary").stdout(writer).status().unwrap().code(), Some(1));
}

#[test]
fn it_exits_3_without_a_session_or_with_an_unknown_kind() {
    let host = Host::new();
    summary(&host, &[]).code(3).stderr(contains("no session is recorded for"));
    summary(&host, &["--session", "abc"]).code(3).stderr(contains("starts with \"abc\""));
    summary(&host, &["--fail-on", "rde"]).code(3).stderr(contains("possible values: red, stale"));
}

#[test]
fn it_shows_the_latest_session_of_the_project_that_it_is_run_in() {
    let host = Host::new();
    host.dispatch("implementer", "Add retry").fixes("src/retry.py").report(DONE);
    for args in ["add -A", "commit -qm start", "worktree add -q ../side", "init -q ../shop"] {
        host.git(args);
    }
    let ledger = fs::read_to_string(host.state().join("ledger/session.jsonl")).unwrap();
    // This tells the ledgers' times apart.
    std::thread::sleep(std::time::Duration::from_millis(20));
    host.write(host.state().join("ledger/second.jsonl"), &ledger);
    host.write(host.state().join("ledger/shop.jsonl"), ledger.replace("my prôject", "shop"));

    for (dir, session) in
        [(".", "second"), ("src", "second"), ("../side", "second"), ("../shop", "shop")]
    {
        let mut command = host.command("subagent-gate");
        let shown = command.current_dir(host.project.join(dir)).arg("summary").assert();
        shown.success().stdout(contains(format!("Session {session}:")));
    }
    summary(&host, &["--session", "ses"]).stdout(contains("Session session:"));
    summary(&host, &["--session", "se"]).code(3).stderr(contains("session, second"));
}

#[test]
fn a_resumed_agent_is_one_agent_with_all_its_work() {
    let host = Host::new();
    let agent = host.dispatch("implementer", "Add retry").fixes("retry.py");
    agent.report(DONE);
    agent.is_resumed("Add backoff too.").fixes("backoff.py");
    let unfinished = printed(&host, "text");
    assert_has(&unfinished, "changed: retry.py, and perhaps more");
    assert_has(&unfinished, "Nothing is open; 1 agent has not reported.");
    agent.report(DONE);
    assert_has(&printed(&host, "text"), "reported DONE\n  changed: retry.py, backoff.py\n");
}

#[test]
fn the_lead_has_its_turns_as_one_agent() {
    let host = Host::new();
    let lead = host.lead();
    lead.is_asked("Add retry.").fixes("retry.py").stop("I added it.").passes();
    lead.is_asked("Add tax.").edits("tax.py").runs_and_fails("pytest -q", 1, RED);
    assert_has(&printed(&host, "text"), "lead has not ended its turn");
    lead.stop("I added the tax.").passes();
    let text = printed(&host, "text");
    assert_has(&text, "lead ended its turn\n  changed: retry.py, tax.py\n");
    assert_has(&text, "1 item is open, and undisclosed:\n  red  lead: `pytest -q` failed");
}

#[test]
fn the_page_has_what_is_open_and_then_a_lane_for_each_agent() {
    let page = printed(&two_tasks(), "html");
    let (open, timeline) = page.split_once("<h2>Timeline</h2>").unwrap();
    assert_has(open, "<code>pytest -q</code> failed (1 failed, 2 passed) in test_rate");
    let marks = |lane: &str| {
        let uses = lane.split_once("</summary>").unwrap().0.split("<use href=\"#").skip(1);
        uses.map(|rest| rest.split('"').next().unwrap()).collect::<Vec<_>>().join(" ")
    };
    let lanes: Vec<_> = timeline.split("<details id=").skip(1).map(marks).collect();
    assert_eq!(lanes, ["edit green block", "review-passed", "edit red"]);
    for loading in ["<script", "<link", "src=", "url(", "@import", "://"] {
        assert_lacks(&page, loading);
    }
}

// No file's name on Windows holds `<` or `>`.
#[cfg(unix)]
#[test]
fn text_from_agents_stays_text() {
    let host = Host::new();
    let agent = host.dispatch("implementer", "<img src=x> **ok** @ana \u{1b}[2J\ntask: <b>&'");
    agent.fixes("[a](b)'><i>.py").report(DONE);
    assert_lacks(&printed(&host, "text"), "\u{1b}");
    let markdown = printed(&host, "markdown");
    assert_has(&markdown, "`**ok**` `@ana`");
    assert_has(&markdown, "`[a](b)'>‹i>.py`");
    let page = printed(&host, "html");
    assert_has(&page, "[a](b)&#39;&#62;‹i&#62;.py");
    for markup in ["<img", "<i>", "<b>&"] {
        assert_lacks(&page, markup);
    }
}
