//! The `task-completed-check` hook.

use std::process::ExitCode;

use gate::runtime::Hook;
use gate_host::EventName;

fn main() -> ExitCode {
    Hook {
        name: "task-completed-check",
        about: "Speaks up when a task completes under a placeholder, or after a failed review.",
        main_event: EventName::TaskCompleted,
        decide: gate::workflow::task::decide,
        command_line: None,
    }
    .main()
}
