//! File operations that leave either the old file or the whole new one, whenever they are cut off.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::{env, process};

use anyhow::{Context, Result, bail};

/// The most that is read of a settings file, a prompt or the install record.
const MAX_TEXT_BYTES: u64 = 16 << 20;

const MAX_SYMLINK_HOPS: usize = 40;

/// Starts the name of every temporary file, so that a later run can clear up after a killed one.
const TEMPORARY_PREFIX: &str = ".subagent-gate-tmp-";

/// Who may do what with a file that is being written.
#[derive(Clone, Copy, Debug)]
pub enum Access {
    /// Anyone may run it.
    Program,
    /// Only its owner may read it, since settings can hold keys.
    Private,
    /// The mode and owner of the file that it replaces, or else the user's default.
    AsBefore,
}

/// The bytes of a text file, or `None` if there is none.
pub fn read_if_present(path: &Path) -> Result<Option<Vec<u8>>> {
    match gate_base::files::read(path, MAX_TEXT_BYTES) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        other => other.map(Some).with_context(|| format!("cannot read {}", path.display())),
    }
}

/// Whether anything is at `path`, be it only a dangling symlink.
pub fn is_occupied(path: &Path) -> bool {
    path.symlink_metadata().is_ok()
}

/// Whether `path` is a file that can be run.
pub fn is_executable(path: &Path) -> bool {
    gate_base::files::regular(path).is_ok_and(|metadata| {
        #[cfg(unix)]
        return std::os::unix::fs::MetadataExt::mode(&metadata) & 0o100 != 0;
        #[cfg(not(unix))]
        metadata.is_file()
    })
}

/// Whether two files hold the same bytes.
pub fn same_contents(a: &Path, b: &Path) -> bool {
    let length = |path| gate_base::files::regular(path).map(|metadata| metadata.len()).ok();
    length(a).is_some()
        && length(a) == length(b)
        && matches!((fs::read(a), fs::read(b)), (Ok(a), Ok(b)) if a == b)
}

/// Where a write to `path` must go to leave its symlinks in place. The file need not exist.
pub fn follow_symlinks(path: &Path) -> Result<PathBuf> {
    let mut target = path.to_owned();
    for _ in 0..MAX_SYMLINK_HOPS {
        match fs::read_link(&target) {
            Ok(next) => target = directory_of(&target).join(next),
            Err(_) => return Ok(target),
        }
    }
    bail!("{} is a loop of symlinks", path.display())
}

/// The directory that holds `path`.
pub fn directory_of(path: &Path) -> &Path {
    path.parent().unwrap_or(path)
}

/// Puts `contents` at `path` in one step, creating directories as needed.
pub fn replace(path: &Path, contents: &[u8], access: Access) -> io::Result<()> {
    let directory = directory_of(path);
    fs::create_dir_all(directory)?;
    let mut temporary = temporary_for(path, access)?;
    temporary.write_all(contents)?;
    temporary.as_file().sync_all()?;
    // Closed before it gets its name: a program that is open for writing cannot be run.
    let temporary = temporary.into_temp_path();
    if let Err(refused) = temporary.persist(path) {
        move_aside(path, directory, refused.error)?;
        refused.path.persist(path)?;
    }
    // Sync the rename, so that a power cut cannot keep new settings but lose the binaries they
    // name.
    // Not every platform can sync a directory.
    let _ = File::open(directory).and_then(|directory| directory.sync_all());
    Ok(())
}

/// Writes to a nameless file in `directory`.
///
/// A full disk still takes an empty file, and some file systems fail only when data is flushed.
pub fn try_writing(directory: &Path) -> io::Result<()> {
    let mut file = tempfile::tempfile_in(directory)?;
    file.write_all(&[b'\n'; 16 << 10])?;
    file.sync_data()
}

/// Removes the file at `path`, if there is one.
pub fn remove(path: &Path) -> io::Result<()> {
    match fs::remove_file(path) {
        Err(error) if error.kind() != ErrorKind::NotFound => {
            move_aside(path, &env::temp_dir(), error)
        }
        _ => Ok(()),
    }
}

/// Windows neither replaces nor removes a running program, but lets it be moved to `directory`.
fn move_aside(path: &Path, directory: &Path, error: io::Error) -> io::Result<()> {
    if !cfg!(windows) || path.extension().is_none_or(|extension| extension != "exe") {
        return Err(error);
    }
    let name = path.file_name().unwrap_or_default().display();
    fs::rename(path, directory.join(format!("{TEMPORARY_PREFIX}{}-{name}", process::id())))
}

#[cfg(unix)]
fn temporary_for(path: &Path, access: Access) -> io::Result<tempfile::NamedTempFile> {
    use std::os::unix::fs::{MetadataExt, PermissionsExt, fchown};

    let before = fs::metadata(path).ok().filter(|_| matches!(access, Access::AsBefore));
    let mode = match access {
        Access::Program => 0o755,
        Access::AsBefore if before.is_none() => 0o666,
        Access::AsBefore | Access::Private => 0o600,
    };
    let temporary = tempfile::Builder::new()
        .prefix(TEMPORARY_PREFIX)
        .permissions(fs::Permissions::from_mode(mode))
        .tempfile_in(directory_of(path))?;
    if let Some(before) = before {
        // Keep the owner when root installs. For anyone else this call may fail, which does no
        // harm.
        let _ = fchown(temporary.as_file(), Some(before.uid()), Some(before.gid()));
        temporary.as_file().set_permissions(before.permissions())?;
    }
    Ok(temporary)
}

#[cfg(not(unix))]
fn temporary_for(path: &Path, _: Access) -> io::Result<tempfile::NamedTempFile> {
    tempfile::Builder::new().prefix(TEMPORARY_PREFIX).tempfile_in(directory_of(path))
}

/// Removes the temporary files that a killed run left in `directory`.
pub fn remove_leftovers(directory: &Path) {
    for entry in fs::read_dir(directory).into_iter().flatten().flatten() {
        if entry.file_name().to_string_lossy().starts_with(TEMPORARY_PREFIX) {
            let _ = fs::remove_file(entry.path());
        }
    }
}

/// Waits until no other installer works in `config_dir`, and keeps them out while the result lives.
///
/// The lock is on the directory itself, so a run that is refused or killed leaves nothing behind.
/// Where a file system has no such locks, the installer goes on without: each write is still atomic.
pub fn lock(config_dir: &Path) -> Option<File> {
    let file = if cfg!(windows) {
        File::create(env::temp_dir().join("subagent-gate-install.lock"))
    } else {
        File::open(config_dir)
    };
    file.ok().filter(|file| file.lock().is_ok())
}
