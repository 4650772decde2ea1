//! `lead-receipt`: the lead cannot see what the hooks saw, so a few lines arrive with each report.
//!
//! A foreground agent's receipt goes with the Agent tool's result, and a background agent's with
//! its notification.

mod meanwhile;
mod render;
mod run;
mod scope;

use std::collections::BTreeSet;
use std::thread;
use std::time::Duration;

use crate::config::Check;
use crate::ledger::{Decision, Effect, Ended, History, Member, Started};
use crate::runtime::{Context, Ruling};
use crate::workflow::Launched;
use gate_host::transcript::Meta;
use gate_host::{EventName, Notification, Tool};
use meanwhile::Meanwhile;
use render::Receipt;
use run::Run;

/// The host replaces a note of over 10,000 characters with a preview.
const MOST_CHARS: usize = 9_000;
const MOST_MEMBERS: usize = 10;
/// The host writes out a transcript before a stop hook, and otherwise a tenth of a second late.
const TRANSCRIPT_LAG: Duration = Duration::from_millis(150);

/// Decides for `lead-receipt`.
pub fn decide(context: &Context) -> anyhow::Result<Vec<Ruling>> {
    let event = &context.event;
    let returned = |agent: Option<&str>, status: Option<&str>| {
        context.record(agent, &Launched::of(context));
        agent.zip(status).map(|(id, status)| stopped(context, id, status, MOST_CHARS))
    };
    let rulings = match (event.name, event.tool, event.response("agentId")) {
        (EventName::PostToolUse, Tool::Agent, Some(agent)) => {
            let finished = event.response("status").is_none_or(|status| status == "completed");
            returned(Some(agent), finished.then_some("completed"))
        }
        (EventName::PostToolUseFailure, Tool::Agent, _) => {
            returned(agent_of_call(context).as_deref(), Some("failed"))
        }
        (EventName::UserPromptSubmit, ..) => {
            let notifications = Notification::all_in(event.prompt.as_deref().unwrap_or_default());
            let room = MOST_CHARS / notifications.len().max(1);
            let rulings = |it: &Notification| stopped(context, it.task_id, it.status, room);
            Some(notifications.iter().flat_map(rulings).collect())
        }
        _ => None,
    };
    Ok(rulings.unwrap_or_default())
}

/// The receipts, in about `room` characters, for a task that has stopped with the host's `status`.
fn stopped(context: &Context, task: &str, status: &str, room: usize) -> Vec<Ruling> {
    let history = context.history_of(task);
    let members: BTreeSet<_> = history.all::<Member>().map(|it| it.record.id).collect();
    if members.is_empty() {
        return Vec::from_iter(receipt(context, task, &history, status, room));
    }
    // A workflow can have hundreds of agents, so only those that left something open get one.
    let is_open = |it: &Decision| it.entries.iter().any(|entry| entry.effect == Effect::Open);
    let decisions = context.history(|line| line.is::<Decision>() && members.contains(line.agent));
    let open: BTreeSet<_> =
        decisions.all::<Decision>().filter(|it| is_open(it)).map(|it| it.agent).collect();
    let room = room / open.len().clamp(1, MOST_MEMBERS);
    let receipt = |id: &String| receipt(context, id, &context.history_of(id), "completed", room);
    open.iter().filter_map(receipt).take(MOST_MEMBERS).collect()
}

/// A failed call does not name its agent, but the agent's meta file names the call.
fn agent_of_call(context: &Context) -> Option<String> {
    const MOST_CANDIDATES: usize = 100;
    let call = context.event.tool_use_id.as_ref()?;
    let starts = context.history(|line| line.is::<Started>());
    let mut agents = starts.lines().rev().take(MOST_CANDIDATES).map(|line| line.agent);
    agents.find(|agent| meta_of(context, agent).tool_use_id.as_ref() == Some(call)).map(Into::into)
}

fn meta_of(context: &Context, agent: &str) -> Meta {
    context.event.transcript_of(agent).and_then(|path| Meta::beside(&path)).unwrap_or_default()
}

fn receipt(
    context: &Context,
    agent: &str,
    history: &History,
    status: &str,
    room: usize,
) -> Option<Ruling> {
    // A background command's notification names no agent that the ledger knows.
    history.lines().next()?;
    context.record(Some(agent), &Ended {});
    let run = Run::latest(history, status)?;
    let cut_short = run.stop.ending();
    let account = run.account.filter(|_| cut_short.is_none()).unwrap_or_else(|| {
        if cut_short.is_some() {
            thread::sleep(TRANSCRIPT_LAG);
        }
        let mut account = crate::validator::account_without_report(context, agent, history);
        account.ending = cut_short.unwrap_or("ended").into();
        account
    });

    let meanwhile = Meanwhile::read(context, agent, &account);
    let reconfigured = meanwhile.reconfigured();
    let draft = context.take_draft(agent);
    if !context.enabled(Check::Receipt) {
        // Otherwise an agent could turn off the very line that would tell on it.
        let warning = format!("{}: {}", account.who, reconfigured?);
        return Some(Ruling::warning(Check::Receipt, warning));
    }
    let receipt = Receipt {
        account: &account,
        delegated: meanwhile.delegated(),
        remarks: (reconfigured.into_iter().chain(scope::remark(&account)))
            .chain(meanwhile.overlaps())
            .chain(meanwhile.left_by_subagents())
            .collect(),
        findings: run.findings,
        draft,
    };
    receipt.render(room).map(|text| Ruling::note(Check::Receipt, text))
}
