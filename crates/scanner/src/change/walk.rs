//! Walks the project's own files.

use std::path::{Path, PathBuf};

use ignore::WalkBuilder;

/// Never the project's own code, whether an ignore file says so or not.
const FOREIGN: [&str; 6] = [".git", ".hg", ".jj", ".svn", ".venv", "node_modules"];

/// A walk from `dir` that honours ignore files, with or without git, and follows no link.
pub fn walker(dir: &Path) -> WalkBuilder {
    let mut walker = WalkBuilder::new(dir);
    walker.require_git(false);
    walker.filter_entry(|entry| !FOREIGN.iter().any(|name| entry.file_name() == *name));
    walker
}

/// The files for the scanner under `dir`, less hidden ones. `None` if a directory cannot be read, or
/// if there are more than `most` entries of any kind.
pub fn source_files(dir: &Path, most: usize) -> Option<Vec<PathBuf>> {
    let entries: Vec<_> = walker(dir).build().take(most + 1).collect::<Result<_, _>>().ok()?;
    let is_whole = entries.len() <= most;
    let paths = entries.into_iter().map(ignore::DirEntry::into_path);
    is_whole
        .then(|| paths.filter(|path| crate::change::is_supported(path) && !path.is_dir()).collect())
}
