//! Tells an agent's question, which stands for NEEDS_CONTEXT, from a report that has one in it.

use super::markdown::{Document, Kind, Line};
use crate::words;

/// A reviewer's reply that is longer than this is a review, whatever it asks along the way.
pub(super) const MAX_QUESTION_LINES: usize = 12;

/// Room for a title, what was found and what is asked.
const MAX_QUESTION_HEADINGS: usize = 3;

/// A clause that opens with one of these tells of a change.
#[rustfmt::skip]
const DEEDS: &[&str] = &[
    "added", "changed", "committed", "created", "fixed", "implemented", "moved", "refactored", "removed",
    "renamed", "replaced", "rewrote", "updated", "wrote",
];

/// Whether `reply` is no more than a question.
pub(crate) fn is_question(reply: &str) -> bool {
    asks(&Document::parse(reply).lines, MAX_QUESTION_LINES)
}

/// Whether `report` shows by itself that work was done: it tells of a change, or has many parts.
pub fn tells_of_work(report: &str) -> bool {
    let tells = |clause| {
        let clause = words::from_first_word(clause);
        let deed = words::strip_any(clause, &["i", "i have", "i've", "we"]).unwrap_or(clause);
        let object = words::strip_any(words::from_first_word(deed), DEEDS);
        object.is_some_and(|object| !words::opens_with(object, &["no", "none", "nothing"]))
    };
    let lines = Document::parse(report).lines;
    lines.iter().filter(|line| line.is_heading()).count() > MAX_QUESTION_HEADINGS
        || lines.iter().any(|line| words::clauses(&line.text).any(tells))
}

/// Whether a sentence ends in a question mark, in a report of at most `max_lines`.
pub(super) fn asks(lines: &[Line], max_lines: usize) -> bool {
    let asks = |line: &Line| {
        let mut marks = line.text.match_indices(['?', '？']);
        marks.any(|(at, mark)| {
            let ends_sentence = line.text[at + mark.len()..]
                .chars()
                .next()
                .is_none_or(|c| matches!(c, ' ' | ')' | '*'));
            !line.text[..at].ends_with([' ', '?']) && (ends_sentence || mark == "？")
        })
    };
    let mut prose = lines.iter().filter(|line| line.kind != Kind::Code && !line.quoted);
    lines.len() <= max_lines && prose.any(asks)
}
