//! Finds the places in a JavaScript file where a finding could be, without parsing it.
//!
//! Each search starts from a word and looks at the few bytes around it. Whatever it cannot make
//! out is a cue.

use std::ops::Range;

use super::bindings::DEFAULT_IS_TEST;
use super::callee::{CURRIED, GROUPS, NEUTRAL, TESTS, role_by_sound};
use super::lexer::{Punctuation, first_word, is_name_char, last_word};
use crate::hollow::may_start_stub;
use crate::sieve::{self, around};

/// How far the arguments before a test's body are followed.
const LOOKAHEAD: usize = 4096;

/// Offsets that lie on or in whatever could be a finding.
#[derive(Default)]
pub struct Cues {
    offsets: Vec<usize>,
    /// The file gives a test function another name, so no search by name can be relied on.
    pub is_everywhere: bool,
}

impl Cues {
    pub fn is_empty(&self) -> bool {
        self.offsets.is_empty() && !self.is_everywhere
    }

    pub fn any_in(&self, span: &Range<usize>) -> bool {
        let first = self.offsets.partition_point(|&at| at < span.start);
        self.offsets.get(first).is_some_and(|&at| at < span.end)
    }
}

/// A whole identifier, with the text on either side.
#[derive(Clone, Copy)]
struct Word<'s> {
    at: usize,
    before: &'s str,
    text: &'s str,
    after: &'s str,
}

/// The cues of a file.
pub fn find(source: &str) -> Cues {
    let mut cues = Cues::default();
    let mut has_tests = false;
    for word in
        words(source, &["it", "test", "describe", "specify", "suite", "bench", "context", ".step"])
    {
        if !(TESTS.contains(&word.text) || GROUPS.contains(&word.text) || word.text == "step") {
            continue;
        }
        has_tests |= !word.before.ends_with('.') && word.after.starts_with(['(', '.', '[', ')'])
            || word.after.starts_with('(');
        cues.is_everywhere |= is_renamed(word);
        if word.text.starts_with(['x', 'f']) {
            let is_own =
                word.before.ends_with('.') && word.text == "fit" && !starts_title(word.after);
            cues.offsets
                .extend((!is_own && !word.after.starts_with(is_name_char)).then_some(word.at));
        } else if !GROUPS.contains(&word.text) {
            cues.offsets.extend(hollow_test(source, word));
        }
    }
    cues.is_everywhere |= renames_default_export(source);
    let stems: &[&str] = match has_tests {
        true => &[
            "skip", "only", "todo", "fixme", "fail", "ignore", "runIf", "runOnly", ".if", "pending",
        ],
        false => &["skip", "only", "todo", "fixme", ".fail", ".ignore", "runIf", ".if"],
    };
    let in_deno = has_tests && sieve::any_of(source, &["Deno", ".step"]);
    let markers = words(source, stems).filter(|&word| is_marker(word, has_tests, in_deno));
    cues.offsets.extend(markers.map(|word| word.at));
    cues.offsets.sort_unstable();
    cues
}

/// The identifiers that start with one of `stems`, or with one letter and then a stem.
fn words<'s>(source: &'s str, stems: &'s [&str]) -> impl Iterator<Item = Word<'s>> {
    stems.iter().flat_map(move |stem| {
        around(source, stem).filter_map(move |(before, _)| {
            let at = match before.strip_suffix(['x', 'f']) {
                _ if stem.starts_with('.') => before.len() + 1,
                shorter => shorter.unwrap_or(before).len(),
            };
            if source[..at].ends_with(is_name_char) {
                return None;
            }
            let (text, after) = first_word(&source[at..]);
            Some(Word { at, before: source[..at].trim_end(), text, after: code(after) })
        })
    })
}

/// `text` from its next token.
fn code(text: &str) -> &str {
    sieve::skip_trivia(text, "//")
}

fn starts_title(call: &str) -> bool {
    call.strip_prefix('(').is_some_and(|arguments| code(arguments).starts_with(['\'', '"', '`']))
}

/// Whether a word that starts like a marker is used as one.
fn is_marker(word: Word<'_>, has_tests: bool, in_deno: bool) -> bool {
    let Word { before, text, after, .. } = word;
    let takes_number = after
        .strip_prefix('(')
        .is_some_and(|rest| code(rest).starts_with(|c: char| c.is_ascii_digit()));
    if let Some(object) = before
        .strip_suffix('.')
        .or_else(|| before.strip_suffix(['\'', '"'])?.trim_end().strip_suffix('['))
    {
        let object = object.trim_end_matches(['?', '!']).trim_end();
        let name = last_word(object);
        let is_chain = role_by_sound(name).is_some()
            || [TESTS, GROUPS, NEUTRAL].iter().any(|names| names.contains(&name))
            || ["QUnit", "skip", "only", "todo", "fail", "fails", "failing"].contains(&name)
            || name.starts_with("before")
            || object.ends_with("*/");
        let is_called = after.starts_with('(');
        return match text {
            "skip" | "todo" | "fixme" => {
                is_chain || (has_tests && is_called && !(takes_number && name.is_empty()))
            }
            "only" | "ignore" | "fail" | "fails" | "failing" | "skipIf" | "todoIf" | "runIf"
            | "if" | "failingIf" => is_chain || (has_tests && name.is_empty() && text != "fail"),
            "skipOn" | "onlyOn" | "runOnly" => true,
            _ => false,
        };
    }
    let is_key = after.trim_start_matches(['\'', '"']).starts_with([':', ',', '}']);
    let has_number = after
        .strip_prefix(':')
        .is_some_and(|value| code(value).starts_with(|c: char| c.is_ascii_digit() || c == '['));
    has_tests
        && match text {
            "skip" | "pending" if after.starts_with('(') => !takes_number,
            "skip" | "todo" | "only" | "fails" => is_key && !has_number && may_precede_key(before),
            "ignore" => in_deno && is_key,
            _ => false,
        }
}

fn may_precede_key(before: &str) -> bool {
    let line = || before.bytes().rev().take(LOOKAHEAD).take_while(|&byte| byte != b'\n');
    before.ends_with(['{', ',', '\'', '"']) || line().any(|byte| byte == b'/')
}

/// Whether a test function is imported as, or assigned to, a name of the file's choosing.
fn is_renamed(word: Word<'_>) -> bool {
    let is_usual = |name| TESTS.contains(&name) || GROUPS.contains(&name);
    if let ("as", rest) = first_word(word.after) {
        return word.before.ends_with(['{', ',', '=']) && !is_usual(first_word(code(rest)).0);
    }
    if let Some(rest) = word.after.strip_prefix(':').filter(|_| word.before.ends_with(['{', ','])) {
        let pattern = &rest[..rest.floor_char_boundary(LOOKAHEAD / 16)];
        return pattern.split_once('}').is_some_and(|(_, value)| {
            code(value)
                .strip_prefix('=')
                .is_some_and(|value| ["require", "await"].contains(&first_word(code(value)).0))
        });
    }
    let (members, rest) = word
        .after
        .split_at(word.after.find(|c| !is_name_char(c) && c != '.').unwrap_or(word.after.len()));
    let members = members.strip_prefix('.').unwrap_or_default();
    let last = members.rsplit('.').next().unwrap_or_default();
    let is_call = if members.is_empty() { word.after } else { rest }.starts_with(['(', '<']);
    let is_function = if is_call {
        CURRIED.contains(&last) && last != "each"
    } else {
        // These three are everyday names for variables, unless a marker follows.
        let is_plain = members.is_empty() && !["context", "suite", "step"].contains(&word.text);
        is_plain
            || NEUTRAL.contains(&last)
            || ["skip", "only", "todo", "fixme", "describe"].contains(&last)
    };
    is_function
        && assigned_name(word.before)
            .is_some_and(|name| !is_usual(name) || !members.is_empty() && last != "extend")
}

/// The variable that is declared with a value that goes on after `before`, as `x = ` or `x = c ? `.
fn assigned_name(before: &str) -> Option<&str> {
    let value_start = before.trim_end_matches(|c| is_name_char(c) || c == '.');
    let is_member = before.ends_with('.');
    let before = if is_member { value_start.trim_end() } else { before };
    if !(before.ends_with(['=', '?', ':']) || is_member && before.ends_with(')')) {
        return None;
    }
    let statement =
        &before[before.ceil_char_boundary(before.len().saturating_sub(LOOKAHEAD / 16))..];
    let statement = statement.rsplit([';', '{']).next()?;
    let declaration =
        ["const ", "let ", "var "].iter().filter_map(|keyword| statement.rfind(keyword)).max()?;
    let (target, value) = statement[declaration..].split_once('=')?;
    let is_direct = value.trim().is_empty() || value.contains('?') || value.contains("require");
    is_direct.then(|| first_word(code(first_word(target).1)).0)
}

fn renames_default_export(source: &str) -> bool {
    // Two of the modules end in "test", which is cheaper to find quoted than each is in full.
    let quoted = ["test'", "test\"", "'ava'", "\"ava\"", "'tape'", "\"tape\""];
    quoted
        .iter()
        .flat_map(|end| around(source, end).map(move |(before, _)| before.len() + end.len() - 1))
        .any(|end| {
            DEFAULT_IS_TEST
                .iter()
                .filter_map(|module| source[..end].strip_suffix(module)?.strip_suffix(['\'', '"']))
                .any(|before| {
                    let line = before
                        [before.ceil_char_boundary(before.len().saturating_sub(LOOKAHEAD / 16))..]
                        .rsplit('\n')
                        .next()
                        .unwrap_or_default();
                    let name = first_word(code(first_word(code(line)).1)).0;
                    !name.is_empty()
                        && !["test", "it", "type"].contains(&name)
                        && !line.trim_start().starts_with('}')
                })
        })
}

/// Where the test that `word` may declare has no body, or one that may be a stub.
fn hollow_test(source: &str, word: Word<'_>) -> Option<usize> {
    let offset = |rest: &str| source.len() - rest.len();
    let undecided = Some(word.at);
    let mut rest = word.after;
    while let Some(member) = rest.strip_prefix('.') {
        let (name, after) = first_word(code(member));
        rest = code(after);
        if CURRIED.contains(&name) {
            match after_table(source, offset(rest)) {
                Some(end) => rest = code(&source[end..]),
                None => return undecided,
            }
        } else if !NEUTRAL.contains(&name)
            && !TESTS.contains(&name)
            && !name.starts_with("fail")
            && name != "only"
        {
            return None;
        }
    }
    if !starts_title(rest) {
        return None;
    }
    let window = &source[..source.floor_char_boundary(offset(rest) + LOOKAHEAD)];
    let mut depth = 0;
    let mut arguments = 0;
    for (at, byte) in Punctuation::new(window, offset(rest) + 1) {
        let before = source[..at].trim_end();
        match byte {
            b'{' if depth == 0 && !before.ends_with([',', '$']) => {
                return sieve::opens_stub(&source[at + 1..]).then_some(at);
            }
            b'(' if depth == 0 && arguments > 0 && has_hollow_expression(source, before) => {
                return Some(at);
            }
            b'(' | b'[' | b'{' => depth += 1,
            b',' if depth == 0 && !code(&source[at + 1..]).starts_with(')') => arguments += 1,
            b',' => {}
            _ if depth > 0 => depth -= 1,
            _ => return (arguments == 0 && !word.before.ends_with('.')).then_some(word.at),
        }
    }
    undecided
}

/// Whether the name that `before` ends with starts a constant assertion, as in `() => ok(true)`.
fn has_hollow_expression(source: &str, before: &str) -> bool {
    let start = before.trim_end_matches(|c| is_name_char(c) || c == '.').len();
    start < before.len() && may_start_stub(&source[start..])
}

/// The offset after the arguments or template that start at `at`, as a table's do.
fn after_table(source: &str, at: usize) -> Option<usize> {
    let window = &source[..source.floor_char_boundary(at + 4 * LOOKAHEAD)];
    if window[at..].starts_with('`') {
        return window[at..].find("`(").map(|end| at + end + 1);
    }
    let mut depth = 0;
    Punctuation::new(window, at).find_map(|(at, byte)| {
        match byte {
            b'(' | b'[' | b'{' => depth += 1,
            b',' => {}
            _ => depth -= 1,
        }
        (depth == 0 && byte == b')').then_some(at + 1)
    })
}
