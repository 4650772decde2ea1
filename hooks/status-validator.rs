//! The `status-validator` hook.

use std::process::ExitCode;

use gate::checks::{evidence, status};
use gate::{Hook, recorders};
use gate_host::EventName;

static HOOK: Hook = Hook {
    name: "status-validator",
    about: "Holds a subagent's report against its contract and its own transcript.",
    main_event: EventName::SubagentStop,
    checks: &[(&status::CHECK, status::check), (&evidence::CHECK, evidence::check)],
    recorder: recorders::reports,
    command_line: Some(gate::report_cli::run),
};

fn main() -> ExitCode {
    HOOK.main()
}
