//! What the user is shown when the lead ends its turn.

use gate_base::text;

use crate::config::FILE_NAME;
use crate::{Check, Finding, Inputs, Level, Moment, Output};

pub static CHECK: Check = Check {
    name: "lead-turn",
    default: Level::Block,
    moments: &[Moment::LeadStop],
    description: "The lead's last message contradicts its turn, or leaves out what is open.",
};

pub fn check(inputs: &Inputs) -> Output {
    announce_lowered_checks(inputs)
}

/// A project's configuration comes with the repository, so the user may never have seen it.
fn announce_lowered_checks(inputs: &Inputs) -> Output {
    let config = inputs.config();
    if config.lowered.is_empty() {
        return Output::default();
    }
    let levels =
        config.lowered.iter().map(|it| format!("{} to {}", it.name, config.level(it).name()));
    let warning =
        format!("this project's .claude/{FILE_NAME} lowers {}", text::list(levels, usize::MAX));
    Output { once: Some(warning.clone()), ..Finding::Warning(warning).into() }
}
