//! Chooses the statements that need not be parsed.

use std::ops::Range;

use super::layout::Line;
use super::{Cues, Ending, Structure};
use crate::prefilter::ahead;
use crate::source::overlap;
use crate::stub::{is_word_char, split_word};

/// Control flow may bind names or leave early, on behalf of the statements after it.
const CONTROL: &[&str] = &[
    "if", "unless", "guard", "for", "while", "until", "switch", "case", "try", "begin", "do",
    "with", "return",
];

/// Words that go on with the statement before them.
const CONTINUING: &[&str] = &[
    "else", "elif", "elsif", "except", "catch", "finally", "rescue", "ensure", "when", "then",
    "end", "fi", "done", "esac",
];

/// Groups that lie deeper are parsed whole.
const MAX_DEPTH: usize = 16;

/// The parts of a file that bear on no finding, in order. Each is a run of whole lines. Whatever
/// touches `keep` or stands next to it is left whole, unless it is a group.
pub fn folds(
    cues: &Cues<'_>,
    structure: &Structure,
    keep: Option<Range<usize>>,
) -> Vec<Range<usize>> {
    let Some(layout) = (!cues.is_everywhere).then(|| cues.layout()).flatten() else {
        return Vec::new();
    };
    let lines = &layout.lines[..];
    // Lines that one version of a file lacks may belong to the statement on either side of them.
    let near = keep.as_ref().map(|keep| {
        let before = lines[..lines.partition_point(|line| line.span.end <= keep.start)].last();
        let after = lines.get(lines.partition_point(|line| line.span.start < keep.end));
        before.map_or(0, |line| line.code.start)..after.map_or(usize::MAX, |line| line.code.end)
    });
    let mut folder = Folder { cues, structure, keep, near, folds: Vec::new() };
    folder.block(0, lines, 0);
    folder.folds
}

struct Folder<'f> {
    cues: &'f Cues<'f>,
    structure: &'f Structure,
    keep: Option<Range<usize>>,
    /// `keep`, with a line of code on each side.
    near: Option<Range<usize>>,
    folds: Vec<Range<usize>>,
}

impl<'f> Folder<'f> {
    /// Folds among the statements in `lines`. The comments above the first begin at `start`.
    fn block(&mut self, mut start: usize, mut lines: &[Line], depth: usize) {
        while !lines.is_empty() {
            let (head, length) = self.measure(lines);
            let (statement, rest) = lines.split_at(length);
            let span = start..statement[length - 1].span.end;
            start = span.end;
            lines = rest;
            if self.has_cue(&span) || self.near.as_ref().is_some_and(|near| overlap(near, &span)) {
                self.group(span.start, statement, head, depth);
            } else if self.stands_alone(statement, head) {
                self.fold(span);
            } else if !self.cues.source[span.start..statement[0].span.start].trim_ascii().is_empty()
            {
                self.fold(span.start..statement[0].span.start);
            }
        }
    }

    /// Folds inside a statement if it is a group. A change to its first lines concerns all that it
    /// holds.
    fn group(&mut self, start: usize, statement: &[Line], head: usize, depth: usize) -> Option<()> {
        let opening = self.code(&statement[head]).split(['(', '=', '{', '"', '\'']).next()?;
        words(opening).find(|word| self.structure.groups.contains(word))?;
        let body = self.body(statement, head).filter(|_| depth < MAX_DEPTH)?;
        let header = start..statement[body.start - 1].span.end;
        let code = statement[0].span.start..header.end;
        let is_marked = self.has_cue(&header);
        let is_changed = self.keep.as_ref().is_some_and(|keep| overlap(keep, &code));
        if is_changed || (is_marked && self.structure.marks_need_tests) {
            return None;
        }
        // Not every grammar allows a group with nothing in it.
        let first = if is_marked && !body.is_empty() {
            self.measure(&statement[body.clone()]).1
        } else {
            0
        };
        let rest = body.start + first..body.end;
        self.block(statement[rest.start - 1].span.end, &statement[rest], depth + 1);
        Some(())
    }

    /// Which of a statement's lines are those of its block.
    fn body(&self, statement: &[Line], head: usize) -> Option<Range<usize>> {
        let (first, last) = (&statement[head], statement.last()?);
        let is_braced = self.code(last).starts_with('}') && last.indent() <= first.indent();
        let start = (head + 1..statement.len()).find(|&index| {
            let line = &statement[index];
            if is_braced {
                return line.opener == last.opener;
            }
            line.opener == first.opener
                && line.indent() > first.indent()
                && !self.is_unfinished(&statement[index - 1])
        })?;
        let is_indented = self.structure.ending != Ending::Semicolon
            && (self.code(&statement[start - 1]).ends_with(':') || self.code(last) == "end");
        let is_closed = is_braced || self.code(last) == "end";
        (is_braced || is_indented).then_some(start..statement.len() - usize::from(is_closed))
    }

    /// For the statement that starts `lines`, the index of its first line after any annotations,
    /// and how many lines it has.
    fn measure(&self, lines: &[Line]) -> (usize, usize) {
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

    fn is_annotation(&self, line: &Line) -> bool {
        let code = self.code(line);
        code.starts_with('@')
            || code.starts_with("#[")
            || (code.starts_with('[') && self.structure.ending == Ending::Semicolon)
    }

    /// Whether `line` goes on with the statement that began at `head`.
    fn continues(&self, head: &Line, previous: &Line, line: &Line) -> bool {
        let (before, code) = (self.code(previous), self.code(line));
        if self.is_directive(head) {
            return false;
        }
        let is_open = match self.structure.ending {
            Ending::Semicolon => !before.ends_with([';', '}']),
            Ending::Line | Ending::Command => {
                (line.indent() > head.indent() && !self.is_directive(line))
                    || self.is_unfinished(previous)
                    || (before.ends_with(')') && CONTROL.contains(&first_word(self.code(head))))
                    || before.ends_with("else")
                    || code.starts_with(['(', '[', '`'])
            }
        };
        is_open
            || code.starts_with(['.', '{', '?', ':', ',', '&', '|', '-', '+', '*', '='])
            || CONTINUING.contains(&first_word(code))
    }

    fn is_unfinished(&self, line: &Line) -> bool {
        let code = self.code(line);
        code.ends_with([',', '\\', '=', '.', '+'])
            || ["&&", "||", "=>"].iter().any(|end| code.ends_with(end))
    }

    /// Whether this is a line such as `#if`, `#![cfg(unix)]` or `<?php`, which is complete as it stands.
    fn is_directive(&self, line: &Line) -> bool {
        let code = self.code(line);
        (code.starts_with('#') && !self.is_annotation(line)) || code.starts_with("<?")
    }

    /// Whether nothing in a statement bears on the code outside it.
    fn stands_alone(&self, statement: &[Line], head: usize) -> bool {
        let (first, last) = (&statement[head], &statement[statement.len() - 1]);
        let Structure { shared, names, ending, .. } = self.structure;
        let opening = self.code(first).split(['"', '\'', '`', '{', '|']).next().unwrap_or_default();
        let keyword = first_word(opening);
        // The first word is a use of the name, unless it is assigned to.
        let is_assigned = opening[keyword.len()..].trim_ascii_start().starts_with(['=', ',']);
        let is_defined = *ending == Ending::Command || is_assigned;
        let mut defined = words(opening).skip(usize::from(!is_defined));
        // Where a line break ends it, a statement of one line may be an assignment or open a block.
        let is_closed = *ending == Ending::Semicolon
            || last.indent() > first.indent()
            || last.opener != first.opener
            || self.code(last) == "end";
        is_closed
            && !CONTROL.contains(&keyword)
            && !shared.contains(&keyword)
            && !defined
                .any(|word| shared.contains(&word) || names.iter().any(|list| list.contains(&word)))
            && !statement.iter().any(|line| line.opener == first.opener && self.is_paired(line))
    }

    /// Whether this is a directive that means nothing without another, or that the file needs.
    fn is_paired(&self, line: &Line) -> bool {
        let name = self.code(line).trim_start_matches(['#', ' ', '\t']);
        self.is_directive(line)
            && !matches!(first_word(name), "define" | "undef" | "include" | "pragma" | "error")
    }

    fn has_cue(&self, span: &Range<usize>) -> bool {
        let offsets = &self.cues.offsets;
        offsets.get(offsets.partition_point(|&at| at < span.start)).is_some_and(|&at| at < span.end)
    }

    fn code(&self, line: &Line) -> &'f str {
        &self.cues.source[line.code.clone()]
    }

    /// The parser's cost grows with the number of folds, so neighbours become one.
    fn fold(&mut self, span: Range<usize>) {
        match self.folds.last_mut() {
            Some(last) if last.end == span.start => last.end = span.end,
            _ => self.folds.push(span),
        }
    }
}

fn words(code: &str) -> impl Iterator<Item = &str> {
    ahead(code).split(|c| !is_word_char(c)).filter(|word| !word.is_empty())
}

fn first_word(code: &str) -> &str {
    split_word(code).0
}
