//! JavaScript and TypeScript: the frameworks that declare a test by calling `it` or `test`.
//!
//! They share most of their words, so one reading serves them all. `callee` works out what a call
//! is, and `cues` and `folds` keep most of a project from being parsed.

mod bindings;
mod callee;
mod cues;
mod folds;
mod lexer;
mod running;

use self::callee::{Callee, Trust, arguments, callback};
use crate::Kind::{Conditional, Focus, Skip, Xfail};
use crate::constant::truth;
use crate::language::Effect::{Marks, MarksWhen, Shape, Skips};
use crate::language::{Branch, Extras, Language, Rule, Syntax};
use crate::sieve;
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
        Rule::new("Vitest", Shape(Xfail), &["{ fails: true }"]),
    ],
    test_words: &["it(", "it.", "it (", "test", "Test", "describe", "specify", "context(", "suite"],
    sieve: |source| !cues::Cues::find(source).is_empty(),
    bind: bindings::bind,
    visit,
    extras: Extras { folds: Some(folds::find), ..Extras::NONE },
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
    if callee.role == Role::Hook {
        walk.hook(call);
        mark_modifiers(call, &callee, false, walk);
    } else if declares(call, &callee, walk) {
        declare(call, &callee, walk);
    } else if callee.trust > Trust::Shape {
        running::annotation(call, &callee, walk);
    }
    Some(())
}

/// Whether a call declares a test or group. Playwright uses the same names to annotate one.
fn declares<'a>(call: Node<'a>, callee: &Callee<'a>, walk: &Walk<'a>) -> bool {
    let Some(first) = arguments(call).next() else { return false };
    let has_title = first.is(STRINGS) || (first.is(&["binary_expression"]) && first.has_token("+"));
    let takes_function = arguments(call).skip(1).any(|argument| {
        argument.is(FUNCTIONS) || arguments(argument).any(|inner| inner.is(FUNCTIONS))
    });
    if callee.trust == Trust::Shape {
        return has_title
            && takes_function
            && (callee.markers().next().is_some() || !in_test(call, walk));
    }
    let is_nameless = first.is(FUNCTIONS) && arguments(call).nth(1).is_none();
    let is_description = first.is(&["object"]) && callee.in_deno;
    let may_annotate = callee.role == Role::Test && callee.may_annotate();
    let is_marked = callee.markers().next().is_some();
    if takes_function || is_description {
        true
    } else if is_nameless {
        // The function in `test.skip(({ browser }) => ...)` is a condition, and returns a value.
        let is_procedure = |body: Node<'_>| {
            body.is(&["statement_block"]) && !sieve::any_word(body.text(), &["return"])
        };
        !may_annotate || first.field("body").is_some_and(is_procedure)
    } else if in_test(call, walk) {
        has_title && is_marked && !may_annotate
    } else if is_marked {
        has_title || !(may_annotate || first.is(&["number"]))
    } else {
        has_title && callee.role == Role::Test
    }
}

fn in_test<'a>(node: Node<'a>, walk: &Walk<'a>) -> bool {
    walk.scopes(node).any(|scope| scope.role == Role::Test)
}

fn declare<'a>(call: Node<'a>, callee: &Callee<'a>, walk: &mut Walk<'a>) -> Option<()> {
    let first = arguments(call).next()?;
    let title = match first.kind() {
        "object" => property(first, "name").map_or("", Node::unquoted),
        _ if first.is(FUNCTIONS) => first.field("name").map_or("(anonymous)", Node::text),
        _ => first.unquoted(),
    };
    let is_plain = callee.markers().next().is_none();
    let in_group = walk.scopes(call).next().is_some();
    let is_test_code = in_group || walk.in_test_file() || callee.is_imported;
    // A test declared by a test is mostly the input of a test of a framework.
    let may_be_stub = callee.trust > Trust::Shape
        && first.is(STRINGS)
        && is_test_code
        && (callee.is_subtest || !in_test(call, walk));
    let function = callback(call);
    let body = function.and_then(|function| function.field("body")).filter(|_| may_be_stub);
    match callee.role {
        Role::Group => walk.group(call, title),
        _ => walk.test(call, title, body),
    }

    // `function later(name, run) { it.skip(name, run) }` is a tool, and disables nothing itself.
    let is_wrapper = !first.is(STRINGS)
        && function.is_none()
        && !first.is(&["object"])
        && call.ancestors().any(|node| node.is(FUNCTIONS));
    mark_modifiers(call, callee, is_wrapper, walk);
    for (position, options) in arguments(call).enumerate().take(3) {
        // Elsewhere an object is as likely to be the data of a macro or a home-made runner.
        let is_options =
            function.is_some() || callee.in_deno || (position == 1 && first.is(STRINGS));
        if options.is(&["object"]) && is_options && callee.trust > Trust::Shape {
            mark_options(call, options, callee.in_deno, walk);
        }
    }
    let stands_alone = call.parent().is_some_and(|parent| parent.is(&["expression_statement"]));
    if is_plain
        && may_be_stub
        && stands_alone
        && callee.trust == Trust::Framework
        && !callee.is_subtest
        && arguments(call).nth(1).is_none()
    {
        walk.mark(Skip, call, call);
    }
    Some(())
}

fn mark_modifiers<'a>(call: Node<'a>, callee: &Callee<'a>, is_wrapper: bool, walk: &mut Walk<'a>) {
    for modifier in callee.markers() {
        let effect = match modifier.effect {
            Marks(kind) if is_wrapper && kind.blocks() => Marks(Conditional),
            effect => effect,
        };
        walk.apply(effect, modifier.span.clone(), call, modifier.condition);
    }
}

fn mark_options<'a>(call: Node<'a>, options: Node<'a>, in_deno: bool, walk: &mut Walk<'a>) {
    for option in options.children() {
        let value = option.field("value");
        let key = option.field("key").unwrap_or(option).unquoted();
        if key == "browser" && value.is_some_and(|value| value.is(&["string"])) {
            walk.mark(Conditional, option, call);
        }
        if value.is_some_and(|value| value.is(&["number", "array", "object"])) {
            continue;
        }
        let condition = value.map(Node::text);
        let effect = match (key, condition.and_then(truth)) {
            ("skip" | "todo", _) => MarksWhen(true),
            ("ignore", _) if in_deno => MarksWhen(true),
            ("only", Some(true)) => Marks(Focus),
            ("fails", Some(true)) => Marks(Xfail),
            _ => continue,
        };
        walk.apply(effect, option, call, condition);
    }
}

fn property<'a>(object: Node<'a>, name: &str) -> Option<Node<'a>> {
    let is_named = |pair: &Node<'a>| pair.field("key").is_some_and(|key| key.unquoted() == name);
    object.children().find(is_named)?.field("value")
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
    let callee = Callee::read(node, walk.names()).filter(|callee| callee.trust > Trust::Shape)?;
    if callee.markers().any(|modifier| modifier.effect == Marks(Skip)) {
        walk.apply(effect, node, node, None);
    }
    Some(())
}
