//! Searches for cues that several languages share.

use super::macros::Tokens;
use crate::prefilter;
use crate::shortcut::Cues;
use crate::stub::{is_word_char, may_start_stub};

/// How far a test's body is looked for. One that starts later is taken for a candidate.
const MAX_HEAD_BYTES: usize = 1000;

/// Where the body of a test stands.
#[derive(Clone, Copy, PartialEq)]
pub enum Body {
    /// After all brackets have closed, as a method's does.
    AfterHead,
    /// In a closure among the arguments.
    Argument,
}

/// Adds each of `words` after which comes a body that may be a stub, in a language like C.
pub fn stubs_after(cues: &mut Cues<'_>, words: &[&'static str]) {
    cues.add_if(words, |_, head| leads_to_stub(head, Body::AfterHead));
}

/// Whether the first body in `text`, a block or what follows `=` or `=>`, may be a stub.
pub fn leads_to_stub(text: &str, body: Body) -> bool {
    let head = &text[..text.floor_char_boundary(MAX_HEAD_BYTES)];
    let mut depth = 0;
    for (at, token) in Tokens::new(head) {
        let rest = &text[at + token.len()..];
        let is_body = depth <= 0 || body == Body::Argument;
        match token {
            "(" | "[" => depth += 1,
            ")" | "]" => depth -= 1,
            "{" if is_body => return prefilter::opens_stub(rest),
            "=" if is_body
                && may_start_stub(prefilter::skip_trivia(rest.trim_start_matches('>'), "//")) =>
            {
                return true;
            }
            ";" if is_body => return false,
            // A string that runs past its line is more than these tokens understand.
            _ if token.ends_with('\n') => return true,
            _ => {}
        }
    }
    head.len() < text.len()
}

/// Whether the text at the start of a body may be a stub's, in a language that has `end`.
pub fn opens_ended_stub(body: &str) -> bool {
    let body = prefilter::skip_trivia(body, "#");
    let word = &body[..body.find(|c| !is_word_char(c)).unwrap_or(body.len())];
    matches!(word, "end" | "return" | "next")
        || ["}", ";", "=begin", ":ok"].iter().any(|start| body.starts_with(start))
        || may_start_stub(body)
}

/// Whether a statement gives a word a title, on a line that does not go on to open a `do` block.
pub fn is_bodiless(before: &str, after: &str) -> bool {
    let before = before.trim_end_matches([' ', '\t']);
    let starts_statement = before.is_empty()
        || ["\n", ";", "{", "|", " do", "then", "else", "*/"]
            .iter()
            .any(|end| before.ends_with(end));
    let title = after.trim_start_matches([' ', '\t', '(', '\\']);
    starts_statement && title.starts_with(['"', '\'', '%', '~', '<', '\n', '#']) && {
        let line = title.lines().next().unwrap_or_default().trim_end();
        let after_title = line.rsplit(['"', '\'']).next().unwrap_or(line);
        !(line.ends_with(" do") || line.ends_with(", %{")) || after_title.contains([';', '#'])
    }
}
