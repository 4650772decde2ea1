//! Identifiers at either end of a piece of text.

use crate::prefilter::behind;

/// Whether `c` can be part of an identifier.
pub fn is_name_char(c: char) -> bool {
    c.is_alphanumeric() || matches!(c, '_' | '$')
}

/// The identifier that `text` ends with.
pub fn last_word(text: &str) -> &str {
    &text[text.trim_end_matches(is_name_char).len()..]
}

/// The dotted name that `text` ends with.
pub fn last_chain(text: &str) -> &str {
    let near = behind(text);
    &near[near.trim_end_matches(|c| is_name_char(c) || c == '.').len()..]
}

/// The identifier that `text` starts with, and what follows it.
pub fn first_word(text: &str) -> (&str, &str) {
    text.split_at(text.find(|c| !is_name_char(c)).unwrap_or(text.len()))
}
