//! Tells which project a directory belongs to, and what to call it.

use std::path::{Path, PathBuf};

use gate::ledger::{Data, Run};
use gate_base::git::Repo;
use serde::Deserialize;

/// A git repository with all its worktrees, or without git a directory.
pub(crate) struct Project {
    pub root: PathBuf,
    git_dir: Option<PathBuf>,
}

impl Project {
    /// The project around the absolute path `dir`, which need not exist any more.
    pub(crate) fn around(dir: &Path) -> Self {
        let found = gate_activity::Project::on_disk(dir, dir);
        let repo = Repo::containing(&found.root).filter(|_| found.has_git);
        Self { root: found.root, git_dir: repo.map(|repo| repo.common_dir()) }
    }

    /// Whether `other` is this project, or a part of it.
    pub(crate) fn holds(&self, other: &Self) -> bool {
        self.git_dir == other.git_dir
            && (self.git_dir.is_some() || other.root.starts_with(&self.root))
    }
}

/// The name of the project at `dir`, which may be a path of another machine. A worktree that Claude
/// Code made is named for its main checkout.
pub(crate) fn name(dir: &Path) -> String {
    let path = dir.to_string_lossy().replace('\\', "/");
    // The desktop app keeps its worktrees in `~/.claude-worktrees/PROJECT/`.
    if let Some((_, rest)) = path.split_once("/.claude-worktrees/") {
        return rest.split('/').next().unwrap_or(rest).into();
    }
    let checkout = path.split("/.claude/worktrees/").next().unwrap_or_default();
    checkout.rsplit('/').find(|part| !part.is_empty()).unwrap_or(checkout).into()
}

/// The part of a [`Run`] that says where it worked. It is much quicker to read than the whole.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct Place {
    pub root: PathBuf,
}

impl Data for Place {
    const KIND: &'static str = Run::KIND;
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_worktree_is_named_for_its_project() {
        for dir in
            ["/work/shop/", "/work/shop/.claude/worktrees/a1", r"C:\me\.claude-worktrees\shop\a1"]
        {
            assert_eq!(super::name(dir.as_ref()), "shop", "{dir}");
        }
    }
}
