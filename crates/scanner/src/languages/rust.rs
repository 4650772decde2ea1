//! Rust: the built-in harness, and the attribute macros that wrap it.

use std::collections::HashSet;

use gate_base::sort;

use crate::Kind::{Conditional, Skip};
use crate::language::Effect::{MarksWhen, Shape};
use crate::language::{Branch, Extras, Language, Rule, Syntax};
use crate::prefilter;
use crate::shortcut::{Cues, Ending, Form, Lexicon, Place, Quote, Structure};
use crate::stub::is_word_char;
use crate::tree::Node;
use crate::walk::{IfEmpty, Walk};

pub static LANGUAGE: Language = Language {
    name: "Rust",
    extensions: &["rs"],
    grammar: |_| tree_sitter_rust::LANGUAGE.into(),
    syntax: Syntax {
        functions: &["function_item", "closure_expression"],
        blocks: &["block"],
        branches: &[Branch::when("if_expression")],
        guards: &[],
        logic: &[],
        exits: &[],
        fillers: &["Ok(())", "()", ";"],
    },
    rules: &[
        Rule::new(
            "libtest",
            Shape(Skip),
            &[
                "#[ignore]",
                "#[cfg(any())]",
                "#[cfg(false)]",
                "#[cfg(not(test))]",
                "#[cfg_attr(test, ignore)]",
            ],
        ),
        Rule::new(
            "libtest",
            Shape(Conditional),
            &["#[cfg_attr(miri, ignore)]", "#[cfg(unix)]", "if offline() { return; }"],
        ),
    ],
    test_words: &["test", "#[bench", "#[quickcheck"],
    structure: &STRUCTURE,
    bind: |_, _| {},
    visit,
    extras: Extras::NONE,
};

/// Attributes that make a test, beside those that end in `test`.
const TEST_ATTRIBUTES: &[&str] = &["test_case", "test_matrix", "bench", "quickcheck"];
/// A file with more is parsed instead, which has a time limit.
const MAX_TESTS_SEARCHED: usize = 2000;
const MAX_PREDICATE_DEPTH: usize = 8;

static STRUCTURE: Structure = Structure {
    cues,
    file_words: None,
    lexicon: Lexicon::new(&[
        Form::LineComment("//"),
        Form::NestedComment,
        Form::Hashed("r"),
        Form::Quoted(Quote::multiline("\"")),
        Form::Character,
    ]),
    ending: Ending::Semicolon,
    groups: &["mod"],
    marks_need_tests: true,
    shared: &[],
    names: &[],
};

fn cues(cues: &mut Cues<'_>) {
    let source = cues.source;
    let is_test_attribute = |&(before, after): &(&str, &str)| {
        let path = prefilter::behind(before).trim_end_matches(|c| is_word_char(c) || c == ':');
        path.trim_end().ends_with('[') && after.trim_start().starts_with([']', '('])
    };
    let may_be_stub = |(_, after): &(&str, &str)| {
        let function = prefilter::words(prefilter::ahead(after), "fn").next();
        let body = function.map_or("", |(head, _)| prefilter::next_block(&after[head.len()..]));
        prefilter::opens_stub(body)
            || ["Ok(())", "()", "if"].iter().any(|start| body.starts_with(start))
    };
    let names = ["test"].iter().chain(TEST_ATTRIBUTES);
    let tests: Vec<_> =
        names.flat_map(|name| prefilter::around(source, name)).filter(is_test_attribute).collect();
    cues.add_words_if(&["ignore"], |before, _| before.trim_end().ends_with(['[', ',']));
    if tests.len() > MAX_TESTS_SEARCHED {
        return cues.add_everywhere();
    }
    cues.add(tests.iter().copied().filter(may_be_stub));
    if tests.is_empty() && !prefilter::any_of(source, &["mod test"]) {
        return;
    }
    let is_condition = |before: &str, after: &str, opening| {
        before.trim_end().ends_with(opening) && !after.starts_with("(test)")
    };
    let conditions =
        prefilter::words(source, "cfg").filter(|(before, after)| is_condition(before, after, "#["));
    cues.add(on_tests(conditions.collect(), &tests, cues));
    // A condition inside a module counts where the module has a test.
    let inner =
        prefilter::words(source, "cfg").filter(|(before, after)| is_condition(before, after, "!["));
    for condition in inner {
        let is_outermost =
            |at: usize| cues.layout().is_some_and(|layout| layout.opener(at).is_none());
        let bracket = |before: &str| before.rfind('[').unwrap_or(0);
        if is_outermost(bracket(condition.0)) {
            let test = tests
                .iter()
                .find(|(before, _)| is_outermost(bracket(before)) && cues.is_code(before.len()));
            cues.add(test.copied().into_iter().chain([condition]));
        } else {
            cues.everywhere_if(|cues| cues.add([condition]));
        }
    }
}

/// Those of the attributes at `places` that are on a module, or on the same function as one of
/// `tests`.
fn on_tests<'s>(
    mut places: Vec<Place<'s>>,
    tests: &[Place<'s>],
    cues: &Cues<'s>,
) -> Vec<Place<'s>> {
    if places.is_empty() {
        return places;
    }
    let keywords = ["fn", "mod", "use", "struct", "impl"].into_iter().flat_map(|word| {
        prefilter::words(cues.source, word).map(move |(before, _)| (before.len(), word))
    });
    let items = sort::distinct(keywords.filter(|&(at, _)| cues.is_code(at)));
    let item = |(before, _): &Place<'s>| items.get(items.partition_point(|it| it.0 < before.len()));
    let tested: HashSet<_> = tests.iter().filter_map(item).collect();
    places
        .retain(|place| item(place).is_some_and(|item| item.1 == "mod" || tested.contains(&item)));
    places
}

fn visit<'a>(node: Node<'a>, walk: &mut Walk<'a>) {
    match node.kind() {
        "function_item" => function(node, walk),
        "mod_item" | "source_file" => module(node, walk),
        "token_tree" => in_macro(node, walk),
        _ => None,
    };
}

/// An attribute's name without its path, and the tokens in its parentheses.
fn parts(item: Node<'_>) -> (&str, Option<Node<'_>>) {
    let attribute = item.child(0);
    let path = attribute.and_then(|attribute| attribute.child(0)).map_or("", Node::text);
    (
        path.rsplit(':').next().unwrap_or(path),
        attribute.and_then(|attribute| attribute.field("arguments")),
    )
}

fn attributes(item: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    item.earlier_siblings().take_while(|sibling| sibling.is(&["attribute_item"]))
}

fn makes_test(attribute: Node<'_>) -> bool {
    let (name, _) = parts(attribute);
    name.ends_with("test") || TEST_ATTRIBUTES.contains(&name)
}

fn function<'a>(function: Node<'a>, walk: &mut Walk<'a>) -> Option<()> {
    let has = |name| attributes(function).any(|attribute| parts(attribute).0 == name);
    let is_test = attributes(function).any(makes_test);
    // `#[ignore]` is allowed on nothing else, so it also reveals a test that a macro makes.
    if !is_test && !has("ignore") {
        return None;
    }
    let body = function.field("body")?;
    // Any other macro may be what does the checking.
    let is_inert = |attribute| {
        let name = parts(attribute).0;
        matches!(
            name,
            "test"
                | "rstest"
                | "case"
                | "test_case"
                | "cfg"
                | "cfg_attr"
                | "allow"
                | "expect"
                | "ignore"
                | "serial"
        )
    };
    let may_be_stub = is_test && attributes(function).all(is_inert);
    walk.test(function, function.field("name")?.text(), may_be_stub.then_some(body));
    // Parameters are fixtures, and setting them up may be what is tested.
    if function.field("parameters")?.child(0).is_some() {
        walk.allow_empty(function, IfEmpty::Nothing);
    } else if only_makes_cargo_build(function, body) {
        walk.allow_empty(function, IfEmpty::Note);
    }
    for attribute in attributes(function) {
        mark(attribute, function, walk);
    }
    if let Some(exit) = early_exit(body).filter(|_| is_test) {
        walk.mark(Conditional, exit, function);
    }
    Some(())
}

/// Whether an empty test is a file's only function, under a comment that says why. Cargo builds a
/// package's binaries for `cargo test` only if the package has an integration test.
fn only_makes_cargo_build(function: Node<'_>, body: Node<'_>) -> bool {
    let file = function.parent().filter(|it| it.is(&["source_file"])).map_or("", Node::text);
    body.text() == "{}"
        && file.trim_start().starts_with("//")
        && file.matches("fn ").nth(1).is_none()
}

/// The `return` of an `if` that opens the body and only prints before it leaves.
fn early_exit(body: Node<'_>) -> Option<Node<'_>> {
    let branch = body.child(0)?.child(0).filter(|first| first.is(&["if_expression"]))?;
    let mut statements = branch.field("consequence")?.children();
    let exit = statements.find(|statement| {
        !statement.text().starts_with("print") && !statement.text().starts_with("eprint")
    })?;
    (exit.text().starts_with("return") && branch.field("condition")?.text() != "true")
        .then_some(exit)
}

fn module<'a>(module: Node<'a>, walk: &mut Walk<'a>) -> Option<()> {
    let name = module.field("name").map(Node::text);
    let items = || module.field("body").unwrap_or(module).children();
    let is_test_attribute = |node: Node<'a>| node.is(&["attribute_item"]) && makes_test(node);
    // Only tests directly in the module count, since a whole crate is often under a `cfg`.
    if !matches!(name, Some("test" | "tests")) && !items().any(is_test_attribute) {
        return None;
    }
    if let Some(name) = name {
        walk.group(module, name);
    }
    let inner = items().filter(|item| item.is(&["inner_attribute_item"]));
    for attribute in
        attributes(module).chain(inner).filter(|&attribute| parts(attribute).0 == "cfg")
    {
        mark(attribute, module, walk);
    }
    Some(())
}

fn mark<'a>(attribute: Node<'a>, item: Node<'a>, walk: &mut Walk<'a>) -> Option<()> {
    let (name, arguments) = parts(attribute);
    let list: String = arguments.map_or("", Node::text).split_whitespace().collect();
    let mut terms =
        terms(list.strip_prefix('(').and_then(|list| list.strip_suffix(')')).unwrap_or_default());
    let skips_when = match name {
        "ignore" => {
            walk.mark(Skip, attribute, item);
            return None;
        }
        "cfg" => false,
        "cfg_attr"
            if terms.clone().skip(1).any(|term| term.split('=').next() == Some("ignore")) =>
        {
            true
        }
        _ => return None,
    };
    let value = holds(terms.next()?, MAX_PREDICATE_DEPTH).map(|value| value.to_string());
    walk.apply(MarksWhen(skips_when), attribute, item, value.as_deref());
    Some(())
}

/// The comma-separated parts of a list without spaces.
fn terms(list: &str) -> impl Iterator<Item = &str> + Clone {
    let (mut depth, mut in_string) = (0, false);
    let is_separator = move |c| {
        in_string ^= c == '"';
        if !in_string {
            depth += i32::from(c == '(') - i32::from(c == ')');
        }
        c == ',' && depth == 0 && !in_string
    };
    list.split(is_separator).filter(|term| !term.is_empty())
}

/// The value that a `cfg` predicate has in every test build.
fn holds(predicate: &str, depth: usize) -> Option<bool> {
    let Some((operator, list)) = predicate.strip_suffix(')').and_then(|call| call.split_once('('))
    else {
        return match predicate {
            "test" | "true" => Some(true),
            "false" | "FALSE" => Some(false),
            _ => None,
        };
    };
    let depth = depth.checked_sub(1)?;
    let values: Vec<_> = terms(list).map(|term| holds(term, depth)).collect();
    let decisive = match operator {
        "not" => return values.first()?.map(|value| !value),
        "any" => true,
        "all" => false,
        _ => return None,
    };
    if values.contains(&Some(decisive)) {
        Some(decisive)
    } else {
        (!values.contains(&None)).then_some(!decisive)
    }
}

/// `#[ignore]` on a function inside a macro, such as `proptest!`, which is only tokens here.
fn in_macro<'a>(brackets: Node<'a>, walk: &mut Walk<'a>) -> Option<()> {
    if !brackets.text().starts_with("[ignore") || brackets.child(0)?.text() != "ignore" {
        return None;
    }
    let call = brackets.ancestors().find(|node| !node.is(&["token_tree"]))?;
    // These macros turn their input into data.
    let is_quoted = call
        .field("macro")
        .is_some_and(|name| prefilter::any_of(name.text(), &["quote", "stringify"]));
    let mut rest = brackets.parent()?.tokens().skip_while(|&token| token != brackets);
    let name = rest
        .by_ref()
        .take_while(|token| !token.text().starts_with('{'))
        .find(|token| token.text() == "fn")
        .and_then(|_| rest.next())?;
    if !is_quoted {
        walk.test(name, name.text(), None);
        // A template for any name is a tool, and disables nothing until it is used.
        walk.mark(if name.text().starts_with('$') { Conditional } else { Skip }, brackets, name);
    }
    Some(())
}
