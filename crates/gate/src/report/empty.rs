//! The `empty-report` check: a subagent must say something when it ends.

use crate::config::Check::EmptyReport;
use crate::runtime::{Context, Ruling};
use gate_base::text::is_blank;

use crate::report::{Report, Unread};

/// Decides for `subagent-stop-check`.
pub fn decide(context: &Context) -> anyhow::Result<Vec<Ruling>> {
    let event = &context.event;
    let said = event.report_text();
    // Words in the event settle it, unless a retry may be repeating the message before it.
    if event.is_report() && !event.stop_hook_active && said.is_some_and(|text| !is_blank(text)) {
        return Ok(vec![present()]);
    }
    let report = Report::gather(context, |_| {});
    Ok(report.map(|report| judge(&report, said.is_some())).into_iter().collect())
}

fn judge(report: &Report, event_has_message: bool) -> Ruling {
    if !is_blank(&report.text) {
        return present();
    }
    // The message is also absent after structured output, and only the transcript can tell.
    let doubt = match &report.agent.extent {
        Err(Unread::Failed(cause)) => Some(cause.as_str()),
        Ok(extent) if extent.cut => Some("the transcript's last line is cut"),
        Ok(extent) if extent.messages == 0 => Some("the transcript holds no message"),
        Ok(_) | Err(Unread::NotNamed) => None,
    };
    match doubt.filter(|_| !event_has_message) {
        Some(cause) => Ruling::unchecked(EmptyReport, cause),
        None => Ruling::block(
            EmptyReport,
            "the report is empty",
            "Say what you did and found. If you could not finish, say BLOCKED or NEEDS_CONTEXT \
             and why.",
        ),
    }
}

fn present() -> Ruling {
    Ruling::pass(EmptyReport, "the report is not empty")
}
