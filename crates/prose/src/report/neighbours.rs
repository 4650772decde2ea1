//! One line of a report, and what its neighbours say about it.

use super::outline::Place;
use super::sections::says_nothing;
use crate::text::document::Line;
use crate::text::phrase::{from_first_word, mentions, tail};
use crate::vocabulary::{Clarity, Vocabulary};

/// These words introduce someone else's status, or one that no longer holds.
#[rustfmt::skip]
pub(super) const ATTRIBUTIONS: &[&str] = &[
    "implementer", "previous", "prior", "initial", "original", "claimed", "reported", "expected",
    "upstream", "said", "says", "wrote",
];

/// How many lines away anything is looked for, which keeps the work for each line constant.
const REACH: usize = 30;

pub(super) struct Neighbours<'d> {
    pub line: &'d Line,
    pub place: Place,
    above: &'d [Line],
    below: &'d [Line],
}

impl<'d> Neighbours<'d> {
    pub fn new(lines: &'d [Line], index: usize, place: Place) -> Self {
        Self { line: &lines[index], place, above: &lines[..index], below: &lines[index + 1..] }
    }

    pub fn is_first(&self) -> bool {
        self.above.is_empty()
    }

    /// Whether it is the first line, the one under the title, or the last.
    pub fn is_at_an_end(&self) -> bool {
        self.below.is_empty()
            || self.is_first()
            || matches!(self.above, [title] if title.is_heading())
    }

    pub fn is_under_a_heading(&self) -> bool {
        self.above.last().is_some_and(Line::is_heading)
    }

    pub fn is_whole_paragraph(&self) -> bool {
        !self.line.continues && self.below.first().is_none_or(|next| !next.continues)
    }

    /// Whether it is in a block quote that gives someone else's words.
    pub fn is_quotation(&self) -> bool {
        let introduction = || self.above.iter().rev().take(REACH).find(|line| !line.quoted);
        let attributes =
            |line: &Line| !line.is_heading() && mentions(tail(&line.text, 120), ATTRIBUTIONS);
        self.line.quoted && introduction().is_some_and(attributes)
    }

    /// Whether it starts where it does only because a long sentence was wrapped.
    pub fn is_mid_sentence(&self) -> bool {
        let unfinished =
            |line: &Line| line.text.len() > 50 && line.text.ends_with(char::is_alphabetic);
        self.line.continues && self.above.last().is_some_and(unfinished)
    }

    /// Whether "None" stands under it.
    pub fn heads_nothing(&self) -> bool {
        self.below.first().is_some_and(|line| says_nothing(&line.text))
    }

    /// This line and those after it, up to the next heading.
    pub fn rest_of_section(&self) -> impl Iterator<Item = &Line> {
        let below = self.below.iter().take(REACH).take_while(|line| !line.is_heading());
        std::iter::once(self.line).chain(below)
    }

    /// Whether it is one of three or more lines in a row that each open with a different status.
    pub fn is_one_of_options(&self, vocabulary: Vocabulary) -> bool {
        let status = |line: &Line| {
            let value = vocabulary.value(from_first_word(&line.text))?;
            (value.clarity == Clarity::Exact).then_some(value.status.name)
        };
        let Some(own) = status(self.line) else { return false };
        let above = self.above.iter().rev().take(3).map_while(status);
        let below = self.below.iter().take(3).map_while(status);
        let mut others = above.chain(below).filter(|name| *name != own);
        others.next().is_some_and(|second| others.any(|third| third != second))
    }
}
