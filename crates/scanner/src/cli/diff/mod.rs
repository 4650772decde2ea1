//! Reads a unified diff: git's (renames, quoted names, binary files, merges, mail) or `diff -u`'s.
//!
//! Text between files, such as a commit message, is passed over. A hunk must hold as many lines as
//! its header says, since a diff that was cut short could otherwise pass for a clean one.

mod names;
pub(super) mod sides;

use std::fmt;
use std::iter::Peekable;

use crate::change::{Hunk, Lines};

/// What a diff says about one file.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct FileDiff<'a> {
    /// `None` if the file is new.
    pub old: Option<String>,
    /// `None` if the file is deleted.
    pub new: Option<String>,
    /// git says so. Two names alone do not: `diff -u` compares any two files.
    pub renamed: bool,
    /// The diff says that the content differs, but does not show how.
    pub opaque: bool,
    pub hunks: Vec<Hunk<'a>>,
}

/// Why a text is not a usable diff.
#[derive(Debug, PartialEq, Eq)]
pub enum Error {
    NotADiff,
    /// The hunk that starts on this line has a bad header, no file, or the wrong number of lines.
    BrokenHunk(usize),
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NotADiff => write!(f, "stdin holds no unified diff; use `git diff` or `diff -u`"),
            Self::BrokenHunk(line) => {
                write!(f, "line {line} of the diff starts a hunk that is cut short or damaged")
            }
        }
    }
}

impl std::error::Error for Error {}

/// The files of the diff in `text`, in order. Blank text is an empty diff.
pub fn parse(text: &str) -> Result<Vec<FileDiff<'_>>, Error> {
    let text = text.trim_start_matches('\u{feff}');
    let mut lines = text.lines().map(|line| line.trim_end_matches('\r')).zip(1..).peekable();
    let mut files: Vec<(names::Header, FileDiff)> = Vec::new();
    // Whether the last file's `diff --git` line still waits for its `---` and `+++`.
    let mut in_git_header = false;
    let mut is_commit = false;
    while let Some((line, number)) = lines.next() {
        if let Some(header) = names::Header::opening(line) {
            files.push((header, FileDiff::default()));
            in_git_header = true;
        } else if let Some(old) = line.strip_prefix("--- ")
            && let Some((new, _)) = lines.next_if(|(next, _)| next.starts_with("+++ "))
        {
            if !std::mem::take(&mut in_git_header) {
                files.push(Default::default());
            }
            if let Some((header, _)) = files.last_mut() {
                header.name_sides(old, &new[4..]);
            }
        } else if line.starts_with("@@") && line.trim_start_matches('@').starts_with(" -") {
            match (hunk(line, &mut lines), files.last_mut()) {
                (Some(hunk), Some((_, file))) => file.hunks.push(hunk),
                _ => return Err(Error::BrokenHunk(number)),
            }
        } else if in_git_header && let Some((header, file)) = files.last_mut() {
            file.opaque |= line.starts_with("Binary files ") || line == "GIT binary patch";
            file.renamed |= line.starts_with("rename ");
            header.extend(line);
        } else if let Some(header) = names::Header::remark(line) {
            files.push((header, FileDiff { opaque: true, ..FileDiff::default() }));
        } else {
            is_commit |= line.starts_with("commit ");
        }
    }
    if files.is_empty() && !is_commit && !text.trim().is_empty() {
        return Err(Error::NotADiff);
    }
    let named = files.into_iter().map(|(header, mut file)| {
        file.hunks.shrink_to_fit();
        let (old, new) = header.paths();
        FileDiff { old, new, ..file }
    });
    Ok(named.collect())
}

/// Reads the hunk that `header` opens.
///
/// A merge's hunk has a column for each parent. There a line is old if any parent has it, so that
/// only what the merge itself wrote is new.
fn hunk<'a>(
    header: &'a str,
    lines: &mut Peekable<impl Iterator<Item = (&'a str, usize)>>,
) -> Option<Hunk<'a>> {
    let rest = header.trim_start_matches('@');
    let fence = &header[..header.len() - rest.len()];
    let (ranges, heading) = rest.split_once(fence)?;
    let ranges: Vec<_> = ranges.split_whitespace().map(range).collect::<Option<_>>()?;
    let parents = fence.len() - 1;
    if ranges.len() != parents + 1 {
        return None;
    }
    let ((old_offset, mut old_left), (new_offset, mut new_left)) = (ranges[0], ranges[parents]);
    let mut hunk = Hunk {
        heading: heading.strip_prefix(' ').unwrap_or(heading),
        old: Lines { offset: old_offset, lines: Vec::new() },
        new: Lines { offset: new_offset, lines: Vec::new() },
    };
    while old_left > 0 || new_left > 0 {
        let (line, _) = lines.next()?;
        if line.starts_with('\\') {
            continue;
        }
        // Editors and mailers strip the space from an empty line of context.
        let (marks, text) = line.split_at_checked(parents.min(line.len()))?;
        if !marks.bytes().all(|mark| b" +-".contains(&mark)) {
            return None;
        }
        let removed = marks.contains('-');
        if marks.starts_with('-') || !(removed || marks.starts_with('+')) {
            old_left = old_left.checked_sub(1)?;
        }
        if marks.is_empty() || marks.bytes().any(|mark| mark != b'+') {
            hunk.old.lines.push(text);
        }
        if !removed {
            new_left = new_left.checked_sub(1)?;
            hunk.new.lines.push(text);
        }
    }
    let overlong = lines.peek().is_some_and(|(next, _)| next.starts_with('+'));
    (!overlong).then_some(hunk)
}

/// `-12,3` as the number of lines before the range and the number in it.
fn range(text: &str) -> Option<(usize, usize)> {
    let text = text.strip_prefix(['-', '+'])?;
    let (start, count) = text.split_once(',').unwrap_or((text, "1"));
    let (start, count) = (start.parse::<u32>().ok()? as usize, count.parse::<u32>().ok()? as usize);
    // An empty range names the line before it.
    Some((if count == 0 { start } else { start.saturating_sub(1) }, count))
}

#[cfg(test)]
mod tests;
