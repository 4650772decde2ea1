//! Finds every place where a report states a status, and how firmly.

use super::label::{Clause, Label, Noun, Sequel, Subject};
use super::markdown::{Kind, Line};
use super::outline::Place;
use super::sections::says_nothing;
use super::site::Site;
use crate::vocabulary::{
    COMPLIANT, Clarity, DONE, Family, ISSUES_FOUND, Status, Value, Vocabulary,
};
use crate::words::{clauses, from_first_word, leading_token, opens_with, strip};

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

/// Reviewers say these of any detail, so they need a label, or to be the status in capitals.
pub(super) const IN_PASSING: &[&str] = &["ok", "acceptable"];

/// The statements in `lines`, in order.
pub(crate) fn find<'a>(
    lines: &[Line],
    places: &[Place],
    vocabulary: Vocabulary<'a>,
) -> Vec<Statement<'a>> {
    let mut statements = Vec::new();
    let mut pending = None;
    for (index, place) in places.iter().enumerate() {
        let reader = LineReader { site: Site::new(lines, index, *place), vocabulary };
        pending = reader.read(pending, &mut statements);
    }
    statements
}

/// Tries each way of stating a status on one line.
pub(super) struct LineReader<'a, 'd> {
    pub site: Site<'d>,
    pub vocabulary: Vocabulary<'a>,
}

impl<'a> LineReader<'a, '_> {
    /// Adds what the line states, given a label left open by the line before. Returns its own.
    fn read(&self, pending: Option<Label>, statements: &mut Vec<Statement<'a>>) -> Option<Label> {
        let line = self.site.line;
        let is_fenced_value = || pending.is_some() && !line.text.trim().contains('\n');
        if line.kind == Kind::Code && !is_fenced_value() || self.site.is_quotation() {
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
            Some(label) if !line.is_heading() => self.labelled(&self.clause(text, label), true),
            _ => self.bare(&alone),
        };
        if first.is_some() && self.site.is_one_of_options(self.vocabulary) {
            return None;
        }
        let other =
            || self.made_up(&alone).or_else(|| self.embedded()).or_else(|| self.predicated());
        statements.extend(first.or_else(other));
        if first.is_some() {
            statements.extend(clauses(&line.text).skip(1).filter_map(|text| self.second(text)));
        } else if !line.is_entry() {
            statements
                .extend(clauses(&line.text).skip(1).filter_map(|text| self.after_prose(text)));
        }
        None
    }

    /// "Status: DONE", or a value on the line `below` its label.
    pub(super) fn labelled(&self, clause: &Clause<'a, '_>, below: bool) -> Option<Statement<'a>> {
        let label = clause.label;
        let Some(value) = &clause.value else { return self.marked(clause, below) };
        let sequel = Sequel::of(value, self.vocabulary);
        let fits = match sequel {
            Sequel::Alternative | Sequel::Denial => return None,
            Sequel::Prose => value.clarity == Clarity::Exact && label.noun.is_some(),
            // "Quality: clean and tidy" describes, and decides nothing.
            Sequel::Link if label.noun.is_none() => {
                value.clarity > Clarity::Labelled || clause.is_shouted()
            }
            // Under a heading, "Implemented and tested the pump" begins an account of the work.
            Sequel::Link if opens_with(clause.text, &["implemented", "fixed"]) => !below,
            Sequel::Link => label.set_off || value.clarity >= Clarity::Spelled,
            Sequel::Nothing | Sequel::Remark => true,
        };
        let announced = label.set_off || clause.mark.is_some() || clause.is_shouted();
        if !fits || !announced && value.clarity == Clarity::Labelled {
            return self.marked(clause, below);
        }
        let weight = if self.reviews() {
            self.weigh_verdict(label, value.clarity)
        } else {
            self.weigh_status(label, value.clarity, below)
        };
        // Far from any summary, "Status: acceptable for now" is said of one finding.
        let weight = weight.filter(|weight| *weight > Weight::Faint || sequel != Sequel::Link)?;
        self.statement(value.status, label, weight)
    }

    /// A reviewer's later "Verdict: changes requested" undoes its earlier APPROVED.
    fn weigh_verdict(&self, label: Label, clarity: Clarity) -> Option<Weight> {
        let sums_up = self.site.place.prominent || label.is_final;
        let is_verdict = label.noun >= Some(Noun::Verdict) || label.subject().is_some();
        match clarity {
            Clarity::Exact => Some(Weight::Firm),
            _ if sums_up && (is_verdict || clarity == Clarity::Spelled) => Some(Weight::Firm),
            _ if sums_up || is_verdict => Some(Weight::Likely),
            Clarity::Labelled => None,
            _ => Some(Weight::Faint),
        }
    }

    /// Other agents give a status to each step and each check, so no synonym undoes the real word.
    fn weigh_status(&self, label: Label, clarity: Clarity, below: bool) -> Option<Weight> {
        let sums_up = self.site.place.prominent || label.is_final;
        match clarity {
            _ if label.subject().is_some() => None,
            // Deep in a report, "Result: BLOCKED" is said of one command.
            Clarity::Exact if label.noun == Some(Noun::Result) && !sums_up => Some(Weight::Faint),
            Clarity::Exact => Some(Weight::Firm),
            Clarity::Spelled if label.is_final => Some(Weight::Firm),
            Clarity::Labelled if label.noun == Some(Noun::Result) && !below => None,
            _ if sums_up => Some(Weight::Likely),
            Clarity::Labelled => None,
            _ => Some(Weight::Faint),
        }
    }

    /// A tick or a cross in place of a word: "Spec: ✅".
    fn marked(&self, clause: &Clause, below: bool) -> Option<Statement<'a>> {
        let (Site { line, place, .. }, label) = (&self.site, clause.label);
        let status = clause.marked_status(self.vocabulary.family)?;
        let weight = match label.subject() {
            // Under a heading, the mark may be only that of the first requirement.
            Some(_) if below => {
                let mut items =
                    self.site.rest_of_section().map(|line| self.clause(&line.text, label));
                let reassures = |text| says_nothing(text) || opens_with(text, &["no"]);
                if items.any(|item| item.mark == Some(false) && !reassures(item.text)) {
                    return self.statement(ISSUES_FOUND, label, Weight::Likely);
                }
                status.passes().then_some(Weight::Faint)?
            }
            Some(_) if place.prominent || line.is_heading() => Weight::Firm,
            Some(_) if label.set_off || clause.text.is_empty() => Weight::Likely,
            None if place.prominent && label.noun > Some(Noun::Result) => Weight::Faint,
            _ => return None,
        };
        // A mark before the label ticks off an item: "✅ Spec file added".
        let follows_label = below || line.text.trim_start().starts_with(char::is_alphanumeric);
        (follows_label || clause.text.is_empty()).then(|| self.statement(status, label, weight))?
    }

    /// A status that opens its line, with no label or one like "Task 3".
    fn bare(&self, clause: &Clause<'a, '_>) -> Option<Statement<'a>> {
        let (line, value) = (self.site.line, clause.value.as_ref()?);
        let sequel = Sequel::of(value, self.vocabulary);
        let stressed = clause.is_shouted() || self.is_verdict(value) && clause.mark.is_some();
        let fits = match sequel {
            Sequel::Nothing => !(value.status.fails() && self.site.heads_nothing()),
            Sequel::Remark => !self.site.is_mid_sentence(),
            Sequel::Link => stressed && !self.site.is_mid_sentence(),
            Sequel::Prose | Sequel::Denial | Sequel::Alternative => false,
        };
        if !fits || line.kind == Kind::HeaderRow || line.is_entry() && clause.label.has_words {
            return None;
        }
        let stands_out =
            sequel == Sequel::Nothing || self.site.place.prominent && !clause.label.has_words;
        let weight = match value.clarity {
            // A template may offer "ISSUES (Minor)" beside its approval.
            _ if value.status.fails() && opens_with(value.rest, &["minor)"]) => Weight::Faint,
            Clarity::Exact if stands_out && !line.is_entry() && !line.is_heading() => Weight::Firm,
            Clarity::Exact => Weight::Likely,
            _ if self.is_verdict(value) => self.weigh_bare_verdict(clause, value, stressed)?,
            Clarity::Labelled => return None,
            // A reviewer's "Done." is no approval, and "## Done" heads a list.
            _ if self.reviews() && value.status.passes() || line.is_entry() => return None,
            _ if line.introduces() && !clause.label.has_words => return None,
            _ => self.site.is_at_an_end().then_some(Weight::Faint)?,
        };
        self.statement(value.status, clause.label, weight)
    }

    fn weigh_bare_verdict(&self, clause: &Clause, value: &Value, stressed: bool) -> Option<Weight> {
        let Site { line, place, .. } = &self.site;
        match value.clarity {
            _ if opens_with(clause.text, IN_PASSING) => None,
            // "ISSUES:" and "❌ Issues" are verdicts, where "## Issues" heads a list.
            Clarity::Labelled if opens_with(clause.text, &["issues"]) => (stressed
                && (clause.mark.is_some() || !line.is_heading()))
            .then_some(Weight::Likely),
            Clarity::Labelled => {
                (clause.is_shouted() && self.site.is_at_an_end()).then_some(Weight::Faint)
            }
            _ if stressed || place.prominent && !line.introduces() => Some(Weight::Likely),
            _ => (!line.is_heading() || self.site.is_first()).then_some(Weight::Faint),
        }
    }

    /// The other verdict on the same line: "Spec ✅, quality ❌".
    fn second(&self, text: &str) -> Option<Statement<'a>> {
        let clause = self.clause(text, Label::default());
        clause.label.subject().and_then(|_| self.labelled(&clause, false))
    }

    /// "Status: PATCHED_WITH_LIMITS" in a later round: whatever stood before it is out of date.
    fn made_up(&self, clause: &Clause) -> Option<Statement<'a>> {
        let round = self.site.place.round;
        let is_status = clause.label.noun == Some(Noun::Status) && !self.site.line.is_entry();
        let token = leading_token(clause.text).filter(|_| is_status && round > 0)?;
        let unknown = Statement {
            status: None,
            subject: None,
            inherited: false,
            weight: Weight::Firm,
            round,
        };
        (token.contains('_') && from_first_word(&clause.text[token.len()..]).is_empty())
            .then_some(unknown)
    }

    /// Makes a statement, allowing for where the line stands.
    pub(super) fn statement(
        &self,
        status: Status<'a>,
        label: Label,
        weight: Weight,
    ) -> Option<Statement<'a>> {
        let Site { line, place, .. } = &self.site;
        let named = label.subject().or((status == COMPLIANT).then_some(Subject::Spec));
        let inherited = place.subject.filter(|_| named.is_none() && !status.is_progress());
        let weight = match weight {
            // Right under "What the implementer claims", DONE is not the reviewer's.
            _ if place.past
                && self.reviews()
                && status == DONE
                && self.site.is_under_a_heading() =>
            {
                return None;
            }
            _ if place.past && !label.is_final || status.outcome.is_none() => Weight::Faint,
            _ if line.quoted || line.depth > 1 => weight.min(Weight::Likely),
            _ => weight,
        };
        Some(Statement {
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
