//! What gets installed: the registration and the prompts, both embedded, and the binaries that
//! stand beside the running one.

use std::env;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use include_dir::{Dir, include_dir};

/// The one source of the registration.
pub const FRAGMENT: &str = include_str!("../../../settings.partial.json");

/// The version of everything here.
pub const VERSION: &str = env!("CARGO_PKG_VERSION");

/// The command that this crate is part of.
pub const COMMAND: &str = "subagent-gate";

/// The folders of prompts, by their name in the config directory.
pub static PROMPT_FOLDERS: [(&str, Dir<'static>); 3] = [
    ("agents", include_dir!("$CARGO_MANIFEST_DIR/../../agents")),
    ("rules", include_dir!("$CARGO_MANIFEST_DIR/../../rules")),
    ("skills", include_dir!("$CARGO_MANIFEST_DIR/../../skills")),
];

/// The contents of every shipped prompt, by its path in the config directory.
pub fn prompts() -> Vec<(String, &'static [u8])> {
    let mut prompts = Vec::new();
    for (name, folder) in &PROMPT_FOLDERS {
        collect(name, folder, &mut prompts);
    }
    prompts
}

fn collect(path: &str, folder: &'static Dir<'static>, prompts: &mut Vec<(String, &'static [u8])>) {
    for entry in folder.entries() {
        let name = entry.path().file_name().unwrap_or_default().to_string_lossy();
        // File managers and editors leave such files in a checkout.
        if name.starts_with('.') || name.ends_with('~') {
            continue;
        }
        let path = format!("{path}/{name}");
        match entry {
            include_dir::DirEntry::Dir(inner) => collect(&path, inner, prompts),
            include_dir::DirEntry::File(file) => prompts.push((path, file.contents())),
        }
    }
}

/// The running executable, past any symlink that was used to reach it.
pub fn executable() -> Result<PathBuf> {
    let path = env::current_exe().context("cannot tell where this program is")?;
    Ok(if path.is_symlink() { path.canonicalize()? } else { path })
}

/// The file of the binary `name` in `directory`.
pub fn binary_in(directory: &Path, name: &str) -> PathBuf {
    directory.join(format!("{name}{}", env::consts::EXE_SUFFIX))
}

/// The directory from which the binaries are installed.
pub fn source_dir() -> Result<PathBuf> {
    Ok(executable()?.with_file_name(""))
}
