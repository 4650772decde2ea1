//! Finds a status that stands inside a line of prose, where few words are one.

use super::candidate::{Candidate, IN_PASSING, LineReader, Weight};
use super::label::{Label, Sequel};
use super::neighbours::ATTRIBUTIONS;
use crate::text::document::Kind;
use crate::text::phrase::{before, head, leading_token, mentions, only, opens_with, tail, tails};
use crate::text::{ends_negated, split};
use crate::vocabulary::Clarity;

/// A sentence with one of these may give its status in passing.
const DECLARING: &[&str] = &["status", "verdict", "reporting", "returning", "marking", "hence"];
/// A sentence with any of these only considers its status.
const HEDGING: &[&str] = &["if", "or", "one of", "done"];
/// What a review calls the thing that it judges.
#[rustfmt::skip]
const THE_WORK: &[&str] = &[
    "the", "this", "implementation", "change", "pr", "branch", "task", "diff", "code", "work", "patch", "overall",
];

impl<'a> LineReader<'a, '_> {
    /// A status in a sentence of its own after others: "All green. Status: DONE".
    pub(super) fn after_prose(&self, text: &str) -> Option<Candidate<'a>> {
        let lead = before(&self.around.line.text, text);
        let opens_sentence = lead.ends_with(['.', '!', '。', '—']);
        if !opens_sentence && !lead.ends_with(['·', '|', ';']) {
            return None;
        }
        // Most sentences are far from any summary and open with no label, and are not worth parsing.
        let (opening, prominent) = (head(text, 32), self.around.place.prominent);
        if !prominent && opening.is_ascii() && !opening.contains(':') {
            return None;
        }
        let clause = self.clause(text, Label::default());
        if clause.label.is_named() && (clause.label.set_off || clause.mark.is_some()) {
            let candidate = self.labelled(&clause, false)?;
            let weight = if prominent { candidate.weight } else { Weight::Weak };
            return Some(Candidate { weight, ..candidate });
        }
        let value = clause.value.as_ref().filter(|_| prominent && opens_sentence)?;
        let is_clear = self.is_verdict(value) && !opens_with(clause.text, IN_PASSING);
        let least = if is_clear { Clarity::Synonym } else { Clarity::Exact };
        let counts =
            value.clarity >= least && Sequel::of(value, self.vocabulary) == Sequel::Nothing;
        counts.then(|| self.candidate(value.status, clause.label, Weight::Weak))?
    }

    /// A status in capitals after words of any kind: "# Export task (BLOCKED, nothing shipped)".
    pub(super) fn embedded(&self) -> Option<Candidate<'a>> {
        let line = self.around.line;
        if !self.around.place.prominent || line.kind == Kind::Row {
            return None;
        }
        tails(&line.text).take(12).skip(1).find_map(|text| {
            let token = leading_token(text)?;
            let value =
                self.vocabulary.value(text).filter(|value| value.clarity == Clarity::Exact)?;
            let lead = before(&line.text, text).trim_end_matches([' ', '`', '*']);
            let set_off = if self.around.is_first() && line.section_level().is_some() {
                !lead.ends_with(char::is_alphanumeric)
            } else if let Some(label) = lead.strip_suffix([':', '：']) {
                // "Migration status", or a label in a language that we do not know.
                let is_one_word = !label.contains(' ') && self.around.is_whole_paragraph();
                mentions(label, &["status", "verdict"])
                    || !line.is_entry() && opens_with(label, &["task"])
                    || !line.is_entry() && (is_one_word || !label.is_ascii())
            } else {
                let declares = if token.contains('_') { lead } else { tail(lead, 10) };
                !line.is_entry() && mentions(declares, DECLARING)
            };
            let sequel = Sequel::of(&value, self.vocabulary);
            let ends = matches!(sequel, Sequel::Nothing | Sequel::Remark | Sequel::Link);
            let counts = set_off && ends && !mentions(lead, ATTRIBUTIONS) && !is_hedged(lead);
            counts.then(|| self.candidate(value.status, Label::default(), Weight::Weak))?
        })
    }

    /// A verdict as the first or last line's own sentence: "The change is ready to merge."
    pub(super) fn predicated(&self) -> Option<Candidate<'a>> {
        if !self.reviews() || !self.around.is_at_an_end() || self.around.line.is_entry() {
            return None;
        }
        let (subject, predicate) = head(&self.around.line.text, 120).split_once(" is ")?;
        let clause = self.clause(predicate, Label::default());
        let value = clause.value.as_ref().filter(|value| self.is_verdict(value))?;
        let counts = only(subject, THE_WORK)
            && value.clarity >= Clarity::Synonym
            && !opens_with(clause.text, IN_PASSING)
            && (value.rest.is_empty() || value.rest.starts_with(['.', '!']));
        counts.then(|| self.candidate(value.status, clause.label, Weight::Weak))?
    }
}

/// Whether a status after `lead` is only considered. A reason before "so" is ignored.
fn is_hedged(lead: &str) -> bool {
    let (_, sentence) = split::last_sentence(lead);
    let conclusion = sentence.rsplit(" so ").next().unwrap_or(sentence);
    mentions(conclusion, HEDGING) || ends_negated(conclusion)
}
