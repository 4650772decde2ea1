//! `#if`, read from the text, since the grammars of C# and Swift do not nest code under it.

use std::iter::once;
use std::ops::Range;

use crate::Kind;
use crate::constant::truth;
use crate::language::Effect;
use crate::prefilter::{around, skip_trivia};
use crate::shortcut::Place;
use crate::tree::Node;
use crate::walk::Walk;

/// How far after a marker the end of an `#if` is looked for, and how many statements before it.
const MAX_ARM_BYTES: usize = 16 * 1024;
const MAX_EARLIER_STATEMENTS: usize = 100;

/// Reports a marker like [`Walk::apply`], but as conditional where an `#if` holds the marker and
/// not all of its test. A test that exists in some builds only, and is skipped in those, is skipped.
pub fn apply<'a>(
    effect: Effect,
    marker: Range<usize>,
    on: Node<'a>,
    condition: Option<&str>,
    walk: &mut Walk<'a>,
) {
    let is_guarded = walk.scopes(on).next().is_some_and(|scope| {
        arm_length(text_after(on, scope.node)).is_some()
            || may_have_left(on)
            || is_stand_in(scope.node)
    });
    match effect {
        Effect::Marks(Kind::Xfail) => walk.apply(effect, marker, on, condition),
        _ if is_guarded => walk.mark(Kind::Conditional, marker, on),
        _ => walk.apply(effect, marker, on, condition),
    }
}

/// Reports `directive` if it is an `#if` that is never true and holds a test.
pub fn dead_code<'a>(
    directive: Node<'a>,
    is_test: impl Fn(Node<'a>) -> bool,
    walk: &mut Walk<'a>,
) -> Option<()> {
    let file = directive.ancestors().last().filter(|_| is_dead(directive))?;
    // In C# the node starts after the `#`.
    let offset = directive.span().start;
    let start = file.text().get(..=offset).and_then(|before| before.rfind('#')).unwrap_or(offset);
    let text = file.text().get(start..).unwrap_or_default();
    let (first_line, arm) = text.split_once('\n').unwrap_or((text, ""));
    let end = start + first_line.len() + arm_length(arm).unwrap_or(arm.len());
    let test = once(directive)
        .chain(directive.later_siblings())
        .flat_map(Node::subtree)
        .take_while(|node| node.span().start < end)
        .find(|&node| node.span().end <= end && is_test(node))?;
    walk.mark(Kind::Skip, start..start + first_line.len(), test);
    Some(())
}

/// Whether this is `#if 0` or `#if false`.
pub fn is_dead(directive: Node<'_>) -> bool {
    is_never_true(directive.text().trim_start_matches('#'))
}

/// Each `#if` that may never be true.
pub fn dead(source: &str) -> impl Iterator<Item = Place<'_>> {
    around(source, "#").filter(|(_, after)| is_never_true(after))
}

fn is_never_true(after_hash: &str) -> bool {
    after_hash.trim_start_matches([' ', '\t']).strip_prefix("if").is_some_and(|rest| {
        truth(rest.split(['\n', '/']).next().unwrap_or_default()) == Some(false)
    })
}

/// The text of `outer` that follows `node`.
fn text_after<'a>(node: Node<'a>, outer: Node<'a>) -> &'a str {
    let rest =
        outer.text().get(node.span().end.saturating_sub(outer.span().start)..).unwrap_or_default();
    &rest[..rest.floor_char_boundary(MAX_ARM_BYTES)]
}

/// Whether a declaration is empty, and an `#else` follows with the one that it stands in for.
fn is_stand_in(declaration: Node<'_>) -> bool {
    let follows = |file| skip_trivia(text_after(declaration, file), "//").starts_with("#else");
    declaration.text().ends_with("{}") && declaration.ancestors().last().is_some_and(follows)
}

/// Whether an `#else` before a call returns. C#'s grammar hides the code of such an arm.
fn may_have_left(call: Node<'_>) -> bool {
    let earlier = call.parent().into_iter().flat_map(Node::earlier_siblings);
    earlier
        .take(MAX_EARLIER_STATEMENTS)
        .any(|it| it.is(&["preproc_else"]) && it.text().contains("return"))
}

/// How far into `text` the arm of an `#if` that began before it ends.
fn arm_length(text: &str) -> Option<usize> {
    let mut depth = 0;
    let mut length = 0;
    for line in text.split_inclusive('\n') {
        let word = line.trim_start().strip_prefix('#').unwrap_or_default().trim_start();
        if word.starts_with("if") {
            depth += 1;
        } else if depth == 0 && (word.starts_with("el") || word.starts_with("endif")) {
            return Some(length);
        } else if word.starts_with("endif") {
            depth -= 1;
        }
        length += line.len();
    }
    None
}
