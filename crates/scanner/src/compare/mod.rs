//! Says what a change has added, across all of its files.
//!
//! Each test after the change is first paired with the test that it was before, wherever that
//! stood. A finding is new unless its test already had it.

mod added;
mod pairing;
mod reading;

use std::collections::{HashMap, HashSet};
use std::time::Instant;

use self::pairing::Place;
use self::reading::Sides;
use crate::outline::Outline;
use crate::{Finding, Kind, ScanError};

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
    pub unchecked: Vec<(String, ScanError)>,
}

/// The findings that `changes` add, taken as one change. Files are parsed in parallel, and those
/// not reached by `deadline` are listed as unchecked.
pub fn compare(changes: &[FileChange], deadline: Option<Instant>) -> Comparison {
    let (files, unchecked) = reading::read(changes, deadline);
    let origins = pairing::origins(&files);
    let mut findings = added::findings(&files, &origins);
    findings.extend(removed(&files, &origins));
    Comparison { findings, unchecked }
}

fn removed(files: &[Sides<'_>], origins: &HashMap<Place, Place>) -> Vec<Finding> {
    let kept: HashSet<&Place> = origins.values().collect();
    let mut removed = Vec::new();
    for (file, Sides { before, after }) in files.iter().enumerate() {
        let Outline { declarations, .. } = &before.outline;
        for (index, test) in declarations.iter().enumerate() {
            let may_be_unparsed = !before.is_changed(&test.span)
                && before
                    .place_in(after, test.span.start)
                    .is_some_and(|at| after.outline.is_folded(at));
            if test.is_test && !may_be_unparsed && !kept.contains(&Place { file, index }) {
                removed.push(Finding {
                    path: before.path.to_owned(),
                    line: test.line,
                    span: 0..0,
                    kind: Kind::Removed,
                    test: test.name.clone(),
                    marker: String::new(),
                    blocking: false,
                    weakens: true,
                    rewrite: None,
                    waiver: None,
                });
            }
        }
    }
    removed
}
