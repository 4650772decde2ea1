//! The small pattern language in which summary lines are written down.
//!
//! A template matches from the start of a line, in one pass and without backtracking:
//!
//! | Piece | Matches |
//! |---|---|
//! | space | one or more spaces or tabs |
//! | `%p` `%f` `%s` `%t` | a number of passed, failed, skipped or all tests |
//! | `%n` | a number, perhaps with a fraction, that says nothing about tests |
//! | `%c` | a tally such as `1 failed, 2 passed` or `Failures: 1, Skipped: 3` |
//! | `%w` | one word |
//! | `%*` | anything, up to the first place where the next literal text stands |
//! | `%%` | a percent sign |
//! | `?` | makes the character before it optional |
//! | `$` | the end of the line |

use super::counts::{Counts, number, tally};

/// The counts in `line`, if it fits `template`.
pub(super) fn fit(template: &[u8], mut line: &[u8]) -> Option<Counts> {
    let mut counts = Counts::default();
    let mut template = template;
    loop {
        (template, line) = match template {
            [] => return Some(counts),
            [b'$'] => return line.is_empty().then_some(counts),
            [b' ', rest @ ..] => (
                rest,
                line.first()
                    .filter(|b| b.is_ascii_whitespace())
                    .map(|_| line.trim_ascii_start())?,
            ),
            [b'%', b'%', rest @ ..] => (rest, line.strip_prefix(b"%")?),
            [b'%', b'c', rest @ ..] => (rest, tally(line, &mut counts)?),
            [b'%', b'n', rest @ ..] => {
                (rest, skip_some(line, |b| b.is_ascii_digit() || b == b'.')?)
            }
            [b'%', b'w', rest @ ..] => (rest, skip_some(line, |b| !b.is_ascii_whitespace())?),
            [b'%', b'*', rest @ ..] => {
                let literal = rest.split(|b| matches!(b, b'%' | b'$')).next()?;
                (
                    &rest[literal.len()..],
                    after(line, literal, rest.get(literal.len()) == Some(&b'$'))?,
                )
            }
            [b'%', slot, rest @ ..] => {
                let (value, after) = number(line)?;
                counts.add(*slot, value);
                (rest, after)
            }
            [byte, b'?', rest @ ..] => (rest, line.strip_prefix(&[*byte]).unwrap_or(line)),
            [byte, rest @ ..] => (rest, line.strip_prefix(&[*byte])?),
        };
    }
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

/// Whether `line` differs from the plain text with which `template` starts. Most lines do, and
/// this costs far less than [`fit`].
pub(super) fn starts_otherwise(template: &[u8], line: &[u8]) -> bool {
    let is_plain = |pair: &[u8]| !matches!(pair, [b'%' | b' ' | b'$', _] | [_, b'?']);
    template
        .windows(2)
        .take_while(|pair| is_plain(pair))
        .zip(line)
        .any(|(pair, byte)| pair[0] != *byte)
}

/// Whether a line that starts with `byte` can fit `template`, which starts with text or a number.
pub(super) const fn can_start(template: &[u8], byte: u8) -> bool {
    match template {
        [b'%', ..] => byte.is_ascii_digit(),
        [first, ..] => *first == byte,
        [] => false,
    }
}
