//! Says what a change has added, across all of its files.

use std::time::Instant;

use crate::scanner::Need;
use crate::{Finding, Scanner, Unchecked};

/// One file before and after a change. A rename has two paths.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct FileChange {
    /// `None` for a new file.
    pub before: Option<Version>,
    /// `None` for a deleted file.
    pub after: Option<Version>,
}

/// A file at one moment.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Version {
    /// Relative to the project, so that only its own directories can make it a fixture.
    pub path: String,
    /// The text.
    pub source: String,
}

/// What a change added.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Comparison {
    /// The new findings and the removed tests.
    pub findings: Vec<Finding>,
    /// The files that could not be compared, and why.
    pub unchecked: Vec<(String, Unchecked)>,
}

/// The findings that `changes` add, taken as one change.
pub fn compare(changes: &[FileChange], deadline: Option<Instant>) -> Comparison {
    let mut scanner = deadline.map_or_else(Scanner::new, |at| Scanner::new().with_deadline(at));
    let mut comparison = Comparison::default();
    let mut read = |version: &Option<Version>| {
        let Some(version) = version else { return Vec::new() };
        match scanner.outline(&version.path, &version.source, Need::Tests) {
            Ok(outline) => outline.findings.into_iter().map(|(finding, _)| finding).collect(),
            Err(reason) => {
                comparison.unchecked.push((version.path.clone(), reason));
                Vec::new()
            }
        }
    };
    let mut old: Vec<Finding> = changes.iter().flat_map(|change| read(&change.before)).collect();
    let new: Vec<Finding> = changes.iter().flat_map(|change| read(&change.after)).collect();
    for finding in new {
        match old.iter().position(|was| (was.kind, &was.test) == (finding.kind, &finding.test)) {
            Some(at) => drop(old.swap_remove(at)),
            None => comparison.findings.push(finding),
        }
    }
    comparison
}
