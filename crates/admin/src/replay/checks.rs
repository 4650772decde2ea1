//! Builds the event that the host would have sent at the end of each run, and runs the hooks on it.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::Path;
use std::process::{Command, Stdio};
use std::{env, iter};

use anyhow::Context;
use gate::ledger::{Effect, Entry};
use gate_host::transcript::{Ending, Meta};
use gate_host::{Event, EventName};
use serde_json::{Value, json};

use crate::replay::Judged;
use crate::replay::runs::{self, RunEnd};

/// Each earlier run costs a copy of the transcript so far, so only the latest ones are judged.
const MOST_RUNS: usize = 50;

/// What the checks make of each report in one transcript.
pub(crate) fn judge(path: &Path) -> Vec<Judged> {
    let meta = Meta::beside(path).unwrap_or_default();
    let agent = gate::report::true_type(None, &meta);
    let agent = if agent.is_empty() { "agent" } else { agent };
    let judged = |run, entries: anyhow::Result<_>| {
        let fault =
            |error| vec![Entry { check: None, effect: Effect::Error, why: format!("{error:#}") }];
        Judged { run, agent: agent.into(), entries: entries.unwrap_or_else(fault) }
    };
    let ends = match runs::ends(path) {
        Ok(ends) => ends,
        Err(error) => return vec![judged(1, Err(error.into()))],
    };
    iter::zip(1.., &ends)
        .skip(ends.len().saturating_sub(MOST_RUNS))
        // No hook fires for an agent that was killed or cut off.
        .filter(|(_, end)| end.ending != Ending::Unfinished)
        .map(|(run, end)| judged(run, judge_run(path, agent, end)))
        .filter(|judged| !judged.entries.is_empty())
        .collect()
}

fn judge_run(path: &Path, agent_type: &str, end: &RunEnd) -> anyhow::Result<Vec<Entry>> {
    let Some(length) = end.length else { return run_hooks(path, agent_type, end) };
    let scratch = tempfile::tempdir()?;
    let so_far = scratch.path().join("so-far.jsonl");
    io::copy(&mut File::open(path)?.take(length), &mut File::create(&so_far)?)?;
    // Most of what the meta file says is optional, and older clients wrote none.
    let _ = fs::copy(path.with_extension("meta.json"), so_far.with_extension("meta.json"));
    run_hooks(&so_far, agent_type, end)
}

fn run_hooks(path: &Path, agent_type: &str, end: &RunEnd) -> anyhow::Result<Vec<Entry>> {
    let event = serde_json::to_vec(&event(path, agent_type, end))?;
    let mut entries = Vec::new();
    for decide in [gate::report::decide, gate::validator::decide] {
        entries
            .extend(gate::runtime::replay(decide, Event::parse(&event, EventName::SubagentStop)?));
    }
    if end.edited {
        entries.extend(scanner(&event).unwrap_or_else(|error| {
            let check = Some(gate::config::Check::DisabledTests);
            vec![Entry { check, effect: Effect::Unchecked, why: format!("{error:#}") }]
        }));
    }
    entries.dedup();
    Ok(entries)
}

fn event(path: &Path, agent_type: &str, end: &RunEnd) -> Value {
    let mut event = json!({
        "agent_id": "replayed",
        "agent_type": agent_type,
        "agent_transcript_path": path.to_string_lossy(),
        "cwd": end.cwd.as_ref().map(|cwd| cwd.to_string_lossy()),
        "background_tasks": Vec::from_iter(end.waiting.then(|| json!({"id": "replayed"}))),
    });
    match &end.ending {
        Ending::Text(report) => event["last_assistant_message"] = json!(report),
        Ending::HandedBack(report) => {
            event["hook_event_name"] = json!("PreToolUse");
            event["tool_name"] = json!("SubagentHandback");
            event["tool_input"] = json!({"message": report});
        }
        Ending::Empty | Ending::StructuredOutput | Ending::Unfinished => {}
    }
    event
}

/// Only the scanner's binary links the grammars, so its check runs there.
fn scanner(event: &[u8]) -> anyhow::Result<Vec<Entry>> {
    let name = format!("disabled-test-scanner{}", env::consts::EXE_SUFFIX);
    let program = env::current_exe()?.canonicalize()?.with_file_name(name);
    let mut child = (Command::new(&program).arg("--replay"))
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .with_context(|| format!("cannot run {}", program.display()))?;
    child.stdin.take().context("the scanner has no stdin")?.write_all(event)?;
    Ok(serde_json::from_slice(&child.wait_with_output()?.stdout)?)
}
