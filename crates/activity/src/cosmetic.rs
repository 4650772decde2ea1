//! Which edits leave the code doing what it did.

use std::ops::Range;

use gate_shell::{Command, Script};

use crate::version;

const DOCSTRING: &str = "\"\"\"";
/// An Edit whose text is in more places of its file is taken to change code.
const MOST_PLACES: usize = 20;

/// Whether an Edit touches only comments, docstrings, layout or a version number. Like an edit to the
/// docs, that leaves a test run standing.
pub(crate) fn is_cosmetic(replacements: &[(String, String)], path: &str) -> bool {
    let marker = marker(path);
    let tokens = |text| without_layout(code(text, marker), marker == "#");
    let mut pairs = replacements.iter();
    !replacements.is_empty()
        && pairs.all(|(old, new)| version::is_bump(old, new) || tokens(old) == tokens(new))
}

/// The same for an Edit that quotes only a part of a line, a docstring or a block comment. `file` is
/// the text that it was made in, or that it left.
pub(crate) fn is_cosmetic_in(file: &str, replacements: &[(String, String)], path: &str) -> bool {
    let is_so = |(old, new): &(String, String)| {
        let [shorter, longer] = if old.len() < new.len() { [old, new] } else { [new, old] };
        // The longer may hold the shorter, which is then found on either side of the Edit.
        let found = if file.contains(&**longer) { longer } else { shorter };
        let places: Vec<_> = file.match_indices(&**found).take(MOST_PLACES + 1).collect();
        (1..=MOST_PLACES).contains(&places.len())
            && places.into_iter().all(|(at, _)| {
                let (lead, rest) = surroundings(file, at..at + found.len());
                is_cosmetic(&[([lead, old, rest].concat(), [lead, new, rest].concat())], path)
            })
    };
    !replacements.is_empty() && replacements.iter().all(is_so)
}

/// Whether `replacements`, made in order, lead from `file` back to the same text.
pub(crate) fn cancel_out(file: &str, replacements: &[(String, String)]) -> bool {
    let replace = |text: String, (old, new): &(String, String)| {
        text.contains(&**old).then(|| text.replace(&**old, new))
    };
    replacements.len() > 1
        && replacements.iter().try_fold(file.to_owned(), replace).is_some_and(|it| it == file)
}

/// Whether all that `script` writes to the file `path` is a version's number, a comment or layout.
pub(crate) fn is_cosmetic_script(script: &Script, path: &str) -> bool {
    let is_so = |command: &Command| match command.substitutions() {
        Some(pairs) => pairs.into_iter().all(|(pattern, new)| {
            let trims_ends =
                pattern.strip_suffix('$').is_some_and(matches_only_space) && new.is_empty();
            // A bare mark is taken off code, and one with no space after it may be a colour's.
            let is_fragment = |side: &str| {
                let comment = side.trim_start_matches(['^', ' ']).strip_prefix(marker(path));
                comment.is_some_and(|it| it.trim().is_empty() || !it.starts_with(' '))
            };
            trims_ends
                || (!(is_fragment(pattern) || is_fragment(new))
                    && is_cosmetic(&[(pattern.into(), new.into())], path))
        }),
        None => false,
    };
    let mut writers = script.commands().iter().filter(|it| !it.written_files().is_empty());
    version::is_bumped_by(script) || writers.all(is_so)
}

/// What opens a comment in the file `path`.
fn marker(path: &str) -> &'static str {
    let hashes = [".py", ".rb", ".sh", ".bash", ".bats", ".ex", ".exs", ".pl"];
    if hashes.iter().any(|it| path.ends_with(it)) { "#" } else { "//" }
}

/// Whether a regular expression is a run of spaces or tabs, such as `[[:space:]]*` or `\s\+`.
fn matches_only_space(pattern: &str) -> bool {
    let rest = ["[:space:]", "[:blank:]", r"\s", r"\t", r"\r"]
        .iter()
        .fold(pattern.to_owned(), |rest, it| rest.replace(it, ""));
    rest.chars().all(|c| r" ^[]*+\".contains(c)) && !pattern.contains("[^")
}

/// The text before and after `span` that makes it whole lines, with both ends of any docstring or
/// block comment that it lies in.
fn surroundings(file: &str, span: Range<usize>) -> (&str, &str) {
    let opening = |at: usize| {
        let lead = &file[..at];
        let docstring = lead.rfind(DOCSTRING).filter(|_| lead.matches(DOCSTRING).count() % 2 == 1);
        // In a string, as in "src/*", the same signs open no comment.
        let opens_line =
            |at: &usize| lead[..*at].rsplit('\n').next().is_some_and(|it| it.trim().is_empty());
        let comment = lead.rfind("/*").filter(|at| !lead[*at..].contains("*/")).filter(opens_line);
        // The code before the quotes tells a docstring from a value.
        let docstring = docstring.map(|at| lead[..at].trim_end().len());
        docstring.map(|at| (at, DOCSTRING)).or(comment.map(|at| (at, "*/")))
    };
    let start = opening(span.start).map_or(span.start, |(at, _)| at);
    let closing = opening(span.end).and_then(|(_, mark)| file[span.end..].find(mark));
    let end = span.end + closing.unwrap_or(0);
    let start = file[..start].rfind('\n').map_or(0, |at| at + 1);
    let end = file[end..].find('\n').map_or(file.len(), |at| end + at);
    (&file[start..span.start], &file[span.end..end])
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
                    // In `(a,)` the comma makes a tuple.
                    if c != ')' || is_parted {
                        tokens.truncate(tokens.strip_suffix(',').unwrap_or(&tokens).len());
                    }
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
    let (mut in_docstring, mut in_comment) = (false, false);
    let lines = text.lines().map(move |line| {
        let start = line.trim_start();
        if has_docstrings && (in_docstring || start.starts_with(DOCSTRING)) {
            in_docstring ^= start.matches(DOCSTRING).count() % 2 == 1;
            return "";
        }
        let opens_block = start.starts_with("/*");
        let in_block =
            marker == "//" && (in_comment || opens_block || is_inside_block(start, text));
        in_comment = marker == "//" && (in_comment || opens_block) && !start.contains("*/");
        let opens_comment = |&(at, _): &(usize, &str)| {
            at == 0 || (line[..at].ends_with([' ', '\t']) && !is_in_string(line, at))
        };
        let end = line.match_indices(marker).find(opens_comment).map_or(line.len(), |(at, _)| at);
        let after_block = start.split_once("*/").map_or("", |(_, rest)| rest.trim());
        if in_block { after_block } else { line[..end].trim_end() }
    });
    lines.filter(|line| !line.is_empty())
}

/// Whether a string that opens in `line` before the place `at` closes after it.
fn is_in_string(line: &str, at: usize) -> bool {
    let toggle = |open: Option<char>, c| match open {
        Some(quote) => (c != quote).then_some(quote),
        None => matches!(c, '"' | '\'' | '`').then_some(c),
    };
    // A quote before a letter is an apostrophe.
    let closes = |quote| {
        let mut pieces = line[at..].split(quote).skip(1);
        pieces.any(|it| !it.starts_with(char::is_alphabetic))
    };
    line[..at].chars().fold(None, toggle).is_some_and(closes)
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
    let between = text.split(DOCSTRING).step_by(2);
    let count = text.matches(DOCSTRING).count();
    // One follows the head of a block, or a whole line with a comment or an attribute.
    let opens_docstring = |code: &str| {
        let last = code.trim_end().rsplit('\n').next().unwrap_or_default();
        let is_whole = code[code.trim_end().len()..].contains('\n')
            && !last.ends_with(['(', '[', '{', ',', '=', '+', '\\']);
        last.is_empty() || last.ends_with(':') || (is_whole && last.contains(['#', ':', '=']))
    };
    count.is_multiple_of(2) && between.take(count / 2).all(opens_docstring)
}
