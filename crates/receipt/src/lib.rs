//! `lead-receipt`: the lead cannot see what the hooks saw, so a few lines arrive with each report.
//!
//! A foreground agent's receipt goes with the Agent tool's result, and a background agent's with
//! its notification.

mod meanwhile;
mod render;
mod run;
mod scope;

use std::thread;
use std::time::Duration;

use gate_config::Check;
use gate_ledger::{Ended, Started};
use gate_protocol::{EventName, Notification, Tool};
use gate_runtime::{Context, Ruling};
use gate_transcript::Meta;
use gate_workflow::Launched;
use meanwhile::Meanwhile;
use render::Receipt;
use run::Run;

/// The host replaces a note of over 10,000 characters with a preview.
const MOST_CHARS: usize = 9_000;
/// The host writes out a transcript before a stop hook, and otherwise a tenth of a second late.
const TRANSCRIPT_LAG: Duration = Duration::from_millis(150);

/// Decides for `lead-receipt`.
pub fn decide(context: &Context) -> anyhow::Result<Vec<Ruling>> {
    let event = &context.event;
    let returned = |agent: Option<&str>, status: Option<&str>| {
        context.record(agent, &Launched::of(context));
        Vec::from_iter(agent.zip(status).and_then(|(id, it)| receipt(context, id, it, MOST_CHARS)))
    };
    Ok(match (event.name, event.tool, event.response("agentId")) {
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
            let receipt = |it: &Notification| receipt(context, it.task_id, it.status, room);
            notifications.iter().filter_map(receipt).collect()
        }
        _ => Vec::new(),
    })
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

/// The receipt, in about `room` characters, for an agent that has stopped with the host's `status`.
fn receipt(context: &Context, agent: &str, status: &str, room: usize) -> Option<Ruling> {
    // A background command's notification names no agent that the ledger knows.
    let history = context.history_of(agent);
    history.lines().next()?;
    context.record(Some(agent), &Ended {});
    let run = Run::latest(&history, status)?;
    let cut_short = run.stop.ending();
    let account = run.account.filter(|_| cut_short.is_none()).unwrap_or_else(|| {
        if cut_short.is_some() {
            thread::sleep(TRANSCRIPT_LAG);
        }
        let mut account = gate_validator::account_without_report(context, agent, &history);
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
