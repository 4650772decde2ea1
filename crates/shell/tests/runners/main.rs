//! Commands and runner output, through the public interface.

mod calls;
mod coverage;
mod diagnostics;
mod git;
mod masking;
mod powershell;
mod properties;
mod purposes;
mod real_output;
mod summaries;
mod writes;

use std::fmt::Debug;
use std::path::Path;

use gate_base::Dialect;
use gate_shell::{Action, CallResult, CommandLine, Exit, KnownCommands, Verification};

/// What a call in `/repo` did. It failed if its output starts with the host's `Exit code` line.
fn actions_of(line: &CommandLine, output: &str) -> Vec<Action> {
    let code = output.strip_prefix("Exit code ").and_then(|it| it.lines().next()?.parse().ok());
    let exit = code.map_or(Exit::Success, |code| Exit::Failure(Some(code)));
    let result =
        CallResult { exit, is_cut: output.contains("truncated] ..."), text: &|| output.into() };
    line.actions(Path::new("/repo"), result)
}

fn actions_with(known: &KnownCommands, line: &str, output: &str) -> Vec<Action> {
    actions_of(&CommandLine::in_dialect(Dialect::Posix, line, known), output)
}

fn actions(line: &str, output: &str) -> Vec<Action> {
    actions_with(&KnownCommands::default(), line, output)
}

fn runs(line: &str, output: &str) -> Vec<Verification> {
    let verification = |action| if let Action::Verify(run) = action { Some(run) } else { None };
    actions(line, output).into_iter().filter_map(verification).collect()
}

/// Names every case whose answer is not the expected one.
#[track_caller]
fn check<C: Debug + Copy, T: Debug + PartialEq>(cases: &[(C, T)], answer: impl Fn(C) -> T) {
    let wrong: Vec<_> = cases
        .iter()
        .map(|(case, expected)| (case, expected, answer(*case)))
        .filter(|(_, expected, answer)| answer != *expected)
        .map(|(case, expected, answer)| format!("{case:?}: {answer:?}, expected {expected:?}"))
        .collect();
    assert!(wrong.is_empty(), "\n{}", wrong.join("\n"));
}

/// As [`check`], for cases that all expect the same.
#[track_caller]
fn check_all<C: Debug + Copy, T: Debug + PartialEq + Copy>(
    expected: T,
    cases: &[C],
    answer: impl Fn(C) -> T,
) {
    let cases: Vec<_> = cases.iter().map(|case| (*case, expected)).collect();
    check(&cases, answer);
}
