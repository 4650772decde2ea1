//! A subagent shares its tree with the user and with other agents, and `git reset --hard` does not
//! ask whose changes it throws away.

mod owners;

use std::path::{Path, PathBuf};

use gate_base::files::{fingerprint, real, slashed};
use gate_base::git::{self, Repo, Uncommitted};
use gate_base::{globs, text};
use gate_shell::{Discard, Target};

use self::owners::Owners;
use super::read_only;
use crate::item::paths;
use crate::ledger::Once;
use crate::{Check, Finding, Inputs, Level, Moment, Output};

pub static CHECK: Check = Check {
    name: "others-work",
    default: Level::Block,
    moments: &[Moment::BeforeCommand],
    description: "A subagent's git command would discard uncommitted work that is not its own.",
};

const GIT_SECONDS: u64 = 6;
const MOST_FILES: usize = 8;

pub fn check(inputs: &Inputs) -> Output {
    let Some(id) = inputs.agent_id() else { return Output::default() };
    let discards = inputs.command().discards();
    if discards.is_empty() || !inputs.is_enabled(&CHECK) || read_only::denies(inputs) {
        return Output::default();
    }
    let mut output = Output::default();
    for discard in &discards {
        match at_stake(inputs, id, discard) {
            Ok(files) if files.is_empty() => {}
            Ok(files) => object(inputs, discard, &files, &mut output),
            // git would refuse the agent's command too, as for a path outside the tree.
            Err(git::Error::Failed(_)) => {}
            Err(error) => output.findings.push(Finding::unchecked(error.to_string())),
        }
    }
    output
}

/// The files of others that `discard` would take away.
fn at_stake(inputs: &Inputs, id: &str, discard: &Discard) -> Result<Vec<String>, git::Error> {
    let dir = discard.dir.resolve(&inputs.cwd()).filter(|dir| dir.exists()).map(|dir| real(&dir));
    let Some((repo, dir)) = dir.and_then(|dir| Some((Repo::containing(&dir)?, dir))) else {
        return Ok(Vec::new());
    };
    let repo = repo.with_deadline(Some(inputs.deadline(GIT_SECONDS)));
    let (mut files, keeps_index) = affected(&repo, &dir, discard)?;
    if !files.is_empty() {
        let owners = Owners::read(inputs, id, &repo);
        match discard.target {
            Target::Stashed { .. } => files.retain(|file| owners.is_being_edited(file)),
            _ => files.retain(|file| owners.holds_others_work(file, keeps_index)),
        }
    }
    Ok(files.iter().map(|file| inputs.project().name(&repo.root().join(file))).collect())
}

/// The files whose changes go, and whether what is in the index stays.
fn affected(
    repo: &Repo,
    dir: &Path,
    discard: &Discard,
) -> Result<(Vec<PathBuf>, bool), git::Error> {
    let (target, paths) = match (&discard.target, &discard.paths[..]) {
        (Target::UnstagedOrRevision, [first, rest @ ..]) if repo.resolve(first).is_ok() => {
            (&Target::Tracked, rest)
        }
        other => other,
    };
    // A plain change of branch carries the changes along, or refuses.
    if paths.is_empty() {
        return Ok((Vec::new(), true));
    }
    let goes = |file: &Uncommitted| match target {
        Target::Unstaged | Target::UnstagedOrRevision => file.is_unstaged && !file.is_untracked,
        Target::Tracked => !file.is_untracked,
        Target::Untracked { excluded, .. } => {
            file.is_untracked && !globs::cover(excluded, &slashed(&file.path))
        }
        Target::Stashed { untracked } => *untracked || !file.is_untracked,
    };
    let in_directories = !matches!(target, Target::Untracked { in_directories: false, .. });
    let files = repo.uncommitted(dir, paths, in_directories)?.into_iter().filter(goes);
    let keeps_index = matches!(target, Target::Unstaged | Target::UnstagedOrRevision);
    Ok((files.map(|file| file.path).collect(), keeps_index))
}

/// Denies the command the first time. The second time it goes ahead, and the user is told.
fn object(inputs: &Inputs, discard: &Discard, files: &[String], output: &mut Output) {
    let command = text::code(&gate_shell::mask(&discard.command), 120);
    let (what, advice) = match discard.target {
        Target::Stashed { .. } => (
            "files that another agent is working on",
            "Stash your own files by name, with `git stash push -- FILE`, or read the old code with \
             `git show HEAD:FILE`.",
        ),
        _ => (
            "uncommitted work that is not its own",
            "Name only files that you alone changed, and take back your other edits by editing.",
        ),
    };
    let loss = format!("{what}: {}", paths(files, MOST_FILES));
    let attempt = [&discard.command].into_iter().chain(files).flat_map(|it| it.bytes().chain([0]));
    let key = format!("{}-{:x}", CHECK.name, fingerprint(&Vec::from_iter(attempt)));
    if inputs.own_history().all::<Once>().any(|said| said.key == key) {
        let who = inputs.agent().who();
        let alert = format!("{who} runs {command} after a warning, which takes away {loss}");
        return output.findings.push(Finding::Alert(alert));
    }
    output.record(inputs.agent_id(), Once { key });
    output.findings.push(Finding::block(
        format!("this agent's {command} would take away {loss}"),
        format!("{advice} If you were asked to do just this, run the same command again."),
    ));
}
