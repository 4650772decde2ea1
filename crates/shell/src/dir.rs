//! Directories and paths as a command line names them, worked out from the text alone.

use std::path::{Path, PathBuf};

use gate_base::files::{self, windows};

use crate::Word;

/// Longer paths are not followed, which keeps a chain of `cd`s from costing quadratic time.
pub(crate) const MAX_PATH: usize = 1024;

/// The directory in which a command runs.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub enum Dir {
    /// Where the command line started.
    #[default]
    Start,
    /// An absolute path, or one relative to the start, with `.` and `..` folded away.
    At(String),
    /// It depends on the environment or on a command's output, or is on another machine.
    Unknown,
}

impl Dir {
    /// The directory, given where the command line started. It may still hold leading `..`s.
    pub fn resolve(&self, start: &Path) -> Option<PathBuf> {
        match self {
            Self::Start => Some(start.to_owned()),
            Self::At(path) => Some(start.join(files::native(Path::new(path)))),
            Self::Unknown => None,
        }
    }

    /// The path that `word` names from here: absolute, or relative to the start.
    pub fn locate(&self, word: &Word) -> Option<String> {
        word.known().and_then(|path| self.join(path))
    }

    pub(crate) fn join(&self, path: &str) -> Option<String> {
        if path.is_empty() || path.len() > MAX_PATH {
            return None;
        }
        match self {
            _ if is_absolute(path) => Some(fold(path)),
            Self::Start => Some(fold(path)),
            Self::At(base) if base.len() <= MAX_PATH => Some(fold(&format!("{base}/{path}"))),
            Self::At(_) | Self::Unknown => None,
        }
    }

    /// Where `cd word` leads from here.
    pub(crate) fn enter(&self, word: &Word) -> Self {
        match self.locate(word) {
            Some(path) if path == "." => Self::Start,
            Some(path) if !path.contains(['*', '?']) => Self::At(path),
            _ => Self::Unknown,
        }
    }
}

/// Whether `path` starts at the root or, as under Git Bash, at a drive.
pub(crate) fn is_absolute(path: &str) -> bool {
    path.starts_with('/') || windows::has_drive(path)
}

fn fold(path: &str) -> String {
    let rooted = path.starts_with('/');
    let mut parts = Vec::new();
    for part in path.split('/') {
        match part {
            "" | "." => {}
            ".." if parts.last().is_some_and(|last| *last != "..") => {
                parts.pop();
            }
            ".." if rooted => {}
            _ => parts.push(part),
        }
    }
    match parts.join("/") {
        joined if rooted => format!("/{joined}"),
        joined if joined.is_empty() => ".".to_owned(),
        joined => joined,
    }
}
