//! Go: the `testing` package, testify, gocheck and Ginkgo.

use std::cell::LazyCell;

use crate::Kind::{Conditional, Focus, Skip};
use crate::language::Effect::{Marks, Shape, Skips};
use crate::language::{Branch, Extras, Language, Rule, Syntax};
use crate::names::Names;
use crate::prefilter;
use crate::shortcut::{Cues, Ending, Form, Lexicon, Quote, Structure};
use crate::stub::is_word_char;
use crate::tree::Node;
use crate::walk::{Role, Walk};

const FUNCTIONS: &[&str] = &["function_declaration", "method_declaration", "func_literal"];
const STRINGS: &[&str] = &["interpreted_string_literal", "raw_string_literal"];

pub static LANGUAGE: Language = Language {
    name: "Go",
    extensions: &["go"],
    grammar: |_| tree_sitter_go::LANGUAGE.into(),
    syntax: Syntax {
        functions: FUNCTIONS,
        blocks: &["block", "statement_list"],
        branches: &[Branch::when("if_statement")],
        guards: &[
            "expression_case",
            "type_case",
            "default_case",
            "communication_case",
            "for_statement",
        ],
        logic: &[],
        exits: &["return"],
        fillers: &["t.Parallel()"],
    },
    rules: &[
        Rule::new("testing, testify, gocheck", Skips, &[".Skip", ".Skipf", ".SkipNow"]),
        Rule::new("testing", Shape(Skip), &["//go:build ignore"]),
        Rule::new("testing", Shape(Conditional), &["//go:build linux"]),
        Rule::new(
            "Helpers",
            Marks(Conditional),
            &["skipIf*", "SkipIf*", "skipUnless*", "SkipUnless*"],
        ),
        Rule::new("Helpers", Shape(Conditional), &["skip(t)"]),
        Rule::new("Ginkgo", Skips, &["Skip"]),
        Rule::new(
            "Ginkgo",
            Shape(Skip),
            &["PIt", "XIt", "PDescribe", "XContext", "PWhen", "PEntry", "Pending"],
        ),
        Rule::new(
            "Ginkgo",
            Shape(Focus),
            &["FIt", "FDescribe", "FContext", "FWhen", "FEntry", "Focus"],
        ),
    ],
    test_words: &[
        "Test",
        "Benchmark",
        "Fuzz",
        ".Run(",
        "It(",
        "Specify(",
        "Entry(",
        "Describe",
        "Context(\"",
        "When(",
    ],
    structure: &STRUCTURE,
    bind,
    visit,
    extras: Extras::NONE,
};

/// Ginkgo's functions. Each also exists with `P` or `X` before it to skip, and `F` to focus.
const SPECS: &[&str] = &["It", "Specify", "Entry"];
const CONTAINERS: &[&str] =
    &["Describe", "Context", "When", "DescribeTable", "DescribeTableSubtree"];
const HOOKS: &[&str] = &[
    "BeforeEach",
    "JustBeforeEach",
    "BeforeAll",
    "BeforeSuite",
    "SetupTest",
    "SetupSuite",
    "SetUpTest",
    "SetUpSuite",
];
/// The types through which a test can skip itself.
const HANDLES: &[&str] = &["T", "B", "F", "TB", "C"];
const HANDLE: &str = "<handle>";

static STRUCTURE: Structure = Structure {
    cues,
    file_words: None,
    lexicon: Lexicon::new(&[
        Form::LineComment("//"),
        Form::BlockComment("/*", "*/"),
        Form::Quoted(Quote::line("\"")),
        Form::Quoted(Quote::raw("", "`")),
        Form::Character,
    ]),
    ending: Ending::Line,
    groups: &[],
    marks_need_tests: false,
    shared: &["import"],
    names: &[SPECS, CONTAINERS, HOOKS, &["Pending", "Focus"]],
};

fn cues(cues: &mut Cues<'_>) {
    let source = cues.source;
    let goes_on =
        |after: &str, ends: &[&str]| ends.iter().any(|end| after.trim_start().starts_with(end));
    let may_be_stub = |after: &str| {
        let body = prefilter::next_block(after);
        prefilter::opens_stub(body.strip_prefix("t.Parallel()").unwrap_or(body))
    };
    let is_declared = |before: &str| before.trim_end().ends_with([')', 'c']);
    cues.add_if(&["Skip", "skip"], |_, after| {
        goes_on(after, &["(", "f(", "f (", "Now", "If", "Unless"])
    });
    cues.add_if(&["Test"], |before, after| is_declared(before) && may_be_stub(after));
    cues.add_if(&["testing.T"], |_, after| may_be_stub(after));
    // A build constraint counts where the file has a test.
    if prefilter::any_of(source, &["//go:build", "// +build"]) && source.contains("Test") {
        cues.add_text(&["//go:build", "// +build"]);
        cues.add_first(prefilter::around(source, "Test").filter(|(before, after)| {
            is_declared(before)
                && is_test_name(after, "")
                && prefilter::line_before(before).starts_with("func")
        }));
    }

    let is_qualified = LazyCell::new(|| prefilter::any_of(source, &["/ginkgo"]));
    let starts_name =
        |before: &str| !before.ends_with(is_word_char) && (!before.ends_with('.') || *is_qualified);
    let names = SPECS.iter().chain(CONTAINERS).flat_map(|name| prefilter::around(source, name));
    let calls: Vec<_> = names.filter(|(_, after)| goes_on(after, &["("])).collect();
    if calls.iter().any(|(before, _)| starts_name(before)) {
        cues.add_if(&["Pending", "Focus"], |_, after| goes_on(after, &[",", ")"]));
        cues.add_words_if(&["func"], |_, after| may_be_stub(after));
    }
    cues.add(
        calls
            .into_iter()
            .filter(|(before, _)| before.strip_suffix(['P', 'X', 'F']).is_some_and(starts_name)),
    );
}

fn bind<'a>(node: Node<'a>, names: &mut Names<'a>) {
    match node.kind() {
        "parameter_declaration" => parameter(node, names),
        "function_declaration" => node
            .field("name")
            .zip(node.parent())
            .map(|(name, file)| names.define(name.text(), file)),
        "short_var_declaration" => variable(node, names),
        "import_spec" => import(node, names),
        _ => None,
    };
}

fn parameter<'a>(node: Node<'a>, names: &mut Names<'a>) -> Option<()> {
    let function = node.parent()?.parent()?;
    let kind = node.field("type")?.text().trim_start_matches('*');
    let is_handle =
        HANDLES.contains(&kind.rsplit('.').next()?) && (kind.contains('.') || kind == "C");
    for name in node.children().filter(|child| child.field_name() == Some("name")) {
        match is_handle {
            true => names.alias(name.text(), HANDLE, function),
            false => names.define(name.text(), function),
        }
    }
    Some(())
}

fn variable<'a>(node: Node<'a>, names: &mut Names<'a>) -> Option<()> {
    let (name, block) = (node.field("left")?.child(0)?.text(), node.parent()?);
    match returns_handle(node.field("right")?.text()) {
        true => names.alias(name, HANDLE, block),
        false => names.define(name, block),
    }
    Some(())
}

fn import<'a>(node: Node<'a>, names: &mut Names<'a>) -> Option<()> {
    node.field("path").filter(|path| path.text().contains("/ginkgo"))?;
    names.alias(node.field("name")?.text(), "ginkgo", node.ancestors().last()?);
    Some(())
}

fn returns_handle(expression: &str) -> bool {
    expression.ends_with(".T()") || expression.ends_with("GinkgoT()")
}

fn visit<'a>(node: Node<'a>, walk: &mut Walk<'a>) {
    match node.kind() {
        "function_declaration" | "method_declaration" => function(node, walk),
        "call_expression" => call(node, walk),
        "comment" => constraint(node, walk),
        _ => None,
    };
}

fn is_test_name(name: &str, prefix: &str) -> bool {
    name.strip_prefix(prefix).is_some_and(|rest| !rest.starts_with(char::is_lowercase))
}

fn function<'a>(node: Node<'a>, walk: &mut Walk<'a>) -> Option<()> {
    let name = node.field("name")?.text();
    let is_method = node.is(&["method_declaration"]);
    let parameters = node.field("parameters")?;
    // `go test` looks in no other files, but they can hold tests that are shared.
    let is_test_file = walk.file_name().ends_with("_test.go");
    let fits = node.field("result").is_none()
        && parameters.child(1).is_none()
        && (is_method
            || parameters.text().contains("testing.")
            || (is_test_file && parameters.child(0).is_some()));
    if is_method && HOOKS.contains(&name) {
        walk.hook(node);
    } else if fits && name != "TestMain" && is_test_name(name, "Test") {
        // A method may be there to satisfy an interface, or to replace an embedded suite's test.
        let is_suite =
            node.field("receiver").is_none_or(|receiver| receiver.text().contains("Suite"));
        walk.test(node, name, node.field("body").filter(|_| is_test_file && is_suite));
    } else if fits && !is_method && (is_test_name(name, "Benchmark") || is_test_name(name, "Fuzz"))
    {
        walk.test(node, name, None);
    }
    Some(())
}

fn call<'a>(call: Node<'a>, walk: &mut Walk<'a>) -> Option<()> {
    let function = call.field("function")?;
    let name = function.field("field").unwrap_or(function).text();
    let is_handle = |first: Node<'a>| walk.resolve(first.text(), call).as_deref() == Some(HANDLE);
    let is_own_skip =
        function.text() == "skip" && call.field("arguments")?.child(0).is_some_and(is_handle);
    if is_own_skip || walk.effect(name) == Some(Marks(Conditional)) {
        walk.scopes(call).next()?;
        walk.mark(Conditional, function, call);
        return None;
    }
    let Some(operand) = function.field("operand") else {
        walk.resolve(name, call)?;
        return ginkgo(call, function, name, walk);
    };
    match walk.resolve(operand.text(), call).as_deref() {
        Some("ginkgo") => ginkgo(call, function, name, walk),
        _ if name == "Run" => subtest(call, walk),
        Some(receiver) if receiver == HANDLE || receiver == "t" => skip(call, function, name, walk),
        _ if returns_handle(operand.text()) => skip(call, function, name, walk),
        _ => None,
    }
}

fn skip<'a>(call: Node<'a>, function: Node<'a>, method: &str, walk: &mut Walk<'a>) -> Option<()> {
    walk.apply(walk.effect(&format!(".{method}"))?, function, call, None);
    Some(())
}

fn subtest<'a>(call: Node<'a>, walk: &mut Walk<'a>) -> Option<()> {
    let arguments = call.field("arguments")?;
    let (title, function) =
        (arguments.child(0)?, arguments.child(1).filter(|last| last.is(FUNCTIONS))?);
    let outer = walk.scopes(call).find(|scope| scope.role == Role::Test)?;
    let is_titled = title.is(STRINGS);
    let name = if is_titled { title.unquoted().to_owned() } else { outer.name.clone() };
    let takes_t = function.field("parameters")?.text().contains("testing.T");
    walk.test(
        call,
        name,
        function.field("body").filter(|_| is_titled && takes_t && outer.body.is_some()),
    );
    Some(())
}

fn ginkgo<'a>(call: Node<'a>, function: Node<'a>, name: &str, walk: &mut Walk<'a>) -> Option<()> {
    let arguments = call.field("arguments")?;
    if name == "Skip" {
        let in_spec =
            walk.scopes(call).next().is_none_or(|scope| scope.node.is(&["call_expression"]));
        arguments
            .child(0)
            .filter(|why| in_spec && walk.in_test_file() && !why.is(&["int_literal"]))?;
        walk.apply(Skips, function, call, None);
        return None;
    }
    if HOOKS.contains(&name) {
        walk.hook(call);
        return None;
    }
    let plain = name.strip_prefix(['P', 'X', 'F']).unwrap_or(name);
    let title = arguments.child(0)?;
    let body = arguments
        .children()
        .find(|argument| argument.is(FUNCTIONS))
        .and_then(|function| function.field("body"));
    let in_suite = walk.scopes(call).any(|scope| scope.role == Role::Group);
    if CONTAINERS.contains(&plain) && body.is_some() {
        walk.group(call, title.unquoted());
    } else if SPECS.contains(&plain)
        && (in_suite || body.is_some() || (plain != name && title.is(STRINGS)))
    {
        walk.test(call, title.unquoted(), body.filter(|_| plain != "Entry"));
    } else {
        return None;
    }
    if plain != name {
        walk.mark(if name.starts_with('F') { Focus } else { Skip }, function, call);
    }
    for decorator in arguments.children() {
        match walk
            .resolve(decorator.text(), call)
            .as_deref()
            .map(|name| name.trim_start_matches("ginkgo."))
        {
            // In a table of cases, this name may be a value of the code under test and no marker.
            Some("Pending") if plain != "Entry" => walk.mark(Skip, decorator, call),
            Some("Focus") => walk.mark(Focus, decorator, call),
            _ => {}
        }
    }
    Some(())
}

/// A build constraint on a file of tests.
fn constraint<'a>(comment: Node<'a>, walk: &mut Walk<'a>) -> Option<()> {
    let file = comment.parent().filter(|_| walk.file_name().ends_with("_test.go"))?;
    let text = comment.text();
    let tags = text.strip_prefix("//go:build ").or_else(|| {
        text.strip_prefix("// +build ").filter(|_| !file.text().contains("//go:build "))
    })?;
    let is_test =
        |node: Node<'a>| node.field("name").is_some_and(|name| is_test_name(name.text(), "Test"));
    let package = file.child_of_kind("package_clause");
    if package.is_some_and(|it| comment.id() < it.id()) && file.children().any(is_test) {
        let is_never = !tags.contains("||") && tags.split("&&").any(|tag| tag.trim() == "ignore");
        walk.mark(if is_never { Skip } else { Conditional }, comment, comment);
    }
    Some(())
}
