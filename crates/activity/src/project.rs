//! The directory that an agent works in, and the one name of each file in it.

use std::env;
use std::path::{Path, PathBuf};

use gate_base::files::{self, real, slashed};
use gate_base::git::{Repo, is_in_checkout};

const TEMPORARY: [&str; 6] =
    ["/tmp", "/var/tmp", "/var/folders", "/private/tmp", "/private/var", "/dev"];

/// Where an agent works.
#[derive(Clone, Debug)]
pub struct Project {
    /// The top of its checkout or worktree. Without git, its working directory.
    pub root: PathBuf,
    pub cwd: PathBuf,
    /// The session's main checkout, which for an agent in a worktree is another.
    pub main: PathBuf,
    pub has_git: bool,
    /// False for a past transcript, about which today's disk says nothing.
    pub is_on_disk: bool,
}

impl Project {
    /// The project around the absolute path `cwd`.
    pub fn on_disk(cwd: &Path, main: &Path) -> Self {
        let real_cwd = real(cwd);
        let main = if main == cwd { real_cwd.clone() } else { real(main) };
        let top = checkout_of(&real_cwd).map(Path::to_owned);
        let has_git = top.is_some();
        let without_git = || if real_cwd.starts_with(&main) { &main } else { &real_cwd }.clone();
        Self {
            root: top.unwrap_or_else(without_git),
            cwd: real_cwd,
            main,
            has_git,
            is_on_disk: true,
        }
    }

    /// The project of a past transcript that began in `cwd`.
    pub fn past(cwd: &Path) -> Self {
        let [root, cwd, main] = [cwd; 3].map(Path::to_owned);
        Self { root, cwd, main, has_git: false, is_on_disk: false }
    }

    /// The one path of the file that a call names as `path`, whatever links lead there.
    pub fn locate(&self, path: impl AsRef<Path>) -> PathBuf {
        let path = files::resolve(&self.cwd, path);
        if self.is_on_disk { real(&path) } else { path }
    }

    /// `file` from the top of the project, or whole if it lies outside.
    pub fn name(&self, file: &Path) -> String {
        match file.strip_prefix(&self.root) {
            Ok(inside) if inside.as_os_str().is_empty() => ".".into(),
            inside => slashed(inside.unwrap_or(file)),
        }
    }

    /// Whether a `command` that starts in `cwd` may act on this project. One in another checkout
    /// does only if it names this one's directory.
    pub(crate) fn is_within_reach(&self, command: &str, cwd: Option<&Path>) -> bool {
        let cwd = cwd.map(real);
        let is_elsewhere = cwd
            .as_deref()
            .is_some_and(|cwd| checkout_of(cwd).is_some() && !is_in_checkout(&self.root, cwd));
        let name = self.root.file_name().unwrap_or_default().to_string_lossy();
        // A worktree's own path may begin with this one's.
        let own = cwd.as_deref().and_then(checkout_of).filter(|top| top.starts_with(&self.root));
        !is_elsewhere
            || own.map_or(command.into(), |top| command.replace(&slashed(top), "")).contains(&*name)
    }

    /// Whether `path` is in a temporary directory, and no part of the project.
    pub fn is_temporary(&self, path: &Path) -> bool {
        let is_under_temporary = TEMPORARY.iter().any(|dir| path.starts_with(dir))
            || path.starts_with(env::temp_dir())
            || path.to_str().is_some_and(files::windows::is_temporary);
        let is_of_project = || {
            path.starts_with(&self.root)
                || path.starts_with(&self.main)
                || (self.is_on_disk && Repo::containing(path).is_some_and(|it| it.is_linked_worktree()))
                // A worktree may lie inside the checkout that it was made from.
                || self.root.parent().and_then(checkout_of).is_some_and(|top| path.starts_with(top))
        };
        is_under_temporary && !is_of_project()
    }
}

/// The top of the git checkout that holds `path`. A repository of dotfiles in the home directory
/// holds every project below it, and is none of theirs.
pub(crate) fn checkout_of(path: &Path) -> Option<&Path> {
    let is_home = |top: &Path| env::home_dir().is_some_and(|home| real(&home) == top);
    files::repository_of(path).filter(|top| *top == path || !is_home(top))
}
