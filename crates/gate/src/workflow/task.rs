//! `task-completed-check`: the `placeholder-task` and `task-review` checks.
//!
//! TaskCompleted can refuse a completion but cannot reach the lead, and for a teammate it fires at
//! the end of every turn. So notes wait for the PostToolUse of the TaskUpdate that completes it.

use crate::config::Check::{PlaceholderTask, TaskReview};
use crate::config::Level;
use crate::ledger::Record;
use crate::runtime::{Context, Ruling};
use gate_base::text;
use gate_host::{EventName, Tool};
use serde::{Deserialize, Serialize};

use crate::workflow::reviews::Reviews;

const PLACEHOLDERS: [&str; 6] = ["todo", "tbd", "wip", "work", "tmp", "test"];

/// A task was completed under this subject. Only TaskCompleted carries it.
#[derive(Serialize, Deserialize)]
struct Completed {
    task: String,
    /// The subject, if it was a placeholder.
    placeholder: Option<String>,
}

impl Record for Completed {
    const KIND: &'static str = "completed";
}

/// Decides for `task-completed-check`.
pub fn decide(context: &Context) -> anyhow::Result<Vec<Ruling>> {
    Ok(match (context.event.name, context.event.tool) {
        (EventName::TaskCompleted, _) => before_completion(context),
        (EventName::PostToolUse, Tool::TaskUpdate) => after_update(context),
        _ => Vec::new(),
    })
}

fn before_completion(context: &Context) -> Vec<Ruling> {
    let subject = context.event.task_subject.as_deref().unwrap_or_default();
    let placeholder = is_placeholder(subject).then(|| subject.trim().to_owned());
    context.explain(|| format!("the subject is {}", text::quote(subject, 80)));
    let mut rulings = Vec::from_iter(placeholder.as_deref().map(placeholder_note));
    if let Some(task) = &context.event.task_id {
        context.record(context.agent(), &Completed { task: task.clone(), placeholder });
        if context.config().level(TaskReview) == Level::Block
            && let Some(problem) = unfinished(context, task)
            && context.first_time(&format!("task-review {task}"))
        {
            let way_out = "Have that put right and reviewed. If the task is complete regardless, \
                           mark it completed again.";
            rulings.push(Ruling::block(TaskReview, problem, way_out));
        }
    }
    rulings
}

fn after_update(context: &Context) -> Vec<Ruling> {
    let event = &context.event;
    let completes = event.tool_response["statusChange"]["to"] == "completed";
    let task = event.response("taskId").or_else(|| event.input("taskId"));
    let Some(task) = task.filter(|_| completes) else { return Vec::new() };
    let placeholder = match event.input("subject") {
        Some(renamed) => is_placeholder(renamed).then(|| renamed.to_owned()),
        None => {
            let history = context.history(|line| line.is::<Completed>());
            history
                .all::<Completed>()
                .rfind(|it| it.task == task)
                .and_then(|it| it.record.placeholder)
        }
    };
    let unfinished = unfinished(context, task).map(|problem| Ruling::note(TaskReview, problem));
    placeholder.as_deref().map(placeholder_note).into_iter().chain(unfinished).collect()
}

fn unfinished(context: &Context, task: &str) -> Option<String> {
    let reviews = Reviews::from_history(&context.history(Reviews::reads));
    let reported = reviews.unfinished(&task.to_lowercase())?.reported();
    Some(format!("task {} is being completed, although {reported}", text::name(task, 40)))
}

fn placeholder_note(subject: &str) -> Ruling {
    let subject = text::quote(subject, 40);
    let note = format!("the task subject {subject} is a placeholder; name a task for its outcome");
    Ruling::note(PlaceholderTask, note)
}

fn is_placeholder(subject: &str) -> bool {
    let subject = subject.trim();
    // In Chinese, Japanese and Korean two characters make a whole word.
    let is_cjk = |c| matches!(c, '\u{3040}'..='\u{30ff}' | '\u{3400}'..='\u{9fff}' | '\u{ac00}'..='\u{d7af}' | '\u{20000}'..='\u{3ffff}');
    PLACEHOLDERS.iter().any(|word| subject.eq_ignore_ascii_case(word))
        || (subject.chars().nth(2).is_none() && !subject.chars().any(is_cjk))
}

#[cfg(test)]
mod tests {
    use super::is_placeholder;

    #[test]
    fn short_and_stock_subjects_are_placeholders() {
        for subject in ["", "  ", " WIP\r\n", "Test", "tbd", "ab", "éé", "🙂"] {
            assert!(is_placeholder(subject), "{subject}");
        }
        for subject in ["Fix", "wip on retries", "tests", "修复", "배포"] {
            assert!(!is_placeholder(subject), "{subject}");
        }
    }
}
