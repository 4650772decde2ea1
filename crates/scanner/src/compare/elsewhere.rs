//! What the rest of a change says about a check that is gone: it moved, or its feature went too.

use std::cell::OnceCell;
use std::collections::{HashMap, HashSet};

use gate_base::file_kind;

use super::{FileChange, Version};
use crate::assertions::tokens::{compact, words};
use crate::stub::is_logging;

/// A shorter word is shared by chance.
const MIN_WORD_BYTES: usize = 3;
/// A change that takes more different words out of the code under test is no mere fix.
const MAX_WORDS_LOST_BY_A_FIX: usize = 10;

/// A whole change. Each fact is worked out when it is first asked for.
#[derive(Default)]
pub struct Elsewhere<'c> {
    changes: &'c [FileChange],
    /// By how much each word's count changed in the code under test, where it did.
    growth: OnceCell<HashMap<&'c str, isize>>,
    is_rework: OnceCell<bool>,
    /// The subjects of the files that lose lines of code.
    cut_subjects: OnceCell<HashSet<String>>,
    /// The lines that some file's tests gained, in compact form, and their words.
    arrivals: OnceCell<(HashSet<String>, HashSet<&'c str>)>,
}

impl<'c> Elsewhere<'c> {
    pub fn new(changes: &'c [FileChange]) -> Self {
        Self { changes, ..Self::default() }
    }

    /// Whether the code under test lost a word that `gone` has and the `remaining` text lacks.
    pub fn lost_feature(&self, gone: &str, remaining: &HashSet<&str>) -> bool {
        own_words(gone, remaining).any(|word| self.growth_of(word) < 0)
    }

    /// Whether it gained such a word.
    pub fn gained_feature(&self, gone: &str, remaining: &HashSet<&str>) -> bool {
        own_words(gone, remaining).any(|word| self.growth_of(word) > 0)
    }

    /// By how much the count of `word` grew in the code under test.
    pub fn growth_of(&self, word: &str) -> isize {
        self.growth().get(word).copied().unwrap_or_default()
    }

    /// Whether the code under test lost so much that a check may well have gone with it.
    pub fn reworks_code(&self) -> bool {
        let lost = || self.growth().values().filter(|growth| **growth < 0).count();
        *self.is_rework.get_or_init(|| lost() > MAX_WORDS_LOST_BY_A_FIX)
    }

    /// How many different words the code under test gained or lost.
    pub fn words_changed(&self) -> usize {
        self.growth().len()
    }

    fn growth(&self) -> &HashMap<&'c str, isize> {
        let count = || {
            let mut growth = HashMap::new();
            for FileChange { before, after } in self.changes {
                for (version, step) in [(before, -1), (after, 1)] {
                    words(split(version).0)
                        .for_each(|word| *growth.entry(word).or_default() += step);
                }
            }
            growth.retain(|_, growth| *growth != 0);
            growth
        };
        self.growth.get_or_init(count)
    }

    /// Whether the change takes lines out of the file that the tests at `path` are named after.
    pub fn cuts_subject_of(&self, path: &str) -> bool {
        let cut_subject = |FileChange { before, after }: &FileChange| {
            let path = &before.as_ref()?.path;
            let kept: HashSet<_> = split(after).0.lines().map(str::trim).collect();
            let is_cut = split(before).0.lines().any(|line| !kept.contains(line.trim()));
            is_cut.then(|| file_kind::subject_of(path))
        };
        let all = || self.changes.iter().filter_map(cut_subject).collect();
        self.cut_subjects.get_or_init(all).contains(&file_kind::subject_of(path))
    }

    /// Whether some file's tests gained every line of `text`.
    pub fn has_arrived(&self, text: &str) -> bool {
        text.lines().map(compact).all(|line| line.len() < 4 || self.arrivals().0.contains(&line))
    }

    /// The share of `words`, each counted once, that are on the lines that tests gained.
    pub fn share_arrived<'w>(&self, words: impl Iterator<Item = &'w str>) -> f64 {
        let own: HashSet<_> = words.collect();
        own.iter().filter(|it| self.arrivals().1.contains(*it)).count() as f64
            / own.len().max(1) as f64
    }

    fn arrivals(&self) -> &(HashSet<String>, HashSet<&'c str>) {
        self.arrivals.get_or_init(|| {
            let changes = self.changes.iter();
            let gained: Vec<_> = changes
                .flat_map(|it| gained_lines(split(&it.before).1, split(&it.after).1))
                .filter(|line| !["//", "# ", "/*", "* "].iter().any(|it| line.starts_with(it)))
                .filter(|line| !is_logging(line))
                .collect();
            (
                gained.iter().map(|line| compact(line)).collect(),
                gained.into_iter().flat_map(words).collect(),
            )
        })
    }
}

fn own_words<'t>(text: &'t str, shared: &HashSet<&str>) -> impl Iterator<Item = &'t str> {
    words(text).filter(|it| it.len() >= MIN_WORD_BYTES && !shared.contains(it))
}

/// The lines of `after`, trimmed, that `before` has fewer of.
pub fn gained_lines<'t>(before: &str, after: &'t str) -> Vec<&'t str> {
    let mut left: HashMap<&str, usize> = HashMap::new();
    before.lines().for_each(|line| *left.entry(line.trim()).or_default() += 1);
    let is_new =
        |line: &&str| left.get_mut(*line).filter(|it| **it > 0).map(|it| *it -= 1).is_none();
    after.lines().map(str::trim).filter(is_new).collect()
}

/// A file's code under test, and its tests. Rust keeps both in one file.
fn split(version: &Option<Version>) -> (&str, &str) {
    match version {
        None => ("", ""),
        Some(Version { path, .. }) if file_kind::is_test_configuration(path) => ("", ""),
        Some(Version { path, source }) if file_kind::is_test(path) => ("", source),
        Some(Version { source, .. }) => {
            source.split_at(source.find("#[cfg(test)]\nmod ").unwrap_or(source.len()))
        }
    }
}
