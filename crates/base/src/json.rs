//! Makes JSON as JavaScript and editors write it acceptable to `serde_json`.

use std::borrow::Cow;

/// Drops a leading BOM and turns each lone surrogate escape into `\ufffd`.
///
/// JavaScript emits lone surrogates when it cuts a string inside an emoji. Replacements have the
/// same length, so positions in error messages stay right.
pub fn mend(bytes: &[u8]) -> Cow<'_, [u8]> {
    let bytes = bytes.strip_prefix(b"\xEF\xBB\xBF").unwrap_or(bytes);
    let mut mended = Cow::Borrowed(bytes);
    let mut at = 0;
    while let Some(found) = bytes.get(at..).and_then(|rest| memchr::memchr(b'\\', rest)) {
        at += found;
        at += match (escape_at(bytes, at), escape_at(bytes, at + 6)) {
            (Some(0xD800..=0xDBFF), Some(0xDC00..=0xDFFF)) => 12,
            (Some(0xD800..=0xDFFF), _) => {
                mended.to_mut()[at..at + 6].copy_from_slice(br"\ufffd");
                6
            }
            _ => 2,
        };
    }
    mended
}

fn escape_at(bytes: &[u8], at: usize) -> Option<u16> {
    let digits = bytes.get(at..at + 6)?.strip_prefix(br"\u")?;
    u16::from_str_radix(str::from_utf8(digits).ok()?, 16).ok()
}

#[cfg(test)]
mod tests {
    use super::mend;

    #[test]
    fn only_lone_surrogates_and_a_bom_change() {
        for (input, expected) in [
            ("\u{feff}{}", "{}"),
            (r"a\ud83d", r"a\ufffd"),
            (r"\ude00\ud83d!", r"\ufffd\ufffd!"),
            (r"\ud83d\ud83d\ude00", r"\ufffd\ud83d\ude00"),
            (r"\\ud83d", r"\\ud83d"),
            (r"\u00e9\", r"\u00e9\"),
        ] {
            assert_eq!(mend(input.as_bytes()), expected.as_bytes(), "{input}");
        }
    }
}
