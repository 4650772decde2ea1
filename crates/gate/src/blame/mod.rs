//! The `disabled-tests` check: which disabled tests are new, and whether this agent wrote them.
//!
//! The two questions are kept apart. A baseline from the agent's start finds what is new
//! ([`survey`]). Only the agent's own calls can show who wrote it ([`author`]), so whatever a
//! sibling, the lead or a merge brought in never blocks.

mod author;
mod baseline;
mod command;
mod deeds;
mod edit;
mod excuse;
mod marker;
mod project;
mod records;
mod replay;
mod rulings;
mod sightings;
mod stop;
mod survey;
mod words;

use crate::config::Check;
use crate::runtime::{Context, Ruling};
use gate_host::{EventName, Tool};

const CHECK: Check = Check::DisabledTests;

/// Rules on a subagent's start, an edit or a report. Other events get no ruling.
pub fn decide(context: &Context) -> anyhow::Result<Vec<Ruling>> {
    let event = &context.event;
    if event.is_internal() || !context.enabled(CHECK) {
        return Ok(Vec::new());
    }
    Ok(match event.name {
        EventName::SubagentStart => {
            baseline::take(context);
            Vec::new()
        }
        EventName::PostToolUse if event.tool == Tool::Edit => edit::observe(context),
        _ => stop::judge(context),
    })
}
