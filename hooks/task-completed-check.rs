//! The `task-completed-check` hook.

use std::process::ExitCode;

use gate_protocol::EventName;
use gate_runtime::Hook;

fn main() -> ExitCode {
    Hook {
        name: "task-completed-check",
        about: "Speaks up when a task completes under a placeholder, or after a failed review.",
        main_event: EventName::TaskCompleted,
        decide: gate_workflow::task::decide,
        command_line: None,
    }
    .main()
}
