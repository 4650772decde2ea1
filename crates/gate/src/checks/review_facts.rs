//! A reviewer starts with the facts of the work under review: the directory, the files, the
//! verifications and the open items. It gets none of the implementer's words.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use gate_base::files::slashed;
use gate_base::text;
use gate_host::transcript::ADDED_FACTS;
use gate_prose::{DispatchLines, Duty, Outcome};

use crate::ledger::{self, AgentVerdict, History, Line, Run, Stamped, Touched};
use crate::open::{self, open_items};
use crate::turns::Turns;
use crate::{Check, Finding, Inputs, Level, Moment, Output, agent, recorders};

pub static CHECK: Check = Check {
    name: "review-facts",
    default: Level::Note,
    moments: &[Moment::BeforeDispatch],
    description: "Adds the facts of the work under review to a reviewer's prompt. Never blocks.",
};

const MOST_RUNS: usize = 10;
const MOST_FILES: usize = 40;
const MOST_ITEMS: usize = 20;

pub fn check(inputs: &Inputs) -> Output {
    if !is_for_a_reviewer(inputs) || !inputs.is_enabled(&CHECK) {
        return Output::default();
    }
    let history = inputs.recent(|line| open::reads(line) || line.is::<Touched>());
    let task = DispatchLines::parse(inputs.event.tool_input.prompt.as_deref().unwrap_or_default());
    let work = Work::under_review(&history, task.task.as_deref());

    let own = callers_run(inputs, &history, &work);
    let runs: Vec<_> = work.runs.iter().map(|it| &it.record).chain(&own).collect();
    if runs.is_empty() {
        return Output::default();
    }

    let mut lines = Vec::new();
    let left_out = runs.len().saturating_sub(MOST_RUNS);
    lines.extend((left_out > 0).then(|| format!("({left_out} earlier runs are left out.)")));
    for run in &runs[left_out..] {
        lines.push(format!("{} worked in {}", run.who, directory(&run.root)));
        let facts = run.facts_with(MOST_FILES).into_iter();
        lines.extend(facts.map(|(label, fact)| format!("  {label}: {fact}")));
    }
    let agents: HashSet<_> = work.runs.iter().map(|run| run.agent.as_str()).collect();
    let items = open_items(&history).into_iter().filter(|it| {
        let is_about_code = !matches!(it.item.fact.kind(), "status" | "unreviewed");
        is_about_code && (agents.contains(&*it.agent) || (it.agent.is_empty() && !work.is_one_task))
    });
    let label = |is_open| if is_open { "open" } else { "allowed" };
    let items: Vec<_> =
        items.map(|it| format!("{}: {}", label(it.item.is_open()), it.item)).collect();
    let more = items.len().saturating_sub(MOST_ITEMS);
    lines.extend(items.into_iter().take(MOST_ITEMS));
    lines.extend((more > 0).then(|| format!("open: {more} more")));
    Finding::Briefing(format!("{ADDED_FACTS}\n{}", lines.join("\n"))).into()
}

pub(super) fn is_for_a_reviewer(inputs: &Inputs) -> bool {
    let input = &inputs.event.tool_input;
    let (description, prompt) = (input.description.as_deref(), input.prompt.as_deref());
    let agent_type = input.subagent_type.as_deref().unwrap_or("general-purpose");
    match agent::contract(inputs, agent_type, None, prompt) {
        Some(contract) if contract.duty.is_review() => true,
        Some(contract) if !contract.from_prompt_only => false,
        // The four statuses and "Address the review" make a fixer.
        Some(_) if gate_prose::follows_review(description, prompt) => false,
        _ => gate_prose::informal_review_role(agent_type, description, prompt).is_some(),
    }
}

/// The runs that a review is about.
struct Work {
    runs: Vec<Stamped<Run>>,
    /// The place in the ledger after which edits are part of it.
    after: usize,
    /// They were picked by their `task:` line.
    is_one_task: bool,
}

impl Work {
    /// The runs that changed something for `task`. For a review that names no known task, all since
    /// the last review that named none and passed for quality, and then was followed by an edit.
    fn under_review(history: &History, task: Option<&str>) -> Self {
        let verdicts = AgentVerdict::finals_after(history, 0);
        // A run that was sent back has several records, and the last is whole.
        let mut seen = HashSet::new();
        let mut runs: Vec<_> = (history.all::<Run>().rev())
            .filter(|run| seen.insert((run.agent.clone(), run.began)))
            .filter(|run| run.work().next().is_some() && !run.duty.is_some_and(Duty::is_review))
            .collect();
        runs.reverse();

        let tasks: HashMap<_, _> =
            verdicts.iter().map(|it| (&it.agent, it.task.as_deref())).collect();
        let task_of = |run: &Stamped<Run>| tasks.get(&run.agent).copied().flatten();
        if task.is_some() && runs.iter().any(|run| task_of(run) == task) {
            let after = runs.iter().find(|run| task_of(run) == task).map_or(0, |run| run.order);
            // A fix need not repeat the task's line.
            runs.retain(|run| {
                task_of(run) == task || (task_of(run).is_none() && run.order > after)
            });
            return Self { runs, after, is_one_task: true };
        }
        let touches = history.lines().filter(|line| line.is::<Touched>() && line.agent.is_empty());
        let last_edit = touches.map(|line| line.order).chain(runs.iter().map(|it| it.order)).max();
        let closes = |it: &&Stamped<AgentVerdict>| {
            it.task.is_none() && it.quality == Some(Outcome::Pass) && Some(it.order) < last_edit
        };
        let after = verdicts.iter().rfind(closes).map_or(0, |it| it.order);
        runs.retain(|run| run.order > after && (task.is_none() || task_of(run).is_none()));
        Self { runs, after, is_one_task: false }
    }
}

/// The run of the agent that dispatches the reviewer, if it has edited too. It is under way, so the
/// ledger does not have it.
fn callers_run(inputs: &Inputs, history: &History, work: &Work) -> Option<Run> {
    let caller = ledger::agent_key(inputs.agent_id());
    let is_its_edit = |line: Line<'_>| line.is::<Touched>() && line.agent == caller;
    if history.lines().filter(|line| line.order > work.after).any(is_its_edit) {
        // This waits until the transcript has the caller's latest calls.
        Turns::of_caller(inputs);
    } else if !work.runs.is_empty() {
        return None;
    }
    let since = history.lines().find(|line| line.order == work.after).and_then(|line| line.at());
    let mut run = recorders::run(inputs, inputs.agent(), inputs.activity());
    run.steps.retain(|step| step.edit().is_none() || Some(step.at) > since);
    let has_edited = run.work().next().is_some();
    has_edited.then_some(run)
}

fn directory(root: &Path) -> String {
    text::name(&slashed(root), 300)
}
