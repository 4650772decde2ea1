//! Tells the findings that a change added from those that it only carried along.

use std::collections::HashMap;

use super::pairing::{self, Place};
use super::reading::Sides;
use crate::{Finding, Kind, Waiver};

/// A test, a group or (with no index) a whole file, before the change.
type Owner = (usize, Option<usize>);

/// The findings after the change that did not exist before it.
pub fn added(files: &[Sides<'_>], origins: &HashMap<Place, Place>) -> Vec<Finding> {
    let mut past = Past::new(files, origins);
    let mut added = Vec::new();
    for (file, sides) in files.iter().enumerate() {
        for &(ref finding, owner) in &sides.after.outline.findings {
            let origin = past.origin(file, owner);
            let is_excused = origin.is_none() && sides.after.outline.is_excused(finding, owner);
            if is_excused
                || past.take(origin, finding.kind)
                || past.covered(file, owner, finding.kind)
            {
                continue;
            }
            let waiver = finding
                .waiver
                .clone()
                .map(|waiver| Waiver { new: !past.had_waiver(origin, &waiver.text), ..waiver });
            added.push(Finding { waiver, ..finding.clone() });
        }
    }
    added
}

/// What the files were like before the change.
struct Past<'f> {
    files: &'f [Sides<'f>],
    origins: &'f HashMap<Place, Place>,
    moved_files: HashMap<usize, usize>,
    /// The findings that there were, and how many of them are still unaccounted for.
    findings: HashMap<(Owner, Kind), usize>,
}

impl<'f> Past<'f> {
    fn new(files: &'f [Sides<'f>], origins: &'f HashMap<Place, Place>) -> Self {
        let mut findings = HashMap::new();
        for (file, sides) in files.iter().enumerate() {
            for (finding, owner) in &sides.before.outline.findings {
                *findings.entry(((file, *owner), finding.kind)).or_default() += 1;
            }
        }
        Self { files, origins, moved_files: pairing::moved_files(files), findings }
    }

    fn origin(&self, file: usize, owner: Option<usize>) -> Option<Owner> {
        match owner {
            Some(index) => self
                .origins
                .get(&Place { file, index })
                .map(|place| (place.file, Some(place.index))),
            None => Some((self.moved_files.get(&file).copied().unwrap_or(file), None)),
        }
    }

    /// Uses up one of the findings that `origin` had, if one is left.
    fn take(&mut self, origin: Option<Owner>, kind: Kind) -> bool {
        let left = origin.and_then(|origin| self.findings.get_mut(&(origin, kind)));
        left.filter(|left| **left > 0).map(|left| *left -= 1).is_some()
    }

    /// Whether every test that a marker on `owner` affects was already affected by another. That is
    /// so when a marker moves between a group and its tests, or a group is split in two.
    fn covered(&self, file: usize, owner: Option<usize>, kind: Kind) -> bool {
        let outline = &self.files[file].after.outline;
        let is_test = |&index: &usize| outline.declarations[index].is_test;
        let was_affected = |test: usize| {
            self.origins.get(&Place { file, index: test }).is_some_and(|&Place { file, index }| {
                // A second marker on the test itself is new.
                let own = (owner != Some(test)).then_some(index);
                let owners = own.into_iter().chain(self.files[file].before.outline.around(index));
                owners
                    .map(Some)
                    .chain([None])
                    .any(|by| self.findings.contains_key(&((file, by), kind)))
            })
        };
        let mut tests = outline.inside(owner).filter(is_test).peekable();
        let are_all_known = outline.is_complete(owner) || owner.as_ref().is_some_and(is_test);
        are_all_known && tests.peek().is_some() && tests.all(was_affected)
    }

    fn had_waiver(&self, origin: Option<Owner>, text: &str) -> bool {
        origin.is_some_and(|(file, owner)| {
            let before = &self.files[file].before;
            match owner {
                Some(index) => {
                    before.outline.declarations[index].waivers.iter().any(|old| old == text)
                }
                None => before.source.text.contains(text),
            }
        })
    }
}
