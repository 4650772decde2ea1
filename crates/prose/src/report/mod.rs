//! Reads a report against a contract.

mod candidate;
mod contradiction;
mod inline;
mod label;
mod neighbours;
mod outline;
mod question;
mod resolved;
mod sections;
mod verdict;

use crate::{Duty, Outcome};

use self::candidate::{Candidate, Weight};
pub(crate) use self::label::{Clause, Subject};
use self::outline::Place;
pub(crate) use self::question::is_question;
pub use self::question::tells_of_work;
use self::verdict::Verdicts;
use crate::contract::{Contract, Problem, Reading};
use crate::roles;
use crate::text::document::{Document, Line};
use crate::text::phrase;
use crate::vocabulary::{
    ACCEPTABLE, APPROVED, COMPLIANT, Family, NEEDS_CONTEXT, Status, Vocabulary,
};

/// Words that explain nothing when they are all that comes with a status.
#[rustfmt::skip]
const BOILERPLATE: &[&str] = &[
    "status", "verdict", "result", "final", "task", "report", "summary", "done", "with", "blocked", "needs",
    "context", "concerns", "blockers", "reason", "none", "n a", "my", "is", "i am",
];

/// Whether `report` states a status of any built-in role, or has all of one's sections.
///
/// This tells a report from the words with which an agent pauses.
pub fn holds_status(report: &str) -> bool {
    Report::read(
        report,
        |holds| *holds,
        |report| {
            let states = |family| {
                let candidates = report.candidates(Vocabulary { family, own: &[] });
                candidates.iter().any(|candidate| candidate.weight > Weight::Weak)
            };
            states(Family::Work)
                || states(Family::Review)
                || roles::section_lists()
                    .any(|names| names.iter().all(|name| report.has_section(name)))
        },
    )
}

/// What `report` says to `contract`, and what it lacks.
pub(crate) fn read(contract: &Contract, report: &str, edited: bool) -> Reading {
    Report::read(
        report,
        |reading| !Reading::is_incomplete(reading),
        |report| report.judge(contract, edited),
    )
}

struct Report<'d> {
    lines: &'d [Line],
    places: Vec<Place>,
}

impl Report<'_> {
    /// Applies `reader` to `text` and, if that is not `enough`, to a code block that wraps it.
    fn read<T>(text: &str, enough: impl Fn(&T) -> bool, reader: impl Fn(&Report) -> T) -> T {
        let apply = |document: &Document| {
            reader(&Report { lines: &document.lines, places: outline::places(&document.lines) })
        };
        let document = Document::parse(text);
        let plain = apply(&document);
        let wrapped = document.wrapped().filter(|_| !enough(&plain));
        wrapped.map(|text| apply(&Document::parse(text))).filter(enough).unwrap_or(plain)
    }

    fn judge(&self, contract: &Contract, edited: bool) -> Reading {
        let mut reading = self.status(contract);
        let needs_status = !contract.terms.statuses.is_empty();
        let missing: Vec<String> = contract
            .terms
            .sections
            .iter()
            .filter(|name| !self.has_section(name))
            .cloned()
            .collect();
        let stuck =
            contract.duty == Duty::Execute && sections::says_something(self.lines, "Blockers");
        let lacks_status = needs_status && reading.status.is_none();
        let question_lines =
            if contract.duty.is_review() { question::MAX_QUESTION_LINES } else { usize::MAX };
        // A question from a critic that has written most of its sections is rhetorical.
        let advises =
            contract.duty == Duty::Advise && contract.terms.sections.len() > missing.len() + 1;

        if stuck {
            reading.outcome = Some(Outcome::Fail);
        } else if reading.status.is_none() && missing.is_empty() && !needs_status {
            reading.outcome = Some(Outcome::Pass);
        } else if reading.status.is_none()
            && !edited
            && !advises
            && question::asks(self.lines, question_lines)
        {
            reading.status = Some(NEEDS_CONTEXT.name.to_owned());
            reading.outcome = Some(Outcome::NeedsContext);
            return reading;
        }
        if lacks_status {
            reading.problems.push(Problem::NoStatus);
        }
        // An agent that stopped before changing anything has nothing to put in its sections.
        let gave_up = !edited && reading.outcome >= Some(Outcome::NeedsContext);
        if !missing.is_empty() && !gave_up {
            reading.problems.push(Problem::MissingSections(missing));
        }
        reading
    }

    /// The status that counts, with what is wrong with it.
    fn status(&self, contract: &Contract) -> Reading {
        let verdicts = Verdicts::new(&self.candidates(contract.vocabulary()));
        let subject = contract.terms.subject;
        let chosen = subject.map_or(verdicts.overall(), |subject| verdicts.on(subject));
        let Some((status, round)) = chosen.and_then(|s| Some((s.status?, s.round))) else {
            return Reading::default();
        };
        let name = match subject {
            Some(Subject::Spec) if [APPROVED, ACCEPTABLE].contains(&status) => COMPLIANT.name,
            _ => status.name,
        };
        // A verdict with no subject covers only what the reviewer was asked to judge.
        let outcome_on = |wanted| {
            let asked =
                contract.duty.is_review() && subject.is_none_or(|subject| subject == wanted);
            if asked { verdicts.on(wanted) } else { verdicts.naming(wanted) }?.outcome()
        };
        let all_pass = contract.duty.is_review()
            && status.passes()
            && verdicts.overall().is_some_and(|s| s.outcome() == Some(Outcome::Pass));
        let problem =
            if all_pass { self.contradiction(name, round) } else { self.unexplained(status) };
        Reading {
            status: Some(name.to_owned()),
            outcome: status.outcome,
            spec: outcome_on(Subject::Spec),
            quality: outcome_on(Subject::Quality),
            problems: problem.into_iter().collect(),
        }
    }

    fn contradiction(&self, status: &str, round: usize) -> Option<Problem> {
        let status = status.to_owned();
        if let Some(item) = contradiction::failing_grade(self.lines, &self.places, round) {
            return Some(Problem::FailingGrade { status, item: item.to_owned() });
        }
        let finding = contradiction::open_finding(self.lines, &self.places, round)?;
        Some(Problem::OpenFinding { status, finding: finding.to_owned() })
    }

    fn unexplained(&self, status: Status) -> Option<Problem> {
        let needs_reason = status.is_progress() && !status.passes();
        (needs_reason && self.lines.iter().all(|line| phrase::only(&line.text, BOILERPLATE)))
            .then(|| Problem::Unexplained { status: status.name.to_owned() })
    }

    fn candidates<'a>(&self, vocabulary: Vocabulary<'a>) -> Vec<Candidate<'a>> {
        candidate::find(self.lines, &self.places, vocabulary)
    }

    fn has_section(&self, name: &str) -> bool {
        sections::has(self.lines, name)
    }
}
