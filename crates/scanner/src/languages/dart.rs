//! Dart: package:test, Flutter's tests and reflective test classes.

use super::common::{arguments, declare, in_test, is_string, reason_or_condition};
use super::searches::{self, Body};
use crate::Kind::{Conditional, Focus, Skip, Xfail};
use crate::language::Effect::{Marks, MarksWhen, Shape, Skips};
use crate::language::{Branch, Extras, Language, Rule, Syntax};
use crate::names::Names;
use crate::prefilter;
use crate::shortcut::{Cues, Ending, Form, Lexicon, Quote, Structure};
use crate::stub::is_word_char;
use crate::tree::Node;
use crate::walk::{Role, Walk};

pub static LANGUAGE: Language = Language {
    name: "Dart",
    extensions: &["dart"],
    grammar: |_| tree_sitter_dart::LANGUAGE.into(),
    syntax: Syntax {
        functions: &["function_body", "function_expression"],
        blocks: &["block"],
        branches: &[Branch::when("if_statement"), Branch::when("conditional_expression")],
        guards: &[
            "try_statement",
            "switch_statement",
            "switch_expression",
            "for_statement",
            "while_statement",
        ],
        logic: &[],
        exits: &["return"],
        fillers: &[],
    },
    rules: &[
        Rule::new("test", Shape(Skip), &["skip: true", "skip: 'why'"]),
        Rule::new("test", Marks(Skip), &["@Skip"]),
        Rule::new("test", Skips, &["markTestSkipped"]),
        Rule::new("test", Shape(Conditional), &["skip: condition", "testOn:", "onPlatform:"]),
        Rule::new("test", Marks(Conditional), &["@TestOn", "@OnPlatform"]),
        Rule::new("test", Shape(Focus), &["solo: true"]),
        Rule::new("test_reflective_loader", Marks(Skip), &["@skippedTest", "@SkippedTest"]),
        Rule::new("test_reflective_loader", Marks(Focus), &["@soloTest"]),
        Rule::new("test_reflective_loader", Marks(Xfail), &["@failingTest", "@FailingTest"]),
    ],
    test_words: &["test", "Test", "group"],
    structure: &STRUCTURE,
    bind,
    visit,
    extras: Extras::NONE,
};

static STRUCTURE: Structure = Structure {
    cues,
    file_words: None,
    lexicon: Lexicon::new(&[
        Form::LineComment("//"),
        Form::NestedComment,
        Form::Quoted(Quote::raw("r", "\"\"\"")),
        Form::Quoted(Quote::raw("r", "'''")),
        Form::Quoted(Quote::raw("r", "\"")),
        Form::Quoted(Quote::raw("r", "'")),
        Form::Quoted(Quote::multiline("\"\"\"").with("${")),
        Form::Quoted(Quote::multiline("'''").with("${")),
        Form::Quoted(Quote::line("\"").with("${")),
        Form::Quoted(Quote::line("'").with("${")),
    ]),
    ending: Ending::Semicolon,
    groups: &["main", "group", "class"],
    marks_need_tests: false,
    shared: &["import", "library"],
    names: &[],
};

fn cues(cues: &mut Cues<'_>) {
    let is_given = |after: &str, mark| prefilter::skip_trivia(after, "//").starts_with(mark);
    cues.add_stems(&[
        "@Skip",
        "@TestOn",
        "@OnPlatform",
        "markTestSkipped",
        "@skippedTest",
        "@soloTest",
        "@failingTest",
        "@FailingTest",
    ]);
    cues.add_words_if(&["skip", "solo", "testOn", "onPlatform"], |_, after| is_given(after, ':'));
    cues.add_words_if(&["test", "testWidgets"], |_, after| {
        is_given(after, '(') && searches::leads_to_stub(after, Body::Argument)
    });
    cues.add_if(&["test_"], |before, after| {
        !before.ends_with(is_word_char) && searches::leads_to_stub(after, Body::AfterHead)
    });
}

/// An import's prefix is dropped, so `t.test` is read as `test`.
fn bind<'a>(node: Node<'a>, names: &mut Names<'a>) {
    if node.is(&["import_specification"])
        && let (Some(prefix), Some(file)) = (node.field("alias"), node.ancestors().last())
    {
        names.alias(prefix.text(), "", file);
    }
}

fn visit<'a>(node: Node<'a>, walk: &mut Walk<'a>) {
    match node.kind() {
        "call_expression" => call(node, walk),
        "annotation" => annotation(node, walk),
        "class_declaration" => node.field("name").map(|name| walk.group(node, name.text())),
        "method_declaration" => {
            let name = node.field("signature").and_then(|it| it.child(0)?.field("name"));
            let name = name.map(Node::text).filter(|name| name.starts_with("test_"));
            name.map(|name| walk.test(node, name, body(node.field("body"))))
        }
        _ => None,
    };
}

fn call<'a>(node: Node<'a>, walk: &mut Walk<'a>) -> Option<()> {
    // A chain of calls is no test.
    let callee =
        node.field("function").filter(|it| it.child(0).is_none_or(|object| object.is_leaf()))?;
    let resolved = walk.resolve(callee.text(), node)?;
    let name = resolved.trim_start_matches('.').split('<').next().filter(|it| !it.contains('.'))?;
    let list = node.field("arguments");
    match name {
        "setUp" | "setUpAll" => walk.hook(node),
        "markTestSkipped" => walk.apply(Skips, callee, node, None),
        "expect" | "expectLater" if in_test(node, walk) => options(node, name, walk),
        _ if name == "group" || name.starts_with("test") || name.ends_with("Test") => {
            let mut positional =
                arguments(list).filter(|it| it.label.is_empty()).map(|it| it.value);
            let (title, code) = (positional.next()?, positional.next());
            let closure = code.filter(|it| it.is(&["function_expression"]));
            let is_standard = matches!(name, "group" | "test" | "testWidgets");
            let is_declaration = (is_standard && closure.is_some())
                || (is_string(title)
                    && walk.in_test_file()
                    && (code.is_some() || name.ends_with("Test")));
            if !is_declaration || in_test(node, walk) {
                return None;
            }
            let role = if name == "group" { Role::Group } else { Role::Test };
            // A project's own wrapper may do the checking around an empty callback.
            let body = body(closure.filter(|_| is_standard).and_then(|it| it.field("body")));
            declare(role, node, title.unquoted(), body, walk);
            options(node, name, walk);
        }
        _ => {}
    }
    Some(())
}

/// The block or expression of a function, without `async` or `=>`.
fn body(function_body: Option<Node<'_>>) -> Option<Node<'_>> {
    function_body?.children().last()
}

fn options<'a>(call: Node<'a>, name: &str, walk: &mut Walk<'a>) {
    for option in arguments(call.field("arguments")) {
        let value = reason_or_condition(option.value);
        let effect = match option.label {
            // For `blocTest` it is a number of states to pass over.
            "skip" if name != "blocTest" && !value.starts_with(char::is_numeric) => MarksWhen(true),
            "solo" if value == "true" => Marks(Focus),
            "testOn" => Marks(Conditional),
            "onPlatform" if value.contains("Skip") => Marks(Conditional),
            _ => continue,
        };
        walk.apply(effect, option.node, call, Some(value));
    }
}

fn annotation<'a>(node: Node<'a>, walk: &mut Walk<'a>) -> Option<()> {
    let name = node.field("name")?;
    let effect = walk.effect(&format!("@{}", name.text()))?;
    let is_for_file = node.ancestors().any(|it| it.is(&["library_name", "import_or_export"]));
    let counts = match name.text() {
        "OnPlatform" => is_for_file && node.text().contains("Skip"),
        "Skip" | "TestOn" => is_for_file,
        _ => true,
    };
    counts.then(|| walk.apply(effect, node.through(name), node, None))
}
