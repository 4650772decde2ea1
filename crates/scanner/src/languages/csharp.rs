//! C#: xUnit, NUnit and MSTest.

use super::common::{Argument, arguments, boolean_argument, in_test, is_test_class, simple_name};
use super::directives;
use super::searches::{self, Body};
use crate::Kind::{Conditional, Skip};
use crate::language::Effect::{self, Marks, MarksWhen, Shape, Skips, SkipsWhen};
use crate::language::{Branch, Extras, Language, Rule, Syntax};
use crate::names::Names;
use crate::prefilter;
use crate::shortcut::{Cues, Ending, Form, Lexicon, Quote, Structure};
use crate::stub::is_word_char;
use crate::tree::Node;
use crate::walk::Walk;

pub static LANGUAGE: Language = Language {
    name: "C#",
    extensions: &["cs"],
    grammar: |_| tree_sitter_c_sharp::LANGUAGE.into(),
    syntax: Syntax {
        functions: &[
            "method_declaration",
            "constructor_declaration",
            "property_declaration",
            "local_function_statement",
            "lambda_expression",
            "anonymous_method_expression",
        ],
        blocks: &["block", "arrow_expression_clause"],
        branches: &[Branch::when("if_statement"), Branch::when("conditional_expression")],
        guards: &[
            "try_statement",
            "switch_section",
            "switch_expression_arm",
            "for_statement",
            "foreach_statement",
            "while_statement",
        ],
        logic: &["binary_expression"],
        exits: &["return"],
        fillers: &["await Task.CompletedTask;", "return Task.CompletedTask;", "Task.CompletedTask"],
    },
    rules: &[
        Rule::new("xUnit", Shape(Skip), &["[Fact(Skip = \"why\")]", "[Fact(Explicit = true)]"]),
        Rule::new("xUnit", Shape(Conditional), &["SkipWhen =", "SkipUnless ="]),
        Rule::new("xUnit", Skips, &["Assert.Skip"]),
        Rule::new("xUnit", SkipsWhen(true), &["Assert.SkipWhen", "Skip.If"]),
        Rule::new("xUnit", SkipsWhen(false), &["Assert.SkipUnless", "Skip.IfNot"]),
        Rule::new("NUnit, MSTest", Marks(Skip), &["[Ignore]"]),
        Rule::new("NUnit, MSTest", Skips, &["Assert.Inconclusive"]),
        Rule::new("NUnit", Marks(Skip), &["[Explicit]"]),
        Rule::new("NUnit", Shape(Skip), &["[TestCase(Ignore = \"why\")]"]),
        Rule::new("NUnit", Skips, &["Assert.Ignore"]),
        Rule::new("NUnit", Marks(Conditional), &["[Platform]", "[Culture]"]),
        Rule::new("NUnit", SkipsWhen(false), &["Assume.That"]),
        Rule::new("MSTest", Shape(Skip), &["[DataRow(IgnoreMessage = \"why\")]"]),
        Rule::new("MSTest", Marks(Conditional), &["[OSCondition]", "[CICondition]"]),
        Rule::new("TUnit", Marks(Skip), &["[Skip]"]),
        Rule::new("any", Shape(Skip), &["#if false"]),
    ],
    test_words: &["Test", "Fact", "Theory", "void ", "Task "],
    structure: &STRUCTURE,
    bind,
    visit,
    extras: Extras::NONE,
};

const TEST_WORDS: &[&str] = &["Test", "Fact", "Theory"];

const MARKER_STEMS: &[&str] = &[
    "Skip",
    "Ignore",
    "Explicit",
    "Inconclusive",
    "Assume",
    "Platform",
    "Culture",
    "OSCondition",
    "CICondition",
];

static STRUCTURE: Structure = Structure {
    cues,
    file_words: Some(TEST_WORDS),
    lexicon: Lexicon::new(&[
        Form::LineComment("//"),
        Form::BlockComment("/*", "*/"),
        Form::Directive,
        Form::Quoted(Quote::raw("@", "\"")),
        Form::Quoted(Quote::raw("@$", "\"")),
        Form::Quoted(Quote::raw("", "\"\"\"")),
        Form::Quoted(Quote::line("\"")),
        Form::Character,
    ]),
    ending: Ending::Semicolon,
    groups: &["namespace", "class", "struct", "record", "interface"],
    marks_need_tests: true,
    shared: &["using", "namespace", "const"],
    names: &[],
};

fn cues(cues: &mut Cues<'_>) {
    let source = cues.source;
    let has_tests = prefilter::any_of(source, TEST_WORDS);
    if !has_tests && !prefilter::any_of(cues.source, &["Assert", "Assume", "Skip.If"]) {
        return;
    }
    let is_marker = |before: &str, after: &str| {
        let rest = ["Attribute", "When", "Unless", "Reason", "Message"]
            .iter()
            .find_map(|ending| after.strip_prefix(ending))
            .unwrap_or(after);
        let is_query = before.ends_with('.')
            && !before.ends_with("Assert.")
            && after.starts_with('(')
            && !prefilter::line_before(before).contains('[');
        !is_query && !before.ends_with(is_word_char) && !rest.starts_with(is_word_char)
    };
    let marks_stub = |before: &str, _: &str| {
        let name = prefilter::name_around(source, before.len());
        let list = prefilter::behind(before).rsplit('[').next().unwrap_or_default();
        is_test_attribute(plain(name))
            && !list.contains([';', '{'])
            && source
                .get((before.len() - list.len()).saturating_sub(1)..)
                .is_some_and(|head| searches::leads_to_stub(head, Body::AfterHead))
    };
    let stubs = |cues: &mut Cues<'_>| cues.add_if(TEST_WORDS, marks_stub);
    // An empty test may be there to run a set-up that its class overrides.
    if source.contains("override ") {
        cues.everywhere_if(stubs)
    } else {
        stubs(cues)
    }
    cues.add_if(MARKER_STEMS, is_marker);
    cues.add_words(&["Task.CompletedTask"]);
    // These findings depend on other members, or go by other names.
    cues.everywhere_if(|cues| {
        cues.add(directives::dead(source));

        cues.add_words_if(&["using"], |_, after| {
            let alias =
                prefilter::ahead(after).split([';', '(']).next().and_then(|it| it.split_once('='));
            alias.is_some_and(|(name, target)| {
                !name.trim().contains(' ')
                    && (prefilter::any_of(target, &["Test", "Fact", "Theory", "Assert"])
                        || prefilter::any_of(target, MARKER_STEMS))
            })
        });
    });
}

fn bind<'a>(node: Node<'a>, names: &mut Names<'a>) {
    match (node.kind(), node.parent()) {
        ("using_directive", Some(scope)) => {
            let Some(target) = node.children().last().map(Node::text) else { return };
            if let Some(alias) = node.field("name") {
                names.alias(alias.text(), simple_name(target), scope);
            } else if node.has_token("static") && simple_name(target) == "Assert" {
                for method in ["Skip", "SkipWhen", "SkipUnless", "Ignore", "Inconclusive"] {
                    names.alias(method, format!("Assert.{method}"), scope);
                }
            }
        }
        // A reason that is `null` in some or all builds is no proof of a skip.
        ("field_declaration", Some(class)) => {
            let varies = node.text().ends_with("null;")
                || node.earlier_siblings().next().is_some_and(|it| it.is(&["preproc_if"]));
            let declarators = node.subtree().filter(|it| varies && it.is(&["variable_declarator"]));
            for name in declarators.filter_map(|declarator| declarator.field("name")) {
                names.define(name.text(), class);
            }
        }
        _ => {}
    }
}

fn visit<'a>(node: Node<'a>, walk: &mut Walk<'a>) {
    match node.kind() {
        "class_declaration" => class(node, walk),
        "method_declaration" => method(node, walk),
        "invocation_expression" => call(node, walk),
        "assignment_expression" => custom_attribute(node, walk),
        "preproc_if" => directives::dead_code(node, is_test, walk),
        _ => None,
    };
}

fn class<'a>(node: Node<'a>, walk: &mut Walk<'a>) -> Option<()> {
    let name = node.field("name")?.text();
    walk.group(node, name);
    attributes(node).next()?;
    let is_suite = attributes(node).any(|it| matches!(name_of(it), "TestFixture" | "TestClass"))
        || node.child_of_kind("base_list").is_some_and(|bases| is_test_class(name, Some(bases)))
        || node.subtree().any(is_test);
    is_suite.then(|| mark_attributes(node, walk))
}

fn method<'a>(node: Node<'a>, walk: &mut Walk<'a>) -> Option<()> {
    let has = |wanted: fn(&str) -> bool| attributes(node).any(|it| wanted(name_of(it)));
    let is_aliased = attributes(node).any(|it| {
        walk.resolve(name_of(it), it).is_some_and(|name| is_test_attribute(plain(&name)))
    });
    if is_test(node) || is_aliased {
        // An override may be emptied because the inherited test does not apply.
        let may_be_empty = is_override(node)
            || has(|name| name.starts_with("Expected"))
            || only_runs_fixture(node)
            || is_in_private_class(node);
        walk.test(node, node.field("name")?.text(), node.field("body").filter(|_| !may_be_empty));
        mark_attributes(node, walk);
    } else if has(|name| name.ends_with("SetUp") || name.ends_with("Initialize")) {
        walk.hook(node);
    }
    Some(())
}

/// Runners pass over a private class, so its methods are samples for some other test to inspect.
fn is_in_private_class(member: Node<'_>) -> bool {
    let class = member.ancestors().find(|it| it.is(&["class_declaration"]));
    class.is_some_and(|it| it.children().any(|it| it.is(&["modifier"]) && it.text() == "private"))
}

fn is_override(member: Node<'_>) -> bool {
    member.children().any(|it| it.is(&["modifier"]) && it.text() == "override")
}

/// Whether an empty test exists only to run its class's set-up: it is the class's only test, and
/// the class adapts a set-up that it inherits.
fn only_runs_fixture(test: Node<'_>) -> bool {
    let others = || test.earlier_siblings().chain(test.later_siblings());
    test.field("body").is_some_and(|body| body.child(0).is_none())
        && !others().any(is_test)
        && others().any(is_override)
}

fn is_test(node: Node<'_>) -> bool {
    node.is(&["method_declaration"]) && attributes(node).any(|it| is_test_attribute(name_of(it)))
}

fn is_test_attribute(name: &str) -> bool {
    matches!(name, "Test" | "TestCase" | "TestCaseSource")
        || ["Fact", "Theory", "TestMethod"].iter().any(|ending| name.ends_with(ending))
        || ["Fact", "Theory"].iter().any(|start| {
            name.strip_prefix(start).is_some_and(|rest| rest.starts_with(char::is_uppercase))
        })
}

fn mark_attributes<'a>(declaration: Node<'a>, walk: &mut Walk<'a>) {
    for attribute in attributes(declaration) {
        let Some(written) = attribute.field("name") else { continue };
        let resolved = walk.resolve(written.text(), attribute).unwrap_or_default();
        let name = plain(resolved.strip_prefix("Assert.").unwrap_or(&resolved));
        if let Some(effect) = walk.effect(&format!("[{name}]")) {
            directives::apply(effect, written.span(), attribute, None, walk);
        }
        let takes_options = is_test_attribute(name)
            || name.ends_with("Data")
            || matches!(name, "TestFixture" | "DataRow");
        let list = attribute.child_of_kind("attribute_argument_list").filter(|_| takes_options);
        let has_condition = arguments(list).any(|it| matches!(it.label, "SkipWhen" | "SkipUnless"));
        for option in arguments(list) {
            if let Some(effect) = option_effect(option, has_condition, walk) {
                let value = Some(option.value.text());
                directives::apply(effect, option.node.span(), attribute, value, walk);
            }
        }
    }
}

/// The arguments of an attribute are constants, so a reason skips whatever its form.
fn option_effect<'a>(option: Argument<'a>, has_condition: bool, walk: &Walk<'a>) -> Option<Effect> {
    let value = option.value.text();
    match option.label {
        "Explicit" => Some(MarksWhen(true)),
        _ if matches!(value, "null" | "\"\"") => None,
        "Skip" | "Ignore" | "IgnoreReason" | "IgnoreMessage" => {
            let varies = has_condition
                || option.value.is(&["conditional_expression"])
                || walk.resolve(value, option.node).is_none();
            Some(Marks(if varies { Conditional } else { Skip }))
        }
        _ => None,
    }
}

fn call<'a>(node: Node<'a>, walk: &mut Walk<'a>) -> Option<()> {
    let callee = node.field("function")?;
    let name = walk.resolve(callee.text(), node)?;
    let name =
        ["NUnit.Framework.", "Xunit."].iter().find_map(|it| name.strip_prefix(it)).unwrap_or(&name);
    let effect = walk.effect(name)?;
    let list = node.field("arguments");
    // `Assume.That(false, Is.False)` holds.
    let has_constraint =
        name == "Assume.That" && arguments(list).any(|it| it.value.text().starts_with("Is."));
    let condition = boolean_argument(list).filter(|_| !has_constraint);
    directives::apply(effect, callee.span(), node, condition, walk);
    Some(())
}

/// `Skip = "why"` in a class derived from `FactAttribute`.
fn custom_attribute<'a>(node: Node<'a>, walk: &mut Walk<'a>) -> Option<()> {
    let target = node.field("left").filter(|it| simple_name(it.text()) == "Skip")?;
    let bases = walk.scopes(node).next()?.node.child_of_kind("base_list")?;
    let extends_fact = bases.children().any(|base| is_test_attribute(plain(base.text())));
    (extends_fact && !in_test(node, walk)).then(|| walk.mark(Conditional, target, node))
}

fn attributes(declaration: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    let lists = declaration.children().filter(|child| child.is(&["attribute_list"]));
    lists.flat_map(Node::children).filter(|child| child.is(&["attribute"]))
}

fn name_of(attribute: Node<'_>) -> &str {
    attribute.field("name").map_or("", |name| plain(name.text()))
}

/// The name of an attribute without its namespace and optional ending.
fn plain(name: &str) -> &str {
    let name = simple_name(name);
    name.strip_suffix("Attribute").unwrap_or(name)
}
