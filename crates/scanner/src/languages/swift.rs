//! Swift: XCTest, Swift Testing and Quick.

use super::common::{Dsl, arguments, declare, first_argument, in_test, is_test_class};
use super::common::{replace_words, role_around};
use super::directives;
use super::searches::{self, Body};
use crate::Kind::{Conditional, Focus, Skip, Xfail};
use crate::language::Effect::{Marks, MarksWhen, Shape, Skips, SkipsWhen};
use crate::language::{Branch, Extras, Language, Rule, Syntax};
use crate::names::Names;
use crate::prefilter;
use crate::shortcut::{Cues, Ending, Form, Lexicon, Quote, Structure};
use crate::tree::Node;
use crate::walk::Walk;

pub static LANGUAGE: Language = Language {
    name: "Swift",
    extensions: &["swift"],
    grammar: |_| tree_sitter_swift::LANGUAGE.into(),
    syntax: Syntax {
        functions: &[
            "function_declaration",
            "init_declaration",
            "computed_property",
            "lambda_literal",
        ],
        blocks: &["function_body", "statements", "lambda_literal"],
        // A `guard` has no first arm: its block follows `else`.
        branches: &[Branch::when("if_statement"), Branch::when("guard_statement")],
        guards: &["do_statement", "switch_entry", "for_statement", "while_statement"],
        logic: &[],
        exits: &["return"],
        fillers: &[],
    },
    rules: &[
        Rule::new("XCTest", Skips, &["XCTSkip"]),
        Rule::new("XCTest", SkipsWhen(true), &["XCTSkipIf"]),
        Rule::new("XCTest", SkipsWhen(false), &["XCTSkipUnless"]),
        Rule::new(
            "XCTest",
            Marks(Conditional),
            &["XCTSkipIf*", "XCTSkipUnless*", "XCTSkipOn*", "@available"],
        ),
        Rule::new("XCTest", Marks(Xfail), &["XCTExpectFailure"]),
        Rule::new("Swift Testing", MarksWhen(true), &[".disabled"]),
        Rule::new("Swift Testing", MarksWhen(false), &[".enabled"]),
        Rule::new("A project's own traits", Marks(Conditional), &[".skip*"]),
        Rule::new("Swift Testing", Skips, &["Test.cancel"]),
        Rule::new("Swift Testing", Marks(Xfail), &["withKnownIssue"]),
        Rule::new("Quick", Marks(Skip), SKIPPED),
        Rule::new("Quick", Marks(Focus), FOCUSED),
        Rule::new("any", Shape(Skip), &["#if false"]),
    ],
    test_words: &["Test", "func ", "it(", "pending("],
    structure: &STRUCTURE,
    bind,
    visit,
    extras: Extras {
        rough_grammar: true,
        preprocess: Some(|source| replace_words(source, AWAITED_CONDITIONS)),
    },
};

const TEST_WORDS: &[&str] =
    &["test", "Test", "Suite", "Spec", "Quick", "Behavior", "describe", "it("];
const SKIPPED: &[&str] = &["xit", "xdescribe", "xcontext", "xitBehavesLike", "pending"];
const FOCUSED: &[&str] = &["fit", "fdescribe", "fcontext", "fitBehavesLike"];

/// After `if await a > b` the grammar takes the block for a closure, and loses the type around it.
const AWAITED_CONDITIONS: &[(&str, &str)] =
    &[("if await ", "if       "), ("while await ", "while       ")];

const QUICK: Dsl = Dsl {
    tests: &["it", "pending"],
    groups: &["describe", "context", "itBehavesLike", "sharedExamples"],
};

static STRUCTURE: Structure = Structure {
    cues,
    file_words: Some(&["test", "Test", "it(", "pending("]),
    lexicon: Lexicon::new(&[
        Form::LineComment("//"),
        Form::NestedComment,
        Form::Hashed(""),
        Form::Quoted(Quote::multiline("\"\"\"").with("\\(")),
        Form::Quoted(Quote::line("\"").with("\\(")),
        Form::Quoted(Quote::line("`")),
    ]),
    ending: Ending::Line,
    groups: &["class", "struct", "extension", "spec", "describe", "context"],
    marks_need_tests: false,
    shared: &[],
    names: &[QUICK.tests, QUICK.groups],
};

fn cues(cues: &mut Cues<'_>) {
    let source = cues.source;
    let is_call = |_: &str, after: &str| after.trim_start().starts_with('(');
    cues.add_stems(&["XCTSkip", "XCTExpectFailure", "withKnownIssue"]);
    cues.add_words_if(SKIPPED, is_call);
    cues.add_words_if(FOCUSED, is_call);
    if !prefilter::any_of(source, TEST_WORDS) {
        return;
    }
    let has_attributes = prefilter::any_of(source, &["@Test", "@Suite"]);
    let is_on_test = |after| {
        let head = prefilter::ahead(after).split('{').next().unwrap_or_default();
        head.contains("func") && (has_attributes || head.contains("test"))
    };
    let stubs = |cues: &mut Cues<'_>| {
        searches::stubs_after(cues, &["@Test"]);
        cues.add_if(&["test"], |before, after| {
            before.trim_end().ends_with("func") && searches::leads_to_stub(after, Body::AfterHead)
        });
        cues.add_words_if(&["it"], |before, after| {
            is_call(before, after) && searches::leads_to_stub(after, Body::AfterHead)
        });
    };
    if has_attributes {
        cues.add_words(&["disabled", "enabled"]);
        cues.add_if(&[".skip"], |before, _| before.trim_end().ends_with(['(', ',']));
    }
    cues.add_words(&["Test.cancel"]);
    cues.add_if(&["@available"], |_, after| is_on_test(after));
    cues.everywhere_if(|cues| cues.add(directives::dead(source)));
    // An empty test just after `#else` is no stub.
    if source.contains("#else") { cues.everywhere_if(stubs) } else { stubs(cues) }
}

fn bind<'a>(node: Node<'a>, names: &mut Names<'a>) {
    if node.is(&["function_declaration"])
        && let (Some(name), Some(scope)) = (node.field("name"), node.parent())
    {
        names.define(name.text(), scope);
    }
}

fn visit<'a>(node: Node<'a>, walk: &mut Walk<'a>) {
    match node.kind() {
        "class_declaration" => class(node, walk),
        "function_declaration" => function(node, walk),
        "call_expression" => quick(node, walk).or_else(|| call(node, walk)),
        "directive" => {
            let in_test_file = walk.in_test_file();
            directives::dead_code(node, |it| is_test(it, in_test_file), walk)
        }
        _ => None,
    };
}

fn class<'a>(node: Node<'a>, walk: &mut Walk<'a>) -> Option<()> {
    let suite = attribute(node, "Suite");
    if suite.is_some() || is_test_type(node) {
        walk.group(node, node.field("name")?.text());
    }
    traits(suite?, walk);
    Some(())
}

fn is_test_type(class: Node<'_>) -> bool {
    let supertype = class.child_of_kind("inheritance_specifier");
    let is_quick =
        |it: Node<'_>| ["Quick", "Behavior<"].iter().any(|name| it.text().contains(name));
    is_test_class(class.field("name").map_or("", Node::text), supertype)
        || supertype.is_some_and(is_quick)
}

fn function<'a>(node: Node<'a>, walk: &mut Walk<'a>) -> Option<()> {
    let name = node.field("name")?.unquoted();
    if matches!(name, "setUp" | "setUpWithError") {
        walk.hook(node);
    } else if is_test(node, walk.in_test_file()) {
        // These stand in for a test that is inherited, or that another platform has.
        let may_be_empty = has_modifier(node, "override")
            || node.earlier_siblings().next().is_some_and(|it| it.text() == "#else");
        walk.test(node, name, node.field("body").filter(|_| !may_be_empty));
        if let Some(available) =
            attribute(node, "available").filter(|it| !it.text().contains("deprecated"))
        {
            walk.mark(Conditional, available, node);
        }
        traits(attribute(node, "Test")?, walk);
    }
    Some(())
}

fn is_test(node: Node<'_>, in_test_file: bool) -> bool {
    let by_name = || {
        let holder = node.ancestors().find(|it| it.is(&["class_declaration", "function_body"]));
        node.field("name").is_some_and(|name| name.text().starts_with("test"))
            && node.child_of_kind("parameter").is_none()
            && !node.has_token("->")
            && !["private", "fileprivate", "static"].iter().any(|word| has_modifier(node, word))
            && holder.map_or(in_test_file, is_test_type)
    };
    node.is(&["function_declaration"]) && (attribute(node, "Test").is_some() || by_name())
}

/// The traits in `@Test(...)` or `@Suite(...)`.
fn traits<'a>(attribute: Node<'a>, walk: &mut Walk<'a>) {
    for call in attribute.children().filter(|it| it.is(&["call_expression"])) {
        let Some(callee) = call.child(0) else { continue };
        let Some(effect) = walk.effect(callee.text()) else { continue };
        let (list, closure) = call_parts(call);
        let condition = arguments(list).find(|it| it.label == "if").map(|it| it.value);
        let condition = condition.or(closure.and_then(|it| it.child_of_kind("statements")));
        let condition = condition.map(Node::text).or((effect == MarksWhen(true)).then_some("true"));
        directives::apply(effect, callee.span(), call, condition, walk);
    }
}

/// Declares one of Quick's examples, groups or hooks, if `node` is one.
fn quick<'a>(node: Node<'a>, walk: &mut Walk<'a>) -> Option<()> {
    let callee = node.child(0).filter(|it| it.is_leaf())?;
    let (list, closure) = call_parts(node);
    let expects_tests = |walk: &Walk<'a>| {
        !in_test(node, walk) && (role_around(node, walk).is_some() || walk.in_test_file())
    };
    if matches!(callee.text(), "beforeEach" | "justBeforeEach") {
        return expects_tests(walk).then(|| walk.hook(node));
    }
    let (role, effect) = QUICK.read(callee.text(), walk)?;
    let title = arguments(list).next().filter(|it| it.label.is_empty())?.value;
    walk.resolve(callee.text(), node)?;
    if !expects_tests(walk) || (closure.is_none() && !callee.text().ends_with("BehavesLike")) {
        return None;
    }
    declare(role, node, title.unquoted(), closure, walk);
    if let Some(effect) = effect {
        walk.apply(effect, callee, node, None);
    }
    Some(())
}

fn call<'a>(node: Node<'a>, walk: &mut Walk<'a>) -> Option<()> {
    let callee = node.child(0)?;
    let name = callee.text().strip_prefix("XCTest.").unwrap_or(callee.text());
    let effect =
        walk.effect(name).filter(|it| !matches!(it, Marks(Skip | Focus) | MarksWhen(_)))?;
    // A trait counts only in `@Test` or `@Suite`.
    if name.starts_with('.') {
        return None;
    }
    // An `XCTSkip` that is made but not thrown does nothing.
    let is_used = name != "XCTSkip" || node.parent()?.child_of_kind("throw_keyword").is_some();
    if is_used {
        let condition = first_argument(call_parts(node).0).map(Node::text);
        directives::apply(effect, callee.span(), node, condition, walk);
    }
    Some(())
}

/// The arguments of a call and its trailing closure.
fn call_parts(call: Node<'_>) -> (Option<Node<'_>>, Option<Node<'_>>) {
    let part = |kind| call.child_of_kind("call_suffix")?.child_of_kind(kind);
    (part("value_arguments"), part("lambda_literal"))
}

fn modifiers(declaration: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    declaration.child_of_kind("modifiers").into_iter().flat_map(Node::children)
}

fn has_modifier(declaration: Node<'_>, word: &str) -> bool {
    modifiers(declaration).any(|modifier| modifier.text() == word)
}

fn attribute<'a>(declaration: Node<'a>, name: &str) -> Option<Node<'a>> {
    modifiers(declaration).find(|it| it.child(0).is_some_and(|written| written.text() == name))
}
