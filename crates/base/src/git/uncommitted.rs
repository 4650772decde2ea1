//! The uncommitted changes that a pathspec selects, with git itself doing the matching.

use std::path::{Path, PathBuf};

use super::{Error, Repo, parse, process};

/// A file with content that no commit holds.
#[derive(Debug, PartialEq, Eq)]
pub struct Uncommitted {
    /// Relative to the root.
    pub path: PathBuf,
    pub is_untracked: bool,
    /// The file on disk differs from the index.
    pub is_unstaged: bool,
}

impl Repo {
    /// The files that `pathspecs` select from `dir`. Deleted files and conflicts are left out, and
    /// unless `in_directories` so are the files in untracked directories.
    pub fn uncommitted(
        &self,
        dir: &Path,
        pathspecs: &[String],
        in_directories: bool,
    ) -> Result<Vec<Uncommitted>, Error> {
        let mut command = self.command();
        command.arg("-C").arg(dir).args(self.without_filters()?);
        command.args(["status", "--porcelain=v1", "-z", "--no-renames", "--ignore-submodules=all"]);
        command.arg(if in_directories { "-uall" } else { "-unormal" }).arg("--").args(pathspecs);
        let file = |entry: &[u8]| match entry {
            [b'D' | b'U', ..] | [_, b'D' | b'U', ..] | [b'A', b'A', ..] | [.., b'/'] => None,
            [_, on_disk, b' ', name @ ..] => Some(Uncommitted {
                path: parse::path(name),
                is_untracked: *on_disk == b'?',
                is_unstaged: *on_disk != b' ',
            }),
            _ => None,
        };
        Ok(parse::fields(&process::output(command, self.deadline)?).filter_map(file).collect())
    }
}
