//! A file's three names: its one true path, the name that the scanner gets, and the one shown.

use std::path::{Path, PathBuf};

use crate::runtime::Context;
use gate_base::files::{self, real, slashed};
use gate_base::git::Repo;

/// The directory in which an agent works.
pub struct Project {
    pub cwd: PathBuf,
    /// The working tree that holds `cwd`.
    pub repo: Option<Repo>,
    /// False for a past event, about which the disk says nothing.
    on_disk: bool,
}

impl Project {
    pub fn new(context: &Context) -> Self {
        if context.replaying() {
            return Self { cwd: context.cwd(), repo: None, on_disk: false };
        }
        let cwd = real(&context.cwd());
        Self { repo: Repo::containing(&cwd), cwd, on_disk: true }
    }

    /// The one path of the file that a call names as `path`.
    pub fn locate(&self, path: impl AsRef<Path>) -> PathBuf {
        let path = files::resolve(&self.cwd, path);
        if self.on_disk { real(&path) } else { path }
    }

    /// The top of the project.
    pub fn root(&self) -> &Path {
        self.repo.as_ref().map_or(&self.cwd, Repo::root)
    }

    /// `file` from the top of whichever project it is in. A project that lies under a directory
    /// called `fixtures` is no fixture.
    pub fn inside(&self, file: &Path) -> String {
        let repo = self.on_disk.then(|| Repo::containing(file)).flatten();
        let tops = [Some(&*self.cwd), repo.as_ref().map(Repo::root), file.ancestors().nth(2)];
        slashed(tops.into_iter().find_map(|top| file.strip_prefix(top?).ok()).unwrap_or(file))
    }

    /// `file` as the agent would type it.
    pub fn shown(&self, file: &Path) -> String {
        slashed(file.strip_prefix(&self.cwd).unwrap_or(file))
    }
}

/// The last part of a path.
pub fn file_name(file: &Path) -> &str {
    file.file_name().and_then(|name| name.to_str()).unwrap_or_default()
}
