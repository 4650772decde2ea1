//! The files that are kept for one agent while it works: its snapshot, copies of test files as they
//! were, and a report that was sent back.

use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::{fs, process};

use gate_base::files::fingerprint;

use super::{naming, private};

/// One agent's files, by any name. They go when cleared, or by age.
#[derive(Clone, Debug)]
pub struct Store(pub(super) PathBuf);

impl Store {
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

    /// Clears it, and then removes the folder if that leaves it empty.
    pub fn remove(&self) -> io::Result<()> {
        self.clear()?;
        let _ = fs::remove_dir(&self.0);
        Ok(())
    }

    /// Removes the files that a release of ours can have put here.
    pub fn clear(&self) -> io::Result<()> {
        let entries = match fs::read_dir(&self.0) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(()),
            entries => entries.map_err(|error| naming(&self.0, &error))?,
        };
        for path in entries.flatten().map(|entry| entry.path()).filter(|path| is_ours(path)) {
            let _ = fs::remove_file(path);
        }
        Ok(())
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.join(format!("_{:016x}", fingerprint(name.as_bytes())))
    }
}

fn is_ours(file: &Path) -> bool {
    let name = file.file_name().unwrap_or_default().to_string_lossy();
    let is_hash = |it: &str| it.len() == 16 && it.bytes().all(|byte| byte.is_ascii_hexdigit());
    name.strip_prefix('_').is_some_and(is_hash)
        || name.strip_suffix(".partial").is_some_and(|process| process.parse::<u32>().is_ok())
        // Release 0.1.0 stored these two under their own names.
        || matches!(&*name, "list" | "draft")
}
