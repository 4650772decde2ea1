//! Failures that a report tells of as over: repaired, made on purpose, or a step of test-first work.

use std::ops::Range;

use super::failure::{self, FAILURES, REPAIRS};
use super::voice;
use crate::text::word::is_one_of;
use crate::text::{Sentence, Words};

#[rustfmt::skip]
const EXPERIMENTS: &[&str] = &[
    "mutation", "mutations", "mutant", "mutants", "mutated", "mutating", "revert", "reverted",
    "reverting", "restored", "temporarily", "stash", "stashed", "stashing", "sabotage", "sabotaged",
    "deliberately", "without the fix", "without my", "without the change", "old code", "unfixed",
    "pre-fix",
];
/// How far after its label a green step may show its result.
const STEP_SENTENCES: usize = 5;

pub(super) fn tells_of_repair(sentence: &Sentence) -> bool {
    let mut repairs = sentence.positions(|word| is_one_of(word, REPAIRS));
    repairs.any(|at| voice::is_asserted(sentence, at)) || sentence.has(&["fix :", "the fix"])
}

/// Whether the sentence tells only how things were: "two tests were failing on a stale fixture".
pub(super) fn tells_history(sentence: &Sentence) -> bool {
    let is_past = |at: usize| matches!(sentence.before(at), "was" | "were");
    let mut failures = sentence.positions(|word| is_one_of(word, FAILURES)).peekable();
    failures.peek().is_some()
        && failures.all(is_past)
        && !failure::may_last(sentence)
        && !sentence.has(&["before", "when i", "last"])
}

/// Whether the sentence tells of making tests fail for a moment, to show that they can.
pub(super) fn tells_of_experiment(words: &Sentence) -> bool {
    (words.has(FAILURES) || words.has(&["red", "caught", "catch", "catches", "killed"]))
        && words.has(EXPERIMENTS)
}

/// The sentences from a RED label to the GREEN one after it: test-first work, told in order.
/// A green step that is only announced ends nothing.
pub(super) fn red_step(sentences: &[Sentence]) -> Range<usize> {
    let labelled = |label: &'static str| {
        move |it: &Sentence| {
            let opening = it.iter().take(3).position(|word| word == label);
            opening.is_some_and(|at| !matches!(it.before(at), "to" | "for" | "into"))
                && !failure::may_last(it)
                && !it.has(&["next"])
        }
    };
    let start = sentences.iter().position(labelled("red")).unwrap_or(sentences.len());
    let length = sentences[start..].iter().position(labelled("green")).unwrap_or(0);
    let went_green = sentences[start + length..].iter().take(STEP_SENTENCES).any(|it| {
        it.has(&["pass", "passes", "passed", "passing", "ok", "✓"]) && !voice::disowns(it)
    });
    if went_green { start..start + length } else { 0..0 }
}
