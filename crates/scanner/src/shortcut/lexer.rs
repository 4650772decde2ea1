//! Finds the brackets, commas and line breaks of any language, stepping over its comments and
//! literals. Some of that is guesswork, so callers must allow for nonsense.

use std::ops::Range;

use super::forms::{Form, Found, Quote, line_length};
use crate::stub::is_word_char;

/// How one language writes its comments and literals.
pub struct Lexicon {
    /// The first that fits is taken.
    forms: &'static [Form],
    /// The bytes at which the lexer has something to do.
    stops: [bool; 256],
}

impl Lexicon {
    /// A longer form must be listed before one that it starts with.
    pub const fn new(forms: &'static [Form]) -> Self {
        let mut stops = [false; 256];
        let (mut bytes, mut rest) = (b"()[]{},\n".as_slice(), forms);
        while let [byte, later @ ..] = bytes {
            stops[*byte as usize] = true;
            bytes = later;
        }
        while let [form, later @ ..] = rest {
            stops[form.first_byte() as usize] = true;
            rest = later;
        }
        Self { forms, stops }
    }
}

/// Something that the lexer has come to.
pub enum Token {
    /// A bracket, comma or line break at this offset. Code inside a string has brackets too.
    Mark(usize, u8),
    Comment(Range<usize>),
    /// A literal, or the part of one between pieces of code.
    Literal(Range<usize>),
    /// A comment or literal that never ends.
    Unclosed,
}

/// The tokens of one text.
pub struct Lexer<'s> {
    text: &'s str,
    lexicon: &'static Lexicon,
    at: usize,
    depth: usize,
    /// The strings around the code being read, each with the depth of brackets at which it goes on.
    strings: Vec<(usize, Quote)>,
    /// The string that goes on at `at`.
    resumed: Option<Quote>,
    /// The tags of the here-documents that start on the next line.
    heredocs: Vec<&'s str>,
}

impl<'s> Lexer<'s> {
    /// Reads `text`, which must start outside any comment or literal.
    pub fn new(text: &'s str, lexicon: &'static Lexicon) -> Self {
        let (strings, heredocs) = (Vec::new(), Vec::new());
        Self { text, lexicon, at: 0, depth: 0, strings, resumed: None, heredocs }
    }

    /// Only the brackets and commas, with their offsets.
    pub fn punctuation(self) -> impl Iterator<Item = (usize, u8)> {
        self.filter_map(|token| match token {
            Token::Mark(at, byte) if byte != b'\n' => Some((at, byte)),
            _ => None,
        })
    }

    fn mark(&mut self, at: usize, byte: u8) -> Token {
        match byte {
            b'(' | b'[' | b'{' => self.depth += 1,
            b')' | b']' | b'}' => {
                self.depth = self.depth.saturating_sub(1);
                let depth = self.depth;
                self.resumed = self.strings.pop_if(|(outer, _)| *outer == depth).map(|it| it.1);
            }
            _ => {}
        }
        Token::Mark(at, byte)
    }

    fn form(&mut self, at: usize, byte: u8) -> Option<Token> {
        let (before, rest) = self.text.split_at(at);
        let mut forms = self.lexicon.forms.iter().filter(|form| form.first_byte() == byte);
        Some(match forms.find_map(|form| form.read(before, rest))? {
            Found::Comment(length) => self.take(at, length, Token::Comment),
            Found::Literal(length) => self.take(at, length, Token::Literal),
            Found::String(quote) => self.string(at, at + quote.mark.len(), quote),
            Found::Heredoc(length, tag) => {
                self.heredocs.push(tag);
                self.take(at, Some(length), Token::Literal)
            }
        })
    }

    fn take(
        &mut self,
        start: usize,
        length: Option<usize>,
        token: fn(Range<usize>) -> Token,
    ) -> Token {
        self.at = length.map_or(self.text.len(), |length| start + length);
        length.map_or(Token::Unclosed, |_| token(start..self.at))
    }

    /// Reads on from `at` to the end of a string, or to the bracket that opens code inside it.
    fn string(&mut self, start: usize, mut at: usize, quote: Quote) -> Token {
        let (bytes, mark) = (self.text.as_bytes(), quote.mark.as_bytes());
        let code = quote.interpolation.as_bytes();
        let opens_code = *code.first().unwrap_or(&mark[0]);
        let is_stop =
            |&byte: &u8| byte == mark[0] || byte == opens_code || matches!(byte, b'\\' | b'\n');
        let end = loop {
            let Some(found) = bytes.get(at..).and_then(|rest| rest.iter().position(is_stop)) else {
                break None;
            };
            at += found;
            let rest = &bytes[at..];
            if rest.starts_with(mark) {
                // A raw string holds its own mark by doubling it, or by ending in more of it.
                if !quote.is_raw || rest.get(mark.len()) != Some(&mark[0]) {
                    break Some(at + mark.len());
                }
                at += usize::from(mark.len() == 1);
            } else if !code.is_empty() && rest.starts_with(code) {
                self.strings.push((self.depth, quote));
                break Some(at + code.len() - 1);
            } else if rest[0] == b'\n' && !quote.is_multiline {
                break Some(at);
            } else if rest[0] == b'\\' && !quote.is_raw {
                at += 1;
            }
            at += 1;
        };
        self.take(start, end.map(|end| end - start), Token::Literal)
    }

    /// Reads the first waiting here-document, from the line break at `start` to the end of its tag.
    fn heredoc(&mut self, start: usize) -> Token {
        let tag = self.heredocs.remove(0);
        let mut end = start;
        while let Some(rest) = self.text.get(end + 1..) {
            let line = &rest[..line_length(rest)];
            end += 1 + line.len();
            // In PHP the statement goes on after the tag.
            let after = line.trim_start().strip_prefix(tag);
            if let Some(after) =
                after.filter(|it| it.is_empty() || it.starts_with([';', ',', ')', ']']))
                && !after.contains(is_word_char)
            {
                return self.take(start, Some(end - after.len() - start), Token::Literal);
            }
        }
        self.take(start, None, Token::Literal)
    }
}

impl Iterator for Lexer<'_> {
    type Item = Token;

    #[inline]
    fn next(&mut self) -> Option<Token> {
        if let Some(quote) = self.resumed.take() {
            return Some(self.string(self.at - 1, self.at, quote));
        }
        loop {
            let rest = self.text.as_bytes().get(self.at..)?;
            let found = rest.iter().position(|&byte| self.lexicon.stops[usize::from(byte)])?;
            let (at, byte) = (self.at + found, rest[found]);
            self.at = at + 1;
            match byte {
                b'\n' if !self.heredocs.is_empty() => return Some(self.heredoc(at)),
                b'(' | b'[' | b'{' | b')' | b']' | b'}' | b',' | b'\n' => {
                    return Some(self.mark(at, byte));
                }
                _ => {}
            }
            if let Some(token) = self.form(at, byte) {
                return Some(token);
            }
        }
    }
}
