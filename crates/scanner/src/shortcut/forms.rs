//! The ways in which languages write comments and literals. A language lists those that it has.

use memchr::{memchr, memmem};

use crate::prefilter::{ahead, behind};
use crate::stub::is_word_char;

const KEYWORDS_BEFORE_OPERAND: &[&str] = &[
    "return", "typeof", "case", "of", "in", "else", "await", "yield", "void", "when", "if",
    "unless", "and", "or", "not",
];

/// One way to write text that is not code.
#[derive(Clone, Copy)]
pub enum Form {
    /// A comment from this mark to the end of the line.
    LineComment(&'static str),
    /// A `#` comment that must start a word, as in a shell.
    WordComment,
    /// A comment between these marks.
    BlockComment(&'static str, &'static str),
    /// `/* */`, which may hold more of the same.
    NestedComment,
    /// A line that starts with `#`, and goes on after a backslash.
    Directive,
    /// A string.
    Quoted(Quote),
    /// `'a'`, where a lone `'` is something else.
    Character,
    /// This byte, then a mark that stands for itself, as in Ruby's `?(`.
    Escape(u8),
    /// `/a/`, which is told from a division by a guess.
    Regex,
    /// A here-document that this operator opens.
    Heredoc(&'static str),
    /// This byte, letters and any delimiter, as in `%w(a)` and `~r/a/`.
    Sigil(u8),
    /// `#"a"#` with any number of `#`, after this prefix.
    Hashed(&'static str),
    /// C++'s `R"tag(a)tag"`.
    Tagged,
}

/// A kind of string.
#[derive(Clone, Copy)]
pub struct Quote {
    /// What stands at both ends.
    pub mark: &'static str,
    /// What must come just before it.
    pub prefix: &'static str,
    /// A backslash means nothing in it.
    pub is_raw: bool,
    /// It may hold a line break.
    pub is_multiline: bool,
    /// What opens code inside it, ending in a bracket. Empty if nothing does.
    pub interpolation: &'static str,
}

impl Quote {
    /// A string with escapes that ends with its line.
    pub const fn line(mark: &'static str) -> Self {
        Self { mark, prefix: "", is_raw: false, is_multiline: false, interpolation: "" }
    }

    /// A string with escapes and line breaks.
    pub const fn multiline(mark: &'static str) -> Self {
        Self { is_multiline: true, ..Self::line(mark) }
    }

    /// A string with line breaks and no escapes.
    pub const fn raw(prefix: &'static str, mark: &'static str) -> Self {
        Self { prefix, is_raw: true, ..Self::multiline(mark) }
    }

    /// The same, with code inside it after `interpolation`.
    pub const fn with(self, interpolation: &'static str) -> Self {
        Self { interpolation, ..self }
    }
}

/// What a form has found. A length that is `None` means that the end is missing.
pub enum Found<'s> {
    Comment(Option<usize>),
    Literal(Option<usize>),
    String(Quote),
    /// The length of the operator with its tag, and the tag.
    Heredoc(usize, &'s str),
}

impl Form {
    /// The byte at which the form is tried.
    pub const fn first_byte(self) -> u8 {
        match self {
            Self::LineComment(mark)
            | Self::BlockComment(mark, _)
            | Self::Heredoc(mark)
            | Self::Quoted(Quote { mark, .. }) => mark.as_bytes()[0],
            Self::Escape(byte) | Self::Sigil(byte) => byte,
            Self::WordComment | Self::Directive => b'#',
            Self::NestedComment | Self::Regex => b'/',
            Self::Character => b'\'',
            Self::Hashed(_) | Self::Tagged => b'"',
        }
    }

    /// Reads the form at the start of `rest`, which starts with its first byte.
    pub fn read<'s>(self, before: &str, rest: &'s str) -> Option<Found<'s>> {
        let through = |from: usize, end: &str| {
            memmem::find(&rest.as_bytes()[from..], end.as_bytes()).map(|at| from + at + end.len())
        };
        let line = || Found::Comment(Some(line_length(rest)));
        let follows_operand = || before.ends_with(|c| is_word_char(c) || ")]}\"'".contains(c));
        match self {
            // PHP opens an attribute with `#[`.
            Self::LineComment("#") if rest.starts_with("#[") && starts_line(before) => None,
            Self::LineComment(mark) => rest.starts_with(mark).then(line),
            Self::WordComment => {
                (before.is_empty() || before.ends_with([' ', '\t', '\n', ';'])).then(line)
            }
            Self::BlockComment(open, close) => {
                rest.starts_with(open).then(|| Found::Comment(through(open.len(), close)))
            }
            Self::NestedComment => rest.starts_with("/*").then(|| Found::Comment(nested(rest))),
            Self::Directive => starts_line(before).then(|| Found::Literal(Some(directive(rest)))),
            Self::Quoted(quote) => (rest.starts_with(quote.mark) && before.ends_with(quote.prefix))
                .then_some(Found::String(quote)),
            Self::Character => character(rest).map(|length| Found::Literal(Some(length))),
            Self::Escape(byte) => {
                let length = if byte != b'\\' && rest[1..].starts_with('\\') { 3 } else { 2 };
                let is_mark = rest.as_bytes().get(length - 1)?.is_ascii_punctuation();
                (is_mark && (byte == b'\\' || !follows_operand()))
                    .then_some(Found::Literal(Some(length)))
            }
            Self::Regex => expects_operand(before, rest).then(|| Found::Literal(Some(regex(rest)))),
            Self::Heredoc(operator) => heredoc(rest, operator).filter(|_| !before.ends_with('<')),
            Self::Sigil(_) => sigil(rest).filter(|_| !follows_operand()),
            Self::Hashed(prefix) => {
                let unhashed = before.trim_end_matches('#');
                let hashes = &before[unhashed.len()..];
                let is_triple = prefix.is_empty() && rest.starts_with("\"\"\"\n");
                let mark = if is_triple { "\"\"\"" } else { "\"" };
                (unhashed.ends_with(prefix) && prefix.len() + hashes.len() > 0)
                    .then(|| Found::Literal(through(mark.len(), &[mark, hashes].concat())))
            }
            Self::Tagged => {
                let (tag, _) =
                    before.ends_with('R').then(|| ahead(&rest[1..]).split_once('('))??;
                Some(Found::Literal(through(1, &format!("){tag}\""))))
            }
        }
    }
}

/// The bytes before the first line break.
pub fn line_length(text: &str) -> usize {
    memchr(b'\n', text.as_bytes()).unwrap_or(text.len())
}

fn starts_line(before: &str) -> bool {
    let before = before.trim_end_matches([' ', '\t']);
    before.is_empty() || before.ends_with('\n')
}

fn nested(comment: &str) -> Option<usize> {
    let (mut depth, mut at) = (1, 2);
    while depth > 0 {
        at += match comment.as_bytes().get(at..at + 2)? {
            pair @ (b"/*" | b"*/") => {
                depth += if pair == b"/*" { 1 } else { -1 };
                2
            }
            _ => 1,
        };
    }
    Some(at)
}

fn directive(text: &str) -> usize {
    let mut ends = memchr::memchr_iter(b'\n', text.as_bytes());
    ends.find(|&end| !text[..end].ends_with('\\')).unwrap_or(text.len())
}

fn character(text: &str) -> Option<usize> {
    let inside = match text[1..].chars().next()? {
        '\\' => 2 + text.as_bytes().get(3..)?.iter().take(10).position(|&byte| byte == b'\'')?,
        other => other.len_utf8(),
    };
    (text.as_bytes().get(1 + inside) == Some(&b'\'')).then_some(inside + 2)
}

/// Whether the `/` that starts `rest` stands where a value does.
fn expects_operand(before: &str, rest: &str) -> bool {
    let code = behind(before).trim_end();
    let word = &code[code.trim_end_matches(is_word_char).len()..];
    let is_argument =
        !word.is_empty() && before.ends_with(' ') && !rest[1..].starts_with([' ', '=', '>']);
    code.ends_with("=>")
        || code.ends_with(['(', '[', '{', ',', ';', ':', '=', '&', '|', '?', '!', '+', '~'])
        || KEYWORDS_BEFORE_OPERAND.contains(&word)
        || (is_argument && ahead(&rest[1..]).lines().next().is_some_and(|line| line.contains('/')))
}

/// The bytes up to and with the `/` that ends a regular expression, or the rest of the line.
fn regex(text: &str) -> usize {
    let (mut in_class, mut is_escaped) = (false, false);
    for (at, byte) in text.bytes().enumerate().skip(1) {
        match (std::mem::take(&mut is_escaped), byte) {
            (_, b'\n') => return at,
            (false, b'/') if !in_class => return at + 1,
            (false, b'\\') => is_escaped = true,
            (false, b'[' | b']') => in_class = byte == b'[',
            _ => {}
        }
    }
    text.len()
}

/// An `operator` that ends in a space may be followed by one, and then by any word.
fn heredoc<'s>(text: &'s str, operator: &str) -> Option<Found<'s>> {
    let after = text.strip_prefix(operator.trim_end())?;
    let unmarked = after.trim_start_matches(['~', '-']);
    let allows_space = operator.ends_with(' ');
    let word = if allows_space { unmarked.trim_start_matches([' ', '\\']) } else { unmarked };
    let (tag, length) = match word.chars().next()? {
        quote @ ('"' | '\'') => {
            ahead(&word[1..]).split_once(quote).map(|(tag, _)| (tag, tag.len() + 2))?
        }
        first
            if first.is_uppercase()
                || first == '_'
                || (first.is_alphabetic() && (allows_space || word.len() < after.len())) =>
        {
            let length = word.find(|c| !is_word_char(c)).unwrap_or(word.len());
            (&word[..length], length)
        }
        _ => return None,
    };
    Some(Found::Heredoc(text.len() - word.len() + length, tag))
}

fn sigil(text: &str) -> Option<Found<'static>> {
    let body = text[1..].trim_start_matches(|c: char| c.is_ascii_alphabetic());
    let start = text.len() - body.len();
    let is_ruby = text.starts_with('%');
    if (is_ruby && start > 2) || (!is_ruby && start == 1) {
        return None;
    }
    if let Some(mark) = ["\"\"\"", "'''"].into_iter().find(|mark| body.starts_with(mark)) {
        let end = memmem::find(&body.as_bytes()[3..], mark.as_bytes());
        return Some(Found::Literal(end.map(|end| start + end + 6)));
    }
    let open = *body.as_bytes().first()?;
    let close = b")]}>/|!\"'"[memchr(open, b"([{</|!\"'")?];
    let (mut depth, mut is_escaped) = (1, false);
    let end = body.bytes().skip(1).position(|byte| {
        match std::mem::take(&mut is_escaped) {
            true => {}
            false if byte == close => depth -= 1,
            false if byte == open && is_ruby => depth += 1,
            false => is_escaped = byte == b'\\',
        }
        depth == 0
    });
    Some(Found::Literal(end.map(|end| start + end + 2)))
}
