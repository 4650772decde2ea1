//! Finds what an agent's scripts changed, by asking git or the file system.
//!
//! A file counts only if its content differs from what we last knew of it. It is then the agent's
//! if its change time falls in a command of the agent's that may write, and in nobody else's.

use std::cell::LazyCell;
use std::collections::{BTreeMap, HashMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Instant;

use gate_base::Dialect;
use gate_base::FileKind;
use gate_base::git::Repo;
use gate_host::Tool;
use gate_host::transcript::{self, Status};
use gate_shell::{CommandLine, GitAction, KnownCommands};

use crate::project::checkout_of;
use crate::{
    Action, Activity, Change, Edit, Means, Project, Snapshot, Step, Tree, digest, snapshot,
};

/// File systems stamp times from a coarser clock than the host's, in milliseconds.
const CLOCK_SLACK: u64 = 10;
/// Beyond the project's own, this many repositories are asked.
const MOST_OTHER_REPOSITORIES: usize = 4;

/// A stretch of time, in milliseconds since 1970.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Span {
    pub from: u64,
    pub to: u64,
}

/// What is known of the disk and of everyone else at work.
pub struct Surroundings<'a> {
    pub project: &'a Project,
    /// From the agent's start. Without one, files are held against HEAD.
    pub snapshot: Option<&'a Snapshot>,
    /// When the run began.
    pub began: u64,
    /// The digest of each file after the agent's own latest Edit or Write of it.
    pub written: HashMap<PathBuf, u64>,
    /// Asked only if something has changed.
    pub others: &'a dyn Fn() -> Others,
    pub deadline: Instant,
}

/// What the lead and the other agents did during the run.
#[derive(Debug, Default)]
pub struct Others {
    /// Their commands that may have written anything.
    pub commands: Vec<Span>,
    /// The time of their latest edit of each file that they name.
    pub edits: HashMap<PathBuf, u64>,
}

/// A file whose content may have changed since the run began.
struct Candidate {
    file: PathBuf,
    /// There was no such file before.
    is_new: bool,
    /// It is the same as in the commit that is checked out now.
    is_clean: bool,
}

impl Span {
    pub fn holds(self, time: u64) -> bool {
        // Some file systems keep whole seconds only.
        let slack = if time.is_multiple_of(1000) { 1000 } else { CLOCK_SLACK };
        (self.from.saturating_sub(slack)..=self.to).contains(&time)
    }
}

impl Activity {
    /// Adds the changes that no call names. This runs git, so ask [`Activity::needs_disk`] first.
    pub fn add_disk_changes(&mut self, around: &Surroundings<'_>) {
        let candidates = self.candidates(around).unwrap_or_else(|why| {
            self.unseen_changes = Some(why);
            Vec::new()
        });
        let named: HashSet<_> = self.timeline().changed().into_iter().map(str::to_owned).collect();
        let others = LazyCell::new(around.others);
        let mut found: BTreeMap<usize, Vec<Step>> = BTreeMap::new();
        for Candidate { file, is_new, is_clean } in candidates {
            let name = around.project.name(&file);
            let Some(time) = change_time(&file).filter(|time| time + CLOCK_SLACK >= around.began)
            else {
                continue;
            };
            let is_as_written =
                || around.written.get(&file).is_some_and(|it| digest(&file) == Some(*it));
            let is_theirs = || others.edits.get(&file).is_some_and(|at| at + 1000 >= time);
            if is_as_written() || is_theirs() {
                continue;
            }
            let during = || self.open_commands.iter().filter(|it| it.span.holds(time));
            let script = during().rfind(|it| !it.is_git);
            let has_committed = |from: usize| {
                self.steps[from..]
                    .iter()
                    .any(|it| matches!(it.git(), Some(GitAction::Commit { .. })))
            };
            // git's own doing leaves a file clean, and so does discarding it.
            let is_gits = is_clean
                && (during().any(|it| it.is_git)
                    || script.is_none_or(|it| !has_committed(it.position)));
            let is_contested = || others.commands.iter().any(|span| span.holds(time));
            match script {
                _ if is_gits => {}
                Some(script) if !is_contested() => {
                    let change =
                        match (file.symlink_metadata().is_ok(), is_new && !named.contains(&name)) {
                            (false, _) => Change::Removed,
                            (true, true) => Change::Created,
                            (true, false)
                                if self.was_only_formatted(time, named.contains(&name)) =>
                            {
                                Change::Cosmetic
                            }
                            (true, false) => Change::Modified,
                        };
                    let action = Action::Edit(Edit::new(name, Means::Script, change));
                    // It has the time of its call, as has a run of tests later on the same line.
                    let step = Step { at: script.span.from, action };
                    found.entry(script.position).or_default().push(step);
                }
                _ if named.contains(&name) => {}
                _ => {
                    let is_contested = during().next().is_some();
                    self.contested.extend(is_contested.then(|| name.clone()));
                    self.meanwhile.push(name);
                }
            }
        }
        self.edited_since_wake |= !found.is_empty();
        for (position, steps) in found.into_iter().rev() {
            self.steps.splice(position..position, steps);
        }
        self.add_removals(around.project);
    }

    /// Whether a file that changed at `time` was only formatted. Unless a call `is_named` as its
    /// editor, an earlier script may have changed it too.
    fn was_only_formatted(&self, time: u64, is_named: bool) -> bool {
        let mut suspects = self.open_commands.iter().filter(|it| !is_named || it.span.holds(time));
        suspects.all(|it| it.only_formats || it.is_git)
    }

    /// Records the removal of each file that the run created, and that a glob or a script took away.
    fn add_removals(&mut self, project: &Project) {
        // git may only have put it away, in a commit or a stash.
        let steps = self.timeline().run();
        let since = &steps[steps.iter().rposition(|it| it.git().is_some()).unwrap_or(0)..];
        let changed = self.timeline().changed();
        let is_gone = |edit: &&Edit| {
            edit.change == Change::Created
                && project.root.join(&edit.file).symlink_metadata().is_err()
                && changed.contains(&&*edit.file)
        };
        let at = steps.last().map_or(0, |it| it.at);
        let removal = |edit: &Edit| Step {
            at,
            action: Action::Edit(Edit::new(edit.file.clone(), Means::Script, Change::Removed)),
        };
        let removals: Vec<_> =
            since.iter().filter_map(Step::edit).filter(is_gone).map(removal).collect();
        self.steps.extend(removals);
    }

    fn candidates(&self, around: &Surroundings<'_>) -> Result<Vec<Candidate>, String> {
        let project = around.project;
        let tree_at = |root: &Path| around.snapshot?.trees.iter().find(|tree| tree.root == root);
        let mut candidates = Vec::new();
        if !project.has_git {
            candidates.extend(without_git(&project.root, tree_at(&project.root))?);
        }
        let mut repos = snapshot::repositories(project, around.deadline);
        let most = repos.len() + MOST_OTHER_REPOSITORIES;
        let dirs: HashSet<_> = self.open_commands.iter().map(|it| &it.dir).collect();
        for top in dirs
            .into_iter()
            .filter(|dir| !project.is_temporary(dir))
            .filter_map(|it| checkout_of(it))
        {
            if repos.len() < most && repos.iter().all(|repo| repo.root() != top) {
                repos.extend(
                    Repo::containing(top).map(|it| it.with_deadline(Some(around.deadline))),
                );
            }
        }
        for repo in repos {
            let found = with_git(&repo, tree_at(repo.root()), around.began);
            candidates.extend(found.map_err(|error| error.to_string())?);
        }
        // Running code leaves caches and logs behind.
        candidates.retain(|it| {
            let is_by_product = FileKind::of(project.name(&it.file)) == FileKind::Document;
            !(it.is_new && is_by_product && it.file.extension().is_none_or(|it| it != "md"))
        });
        Ok(candidates)
    }
}

impl Tree {
    /// The files whose content is no longer as this tree has it, as absolute paths.
    pub fn changed_since(&self, deadline: Instant) -> Result<Vec<PathBuf>, String> {
        let candidates = match Repo::containing(&self.root).filter(|_| self.has_git) {
            Some(repo) => with_git(&repo.with_deadline(Some(deadline)), Some(self), 0)
                .map_err(|error| error.to_string())?,
            None => without_git(&self.root, Some(self))?,
        };
        Ok(candidates.into_iter().map(|it| it.file).collect())
    }
}

/// The files of `repo` that differ from `before`. Without that, from HEAD as it was at the time `began`.
fn with_git(
    repo: &Repo,
    before: Option<&Tree>,
    began: u64,
) -> Result<Vec<Candidate>, gate_base::git::Error> {
    let status = repo.status()?;
    let base = match before {
        Some(tree) => tree.head.clone(),
        None => repo.head_at(began / 1000).or(status.head.clone()),
    };
    let dirty: HashSet<_> = status.changes.iter().map(|change| change.path.clone()).collect();
    let changes = repo.since(base.as_deref(), status)?;
    let now = changes.into_iter().map(|change| (change.path, change.before.is_none()));
    Ok(differing(repo.root(), now.collect(), before, |path| !dirty.contains(path)))
}

fn without_git(root: &Path, before: Option<&Tree>) -> Result<Vec<Candidate>, String> {
    let now = snapshot::walk(root)?.into_iter().map(|path| (path, before.is_some()));
    Ok(differing(root, now.collect(), before, |_| false))
}

/// `now` holds the paths that may differ, each with whether it is new unless `before` lists it.
fn differing(
    root: &Path,
    mut now: BTreeMap<PathBuf, bool>,
    before: Option<&Tree>,
    is_clean: impl Fn(&Path) -> bool,
) -> Vec<Candidate> {
    for (name, was) in before.iter().flat_map(|tree| &tree.files) {
        if digest(&root.join(name)) == *was {
            now.remove(Path::new(name));
        } else {
            now.insert(name.into(), was.is_none());
        }
    }
    let candidate = |(path, is_new): (PathBuf, bool)| Candidate {
        file: root.join(&path),
        is_new,
        is_clean: is_clean(&path),
    };
    now.into_iter().map(candidate).collect()
}

/// When `file` last changed. For one that is gone, when its directory did.
pub fn change_time(file: &Path) -> Option<u64> {
    let metadata = file.ancestors().find_map(|path| fs::symlink_metadata(path).ok())?;
    #[cfg(unix)]
    {
        // Unlike the time of modification, this one cannot be set back, as `cp -p` and `mv` do.
        use std::os::unix::fs::MetadataExt;
        u64::try_from(metadata.ctime() * 1000 + metadata.ctime_nsec() / 1_000_000).ok()
    }
    #[cfg(not(unix))]
    metadata.modified().ok().map(gate_base::files::millis)
}

/// When the recent commands in another agent's transcript ran that may have written anything in
/// `project`. One with no result yet is still running.
pub fn commands_in(path: &Path, since: u64, project: &Project) -> Vec<Span> {
    let (mut running, mut ended) = (HashMap::new(), Vec::new());
    let may_write = |(dialect, text): &(Dialect, String), cwd: Option<&Path>| {
        project.is_within_reach(text, cwd)
            && CommandLine::in_dialect(*dialect, text, &KnownCommands::default())
                .may_write_anything()
    };
    // A transcript that cannot be read shows no command.
    let _ = transcript::read_recent(path, |step| match step {
        transcript::Step::Call(call) if matches!(call.tool(), Tool::Shell(_)) => {
            let stamp = call.stamp();
            let line = call.command().map(|text| (call.tool().dialect(), text.into_owned()));
            let started = stamp.time.zip(line);
            running.extend(started.map(|(at, line)| {
                (call.id.to_owned(), (at, line, stamp.cwd.as_deref().map(PathBuf::from)))
            }));
        }
        transcript::Step::Result(call, reply) => {
            if let Some(((from, line, cwd), to)) = running.remove(call.id).zip(reply.time())
                && to >= since
                && reply.status() != Status::Denied
                && may_write(&line, cwd.as_deref())
            {
                ended.push(Span { from, to });
            }
        }
        _ => {}
    });
    let running = running.into_values().filter(|(_, line, cwd)| may_write(line, cwd.as_deref()));
    ended.into_iter().chain(running.map(|(from, ..)| Span { from, to: u64::MAX })).collect()
}
