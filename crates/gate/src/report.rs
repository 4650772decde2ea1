//! Finds the report in a stop or a hand-back, and reads its status. Structured output and pauses
//! are no reports.

use std::collections::HashMap;
use std::io;
use std::path::{Path, PathBuf};

use gate_activity::Ending;
use gate_base::{files, text};
use gate_prose::{Contract, Duty, Outcome, Reading};

use crate::Inputs;
use crate::ledger::{AgentVerdict, Decision, Started};

const MAX_REPORT_FILE_BYTES: u64 = 4 << 20;
/// How much is read from each end of a report. Markdown can take fifty times its size to parse.
const END_BYTES: usize = 1 << 20;

/// What a stop delivers.
#[derive(Debug)]
pub(crate) enum Stop {
    /// Empty if the agent said nothing.
    Report(String),
    /// A report that its reader has already, so that a block would come too late.
    Delivered(String),
    /// The agent waits for its own background work.
    Pause,
    Nothing,
}

/// What a report says, held against the agent's contract.
#[derive(Default)]
pub struct Status {
    pub reading: Reading,
    /// The reply, followed by its report file if it has one.
    pub full_text: String,
    /// The agent only answered a question or a notification, so its earlier status stands.
    pub earlier_stands: bool,
    /// The file at which a reviewer's reply points, and what is wrong with it.
    pub file: Option<(String, Option<FileProblem>)>,
}

pub enum FileProblem {
    Missing,
    OlderThanRun,
    Unreadable(io::Error),
    /// The transcript is a past one.
    Gone,
}

impl Stop {
    pub(crate) fn read(inputs: &Inputs) -> Self {
        let (event, outline) = (&inputs.event, &inputs.agent().fold.outline);
        if event.is_handback() {
            return Self::Report(ends(event.report_text().unwrap_or_default().into()));
        }
        if outline.ending() == Ending::Unfinished && has_handed_back(inputs) {
            inputs.explain(|| "the report was checked when it was handed back".into());
            return Self::Nothing;
        }
        let text = match outline.ending_given(event.last_assistant_message.as_deref()) {
            Ending::StructuredOutput => {
                inputs.explain(|| "the agent ended with structured output, not a report".into());
                return Self::Nothing;
            }
            Ending::HandedBack(text) => {
                inputs.explain(|| "a hand-back has already delivered the report".into());
                return Self::Delivered(ends(text));
            }
            Ending::Text(text) => ends(text),
            Ending::Empty | Ending::Unfinished => String::new(),
        };
        // A teammate may report by message, and then end its turn with a word.
        let is_teammate = inputs.agent().meta.is_teammate || inputs.is_lead_stop();
        let text = match outline.sent_to_lead.as_ref().filter(|_| is_teammate) {
            Some(message) if !gate_prose::holds_status(&text) => format!("{text}\n\n{message}"),
            Some(message) => format!("{message}\n\n{text}"),
            None => text,
        };
        // A stop that holds a status is a report, whatever still runs in the background.
        let states_status = || {
            gate_prose::holds_status(&text)
                || inputs
                    .agent()
                    .contract(inputs)
                    .is_some_and(|it| it.read(&text, true).outcome.is_some())
        };
        let in_background =
            event.background_tasks.iter().any(|it| Some(&*it.id) == inputs.agent_id());
        if in_background && outline.waiting() && !states_status() {
            inputs.explain(|| "the agent is pausing for its own background work".into());
            return Self::Pause;
        }
        inputs.explain(|| format!("the report reads {}", text::quote(&text, 120)));
        Self::Report(text)
    }

    pub(crate) fn report(&self) -> Option<&str> {
        match self {
            Self::Report(text) | Self::Delivered(text) => Some(text),
            Self::Pause | Self::Nothing => None,
        }
    }
}

/// `report` without its middle, if it is longer than any model writes.
fn ends(report: String) -> String {
    if report.len() <= 2 * END_BYTES {
        return report;
    }
    let head = &report[..report.floor_char_boundary(END_BYTES)];
    format!("{head}\n{}", &report[report.ceil_char_boundary(report.len() - END_BYTES)..])
}

/// Whether every hook let this run's last hand-back through. It stands in for a transcript that is
/// missing or behind.
fn has_handed_back(inputs: &Inputs) -> bool {
    let Some(history) = inputs.agent_id().map(|_| inputs.own_history()) else { return false };
    let start = history.last::<Started>().map_or(0, |started| started.order);
    let denied_by: HashMap<_, _> = (history.all::<Decision>())
        .filter(|it| it.order > start && it.attempt.is_some_and(|attempt| attempt.handback))
        .map(|it| (it.hook.clone(), it.blocked(None)))
        .collect();
    !denied_by.is_empty() && !denied_by.values().any(|denied| *denied)
}

impl Status {
    pub(crate) fn read(inputs: &Inputs, reply: &str) -> Self {
        let (agent, activity) = (inputs.agent(), inputs.activity());
        let mut status = Self { full_text: reply.to_owned(), ..Self::default() };
        let Some(contract) = agent.contract(inputs) else { return status };
        let output_path = agent.fold.lines.output_path.as_deref();
        let named = contract.may_file_report().then(|| gate_prose::report_file(reply, output_path));
        let earlier =
            (!activity.edited_since_wake).then(|| earlier_status(inputs, contract)).flatten();

        let mut report = None;
        if let Some(named) = named.flatten() {
            match read_report_file(inputs, &named) {
                Ok(text) => (report, status.file) = (Some(text), Some((named, None))),
                // The answer to a question needs no new file, unless it says that there is one.
                Err(_) if earlier.is_some() && !gate_prose::promises_file(reply) => {}
                Err(problem) => return Self { file: Some((named, Some(problem))), ..status },
            }
        }
        let mut edits = activity.timeline().run().iter().filter_map(|step| step.edit());
        // In a follow-up, a question is part of a conversation and no NEEDS_CONTEXT.
        let has_begun_work = earlier.is_some() || edits.any(|edit| edit.is_in_project());
        status.reading = contract.read(report.as_deref().unwrap_or(reply), has_begun_work);
        status.full_text.extend(report.iter().flat_map(|report| ["\n\n", report]));
        if let Some(earlier) = earlier.filter(|_| status.reading.is_incomplete()) {
            status.reading = Reading { status: earlier, ..Reading::default() };
            status.earlier_stands = true;
        }
        status
    }

    /// Whether the status is DONE, or the report is an executor's and lists no blockers.
    pub(crate) fn says_done(&self, duty: Option<Duty>) -> bool {
        self.reading.outcome == Some(Outcome::Pass)
            && (matches!(duty, Some(Duty::Implement | Duty::Execute))
                || self.reading.status.as_deref() == Some("DONE"))
    }
}

/// For an agent that was resumed or woken, the status that it had given, if any. A resume may be a
/// plain question. A wake excuses only an agent that had reported already: one that had merely
/// paused still owes its status.
fn earlier_status(inputs: &Inputs, contract: &Contract) -> Option<Option<String>> {
    let outline = &inputs.agent().fold.outline;
    if outline.run == 0 && !outline.woken {
        return None;
    }
    let (status, outcome) = match inputs.own_history().last::<AgentVerdict>() {
        Some(verdict) => (verdict.record.status, verdict.record.outcome),
        None => {
            let reading =
                contract.read(outline.earlier_report.as_deref().unwrap_or_default(), true);
            (reading.status, reading.outcome)
        }
    };
    (outcome.is_some() || !outline.woken).then_some(status)
}

fn read_report_file(inputs: &Inputs, named: &str) -> Result<String, FileProblem> {
    if inputs.is_replay() {
        return Err(FileProblem::Gone);
    }
    let path = locate(inputs, named);
    let written =
        files::regular(&path).map_err(|_| FileProblem::Missing)?.modified().map(files::millis);
    // File times come from a coarser clock than the transcript's, and on some disks are whole seconds.
    let predates = |(written, began): (u64, u64)| {
        written + if written.is_multiple_of(1000) { 2000 } else { 20 } < began
    };
    if written.ok().zip(inputs.agent().fold.outline.began).is_some_and(predates) {
        return Err(FileProblem::OlderThanRun);
    }
    files::read(&path, MAX_REPORT_FILE_BYTES).map(files::decode).map_err(FileProblem::Unreadable)
}

/// A relative path is taken from the agent's directory, or else from the project's.
fn locate(inputs: &Inputs, named: &str) -> PathBuf {
    if let Some((rest, home)) = named.strip_prefix("~/").zip(std::env::home_dir()) {
        return home.join(rest);
    }
    // On Windows, Git Bash and the host's own tools disagree on where `/tmp` is.
    let (named, cwd) = (Path::new(named), inputs.cwd());
    let places =
        [cwd.join(files::native(named)), cwd.join(named), inputs.project_dir().join(named)];
    places.iter().find(|path| path.exists()).unwrap_or(&places[0]).clone()
}
