//! `subagent-gate log`: the hooks' recent decisions, and totals for each check.

mod table;
mod totals;

use std::time::SystemTime;

use anyhow::Context;
use clap::builder::PossibleValuesParser;
use gate::checks;
use gate::ledger::{Decision, Effect, Entry, Ledger, Stamped};
use gate_base::text;
use jiff::tz::TimeZone;
use jiff::{Span, Timestamp, ZonedDateTime};
use serde::Serialize;
pub use table::table;
use totals::{Total, Totals};

/// How a command prints its result.
#[derive(Clone, Copy, Debug, clap::ValueEnum)]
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
    #[serde(serialize_with = "as_text")]
    when: Timestamp,
    session: String,
    agent_id: Option<String>,
    agent: String,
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

fn read(args: &LogArgs) -> anyhow::Result<Log> {
    let state_dir =
        gate::ledger::state_dir().context("neither CLAUDE_CONFIG_DIR nor HOME is set")?;
    let since = ZonedDateTime::now().checked_sub(args.since).context("--since is too far back")?;
    let since = SystemTime::try_from(since.timestamp())?;
    let ledgers = Ledger::all(&state_dir, since)
        .with_context(|| format!("cannot list the ledgers in {}", state_dir.display()))?;
    let (mut rows, mut totals) = (Vec::new(), Totals::default());
    let session = args.session.as_deref().unwrap_or_default();
    for ledger in ledgers.iter().filter(|ledger| ledger.session().starts_with(session)) {
        totals.begin_session();
        ledger.scan(|line| {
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
    Ok(Log { decisions: rows, totals: totals.finish() })
}

impl LogArgs {
    fn wants_agent(&self, decision: &Stamped<Decision>) -> bool {
        self.agent.as_deref().is_none_or(|wanted| {
            agent_name(decision).eq_ignore_ascii_case(wanted) || decision.agent.starts_with(wanted)
        })
    }

    fn wants_result(&self, effect: Effect) -> bool {
        self.result.is_empty() || self.result.iter().any(|wanted| wanted == effect.name())
    }
}

fn agent_name(decision: &Stamped<Decision>) -> &str {
    let unnamed = if decision.agent.is_empty() { "lead" } else { &decision.agent };
    decision.agent_type.as_deref().unwrap_or(unnamed)
}

fn row(ledger: &Ledger, decision: &Stamped<Decision>, entry: &Entry) -> Row {
    Row {
        when: Timestamp::from_millisecond(decision.at as i64).unwrap_or_default(),
        session: ledger.session().into(),
        agent_id: Some(decision.agent.clone()).filter(|id| !id.is_empty()),
        agent: agent_name(decision).into(),
        hook: decision.hook.clone(),
        check: entry.check_name().into(),
        result: entry.effect,
        why: entry.why(),
        milliseconds: decision.micros as f64 / 1000.0,
    }
}

fn keep_latest(rows: &mut Vec<Row>, limit: usize) {
    rows.sort_by_key(|row| row.when);
    rows.drain(..rows.len().saturating_sub(limit));
}

fn as_tables(log: &Log, args: &LogArgs) -> String {
    if log.totals.is_empty() {
        return format!("No decisions in the last {:#}.\n", args.since);
    }
    let zone = TimeZone::system();
    let decisions = log.decisions.iter().map(|row| {
        [
            row.when.to_zoned_datetime(zone.clone()).strftime("%m-%d %H:%M:%S").to_string(),
            text::clean(&row.agent, 30),
            row.check.clone(),
            row.result.name().into(),
            format!("{:.1}", row.milliseconds),
            text::clean(&row.why, 200),
        ]
    });
    let decisions = table(["when", "agent", "check", "result", "ms", "why"], decisions);
    format!("{decisions}\n{}", table(Total::COLUMNS, log.totals.iter().map(Total::cells)))
}

fn as_text<S: serde::Serializer>(when: &Timestamp, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(when)
}
