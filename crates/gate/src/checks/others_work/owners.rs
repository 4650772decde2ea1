//! Whose uncommitted changes a file holds. Where that cannot be told, they count as the agent's own.

use std::collections::{HashMap, HashSet};
use std::iter;
use std::path::{Path, PathBuf};

use gate_activity::{Span, Step, Tree, change_time, digest};
use gate_base::files::slashed;
use gate_base::git::Repo;
use gate_host::{Tool, transcript};
use gate_shell::GitAction;

use crate::ledger::{self, Decision, Ended, Run, Started, Touched};
use crate::running::Running;
use crate::turns::Turns;
use crate::{Inputs, agent, changes};

/// Deeper than any host nests its agents.
const DEEPEST: usize = 10;

/// What one agent and everyone else have done to one tree.
pub(super) struct Owners<'a> {
    repo: &'a Repo,
    /// When the agent was last dispatched or resumed.
    began: u64,
    /// The tree at that time.
    at_start: Option<Tree>,
    /// The files that it and its own subagents have edited, and when they first did.
    own: HashMap<PathBuf, u64>,
    /// When its caller last heard from it. Its edits before that are in `at_start`.
    last_heard: u64,
    /// When its calls ran that may write. `None` if its transcript does not tell.
    calls: Option<Vec<Span>>,
    /// When it last committed, or put changes aside that it has not brought back.
    last_saved: u64,
    /// When someone else last edited each file.
    others: HashMap<PathBuf, u64>,
    /// The files of those others who are still at work.
    being_edited: HashSet<PathBuf>,
}

impl<'a> Owners<'a> {
    pub(super) fn read(inputs: &Inputs, id: &str, repo: &'a Repo) -> Self {
        // This waits until the transcript has the agent's latest calls.
        Turns::of_caller(inputs);
        let (history, fold) = (inputs.own_history(), &inputs.agent().fold);
        let last_heard = history.last::<Ended>().map_or(0, |it| it.at);
        let started = history.all::<Started>().map(|it| it.at).find(|at| *at >= last_heard);
        let trees = changes::snapshot(inputs, Some(id)).unwrap_or_default().trees;
        let mut owners = Self {
            repo,
            began: started.or(fold.outline.began).unwrap_or_default(),
            at_start: trees.into_iter().find(|tree| tree.root == repo.root()),
            own: HashMap::new(),
            last_heard,
            calls: writing_calls(inputs),
            last_saved: last_saved(&fold.activity.steps),
            others: HashMap::new(),
            being_edited: HashSet::new(),
        };
        for step in &fold.activity.steps {
            if let Some(edit) = step.edit() {
                owners.own.entry(inputs.project().root.join(&edit.file)).or_insert(step.at);
            }
        }
        owners.add_recorded_edits(inputs, &ledger::key(id));
        owners
    }

    /// Whether another agent that is still at work has edited `file`.
    pub(super) fn is_being_edited(&self, file: &Path) -> bool {
        self.being_edited.contains(&self.repo.root().join(file))
    }

    /// Whether discarding the changes to `file` loses some that are not the agent's. With
    /// `keeps_index`, what has been staged is safe.
    pub(super) fn holds_others_work(&self, file: &Path, keeps_index: bool) -> bool {
        let (path, name) = (self.repo.root().join(file), slashed(file));
        let first_own_edit = self.own.get(&path).copied();
        if let Some(&edited) = self.others.get(&path).filter(|at| **at >= self.began) {
            return first_own_edit.is_none() || !self.was_saved_after(edited);
        }
        if let Some(&was) = self.at_start.as_ref().and_then(|tree| tree.files.get(&name)) {
            let is_from_earlier_run = first_own_edit.is_some_and(|at| at < self.last_heard)
                && self.others.get(&path).is_none_or(|at| *at < self.last_heard);
            let is_safe = || {
                was.is_none()
                    || self.was_saved_after(self.began)
                    || (keeps_index && self.repo.fingerprint_of(&format!(":0:{name}")) == was)
            };
            return !is_from_earlier_run && (digest(&path) == was || !is_safe());
        }
        // Nobody's call names the file. It may be from the user's editor, or from a test run.
        let is_by_none_of_its_calls =
            |(time, calls): (u64, &Vec<Span>)| calls.iter().all(|call| !call.holds(time));
        first_own_edit.is_none()
            && change_time(&path).zip(self.calls.as_ref()).is_some_and(is_by_none_of_its_calls)
    }

    fn add_recorded_edits(&mut self, inputs: &Inputs, id: &str) {
        let history = inputs.history(|line| {
            line.is::<Touched>()
                || line.is::<Run>()
                || (line.is::<Decision>() && line.agent.is_empty())
        });
        let mut edits: HashMap<String, Vec<(PathBuf, u64)>> = HashMap::new();
        for touch in history.all::<Touched>() {
            let files = touch.record.files.into_iter().map(|file| (file, touch.at));
            edits.entry(touch.agent).or_default().extend(files);
        }
        for run in history.all::<Run>() {
            let steps = run.timeline().run().iter();
            let files = steps.filter_map(|it| Some((run.root.join(&it.edit()?.file), it.at)));
            edits.entry(run.agent.clone()).or_default().extend(files);
        }

        let running = Running::read(inputs).started;
        let lead_stopped = history.all::<Decision>().rfind(|it| it.attempt.is_some());
        let lead_stopped = lead_stopped.map_or(0, |it| it.at);
        let callers: Vec<_> = lineage(inputs, id).collect();
        for (agent, edits) in edits {
            let is_own = lineage(inputs, &agent).any(|it| it == id);
            // A caller that has not edited since the dispatch is taken to be waiting.
            let is_running = |at: u64| match &*agent {
                "" => at >= self.began.max(lead_stopped),
                _ => running.contains(&agent) && (at >= self.began || !callers.contains(&agent)),
            };
            for (file, at) in edits {
                if is_own {
                    self.own.entry(file).and_modify(|first| *first = at.min(*first)).or_insert(at);
                    continue;
                }
                self.being_edited.extend(is_running(at).then(|| file.clone()));
                self.others.entry(file).and_modify(|last| *last = at.max(*last)).or_insert(at);
            }
        }
    }

    /// Whether a commit or a stash since `time` may have taken the changes of that time with it.
    fn was_saved_after(&self, time: u64) -> bool {
        // The log counts in whole seconds, so the commit of the start is told apart by its id.
        let head = self.at_start.as_ref().and_then(|tree| tree.head.as_ref());
        let moves = self.repo.head_moves(time / 1000);
        self.last_saved > time
            || moves.iter().any(|it| it.message.starts_with("commit") && Some(&it.to) != head)
                && self.repo.resolve("HEAD").ok().as_ref() != head
    }
}

/// The agent `id`, the subagent that dispatched it, and so on.
fn lineage(inputs: &Inputs, id: &str) -> impl Iterator<Item = String> {
    let parent = |id: &String| agent::meta_of(inputs, id).parent_agent_id;
    iter::successors(Some(id.to_owned()), parent).take(DEEPEST)
}

fn last_saved(steps: &[Step]) -> u64 {
    let mut times = Vec::new();
    for step in steps {
        match step.git() {
            Some(GitAction::Commit { .. } | GitAction::Discard { .. }) => times.push(step.at),
            Some(GitAction::Move { command }) if command.contains(" stash") => {
                if command.contains(" pop") || command.contains(" apply") {
                    times.pop();
                } else {
                    times.push(step.at);
                }
            }
            _ => {}
        }
    }
    times.pop().unwrap_or_default()
}

/// When the agent's earlier calls ran that may write. One in the background has no end.
fn writing_calls(inputs: &Inputs) -> Option<Vec<Span>> {
    let mut calls = HashMap::new();
    let read = transcript::read(&inputs.event.agent_transcript()?, |step| match step {
        transcript::Step::Call(call)
            if !matches!(call.tool(), Tool::Read | Tool::Passive)
                && Some(call.id) != inputs.event.tool_use_id.as_deref() =>
        {
            let from = call.stamp().time.unwrap_or_default();
            calls.insert(call.id.to_owned(), Span { from, to: u64::MAX });
        }
        transcript::Step::Result(call, reply) if reply.launched().is_none() => {
            if let Some((span, ended)) = calls.get_mut(call.id).zip(reply.time()) {
                span.to = ended;
            }
        }
        _ => {}
    });
    read.ok().filter(|extent| extent.gaps == 0).map(|_| calls.into_values().collect())
}
