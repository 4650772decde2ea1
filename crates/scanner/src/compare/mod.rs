//! Says what a change has added, across all of its files.
//!
//! Each test after the change is first paired with the test that it was before, wherever that
//! stood. A finding is new unless its test already had it.

mod pairing;
mod reading;

use std::collections::{HashMap, HashSet};
use std::time::Instant;

use self::pairing::Place;
use self::reading::Sides;
use crate::outline::Outline;
use crate::{Finding, Kind, Unchecked};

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

/// The findings that `changes` add, taken as one change. Files are parsed in parallel, and those
/// not reached by `deadline` are listed as unchecked.
pub fn compare(changes: &[FileChange], deadline: Option<Instant>) -> Comparison {
    let (files, unchecked) = reading::read(changes, deadline);
    let origins = pairing::origins(&files);
    let mut findings = added(&files, &origins);
    findings.extend(removed(&files, &origins));
    Comparison { findings, unchecked }
}

fn added(files: &[Sides<'_>], origins: &HashMap<Place, Place>) -> Vec<Finding> {
    // How many findings of each kind a test, a group or (with no index) a file had.
    let mut had: HashMap<(usize, Option<usize>, Kind), usize> = HashMap::new();
    for (file, sides) in files.iter().enumerate() {
        for (finding, owner) in &sides.before.outline.findings {
            *had.entry((file, *owner, finding.kind)).or_default() += 1;
        }
    }
    let marked: HashSet<_> = had.keys().copied().collect();
    let mut added = Vec::new();
    for (file, sides) in files.iter().enumerate() {
        let origin = |index| origins.get(&Place { file, index }).copied();
        for (finding, owner) in &sides.after.outline.findings {
            let was = match owner {
                Some(index) => origin(*index).map(|place| (place.file, Some(place.index))),
                None => Some((file, None)),
            };
            let earlier = was.and_then(|(file, owner)| had.get_mut(&(file, owner, finding.kind)));
            if let Some(count) = earlier.filter(|count| **count > 0) {
                *count -= 1;
                continue;
            }
            // A marker may move between a group and its tests, or a group be split in two.
            let was_covered = |test: usize| {
                origin(test).is_some_and(|Place { file, index }| {
                    let own = (*owner != Some(test)).then_some(Some(index));
                    let around = files[file].before.outline.around(index).map(Some);
                    own.into_iter()
                        .chain(around)
                        .chain([None])
                        .any(|by| marked.contains(&(file, by, finding.kind)))
                })
            };
            let mut affected = sides.after.outline.tests_under(*owner).peekable();
            let is_known = owner
                .is_some_and(|index| sides.after.outline.declarations[index].is_test)
                || !sides.after.outline.is_partial;
            if is_known && affected.peek().is_some() && affected.all(was_covered) {
                continue;
            }
            let mut finding = finding.clone();
            if let Some(waiver) = &mut finding.waiver {
                waiver.new = !was.is_some_and(|(file, owner)| {
                    let before = &files[file].before;
                    match owner {
                        Some(index) => {
                            before.outline.declarations[index].waivers.contains(&waiver.text)
                        }
                        None => before.source.text.contains(&waiver.text),
                    }
                });
            }
            added.push(finding);
        }
    }
    added
}

fn removed(files: &[Sides<'_>], origins: &HashMap<Place, Place>) -> Vec<Finding> {
    let kept: HashSet<&Place> = origins.values().collect();
    let mut removed = Vec::new();
    for (file, Sides { before, after }) in files.iter().enumerate() {
        let Outline { declarations, .. } = &before.outline;
        for (index, test) in declarations.iter().enumerate() {
            let may_be_unparsed = after.outline.is_partial && !before.is_changed(&test.span);
            if test.is_test && !may_be_unparsed && !kept.contains(&Place { file, index }) {
                removed.push(Finding {
                    path: before.path.to_owned(),
                    line: test.line,
                    span: 0..0,
                    kind: Kind::Removed,
                    test: test.name.clone(),
                    marker: String::new(),
                    blocking: false,
                    waiver: None,
                });
            }
        }
    }
    removed
}
