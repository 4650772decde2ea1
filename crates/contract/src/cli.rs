//! `status-validator --report FILE --role ROLE`: checks one report by hand or in CI.

use std::ffi::OsString;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result};
use clap::{CommandFactory, Parser, ValueEnum};
use gate_config::Config;
use gate_protocol::{files, text};
use serde_json::json;

use crate::{Contract, Reading, Roles, report_file};

/// The largest report that is read.
pub const MAX_REPORT_BYTES: u64 = 4 << 20;

/// Nothing here tells whether the agent edited anything. One that asks before it starts is brief,
/// so a question in a longer report does not stand in for a status.
const MAX_QUESTION_BYTES: usize = 1000;

const NOT_VALID: u8 = 1;
/// The host reads exit code 2 as a block, so not even a usage error may give it.
const COULD_NOT_RUN: u8 = 3;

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
    Roles::new(&config)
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
    if let Some(named) = contract.duty.is_review().then(|| report_file(&report, None)).flatten() {
        let beside_reply = path.with_file_name(&named);
        let read = |path: &Path| files::read(path, MAX_REPORT_BYTES);
        match read(Path::new(&named)).or_else(|error| read(&beside_reply).map_err(|_| error)) {
            Ok(bytes) => report = String::from_utf8_lossy(&bytes).into_owned(),
            Err(error) => {
                let named = text::quote(&named, 200);
                let problem = format!("the reply points at {named}, which cannot be read: {error}");
                return Ok((Reading::default(), vec![problem]));
            }
        }
    }
    let reading = contract.read(&report, report.len() > MAX_QUESTION_BYTES);
    let problems = reading.problems.iter().map(ToString::to_string).collect();
    Ok((reading, problems))
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    /// Checks `reply.md` in a folder that has `files`.
    fn check_in(files: &[(&str, &[u8])], role: &str, format: Format) -> Result<(String, bool)> {
        let folder = tempfile::tempdir().unwrap();
        for (name, bytes) in files {
            fs::write(folder.path().join(name), bytes).unwrap();
        }
        let args = Args { report: folder.path().join("reply.md"), role: role.to_owned(), format };
        check(&args, &Roles::default())
    }

    #[test]
    fn json_has_the_status_the_outcome_and_the_problems() {
        for (report, json, valid) in [
            ("Status: DONE", r#"{"status":"DONE","outcome":"pass","problems":[]}"#, true),
            (
                "Which one?",
                r#"{"status":"NEEDS_CONTEXT","outcome":"needs-context","problems":[]}"#,
                true,
            ),
            (
                "",
                r#"{"status":null,"outcome":null,"problems":["the report states no status"]}"#,
                false,
            ),
        ] {
            let result = check_in(&[("reply.md", report.as_bytes())], "Implementer", Format::Json);
            assert_eq!(result.unwrap(), (json.to_owned(), valid));
        }
    }

    #[test]
    fn a_reply_that_points_at_a_file_is_judged_by_that_file() {
        let reply = ("reply.md", &b"the-review.md\nFindings written."[..]);
        let review = ("the-review.md", &b"Verdict: needs fixes"[..]);
        let (text, valid) = check_in(&[reply, review], "reviewer", Format::Text).unwrap();
        assert_eq!((&*text, valid), ("valid\nstatus: ISSUES_FOUND\noutcome: fail", true));
        let (text, valid) = check_in(&[reply], "reviewer", Format::Text).unwrap();
        assert!(
            !valid && text.contains("points at \"the-review.md\", which cannot be read"),
            "{text}"
        );
    }

    #[test]
    fn what_stops_it_is_named() {
        let huge = vec![b'a'; MAX_REPORT_BYTES as usize + 1];
        for (name, bytes, role, cause) in [
            ("other.md", &b"DONE"[..], "critic", "cannot read"),
            ("reply.md", &huge, "critic", "limit of 4 MiB"),
            ("reply.md", b"\xff\xfeD\0O\0N\0E\0", "critic", "not UTF-8"),
            ("reply.md", b"DONE", "judge", "unknown role \"judge\"; the roles are implementer, "),
        ] {
            let error = check_in(&[(name, bytes)], role, Format::Text).unwrap_err();
            assert!(format!("{error:#}").contains(cause), "{error:#}");
        }
    }

    #[test]
    fn a_usage_error_is_not_exit_code_two() {
        let args = ["status-validator", "--rol"].map(OsString::from);
        assert_eq!(run(args.into()), ExitCode::from(COULD_NOT_RUN));
    }
}
