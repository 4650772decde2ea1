//! The checks on how work moves between agents: `review-gate` and `task-completed-check`.
//!
//! They decide from verdicts in the ledger, never from which agents merely ran.

pub mod activity;
mod dispatch;
mod fan_out;
mod handoff;
mod read_only;
mod reviews;
pub mod task;
mod turns;
mod unreviewed;

use crate::runtime::{Context, Ruling};
pub use fan_out::Launched;
use gate_host::{EventName, Tool};

/// Decides for `review-gate`.
pub fn decide(context: &Context) -> anyhow::Result<Vec<Ruling>> {
    let event = &context.event;
    Ok(match (event.name, event.tool) {
        _ if event.is_internal() => Vec::new(),
        (EventName::PreToolUse, Tool::Agent) => dispatch::decide(context),
        (EventName::PreToolUse, Tool::Edit) => Vec::from_iter(read_only::edit(context)),
        (EventName::PreToolUse, Tool::Bash) => {
            let script = gate_shell::parse(event.input("command").unwrap_or_default());
            let denial = read_only::shell(context, &script);
            if denial.is_none() {
                activity::touch(context, script.written_files());
            }
            Vec::from_iter(denial)
        }
        (EventName::Stop, _) => {
            fan_out::call_the_roll(context);
            let unreviewed = unreviewed::decide(context);
            handoff::decide(context).into_iter().chain(unreviewed).collect()
        }
        _ => Vec::new(),
    })
}

/// The words of `text` in lower case, for matching phrases whatever the markup around them.
fn words(text: &str) -> Vec<String> {
    let words = text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    words.map(str::to_lowercase).collect()
}
