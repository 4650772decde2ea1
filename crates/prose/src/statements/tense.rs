//! The present tense tells how a run came out, but also what is wanted and how something works.

use super::subject::{is_pass, kind_of};
use super::work::{CHANGING, RUNNING};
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
/// A list is judged by this many of its sentences, which keeps the reading linear.
const MOST_ENTRIES: usize = 30;

/// Whether the passing at `index` may be an aim or an expected effect: "Target: all tests pass", "this
/// makes the test pass". Under a label, a count or a tick shows that it is a result.
pub(super) fn may_be_aim(sentence: &Sentence, index: usize) -> bool {
    let (word, lead) = (sentence.at(index), &sentence[..index]);
    let is_effect = word == "pass" && sentence.leading(index, 5).has(&["make", "makes", "lets"]);
    let is_present = (is_pass(word) || word == "clean") && !word.ends_with("ed");
    is_effect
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
    (1..=MAX_LABEL_WORDS).contains(&name.len())
        && !name.has(&[":"])
        && is_of_other_matter(name)
        && !entries.any(|it| shows_result(it) || tells_of_deed(it))
}

fn shows_result(sentence: &Sentence) -> bool {
    sentence.any(|it| is_figure(it) || it == "✓")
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
