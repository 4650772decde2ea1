//! Reads the `account` records of release 0.1.0, which held finished sentences, as runs.

use std::iter;
use std::path::PathBuf;

use gate_activity::{Action, Change, Edit, Means, Step};
use gate_base::VerificationKind;
use gate_prose::Duty;
use gate_shell::{GitAction, Verdict, Verification};
use serde::Deserialize;

use super::{Ending, Run};

pub(super) const ACCOUNT: &str = "account";

#[derive(Default, Deserialize)]
#[serde(default)]
struct Account {
    who: String,
    duty: Option<Duty>,
    read_only: bool,
    ending: String,
    length: usize,
    root: PathBuf,
    cwd: PathBuf,
    changed: Vec<String>,
    allowed: Vec<String>,
    output_path: Option<String>,
    commits: u16,
    pushes: u16,
    last_test_run: String,
    parent: Option<String>,
    began: Option<u64>,
}

/// The data of the `run` record for an account that was written at the time `at`.
pub(super) fn account_as_run(data: &[u8], at: u64) -> Option<Vec<u8>> {
    let old = Account::deserialize(&mut serde_json::Deserializer::from_slice(data)).ok()?;
    let edit = |file| Action::Edit(Edit::new(file, Means::Tool, Change::Modified));
    let mut actions: Vec<_> = old.changed.into_iter().map(edit).collect();
    let before_resume = old.last_test_run.ends_with(", before the resume");
    if let Some(verification) = test_run(&old.last_test_run, &old.cwd) {
        let is_first = before_resume || old.last_test_run.ends_with(", before the last edit");
        let position = if is_first { 0 } else { actions.len() };
        actions.insert(position, Action::Verify { verification, indirect: false });
    }
    let commit = GitAction::Commit { hash: None, branch: None, no_verify: false };
    let push = GitAction::Push {
        target: String::new(),
        landed: None,
        no_verify: false,
        is_refused: false,
    };
    let git =
        iter::repeat_n(commit, old.commits.into()).chain(iter::repeat_n(push, old.pushes.into()));
    actions.extend(git.map(Action::Git));

    let run = Run {
        root: old.root,
        who: old.who,
        began: old.began,
        ending: ending(&old.ending),
        duty: old.duty,
        read_only: old.read_only,
        length: old.length,
        cwd: old.cwd,
        steps: actions.into_iter().map(|action| Step { at, action }).collect(),
        run_start: usize::from(before_resume),
        calls: (old.last_test_run != "unknown").then_some(1),
        allowed: old.allowed,
        output_path: old.output_path,
        parent: old.parent,
        ..Run::default()
    };
    serde_json::to_vec(&run).ok()
}

fn ending(words: &str) -> Ending {
    let stands = || words.strip_prefix("answered; its ")?.strip_suffix(" stands");
    match words {
        "answered" => Ending::Answered(None),
        "reported a blocker" => Ending::Blocker,
        "needs context" => Ending::NeedsContext,
        "reported no status" => Ending::NoStatus,
        _ => (stands().map(|status| Ending::Answered(Some(status.into()))))
            .or_else(|| Some(Ending::Reported(words.strip_prefix("reported ")?.into())))
            .unwrap_or_default(),
    }
}

/// Reads "`pytest -q` failed (1 failed, 11 passed), after the last edit". That release did not mask
/// commands, so this does.
fn test_run(words: &str, cwd: &std::path::Path) -> Option<Verification> {
    let (command, result) = words.strip_prefix('`')?.split_once("` ")?;
    let mut numbers = result.split(|c: char| !c.is_ascii_digit()).filter_map(|it| it.parse().ok());
    let (verdict, failed) = match result.split([' ', ',']).next()? {
        "passed" => (Verdict::Passed, None),
        "failed" => (Verdict::Failed, numbers.next()),
        "ran" => (Verdict::NoTests, None),
        _ if result.contains("background") => (Verdict::Background, None),
        _ => (Verdict::Hidden, None),
    };
    let mut run = Verification::new(VerificationKind::Test, &gate_shell::mask(command), verdict);
    (run.counts.failed, run.counts.passed, run.dir) =
        (failed, numbers.next(), Some(cwd.to_owned()));
    Some(run)
}
