//! Walks the project's own files.

use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver};

use crate::file_kind::FOREIGN_DIRECTORIES;
use crate::files;
use ignore::{DirEntry, WalkBuilder};

const IGNORE_FILES: [&str; 3] = [".gitignore", ".ignore", ".git/info/exclude"];

/// An ignore file that is a pipe or a device. Reading it might never end.
#[derive(Debug)]
pub struct SpecialIgnoreFile(pub PathBuf);

/// A walk from `roots`, of which there is at least one. It honours ignore files, with or without
/// git, and follows no link.
///
/// A directory with a special ignore file is not entered, and that file goes to the receiver. One
/// in or above a root is an error.
pub fn walker(
    roots: &[&Path],
) -> Result<(WalkBuilder, Receiver<SpecialIgnoreFile>), SpecialIgnoreFile> {
    for root in roots.iter().filter(|root| root.is_dir()) {
        if let Some(file) = files::real(root).ancestors().find_map(special_ignore_file) {
            return Err(file);
        }
    }
    let mut walker = WalkBuilder::new(roots[0]);
    for root in &roots[1..] {
        walker.add(root);
    }
    let (sender, receiver) = mpsc::channel();
    walker.require_git(false).filter_entry(move |entry| {
        if is_foreign(entry) {
            return false;
        }
        let is_dir = entry.file_type().is_some_and(|kind| kind.is_dir());
        let Some(file) = is_dir.then(|| special_ignore_file(entry.path())).flatten() else {
            return true;
        };
        let _ = sender.send(file);
        false
    });
    Ok((walker, receiver))
}

/// The files under `dir`, less hidden ones, as relative paths. It is an error if there are more than
/// `most` entries of any kind.
pub fn files(dir: &Path, most: usize) -> Result<Vec<PathBuf>, String> {
    let special = |file: SpecialIgnoreFile| format!("{} is not a regular file", file.0.display());
    let (walker, special_files) = walker(&[dir]).map_err(special)?;
    let entries: Vec<_> = walker.build().flatten().take(most + 1).collect();
    if let Ok(file) = special_files.try_recv() {
        return Err(special(file));
    }
    if entries.len() > most {
        return Err(format!("the project has no git, and over {most} files"));
    }
    let files = entries.iter().filter(|it| it.file_type().is_some_and(|kind| !kind.is_dir()));
    Ok(files.filter_map(|it| Some(it.path().strip_prefix(dir).ok()?.to_owned())).collect())
}

fn is_foreign(entry: &DirEntry) -> bool {
    let name = entry.file_name();
    // A project may have a package or tests of its own by this name.
    let is_own_venv = name == "venv" && !entry.path().join("pyvenv.cfg").exists();
    FOREIGN_DIRECTORIES.iter().any(|foreign| name == *foreign) && !is_own_venv
}

fn special_ignore_file(dir: &Path) -> Option<SpecialIgnoreFile> {
    let is_special = |path: &PathBuf| {
        // A link to the null device is a common way to say that there are no rules.
        path.metadata().is_ok_and(|it| !it.is_file() && !it.is_dir())
            && files::real(path) != Path::new("/dev/null")
    };
    IGNORE_FILES.iter().map(|name| dir.join(name)).find(is_special).map(SpecialIgnoreFile)
}
