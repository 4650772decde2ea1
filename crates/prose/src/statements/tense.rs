//! The present tense tells how a run came out, but also what is wanted and how something works.

use super::subject::{is_pass, kind_of};
use super::work::CHANGING;
use crate::text::word::{AUXILIARIES, is_figure, is_one_of, is_pause};
use crate::text::{Sentence, Words};

/// The words of the labels under which a report gives its results. Aims have too many to list.
#[rustfmt::skip]
const OF_RESULTS: &[&str] = &[
    "verification", "verified", "validation", "validated", "evidence", "result", "results", "outcome", "status",
    "state", "summary", "report", "note", "notes", "testing", "tested", "check", "checks", "checked", "confirmed",
    "done", "done_with_concerns", "complete", "actual", "final", "current", "now", "after", "local", "locally",
    "output", "run", "ran",
];
/// More words before a colon are a sentence.
const MAX_LABEL_WORDS: usize = 3;

/// Whether the passing at `index` may be an aim or an expected effect: "Target: all tests pass", "this
/// makes the test pass". Under a label, a count or a tick shows that it is a result.
pub(super) fn may_be_aim(sentence: &Sentence, index: usize) -> bool {
    let (word, lead) = (sentence.at(index), &sentence[..index]);
    let is_effect = word == "pass" && sentence.leading(index, 5).has(&["make", "makes", "lets"]);
    let is_present = (is_pass(word) || word == "clean") && !word.ends_with("ed");
    let shows_result = || sentence.any(|it| is_figure(it) || it == "✓");
    is_effect || (is_present && label(lead).is_some_and(is_of_other_matter) && !shows_result())
}

/// The label that opens a sentence, if nothing but one clause follows it in `lead`.
fn label(lead: &[String]) -> Option<&[String]> {
    let (label, rest) = lead.split_at(lead.iter().position(|it| it == ":")?);
    ((1..=MAX_LABEL_WORDS).contains(&label.len()) && !rest.any(is_pause) && !rest.has(CHANGING))
        .then_some(label)
}

/// Whether `lead_in` is a label for something other than results, such as "Sample output:".
pub(super) fn introduces_other_matter(lead_in: &[String]) -> bool {
    lead_in.before(lead_in.len()) == ":" && label(lead_in).is_some_and(is_of_other_matter)
}

/// Whether a `label` names neither a check, nor results, nor work that was done.
fn is_of_other_matter(label: &[String]) -> bool {
    let is_of_run = |word: &str| {
        kind_of(word).is_some() || is_one_of(word, CHANGING) || is_one_of(word, AUXILIARIES)
    };
    // "Task complete" is a statement, and "definition of done" a name.
    let is_statement = matches!(label, [_, .., last] if !label.has(&["of"])
        && (last.ends_with("ed") || matches!(&**last, "done" | "complete")));
    !is_statement && !label.any(is_of_run) && label.any(|word| !is_one_of(word, OF_RESULTS))
}

/// Whether the passing at `index` tells which inputs a test accepts: "the strength test passes for
/// long passwords".
pub(super) fn states_rule(words: &[String], index: usize) -> bool {
    (words.before(index), words.at(index), words.at(index + 1)) == ("test", "passes", "for")
}
