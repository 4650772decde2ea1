//! Makes a file that parses out of a few hunks, for when the file itself is not at hand.
//!
//! A hunk starts and ends anywhere. So the tail of an earlier block is dropped, the blocks around
//! the hunk are opened with stand-in lines, and what is still open at its end is closed. Both
//! sides get the same treatment, so whatever that does to a test cancels out in the comparison.

mod blocks;
mod dialect;

use dialect::{Dialect, UNSEEN};
use gate_scanner::Kind;

use crate::Located;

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

/// One side of a file, as far as its hunks show it.
#[derive(Default)]
pub struct Excerpt {
    pub text: String,
    /// The true number of each line, or 0 for a stand-in.
    pub line_numbers: Vec<usize>,
}

impl Excerpt {
    /// The old and the new side of the file at `path`.
    pub fn pair(path: &str, hunks: &[Hunk<'_>]) -> (Self, Self) {
        let dialect = Dialect::of(path);
        let mut pair = (Self::default(), Self::default());
        for (excerpt, first) in [
            (&mut pair.0, hunks.first().map(|hunk| &hunk.old)),
            (&mut pair.1, hunks.first().map(|hunk| &hunk.new)),
        ] {
            if !first.is_some_and(|side| side.lines.iter().any(|l| l.contains(dialect.preamble))) {
                excerpt.stand_in(dialect.preamble);
            }
        }
        for hunk in hunks {
            let (old, new) = (&hunk.old.lines, &hunk.new.lines);
            let shared = old.iter().zip(new).take_while(|(old, new)| old == new).count();
            let strays = blocks::scan(dialect, &new[..shared]).strays;
            let start = strays.last().map_or(0, |stray| stray.line + 1);
            pair.0.add(dialect, hunk.heading, &hunk.old, start);
            pair.1.add(dialect, hunk.heading, &hunk.new, start);
        }
        pair
    }

    /// Adds `side` from its line `start` on, with stand-ins around it.
    fn add(&mut self, dialect: &Dialect, heading: &str, side: &Lines<'_>, start: usize) {
        let lines = &side.lines[start..];
        let mut filled = lines.iter().filter(|line| !line.trim().is_empty());
        let Some(first) = filled.next() else { return };
        let last = filled.next_back().unwrap_or(first);
        let after_branch = start > 0 && blocks::opens_branch(side.lines[start - 1]);
        let mut around = dialect.blocks_around(heading, lines, indent(first), after_branch);
        for block in &around {
            self.stand_in(&block.opening);
        }

        let scan = blocks::scan(dialect, lines);
        let mut strays = scan.strays.iter().peekable();
        for (index, line) in lines.iter().enumerate() {
            let mut kept = *line;
            while let Some(stray) = strays.next_if(|stray| stray.line == index) {
                kept = line[stray.end..].trim_start_matches([';', ',']);
                while let Some(block) = around.pop_if(|block| block.depth >= indent(line).len()) {
                    self.stand_in(&block.closing);
                }
            }
            self.push(kept, side.offset + start + index + 1);
        }

        self.stand_in(&dialect.completion(last, scan.open.last().copied()));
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

/// A finding in an excerpt as it is in the true file, unless it is only about a stand-in.
pub fn restore(mut located: Located, line_numbers: &[usize]) -> Option<Located> {
    let finding = &mut located.finding;
    let unnamed = finding.test.to_ascii_lowercase().contains(UNSEEN);
    let onwards = line_numbers.get(finding.line.saturating_sub(1)..).unwrap_or_default();
    let is_real = onwards.first().is_some_and(|number| *number > 0);
    match finding.kind {
        Kind::Stub | Kind::Removed if unnamed => return None,
        Kind::Removed => {}
        _ if !is_real => return None,
        _ if unnamed => finding.test.clear(),
        _ => {}
    }
    let nearest = onwards.iter().chain(line_numbers.iter().rev()).find(|number| **number > 0);
    finding.line = nearest.copied().unwrap_or(1);
    Some(located)
}

fn indent(line: &str) -> &str {
    &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
}
