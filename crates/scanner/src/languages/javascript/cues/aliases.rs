//! Notices that a file gives a test function a name of its own choosing.

use super::super::bindings::DEFAULT_IS_TEST;
use super::super::callee::{CURRIED, NEUTRAL, is_usual};
use super::super::lexer::{first_word, is_name_char, last_word};
use super::{Word, code};
use crate::sieve::{ahead, around, behind};

/// Whether the function that `word` names is imported as, or assigned to, something else.
pub fn is_renamed(word: Word<'_>) -> bool {
    let starts_entry = word.before.ends_with(['{', ',']);
    match (first_word(word.after), word.after.strip_prefix(':')) {
        (("as", name), _) if starts_entry => !is_usual(first_word(code(name)).0),
        (_, Some(rest)) if starts_entry => {
            ahead(rest).split_once('}').is_some_and(|(_, after)| is_loaded(after))
        }
        _ => is_assigned(word),
    }
}

/// Whether what follows a pattern is `= require(...)` or `= await import(...)`.
fn is_loaded(after: &str) -> bool {
    code(after)
        .strip_prefix('=')
        .is_some_and(|value| matches!(first_word(code(value)).0, "require" | "await"))
}

fn is_assigned(word: Word<'_>) -> bool {
    let chain = ahead(word.after);
    let (members, rest) =
        chain.split_at(chain.find(|c| !is_name_char(c) && c != '.').unwrap_or(chain.len()));
    let last = if members.starts_with('.') { last_word(members) } else { "" };
    let is_function = if rest.trim_start().starts_with(['(', '<']) {
        CURRIED.contains(&last)
    } else if last.is_empty() {
        // These are everyday names for variables.
        !["context", "suite", "step"].contains(&word.text)
    } else {
        NEUTRAL.contains(&last) || ["skip", "only", "todo", "fixme", "describe"].contains(&last)
    };
    let keeps_meaning = |name| is_usual(name) && matches!(last, "" | "extend");
    is_function && declared_name(word.before).is_some_and(|name| !keeps_meaning(name))
}

/// The variable whose value, or an arm of whose ternary, goes on after `before`.
fn declared_name(before: &str) -> Option<&str> {
    let before = behind(before);
    let before = match before.ends_with('.') {
        true => before.trim_end_matches(|c| is_name_char(c) || c == '.').trim_end(),
        false => before,
    };
    let statement =
        before.rsplit([';', '{']).next().filter(|_| before.ends_with(['=', '?', ':', ')']))?;
    let start =
        ["const ", "let ", "var "].iter().filter_map(|keyword| statement.rfind(keyword)).max()?;
    let (target, value) = statement[start..].split_once('=')?;
    let is_whole = value.trim().is_empty()
        || value.contains('?')
        || (value.contains("require") && !value.contains('\n'));
    is_whole.then(|| first_word(code(first_word(target).1)).0)
}

/// Whether a module that exports its `test` as the default is loaded under another name.
pub fn renames_default_export(source: &str) -> bool {
    DEFAULT_IS_TEST.iter().flat_map(|module| around(source, module)).any(|(before, after)| {
        let Some(before) =
            before.strip_suffix(['\'', '"']).filter(|_| after.starts_with(['\'', '"']))
        else {
            return false;
        };
        let before = behind(before);
        let start = ["import ", "const ", "let ", "var "]
            .iter()
            .filter_map(|keyword| before.rfind(keyword))
            .max();
        let name = start.map_or("", |start| first_word(code(first_word(&before[start..]).1)).0);
        !["", "test", "it", "type"].contains(&name)
    })
}
