//! What an install or uninstall will do, worked out in full before anything is touched.
//!
//! Each step is atomic, and the steps are in an order in which a run may stop after any of them.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use gate_base::files::slashed;

use crate::disk::{self, Access};
use crate::installation::{Installation, SETTINGS};
use crate::settings::Settings;

/// Something to do at a path.
#[derive(Debug)]
pub enum Action {
    /// Copy this program there.
    Install(PathBuf),
    Write(Vec<u8>, Access),
    Remove,
    RemoveTree,
    RemoveIfEmpty,
    /// Stop unless the file still holds this. Claude Code writes its settings too, and takes no
    /// notice of our lock.
    Expect(Option<Vec<u8>>),
}

/// The steps of one run, and what the user is told about them.
#[derive(Debug)]
pub struct Plan {
    dir: PathBuf,
    steps: Vec<(PathBuf, Action)>,
    /// Where a killed run may have left temporary files.
    workplaces: BTreeSet<PathBuf>,
    /// A line for each file that changes, or that the user is told is kept.
    lines: Vec<String>,
    /// The change to the settings, as a unified diff.
    pub diff: String,
}

impl Plan {
    /// A plan with no steps.
    pub fn new(installation: &Installation) -> Result<Self> {
        let dir = installation.dir.clone();
        let files = installation.prompts().into_iter().map(|prompt| dir.join(prompt.path));
        let files = files.chain([disk::follow_symlinks(&dir.join(SETTINGS))?]);
        let mut workplaces: BTreeSet<_> =
            files.map(|file| disk::directory_of(&file).to_owned()).collect();
        workplaces.extend([dir.clone(), installation.hooks_dir()]);
        Ok(Self { dir, steps: Vec::new(), workplaces, lines: Vec::new(), diff: String::new() })
    }

    /// Whether there is nothing to do.
    pub fn is_empty(&self) -> bool {
        self.steps.is_empty()
    }

    /// Adds a step at `path`, which is absolute or relative to the config directory.
    pub fn push(&mut self, path: impl AsRef<Path>, action: Action) {
        self.steps.push((self.dir.join(path), action));
    }

    /// Puts a step before all the others.
    pub fn prepend(&mut self, path: impl AsRef<Path>, action: Action) {
        self.steps.insert(0, (self.dir.join(path), action));
    }

    /// Adds a step that the user is told about.
    pub fn change(&mut self, path: impl AsRef<Path>, action: Action) {
        let verb = match action {
            Action::Remove | Action::RemoveTree => "remove",
            _ if disk::is_occupied(&self.dir.join(&path)) => "update",
            _ => "add",
        };
        self.add_line(verb, &path, "");
        self.push(path, action);
    }

    /// Adds a line about `path`.
    pub fn add_line(&mut self, verb: &str, path: impl AsRef<Path>, detail: &str) {
        let path = slashed(path.as_ref().strip_prefix(&self.dir).unwrap_or(path.as_ref()));
        let detail = if detail.is_empty() { String::new() } else { format!(" ({detail})") };
        self.lines.push(format!("  {verb:<7}{path}{detail}"));
    }

    /// Adds the steps that give `settings` this text, or with `None` remove the file.
    pub fn set_settings(
        &mut self,
        settings: &Settings,
        text: Option<&str>,
        detail: &str,
    ) -> Result<()> {
        let target = disk::follow_symlinks(&settings.path)?;
        let shown = target.display();
        // Replacing a file by a rename ignores its read-only mode, so that is checked here.
        if fs::metadata(&target).is_ok_and(|metadata| metadata.permissions().readonly()) {
            bail!(
                "{shown} is read-only. Make it writable, or edit its hooks by hand \
                 after settings.partial.json, then run this again"
            );
        }
        if target != settings.path && !disk::directory_of(&target).is_dir() {
            bail!(
                "{} links to {shown}, in a directory that does not exist. Mend or remove the link",
                settings.path.display()
            );
        }
        let (verb, action) = match text {
            Some(text) => (
                if settings.text.is_some() { "update" } else { "add" },
                Action::Write(text.into(), Access::AsBefore),
            ),
            None => ("remove", Action::Remove),
        };
        self.add_line(verb, &settings.path, detail);
        self.push(&target, Action::Expect(settings.text.clone().map(String::into_bytes)));
        self.push(&target, action);
        let (old, new) = (settings.text.as_deref().unwrap_or_default(), text.unwrap_or_default());
        if old != new {
            let mut options = diffy::DiffOptions::new();
            options.set_original_filename(SETTINGS).set_modified_filename(SETTINGS);
            self.diff = options.create_patch(old, new).to_string();
        }
        Ok(())
    }

    /// The directories that the steps will create, relative to the config directory.
    pub fn new_directories(&self) -> impl Iterator<Item = String> {
        let missing = self
            .steps
            .iter()
            .flat_map(|(path, _)| path.ancestors().skip(1).take_while(|dir| !dir.exists()));
        missing.filter_map(|dir| dir.strip_prefix(&self.dir).ok().map(slashed))
    }

    /// `heading`, and under it a line for each file.
    pub fn summary(&self, heading: String) -> String {
        self.lines.iter().fold(heading, |text, line| format!("{text}\n{line}"))
    }

    /// Carries out the steps.
    pub fn apply(&self) -> Result<()> {
        self.workplaces.iter().for_each(|directory| disk::remove_leftovers(directory));
        for (path, action) in &self.steps {
            action.apply(path).with_context(|| format!("cannot change {}", path.display()))?;
        }
        Ok(())
    }
}

impl Action {
    fn apply(&self, path: &Path) -> Result<()> {
        match self {
            Self::Install(source) => {
                // Written at once, it is cached in large pages, from which it starts sooner.
                let program = fs::read(source).with_context(|| source.display().to_string())?;
                disk::replace(path, &program, Access::Program)?;
            }
            Self::Write(bytes, access) => disk::replace(path, bytes, *access)?,
            Self::RemoveTree => fs::remove_dir_all(path)?,
            Self::Remove => disk::remove(path)?,
            // This fails if the directory holds files of the user's, and it should then stay.
            Self::RemoveIfEmpty => drop(fs::remove_dir(path)),
            Self::Expect(bytes) => ensure!(
                disk::read_if_present(path)? == *bytes,
                "another program has just changed it"
            ),
        }
        Ok(())
    }
}

/// `count` hook entries, in words.
pub fn entries(count: usize) -> String {
    format!("{count} hook {}", if count == 1 { "entry" } else { "entries" })
}

#[cfg(test)]
mod tests;
