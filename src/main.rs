//! The `subagent-gate` command.

use std::io::{self, ErrorKind, Write};
use std::process::ExitCode;

use clap::{CommandFactory, Parser};
use clap_complete::Shell;
use gate_base::COULD_NOT_RUN;

/// Install and look after the Claude Code hooks that make a subagent's DONE mean something
#[derive(Parser)]
#[command(name = "subagent-gate", version)]
enum Cli {
    /// Add the hooks, agents, rule and skills to Claude Code's config directory
    Install(gate_installer::InstallArgs),
    /// Remove what `install` added
    Uninstall(gate_installer::UninstallArgs),
    /// Try each hook as it is registered, and say how to fix what is wrong
    Doctor(gate_installer::DoctorArgs),
    /// Show what a session's agents did, and what is still open
    Summary(gate_admin::summary::SummaryArgs),
    /// Show recent blocks and notes, and totals for each check
    Log(gate_admin::log::LogArgs),
    /// Show what the checks would have made of past transcripts; changes nothing
    Replay(gate_admin::replay::ReplayArgs),
    /// Print shell completions for this command and the two command-line checkers
    Completions { shell: Shell },
    /// Print the JSON Schema of subagent-gate.toml
    Schema,
    /// The plugin's SessionStart hook
    #[command(hide = true)]
    SessionStart,
}

fn main() -> ExitCode {
    gate_base::panic::exit_after(|| COULD_NOT_RUN);
    let cli = match Cli::try_parse() {
        Ok(cli) => cli,
        Err(error) => {
            // clap would exit with 2, which the host reads as a block.
            let _ = error.print();
            return ExitCode::from(if error.use_stderr() { COULD_NOT_RUN } else { 0 });
        }
    };
    run(cli).unwrap_or_else(|error| {
        let closed = |cause: &io::Error| cause.kind() == ErrorKind::BrokenPipe;
        if error.downcast_ref().is_some_and(closed) {
            return ExitCode::SUCCESS;
        }
        let _ = writeln!(io::stderr(), "subagent-gate: {error:#}");
        ExitCode::from(COULD_NOT_RUN)
    })
}

fn run(cli: Cli) -> anyhow::Result<ExitCode> {
    let output = match cli {
        Cli::Install(args) => return gate_installer::install(args),
        Cli::Uninstall(args) => return gate_installer::uninstall(args),
        Cli::Doctor(args) => return gate_installer::doctor(args),
        Cli::Summary(args) => return gate_admin::summary::run(&args),
        Cli::Log(args) => gate_admin::log::show(&args)?,
        Cli::Replay(args) => gate_admin::replay::show(&args)?,
        Cli::Completions { shell } => completions(shell),
        Cli::SessionStart => gate_installer::session_start(),
        Cli::Schema => gate::config::schema(),
    };
    io::stdout().write_all(output.as_bytes())?;
    Ok(ExitCode::SUCCESS)
}

fn completions(shell: Shell) -> String {
    let mut script = Vec::new();
    for mut command in [Cli::command(), gate::report_cli::command(), gate_scanner::cli::command()] {
        let name = command.get_name().to_owned();
        clap_complete::generate(shell, &mut command, name, &mut script);
    }
    String::from_utf8_lossy(&script).into_owned()
}
