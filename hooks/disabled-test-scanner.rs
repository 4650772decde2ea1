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
        command_line: Some(|args| gate_scanner::cli::run(args, allowed)),
    }
    .main()
}

fn allowed(project: &std::path::Path) -> Vec<String> {
    let config = gate::config::Config::load(gate_base::files::config_dir().as_deref(), project);
    config.problems.iter().for_each(|problem| eprintln!("disabled-test-scanner: {problem}"));
    config.allow_disabled_tests
}
