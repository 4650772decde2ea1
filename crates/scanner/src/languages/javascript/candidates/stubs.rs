//! Follows a test's call as far as its body, to see whether it has none or may be a stub.

use super::super::callee::{CURRIED, MAX_LINKS, NEUTRAL, TESTS};
use super::words::{first_word, last_chain};
use super::{STRUCTURE, Word, code, starts_title};
use crate::prefilter::{ahead, opens_stub};
use crate::shortcut::Lexer;
use crate::stub::may_start_stub;

/// How far a table of cases is followed.
const MAX_TABLE_BYTES: usize = 16 << 10;

/// The offset of the body, if it may be a stub; of `word`, if there is none or it is out of reach.
pub fn possible_stub(source: &str, word: Word<'_>) -> Option<usize> {
    let mut call = word.after;
    for _ in 0..MAX_LINKS {
        let Some(member) = call.strip_prefix('.') else { break };
        let (name, after) = first_word(code(member));
        call = code(after);
        if CURRIED.contains(&name) {
            let Some(after) = after_table(call) else { return Some(word.at) };
            call = code(after);
        } else if !(NEUTRAL.contains(&name)
            || TESTS.contains(&name)
            || name == "only"
            || name.starts_with("fail"))
        {
            return None;
        }
    }
    let arguments = &call[starts_title(call).then_some(1)?..];
    let start = source.len() - arguments.len();
    let mut depth = 0;
    // Where the argument being read starts, once past the title.
    let mut argument: Option<usize> = None;
    for (at, byte) in Lexer::new(ahead(arguments), &STRUCTURE.lexicon).punctuation() {
        let (before, after) = (arguments[..at].trim_end(), &arguments[at + 1..]);
        let so_far = argument.map_or("", |start| code(&arguments[start..at]));
        match byte {
            b'{' if depth == 0 && !so_far.is_empty() => {
                return opens_stub(after).then_some(start + at);
            }
            b'(' if depth == 0 && argument.is_some() && is_assertion(arguments, before) => {
                return Some(start + at);
            }
            // The body is an expression that does some work, or is wrapped in a call.
            b'(' | b'{' if !so_far.starts_with('{') && so_far.contains("=>") => return None,
            b'(' | b'[' | b'{' => depth += 1,
            b',' if depth == 0 && !code(after).starts_with(')') => argument = Some(at + 1),
            b',' => {}
            _ if depth > 0 => depth -= 1,
            _ => return (argument.is_none() && !is_regex_test(word)).then_some(word.at),
        }
    }
    Some(word.at)
}

fn is_regex_test(word: Word<'_>) -> bool {
    word.text == "test" && word.before.ends_with('.')
}

/// Whether the name that `before` ends with starts a constant assertion, as in `() => ok(true)`.
fn is_assertion(arguments: &str, before: &str) -> bool {
    let name = last_chain(before);
    !name.is_empty() && may_start_stub(&arguments[before.len() - name.len()..])
}

/// What follows the arguments or the template that `text` starts with.
fn after_table(text: &str) -> Option<&str> {
    let table = &text[..text.floor_char_boundary(MAX_TABLE_BYTES)];
    if let Some(rows) = table.strip_prefix('`') {
        return rows.find('`').map(|end| &text[end + 2..]);
    }
    let mut depth = 0;
    Lexer::new(table, &STRUCTURE.lexicon).punctuation().find_map(|(at, byte)| {
        depth += i32::from(b"([{".contains(&byte)) - i32::from(b")]}".contains(&byte));
        (depth == 0 && byte == b')').then(|| &text[at + 1..])
    })
}
