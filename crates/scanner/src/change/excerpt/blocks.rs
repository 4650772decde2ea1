//! Finds the brackets and block keywords of a few lines that have no partner among them.
//!
//! This is a rough reading, by the line and with no grammar. Where it errs, the scanner's parser
//! still recovers most of the text.

use super::dialect::Dialect;

/// The brackets and block keywords that have no partner.
#[derive(Default)]
pub struct Unbalanced {
    /// Closers of what was opened before these lines, in order.
    pub strays: Vec<UnmatchedCloser>,
    /// The closer for each thing that is still open, outermost first.
    pub open: Vec<&'static str>,
}

/// A closer without an opener.
pub struct UnmatchedCloser {
    pub line: usize,
    /// The byte of that line after the closer.
    pub end: usize,
}

/// Comments and strings that may run over several lines.
const SPANS: [(&str, &str); 4] = [("\"\"\"", "\"\"\""), ("'''", "'''"), ("/*", "*/"), ("`", "`")];

pub fn scan(dialect: &Dialect, lines: &[&str]) -> Unbalanced {
    let mut scan = Unbalanced::default();
    let mut span_end: Option<&'static str> = None;
    let start = end_of_docstring(lines).map_or(0, |line| {
        scan.strays.push(UnmatchedCloser { line, end: lines[line].len() });
        line + 1
    });
    for (index, line) in lines.iter().enumerate().skip(start) {
        if span_end.is_none() {
            scan.leading_keyword(dialect, index, line);
        }
        let mut rest = *line;
        while let Some(c) = rest.chars().next() {
            let at = line.len() - rest.len();
            if let Some(end) = span_end {
                let Some((_, after)) = rest.split_once(end) else { break };
                (rest, span_end) = (after, None);
            } else if rest.starts_with(dialect.comment) {
                break;
            } else if let Some((start, end)) = SPANS.iter().find(|(s, _)| rest.starts_with(s)) {
                (rest, span_end) = (&rest[start.len()..], Some(*end));
            } else if let Some(after) = rest.strip_prefix("*/") {
                // The lines began inside a comment, so nothing before this was code.
                scan = Unbalanced {
                    strays: vec![UnmatchedCloser { line: index, end: at + 2 }],
                    open: Vec::new(),
                };
                rest = after;
            } else {
                rest = &rest[c.len_utf8()..];
                match c {
                    '"' | '\'' => rest = after_string(rest, c),
                    '(' => scan.open.push(")"),
                    '[' => scan.open.push("]"),
                    // Inside a function, a statement that the hunk cuts off must be terminated as
                    // well.
                    '{' if line[..at].trim_end().ends_with(')') => scan.open.push(";}"),
                    '{' => scan.open.push("}"),
                    ')' | ']' | '}' => scan.close(index, at + 1),
                    _ => {}
                }
            }
        }
        if span_end.is_none() {
            scan.open.extend(dialect.keyword_block(line));
        }
    }
    scan.open.extend(span_end);
    scan
}

/// The line that ends a docstring which began before `lines`. Triple quotes alone on a line are
/// taken to close one, unless the line before them is unfinished.
fn end_of_docstring(lines: &[&str]) -> Option<usize> {
    const QUOTES: &str = "\"\"\"";
    let at = lines.iter().position(|line| line.contains(QUOTES))?;
    let previous = lines[..at].iter().map(|line| line.trim()).rfind(|line| !line.is_empty())?;
    let opens = previous.ends_with([':', '(', '[', ',', '=']) || previous.starts_with('#');
    (lines[at].trim() == QUOTES && !opens).then_some(at)
}

/// How many of the last `lines` may be a statement that goes on past them, within a brace.
pub fn unfinished(dialect: &Dialect, lines: &[&str]) -> usize {
    let goes_on = |line: &&&str| {
        let code = line.trim();
        !(code.ends_with(['{', ';', ',']) || code.contains('}') || code.starts_with(['@', '#']))
    };
    let count = lines.iter().rev().take_while(goes_on).count();
    let open = scan(dialect, &lines[..lines.len() - count]).open;
    if open.last().is_some_and(|closer| closer.ends_with('}')) { count } else { 0 }
}

/// The text that closes all of `open`.
pub fn closing(open: &[&str]) -> String {
    let spaced = |closer: &&str| match closer.starts_with(char::is_alphabetic) {
        true => format!("{closer}\n"),
        false => (*closer).to_owned(),
    };
    open.iter().rev().map(spaced).collect()
}

/// Whether `line` ends one branch and starts another, as `} else {` does.
pub fn opens_branch(line: &str) -> bool {
    line.contains(" else") || line.contains(" catch")
}

impl Unbalanced {
    fn leading_keyword(&mut self, dialect: &Dialect, index: usize, line: &str) {
        let start = super::indent(line).len();
        let word = line[start..].split(|c: char| !c.is_alphanumeric() && c != '_').next();
        if let Some(word) = word.filter(|word| dialect.ends_block(word)) {
            self.close(index, start + word.len());
        }
    }

    fn close(&mut self, line: usize, end: usize) {
        if self.open.pop().is_none() {
            self.strays.push(UnmatchedCloser { line, end });
        }
    }
}

/// What follows the string that `quote` opened. A quote with no partner on its line, as in a Rust
/// lifetime, opens none.
fn after_string(rest: &str, quote: char) -> &str {
    const LONGEST: usize = 1000;
    let mut escaped = false;
    let closes = |(_, c): &(usize, char)| {
        let closes = *c == quote && !escaped;
        escaped = *c == '\\' && !escaped;
        closes
    };
    rest.char_indices().take(LONGEST).find(closes).map_or(rest, |(at, _)| &rest[at + 1..])
}
