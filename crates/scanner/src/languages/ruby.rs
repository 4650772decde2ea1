//! Ruby: RSpec, minitest, test-unit and Rails.

use super::common::{Dsl, arguments, declare, first_argument, in_test, is_string};
use super::common::{is_test_class, reason_or_condition, role_around};
use super::searches::{is_bodiless, opens_ended_stub};
use crate::Kind::{Conditional, Focus, Skip, Stub, Xfail};
use crate::constant::truth;
use crate::language::Effect::{Marks, MarksWhen, Shape, Skips, SkipsWhen};
use crate::language::{Branch, Extras, Language, Rule, Syntax};
use crate::names::Names;
use crate::prefilter;
use crate::shortcut::{Cues, Ending, Form, Lexicon, Quote, Structure};
use crate::stub::is_word_char;
use crate::tree::Node;
use crate::walk::{Role, Walk};

pub static LANGUAGE: Language = Language {
    name: "Ruby",
    extensions: &["rb"],
    grammar: |_| tree_sitter_ruby::LANGUAGE.into(),
    syntax: Syntax {
        functions: FUNCTIONS,
        blocks: &["do_block", "block", "body_statement", "block_body", "then"],
        branches: &[
            Branch::when("if"),
            Branch::when("elsif"),
            Branch::when("if_modifier"),
            Branch::when("conditional"),
            Branch::unless("unless"),
            Branch::unless("unless_modifier"),
        ],
        guards: &[
            "case",
            "case_match",
            "begin",
            "rescue",
            "rescue_modifier",
            "while",
            "until",
            "for",
        ],
        logic: &["binary"],
        exits: &["return", "next"],
        fillers: &[],
    },
    rules: &[
        Rule::new("RSpec", Marks(Skip), SKIPPED),
        Rule::new("RSpec", Shape(Skip), &[":skip", "skip: true", "if: false", "unless: true"]),
        Rule::new("RSpec", Shape(Conditional), &["skip: condition", "if: condition"]),
        Rule::new("RSpec", Marks(Focus), FOCUSED),
        Rule::new("RSpec", Shape(Focus), &[":focus", "focus: true"]),
        Rule::new("RSpec", Marks(Xfail), &["pending"]),
        Rule::new("RSpec", Shape(Xfail), &[":pending"]),
        Rule::new("RSpec, minitest", Skips, &["skip"]),
        Rule::new("RSpec, minitest", Shape(Skip), &["it \"has no block\""]),
        Rule::new("RSpec, minitest", Marks(Focus), &["focus"]),
        Rule::new("minitest", Marks(Conditional), &["skip_until", "skip_if*", "skip_unless*"]),
        Rule::new("test-unit", Skips, &["omit", "pend"]),
        Rule::new("test-unit", SkipsWhen(true), &["omit_if"]),
        Rule::new("test-unit", SkipsWhen(false), &["omit_unless"]),
    ],
    test_words: TEST_WORDS,
    structure: &STRUCTURE,
    bind,
    visit,
    extras: Extras::NONE,
};

const FUNCTIONS: &[&str] = &["method", "singleton_method", "do_block", "block"];

const TEST_WORDS: &[&str] = &[
    "test", "Test", "Spec", "describe", "context", "feature", "example", "specify", "scenario",
    "it ", "it(", "it{", "its", "it\"", "it'", "focus",
];

const SKIPPED: &[&str] =
    &["xit", "xspecify", "xexample", "xscenario", "xdescribe", "xcontext", "xfeature"];

const FOCUSED: &[&str] =
    &["fit", "fspecify", "fexample", "fscenario", "fdescribe", "fcontext", "ffeature"];

const RSPEC: Dsl = Dsl {
    tests: &["it", "specify", "example", "scenario", "its", "test", "skip", "pending", "focus"],
    groups: &[
        "describe",
        "context",
        "feature",
        "example_group",
        "shared_examples",
        "shared_examples_for",
        "shared_context",
    ],
};

/// The names of tests that are a to-do when they have no block.
const MAY_LACK_BLOCK: &[&str] = &["it", "specify", "example", "scenario"];

/// The nodes whose children are statements.
const BODIES: &[&str] = &["program", "body_statement", "block_body", "then", "else", "begin"];

static STRUCTURE: Structure = Structure {
    cues,
    file_words: None,
    lexicon: Lexicon::new(&[
        Form::LineComment("#"),
        Form::BlockComment("=begin", "\n=end"),
        Form::Quoted(Quote::multiline("\"").with("#{")),
        Form::Quoted(Quote::multiline("`").with("#{")),
        Form::Quoted(Quote::multiline("'")),
        Form::Regex,
        Form::Heredoc("<<"),
        Form::Sigil(b'%'),
        Form::Escape(b'?'),
        Form::Escape(b'$'),
    ]),
    ending: Ending::Line,
    groups: &[
        "class",
        "module",
        "describe",
        "context",
        "feature",
        "shared_examples",
        "shared_examples_for",
    ],
    marks_need_tests: false,
    shared: &[],
    names: &[RSPEC.tests, RSPEC.groups],
};

fn cues(cues: &mut Cues<'_>) {
    let opens_stub = |after: &str| {
        let after = after.trim_start_matches(' ');
        let parameters = after.strip_prefix('|').and_then(|rest| rest.split_once('|'));
        opens_ended_stub(parameters.map_or(after, |(_, body)| body))
    };
    let is_own = |before: &str| {
        !before.ends_with('.') || before.ends_with("self.") || before.ends_with("RSpec.")
    };
    // A test's block or option is on the line that names it, unless its head goes on.
    let is_of_test = |before: &str| {
        let line = prefilter::line_before(before);
        let earlier = before[..before.len() - line.len()].trim_end();
        let mut calls =
            RSPEC.tests.iter().chain(RSPEC.groups).flat_map(|word| prefilter::words(line, word));
        calls.any(|(before, _)| is_own(before))
            || earlier.ends_with([',', '\\', '(', '+', '{'])
            || prefilter::line_before(earlier).contains('#')
            || line.starts_with([')', '}', ']'])
            || line.matches(['"', '\'']).count() % 2 == 1
    };

    let is_signature = |c| is_word_char(c) || "?!()".contains(c);
    let is_key = |before: &str, after: &str| before.ends_with(':') || after.starts_with(':');
    cues.add_words(&["pend", "omit"]);
    cues.add_words_if(&["skip", "pending", "focus"], |before, after| {
        if is_key(before, after) { is_of_test(before) } else { is_own(before) }
    });
    // On a line of its own, `focus` marks the next statement.
    cues.everywhere_if(|cues| {
        cues.add_words_if(&["focus"], |before, after| {
            prefilter::line_before(before).is_empty()
                && after.trim_start_matches([' ', ';']).starts_with(['\n', '#', '('])
        })
    });
    cues.add_stems(&["skip_if", "skip_un", "omit_"]);
    cues.add_words(SKIPPED);
    cues.add_words(FOCUSED);
    cues.add_words_if(MAY_LACK_BLOCK, is_bodiless);
    cues.add_if(&["test_"], |before, after| {
        !before.ends_with(is_word_char) && opens_stub(after.trim_start_matches(is_signature))
    });
    if prefilter::any_word(cues.source, RSPEC.tests)
        || prefilter::any_word(cues.source, RSPEC.groups)
    {
        cues.add_words_if(&["if", "unless"], |before, after| {
            is_key(before, after) && is_of_test(before)
        });
        cues.add_words_if(&["do"], |before, after| opens_stub(after) && is_of_test(before));
        cues.add_if(&["{"], |before, after| {
            !before.trim_end().ends_with(['#', '=', ',', '(', '>', ':'])
                && opens_stub(after)
                && is_of_test(before)
        });
    }
}

/// Variables, parameters, methods and `let`s hide a marker of the same name.
fn bind<'a>(node: Node<'a>, names: &mut Names<'a>) {
    let Some(parent) = node.parent() else { return };
    let is_variable = node.is(&["identifier"])
        && (parent.kind().ends_with("parameters")
            || parent.is(&["left_assignment_list"])
            || (parent.kind().ends_with("parameter") && node.field_name() == Some("name"))
            || (parent.kind().ends_with("assignment") && node.field_name() == Some("left")));
    let name = match node.kind() {
        "identifier" if is_variable => Some(node),
        "method" => node.field("name"),
        "call" if node.field("method").is_some_and(|it| it.text().starts_with("let")) => {
            first_argument(node.field("arguments"))
        }
        _ => None,
    };
    if let Some(name) = name.map(|name| name.text().trim_start_matches(':'))
        && !name.starts_with("skip_")
        && let Some(scope) = holder(node).or_else(|| node.ancestors().last())
    {
        names.define(name, scope);
    }
}

fn visit<'a>(node: Node<'a>, walk: &mut Walk<'a>) {
    match node.kind() {
        "class" | "module" => class(node, walk),
        "method" => method(node, walk),
        "call" => specification(node, walk).or_else(|| command(node, node.field("method")?, walk)),
        "identifier" if is_statement(node) => command(node, node, walk),
        _ => None,
    };
}

fn class<'a>(node: Node<'a>, walk: &mut Walk<'a>) -> Option<()> {
    let name = node.field("name")?.text();
    let superclass = node.field("superclass");
    // A module of shared tests, or a `TestCart < Base`, counts only in a file whose path speaks of
    // tests.
    let by_place = node.is(&["module"]) || (name.starts_with("Test") && superclass.is_some());
    let is_suite = (is_test_class(name, superclass)
        && (superclass.is_some() || walk.in_test_file()))
        || (by_place && walk.in_test_file());
    (is_suite && !in_test(node, walk)).then(|| walk.group(node, name))
}

fn method<'a>(node: Node<'a>, walk: &mut Walk<'a>) -> Option<()> {
    let name = node.field("name")?;
    let in_suite =
        is_directly_in_group(node, walk) || (holder(node).is_none() && walk.in_test_file());
    let has_parameters = node.field("parameters").is_some_and(|list| list.child(0).is_some());
    if in_suite && name.text() == "setup" {
        walk.hook(node);
    } else if in_suite && name.text().starts_with("test_") && !has_parameters {
        let body = node.field("body");
        walk.test(node, name.text(), body.filter(|body| body.is(&["body_statement"])));
        if body.is_none() {
            walk.mark(Stub, node.through(name), node);
        }
    }
    Some(())
}

/// Declares a call such as `describe`, `it` or `before`, if `node` is one.
fn specification<'a>(node: Node<'a>, walk: &mut Walk<'a>) -> Option<()> {
    let callee = node.field("method")?;
    let (name, list, block) = (callee.text(), node.field("arguments"), node.field("block"));
    let receiver = node.field("receiver").map(Node::text);
    if receiver.is_some_and(|it| !it.ends_with("RSpec")) {
        return None;
    }
    if matches!(name, "before" | "around" | "setup" | "background") {
        // A hook with metadata runs for some examples only.
        let is_for_all = arguments(list)
            .all(|it| matches!(it.node.text(), ":each" | ":example" | ":all" | ":context"));
        return (is_for_all && expects_tests(node, walk)).then(|| walk.hook(node));
    }
    let (role, effect) = RSPEC.read(name, walk)?;
    // Tests that a running test declares are its input, not part of the suite.
    if in_test(node, walk)
        || is_in_let(node)
        || (receiver.is_none() && walk.resolve(name, node).is_none())
    {
        return None;
    }
    let title = first_argument(list);
    let is_to_do = block.is_none()
        && role == Role::Test
        && (effect.is_some() || MAY_LACK_BLOCK.contains(&name))
        && title.is_some_and(is_string)
        && arguments(list).all(|it| !it.node.is(&["block_argument"]))
        && node.parent()?.is(BODIES)
        && is_directly_in_group(node, walk);
    let is_declaration = match role {
        Role::Test => is_to_do || (block.is_some() && expects_tests(node, walk)),
        // Other libraries have a `context` and a `feature`.
        _ => {
            block.is_some()
                && (expects_tests(node, walk) || receiver.is_some() || name.ends_with("describe"))
        }
    };
    if !is_declaration {
        return None;
    }
    declare(role, node, title.map_or(name, Node::unquoted), block, walk);
    match effect {
        Some(Marks(kind)) if !is_to_do => walk.mark(kind, callee, node),
        Some(_) => walk.mark(Skip, callee, node),
        None if is_to_do => walk.mark(Skip, callee.through(title?), node),
        None => {}
    }
    metadata(node, walk);
    Some(())
}

fn is_in_let(node: Node<'_>) -> bool {
    let is_let = |name: Node<'_>| matches!(name.text(), "let" | "let!" | "subject");
    node.ancestors().any(|outer| outer.is(&["call"]) && outer.field("method").is_some_and(is_let))
}

fn expects_tests<'a>(node: Node<'a>, walk: &Walk<'a>) -> bool {
    !in_test(node, walk) && (role_around(node, walk).is_some() || walk.in_test_file())
}

/// Whether `node` is in the body of a group, and not in a `let`, a helper or another class.
fn is_directly_in_group<'a>(node: Node<'a>, walk: &Walk<'a>) -> bool {
    walk.scopes(node).next().zip(holder(node)).is_some_and(|(scope, holder)| {
        scope.role == Role::Group && (holder == scope.node || holder.parent() == Some(scope.node))
    })
}

/// The innermost class, module, method or block around `node`.
fn holder(node: Node<'_>) -> Option<Node<'_>> {
    node.ancestors().find(|outer| outer.is(FUNCTIONS) || outer.is(&["class", "module"]))
}

fn metadata<'a>(call: Node<'a>, walk: &mut Walk<'a>) {
    let list = call.field("arguments");
    let braced = arguments(list).filter(|it| it.node.is(&["hash"])).map(|it| Some(it.node));
    let options = arguments(list).enumerate().filter(|(at, it)| *at > 0 || !it.label.is_empty());
    for option in options.map(|(_, it)| it).chain(braced.flat_map(arguments)) {
        let (key, value) = match option.node.text().strip_prefix(':') {
            Some(symbol) if option.label.is_empty() => (symbol, "true"),
            _ => (option.label, reason_or_condition(option.value)),
        };
        let effect = match key {
            "skip" | "unless" => MarksWhen(true),
            "if" => MarksWhen(false),
            "focus" if truth(value) == Some(true) => Marks(Focus),
            "pending" if truth(value) != Some(false) => Marks(Xfail),
            _ => continue,
        };
        walk.apply(effect, option.node, call, Some(value));
    }
}

/// Reports a call such as `skip`, with or without arguments.
fn command<'a>(node: Node<'a>, callee: Node<'a>, walk: &mut Walk<'a>) -> Option<()> {
    let name = callee.text();
    let is_plain = node.field("receiver").is_none_or(|it| it.text() == "self");
    let effect = walk.effect(name).filter(|_| is_plain)?;
    walk.resolve(name, node)?;
    let argument = first_argument(node.field("arguments"));
    let in_test = in_test(node, walk);
    match effect {
        // minitest-focus stands before the test or takes it as an argument.
        Marks(Focus) if name == "focus" && !in_test && role_around(node, walk).is_some() => {
            let test = argument.or_else(|| node.later_siblings().next())?;
            let word = test.field("method").or_else(|| test.field("name"))?.text();
            (word == "it" || word.starts_with("test")).then(|| walk.mark(Focus, callee, test))
        }
        Marks(Skip | Focus) => None,
        Marks(Xfail) => in_test.then(|| walk.mark(Xfail, callee, node)),
        // With a block, test-unit passes over that block alone.
        _ if node.field("block").is_some() => in_test.then(|| walk.mark(Conditional, callee, node)),
        _ => {
            let in_helper = role_around(node, walk).is_some()
                && node.ancestors().any(|outer| outer.is(FUNCTIONS));
            (in_test || in_helper)
                .then(|| walk.apply(effect, callee, node, argument.map(Node::text)))
        }
    }
}

/// Whether a bare word stands where it is a call made for its effect.
fn is_statement(word: Node<'_>) -> bool {
    word.parent().is_some_and(|parent| {
        parent.is(BODIES)
            || word.field_name() == Some("body")
            || (word.field_name() == Some("right")
                && ["or", "and", "||", "&&"].iter().any(|operator| parent.has_token(operator)))
    })
}
