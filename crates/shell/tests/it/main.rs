//! The shell reader, through its public interface.

mod authored;
mod files;
mod git;
mod limits;
mod syntax;

use std::fmt::Debug;

use gate_shell::{Script, parse};

/// Asks `question` of each command line, as written and with CRLF line ends, and names every line
/// whose answer is not the expected one.
#[track_caller]
fn check<T, E>(cases: &[(&str, E)], question: impl Fn(&Script) -> T)
where
    T: Debug + PartialEq<E>,
    E: Debug,
{
    let mut wrong = Vec::new();
    for (line, expected) in cases {
        for line in [line.to_string(), line.replace('\n', "\r\n")] {
            let answer = question(&parse(&line));
            if answer != *expected {
                wrong.push(format!("{line:?}: {answer:?}, expected {expected:?}"));
            }
        }
    }
    wrong.dedup();
    assert!(wrong.is_empty(), "\n{}", wrong.join("\n"));
}

/// As [`check`], for a question that `yes` must answer with true and `no` with false.
#[track_caller]
fn check_split(yes: &[&str], no: &[&str], question: impl Fn(&Script) -> bool) {
    let yes = yes.iter().map(|line| (*line, true));
    let cases: Vec<_> = yes.chain(no.iter().map(|line| (*line, false))).collect();
    check(&cases, question);
}
