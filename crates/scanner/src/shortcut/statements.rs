//! Groups a file's lines into statements, by their brackets, endings and indentation.

use std::ops::Range;

use super::Ending;
use super::layout::Line;
use crate::stub::split_word;

const CONTROL: &[&str] = &[
    "if", "unless", "guard", "for", "foreach", "while", "until", "switch", "case", "try", "begin",
    "do", "with", "return",
];

/// Words that go on with the statement before them.
const CONTINUING: &[&str] = &[
    "else", "elif", "elsif", "except", "catch", "finally", "rescue", "ensure", "when", "then",
    "end", "fi", "done", "esac",
];

/// Alone on a line, these head a part of a class, at any indentation.
const VISIBILITIES: &[&str] = &["private", "protected", "public"];

/// A text, as far as its statements go.
pub struct Statements<'s> {
    pub source: &'s str,
    pub ending: Ending,
}

impl<'s> Statements<'s> {
    /// For the statement that starts `lines`, the index of its first line after any annotations,
    /// and how many lines it has.
    pub fn measure(&self, lines: &[Line]) -> (usize, usize) {
        let mut head = 0;
        for (index, line) in lines.iter().enumerate().skip(1) {
            if line.opener != lines[0].opener {
                continue;
            }
            let previous = &lines[index - 1];
            if self.is_annotation(&lines[head]) && !self.code(previous).ends_with(['}', ';']) {
                head = if self.code(line).starts_with('{') { head } else { index };
            } else if !self.continues(&lines[head], previous, line) {
                return (head, index);
            }
        }
        (head, lines.len())
    }

    /// Which of a statement's lines are those of its block.
    pub fn body(&self, statement: &[Line], head: usize) -> Option<Range<usize>> {
        let (first, last) = (&statement[head], statement.last()?);
        let inside = head + 1..statement.len();
        let up_to = |end: usize| {
            let start = inside.clone().find(|&at| statement[at].opener == statement[end].opener);
            Some(start?..end)
        };
        if self.code(last).starts_with('}') && last.indent() <= first.indent() {
            return up_to(statement.len() - 1);
        }
        // With each argument on a line of its own, a closure ends before its call does.
        if self.code(first).ends_with('(') && self.code(last).starts_with(')') {
            let is_argument = |at: usize| {
                let code = self.code(&statement[at]);
                statement[at].opener == last.opener
                    && [") {", "async {", "=> {"].iter().any(|end| code.ends_with(end))
            };
            let start = inside.clone().find(|&at| is_argument(at))? + 1;
            let after = (start..statement.len()).find(|&at| statement[at].opener == last.opener)?;
            return self.code(&statement[after - 1]).starts_with('}').then_some(start..after - 1);
        }
        let start = inside.clone().find(|&at| {
            let line = &statement[at];
            line.opener == first.opener
                && line.indent() > first.indent()
                && !self.is_unfinished(&statement[at - 1])
        })?;
        let is_ended = self.code(last) == "end";
        let is_indented = is_ended || self.code(&statement[start - 1]).ends_with(':');
        (self.ending != Ending::Semicolon && is_indented)
            .then_some(start..statement.len() - usize::from(is_ended))
    }

    /// Whether a statement is plainly complete. Where a line break ends it, one of a single line may
    /// be an assignment or open a block, unless it is a call.
    pub fn is_closed(&self, statement: &[Line], head: usize) -> bool {
        let (first, last) = (&statement[head], &statement[statement.len() - 1]);
        let is_call = self.ending == Ending::Line
            && statement.len() == 1
            && self.starts_call(first)
            && self.code(first).ends_with([')', '}', ';']);
        let code = self.code(first);
        let needs_end = (code.starts_with("def ") || code.ends_with(" do") || code.ends_with('|'))
            && !statement.iter().any(|line| self.code(line).ends_with(':'));
        is_call
            || self.ending == Ending::Semicolon
            || (last.indent() > first.indent() && !needs_end)
            || last.opener != first.opener
            || self.code(last) == "end"
    }

    /// Whether a line starts with a name that is called or given a block, and assigns nothing.
    pub fn starts_call(&self, line: &Line) -> bool {
        let code = self.code(line);
        let (callee, rest) = split_word(code.strip_prefix("await ").unwrap_or(code));
        let is_called = rest.starts_with(['(', '.'])
            || [" {", " \"", " '"].iter().any(|start| rest.starts_with(start));
        !callee.is_empty() && is_called && !code.contains(" = ")
    }

    /// Whether this is a directive that means nothing without another, or that the file needs.
    pub fn is_paired(&self, line: &Line) -> bool {
        let name = self.code(line).trim_start_matches(['#', ' ', '\t']);
        self.is_directive(line)
            && !matches!(first_word(name), "define" | "undef" | "include" | "pragma" | "error")
    }

    /// A line without its indentation and its last comment.
    pub fn code(&self, line: &Line) -> &'s str {
        &self.source[line.code.clone()]
    }

    fn is_annotation(&self, line: &Line) -> bool {
        let code = self.code(line);
        code.starts_with('@')
            || code.starts_with("#[")
            || (code.starts_with('[') && self.ending == Ending::Semicolon)
    }

    /// Whether `line` goes on with the statement that began at `head`.
    fn continues(&self, head: &Line, previous: &Line, line: &Line) -> bool {
        let (before, code) = (self.code(previous), self.code(line));
        if self.is_directive(head) {
            return false;
        }
        let is_open = match self.ending {
            Ending::Semicolon => !before.ends_with([';', '}']),
            _ if VISIBILITIES.contains(&self.code(head)) && line.indent() > head.indent() => false,
            _ if VISIBILITIES.contains(&code) => {
                previous.indent() > head.indent() && line.indent() >= head.indent()
            }
            Ending::Line | Ending::Command => {
                (line.indent() > head.indent() && !self.is_directive(line))
                    || self.is_unfinished(previous)
                    || (before.ends_with(')')
                        && is_control(first_word(self.code(head)))
                        && !self.is_annotation(line))
                    || before.ends_with("else")
                    || code.starts_with(['(', '[', '`'])
            }
        };
        let is_annotated = self.is_annotation(previous) && previous.indent() == line.indent();
        is_open
            || (is_annotated && !before.ends_with(['}', ';']))
            || code.starts_with(['.', '{', '?', ':', ',', '&', '|', '-', '+', '*', '='])
            || CONTINUING.contains(&first_word(code))
    }

    fn is_unfinished(&self, line: &Line) -> bool {
        let code = self.code(line);
        (code.ends_with([',', '\\', '=', '.', '+']) && !code.ends_with("..."))
            || ["&&", "||", "=>"].iter().any(|end| code.ends_with(end))
    }

    /// Whether this is a line such as `#if`, `#![cfg(unix)]` or `<?php`, which is complete as it stands.
    fn is_directive(&self, line: &Line) -> bool {
        let code = self.code(line);
        (code.starts_with('#') && !self.is_annotation(line)) || code.starts_with("<?")
    }
}

/// Whether `word` opens control flow, which may bind names or leave early on behalf of the
/// statements after it.
pub fn is_control(word: &str) -> bool {
    CONTROL.contains(&word)
}

/// The name that `code` starts with, or nothing.
pub fn first_word(code: &str) -> &str {
    split_word(code).0
}
