//! Cheap searches of text, from which languages make their [cues](crate::shortcut).

use memchr::memmem;

use crate::stub::{is_word_char, may_start_stub, split_word};

const REACH: usize = 2048;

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

/// The start of `text`, as far as a search may look from one place. Without this bound a file
/// full of near misses would take quadratic time.
pub fn ahead(text: &str) -> &str {
    &text[..text.floor_char_boundary(REACH)]
}

/// The end of `text`, likewise.
pub fn behind(text: &str) -> &str {
    &text[text.ceil_char_boundary(text.len().saturating_sub(REACH))..]
}

/// The whole name around the byte `at`, as far as a search may look.
pub fn name_around(source: &str, at: usize) -> &str {
    let before = behind(&source[..at]);
    let start = at - (before.len() - before.trim_end_matches(is_word_char).len());
    split_word(ahead(&source[start..])).0
}

/// The last line of `text`, without its indentation.
pub fn line_before(text: &str) -> &str {
    behind(text).rsplit('\n').next().unwrap_or_default().trim_start()
}

/// `text` from its first character that is neither space nor in a comment. `line_comment` opens a
/// comment that runs to the end of the line; where it is `//`, `/* */` is a comment too. Nothing
/// is left after comments that are very long, or that may be nested.
pub fn skip_trivia<'s>(text: &'s str, line_comment: &str) -> &'s str {
    let near = ahead(text);
    let mut rest = near.trim_start();
    loop {
        let after = if rest.starts_with(line_comment) {
            rest.split_once('\n')
        } else if let Some(comment) = rest.strip_prefix("/*").filter(|_| line_comment == "//") {
            comment.split_once("*/").filter(|(inside, _)| !inside.contains("/*"))
        } else {
            // The last byte in reach could be the first half of a comment's opening.
            let is_cut = rest.len() < 2 && near.len() < text.len();
            return if is_cut { "" } else { &text[near.len() - rest.len()..] };
        };
        let Some((_, after)) = after else { return "" };
        rest = after.trim_start();
    }
}

/// The first statement after the next `{`, in a language with C's comments. It is empty where a
/// comment or the distance leaves that in doubt.
pub fn next_block(text: &str) -> &str {
    let brace = ahead(text).find(['{', '/']).and_then(|at| text[at..].strip_prefix('{'));
    brace.map_or("", |body| skip_trivia(body, "//"))
}

/// Whether the text after a `{` may be the body of a stub, in a language with C's comments.
pub fn opens_stub(after_brace: &str) -> bool {
    let body = skip_trivia(after_brace, "//");
    body.is_empty() || body.starts_with(['}', ';']) || may_start_stub(body)
}
