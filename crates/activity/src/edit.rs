//! Which calls edit a file, and which edits leave the code doing what it did.

use gate_base::suppression::DIRECTIVES;
use gate_host::transcript::Call;
use gate_shell::{Command, Script};

use crate::version;

/// Words in the names of MCP tools that keep text outside the project.
const MCP_ELSEWHERE: &[&str] = &["memory", "issue", "comment", "message", "page", "pull"];
/// Words in the names of those that only look.
const MCP_READING: &[&str] =
    &["read", "get", "find", "search", "list", "grep", "view", "query", "open", "diagnostics"];
/// Words in the names of those that change the file that they are given.
const MCP_WRITING: &[&str] = &["edit", "insert", "patch", "rename", "replace", "save", "write"];
/// These change something too, which is a file only where one of [`MCP_FILE_PARTS`] says so.
const MCP_CREATING: &[&str] = &["append", "create", "delete", "move", "update"];
const MCP_FILE_PARTS: &[&str] = &["file", "lines", "symbol"];

const DOCSTRING: &str = "\"\"\"";

/// What an MCP tool does, as far as its name tells.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum McpEffect {
    /// It changes no file of the project.
    None,
    /// It changes the file that it is given.
    Edits,
    Unknown,
}

pub(crate) fn mcp_effect(call: &Call<'_>) -> McpEffect {
    let tool = call.name.rsplit("__").next().unwrap_or_default();
    let mut spaced = String::new();
    for c in tool.chars() {
        spaced.extend(c.is_uppercase().then_some('_').into_iter().chain(c.to_lowercase()));
    }
    let has = |words: &[&str]| spaced.split(['_', '-']).any(|word| words.contains(&word));
    let edits = has(MCP_WRITING) || (has(MCP_CREATING) && has(MCP_FILE_PARTS));
    match (edits, has(MCP_READING)) {
        // A tool that is given a repository by name acts on a server.
        _ if call.field("repo").is_some() || has(MCP_ELSEWHERE) => McpEffect::None,
        (true, _) if call.path().is_some() => McpEffect::Edits,
        (_, true) => McpEffect::None,
        (_, false) => McpEffect::Unknown,
    }
}

/// Whether `text` has a directive that silences a linter or a type checker.
pub fn holds_suppression(text: &str) -> bool {
    DIRECTIVES.iter().any(|it| text.contains(it))
}

/// How much more an Edit silences than before.
pub(crate) fn suppression_change(replacements: &[(String, String)]) -> isize {
    replacements.iter().map(|(old, new)| silenced(new) as isize - silenced(old) as isize).sum()
}

/// The files into which `sed` puts such a directive, and where it looks for none. What another
/// command writes may only be what was there.
pub(crate) fn silenced_by_sed(script: &Script) -> impl Iterator<Item = String> {
    let adds = |sed: &&Command| {
        let added = silenced(&sed.authored_text());
        added > 0 && added >= silenced(&sed.to_string())
    };
    let seds = script.commands().iter().filter(|it| it.utility() == "sed");
    seds.filter(adds).flat_map(Command::written_files)
}

/// How much `text` silences. A directive counts once for each rule that it names.
fn silenced(text: &str) -> usize {
    let found = DIRECTIVES.iter().flat_map(|it| text.match_indices(it));
    let rules = |(at, _)| text[at..].split(['\n', '/', '-']).next().unwrap_or_default().split(',');
    found.flat_map(rules).count()
}

/// Whether an Edit touches only comments, docstrings, layout or a version number. Like an edit to the
/// docs, that leaves a test run standing.
pub(crate) fn is_cosmetic(replacements: &[(String, String)], path: &str) -> bool {
    let hashes = [".py", ".rb", ".sh", ".bash", ".bats", ".ex", ".exs", ".pl"];
    let marker = if hashes.iter().any(|it| path.ends_with(it)) { "#" } else { "//" };
    let tokens = |text| without_layout(code(text, marker), marker == "#");
    let mut pairs = replacements.iter();
    !replacements.is_empty()
        && pairs.all(|(old, new)| version::is_bump(old, new) || tokens(old) == tokens(new))
}

/// `lines` without what a formatter may change: trailing commas, and the space between tokens.
/// Where lines end statements, those outside brackets keep their breaks and indentation.
fn without_layout<'a>(lines: impl Iterator<Item = &'a str>, breaks_matter: bool) -> String {
    let is_word = |c: char| c.is_alphanumeric() || c == '_';
    let (mut tokens, mut depth, mut quote) = (String::new(), 0_usize, None);
    for line in lines {
        let text = line.trim_start();
        if breaks_matter && depth == 0 {
            tokens.extend(["\n", &line[..line.len() - text.len()]]);
        }
        let mut is_parted = true;
        for c in text.chars() {
            match c {
                _ if quote.is_some() => quote = quote.filter(|it| *it != c),
                _ if c.is_whitespace() => {
                    is_parted = true;
                    continue;
                }
                '"' | '`' => quote = Some(c),
                '(' | '[' | '{' => depth += 1,
                ')' | ']' | '}' => {
                    depth = depth.saturating_sub(1);
                    tokens.truncate(tokens.strip_suffix(',').unwrap_or(&tokens).len());
                }
                _ if is_parted && is_word(c) && tokens.ends_with(is_word) => tokens.push(' '),
                _ => {}
            }
            tokens.push(c);
            is_parted = false;
        }
    }
    tokens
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
        let in_block = marker == "//" && (start.starts_with("/*") || is_inside_block(start, text));
        let opens_comment = |&(at, _): &(usize, &str)| at == 0 || line[..at].ends_with([' ', '\t']);
        let end = line.match_indices(marker).find(opens_comment).map_or(line.len(), |(at, _)| at);
        if in_block { "" } else { line[..end].trim_end() }
    });
    lines.filter(|line| !line.is_empty())
}

/// Whether a line that begins with a star continues a block comment, and is no multiplication. The
/// snippet may show neither end of the comment, and then only a sentence counts.
fn is_inside_block(line: &str, snippet: &str) -> bool {
    let Some(rest) = line.strip_prefix('*') else { return false };
    let is_prose = rest.trim_start().starts_with('@')
        || rest.split_whitespace().take(2).filter(|it| it.starts_with(char::is_alphabetic)).count()
            == 2;
    rest.is_empty()
        || rest.starts_with('/')
        || (rest.starts_with(' ') && (is_prose || snippet.contains("/*") || snippet.contains("*/")))
}

/// In a snippet that ends a string, or has one for a value, triple quotes open no docstring.
fn has_whole_docstrings(text: &str) -> bool {
    let between = text.split(DOCSTRING).step_by(2).map(str::trim_end);
    let count = text.matches(DOCSTRING).count();
    count.is_multiple_of(2)
        && between.take(count / 2).all(|code| code.is_empty() || code.ends_with(':'))
}
