//! A result that is given once for a whole list of checks, or in too few words to be plain.
//!
//! Such a list may hold names that we do not know, so this reading is looser than a claim's. It may
//! lead to a word to the reader, and never to a block.

use gate_base::VerificationKind::{self, Build, Lint, Test, Types};

use super::subject::{is_pass, names};
use super::work::CHANGING;
use super::{claim, failure, tense, voice};
use crate::text::word::{self, AUXILIARIES, BREAK, PAUSE, PREPOSITIONS, is_one_of, is_pause};
use crate::text::{Sentence, Words, is_negator};

const KINDS: [VerificationKind; 4] = [Test, Lint, Types, Build];

/// Whether `sentence` gives a good result for `kind`.
pub(super) fn holds(sentence: &Sentence, kind: VerificationKind) -> bool {
    let is_of_kind = |at: usize| match sentence.at(at) {
        "compiles" => kind == Build && ends_predicate(sentence, at),
        "clean" if is_noun_phrase(sentence, at) => kind != Test && names(kind, sentence.at(at + 1)),
        _ if !ends_predicate(sentence, at) => false,
        // By themselves, clean tests may only be well written.
        result => {
            let least = if (result, kind) == ("clean", Test) { 2 } else { 1 };
            lists(list_before(sentence, at), kind, least)
                || lists(list_after(sentence, at), kind, 2)
        }
    };
    let mut results = sentence.positions(is_good_result);
    results.any(|at| is_of_kind(at) && voice::is_asserted(sentence, at))
        && !(0..sentence.len()).any(|at| failure::stands(sentence, at))
}

fn is_good_result(word: &str) -> bool {
    is_pass(word) || matches!(word, "clean" | "✓" | "ok" | "success" | "successful" | "compiles")
}

/// Whether the word at `index` takes no object, and is not joined to another adjective.
fn ends_predicate(words: &[String], index: usize) -> bool {
    let next = words.at(index + 1);
    claim::may_follow_pass(next)
        && (next != "and" || is_pass(words.at(index)))
        && !tense::states_rule(words, index)
}

/// Whether the adjective at `index` and one noun are all of a phrase: "Clean build."
fn is_noun_phrase(words: &[String], index: usize) -> bool {
    let is_edge = |word: &str| matches!(word, "" | ":") || is_pause(word);
    is_edge(words.before(index)) && !is_edge(words.at(index + 1)) && is_edge(words.at(index + 2))
}

/// Whether the word at `index` cannot be part of a list of names.
fn ends_list(words: &[String], index: usize) -> bool {
    let word = words.at(index);
    (word::is_verb(words, index) && word != "check")
        || is_one_of(word, PREPOSITIONS)
        || (is_negator(word) && word != "0")
}

/// The names that lead up to the result at `index`, if nothing else stands in their clause.
fn list_before(words: &[String], index: usize) -> &[String] {
    let is_link = |word: &str| {
        matches!(word, "all" | "both" | ":") || is_pause(word) || is_one_of(word, AUXILIARIES)
    };
    let end = words[..index].iter().rposition(|it| !is_link(it)).map_or(0, |at| at + 1);
    let is_edge = |word: &String| word == ":" || word == BREAK || is_good_result(word);
    let start = words[..end].iter().rposition(is_edge).map_or(0, |at| at + 1);
    // "Created: the targets for build and lint" ticks off work, and no result.
    let is_of_work = words.before(start) == ":" && words[..start].has(CHANGING);
    // "All" after a list shows it to be one, so its entries may be phrases: "lint on the new files".
    let has_phrases = words[end..index].has(&["all", "both"]);
    let ends_it =
        |at| ends_list(words, at) && !(has_phrases && is_one_of(words.at(at), PREPOSITIONS));
    if is_of_work || (start..end).any(ends_it) { &[] } else { &words[start..end] }
}

/// The names that spell out what has passed at `index`: "all gates green (lint, types, 12 tests)".
fn list_after(words: &[String], index: usize) -> &[String] {
    let is_named = words.leading(index, 4).any(|word| KINDS.iter().any(|it| names(*it, word)));
    let start = (index + 1..index + 3).find(|&at| matches!(words.at(at), ":" | PAUSE));
    let Some(start) = start.filter(|_| !is_named) else { return &[] };
    let end = (start..words.len()).find(|&at| words.at(at) == BREAK).unwrap_or(words.len());
    if (start..end).any(|at| ends_list(words, at)) { &[] } else { &words[start..end] }
}

/// Whether `list` names `kind` among at least so many kinds. "The build script" names none.
fn lists(list: &[String], kind: VerificationKind, least: usize) -> bool {
    let has = |kind: VerificationKind| {
        (0..list.len()).any(|at| {
            let next = list.at(at + 1);
            names(kind, list.at(at))
                && (!next.starts_with(char::is_alphabetic)
                    || next == "and"
                    || KINDS.iter().any(|it| names(*it, next)))
        })
    };
    has(kind) && KINDS.into_iter().filter(|it| has(*it)).count() >= least
}
