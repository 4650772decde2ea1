//! PHP: PHPUnit and Pest.

use std::iter::successors;

use super::common::{arguments, declare, first_argument, in_test, is_string};
use super::common::{is_test_class, reason_or_condition, role_around, simple_name};
use super::searches::{self, Body};
use crate::Kind::{Conditional, Focus, Skip};
use crate::language::Effect::{Marks, MarksWhen, Shape, Skips};
use crate::language::{Branch, Extras, Language, Rule, Syntax};
use crate::names::Names;
use crate::prefilter;
use crate::shortcut::{Cues, Ending, Form, Lexicon, Quote, Structure};
use crate::tree::Node;
use crate::walk::{Role, Walk};

pub static LANGUAGE: Language = Language {
    name: "PHP",
    extensions: &["php"],
    grammar: |_| tree_sitter_php::LANGUAGE_PHP.into(),
    syntax: Syntax {
        functions: FUNCTIONS,
        blocks: &["compound_statement"],
        branches: &[
            Branch::when("if_statement"),
            Branch::when("else_if_clause"),
            Branch::when("conditional_expression"),
        ],
        guards: &[
            "try_statement",
            "switch_block",
            "match_block",
            "for_statement",
            "foreach_statement",
            "while_statement",
        ],
        logic: &["binary_expression"],
        exits: &["return"],
        fillers: &[],
    },
    rules: &[
        Rule::new("PHPUnit", Skips, &["markTestSkipped", "markTestIncomplete"]),
        Rule::new("PHPUnit", Shape(Conditional), &["#[Requires*]", "@requires"]),
        Rule::new("Pest", MarksWhen(true), &["->skip"]),
        Rule::new("Pest", Marks(Skip), &["->todo"]),
        Rule::new("Pest", Shape(Skip), &["todo('title')", "it('has no closure')"]),
        Rule::new("Pest", Marks(Conditional), &["->skipOn*", "->skipLocally", "->onlyOn*"]),
        Rule::new("Pest", Marks(Focus), &["->only"]),
    ],
    test_words: &["test", "Test", "it(", "it (", "arch", "todo", "function "],
    structure: &STRUCTURE,
    bind,
    visit,
    extras: Extras::NONE,
};

const FUNCTIONS: &[&str] =
    &["method_declaration", "function_definition", "anonymous_function", "arrow_function"];

const CLOSURES: &[&str] = &["anonymous_function", "arrow_function"];

const PEST: &[&str] = &["it", "test", "arch", "todo", "describe", "beforeEach"];

static STRUCTURE: Structure = Structure {
    cues,
    file_words: Some(&["test", "Test", "it(", "it (", "\narch(", " arch(", "todo("]),
    lexicon: Lexicon::new(&[
        Form::LineComment("//"),
        Form::BlockComment("/*", "*/"),
        Form::LineComment("#"),
        Form::BlockComment("?>", "<?"),
        Form::Quoted(Quote::multiline("\"")),
        Form::Quoted(Quote::multiline("'")),
        Form::Heredoc("<<<"),
    ]),
    ending: Ending::Semicolon,
    groups: &["namespace", "class", "trait", "describe"],
    marks_need_tests: false,
    shared: &["use", "namespace"],
    names: &[PEST],
};

fn cues(cues: &mut Cues<'_>) {
    let source = cues.source;
    let is_call = |before: &str, after: &str| {
        !before.ends_with(['>', ':', '$']) && prefilter::skip_trivia(after, "//").starts_with('(')
    };
    let lacks_closure = |call: &str| {
        let line = prefilter::ahead(call).lines().next().unwrap_or_default();
        !line.contains(", function (") && !line.contains(", fn (")
    };
    let mut uses = PEST.iter().flat_map(|word| prefilter::words(source, word));
    let is_pest = uses.any(|(before, after)| is_call(before, after));
    cues.add_stems(&["markTest"]);
    cues.add_text(&["@requires"]);
    if is_pest {
        cues.add_stems(&["skip", "todo", "only"]);
        cues.add_words_if(&["it", "test", "arch"], |before, call| {
            is_call(before, call)
                && (lacks_closure(call) || searches::leads_to_stub(call, Body::Argument))
        });
    }
    if is_pest || prefilter::any_of(source, &["test", "Test", "Spec"]) {
        cues.add_stems(&["Requires"]);
        cues.add_if(&["{"], |_, after| prefilter::skip_trivia(after, "//").starts_with('#'));
        cues.add_words_if(&["function"], |_, after| {
            !after.trim_start().starts_with('(') && searches::leads_to_stub(after, Body::AfterHead)
        });
    }
}

fn bind<'a>(node: Node<'a>, names: &mut Names<'a>) {
    let Some(file) = node
        .is(&["function_definition", "namespace_use_clause"])
        .then(|| node.ancestors().last())
        .flatten()
    else {
        return;
    };
    match (node.field("name"), node.field("alias"), node.child(0)) {
        (Some(function), ..) => names.define(function.text(), file),
        (_, Some(alias), Some(target)) => {
            names.alias(alias.text(), simple_name(target.text()), file)
        }
        _ => {}
    }
}

fn visit<'a>(node: Node<'a>, walk: &mut Walk<'a>) {
    match node.kind() {
        "class_declaration" | "trait_declaration" => class(node, walk),
        "method_declaration" => method(node, walk),
        "function_call_expression" => pest(node, walk),
        "member_call_expression" | "scoped_call_expression" => call(node, walk),
        _ => None,
    };
}

fn class<'a>(node: Node<'a>, walk: &mut Walk<'a>) -> Option<()> {
    let name = node.field("name")?.text();
    let base = node.child_of_kind("base_clause");
    let is_suite = (is_test_class(name, base) && (base.is_some() || walk.in_test_file()))
        || (node.is(&["trait_declaration"]) && walk.in_test_file());
    is_suite.then(|| {
        walk.group(node, name);
        requirements(node, walk);
    })
}

fn method<'a>(node: Node<'a>, walk: &mut Walk<'a>) -> Option<()> {
    let name = node.field("name")?.text();
    let class = node.ancestors().nth(1)?;
    walk.scopes(node).next().filter(|scope| scope.node == class)?;
    let is_tagged = |attribute: &str, tag: &str| {
        attributes(node)
            .any(|it| walk.resolve(simple_name(it.text()), it).is_some_and(|it| it == attribute))
            || doc_block(node).is_some_and(|(_, doc)| prefilter::any_word(doc, &[tag]))
    };
    let is_public =
        node.child_of_kind("visibility_modifier").is_none_or(|it| it.text() == "public");
    if matches!(name, "setUp" | "setUpBeforeClass") || is_tagged("Before", "@before") {
        walk.hook(node);
    } else if is_public && (name.starts_with("test") || is_tagged("Test", "@test")) {
        let may_be_empty = is_tagged("DoesNotPerformAssertions", "@doesNotPerformAssertions")
            || is_tagged("Override", "@inheritDoc");
        walk.test(node, name, node.field("body").filter(|_| !may_be_empty));
        requirements(node, walk);
    }
    Some(())
}

fn requirements<'a>(declaration: Node<'a>, walk: &mut Walk<'a>) {
    for name in attributes(declaration).filter(|it| simple_name(it.text()).starts_with("Requires"))
    {
        walk.mark(Conditional, name, declaration);
    }
    let Some((start, doc)) = doc_block(declaration) else { return };
    for (at, tag) in doc.match_indices("@requires") {
        walk.mark(Conditional, start + at..start + at + tag.len(), declaration);
    }
}

/// The names of a declaration's attributes.
fn attributes(declaration: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    let groups = declaration.field("attributes").into_iter().flat_map(Node::children);
    groups.flat_map(Node::children).filter_map(|attribute| attribute.child(0))
}

/// The start and text of the comment just before a declaration.
fn doc_block(declaration: Node<'_>) -> Option<(usize, &str)> {
    let parent = declaration.parent()?;
    let before = parent.text().get(..declaration.span().start - parent.span().start)?;
    let before = before.trim_end().strip_suffix("*/")?;
    let at = before.rfind("/*")?;
    Some((parent.span().start + at, &before[at..]))
}

fn call<'a>(node: Node<'a>, walk: &mut Walk<'a>) -> Option<()> {
    let name = node.field("name")?;
    let effect = walk.effect(name.text())?;
    walk.apply(effect, name, node, None);
    Some(())
}

/// One of Pest's functions, with the calls that are chained to it.
fn pest<'a>(node: Node<'a>, walk: &mut Walk<'a>) -> Option<()> {
    let callee = node.field("function").filter(|it| PEST.contains(&it.text()))?;
    walk.resolve(callee.text(), node)?;
    let next_link = |link: &Node<'a>| link.parent().filter(|_| link.field_name() == Some("object"));
    let chain: Vec<_> = successors(next_link(&node), next_link).collect();
    let whole = chain.last().copied().unwrap_or(node);
    let list = node.field("arguments");
    let title = first_argument(list);
    let closure = arguments(list).map(|it| it.value).find(|it| it.is(CLOSURES));
    let is_placed = whole.parent()?.is(&["expression_statement"])
        && !in_test(whole, walk)
        && (role_around(whole, walk).is_some() || !whole.ancestors().any(|it| it.is(FUNCTIONS)));
    if !is_placed || (closure.is_none() && !walk.in_test_file()) {
        return None;
    }
    let role = match callee.text() {
        "beforeEach" => Role::Hook,
        "describe" => Role::Group,
        _ => Role::Test,
    };
    let name = title.filter(|it| !it.is(CLOSURES)).unwrap_or(callee).unquoted();
    declare(role, whole, name, closure.and_then(|it| it.field("body")), walk);

    let is_bare = chain.is_empty() && title.is_some_and(is_string) && arguments(list).count() == 1;
    if callee.text() == "todo" || (is_bare && matches!(callee.text(), "it" | "test")) {
        walk.mark(Skip, callee.through(title?), whole);
    }
    // After `expect()`, the chain of a higher-order test goes on with the methods of a value.
    let is_on_value =
        chain.iter().any(|link| link.field("name").is_some_and(|it| it.text() == "expect"));
    for link in chain {
        let (Some(arrow), Some(name)) =
            (link.tokens().find(|it| it.kind() == "->"), link.field("name"))
        else {
            continue;
        };
        let argument = first_argument(link.field("arguments"));
        let Some(effect) = walk.effect(&format!("->{}", name.text())) else { continue };
        let is_look_alike = argument
            .is_some_and(|it| effect == Marks(Focus) || (is_on_value && it.is(&["integer"])));
        if !is_look_alike {
            walk.apply(
                effect,
                arrow.through(name),
                whole,
                Some(argument.map_or("true", condition)),
            );
        }
    }
    Some(())
}

/// What `->skip()` is given: a reason, a condition, or a closure that returns one.
fn condition(argument: Node<'_>) -> &str {
    match argument.field("body") {
        Some(body) if argument.is(&["arrow_function"]) => body.text(),
        _ => reason_or_condition(argument),
    }
}
