//! Finds a file's assertions, and reads what they claim.
//!
//! The syntax tree says where a statement starts and ends, and what is around it. What it claims is
//! read from its tokens, so that one reader serves every language and library.

mod claim;
mod dialects;
mod forms;
mod guards;
mod matchers;
mod reading;
mod strength;
pub mod tokens;

use std::collections::HashMap;
use std::ops::Range;

pub use self::claim::{Check, Claim};
pub use self::dialects::Dialect;
use self::dialects::is_listed;
pub use self::guards::{Guard, GuardKind, tests_platform};
pub use self::reading::Reading;
use self::tokens::Tokens;
use crate::language::{Language, Syntax};
use crate::outline::Outline;
use crate::tree::Node;

/// Nodes that hold statements, besides a language's blocks, functions and branches.
#[rustfmt::skip]
const STATEMENT_HOLDERS: &[&str] = &[
    "program", "module", "source_file", "body", "else", "ensure", "begin", "do", "do_group", "else_clause", "else_block",
    "rescue_block", "catch_block", "after_block", "match_arm", "switch_case", "switch_default", "switch_section",
    "switch_block_statement_group", "case_statement", "case_item", "expression_case", "default_case", "when_entry",
];

/// One statement that can fail a test.
pub struct Assertion {
    /// The part that makes its claims.
    pub span: Range<usize>,
    /// With the call that fails the test, where an `if` makes the claims.
    pub extent: Range<usize>,
    /// The index of the innermost declaration around it.
    pub owner: Option<usize>,
    /// The same for two assertions that differ only in layout.
    pub key: String,
    pub guards: Vec<Guard>,
    form: Form,
}

#[derive(Clone)]
enum Form {
    /// The asserting word starts at this byte.
    Statement(usize),
    /// An `if` that fails the test when the condition in these bytes has this value.
    Failure(Range<usize>, bool),
}

impl Assertion {
    /// The tokens from which its claims are read. `text` is that of its file.
    pub fn tokens<'t>(&self, text: &'t str, dialect: &Dialect) -> Vec<&'t str> {
        match &self.form {
            Form::Statement(_) => tokens::split(&text[self.span.clone()], dialect.comment),
            Form::Failure(condition, _) => tokens::split(&text[condition.clone()], dialect.comment),
        }
    }

    /// What it claims, given its [tokens](Self::tokens).
    pub fn claims<'t>(&self, tokens: Tokens<'t>, text: &str, dialect: &Dialect) -> Vec<Claim<'t>> {
        match self.form {
            Form::Statement(word) => {
                let at = tokens::split(&text[self.span.start..word], dialect.comment).len();
                if at < tokens.len() {
                    forms::of_statement(tokens, at, dialect)
                } else {
                    Vec::new()
                }
            }
            Form::Failure(_, fails_when) => forms::of_condition(tokens, fails_when),
        }
    }
}

/// The assertions under `root`, which is the tree of `text`, in source order.
pub fn find<'a>(
    language: &'static Language,
    root: Node<'a>,
    text: &'a str,
    outline: &Outline,
) -> Vec<Assertion> {
    let mut reader = Reader {
        syntax: &language.syntax,
        dialect: Dialect::of(language),
        text,
        found: Vec::new(),
    };
    let mut returns = Vec::new();
    for leaf in root.subtree().filter(|node| node.is_leaf() && !node.is_comment()) {
        let is_keyword = || leaf.kind() == leaf.text() || leaf.is(&["word"]);
        if matches!(leaf.text(), "return" | "return@" | "next") && is_keyword() {
            returns.push(leaf);
        } else if let Some(found) = reader.assertion_at(leaf) {
            reader.add(found);
        }
    }
    let span_of = |owner: Option<usize>| {
        owner.map_or(0..text.len(), |it| outline.declarations[it].span.clone())
    };
    let mut exits: HashMap<Option<usize>, Vec<_>> = HashMap::new();
    for word in returns {
        let owner = outline.owner_at(word.span().start);
        exits.entry(owner).or_default().extend(reader.early_return(word, &span_of(owner)));
    }
    let assertion = |(node, form): &(Node<'a>, Form)| {
        let owner = outline.owner_at(node.span().start);
        // The block of `with raises(..):` and the message of a failure claim nothing.
        let head = match form {
            Form::Failure(condition, _) => node.span().start..condition.end,
            Form::Statement(_) => match node.field("body").filter(|_| node.is(&["with_statement"]))
            {
                Some(body) => node.span().start..body.span().start,
                None => node.span().start..node.span().end.min(text.len()),
            },
        };
        Assertion {
            key: tokens::compact(
                &tokens::split(&text[head.clone()], reader.dialect.comment).concat(),
            ),
            extent: if matches!(form, Form::Failure(..)) { node.span() } else { head.clone() },
            span: head,
            owner,
            guards: reader.guards(
                *node,
                &span_of(owner),
                exits.get(&owner).map_or(&[], Vec::as_slice),
            ),
            form: form.clone(),
        }
    };
    reader.found.iter().map(assertion).collect()
}

struct Reader<'a> {
    syntax: &'static Syntax,
    dialect: &'static Dialect,
    text: &'a str,
    found: Vec<(Node<'a>, Form)>,
}

impl<'a> Reader<'a> {
    /// A wrapper such as `assertAll` gives way to the assertions in it.
    fn add(&mut self, (node, form): (Node<'a>, Form)) {
        if self.found.last().is_some_and(|(last, _)| *last == node) {
            return;
        }
        self.found.pop_if(|(last, form)| {
            last.contains(node)
                && matches!(form, Form::Statement(_))
                && !last.is(&["with_statement"])
        });
        self.found.push((node, form));
    }

    /// The assertion that `word` makes, if it makes one.
    fn assertion_at(&self, word: Node<'a>) -> Option<(Node<'a>, Form)> {
        let fails = self.fails(word);
        if !fails && !self.asserts(word) {
            return None;
        }
        let statement = word
            .upwards()
            .find(|node| node.parent().is_some_and(|it| self.holds_statements(it)))?;
        let before = self.text.get(statement.span().start..word.span().start)?;
        let is_nested =
            before.matches(['(', '[', '{']).count() > before.matches([')', ']', '}']).count();
        let is_named_only = statement == word
            || ["import", "use_", "using_dir"].iter().any(|it| statement.kind().starts_with(it));
        let is_assigned =
            self.text[word.span().end..].trim_start_matches([' ', ':']).starts_with("= ");
        if is_nested
            || is_named_only
            || is_assigned
            || statement.parent().and_then(|it| self.condition(it)) == Some(statement)
        {
            return None;
        }
        if !fails {
            return Some((statement, Form::Statement(word.span().start)));
        }
        // Mocks and helpers throw too.
        if matches!(word.text(), "throw" | "raise") && !statement.text().contains("Assert") {
            return None;
        }
        let branch = statement.ancestors().find(|node| !node.is(self.syntax.blocks))?;
        let condition = self.condition(branch)?;
        let first_arm =
            branch.children().find(|it| it.id() > condition.id() || it.contains(statement))?;
        let runs_when = self.syntax.branch(branch).is_none_or(|(it, _)| it.runs_when);
        Some((branch, Form::Failure(condition.span(), first_arm.contains(statement) == runs_when)))
    }

    fn holds_statements(&self, node: Node<'a>) -> bool {
        [self.syntax.blocks, self.syntax.functions, STATEMENT_HOLDERS]
            .iter()
            .any(|kinds| node.is(kinds))
            || self.syntax.branch(node).is_some()
    }

    /// The condition of an `if`. In Elixir that is a call like any other.
    fn condition(&self, node: Node<'a>) -> Option<Node<'a>> {
        match self.syntax.branch(node) {
            Some((_, condition)) => Some(condition),
            None if node.is(&["call"])
                && matches!(node.field("target")?.text(), "if" | "unless") =>
            {
                node.child(1)?.child(0)
            }
            None => None,
        }
    }

    fn asserts(&self, word: Node<'a>) -> bool {
        self.is_listed(self.dialect.asserts, word)
    }

    fn fails(&self, word: Node<'a>) -> bool {
        self.is_listed(self.dialect.fails, word)
    }

    fn is_listed(&self, patterns: &[&str], word: Node<'a>) -> bool {
        is_listed(patterns, self.text.get(..word.span().start).unwrap_or_default(), word.text())
            && !["string", "heredoc", "quoted", "content"].iter().any(|it| word.kind().contains(it))
    }
}
