//! Tells a word such as `skip` that may be a marker from its everyday uses.

use std::iter::successors;

use super::super::LANGUAGE;
use super::super::callee::{NAMESPACES, NEUTRAL, is_usual, role_from_name, role_of};
use super::super::running::ASSERTIONS;
use super::words::{last_chain, last_word};
use super::{Word, code};
use crate::prefilter::behind;
use crate::shortcut::Layout;

/// What markers start with.
pub const STEMS: &[&str] = &[
    "skip",
    "only",
    "todo",
    "fixme",
    "fail",
    "ignore",
    "runIf",
    "runOnly",
    ".if",
    "pending",
    "browser",
    "expectFailure",
];

/// Members that come before a marker in a chain.
const LINKS: &[&str] = &[
    "QUnit",
    "skip",
    "only",
    "todo",
    "fail",
    "fails",
    "failing",
    "before",
    "beforeEach",
    "beforeAll",
];

/// A word under more brackets than this is taken to be in a test.
const MAX_DEPTH: usize = 64;

/// What else must hold for a word to be a marker. It costs more to find out.
pub enum Needs {
    Nothing,
    /// The file declares tests.
    Tests,
    /// The word is inside a test, a group or set-up.
    Test,
    /// The word is among the options of a declaration.
    Options,
}

/// `None` for a word that is no marker wherever it stands.
pub fn needs(word: Word<'_>) -> Option<Needs> {
    let by_index = || {
        code(word.after.strip_prefix(['\'', '"'])?).strip_prefix(']')?;
        word.before.strip_suffix(['\'', '"'])?.trim_end().strip_suffix('[')
    };
    // A comment may end in a full stop.
    let by_dot = word.before.strip_suffix('.').filter(|_| !may_end_in_comment(word.untrimmed));
    match by_dot.or_else(by_index).filter(|object| !object.ends_with('.')) {
        Some(object) if is_chain(object.trim_end_matches(['?', '!'])) => {
            is_modifier(word.text).then_some(Needs::Nothing)
        }
        Some(object) => {
            let name = last_word(object.trim_end_matches(['?', '!']).trim_end());
            let needs = if name.is_empty() { Needs::Tests } else { Needs::Test };
            is_member_marker(name, word).then_some(needs)
        }
        None if word.after.starts_with('(') => {
            (matches!(word.text, "skip" | "pending") && !takes_number(word)).then_some(Needs::Test)
        }
        None => is_marking_option(word).then_some(Needs::Options),
    }
}

/// Whether `word` is in an object that is an argument of a call that may declare tests.
pub fn is_in_options(source: &str, word: Word<'_>, layout: &Layout) -> bool {
    let opener = |at, bracket| layout.opener(at).filter(|&at| source[at..].starts_with(bracket));
    let call = opener(word.at, '{').and_then(|object| opener(object, '('));
    call.is_some_and(|call| may_declare(&source[..call]))
}

/// Whether `word` is anywhere among the arguments of a call that may declare tests.
pub fn is_in_test(source: &str, word: Word<'_>, layout: &Layout) -> bool {
    let openers = successors(layout.opener(word.at), |&at| layout.opener(at));
    openers.enumerate().any(|(depth, at)| {
        depth == MAX_DEPTH || (source[at..].starts_with('(') && may_declare(&source[..at]))
    })
}

/// Whether a parenthesis after `before` may open the arguments of a declaration.
fn may_declare(before: &str) -> bool {
    let is_call = !before.trim_end().ends_with(['(', ',', '=']);
    let function = last_chain(before.trim_end());
    // An empty name stands for the part of a chain that is a call or on another line.
    let is_known = |name| {
        matches!(name, "" | "step")
            || role_of(name).or_else(|| role_from_name(name)).is_some()
            || NAMESPACES.contains(&name)
    };
    (is_call && function.split('.').any(is_known)) || may_end_in_comment(before)
}

/// Whether `object` may end in a function that declares tests.
fn is_chain(object: &str) -> bool {
    let name = last_word(object.trim_end());
    is_usual(name)
        || role_from_name(name).is_some()
        || NEUTRAL.contains(&name)
        || LINKS.contains(&name)
        || may_end_in_comment(object)
}

fn is_modifier(member: &str) -> bool {
    LANGUAGE.effect(&format!(".{member}")).is_some() || member == "runOnly"
}

/// `object` is empty after a call, as in `it.each(rows).only(...)`.
fn is_member_marker(object: &str, word: Word<'_>) -> bool {
    match word.text {
        "skip" | "todo" | "fixme" if word.after.starts_with('(') => {
            !takes_number(word) || ASSERTIONS.contains(&object)
        }
        "skipOn" | "onlyOn" | "runOnly" => true,
        member => object.is_empty() && is_modifier(member),
    }
}

fn is_marking_option(word: Word<'_>) -> bool {
    match word.text {
        "skip" | "todo" | "only" | "fails" | "expectFailure" | "ignore" => is_option(word),
        "browser" => {
            is_option(word) && value(word).is_some_and(|value| value.starts_with(['\'', '"']))
        }
        _ => false,
    }
}

/// Whether the word is a key of an object, with a value that could be a condition.
fn is_option(word: Word<'_>) -> bool {
    let starts_entry =
        word.before.ends_with(['{', ',', '\'', '"']) || may_end_in_comment(word.untrimmed);
    let is_data = |value: &str| value.starts_with(|c: char| c.is_ascii_digit() || c == '[');
    starts_entry && value(word).map_or(word.after.starts_with([',', '}']), |value| !is_data(value))
}

/// What follows the colon after a key.
fn value(key: Word<'_>) -> Option<&str> {
    key.after.trim_start_matches(['\'', '"']).trim_start().strip_prefix(':').map(code)
}

fn takes_number(word: Word<'_>) -> bool {
    word.after
        .strip_prefix('(')
        .is_some_and(|rest| code(rest).starts_with(|c: char| c.is_ascii_digit()))
}

/// Whether a comment may stand between `before`'s last token and what follows it.
fn may_end_in_comment(before: &str) -> bool {
    let (code, gap) = before.split_at(before.trim_end().len());
    let last_line = || behind(code).rsplit('\n').next().unwrap_or_default();
    code.ends_with("*/") || (gap.contains('\n') && last_line().contains("//"))
}
