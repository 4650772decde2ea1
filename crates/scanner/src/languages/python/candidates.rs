//! Says whether a Python file could have a finding, without parsing it.

use crate::prefilter::{ahead, any_of, around, behind, skip_trivia, words};
use crate::stub::{is_word_char, may_start_stub};

const MARKERS: &[&str] =
    &["SkipTest", "xfail", "expectedFailure", "__test__", "collect_ignore", "importorskip"];

pub fn any(source: &str) -> bool {
    any_of(source, MARKERS)
        || around(source, "skip").any(|(before, after)| is_marker(before, after))
        || words(source, "only").any(|(before, _)| before.ends_with('.'))
            && any_of(source, &["mark"])
        || around(source, "test")
            .any(|(before, after)| before.trim_end().ends_with("def") && may_be_stub(before, after))
}

/// Whether `skip` starts a name that is imported, a member or a decorator.
fn is_marker(before: &str, after: &str) -> bool {
    if before.ends_with(is_word_char) {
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
    let margin = |text: &str| behind(text).bytes().rev().take_while(|&byte| byte != b'\n').count();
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

/// The text after the colon that ends a `def`. Strings and comments before it are not followed.
fn after_header(text: &str) -> Option<&str> {
    let mut depth = 0;
    let end = ahead(text).find(|c| {
        depth += i32::from(matches!(c, '(' | '[')) - i32::from(matches!(c, ')' | ']'));
        matches!(c, '"' | '\'' | '#') || (c == ':' && depth == 0)
    })?;
    text[end..].strip_prefix(':')
}

fn after_docstring<'s>(text: &'s str, quotes: &str) -> Option<&'s str> {
    let content = text.strip_prefix(quotes)?;
    Some(&content[ahead(content).find(quotes)? + quotes.len()..])
}
