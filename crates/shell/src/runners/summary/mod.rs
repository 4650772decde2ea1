//! The verdict that test runners give in their output.

mod counts;
mod forms;
mod lines;
mod reading;
mod template;

pub(crate) use reading::{Reading, Trust};

/// What a run's summary says.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verdict {
    /// No test ran: none was found, none matched a filter, or all were skipped.
    NoTests,
    /// Tests ran and none failed.
    Green,
    /// A test failed, or the tests did not compile or load.
    Red,
}

/// All the summaries in one output, taken together.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Summary {
    /// Red if any is red, and otherwise green if any is green.
    pub verdict: Verdict,
    /// The tests that passed, where the runner counts them.
    pub passed: Option<u64>,
    /// The tests that failed, where the runner counts them.
    pub failed: Option<u64>,
    /// The line that gave the verdict, without colour codes.
    pub line: String,
}

/// Reads the output of a command that is known to run tests.
///
/// Only a runner's own lines count, from their start. Where the summary was cut off, a line that
/// reports a failed test stands in for it.
pub fn summarize(output: &str) -> Option<Summary> {
    Reading::of(output, Trust::Everything).summary()
}

/// `line` without colour codes and the space around it.
pub(crate) fn plain(line: &[u8]) -> String {
    String::from_utf8_lossy(lines::plain(line, &mut Vec::new())).into_owned()
}
