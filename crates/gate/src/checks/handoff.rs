//! The lead may say `Review gate: passed` only if a review ran.

use std::collections::HashSet;

use gate_base::file_kind;
use gate_prose::{Statements, Topic};

use crate::ledger::{AgentVerdict, Decision, History, Reviewed, SplitPane, Touched};
use crate::{Check, Finding, Inputs, Level, Mode, Moment, Output};

pub static CHECK: Check = Check {
    name: "handoff",
    default: Level::Block,
    moments: &[Moment::LeadStop],
    description: "The lead says `Review gate: passed`, and no review ran.",
};

pub fn check(inputs: &Inputs) -> Output {
    if !claims_pass(inputs) {
        return Output::default();
    }
    let message = inputs.event.last_assistant_message.as_deref().unwrap_or_default();
    let said = Statements::read(message);
    if said.admits_local_review() || said.tells_of(Topic::NotReviewed) {
        return Finding::pass("the message says that the review was local, or left something out")
            .into();
    }
    if inputs.ledger().is_some_and(|ledger| inputs.mode == Mode::Live && !ledger.is_writable()) {
        return Finding::unchecked("reviews could not be recorded").into();
    }
    let history = inputs.history(|it| {
        it.is::<Touched>()
            || it.is::<AgentVerdict>()
            || it.is::<Decision>()
            || it.is::<SplitPane>()
            || it.is::<Reviewed>()
    });
    if history.last::<SplitPane>().is_some() {
        return Finding::pass("a teammate in a session of its own may have reviewed it").into();
    }
    if reviewed_earlier_work(&history) {
        return Finding::pass("a reviewer saw work that the session did not begin").into();
    }
    Output::from(match reviewed(&history) {
        true => Finding::pass("a subagent that edited nothing ran after the edits began"),
        false => Finding::block(
            "the message says \"Review gate: passed\", but no subagent has reviewed the work of this session",
            "Dispatch the read-only reviewer agent and deal with its findings, or say that the review \
             was local and not independent.",
        ),
    })
}

/// Whether the lead's last message says `Review gate: passed`.
pub(super) fn claims_pass(inputs: &Inputs) -> bool {
    let message = inputs.event.last_assistant_message.as_deref().unwrap_or_default();
    // Few messages hold the word, and this spares the others from being parsed.
    message.as_bytes().windows(4).any(|word| word.eq_ignore_ascii_case(b"gate"))
        && Statements::read(message).claims_review_passed()
}

/// Whether the work was there before the session's edits, which may only answer its review: a
/// reviewer saw uncommitted source, or no source was edited at all. `unreviewed` tells of the rest.
fn reviewed_earlier_work(history: &History) -> bool {
    let edits_source = || {
        history.all::<AgentVerdict>().any(|it| it.edited)
            || history.all::<Touched>().any(|it| it.files.iter().any(file_kind::is_code))
    };
    let mut reviews = history.all::<Reviewed>().peekable();
    reviews.peek().is_some()
        && (reviews.any(|it| it.trees.iter().any(|tree| !tree.files.is_empty())) || !edits_source())
}

/// Whether a subagent that edited nothing stopped after the first edit, if there was one.
fn reviewed(history: &History) -> bool {
    let verdicts: Vec<_> = history.all::<AgentVerdict>().collect();
    // The edits of such an agent can only be its report file.
    let reviewers: HashSet<_> = (verdicts.iter())
        .filter(|verdict| verdict.duty.is_some() && !verdict.edited)
        .map(|verdict| verdict.agent.as_str())
        .collect();
    let touches = history.lines().filter(|line| line.is::<Touched>());
    let edits: Vec<_> = (touches.map(|line| (line.order, line.agent)))
        .filter(|(_, agent)| !reviewers.contains(agent))
        .chain(verdicts.iter().filter(|it| it.edited).map(|it| (it.order, it.agent.as_str())))
        .collect();
    let first_edit = edits.iter().min().map_or(0, |(order, _)| *order);
    let mut editors: HashSet<_> = edits.iter().map(|(_, agent)| *agent).collect();
    // Having a subagent make the edits is no review. A child stops before its parent does.
    for verdict in &verdicts {
        if editors.contains(verdict.agent.as_str()) {
            editors.extend(verdict.parent.as_deref());
        }
    }
    let mut stops =
        history.all::<Decision>().filter(|it| it.attempt.is_some() && !it.agent.is_empty());
    stops.any(|stop| stop.order > first_edit && !editors.contains(stop.agent.as_str()))
}
