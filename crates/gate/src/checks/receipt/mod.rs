//! The lead cannot see what the hooks saw, so a few lines arrive with each report.
//!
//! A foreground agent's receipt goes with the Agent tool's result, and a background agent's with
//! its notification.

mod others;
mod render;
mod since_heard;
pub(crate) mod teammates;

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::thread;
use std::time::Duration;

use gate_base::{files, globs, sort};
use gate_host::{EventName, Notification};
use others::Others;
use render::Receipt;
use since_heard::SinceHeard;

use super::{fan_out, review_facts};
use crate::enforce::DRAFT;
use crate::item::{Fact, Item};
use crate::ledger::{
    AgentVerdict, Decision, Effect, Ended, Ending, History, Launched, Member, Run, SplitPane,
    Started,
};
use crate::report::Status;
use crate::{Agent, Check, Finding, Inputs, Level, Moment, Output, agent, changes, recorders};

pub static CHECK: Check = Check {
    name: "receipt",
    default: Level::Note,
    moments: &[
        Moment::AgentReturn,
        Moment::BeforeDispatch,
        Moment::BeforeEdit,
        Moment::BeforeCommand,
    ],
    description: "Tells the lead what the hooks saw of each subagent. Never blocks.",
};

/// The host replaces a note of over 10,000 characters with a preview.
const MOST_CHARS: usize = 9_000;
const MOST_MEMBERS: usize = 10;
/// The host writes out a transcript before a stop hook, and otherwise a tenth of a second late.
const TRANSCRIPT_LAG: Duration = Duration::from_millis(150);

/// For the hook that runs before the lead's calls.
pub fn of_teammates(inputs: &Inputs) -> Output {
    teammates::receipts(inputs)
}

pub fn check(inputs: &Inputs) -> Output {
    if inputs.moment != Some(Moment::AgentReturn) {
        return Output::default();
    }
    let (event, mut output) = (&inputs.event, teammates::receipts(inputs));
    if event.name == EventName::UserPromptSubmit {
        let notifications = Notification::all_in(event.prompt.as_deref().unwrap_or_default());
        for news in &notifications {
            stopped(
                inputs,
                news.task_id,
                news.status,
                MOST_CHARS / notifications.len(),
                &mut output,
            );
        }
        return output;
    }
    let response = event.tool_response.clone().unwrap_or_default();
    if response.is_splitpane == Some(true) {
        output.record(None, SplitPane { reviews: review_facts::is_for_a_reviewer(inputs) });
    }
    let (agent, status) = match event.name {
        EventName::PostToolUseFailure => (agent_of_call(inputs), "failed"),
        _ if response.agent_id.is_none() => return output,
        _ => (response.agent_id, response.status.as_deref().unwrap_or("completed")),
    };
    let call = event.tool_use_id.clone().unwrap_or_default();
    output.record(agent.as_deref(), Launched { call, heavy: fan_out::is_heavy(inputs) });
    if let Some(agent) = agent.filter(|_| matches!(status, "completed" | "failed")) {
        stopped(inputs, &agent, status, MOST_CHARS, &mut output);
    }
    output
}

/// Adds the receipts, in about `room` characters, for a task that has stopped with the host's `status`.
fn stopped(inputs: &Inputs, task: &str, status: &str, room: usize, output: &mut Output) {
    let history = inputs.history_of(Some(task));
    let members: HashSet<_> = history.all::<Member>().map(|it| it.record.id).collect();
    if members.is_empty() {
        return receipt(inputs, task, &history, status, room, output);
    }
    // A workflow can have hundreds of agents, so only those that left a block unrepaired get one.
    let is_open = |it: &Decision| it.entries.iter().any(|entry| entry.effect == Effect::Open);
    let decisions = inputs.history(|line| line.is::<Decision>() && members.contains(line.agent));
    let open =
        sort::distinct(decisions.all::<Decision>().filter(|it| is_open(it)).map(|it| it.agent));
    let room = room / open.len().clamp(1, MOST_MEMBERS);
    for id in open.iter().take(MOST_MEMBERS) {
        receipt(inputs, id, &inputs.history_of(Some(id)), "completed", room, output);
    }
    members.iter().for_each(|id| output.clear(Some(id)));
}

/// A failed call does not name its agent, but the agent's meta file names the call.
fn agent_of_call(inputs: &Inputs) -> Option<String> {
    const MOST_CANDIDATES: usize = 100;
    let call = inputs.event.tool_use_id.as_ref()?;
    let starts = inputs.history(|line| line.is::<Started>());
    let mut agents = starts.lines().rev().take(MOST_CANDIDATES).map(|line| line.agent);
    agents.find(|id| agent::meta_of(inputs, id).tool_use_id.as_ref() == Some(call)).map(Into::into)
}

fn receipt(
    inputs: &Inputs,
    id: &str,
    history: &History,
    status: &str,
    room: usize,
    output: &mut Output,
) {
    // A background command's notification names no agent that the ledger knows.
    if history.lines().next().is_none() {
        return;
    }
    let since = SinceHeard::read(history);
    let Some(ending) = since.ending(status) else {
        return output.record(Some(id), Ended::default());
    };
    let mut items = Vec::new();
    let run = match (since.run.clone(), &ending) {
        (Some(run), Ending::Finished) => run,
        _ => {
            let run = run_without_report(inputs, id, ending, output);
            // Whoever stops an agent knows of it, and one that changed nothing has left nothing.
            let killed = run.ending == Ending::Killed;
            let is_harmless =
                killed && run.calls.is_some() && run.work().next().is_none() && run.duty.is_none();
            if run.ending != Ending::Finished && !is_harmless {
                items.push(Item::new(Fact::Unfinished { killed }, false));
            }
            run
        }
    };
    let others = Others::read(inputs, id, &run, since.reported_at);
    let tampering = others.tampering(since.started.as_ref());
    items.extend(outside_scope(&run).map(|fact| Item::new(fact, false)));

    let receipt = Receipt {
        run: &run,
        delegated: others.delegated(),
        remarks: (tampering.iter().cloned().chain(others.overlaps()))
            .chain(others.left_by_subagents())
            .collect(),
        items: &items,
        entries: since.entries(&run.ending),
        draft: inputs.store(Some(id)).and_then(|store| store.get(DRAFT)).map(files::decode),
    };
    output.findings.extend(receipt.render(room).map(Finding::Note));
    // Whatever the level, or an agent could turn off the very line that would tell on it.
    output.findings.extend(tampering.map(|what| {
        let words = format!("{}: {what}", run.who);
        if inputs.is_enabled(&CHECK) { Finding::Alert(words) } else { Finding::Warning(words) }
    }));
    output.record(Some(id), Ended { items });
    if !since.is_working() || run.ending == Ending::Killed || run.ending == Ending::CutOff {
        output.clear(Some(id));
    }
}

/// What an agent that gave no report had done. Edits that it leaves behind still want a review.
fn run_without_report(inputs: &Inputs, id: &str, ending: Ending, output: &mut Output) -> Run {
    let event = &inputs.event;
    if ending != Ending::Finished {
        thread::sleep(TRANSCRIPT_LAG);
    }
    let answered = event.tool_response.as_ref().and_then(|it| it.agent_type.as_deref());
    let agent_type = answered.or(event.tool_input.subagent_type.as_deref());
    let agent = Agent::read(inputs, agent_type, event.transcript_of(id).as_deref());
    let activity = changes::complete(inputs, Some(id), &agent);
    let run = Run { ending, ..recorders::run(inputs, &agent, &activity) };
    let verdict = recorders::verdict(inputs, &agent, &Status::default(), &run);
    output.record(Some(id), run.clone());
    if verdict.edited {
        output.record(Some(id), AgentVerdict { unfinished: true, ..verdict });
    }
    run
}

/// The edits outside the `files:` lines of the agent's brief.
fn outside_scope(run: &Run) -> Option<Fact> {
    // Prompts also say `Files: the uploader and its tests`, or `Files: see below`.
    let has_extension = |it: &str| {
        it.rsplit_once('.').is_some_and(|(_, end)| !end.is_empty() && !end.contains(' '))
    };
    run.allowed
        .iter()
        .find(|it| it.contains(['/', '*']) || has_extension(it) || run.cwd.join(it).exists())?;
    let allows = |path: &Path| globs::cover(&run.allowed, &files::slashed(path));
    let outside = |file: PathBuf| {
        let bases = [&*run.cwd, &run.root, Path::new("")];
        let is_allowed =
            bases.into_iter().filter_map(|base| file.strip_prefix(base).ok()).any(allows);
        file.strip_prefix(&run.root).ok().filter(|_| !is_allowed).map(files::slashed)
    };
    let files: Vec<_> = run.work().filter_map(outside).collect();
    (!files.is_empty()).then_some(Fact::Scope { files })
}
