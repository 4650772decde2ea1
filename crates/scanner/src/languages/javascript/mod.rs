//! JavaScript and TypeScript: the frameworks that declare a test by calling `it` or `test`.
//!
//! They share most of their words, so one reading serves them all. `callee` works out what a call
//! is, and `candidates` keeps most of a project from being parsed.

mod bindings;
mod callee;
mod candidates;
mod declarations;
mod running;

use self::callee::{Callee, Confidence};
use self::declarations::{declare, declares, is_input, mark_modifiers};
use crate::Kind::{Conditional, Focus, Skip, Xfail};
use crate::language::Effect::{Marks, MarksWhen, Shape, Skips};
use crate::language::{Branch, Extras, Language, Rule, Syntax};
use crate::tree::Node;
use crate::walk::{Role, Walk};

const FUNCTIONS: &[&str] = &[
    "arrow_function",
    "function_expression",
    "function_declaration",
    "generator_function",
    "generator_function_declaration",
    "method_definition",
];
const STRINGS: &[&str] = &["string", "template_string"];

pub static LANGUAGE: Language = Language {
    name: "JavaScript and TypeScript",
    extensions: &["js", "jsx", "mjs", "cjs", "ts", "tsx", "mts", "cts"],
    grammar: |extension| match extension {
        "ts" | "mts" | "cts" => tree_sitter_typescript::LANGUAGE_TYPESCRIPT.into(),
        "tsx" => tree_sitter_typescript::LANGUAGE_TSX.into(),
        _ => tree_sitter_javascript::LANGUAGE.into(),
    },
    syntax: Syntax {
        functions: FUNCTIONS,
        blocks: &["statement_block"],
        branches: &[Branch::when("if_statement"), Branch::when("ternary_expression")],
        // A loop is no guard: it is how one declares a test for each row of a table.
        guards: &["switch_body", "try_statement"],
        logic: &["binary_expression"],
        exits: &["return", "continue"],
        fillers: &[";"],
    },
    rules: &[
        Rule::new("Jest, Vitest, Mocha, Bun, AVA, node:test", Marks(Skip), &[".skip", ".todo"]),
        Rule::new("Playwright", Marks(Skip), &[".fixme"]),
        Rule::new("Deno", Marks(Skip), &[".ignore"]),
        Rule::new(
            "Jest, Jasmine, Mocha, Bun",
            Marks(Skip),
            &["xit", "xtest", "xspecify", "xdescribe", "xcontext"],
        ),
        Rule::new("Mocha, Jasmine, Vitest", Shape(Skip), &["it('title')"]),
        Rule::new(
            "Vitest, node:test, Deno",
            Shape(Skip),
            &["{ skip: true }", "{ todo: true }", "{ ignore: true }"],
        ),
        Rule::new("All", Shape(Skip), &["if (false) it(...)"]),
        Rule::new("Mocha, Cypress", Skips, &["this.skip"]),
        Rule::new("Jasmine", Skips, &["pending"]),
        Rule::new(
            "Vitest, node:test, Playwright, AVA",
            Shape(Skip),
            &["t.skip()", "t.todo()", "test.skip()", "testInfo.fixme()", "t.is.skip(a, b)"],
        ),
        Rule::new("Vitest, Bun", MarksWhen(true), &[".skipIf", ".todoIf"]),
        Rule::new("Vitest, Bun", MarksWhen(false), &[".runIf", ".if"]),
        Rule::new(
            "All",
            Shape(Conditional),
            &["{ skip: condition }", "test.skip(condition, why)", "condition ? it : it.skip"],
        ),
        Rule::new("Cypress", Marks(Conditional), &["cy.skipOn", "cy.onlyOn"]),
        Rule::new("Cypress", Shape(Conditional), &["{ browser: 'chrome' }"]),
        Rule::new("All", Marks(Focus), &[".only"]),
        Rule::new("Jest, Jasmine", Marks(Focus), &["fit", "fdescribe"]),
        Rule::new("Vitest, node:test, Deno", Shape(Focus), &["{ only: true }", "t.runOnly(true)"]),
        Rule::new(
            "Jest, Vitest, Bun, AVA, Playwright",
            Marks(Xfail),
            &[".failing", ".failingIf", ".fails", ".fail"],
        ),
        Rule::new("node:test", Marks(Xfail), &[".expectFailure"]),
        Rule::new(
            "Vitest, node:test",
            Shape(Xfail),
            &["{ fails: true }", "{ expectFailure: true }"],
        ),
    ],
    test_words: &["it(", "it.", "it (", "test", "Test", "describe", "specify", "context(", "suite"],
    structure: &candidates::STRUCTURE,
    bind: bindings::bind,
    visit,
    extras: Extras::NONE,
};

fn visit<'a>(node: Node<'a>, walk: &mut Walk<'a>) {
    match node.kind() {
        "call_expression" => call(node, walk),
        "member_expression" | "identifier" => reference(node, walk),
        _ => None,
    };
}

fn call<'a>(call: Node<'a>, walk: &mut Walk<'a>) -> Option<()> {
    let function = call.field("function")?;
    if running::context_call(call, function, walk).is_some() {
        return Some(());
    }
    let callee = Callee::read(function, walk.names())?;
    if is_input(call, &callee, walk) {
        return None;
    }
    if callee.role == Role::Hook {
        walk.hook(call);
        mark_modifiers(call, &callee, false, walk);
    } else if declares(call, &callee, walk) {
        declare(call, &callee, walk);
    } else if callee.confidence > Confidence::Shape {
        running::annotation(call, &callee, walk);
    }
    Some(())
}

/// A skipping function that is chosen rather than called, as in `online ? it : it.skip`.
fn reference<'a>(node: Node<'a>, walk: &mut Walk<'a>) -> Option<()> {
    let effect = match (node.parent()?.kind(), node.field_name()) {
        ("ternary_expression", Some("consequence" | "alternative")) => Skips,
        ("return_statement", _) | ("binary_expression", Some("right")) => Marks(Conditional),
        ("assignment_expression", Some("right"))
            if node.parent()?.child(0)?.is(&["identifier"]) =>
        {
            Marks(Conditional)
        }
        _ => return None,
    };
    let callee =
        Callee::read(node, walk.names()).filter(|callee| callee.confidence > Confidence::Shape)?;
    if callee.markers().any(|modifier| modifier.effect == Marks(Skip)) {
        walk.apply(effect, node, node, None);
    }
    Some(())
}
