//! Matching words and phrases in plain text, without a regular expression.
//!
//! Phrases are written in lower case. A space in one also matches `_`, `-`, `/` and `&`, so
//! "needs context" finds `NEEDS_CONTEXT`.

/// The text after `phrase`, if `text` opens with the whole of it in any letter case.
pub(crate) fn strip<'a>(text: &'a str, phrase: &str) -> Option<&'a str> {
    // Most comparisons end within a few letters of ASCII, which need no decoding.
    let is_same = |(a, b): &(u8, u8)| a.is_ascii_alphabetic() && a.eq_ignore_ascii_case(b);
    let same = phrase.bytes().zip(text.bytes()).take_while(is_same).count();
    if phrase.as_bytes().get(same).is_some_and(u8::is_ascii_lowercase)
        && text.as_bytes().get(same).is_none_or(u8::is_ascii)
    {
        return None;
    }
    let mut rest = &text[same..];
    for wanted in phrase[same..].chars() {
        if is_joiner(wanted) {
            let after = rest.trim_start_matches(is_joiner);
            rest = (after.len() < rest.len()).then_some(after)?;
        } else {
            let found = rest.chars().next().filter(|found| lower(*found) == lower(wanted))?;
            rest = &rest[found.len_utf8()..];
        }
    }
    (!(phrase.ends_with(is_letter) && rest.starts_with(is_letter))).then_some(rest)
}

/// The text after the longest of `phrases` that opens it.
pub(crate) fn strip_any<'a>(text: &'a str, phrases: &[&str]) -> Option<&'a str> {
    let first = lower(text.chars().next()?).encode_utf8(&mut [0; 4]).as_bytes()[0];
    phrases
        .iter()
        .filter(|phrase| phrase.as_bytes().first() == Some(&first))
        .filter_map(|phrase| strip(text, phrase))
        .min_by_key(|rest| rest.len())
}

/// Whether the first word of `text` begins one of `phrases`.
pub(crate) fn opens_with(text: &str, phrases: &[&str]) -> bool {
    strip_any(from_first_word(text), phrases).is_some()
}

/// Whether one of `phrases` stands anywhere in `text`.
pub(crate) fn mentions(text: &str, phrases: &[&str]) -> bool {
    tails(text).any(|tail| strip_any(tail, phrases).is_some())
}

/// Whether `text` holds nothing but `phrases`, numbers and punctuation.
pub(crate) fn only(text: &str, phrases: &[&str]) -> bool {
    let mut rest = text;
    loop {
        rest = rest.trim_start_matches(|c: char| !c.is_alphabetic());
        match strip_any(rest, phrases) {
            Some(after) => rest = after,
            None => return rest.is_empty(),
        }
    }
}

/// `text` from the start of each of its words.
pub(crate) fn tails(text: &str) -> impl Iterator<Item = &str> {
    let mut rest = text;
    std::iter::from_fn(move || {
        let word = from_first_word(rest);
        let ascii = word.bytes().take_while(u8::is_ascii_alphanumeric).count();
        rest = &word[ascii..];
        if rest.as_bytes().first().is_some_and(|byte| !byte.is_ascii()) {
            rest = rest.trim_start_matches(is_letter);
        }
        // In a script without spaces, each character may start a word.
        if rest.len() == word.len() {
            rest = &word[word.chars().next()?.len_utf8()..];
        }
        Some(word)
    })
}

/// `text` without the punctuation, emoji and spaces before its first word.
pub(crate) fn from_first_word(text: &str) -> &str {
    let is_gap = |byte: &u8| byte.is_ascii() && !byte.is_ascii_alphanumeric();
    let rest = &text[text.bytes().take_while(is_gap).count()..];
    if rest.as_bytes().first().is_none_or(u8::is_ascii) {
        return rest;
    }
    rest.trim_start_matches(|c: char| !c.is_alphanumeric())
}

/// What precedes `rest`, which must be the end of `text`.
pub(crate) fn before<'a>(text: &'a str, rest: &str) -> &'a str {
    &text[..text.len() - rest.len()]
}

/// At most the first `bytes` of `text`.
pub(crate) fn head(text: &str, bytes: usize) -> &str {
    &text[..text.floor_char_boundary(bytes)]
}

/// At most the last `bytes` of `text`.
pub(crate) fn tail(text: &str, bytes: usize) -> &str {
    &text[text.ceil_char_boundary(text.len().saturating_sub(bytes))..]
}

/// Whether `text` is written in capitals, as statuses are.
pub(crate) fn is_capitals(text: &str) -> bool {
    text.contains(char::is_uppercase) && !text.contains(char::is_lowercase)
}

/// The `WORD_IN_CAPITALS` that opens `text`.
pub(crate) fn leading_token(text: &str) -> Option<&str> {
    let rest = text.trim_start_matches(|c: char| c.is_ascii_uppercase() || c == '_');
    Some(before(text, rest)).filter(|token| token.len() > 1 && !rest.starts_with(is_letter))
}

/// A letter or digit of a script that puts spaces between its words.
pub(crate) fn is_letter(c: char) -> bool {
    c.is_alphanumeric() && c < '\u{2E80}'
}

fn is_joiner(c: char) -> bool {
    matches!(c, ' ' | '_' | '-' | '/' | '&' | '\u{a0}')
}

fn lower(c: char) -> char {
    if c.is_ascii() { c.to_ascii_lowercase() } else { c.to_lowercase().next().unwrap_or(c) }
}
