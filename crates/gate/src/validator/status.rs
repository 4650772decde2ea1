//! The `status` check: reads the report, or the file that it points at, against the contract.

use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use crate::config::Check;
use crate::report::Agent;
use crate::runtime::{Context, Ruling};
use gate_activity::Facts;
use gate_base::{files, text};
use gate_prose::{Contract, Reading};

use crate::validator::Standing;

const MAX_REPORT_FILE_BYTES: u64 = 8 << 20;

/// What a report says, and what is wrong with how it says it.
#[derive(Default)]
pub(crate) struct Status {
    pub reading: Reading,
    /// The reply, followed by its report file if it has one.
    pub full_text: String,
    /// The agent only answered a question or a notification, so its earlier status stands.
    pub earlier_stands: bool,
    pub rulings: Vec<Ruling>,
}

impl Status {
    pub(crate) fn read(
        context: &Context,
        agent: &Agent,
        contract: Option<&Contract>,
        reply: &str,
        facts: &Facts,
    ) -> Self {
        let mut status = Self { full_text: reply.to_owned(), ..Self::default() };
        let Some(contract) = contract else { return status };
        let output_path = agent.dispatch_lines().output_path;
        let file = (contract.duty.is_review() || contract.read_only)
            .then(|| gate_prose::report_file(reply, output_path.as_deref()))
            .flatten();
        let earlier =
            (!facts.edited_since_wake).then(|| follow_up(context, agent, contract)).flatten();
        let report = match file.as_deref().map(|file| read_report_file(context, agent, file)) {
            None => None,
            Some(Ok(report)) => Some(report),
            // The answer to a question needs no new file, unless it says that there is one.
            Some(Err(_)) if earlier.is_some() && !signs_off(reply) => None,
            Some(Err(ruling)) => return Self { rulings: vec![ruling], ..status },
        };

        // In a follow-up, a question is part of a conversation and no NEEDS_CONTEXT.
        let settled = facts.edited_project || earlier.is_some();
        status.reading = contract.read(report.as_deref().unwrap_or(reply), settled);
        status.full_text.extend(report.iter().flat_map(|report| ["\n\n", report]));
        if let Some(earlier) = earlier.filter(|_| status.reading.is_incomplete()) {
            status.reading = Reading { status: earlier.status, ..Reading::default() };
            status.earlier_stands = true;
            status
                .rulings
                .push(Ruling::pass(Check::Status, "nothing changed; the earlier status stands"));
        } else if status.reading.problems.is_empty() {
            let said = status.reading.status.as_deref().unwrap_or("every section");
            status.rulings.push(Ruling::pass(Check::Status, format!("the report holds {said}")));
        } else {
            let place =
                file.map(|file| format!("{}: ", text::name(&file, 200))).unwrap_or_default();
            let way_out = format!("It must hold {}.", contract.wanted());
            let block =
                |problem| Ruling::block(Check::Status, format!("{place}{problem}"), &way_out);
            status.rulings.extend(status.reading.problems.iter().map(block));
        }
        status
    }
}

/// What an agent that was resumed or woken had reported before.
struct Earlier {
    status: Option<String>,
}

/// A resume may be a plain question. A wake excuses only an agent that had reported already: one
/// that had merely paused still owes its status.
fn follow_up(context: &Context, agent: &Agent, contract: &Contract) -> Option<Earlier> {
    let outline = &agent.outline;
    if outline.resumes.is_empty() && !outline.woken {
        return None;
    }
    let recorded = context.agent().and_then(|id| context.history_of(id).last::<Standing>());
    let (status, outcome) = match recorded {
        Some(standing) => (standing.record.status, standing.record.outcome),
        None => {
            let reading =
                contract.read(outline.earlier_report.as_deref().unwrap_or_default(), true);
            (reading.status, reading.outcome)
        }
    };
    (outcome.is_some() || !outline.woken).then_some(Earlier { status })
}

fn signs_off(reply: &str) -> bool {
    reply.to_ascii_lowercase().contains("findings written")
}

fn read_report_file(context: &Context, agent: &Agent, named: &str) -> Result<String, Ruling> {
    let shown = text::name(named, 200);
    if context.replaying() {
        return Err(Ruling::unchecked(
            Check::Status,
            format!("the review was in the file {shown}"),
        ));
    }
    let path = locate(context, named);
    let block = |problem: &str| {
        let way_out =
            "Write your whole review, with its status, to that file, or give it in your reply.";
        Ruling::block(
            Check::Status,
            format!("the reply points at {shown}, which {problem}"),
            way_out,
        )
    };
    let Ok(metadata) = files::regular(&path) else { return Err(block("is not there")) };
    let written_and_started = metadata.modified().ok().zip(agent.outline.run_started);
    if written_and_started.is_some_and(|(written, started)| predates(written, started)) {
        return Err(block("is older than this run"));
    }
    match files::read(&path, MAX_REPORT_FILE_BYTES) {
        Ok(bytes) => Ok(String::from_utf8_lossy(&bytes).into_owned()),
        Err(error) => {
            Err(Ruling::unchecked(Check::Status, format!("cannot read {shown}: {error}")))
        }
    }
}

/// A relative path is taken from the agent's directory, or else from the project's.
fn locate(context: &Context, named: &str) -> PathBuf {
    if let Some((rest, home)) = named.strip_prefix("~/").zip(std::env::home_dir()) {
        return home.join(rest);
    }
    let places = [context.cwd(), context.project_dir()].map(|dir| dir.join(Path::new(named)));
    places.iter().find(|path| path.exists()).unwrap_or(&places[0]).clone()
}

/// File times come from a coarser clock than the transcript's, and on some disks are whole seconds.
fn predates(written: SystemTime, started: SystemTime) -> bool {
    let since_epoch = written.duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default();
    let slack = Duration::from_millis(if since_epoch.subsec_nanos() == 0 { 2000 } else { 20 });
    started.duration_since(written).is_ok_and(|earlier| earlier > slack)
}
