//! Reads a checkout's HEAD and its log straight from git's files, which starts no process.

use std::path::{Path, PathBuf};

use super::Repo;
use crate::files;

const MAX_BYTES: u64 = 16 << 20;

/// One move of HEAD.
#[derive(Debug, PartialEq, Eq)]
pub struct HeadMove {
    pub from: String,
    pub to: String,
    pub unix_seconds: u64,
    /// git's words for it: `commit: Add retry`, `reset: moving to HEAD~1`.
    pub message: String,
}

/// Whether `path` is in the checkout at `root` or a submodule of it, and in no worktree below it.
pub fn is_in_checkout(root: &Path, path: &Path) -> bool {
    let is_worktree =
        |dir: &Path| Repo { root: dir.to_owned(), deadline: None }.is_linked_worktree();
    path.starts_with(root) && !path.ancestors().take_while(|dir| *dir != root).any(is_worktree)
}

impl Repo {
    /// The branch that is checked out.
    pub fn branch(&self) -> Option<String> {
        Some(self.read("HEAD")?.trim_end().strip_prefix("ref: refs/heads/")?.to_owned())
    }

    /// The moves of HEAD from the time `unix_seconds` on, oldest first. There are none where git
    /// keeps no such log.
    pub fn head_moves(&self, unix_seconds: u64) -> Vec<HeadMove> {
        let parse = |line: &str| {
            let (head, message) = line.split_once('\t')?;
            let mut words = head.split(' ');
            let (from, to) = (words.next()?.to_owned(), words.next()?.to_owned());
            Some(HeadMove {
                from,
                to,
                unix_seconds: words.nth_back(1)?.parse().ok()?,
                message: message.into(),
            })
        };
        let log = self.read("logs/HEAD").unwrap_or_default();
        let mut moves: Vec<_> = log
            .lines()
            .rev()
            .filter_map(parse)
            .take_while(|it| it.unix_seconds >= unix_seconds)
            .collect();
        moves.reverse();
        moves
    }

    /// The commit that was checked out at the time `unix_seconds`, if HEAD has moved since.
    pub fn head_at(&self, unix_seconds: u64) -> Option<String> {
        let mut earlier = self.head_moves(unix_seconds).into_iter().map(|it| it.from);
        // A repository's first move is from no commit.
        earlier.find(|id| id.bytes().any(|digit| digit != b'0'))
    }

    /// Whether a merge has begun and is not yet committed.
    pub fn is_merging(&self) -> bool {
        self.git_dir().join("MERGE_HEAD").exists()
    }

    /// Whether this is a worktree that `git worktree add` made.
    pub fn is_linked_worktree(&self) -> bool {
        self.git_dir().parent().is_some_and(|dir| dir.ends_with("worktrees"))
            && self.root.join(".git").is_file()
    }

    /// The git directory that a checkout shares with all its worktrees.
    pub fn common_dir(&self) -> PathBuf {
        let link = self.read("commondir").unwrap_or_default();
        files::real(&self.git_dir().join(link.trim_end()))
    }

    fn read(&self, name: &str) -> Option<String> {
        files::read(&self.git_dir().join(name), MAX_BYTES).ok().map(files::decode)
    }

    /// In a worktree or a submodule, `.git` is a file that says where the directory is.
    fn git_dir(&self) -> PathBuf {
        let own = self.root.join(".git");
        let link = files::read(&own, 4096).map(files::decode).unwrap_or_default();
        link.trim_end().strip_prefix("gitdir: ").map_or(own, |dir| self.root.join(dir))
    }
}
