//! Recognises a reviewer's reply that only says where its review is.

use gate_base::files::windows::has_drive;

use crate::report::{holds_status, is_question};
use crate::text::ends_negated;
use crate::text::phrase::{before, mentions, strip, tails};

/// A longer reply is the review itself.
const MAX_POINTER_BYTES: usize = 1000;
const SIGN_OFF: &str = "findings written";
const EXTENSIONS: [&str; 4] = [".md", ".markdown", ".txt", ".json"];
#[rustfmt::skip]
const FILING: &[&str] = &[
    "written", "wrote", "saved", "full report", "full review", "findings in", "findings are in",
    "report is in", "review is in", "report:", "review:", "output_path",
];

/// The file that holds the review, if `reply` points at one and is not itself the review.
///
/// `output_path` is where the dispatch told the reviewer to write.
pub fn report_file(reply: &str, output_path: Option<&str>) -> Option<String> {
    let reply = reply.trim_start_matches('\u{feff}').trim();
    let is_short = reply.len() <= MAX_POINTER_BYTES;
    let named = is_short.then(|| named_path(reply)).flatten();
    // A reply may give only the last part of the path that it was asked to write.
    let is_meant =
        |asked: &&str| named.is_none_or(|named| asked.ends_with(named) || reply.contains(asked));
    let path = output_path.filter(is_meant).or(named)?;
    // The workflow's own sign-off promises a file, whatever else the reply says.
    let signs_off = is_short && reply.lines().any(|line| bare(line).eq_ignore_ascii_case(SIGN_OFF));
    (signs_off || !holds_status(reply) && !is_question(reply)).then(|| path.to_owned())
}

/// Whether `reply` says that its findings are in a file.
pub fn promises_file(reply: &str) -> bool {
    tails(reply).any(|from| strip(from, SIGN_OFF).is_some() && !ends_negated(before(reply, from)))
}

/// A path that has a line to itself, or that the reply says it wrote.
fn named_path(reply: &str) -> Option<&str> {
    let filed = mentions(reply, FILING);
    // A path with spaces in it is told from a sentence by how it starts, or by its backticks.
    let mut lines = reply.lines().map(bare).filter(|line| !line.contains(' ') || is_absolute(line));
    let spans = reply.split('`').skip(1).step_by(2).filter(|_| filed);
    let words =
        reply.split(|c: char| c.is_whitespace() || "()".contains(c)).map(bare).filter(|_| filed);
    let absolute = reply.lines().filter_map(absolute_path_in).filter(|_| filed);
    let links = reply.split("](").skip(1).filter_map(|link| Some(link.split_once(')')?.0));
    let mut candidates = links.chain(lines.clone()).chain(spans).chain(absolute).chain(words);
    candidates.find(is_report).or_else(|| lines.find(|line| filed && is_absolute(line)))
}

/// The text from where an absolute path starts in `line` to the first word that ends a report's name.
fn absolute_path_in(line: &str) -> Option<&str> {
    let starts = [0].into_iter().chain(line.match_indices([' ', '(']).map(|(at, _)| at + 1));
    let mut tails = starts.map(|at| line[at..].trim_start_matches(['"', '\'', '*']));
    let from = tails.find(|tail| tail.starts_with('/') || has_drive(tail))?;
    let ends = from.match_indices([' ', ')']).map(|(at, _)| at).chain([from.len()]);
    ends.map(|end| bare(&from[..end])).find(is_report)
}

fn is_report(path: &&str) -> bool {
    let lower = path.to_ascii_lowercase();
    EXTENSIONS.iter().any(|extension| lower.ends_with(extension))
}

/// `text` without the markup and punctuation around a path.
fn bare(text: &str) -> &str {
    let wrapping = |c: char| c.is_whitespace() || "`*\"'<>[],;:".contains(c);
    let text = text.trim_start_matches("- ").trim_start_matches(wrapping);
    text.trim_end_matches(|c| wrapping(c) || c == '.')
}

fn is_absolute(path: &str) -> bool {
    path.starts_with(['/', '~']) || has_drive(path)
}
