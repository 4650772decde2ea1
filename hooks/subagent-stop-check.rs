//! The `subagent-stop-check` hook.

use std::process::ExitCode;

use gate::checks::empty_report;
use gate::{Hook, recorders};
use gate_host::EventName;

static HOOK: Hook = Hook {
    name: "subagent-stop-check",
    about: "Sends a subagent back when it ends with an empty report.",
    main_event: EventName::SubagentStop,
    checks: &[(&empty_report::CHECK, empty_report::check)],
    recorder: recorders::nothing,
    command_line: None,
};

fn main() -> ExitCode {
    HOOK.main()
}
