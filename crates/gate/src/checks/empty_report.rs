//! A subagent must say something when it ends.

use gate_base::text::is_blank;

use crate::agent::Unread;
use crate::item::Fact;
use crate::{Check, Finding, Inputs, Level, Moment, Output};

pub static CHECK: Check = Check {
    name: "empty-report",
    default: Level::Block,
    moments: &[Moment::Report],
    description: "A subagent ends with nothing said.",
};

pub fn check(inputs: &Inputs) -> Output {
    let present = || Finding::pass("the report is not empty").into();
    let said = inputs.event.report_text();
    // Words in the event settle it, unless a retry may be repeating the message before it.
    if !inputs.event.stop_hook_active && said.is_some_and(|text| !is_blank(text)) {
        return present();
    }
    let Some(report) = inputs.report() else { return Output::default() };
    if !is_blank(report) {
        return present();
    }
    // The message is also absent after structured output, and only the transcript can tell.
    let doubt = match &inputs.agent().extent {
        Err(Unread::Failed(cause)) => Some(cause.as_str()),
        Ok(extent) if extent.cut => Some("the transcript's last line is cut"),
        Ok(extent) if extent.messages == 0 => Some("the transcript holds no message"),
        Ok(_) | Err(Unread::NotNamed) => None,
    };
    Output::from(match doubt.filter(|_| said.is_none()) {
        Some(cause) => Finding::unchecked(cause),
        None => Finding::sends_back(
            Fact::Status { problem: "the report is empty".into() },
            "Say what you did and found. If you could not finish, say BLOCKED or NEEDS_CONTEXT and why.",
        ),
    })
}
