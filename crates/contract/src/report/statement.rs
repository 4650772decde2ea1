//! Finds every place where a report states a status, and how firmly.

use super::label::{Clause, Label, Noun, Sequel, Subject};
use super::markdown::{Kind, Line};
use super::outline::Place;
use super::sections::says_nothing;
use crate::vocabulary::{COMPLIANT, Clarity, Family, Status, Value, Vocabulary};
use crate::words::{
    before, clauses, from_first_word, head, is_capitals, leading_token, mentions, tail, tails,
};

/// How sure it is that a statement speaks for the whole report. The last of the surest counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Weight {
    Faint,
    Likely,
    Firm,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Statement<'a> {
    /// None where a status line holds a word that the agent made up.
    pub status: Option<Status<'a>>,
    pub subject: Option<Subject>,
    /// The subject comes from a heading further up, which may have been left behind.
    pub inherited: bool,
    pub weight: Weight,
    pub round: usize,
}

/// Labels with these words give someone else's status, or one that no longer holds.
#[rustfmt::skip]
const HEARSAY: &[&str] = &[
    "implementer", "previous", "prior", "initial", "original", "claimed", "reported", "expected", "upstream",
    "said", "says", "wrote",
];

/// A sentence with one of these may give its status in passing.
const DECLARING: &[&str] = &["status", "verdict", "reporting", "returning", "marking", "hence"];

/// The statements in `lines`, in order.
pub(crate) fn find<'a>(
    lines: &[Line],
    places: &[Place],
    vocabulary: Vocabulary<'a>,
) -> Vec<Statement<'a>> {
    let mut statements = Vec::new();
    let mut pending = None;
    for index in 0..lines.len() {
        let site = Site { lines, index, place: places[index], vocabulary };
        pending = site.read(pending, &mut statements);
    }
    statements
}

/// One line with its surroundings.
struct Site<'a, 'd> {
    lines: &'d [Line],
    index: usize,
    place: Place,
    vocabulary: Vocabulary<'a>,
}

impl<'a> Site<'a, '_> {
    /// Adds what the line states, given a label left open by the line before. Returns its own.
    fn read(&self, pending: Option<Label>, statements: &mut Vec<Statement<'a>>) -> Option<Label> {
        let line = self.line();
        let text = match line.kind {
            Kind::Code if pending.is_some() && line.text.trim().lines().count() == 1 => &line.text,
            Kind::Code => return None,
            _ if self.is_quotation() => return None,
            _ => &line.text,
        };
        let alone = Clause::parse(text, Label::default(), self.vocabulary);
        if alone.awaits_value() {
            return (line.kind != Kind::HeaderRow).then_some(alone.label.ended());
        }
        let first = match pending.filter(|_| !line.is_heading() && !alone.label.is_named()) {
            Some(label) => self.labelled(&Clause::parse(text, label, self.vocabulary), true),
            None if alone.label.is_named() => self.labelled(&alone, false),
            None => self.bare(&alone),
        };
        if first.is_some() && self.is_one_of_options() {
            return None;
        }
        statements.extend(first.or_else(|| self.made_up(&alone)).or_else(|| self.embedded()));
        for text in clauses(text).skip(1) {
            statements.extend(self.later(text, first.is_some()));
        }
        None
    }

    /// "Status: DONE", or a value on the line `below` its label.
    fn labelled(&self, clause: &Clause<'a, '_>, below: bool) -> Option<Statement<'a>> {
        let label = clause.label;
        let Some(value) = &clause.value else { return self.marked(clause, below) };
        let fits = match Sequel::of(value, self.vocabulary) {
            Sequel::Alternative | Sequel::Denial => return None,
            Sequel::Prose => value.clarity == Clarity::Exact && label.noun.is_some(),
            Sequel::Link => label.set_off || value.clarity >= Clarity::Spelled,
            Sequel::Nothing | Sequel::Remark => true,
        };
        let shouted = is_capitals(before(clause.text, value.rest));
        let announced = label.set_off || clause.mark.is_some() || shouted;
        if !fits || !announced && value.clarity == Clarity::Labelled {
            return self.marked(clause, below);
        }
        let reviews = self.vocabulary.family == Family::Review;
        let sums_up = self.place.prominent || label.is_final;
        let is_verdict = label.noun >= Some(Noun::Verdict) || label.subject().is_some();
        let weight = match value.clarity {
            _ if !reviews && label.subject().is_some() => return None,
            Clarity::Exact => Weight::Firm,
            Clarity::Spelled if label.is_final || reviews && sums_up => Weight::Firm,
            _ if reviews && is_verdict && sums_up => Weight::Firm,
            Clarity::Labelled if label.noun == Some(Noun::Result) && !below && !reviews => {
                return None;
            }
            _ if sums_up || reviews && is_verdict => Weight::Likely,
            Clarity::Labelled => return None,
            _ => Weight::Faint,
        };
        Some(self.statement(value.status, label, weight))
    }

    /// A tick or a cross in place of a word: "Spec: ✅".
    fn marked(&self, clause: &Clause, below: bool) -> Option<Statement<'a>> {
        let label = clause.label;
        let mut status = clause.marked_status(self.vocabulary.family)?;
        let weight = match label.subject() {
            // Under a heading, the mark may be only that of the first requirement.
            Some(_) if below => {
                let section =
                    self.lines[self.index..].iter().take(40).take_while(|l| !l.is_heading());
                let mut marked = section.map(|l| Clause::parse(&l.text, label, self.vocabulary));
                let crossed = marked.find(|c| c.mark == Some(false) && !says_nothing(c.text));
                status = crossed.and_then(|c| c.marked_status(Family::Review)).unwrap_or(status);
                Weight::Faint
            }
            Some(_) if self.place.prominent || self.line().is_heading() => Weight::Firm,
            Some(_) if label.set_off || clause.text.is_empty() => Weight::Likely,
            None if self.place.prominent && label.noun > Some(Noun::Result) => Weight::Faint,
            _ => return None,
        };
        // A mark before the label ticks off an item: "✅ Spec file added".
        let follows_label =
            below || self.line().text.trim_start().starts_with(char::is_alphanumeric);
        (follows_label || clause.text.is_empty()).then(|| self.statement(status, label, weight))
    }

    /// A status that opens its line, with no label or one like "Task 3".
    fn bare(&self, clause: &Clause<'a, '_>) -> Option<Statement<'a>> {
        let (line, value) = (self.line(), clause.value.as_ref()?);
        let sequel = Sequel::of(value, self.vocabulary);
        let alone = sequel == Sequel::Nothing;
        let marked = clause.mark.is_some();
        let reviews = self.is_verdict(value);
        let shouted = is_capitals(before(clause.text, value.rest));
        let fits = match sequel {
            Sequel::Nothing => !self.heads_an_empty_list(value),
            Sequel::Remark => !self.is_mid_sentence(),
            Sequel::Link => !self.is_mid_sentence() && (shouted || reviews && marked),
            Sequel::Prose | Sequel::Denial | Sequel::Alternative => false,
        };
        let at_an_end = self.index == 0 || self.index + 1 == self.lines.len();
        let introduces = line.is_heading() || line.text.trim_end().ends_with(':');
        let weight = match value.clarity {
            _ if !fits || line.kind == Kind::HeaderRow => return None,
            _ if line.is_entry() && clause.label.has_words => return None,
            Clarity::Exact if line.is_entry() || line.is_heading() => Weight::Likely,
            Clarity::Exact if alone || self.place.prominent && !clause.label.has_words => {
                Weight::Firm
            }
            Clarity::Exact => Weight::Likely,
            // Only "ISSUES" and "❌ Issues" are verdicts; "Issues" heads a list.
            Clarity::Labelled if reviews && value.status.fails() => {
                let stated = marked && (shouted || self.place.subject == Some(Subject::Spec));
                (stated || shouted && !line.is_heading()).then_some(Weight::Likely)?
            }
            Clarity::Labelled => (reviews && shouted && at_an_end).then_some(Weight::Faint)?,
            _ if reviews && (marked || shouted) => Weight::Likely,
            _ if reviews && self.place.prominent && !introduces => Weight::Likely,
            _ if reviews => (!line.is_heading() || self.index == 0).then_some(Weight::Faint)?,
            // "Review done" is no approval, and "## Done" heads a list.
            _ if self.vocabulary.family == Family::Review && value.status.passes() => return None,
            _ if line.is_entry() || introduces && !clause.label.has_words => return None,
            _ => (at_an_end || self.index == 1).then_some(Weight::Faint)?,
        };
        let is_minor =
            value.status.fails() && value.rest.to_ascii_lowercase().starts_with(" (minor)");
        Some(self.statement(
            value.status,
            clause.label,
            if is_minor { Weight::Faint } else { weight },
        ))
    }

    /// A status in a later clause of its line: "All green. Status: DONE", "Spec ✅, quality ❌".
    fn later(&self, text: &str, after_status: bool) -> Option<Statement<'a>> {
        let line = self.line();
        let opens_sentence =
            !line.is_entry() && before(&line.text, text).ends_with(['.', '!', '。', '—']);
        if !after_status && !opens_sentence {
            return None;
        }
        let clause = Clause::parse(text, Label::default(), self.vocabulary);
        let label = clause.label;
        if after_status {
            return label.subject().and_then(|_| self.labelled(&clause, false));
        }
        if label.is_named() && (label.set_off || clause.mark.is_some()) {
            let statement = self.labelled(&clause, false)?;
            let weight = if self.place.prominent { statement.weight } else { Weight::Faint };
            return Some(Statement { weight, ..statement });
        }
        let value = clause.value.as_ref().filter(|_| self.place.prominent)?;
        let is_verdict = self.is_verdict(value) && value.clarity >= Clarity::Synonym;
        let ends = Sequel::of(value, self.vocabulary) == Sequel::Nothing;
        (ends && (is_verdict || value.clarity == Clarity::Exact))
            .then(|| self.statement(value.status, label, Weight::Faint))
    }

    /// A status in capitals after words of any kind: "# Export task (BLOCKED, nothing shipped)".
    fn embedded(&self) -> Option<Statement<'a>> {
        let line = self.line();
        let is_title = self.index == 0 && line.section_level().is_some();
        if !self.place.prominent || line.kind == Kind::Row {
            return None;
        }
        tails(&line.text).take(12).skip(1).find_map(|text| {
            let token = leading_token(text)?;
            let value = self.vocabulary.value(text).filter(|v| v.clarity == Clarity::Exact)?;
            let lead = before(&line.text, text).trim_end_matches([' ', '`', '*']);
            let set_off = if is_title {
                !lead.ends_with(char::is_alphanumeric)
            } else if let Some(label) = lead.strip_suffix([':', '：']) {
                // "Migration status", or a label in a language that we do not know.
                let is_one_word = !label.contains(' ') && self.is_whole_paragraph();
                mentions(label, &["status", "verdict"])
                    || !line.is_entry() && (is_one_word || !label.is_ascii())
            } else {
                token.contains('_') && !line.is_entry() && mentions(lead, DECLARING)
            };
            let ends = matches!(
                Sequel::of(&value, self.vocabulary),
                Sequel::Nothing | Sequel::Remark | Sequel::Link
            );
            let own =
                !mentions(lead, HEARSAY) && !mentions(lead, &["not", "if", "or", "done", "one of"]);
            (set_off && ends && own)
                .then(|| self.statement(value.status, Label::default(), Weight::Faint))
        })
    }

    /// "Status: PATCHED_WITH_LIMITS" in a later round: whatever stood before it is out of date.
    fn made_up(&self, clause: &Clause) -> Option<Statement<'a>> {
        let is_status = clause.label.noun == Some(Noun::Status) && !self.line().is_entry();
        let token = leading_token(clause.text).filter(|_| is_status && self.place.round > 0)?;
        (token.contains('_') && from_first_word(&clause.text[token.len()..]).is_empty()).then_some(
            Statement {
                status: None,
                subject: None,
                inherited: false,
                weight: Weight::Firm,
                round: self.place.round,
            },
        )
    }

    fn statement(&self, status: Status<'a>, label: Label, weight: Weight) -> Statement<'a> {
        let named = label.subject().or((status == COMPLIANT).then_some(Subject::Spec));
        let inherited = self.place.subject.filter(|_| named.is_none() && !status.is_progress());
        let weight = match weight {
            _ if self.place.past && !label.is_final => Weight::Faint,
            _ if self.line().quoted || status.outcome.is_none() => weight.min(Weight::Likely),
            _ => weight,
        };
        Statement {
            status: Some(status),
            subject: named.or(inherited).filter(|_| self.vocabulary.family == Family::Review),
            inherited: inherited.is_some(),
            weight,
            round: self.place.round,
        }
    }

    fn is_verdict(&self, value: &Value) -> bool {
        self.vocabulary.family == Family::Review && !value.status.is_progress()
    }

    fn line(&self) -> &Line {
        &self.lines[self.index]
    }

    fn above(&self) -> impl Iterator<Item = &Line> {
        self.lines[..self.index].iter().rev()
    }

    /// Whether the line gives someone else's words, in a block quote or under a title that says so.
    fn is_quotation(&self) -> bool {
        let introduction = self.above().take(20).find(|line| !line.quoted);
        introduction.is_some_and(|line| match line.kind {
            Kind::Heading(_) => {
                self.vocabulary.family == Family::Review
                    && mentions(
                        head(&line.text, 120),
                        &["claims", "claimed", "implementer's report"],
                    )
            }
            _ => self.line().quoted && mentions(tail(&line.text, 120), HEARSAY),
        })
    }

    fn is_whole_paragraph(&self) -> bool {
        !self.line().continues && self.lines.get(self.index + 1).is_none_or(|next| !next.continues)
    }

    /// Whether the line starts where it does only because a sentence was wrapped.
    fn is_mid_sentence(&self) -> bool {
        let unfinished =
            |line: &Line| line.text.len() > 50 && line.text.ends_with(char::is_alphabetic);
        self.line().continues && self.above().next().is_some_and(unfinished)
    }

    /// "Issues found", with "None" under it.
    fn heads_an_empty_list(&self, value: &Value) -> bool {
        let below = self.lines.get(self.index + 1);
        value.status.fails() && below.is_some_and(|line| says_nothing(&line.text))
    }

    /// Whether this line and its neighbours each open with a different status.
    fn is_one_of_options(&self) -> bool {
        let status = |line: &Line| {
            let value = self.vocabulary.value(from_first_word(&line.text))?;
            (value.clarity == Clarity::Exact).then_some(value.status.name)
        };
        let above = self.above().take(3).map_while(status);
        let from_here = self.lines[self.index..].iter().take(4).map_while(status);
        let mut names: Vec<_> = above.chain(from_here).collect();
        names.sort_unstable();
        names.dedup();
        status(self.line()).is_some() && names.len() >= 3
    }
}
