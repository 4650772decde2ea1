//! Finds what a passing review may not hold: an item graded as failing, or an open finding of the
//! highest severity.
//!
//! Either one blocks, and most approvals use these very words, so a doubtful case passes.

use super::outline::Place;
use super::resolved::is_resolved;
use super::sections::says_nothing;
use crate::text::document::{Kind, Line};
use crate::text::has_negation;
use crate::text::phrase::{
    before, from_first_word, head, leading_token, mentions, only, opens_with, strip_any, tails,
};

const FAILING_GRADES: [&str; 3] = ["MISSING", "INCOMPLETE", "VIOLATED"];
const OTHER_GRADES: [&str; 4] = ["PRESENT", "RESPECTED", "VERIFIED", "ADDRESSED"];

const SEVERE: &[&str] = &["critical", "blocking"];
#[rustfmt::skip]
const SEVERE_TITLE: &[&str] = &[
    "critical", "blocking", "issue", "issues", "finding", "findings", "problems", "bugs", "must fix",
    "before merge", "found", "open", "new", "p0",
];

/// A plain sentence under Critical is a finding if it names one of these and denies nothing.
#[rustfmt::skip]
const HARMS: &[&str] = &[
    "leak", "leaks", "injection", "race", "crash", "crashes", "panics", "deadlock", "deadlocks", "overflow",
    "overflows", "loses", "data loss", "drops", "corrupts", "breaks", "broken", "bypass", "bypasses",
    "exposes", "vulnerable", "hardcoded", "hard coded", "unchecked", "wrong", "must be fixed",
];
const REASSURANCES: &[&str] = &["any", "free", "safe", "clean", "checked", "looked", "was", "were"];
/// The words of a title for the fixes that a second review has looked at.
const OF_FIXES: &[&str] = &["fixes", "fixes verified", "fix verification", "verification of fixes"];
const SEARCHES: &[&str] = &[
    "checked",
    "looked",
    "reviewed",
    "searched",
    "verified",
    "examined",
    "did not find",
    "didn't find",
];
/// "No tests for the export" is a finding, where "No data is lost" reassures.
#[rustfmt::skip]
const SAFEGUARDS: &[&str] = &[
    "validation", "check", "checks", "test", "tests", "handling", "authentication", "authorization", "limit",
    "timeout",
];

/// The first line from `round` on that grades an item MISSING, INCOMPLETE or VIOLATED.
pub(crate) fn failing_grade<'d>(
    lines: &'d [Line],
    places: &[Place],
    round: usize,
) -> Option<&'d str> {
    current(lines, places, round)
        .filter(|(_, line)| !line.quoted && !matches!(line.kind, Kind::Code | Kind::HeaderRow))
        .find(|(index, line)| {
            let names_grade = FAILING_GRADES.iter().any(|grade| line.text.contains(grade));
            let heads_nothing = || {
                only(&line.text, &["missing", "incomplete", "violated"])
                    && lines.get(index + 1).is_none_or(|l| l.is_heading() || says_nothing(&l.text))
            };
            // In a list, what has become of an item may stand under it.
            let item = || {
                &lines[*index
                    ..=*index + if line.kind == Kind::Item { extent(&lines[*index..]) } else { 0 }]
            };
            let is_regraded = || item()[1..].iter().any(|it| it.text.contains(OTHER_GRADES[0]));
            names_grade
                && is_graded_failing(line)
                && !heads_nothing()
                && !is_resolved(&lines[*index..=*index])
                && !is_regraded()
        })
        .map(|(_, line)| line.text.as_str())
}

/// The first open finding from `round` on that stands under Critical or Blocking.
pub(crate) fn open_finding<'d>(
    lines: &'d [Line],
    places: &[Place],
    round: usize,
) -> Option<&'d str> {
    let mut read_to = 0;
    current(lines, places, round).find_map(|(index, line)| {
        let can_head = !matches!(line.kind, Kind::Code | Kind::Row | Kind::HeaderRow);
        let words = line.text.trim_start_matches(|c: char| !c.is_alphabetic());
        if index < read_to || !can_head || !opens_with(words, SEVERE) {
            return None;
        }
        let is_tag = line.kind == Kind::Item && line.text.starts_with('[');
        let ends_title = |c| matches!(c, ':' | '：' | ']') || c == '—' && line.kind == Kind::Item;
        let (title, rest) = words.split_once(ends_title).unwrap_or((words, ""));
        if !only(title, SEVERE_TITLE) || mentions(before(&line.text, rest), &["0"]) {
            return None;
        }
        if rest.contains(char::is_alphanumeric) {
            // "Critical: 2" is a count, and the findings that it counts are judged where they stand.
            let counts = from_first_word(rest).starts_with(|c: char| c.is_ascii_digit());
            let finding = &lines[index..index + 1 + extent(&lines[index..])];
            let marked_up = is_tag || line.bold > 0 || line.is_heading() || cites_a_line(rest);
            let open = marked_up
                && !counts
                && !reports_nothing(line, rest)
                && !is_resolved(finding)
                && !is_under_resolved(lines, index);
            read_to = index + finding.len();
            return open.then_some(line.text.as_str());
        }
        let section = &lines[index + 1..index + 1 + extent(&lines[index..])];
        read_to = index + 1 + section.len();
        first_open(section)
    })
}

/// Whether the finding at `index` stands under a title or a lead-in for findings that are fixed.
fn is_under_resolved(lines: &[Line], index: usize) -> bool {
    const REACH: usize = 30;
    let is_title = |line: &&Line| match (lines[index].kind, line.kind) {
        (Kind::Heading(own), Kind::Heading(level)) => level < own,
        (Kind::Heading(_), _) => false,
        _ => lines[index].is_entry() && !line.is_entry(),
    };
    let title = lines[..index].iter().rev().take(REACH).find(is_title);
    title.is_some_and(|it| {
        (is_resolved(std::slice::from_ref(it)) || only(&it.text, OF_FIXES))
            && !mentions(&it.text, &["new", "but", "remain", "remains", "remaining"])
    })
}

fn current<'d>(
    lines: &'d [Line],
    places: &[Place],
    round: usize,
) -> impl Iterator<Item = (usize, &'d Line)> {
    let is_current = move |index: &usize| places[*index].round >= round && !places[*index].past;
    (0..lines.len()).filter(is_current).map(|index| (index, &lines[index]))
}

/// Whether a failing grade stands by itself in `line`, set off from the item and from any note.
fn is_graded_failing(line: &Line) -> bool {
    let text = head(&line.text, 1000);
    let mut grades = tails(text)
        .filter_map(|tail| Some((leading_token(tail)?, tail)))
        .filter(|(token, _)| FAILING_GRADES.contains(token) || OTHER_GRADES.contains(token));
    // Several grades on a line are a legend, a tally or a change of grade.
    let (Some((grade, from_grade)), None) = (grades.next(), grades.next()) else { return false };
    let lead = before(text, from_grade);
    // After a colon, a word in backticks is a value in the code.
    let is_code = lead.ends_with(": `");
    let after = &from_grade[grade.len()..];
    let is_tag = line.is_entry()
        && (lead.ends_with("❌ ") || lead == "[" || lead.ends_with(" (") && after == ")");
    let lead = lead.trim_end_matches([' ', '`', '[', '❌']);
    let note = after.trim_start_matches([' ', '`', ']']);
    let follows_item =
        lead.ends_with(['-', '—', '–', ':', '|', '→', '：']) && !lead.ends_with("->");
    let opens_line = lead.is_empty() && !line.continues;
    let stands_alone = (follows_item || opens_line) && !note.starts_with(char::is_alphanumeric);
    let answer = note.split_once([':', '|']).filter(|(noun, _)| is_tag || noun.is_empty());
    let denied =
        answer.is_some_and(|(_, it)| it.contains(char::is_alphanumeric) && says_nothing(it));
    FAILING_GRADES.contains(&grade) && (is_tag || stands_alone) && !denied && !is_code
}

/// How many of the lines after the first belong under it.
fn extent(lines: &[Line]) -> usize {
    let (title, below) = (&lines[0], lines[1..].iter());
    match title.kind {
        Kind::Heading(level) => {
            below.take_while(|line| !matches!(line.kind, Kind::Heading(l) if l <= level)).count()
        }
        Kind::Item => below
            .take_while(|line| {
                line.depth > title.depth || line.depth == title.depth && line.kind != Kind::Item
            })
            .count(),
        _ => below.take_while(|line| line.is_entry() || line.continues && line.bold == 0).count(),
    }
}

/// The first finding in `section` that is not settled.
fn first_open(section: &[Line]) -> Option<&str> {
    let mut rest = section;
    while let Some(line) = rest.first() {
        let (finding, after) =
            rest.split_at(1 + if line.kind == Kind::Row { 0 } else { extent(rest) });
        rest = after;
        let is_finding = matches!(line.kind, Kind::Item | Kind::Row | Kind::Heading(_))
            || line.section_level().is_some() && !line.text.ends_with(':')
            || cites_a_line(&line.text)
            || mentions(&line.text, HARMS)
                && !mentions(&line.text, REASSURANCES)
                && !has_negation(&line.text);
        let lesser = opens_with(
            &line.text,
            &["important", "minor", "recommend", "nit", "status", "verdict"],
        );
        match line.kind {
            Kind::HeaderRow => rest = &section[section.len() - after.len() - (finding.len() - 1)..],
            _ if lesser || reports_nothing(line, &line.text) => return None,
            // A sentence above the findings may settle them all.
            _ if !is_finding => return None,
            _ if is_resolved(finding) => {}
            _ => return Some(&line.text),
        }
    }
    None
}

/// A finding that opens with "No" has a place, a title in bold or a safeguard that it misses.
fn reports_nothing(line: &Line, text: &str) -> bool {
    let is_title = line.is_heading() || line.bold > 0 && text.len() == line.text.len();
    let lacks_safeguard = || {
        let mut rests = tails(text).take(4).filter_map(|word| strip_any(word, SAFEGUARDS));
        rests.any(|rest| only(rest, &[]) || opens_with(rest, &["on", "for", "of", "before"]))
    };
    // "I checked for races and found none" tells of the search.
    let tells_of_search = || {
        let deed = strip_any(from_first_word(text), &["i"]).unwrap_or(text);
        opens_with(deed, SEARCHES)
            && (has_negation(text) || mentions(text, &["safe", "clean", "fine"]))
    };
    says_nothing(text)
        || tells_of_search()
        || opens_with(text, &["no"]) && !is_title && !cites_a_line(text) && !lacks_safeguard()
}

/// Whether `text` holds a place such as `src/cart.ts:41`.
fn cites_a_line(text: &str) -> bool {
    head(text, 200).split_whitespace().any(|word| {
        word.split_once(':').is_some_and(|(file, line)| {
            file.contains('.') && line.starts_with(|c: char| c.is_ascii_digit())
        })
    })
}
