//! The text of one file at one moment, from disk or from git's store.

use std::io::ErrorKind;
use std::path::Path;

use gate_base::files;
use gate_base::git::{Blob, Repo};

/// A larger file is not even read.
pub const MAX_BYTES: u64 = 8 << 20;

/// What a path holds.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Content {
    Absent,
    Text(String),
    /// It is there, but its text is not known, for this reason.
    Unreadable(String),
}

impl Content {
    /// What is on disk. A symbolic link counts as absent: its target is a file in its own right.
    pub fn read(path: &Path) -> Self {
        if path.is_symlink() { Self::Absent } else { Self::read_through_link(path) }
    }

    /// What is on disk at `path`, or at the end of the link that it names.
    pub fn read_through_link(path: &Path) -> Self {
        match files::read(path, MAX_BYTES) {
            Ok(bytes) => Self::Text(files::decode(bytes)),
            Err(error) => match error.kind() {
                ErrorKind::NotFound | ErrorKind::NotADirectory => Self::Absent,
                _ => Self::Unreadable(error.to_string()),
            },
        }
    }

    /// What git stores under each of `ids`, in order and with one call.
    pub fn stored<'a>(
        repo: &Repo,
        ids: impl Iterator<Item = &'a Option<String>> + Clone,
    ) -> Result<Vec<Self>, gate_base::git::Error> {
        let wanted: Vec<_> = ids.clone().filter_map(Option::as_deref).collect();
        let mut blobs = repo.blobs(&wanted, MAX_BYTES)?.into_iter();
        let content = |id: &Option<String>| match id.as_ref().and_then(|_| blobs.next()) {
            None => Self::Absent,
            Some(Blob::Bytes(bytes)) => Self::Text(files::decode(bytes)),
            Some(Blob::Missing) => Self::Unreadable("this clone lacks one of its versions".into()),
            Some(Blob::TooLarge) => Self::Unreadable(too_large()),
        };
        Ok(ids.map(content).collect())
    }

    /// The text, if there is any.
    pub fn text(&self) -> Option<&str> {
        match self {
            Self::Text(text) => Some(text),
            _ => None,
        }
    }
}

/// Why a file past [`MAX_BYTES`] is not checked.
pub fn too_large() -> String {
    format!("larger than the limit of {} MiB", MAX_BYTES >> 20)
}
