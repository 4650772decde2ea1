//! Reads both sides of a change from git and the working tree.

use std::path::Path;

use gate_base::files::slashed;
use gate_base::git::{Change, Error, Repo};

use super::{CONFIG_FILE, ChangeSet, ConfigChange, Content, is_supported};

impl ChangeSet {
    /// What differs between the commit `base` (`None`: HEAD) and the files on disk.
    pub fn working_tree(repo: &Repo, base: Option<&str>) -> Result<Self, Error> {
        let status = repo.status()?;
        let changes = relevant(match base {
            Some(_) => repo.since(base, status)?,
            None => status.changes,
        });
        let before = Content::stored(repo, changes.iter().map(|change| &change.before))?;
        let on_disk = |change: &Change| {
            let read = if is_config(change) { Content::read_through_link } else { Content::read };
            read(&repo.root().join(&change.path))
        };
        Ok(Self::of(&changes, before, changes.iter().map(on_disk).collect()))
    }

    /// What differs between the commit `base` and the index.
    pub(crate) fn staged(repo: &Repo, base: &str) -> Result<Self, Error> {
        let changes = relevant(repo.staged(base)?);
        let ids = changes.iter().map(|it| &it.before).chain(changes.iter().map(|it| &it.after));
        let mut before = Content::stored(repo, ids)?;
        let after = before.split_off(changes.len());
        Ok(Self::of(&changes, before, after))
    }

    /// `before` and `after` hold the content of each of `changes`, in order.
    fn of(changes: &[Change], before: Vec<Content>, after: Vec<Content>) -> Self {
        let mut set = Self::default();
        for ((change, before), after) in changes.iter().zip(before).zip(after) {
            if is_config(change) {
                let text = |side: Content| side.text().unwrap_or_default().to_owned();
                set.config = Some(ConfigChange { before: text(before), after: Some(text(after)) });
            } else {
                set.add(&slashed(&change.path), before, after);
            }
        }
        set
    }
}

fn relevant(mut changes: Vec<Change>) -> Vec<Change> {
    changes.retain(|change| is_supported(&change.path) || is_config(change));
    changes
}

fn is_config(change: &Change) -> bool {
    change.path == Path::new(CONFIG_FILE)
}
