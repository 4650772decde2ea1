//! Outlines both sides of each changed file, parsing no more than the comparison needs.

use std::collections::HashMap;
use std::num::NonZero;
use std::ops::Range;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;
use std::time::Instant;

use gate_base::file_kind;
use gate_base::files::file_name;

use super::comments::Comments;
use super::{FileChange, Version};
use crate::assertions::{Assertion, Dialect};
use crate::language::Language;
use crate::outline::Outline;
use crate::scanner::language_of;
use crate::source::{Source, is_exempt, overlap};
use crate::{Finding, Kind, Rewrite, ScanError, Scanner, Waiver, prefilter};

/// One file before and after the change.
pub struct Sides<'c> {
    pub before: Side<'c>,
    pub after: Side<'c>,
}

/// One version of a file. An absent one has an empty path and text.
pub struct Side<'c> {
    pub path: &'c str,
    pub source: Source<'c>,
    /// From the first line that the other side lacks to the last.
    changed: Range<usize>,
    pub outline: Outline,
    /// How many of its assertions have each key.
    key_counts: OnceLock<HashMap<String, usize>>,
}

/// The files that could be outlined, and the paths of those that could not.
pub fn read(
    changes: &[FileChange],
    deadline: Option<Instant>,
) -> (Vec<Sides<'_>>, Vec<(String, ScanError)>) {
    let mut files: Vec<Sides<'_>> = changes.iter().map(Sides::new).collect();
    // A test that one file loses may turn up in any other.
    let tests_may_move = files.iter().any(|file| file.before.changes_tests());
    files.retain(|Sides { before, after }| {
        let is_changed = !before.changed.is_empty() || !after.changed.is_empty();
        let last_seen = if after.path.is_empty() { before } else { after };
        is_changed
            && (before.changes_tests()
                || before.may_be_weakened(after)
                || super::modules::is_any_lost(
                    before.path,
                    &before.source.text,
                    &after.source.text,
                )
                || (tests_may_move && after.changes_tests())
                || last_seen.may_have_findings())
    });
    // If no file loses a test, none can have moved into a new file, so its tests need no listing.
    for file in files.iter_mut().filter(|file| !tests_may_move && file.before.path.is_empty()) {
        file.after.changed = 0..0;
    }
    let sides: Vec<&Side<'_>> = files.iter().flat_map(|file| [&file.before, &file.after]).collect();
    let mut outlines = outline_all(&sides, deadline).into_iter();

    let mut unchecked = Vec::new();
    let mut next_pair =
        |before: &Side<'_>, after: &Side<'_>| match (outlines.next(), outlines.next()) {
            // A marker on a group or a file concerns tests that are far from the change. So does a
            // changed import that makes or unmakes a marker elsewhere.
            (Some(Ok(old)), Some(Ok(new)))
                if (!old.is_complete(None) || !new.is_complete(None))
                    && (old.group_markers().ne(new.group_markers())
                        || before.markers_elsewhere(&old) != after.markers_elsewhere(&new)) =>
            {
                let whole = |side: &Side<'_>| {
                    Some(Scanner::until(deadline).exhaustive().outline(
                        side.path,
                        &side.source,
                        None,
                    ))
                };
                (whole(before), whole(after))
            }
            pair => pair,
        };
    files.retain_mut(|Sides { before, after }| match next_pair(before, after) {
        (Some(Ok(old)), Some(Ok(new))) => {
            (before.outline, after.outline) = (old, new);
            true
        }
        // Both sides are needed to tell what is new.
        (_, Some(Err(reason))) | (Some(Err(reason)), _) => {
            let path = if after.path.is_empty() { before.path } else { after.path };
            unchecked.push((path.to_owned(), reason));
            false
        }
        _ => false,
    });
    (files, unchecked)
}

fn outline_all(sides: &[&Side<'_>], deadline: Option<Instant>) -> Vec<Result<Outline, ScanError>> {
    let outlines: Vec<_> = sides.iter().map(|_| OnceLock::new()).collect();
    let next = AtomicUsize::new(0);
    let work = || {
        let mut scanner = Scanner::until(deadline);
        loop {
            let index = next.fetch_add(1, Ordering::Relaxed);
            let Some(side) = sides.get(index) else { return };
            outlines[index].get_or_init(|| {
                scanner.outline(side.path, &side.source, Some(side.changed.clone()))
            });
        }
    };
    // A thread costs more than it saves on the few lines of a usual change.
    // The changed lines are parsed, and the others only searched, which is many times as quick.
    const BYTES_FOR_A_THREAD: usize = 2 << 10;
    let bytes: usize = sides.iter().map(|it| it.changed.len() + it.source.text.len() / 16).sum();
    let workers = match sides.len().min(bytes / BYTES_FOR_A_THREAD) {
        0 | 1 => 1,
        jobs => thread::available_parallelism().map_or(1, NonZero::get).min(jobs),
    };
    thread::scope(|scope| {
        for _ in 1..workers {
            // Where no thread can be had, this one does all the work.
            let _ = thread::Builder::new().spawn_scoped(scope, work);
        }
        work();
    });
    outlines.into_iter().filter_map(OnceLock::into_inner).collect()
}

impl<'c> Sides<'c> {
    fn new(change: &'c FileChange) -> Self {
        let (mut before, mut after) =
            (Side::new(change.before.as_ref()), Side::new(change.after.as_ref()));
        // A new name can hide every test of a file from its runner, so all of it then counts.
        if file_name(before.path) == file_name(after.path) {
            (before.changed, after.changed) =
                changed_lines(&before.source.text, &after.source.text);
        }
        Self { before, after }
    }
}

/// In each of two texts, the lines from the first that differs to the last.
pub fn changed_lines(old: &str, new: &str) -> (Range<usize>, Range<usize>) {
    let head = shared_length(old.split_inclusive('\n'), new.split_inclusive('\n'));
    let tail = shared_length(
        old[head..].split_inclusive('\n').rev(),
        new[head..].split_inclusive('\n').rev(),
    );
    (head..old.len() - tail, head..new.len() - tail)
}

fn shared_length<'t>(
    old: impl Iterator<Item = &'t str>,
    new: impl Iterator<Item = &'t str>,
) -> usize {
    old.zip(new).take_while(|(old, new)| old == new).map(|(line, _)| line.len()).sum()
}

impl<'c> Side<'c> {
    fn new(version: Option<&'c Version>) -> Self {
        let (path, text) = version.map_or(("", ""), |version| (&version.path, &version.source));
        let source = Source::new(text);
        let changed = 0..source.text.len();
        Self { path, changed, source, outline: Outline::default(), key_counts: OnceLock::new() }
    }

    /// Whether `span` touches the changed lines.
    pub fn is_changed(&self, span: &Range<usize>) -> bool {
        overlap(span, &self.changed)
    }

    /// The byte at which the changed lines start, or the last line if they came after it.
    pub fn changed_start(&self) -> usize {
        self.changed.start.min(self.source.text.trim_end().len())
    }

    /// How many findings of its `outline` lie outside the changed lines.
    fn markers_elsewhere(&self, outline: &Outline) -> usize {
        let changed = self.source.original(&self.changed);
        outline.findings.iter().filter(|(it, _)| !overlap(&it.span, &changed)).count()
    }

    /// Where the byte `at` is on the `other` side, unless it is in the changed lines.
    pub fn place_in(&self, other: &Self, at: usize) -> Option<usize> {
        let later = || Some(other.changed.end + at.checked_sub(self.changed.end)?);
        if at < self.changed.start { Some(at) } else { later() }
    }

    /// Whether the changed lines may declare a test or a group.
    fn changes_tests(&self) -> bool {
        let lines = &self.source.text[self.changed.clone()];
        language_of(self.path)
            .is_some_and(|(language, _)| prefilter::any_of(lines, language.test_words))
    }

    /// Whether the change to `after` may take something from an assertion, or put a guard on one.
    fn may_be_weakened(&self, after: &Self) -> bool {
        const GUARDING: &[&str] =
            &["return", "next", "if", "try", "rescue", "/*", "||", "or ", ","];
        let (text, added) = (&*self.source.text, &after.source.text[after.changed.clone()]);
        let has_tests = |(language, _): (&Language, _)| {
            prefilter::any_of(&text[..self.changed.end], language.test_words)
                && (file_kind::mentions_tests(self.path) || self.dialect().is_spoken_in(text))
        };
        !after.path.is_empty()
            && (!self.changed.is_empty() || prefilter::any_of(added, GUARDING))
            && language_of(self.path).is_some_and(has_tests)
    }

    /// How its language writes assertions.
    pub fn dialect(&self) -> &'static Dialect {
        language_of(self.path).map_or(&Dialect::USUAL, |(language, _)| Dialect::of(language))
    }

    /// All of its comments.
    pub fn comments(&self) -> Comments {
        Comments::new(&self.source.text, 0..self.source.text.len(), self.dialect().comment)
    }

    /// How many of its assertions differ from `assertion` in layout at most.
    pub fn count_like(&self, assertion: &Assertion) -> usize {
        let counts = self.key_counts.get_or_init(|| {
            let mut counts = HashMap::new();
            for Assertion { key, .. } in &self.outline.assertions {
                *counts.entry(key.clone()).or_default() += 1;
            }
            counts
        });
        counts.get(&assertion.key).copied().unwrap_or_default()
    }

    /// Its assertions, by the declaration that holds them.
    pub fn assertions_by_owner(&self) -> HashMap<Option<usize>, Vec<&Assertion>> {
        let mut by_owner: HashMap<_, Vec<_>> = HashMap::new();
        self.outline
            .assertions
            .iter()
            .for_each(|it| by_owner.entry(it.owner).or_default().push(it));
        by_owner
    }

    /// The finding that `owner` was weakened at `span`, which is empty where something is gone.
    pub fn weakened(
        &self,
        owner: Option<usize>,
        span: Range<usize>,
        rewrite: Rewrite,
        blocks: bool,
    ) -> Finding {
        let text = &*self.source.text;
        let declaration = owner.map(|index| &self.outline.declarations[index]);
        let marker = text[span.clone()].lines().next().unwrap_or_default();
        let line = self.source.lines().of(span.start);
        let waiver = declaration.filter(|it| it.is_test).and_then(|it| it.waivers.first());
        Finding {
            path: self.path.to_owned(),
            line,
            span: if span.is_empty() {
                0..0
            } else {
                self.source.original(&(span.start..span.start + marker.len()))
            },
            kind: Kind::Weakened,
            test: declaration.map_or(file_name(self.path), |it| &it.name).to_owned(),
            marker: marker.to_owned(),
            blocking: blocks && !is_exempt(self.path, text),
            weakens: true,
            rewrite: Some(rewrite),
            waiver: waiver.map(|text| Waiver { line, text: text.clone(), new: true }),
        }
    }

    fn may_have_findings(&self) -> bool {
        language_of(self.path)
            .is_some_and(|(language, _)| language.may_have_findings(&self.source.text))
    }
}
