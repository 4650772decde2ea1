//! Where each line stands in a report, which decides how much weight it has.

use super::label::{Clause, Subject};
use crate::text::document::Line;
use crate::text::phrase::{head, tails};
use crate::text::table::Table;

/// How many lines at either end of a report can hold its status with no heading to say so.
const OPENING_LINES: usize = 12;
const CLOSING_LINES: usize = 4;

/// What a word in a title says about its section.
#[derive(Clone, Copy, PartialEq)]
enum Cue {
    LaterRound,
    Past,
    Summary,
    Check,
}

#[rustfmt::skip]
static CUES: Table<Cue> = Table::new(&[
    (Cue::LaterRound, &[
        "round", "re review", "rereview", "second look", "second pass", "follow up review", "addendum",
        "after fixes", "after fix", "post fix", "re check", "recheck", "resolution", "fixes applied", "复审",
    ]),
    (Cue::Past, &[
        "previous", "previously", "prior", "initial", "original", "earlier", "superseded", "history",
        "implementer", "claims", "claimed",
    ]),
    (Cue::Summary, &["summary", "overall", "verdict", "assessment", "conclusion", "结论"]),
    (Cue::Check, &["test", "tests", "lint", "build", "typecheck", "step", "check"]),
]);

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
    opens_round: bool,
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
            open.retain(|section| section.level < level);
            // The report's title names the task, so its words say nothing about the section.
            let title = if index == 0 && level == 1 { "" } else { head(&line.text, 120) };
            let section = Section::new(title, level, open.last().copied().unwrap_or_default());
            round += usize::from(section.opens_round);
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
        let cues: Vec<Cue> = tails(title).filter_map(|word| Some(CUES.lookup(word)?.0)).collect();
        let past = parent.past || cues.contains(&Cue::Past);
        let opens_round = !past && cues.contains(&Cue::LaterRound);
        let is_check = cues.contains(&Cue::Check);
        let sums_up =
            opens_round || label.noun.is_some() || !is_check && cues.contains(&Cue::Summary);
        Self {
            level,
            past,
            opens_round,
            sums_up,
            is_check,
            subject: label.subject().or(parent.subject),
        }
    }
}
