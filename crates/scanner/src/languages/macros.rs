//! C's macros, whose arguments and blocks need not be C and so derail the grammar.

use std::ops::Range;

use crate::stub::is_word_char;

/// Macros whose block is a part of a test that always runs.
pub const SECTIONS: &[&str] = &["SECTION", "SUBCASE", "GIVEN", "WHEN", "THEN"];

/// Whether a macro of this name declares a test with the block after it.
pub fn declares_test(name: &str) -> bool {
    is_macro(name)
        && (["TEST", "TEST_F", "TEST_P"].iter().any(|ending| name.ends_with(ending))
            || ["TEST_CASE", "SCENARIO"].iter().any(|part| name.contains(part)))
}

/// Whether a macro of this name declares a group of tests with the block after it.
pub fn declares_group(name: &str) -> bool {
    matches!(name, "TEST_SUITE" | "DOCTEST_TEST_SUITE")
}

/// `source` with the arguments of its macros blanked, so that every test parses as a function.
/// Any other macro with a block becomes an `if`, and one that lacks a semicolon gets one.
pub fn preprocess(source: &str) -> String {
    let mut bytes = source.as_bytes().to_vec();
    let mut tokens = Tokens::new(source).peekable();
    let mut starts_statement = true;
    while let Some((start, name)) = tokens.next() {
        let is_first = std::mem::replace(&mut starts_statement, matches!(name, ";" | "{" | "}"));
        let Some((open, _)) = tokens.next_if(|&(_, next)| next == "(" && is_macro(name)) else {
            continue;
        };
        let mut depth = 1;
        let Some((close, _)) = tokens.find(|&(_, token)| {
            depth += i32::from(token == "(") - i32::from(token == ")");
            depth == 0
        }) else {
            break;
        };
        bytes[open + 1..close].fill(b' ');
        let is_declaration = declares_test(name) || declares_group(name);
        match tokens.peek() {
            // As in `TEST(Lock, Waits) NO_THREAD_ANALYSIS {`.
            Some(&(next, word))
                if is_declaration && is_macro(word) && !starts_line(source, close..next, word) =>
            {
                bytes[next..next + word.len()].fill(b' ');
            }
            Some((_, "{")) if is_declaration => {}
            _ if !is_first => {}
            Some((_, "{")) if SECTIONS.iter().any(|ending| name.ends_with(ending)) => {
                bytes[start..=close].fill(b' ');
            }
            Some((_, "{")) => {
                bytes[start..close].fill(b' ');
                bytes[start..start + 4].copy_from_slice(b"if(x");
            }
            Some(&(next, word)) if word == "}" || starts_line(source, close..next, word) => {
                (bytes[open], bytes[close]) = (b' ', b';');
                starts_statement = true;
            }
            _ => {}
        }
    }
    String::from_utf8_lossy(&bytes).into_owned()
}

/// The arguments in the text of a `(...)` list, each with its offset in that text. The decorators
/// that doctest and Boost.Test join with `*` count as arguments.
pub fn arguments(list: &str) -> Vec<(usize, &str)> {
    let mut found = Vec::new();
    let mut current: Option<Range<usize>> = None;
    let mut depth = 0;
    for (at, token) in Tokens::new(list).skip(1) {
        if depth == 0 && matches!(token, "," | "*" | ")") {
            found.extend(current.take().map(|span| (span.start, &list[span])));
        } else {
            depth += i32::from(token == "(") - i32::from(token == ")");
            current.get_or_insert(at..at).end = at + token.len();
        }
    }
    found
}

fn is_macro(word: &str) -> bool {
    word.len() > 2
        && word.starts_with(|c: char| c.is_ascii_uppercase())
        && word.bytes().all(|byte| matches!(byte, b'A'..=b'Z' | b'0'..=b'9' | b'_'))
}

/// Whether `token`, which comes after `gap`, is a word on a later line.
fn starts_line(source: &str, gap: Range<usize>, token: &str) -> bool {
    token.starts_with(is_word_char) && source[gap].contains('\n')
}

/// Words, literals and single marks with their offsets, without comments and directives.
pub struct Tokens<'s> {
    source: &'s str,
    at: usize,
}

impl<'s> Tokens<'s> {
    pub fn new(source: &'s str) -> Self {
        Self { source, at: 0 }
    }
}

impl<'s> Iterator for Tokens<'s> {
    type Item = (usize, &'s str);

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            let text = self.source[self.at..].trim_start();
            let first = text.chars().next()?;
            // PHP opens an attribute with `#[`.
            let is_trivia = (first == '#' && !text.starts_with("#["))
                || text.starts_with("//")
                || text.starts_with("/*");
            let length = match first {
                '/' if text.starts_with("/*") => text[2..].find("*/").map(|end| end + 4),
                _ if is_trivia => unescaped(text, '\n'),
                '"' | '\'' | '`' => unescaped(text, first),
                _ if is_word_char(first) => word_or_raw_string(text),
                _ => Some(first.len_utf8()),
            };
            let start = self.source.len() - text.len();
            self.at = start + length.unwrap_or(text.len());
            if !is_trivia {
                return Some((start, &self.source[start..self.at]));
            }
        }
    }
}

/// The length of `text` through the next `closer` or line break that no backslash escapes.
fn unescaped(text: &str, closer: char) -> Option<usize> {
    let mut is_escaped = false;
    let (at, _) = text.char_indices().skip(1).find(|&(_, c)| {
        let closes = !is_escaped && (c == closer || c == '\n');
        is_escaped = !is_escaped && c == '\\';
        closes
    })?;
    Some(at + 1)
}

/// The length of the word, the number such as `1'000`, or the raw string that starts `text`.
fn word_or_raw_string(text: &str) -> Option<usize> {
    let is_number = text.starts_with(|c: char| c.is_ascii_digit());
    let length = text.find(|c| !(is_word_char(c) || (is_number && c == '\'')))?;
    let (word, rest) = text.split_at(length);
    match rest.strip_prefix('"').filter(|_| matches!(word, "R" | "LR" | "uR" | "UR" | "u8R")) {
        Some(raw) => {
            let closer = format!("){}\"", raw.split_once('(')?.0);
            Some(length + 1 + raw.find(&closer)? + closer.len())
        }
        None => Some(length),
    }
}
