//! Tells a word such as `skip` that may be a marker from its everyday uses.

use super::super::callee::{NEUTRAL, is_usual, role_by_sound};
use super::super::lexer::last_word;
use super::{Word, code};
use crate::sieve::behind;

/// What markers start with.
pub const STEMS: &[&str] =
    &["skip", "only", "todo", "fixme", "fail", "ignore", "runIf", "runOnly", ".if", "pending"];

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

pub fn is_marker(word: Word<'_>) -> bool {
    let by_index = || word.before.strip_suffix(['\'', '"'])?.trim_end().strip_suffix('[');
    match word.before.strip_suffix('.').or_else(by_index) {
        Some(object) if !object.ends_with('.') => {
            is_member_marker(object.trim_end_matches(['?', '!']).trim_end(), word)
        }
        _ => is_bare_marker(word),
    }
}

fn is_member_marker(object: &str, word: Word<'_>) -> bool {
    let name = last_word(object);
    let is_chain = is_usual(name)
        || role_by_sound(name).is_some()
        || NEUTRAL.contains(&name)
        || LINKS.contains(&name)
        || may_end_in_comment(object);
    // As in `it.each(rows).only(...)`.
    let follows_call = name.is_empty() && !takes_number(word);
    match word.text {
        "skip" | "todo" | "fixme" => {
            is_chain
                || follows_call
                || (word.after.starts_with('(')
                    && (!takes_number(word) || ["is", "not"].contains(&name)))
        }
        "only" | "fails" | "failing" | "skipIf" | "todoIf" | "runIf" | "if" | "failingIf" => {
            is_chain || follows_call
        }
        "ignore" | "fail" => is_chain,
        "skipOn" | "onlyOn" | "runOnly" => true,
        _ => false,
    }
}

fn is_bare_marker(word: Word<'_>) -> bool {
    match word.text {
        "skip" | "pending" if word.after.starts_with('(') => !takes_number(word),
        "skip" | "todo" | "only" | "fails" => is_option(word),
        "ignore" => {
            is_option(word)
                && ["Deno", ".step"].iter().any(|call| behind(word.before).contains(call))
        }
        _ => false,
    }
}

/// Whether the word is a key of an object, with a value that could be a condition.
fn is_option(word: Word<'_>) -> bool {
    let starts_entry =
        word.before.ends_with(['{', ',', '\'', '"']) || may_end_in_comment(word.before);
    let after = word.after.trim_start_matches(['\'', '"']).trim_start();
    let is_data = |value: &str| value.starts_with(|c: char| c.is_ascii_digit() || c == '[');
    starts_entry
        && after
            .strip_prefix(':')
            .map_or(after.starts_with([',', '}']), |value| !is_data(code(value)))
}

fn takes_number(word: Word<'_>) -> bool {
    word.after
        .strip_prefix('(')
        .is_some_and(|rest| code(rest).starts_with(|c: char| c.is_ascii_digit()))
}

/// Whether a comment may stand between `before`'s last token and what follows it.
fn may_end_in_comment(before: &str) -> bool {
    before.ends_with("*/")
        || behind(before).rsplit('\n').next().is_some_and(|line| line.contains("//"))
}
