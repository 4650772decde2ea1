//! The `lead-receipt` hook.

use std::process::ExitCode;

use gate_protocol::EventName;
use gate_runtime::Hook;

fn main() -> ExitCode {
    Hook {
        name: "lead-receipt",
        about: "Tells the lead what the hooks saw of each subagent.",
        main_event: EventName::PostToolUse,
        decide: gate_receipt::decide,
        command_line: None,
    }
    .main()
}
