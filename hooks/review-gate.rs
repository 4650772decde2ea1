//! The `review-gate` hook.

use std::process::ExitCode;

use gate::runtime::Hook;
use gate_host::EventName;

fn main() -> ExitCode {
    Hook {
        name: "review-gate",
        about: "Keeps reviews in order, reviewers read-only and the lead's handoff honest.",
        main_event: EventName::PreToolUse,
        decide: gate::workflow::decide,
        command_line: None,
    }
    .main()
}
