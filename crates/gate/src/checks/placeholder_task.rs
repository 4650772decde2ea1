//! A completed task should be named for its outcome.
//!
//! TaskCompleted carries the subject but cannot reach the lead, so the note is repeated at the
//! PostToolUse of the TaskUpdate that completes the task.

use gate_base::text;

use super::task_review::completed_task;
use crate::ledger::Completed;
use crate::{Check, Finding, Inputs, Level, Moment, Output};

pub static CHECK: Check = Check {
    name: "placeholder-task",
    default: Level::Note,
    moments: &[Moment::BeforeTaskCompletion, Moment::AfterTaskUpdate],
    description: "A completed task is named \"wip\" or the like. Never blocks.",
};

const PLACEHOLDERS: [&str; 6] = ["todo", "tbd", "wip", "work", "tmp", "test"];

pub fn check(inputs: &Inputs) -> Output {
    let event = &inputs.event;
    if inputs.moment == Some(Moment::BeforeTaskCompletion) {
        let subject = event.task_subject.as_deref().unwrap_or_default();
        inputs.explain(|| format!("the subject is {}", text::quote(subject, 80)));
        let placeholder = placeholder(subject);
        let mut output = Output::from_iter(placeholder.as_deref().map(note));
        if let Some(task) = event.task_id.clone() {
            output.record(inputs.agent_id(), Completed { task, placeholder });
        }
        return output;
    }
    let Some(task) = completed_task(inputs) else { return Output::default() };
    let subject = match &event.tool_input.subject {
        Some(renamed) => placeholder(renamed),
        None => (inputs.history(|line| line.is::<Completed>()).all::<Completed>())
            .rfind(|it| it.task == task)
            .and_then(|it| it.record.placeholder),
    };
    subject.as_deref().map(note).into_iter().collect()
}

fn note(subject: &str) -> Finding {
    let subject = text::quote(subject, 40);
    Finding::Note(format!(
        "the task subject {subject} is a placeholder; name a task for its outcome"
    ))
}

fn placeholder(subject: &str) -> Option<String> {
    let subject = subject.trim();
    // In Chinese, Japanese and Korean two characters make a whole word.
    let is_cjk = |c| matches!(c, '\u{3040}'..='\u{30ff}' | '\u{3400}'..='\u{9fff}' | '\u{ac00}'..='\u{d7af}' | '\u{20000}'..='\u{3ffff}');
    let is_too_short = subject.chars().nth(2).is_none() && !subject.chars().any(is_cjk);
    (is_too_short || PLACEHOLDERS.iter().any(|word| subject.eq_ignore_ascii_case(word)))
        .then(|| subject.to_owned())
}
