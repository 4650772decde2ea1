//! Commands and runner output, through the public interface.

mod calls;
mod purposes;
mod real_output;
mod summaries;

use std::fmt::Debug;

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
