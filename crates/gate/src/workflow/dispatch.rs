//! What happens before a subagent is dispatched: the `review-order` check, then `fan-out`.

use std::collections::HashSet;

use crate::config::{Check::ReviewOrder, Level};
use crate::ledger::Record;
use crate::runtime::{Context, Ruling};
use gate_base::text;
use gate_prose::DispatchLines;
use gate_prose::{Duty, Roles};
use serde::{Deserialize, Serialize};

use crate::workflow::reviews::{Hold, Reviews, Stage};
use crate::workflow::{fan_out, turns};

/// After denials in this many of the caller's turns, the next attempt passes.
const DENIED_TURNS: usize = 2;

/// A reviewer's dispatch was denied.
#[derive(Serialize, Deserialize)]
pub(crate) struct Denied {
    pub task: Option<String>,
    pub call: String,
}

impl Record for Denied {
    const KIND: &'static str = "denied";
}

pub(crate) fn decide(context: &Context) -> Vec<Ruling> {
    let event = &context.event;
    let agent_type = event.input("subagent_type").unwrap_or("general-purpose");
    let contract = crate::report::contract(context, agent_type, None, event.input("prompt"));
    // Another plugin's definitions cannot be found from here, so its reviewers go by their names,
    // and wait only for that plugin's own agents.
    let plugin = agent_type.rfind(':').filter(|_| contract.is_none()).map(|at| &agent_type[..=at]);
    let by_name =
        || plugin.and_then(|_| Roles::new(&context.config().roles).duty_of_type(agent_type));
    let stage = match contract.map(|contract| contract.duty).or_else(by_name) {
        // Whoever gives both verdicts or either, under the name `reviewer`, is always allowed.
        Some(Duty::SpecReview) => Some(Stage::Spec),
        Some(Duty::QualityReview) => Some(Stage::Quality),
        _ => None,
    };
    let stage = stage.filter(|_| context.enabled(ReviewOrder));
    // The calls of one message run their hooks at once, and each must see those before it.
    let counted = context.lock();
    let order = stage.map(|stage| review_order(context, stage, plugin, counted));
    let denied = order.as_ref().is_some_and(Ruling::is_block)
        && context.config().level(ReviewOrder) == Level::Block;
    let crowd = if denied { None } else { fan_out::admit(context) };
    order.into_iter().chain(crowd).collect()
}

fn review_order(context: &Context, stage: Stage, plugin: Option<&str>, counted: bool) -> Ruling {
    let event = &context.event;
    let prompt = event.input("prompt").unwrap_or_default();
    let task = DispatchLines::parse(prompt).task;
    let second_look = crate::validator::follows_review(event.input("description"), Some(prompt));
    let reviews = Reviews::from_history(&context.history(Reviews::reads));
    let applies = |hold: &Hold| plugin.is_none_or(|scope| hold.cause().who.starts_with(scope));
    let Some(hold) = reviews.hold(stage, task.as_deref(), second_look).filter(applies) else {
        return Ruling::pass(ReviewOrder, "the review is in order");
    };
    let (problem, way_out) = wording(&hold, task.as_deref());
    if context.config().level(ReviewOrder) == Level::Block {
        if denied_turns(context, reviews.denials(task.as_deref())) >= DENIED_TURNS {
            let alert = format!("a review is going ahead on its third attempt, although {problem}");
            return Ruling::alert(ReviewOrder, alert);
        }
        // A denial that cannot be counted could repeat for ever.
        let call = event.tool_use_id.clone().unwrap_or_default();
        if !(counted && context.record(context.agent(), &Denied { task, call })) {
            return Ruling::note(ReviewOrder, problem);
        }
    }
    Ruling::block(ReviewOrder, problem, way_out)
}

/// In how many turns before this one a dispatch was denied. Where the transcript does not say
/// which turn a call belongs to, it counts as a turn of its own.
fn denied_turns(context: &Context, denials: &[String]) -> usize {
    if denials.len() < DENIED_TURNS {
        return denials.len();
    }
    let turns = turns::Turns::of_caller(context);
    let (known, unknown): (Vec<_>, Vec<_>) =
        denials.iter().map(|call| turns.of(call)).partition(Option::is_some);
    let earlier: HashSet<_> = known.into_iter().filter(|turn| *turn != turns.current()).collect();
    earlier.len() + unknown.len()
}

fn wording(hold: &Hold<'_>, task: Option<&str>) -> (String, String) {
    let of_task = task.map(|id| format!(" on task {}", text::name(id, 40))).unwrap_or_default();
    match hold {
        Hold::Stuck(implementer) => (
            format!("{}{of_task}, so there is nothing to review yet", implementer.reported()),
            "Answer it or remove what blocks it, then dispatch an implementer again or make the \
             change yourself."
                .into(),
        ),
        Hold::NoSpecReview(implementer) => (
            format!("the work of {}{of_task} has no passing spec review", implementer.who),
            "Dispatch spec-compliance-reviewer first, and the quality review once it has passed."
                .into(),
        ),
        Hold::SpecFailed(reviewer) => (
            format!("the spec review has not passed: {}{of_task}", reviewer.reported()),
            "Have its findings fixed, repeat the spec review, and dispatch the quality review once \
             that has passed."
                .into(),
        ),
    }
}
