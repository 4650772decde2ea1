//! Java: JUnit 3, 4 and 5, and TestNG. What Kotlin shares of them is in `jvm`.

use super::common::simple_name;
use super::jvm::{self, Declaration, Use};
use super::searches::{self, Body};
use crate::language::{Branch, Extras, Language, Syntax};
use crate::names::Names;
use crate::prefilter;
use crate::shortcut::{Cues, Ending, Form, Lexicon, Quote, Structure};
use crate::tree::Node;
use crate::walk::Walk;

pub static LANGUAGE: Language = Language {
    name: "Java",
    extensions: &["java"],
    grammar: |_| tree_sitter_java::LANGUAGE.into(),
    syntax: Syntax {
        functions: &["method_declaration", "constructor_declaration", "lambda_expression"],
        blocks: &["block"],
        branches: &[Branch::when("if_statement"), Branch::when("ternary_expression")],
        guards: &[
            "try_statement",
            "try_with_resources_statement",
            "switch_block",
            "for_statement",
            "enhanced_for_statement",
            "while_statement",
        ],
        logic: &["binary_expression"],
        exits: &["return"],
        fillers: &[],
    },
    rules: jvm::RULES,
    test_words: &["Test", "Theory", "void "],
    structure: &STRUCTURE,
    bind,
    visit,
    extras: Extras::NONE,
};

static STRUCTURE: Structure = Structure {
    cues,
    file_words: Some(&["Test", "Theory"]),
    lexicon: Lexicon::new(&[
        Form::LineComment("//"),
        Form::BlockComment("/*", "*/"),
        Form::Quoted(Quote::multiline("\"\"\"")),
        Form::Quoted(Quote::line("\"")),
        Form::Character,
    ]),
    ending: Ending::Semicolon,
    groups: &["class", "interface", "record", "enum"],
    marks_need_tests: true,
    shared: &["import", "package"],
    names: &[],
};

fn cues(cues: &mut Cues<'_>) {
    jvm::cues(cues);
    cues.add_words_if(&["void"], |_, after| {
        prefilter::skip_trivia(after, "//").starts_with("test")
            && searches::leads_to_stub(after, Body::AfterHead)
    });
}

fn bind<'a>(node: Node<'a>, names: &mut Names<'a>) {
    let Some(scope) = node.parent() else { return };
    match (node.kind(), node.child(0), node.field("name")) {
        ("import_declaration", Some(path), _) if node.child_of_kind("asterisk").is_none() => {
            names.alias(simple_name(path.text()), path.text(), scope);
        }
        ("import_declaration", Some(path), _) if path.text().ends_with("api.Assumptions") => {
            names.alias("abort", format!("{}.abort", path.text()), scope);
        }
        (
            "method_declaration" | "annotation_type_declaration" | "class_declaration",
            _,
            Some(name),
        ) => {
            names.define(name.text(), scope);
        }
        _ => {}
    }
}

fn visit<'a>(node: Node<'a>, walk: &mut Walk<'a>) {
    match node.kind() {
        "class_declaration" | "interface_declaration" => class(node, walk),
        "method_declaration" => method(node, walk),
        "method_invocation" | "object_creation_expression" => call(node, walk),
        _ => None,
    };
}

fn class<'a>(node: Node<'a>, walk: &mut Walk<'a>) -> Option<()> {
    let has_tests =
        || node.subtree().filter_map(annotation).any(|it| jvm::is_test_annotation(it.name));
    let class = declaration(node)?;
    let inherits = node.field("superclass").or(node.field("interfaces")).is_some()
        || class.annotations.iter().any(|it| matches!(it.name, "RunWith" | "Suite"));
    jvm::class(&class, has_tests, inherits, walk);
    Some(())
}

fn method<'a>(node: Node<'a>, walk: &mut Walk<'a>) -> Option<()> {
    let method = declaration(node)?;
    let is_public = node.child_of_kind("modifiers").is_some_and(|it| it.has_token("public"));
    let is_override = method.annotations.iter().any(|it| it.name == "Override");
    let by_convention = is_public
        && node.field("type")?.is(&["void_type"])
        && method.name.starts_with("test")
        && node.field("parameters")?.child(0).is_none()
        && node.ancestors().nth(1).is_some_and(finds_tests_by_name);
    jvm::method(&method, node.field("body"), by_convention, is_override, walk).map(drop)
}

/// Whether a class is JUnit 3's, or has TestNG's `@Test` on itself.
fn finds_tests_by_name(class: Node<'_>) -> bool {
    let annotated = || annotations(class).any(|it| simple_name(it.name) == "Test");
    class.field("superclass").is_some_and(|it| it.text().ends_with("TestCase")) || annotated()
}

fn call<'a>(node: Node<'a>, walk: &mut Walk<'a>) -> Option<()> {
    let name = node.field("name").or_else(|| node.field("type"))?;
    let marker = node.field("object").unwrap_or(name).through(name);
    let start = node.span().start;
    let name = node.text().get(marker.start - start..marker.end - start)?;
    let call = Use { node, marker, name, arguments: node.field("arguments") };
    jvm::call(&call, node.parent()?.is(&["throw_statement"]), walk)
}

fn declaration(node: Node<'_>) -> Option<Declaration<'_>> {
    let name = node.field("name")?.text();
    Some(Declaration { node, name, annotations: annotations(node).collect() })
}

fn annotations(declaration: Node<'_>) -> impl Iterator<Item = Use<'_>> {
    declaration
        .child_of_kind("modifiers")
        .into_iter()
        .flat_map(Node::children)
        .filter_map(annotation)
}

fn annotation(node: Node<'_>) -> Option<Use<'_>> {
    let name = node.is(&["annotation", "marker_annotation"]).then(|| node.field("name"))??;
    Some(Use {
        node,
        marker: node.through(name),
        name: name.text(),
        arguments: node.field("arguments"),
    })
}
