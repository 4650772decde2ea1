//! The `disabled-test-scanner` hook.

use std::process::ExitCode;

use gate::checks::{disabled_tests, evidence, lead_turn};
use gate::{Hook, recorders};
use gate_host::EventName;

static HOOK: Hook = Hook {
    name: "disabled-test-scanner",
    about: "Finds tests that were skipped, focused or stubbed, and who disabled them.",
    main_event: EventName::SubagentStop,
    checks: &[
        (&disabled_tests::CHECK, disabled_tests::check),
        (&evidence::CHECK, evidence::announce),
        (&lead_turn::CHECK, lead_turn::check),
    ],
    recorder: recorders::starts_and_edits,
    command_line: Some(gate::scanner_cli::run),
};

fn main() -> ExitCode {
    HOOK.main()
}
