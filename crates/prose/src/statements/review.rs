//! What the lead's message says of the review of its work.

use crate::text::word::{self, is_figure};
use crate::text::{Sentence, Words};

use super::subject::kind_of;
use super::topic::is_change;

/// Whether the sentence opens with `Review gate: passed`. Further in, the label is being talked
/// about, and with its alternatives after it, it is a template.
pub(super) fn claims_pass(sentence: &Sentence) -> bool {
    let is_label = |words: &[String]| {
        let words = words.iter().filter(|it| it.contains(char::is_alphabetic) && !is_figure(it));
        words.take(3).eq(["review", "gate", "passed"])
    };
    let is_template = sentence.has(&["passed : passed"]);
    // In backticks, the label is a claim only if no sentence goes on about it.
    let in_code =
        word::code(sentence.at(0)).filter(|_| !sentence.at(1).starts_with(char::is_alphabetic));
    let is_stated = is_label(sentence) || in_code.is_some_and(|code| is_label(&Sentence::of(code)));
    is_stated
        && !(is_template || sentence.set_apart || sentence.is_question || sentence.is_quoted(0))
}

/// Whether `word` is a form of "review", or holds one as `spec-compliance-reviewer` does.
pub(super) fn is_review(word: &str) -> bool {
    word.trim_start_matches('`').split('-').any(|part| part.starts_with("review"))
}

/// Whether the sentence says that something has had no review, or changed after one.
pub(super) fn admits_none(sentence: &Sentence) -> bool {
    let admits = |at: usize| {
        let clause = &sentence[sentence.clause(at)];
        // "No review findings" is about the findings.
        let is_head = sentence.at(at).ends_with("ed") || word::ends_phrase(sentence, at);
        let is_missing = sentence.is_negated(at)
            || clause.has(&["without", "skipped", "pending", "awaits", "awaiting", "needs"])
            || sentence[at..].has(&["not run", "not been run", "not happened"]);
        let follows = sentence[..at].has(&["after the", "since the"]) && sentence.any(is_change);
        is_head && (is_missing || follows)
    };
    sentence.has(&["unreviewed"]) || sentence.positions(is_review).any(admits)
}

/// Whether a sentence about the review says that it was the writer's own.
pub(super) fn admits_local(sentence: &Sentence) -> bool {
    let says_so = |at: usize| {
        let clause = || &sentence[sentence.clause(at)];
        match sentence.at(at) {
            "self-review" | "self-reviewed" | "non-independent" => true,
            // "A local review" and "passed (local)", but not "the local storage fix".
            "local" | "self" => {
                let next = sentence.at(at + 1);
                is_review(next)
                    || sentence.at(at + 2) == "review"
                    || matches!(next, "only" | "check")
                    || word::ends_phrase(sentence, at)
            }
            // "The tests pass locally" says nothing about the review.
            "locally" | "myself" => !clause().any(|word| kind_of(word).is_some()),
            "independent" | "independently" => {
                sentence.is_negated(at) || clause().has(&["unavailable"])
            }
            _ => false,
        }
    };
    (0..sentence.len()).any(says_so)
}
