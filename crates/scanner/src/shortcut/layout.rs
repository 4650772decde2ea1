//! Where a file's lines, brackets, comments and literals are.

use std::ops::Range;

use super::lexer::{Lexer, Token};
use super::{Ending, Structure};

/// What the lexer makes of a whole file.
#[derive(Default)]
pub struct Layout {
    /// The lines that hold code. A line break inside a comment or literal starts none.
    pub lines: Vec<Line>,
    /// The comments and literals in order, each without its first byte.
    prose: Vec<Range<usize>>,
    /// Each bracket, with the innermost one that is open after it.
    brackets: Vec<(usize, Option<usize>)>,
}

/// A line of code.
pub struct Line {
    /// Its bytes, with its line break and any comment.
    pub span: Range<usize>,
    /// Those from its first token to its last.
    pub code: Range<usize>,
    /// The innermost bracket that is open at its start.
    pub opener: Option<usize>,
}

impl Line {
    /// How far in its code starts.
    pub fn indent(&self) -> usize {
        self.code.start - self.span.start
    }
}

impl Layout {
    /// `None` if the brackets do not balance or a literal never ends, since `text` was then misread.
    pub fn read(text: &str, structure: &'static Structure) -> Option<Self> {
        let mut layout = Self::default();
        let mut open: Vec<usize> = Vec::new();
        let mut line = Line { span: 0..0, code: 0..0, opener: None };
        let mut comment = 0..0;
        let last_break = Token::Mark(text.len(), b'\n');
        for token in Lexer::new(text, &structure.lexicon).chain([last_break]) {
            match token {
                Token::Mark(_, b',') => {}
                Token::Mark(at, b'\n') => {
                    let next = text.len().min(at + 1);
                    let end =
                        if comment.end == at { comment.start.max(line.code.start) } else { at };
                    let code = text.get(line.code.start..end)?.trim_ascii_start();
                    let start = end - code.len();
                    if !code.is_empty() {
                        let code = start..start + code.trim_ascii_end().len();
                        layout.lines.push(Line { span: line.span.start..next, code, ..line });
                    }
                    line =
                        Line { span: next..next, code: next..next, opener: open.last().copied() };
                }
                Token::Mark(at, byte) => {
                    match (open.last().map(|&opener| text.as_bytes()[opener]), byte) {
                        (_, b'(' | b'[' | b'{') => open.push(at),
                        (Some(b'('), b')') | (Some(b'['), b']') | (Some(b'{'), b'}') => {
                            open.truncate(open.len() - 1)
                        }
                        (_, b')') if structure.ending == Ending::Command => continue,
                        _ => return None,
                    }
                    layout.brackets.push((at, open.last().copied()));
                }
                Token::Comment(span) => {
                    if text.get(line.code.start..span.start)?.trim_ascii_start().is_empty() {
                        line.code.start = span.end;
                    }
                    layout.prose.push(span.start + 1..span.end);
                    comment = span;
                }
                Token::Literal(span) => layout.prose.push(span.start + 1..span.end),
                Token::Unclosed => return None,
            }
        }
        open.is_empty().then_some(layout)
    }

    /// Whether the byte `at` is outside all comments and literals, or is the first of one.
    pub fn is_code(&self, at: usize) -> bool {
        let next = self.prose.partition_point(|range| range.end <= at);
        self.prose.get(next).is_none_or(|range| at < range.start)
    }

    /// The opening bracket around the byte `at`.
    pub fn opener(&self, at: usize) -> Option<usize> {
        let earlier = self.brackets.partition_point(|&(bracket, _)| bracket < at);
        self.brackets[..earlier].last()?.1
    }
}
