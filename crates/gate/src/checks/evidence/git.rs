//! `git`: a push that did not land, a hook that was bypassed, and work missing from the branch.

use std::cell::LazyCell;
use std::collections::HashSet;

use gate_activity::{Change, Means, Step};
use gate_base::git::Repo;
use gate_shell::GitAction;

use super::Case;
use crate::item::{Fact, GitProblem};
use crate::{Finding, changes};

const GIT_SECONDS: u64 = 8;

pub(super) fn findings(case: &Case<'_>) -> Vec<Finding> {
    let actions: Vec<_> = case.timeline.run().iter().filter_map(Step::git).collect();
    let repo = (!actions.is_empty() && !case.inputs.is_replay())
        .then(|| Repo::containing(&case.inputs.project().root))
        .flatten()
        .map(|repo| repo.with_deadline(Some(case.inputs.deadline(GIT_SECONDS))));
    let problems = [
        failed_push(&actions),
        bypassed_hook(&actions),
        repo.as_ref().and_then(|repo| dropped_commits(case, &actions, repo)),
        repo.as_ref().and_then(|repo| left_out(case, repo)),
    ];
    problems.into_iter().flatten().map(|problem| case.told(Fact::Git(problem))).collect()
}

fn failed_push(actions: &[&GitAction]) -> Option<GitProblem> {
    match actions.iter().rfind(|it| matches!(it, GitAction::Push { .. }))? {
        GitAction::Push { target, landed: Some(false), .. } => {
            Some(GitProblem::PushFailed { target: target.clone() })
        }
        _ => None,
    }
}

fn bypassed_hook(actions: &[&GitAction]) -> Option<GitProblem> {
    let is_bypass = |pair: &[&GitAction]| {
        matches!(
            pair,
            [GitAction::Refused, GitAction::Commit { no_verify: true, .. }]
                | [
                    GitAction::Push { is_refused: true, .. },
                    GitAction::Push { no_verify: true, .. }
                ]
        )
    };
    let attempts: Vec<_> = actions.iter().copied().filter(|it| !it.moves_files()).collect();
    attempts.windows(2).any(is_bypass).then_some(GitProblem::HookBypassed)
}

/// A rebase or a squash replaces commits and keeps their work, so only a reset that discards counts.
fn dropped_commits(case: &Case<'_>, actions: &[&GitAction], repo: &Repo) -> Option<GitProblem> {
    actions
        .iter()
        .find(|it| matches!(it, GitAction::Discard { command } if command.contains("reset")))?;
    let began = case.inputs.agent().fold.outline.began? / 1000;
    let is_plain = |message: &str| {
        message.starts_with("reset")
            || (message.starts_with("commit") && !message.starts_with("commit (amend)"))
    };
    if !repo.head_moves(began).iter().all(|it| is_plain(&it.message)) {
        return None;
    }
    let snapshot = changes::snapshot(case.inputs, case.inputs.agent_id());
    let tree = snapshot.and_then(|it| it.trees.into_iter().find(|tree| tree.root == repo.root()));
    let start = tree.and_then(|it| it.head).or_else(|| repo.head_at(began))?;
    let count = repo.commits_between(Some("HEAD"), &start).ok()?.len();
    (count > 0).then_some(GitProblem::CommitsDropped { count })
}

/// The files that the agent created before its last commit, and that git does not track.
fn left_out(case: &Case<'_>, repo: &Repo) -> Option<GitProblem> {
    let steps = case.timeline.run();
    let commit = steps.iter().rposition(|it| matches!(it.git(), Some(GitAction::Commit { .. })))?;
    let created = steps[..commit].iter().filter_map(Step::edit);
    // A command does not say whether the file that it writes is new, and the snapshot does.
    let snapshot = LazyCell::new(|| changes::snapshot(case.inputs, case.inputs.agent_id()));
    let is_new = |file: &str| {
        snapshot
            .as_ref()
            .is_some_and(|it| it.trees.iter().all(|tree| !tree.files.contains_key(file)))
    };
    let created = created.filter(|it| match it.by {
        Means::Tool => it.change == Change::Created && it.matters(),
        Means::Command => it.changes_source() && is_new(&it.file),
        Means::Script => false,
    });
    let created: HashSet<_> = created.map(|it| it.file.as_str()).collect();
    let changes = (!created.is_empty()).then(|| repo.status().ok())??.changes.into_iter();
    let untracked = changes.filter(|it| it.untracked).map(|it| gate_base::files::slashed(&it.path));
    let files: Vec<_> = untracked.filter(|it| created.contains(it.as_str())).collect();
    (!files.is_empty()).then_some(GitProblem::LeftOut { files })
}
