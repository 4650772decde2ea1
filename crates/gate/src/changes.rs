//! Completes an agent's activity from the disk and the ledger.

use std::borrow::Cow;
use std::cell::LazyCell;
use std::collections::HashSet;
use std::fs;
use std::path::Path;

use gate_activity::{
    Action, Activity, Change, Edit, Ending, Means, Others, Snapshot, Step, Surroundings,
    commands_in, digest,
};
use gate_base::files::millis;
use gate_base::git::{Blob, Repo};

use crate::ledger::{Ended, History, Touched, agent_key};
use crate::{Agent, Inputs};

/// The name under which an agent's store holds its snapshot.
pub(crate) const SNAPSHOT: &str = "snapshot";

const GIT_SECONDS: u64 = 6;
/// The host ends a command after ten minutes, so an older transcript shows none that still runs.
const LONGEST_COMMAND: u64 = 10 * 60 * 1000;
/// How many of the latest source files are looked up in ignore files.
const MOST_LOOKUPS: usize = 200;

/// What `agent` did, with the changes that its transcript does not show. `None` is the lead's id.
pub(crate) fn complete<'a>(
    inputs: &Inputs,
    id: Option<&str>,
    agent: &'a Agent,
) -> Cow<'a, Activity> {
    let mut activity = Cow::Borrowed(&agent.fold.activity);
    if inputs.is_replay() {
        return activity;
    }
    let may_lag = agent.fold.outline.ending() == Ending::Unfinished && !inputs.event.is_handback();
    if (activity.gap.is_some() || may_lag) && id.is_some() {
        add_recorded_edits(inputs, id, activity.to_mut());
    }
    if activity.needs_disk() {
        let began = agent.fold.outline.began.unwrap_or_default();
        let history = own_records(inputs, id);
        let written =
            history.all::<Touched>().filter_map(|it| it.files.first().cloned().zip(it.digest));
        activity.to_mut().add_disk_changes(&Surroundings {
            project: inputs.project(),
            snapshot: snapshot(inputs, id).as_ref(),
            began,
            written: written.collect(),
            others: &|| others(inputs, id, began),
            deadline: inputs.deadline(GIT_SECONDS),
        });
    }

    let mut scratch = scratch_files(inputs, id, &activity);
    if !scratch.is_empty() {
        let activity = activity.to_mut();
        let mut run = activity.steps.split_off(activity.run_start);
        // A file's first edit made it. If that is its removal, there was nothing to remove.
        run.retain_mut(|step| match &mut step.action {
            Action::Edit(edit) if scratch.remove(&edit.file) => {
                std::mem::replace(&mut edit.change, Change::Created) != Change::Removed
            }
            _ => true,
        });
        activity.steps.append(&mut run);
    }
    if activity.has_changed_since_green() {
        forget_reverted(inputs, id, activity.to_mut());
    }

    if activity.has_unnamed_commit() {
        activity.to_mut().name_commits(inputs.project());
    }

    let mut seen = HashSet::new();
    let edits = activity.timeline().run().iter().rev().filter_map(Step::edit);
    let names = edits.filter(|it| it.changes_source()).map(|it| it.file.as_str());
    let names: Vec<_> = names.filter(|it| seen.insert(*it)).take(MOST_LOOKUPS).collect();
    let ignored = gate_activity::ignored(inputs.project(), &names, inputs.deadline(GIT_SECONDS));
    let ignored: HashSet<String> = ignored.into_iter().map(str::to_owned).collect();
    if !ignored.is_empty() {
        for step in &mut activity.to_mut().steps {
            if let Action::Edit(edit) = &mut step.action {
                edit.is_ignored = ignored.contains(&edit.file);
            }
        }
    }
    activity
}

/// The agent's records. The lead's are read no further back than it takes to cover its turn.
fn own_records(inputs: &Inputs, id: Option<&str>) -> History {
    let began = id.is_none().then(|| inputs.agent().fold.outline.began).flatten();
    let Some(began) = began else { return inputs.history_of(id) };
    let covers_turn = |it: &History| it.lines().any(|line| line.at().is_some_and(|at| at < began));
    inputs.history_back_to(|line| line.agent.is_empty(), covers_turn).0
}

/// Asks the disk whether the edits since the last green run have all been taken back.
fn forget_reverted(inputs: &Inputs, id: Option<&str>, activity: &mut Activity) {
    let root = &inputs.project().root;
    let touches: Vec<_> = own_records(inputs, id).all::<Touched>().collect();
    // Without a command that writes, the edits themselves show that a file has changed.
    let edits = activity.timeline().run().iter().filter_map(Step::edit);
    let asks_git = activity.run_start == 0 && edits.clone().any(|it| it.by != Means::Tool);
    let changed = LazyCell::new(|| {
        let snapshot = snapshot(inputs, id).filter(|it| asks_git && it.trees.len() == 1)?;
        snapshot.trees[0].changed_since(inputs.deadline(GIT_SECONDS)).ok()
    });
    activity.forget_reverted(|name, time| {
        let file = root.join(name);
        let Some(time) = time else {
            return file.starts_with(root)
                && changed.as_ref().is_some_and(|it| !it.contains(&file));
        };
        let touch = touches.iter().find(|it| it.at >= time && it.files.first() == Some(&file));
        touch.is_some_and(|it| it.digest.is_some() && it.digest == digest(&file))
    });
}

/// The files that the run removed, and that the project did not have when the agent started, such as
/// the backup of `sed -i.bak`. Commands do not say whether a file that they write is new.
fn scratch_files(inputs: &Inputs, id: Option<&str>, activity: &Activity) -> HashSet<String> {
    let edits = activity.timeline().run().iter().filter_map(Step::edit);
    let removed = edits.filter(|it| it.change == Change::Removed && it.is_in_project());
    let project = inputs.project();
    let mut names: Vec<_> = removed.map(|it| it.file.as_str()).take(MOST_LOOKUPS).collect();
    names.retain(|it| !it.contains(['\n', '*']) && !project.root.join(it).exists());
    let find = || {
        let snapshot = snapshot(inputs, id).filter(|_| activity.run_start == 0)?;
        let tree = snapshot
            .trees
            .iter()
            .find(|it| it.root == project.root && snapshot.trees.len() == 1)?;
        let (head, deadline) = (tree.head.as_ref()?, inputs.deadline(GIT_SECONDS));
        let repo = Repo::containing(&project.root)?.with_deadline(Some(deadline));
        let blobs = repo.blobs_at(head, &names, 0).ok()?;
        let was_there = |name: &str| tree.files.keys().any(|it| Path::new(it).starts_with(name));
        let is_new =
            |(name, blob): &(&&str, Blob)| matches!(blob, Blob::Missing) && !was_there(name);
        Some(names.iter().zip(blobs).filter(is_new).map(|(name, _)| (*name).to_owned()).collect())
    };
    if names.is_empty() { HashSet::new() } else { find().unwrap_or_default() }
}

/// How the files stood when the agent started.
pub(crate) fn snapshot(inputs: &Inputs, id: Option<&str>) -> Option<Snapshot> {
    serde_json::from_str(str::from_utf8(&inputs.store(id)?.get(SNAPSHOT)?).ok()?).ok()
}

/// Where the transcript may not show every edit, the hooks have seen those that name their file.
fn add_recorded_edits(inputs: &Inputs, id: Option<&str>, activity: &mut Activity) {
    let history = inputs.history_of(id);
    let since = history.last::<Ended>().map_or(0, |ended| ended.order);
    let mut known: HashSet<_> =
        activity.timeline().changed().into_iter().map(str::to_owned).collect();
    for touch in history.all::<Touched>().filter(|it| it.order > since) {
        for name in touch.files.iter().map(|file| inputs.project().name(file)) {
            if known.insert(name.clone()) {
                let action = Action::Edit(Edit::new(name, Means::Tool, Change::Modified));
                activity.steps.push(Step { at: touch.at, action });
                activity.edited_since_wake = true;
            }
        }
    }
}

fn others(inputs: &Inputs, id: Option<&str>, began: u64) -> Others {
    let (event, own) = (&inputs.event, agent_key(id));
    let touches =
        inputs.history(|it| it.is::<Touched>() && it.agent != own && it.at() >= Some(began));
    let edits = touches
        .all::<Touched>()
        .flat_map(|touch| touch.record.files.into_iter().map(move |file| (file, touch.at)));

    let own_file = id.and_then(|id| event.transcript_of(id));
    let folder = event.transcript_path.as_ref().map(|it| it.with_extension("").join("subagents"));
    let siblings = folder.into_iter().flat_map(fs::read_dir).flatten().flatten().filter(|entry| {
        let modified = entry.metadata().and_then(|it| it.modified());
        modified.is_ok_and(|at| millis(at) + LONGEST_COMMAND >= began)
    });
    let transcripts = siblings
        .map(|entry| entry.path())
        .filter(|path| {
            path.extension().is_some_and(|it| it == "jsonl") && Some(path) != own_file.as_ref()
        })
        .chain(event.transcript_path.clone().filter(|_| id.is_some()));
    Others {
        commands: transcripts
            .flat_map(|path| commands_in(&path, began, inputs.project()))
            .collect(),
        edits: edits.collect(),
    }
}
