//! `subagent-gate log`: the hooks' recent decisions, and totals for each check.

mod totals;

use std::collections::{HashMap, HashSet};
use std::time::SystemTime;

use anyhow::Context;
use clap::builder::PossibleValuesParser;
use gate::checks;
use gate::ledger::{AgentVerdict, Decision, Effect, Entry, Ledger, Stamped};
use gate_base::{sort, text};
use jiff::Span;
use serde::Serialize;
use totals::{Total, Totals};

use crate::project::{self, Place};
use crate::table::table;
use crate::time;

/// How a command prints its result.
#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
pub enum Format {
    Text,
    Json,
}

/// Options of `subagent-gate log`.
#[derive(Debug, clap::Args)]
pub struct LogArgs {
    /// How far back to look, such as 90m, 12h or 30d
    #[arg(long, default_value = "7d", value_name = "AGE")]
    since: Span,
    /// Only sessions whose id starts with this
    #[arg(long, value_name = "ID")]
    session: Option<String>,
    /// Only agents of this type, or whose id starts with this; `lead` for the lead
    #[arg(long, value_name = "TYPE|ID")]
    agent: Option<String>,
    /// Only this check
    #[arg(long, value_parser = PossibleValuesParser::new(checks::ALL.map(|check| check.name)))]
    check: Option<String>,
    /// Only these results; the totals still count the others
    #[arg(long, value_delimiter = ',', value_parser = PossibleValuesParser::new(Effect::ALL.map(Effect::name)))]
    result: Vec<String>,
    /// Show passes too, as JSON always does
    #[arg(long, conflicts_with = "result")]
    all: bool,
    /// Show the latest N decisions
    #[arg(long, short = 'n', default_value_t = 40, value_name = "N")]
    limit: usize,
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
}

#[derive(Serialize)]
struct Log {
    decisions: Vec<Row>,
    totals: Vec<Total>,
}

#[derive(Serialize)]
struct Row {
    #[serde(with = "time")]
    when: u64,
    session: String,
    project: Option<String>,
    agent_id: Option<String>,
    agent: String,
    /// The agent with its description, as receipts name it.
    who: Option<String>,
    task: Option<String>,
    hook: String,
    check: String,
    result: Effect,
    why: String,
    milliseconds: f64,
}

/// The log, ready to print.
pub fn show(args: &LogArgs) -> anyhow::Result<String> {
    let log = read(args)?;
    Ok(match args.format {
        Format::Json => serde_json::to_string_pretty(&log)? + "\n",
        Format::Text => as_tables(&log, args),
    })
}

/// The ledgers that were written to at or after `since`, oldest first.
pub(crate) fn ledgers(since: SystemTime) -> anyhow::Result<Vec<Ledger>> {
    let state_dir =
        gate::ledger::state_dir().context("neither CLAUDE_CONFIG_DIR nor HOME is set")?;
    Ledger::all(&state_dir, since)
        .with_context(|| format!("cannot list the ledgers in {}", state_dir.display()))
}

fn read(args: &LogArgs) -> anyhow::Result<Log> {
    let since = time::ago(args.since)?;
    let ledgers = ledgers(since)?;
    let (mut rows, mut totals) = (Vec::new(), Totals::default());
    let session = args.session.as_deref().unwrap_or_default();
    for ledger in ledgers.iter().filter(|ledger| ledger.session().starts_with(session)) {
        totals.begin_session();
        ledger.scan_own(|line| {
            let Some(mut decision) = line.read::<Decision>() else { return };
            if decision.at < gate_base::files::millis(since) || !args.wants_agent(&decision) {
                return;
            }
            let check = args.check.as_deref();
            decision.record.entries.retain(|it| check.is_none_or(|check| check == it.check_name()));
            totals.count(&decision);
            let shown = decision.entries.iter().filter(|entry| args.wants_result(entry.effect));
            rows.extend(shown.map(|entry| row(ledger, &decision, entry)));
            if rows.len() > args.limit.saturating_mul(2).max(1000) {
                keep_latest(&mut rows, args.limit);
            }
        })?;
    }
    keep_latest(&mut rows, args.limit);
    ledgers.iter().try_for_each(|ledger| add_places(ledger, &mut rows))?;
    Ok(Log { decisions: rows, totals: totals.finish() })
}

impl LogArgs {
    fn wants_agent(&self, decision: &Stamped<Decision>) -> bool {
        self.agent.as_deref().is_none_or(|wanted| {
            agent_name(decision).eq_ignore_ascii_case(wanted) || decision.agent.starts_with(wanted)
        })
    }

    fn wants_result(&self, effect: Effect) -> bool {
        if self.result.is_empty() {
            effect != Effect::Pass || !self.hides_passes()
        } else {
            self.result.iter().any(|wanted| wanted == effect.name())
        }
    }

    fn hides_passes(&self) -> bool {
        self.format == Format::Text && self.result.is_empty() && !self.all
    }
}

fn agent_name(decision: &Stamped<Decision>) -> &str {
    let unnamed = if decision.agent.is_empty() { "lead" } else { &decision.agent };
    decision.agent_type.as_deref().unwrap_or(unnamed)
}

fn row(ledger: &Ledger, decision: &Stamped<Decision>, entry: &Entry) -> Row {
    Row {
        when: decision.at,
        session: ledger.session().into(),
        project: None,
        agent_id: Some(decision.agent.clone()).filter(|id| !id.is_empty()),
        agent: agent_name(decision).into(),
        who: None,
        task: None,
        hook: decision.hook.clone(),
        check: entry.check_name().into(),
        result: entry.effect,
        why: entry.why(),
        milliseconds: decision.micros as f64 / 1000.0,
    }
}

fn keep_latest(rows: &mut Vec<Row>, limit: usize) {
    sort::by_key(rows, |row| row.when);
    rows.drain(..rows.len().saturating_sub(limit));
}

/// Fills in the project, and each agent's description and task, for the `rows` of one session.
fn add_places(ledger: &Ledger, rows: &mut [Row]) -> anyhow::Result<()> {
    let mut rows: Vec<_> = rows.iter_mut().filter(|row| row.session == ledger.session()).collect();
    if rows.is_empty() {
        return Ok(());
    }
    let shown: HashSet<_> = rows.iter().filter_map(|row| row.agent_id.clone()).collect();
    let (mut project, mut verdicts) = (None, HashMap::new());
    ledger.scan(|line| {
        if project.is_none() {
            project = line.read::<Place>().map(|place| project::name(&place.root));
        }
        if line.is::<AgentVerdict>() && shown.contains(line.agent) {
            verdicts.extend(line.read::<AgentVerdict>().map(|it| (it.agent, it.record)));
        }
    })?;
    for row in &mut rows {
        let verdict = row.agent_id.as_ref().and_then(|id| verdicts.get(id));
        row.project.clone_from(&project);
        row.who = verdict.map(|verdict| verdict.who.clone());
        row.task = verdict.and_then(|verdict| verdict.task.clone());
    }
    Ok(())
}

fn as_tables(log: &Log, args: &LogArgs) -> String {
    if log.totals.is_empty() {
        return format!("No decisions in the last {:#}.\n", args.since);
    }
    let or_dash = |cell: &Option<String>| text::clean(cell.as_deref().unwrap_or("-"), 24);
    let decisions = log.decisions.iter().map(|row| {
        [
            time::local(row.when, "%m-%d %H:%M:%S"),
            or_dash(&row.project),
            text::clean(row.who.as_ref().unwrap_or(&row.agent), 44),
            or_dash(&row.task),
            text::clean(&row.check, 30),
            row.result.name().into(),
            text::clean(&row.why, 200),
        ]
    });
    let decisions = if log.decisions.is_empty() && args.hides_passes() && args.limit > 0 {
        "Every check passed. --all lists them.\n".into()
    } else {
        table(["when", "project", "agent", "task", "check", "result", "why"], decisions)
    };
    format!("{decisions}\n{}", table(Total::COLUMNS, log.totals.iter().map(Total::cells)))
}
