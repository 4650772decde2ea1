//! The present tense tells how a run came out, but also what is wanted and how something works.

use super::subject::{is_pass, kind_of};
use super::work::{CHANGING, RUNNING};
use crate::text::word::{self, AUXILIARIES, is_figure, is_one_of, is_pause};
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
/// A list is judged by this many of its sentences, which keeps the reading linear.
const MOST_ENTRIES: usize = 30;

/// Whether the passing at `index` may be an aim or an expected effect: "Target: all tests pass", "this
/// makes the test pass". Under a label, a count or a tick shows that it is a result.
pub(super) fn may_be_aim(sentence: &Sentence, index: usize) -> bool {
    let (word, lead) = (sentence.at(index), &sentence[..index]);
    let is_effect = word == "pass" && sentence.leading(index, 5).has(&["make", "makes", "lets"]);
    let is_present = (is_pass(word) || word == "clean") && !word.ends_with("ed");
    // "0: all tests passed" explains an exit code.
    let is_legend = matches!(label(lead), Some([code]) if is_figure(code.trim_start_matches('`')));
    is_effect
        || is_legend
        || (is_present && label(lead).is_some_and(is_of_other_matter) && !shows_result(sentence))
}

/// Whether the sentence at `index` is an entry in what may be a list of aims. Such a list stands
/// under a label of other matter, such as "Objectives", and has no count, tick or past tense.
pub(super) fn may_list_aim(text: &[Sentence], index: usize) -> bool {
    let block = text[index].block;
    let Some(title) = text[index].parent.filter(|it| text[*it].block == block) else {
        return false;
    };
    let name = text[title].strip_suffix(&[":".to_owned()]).unwrap_or(&text[title]);
    let tells_of_deed = |entry: &Sentence| {
        entry.any(|it| is_pass(it) && it.ends_with("ed"))
            || entry
                .positions(|it| is_one_of(it, CHANGING) || is_one_of(it, RUNNING))
                .any(|at| !is_one_of(entry.before(at), AUXILIARIES))
    };
    let mut entries =
        text[title + 1..].iter().take_while(|it| it.block == block).take(MOST_ENTRIES);
    // The head of a table has a colon between its cells.
    let is_label = (1..=MAX_LABEL_WORDS).contains(&name.len()) && !name.has(&[":"]);
    ((is_label && is_of_other_matter(name)) || introduces_other_matter(&text[title]))
        && !entries.any(|it| shows_result(it) || tells_of_deed(it))
}

/// A percentage may be a floor, as in "coverage is at least 80%".
fn shows_result(sentence: &Sentence) -> bool {
    (0..sentence.len()).any(|at| {
        sentence.at(at) == "✓" || (is_figure(sentence.at(at)) && sentence.at(at + 1) != "%")
    })
}

/// The label that opens a sentence, if nothing but one clause follows it in `lead`.
fn label(lead: &[String]) -> Option<&[String]> {
    let (label, rest) = lead.split_at(lead.iter().position(|it| it == ":")?);
    ((1..=MAX_LABEL_WORDS).contains(&label.len()) && !rest.any(is_pause) && !rest.has(CHANGING))
        .then_some(label)
}

/// Whether `lead_in` is for something other than results, as the label "Sample output:" is.
pub(super) fn introduces_other_matter(lead_in: &[String]) -> bool {
    (lead_in.before(lead_in.len()) == ":" && label(lead_in).is_some_and(is_of_other_matter))
        || describes(lead_in)
}

/// Whether `lead_in` is a sentence about how something works: "The gate checks three things:".
pub(super) fn describes(lead_in: &[String]) -> bool {
    let tells_of_work = |word: &str| {
        matches!(
            word,
            "i" | "we" | "here" | "done" | "complete" | "run" | "result" | "results" | "summary"
        ) || word.ends_with("ed")
            || word::code(word).is_some_and(|_| kind_of(word).is_some())
            || is_pass(word)
            || [CHANGING, RUNNING].iter().any(|it| is_one_of(word, it))
    };
    lead_in.before(lead_in.len()) == ":"
        && label(lead_in).is_none()
        && matches!(lead_in.at(0), "the" | "it" | "this")
        && !lead_in.any(tells_of_work)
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
