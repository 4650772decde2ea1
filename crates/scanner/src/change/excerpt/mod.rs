//! Makes a file that parses out of a few hunks, for when the file itself is not at hand.
//!
//! A hunk starts and ends anywhere. So the tail of an earlier block is dropped, the blocks around
//! the hunk are opened with stand-in lines, and what is still open at its end is closed. Both
//! sides get the same treatment, so whatever that does to a test cancels out in the comparison.

mod blocks;
mod dialect;

use std::ops::Range;

use dialect::{Dialect, UNSEEN};

use crate::Kind;
use crate::change::Located;

/// A run of lines before and after a change.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Hunk<'a> {
    /// The line that git repeats after the `@@`, usually the start of the enclosing function.
    pub heading: &'a str,
    pub old: Lines<'a>,
    pub new: Lines<'a>,
}

/// One side of a hunk.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Lines<'a> {
    /// How many lines of the file come before these.
    pub offset: usize,
    /// Without line ends.
    pub lines: Vec<&'a str>,
}

/// Maps the lines of a pair of excerpts to those of the real file.
pub struct LineMap {
    /// The true number of each line on each side, or 0 for a stand-in.
    old: Vec<usize>,
    new: Vec<usize>,
    /// Some hunk takes out more lines than it puts in.
    shrinks: bool,
}

/// One side of a file, as far as its hunks show it.
#[derive(Default)]
struct Excerpt {
    text: String,
    line_numbers: Vec<usize>,
}

/// The old and the new text of the file at `path`.
pub fn pair(path: &str, hunks: &[Hunk<'_>]) -> (String, String, LineMap) {
    let dialect = Dialect::of(path);
    let (mut before, mut after) = (Excerpt::default(), Excerpt::default());
    let shows_preamble =
        |hunk: &Hunk<'_>| hunk.new.lines.iter().any(|it| it.contains(dialect.preamble));
    if !hunks.first().is_some_and(shows_preamble) {
        before.stand_in(dialect.preamble);
        after.stand_in(dialect.preamble);
    }
    for hunk in hunks {
        let (old, new) = (&hunk.old.lines, &hunk.new.lines);
        let shared = old.iter().zip(new).take_while(|(old, new)| old == new).count();
        let strays = blocks::scan(dialect, &new[..shared]).strays;
        let start = strays.last().map_or(0, |stray| stray.line + 1);
        let opening = dialect.missing_opening(&new[start..], new.get(shared).copied());
        let ends = old[shared..].iter().rev().zip(new[shared..].iter().rev());
        let shared_end = ends.take_while(|(old, new)| old == new).count();
        let cut = blocks::unfinished(dialect, &new[start..]).min(shared_end);
        before.add(dialect, [hunk.heading, opening], &hunk.old, start..old.len() - cut);
        after.add(dialect, [hunk.heading, opening], &hunk.new, start..new.len() - cut);
    }
    let shrinks = hunks.iter().any(|hunk| hunk.new.lines.len() < hunk.old.lines.len());
    (
        before.text,
        after.text,
        LineMap { old: before.line_numbers, new: after.line_numbers, shrinks },
    )
}

impl Excerpt {
    /// Adds these lines of `side`, with stand-in lines around them. The hunk's `heading` may serve
    /// as one of those, and `opening` goes directly before the lines.
    fn add(
        &mut self,
        dialect: &Dialect,
        [heading, opening]: [&str; 2],
        side: &Lines<'_>,
        Range { start, end }: Range<usize>,
    ) {
        let lines = &side.lines[start..end];
        let mut filled = lines.iter().filter(|line| !line.trim().is_empty());
        let Some(first) = filled.next() else { return };
        let last = filled.next_back().unwrap_or(first);
        let after_branch = start > 0 && blocks::opens_branch(side.lines[start - 1]);
        let mut around = dialect.blocks_around(heading, lines, indent(first), after_branch);
        for block in &around {
            self.stand_in(&block.opening);
        }

        let lines = [&[opening], lines].concat();
        let scan = blocks::scan(dialect, &lines);
        let mut strays = scan.strays.iter().peekable();
        for (index, line) in lines.iter().enumerate() {
            let mut kept = *line;
            while let Some(stray) = strays.next_if(|stray| stray.line == index) {
                kept = line[stray.end..].trim_start_matches([';', ',']);
                while let Some(block) = around.pop_if(|block| block.depth >= indent(line).len()) {
                    self.stand_in(&block.closing);
                }
            }
            let number = if index == 0 { 0 } else { side.offset + start + index };
            self.push(&[kept, dialect.line_ending(kept)].concat(), number);
        }

        self.stand_in(&dialect.completion(last, scan.open.last().copied()));
        self.stand_in(&dialect.missing_closing(&lines));
        // On one line, since Go would end the statement between a closing brace and bracket.
        self.stand_in(&blocks::closing(&scan.open));
        for block in around.iter().rev() {
            self.stand_in(&block.closing);
        }
    }

    fn stand_in(&mut self, text: &str) {
        text.lines().for_each(|line| self.push(line, 0));
    }

    fn push(&mut self, line: &str, number: usize) {
        self.text.extend([line, "\n"]);
        self.line_numbers.push(number);
    }
}

impl LineMap {
    /// A finding in an excerpt as it is in the true file, unless it is only about a stand-in.
    pub fn restore(&self, mut located: Located) -> Option<Located> {
        let finding = &mut located.finding;
        let numbers = if finding.kind == Kind::Removed { &self.old } else { &self.new };
        finding.line = *numbers.get(finding.line.checked_sub(1)?).filter(|number| **number > 0)?;
        let unnamed = finding.test.to_ascii_lowercase().contains(UNSEEN);
        match finding.kind {
            Kind::Stub | Kind::Removed if unnamed => return None,
            // Without its body, a renamed test cannot be told from a removed one.
            Kind::Removed if !self.shrinks => return None,
            _ if unnamed => finding.test.clear(),
            _ => {}
        }
        Some(located)
    }
}

fn indent(line: &str) -> &str {
    &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
}
