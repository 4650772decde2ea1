//! Turns a diff into whole files before and after, with the help of the files on disk.

use std::collections::HashSet;
use std::mem;
use std::path::Path;

use super::{FileDiff, Hunk, Lines};
use crate::change::{CONFIG_FILE, ChangeSet, ConfigChange, Content, Results, is_supported};
use crate::cli::report::Compared;

/// Picks one side of a hunk.
type Side = for<'h, 'a> fn(&'h Hunk<'a>) -> &'h Lines<'a>;
const OLD: Side = |hunk| &hunk.old;
const NEW: Side = |hunk| &hunk.new;

/// What the diff adds. Its paths are tried against each of `bases`.
pub fn compare(files: &[FileDiff<'_>], bases: &[&Path]) -> Compared {
    let (mut results, mut changes) = (Results::default(), ChangeSet::default());
    let mut seen = HashSet::new();
    for file in files {
        // A file that comes again belongs to the next commit of a series.
        let name = file.new.as_ref().or(file.old.as_ref());
        if !seen.insert(name) {
            results.merge(mem::take(&mut changes).compare(None));
            seen = HashSet::from([name]);
        }
        add(&mut changes, file, bases);
    }
    results.merge(changes.compare(None));
    Compared { results, config: config_change(files, bases) }
}

/// What the diff does to the project's configuration, if it touches that. Where its earlier text
/// cannot be told, none of it counts as old.
fn config_change(files: &[FileDiff<'_>], bases: &[&Path]) -> Option<ConfigChange> {
    let is_config = |name: &Option<String>| name.as_deref() == Some(CONFIG_FILE);
    let touching: Vec<_> =
        files.iter().filter(|file| is_config(&file.old) || is_config(&file.new)).collect();
    let sides = match touching[..] {
        [] => return None,
        [file] if file.opaque => None,
        [file] if file.old == file.new => from_disk(&file.hunks, [CONFIG_FILE; 2], bases),
        [file] if file.old.is_none() => Some((String::new(), shown_text(file, NEW))),
        _ => None,
    };
    let known = |(before, after)| ConfigChange { before, after: Some(after) };
    Some(sides.map(known).unwrap_or_default())
}

/// The lines that the hunks show of one side, which is all of a file that is new or deleted.
fn shown_text(file: &FileDiff<'_>, side: Side) -> String {
    joined(file.hunks.iter().flat_map(|hunk| &side(hunk).lines))
}

fn add(changes: &mut ChangeSet, file: &FileDiff<'_>, bases: &[&Path]) {
    let Some((old, new)) = names(file) else { return };
    if file.opaque {
        changes.skip(new, "the diff does not show its content");
    } else if file.old.is_none() || file.new.is_none() {
        let whole = |name: &Option<String>, side: Side| match name {
            Some(_) => Content::Text(shown_text(file, side)),
            None => Content::Absent,
        };
        changes.add_moved((old, whole(&file.old, OLD)), (new, whole(&file.new, NEW)));
    } else if let Some((before, after)) = from_disk(&file.hunks, [new, old], bases) {
        changes.add_moved((old, Content::Text(before)), (new, Content::Text(after)));
    } else {
        changes.add_hunks(old, new, &file.hunks);
    }
}

/// The old and new names to scan under, if the file is one for the scanner.
fn names<'a>(file: &'a FileDiff<'_>) -> Option<(&'a str, &'a str)> {
    let new = file.new.as_ref().or(file.old.as_ref())?;
    let old = file.old.as_ref().unwrap_or(new);
    match (is_supported(old.as_ref()), is_supported(new.as_ref())) {
        (false, false) => None,
        // `diff -u` is often given a backup or a pipe for one side, which is no rename.
        (false, true) if !file.renamed => Some((new, new)),
        (true, false) if !file.renamed => Some((old, old)),
        _ => Some((old, new)),
    }
}

/// Both sides in full, if a file on disk is either of them.
fn from_disk(hunks: &[Hunk<'_>], names: [&str; 2], bases: &[&Path]) -> Option<(String, String)> {
    // Like `patch -p1`, this also tries each name without its first directory.
    let shortened = names.iter().filter_map(|name| Some(name.split_once('/')?.1));
    let mut tried = HashSet::new();
    let paths = (names.into_iter().chain(shortened))
        .flat_map(|name| bases.iter().map(move |base| base.join(name)))
        .filter(|path| tried.insert(path.clone()));
    paths.into_iter().find_map(|path| {
        let content = Content::read_through_link(&path);
        let lines: Vec<_> = content.text()?.lines().collect();
        let applied = || Some((joined(&lines), replace(&lines, hunks, OLD, NEW)?));
        let reverted = || Some((replace(&lines, hunks, NEW, OLD)?, joined(&lines)));
        // A side with no lines fits any file, so the side that shows more is asked first.
        let shown = |side: Side| hunks.iter().map(|hunk| side(hunk).lines.len()).sum::<usize>();
        if shown(OLD) > shown(NEW) {
            applied().or_else(reverted)
        } else {
            reverted().or_else(applied)
        }
    })
}

/// `file` with each hunk's `from` lines replaced by its `to` lines, if they are all in place.
fn replace(file: &[&str], hunks: &[Hunk<'_>], from: Side, to: Side) -> Option<String> {
    fn bare<'a>(line: &&'a str) -> &'a str {
        line.trim_start_matches('\u{feff}').trim_end()
    }
    let mut lines: Vec<&str> = Vec::with_capacity(file.len());
    let mut done = 0;
    for hunk in hunks {
        let Lines { offset, lines: expected } = from(hunk);
        lines.extend(file.get(done..*offset)?);
        done = offset + expected.len();
        if !file.get(*offset..done)?.iter().map(bare).eq(expected.iter().map(bare)) {
            return None;
        }
        lines.extend(&to(hunk).lines);
    }
    Some(joined(lines.iter().chain(&file[done..])))
}

fn joined<'a>(lines: impl IntoIterator<Item = &'a &'a str>) -> String {
    lines.into_iter().flat_map(|line| [*line, "\n"]).collect()
}
