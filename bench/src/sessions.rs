//! The cases of `log`, `summary` and `replay`.

use std::path::PathBuf;

use anyhow::Result;
use gate_host::transcript::mock::Mock;
use serde_json::json;

use crate::measure::{Run, Table};
use crate::stage::Stage;
use crate::{hooks, inputs};

pub fn summary(stage: &Stage, table: &Table) -> Result<()> {
    hooks::long_ledger(stage)?;
    let gate = |args: &[&str]| stage.ours("subagent-gate", &stage.path("small"), args);
    table.heading("A session of 1,000 agents");
    let log = |session| {
        let log = gate(&["log", "--session", session]).printing("REPAIRED");
        Run { label: "`log`".into(), ..log }
    };
    table.row("`log`, 1,000 agents", &log("long"), &stage.empty(), &|| Ok(()))?;
    hooks::red_ledger(stage)?;
    for (session, agents) in
        [("long", "1,000 agents"), ("red", "1,000 agents that leave a test red")]
    {
        for format in ["text", "markdown", "json", "html"] {
            let summary = gate(&["summary", "--session", session, "--format", format]);
            let prints = if session == "red" { "1000 items" } else { "t999" };
            let summary = summary.printing(if format == "json" { "t999" } else { prints });
            let name = format!("`summary`, {agents}, as {format}");
            table.row(&name, &summary, &log(session), &|| Ok(()))?;
        }
    }
    Ok(())
}

pub fn replay(stage: &Stage, table: &Table, real_folders: &[PathBuf]) -> Result<()> {
    let dir = stage.path("small");
    let transcript = inputs::transcript(100_000, true);
    for n in 0..200 {
        stage.transcript("past", &format!("a{n}"), &dir, &transcript)?;
    }
    // The peer finds subagents only through their session.
    let session = Mock::default().told("Add the retries.", json!({})).says("They have reported.");
    stage.write("projects/past.jsonl", &session.jsonl())?;

    let replay = |path: &str| stage.ours("subagent-gate", &dir, &["replay", path]);
    let audit = |path: &str| {
        stage.peer("`proof-of-done audit`", "venv/bin/proof-of-done", &dir, &["audit", path])
    };
    table.heading("Replay");
    let (one, all) = ("../projects/past/subagents/agent-a0.jsonl", "../projects/past.jsonl");
    for (name, path, count) in [("one transcript of 100 KB", one, 1), ("200 of them", all, 200)] {
        let ours = replay(path).printing(&format!("blocked: {count}."));
        let peer = audit(path).printing(&format!("turns with claims: {count}\n"));
        table.row(&format!("`replay`, {name}"), &ours, &peer, &|| Ok(()))?;
    }
    for folder in real_folders {
        let folder = folder.canonicalize()?;
        let (name, path) = (folder.file_name().unwrap_or_default(), folder.to_string_lossy());
        let (ours, peer) = (replay(&path).printing("PROJECT"), audit(&path).printing("by claim"));
        table.row(&format!("`replay` of {}", name.display()), &ours, &peer, &|| Ok(()))?;
    }
    Ok(())
}
