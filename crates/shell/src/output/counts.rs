//! The numbers in a summary line.

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Numbers {
    passed: Option<u64>,
    pub failed: Option<u64>,
    pub skipped: Option<u64>,
    /// Test files that failed, whether or not their tests ran.
    pub failed_files: Option<u64>,
    total: Option<u64>,
}

impl Numbers {
    /// Adds `value` to the count that a template calls `slot`.
    pub fn add(&mut self, slot: u8, value: u64) {
        let count = match slot {
            b'p' => &mut self.passed,
            b'f' => &mut self.failed,
            b's' => &mut self.skipped,
            b't' => &mut self.total,
            b'u' => &mut self.failed_files,
            _ => return,
        };
        *count = sum(*count, Some(value));
    }

    /// These counts, with the gaps filled from an earlier line of the same summary.
    pub fn or(self, earlier: Self) -> Self {
        Self {
            passed: self.passed.or(earlier.passed),
            failed: self.failed.or(earlier.failed),
            skipped: self.skipped.or(earlier.skipped),
            failed_files: self.failed_files.or(earlier.failed_files),
            total: self.total.or(earlier.total),
        }
    }

    pub fn all_passed(self) -> bool {
        self.passed == self.total && self.total != Some(0)
    }

    /// The tests that passed, as stated or as what is left of the total.
    pub fn passed(self) -> Option<u64> {
        let others = sum(self.failed, self.skipped).unwrap_or(0);
        self.passed.or(self.total.map(|total| total.saturating_sub(others)))
    }
}

/// The sum of two counts, of which either may be missing.
pub(super) fn sum(a: Option<u64>, b: Option<u64>) -> Option<u64> {
    a.zip(b).map(|(a, b)| a.saturating_add(b)).or(a).or(b)
}

/// The number at the start of `text`, and what follows it.
pub(super) fn number(text: &[u8]) -> Option<(u64, &[u8])> {
    let (digits, rest) = text.split_at(text.iter().take_while(|b| b.is_ascii_digit()).count());
    let step = |value: u64, digit: &u8| value.checked_mul(10)?.checked_add(u64::from(digit - b'0'));
    digits.first()?;
    Some((digits.iter().try_fold(0, step)?, rest))
}

/// Reads a list of labelled numbers into `counts`, and returns what follows it.
///
/// The first label must be a known one. Later ones may be a plugin's own, such as `2 rerun`.
pub(super) fn tally<'a>(text: &'a [u8], counts: &mut Numbers) -> Option<&'a [u8]> {
    let (label, value, mut rest) = item(text)?;
    counts.add(slot(label)?, value);
    while let Some((label, value, after)) = separator(rest).and_then(item) {
        if let Some(slot) = slot(label) {
            counts.add(slot, value);
        }
        rest = after;
    }
    Some(rest)
}

/// Reads `3 passed` or `Passed: 3`.
fn item(text: &[u8]) -> Option<(&[u8], u64, &[u8])> {
    if let Some((value, rest)) = number(text) {
        let (label, rest) = label(rest.strip_prefix(b" ")?)?;
        return Some((label, value, rest));
    }
    let (label, rest) = label(text)?;
    let (value, rest) =
        number(rest.strip_prefix(b":").or(rest.strip_prefix(b"="))?.trim_ascii_start())?;
    Some((label, value, rest))
}

fn label(text: &[u8]) -> Option<(&[u8], &[u8])> {
    #[rustfmt::skip]
    const PHRASES: [&[u8]; 12] = [
        b"filtered out", b"timed out", b"exec failed", b"expected failures", b"expected fail",
        b"unexpected successes", b"subtests passed", b"PHPUnit Deprecations", b"PHPUnit Warnings",
        b"PHPUnit Notices", b"error occurred", b"errors occurred",
    ];
    let length = match PHRASES.iter().find(|phrase| text.starts_with(phrase)) {
        Some(phrase) => phrase.len(),
        None => text.iter().take_while(|b| b.is_ascii_alphabetic()).count(),
    };
    (length > 0).then(|| text.split_at(length))
}

/// Skips the punctuation between two items, and a remark such as `(1 flaky)` before it.
fn separator(text: &[u8]) -> Option<&[u8]> {
    let mut rest = text.trim_ascii_start();
    if rest.starts_with(b"(") {
        rest = rest[memchr::memchr(b')', rest)? + 1..].trim_ascii_start();
    }
    matches!(rest, [b',' | b';' | b'|', ..]).then(|| rest[1..].trim_ascii_start())
}

#[rustfmt::skip]
fn slot(label: &[u8]) -> Option<u8> {
    Some(match label {
        b"passed" | b"Passed" | b"succeeded" | b"xpassed" | b"risky" => b'p',
        b"failed" | b"Failed" | b"failure" | b"failures" | b"Failures" | b"error" | b"errors"
        | b"Errors" | b"invalid" | b"timed out" | b"exec failed" | b"unexpected successes" => b'f',
        b"skipped" | b"Skipped" | b"skips" | b"pending" | b"ignored" | b"todo" | b"excluded"
        | b"Incomplete" | b"incomplete" | b"todos" => b's',
        // RSpec's errors "outside of examples", as when a file does not load.
        b"error occurred" | b"errors occurred" => b'u',
        b"total" | b"Total" | b"test" | b"tests" | b"doctest" | b"doctests" | b"property"
        | b"properties" => b't',
        b"deselected" | b"warning" | b"warnings" | b"Warnings" | b"xfailed" | b"expected failures"
        | b"expected fail" | b"deprecated" | b"Deprecations" | b"Notices" | b"Risky"
        | b"PHPUnit Deprecations" | b"PHPUnit Warnings" | b"PHPUnit Notices" | b"notice"
        | b"notices" => b'n',
        _ => return None,
    })
}
