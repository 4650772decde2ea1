//! The small pattern language in which summary lines are written down.
//!
//! A template matches from the start of a line, in one pass and without backtracking:
//!
//! | Piece | Matches |
//! |---|---|
//! | space | one or more spaces or tabs |
//! | `%p` `%f` `%s` `%t` | a number of passed, failed, skipped or all tests |
//! | `%u` | a number of test files that failed |
//! | `%F` `%T` | as `%*`, and the text is the name of a file or a test |
//! | `%n` | a number, perhaps with a fraction, that says nothing about tests |
//! | `%c` | a tally such as `1 failed, 2 passed` or `Failures: 1, Skipped: 3` |
//! | `%w` | one word |
//! | `%*` | anything, up to the first place where the next literal text stands |
//! | `%%` | a percent sign |
//! | `?` | makes the character before it optional |
//! | `$` | the end of the line |

use super::counts::{Numbers, number, tally};

/// What a template picked out of a line.
#[derive(Default)]
pub(super) struct Captures<'a> {
    pub numbers: Numbers,
    pub file: Option<&'a [u8]>,
    pub test: Option<&'a [u8]>,
}

/// What `template` picks out of `line`, if that fits it.
pub(super) fn fit<'a>(template: &[u8], mut line: &'a [u8]) -> Option<Captures<'a>> {
    let mut found = Captures::default();
    let mut template = template;
    loop {
        (template, line) = match template {
            [] => return Some(found),
            [b'$'] => return line.is_empty().then_some(found),
            [b' ', rest @ ..] => (
                rest,
                line.first()
                    .filter(|b| b.is_ascii_whitespace())
                    .map(|_| line.trim_ascii_start())?,
            ),
            [b'%', b'%', rest @ ..] => (rest, line.strip_prefix(b"%")?),
            [b'%', b'c', rest @ ..] => (rest, tally(line, &mut found.numbers)?),
            [b'%', b'n', rest @ ..] => {
                (rest, skip_some(line, |b| b.is_ascii_digit() || b == b'.')?)
            }
            [b'%', b'w', rest @ ..] => (rest, skip_some(line, |b| !b.is_ascii_whitespace())?),
            [b'%', slot @ (b'*' | b'F' | b'T'), rest @ ..] => {
                let literal = rest.split(|b| matches!(b, b'%' | b'$')).next()?;
                let after = after(line, literal, rest.get(literal.len()) == Some(&b'$'))?;
                let text = Some(line[..line.len() - after.len() - literal.len()].trim_ascii());
                match slot {
                    b'F' => found.file = text,
                    b'T' => found.test = text,
                    _ => {}
                }
                (&rest[literal.len()..], after)
            }
            [b'%', slot, rest @ ..] => {
                let (value, after) = number(line)?;
                found.numbers.add(*slot, value);
                (rest, after)
            }
            [byte, b'?', rest @ ..] => (rest, line.strip_prefix(&[*byte]).unwrap_or(line)),
            [byte, rest @ ..] => (rest, line.strip_prefix(&[*byte])?),
        };
    }
}

/// Whether `line` fits one of `templates`.
pub(super) fn fits_any(templates: &[&str], line: &[u8]) -> bool {
    templates.iter().any(|template| fit(template.as_bytes(), line).is_some())
}

/// What follows `literal` in `line`. One that must end the line is looked for only there.
fn after<'a>(line: &'a [u8], literal: &[u8], at_end: bool) -> Option<&'a [u8]> {
    if at_end {
        return line.ends_with(literal).then_some(&[]);
    }
    let start = memchr::memmem::find(line, literal)?;
    Some(&line[start + literal.len()..])
}

/// What follows one or more bytes for which `skips` holds.
fn skip_some(line: &[u8], skips: impl Fn(u8) -> bool) -> Option<&[u8]> {
    let count = line.iter().take_while(|byte| skips(**byte)).count();
    (count > 0).then(|| &line[count..])
}

/// Up to eight bytes of the plain text with which a template starts. Most lines differ from them,
/// which costs far less to see than [`fit`] does.
#[derive(Clone, Copy)]
pub(super) struct Start {
    bytes: u64,
    mask: u64,
}

impl Start {
    pub const fn of(template: &[u8]) -> Self {
        let (mut start, mut at) = (Self { bytes: 0, mask: 0 }, 0);
        while at < 8
            && at + 1 < template.len()
            && !matches!([template[at], template[at + 1]], [b'%' | b' ' | b'$', _] | [_, b'?'])
        {
            start.bytes |= (template[at] as u64) << (8 * at);
            start.mask |= 0xff << (8 * at);
            at += 1;
        }
        start
    }

    /// The first bytes of `line`, as [`Self::fits`] takes them.
    pub fn head(line: &[u8]) -> u64 {
        line.iter().take(8).rev().fold(0, |head, byte| head << 8 | u64::from(*byte))
    }

    pub fn fits(self, head: u64) -> bool {
        head & self.mask == self.bytes
    }
}

/// Whether a line that starts with `byte` can fit `template`, which starts with text or a number.
pub(super) const fn can_start(template: &[u8], byte: u8) -> bool {
    match template {
        [b'%', ..] => byte.is_ascii_digit(),
        [first, ..] => *first == byte,
        [] => false,
    }
}
