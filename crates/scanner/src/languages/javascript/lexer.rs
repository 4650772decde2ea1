//! Finds the brackets and commas of JavaScript without parsing it.
//!
//! Strings, templates, comments and regular expressions are stepped over. Whether `/` divides is
//! a guess, and the text of JSX is read as code, so callers must allow for nonsense.

use std::ops::Range;

use memchr::{memchr, memchr3, memmem};

use crate::prefilter::behind;

const KEYWORDS_BEFORE_REGEX: &[&str] =
    &["return", "typeof", "case", "of", "in", "else", "await", "yield", "void"];

static STOPS: [bool; 256] = {
    let mut stops = [false; 256];
    let mut bytes = b"()[]{},'\"`/".as_slice();
    while let [byte, rest @ ..] = bytes {
        stops[*byte as usize] = true;
        bytes = rest;
    }
    stops
};

/// Yields each bracket and comma with its offset. A template's `${` and `}` are brackets too.
pub struct Punctuation<'s> {
    text: &'s str,
    at: usize,
    /// For each open brace, whether a template goes on after it closes.
    braces: Vec<bool>,
    in_template: bool,
    /// What has been stepped over, each without its first byte.
    prose: Vec<Range<usize>>,
}

/// Where a file's comments, strings and brackets are.
pub struct Layout {
    /// The comments, strings and regular expressions in order, each without its first byte.
    prose: Vec<Range<usize>>,
    /// Each bracket, with the innermost one that is open after it.
    brackets: Vec<(usize, Option<usize>)>,
}

impl Layout {
    /// `None` if the brackets do not balance, since the text was then misread.
    pub fn read(text: &str) -> Option<Self> {
        let mut punctuation = Punctuation::new(text);
        let (mut open, mut brackets) = (Vec::new(), Vec::new());
        for (at, byte) in punctuation.by_ref().filter(|&(_, byte)| byte != b',') {
            if closer(byte).is_some() {
                open.push(at);
            } else if closer(text.as_bytes()[open.pop()?]) != Some(byte) {
                return None;
            }
            brackets.push((at, open.last().copied()));
        }
        open.is_empty().then_some(Self { prose: punctuation.prose, brackets })
    }

    /// Whether the byte `at` is outside all comments, strings and regular expressions.
    pub fn is_code(&self, at: usize) -> bool {
        let next = self.prose.partition_point(|range| range.end <= at);
        self.prose.get(next).is_none_or(|range| at < range.start)
    }

    /// The offset of each bracket, in order.
    pub fn brackets(&self) -> impl Iterator<Item = usize> {
        self.brackets.iter().map(|&(at, _)| at)
    }

    /// The opening bracket around the byte `at`.
    pub fn opener(&self, at: usize) -> Option<usize> {
        let earlier = self.brackets.partition_point(|&(bracket, _)| bracket < at);
        self.brackets[..earlier].last()?.1
    }
}

/// The bracket that closes `opener`.
pub fn closer(opener: u8) -> Option<u8> {
    match opener {
        b'(' => Some(b')'),
        b'[' => Some(b']'),
        b'{' => Some(b'}'),
        _ => None,
    }
}

impl<'s> Punctuation<'s> {
    /// Reads `text`, which must start outside any string or comment.
    pub fn new(text: &'s str) -> Self {
        Self { text, at: 0, braces: Vec::new(), in_template: false, prose: Vec::new() }
    }

    /// Notes what `skip` steps over.
    fn skip<T>(&mut self, skip: impl FnOnce(&mut Self) -> T) -> T {
        let start = self.at;
        let result = skip(self);
        self.prose.push(start..self.at);
        result
    }

    fn rest(&self) -> &'s [u8] {
        self.text.as_bytes().get(self.at..).unwrap_or_default()
    }

    /// Moves past the closing `quote`, or to the end of the line if there is none.
    fn skip_string(&mut self, quote: u8) {
        while let Some(found) = memchr3(quote, b'\\', b'\n', self.rest()) {
            let is_escape = self.rest()[found] == b'\\';
            self.at += found + 1 + usize::from(is_escape);
            if !is_escape {
                return;
            }
        }
        self.at = self.text.len();
    }

    /// Moves past the end of a template, or past the `${` whose offset it returns.
    fn skip_template(&mut self) -> Option<usize> {
        while let Some(found) = memchr3(b'`', b'\\', b'$', self.rest()) {
            let rest = &self.rest()[found..];
            self.at += found + 1;
            match rest {
                [b'`', ..] => return None,
                [b'\\', ..] => self.at += 1,
                [b'$', b'{', ..] => {
                    self.at += 1;
                    return Some(self.at - 1);
                }
                _ => {}
            }
        }
        self.at = self.text.len();
        None
    }

    /// Moves past the comment or regular expression that the `/` at `slash` may open.
    fn skip_slash(&mut self, slash: usize) {
        let rest = self.rest();
        self.at += match rest.first() {
            Some(b'/') => memchr(b'\n', rest).unwrap_or(rest.len()),
            Some(b'*') => memmem::find(&rest[1..], b"*/").map_or(rest.len(), |end| end + 3),
            _ if expects_operand(&self.text[..slash]) => regex_length(rest),
            _ => 0,
        };
    }
}

impl Iterator for Punctuation<'_> {
    type Item = (usize, u8);

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            if std::mem::take(&mut self.in_template)
                && let Some(brace) = self.skip(Self::skip_template)
            {
                self.braces.push(true);
                return Some((brace, b'{'));
            }
            let at = self.at + self.rest().iter().position(|&byte| STOPS[usize::from(byte)])?;
            let byte = self.text.as_bytes()[at];
            self.at = at + 1;
            match byte {
                b'\'' | b'"' => self.skip(|this| this.skip_string(byte)),
                b'`' => self.in_template = true,
                b'/' => self.skip(|this| this.skip_slash(at)),
                _ => {
                    match byte {
                        b'{' => self.braces.push(false),
                        b'}' => self.in_template = self.braces.pop() == Some(true),
                        _ => {}
                    }
                    return Some((at, byte));
                }
            }
        }
    }
}

fn expects_operand(before: &str) -> bool {
    let before = before.trim_end();
    before.ends_with("=>")
        || before.ends_with(['(', '[', '{', ',', ';', ':', '=', '&', '|', '?', '!', '+'])
        || KEYWORDS_BEFORE_REGEX.contains(&last_word(before))
}

/// The bytes up to and with the `/` that ends a regular expression, or the rest of the line.
fn regex_length(rest: &[u8]) -> usize {
    let (mut in_class, mut escaped) = (false, false);
    let ends = |&byte: &u8| {
        match (std::mem::take(&mut escaped), byte) {
            (_, b'\n') => return true,
            (false, b'/') => return !in_class,
            (false, b'\\') => escaped = true,
            (false, b'[' | b']') => in_class = byte == b'[',
            _ => {}
        }
        false
    };
    rest.iter().position(ends).map_or(rest.len(), |end| end + 1)
}

/// Whether `c` can be part of an identifier.
pub fn is_name_char(c: char) -> bool {
    c.is_alphanumeric() || matches!(c, '_' | '$')
}

/// The identifier that `text` ends with.
pub fn last_word(text: &str) -> &str {
    &text[text.trim_end_matches(is_name_char).len()..]
}

/// The dotted name that `text` ends with.
pub fn last_chain(text: &str) -> &str {
    let near = behind(text);
    &near[near.trim_end_matches(|c| is_name_char(c) || c == '.').len()..]
}

/// The identifier that `text` starts with, and what follows it.
pub fn first_word(text: &str) -> (&str, &str) {
    text.split_at(text.find(|c| !is_name_char(c)).unwrap_or(text.len()))
}
