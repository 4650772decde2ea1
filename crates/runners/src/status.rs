//! What a call's exit status says about its tests, where no summary is to be seen.

use gate_shell::Command;

use crate::RunResult;

/// Signs that a command failed before any test could: a missing program or task, a bad option, a
/// time limit, or a linter that a test task runs first.
#[rustfmt::skip]
const NOT_THE_TESTS: &[&str] = &[
    // Nothing to run.
    "command not found", ": not found", "No such file or directory", "Permission denied",
    "is not recognized as", "No module named", "Cannot find module", "Cannot find package",
    "issing script", "No rule to make target", "No targets specified", "does not contain recipe",
    "could not determine executable", "Failed to spawn", "no such command", "\" not found",
    "ENOENT", "Could not open input file", "could not find `Cargo.toml`", "go.mod file not found",
    "does not contain main module", "Could not find gem", "Docker daemon", "is not running",
    "No such container", "JAVA_HOME", "Could not resolve", "failed to download",
    "not found in root project", "did not match any packages", "no test target named",
    // A bad command line.
    "usage:", "Usage:", "USAGE", "nrecognized ", "nknown option", "unexpected argument",
    "flag provided but not defined", "ERROR: file or directory not found", "ERROR: not found",
    // Stopped.
    "timed out after", "Terminated", "Killed", "Interrupt", "interrupted", "No space left",
    // A linter, a type checker or a formatter.
    " problem (", " problems (", "error TS", "would reformat", "Would reformat", "Diff in ",
    "Code style issues", " fixable with ", " offense", "clippy::", "-D warnings", "lint] Error",
    " (checked ", "heckstyle", "format violations", "> eslint", "> biome", "ruff check", "flake8",
    // Coverage.
    "overage threshold", "Required test coverage",
];

/// The result of `tests` by the status alone. `others` are the command line's other commands.
pub(crate) fn result(
    tests: &[&Command],
    others: &[&Command],
    output: &str,
    is_error: bool,
) -> RunResult {
    if !tests.iter().all(|test| test.decides_status) {
        return RunResult::Unknown;
    }
    if !is_error {
        let skippable = tests.iter().any(|test| test.optional);
        return if skippable || went_to_background(output) {
            RunResult::Unknown
        } else {
            RunResult::Passed
        };
    }
    let rival = others.iter().any(|other| other.decides_status && can_fail(other));
    match exit_code(output) {
        _ if rival => RunResult::Unknown,
        Some(5) if tests.iter().all(|test| test.program() == "pytest") => RunResult::NoTests,
        // From 124 on, a code is `timeout`'s, the shell's or a signal's.
        Some(124..) => RunResult::Unknown,
        _ if NOT_THE_TESTS.iter().any(|sign| output.contains(sign)) => RunResult::Unknown,
        _ => RunResult::Failed,
    }
}

/// Whether the host returned before the command had ended.
fn went_to_background(output: &str) -> bool {
    let first_line = output.lines().next().unwrap_or_default();
    first_line.starts_with("Command ") && first_line.contains("background")
}

/// The code in the host's `Exit code N` line.
fn exit_code(output: &str) -> Option<u32> {
    output.lines().next()?.strip_prefix("Exit code ")?.trim().parse().ok()
}

/// False for commands that never fail, or only with one of the signs in [`NOT_THE_TESTS`].
fn can_fail(command: &Command) -> bool {
    !matches!(
        command.utility(),
        "" | "cd"
            | "pushd"
            | "popd"
            | "pwd"
            | "echo"
            | "printf"
            | "export"
            | "unset"
            | "set"
            | "source"
            | "."
            | "true"
            | "sleep"
            | "mkdir"
            | "tail"
            | "tee"
            | "cat"
    )
}
