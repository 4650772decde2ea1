//! The statuses, their synonyms, and what each means.

use crate::Outcome;

use crate::text::phrase::{before, from_first_word, is_capitals, opens_with, strip, strip_any};
use crate::text::table::Table;

/// A word that a role's configuration or an agent's own prompt adds to the statuses.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct OwnWord {
    pub name: String,
    /// None for a word that a prompt offers and nothing explains.
    pub outcome: Option<Outcome>,
}

/// The built-in statuses that a report may use.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Family {
    /// The four statuses.
    Work,
    /// The four statuses and the verdicts.
    Review,
    /// BLOCKED and NEEDS_CONTEXT alone, which are open to every role.
    Stopping,
}

/// A status as it is read.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Status<'a> {
    pub name: &'a str,
    pub outcome: Option<Outcome>,
}

pub(crate) const DONE: Status = status("DONE", Outcome::Pass);
pub(crate) const CONCERNS: Status = status("DONE_WITH_CONCERNS", Outcome::Concerns);
pub(crate) const BLOCKED: Status = status("BLOCKED", Outcome::Fail);
pub(crate) const NEEDS_CONTEXT: Status = status("NEEDS_CONTEXT", Outcome::NeedsContext);
pub(crate) const COMPLIANT: Status = status("COMPLIANT", Outcome::Pass);
pub(crate) const ACCEPTABLE: Status = status("ACCEPTABLE", Outcome::Pass);
pub(crate) const APPROVED: Status = status("APPROVED", Outcome::Pass);
pub(crate) const ISSUES_FOUND: Status = status("ISSUES_FOUND", Outcome::Fail);

const fn status(name: &'static str, outcome: Outcome) -> Status<'static> {
    Status { name, outcome: Some(outcome) }
}

impl Status<'_> {
    /// Whether it is one of the four that say how the agent's own job went.
    pub fn is_progress(self) -> bool {
        [DONE, CONCERNS, BLOCKED, NEEDS_CONTEXT].contains(&self)
    }

    pub fn fails(self) -> bool {
        self.outcome == Some(Outcome::Fail)
    }

    pub fn passes(self) -> bool {
        self.outcome == Some(Outcome::Pass)
    }
}

/// How surely a phrase is a status.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Clarity {
    /// A status only after a label: "pass", "clean".
    Labelled,
    /// A synonym that can stand alone: "changes requested".
    Synonym,
    /// The status itself, not in capitals.
    Spelled,
    /// The status itself, in capitals.
    Exact,
}

type Statuses = Table<(Status<'static>, Clarity)>;

static PROGRESS: Statuses = Table::new(&[
    ((DONE, Clarity::Spelled), &["done"]),
    ((CONCERNS, Clarity::Spelled), &["done with concerns"]),
    ((BLOCKED, Clarity::Spelled), &["blocked"]),
    ((NEEDS_CONTEXT, Clarity::Spelled), &["needs context"]),
    ((NEEDS_CONTEXT, Clarity::Synonym), &["need context", "needs more context"]),
    ((NEEDS_CONTEXT, Clarity::Labelled), &["needs clarification", "needs input", "needs info"]),
]);

/// For a reviewer these say that the review is over, which is no verdict.
#[rustfmt::skip]
static WORK: Statuses = Table::new(&[
    ((DONE, Clarity::Synonym), &["complete", "completed", "all done", "已完成", "完成", "完了"]),
    ((DONE, Clarity::Labelled), &[
        "success", "successful", "succeeded", "finished", "implemented", "fixed", "resolved", "pass",
        "passed", "green", "ready for review", "completado", "completada", "completo", "concluído", "terminé",
        "hoàn thành", "готово", "выполнено", "완료", "成功",
    ]),
    ((CONCERNS, Clarity::Labelled), &[
        "partial", "partially complete", "partially completed", "partially done", "mostly complete",
        "部分完成",
    ]),
    ((BLOCKED, Clarity::Labelled), &[
        "failed", "incomplete", "not done", "not complete", "not completed", "stuck", "未完成", "阻塞",
    ]),
]);

#[rustfmt::skip]
static REVIEW: Statuses = Table::new(&[
    ((COMPLIANT, Clarity::Spelled), &["compliant"]),
    ((ACCEPTABLE, Clarity::Spelled), &["acceptable"]),
    ((APPROVED, Clarity::Spelled), &["approved"]),
    ((ISSUES_FOUND, Clarity::Spelled), &["issues found"]),
    ((APPROVED, Clarity::Synonym), &[
        "approve", "lgtm", "ready to merge", "ready for merge", "merge ready", "ship it", "ship ready",
        "all findings addressed", "all findings resolved",
    ]),
    ((APPROVED, Clarity::Labelled), &[
        "pass", "passed", "passes", "accept", "accepted", "clean", "ready", "merge", "mergeable", "ship",
        "ok", "met", "looks good", "no issues", "no issues found", "aprobado",
        "aprovado", "approuvé", "conforme", "通过", "批准", "合格", "合规", "符合", "承認",
    ]),
    ((CONCERNS, Clarity::Labelled), &[
        "conditional pass", "conditional approve", "conditional approval", "conditionally approved", "有条件通过",
    ]),
    ((ISSUES_FOUND, Clarity::Synonym), &[
        "needs fixes", "needs fix", "need fixes", "needs changes", "needs work", "needs revision",
        "needs rework", "changes requested", "changes required", "changes needed", "request changes",
        "requesting changes", "requires changes", "requires fixes", "fixes required", "fixes needed",
        "findings remain open", "not all findings addressed", "not approved", "not compliant", "non compliant", "noncompliant",
        "not spec compliant", "not fully compliant", "not acceptable", "not ready to merge",
        "not ready for merge", "do not merge",
    ]),
    ((ISSUES_FOUND, Clarity::Labelled), &[
        "issues", "fail", "failed", "fails", "reject", "rejected", "revise", "block", "not ready", "not met",
        "fix first", "fix then ship", "fix then merge", "fix required", "fix before merge", "with fixes", "partially compliant", "不通过",
        "未通过", "不合格", "不符合", "需要修复", "需修复", "需要修改", "需修改",
    ]),
]);

/// After "with", these make a pass less than a pass.
#[rustfmt::skip]
const RESERVATIONS: &[&str] = &[
    "concern", "concerns", "caveat", "caveats", "reservations", "condition", "conditions", "limitations",
    "blockers", "gaps",
];

/// Everything that one contract reads as a status.
#[derive(Clone, Copy)]
pub(crate) struct Vocabulary<'a> {
    pub family: Family,
    pub own: &'a [OwnWord],
}

/// A status at the start of some text.
pub(crate) struct Value<'a, 't> {
    pub status: Status<'a>,
    pub clarity: Clarity,
    pub rest: &'t str,
}

impl<'a> Vocabulary<'a> {
    /// The status that opens `text`.
    pub fn value<'t>(&self, text: &'t str) -> Option<Value<'a, 't>> {
        let own = self.own.iter().filter_map(|word| {
            let status = Status { name: &word.name, outcome: word.outcome };
            Some(((status, Clarity::Spelled), strip(text, &word.name)?))
        });
        let ((status, clarity), rest) =
            own.chain(self.built_in(text)).min_by_key(|(_, rest)| rest.len())?;
        let (status, rest) = match strip(from_first_word(rest), "with") {
            Some(terms) if status.passes() => (self.qualified(status, terms), rest),
            // `DONE_QUEUE` is some other name.
            _ if rest.strip_prefix('_').is_some_and(|r| r.starts_with(char::is_alphanumeric)) => {
                return None;
            }
            _ => (status, rest),
        };
        let exact = clarity == Clarity::Spelled && is_capitals(before(text, rest));
        Some(Value { status, clarity: if exact { Clarity::Exact } else { clarity }, rest })
    }

    fn built_in<'t>(&self, text: &'t str) -> Option<((Status<'a>, Clarity), &'t str)> {
        let progress = PROGRESS.lookup(text);
        let more = match self.family {
            Family::Work => WORK.lookup(text),
            Family::Review => REVIEW.lookup(text),
            Family::Stopping => {
                return progress.filter(|((status, _), _)| ![DONE, CONCERNS].contains(status));
            }
        };
        progress.into_iter().chain(more).min_by_key(|(_, rest)| rest.len())
    }

    /// What is left of a pass that comes "with" `terms`.
    fn qualified(&self, pass: Status<'a>, terms: &str) -> Status<'a> {
        let terms = from_first_word(terms);
        let noun =
            strip_any(terms, &["a", "one", "two", "some", "known", "minor"]).unwrap_or(terms);
        match self.family {
            Family::Review if opens_with(terms, &["fixes", "required"]) => ISSUES_FOUND,
            Family::Work if opens_with(noun, &["issues", "warnings", "failures"]) => CONCERNS,
            _ if opens_with(noun, RESERVATIONS) => CONCERNS,
            _ => pass,
        }
    }
}
