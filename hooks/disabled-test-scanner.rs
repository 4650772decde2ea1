//! The `disabled-test-scanner` hook.

use std::process::ExitCode;

use gate::runtime::Hook;
use gate_host::EventName;

fn main() -> ExitCode {
    Hook {
        name: "disabled-test-scanner",
        about: "Finds tests that were skipped, focused or stubbed, and who disabled them.",
        main_event: EventName::SubagentStop,
        decide: |context| {
            gate::workflow::activity::observe(context);
            gate::blame::decide(context)
        },
        command_line: Some(gate::scanner_cli::run),
    }
    .main()
}
