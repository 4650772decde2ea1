//! The `lead-receipt` hook.

use std::process::ExitCode;

use gate::checks::receipt;
use gate::{Hook, recorders};
use gate_host::EventName;

static HOOK: Hook = Hook {
    name: "lead-receipt",
    about: "Tells the lead what the hooks saw of each subagent.",
    main_event: EventName::PostToolUse,
    checks: &[(&receipt::CHECK, receipt::check)],
    recorder: recorders::nothing,
    command_line: None,
};

fn main() -> ExitCode {
    HOOK.main()
}
