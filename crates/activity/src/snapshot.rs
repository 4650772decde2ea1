//! How a project's files stood at one moment: enough to tell later whose content has changed.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Instant;

use gate_base::files::{self, fingerprint, slashed};
use gate_base::git::{self, Repo};
use serde::{Deserialize, Serialize};

use crate::Project;

/// A larger file is known by its size and time, and is not read.
const MAX_READ_BYTES: u64 = 4 << 20;
/// A project with no git and more entries than this is not walked.
const MOST_ENTRIES: usize = 10_000;
const MOST_SUBMODULES: usize = 16;

/// The project's checkout and each of its submodules.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Snapshot {
    pub trees: Vec<Tree>,
    /// There was time to read every file of a readable size.
    pub is_read_whole: bool,
}

/// One checkout, or a directory with no git.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Tree {
    pub root: PathBuf,
    pub has_git: bool,
    /// The commit checked out, if there is one.
    pub head: Option<String>,
    /// The [`digest`] of each file that differs from that commit. Without git, of every file.
    pub files: BTreeMap<String, Option<u64>>,
}

impl Snapshot {
    /// Takes a snapshot, and shows `each` the name and bytes of every file that it reads.
    pub fn take(
        project: &Project,
        deadline: Instant,
        mut each: impl FnMut(&Path, &[u8]),
    ) -> Result<Self, String> {
        let mut tree = |root: &Path, has_git, head, paths: Vec<PathBuf>| {
            let read = |path: &PathBuf| {
                // Past the deadline, files are known by their size and time.
                let limit = if Instant::now() < deadline { MAX_READ_BYTES } else { 0 };
                (slashed(path), read_digest(&root.join(path), limit, &mut each))
            };
            Tree { root: root.to_owned(), has_git, head, files: paths.iter().map(read).collect() }
        };
        let mut trees = Vec::new();
        if !project.has_git {
            trees.push(tree(&project.root, false, None, walk(&project.root)?));
        }
        for repo in repositories(project, deadline) {
            let git::Status { head, changes, .. } = repo.status().map_err(|it| it.to_string())?;
            trees.push(tree(
                repo.root(),
                true,
                head,
                changes.into_iter().map(|it| it.path).collect(),
            ));
        }
        Ok(Self { trees, is_read_whole: Instant::now() < deadline })
    }

    /// The innermost tree that holds `file`, and the file's name in it.
    pub fn tree_of(&self, file: &Path) -> Option<(&Tree, String)> {
        let holders =
            self.trees.iter().filter_map(|it| Some((it, file.strip_prefix(&it.root).ok()?)));
        let (tree, name) = holders.min_by_key(|(_, name)| name.as_os_str().len())?;
        Some((tree, slashed(name)))
    }
}

/// What tells this content of `file` from another. `None` if there is no such file.
pub fn digest(file: &Path) -> Option<u64> {
    read_digest(file, MAX_READ_BYTES, &mut |_, _| {})
}

fn read_digest(file: &Path, limit: u64, each: &mut impl FnMut(&Path, &[u8])) -> Option<u64> {
    let metadata = fs::symlink_metadata(file).ok()?;
    Some(match metadata.is_file().then(|| files::read(file, limit).ok()).flatten() {
        Some(bytes) => {
            each(file, &bytes);
            fingerprint(&bytes)
        }
        None => metadata.len().rotate_left(32) ^ metadata.modified().map_or(0, files::millis),
    })
}

/// The project's checkout and its submodules.
pub(crate) fn repositories(project: &Project, deadline: Instant) -> Vec<Repo> {
    let Some(top) = Repo::containing(&project.root).filter(|_| project.has_git) else {
        return Vec::new();
    };
    let submodules = top.submodules().into_iter().take(MOST_SUBMODULES);
    [top].into_iter().chain(submodules).map(|repo| repo.with_deadline(Some(deadline))).collect()
}

/// The files under `root`, less hidden and ignored ones, as relative paths.
pub(crate) fn walk(root: &Path) -> Result<Vec<PathBuf>, String> {
    gate_base::walk::files(root, MOST_ENTRIES)
}
