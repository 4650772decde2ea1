//! `subagent-gate replay`: runs the report checks over past transcripts, and changes nothing.

mod find;
mod progress;
mod text;
mod worker;

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::env;
use std::path::{self, Path, PathBuf};

use anyhow::{Context, ensure};
use find::Transcript;
use gate::item::State;
use gate::ledger::{Effect, Entry};
use gate::replay::Judged;
use gate_base::{files, sort};
use jiff::Span;
use progress::Progress;
use serde::Serialize;
use worker::Worker;

use crate::log::Format;
use crate::project::{self, Project};
use crate::{parallel, time};

/// Options of `subagent-gate replay`.
#[derive(Debug, clap::Args)]
pub struct ReplayArgs {
    /// A transcript, or a folder of them [default: projects/ in Claude Code's config directory]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Only transcripts that were written to this recently, such as 12h or 30d
    #[arg(long, value_name = "AGE")]
    since: Option<Span>,
    /// Only projects whose name holds this text, or the project at this path, such as `.`
    #[arg(long, value_name = "NAME|PATH")]
    project: Option<String>,
    /// Show the N findings that matter most; JSON always has all
    #[arg(long, short = 'n', default_value_t = 10, value_name = "N")]
    limit: usize,
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
}

/// What the checks made of one transcript.
struct Replayed {
    project: String,
    reports: usize,
    blocked: usize,
    findings: Vec<Finding>,
}

#[derive(Serialize)]
struct Replay<'a> {
    transcripts: usize,
    reports: usize,
    blocked: usize,
    findings: Vec<&'a Finding>,
}

#[derive(Serialize)]
struct Finding {
    path: String,
    project: String,
    /// Counted from 1; each resume begins another, as does each of the lead's turns.
    run: usize,
    agent: String,
    check: String,
    result: Effect,
    kind: &'static str,
    disclosed: bool,
    allowed: bool,
    why: String,
}

/// The replay, ready to print.
pub fn show(args: &ReplayArgs) -> anyhow::Result<String> {
    let paths = if args.paths.is_empty() { &vec![default_folder()?] } else { &args.paths };
    let mut transcripts = find::transcripts(paths, args.since.map(time::ago).transpose()?)?;
    if let Some(wanted) = &args.project {
        let is_wanted = project_filter(wanted)?;
        transcripts.retain(|transcript| transcript.cwd.as_deref().is_some_and(&is_wanted));
    }
    let replayed = replay_all(&transcripts);
    let replay = Replay {
        transcripts: transcripts.len(),
        reports: replayed.iter().map(|it| it.reports).sum(),
        blocked: replayed.iter().map(|it| it.blocked).sum(),
        findings: replayed.iter().flat_map(|it| &it.findings).collect(),
    };
    Ok(match args.format {
        Format::Json => serde_json::to_string_pretty(&replay)? + "\n",
        Format::Text => text::render(&replay, &replayed, args.limit),
    })
}

fn default_folder() -> anyhow::Result<PathBuf> {
    let config_dir = files::config_dir().context("neither CLAUDE_CONFIG_DIR nor HOME is set")?;
    let folder = config_dir.join("projects");
    ensure!(folder.is_dir(), "{} does not exist; name a transcript or a folder", folder.display());
    Ok(folder)
}

/// Whether a transcript that began in a directory is of the project that `--project` names.
fn project_filter(wanted: &str) -> anyhow::Result<impl Fn(&Path) -> bool> {
    let is_path = wanted.contains(path::is_separator) || matches!(wanted, "." | "..");
    let dir = files::resolve(&env::current_dir()?, wanted);
    let (name, project) = (wanted.to_lowercase(), Project::around(&dir));
    Ok(move |cwd: &Path| match is_path {
        true => cwd.starts_with(&dir) || (dir.exists() && project.holds(&Project::around(cwd))),
        false => project::name(cwd).to_lowercase().contains(&name),
    })
}

/// Replays on every core, and gives the results in the order of `transcripts`.
fn replay_all(transcripts: &[Transcript]) -> Vec<Replayed> {
    let progress = Progress::new(transcripts.len());
    let done = parallel::map_with(&jobs(transcripts), Worker::start, |worker, job| {
        let paths: Vec<_> = job.iter().map(|place| transcripts[*place].path.clone()).collect();
        let judged = job.iter().zip(worker.judge(&paths)).inspect(|_| progress.step());
        Vec::from_iter(judged.map(|(place, it)| (*place, Replayed::new(&transcripts[*place], &it))))
    });
    progress.finish();
    let mut done = Vec::from_iter(done.into_iter().flatten());
    sort::by_key(&mut done, |(place, _)| *place);
    done.into_iter().map(|(_, replayed)| replayed).collect()
}

/// The places in `transcripts` of those that one worker takes together. A session goes with its
/// subagents, and after them, so that it need not read them again. The largest jobs come first, so
/// that no core is left to do one alone at the end.
fn jobs(transcripts: &[Transcript]) -> Vec<Vec<usize>> {
    let mut by_session = BTreeMap::<_, Vec<_>>::new();
    for (place, transcript) in transcripts.iter().enumerate() {
        by_session.entry(transcript.session()).or_default().push(place);
    }
    let bytes = |job: &[usize]| job.iter().map(|place| transcripts[*place].bytes).sum::<u64>();
    let share = transcripts.iter().map(|it| it.bytes).sum::<u64>() / parallel::cores() as u64;
    let mut jobs = Vec::new();
    for (session, mut job) in by_session {
        sort::by_key(&mut job, |place| transcripts[*place].path == session);
        // Reading twice is quicker than leaving the other cores idle.
        let is_shared = bytes(&job) > share;
        jobs.extend(job.chunks(if is_shared { 1 } else { job.len() }).map(<[_]>::to_vec));
    }
    jobs.sort_by_cached_key(|job| Reverse(bytes(job)));
    jobs
}

impl Replayed {
    fn new(transcript: &Transcript, reports: &[Judged]) -> Self {
        let project = transcript.cwd.as_deref().map_or("unknown".into(), project::name);
        let finding = |report: &Judged, entry: &Entry| Finding {
            path: transcript.path.to_string_lossy().into_owned(),
            project: project.clone(),
            run: report.run,
            agent: report.agent.clone(),
            check: entry.check_name().into(),
            result: entry.effect,
            kind: kind(entry),
            disclosed: entry.item.as_ref().is_some_and(|item| item.state == State::Disclosed),
            allowed: entry.item.as_ref().is_some_and(|item| !item.is_open()),
            why: entry.why(),
        };
        let entries = reports.iter().flat_map(|it| it.entries.iter().map(move |entry| (it, entry)));
        let found = entries.filter(|(_, entry)| entry.effect != Effect::Pass);
        let is_blocked = |it: &&Judged| it.entries.iter().any(|it| it.effect == Effect::Block);
        Self {
            reports: reports.len(),
            blocked: reports.iter().filter(is_blocked).count(),
            findings: found.map(|(report, entry)| finding(report, entry)).collect(),
            project,
        }
    }
}

fn kind(entry: &Entry) -> &'static str {
    match (&entry.item, entry.effect) {
        (Some(item), _) => item.fact.kind(),
        (None, Effect::Error | Effect::Unchecked) => "unchecked",
        (None, _) => "other",
    }
}
