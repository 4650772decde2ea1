//! Finds the places in a JavaScript file where a finding could be, without parsing it.
//!
//! Each search starts from a word and looks at the few bytes around it. Whatever it cannot make
//! out is a candidate.

mod aliases;
mod markers;
mod stubs;
mod words;

use std::cell::LazyCell;

use self::markers::Needs;
use self::words::{first_word, is_name_char, last_chain};
use super::callee::{GROUPS, NAMESPACES, is_usual, role_from_name, role_of};
use crate::prefilter::{self, around};
use crate::shortcut::{Cues, Ending, Form, Lexicon, Quote, Structure};

pub static STRUCTURE: Structure = Structure {
    cues: |cues| match search(cues) {
        Some(offsets) => cues.add_offsets(offsets),
        None => cues.add_everywhere(),
    },
    file_words: None,
    lexicon: Lexicon::new(&[
        Form::LineComment("//"),
        Form::BlockComment("/*", "*/"),
        Form::Regex,
        Form::Quoted(Quote::line("\"")),
        Form::Quoted(Quote::line("'")),
        Form::Quoted(Quote::multiline("`").with("${")),
    ]),
    ending: Ending::Line,
    groups: &["describe", "context", "suite"],
    marks_need_tests: false,
    shared: &["import", "export", "const", "let", "var", "function", "async", "class"],
    names: &[],
};

/// What the names of the functions that declare tests start with, after any `x` or `f`.
const DECLARING: &[&str] =
    &["it", "test", "describe", "specify", "suite", "bench", "context", ".step"];

/// A file with more words to look into is parsed instead, which has a time limit. Real tests have
/// far fewer than one in 32 bytes.
fn most_words(source: &str) -> usize {
    10_000.max(source.len() / 32)
}

/// Offsets that lie on or in whatever could be a finding. `None` where no search by name can be
/// relied on, as when the file renames `it.skip`.
fn search(cues: &Cues<'_>) -> Option<Vec<usize>> {
    let source = cues.source;
    let mut declaring = words(source, DECLARING, |text| is_usual(text) || text == "step")?;
    let marking = words(source, markers::STEMS, |_| true)?;
    let layout = || cues.layout();
    let is_code = |at: usize| cues.is_code(at);
    let aliases = aliases::follow(source, &mut declaring, is_code)?;
    let has_tests = LazyCell::new(|| !aliases.is_empty() || declaring_calls(source).any(is_code));
    let marked = marking.into_iter().filter(|&word| match markers::needs(word) {
        Some(Needs::Nothing) => true,
        Some(Needs::Tests) => *has_tests,
        Some(Needs::Test) => {
            layout().map_or_else(|| *has_tests, |it| markers::is_in_test(source, word, it))
        }
        Some(Needs::Options) => {
            layout().is_none_or(|layout| markers::is_in_options(source, word, layout))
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
            .filter_map(|(word, candidate)| is_code(word).then_some(candidate))
            .collect();
    offsets.extend(dead_branches(source).filter(|&at| is_code(at) && *has_tests));
    Some(offsets)
}

/// The condition of each `if (false)`.
fn dead_branches(source: &str) -> impl Iterator<Item = usize> {
    around(source, "false").filter_map(|(before, _)| {
        let keyword = before.trim_end().strip_suffix('(')?.trim_end();
        keyword.ends_with("if").then_some(before.len())
    })
}

/// The candidate, if any, in a use of a function that declares tests.
fn declaration(source: &str, word: Word<'_>) -> Option<usize> {
    match word.text {
        "fit" if word.before.ends_with('.') && !starts_title(word.after) => None,
        "fit"
            if word.after.starts_with([':', ',', ';', '}', '='])
                || word.after.starts_with("?:") =>
        {
            None
        }
        text if text.starts_with(['x', 'f']) && is_usual(text) => Some(word.at),
        text if GROUPS.contains(&text) => None,
        _ => stubs::possible_stub(source, word),
    }
}

/// The opening parentheses of the calls that may declare a test, a group or set-up.
fn declaring_calls(source: &str) -> impl Iterator<Item = usize> {
    around(source, "(").map(|(before, _)| before.len()).filter(|&at| {
        let chain = last_chain(source[..at].trim_end());
        let mut links = chain.split('.').filter(|link| !NAMESPACES.contains(link));
        let first = links.next().unwrap_or_default();
        let has_title = || {
            let argument =
                prefilter::ahead(&source[at..]).split([',', ')']).next().unwrap_or_default();
            argument.contains(['\'', '"', '`', '+', '/'])
        };
        role_of(first).is_some()
            || first == "step"
            || ((role_from_name(first).is_some() || links.any(is_usual)) && has_title())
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
    Some(words.take(most_words(source)).collect::<Vec<_>>())
        .filter(|words| words.len() < most_words(source))
}

/// `text` from its next token.
fn code(text: &str) -> &str {
    prefilter::skip_trivia(text, "//")
}

fn starts_title(call: &str) -> bool {
    call.strip_prefix('(').is_some_and(|arguments| code(arguments).starts_with(['\'', '"', '`']))
}
