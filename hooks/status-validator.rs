//! The `status-validator` hook.

use std::process::ExitCode;

use gate::runtime::Hook;
use gate_host::EventName;

fn main() -> ExitCode {
    Hook {
        name: "status-validator",
        about: "Holds a subagent's report against its contract and its own transcript.",
        main_event: EventName::SubagentStop,
        decide: gate::validator::decide,
        command_line: Some(gate::report_cli::run),
    }
    .main()
}
