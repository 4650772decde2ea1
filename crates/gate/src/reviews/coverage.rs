//! A review covers the files as they were when the reviewer started.

use std::collections::HashSet;
use std::path::Path;

use gate_activity::{Project, Snapshot, Step, Tree, digest};
use gate_base::files::slashed;
use gate_base::git::{Repo, is_in_checkout};
use gate_base::{FileKind, sort};
use gate_prose::{Duty, Outcome};
use gate_shell::GitAction;

use crate::ledger::{AgentVerdict, History, Line, Reviewed, Run, SplitPane, Stamped, Touched};
use crate::{Inputs, changes};

const GIT_SECONDS: u64 = 5;
/// A tree with more uncommitted source files than this is not recorded.
const MOST_FILES: usize = 300;
/// Beyond the reviewer's own, this many checkouts are recorded.
const MOST_OTHER_CHECKOUTS: usize = 4;

/// Whether the functions of this module need `line`.
pub(crate) fn reads(line: &Line<'_>) -> bool {
    line.is::<AgentVerdict>()
        || line.is::<Reviewed>()
        || line.is::<SplitPane>()
        || line.is::<Touched>()
        || line.is::<Run>()
}

/// The source as the reviewer that now reports has seen it. It may have been sent to another
/// agent's worktree, so the latest of those are recorded too.
pub(crate) fn record(inputs: &Inputs) -> Reviewed {
    if inputs.is_replay() {
        return Reviewed::default();
    }
    let project = inputs.project();
    let take = |project: &Project| {
        Snapshot::take(project, inputs.deadline(GIT_SECONDS), |_, _| {}).unwrap_or_default()
    };
    let own = changes::snapshot(inputs, inputs.agent_id()).unwrap_or_else(|| take(project));
    let runs = inputs.recent(|line| line.is::<Run>());
    let worked_in = runs.all::<Run>().rev().filter(|run| run.work().next().is_some());
    let mut seen = HashSet::from([project.root.clone()]);
    let others = (worked_in.map(|run| run.record.root).chain([project.main.clone()]))
        .filter(|root| root.join(".git").exists() && seen.insert(root.clone()))
        .take(MOST_OTHER_CHECKOUTS)
        .map(|root| take(&Project::on_disk(&root, &project.main)));
    let mut trees: Vec<_> = [own].into_iter().chain(others).flat_map(|it| it.trees).collect();
    for tree in &mut trees {
        tree.files.retain(|name, _| is_source(name));
    }
    trees.retain(|tree| tree.files.len() <= MOST_FILES);
    Reviewed { trees }
}

/// The last review of each task, where that failed. One that names no task is taken to be of all.
pub(crate) fn failed_reviews(history: &History) -> Vec<Stamped<AgentVerdict>> {
    let (mut tasks, mut failed) = (HashSet::new(), Vec::new());
    for review in AgentVerdict::finals_after(history, 0).into_iter().rev() {
        let verdicts = [review.spec, review.quality];
        if verdicts == [None, None] || (review.task.is_none() && !tasks.is_empty()) {
            continue;
        }
        let is_of_all = review.task.is_none();
        if tasks.insert(review.task.clone()) && verdicts.contains(&Some(Outcome::Fail)) {
            failed.insert(0, review);
        }
        if is_of_all {
            break;
        }
    }
    failed
}

/// The source files of the lead's checkout that have changed since the last review, to content that
/// no reviewer has seen. With no review, there are none.
pub(crate) fn changed_since_review(
    inputs: &Inputs,
    history: &History,
) -> Result<Vec<String>, String> {
    let is_review = |verdict: &Stamped<AgentVerdict>| verdict.duty.is_some_and(Duty::is_review);
    let Some(last) = history.all::<AgentVerdict>().rfind(is_review) else { return Ok(Vec::new()) };
    let (project, reviews) = (inputs.project(), Vec::from_iter(history.all::<Reviewed>()));
    let as_reviewed = reviews.last().filter(|it| it.agent == last.agent).map(|it| &it.trees);
    // A worktree inside the checkout looks like any folder once it has been removed.
    let is_own = |tree: &&Tree| is_in_checkout(&project.root, &tree.root) && tree.root.exists();
    let own: Vec<_> = as_reviewed.into_iter().flatten().filter(is_own).collect();
    if own.iter().all(|tree| tree.root != project.root) {
        return Ok(edited_after(inputs, history, last.at));
    }
    let elsewhere: Vec<_> =
        reviews.iter().flat_map(|it| &it.trees).filter(|it| !is_own(it)).collect();
    let mut names = Vec::new();
    for tree in own {
        for file in tree.changed_since(inputs.deadline(GIT_SECONDS))? {
            let name = project.name(&file);
            if is_source(&name) && !was_seen(inputs, &name, &elsewhere) {
                names.push(name);
            }
        }
    }
    if !names.is_empty() && has_taken_upstream(inputs, history, last.at) {
        // What came with a pull is not this session's work.
        let own = edited_after(inputs, history, last.at);
        names.retain(|name| own.contains(name));
    }
    Ok(names)
}

fn has_taken_upstream(inputs: &Inputs, history: &History, time: u64) -> bool {
    let pulls = |step: &Step| step.at > time && step.git().is_some_and(GitAction::takes_upstream);
    inputs.activity().steps.iter().any(pulls)
        || history.all::<Run>().any(|run| run.steps.iter().any(pulls))
}

/// Whether the file `name` is now as it was in one of these reviewed worktrees, as after a merge.
fn was_seen(inputs: &Inputs, name: &str, worktrees: &[&Tree]) -> bool {
    let root = &inputs.project().root;
    let now = digest(&root.join(name));
    let repo =
        Repo::containing(root).map(|it| it.with_deadline(Some(inputs.deadline(GIT_SECONDS))));
    worktrees.iter().rev().any(|tree| match (tree.files.get(name), &tree.head, &repo) {
        (Some(then), ..) => *then == now,
        (None, Some(head), Some(repo)) => repo.fingerprint_of(&format!("{head}:{name}")) == now,
        _ => false,
    })
}

/// The source files of the lead's checkout that agents have edited after `time`.
fn edited_after(inputs: &Inputs, history: &History, time: u64) -> Vec<String> {
    let (project, mut files) = (inputs.project(), Vec::new());
    for touch in history.all::<Touched>().filter(|it| it.at > time) {
        files.extend(touch.record.files);
    }
    let mut add = |root: &Path, steps: &[Step]| {
        let edits = steps.iter().filter(|step| step.at > time).filter_map(Step::edit);
        files.extend(edits.filter(|it| it.changes_source()).map(|it| root.join(&it.file)));
    };
    history.all::<Run>().filter(|it| it.at > time).for_each(|run| add(&run.root, &run.steps));
    add(&project.root, &inputs.activity().steps);
    let in_project =
        sort::distinct(&files).into_iter().filter(|file| is_in_checkout(&project.root, file));
    let names = in_project.filter_map(|file| file.strip_prefix(&project.root).ok()).map(slashed);
    names.filter(|name| is_source(name)).collect()
}

fn is_source(name: &str) -> bool {
    FileKind::of(name) == FileKind::Source
}
