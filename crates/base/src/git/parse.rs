//! Reads the formats that git prints for programs.

use std::io::{self, BufRead, Read};
use std::path::PathBuf;

use crate::git::{Blob, Change, Status};
use crate::sort;

/// The NUL-terminated fields of `output`.
pub fn fields(output: &[u8]) -> impl Iterator<Item = &[u8]> {
    output.split(|&byte| byte == 0).filter(|field| !field.is_empty())
}

/// Output that is one line, or nothing.
pub fn line(output: &[u8]) -> Option<String> {
    Some(String::from_utf8_lossy(output).trim().to_owned()).filter(|line| !line.is_empty())
}

/// The values that `git config -z --get-regexp` prints, each after its key and a line feed.
pub fn config_values(output: &[u8]) -> impl Iterator<Item = &[u8]> {
    fields(output).filter_map(|setting| setting.splitn(2, |&byte| byte == b'\n').nth(1))
}

/// Each path that `git ls-tree -z` prints, with its id.
pub fn tree_entries(output: &[u8]) -> impl Iterator<Item = (PathBuf, String)> {
    fields(output).filter_map(|entry| {
        let mut parts = entry.splitn(2, |&byte| byte == b'\t');
        let id = line(parts.next()?.rsplit(|&byte| byte == b' ').next()?)?;
        Some((path(parts.next()?), id))
    })
}

/// `git status --porcelain=v2 -z --branch --no-renames`.
pub fn status(output: &[u8]) -> Status {
    let mut status = Status::default();
    for entry in fields(output) {
        let columns = match entry[0] {
            b'1' => 9,
            b'u' => 11,
            b'#' => 3,
            _ => 2,
        };
        let (name, before) = match entry.splitn(columns, |&b| b == b' ').collect::<Vec<_>>()[..] {
            [b"#", b"branch.oid", id] if id != b"(initial)" => {
                status.head = line(id);
                continue;
            }
            [b"#", b"branch.head", name] if name != b"(detached)" => {
                status.branch = line(name);
                continue;
            }
            [b"1", _, _, mode, _, _, id, _, name] => (name, regular(mode, id)),
            // In a conflict, the second stage is HEAD's.
            [b"u", _, _, _, mode, _, _, _, id, _, name] => (name, regular(mode, id)),
            [b"?", name] => (name, None),
            _ => continue,
        };
        let untracked = entry[0] == b'?';
        status.changes.push(Change { path: path(name), before, after: None, untracked });
    }
    // After `git rm --cached` a file is listed as deleted and then again as untracked.
    sort::by(&mut status.changes, |a, b| a.path.cmp(&b.path));
    status.changes.dedup_by(|later, first| {
        let is_same_file = later.path == first.path;
        first.untracked |= is_same_file && later.untracked;
        is_same_file
    });
    status
}

/// `git diff-tree` or `git diff-index` with `--raw -z --no-renames`, less unmerged paths.
pub fn raw_diff(output: &[u8]) -> Vec<Change> {
    let mut fields = fields(output);
    let mut changes = Vec::new();
    while let (Some(header), Some(name)) = (fields.next(), fields.next()) {
        let columns: Vec<_> = header[1..].split(|&byte| byte == b' ').collect();
        if let [old_mode, new_mode, old_id, new_id, letter] = columns[..]
            && letter != b"U"
        {
            let (before, after) = (regular(old_mode, old_id), regular(new_mode, new_id));
            changes.push(Change { path: path(name), before, after, untracked: false });
        }
    }
    changes
}

/// The next answer of `git cat-file --batch`.
pub fn blob(answers: &mut dyn BufRead, max_bytes: u64) -> io::Result<Blob> {
    let mut header = String::new();
    answers.read_line(&mut header)?;
    let Some(size) = header.split_whitespace().next_back().and_then(|size| size.parse().ok())
    else {
        return Ok(Blob::Missing);
    };
    let blob = if size > max_bytes {
        io::copy(&mut answers.take(size), &mut io::sink())?;
        Blob::TooLarge
    } else {
        let mut bytes = vec![0; size as usize];
        answers.read_exact(&mut bytes)?;
        Blob::Bytes(bytes)
    };
    answers.read_exact(&mut [0])?;
    Ok(blob)
}

/// `id`, unless `mode` is that of a link, a submodule or nothing.
fn regular(mode: &[u8], id: &[u8]) -> Option<String> {
    line(id).filter(|_| mode.starts_with(b"100"))
}

#[cfg(unix)]
pub fn path(name: &[u8]) -> PathBuf {
    <std::ffi::OsStr as std::os::unix::ffi::OsStrExt>::from_bytes(name).into()
}

#[cfg(not(unix))]
pub fn path(name: &[u8]) -> PathBuf {
    String::from_utf8_lossy(name).into_owned().into()
}
