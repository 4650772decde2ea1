//! Chooses the parts of a file that need not be parsed.
//!
//! A test file with one skip is mostly other tests. Nothing in a function's body bears on code
//! outside it, so where a body holds no candidate the parser is shown `{}` instead. A test, group or
//! hook with no candidate is left out altogether, and so are the statements after a body's last candidate.
//! Where a comparison wants the tests listed, their calls stay and only their bodies go.

use std::ops::Range;

use super::candidates::Candidates;
use super::lexer::{closer, last_chain, last_word};
use crate::source::overlap;
use crate::waiver;
use crate::walk::Role;

/// Words before parentheses that are followed by a statement, not by a function's body.
const STATEMENTS: &[&str] = &["if", "for", "await", "while", "switch", "catch", "with"];

/// Each fold slows the parser down, so a listed test's body is folded only if it makes up at least
/// this share of its file.
const MIN_SHARE: usize = 2000;

/// See [`crate::language::Folds`].
pub fn find(source: &str, keep: Option<Range<usize>>) -> Option<Vec<Range<usize>>> {
    let candidates = &Candidates::find(source);
    if candidates.is_empty() && keep.is_none() {
        return None;
    }
    let mut folder = FoldFinder {
        source,
        candidates,
        keep,
        folds: Vec::new(),
        stack: Vec::new(),
        after_keyword: false,
    };
    if !candidates.is_everywhere
        && let Some(layout) = candidates.layout(source)
    {
        layout.brackets().for_each(|at| folder.read(at));
    }
    Some(folder.folds)
}

struct FoldFinder<'s> {
    source: &'s str,
    candidates: &'s Candidates<'s>,
    keep: Option<Range<usize>>,
    folds: Vec<Range<usize>>,
    stack: Vec<Open>,
    /// Whether the last parentheses to close were those of an `if` or the like.
    after_keyword: bool,
}

/// A bracket that is not closed yet.
struct Open {
    /// For a call, where its name starts.
    start: usize,
    at: usize,
    closer: u8,
    shape: Shape,
    /// How many folds there were before it.
    folds: usize,
    /// In a body, where the statements start that so far hold nothing that must be parsed.
    tail: Option<usize>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Shape {
    Body,
    /// A call that declares something, and whether it starts a statement of a group or the file.
    Declaration(Role, bool),
    Other,
}

impl FoldFinder<'_> {
    /// Takes in one bracket.
    fn read(&mut self, at: usize) {
        let byte = self.source.as_bytes()[at];
        if let Some(closer) = closer(byte) {
            let (start, shape) = self.shape(at, byte);
            self.stack.push(Open { start, at, closer, shape, folds: self.folds.len(), tail: None });
        } else if let Some(open) = self.stack.pop() {
            self.close(&open, at);
            if byte == b')' && self.ends_statement(at) && !self.after_keyword {
                self.start_tail(at + 1);
            }
        }
    }

    fn shape(&self, at: usize, opener: u8) -> (usize, Shape) {
        let before = &self.source[..at];
        if opener == b'{' {
            let before = before.trim_end();
            let is_body = before.ends_with("=>") || (before.ends_with(')') && !self.after_keyword);
            return (at, if is_body { Shape::Body } else { Shape::Other });
        }
        let name = if opener == b'(' { last_chain(before) } else { "" };
        let start = at - name.len();
        let Some(role) = name.split('.').map_while(|link| self.candidates.role_of(link)).last()
        else {
            return (at, Shape::Other);
        };
        let in_group = matches!(
            self.stack[..],
            [] | [
                ..,
                Open { shape: Shape::Declaration(Role::Group, _), .. },
                Open { shape: Shape::Body, .. }
            ]
        );
        let earlier = self.source[..start].trim_end();
        let starts_statement =
            earlier.ends_with([';', '{', '}']) || (earlier.ends_with(')') && !self.after_keyword);
        (start, Shape::Declaration(role, in_group && starts_statement))
    }

    fn close(&mut self, open: &Open, at: usize) {
        if open.closer == b')' {
            self.after_keyword = STATEMENTS.contains(&last_word(self.source[..open.at].trim_end()));
        }
        match open.shape {
            Shape::Body if !self.matters(open.at..at + 1) => self.fold(open.at + 1..at),
            Shape::Body if self.is_plain_test(open.at..at + 1) => self.fold(open.at + 1..at),
            // A candidate on the brace means a possible stub, and judging that needs every
            // statement.
            Shape::Body if !self.candidates.any_in(&(open.at..open.at + 1)) => {
                if let Some(tail) = open.tail.filter(|&tail| !self.matters(tail..at + 1)) {
                    self.fold(tail..at);
                }
            }
            Shape::Declaration(_, true)
                if !self.matters(open.start..at + 1) && self.ends_statement(at) =>
            {
                self.fold(open.start..at + 1);
            }
            // What is marked is parsed whole: a syntax error in a test makes it a note, and a
            // comparison asks which tests a group holds.
            Shape::Declaration(role, _)
                if self.candidates.any_in(&(open.start..open.at))
                    && (role == Role::Test || self.is_kept(&(open.start..at))) =>
            {
                self.folds.truncate(open.folds);
            }
            _ => {}
        }
    }

    /// Notes that a statement ends at `end`, but for any semicolon.
    fn start_tail(&mut self, end: usize) {
        let Some(mut open) = self.stack.pop() else { return };
        if open.shape == Shape::Body && open.tail.is_none_or(|tail| self.matters(tail..end)) {
            open.tail = Some(end);
        }
        self.stack.push(open);
    }

    fn ends_statement(&self, parenthesis: usize) -> bool {
        let after = &self.source[parenthesis + 1..];
        let next = after.trim_start();
        after.starts_with(';')
            || (after.starts_with('\n')
                && next.starts_with(|c: char| c.is_alphabetic() || c == '}'))
    }

    /// Whether a `body` that has just closed is a kept test's, and adds nothing to its outline.
    fn is_plain_test(&self, body: Range<usize>) -> bool {
        matches!(self.stack.last(), Some(Open { shape: Shape::Declaration(Role::Test, _), .. }))
            && self.is_kept(&(body.start + 1..body.end - 1))
            && body.len() * MIN_SHARE > self.source.len()
            && !self.candidates.any_in(&body)
            && !self.candidates.declares_in(&body)
            && !self.source[body].contains(waiver::PHRASE)
    }

    fn matters(&self, span: Range<usize>) -> bool {
        self.candidates.any_in(&span) || self.is_kept(&span)
    }

    fn is_kept(&self, span: &Range<usize>) -> bool {
        self.keep.as_ref().is_some_and(|keep| overlap(keep, span))
    }

    /// Folds `span`, in place of the folds inside it.
    fn fold(&mut self, mut span: Range<usize>) {
        while let Some(inner) = self.folds.pop_if(|fold| fold.end > span.start) {
            span.start = span.start.min(inner.start);
        }
        // The parser's cost grows with the number of folds, so neighbours become one.
        let is_blank = |gap: &str| gap.trim_start_matches(';').trim_start().is_empty();
        match self.folds.last_mut() {
            Some(last) if is_blank(&self.source[last.end..span.start]) => last.end = span.end,
            _ => self.folds.push(span),
        }
    }
}
