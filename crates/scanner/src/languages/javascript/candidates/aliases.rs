//! Notices that a file calls a test function by a name of its own choosing.

use std::collections::HashSet;

use memchr::memrchr_iter;

use super::super::LANGUAGE;
use super::super::bindings::DEFAULT_IS_TEST;
use super::super::callee::{CURRIED, NEUTRAL, is_usual, role_from_name, role_of};
use super::words::{first_word, is_name_char, last_word};
use super::{Word, code, most_words};
use crate::prefilter::{ahead, around, behind, words};
use crate::walk::Role;

const KEYWORDS: &[&str] = &["import ", "const ", "let ", "var "];
const MAX_ALIASES: usize = 16;

/// The names that stand for a plain `test` and sound like it, as in `const dbTest = test.extend()`.
/// Their uses join `declaring`. `None` if the file uses an alias of any other sort.
pub fn follow<'s>(
    source: &'s str,
    declaring: &mut Vec<Word<'s>>,
    is_code: impl Fn(usize) -> bool,
) -> Option<HashSet<&'s str>> {
    let defaults = default_names(source).filter(|&(at, _)| is_code(at));
    let mut others: HashSet<&str> = defaults.map(|(_, name)| name).collect();
    let mut plain = HashSet::new();
    let mut next = 0;
    while let Some(&word) = declaring.get(next) {
        next += 1;
        let Some(name) = new_name(word).filter(|_| is_code(word.at)) else { continue };
        let is_test = matches!(word.text, "it" | "test") || plain.contains(word.text);
        let is_unmarked = !word.after.starts_with('.') || word.after.starts_with(".extend");
        if !(is_test && is_unmarked && role_from_name(name) == Some(Role::Test)) {
            others.insert(name);
        } else if !is_usual(name) && plain.insert(name) {
            let uses = words(source, name).map(|(before, _)| Word::new(source, before.len()));
            declaring.extend(uses.take(most_words(source)));
        }
        if plain.len() + others.len() > MAX_ALIASES || declaring.len() > most_words(source) {
            return None;
        }
    }
    let is_lost = others.len() > MAX_ALIASES || others.iter().any(|name| is_used(source, name));
    (!is_lost).then_some(plain)
}

/// The name that the function at `word` is imported as or assigned to, if that changes its meaning.
fn new_name(word: Word<'_>) -> Option<&str> {
    let starts_entry = word.before.ends_with(['{', ',']);
    let name = match (first_word(word.after), word.after.strip_prefix(':')) {
        (("as", name), _) if starts_entry => first_word(code(name)).0,
        (_, Some(rest)) if starts_entry => {
            let (_, after_pattern) = ahead(rest).split_once('}')?;
            let value = code(code(after_pattern).strip_prefix('=')?);
            matches!(first_word(value).0, "require" | "await").then(|| first_word(code(rest)).0)?
        }
        _ => return assigned_name(word),
    };
    Some(name).filter(|name| !is_usual(name))
}

/// The names under which modules that export their `test` as the default are loaded, each with the
/// offset of the module's name.
fn default_names(source: &str) -> impl Iterator<Item = (usize, &str)> {
    let mentions = DEFAULT_IS_TEST.iter().flat_map(|module| around(source, module));
    mentions.filter(|(_, after)| after.starts_with(['\'', '"'])).filter_map(|(before, _)| {
        let before = before.strip_suffix(['\'', '"'])?;
        let statement = last_statement(behind(before))?;
        let name = declared(statement);
        (!is_usual(name) && !statement.starts_with("import type ")).then_some((before.len(), name))
    })
}

/// Whether `name` may declare a test, or be passed on to another name that does. The `base` of
/// `const test = base.extend(...)` does neither.
fn is_used(source: &str, name: &str) -> bool {
    !name.is_empty()
        && words(source, name).any(|(before, after)| {
            let word = Word::new(source, before.len());
            let member = code(after).strip_prefix('.').map(|rest| first_word(code(rest)).0);
            let is_link = |member| {
                NEUTRAL.contains(&member)
                    || CURRIED.contains(&member)
                    || role_of(member).is_some()
                    || LANGUAGE.effect(&format!(".{member}")).is_some()
            };
            match member {
                Some("extend") => !declared_name(word.before).is_some_and(is_usual),
                Some(member) => is_link(member),
                None => {
                    word.after.starts_with(['(', '['])
                        || word.before.ends_with(['=', '?', ':'])
                            && declared_name(word.before).is_some()
                }
            }
        })
}

fn assigned_name(word: Word<'_>) -> Option<&str> {
    let chain = ahead(word.after);
    let (members, rest) =
        chain.split_at(chain.find(|c| !is_name_char(c) && c != '.').unwrap_or(chain.len()));
    let last = if members.starts_with('.') { last_word(members) } else { "" };
    let is_function = if rest.trim_start().starts_with(['(', '<']) {
        CURRIED.contains(&last)
    } else if rest.starts_with("?.") {
        false
    } else if last.is_empty() {
        // These are everyday names for variables.
        !["context", "suite", "step"].contains(&word.text)
    } else {
        NEUTRAL.contains(&last) || ["skip", "only", "todo", "fixme", "describe"].contains(&last)
    };
    let keeps_meaning = |name| is_usual(name) && matches!(last, "" | "extend");
    is_function.then(|| declared_name(word.before))?.filter(|name| !keeps_meaning(name))
}

/// The variable that is being assigned at the end of `before`, directly or through a ternary.
fn declared_name(before: &str) -> Option<&str> {
    let mut before = behind(before);
    if before.ends_with('.') {
        before = before.trim_end_matches(|c| is_name_char(c) || c == '.').trim_end();
    }
    if !before.ends_with(['=', '?', ':', ')']) {
        return None;
    }
    let (target, value) = last_statement(before.rsplit([';', '{']).next()?)?.split_once('=')?;
    let is_whole = value.trim().is_empty()
        || value.contains('?')
        || (value.contains("require") && !value.contains('\n'));
    is_whole.then(|| declared(target))
}

/// `text` from the last keyword that binds a name.
fn last_statement(text: &str) -> Option<&str> {
    let spaces = memrchr_iter(b' ', text.as_bytes()).map(|space| &text[..=space]);
    let mut starts = spaces.filter_map(|head| KEYWORDS.iter().find_map(|it| head.strip_suffix(it)));
    starts.next().map(|before| &text[before.len()..])
}

/// The name after a statement's keyword.
fn declared(statement: &str) -> &str {
    first_word(code(first_word(statement).1)).0
}
