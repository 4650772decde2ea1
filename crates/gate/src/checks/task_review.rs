//! A task should not complete over a failed review or a stuck implementer.
//!
//! TaskCompleted can refuse a completion but cannot reach the lead, and for a teammate it fires at
//! the end of every turn. So the note waits for the PostToolUse of the TaskUpdate.

use gate_base::text;

use crate::reviews::Reviews;
use crate::{Check, Finding, Inputs, Level, Moment, Output};

pub static CHECK: Check = Check {
    name: "task-review",
    default: Level::Note,
    moments: &[Moment::BeforeTaskCompletion, Moment::AfterTaskUpdate],
    description: "A task completes while its review has failed or its implementer is stuck.",
};

pub fn check(inputs: &Inputs) -> Output {
    if inputs.moment == Some(Moment::AfterTaskUpdate) {
        let problem = completed_task(inputs).and_then(|task| problem(inputs, task));
        return problem.map(Finding::Note).into_iter().collect();
    }
    let task =
        inputs.event.task_id.as_ref().filter(|_| inputs.config().level(&CHECK) == Level::Block);
    let Some((task, problem)) = task.and_then(|task| Some((task, problem(inputs, task)?))) else {
        return Output::default();
    };
    let way_out = "Have that put right and reviewed. If the task is complete regardless, mark it \
                   completed again.";
    Output { once: Some(format!("task-review {task}")), ..Finding::block(problem, way_out).into() }
}

/// The task that a TaskUpdate has just completed.
pub(super) fn completed_task(inputs: &Inputs) -> Option<&str> {
    let response = inputs.event.tool_response.as_ref()?;
    let task = response.task_id.as_deref().or(inputs.event.tool_input.task_id.as_deref());
    task.filter(|_| {
        response.status_change.as_ref().is_some_and(|it| it.to.as_deref() == Some("completed"))
    })
}

fn problem(inputs: &Inputs, task: &str) -> Option<String> {
    let reviews = Reviews::from_history(&inputs.history(Reviews::reads));
    let reported = reviews.unfinished(&task.to_lowercase())?.reported();
    Some(format!("task {} is being completed, although {reported}", text::name(task, 40)))
}
