//! Tells an agent's question, which stands for NEEDS_CONTEXT, from a report that has one in it.

use crate::Statements;
use crate::text::document::{Document, Kind, Line};
use crate::text::split;

/// A reviewer's reply that is longer than this is a review, whatever it asks along the way.
pub(super) const MAX_QUESTION_LINES: usize = 12;

/// Room for a title, what was found and what is asked.
const MAX_QUESTION_HEADINGS: usize = 3;

/// Whether `reply` is no more than a question.
pub(crate) fn is_question(reply: &str) -> bool {
    asks(&Document::parse(reply).lines, MAX_QUESTION_LINES)
}

/// Whether `report` shows by itself that work was done: it tells of a change, or has many parts.
pub fn tells_of_work(report: &str) -> bool {
    let headings = || Document::parse(report).lines.iter().filter(|it| it.is_heading()).count();
    Statements::read(report).tells_of_change() || headings() > MAX_QUESTION_HEADINGS
}

/// Whether a sentence ends in a question mark, in a report of at most `max_lines`.
pub(super) fn asks(lines: &[Line], max_lines: usize) -> bool {
    // A question mark after a space or another one is code: `a ?? b`.
    let is_question = |(sentence, _): (&str, bool)| {
        sentence.strip_suffix(['?', '？']).is_some_and(|words| !words.ends_with([' ', '?']))
    };
    let asks = |line: &Line| split::sentences(&line.text).any(is_question);
    let mut prose = lines.iter().filter(|line| line.kind != Kind::Code && !line.quoted);
    lines.len() <= max_lines && prose.any(asks)
}
