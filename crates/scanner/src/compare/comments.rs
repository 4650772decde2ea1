//! Finds code that a change has turned into a comment.

use std::ops::Range;

use crate::assertions::tokens::compact;

/// The comments of a text that stand on lines of their own, joined without their layout.
pub struct Comments {
    joined: String,
    lines: Vec<Line>,
}

struct Line {
    /// Where it starts in `joined`.
    start: usize,
    /// Its bytes in the text.
    span: Range<usize>,
}

impl Comments {
    /// Reads the bytes `within` of `text`, in a language whose comments start with `opener`.
    pub fn new(text: &str, within: Range<usize>, opener: &str) -> Self {
        let mut comments = Self { joined: String::new(), lines: Vec::new() };
        let (mut start, mut in_block) = (within.start, false);
        for raw in text[within].split_inclusive('\n') {
            let (line, indent) = (raw.trim(), raw.len() - raw.trim_start().len());
            in_block |= opener == "//" && line.starts_with("/*");
            if in_block || line.starts_with(opener) {
                let span = start + indent..start + indent + line.len();
                comments.lines.push(Line { start: comments.joined.len(), span });
                comments.joined += &bare(line);
            }
            in_block &= !line.contains("*/");
            start += raw.len();
        }
        comments
    }

    /// The line on which `code` starts, if these comments hold it and the `earlier` ones did not.
    pub fn newly_hold(&self, code: &str, earlier: &Self) -> Option<Range<usize>> {
        let code: String = code.lines().map(bare).collect();
        self.holding(&code).nth(earlier.holding(&code).count()).map(|line| line.span.clone())
    }

    /// The lines on which `code` stands as a statement. A sentence that quotes it is no such line,
    /// so only a label, as in `TODO: code`, may come before it.
    fn holding(&self, code: &str) -> impl Iterator<Item = &Line> {
        let index_of = |at: usize| self.lines.partition_point(|it| it.start <= at).checked_sub(1);
        self.joined.match_indices(code).filter_map(move |(at, _)| {
            let (line, end) = (&self.lines[index_of(at)?], at + code.len());
            let next = self.lines.get(index_of(end.checked_sub(1)?)? + 1);
            let head = &self.joined[line.start..at];
            let tail = &self.joined[end..next.map_or(self.joined.len(), |it| it.start)];
            let is_label = head.is_empty() || head.ends_with(':');
            // What may follow is a comment, or the block of an `if` or a `with`.
            let is_whole = tail.is_empty() || tail.starts_with(['/', '#', '*', ')', '{', ':']);
            (is_label && is_whole).then_some(line)
        })
    }
}

/// A line in compact form, without the marks that open a comment.
fn bare(line: &str) -> String {
    compact(line).trim_start_matches(['/', '#', '*']).to_owned()
}
