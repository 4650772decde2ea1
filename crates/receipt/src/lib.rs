//! `lead-receipt`: the lead cannot see what the hooks saw, so a few lines arrive with each report.
//!
//! A foreground agent's receipt goes with the Agent tool's result, and a background agent's with
//! its notification.

mod render;
mod run;
mod surroundings;

use gate_config::{Check, FILE_NAME};
use gate_protocol::{EventName, Notification, Tool, text};
use gate_runtime::{Context, Ruling};
use gate_workflow::Launched;
use gate_workflow::activity::Ended;
use render::Receipt;
use run::{Run, Stop};

/// Decides for `lead-receipt`.
pub fn decide(context: &Context) -> anyhow::Result<Vec<Ruling>> {
    let event = &context.event;
    Ok(match (event.name, event.tool, event.response("agentId")) {
        (EventName::PostToolUse, Tool::Agent, Some(agent)) => {
            context.record(Some(agent), &Launched::of(context));
            let finished = event.response("status").is_none_or(|status| status == "completed");
            Vec::from_iter(finished.then(|| receipt(context, agent, "completed")).flatten())
        }
        (EventName::UserPromptSubmit, ..) => {
            let notifications = Notification::all_in(event.prompt.as_deref().unwrap_or_default());
            notifications.iter().filter_map(|it| receipt(context, it.task_id, it.status)).collect()
        }
        _ => Vec::new(),
    })
}

/// The receipt for an agent that the host says has stopped with `status`.
fn receipt(context: &Context, agent: &str, status: &str) -> Option<Ruling> {
    // A background command's notification names no agent that the ledger knows.
    let history = context.history_of(agent);
    history.lines().next()?;
    context.record(Some(agent), &Ended {});
    let run = Run::latest(&history, status)?;
    let mut account = match run.account {
        Some(account) if run.stop == Stop::Reported => account,
        _ => gate_validator::account_without_report(context, agent),
    };
    if let Some(ending) = run.stop.ending() {
        account.ending = ending.into();
    } else if account.ending.is_empty() {
        account.ending = "ended".into();
    }

    let changed_config = account.changed.iter().find(|path| path.ends_with(FILE_NAME));
    let warning = changed_config
        .map(|path| format!("changed the gate's configuration, {}", text::name(path, 200)));
    if !context.enabled(Check::Receipt) {
        // Otherwise an agent could turn off the very line that would tell on it.
        return warning
            .map(|warning| Ruling::warning(Check::Receipt, format!("{} {warning}", account.who)));
    }
    let draft = context.take_draft(agent);
    let receipt = Receipt {
        remarks: warning
            .into_iter()
            .chain(surroundings::remarks(context, agent, &account))
            .collect(),
        findings: run.findings,
        draft,
        account,
    };
    receipt.render().map(|text| Ruling::note(Check::Receipt, text))
}
