//! Finds every place where a report states a status, and weighs each as a candidate.

use super::label::{Clause, Label, Noun, Sequel, Subject};
use super::neighbours::Neighbours;
use super::outline::Place;
use super::sections::says_nothing;
use crate::text::document::{Kind, Line};
use crate::text::ends_negated;
use crate::text::phrase::{before, from_first_word, head, leading_token, opens_with, strip, tails};
use crate::text::split::openings;
use crate::vocabulary::{
    COMPLIANT, Clarity, DONE, Family, ISSUES_FOUND, Status, Value, Vocabulary,
};

/// How sure it is that a candidate speaks for the whole report. Of the strongest, the last counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Weight {
    Weak,
    Likely,
    Strong,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Candidate<'a> {
    /// None where a status line holds a word that the agent made up.
    pub status: Option<Status<'a>>,
    pub subject: Option<Subject>,
    /// The subject comes from a heading further up, which may no longer apply.
    pub inherited: bool,
    pub weight: Weight,
    pub round: usize,
}

/// Reviewers say these of any detail, so they need a label, or to be the status in capitals.
pub(super) const IN_PASSING: &[&str] = &["ok", "acceptable"];

/// The candidates in `lines`, in order.
pub(crate) fn find<'a>(
    lines: &[Line],
    places: &[Place],
    vocabulary: Vocabulary<'a>,
) -> Vec<Candidate<'a>> {
    let mut candidates = Vec::new();
    let mut pending = None;
    for (index, place) in places.iter().enumerate() {
        let reader = LineReader { around: Neighbours::new(lines, index, *place), vocabulary };
        pending = reader.read(pending, &mut candidates);
    }
    candidates
}

/// Tries each way of stating a status on one line.
pub(super) struct LineReader<'a, 'd> {
    pub around: Neighbours<'d>,
    pub vocabulary: Vocabulary<'a>,
}

impl<'a> LineReader<'a, '_> {
    /// Adds what the line states, given a label left open by the line before. Returns its own.
    fn read(&self, pending: Option<Label>, candidates: &mut Vec<Candidate<'a>>) -> Option<Label> {
        let line = self.around.line;
        let is_fenced_value = || pending.is_some() && !line.text.trim().contains('\n');
        if line.kind == Kind::Code && !is_fenced_value() || self.around.is_quotation() {
            return None;
        }
        // Of a row of boxes, only the ticked one says anything.
        if line.text.starts_with("[ ]") {
            return pending;
        }
        let text = strip(&line.text, "[x]").unwrap_or(&line.text);
        let alone = self.clause(text, Label::default());
        if alone.awaits_value() {
            return (line.kind != Kind::HeaderRow).then_some(alone.label.ended());
        }
        let first = match pending {
            _ if alone.label.is_named() => self.labelled(&alone, false),
            Some(label) if !line.is_heading() => {
                self.labelled(&self.clause(text, label), true).or_else(|| self.within(text, label))
            }
            _ => self.bare(&alone),
        };
        if first.is_some() && self.around.is_one_of_options(self.vocabulary) {
            return None;
        }
        let other =
            || self.made_up(&alone).or_else(|| self.embedded()).or_else(|| self.predicated());
        candidates.extend(first.or_else(other));
        if first.is_some() {
            candidates.extend(openings(&line.text).skip(1).filter_map(|text| self.second(text)));
        } else if !line.is_entry() {
            candidates
                .extend(openings(&line.text).skip(1).filter_map(|text| self.after_prose(text)));
        }
        None
    }

    /// "Status: DONE", or a value on the line `below` its label.
    pub(super) fn labelled(&self, clause: &Clause<'a, '_>, below: bool) -> Option<Candidate<'a>> {
        let label = clause.label;
        let Some(value) = &clause.value else { return self.marked(clause, below) };
        let sequel = Sequel::of(value, self.vocabulary);
        let fits = match sequel {
            Sequel::Alternative | Sequel::Denial => return None,
            Sequel::Prose => value.clarity == Clarity::Exact && label.noun.is_some(),
            // "Quality: clean and tidy" describes, and decides nothing.
            Sequel::Link if label.noun.is_none() => {
                value.clarity > Clarity::Labelled || clause.is_in_capitals()
            }
            // Under a heading, "Implemented and tested the pump" begins an account of the work.
            Sequel::Link if opens_with(clause.text, &["implemented", "fixed"]) => !below,
            Sequel::Link => label.set_off || value.clarity >= Clarity::Spelled,
            Sequel::Nothing | Sequel::Remark => true,
        };
        let announced = label.set_off || clause.mark.is_some() || clause.is_in_capitals();
        if !fits || !announced && value.clarity == Clarity::Labelled {
            return self.marked(clause, below);
        }
        let weight = if self.reviews() {
            self.weigh_verdict(label, value.clarity)
        } else {
            self.weigh_status(label, value.clarity, below)
        };
        // Far from any summary, "Status: acceptable for now" is said of one finding.
        let weight = weight.filter(|weight| *weight > Weight::Weak || sequel != Sequel::Link)?;
        self.candidate(value.status, label, weight)
    }

    /// The one status that a sentence under its label holds in capitals: "No findings, so APPROVED."
    fn within(&self, text: &str, label: Label) -> Option<Candidate<'a>> {
        let text = head(text, 300);
        let stated = |from: &str| {
            let value = self.vocabulary.value(from).filter(|it| it.clarity == Clarity::Exact)?;
            let is_stated = leading_token(from).is_some() && !ends_negated(before(text, from));
            is_stated.then_some((value.status, from_first_word(value.rest).is_empty()))
        };
        let mut found = tails(text).filter_map(stated);
        let ((status, ends_line), None) = (found.next()?, found.next()) else { return None };
        let is_sure = ends_line && label.noun > Some(Noun::Result) && !self.around.line.is_entry();
        is_sure.then(|| self.candidate(status, label, Weight::Likely))?
    }

    /// A reviewer's later "Verdict: changes requested" undoes its earlier APPROVED.
    fn weigh_verdict(&self, label: Label, clarity: Clarity) -> Option<Weight> {
        let sums_up = self.around.place.prominent || label.is_final;
        let is_verdict = label.noun >= Some(Noun::Verdict) || label.subject().is_some();
        match clarity {
            Clarity::Exact => Some(Weight::Strong),
            _ if sums_up && (is_verdict || clarity == Clarity::Spelled) => Some(Weight::Strong),
            _ if sums_up || is_verdict => Some(Weight::Likely),
            Clarity::Labelled => None,
            _ => Some(Weight::Weak),
        }
    }

    /// Implementers also give single steps a status, so a synonym weighs less than the real word.
    fn weigh_status(&self, label: Label, clarity: Clarity, below: bool) -> Option<Weight> {
        let sums_up = self.around.place.prominent || label.is_final;
        match clarity {
            _ if label.subject().is_some() => None,
            // Deep in a report, "Result: BLOCKED" is said of one command.
            Clarity::Exact if label.noun == Some(Noun::Result) && !sums_up => Some(Weight::Weak),
            Clarity::Exact => Some(Weight::Strong),
            Clarity::Spelled if label.is_final => Some(Weight::Strong),
            Clarity::Labelled if label.noun == Some(Noun::Result) && !below => None,
            _ if sums_up => Some(Weight::Likely),
            Clarity::Labelled => None,
            _ => Some(Weight::Weak),
        }
    }

    /// A tick or a cross in place of a word: "Spec: ✅".
    fn marked(&self, clause: &Clause, below: bool) -> Option<Candidate<'a>> {
        let (Neighbours { line, place, .. }, label) = (&self.around, clause.label);
        let status = clause.marked_status(self.vocabulary.family)?;
        let weight = match label.subject() {
            // Under a heading, the mark may be only that of the first requirement.
            Some(_) if below => {
                let mut items =
                    self.around.rest_of_section().map(|line| self.clause(&line.text, label));
                let reassures = |text| says_nothing(text) || opens_with(text, &["no"]);
                if items.any(|item| item.mark == Some(false) && !reassures(item.text)) {
                    return self.candidate(ISSUES_FOUND, label, Weight::Likely);
                }
                status.passes().then_some(Weight::Weak)?
            }
            Some(_) if place.prominent || line.is_heading() => Weight::Strong,
            Some(_) if label.set_off || clause.text.is_empty() => Weight::Likely,
            None if place.prominent && label.noun > Some(Noun::Result) => Weight::Weak,
            _ => return None,
        };
        // A mark before the label ticks off an item: "✅ Spec file added".
        let follows_label = below || line.text.trim_start().starts_with(char::is_alphanumeric);
        (follows_label || clause.text.is_empty()).then(|| self.candidate(status, label, weight))?
    }

    /// A status that opens its line, with no label or one like "Task 3".
    fn bare(&self, clause: &Clause<'a, '_>) -> Option<Candidate<'a>> {
        let (line, value) = (self.around.line, clause.value.as_ref()?);
        let sequel = Sequel::of(value, self.vocabulary);
        let stressed = clause.is_in_capitals() || self.is_verdict(value) && clause.mark.is_some();
        let fits = match sequel {
            Sequel::Nothing => !(value.status.fails() && self.around.heads_nothing()),
            Sequel::Remark => !self.around.is_mid_sentence(),
            Sequel::Link => stressed && !self.around.is_mid_sentence(),
            Sequel::Prose | Sequel::Denial | Sequel::Alternative => false,
        };
        if !fits || line.kind == Kind::HeaderRow || line.is_entry() && clause.label.has_words {
            return None;
        }
        let stands_out =
            sequel == Sequel::Nothing || self.around.place.prominent && !clause.label.has_words;
        let weight = match value.clarity {
            // A template may offer "ISSUES (Minor)" beside its approval.
            _ if value.status.fails() && opens_with(value.rest, &["minor)"]) => Weight::Weak,
            Clarity::Exact if stands_out && !line.is_entry() && !line.is_heading() => {
                Weight::Strong
            }
            Clarity::Exact => Weight::Likely,
            _ if self.is_verdict(value) => self.weigh_bare_verdict(clause, value, stressed)?,
            Clarity::Labelled => return None,
            // A reviewer's "Done." is no approval, and "## Done" heads a list.
            _ if self.reviews() && value.status.passes() || line.is_entry() => return None,
            _ if line.introduces() && !clause.label.has_words => return None,
            _ => self.around.is_at_an_end().then_some(Weight::Weak)?,
        };
        self.candidate(value.status, clause.label, weight)
    }

    fn weigh_bare_verdict(&self, clause: &Clause, value: &Value, stressed: bool) -> Option<Weight> {
        let Neighbours { line, place, .. } = &self.around;
        match value.clarity {
            _ if opens_with(clause.text, IN_PASSING) => None,
            // "ISSUES:" and "❌ Issues" are verdicts, where "## Issues" heads a list.
            Clarity::Labelled if opens_with(clause.text, &["issues"]) => (stressed
                && (clause.mark.is_some() || !line.is_heading()))
            .then_some(Weight::Likely),
            Clarity::Labelled => {
                (clause.is_in_capitals() && self.around.is_at_an_end()).then_some(Weight::Weak)
            }
            _ if stressed || place.prominent && !line.introduces() => Some(Weight::Likely),
            _ => (!line.is_heading() || self.around.is_first()).then_some(Weight::Weak),
        }
    }

    /// The other verdict on the same line: "Spec ✅, quality ❌".
    fn second(&self, text: &str) -> Option<Candidate<'a>> {
        let clause = self.clause(text, Label::default());
        clause.label.subject().and_then(|_| self.labelled(&clause, false))
    }

    /// "Status: PATCHED_WITH_LIMITS" in a later round: whatever stood before it is out of date.
    fn made_up(&self, clause: &Clause) -> Option<Candidate<'a>> {
        let round = self.around.place.round;
        let is_status = clause.label.noun == Some(Noun::Status) && !self.around.line.is_entry();
        let token = leading_token(clause.text).filter(|_| is_status && round > 0)?;
        let unknown = Candidate {
            status: None,
            subject: None,
            inherited: false,
            weight: Weight::Strong,
            round,
        };
        (token.contains('_') && from_first_word(&clause.text[token.len()..]).is_empty())
            .then_some(unknown)
    }

    /// Makes a candidate, allowing for where the line stands.
    pub(super) fn candidate(
        &self,
        status: Status<'a>,
        label: Label,
        weight: Weight,
    ) -> Option<Candidate<'a>> {
        let Neighbours { line, place, .. } = &self.around;
        let named = label.subject().or((status == COMPLIANT).then_some(Subject::Spec));
        let inherited = place.subject.filter(|_| named.is_none() && !status.is_progress());
        let weight = match weight {
            // Right under "What the implementer claims", DONE is not the reviewer's.
            _ if place.past
                && self.reviews()
                && status == DONE
                && self.around.is_under_a_heading() =>
            {
                return None;
            }
            _ if place.past && !label.is_final || status.outcome.is_none() => Weight::Weak,
            _ if line.quoted || line.depth > 1 => weight.min(Weight::Likely),
            _ => weight,
        };
        Some(Candidate {
            status: Some(status),
            subject: named.or(inherited).filter(|_| self.reviews()),
            inherited: inherited.is_some(),
            weight,
            round: place.round,
        })
    }

    pub(super) fn clause<'t>(&self, text: &'t str, label: Label) -> Clause<'a, 't> {
        Clause::parse(text, label, self.vocabulary)
    }

    pub(super) fn reviews(&self) -> bool {
        self.vocabulary.family == Family::Review
    }

    pub(super) fn is_verdict(&self, value: &Value) -> bool {
        self.reviews() && !value.status.is_progress()
    }
}
