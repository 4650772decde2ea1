//! Python: pytest and unittest.

mod candidates;
mod discovery;

use std::borrow::Cow;

use gate_base::files::file_name;

use crate::Kind::{Conditional, Focus, Skip, Xfail};
use crate::constant::truth;
use crate::language::Effect::{self, Marks, MarksWhen, Shape, Skips};
use crate::language::{Branch, Extras, Language, Rule, Syntax};
use crate::names::Names;
use crate::tree::Node;
use crate::walk::{Role, Walk};

pub static LANGUAGE: Language = Language {
    name: "Python",
    extensions: &["py"],
    grammar: |_| tree_sitter_python::LANGUAGE.into(),
    syntax: Syntax {
        functions: &["function_definition", "lambda"],
        blocks: &["block"],
        branches: &[Branch::when("if_statement"), Branch::when("elif_clause")],
        guards: &[
            "try_statement",
            "case_clause",
            "for_statement",
            "while_statement",
            "conditional_expression",
        ],
        logic: &["boolean_operator"],
        exits: &["return"],
        fillers: &["pass", "...", "string"],
    },
    rules: &[
        Rule::new("pytest", Marks(Skip), &["pytest.mark.skip"]),
        Rule::new("pytest", MarksWhen(true), &["pytest.mark.skipif"]),
        Rule::new("pytest", Skips, &["pytest.skip"]),
        Rule::new(
            "pytest",
            Shape(Skip),
            &[
                "xfail(run=False)",
                "skipif(reason=\"why\")",
                "parametrize(\"x\", [])",
                "__test__ = False",
                "collect_ignore = [\"test_x.py\"]",
            ],
        ),
        Rule::new("pytest", Marks(Conditional), &["pytest.importorskip"]),
        Rule::new("pytest", Shape(Conditional), &["item.add_marker(skip)"]),
        Rule::new("pytest-only", Marks(Focus), &["pytest.mark.only"]),
        Rule::new("pytest", Marks(Xfail), &["pytest.mark.xfail", "pytest.xfail"]),
        Rule::new("unittest", Marks(Skip), &["unittest.skip"]),
        Rule::new("unittest", MarksWhen(true), &["skipIf"]),
        Rule::new("unittest", MarksWhen(false), &["skipUnless"]),
        Rule::new("unittest", Skips, &["skipTest", "SkipTest"]),
        Rule::new("unittest", Marks(Xfail), &["expectedFailure"]),
        Rule::new(
            "Django and others",
            Marks(Conditional),
            &["skipIf*", "skipUnless*", "skip_if*", "skip_unless*"],
        ),
    ],
    test_words: &["test", "Test"],
    structure: &candidates::STRUCTURE,
    bind,
    visit,
    extras: Extras::NONE,
};

fn bind<'a>(node: Node<'a>, names: &mut Names<'a>) {
    let scope = || {
        node.ancestors()
            .find(|scope| scope.is(&["function_definition", "class_definition", "module"]))
    };
    match node.kind() {
        "import_statement" | "import_from_statement" => {
            scope().map(|scope| import(node, scope, names))
        }
        "assignment" => scope().and_then(|scope| assignment(node, scope, names)),
        // A method's name is not in scope in the other methods.
        "function_definition" | "class_definition" => {
            let scope = scope().filter(|scope| !scope.is(&["class_definition"]));
            node.field("name").zip(scope).map(|(name, scope)| names.define(name.text(), scope))
        }
        _ => None,
    };
}

fn import<'a>(statement: Node<'a>, scope: Node<'a>, names: &mut Names<'a>) {
    let module = statement
        .field("module_name")
        .map_or(String::new(), |module| format!("{}.", module.text()));
    for import in statement.children().filter(|child| child.field_name() == Some("name")) {
        let name = import.field("name").unwrap_or(import);
        let alias = import.field("alias").unwrap_or(import);
        names.alias(alias.text(), format!("{module}{}", name.text()), scope);
    }
}

/// Makes `later = pytest.mark.skip(...)` an alias, so that the finding is where it is used.
fn assignment<'a>(node: Node<'a>, scope: Node<'a>, names: &mut Names<'a>) -> Option<()> {
    let name = node.field("left").filter(|left| left.is(&["identifier"]))?.text();
    let value = node.field("right")?;
    let effect_of = |dotted| LANGUAGE.effect(&canonical(dotted, node, names)?);
    let marker = value.field("function").unwrap_or(value).text();
    let is_certain = node.parent()?.parent() == Some(scope) && effect_of(name).is_none();
    let target = match effect_of(marker) {
        Some(Marks(Skip)) if !is_certain => "pytest.mark.skipif".into(),
        None if effect_of(name) == Some(Marks(Skip)) && name != "skip" => {
            "pytest.mark.skipif".into()
        }
        Some(Marks(Skip | Xfail) | MarksWhen(_)) => canonical(marker, node, names)?.into_owned(),
        _ if matches!(name, "skip" | "mark") => {
            names.define(name, scope);
            return None;
        }
        _ => return None,
    };
    names.alias(name, target, scope);
    Some(())
}

/// The name under which the rules know `dotted`.
fn canonical<'a, 'n>(dotted: &'n str, at: Node<'a>, names: &Names<'a>) -> Option<Cow<'n, str>> {
    let last = dotted.rsplit('.').next()?;
    let resolved = names.resolve(dotted, at)?;
    let known = match resolved.as_ref() {
        "skip" | "unittest.case.skip" | "unittest2.skip" => "unittest.skip".to_owned(),
        name if name.starts_with("mark.") => format!("pytest.{name}"),
        name if name.starts_with("pytest.") || name == "unittest.skip" => return Some(resolved),
        // The rest of unittest's names are unmistakable, and many packages pass them on.
        name if name.ends_with(last) => return Some(last.into()),
        name => name.rsplit('.').next()?.to_owned(),
    };
    Some(known.into())
}

fn visit<'a>(node: Node<'a>, walk: &mut Walk<'a>) {
    match node.kind() {
        "class_definition" | "function_definition" => discovery::definition(node, walk),
        "assignment" => discovery::opt_out(node, walk),
        "string" => ignored_file(node, walk),
        "attribute" | "identifier" => reference(node, walk),
        _ => None,
    };
}

/// A use of a name that may be a marker.
fn reference<'a>(name: Node<'a>, walk: &mut Walk<'a>) -> Option<()> {
    if matches!(name.field_name(), Some("object" | "attribute" | "name" | "left")) {
        return None;
    }
    let call = name.parent().filter(|_| name.field_name() == Some("function"));
    let used = call.unwrap_or(name);
    let holder = used.ancestors().find(|node| {
        !node.is(&["list", "tuple", "parenthesized_expression", "conditional_expression"])
    })?;
    if call.is_none()
        && !holder.is(&[
            "decorator",
            "raise_statement",
            "assignment",
            "keyword_argument",
            "argument_list",
        ])
    {
        return None;
    }
    let known = canonical(name.text(), name, walk.names())?;
    let is_empty_table = known == "pytest.mark.parametrize"
        && call.is_some_and(|call| candidates::has_no_cases(&call.text()[name.text().len()..]));
    let effect = if is_empty_table { Marks(Skip) } else { walk.effect(&known)? };
    let effect = match known.as_ref() {
        "SkipTest" => holder.is(&["raise_statement"]).then_some(effect)?,
        "skipTest" | "pytest.skip" | "pytest.xfail" | "pytest.importorskip" => {
            call.map(|_| effect)?
        }
        _ => effect_in_place(effect, holder)?,
    };
    if is_under_test(used, effect, walk) {
        return None;
    }
    // pytest evaluates a condition that is given as a string.
    let condition = call
        .and_then(|call| keyword(call, "condition").or_else(|| call.field("arguments")?.child(0)));
    let condition = condition.filter(|node| !node.is(&["keyword_argument"])).map(Node::unquoted);
    let never_runs =
        call.and_then(|call| keyword(call, "run")).is_some_and(|run| run.text() == "False");
    let effect = match effect {
        MarksWhen(true)
            if name.text().ends_with("mark.skipif") && call.is_some() && condition.is_none() =>
        {
            Marks(Skip)
        }
        Marks(Xfail) if never_runs && condition.is_some() => MarksWhen(true),
        Marks(Xfail) if never_runs => Marks(Skip),
        Marks(Xfail)
            if known == "pytest.mark.xfail" && condition.and_then(truth) == Some(false) =>
        {
            return None;
        }
        effect => effect,
    };
    let start =
        if used.parent() == Some(holder) && holder.is(&["decorator"]) { holder } else { name };
    walk.apply(effect, start.through(name), used, condition);
    Some(())
}

/// The effect of a mark where `holder` has it. A mark that is only stored does nothing yet.
fn effect_in_place(effect: Effect, holder: Node<'_>) -> Option<Effect> {
    let target = holder.field("left").or_else(|| holder.field("name")).map(Node::text);
    match (holder.kind(), target) {
        ("decorator", _)
        | ("assignment" | "augmented_assignment", Some("pytestmark"))
        | ("keyword_argument", Some("marks")) => Some(effect),
        ("argument_list", _) => match holder.parent()?.field("function")?.text() {
            "pytestmark.append" => Some(effect),
            name if name.ends_with(".add_marker") || name.ends_with(".applymarker") => {
                Some(if effect == Marks(Xfail) { effect } else { Marks(Conditional) })
            }
            _ => None,
        },
        _ => None,
    }
}

/// Whether skipping is itself what is being tested: a class or function is marked inside a test,
/// or the exception is expected.
fn is_under_test<'a>(used: Node<'a>, effect: Effect, walk: &Walk<'a>) -> bool {
    let expects_exception = |node: Node<'a>| {
        let header = node.child_of_kind("with_clause").map_or("", Node::text);
        header.contains("raises(") || header.contains("Raises")
    };
    if effect == Skips {
        return used
            .ancestors()
            .any(|node| node.is(&["with_statement"]) && expects_exception(node));
    }
    let mut tests = walk.scopes(used).filter(|scope| scope.role == Role::Test);
    let in_body = |test: Node<'a>| {
        test.field("definition")
            .unwrap_or(test)
            .field("body")
            .is_some_and(|body| body.contains(used))
    };
    used.ancestors().any(|node| node.is(&["decorator"])) && tests.any(|test| in_body(test.node))
}

fn keyword<'a>(call: Node<'a>, name: &str) -> Option<Node<'a>> {
    let is_named =
        |argument: &Node<'a>| argument.field("name").is_some_and(|own| own.text() == name);
    call.field("arguments")?.children().find(is_named)?.field("value")
}

/// A test file that `collect_ignore` names.
fn ignored_file<'a>(string: Node<'a>, walk: &mut Walk<'a>) -> Option<()> {
    let statement = string.ancestors().take(4).find(|node| node.is(&["expression_statement"]))?;
    let is_listed =
        statement.text().starts_with("collect_ignore") && walk.file_name() == "conftest.py";
    let is_fixture = crate::source::is_exempt(string.unquoted(), "");
    if is_listed && !is_fixture && discovery::is_test_module(file_name(string.unquoted())) {
        walk.mark(Skip, string, string);
    }
    Some(())
}
