//! Names the commits whose commands printed no hash, as `git commit -q` does not.

use gate_base::git::Repo;
use gate_shell::GitAction;

use crate::{Action, Activity, Project, Step};

const SHORT_HASH: usize = 7;

impl Activity {
    /// Whether the run made a commit whose hash is not known.
    pub fn has_unnamed_commit(&self) -> bool {
        let mut git = self.timeline().run().iter().filter_map(Step::git);
        git.any(|action| matches!(action, GitAction::Commit { hash: None, .. }))
    }

    /// Takes hashes from HEAD's log, if that holds just as many commits as the run made. With any
    /// more, someone else has committed too, and it is not known which are whose.
    pub fn name_commits(&mut self, project: &Project) {
        let Some(repo) = Repo::containing(&project.root) else { return };
        let steps = &mut self.steps[self.run_start..];
        let is_commit = |step: &Step| matches!(step.git(), Some(GitAction::Commit { .. }));
        let Some(first) = steps.iter().find(|step| is_commit(step)) else { return };
        let moves = repo.head_moves(first.at / 1000);
        let has_switched = moves.iter().any(|it| it.message.starts_with("checkout"));
        let made: Vec<_> = moves.iter().filter(|it| it.message.starts_with("commit")).collect();
        if made.len() != steps.iter().filter(|step| is_commit(step)).count() {
            return;
        }
        for (step, made) in steps.iter_mut().filter(|step| is_commit(step)).zip(made) {
            if let Action::Git(GitAction::Commit { hash: hash @ None, branch, .. }) =
                &mut step.action
            {
                *hash = made.to.get(..SHORT_HASH).map(str::to_owned);
                *branch = repo.branch().filter(|_| !has_switched);
            }
        }
    }
}
