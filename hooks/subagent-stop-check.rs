//! The `subagent-stop-check` hook.

use std::process::ExitCode;

use gate::runtime::Hook;
use gate_host::EventName;

fn main() -> ExitCode {
    Hook {
        name: "subagent-stop-check",
        about: "Sends a subagent back when it ends with an empty report.",
        main_event: EventName::SubagentStop,
        decide: gate::report::decide,
        command_line: None,
    }
    .main()
}
