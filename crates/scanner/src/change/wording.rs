//! The words for a finding. Names and markers come from files, so they are quoted and cut.

use gate_base::text;

use crate::change::NotChecked;
use crate::{Finding, Kind};

/// Why a finding of a kind that blocks may not.
pub const WHY_ONLY_A_NOTE: &str =
    "in a fixture, empty on purpose, or in code that is generated or does not parse";

/// `tests/test_retry.py:41 "test_timeout" is skipped`. Line 0 stands for one that is not known.
pub fn line(finding: &Finding) -> String {
    match finding.line {
        0 => format!("{} {}", path(&finding.path), problem(finding)),
        line => format!("{}:{line} {}", path(&finding.path), problem(finding)),
    }
}

/// `"test_timeout" is skipped`
pub fn problem(finding: &Finding) -> String {
    let test = match finding.test.as_str() {
        "" => "a test".to_owned(),
        name => text::quote(name, 100),
    };
    match &finding.rewrite {
        Some(rewrite) => format!("{test} {}: {rewrite}", state(finding.kind)),
        None => format!("{test} {}", state(finding.kind)),
    }
}

/// What a finding of this kind says about its test.
pub fn state(kind: Kind) -> &'static str {
    match kind {
        Kind::Skip => "is skipped",
        Kind::Focus => "is focused, so other tests do not run",
        Kind::Stub => "is a stub that checks nothing",
        Kind::Conditional => "is skipped under a condition",
        Kind::Xfail => "is marked as expected to fail",
        Kind::Removed => "was removed",
        Kind::Weakened => "checks less than before",
        Kind::Narrowed => "makes fewer tests run or count",
    }
}

/// What a kind of finding means, as a sentence.
pub fn meaning(kind: Kind) -> &'static str {
    match kind {
        Kind::Skip => "The test never runs.",
        Kind::Focus => "The test runs, and keeps the others from running.",
        Kind::Stub => "The test runs but cannot fail.",
        Kind::Conditional => "The test is skipped under a condition.",
        Kind::Xfail => "The test is expected to fail.",
        Kind::Removed => "The runner no longer finds the test.",
        Kind::Weakened => "An assertion is gone, accepts more, or can no longer fail the test.",
        Kind::Narrowed => "Configuration makes fewer tests run, or count.",
    }
}

/// How to repair a finding that blocks, as a clause.
pub fn repair(finding: &Finding) -> String {
    let marker = text::code(&finding.marker, 60);
    match finding.kind {
        Kind::Focus => format!("take the focus ({marker}) off"),
        Kind::Stub => "make the test check something".to_owned(),
        Kind::Weakened => "put the check back and make the test pass".to_owned(),
        _ => format!("take the skip ({marker}) off and make the test pass"),
    }
}

/// `dist/app.js: minified`
pub fn not_checked(file: &NotChecked) -> String {
    format!("{}: {}", path(&file.path), text::clean(&file.why, 300))
}

/// A path, quoted if it could read as prose.
pub fn path(path: &str) -> String {
    text::name(path, 300)
}
