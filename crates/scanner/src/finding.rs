//! What a scan reports.

use std::fmt;
use std::ops::Range;

pub use gate_base::FindingKind as Kind;

/// One marker, and the test that it affects.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Finding {
    /// The path as it was given.
    pub path: String,
    /// The marker's line, counted from 1. For a removed test, the line that it used to be on.
    pub line: usize,
    /// The marker's bytes in the source given. Empty for a removed test.
    pub span: Range<usize>,
    /// What the marker does.
    pub kind: Kind,
    /// The name of the test or group; the file's name when the marker affects all of it.
    pub test: String,
    /// The marker's source text, such as `it.skip` or `@unittest.skip`. Empty for a removed test.
    pub marker: String,
    /// False for the kinds that are notes, and in fixtures, generated code and code that does not
    /// parse. A waiver does not change it: callers decide whether to honour one.
    pub blocking: bool,
    /// A comparison shows that the suite now checks less of code that still exists. A skip or a
    /// guard on a new test does not weaken it. False in a plain scan.
    pub weakens: bool,
    /// What was there before and what is there now, for the kinds `weakened` and `narrowed`.
    pub rewrite: Option<gate_base::Rewrite>,
    /// The comment that waives this finding.
    pub waiver: Option<Waiver>,
}

/// A `subagent-gate: allow` comment.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Waiver {
    /// The comment's line, counted from 1.
    pub line: usize,
    /// That line of the comment, trimmed.
    pub text: String,
    /// Whether the change under comparison put the comment there. False in a plain scan.
    pub new: bool,
}

/// The result of scanning one file.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Scan {
    /// In source order.
    pub findings: Vec<Finding>,
    /// Why the file may hold findings that are not listed.
    pub unchecked: Option<ScanError>,
}

/// Why a file was not checked.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ScanError {
    /// It is not text, or not in an encoding that UTF-8 can stand in for.
    Binary,
    /// It is over the size limit.
    TooLarge,
    /// Its lines are too long to have been written by hand.
    Minified,
    /// It is nested beyond the depth limit.
    TooDeep,
    /// The deadline, or the time allowed for one file, ran out.
    TimedOut,
}

impl fmt::Display for ScanError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Binary => f.write_str("binary, or not UTF-8"),
            Self::TooLarge => write!(f, "larger than {} MiB", crate::source::MAX_BYTES >> 20),
            Self::Minified => f.write_str("minified"),
            Self::TooDeep => write!(f, "nested over {} levels deep", crate::tree::MAX_DEPTH),
            Self::TimedOut => f.write_str("timed out"),
        }
    }
}
