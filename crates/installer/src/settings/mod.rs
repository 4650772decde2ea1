//! Claude Code's settings.json: reading it, judging it, and changing only our part of it.

mod document;
mod entry;
mod merge;
mod shape;
mod target;
#[cfg(test)]
mod tests;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};

pub use document::{Document, Kind};
pub use entry::{HookEntry, PYTHON_HOOKS, entries};
pub use merge::{Inventory, Registrar, Registration};
pub use shape::skip_reason;

use crate::disk;

/// A settings file as it was read.
#[derive(Debug)]
pub struct Settings {
    pub path: PathBuf,
    /// Its text, or `None` if there is no such file.
    pub text: Option<String>,
    pub document: Document,
}

impl Settings {
    /// Reads `path`. An absent or empty file is `{}`; one that is not strict JSON is an error.
    pub fn read(path: &Path) -> Result<Self> {
        let place = || path.display().to_string();
        let text = disk::read_if_present(path)?.map(utf8).transpose().with_context(place)?;
        let document = Document::parse(text.as_deref().unwrap_or_default()).with_context(place)?;
        Ok(Self { path: path.to_owned(), text, document })
    }

    /// The value that its `env` gives to the variable `name`.
    pub fn env(&self, name: &str) -> Option<String> {
        match &self.document.root.at(&["env", name])?.kind {
            Kind::String(text) => Some(text.clone()),
            Kind::Number(number) => number.as_ref().map(ToString::to_string),
            Kind::Bool(flag) => Some(flag.to_string()),
            _ => None,
        }
    }
}

/// Decoding lossily would change the user's bytes when the file is written back.
fn utf8(bytes: Vec<u8>) -> Result<String> {
    String::from_utf8(bytes).map_err(|error| {
        let valid = String::from_utf8_lossy(&error.as_bytes()[..error.utf8_error().valid_up_to()]);
        anyhow!("{}: not UTF-8 text", document::place_after(&valid))
    })
}
