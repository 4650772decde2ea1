//! The `task-completed-check` hook.

use std::process::ExitCode;

use gate::checks::{placeholder_task, task_review};
use gate::{Hook, recorders};
use gate_host::EventName;

static HOOK: Hook = Hook {
    name: "task-completed-check",
    about: "Speaks up when a task completes under a placeholder, or after a failed review.",
    main_event: EventName::TaskCompleted,
    checks: &[
        (&placeholder_task::CHECK, placeholder_task::check),
        (&task_review::CHECK, task_review::check),
    ],
    recorder: recorders::nothing,
    command_line: None,
};

fn main() -> ExitCode {
    HOOK.main()
}
