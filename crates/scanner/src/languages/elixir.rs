//! Elixir: ExUnit.
//!
//! Everything is a call to this grammar, `if` too, so conditions are read here.

use super::common::{Argument, arguments, first_argument, is_string};
use super::common::{reason_or_condition, role_around};
use super::searches::opens_ended_stub;
use crate::Kind::{Conditional, Focus, Skip};
use crate::constant::truth;
use crate::language::Effect::{MarksWhen, Shape};
use crate::language::{Extras, Language, Rule, Syntax};
use crate::prefilter;
use crate::shortcut::{Cues, Ending, Form, Lexicon, Quote, Structure};
use crate::tree::Node;
use crate::walk::{Role, Walk};

pub static LANGUAGE: Language = Language {
    name: "Elixir",
    extensions: &["ex", "exs"],
    grammar: |_| tree_sitter_elixir::LANGUAGE.into(),
    syntax: Syntax {
        functions: &["anonymous_function"],
        blocks: &["do_block"],
        branches: &[],
        guards: &["stab_clause"],
        logic: &["binary_operator"],
        exits: &[],
        fillers: &[":ok", "nil"],
    },
    rules: &[
        Rule::new("ExUnit", Shape(Skip), &["@tag :skip", "@describetag :skip", "@moduletag :skip"]),
        Rule::new("ExUnit", Shape(Skip), &["@tag skip: \"why\""]),
        Rule::new(
            "ExUnit",
            Shape(Conditional),
            &["@tag skip: condition", "@tag :pending", "ExUnit.start(exclude: tags)"],
        ),
        Rule::new("ExUnit", Shape(Focus), &["@tag :focus"]),
    ],
    test_words: TESTS,
    structure: &STRUCTURE,
    bind: |_, _| {},
    visit,
    extras: Extras::NONE,
};

const TESTS: &[&str] = &["test", "property", "feature"];

const TAGS: &[&str] = &["skip", "focus", "pending"];

/// Other attributes and helpers may stand between a tag and its test.
const MAX_STATEMENTS_BEFORE_TEST: usize = 50;

static STRUCTURE: Structure = Structure {
    cues,
    file_words: None,
    lexicon: Lexicon::new(&[
        Form::LineComment("#"),
        Form::Quoted(Quote::multiline("\"\"\"").with("#{")),
        Form::Quoted(Quote::multiline("'''").with("#{")),
        Form::Quoted(Quote::multiline("\"").with("#{")),
        Form::Quoted(Quote::multiline("'").with("#{")),
        Form::Sigil(b'~'),
        Form::Escape(b'?'),
    ]),
    ending: Ending::Line,
    groups: &["defmodule", "describe"],
    marks_need_tests: false,
    shared: &[],
    names: &[],
};

fn cues(cues: &mut Cues<'_>) {
    let source = cues.source;
    if prefilter::any_word(source, TAGS) {
        let is_marker = |after| prefilter::any_word(prefilter::ahead(after), TAGS);
        let is_above_test = |after: &str| {
            let mut later = prefilter::ahead(after).lines().skip(1).map(str::trim_start);
            later.find(|line| !line.starts_with('@')).is_some_and(|line| line.starts_with("test "))
        };
        cues.add_words_if(&["tag", "describetag", "moduletag"], |_, after| is_marker(after));
        cues.everywhere_if(|cues| {
            cues.add_words_if(&["tag"], |before, after| {
                before.ends_with('@') && !is_above_test(after) && is_marker(after)
            });
        });
    }
    if source.contains("exclude:") {
        cues.add_words(&["ExUnit.start", "ExUnit.configure"]);
    }
    if prefilter::any_word(source, TESTS) {
        cues.add_words_if(&["do"], |before, body| {
            let line = || prefilter::line_before(before);
            opens_ended_stub(body.strip_prefix(':').unwrap_or(body))
                && !["def", "if ", "case ", "setup"].iter().any(|word| line().starts_with(word))
        });
    }
}

fn visit<'a>(node: Node<'a>, walk: &mut Walk<'a>) {
    let Some(name) = callee(node) else { return };
    match name {
        "defmodule" | "describe" => group(node, name, walk),
        "tag" | "describetag" | "moduletag" => tag(node, name, walk),
        "ExUnit.start" | "ExUnit.configure" => options(node)
            .find(|it| it.label == "exclude" && it.value.text() != "[]")
            .map(|option| walk.mark(Conditional, option.node, node)),
        _ if TESTS.contains(&name) => test(node, name, walk),
        _ => None,
    };
}

fn group<'a>(node: Node<'a>, name: &str, walk: &mut Walk<'a>) -> Option<()> {
    let title = first_argument(node.child_of_kind("arguments"))?.unquoted();
    let is_suite = if name == "defmodule" {
        title.ends_with("Test")
    } else {
        role_around(node, walk).is_some()
    };
    (!is_data(node, walk) && (is_suite || walk.in_test_file())).then(|| walk.group(node, title))
}

fn test<'a>(node: Node<'a>, name: &str, walk: &mut Walk<'a>) -> Option<()> {
    let list = node.child_of_kind("arguments")?;
    let title = list.child(0).filter(|&it| is_string(it))?;
    if is_data(node, walk) || !(role_around(node, walk).is_some() || walk.in_test_file()) {
        return None;
    }
    let keyword = options(node).find(|it| it.label == "do").map(|it| it.value);
    match node.child_of_kind("do_block").or(keyword) {
        // A pattern that matches the test's context can fail, so it counts as an assertion.
        Some(body) => {
            let has_pattern = list.child(1).is_some_and(|it| it.is(&["map"]));
            walk.test(
                node,
                title.unquoted(),
                Some(body).filter(|it| !has_pattern || it.child(0).is_some()),
            );
        }
        None if name == "test"
            && list.child(1).is_none()
            && node.parent()?.is(&["do_block", "source"]) =>
        {
            // ExUnit fails a test that has no body, so it is not skipped.
            walk.test(node, title.unquoted(), None);
        }
        None => {}
    }
    Some(())
}

/// Whether `node` is in a test, which may define modules of tests to run on its own.
fn is_data<'a>(node: Node<'a>, walk: &Walk<'a>) -> bool {
    role_around(node, walk) == Some(Role::Test)
}

fn tag<'a>(node: Node<'a>, name: &str, walk: &mut Walk<'a>) -> Option<()> {
    let attribute = node.parent().filter(|it| it.has_token("@") && !is_data(node, walk))?;
    let atom = first_argument(node.child_of_kind("arguments")).filter(|it| it.is(&["atom"]));
    let atom = atom.map(|atom| (atom, atom.text().trim_start_matches(':'), "true"));
    let keywords = options(node).map(|it| (it.node, it.label, reason_or_condition(it.value)));
    for (marker, key, value) in atom.into_iter().chain(keywords) {
        if !TAGS.contains(&key) {
            continue;
        }
        let target = if name == "tag" {
            next_test(attribute)
        } else {
            walk.scopes(node).next().map(|it| it.node)
        };
        // Where there is an `else`, the other arm declares the test that runs.
        let is_guarded = attribute.ancestors().any(|outer| {
            is_choice(outer)
                && (has_else(outer) || target.is_none_or(|target| !outer.contains(target)))
        });
        let (marker, on) = (attribute.through(marker), target.unwrap_or(attribute));
        if key == "skip" {
            walk.apply(MarksWhen(true), marker, on, Some(value).filter(|_| !is_guarded));
        } else if truth(value) == Some(true) {
            // A pending test is left out only where the project's helper excludes the tag.
            walk.mark(if key == "focus" { Focus } else { Conditional }, marker, on);
        }
    }
    Some(())
}

/// The test that a `@tag` is for, which may come after the `if` around the tag.
fn next_test(tag: Node<'_>) -> Option<Node<'_>> {
    let is_test = |node: &Node<'_>| {
        callee(*node).is_some_and(|it| TESTS.iter().any(|word| it.contains(word)))
    };
    tag.upwards()
        .take_while(|&outer| !matches!(callee(outer), Some("describe" | "defmodule")))
        .flat_map(|outer| outer.later_siblings().take(MAX_STATEMENTS_BEFORE_TEST))
        .find(is_test)
}

/// Whether this call runs its block only under a condition that is no constant, or when called.
fn is_choice(node: Node<'_>) -> bool {
    let condition = || truth(first_argument(node.child_of_kind("arguments"))?.text());
    match callee(node) {
        Some("if") => condition() != Some(true) || has_else(node),
        Some("unless") => condition() != Some(false) || has_else(node),
        Some("case" | "cond" | "with" | "def" | "defp" | "defmacro" | "defmacrop") => true,
        _ => node.is(&["binary_operator"]),
    }
}

fn has_else(node: Node<'_>) -> bool {
    node.child_of_kind("do_block").is_some_and(|it| it.child_of_kind("else_block").is_some())
}

fn callee(node: Node<'_>) -> Option<&str> {
    node.is(&["call"]).then(|| node.field("target"))?.map(Node::text)
}

/// The keyword arguments of a call, in brackets or not.
fn options(call: Node<'_>) -> impl Iterator<Item = Argument<'_>> {
    let last = call.child_of_kind("arguments").and_then(|list| list.children().last());
    let keywords =
        last.and_then(|it| if it.is(&["list"]) { it.child_of_kind("keywords") } else { Some(it) });
    arguments(keywords.filter(|it| it.is(&["keywords"])))
}
