//! Before-images: the text of a file as it was before one agent changed it.

use std::io::{self, ErrorKind, Write};
use std::path::PathBuf;
use std::{fs, process};

use crate::ledger::{key, naming, private};

/// One agent's before-images, by any name. They go when cleared, or by age.
#[derive(Clone, Debug)]
pub struct Shelf(PathBuf);

impl Shelf {
    pub(crate) fn new(dir: PathBuf) -> Self {
        Self(dir)
    }

    /// Stores `bytes` under `name`, whole or not at all.
    pub fn put(&self, name: &str, bytes: &[u8]) -> io::Result<()> {
        let partial = self.0.join(format!("{}.partial", process::id()));
        private::create_dir(&self.0)
            .and_then(|()| private::file().write(true).create(true).truncate(true).open(&partial))
            .and_then(|mut file| file.write_all(bytes))
            .and_then(|()| fs::rename(&partial, self.path(name)))
            .map_err(|error| naming(&self.0, &error))
    }

    pub fn has(&self, name: &str) -> bool {
        self.path(name).exists()
    }

    pub fn get(&self, name: &str) -> Option<Vec<u8>> {
        fs::read(self.path(name)).ok()
    }

    /// Removes every image.
    pub fn clear(&self) -> io::Result<()> {
        match fs::remove_dir_all(&self.0) {
            Err(error) if error.kind() != ErrorKind::NotFound => Err(naming(&self.0, &error)),
            _ => Ok(()),
        }
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.join(&*key(name))
    }
}
