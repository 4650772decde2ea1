//! What a prompt says of the agent's job: whether it reviews, what, and whether it may edit.

use crate::Duty;
use crate::text::phrase::{self, before, mentions, opens_with, strip_any};
use crate::text::{ends_negated, split};

/// A prompt names the job in its first lines. Further down come pasted specs and reports.
const OPENING: usize = 400;

const REVIEW_VERBS: &[&str] = &["review", "re review", "audit", "critique"];
/// These open the order for a review only if the sentence goes on to say so.
const OTHER_VERBS: &[&str] = &["verify", "check", "compare", "assess", "perform", "do", "conduct"];
const COMPARING: &[&str] = &["review", "against", "matches", "compliance", "complies", "quality"];
const BUILDING: &[&str] =
    &["implementer", "implementing", "fix", "fixing", "addressing", "applying"];
/// Beside "Review the module", these make the review a first step.
const BUILD_ORDERS: &[&str] = &["add", "implement", "build", "create", "refactor", "fix", "update"];
#[rustfmt::skip]
const AND_BUILD: &[&str] = &[
    "and add", "then add", "and implement", "then implement", "and build", "then build", "and refactor",
    "then refactor", "and update", "then update",
];
const REVIEW_NOUNS: &[&str] = &["review", "reviewer", "reviewing", "auditor", "critic"];
const SPEC: &[&str] = &["spec", "specification", "compliance", "requirements"];
/// Reviews of these are no stage in the review of one task.
const BROADER: &[&str] = &["plan", "document", "design", "final", "whole branch", "security"];

#[rustfmt::skip]
const EDITING: &[&str] = &[
    "and fix", "then fix", "fix any", "fix them", "fix what", "fix whatever", "fix anything", "fix all",
    "fix every", "fix each", "fix the issues", "fix the problems", "fix the findings", "fix issues",
    "apply fixes", "apply the fixes", "apply safe fixes", "apply any", "and apply", "autofix", "you may edit",
    "you may fix", "you can edit", "you can fix", "make the changes", "make the fixes", "and correct",
];
#[rustfmt::skip]
const LOOKING: &[&str] = &[
    "read only", "report only", "do not edit", "do not modify", "do not fix", "don't edit", "don't modify",
    "don't fix", "never edit", "never modify",
];

/// The review that the opening of `prompt` asks for, if it asks for one.
///
/// `plain` is the answer where it does not say of what.
pub(crate) fn review_duty(prompt: &str, plain: Duty) -> Option<Duty> {
    let mut lines =
        phrase::head(prompt, OPENING).lines().filter(|line| line.contains(char::is_alphabetic));
    let mut line = lines.next()?;
    // A title, or a dispatch line such as "task: 3", may come first.
    while !asks_for_review(line)
        && (line.starts_with('#') || line.split_whitespace().nth(2).is_none())
    {
        line = lines.next()?;
    }
    let sentence = split::sentences(line).next()?.0;
    let also_builds = || {
        split::openings(line).any(|clause| opens_with(clause, BUILD_ORDERS))
            || mentions(line, AND_BUILD)
    };
    (asks_for_review(sentence) && !also_builds()).then(|| subject_duty(sentence, plain))
}

/// The review that the opening of `prompt` speaks of, in whatever way.
pub(crate) fn opening_duty(prompt: &str, plain: Duty) -> Duty {
    subject_duty(phrase::head(prompt, OPENING), plain)
}

/// The review that a sentence or an agent's name speaks of.
pub(crate) fn subject_duty(text: &str, plain: Duty) -> Duty {
    match (mentions(text, SPEC), mentions(text, &["quality"])) {
        (false, true) => Duty::QualityReview,
        _ if mentions(text, BROADER) => Duty::Review,
        (true, false) => Duty::SpecReview,
        (true, true) => Duty::Review,
        (false, false) => plain,
    }
}

/// Whether an agent's name makes it a reviewer.
pub(crate) fn is_reviewer_name(name: &str) -> bool {
    let name = name.rsplit(':').next().unwrap_or(name);
    mentions(name, REVIEW_NOUNS) && !mentions(name, &["fix", "fixer"])
}

/// `sentence` without the marker that may open it, such as "@a" or "[T-12]".
pub(super) fn without_marker(sentence: &str) -> &str {
    let sentence = sentence.trim_start();
    let marked = sentence.starts_with(['@', '[']);
    sentence.split_once(' ').filter(|_| marked).map_or(sentence, |(_, order)| order)
}

fn asks_for_review(sentence: &str) -> bool {
    let order = without_marker(sentence);
    if order.starts_with('#') || opens_with(order, &["you are", "you're", "act as"]) {
        let noun =
            phrase::tails(order).take(9).find(|from| strip_any(from, REVIEW_NOUNS).is_some());
        return noun.is_some_and(|from| {
            !mentions(before(order, from), BUILDING)
                && !mentions(from, &["findings", "fixes", "feedback"])
        });
    }
    // "Review findings to fix:" opens the prompt of an implementer.
    opens_with(order, REVIEW_VERBS)
        && !mentions(phrase::head(order, 20), &["findings", "feedback", "found"])
        || opens_with(order, OTHER_VERBS) && mentions(order, COMPARING)
}

/// Whether `prompt` asks for changes (true), forbids them, or does neither.
pub(crate) fn allows_edits(prompt: &str) -> Option<bool> {
    let lower = prompt.to_ascii_lowercase();
    let finds = |phrase: &&str| {
        let hits = memchr::memmem::find_iter(lower.as_bytes(), phrase.as_bytes());
        hits.take(20).map(|at| lower.split_at(at)).any(|(lead, from)| {
            let sentence = split::last_sentence(phrase::tail(lead, 60)).1;
            let others = ["to", "will", "implementer", "lead", "caller", "if"];
            !lead.ends_with(phrase::is_letter)
                && phrase::strip(from, phrase).is_some()
                && !mentions(sentence, &others)
                && !ends_negated(lead)
        })
    };
    let forbids = lower.contains("read-only") || LOOKING.iter().any(finds);
    if forbids { Some(false) } else { EDITING.iter().any(finds).then_some(true) }
}

/// Whether `prompt` speaks anywhere of a review against the spec.
pub(crate) fn mentions_spec_review(prompt: &str) -> bool {
    let lower = prompt.to_ascii_lowercase();
    ["spec compl", "spec-compl", "spec verdict", "spec ✅", "spec: ✅"]
        .iter()
        .any(|phrase| lower.contains(phrase))
}
