//! A run's facts in words, as receipts, reviewers and summaries get them.

use gate_activity::Step;
use gate_base::{VerificationKind, text};
use gate_shell::GitAction;

use super::Run;
use crate::item::paths;

const MOST_FILES: usize = 8;
const MOST_GIT_ACTIONS: usize = 6;

impl Run {
    /// Each fact with its label. `changed` and `last test run` always come first.
    pub fn facts(&self) -> Vec<(String, String)> {
        self.facts_with(MOST_FILES)
    }

    /// The same, naming up to `most_files` of the changed files.
    pub fn facts_with(&self, most_files: usize) -> Vec<(String, String)> {
        let no_test = if self.calls.is_some() { "none" } else { "unknown" };
        let last_test = self.last_verification(VerificationKind::Test);
        let mut facts = vec![
            ("changed".into(), self.changed(most_files)),
            ("last test run".into(), last_test.unwrap_or(no_test.into())),
        ];
        for kind in VerificationKind::ALL.into_iter().filter(|kind| *kind != VerificationKind::Test)
        {
            facts.extend(
                self.last_verification(kind).map(|it| (format!("last {}", kind.noun()), it)),
            );
        }
        let is_unnamed =
            |it: &&GitAction| matches!(it, GitAction::Commit { hash: None, no_verify: false, .. });
        let (unnamed, named): (Vec<_>, Vec<_>) =
            self.timeline().run().iter().filter_map(Step::git).partition(is_unnamed);
        let commits = match unnamed.len() {
            0 => None,
            1 => Some("1 commit".into()),
            count => Some(format!("{count} commits")),
        };
        let git: Vec<_> = commits.into_iter().chain(named.into_iter().map(git_words)).collect();
        if !git.is_empty() {
            facts.push(("git".into(), text::list(git, MOST_GIT_ACTIONS)));
        }
        if !self.meanwhile.is_empty() {
            let files = paths(&self.meanwhile, MOST_FILES);
            facts.push((
                "meanwhile".into(),
                format!("{files} changed on disk, by whom is not known"),
            ));
        }
        facts
    }

    /// "nothing" is a promise, so it is said only where the transcript and the disk were both read.
    fn changed(&self, most_files: usize) -> String {
        let changed = self.timeline().changed();
        let more = std::iter::repeat_n("", self.more_files);
        let files = paths(changed.iter().copied().chain(more), most_files);
        match (changed.is_empty(), &self.unseen_changes, self.calls) {
            (true, Some(why), _) => format!("unknown, since {}", text::clean(why, 200)),
            (false, Some(why), _) => {
                format!("{files}, and perhaps more, since {}", text::clean(why, 200))
            }
            (true, None, None) => "unknown".into(),
            (true, None, Some(0)) => "nothing (no tool calls)".into(),
            (true, None, _) if !self.meanwhile.is_empty() => "nothing for certain".into(),
            (true, None, _) => "nothing".into(),
            (false, None, _) => files,
        }
    }

    /// "`pytest -q` passed (12), after the last edit".
    fn last_verification(&self, kind: VerificationKind) -> Option<String> {
        let timeline = self.timeline();
        let (position, verification) = timeline.last(kind)?;
        let has_edited =
            timeline.run().iter().filter_map(Step::edit).any(|edit| edit.is_in_project());
        let (later, changed) = (&timeline.steps[position..], timeline.changed());
        let has_moved = |it: &GitAction| it.moves_files() && it.stash().is_none();
        let when = if position < timeline.run_start {
            ", before the resume"
        } else if !timeline.unverified_since(Some(position), kind).edits.is_empty() {
            ", before the last edit"
        } else if !has_edited || self.calls.is_none() || self.unseen_changes.is_some() {
            ""
        } else if later.iter().filter_map(Step::git).any(has_moved) {
            ", before git changed the files"
        } else if later
            .iter()
            .filter_map(Step::edit)
            .any(|it| it.matters() && it.is_in_project() && changed.contains(&it.file.as_str()))
        {
            ", after the last edit of source"
        } else {
            ", after the last edit"
        };
        Some(format!("{verification}{when}"))
    }
}

fn git_words(action: &GitAction) -> String {
    let unverified =
        |no_verify: bool| if no_verify { " with hooks off (--no-verify or the like)" } else { "" };
    match action {
        GitAction::Commit { hash, branch, no_verify } => {
            let hash = hash.as_ref().map(|hash| format!(" {}", text::name(hash, 12)));
            let branch = branch.as_ref().map(|branch| format!(" on {}", text::name(branch, 60)));
            format!(
                "commit{}{}{}",
                hash.unwrap_or_default(),
                branch.unwrap_or_default(),
                unverified(*no_verify)
            )
        }
        GitAction::Refused => "a hook refused".into(),
        GitAction::Push { target, landed, no_verify, .. } => {
            let target = if target.is_empty() {
                String::new()
            } else {
                format!(" to {}", text::code(target, 60))
            };
            let result = match landed {
                Some(true) => "landed",
                Some(false) => "failed",
                None => "showed no result",
            };
            format!("push{target}{} {result}", unverified(*no_verify))
        }
        GitAction::Move { command } => text::code(command, 60),
        GitAction::Discard { command } => format!("{} discarded work", text::code(command, 60)),
    }
}
