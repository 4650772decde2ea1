//! Finds the places in a Python file where a finding could be, without parsing it.

use std::collections::HashSet;

use crate::prefilter::{ahead, any_of, around, behind, line_before, skip_trivia};
use crate::shortcut::{Cues, Ending, Form, Lexer, Lexicon, Quote, Structure};
use crate::stub::{is_word_char, may_start_stub, split_word};

pub static STRUCTURE: Structure = Structure {
    cues,
    file_words: None,
    lexicon: Lexicon::new(&[
        Form::LineComment("#"),
        Form::Quoted(Quote::multiline("\"\"\"")),
        Form::Quoted(Quote::multiline("'''")),
        Form::Quoted(Quote::line("\"")),
        Form::Quoted(Quote::line("'")),
    ]),
    ending: Ending::Line,
    groups: &["class"],
    marks_need_tests: false,
    shared: &["import", "from"],
    names: &[],
};

const MARKERS: &[&str] = &["SkipTest", "xfail", "expectedFailure", "importorskip"];
const MAX_ALIASES: usize = 32;

fn cues(cues: &mut Cues<'_>) {
    let source = cues.source;
    cues.add_words(MARKERS);
    cues.add_stems(&["collect_ignore"]);
    cues.add_if(&["skip"], is_marker);
    if any_of(source, &["mark"]) {
        cues.add_words_if(&["only"], |before, _| before.ends_with('.'));
    }
    cues.add_if(&["parametrize"], |_, after| has_no_cases(after));
    follow_aliases(cues);
    let stubs = around(source, "test")
        .filter(|(before, after)| before.trim_end().ends_with("def") && may_be_stub(before, after));
    let stubs: Vec<_> = stubs.filter(|(before, _)| cues.is_code(before.len())).collect();
    cues.add(stubs.iter().copied());
    // Whether an empty method is a stub depends on the other classes, and on their methods of its name.
    let methods = stubs.iter().filter(|(before, _)| margin(before) > line_before(before).len());
    let names: HashSet<&str> = methods.map(|(_, after)| split_word(after).0).collect();
    if !names.is_empty() {
        cues.add_words(&["class"]);
        cues.add_if(&["test"], |_, after| names.contains(split_word(ahead(after)).0));
    }
    if any_of(source, &["def test"]) {
        cues.everywhere_if(|cues| cues.add_words(&["__test__"]));
    }
    // An import of pytest makes tests of a file's functions, wherever it stands.
    if !cues.is_empty() {
        cues.add_first(around(source, "import pytest"));
    }
}

/// Adds the uses of each name that a cue is assigned to or imported as.
fn follow_aliases(cues: &mut Cues<'_>) {
    let mut aliases = Vec::new();
    let mut next = 0;
    while let Some(&at) = cues.offsets().get(next) {
        next += 1;
        let (before, after) = cues.source.split_at(at);
        let (target, rest) = split_word(line_before(before));
        let is_value =
            rest.trim_end_matches(|c| is_word_char(c) || c == '.').trim_end().ends_with('=');
        let is_assigned = is_value
            && rest.trim_start().starts_with(['=', ':'])
            && !after.starts_with("importorskip");
        let assigned = is_assigned.then_some(target);
        let imported = split_word(after)
            .1
            .trim_start()
            .strip_prefix("as ")
            .map(|it| split_word(it.trim_start()).0);
        let Some(alias) =
            imported.or(assigned).filter(|it| !it.is_empty() && !aliases.contains(it))
        else {
            continue;
        };
        if aliases.len() == MAX_ALIASES {
            return cues.add_everywhere();
        }
        aliases.push(alias);
        cues.add_words(&[alias]);
    }
}

/// Whether the text after `parametrize` gives an empty list of cases.
pub fn has_no_cases(after: &str) -> bool {
    let cases = || {
        let names = after.strip_prefix('(')?.trim_start().strip_prefix(['"', '\''])?;
        Some(ahead(names).split_once(['"', '\''])?.1.strip_prefix(',')?.trim_start())
    };
    let rest = cases().and_then(|it| it.strip_prefix("[]").or(it.strip_prefix("()")));
    rest.is_some_and(|it| it.trim_start().starts_with([')', ',']))
}

/// How many bytes of `text` are on its last line.
fn margin(text: &str) -> usize {
    behind(text).bytes().rev().take_while(|&byte| byte != b'\n').count()
}

/// Whether `skip` starts a name that is imported, a member or a decorator.
fn is_marker(before: &str, after: &str) -> bool {
    if before.ends_with(is_word_char) || after.starts_with('.') {
        return false;
    }
    let before = before.trim_end_matches([' ', '\t']);
    ["if", "If", "Unless", "Test", "_if", "_unless"].iter().any(|end| after.starts_with(end))
        || !after.starts_with(is_word_char)
            && (before.ends_with(['.', '@', '=', '['])
                || after.trim_start().starts_with(['(', ',', ')'])
                || after.starts_with(" as ")
                || before.ends_with("import")
                || before.ends_with(','))
}

/// Whether the body of the function whose name goes on at `after` may be a stub.
fn may_be_stub(before: &str, after: &str) -> bool {
    let Some(mut body) = after_header(after) else { return true };
    let header = &before[before.len() - margin(before)..];
    let indent = header.len() - header.trim_start().len();
    loop {
        let rest = skip_trivia(body, "#");
        let skipped = &body[..body.len() - rest.len()];
        if rest.is_empty() || (skipped.contains('\n') && margin(skipped) <= indent) {
            return true;
        }
        let unprefixed = rest.trim_start_matches(['r', 'u', 'b', 'f', 'R']);
        match ["\"\"\"", "'''"].into_iter().find_map(|quotes| after_docstring(unprefixed, quotes)) {
            Some(after) => body = after,
            None => {
                return unprefixed.starts_with(['"', '\'', '.'])
                    || rest.starts_with("pass")
                    || may_start_stub(rest);
            }
        }
    }
}

/// The text after the colon that ends a `def`.
fn after_header(text: &str) -> Option<&str> {
    let mut depth = 0;
    let (parenthesis, _) =
        Lexer::new(ahead(text), &STRUCTURE.lexicon).punctuation().find(|&(_, byte)| {
            depth += i32::from(b"([{".contains(&byte)) - i32::from(b")]}".contains(&byte));
            depth == 0 && byte == b')'
        })?;
    let rest = &text[parenthesis..];
    rest[ahead(rest).find([':', '"', '\'', '#'])?..].strip_prefix(':')
}

fn after_docstring<'s>(text: &'s str, quotes: &str) -> Option<&'s str> {
    let content = text.strip_prefix(quotes)?;
    Some(&content[ahead(content).find(quotes)? + quotes.len()..])
}
