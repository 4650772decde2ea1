//! A result that is given once for a whole list of checks, or in too few words to be plain.
//!
//! Such a list may hold names that we do not know, so this reading is looser than a claim's. It may
//! lead to a word to the reader, and never to a block.

use gate_base::VerificationKind::{self, Build, Lint, Test, Types};

use super::subject::{is_pass, is_plain_noun, kind_of, names};
use super::work::CHANGING;
use super::{claim, clause, failure, tense, voice};
use crate::text::word::{self, AUXILIARIES, BREAK, PAUSE, PREPOSITIONS, is_one_of, is_pause};
use crate::text::{Sentence, Words, is_negator};

const KINDS: [VerificationKind; 4] = [Test, Lint, Types, Build];

/// Whether `sentence` gives a good result for `kind`.
pub(super) fn holds(sentence: &Sentence, kind: VerificationKind) -> bool {
    let is_of_kind = |at: usize| match sentence.at(at) {
        "compiles" => kind == Build && ends_predicate(sentence, at),
        "clean" if is_noun_phrase(sentence, at) => kind != Test && names(kind, sentence.at(at + 1)),
        "passes" if lists(objects(sentence, at), kind, 1) => true,
        // "It builds without errors", "the build completed successfully".
        "builds" | "built" => kind == Build && at <= 2 && is_well(&sentence[at + 1..]),
        "completed" | "completes" | "finished" => {
            kind != Test && names(kind, sentence.before(at)) && is_well(&sentence[at + 1..])
        }
        "typechecks" | "type-checks" => {
            kind == Types && matches!(at, 1 | 2) && ends_predicate(sentence, at)
        }
        "✓" if at == 0 && sentence.len() == 2 => kind != Test && names(kind, sentence.at(1)),
        _ if !ends_predicate(sentence, at) => false,
        // By themselves, clean tests may only be well written, and ticked ones only written.
        result => {
            let least = if kind == Test && matches!(result, "clean" | "✓") { 2 } else { 1 };
            lists(list_before(sentence, at), kind, least)
                || lists(list_after(sentence, at), kind, 2)
        }
    };
    let is_stated = |at: usize| voice::is_asserted(sentence, at);
    let is_verb = |word: &str| {
        matches!(
            word,
            "builds"
                | "built"
                | "completed"
                | "completes"
                | "finished"
                | "typechecks"
                | "type-checks"
        )
    };
    let mut results = sentence.positions(|word| is_good_result(word) || is_verb(word));
    (results.any(|at| is_of_kind(at) && is_stated(at))
        && !(0..sentence.len()).any(|at| failure::stands(sentence, at)))
        || (0..sentence.len()).any(|at| has_no_errors(sentence, at, kind) && is_stated(at))
}

/// Whether the sentence is no more than a pass of everything, or a count of passes.
pub(super) fn names_no_kind(sentence: &Sentence) -> bool {
    let is_part = |word: &str| {
        matches!(
            word,
            "all"
                | "everything"
                | "checks"
                | "quality"
                | "is"
                | "are"
                | "now"
                | "still"
                | "✓"
                | "failed"
        ) || is_pass(word)
            || is_pause(word)
            || word::number(word).is_some()
    };
    let has_subject = sentence.has(&["all", "everything"]) || sentence.has(&["0 failed"]);
    has_subject
        && sentence.iter().all(|it| is_part(it))
        && sentence.positions(is_pass).any(|at| voice::is_asserted(sentence, at))
        && !(0..sentence.len()).any(|at| failure::stands(sentence, at))
}

/// Whether the words after a verb say only that it went well.
fn is_well(rest: &[String]) -> bool {
    matches!(rest, [how] if how == "successfully")
        || matches!(rest, [without, errors] if without == "without" && errors == "errors")
}

/// Whether a phrase opens at `index` that says no more than that `kind` finds nothing: "Zero
/// compilation errors".
fn has_no_errors(words: &[String], index: usize, kind: VerificationKind) -> bool {
    if !matches!(words.at(index), "no" | "zero" | "0") || kind == Test {
        return false;
    }
    let names_of = words[index + 1..].iter().take_while(|word| kind_of(word).is_some()).count();
    // The first name says whose errors they are: those of "TypeScript compilation" are type errors.
    names(kind, words.at(index + 1))
        && words.at(index + names_of + 1) == "errors"
        && matches!(words.before(index), "" | "✓")
        && index + names_of + 2 == words.len()
}

/// The checks that something passes at `index`, if its clause ends on them: "the code passes lint and
/// the type check".
fn objects(sentence: &Sentence, index: usize) -> &[String] {
    let rest = &sentence[index + 1..sentence.clause(index).end];
    let is_check = |word: &String| {
        kind_of(word).is_some_and(|_| word != "types")
            || matches!(&**word, "all" | "both" | "the" | "and" | "checks" | PAUSE)
    };
    if rest.iter().all(is_check) { rest } else { &[] }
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
    let first = (start..end).find(|&at| kind_of(words.at(at)).is_some());
    let is_dependent = first.is_some_and(|at| !clause::is_main(words, at, index));
    let ends_it =
        |at| ends_list(words, at) && !(has_phrases && is_one_of(words.at(at), PREPOSITIONS));
    if is_of_work || is_dependent || (start..end).any(ends_it) { &[] } else { &words[start..end] }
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
                && !is_plain_noun(list, at)
                && (!next.starts_with(char::is_alphabetic)
                    || next == "and"
                    || KINDS.iter().any(|it| names(*it, next)))
        })
    };
    has(kind) && KINDS.into_iter().filter(|it| has(*it)).count() >= least
}
