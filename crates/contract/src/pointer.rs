//! Recognises a reviewer's reply that only says where its review is.

use crate::report::{holds_status, is_question};
use crate::words::mentions;

/// A longer reply is the review itself.
const MAX_POINTER_BYTES: usize = 1000;
const EXTENSIONS: [&str; 4] = [".md", ".markdown", ".txt", ".json"];
const FILING: &[&str] = &[
    "written",
    "wrote",
    "saved",
    "full report",
    "full review",
    "findings in",
    "findings are in",
    "report is in",
    "review is in",
    "report:",
    "review:",
    "output_path",
];

/// The file that holds the review, if `reply` points at one and is not itself the review.
///
/// `output_path` is where the dispatch told the reviewer to write.
pub fn report_file(reply: &str, output_path: Option<&str>) -> Option<String> {
    let reply = reply.trim_start_matches('\u{feff}').trim();
    let is_short = reply.len() <= MAX_POINTER_BYTES;
    // The workflow's own sign-off promises a file, whatever else the reply says.
    let promised = is_short
        && reply.lines().any(|line| {
            crate::words::only(line, &["findings written"]) && line.contains(char::is_alphabetic)
        });
    if !is_short && output_path.is_none()
        || !promised && (holds_status(reply) || is_question(reply))
    {
        return None;
    }
    let file_name = |path: &str| path.rsplit(['/', '\\']).next().map(str::to_owned);
    let named = is_short.then(|| named_path(reply)).flatten();
    match (named, output_path) {
        (Some(named), Some(asked))
            if file_name(named) != file_name(asked) && !reply.contains(asked) =>
        {
            Some(named)
        }
        _ => output_path.or(named),
    }
    .map(str::to_owned)
}

/// A path that has a line to itself, or that the reply says it wrote.
fn named_path(reply: &str) -> Option<&str> {
    let filed = mentions(reply, FILING);
    // A path with spaces in it is told from a sentence by how it starts, or by its backticks.
    let mut lines = reply.lines().map(bare).filter(|line| !line.contains(' ') || is_absolute(line));
    let spans = reply.split('`').skip(1).step_by(2).filter(|_| filed);
    let words =
        reply.split(|c: char| c.is_whitespace() || "()".contains(c)).map(bare).filter(|_| filed);
    let absolute =
        reply.lines().filter_map(|line| Some(bare(&line[line.find(" /")?..]))).filter(|_| filed);
    let links = reply.split("](").skip(1).filter_map(|link| Some(link.split_once(')')?.0));
    let is_report = |path: &&str| {
        let lower = path.to_ascii_lowercase();
        EXTENSIONS.iter().any(|extension| lower.ends_with(extension))
    };
    let mut candidates = links.chain(lines.clone()).chain(spans).chain(absolute).chain(words);
    candidates.find(is_report).or_else(|| lines.find(|line| filed && is_absolute(line)))
}

/// `text` without the markup and punctuation around a path.
fn bare(text: &str) -> &str {
    let wrapping = |c: char| c.is_whitespace() || "`*\"'<>[],;:".contains(c);
    let text = text.trim_start_matches("- ").trim_start_matches(wrapping);
    text.trim_end_matches(|c| wrapping(c) || c == '.')
}

fn is_absolute(path: &str) -> bool {
    path.starts_with(['/', '~'])
        || path.get(1..3).is_some_and(|drive| drive == ":\\" || drive == ":/")
}
