//! Kotlin: Kotest and kotlin.test, beside JUnit and TestNG, which are in `jvm`.

use super::common::{Dsl, arguments, declare, first_argument, in_test};
use super::common::{is_string, replace_words, role_around, simple_name};
use super::jvm::{self, Declaration, Use};
use super::searches::{self, Body};
use crate::Kind::{Conditional, Focus, Skip, Xfail};
use crate::language::Effect::{Marks, MarksWhen, Shape};
use crate::language::{Branch, Extras, Language, Rule, Syntax};
use crate::names::Names;
use crate::prefilter;
use crate::shortcut::{Cues, Ending, Form, Lexicon, Quote, Structure};
use crate::stub::is_word_char;
use crate::tree::Node;
use crate::walk::{Role, Walk};

pub static LANGUAGE: Language = Language {
    name: "Kotlin",
    extensions: &["kt", "kts"],
    grammar: |_| tree_sitter_kotlin_ng::LANGUAGE.into(),
    syntax: Syntax {
        functions: &["function_declaration", "anonymous_function", "lambda_literal", "getter"],
        blocks: &["block", "lambda_literal"],
        branches: &[Branch::when("if_expression")],
        guards: &["try_expression", "when_entry", "for_statement", "while_statement"],
        logic: &["binary_expression"],
        exits: &["return", "return@"],
        fillers: &["Unit"],
    },
    rules: &[
        Rule::new("kotlin.test, and every form listed for Java", Marks(Skip), &["@Ignore"]),
        Rule::new("Kotest", Marks(Skip), &["@Ignored"]),
        Rule::new("Kotest", Marks(Skip), SKIPPED),
        Rule::new("Kotest", Shape(Skip), &["\"!title\"", ".config(enabled = false)"]),
        Rule::new("Kotest", Marks(Conditional), &["enabledIf", "enabledOrReasonIf", "@EnabledIf"]),
        Rule::new("Kotest", Marks(Focus), FOCUSED),
        Rule::new("Kotest", Shape(Focus), &["\"f:title\""]),
        Rule::new("Kotest", Marks(Xfail), &["shouldFail"]),
    ],
    test_words: &["Test", "fun ", "(\"", "\" {", "\"{", ".config("],
    structure: &STRUCTURE,
    bind,
    visit,
    extras: Extras { rough_grammar: true, preprocess: Some(preprocess) },
};

/// What the grammar misreads. A soft keyword as a plain name costs it the whole class around it.
const MISREAD: &[(&str, &str)] = &[
    ("suspend {", "Suspend {"),
    ("suspend =", "Suspend ="),
    ("(suspend)", "(Suspend)"),
    (" by.", " By."),
    ("runBlocking<Unit>", "runBlocking      "),
];

const SKIPPED: &[&str] = &[
    "xtest",
    "xit",
    "xshould",
    "xexpect",
    "xscenario",
    "xthen",
    "xThen",
    "xdescribe",
    "xcontext",
    "xContext",
    "xfeature",
    "xgiven",
    "xGiven",
    "xwhen",
    "xWhen",
    "xand",
    "xAnd",
];

const FOCUSED: &[&str] = &[
    "fit",
    "ftest",
    "fshould",
    "fexpect",
    "fdescribe",
    "fcontext",
    "ffeature",
    "fgiven",
    "fGiven",
];

const KOTEST: Dsl = Dsl {
    tests: &["test", "it", "should", "expect", "scenario", "then", "Then"],
    groups: &[
        "describe", "context", "Context", "feature", "given", "Given", "when", "When", "and", "And",
    ],
};

const HOOKS: &[&str] = &["beforeTest", "beforeEach", "beforeSpec", "beforeAny"];

static STRUCTURE: Structure = Structure {
    cues,
    file_words: Some(&["Test", "Theory", "Spec", "Spek"]),
    lexicon: Lexicon::new(&[
        Form::LineComment("//"),
        Form::NestedComment,
        Form::Quoted(Quote::raw("", "\"\"\"").with("${")),
        Form::Quoted(Quote::line("\"").with("${")),
        Form::Quoted(Quote::line("`")),
        Form::Character,
    ]),
    ending: Ending::Line,
    groups: &["class", "object", "describe", "context"],
    marks_need_tests: true,
    shared: &["import", "package"],
    names: &[KOTEST.tests, KOTEST.groups],
};

fn cues(cues: &mut Cues<'_>) {
    jvm::cues(cues);
    let renames_marker = |before: &str, _| {
        let line = prefilter::line_before(before);
        line.starts_with("import")
            && prefilter::any_of(line, &["test", "Test", "junit", "assertj", "abled"])
    };
    cues.everywhere_if(|cues| cues.add_if(&[" as "], renames_marker));
    if !prefilter::any_of(cues.source, &["Test", "Spec", "Spek"]) {
        return;
    }
    cues.add_stems(&["shouldFail", "enabledIf", "enabledOr"]);
    cues.add_if(&["\"!", "\"f:"], |_, _| true);
    cues.add_words(SKIPPED);
    cues.add_words(FOCUSED);
    cues.add_words_if(&["Unit"], |before, _| before.trim_end().ends_with(['=', '{', '/']));
    cues.add_words_if(KOTEST.tests, |_, after| {
        after.trim_start().starts_with(['(', '`'])
            && searches::leads_to_stub(after, Body::AfterHead)
    });
    // A name in backticks is a literal to the lexer.
    cues.add_if(&["`x", "`f"], |_, after| {
        prefilter::any_of(&after[..after.floor_char_boundary(10)], &["`("])
    });
    searches::stubs_after(cues, &[".config"]);
    cues.add_if(&["{"], |before, after| {
        before.trim_end().ends_with(['"', '/']) && prefilter::opens_stub(after)
    });
}

/// After an `@`, the grammar's lexer looks for a line break without minding the end of the file,
/// where it would spin past any deadline.
fn preprocess(source: &str) -> String {
    let ends_in_annotation = source.rsplit('\n').next().is_some_and(|line| line.contains('@'));
    replace_words(source, MISREAD) + if ends_in_annotation { "\n" } else { "" }
}

fn bind<'a>(node: Node<'a>, names: &mut Names<'a>) {
    let Some(scope) = node.parent() else { return };
    match (node.kind(), node.child(0), node.field("name")) {
        ("import", Some(path), _) if !node.has_token("*") => {
            let name = node.child(1).map_or(simple_name(path.text()), Node::text);
            names.alias(name, path.text(), scope);
        }
        ("function_declaration" | "class_declaration", _, Some(name)) => {
            names.define(name.text(), scope);
        }
        _ => {}
    }
}

fn visit<'a>(node: Node<'a>, walk: &mut Walk<'a>) {
    match node.kind() {
        "class_declaration" | "object_declaration" => class(node, walk),
        "function_declaration" => function(node, walk),
        "call_expression" => call(node, walk),
        "lambda_literal" => block_of_spec(node, walk),
        _ => None,
    };
}

fn class<'a>(node: Node<'a>, walk: &mut Walk<'a>) -> Option<()> {
    let has_tests = || {
        is_spec(node)
            || node.subtree().flat_map(annotations).any(|it| jvm::is_test_annotation(it.name))
    };
    let inherits = node.child_of_kind("delegation_specifiers").is_some();
    jvm::class(&declaration(node)?, has_tests, inherits, walk);
    Some(())
}

fn function<'a>(node: Node<'a>, walk: &mut Walk<'a>) -> Option<()> {
    let body = node.child_of_kind("function_body").and_then(|body| body.child(0));
    let coroutine = body.and_then(coroutine_block);
    let is_override = has_modifier(node, "override");
    let body = coroutine.or(body).filter(|body| !(is_override && body.text() == "Unit"));
    jvm::method(&declaration(node)?, body, false, is_override, walk)?;
    // The block of such a function counts as the test's body, not as a callback.
    walk.hook(coroutine?);
    Some(())
}

/// The block of `runTest { }` or `runBlocking { }`.
fn coroutine_block(body: Node<'_>) -> Option<Node<'_>> {
    let runner = body.text().split(|c| !is_word_char(c)).next()?;
    let is_runner = matches!(runner, "runTest" | "runBlocking" | "runBlockingTest");
    is_runner.then(|| body.child_of_kind("annotated_lambda")?.child_of_kind("lambda_literal"))?
}

fn call<'a>(node: Node<'a>, walk: &mut Walk<'a>) -> Option<()> {
    let callee = node.child(0).filter(|it| it.is(&["identifier", "navigation_expression"]))?;
    if callee.text() == "shouldFail" && in_test(node, walk) {
        walk.mark(Xfail, callee, node);
    }
    let arguments = node.child_of_kind("value_arguments");
    let call = Use { node, marker: callee.span(), name: callee.text(), arguments };
    jvm::call(&call, node.parent()?.is(&["throw_expression"]), walk)
}

/// A block that may be the body of one of Kotest's tests, groups or hooks.
fn block_of_spec<'a>(block: Node<'a>, walk: &mut Walk<'a>) -> Option<()> {
    let parent = block.parent()?;
    let is_trailing = parent.is(&["annotated_lambda"]);
    let whole = if is_trailing { parent.parent()? } else { parent };
    let (head, options) = without_config(whole.child(0)?);
    if in_test(whole, walk) {
        return None;
    }
    if HOOKS.contains(&head.text()) {
        walk.hook(whole);
        return None;
    }
    let (title, role, prefix) = if head.is(&["string_literal"]) {
        // As in `"a" { }`, or else `"a" - { }` and `"a" should { }`.
        let is_group = whole.has_token("-")
            || whole.child(1).is_some_and(|word| is_container_word(word.unquoted()));
        (head, if is_group { Role::Group } else { is_trailing.then_some(Role::Test)? }, None)
    } else {
        let callee = head.child(0).filter(|_| is_trailing)?;
        let title = first_argument(head.child_of_kind("value_arguments"))?;
        let (role, prefix) = KOTEST.read(callee.unquoted(), walk)?;
        walk.resolve(callee.text(), whole)?;
        (title, role, prefix.map(|effect| (effect, callee)))
    };
    whole.ancestors().find(|&outer| is_spec(outer))?;

    let written = title.unquoted();
    let name = written.strip_prefix('!').or_else(|| written.strip_prefix("f:")).unwrap_or(written);
    // Kotest honours a focus on the outermost tests only.
    let is_outermost = role_around(whole, walk).is_none()
        || walk.scopes(whole).next().is_some_and(|scope| is_spec(scope.node));
    let body = block.child_of_kind("lambda_parameters").is_none().then_some(block);
    declare(role, whole, name.trim_start(), body, walk);
    if let Some((effect, callee)) = prefix {
        walk.apply(effect, callee, whole, None);
    } else if is_string(title) && written.starts_with('!') {
        walk.mark(Skip, title, whole);
    } else if is_string(title) && written.starts_with("f:") && is_outermost {
        walk.mark(Focus, title, whole);
    }
    for option in arguments(options) {
        let effect = (option.label == "enabled").then_some(MarksWhen(false));
        if let Some(effect) = effect.or_else(|| walk.effect(option.label)) {
            walk.apply(effect, option.node, whole, Some(option.value.text()));
        }
    }
    Some(())
}

fn is_container_word(word: &str) -> bool {
    matches!(word, "should" | "Should" | "when" | "When")
}

/// Splits `head.config(options)`.
fn without_config(node: Node<'_>) -> (Node<'_>, Option<Node<'_>>) {
    let member = node.child(0).filter(|it| it.child(1).is_some_and(|name| name.text() == "config"));
    match member.and_then(|member| member.child(0)) {
        Some(head) => {
            let list = node.child_of_kind("value_arguments");
            let wrapped = first_argument(list).filter(|it| it.text().starts_with("TestConfig("));
            (head, wrapped.map_or(list, |config| config.child_of_kind("value_arguments")))
        }
        None => (node, None),
    }
}

/// Whether this is a class that extends a spec or a test, or a factory such as `funSpec { }`.
fn is_spec(node: Node<'_>) -> bool {
    if node.is(&["call_expression"]) {
        let is_factory =
            |name: &str| name.ends_with("Spec") && name.starts_with(char::is_lowercase);
        return node.child(0).is_some_and(|it| it.is_leaf() && is_factory(it.text()));
    }
    let is_class = node.is(&["class_declaration", "object_declaration"]);
    let supertypes = is_class.then(|| node.child_of_kind("delegation_specifiers")).flatten();
    supertypes.into_iter().flat_map(Node::children).any(|supertype| {
        let name = supertype.text().split(['(', '<', ' ']).next().unwrap_or_default();
        ["Spec", "Spek", "Test"].iter().any(|ending| name.ends_with(ending))
    })
}

fn has_modifier(declaration: Node<'_>, word: &str) -> bool {
    modifiers(declaration).any(|modifier| modifier.text() == word)
}

fn modifiers(declaration: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    declaration.child_of_kind("modifiers").into_iter().flat_map(Node::children)
}

fn declaration(node: Node<'_>) -> Option<Declaration<'_>> {
    let name = node.field("name")?.unquoted();
    // The grammar sometimes reads `@Disabled("why")` as an annotated expression of its own. A
    // real one has a name as its operand.
    let is_stray = |it: &Node<'_>| {
        let is_operand = |part: Node<'_>| {
            part.parent().is_some_and(|outer| outer.is(&["annotated_expression"]))
                && part.text().starts_with(is_word_char)
        };
        it.is(&["annotated_expression"]) && !it.subtree().any(is_operand)
    };
    let strays = node.earlier_siblings().take_while(is_stray);
    let strays = strays.flat_map(Node::subtree).flat_map(annotations).map(|it| Use { node, ..it });
    Some(Declaration {
        node,
        name,
        annotations: modifiers(node).flat_map(annotations).chain(strays).collect(),
    })
}

/// What one `@` applies: one annotation, or several as in `@[Test Ignore]`.
fn annotations(at: Node<'_>) -> impl Iterator<Item = Use<'_>> {
    at.is(&["annotation"]).then_some(at).into_iter().flat_map(Node::children).filter_map(
        move |node| {
            let name =
                if node.is(&["user_type"]) { node } else { node.child_of_kind("user_type")? };
            let marker = if at.has_token("[") { name.span() } else { at.through(name) };
            Some(Use {
                node,
                marker,
                name: name.text(),
                arguments: node.child_of_kind("value_arguments"),
            })
        },
    )
}

#[cfg(test)]
mod tests {
    use crate::{Kind, Scanner};

    /// The tables of cases cannot show a last line that has no line break.
    #[test]
    fn a_file_may_end_in_an_annotation() {
        let skipped = "class CartTest {\n  @Ignore @Test fun total() { cart.total() }\n}\n";
        for ending in
            ["val cart = Cart()\n@Ignore", "class Tax\n@Ignore", "val tax = 1\n@Ignore(\"a b"]
        {
            let scan = Scanner::new().scan("CartTest.kt", &format!("{skipped}{ending}"));
            let kinds: Vec<_> = scan.findings.iter().map(|finding| finding.kind).collect();
            assert_eq!(kinds, [Kind::Skip], "{ending}");
        }
    }
}
