//! Tells the findings that a change added from those that it only carried along.

use std::cell::LazyCell;
use std::collections::{HashMap, HashSet};
use std::iter::successors;

use gate_base::sort;

use super::pairing::{self, Place};
use super::reading::Sides;
use crate::assertions::tests_platform;
use crate::assertions::tokens::words;
use crate::{Finding, Kind, Waiver};

/// A test, a group or (with no index) a whole file, before the change.
type Owner = (usize, Option<usize>);

/// The findings after the change that did not exist before it.
pub fn findings(files: &[Sides<'_>], origins: &HashMap<Place, Place>) -> Vec<Finding> {
    let mut earlier = Earlier::new(files, origins);
    let mut added = Vec::new();
    for (file, sides) in files.iter().enumerate() {
        let outline = &sides.after.outline;
        let hidden = LazyCell::new(|| lines_hidden_by_errors(sides));
        let indentation = LazyCell::new(|| Indentation::new(&sides.after.source.text));
        let first = added.len();
        for &(ref finding, owner) in old_lines_first(sides) {
            let origin = earlier.origin(file, owner);
            let test = if earlier.take(origin, finding.kind) {
                let Some(test) = earlier.newly_skipped(file, owner, finding.kind) else { continue };
                &outline.declarations[test].name
            } else if earlier.covered(file, owner, finding.kind) || hidden.contains(&finding.line) {
                continue;
            } else {
                &finding.test
            };
            let waiver = finding
                .waiver
                .clone()
                .map(|waiver| Waiver { new: !earlier.had_waiver(origin, &waiver.text), ..waiver });
            let weakens = match finding.kind {
                Kind::Focus => true,
                Kind::Conditional | Kind::Xfail => {
                    earlier.had_tests(file, owner)
                        && !earlier.was_disabled(origin)
                        && !is_harmless_guard(sides, &indentation, finding.line, owner)
                }
                // A stub that is now skipped only says what it was all along.
                Kind::Skip
                    if owner.is_some() && earlier.was_disabled(origin) && test == &finding.test =>
                {
                    false
                }
                _ => earlier.had_tests(file, owner),
            };
            let finding = Finding { waiver, weakens, test: test.clone(), ..finding.clone() };
            added.extend(if origin.is_some() {
                Some(finding)
            } else {
                outline.as_written(&finding, owner)
            });
        }
        sort::by_key(&mut added[first..], |it: &Finding| it.line);
    }
    added
}

/// The findings after the change. Those on lines that the file already had come first, so that an
/// old marker accounts for itself and not for a new one above it.
fn old_lines_first<'f>(
    Sides { before, after }: &'f Sides<'_>,
) -> Vec<&'f (Finding, Option<usize>)> {
    let mut findings = Vec::from_iter(&after.outline.findings);
    if findings.len() > 1 && !before.outline.findings.is_empty() {
        let old: HashSet<_> = before.source.text.lines().map(str::trim).collect();
        let is_new = Vec::from_iter(after.source.text.lines().map(|it| !old.contains(it.trim())));
        sort::by_key(&mut findings, |(finding, _)| is_new.get(finding.line - 1));
    }
    findings
}

/// If the change fixes a syntax error, the numbers of the lines that it did not add. The error may
/// have hidden their markers from the earlier parse, so those do not count as new.
fn lines_hidden_by_errors(Sides { before, after }: &Sides<'_>) -> HashSet<usize> {
    if after.outline.errors >= before.outline.errors {
        return HashSet::new();
    }
    let mut growth: HashMap<&str, isize> = HashMap::new();
    for (side, step) in [(before, -1), (after, 1)] {
        side.source.text.lines().for_each(|line| *growth.entry(line.trim()).or_default() += step);
    }
    let numbered = (1..).zip(after.source.text.lines());
    numbered.filter(|(_, line)| growth[line.trim()] <= 0).map(|(number, _)| number).collect()
}

/// The lines of a text, nested as they are indented.
struct Indentation<'t> {
    lines: Vec<&'t str>,
    /// For each line, the index of the nearest one above it that is indented less.
    outer: Vec<Option<usize>>,
}

impl<'t> Indentation<'t> {
    fn new(text: &'t str) -> Self {
        let mut this = Self { lines: text.lines().collect(), outer: Vec::new() };
        let mut last = None;
        for (index, line) in this.lines.iter().enumerate() {
            let is_code = !line.trim().is_empty();
            let mut open = successors(last.filter(|_| is_code), |&it: &usize| this.outer[it]);
            let outer = open.find(|&it| indent(this.lines[it]) < indent(line));
            this.outer.push(outer);
            last = if is_code { Some(index) } else { last };
        }
        this
    }

    /// The lines that enclose the one at `index`, trimmed and innermost first.
    fn around(&self, index: usize) -> impl Iterator<Item = &'t str> {
        successors(self.outer[index], |&it| self.outer[it]).map(|it| self.lines[it].trim())
    }
}

fn indent(line: &str) -> usize {
    line.len() - line.trim_start().len()
}

/// How far above a marker its `#if` is looked for.
const MOST_GUARDED_LINES: usize = 8;

/// Whether the marker on `line` only asks for a platform, or stands in a helper that is new.
fn is_harmless_guard(
    Sides { before, after }: &Sides<'_>,
    indentation: &Indentation<'_>,
    line: usize,
    owner: Option<usize>,
) -> bool {
    let index = line.saturating_sub(1);
    let Some([first, below @ ..]) = indentation.lines.get(index..) else { return false };
    let around: Vec<_> = indentation.around(index).collect();
    let starts_with = |line: &str, list: &[&str]| words(line).take(3).any(|it| list.contains(&it));

    let arguments =
        below.iter().take_while(|line| first.ends_with('(') && indent(line) > indent(first));
    let conditions = around.iter().filter(|line| starts_with(line, &["if", "unless"]));
    // A preprocessor's condition is seldom indented as the code is.
    let mut above =
        indentation.lines[..index].iter().rev().take(MOST_GUARDED_LINES).map(|it| it.trim_start());
    let directive = above.find(|it| it.starts_with("#if") || it.starts_with("#endif"));
    let is_in_test = owner.is_some_and(|it| after.outline.declarations[it].is_test);
    let is_new_helper = |line: &&str| {
        starts_with(line, &["def", "defp", "func", "fn", "function"])
            && !["setup", "init", "main"].iter().any(|it| line.to_lowercase().contains(it))
            && !before.source.text.contains(line)
    };
    [first].into_iter().chain(arguments).chain(conditions).any(|line| tests_platform(line))
        || directive.is_some_and(|it| it.starts_with("#if") && tests_platform(it))
        || (!is_in_test && around.iter().any(is_new_helper))
}

/// What the files were like before the change.
struct Earlier<'f> {
    files: &'f [Sides<'f>],
    origins: &'f HashMap<Place, Place>,
    moved_files: HashMap<usize, usize>,
    /// The findings that there were, and how many of them are still unaccounted for.
    findings: HashMap<(Owner, Kind), usize>,
}

impl<'f> Earlier<'f> {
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

    /// Whether `owner`, or a test in it, was there before. A file that was not parsed whole may hold one.
    fn had_tests(&self, file: usize, owner: Option<usize>) -> bool {
        let Sides { before, after } = &self.files[file];
        let is_old = |index| self.origins.contains_key(&Place { file, index });
        owner.is_some_and(is_old)
            || after.outline.inside(owner).any(is_old)
            || (owner.is_none()
                && !after.outline.is_complete(None)
                && !before.source.text.is_empty())
    }

    fn was_disabled(&self, origin: Option<Owner>) -> bool {
        origin.is_some_and(|(file, owner)| self.files[file].before.outline.is_disabled(owner))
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
            self.origins.get(&Place { file, index: test }).is_some_and(|&origin| {
                // A second marker on the test itself is new.
                (owner != Some(test) && self.had(origin, kind)) || self.inherited(origin, kind)
            })
        };
        let mut tests = outline.inside(owner).filter(is_test).peekable();
        let are_all_known = outline.is_complete(owner) || owner.as_ref().is_some_and(is_test);
        are_all_known && tests.peek().is_some() && tests.all(was_affected)
    }

    /// A test that used to run, and that the change has moved under the old skip of `owner`.
    fn newly_skipped(&self, file: usize, owner: Option<usize>, kind: Kind) -> Option<usize> {
        let outline = &self.files[file].after.outline;
        let used_to_run = |&index: &usize| {
            let test = &outline.declarations[index];
            test.is_test
                && self.origins.get(&Place { file, index }).is_some_and(|&origin| {
                    let before = &self.files[origin.file].before.outline;
                    // The marker is old, so the test must match by name and not only by similar
                    // text.
                    before.declarations[origin.index].name == test.name
                        && before.errors == 0
                        && !self.had(origin, kind)
                        && !self.inherited(origin, kind)
                })
        };
        (kind == Kind::Skip).then(|| outline.inside(owner).find(used_to_run))?
    }

    fn had(&self, Place { file, index }: Place, kind: Kind) -> bool {
        self.findings.contains_key(&((file, Some(index)), kind))
    }

    /// Whether a marker on a group around a declaration, or on its file, affected it.
    fn inherited(&self, Place { file, index }: Place, kind: Kind) -> bool {
        let groups = self.files[file].before.outline.around(index).map(Some);
        groups.chain([None]).any(|by| self.findings.contains_key(&((file, by), kind)))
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
