//! Cheap searches with which a language rules a file out before it is parsed.
//!
//! A sieve may let too much through, but never too little: a property test holds each one to the
//! findings of a full parse.

use memchr::memmem;

use crate::hollow::{is_word_char, may_start_stub};

/// Whether any of `needles` occurs.
pub fn any_of(source: &str, needles: &[&str]) -> bool {
    needles.iter().any(|needle| memmem::find(source.as_bytes(), needle.as_bytes()).is_some())
}

/// The text before and after each occurrence of `needle`.
pub fn around<'s>(source: &'s str, needle: &'s str) -> impl Iterator<Item = (&'s str, &'s str)> {
    memmem::find_iter(source.as_bytes(), needle)
        .map(move |at| (&source[..at], &source[at + needle.len()..]))
}

/// The text before and after each occurrence of `word` that is not part of a longer name.
pub fn words<'s>(source: &'s str, word: &'s str) -> impl Iterator<Item = (&'s str, &'s str)> {
    around(source, word).filter(|(before, after)| {
        !before.ends_with(is_word_char) && !after.starts_with(is_word_char)
    })
}

/// Whether any of `wanted` occurs as a whole word.
pub fn any_word(source: &str, wanted: &[&str]) -> bool {
    wanted.iter().any(|word| words(source, word).next().is_some())
}

/// `text` from its first character that is neither space nor in a comment. `line_comment` opens a
/// comment that runs to the end of the line; where it is `//`, `/* */` is a comment too. Comments
/// nest in some languages only, so nothing is left after one that seems to.
pub fn skip_trivia<'s>(mut text: &'s str, line_comment: &str) -> &'s str {
    loop {
        text = text.trim_start();
        let rest = if text.starts_with(line_comment) {
            text.split_once('\n')
        } else if let Some(comment) = text.strip_prefix("/*").filter(|_| line_comment == "//") {
            comment.split_once("*/")
        } else {
            return text;
        };
        match rest {
            Some((comment, rest)) if text.starts_with(line_comment) || !comment.contains("/*") => {
                text = rest
            }
            _ => return "",
        }
    }
}

/// Whether the text after a `{` may be the body of a stub, in a language with C's comments.
pub fn opens_stub(after_brace: &str) -> bool {
    let body = skip_trivia(after_brace, "//");
    body.is_empty() || body.starts_with(['}', ';']) || may_start_stub(body)
}

/// Whether any `{` may open the body of a stub, in a language with C's comments.
pub fn any_stub_block(source: &str) -> bool {
    around(source, "{").any(|(_, after)| opens_stub(after))
}
