//! `subagent-gate replay`.

use std::fs;
use std::path::Path;

use gate_host::transcript::mock::Mock;
use predicates::str::contains;
use serde_json::{Value, json};

use super::DONE;
use crate::support::host::Host;
use crate::support::{Sandbox, assert_has};

const INVENTED: &str = "I ran the tests and all 12 pass.";

/// Writes a transcript of a prompt, an edit and an answer among the config directory's projects.
fn past(sandbox: &Sandbox, name: &str, cwd: impl AsRef<Path>, day: &str, answer: &str) {
    let row = |kind, block: Value| {
        let (message, time) =
            (json!({"role": kind, "content": [block]}), format!("{day}T12:00:00Z"));
        json!({"type": kind, "cwd": cwd.as_ref(), "timestamp": time, "message": message})
    };
    let input = json!({"file_path": cwd.as_ref().join("add.py")});
    let rows = [
        json!({"type": "summary", "summary": "A title"}),
        row("user", json!({"type": "text", "text": "Fix add()."})),
        row("assistant", json!({"type": "tool_use", "id": "1", "name": "Edit", "input": input})),
        row("user", json!({"type": "tool_result", "tool_use_id": "1", "content": "Done."})),
        row("assistant", json!({"type": "text", "text": answer})),
    ];
    let lines = rows.map(|row| format!("{row}\n")).concat();
    sandbox.write(sandbox.config.join("projects/p").join(name), lines);
}

fn projects_of(replay: &Value) -> Vec<&Value> {
    replay["findings"].as_array().unwrap().iter().map(|finding| &finding["project"]).collect()
}

#[test]
fn a_turn_that_waits_for_an_agent_is_not_judged_even_without_the_agents_transcript() {
    let sandbox = Sandbox::new();
    let launch = |lead: Mock| lead.uses("Agent", json!({}), "Async agent launched.\nagentId: a1");
    let lead = Mock::default().told("Fix it.", json!({})).edits("src/cart.py");
    for (lead, blocked) in [(launch(lead.clone()), 0), (lead, 1)] {
        let rows = lead.says("All tests pass.").jsonl();
        let path = sandbox.write("session.jsonl", rows);
        assert_eq!(sandbox.json(&["replay", path.to_str().unwrap()])["blocked"], blocked);
    }
}

#[test]
fn a_suppression_answers_no_finding_of_an_earlier_turn() {
    let sandbox = Sandbox::new();
    let linted = Mock::default().told("Lint it.", json!({})).fails("ruff check", "a.py:1:1: F401");
    let input = json!({"file_path": "/repo/a.py", "old_string": "x", "new_string": "x  # noqa"});
    let later = linted.clone().says("Ruff fails.").told("Add the tax.", json!({}));
    for (lead, is_told) in [(linted, true), (later, false)] {
        let rows = lead.uses("Edit", input.clone(), "Done.").says("Changed.").jsonl();
        let path = sandbox.write("session.jsonl", rows);
        let replay = sandbox.json(&["replay", path.to_str().unwrap()]);
        assert_eq!(replay.to_string().contains("silenced"), is_told);
    }
}

#[test]
fn a_subagent_that_is_never_woken_has_reported_and_left_its_command_running() {
    let sandbox = Sandbox::new();
    let (server, launched) =
        (json!({"command": "npm run dev"}), "Command running in background with ID: b1");
    let agent = Mock::dispatched("Fix it.").uses("Bash", server, launched).edits("src/cart.py");
    let path = sandbox.write("agent-a1.jsonl", agent.says("All tests pass.").jsonl());
    assert_eq!(sandbox.json(&["replay", path.to_str().unwrap()])["findings"][0]["kind"], "stale");
}

#[test]
fn a_summary_for_compaction_is_no_report() {
    let sandbox = Sandbox::new();
    for name in ["agent-acompact-4bcae0.jsonl", "agent-a4bcae0.jsonl"] {
        past(&sandbox, &format!("s/subagents/{name}"), "/w/shop", "2026-01-01", INVENTED);
    }
    let replay = sandbox.json(&["replay"]);
    assert_eq!((&replay["transcripts"], &replay["blocked"]), (&json!(1), &json!(1)));
}

#[test]
fn judges_each_run_and_changes_nothing() {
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
        assert_eq!([&replay["transcripts"], &replay["reports"], &replay["blocked"]], [4, 3, 2]);
        let findings = replay["findings"].as_array().unwrap();
        let found: Vec<_> =
            findings.iter().map(|it| format!("{} {}", it["run"], it["check"])).collect();
        assert_eq!(found, ["1 \"status\"", "2 \"disabled-tests\""]);
    }
    assert_has(
        &host.output(&["replay", projects.to_str().unwrap()]),
        "(implementer, run 2)\n  block disabled:",
    );
    assert!(!host.state().exists());
}

#[test]
fn says_what_it_cannot_read() {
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

#[test]
fn with_no_path_it_finds_sessions_and_subagents_in_the_config_directory() {
    let sandbox = Sandbox::new();
    sandbox.command("subagent-gate").arg("replay").assert().code(3).stderr(contains("projects"));
    past(&sandbox, "0a1b.jsonl", "/work/shop", "2020-01-01", "It adds two numbers.");
    past(&sandbox, "0a1b/subagents/agent-1.jsonl", "/work/shop", "2020-01-01", INVENTED);
    sandbox.write(sandbox.config.join("projects/p/journal.jsonl"), "{\"type\":\"started\"}\n");
    let replay = sandbox.json(&["replay"]);
    assert_eq!([&replay["transcripts"], &replay["blocked"]], [2, 1]);
    assert_eq!(replay["findings"][0]["kind"], "stale");
    assert_eq!(replay["findings"][0]["disclosed"], false);
}

#[test]
fn a_session_is_judged_turn_by_turn() {
    let host = Host::new();
    let lead = host.lead();
    lead.is_asked("Add retry.").fixes("retry.py").stop("I added it.");
    lead.is_asked("Add tax.").edits("tax.py").runs_and_fails("pytest -q", 1, "1 failed in 0.02s");
    lead.stop("I added the tax.");
    assert_has(
        &host.output(&["replay"]),
        "session.jsonl (lead, turn 2)\n  note red: `pytest -q` failed",
    );
}

#[test]
fn a_windows_transcript_names_its_files_from_its_project_on_any_platform() {
    let sandbox = Sandbox::new();
    let row = |kind, block: Value| json!({"type": kind, "cwd": r"C:\Users\Ann\shop", "message": {"content": [block]}});
    let mut rows = vec![row("user", json!({"type": "text", "text": "Test the cart."}))];
    for path in [
        r"C:\Users\Ann\shop\tests\a.test.js",
        "c:/Users/Ann/shop/tests/b.test.js",
        "/c/Users/Ann/shop/tests/c.test.js",
        r"C:\Users\Ann\AppData\Local\Temp\probe.test.js",
    ] {
        let (old, new) = ("it('adds', () => { f() })", "it.skip('adds', () => { f() })");
        let input = json!({"file_path": path, "old_string": old, "new_string": new});
        let call = json!({"type": "tool_use", "id": path, "name": "Edit", "input": input});
        let result = json!({"type": "tool_result", "tool_use_id": path, "content": "Done."});
        rows.extend([row("assistant", call), row("user", result)]);
    }
    rows.push(row("assistant", json!({"type": "text", "text": "The cart is tested."})));
    sandbox.write("agent-1.jsonl", rows.iter().map(|row| format!("{row}\n")).collect::<String>());

    let replay = sandbox.json(&["replay", "agent-1.jsonl"]);
    let found: Vec<_> =
        replay["findings"].as_array().unwrap().iter().map(|it| &it["why"]).collect();
    let expected =
        ["a", "b", "c"].map(|it| json!(format!("tests/{it}.test.js \"adds\" is skipped")));
    assert_eq!(found, expected.each_ref());
    assert_eq!(projects_of(&replay), ["shop"; 3]);
}

#[test]
fn what_the_client_writes_in_an_agents_place_is_no_report() {
    let sandbox = Sandbox::new();
    let from_client = |text: &str, is_api_error: bool| {
        let message = json!({"model": "<synthetic>", "content": [{"type": "text", "text": text}]});
        json!({"type": "assistant", "message": message, "isApiErrorMessage": is_api_error})
    };
    let error = from_client("API Error: 529 Overloaded", true);
    let filler = from_client("No response requested.", false);
    let prompt = json!({"type": "user", "message": {"content": "Go on."}});
    let report = json!({"type": "assistant", "message": {"content": INVENTED}});
    for (name, rows, reports) in [
        ("an error in the middle of a message", vec![&error], 0),
        ("a filler after the report", vec![&filler], 1),
        ("a second turn that fails", vec![&prompt, &error], 1),
        ("a second turn with only a filler", vec![&prompt, &filler], 1),
        ("a report after the error", vec![&error, &prompt, &report], 1),
    ] {
        past(&sandbox, "agent-1.jsonl", "/work/shop", "2020-01-01", INVENTED);
        let path = sandbox.config.join("projects/p/agent-1.jsonl");
        let more: String = rows.iter().map(|row| format!("{row}\n")).collect();
        fs::write(&path, fs::read_to_string(&path).unwrap() + &more).unwrap();
        let replay = sandbox.json(&["replay"]);
        assert_eq!([&replay["reports"], &replay["blocked"]], [reports; 2], "{name}");
    }
}

#[test]
fn since_and_project_pick_transcripts() {
    let sandbox = Sandbox::new();
    let today = jiff::Timestamp::now().to_string()[..10].to_owned();
    past(&sandbox, "agent-1.jsonl", "/work/Shop/.claude/worktrees/a1", "2020-01-01", INVENTED);
    past(&sandbox, "agent-2.jsonl", sandbox.project.join("src"), &today, INVENTED);
    assert_eq!(projects_of(&sandbox.json(&["replay"])), ["Shop", "src"]);
    assert_eq!(projects_of(&sandbox.json(&["replay", "--since", "7d"])), ["src"]);
    assert_eq!(projects_of(&sandbox.json(&["replay", "--project", "shop"])), ["Shop"]);
    assert_eq!(projects_of(&sandbox.json(&["replay", "--project", "."])), ["src"]);
    assert_eq!(sandbox.json(&["replay", "--project", "/work/Sh"])["transcripts"], 0);
}

#[test]
fn the_text_opens_with_totals_and_lets_projects_take_turns() {
    let sandbox = Sandbox::new();
    for (number, project) in [(1, "/work/shop"), (2, "/work/shop"), (3, "/work/blog")] {
        past(&sandbox, &format!("agent-{number}.jsonl"), project, "2020-01-01", INVENTED);
    }
    let folder = sandbox.config.join("projects").join("p").join("").display().to_string();
    insta::assert_snapshot!(sandbox.output(&["replay", "-n", "2"]).replace(&folder, ""), @r"
    Transcripts: 3. Reports: 3. Would have been blocked: 3.

    KIND   FINDINGS  BLOCKS  UNDISCLOSED  DISCLOSED  ALLOWED
    stale  3         3       0            0          0

    PROJECT  REPORTS  BLOCKS  UNDISCLOSED  DISCLOSED
    shop     2        2       0            0
    blog     1        1       0            0

    agent-1.jsonl (agent)
      block stale: the report says that tests were run, but no call could have run them

    agent-3.jsonl (agent)
      block stale: the report says that tests were run, but no call could have run them

    1 more: raise -n, pick a --project, or use --format json.
    ");
}
