//! Holds an agent's edits against the `files:` lines of its brief.

use std::path::{Path, PathBuf};

use gate_validator::Account;
use globset::{GlobBuilder, GlobSetBuilder};

use crate::render::paths_in;

/// The receipt's remark, if the agent edited outside those files.
pub(crate) fn remark(account: &Account) -> Option<String> {
    // Prompts also say `Files: the uploader and its tests`, or `Files: see below`.
    let is_a_path =
        |it: &String| it.contains(['/', '*']) || names_a_file(it) || account.cwd.join(it).exists();
    if !account.allowed.iter().any(is_a_path) {
        return None;
    }
    let patterns =
        account.allowed.iter().map(|it| it.trim_start_matches("./").trim_end_matches('/'));
    let mut globs = GlobSetBuilder::new();
    for pattern in patterns.clone() {
        // A pattern may name a folder, and one with no slash matches at any depth.
        let anywhere = if pattern.contains('/') { "" } else { "**/" };
        for glob in [format!("{anywhere}{pattern}"), format!("{pattern}/**")] {
            if let Ok(glob) = GlobBuilder::new(&glob).literal_separator(true).build() {
                globs.add(glob);
            }
        }
    }
    let globs = globs.build().unwrap_or_default();
    // A path such as `app/[id].tsx` means itself, whatever it would mean as a glob.
    let allows =
        |path: &Path| globs.is_match(path) || patterns.clone().any(|it| path.starts_with(it));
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
