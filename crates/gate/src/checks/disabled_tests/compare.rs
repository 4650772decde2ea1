//! Finds what is new in the files that an agent changed.
//!
//! A file's earlier side is the best that is known: its copy from the first edit, its copy from the
//! start, the commit of the start, or the agent's edits undone. Where none of those exists the
//! earlier side is a guess, and the file's findings say so.

use std::cell::LazyCell;
use std::collections::HashMap;
use std::path::{Path, PathBuf};

use gate_activity::{Edit, Input, Project, Step, WritingCall};
use gate_base::files::{fingerprint, slashed};
use gate_base::git::{Blob, Repo};
use gate_base::{file_kind, files, sort};
use gate_scanner::change::{ChangeSet, Content, Located, NotChecked, is_supported};
use gate_scanner::{Finding, leaves_tests_unbuilt, may_hold_tests};

use super::after_edit::{is_in_conflict, undo};
use super::{SECONDS_TO_COMPARE, copies};
use crate::item::Digests;
use crate::ledger::Mark;
use crate::{Inputs, changes};

const MAX_BLOB_BYTES: u64 = 8 << 20;

/// A finding that was not there before, whoever wrote it.
#[derive(Clone)]
pub(super) struct Candidate {
    /// Its path is the one to show.
    pub finding: Finding,
    pub mark: Mark,
    /// What follows the marker on its line.
    pub sequel: String,
    /// The file's earlier side is a guess, so the finding may be an old one.
    pub is_unsure: bool,
    pub digests: Digests,
}

#[derive(Default)]
pub(super) struct Comparison {
    pub candidates: Vec<Candidate>,
    pub unchecked: Vec<NotChecked>,
}

/// A file's earlier side.
struct Before {
    content: Content,
    is_unsure: bool,
}

/// Where the earlier side of a file is to be found.
enum Source {
    Known(Before),
    /// In the repository with this top, at this commit or else at the one of the run's beginning.
    Git {
        top: PathBuf,
        commit: Option<String>,
    },
}

impl Candidate {
    pub(super) fn new(project: &Project, file: &Path, located: Located, is_unsure: bool) -> Self {
        let Located { mut finding, source_line, columns } = located;
        finding.blocking |= project.is_on_disk && leaves_tests_unbuilt(&finding, file);
        finding.path = project.name(file);
        let (mark, sequel) = (mark(file, &finding), source_line[columns.end..].to_owned());
        let digests = Digests { before: None, line: fingerprint(source_line.trim().as_bytes()) };
        Self { finding, mark, sequel, is_unsure, digests }
    }
}

pub(super) fn mark(file: &Path, finding: &Finding) -> Mark {
    Mark { file: file.to_owned(), kind: finding.kind, test: finding.test.clone() }
}

/// `file` from the top of whichever project it is in, which is how the scanner must get it: a
/// project that lies under a directory called `fixtures` is no fixture.
pub(super) fn scanner_name(project: &Project, file: &Path) -> String {
    let elsewhere = || {
        let other = project.is_on_disk.then(|| files::repository_of(file)).flatten();
        file.strip_prefix(other.or(file.ancestors().nth(2))?).ok()
    };
    slashed(file.strip_prefix(&project.root).ok().or_else(elsewhere).unwrap_or(file))
}

pub(super) fn compare(inputs: &Inputs) -> Comparison {
    let (project, activity) = (inputs.project(), inputs.activity());
    // A test file outside the project, even in a temporary directory, may be another project's.
    let named = calls_of_run(inputs).iter().flat_map(|call| call.files.iter().cloned());
    let unattributed = activity.meanwhile.iter().map(|name| project.root.join(name));
    let mut changed: HashMap<_, _> = named.chain(unattributed).map(|file| (file, None)).collect();
    let edits = activity.timeline().run().iter().filter_map(Step::edit);
    changed.extend(edits.map(|edit| (project.root.join(&edit.file), Some(edit))));
    changed.retain(|file, _| is_supported(file) && !file_kind::is_vendored(&project.name(file)));
    let mut changed = Vec::from_iter(changed);
    sort::by(&mut changed, |a, b| a.0.cmp(&b.0));

    let (befores, mut unchecked) = earlier_sides(inputs, changed.into_iter());
    let (mut changes, mut files) = (ChangeSet::default(), HashMap::new());
    for (file, Before { content, is_unsure }) in befores {
        // A probe that the agent wrote there is nobody's suite.
        if content == Content::Absent && !is_unsure && project.is_temporary(&file) {
            continue;
        }
        let after = Content::read(&file);
        if after == content && content.text().is_some() {
            continue;
        }
        let mut name = scanner_name(project, &file);
        // Two repositories may each have a file of this name.
        while files.contains_key(&name) {
            name.insert_str(0, "./");
        }
        let before = content.text().map(|text| fingerprint(text.as_bytes()));
        changes.add(&name, content, after);
        files.insert(name, (file, is_unsure, before));
    }
    let results = changes.compare(Some(inputs.deadline(SECONDS_TO_COMPARE)));
    let candidate = |located: Located| {
        let (file, is_unsure, before) = files.get(&located.finding.path)?;
        let mut candidate = Candidate::new(project, file, located, *is_unsure);
        candidate.digests.before = *before;
        Some(candidate)
    };
    let named = |NotChecked { path, why }| {
        Some(NotChecked { path: project.name(&files.get(&path)?.0), why })
    };
    unchecked.extend(results.unchecked.into_iter().filter_map(named));
    Comparison {
        candidates: results.findings.into_iter().filter_map(candidate).collect(),
        unchecked,
    }
}

pub(super) fn calls_of_run(inputs: &Inputs) -> &[WritingCall] {
    let (calls, run) = (&inputs.activity().writing_calls, inputs.agent().fold.outline.run);
    &calls[calls.partition_point(|call| call.run < run)..]
}

fn earlier_sides<'a>(
    inputs: &Inputs,
    changed: impl Iterator<Item = (PathBuf, Option<&'a Edit>)>,
) -> (Vec<(PathBuf, Before)>, Vec<NotChecked>) {
    let (activity, calls) = (inputs.activity(), calls_of_run(inputs));
    let first_open = calls.iter().position(|call| call.is_open).unwrap_or(calls.len());
    let mut calls_by_file: HashMap<&Path, Vec<usize>> = HashMap::new();
    for (index, call) in calls.iter().enumerate() {
        call.files.iter().for_each(|file| calls_by_file.entry(file).or_default().push(index));
    }
    let snapshot = LazyCell::new(|| changes::snapshot(inputs, inputs.agent_id()));
    let start_copies = LazyCell::new(|| copies::from_start(inputs));

    let known = |content, is_unsure| Source::Known(Before { content, is_unsure });
    let source = |file: &Path, edit: Option<&Edit>| {
        let indices = calls_by_file.get(file).map_or(&[][..], Vec::as_slice);
        let own: Vec<_> = indices.iter().map(|index| &calls[*index]).collect();
        let by_edits = LazyCell::new(|| before_edits(inputs, file, &own));
        if indices.first().map_or(activity.gap.is_some(), |first| *first < first_open)
            && let Some(content) = by_edits.clone()
        {
            return known(content, false);
        }
        let is_ignored = edit.is_some_and(|edit| edit.is_ignored);
        match snapshot.as_ref().and_then(|it| it.tree_of(file)).filter(|_| !is_ignored) {
            Some((tree, name)) => match (tree.files.get(&name), &*start_copies, &tree.head) {
                (Some(None), ..) | (None, _, None) => known(Content::Absent, false),
                (Some(_), Some(copies), _) => {
                    known(Content::Text(copies.get(file).cloned().unwrap_or_default()), false)
                }
                (Some(_), None, _) => {
                    by_edits.clone().map_or(known(Content::Absent, true), |it| known(it, false))
                }
                (None, _, commit) => Source::Git { top: tree.root.clone(), commit: commit.clone() },
            },
            None => match (by_edits.clone(), files::repository_of(file).filter(|_| !is_ignored)) {
                (Some(content), _) => known(content, false),
                (None, Some(top)) => Source::Git { top: top.to_owned(), commit: None },
                (None, None) => known(Content::Absent, true),
            },
        }
    };

    let (mut befores, mut unchecked) = (Vec::new(), Vec::new());
    let mut from_git: HashMap<_, Vec<PathBuf>> = HashMap::new();
    for (file, edit) in changed {
        match source(&file, edit) {
            Source::Known(before) => befores.push((file, before)),
            Source::Git { top, commit } => from_git.entry((top, commit)).or_default().push(file),
        }
    }
    for ((top, commit), files) in from_git {
        let is_unsure = commit.is_none();
        match stored(inputs, &top, commit, &files) {
            Ok(contents) => befores.extend(
                files.into_iter().zip(contents.map(|content| Before { content, is_unsure })),
            ),
            Err(why) => unchecked.push(NotChecked { path: slashed(&top), why }),
        }
    }
    (befores, unchecked)
}

/// `file` before the agent's Edit and Write calls, if nothing else of its changed it first.
fn before_edits(inputs: &Inputs, file: &Path, calls: &[&WritingCall]) -> Option<Content> {
    let is_seen =
        |call: &&WritingCall| matches!(call.input, Input::Replacements(_) | Input::Content { .. });
    match calls.first() {
        Some(WritingCall { input: Input::Content { created: true, .. }, .. }) => {
            return Some(Content::Absent);
        }
        Some(first) if !is_seen(first) => return None,
        _ => {}
    }
    if let Some(copy) = copies::from_first_edit(inputs, file) {
        // A file in conflict holds the tests of both sides, so it is no earlier version.
        return (!is_in_conflict(&copy)).then_some(Content::Text(copy));
    }
    let now = Content::read(file).text().filter(|_| !calls.is_empty())?.to_owned();
    // The hook after an edit keeps no copy of a file that has nothing to do with tests.
    if calls.iter().all(is_seen) && !may_hold_tests(&slashed(file), &now) {
        return Some(Content::Text(now));
    }
    let undone = calls.iter().rev().try_fold(now, |text, call| match &call.input {
        Input::Replacements(all) => {
            all.iter().rev().try_fold(text, |text, (old, new)| undo(&text, old, new))
        }
        _ => None,
    });
    undone.map(Content::Text)
}

/// The content of `files` at `commit`. With none, at HEAD as it was when the run began.
fn stored(
    inputs: &Inputs,
    top: &Path,
    commit: Option<String>,
    files: &[PathBuf],
) -> Result<impl Iterator<Item = Content> + use<>, String> {
    let repo = Repo::containing(top).ok_or("the repository is gone")?;
    let repo = repo.with_deadline(Some(inputs.deadline(SECONDS_TO_COMPARE)));
    let commit = commit.or_else(|| repo.head_at(inputs.agent().fold.outline.began? / 1000));
    let commit = commit.as_deref().unwrap_or("HEAD");
    let names: Vec<_> =
        files.iter().map(|it| slashed(it.strip_prefix(top).unwrap_or(it))).collect();
    let names = Vec::from_iter(names.iter().map(String::as_str));
    let blobs = repo.blobs_at(commit, &names, MAX_BLOB_BYTES);
    Ok(blobs.map_err(|it| it.to_string())?.into_iter().map(|blob| match blob {
        Blob::Bytes(bytes) => Content::Text(files::decode(bytes)),
        Blob::Missing => Content::Absent,
        Blob::TooLarge => Content::Unreadable("its earlier version is too large".into()),
    }))
}
