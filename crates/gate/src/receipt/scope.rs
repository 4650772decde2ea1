//! Holds an agent's edits against the `files:` lines of its brief.

use std::path::{Path, PathBuf};

use crate::validator::Account;
use gate_base::{files, globs};

use crate::receipt::render::paths_in;

/// The receipt's remark, if the agent edited outside those files.
pub(crate) fn remark(account: &Account) -> Option<String> {
    // Prompts also say `Files: the uploader and its tests`, or `Files: see below`.
    let is_a_path =
        |it: &String| it.contains(['/', '*']) || names_a_file(it) || account.cwd.join(it).exists();
    if !account.allowed.iter().any(is_a_path) {
        return None;
    }
    let allows = |path: &Path| globs::cover(&account.allowed, &files::slashed(path));
    let is_outside = |file: &PathBuf| {
        let bases = [&*account.cwd, &account.root, Path::new("")];
        let mut spellings = bases.into_iter().filter_map(|base| file.strip_prefix(base).ok());
        file.starts_with(&account.root) && !spellings.any(allows)
    };
    let outside: Vec<_> = account.work().filter(is_outside).collect();
    (!outside.is_empty())
        .then(|| format!("edited outside its `files:` line: {}", paths_in(&account.root, &outside)))
}

fn names_a_file(text: &str) -> bool {
    text.rsplit_once('.').is_some_and(|(_, end)| !end.is_empty() && !end.contains(' '))
}
