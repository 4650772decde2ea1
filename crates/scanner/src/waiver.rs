//! Finds the `subagent-gate: allow` comment that applies to a line.

use std::collections::HashSet;
use std::ops::RangeInclusive;

use crate::source::Lines;
use crate::tree::Node;
use crate::{Waiver, prefilter};

/// What a comment says to waive a finding.
pub const PHRASE: &str = "subagent-gate: allow";

/// The waiver comments of one file.
#[derive(Default)]
pub struct Waivers {
    /// Each with its line, in order.
    all: Vec<(usize, String)>,
    /// Lines that hold a comment and no code.
    comment_lines: HashSet<usize>,
}

impl Waivers {
    /// Reads the comments under `root`, which is the tree of `text`.
    pub fn new(root: Node<'_>, text: &str, lines: &Lines) -> Self {
        let mut waivers = Self::default();
        if !prefilter::any_of(text, &[PHRASE]) {
            return waivers;
        }
        for comment in root.subtree().filter(|node| node.is_comment()) {
            let start = comment.span().start;
            let before = text.get(..start).unwrap_or_default().trim_end_matches([' ', '\t']);
            let stands_alone = before.is_empty() || before.ends_with('\n');
            for (line, content) in (lines.of(start)..).zip(comment.text().lines()) {
                if stands_alone {
                    waivers.comment_lines.insert(line);
                }
                if prefilter::any_word(content, &[PHRASE]) {
                    waivers.all.push((line, content.trim().to_owned()));
                }
            }
        }
        waivers
    }

    /// The waivers on `lines`, or in the comments directly above them.
    pub fn covering(&self, lines: RangeInclusive<usize>) -> impl Iterator<Item = Waiver> {
        let (mut first, last) = lines.into_inner();
        while self.comment_lines.contains(&(first - 1)) {
            first -= 1;
        }
        let from_first = &self.all[self.all.partition_point(|(line, _)| *line < first)..];
        let covering = from_first.iter().take_while(move |(line, _)| *line <= last.max(first));
        covering.map(|(line, text)| Waiver { line: *line, text: text.clone(), new: false })
    }
}
