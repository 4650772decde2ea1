//! Chooses the statements that need not be parsed.

use std::ops::Range;

use super::layout::Line;
use super::statements::{Statements, first_word, is_control};
use super::{Cues, Ending, Structure};
use crate::language::Language;
use crate::prefilter::{ahead, any_word};
use crate::source::overlap;
use crate::stub::{is_logging, is_word_char, may_start_stub};
use crate::tree::Node;

/// Blocks that lie deeper are parsed whole.
const MAX_DEPTH: usize = 16;

/// The parts of a file that bear on no finding, in order. Each is a run of whole lines. Whatever
/// touches `keep` or stands next to it is left whole, unless it is a group. So is, where there is
/// a `keep`, every test with a cue, since a comparison reads its assertions.
pub fn folds(
    cues: &Cues<'_>,
    language: &Language,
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
    let text = Statements { source: cues.source, ending: language.structure.ending };
    let mut folder = Folder { cues, language, text, keep, near, folds: Vec::new() };
    folder.block(0, lines, 0, Nesting::default());
    folder.folds
}

/// Whether a wrong fold may be the cause of a syntax error under `root`. It is not, where the error
/// lies well inside a node that holds no fold: the grammar then fails on the code as it is written.
pub fn may_cause_error(folds: &[Range<usize>], root: Node<'_>) -> bool {
    let is_whole = |span: Range<usize>| {
        let next = folds.partition_point(|fold| fold.end <= span.start);
        folds.get(next).is_none_or(|fold| fold.start >= span.end)
    };
    let is_enclosed = |error: Node<'_>| {
        let Range { start, end } = error.span();
        let around = error.ancestors().find(|it| it.span().start < start && end < it.span().end);
        around.is_some_and(|it| it != root && it.kind() != "ERROR" && is_whole(it.span()))
    };
    let is_error = |node: &Node<'_>| {
        node.kind() == "ERROR" || (node.has_error() && !node.tokens().any(Node::has_error))
    };
    let is_broken = || root.has_error() && !root.subtree().filter(is_error).all(is_enclosed);
    // Ruby's grammar takes an `end` too many for a name.
    let has_stray_end = || root.children().any(|node| node.text() == "end");
    !folds.is_empty() && (has_stray_end() || is_broken())
}

struct Folder<'f> {
    cues: &'f Cues<'f>,
    language: &'f Language,
    text: Statements<'f>,
    keep: Option<Range<usize>>,
    /// `keep`, with a line of code on each side.
    near: Option<Range<usize>>,
    folds: Vec<Range<usize>>,
}

/// What lies around some statements.
#[derive(Clone, Copy, Default)]
struct Nesting {
    depth: usize,
    in_function: bool,
}

impl Folder<'_> {
    /// Folds among the statements in `lines`, but for those in the first `kept` lines. The comments
    /// above the first begin at `start`.
    fn block(&mut self, mut start: usize, lines: &[Line], kept: usize, nesting: Nesting) {
        let source = self.cues.source;
        let mut next = 0;
        while next < lines.len() {
            let (head, length) = self.text.measure(&lines[next..]);
            let statement = &lines[next..next + length];
            let span = start..statement[length - 1].span.end;
            start = span.end;
            next += length;
            if self.has_cue(&span) || self.near.as_ref().is_some_and(|near| overlap(near, &span)) {
                self.inside(span.start, statement, head, nesting);
            } else if next > kept
                && self.stands_alone(statement, head)
                && !(nesting.in_function && self.bears_on_function(statement))
            {
                self.fold(span);
            } else if !source[span.start..statement[0].span.start].trim_ascii().is_empty() {
                self.fold(span.start..statement[0].span.start);
            }
        }
    }

    /// Folds inside a statement that has a block.
    fn inside(
        &mut self,
        start: usize,
        statement: &[Line],
        head: usize,
        around: Nesting,
    ) -> Option<()> {
        let opening = self.text.code(&statement[head]).split(['(', '=', '{', '"', '\'']).next()?;
        let is_group = words(opening).any(|word| self.structure().groups.contains(&word));
        // A macro's block need not consist of statements.
        let is_function = !is_group && !opening.contains('!') && !words(opening).any(is_control);
        if around.depth == MAX_DEPTH || !(is_group || (is_function && self.keep.is_none())) {
            return None;
        }
        let body = self.text.body(statement, head)?;
        let kept = match is_group {
            true => self.kept_of_group(start, statement, &body)?,
            false => self.kept_of_function(&statement[body.clone()])?,
        };
        let nesting =
            Nesting { depth: around.depth + 1, in_function: around.in_function || is_function };
        self.block(statement[body.start - 1].span.end, &statement[body], kept, nesting);
        Some(())
    }

    /// How many lines at the start of a group's body must be parsed. `None` stands for all: a change
    /// to the group's own lines concerns all that it holds.
    fn kept_of_group(
        &self,
        start: usize,
        statement: &[Line],
        body: &Range<usize>,
    ) -> Option<usize> {
        let header = statement[0].span.start..statement[body.start - 1].span.end;
        let footer = statement[body.end - 1].span.end..statement.last()?.span.end;
        let is_marked = self.has_cue(&(start..header.end)) || self.has_cue(&footer);
        let is_changed = self.keep.as_ref().is_some_and(|keep| {
            overlap(keep, &header) || (body.end + 1 < statement.len() && overlap(keep, &footer))
        });
        if is_changed || (is_marked && self.structure().marks_need_tests) {
            return None;
        }
        // Not every grammar allows a group with nothing in it.
        let needs_one = is_marked && !body.is_empty();
        Some(if needs_one { self.text.measure(&statement[body.clone()]).1 } else { 0 })
    }

    /// The same for a test or another function: the lines up to the end of the first statement that
    /// does some work, unless that may be a stub's. With an `#if`, that statement may not be built.
    fn kept_of_function(&self, body: &[Line]) -> Option<usize> {
        if body.iter().any(|line| self.text.is_paired(line)) {
            return None;
        }
        let mut kept = 0;
        loop {
            let first = body.get(kept)?;
            kept += self.text.measure(&body[kept..]).1;
            let (code, last) = (self.text.code(first), self.text.code(&body[kept - 1]));
            let may_be_block = last.ends_with('}') && !is_control(first_word(code));
            let is_filler = self.language.syntax.fillers.iter().any(|it| code.starts_with(it));
            if code.starts_with(|c| is_word_char(c) || c == '$')
                && !code[first_word(code).len()..].starts_with(['"', '\''])
                && !(may_be_block || is_filler || is_logging(code))
            {
                return (!may_start_stub(&self.cues.source[first.code.start..])).then_some(kept);
            }
        }
    }

    /// Whether nothing in a statement bears on the code outside it.
    fn stands_alone(&self, statement: &[Line], head: usize) -> bool {
        let first = &statement[head];
        let Structure { shared, names, ending, .. } = self.structure();
        let code = self.text.code(first);
        let opening = code.split(['"', '\'', '`', '{', '|']).next().unwrap_or_default();
        let keyword = first_word(opening);
        // The first word is a use of the name, unless it is assigned to.
        let is_assigned = opening[keyword.len()..].trim_ascii_start().starts_with(['=', ',']);
        let is_defined = *ending == Ending::Command || is_assigned;
        let mut defined = words(opening).skip(usize::from(!is_defined));
        self.text.is_closed(statement, head)
            && !is_control(keyword)
            && !shared.contains(&keyword)
            && !defined
                .any(|word| shared.contains(&word) || names.iter().any(|list| list.contains(&word)))
            && !statement.iter().any(|it| it.opener == first.opener && self.text.is_paired(it))
    }

    /// Whether a statement may leave its function before a skip, or give a marker's name a meaning
    /// of its own. The languages that need semicolons look up no local names.
    fn bears_on_function(&self, statement: &[Line]) -> bool {
        let span = statement[0].code.start..statement[statement.len() - 1].code.end;
        let may_bind = self.structure().ending != Ending::Semicolon;
        (may_bind && !self.text.starts_call(&statement[0]))
            || any_word(&self.cues.source[span], self.language.syntax.exits)
    }

    fn has_cue(&self, span: &Range<usize>) -> bool {
        let offsets = &self.cues.offsets;
        offsets.get(offsets.partition_point(|&at| at < span.start)).is_some_and(|&at| at < span.end)
    }

    fn structure(&self) -> &'static Structure {
        self.language.structure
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
