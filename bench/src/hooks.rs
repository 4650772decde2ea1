//! The cases in hook mode.

use std::fs;
use std::path::Path;

use anyhow::Result;
use serde_json::{Value, json};

use crate::inputs::{self, REPORT};
use crate::measure::{Run, Table};
use crate::stage::Stage;

const AGENT: &str = "agent0";
const SCANNER: &str = "disabled-test-scanner";

fn event(name: &str, agent_type: Option<&str>, mut fields: Value) -> Value {
    fields["hook_event_name"] = json!(name);
    if let Some(agent_type) = agent_type {
        (fields["agent_id"], fields["agent_type"]) = (json!(AGENT), json!(agent_type));
    }
    fields
}

fn tool(name: &str, agent_type: Option<&str>, tool: &str, input: Value, response: Value) -> Value {
    let fields = json!({"tool_name": tool, "tool_use_id": "call0", "tool_input": input, "tool_response": response});
    event(name, agent_type, fields)
}

fn before(agent_type: Option<&str>, name: &str, input: Value) -> Value {
    tool("PreToolUse", agent_type, name, input, Value::Null)
}

fn stop(transcript: &Path) -> Value {
    let fields = json!({"last_assistant_message": REPORT, "agent_transcript_path": transcript});
    event("SubagentStop", Some("implementer"), fields)
}

fn edited(path: &Path, original: &str) -> Value {
    let input = json!({"file_path": path, "old_string": "it(", "new_string": "it.skip("});
    tool(
        "PostToolUse",
        Some("implementer"),
        "Edit",
        input,
        json!({"filePath": path, "originalFile": original}),
    )
}

fn dispatch(agent_type: &str) -> Value {
    before(None, "Agent", json!({"subagent_type": agent_type, "prompt": "Do it.\ntask: 1"}))
}

fn returned() -> Value {
    let response = json!({"status": "completed", "agentId": AGENT});
    tool("PostToolUse", None, "Agent", json!({"subagent_type": "implementer"}), response)
}

/// One implementer's events, from its dispatch to its stop.
fn life(stage: &Stage, session: &str, repo: &Path, rows: &str, report: &str) -> Result<Vec<Run>> {
    let mut stop = stop(&stage.transcript(session, AGENT, repo, rows)?);
    stop["last_assistant_message"] = report.into();
    let events = [
        ("review-gate", dispatch("implementer")),
        (SCANNER, event("SubagentStart", Some("implementer"), json!({}))),
        (SCANNER, edited(&repo.join("src/upload.ts"), &inputs::module(19))),
        ("subagent-stop-check", stop.clone()),
        ("status-validator", stop.clone()),
        (SCANNER, stop),
    ];
    events.into_iter().map(|(hook, event)| stage.hook(hook, session, repo, event)).collect()
}

pub fn small_events(stage: &Stage, table: &Table) -> Result<()> {
    let repo = stage.path("small");
    life(stage, "small", &repo, &inputs::transcript(100_000, false), REPORT)?
        .iter()
        .try_for_each(Run::check)?;
    let (rewind, empty) = (stage.rewind("small")?, stage.empty());
    let transcript = stage.path(&format!("projects/small/subagents/agent-{AGENT}.jsonl"));
    let completed =
        event("TaskCompleted", None, json!({"task_id": "1", "task_subject": "Add a retry"}));
    let updated = json!({"taskId": "1", "statusChange": {"to": "completed"}});
    let edit =
        json!({"file_path": repo.join("src/upload.ts"), "old_string": "a", "new_string": "b"});
    let bash = json!({"command": "cd src && npm test 2>&1 | tail -20"});
    let notified =
        format!("<task-notification><task-id>{AGENT}</task-id><status>completed</status>");
    let cases = [
        ("subagent-stop-check", "SubagentStop", stop(&transcript), "{}"),
        (
            "subagent-stop-check",
            "hand-back",
            before(Some("implementer"), "SubagentHandback", json!({"message": REPORT})),
            "{}",
        ),
        ("task-completed-check", "TaskCompleted", completed, "{}"),
        (
            "task-completed-check",
            "after TaskUpdate",
            tool("PostToolUse", None, "TaskUpdate", json!({}), updated),
            "{}",
        ),
        ("review-gate", "the lead's Edit", before(None, "Edit", edit.clone()), "{}"),
        ("review-gate", "the lead's Bash", before(None, "Bash", bash.clone()), "{}"),
        (
            "review-gate",
            "an implementer's Edit",
            before(Some("implementer"), "Edit", edit.clone()),
            "{}",
        ),
        (
            "review-gate",
            "a general agent's Edit",
            before(Some("general-purpose"), "Edit", edit.clone()),
            "{}",
        ),
        (
            "review-gate",
            "an implementer's Bash that discards nothing",
            before(Some("implementer"), "Bash", bash.clone()),
            "{}",
        ),
        (
            "review-gate",
            "an implementer's git command that discards nothing",
            before(
                Some("implementer"),
                "Bash",
                json!({"command": "git status --short && git diff"}),
            ),
            "{}",
        ),
        ("review-gate", "a reviewer's Bash", before(Some("reviewer"), "Bash", bash), "{}"),
        (
            "review-gate",
            "a reviewer's Edit, denied",
            before(Some("reviewer"), "Edit", edit),
            "deny",
        ),
        ("review-gate", "a dispatch", dispatch("implementer"), "{}"),
        ("review-gate", "a dispatch, denied", dispatch("code-quality-reviewer"), "deny"),
        (
            "review-gate",
            "Stop",
            event("Stop", None, json!({"last_assistant_message": REPORT})),
            "review followed",
        ),
        (
            "lead-receipt",
            "an ordinary prompt",
            event("UserPromptSubmit", None, json!({"prompt": "Hello"})),
            "{}",
        ),
        (
            "lead-receipt",
            "a notification",
            event("UserPromptSubmit", None, json!({"prompt": notified})),
            "reported DONE",
        ),
        ("lead-receipt", "after Agent", returned(), "reported DONE"),
        (
            SCANNER,
            "after an Edit of a source file",
            edited(&repo.join("src/upload.ts"), &inputs::module(19)),
            "{}",
        ),
    ];
    table.heading("Each hook on each event");
    for (hook, name, event, prints) in cases {
        let ours = stage.hook(hook, "small", &repo, event)?.printing(prints);
        table.row(&format!("`{hook}`, {name}"), &ours, &empty, &rewind)?;
        if ["SubagentStop", "TaskCompleted"].contains(&name) {
            table.row(&format!("`{hook}`, {name}"), &ours, &stage.python(&ours), &rewind)?;
        }
    }
    Ok(())
}

/// Gives the session "long" a ledger of 1,000 agents, of which the last has not yet returned.
pub fn long_ledger(stage: &Stage) -> Result<()> {
    ledger_of_copies(stage, "long", &inputs::transcript(100_000, false), REPORT)
}

/// The same for the session "red", in which each agent leaves a test file of its own failing.
pub fn red_ledger(stage: &Stage) -> Result<()> {
    let rows = inputs::red_transcript(100_000, &format!("{AGENT}.test.ts"));
    ledger_of_copies(stage, "red", &rows, inputs::RED_REPORT)
}

fn ledger_of_copies(stage: &Stage, session: &str, rows: &str, report: &str) -> Result<()> {
    let (repo, ledger) = (stage.path("small"), stage.ledger(session));
    if ledger.exists() {
        return Ok(());
    }
    life(stage, session, &repo, rows, report)?.iter().try_for_each(Run::check)?;
    let unreturned = fs::read_to_string(&ledger)?;
    stage.hook("lead-receipt", session, &repo, returned())?.check()?;
    let one = fs::read_to_string(&ledger)?;
    let other = |n| {
        let ids = one.replace(AGENT, &format!("agent{n}")).replace("call0", &format!("call{n}"));
        ids.replace("\"task\":\"1\"", &format!("\"task\":\"t{n}\""))
    };
    Ok(fs::write(ledger, (1..1000).map(other).chain([unreturned]).collect::<String>())?)
}

pub fn long_session(stage: &Stage, table: &Table) -> Result<()> {
    long_ledger(stage)?;
    let repo = stage.path("small");
    let (rewind, empty) = (stage.rewind("long")?, stage.empty());
    let transcript = stage.path(&format!("projects/long/subagents/agent-{AGENT}.jsonl"));
    table.heading("With 1,000 agents in the ledger");
    for (hook, name, event, prints) in [
        (
            "review-gate",
            "Edit",
            before(Some("implementer"), "Edit", json!({"file_path": "a.ts"})),
            "{}",
        ),
        ("review-gate", "Bash", before(None, "Bash", json!({"command": "git status"})), "{}"),
        ("review-gate", "a dispatch", dispatch("implementer"), "{}"),
        ("review-gate", "a dispatch, denied", dispatch("code-quality-reviewer"), "deny"),
        ("review-gate", "Stop", event("Stop", None, json!({})), "review followed"),
        ("status-validator", "SubagentStop", stop(&transcript), "{}"),
        (SCANNER, "SubagentStop", stop(&transcript), "{}"),
        ("lead-receipt", "after Agent", returned(), "reported DONE"),
    ] {
        let ours = stage.hook(hook, "long", &repo, event)?.printing(prints);
        table.row(&format!("`{hook}`, {name}, long session"), &ours, &empty, &rewind)?;
    }
    rewind()
}

pub fn transcripts(stage: &Stage, table: &Table) -> Result<()> {
    let (repo, rewind) = (stage.path("small"), stage.rewind("small")?);
    table.heading("A false claim in a transcript");
    for (size, bytes) in
        [("100 KB", 100_000), ("1 MB", 1_000_000), ("10 MB", 10_000_000), ("100 MB", 100_000_000)]
    {
        let name = format!("`status-validator`, {size}");
        if !table.wants(&name) {
            continue;
        }
        let transcript =
            stage.transcript("sized", AGENT, &repo, &inputs::transcript(bytes, true))?;
        let ours =
            stage.hook("status-validator", "small", &repo, stop(&transcript))?.printing("none ran");
        // The peer refuses the largest transcript.
        let peer = if bytes > 10_000_000 {
            stage.empty()
        } else {
            let peer = stage.peer(
                "proof-of-done",
                "venv/bin/proof-of-done",
                &repo,
                &["hook", "subagent-stop"],
            );
            Run { stdin: ours.stdin.clone(), ..peer }.printing("block")
        };
        table.row(&name, &ours, &peer, &rewind)?;
    }
    Ok(())
}
