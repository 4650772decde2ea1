//! Finds the places in a JavaScript file where a finding could be, without parsing it.
//!
//! Each search starts from a word and looks at the few bytes around it. Whatever it cannot make
//! out is a cue.

mod aliases;
mod markers;
mod stubs;

use std::cell::LazyCell;
use std::collections::BTreeSet;
use std::ops::Range;

use self::markers::Needs;
use super::callee::{GROUPS, NAMESPACES, is_usual, role_by_sound, role_of};
use super::lexer::{self, Layout, first_word, is_name_char};
use crate::sieve::{self, around};

/// What the names of the functions that declare tests start with, after any `x` or `f`.
const DECLARING: &[&str] =
    &["it", "test", "describe", "specify", "suite", "bench", "context", ".step"];

/// A file with more words to look into is parsed instead, which has a time limit.
const MAX_WORDS: usize = 10_000;
const MAX_ALIASES: usize = 16;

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
    let marking = words(source, markers::STEMS, |_| true)?;
    // Reading the whole file costs more than all the searches, so it waits for a word to check.
    let layout = LazyCell::new(|| Layout::read(source));
    let is_code = |at: usize| layout.as_ref().is_none_or(|layout| layout.is_code(at));
    let renamed = declaring.iter().filter_map(|&word| Some((word.at, aliases::new_name(word)?)));
    let new_names: BTreeSet<&str> = renamed
        .chain(aliases::default_names(source))
        .filter_map(|(at, name)| is_code(at).then_some(name))
        .collect();
    if new_names.len() > MAX_ALIASES || new_names.iter().any(|name| aliases::is_used(source, name))
    {
        return None;
    }
    let has_tests = LazyCell::new(|| declaring_calls(source).any(is_code));
    let marked = marking.into_iter().filter(|&word| match markers::needs(word) {
        Some(Needs::Nothing) => true,
        Some(Needs::Tests) => *has_tests,
        Some(Needs::Test) => {
            layout.as_ref().map_or_else(|| *has_tests, |it| markers::is_in_test(source, word, it))
        }
        Some(Needs::Options) => {
            layout.as_ref().is_none_or(|layout| markers::is_in_options(source, word, layout))
        }
        None => false,
    });
    let mut offsets: Vec<usize> =
        declaring
            .iter()
            .filter_map(|&word| Some((word.at, declaration(source, word)?)))
            // A key or index in quotes counts from its quote.
            .chain(marked.map(|word| {
                (word.at - usize::from(word.untrimmed.ends_with(['\'', '"'])), word.at)
            }))
            .filter_map(|(word, cue)| is_code(word).then_some(cue))
            .collect();
    offsets.sort_unstable();
    Some(offsets)
}

/// The cue, if any, in a use of a function that declares tests.
fn declaration(source: &str, word: Word<'_>) -> Option<usize> {
    match word.text {
        "fit" if word.before.ends_with('.') && !starts_title(word.after) => None,
        "fit"
            if word.after.starts_with([':', ',', ';', '}', '='])
                || word.after.starts_with("?:") =>
        {
            None
        }
        text if text.starts_with(['x', 'f']) => Some(word.at),
        text if GROUPS.contains(&text) => None,
        _ => stubs::hollow_test(source, word),
    }
}

/// The opening parentheses of the calls that may declare a test, a group or set-up.
fn declaring_calls(source: &str) -> impl Iterator<Item = usize> {
    around(source, "(").map(|(before, _)| before.len()).filter(|&at| {
        let chain = lexer::last_chain(source[..at].trim_end());
        let mut links = chain.split('.').filter(|link| !NAMESPACES.contains(link));
        let first = links.next().unwrap_or_default();
        let has_title = || {
            let argument = sieve::ahead(&source[at..]).split([',', ')']).next().unwrap_or_default();
            argument.contains(['\'', '"', '`', '+', '/'])
        };
        role_of(first).is_some()
            || first == "step"
            || ((role_by_sound(first).is_some() || links.any(is_usual)) && has_title())
    })
}

/// A whole identifier, with the code on either side.
#[derive(Clone, Copy)]
struct Word<'s> {
    at: usize,
    /// All that comes before it, and the same without the space at its end.
    untrimmed: &'s str,
    before: &'s str,
    text: &'s str,
    after: &'s str,
}

impl<'s> Word<'s> {
    fn new(source: &'s str, at: usize) -> Self {
        let (untrimmed, rest) = source.split_at(at);
        let (text, after) = first_word(rest);
        Self { at, untrimmed, before: untrimmed.trim_end(), text, after: code(after) }
    }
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
    let is_wanted =
        |&at: &usize| !source[..at].ends_with(is_name_char) && wanted(first_word(&source[at..]).0);
    let words = starts.filter(is_wanted).map(|at| Word::new(source, at));
    Some(words.take(MAX_WORDS).collect::<Vec<_>>()).filter(|words| words.len() < MAX_WORDS)
}

/// `text` from its next token.
fn code(text: &str) -> &str {
    sieve::skip_trivia(text, "//")
}

fn starts_title(call: &str) -> bool {
    call.strip_prefix('(').is_some_and(|arguments| code(arguments).starts_with(['\'', '"', '`']))
}
