//! Which calls edit a file, and which edits leave the code doing what it did.

use std::borrow::Cow;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use gate_host::transcript::{Call, Replacement, Tool};

use crate::runs::Reversible;

/// Words in the names of MCP tools that change the file that they are given.
const WRITING_WORDS: &[&str] = &["edit", "insert", "patch", "rename", "replace", "write"];
const CREATING_WORDS: &[&str] = &["append", "create", "delete", "update"];
const FILE_WORDS: &[&str] = &["file", "lines", "symbol"];
const DOCSTRING: &str = "\"\"\"";

/// The file that an Edit, a Write or an MCP server's editing tool changes.
pub(crate) fn edited_path<'a>(call: &Call<'a>) -> Option<Cow<'a, str>> {
    match call.tool() {
        Tool::Edit | Tool::Write => call.path(),
        // A tool that is given a repository by name edits it on a server.
        Tool::Mcp if writes(call.name) && call.field("repo").is_none() => call.path(),
        _ => None,
    }
}

fn writes(mcp_name: &str) -> bool {
    let tool = mcp_name.rsplit("__").next().unwrap_or_default().to_ascii_lowercase();
    let has = |words: &[&str]| tool.split(['_', '-']).any(|word| words.contains(&word));
    has(WRITING_WORDS) || (has(CREATING_WORDS) && has(FILE_WORDS))
}

/// Whether an Edit touches only comments, docstrings and blank lines. Like an edit to the docs,
/// that leaves a test run standing.
pub(crate) fn only_comments(replacements: &[Replacement<'_>], path: &str) -> bool {
    let hashes = [".py", ".rb", ".sh", ".bash", ".bats", ".ex", ".exs", ".pl"];
    let marker = if hashes.iter().any(|it| path.ends_with(it)) { "#" } else { "//" };
    !replacements.is_empty()
        && replacements.iter().all(|it| code(&it.old, marker).eq(code(&it.new, marker)))
}

/// Fingerprints an Edit that makes one replacement.
pub(crate) fn reversible(replacements: &[Replacement<'_>], path: &str) -> Option<Reversible> {
    let [Replacement { old, new }] = replacements else { return None };
    let hash = |from, to| BuildHasherDefault::<DefaultHasher>::default().hash_one((path, from, to));
    Some(Reversible { forward: hash(old, new), backward: hash(new, old) })
}

/// The lines of `text` without their comments.
fn code<'a>(text: &'a str, marker: &'static str) -> impl Iterator<Item = &'a str> {
    let has_docstrings = marker == "#" && has_whole_docstrings(text);
    let mut in_docstring = false;
    let lines = text.lines().map(move |line| {
        let start = line.trim_start();
        if has_docstrings && (in_docstring || start.starts_with(DOCSTRING)) {
            in_docstring ^= start.matches(DOCSTRING).count() % 2 == 1;
            return "";
        }
        let in_block = marker == "//"
            && (start == "*" || ["/*", "* ", "*/"].iter().any(|it| start.starts_with(it)));
        let opens_comment = |&(at, _): &(usize, &str)| at == 0 || line[..at].ends_with([' ', '\t']);
        let end = line.match_indices(marker).find(opens_comment).map_or(line.len(), |(at, _)| at);
        if in_block { "" } else { line[..end].trim_end() }
    });
    lines.filter(|line| !line.is_empty())
}

/// In a snippet that ends a string, or has one for a value, triple quotes open no docstring.
fn has_whole_docstrings(text: &str) -> bool {
    let between = text.split(DOCSTRING).step_by(2).map(str::trim_end);
    let count = text.matches(DOCSTRING).count();
    count.is_multiple_of(2)
        && between.take(count / 2).all(|code| code.is_empty() || code.ends_with(':'))
}
