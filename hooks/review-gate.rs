//! The `review-gate` hook.

use std::process::ExitCode;

use gate_protocol::EventName;
use gate_runtime::Hook;

fn main() -> ExitCode {
    Hook {
        name: "review-gate",
        about: "Keeps reviews in order, reviewers read-only and the lead's handoff honest.",
        main_event: EventName::PreToolUse,
        decide: gate_workflow::decide,
        command_line: None,
    }
    .main()
}
