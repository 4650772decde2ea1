//! The `disabled-test-scanner` hook.

use std::process::ExitCode;

use gate_protocol::EventName;
use gate_runtime::Hook;

fn main() -> ExitCode {
    Hook {
        name: "disabled-test-scanner",
        about: "Finds tests that were skipped, focused or stubbed, and who disabled them.",
        main_event: EventName::SubagentStop,
        decide: |context| {
            gate_workflow::activity::observe(context);
            gate_blame::decide(context)
        },
        command_line: Some(gate_scan_cli::run),
    }
    .main()
}
