//! The `status-validator` hook.

use std::process::ExitCode;

use gate_protocol::EventName;
use gate_runtime::Hook;

fn main() -> ExitCode {
    Hook {
        name: "status-validator",
        about: "Holds a subagent's report against its contract and its own transcript.",
        main_event: EventName::SubagentStop,
        decide: gate_validator::decide,
        command_line: Some(gate_contract::cli::run),
    }
    .main()
}
