//! Finds the places in a JavaScript file where a finding could be, without parsing it.
//!
//! Each search starts from a word and looks at the few bytes around it. Whatever it cannot make
//! out is a cue.

mod aliases;
mod markers;
mod stubs;

use std::ops::Range;

use super::callee::{GROUPS, is_usual};
use super::lexer::{first_word, is_name_char};
use crate::sieve::{self, around};

/// What the names of the functions that declare tests start with, after any `x` or `f`.
const DECLARING: &[&str] =
    &["it", "test", "describe", "specify", "suite", "bench", "context", ".step"];

/// A file with more words to look into is parsed instead, which has a time limit.
const MAX_WORDS: usize = 10_000;

/// Offsets that lie on or in whatever could be a finding.
#[derive(Default)]
pub struct Cues {
    offsets: Vec<usize>,
    /// No search by name can be relied on, as when the file renames a test function.
    pub is_everywhere: bool,
}

impl Cues {
    /// Searches a file.
    pub fn find(source: &str) -> Self {
        let offsets = offsets(source);
        Self { is_everywhere: offsets.is_none(), offsets: offsets.unwrap_or_default() }
    }

    /// Whether the file is sure to have no finding.
    pub fn is_empty(&self) -> bool {
        self.offsets.is_empty() && !self.is_everywhere
    }

    /// Whether one of the offsets is in `span`.
    pub fn any_in(&self, span: &Range<usize>) -> bool {
        let first = self.offsets.partition_point(|&at| at < span.start);
        self.offsets.get(first).is_some_and(|&at| at < span.end)
    }
}

fn offsets(source: &str) -> Option<Vec<usize>> {
    let declaring = words(source, DECLARING, |text| is_usual(text) || text == "step")?;
    if declaring.iter().any(|&word| aliases::is_renamed(word))
        || aliases::renames_default_export(source)
    {
        return None;
    }
    let mut offsets: Vec<usize> = declaring
        .iter()
        .filter_map(|&word| match word.text {
            "fit" if word.before.ends_with('.') && !starts_title(word.after) => None,
            text if text.starts_with(['x', 'f']) => Some(word.at),
            text if GROUPS.contains(&text) => None,
            _ => stubs::hollow_test(source, word),
        })
        .collect();
    let marking = words(source, markers::STEMS, |_| true)?;
    offsets
        .extend(marking.into_iter().filter(|&word| markers::is_marker(word)).map(|word| word.at));
    offsets.sort_unstable();
    Some(offsets)
}

/// A whole identifier, with the code on either side.
#[derive(Clone, Copy)]
struct Word<'s> {
    at: usize,
    before: &'s str,
    text: &'s str,
    after: &'s str,
}

/// The wanted identifiers that start with one of `stems`, or with `x` or `f` and then a stem.
/// `None` if there are too many.
fn words<'s>(
    source: &'s str,
    stems: &'s [&str],
    wanted: fn(&str) -> bool,
) -> Option<Vec<Word<'s>>> {
    let starts = stems.iter().flat_map(|stem| {
        around(source, stem).map(move |(before, _)| match stem.starts_with('.') {
            true => before.len() + 1,
            false => before.strip_suffix(['x', 'f']).unwrap_or(before).len(),
        })
    });
    let word = |at: usize| {
        let (text, after) = first_word(&source[at..]);
        wanted(text).then(|| Word { at, before: source[..at].trim_end(), text, after: code(after) })
    };
    let words = starts.filter(|&at| !source[..at].ends_with(is_name_char)).filter_map(word);
    Some(words.take(MAX_WORDS).collect::<Vec<_>>()).filter(|words| words.len() < MAX_WORDS)
}

/// `text` from its next token.
fn code(text: &str) -> &str {
    sieve::skip_trivia(text, "//")
}

fn starts_title(call: &str) -> bool {
    call.strip_prefix('(').is_some_and(|arguments| code(arguments).starts_with(['\'', '"', '`']))
}
