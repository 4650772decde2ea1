//! `subagent-gate replay`: runs the report checks over past transcripts, and changes nothing.

mod find;
mod progress;
mod worker;

use std::collections::BTreeMap;
use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::thread;

use crate::log::{Format, table};
use gate::ledger::Effect;
use gate::replay::Judged;
use gate_base::text;
use progress::Progress;
use serde::Serialize;

/// Options of `subagent-gate replay`.
#[derive(Debug, clap::Args)]
pub struct ReplayArgs {
    /// A subagent's transcript, a session's, or a folder of them such as ~/.claude/projects
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
}

#[derive(Serialize)]
struct Replay {
    transcripts: usize,
    reports: usize,
    blocked: usize,
    findings: Vec<Finding>,
}

#[derive(Serialize)]
struct Finding {
    path: String,
    /// Counted from 1; each resume begins another.
    run: usize,
    agent: String,
    check: String,
    result: Effect,
    why: String,
}

/// The replay, ready to print.
pub fn show(args: &ReplayArgs) -> anyhow::Result<String> {
    let transcripts = find::transcripts(&args.paths)?;
    let mut replay =
        Replay { transcripts: transcripts.len(), reports: 0, blocked: 0, findings: Vec::new() };
    for (path, reports) in judge_all(&transcripts) {
        for Judged { run, agent, entries, .. } in reports {
            replay.reports += 1;
            replay.blocked += usize::from(entries.iter().any(|it| it.effect == Effect::Block));
            let found = entries.into_iter().filter(|entry| entry.effect != Effect::Pass);
            replay.findings.extend(found.map(|entry| Finding {
                path: path.to_string_lossy().into_owned(),
                run,
                agent: agent.clone(),
                check: entry.check_name().into(),
                result: entry.effect,
                why: entry.why(),
            }));
        }
    }
    Ok(match args.format {
        Format::Json => serde_json::to_string_pretty(&replay)? + "\n",
        Format::Text => as_text(&replay),
    })
}

fn judge_all(transcripts: &[PathBuf]) -> BTreeMap<&Path, Vec<Judged>> {
    let queue = Mutex::new((transcripts.iter(), BTreeMap::new()));
    let progress = Progress::new(transcripts.len());
    let locked = || queue.lock().unwrap_or_else(|poisoned| poisoned.into_inner());
    let next = || locked().0.next();
    thread::scope(|scope| {
        for _ in 0..thread::available_parallelism().map_or(1, NonZero::get) {
            scope.spawn(|| {
                let mut worker = worker::Worker::start();
                while let Some(path) = next() {
                    let judged = worker.judge(path);
                    locked().1.insert(path.as_path(), judged);
                    progress.step();
                }
            });
        }
    });
    progress.finish();
    std::mem::take(&mut locked().1)
}

fn as_text(replay: &Replay) -> String {
    let mut output = String::new();
    for findings in replay.findings.chunk_by(|a, b| (&a.path, a.run) == (&b.path, b.run)) {
        let Finding { path, agent, run, .. } = &findings[0];
        let run = if *run > 1 { format!(", run {run}") } else { String::new() };
        output += &format!("{} ({}{run})\n", text::clean(path, 1000), text::clean(agent, 60));
        for Finding { check, result, why, .. } in findings {
            output += &format!("  {} {check}: {why}\n", result.name());
        }
        output.push('\n');
    }
    let mut counts = BTreeMap::<_, usize>::new();
    for finding in &replay.findings {
        *counts.entry((&*finding.check, finding.result.name())).or_default() += 1;
    }
    if !counts.is_empty() {
        let rows = counts
            .into_iter()
            .map(|((check, result), n)| [check.into(), result.into(), n.to_string()]);
        output += &(table(["check", "result", "findings"], rows) + "\n");
    }
    let Replay { transcripts, reports, blocked, .. } = replay;
    output
        + &format!(
            "Transcripts: {transcripts}. Reports: {reports}. Would have been blocked: {blocked}.\n"
        )
}
