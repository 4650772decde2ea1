//! Reads both sides of a change from git and the working tree.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use gate_base::files::slashed;
use gate_base::git::{Change, Error, Repo, Status};
use gate_base::sort;

use super::{CONFIG_FILE, ChangeSet, ConfigChange, Content, is_supported};

impl ChangeSet {
    /// What differs between the commit `base` (`None`: HEAD) and the files on disk.
    pub fn working_tree(repo: &Repo, base: Option<&str>) -> Result<Self, Error> {
        Self::working_tree_with(repo, base, || repo.status())
    }

    /// The same, where the tree's `status` comes from elsewhere. It is waited for only after all
    /// that was committed has been read.
    pub(crate) fn working_tree_with(
        repo: &Repo,
        base: Option<&str>,
        status: impl FnOnce() -> Result<Status, Error>,
    ) -> Result<Self, Error> {
        let mut earlier = HashMap::new();
        let mut read_earlier = |mut changes: Vec<Change>| {
            // Of a file that has changed again since its commit, `status` knows only HEAD's content.
            changes.retain(|change| is_relevant(change) && !earlier.contains_key(&change.path));
            let before = Content::stored(repo, changes.iter().map(|change| &change.before))?;
            earlier.extend(changes.into_iter().map(|change| change.path).zip(before));
            Ok(())
        };
        if let Some(base) = base {
            read_earlier(repo.committed(base)?)?;
        }
        read_earlier(status()?.changes)?;
        let mut earlier = Vec::from_iter(earlier);
        sort::by(&mut earlier, |a, b| a.0.cmp(&b.0));
        Ok(Self::of(earlier.into_iter().map(|(path, before)| {
            let read = if is_config(&path) { Content::read_through_link } else { Content::read };
            let after = read(&repo.root().join(&path));
            (path, before, after)
        })))
    }

    /// What differs between the commit `base` and the index.
    pub(crate) fn staged(repo: &Repo, base: &str) -> Result<Self, Error> {
        let mut changes = repo.staged(base)?;
        changes.retain(is_relevant);
        let ids = changes.iter().map(|it| &it.before).chain(changes.iter().map(|it| &it.after));
        let mut before = Content::stored(repo, ids)?;
        let after = before.split_off(changes.len());
        let files = changes.into_iter().zip(before).zip(after);
        Ok(Self::of(files.map(|((change, before), after)| (change.path, before, after))))
    }

    /// Each of `files` is a path with its content before and after.
    fn of(files: impl Iterator<Item = (PathBuf, Content, Content)>) -> Self {
        let mut set = Self::default();
        for (path, before, after) in files {
            if is_config(&path) {
                let text = |side: Content| side.text().unwrap_or_default().to_owned();
                set.config = Some(ConfigChange { before: text(before), after: Some(text(after)) });
            } else {
                set.add(&slashed(&path), before, after);
            }
        }
        set
    }
}

fn is_relevant(change: &Change) -> bool {
    is_supported(&change.path) || is_config(&change.path)
}

fn is_config(path: &Path) -> bool {
    path == Path::new(CONFIG_FILE)
}
