//! The `lead-receipt` hook.

use std::process::ExitCode;

use gate::runtime::Hook;
use gate_host::EventName;

fn main() -> ExitCode {
    Hook {
        name: "lead-receipt",
        about: "Tells the lead what the hooks saw of each subagent.",
        main_event: EventName::PostToolUse,
        decide: gate::receipt::decide,
        command_line: None,
    }
    .main()
}
