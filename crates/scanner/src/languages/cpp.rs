//! C and C++: GoogleTest, Catch2, doctest and Boost.Test.
//!
//! Tests are macros. Their arguments are hidden from the grammar, and read here from the text.

use std::ops::Range;

use gate_base::sort;

use super::common::{declare, in_test, simple_name};
use super::searches::{self, Body};
use super::{directives, macros};
use crate::Kind::{Conditional, Focus, Skip, Xfail};
use crate::guard::Reach;
use crate::language::Effect::{Marks, MarksWhen, Shape, Skips};
use crate::language::{Branch, Extras, Language, Rule, Syntax};
use crate::prefilter;
use crate::shortcut::{Cues, Ending, Form, Lexicon, Quote, Structure};

use crate::tree::Node;
use crate::walk::{Role, Walk};

pub static LANGUAGE: Language = Language {
    name: "C and C++",
    extensions: &["c", "cc", "cpp", "cxx", "cu", "h", "hh", "hpp", "hxx"],
    grammar: |_| tree_sitter_cpp::LANGUAGE.into(),
    syntax: Syntax {
        functions: &["function_definition", "lambda_expression"],
        blocks: &["compound_statement"],
        branches: &[Branch::when("if_statement"), Branch::when("preproc_if")],
        guards: &[
            "preproc_ifdef",
            "preproc_elif",
            "try_statement",
            "case_statement",
            "for_statement",
            "for_range_loop",
            "while_statement",
            "conditional_expression",
        ],
        logic: &["binary_expression"],
        exits: &["return", "co_return"],
        fillers: &[";"],
    },
    rules: &[
        Rule::new("GoogleTest", Shape(Skip), &["TEST(Suite, DISABLED_Name)"]),
        Rule::new("GoogleTest", Skips, &["GTEST_SKIP"]),
        Rule::new("GoogleTest", Shape(Conditional), &["#define MAYBE_Name DISABLED_Name"]),
        Rule::new("GoogleTest", Shape(Focus), &["GTEST_FLAG_SET(filter, \"Suite.Name\")"]),
        Rule::new("Catch2", Shape(Skip), &["[.]", "[.tag]", "[!hide]"]),
        Rule::new("Catch2", Skips, &["SKIP", "CATCH_SKIP"]),
        Rule::new("Catch2", Shape(Xfail), &["[!shouldfail]", "[!mayfail]"]),
        Rule::new("doctest", MarksWhen(true), &["* skip"]),
        Rule::new("doctest", Marks(Xfail), &["* should_fail", "* may_fail", "* expected_failures"]),
        Rule::new("Boost.Test", Marks(Skip), &["* disabled"]),
        Rule::new("Boost.Test", Marks(Conditional), &["* precondition"]),
        Rule::new("any", Marks(Conditional), &["SKIP_IF*", "SKIP_UNLESS*"]),
        Rule::new("any", Shape(Skip), &["#if 0"]),
    ],
    test_words: TEST_WORDS,
    structure: &STRUCTURE,
    bind: |_, _| {},
    visit,
    extras: Extras { rough_grammar: true, preprocess: Some(macros::preprocess) },
};

const TEST_WORDS: &[&str] = &["TEST", "SCENARIO"];
const DISABLED: &str = "DISABLED_";
const CONDITIONALS: &[&str] = &["preproc_if", "preproc_ifdef"];

static STRUCTURE: Structure = Structure {
    cues,
    file_words: None,
    lexicon: Lexicon::new(&[
        Form::LineComment("//"),
        Form::BlockComment("/*", "*/"),
        Form::Directive,
        Form::Tagged,
        Form::Quoted(Quote::line("\"")),
        Form::Character,
    ]),
    ending: Ending::Semicolon,
    groups: &["namespace", "TEST_SUITE"],
    marks_need_tests: false,
    shared: &[],
    names: &[],
};

fn cues(cues: &mut Cues<'_>) {
    if !prefilter::any_of(cues.source, &["TEST", "SCENARIO", "MAYBE_"]) {
        return;
    }
    let decorators =
        ["skip", "should_fail", "may_fail", "expected_failures", "disabled", "precondition"];
    let source = cues.source;
    // A `#define` is a literal to the lexer.
    let is_value = |(before, _): &(&str, &str)| {
        prefilter::behind(before)
            .trim_end_matches([' ', '\\', '\n'])
            .rsplit('\n')
            .next()
            .is_some_and(|line| line.trim_start().starts_with('#'))
    };
    cues.add_offsets(
        prefilter::around(source, DISABLED).filter(is_value).map(|(before, _)| before.len()),
    );
    cues.add_stems(&[DISABLED]);
    cues.add_if(&["SKIP"], |_, after| after.trim_start().starts_with('('));
    cues.add_stems(&["SKIP_IF", "SKIP_UNLESS"]);
    cues.add_if(&["GTEST_FLAG"], |_, after| {
        let statement = prefilter::ahead(after).split(';').next().unwrap_or_default();
        statement.trim_start_matches("_SET").trim_start().starts_with('(')
            && statement.contains("filter")
            && statement.contains('"')
    });
    cues.add_if(&["\"["], |_, tags| {
        let tags = prefilter::ahead(tags).lines().next().unwrap_or_default();
        tags.starts_with(['.', '!']) || prefilter::any_of(tags, &["[.", "[!"])
    });
    cues.add_words_if(&decorators, |_, after| after.trim_start().starts_with('('));
    let tests = TEST_WORDS.iter().flat_map(|word| prefilter::around(source, word));
    let mut tests: Vec<_> = tests
        .filter(|&(before, _)| {
            macros::declares_test(prefilter::name_around(source, before.len()))
                && cues.is_code(before.len())
        })
        .collect();
    sort::by_key(&mut tests, |(before, _)| before.len());
    if !tests.is_empty() {
        // Dead code is reported on the first test in it.
        for dead in directives::dead(source) {
            let next = tests.partition_point(|(before, _)| before.len() < dead.0.len());
            cues.add(tests.get(next).copied().into_iter().chain([dead]));
        }
        cues.add(
            tests.into_iter().filter(|(_, head)| searches::leads_to_stub(head, Body::AfterHead)),
        );
        searches::stubs_after(cues, macros::SECTIONS);
    }
}

fn visit<'a>(node: Node<'a>, walk: &mut Walk<'a>) {
    match node.kind() {
        "function_definition" => function(node, walk),
        "class_specifier" | "struct_specifier" => {
            node.field("body").and(node.field("name")).map(|name| walk.group(node, name.text()))
        }
        "call_expression" => call(node, walk),
        "preproc_def" => definition(node, walk),
        "preproc_if" => dead_code(node, walk),
        _ => None,
    };
}

/// What a function is to the test runner.
fn role(node: Node<'_>) -> Option<Role> {
    let declarator = node.is(&["function_definition"]).then(|| node.field("declarator"))??;
    match simple_name(declarator.field("declarator")?.text()) {
        "SetUp" | "SetUpTestSuite" | "SetUpTestCase" => Some(Role::Hook),
        name if macros::declares_group(name) => Some(Role::Group),
        name => macros::declares_test(name).then_some(Role::Test),
    }
}

fn function<'a>(node: Node<'a>, walk: &mut Walk<'a>) -> Option<()> {
    let (role, body) = (role(node)?, node.field("body")?);
    let arguments = arguments(node.field("declarator")?.field("parameters")?);
    let texts = || arguments.iter().map(|&(_, text)| text);
    let title = texts().find(|text| text.starts_with('"'));
    let name = title.or_else(|| texts().take(2).rfind(|text| !text.contains('(')));
    let name = name.unwrap_or_default().trim_matches('"').trim_start_matches(DISABLED);

    // An arm of `#if ... #else` has a counterpart for other builds, where the test may run in full.
    let conditionals = || node.ancestors().filter(|outer| outer.is(CONDITIONALS));
    let is_variant = conditionals().any(|it| it.field("alternative").is_some());
    let is_built = !is_variant && !conditionals().any(directives::is_dead);
    let may_be_stub = is_built && is_standard(node) && !is_checked_elsewhere(name, body);
    declare(role, node, name, may_be_stub.then_some(body), walk);

    // With no `#else`, no build runs the test, so a skip inside it is unconditional.
    let skip = if is_variant { Conditional } else { Skip };
    for (span, text) in arguments.iter().cloned() {
        let has_tag = |tags: &[&str]| {
            Some(text) != title && text.starts_with("\"[") && prefilter::any_of(text, tags)
        };
        if text.starts_with(DISABLED) || has_tag(&["[.", "[!hide]"]) {
            walk.mark(skip, span, body);
        } else if has_tag(&["[!shouldfail]", "[!mayfail]"]) {
            walk.mark(Xfail, span, body);
        } else if let Some((decorator, rest)) = text.split_once('(')
            && let Some(effect) = walk.effect(&format!("* {}", simple_name(decorator)))
        {
            let condition =
                rest.strip_suffix(')').map(|it| if it.is_empty() { "true" } else { it });
            walk.apply(effect, span, body, condition);
        }
    }
    Some(())
}

/// Whether a test is declared by a framework's macro. A project's own may add the checks.
fn is_standard(test: Node<'_>) -> bool {
    let name = test.field("declarator").and_then(|it| it.child(0)).map_or("", Node::text);
    ["TEST", "TYPED_TEST", "TEMPLATE_", "SCENARIO", "BOOST_", "CATCH_", "DOCTEST_"]
        .iter()
        .any(|start| name.starts_with(start))
}

/// Whether a test is empty because, by its name, the compiler or its fixture does the work.
fn is_checked_elsewhere(test: &str, body: Node<'_>) -> bool {
    let words = ["compil", "static", "build", "construct", "destruct", "setup", "teardown"];
    body.child(0).is_none_or(|first| first.text().starts_with("SUCCEED"))
        && prefilter::any_of(&test.to_ascii_lowercase(), &words)
}

fn call<'a>(node: Node<'a>, walk: &mut Walk<'a>) -> Option<()> {
    let callee = node.field("function")?;
    let argument = |position| arguments(node.field("arguments")?).into_iter().nth(position);
    match simple_name(callee.text()) {
        "GTEST_FLAG_SET" if argument(0)?.1 == "filter" => filter(node, argument(1)?.1, walk),
        "GTEST_FLAG" if argument(0)?.1 == "filter" => {
            filter(node, node.parent()?.field("right")?.text(), walk);
        }
        name if name.starts_with("INSTANTIATE_") && name.contains("TEST") => {
            walk.mark(Skip, argument(0).filter(|(_, text)| text.starts_with(DISABLED))?.0, node);
        }
        // Projects wrap it under a prefix of their own.
        name if name.ends_with("GTEST_SKIP") => {
            walk.apply(
                if in_test(node, walk) { Skips } else { Marks(Conditional) },
                callee,
                node,
                None,
            );
        }
        // `SKIP` is also a common macro name outside tests, in parsers for one.
        name => {
            let effect = walk.effect(name).filter(|_| in_test(node, walk))?;
            walk.apply(effect, callee, node, None);
        }
    }
    Some(())
}

/// The place and text of each argument of a macro.
fn arguments(list: Node<'_>) -> Vec<(Range<usize>, &str)> {
    let start = list.span().start;
    let arguments = macros::arguments(list.text()).into_iter();
    arguments.map(|(at, text)| (start + at..start + at + text.len(), text)).collect()
}

/// A filter that is set in code runs only the tests that it names, or all but those after `-`.
fn filter<'a>(call: Node<'a>, pattern: &str, walk: &mut Walk<'a>) {
    let Some(pattern) = pattern.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) else {
        return;
    };
    if !matches!(pattern, "" | "*" | "*.*") && !in_test(call, walk) {
        walk.mark(if pattern.starts_with('-') { Skip } else { Focus }, call, call);
    }
}

/// `#define MAYBE_Name DISABLED_Name`, which is mostly under a condition.
fn definition<'a>(node: Node<'a>, walk: &mut Walk<'a>) -> Option<()> {
    node.field("name").filter(|name| prefilter::any_of(name.text(), &["MAYBE_", "TEST"]))?;
    let value = node.field("value").filter(|it| it.text().trim_start().starts_with(DISABLED))?;
    let is_guarded = LANGUAGE.syntax.reach(node, |_| false) != Reach::Always;
    walk.mark(if is_guarded { Conditional } else { Skip }, value, node);
    Some(())
}

/// `#if 0` around tests, or around all that a test does.
fn dead_code<'a>(node: Node<'a>, walk: &mut Walk<'a>) -> Option<()> {
    let is_test = |node| role(node) == Some(Role::Test);
    // With an `#else`, it only chooses between two versions.
    if node.field("alternative").is_some() || !directives::is_dead(node) {
        return None;
    }
    directives::dead_code(node, is_test, walk);
    let body = node.parent().filter(|body| body.child(1).is_none())?;
    is_test(body.parent()?).then(|| walk.mark(Skip, node, body))
}
