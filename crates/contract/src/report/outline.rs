//! Where each line stands in a report, which decides how much weight it has.

use super::label::{Clause, Subject};
use super::markdown::Line;
use crate::words::{head, mentions};

/// How many lines at either end of a report can hold its status with no heading to say so.
const OPENING_LINES: usize = 12;
const CLOSING_LINES: usize = 4;

#[rustfmt::skip]
const LATER_ROUND: &[&str] = &[
    "round", "re review", "rereview", "second look", "second pass", "follow up review", "addendum",
    "after fixes", "after fix", "post fix", "re check", "recheck", "resolution", "fixes applied", "复审",
];
#[rustfmt::skip]
const PAST: &[&str] = &[
    "previous", "previously", "prior", "initial", "original", "earlier", "superseded", "history",
    "implementer", "claims", "claimed",
];
const SUMMARY: &[&str] = &["summary", "overall", "verdict", "assessment", "conclusion", "结论"];
const CHECK: &[&str] = &["test", "tests", "lint", "build", "typecheck", "step", "check"];

/// The setting of one line.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Place {
    /// How many later rounds of work or review have been opened above it.
    pub round: usize,
    /// Its section tells of an earlier round, or of what someone else said.
    pub past: bool,
    /// It stands where reports sum up: at either end, or under a heading such as Verdict.
    pub prominent: bool,
    /// The subject of the section that holds it.
    pub subject: Option<Subject>,
}

#[derive(Clone, Copy, Default)]
struct Section {
    level: u8,
    past: bool,
    sums_up: bool,
    is_check: bool,
    subject: Option<Subject>,
}

/// The place of each of `lines`.
pub(crate) fn places(lines: &[Line]) -> Vec<Place> {
    let mut open: Vec<Section> = Vec::new();
    let (mut round, mut in_opening) = (0, true);
    let place = |(index, line): (usize, &Line)| {
        if let Some(level) = line.section_level() {
            let title = head(&line.text, 120);
            open.retain(|section| section.level < level);
            let mut section = Section::new(title, level, open.last().copied().unwrap_or_default());
            if index == 0 && level == 1 {
                // The report's title names the task, in any words at all.
                section = Section { level, ..Section::default() };
            } else if !section.past && mentions(title, LATER_ROUND) {
                (round, section.sums_up) = (round + 1, true);
            }
            in_opening &= index == 0 || !line.is_heading();
            open.push(section);
        }
        let section = open.last().copied().unwrap_or_default();
        let at_an_end = in_opening && index < OPENING_LINES || index + CLOSING_LINES >= lines.len();
        let prominent = section.sums_up || at_an_end && !section.is_check;
        Place { round, past: section.past, prominent, subject: section.subject }
    };
    lines.iter().enumerate().map(place).collect()
}

impl Section {
    fn new(title: &str, level: u8, parent: Self) -> Self {
        let label = Clause::label_of(title).label;
        let is_check = mentions(title, CHECK);
        Self {
            level,
            past: parent.past || mentions(title, PAST),
            sums_up: label.noun.is_some() || !is_check && mentions(title, SUMMARY),
            is_check,
            subject: label.subject().or(parent.subject),
        }
    }
}
