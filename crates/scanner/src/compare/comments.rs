//! Finds code that a change has turned into a comment.

use std::ops::Range;

use crate::assertions::tokens::compact;

/// The comments of a text that stand on lines of their own, joined without their layout.
pub struct Comments {
    joined: String,
    /// For each line, where it starts in `joined`, and its bytes in the text.
    lines: Vec<(usize, Range<usize>)>,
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
                comments
                    .lines
                    .push((comments.joined.len(), start + indent..start + indent + line.len()));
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
        let (at, _) =
            self.joined.match_indices(&code).nth(earlier.joined.matches(&code).count())?;
        let line = self.lines.partition_point(|(start, _)| *start <= at).checked_sub(1)?;
        Some(self.lines[line].1.clone())
    }
}

/// A line in compact form, without the marks that open a comment.
fn bare(line: &str) -> String {
    compact(line).trim_start_matches(['/', '#', '*']).to_owned()
}
