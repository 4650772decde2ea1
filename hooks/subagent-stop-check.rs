//! The `subagent-stop-check` hook.

use std::process::ExitCode;

use gate_protocol::EventName;
use gate_runtime::Hook;

fn main() -> ExitCode {
    Hook {
        name: "subagent-stop-check",
        about: "Sends a subagent back when it ends with an empty report.",
        main_event: EventName::SubagentStop,
        decide: gate_report::decide,
        command_line: None,
    }
    .main()
}
