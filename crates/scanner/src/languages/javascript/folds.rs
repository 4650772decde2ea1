//! Chooses the function bodies that need not be parsed.
//!
//! A test file with one skip is mostly the bodies of other tests. Nothing in such a body bears on
//! code outside it, so where it holds no cue the parser can be shown `{}` instead.

use std::ops::Range;

use super::cues::Cues;
use super::lexer::{Punctuation, closer, last_word};

/// Words before parentheses that are followed by a block other than a function's body.
const STATEMENTS: &[&str] = &["if", "for", "await", "while", "switch", "catch", "with"];

/// A bracket that is not closed yet.
struct Open {
    at: usize,
    closer: u8,
    is_body: bool,
    /// How many folds there were before it.
    folds: usize,
}

/// See [`crate::language::Folds`].
pub fn find(source: &str, keep: Option<Range<usize>>) -> Vec<Range<usize>> {
    let cues = Cues::find(source);
    if cues.is_everywhere {
        return Vec::new();
    }
    let matters = |span: Range<usize>| {
        cues.any_in(&span)
            || keep.as_ref().is_some_and(|keep| keep.start < span.end && span.start < keep.end)
    };
    let mut folds = Vec::new();
    let mut stack: Vec<Open> = Vec::new();
    let mut last_parenthesis = 0;
    for (at, byte) in Punctuation::new(source) {
        match closer(byte) {
            Some(closer) => {
                let is_body = byte == b'{' && opens_body(source, at, last_parenthesis);
                stack.push(Open { at, closer, is_body, folds: folds.len() });
            }
            None if byte == b',' => {}
            None => {
                let Some(open) = stack.pop().filter(|open| open.closer == byte) else {
                    return Vec::new();
                };
                if byte == b')' {
                    last_parenthesis = open.at;
                    // A marked test is parsed whole, since a syntax error in it makes it a note.
                    if folds.len() > open.folds && is_marked_test(source, open.at, &cues) {
                        folds.truncate(open.folds);
                    }
                } else if open.is_body && !matters(open.at..at + 1) {
                    folds.truncate(open.folds);
                    folds.push(open.at + 1..at);
                }
            }
        }
    }
    if stack.is_empty() { folds } else { Vec::new() }
}

fn opens_body(source: &str, brace: usize, last_parenthesis: usize) -> bool {
    let before = source[..brace].trim_end();
    let name = last_word(source[..last_parenthesis].trim_end());
    before.ends_with("=>") || (before.ends_with(')') && !STATEMENTS.contains(&name))
}

/// Whether the call whose arguments open at `parenthesis` has a cue in its name and is no group.
fn is_marked_test(source: &str, parenthesis: usize, cues: &Cues) -> bool {
    let is_in_name = |c: char| c.is_alphanumeric() || c == '.';
    let start = source[..parenthesis].trim_end_matches(is_in_name).len();
    let name = &source[start..parenthesis];
    cues.any_in(&(start..parenthesis))
        && !["describe", "suite", "context"].iter().any(|group| name.contains(group))
}
