//! Finds what can keep an assertion from failing: an `if` around it, a `return` before it, or a
//! handler that swallows its failure.

use std::ops::Range;

use super::Reader;
use super::tokens::{name_parts, words};
use crate::tree::Node;

/// Parts of names that tell one system or runtime from another.
#[rustfmt::skip]
const PLATFORMS: &[&str] = &[
    "windows", "win", "win32", "linux", "darwin", "mac", "macos", "osx", "unix", "posix", "freebsd", "android", "ios",
    "wasm", "wasm32", "platform", "goos", "goarch", "arch", "ostype", "uname", "jruby", "truffleruby", "pypy", "musl", "jre",
    "cgo",
];
/// The same, where it takes two parts to say it.
#[rustfmt::skip]
const PLATFORM_PAIRS: &[[&str; 2]] = &[
    ["os", "name"], ["os", "type"], ["os", "family"], ["target", "os"], ["on", "os"], ["operating", "system"],
    ["version", "info"], ["ruby", "version"], ["ruby", "engine"], ["php", "version"],
];

/// Something that lets a test pass without an assertion having held.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Guard {
    pub kind: GuardKind,
    /// The first line of the `if` or of the handler.
    pub span: Range<usize>,
    /// Its condition asks which platform the test runs on.
    pub is_for_platform: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GuardKind {
    Branch,
    EarlyReturn,
    Handler,
}

/// Whether `condition` asks which platform the code runs on.
pub fn tests_platform(condition: &str) -> bool {
    let parts = name_parts(condition);
    parts.iter().any(|part| PLATFORMS.contains(&&**part))
        || parts.windows(2).any(|pair| PLATFORM_PAIRS.iter().any(|known| known == pair))
}

impl<'a> Reader<'a> {
    /// The guards of `assertion`, within the bytes `test`. `exits` are the test's early returns.
    pub(super) fn guards(
        &self,
        assertion: Node<'a>,
        test: &Range<usize>,
        exits: &[(Node<'a>, Guard)],
    ) -> Vec<Guard> {
        let steps = assertion.upwards().zip(assertion.ancestors());
        let around = steps.take_while(|(_, parent)| parent.span().start >= test.start).filter_map(
            |(child, parent)| {
                self.branch_guard(parent, child, test).or_else(|| self.handler(parent, child))
            },
        );
        let earlier = exits.iter().filter(|(function, guard)| {
            function.contains(assertion) && guard.span.end <= assertion.span().start
        });
        let promises = assertion.subtree().chain(assertion.ancestors());
        let caught = promises.filter_map(|it| self.caught_rejection(it));
        around.chain(caught).chain(earlier.map(|(_, guard)| guard.clone())).collect()
    }

    /// The guard that `member` is, if it is the `.catch` of a promise that asserts, and its handler
    /// cannot fail.
    fn caught_rejection(&self, member: Node<'a>) -> Option<Guard> {
        let name = member.is(&["member_expression"]).then(|| member.field("property"))??;
        let call = member.parent().filter(|_| name.text() == "catch")?;
        let handler = call.field("arguments")?.child(0)?;
        let swallows = handler.is(self.syntax.functions) && !self.can_fail(handler);
        (swallows && self.can_fail(member)).then(|| Guard {
            kind: GuardKind::Handler,
            span: name.span().start..first_line(handler).end,
            is_for_platform: false,
        })
    }

    /// If `word` is a `return` that lets its test pass, the function that it leaves and its guard.
    pub(super) fn early_return(
        &self,
        word: Node<'a>,
        test: &Range<usize>,
    ) -> Option<(Node<'a>, Guard)> {
        let is_function = |node: &Node<'a>| node.is(self.syntax.functions);
        let function = word.ancestors().find(is_function)?;
        let inside =
            word.upwards().zip(word.ancestors()).take_while(|(_, parent)| *parent != function);
        let (arm, choice) = inside.into_iter().find(|(child, parent)| {
            self.condition(*parent).is_some()
                || is_handler(*child)
                || parent.is(&["let_declaration", "match_arm"])
        })?;
        let condition = self.condition(choice);
        // `return Err(..)` and `return done(error)` fail the test.
        let returns_failure = word.parent().is_some_and(|it| {
            words(it.text()).any(|it| matches!(it, "Err" | "err" | "error" | "reject"))
        });
        if returns_failure
            || self.can_fail(arm)
            || condition.is_some_and(|it| self.was_asserted(it, test))
        {
            return None;
        }
        let at = if is_handler(arm) { arm } else { choice };
        let is_for_platform = condition.is_some_and(|it| tests_platform(it.text()));
        Some((
            function,
            Guard { kind: GuardKind::EarlyReturn, span: first_line(at), is_for_platform },
        ))
    }

    fn branch_guard(
        &self,
        parent: Node<'a>,
        child: Node<'a>,
        test: &Range<usize>,
    ) -> Option<Guard> {
        let condition =
            self.condition(parent).filter(|it| !child.contains(*it) || child == parent)?;
        // Elixir keeps the `else` inside the block of the first arm.
        let arms = parent.children().chain(child.children().filter(|it| it.is(&["else_block"])));
        // Python's `else` is a sibling of the `elif`.
        let arms = arms.chain(parent.later_siblings().take_while(|_| parent.is(&["elif_clause"])));
        let mut others = arms.filter(|arm| *arm != child && !arm.contains(condition));
        (!others.any(|arm| self.can_fail(arm)) && !self.was_asserted(condition, test)).then(|| {
            Guard {
                kind: GuardKind::Branch,
                span: first_line(parent),
                is_for_platform: tests_platform(condition.text()),
            }
        })
    }

    fn handler(&self, parent: Node<'a>, child: Node<'a>) -> Option<Guard> {
        let head = &parent.text()[..first_line(parent).len()];
        let swallowing = if parent.is(&["with_statement"]) && head.contains("suppress(")
            || parent.is(&["let_declaration"])
                && head.starts_with("let _ ")
                && head.contains("catch_unwind")
        {
            parent
        } else if is_handler(child) || child.kind().contains("finally") {
            return None;
        } else {
            child
                .later_siblings()
                .take(MAX_LOOK_AHEAD)
                .find(|it| is_handler(*it) && !self.can_fail(*it))?
        };
        Some(Guard {
            kind: GuardKind::Handler,
            span: first_line(swallowing),
            is_for_platform: false,
        })
    }

    /// Whether `node` asserts, fails or skips. A skip is a finding of its own.
    fn can_fail(&self, node: Node<'a>) -> bool {
        node.subtree().filter(|it| it.is_leaf() && !it.is_comment()).any(|leaf| {
            self.asserts(leaf)
                || self.fails(leaf)
                || matches!(
                    leaf.text(),
                    "reraise" | "rethrow" | "done" | "skip" | "skipTest" | "Skip" | "Skipf"
                )
        })
    }

    /// Whether an earlier assertion of the test names all that `condition` does. Such an `if` only
    /// tells a compiler or a linter what is already known.
    fn was_asserted(&self, condition: Node<'a>, test: &Range<usize>) -> bool {
        let is_name = |word: &&str| {
            crate::constant::literal(word).is_none()
                && !matches!(
                    *word,
                    "is" | "not" | "in" | "and" | "let" | "Some" | "Ok" | "typeof" | "instanceof"
                )
        };
        let earlier =
            self.found.iter().rev().map(|it| it.0).skip_while(|it| {
                it.span().end > condition.parent().unwrap_or(condition).span().start
            });
        earlier.take_while(|it| it.span().start >= test.start).take(MAX_LOOK_BACK).any(
            |assertion| {
                words(condition.text())
                    .filter(is_name)
                    .all(|name| words(assertion.text()).any(|it| it == name))
            },
        )
    }
}

/// How many earlier assertions may vouch for a condition.
const MAX_LOOK_BACK: usize = 4;
/// How many statements may stand between an assertion and a `rescue` in the same block.
const MAX_LOOK_AHEAD: usize = 100;

fn is_handler(node: Node<'_>) -> bool {
    node.is(&["catch_clause", "except_clause", "rescue", "rescue_block", "catch_block"])
}

fn first_line(node: Node<'_>) -> Range<usize> {
    let start = node.span().start;
    start..start + node.text().lines().next().unwrap_or_default().trim_end().len()
}
