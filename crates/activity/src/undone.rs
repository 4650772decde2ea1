//! Work that was taken back. Agents break code on purpose to see a test fail, or stash it to compare
//! with the old, and a run in between says nothing of the code as it stands.

use std::collections::{HashMap, HashSet};

use gate_base::VerificationKind::Test;
use gate_shell::{GitAction, Likelihood, Verdict};

use crate::{Action, Activity, Change, Means, Step};

impl Activity {
    /// Takes back the edits since the last green run of tests, if each file is again as it was then.
    ///
    /// `is_as_after(file, time)` says whether a file is as the tool call at that time left it, or
    /// with no time, as it was when the agent started.
    pub fn forget_reverted(&mut self, is_as_after: impl Fn(&str, Option<u64>) -> bool) {
        let Some(green) = self.last_green() else { return };
        let edits = |steps| <[Step]>::iter(steps).filter(|it| it.edit().is_some());
        let before: HashMap<_, _> =
            edits(&self.steps[..green]).filter_map(|it| Some((&it.edit()?.file, it))).collect();
        let is_reverted = |file: &String| match before.get(file) {
            Some(step) if step.edit().is_some_and(|it| it.by != Means::Tool) => false,
            step => is_as_after(file, step.map(|it| it.at)),
        };
        let changes = |step: &Step| step.edit().is_some_and(|it| it.matters());
        let since = &self.steps[green..];
        let span = since.iter().position(changes).zip(since.iter().rposition(changes));
        let Some((first, last)) = span else { return };
        let mut files = since.iter().filter(|it| changes(it)).filter_map(Step::edit);
        if files.all(|edit| is_reverted(&edit.file)) {
            take_back(&mut self.steps[green + first..=green + last]);
        }
    }

    /// Whether source was changed after the run's last green run of tests.
    pub fn has_changed_since_green(&self) -> bool {
        let since = self.last_green().map_or(&[][..], |at| &self.steps[at..]);
        since.iter().filter_map(Step::edit).any(|it| it.changes_source())
    }

    fn last_green(&self) -> Option<usize> {
        self.steps.iter().rposition(is_green).filter(|at| *at >= self.run_start)
    }
}

pub(crate) fn is_green(step: &Step) -> bool {
    step.verification().is_some_and(|it| it.kind == Test && it.verdict == Verdict::Passed)
}

/// The edits among `steps` left the code as it was, and the runs were of code that is gone.
pub(crate) fn take_back(steps: &mut [Step]) {
    let created = steps.iter().filter_map(Step::edit).filter(|it| it.change == Change::Created);
    let created: HashSet<_> = created.map(|it| it.file.clone()).collect();
    for step in steps {
        match &mut step.action {
            // A file that came and went is known as a probe by just that.
            Action::Edit(edit) if created.contains(&edit.file) => {}
            Action::Edit(edit) if edit.matters() => edit.change = Change::Cosmetic,
            _ => forget_run(step),
        }
    }
}

/// The work that was stashed at `from` is back. Unless the agent had committed its own, or went on
/// with it meanwhile, the runs in between were of the code without it.
pub(crate) fn forget_stashed(steps: &mut [Step], from: usize) {
    let changes = |step: &Step| step.edit().is_some_and(|it| it.matters());
    let commits = |step: &Step| matches!(step.git(), Some(GitAction::Commit { .. }));
    let last = steps[..from].iter().rfind(|it| changes(it) || commits(it));
    if !last.is_some_and(commits) && !steps[from..].iter().any(changes) {
        steps[from..].iter_mut().for_each(forget_run);
    }
}

/// The agent switches branches. If it had left its work for another branch, and changed nothing
/// there, the runs in between were of that branch's code.
pub(crate) fn forget_other_branch(steps: &mut [Step]) {
    let changes = |step: &Step| step.edit().is_some_and(|it| it.matters());
    let Some(left) = steps.iter().rposition(|it| it.git().is_some() || changes(it)) else { return };
    let commits = |step: &Step| matches!(step.git(), Some(GitAction::Commit { .. }));
    // Uncommitted work would have come along.
    let last = steps[..left].iter().rfind(|it| changes(it) || commits(it));
    if steps[left].git().is_some_and(GitAction::switches_branch) && last.is_some_and(commits) {
        steps[left..].iter_mut().for_each(forget_run);
    }
}

fn forget_run(step: &mut Step) {
    if step.verification().is_some() {
        step.action = Action::MayVerify(Likelihood::Incidental);
    }
}
