//! Reviews come in order: the work first, then its spec review, then its quality review.

use std::collections::HashSet;

use gate_base::text;
use gate_prose::{DispatchLines, Duty};

use crate::ledger::Denied;
use crate::reviews::{Hold, Reviews, Stage};
use crate::turns::Turns;
use crate::{Check, Finding, Inputs, Level, Moment, Output, agent, waivers};

pub static CHECK: Check = Check {
    name: "review-order",
    default: Level::Block,
    moments: &[Moment::BeforeDispatch],
    description: "A quality review is dispatched before the spec review has passed.",
};

const WAIVE: &str = "To go ahead regardless, add the line `waive: review-order` to the prompt, and the user will be told.";

/// After denials in this many of the caller's turns, the next attempt passes.
const DENIED_TURNS: usize = 2;

pub fn check(inputs: &Inputs) -> Output {
    let input = &inputs.event.tool_input;
    let agent_type = input.subagent_type.as_deref().unwrap_or("general-purpose");
    let contract = agent::contract(inputs, agent_type, None, input.prompt.as_deref());
    // Another plugin's definitions cannot be found from here, so its reviewers go by their names,
    // and wait only for that plugin's own agents.
    let plugin = agent_type.rfind(':').filter(|_| contract.is_none()).map(|at| &agent_type[..=at]);
    let by_name = || plugin.and_then(|_| inputs.roles().duty_of_type(agent_type));
    let stage = match contract.map(|contract| contract.duty).or_else(by_name) {
        Some(Duty::SpecReview) => Stage::Spec,
        Some(Duty::QualityReview) => Stage::Quality,
        // Whoever gives both verdicts or either, under the name `reviewer`, is always allowed.
        _ => return Output::default(),
    };

    let task = DispatchLines::parse(input.prompt.as_deref().unwrap_or_default()).task;
    let second_look =
        gate_prose::follows_review(input.description.as_deref(), input.prompt.as_deref());
    let reviews = Reviews::from_history(&inputs.history(Reviews::reads));
    let applies = |hold: &Hold| plugin.is_none_or(|scope| hold.cause().who.starts_with(scope));
    let Some(hold) = reviews.hold(stage, task.as_deref(), second_look).filter(applies) else {
        return Finding::pass("the review is in order").into();
    };
    let (problem, way_out) = wording(&hold, task.as_deref());
    let is_third = denied_turns(inputs, reviews.denials(task.as_deref())) >= DENIED_TURNS;
    if is_third && !waivers::is_waived(inputs, &CHECK) {
        let alert = format!("a review is going ahead on its third attempt, although {problem}");
        return Finding::Alert(alert).into();
    }
    let mut output = Output::from(Finding::block(problem, format!("{way_out} {WAIVE}")));
    if inputs.config().level(&CHECK) == Level::Block {
        let call = inputs.event.tool_use_id.clone().unwrap_or_default();
        output.record(inputs.agent_id(), Denied { task, call });
    }
    output
}

/// In how many turns before this one a dispatch was denied. Where the transcript does not say
/// which turn a call belongs to, it counts as a turn of its own.
fn denied_turns(inputs: &Inputs, denials: &[String]) -> usize {
    if denials.len() < DENIED_TURNS {
        return denials.len();
    }
    let turns = Turns::of_caller(inputs);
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
