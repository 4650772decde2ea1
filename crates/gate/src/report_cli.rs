//! `status-validator --report FILE --role ROLE`: checks one report by hand or in CI.

use std::ffi::OsString;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use crate::config::Config;
use anyhow::{Context, Result};
use clap::{CommandFactory, Parser, ValueEnum};
use gate_base::{COULD_NOT_RUN, files, text};
use serde_json::json;

use gate_prose::tells_of_work;
use gate_prose::{Contract, Reading, Roles, report_file};

/// The largest report that is read.
pub const MAX_REPORT_BYTES: u64 = 4 << 20;

const NOT_VALID: u8 = 1;

/// Checks a subagent's report against the contract of its role.
#[derive(Parser)]
#[command(
    name = "status-validator",
    version,
    after_help = "Exit status: 0 valid, 1 not valid, 3 could not run.\n\
        With no arguments it is a hook, and reads one JSON event on stdin."
)]
struct Args {
    /// The report, as Markdown or plain text of at most 4 MiB; `-` for stdin
    #[arg(long, value_name = "FILE")]
    report: PathBuf,
    /// implementer, spec-reviewer, quality-reviewer, reviewer, executor, critic, or a configured role
    #[arg(long)]
    role: String,
    /// How to print the result
    #[arg(long, value_enum, default_value_t = Format::Text, ignore_case = true)]
    format: Format,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Text,
    Json,
}

/// The command line's definition, for help and shell completions.
pub fn command() -> clap::Command {
    Args::command()
}

/// Runs the command. `args` begin with the program's name.
pub fn run(args: Vec<OsString>) -> ExitCode {
    // A closed pipe must not change the exit code, so errors in printing are dropped.
    match Args::try_parse_from(args).map(|args| check(&args, &roles())) {
        Ok(Ok((output, valid))) => {
            let _ = writeln!(io::stdout(), "{output}");
            ExitCode::from(if valid { 0 } else { NOT_VALID })
        }
        Ok(Err(error)) => {
            let _ = writeln!(io::stderr(), "status-validator: {error:#}");
            ExitCode::from(COULD_NOT_RUN)
        }
        Err(usage) => {
            let _ = usage.print();
            ExitCode::from(if usage.use_stderr() { COULD_NOT_RUN } else { 0 })
        }
    }
}

/// What to print, and whether the report is valid.
fn check(args: &Args, roles: &Roles) -> Result<(String, bool)> {
    let contract = roles.by_name(&args.role).with_context(|| {
        let known: Vec<_> = roles.names().collect();
        format!("unknown role {}; the roles are {}", text::quote(&args.role, 40), known.join(", "))
    })?;
    let (reading, problems) = judge(&contract, &args.report)?;
    let outcome = json!(reading.outcome);
    let output = match args.format {
        Format::Json => {
            let (status, problems) = (json!(reading.status), json!(problems));
            format!(r#"{{"status":{status},"outcome":{outcome},"problems":{problems}}}"#)
        }
        Format::Text => {
            let mut lines = vec![
                if problems.is_empty() { "valid" } else { "not valid" }.to_owned(),
                format!("status: {}", reading.status.as_deref().unwrap_or("none")),
                format!("outcome: {}", outcome.as_str().unwrap_or("none")),
            ];
            lines.extend(problems.iter().map(|problem| format!("problem: {problem}")));
            lines.extend(reading.is_incomplete().then(|| format!("wanted: {}", contract.wanted())));
            lines.join("\n")
        }
    };
    Ok((output, problems.is_empty()))
}

/// The roles that the user and the current project have.
fn roles() -> Roles {
    let project = files::path_from_env("CLAUDE_PROJECT_DIR").unwrap_or_else(|| ".".into());
    let config = Config::load(files::config_dir().as_deref(), &project);
    for problem in &config.problems {
        let _ = writeln!(io::stderr(), "status-validator: {problem}");
    }
    Roles::new(&config.roles)
}

/// Reads the report at `path`, or the file that it points at, and words its problems.
fn judge(contract: &Contract, path: &Path) -> Result<(Reading, Vec<String>)> {
    let bytes = if path == Path::new("-") {
        files::read_stream(io::stdin().lock(), MAX_REPORT_BYTES).context("cannot read stdin")?
    } else {
        // As a stream, so that a pipe from `<(command)` will do.
        let bytes =
            std::fs::File::open(path).and_then(|file| files::read_stream(file, MAX_REPORT_BYTES));
        bytes.with_context(|| format!("cannot read {}", path.display()))?
    };
    anyhow::ensure!(!bytes.contains(&0), "{} is not UTF-8 text; save it as UTF-8", path.display());
    let mut report = String::from_utf8_lossy(&bytes).into_owned();
    if let Some(named) = contract.may_file_report().then(|| report_file(&report, None)).flatten() {
        let beside_reply = path.with_file_name(&named);
        let read = |path: &Path| files::read(path, MAX_REPORT_BYTES);
        match read(&files::native(Path::new(&named)))
            .or_else(|error| read(&beside_reply).map_err(|_| error))
        {
            Ok(bytes) => report = files::decode(bytes),
            Err(error) => {
                let named = text::quote(&named, 200);
                let problem = format!("the reply points at {named}, which cannot be read: {error}");
                return Ok((Reading::default(), vec![problem]));
            }
        }
    }
    // With no transcript, only the report can show that its agent edited something.
    let reading = contract.read(&report, tells_of_work(&report));
    let problems = reading.problems.iter().map(ToString::to_string).collect();
    Ok((reading, problems))
}
