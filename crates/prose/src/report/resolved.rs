//! Tells a finding that a review calls resolved from one that is still open.

use crate::text::document::{Kind, Line};
use crate::text::ends_negated;
use crate::text::phrase::{before, from_first_word, mentions, opens_with, strip_any, tail, tails};

/// These say that a finding is dealt with, unless the words around them say otherwise.
#[rustfmt::skip]
const FIXED: &[&str] = &[
    "fixed", "resolved", "addressed", "closed", "corrected", "repaired", "mitigated", "cleared", "withdrawn",
    "retracted", "downgraded", "waived", "is gone", "已修复", "已解决",
];
/// These put a finding outside the review, whether or not it is fixed.
#[rustfmt::skip]
const EXCUSED: &[&str] = &[
    "no longer", "pre existing", "preexisting", "out of scope", "false positive", "not blocking",
    "non blocking", "not a blocker",
];
/// "Must be fixed" and "partly addressed" say that it is not.
const NOT_YET: &[&str] = &["be", "get", "until", "unless", "once", "yet", "partially", "partly"];
const STILL_OPEN: &[&str] = &["unresolved", "unfixed", "unaddressed", "still", "remains open"];
const EARLIER: &[&str] = &["previous", "previously", "prior", "earlier", "last", "first"];
/// After one of those, these tell of an earlier review. "The previous value" does not.
#[rustfmt::skip]
const REVIEWS: &[&str] = &[
    "round", "review", "pass", "finding", "findings", "issue", "issues", "critical", "blocker", "blocking",
    "flagged", "reported", "raised", "noted", "identified",
];

/// What some words say of a finding. The last variant that occurs in it counts, so a mixed finding does not block.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum State {
    /// It is only mentioned as an earlier round's.
    Recalled,
    Open,
    Resolved,
}

/// Whether the lines of a finding say that it is fixed, excused or from an earlier round.
pub(super) fn is_resolved(finding: &[Line]) -> bool {
    let prose = finding.iter().filter(|line| line.kind != Kind::Code);
    prose.filter_map(|line| state(&line.text)).max().is_some_and(|state| state != State::Open)
}

fn state(text: &str) -> Option<State> {
    if text.contains('✅') || text.starts_with("[x]") {
        return Some(State::Resolved);
    }
    tails(text).filter_map(|from| state_at(before(text, from), from)).max()
}

/// What the words that open `from` say, coming after `lead`.
fn state_at(lead: &str, from: &str) -> Option<State> {
    if let Some(rest) = strip_any(from, FIXED) {
        let clause = tail(lead, 18).rsplit(['.', ',', ';', ':', '(', '—']).next().unwrap_or(lead);
        let word_before = clause.trim_end().rsplit(' ').next().unwrap_or(clause);
        // "A fixed salt", "fixed-width" and "resolved without a check" describe the code.
        let describes = strip_any(word_before, &["a", "the"]).is_some()
            || rest.strip_prefix('-').is_some_and(|noun| noun.starts_with(char::is_lowercase))
            || opens_with(rest, &["without", "against"]);
        let state = if mentions(clause, NOT_YET) || ends_negated(clause) {
            State::Open
        } else {
            State::Resolved
        };
        (!describes).then_some(state)
    } else if let Some(rest) = strip_any(from, EARLIER) {
        let is_label = from.starts_with(['p', 'P']) && before(rest, from_first_word(rest)) != " ";
        (is_label || opens_with(rest, REVIEWS)).then_some(State::Recalled)
    } else if strip_any(from, EXCUSED).is_some() {
        Some(State::Resolved)
    } else {
        strip_any(from, STILL_OPEN).map(|_| State::Open)
    }
}
