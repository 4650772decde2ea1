//! What a call's exit status says about its tests, where no summary is to be seen.
//!
//! Most failures without a summary are no test failures: the runner never got as far as the tests.

use crate::Command;

use crate::runners::RunResult;
use crate::runners::purpose::Job;

/// Signs, in lower case, that something other than a test failed.
#[rustfmt::skip]
const NOT_THE_TESTS: &[&str] = &[
    // Nothing to run.
    "command not found", ": not found", "\" not found", "no such file or directory", "enoent",
    "permission denied", "is not recognized as", "no module named", "cannot find ", "not installed",
    "missing script", "no rule to make target", "no targets specified",
    "does not contain recipe", "could not determine executable", "failed to spawn",
    "no such command", "could not open input file", "could not find ", "go.mod", "no tasks defined",
    "not found in root project", "did not match any", "no test target named", "[setup failed]",
    // No place to run it.
    "docker daemon", "is not running", "no such container", "java_home", "could not resolve",
    "failed to download", "executable doesn't exist", "address already in use",
    // A bad command line.
    "usage:", "unrecognized ", "unknown option", "unexpected argument", "directory not found",
    "flag provided but not defined",
    // Stopped.
    "timed out after", "terminated", "killed", "interrupt", "no space left",
    // A linter, a type checker or a formatter that a test task runs first.
    " problem (", " problems (", "error ts", "would reformat", "diff in ", "code style issues",
    " fixable with ", " offense", "clippy", " issues:", " (checked ", "checkstyle", "lint] error",
    "format violations", "eslint", "biome", "ruff check", "flake8", "mypy", "script \"lint",
    // Coverage.
    "coverage threshold", "required test coverage",
];

/// Signs, in lower case, that a test failed or crashed.
const FAILURE: &[&str] = &["fail", "assert", "panic", "segmentation fault", "✗", "✘"];

/// The result of the test commands among `commands`, by the status alone.
pub(crate) fn result(
    commands: &[Command],
    jobs: &[Job],
    output: &str,
    is_error: bool,
) -> RunResult {
    let (tests, others): (Vec<_>, Vec<_>) =
        commands.iter().zip(jobs).partition(|(_, job)| job.runs_tests());
    if !tests.iter().all(|(test, _)| test.decides_status) {
        return RunResult::Unknown;
    }
    if !is_error {
        let unfinished = tests.iter().any(|(test, _)| test.optional) || went_to_background(output);
        return if unfinished { RunResult::Unknown } else { RunResult::Passed };
    }
    if others.iter().any(|(other, _)| other.decides_status && can_fail(other)) {
        return RunResult::Unknown;
    }
    let (code, text) = split_exit_code(output);
    let text = text.to_ascii_lowercase();
    let shows = |signs: &[&str]| signs.iter().any(|sign| text.contains(sign));
    let is_pytest = tests.iter().all(|(test, _)| test.program() == "pytest");
    // A runner that got to its tests prints a summary. A project's own script may print anything.
    let owes_summary = !text.trim().is_empty() && tests.iter().all(|(_, job)| **job == Job::Runner);
    match code {
        Some(5) if is_pytest => RunResult::NoTests,
        Some(3 | 4) if is_pytest => RunResult::Unknown,
        // From 124 on, a code is `timeout`'s, the shell's or a signal's.
        Some(124..) => RunResult::Unknown,
        _ if shows(NOT_THE_TESTS) => RunResult::Unknown,
        Some(_) if !owes_summary => RunResult::Failed,
        // Older clients give no code, and neither does a call that was denied.
        _ if shows(FAILURE) => RunResult::Failed,
        _ => RunResult::Unknown,
    }
}

/// Whether the host returned before the command had ended.
fn went_to_background(output: &str) -> bool {
    let first_line = output.lines().next().unwrap_or_default();
    first_line.starts_with("Command ") && first_line.contains("background")
}

/// The code in the host's `Exit code N` line, and the command's own output.
fn split_exit_code(output: &str) -> (Option<u32>, &str) {
    let (first_line, rest) = output.split_once('\n').unwrap_or((output, ""));
    match first_line.strip_prefix("Exit code ") {
        Some(code) => (code.trim().parse().ok(), rest),
        None => (None, output),
    }
}

/// False for commands that never fail, or only with one of the signs in [`NOT_THE_TESTS`].
#[rustfmt::skip]
fn can_fail(command: &Command) -> bool {
    !matches!(
        command.utility(),
        "" | "cd" | "pushd" | "popd" | "pwd" | "echo" | "printf" | "export" | "unset" | "set"
        | "source" | "." | "true" | "sleep" | "mkdir" | "tail" | "tee" | "cat"
    )
}
