//! Which Python classes and functions the runners take for tests.

use crate::Kind::Skip;
use crate::prefilter;
use crate::stub::find_stub;
use crate::tree::Node;
use crate::walk::{IfEmpty, Role, Walk};

const HOOKS: &[&str] = &[
    "setUp",
    "setUpClass",
    "setUpModule",
    "asyncSetUp",
    "setup",
    "setup_method",
    "setup_class",
    "setup_module",
    "setup_function",
];

/// Decorators that check nothing themselves, so that an empty body under them checks nothing.
const INERT_DECORATORS: &[&str] =
    &["mark.", "patch", "skip", "override_settings", "freeze_time", "parameterized"];

/// Whether pytest or unittest collects a file with this name.
pub fn is_test_module(name: &str) -> bool {
    name.strip_suffix(".py").is_some_and(|stem| {
        stem.starts_with("test_")
            || matches!(stem, "test" | "tests")
            || stem.ends_with("_test")
            || stem.ends_with("_tests")
    })
}

/// Declares a class or function as what it is to the runner.
pub fn definition<'a>(node: Node<'a>, walk: &mut Walk<'a>) -> Option<()> {
    let name = node.field("name")?.text();
    let whole = decorated(node);
    if walk.scopes(node).any(|scope| scope.role != Role::Group) {
        return None;
    }
    let is_fixture = decorators(whole)
        .any(|text| text.split('(').next().is_some_and(|name| name.ends_with("fixture")));
    let outer =
        whole.ancestors().find(|outer| outer.is(&["class_definition", "function_definition"]));
    if node.is(&["class_definition"]) {
        walk.group(whole, name);
    } else if HOOKS.contains(&name) || decorators(whole).any(|text| text.contains("autouse=True")) {
        walk.hook(whole);
    } else if !is_fixture
        && name.starts_with("test")
        && outer.is_none_or(|outer| outer.is(&["class_definition"]))
    {
        // The name alone is not enough: production code has its `test_connection` too.
        let is_collected = match outer {
            Some(class) => is_test_class(class),
            None => {
                is_test_module(walk.file_name()) || is_marked(whole) || walk.names().binds("pytest")
            }
        };
        if is_collected || is_marked(whole) || walk.in_test_file() {
            let body = node.field("body")?;
            let emptiness = emptiness(whole, body, outer, is_collected);
            walk.test(whole, name, (emptiness != Emptiness::Fine).then_some(body));
            if emptiness == Emptiness::Doubtful {
                walk.allow_empty(whole, IfEmpty::Nothing);
            }
        }
    }
    Some(())
}

/// Reports `__test__ = False`, unless it hides a helper or a base class.
pub fn opt_out<'a>(assignment: Node<'a>, walk: &mut Walk<'a>) -> Option<()> {
    if assignment.field("left")?.text() != "__test__"
        || assignment.field("right")?.text() != "False"
    {
        return None;
    }
    let holder = assignment
        .ancestors()
        .find(|node| node.is(&["class_definition", "function_definition", "module"]))?;
    let hides_tests = match holder.kind() {
        "class_definition" => {
            walk.in_test_file()
                && is_test_class(holder)
                && !is_base(holder)
                && methods(holder).any(|name| name.starts_with("test"))
        }
        "module" => is_test_module(walk.file_name()) && holder.text().contains("def test"),
        _ => false,
    };
    hides_tests.then(|| walk.mark(Skip, assignment, assignment))
}

fn decorated(definition: Node<'_>) -> Node<'_> {
    definition.parent().filter(|parent| parent.is(&["decorated_definition"])).unwrap_or(definition)
}

fn decorators(whole: Node<'_>) -> impl Iterator<Item = &str> {
    whole.children().filter(|child| child.is(&["decorator"])).map(Node::text)
}

fn is_marked(whole: Node<'_>) -> bool {
    decorators(whole).any(|text| prefilter::any_of(text, &["mark.", "skip", "xfail"]))
}

fn name_of(definition: Node<'_>) -> &str {
    definition.field("definition").unwrap_or(definition).field("name").map_or("", Node::text)
}

fn bases(class: Node<'_>) -> impl Iterator<Item = &str> {
    let list = class.field("superclasses").into_iter().flat_map(Node::children);
    list.map(Node::text).filter(|&base| base != "object")
}

fn methods(class: Node<'_>) -> impl Iterator<Item = &str> {
    class.field("body").into_iter().flat_map(Node::children).map(name_of)
}

fn is_test_class(class: Node<'_>) -> bool {
    let name = name_of(class);
    let is_named = name.strip_prefix("Test").or_else(|| name.strip_prefix("test_")).is_some();
    is_named || bases(class).any(|base| base.contains("Test"))
}

/// The classes beside `class`.
fn neighbours(class: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    let siblings = decorated(class).parent().into_iter().flat_map(Node::children);
    siblings
        .map(|node| node.field("definition").unwrap_or(node))
        .filter(|node| node.is(&["class_definition"]))
}

/// Whether a class is there to be inherited from.
fn is_base(class: Node<'_>) -> bool {
    let name = name_of(class);
    prefilter::any_of(name, &["Base", "Mixin", "Abstract"])
        || neighbours(class).any(|other| bases(other).any(|base| base == name))
}

/// What it would mean for a test to do nothing.
#[derive(PartialEq, Eq)]
enum Emptiness {
    Stub,
    /// A subclass may be meant to fill it in, or it may replace a test that does not apply.
    Doubtful,
    /// Something else does the checking.
    Fine,
}

fn emptiness<'a>(
    whole: Node<'a>,
    body: Node<'a>,
    class: Option<Node<'a>>,
    is_collected: bool,
) -> Emptiness {
    let Some(stub) = find_stub(body, &super::LANGUAGE.syntax) else { return Emptiness::Stub };
    let is_inert = |decorator: &str| {
        prefilter::any_of(decorator.split('(').next().unwrap_or_default(), INERT_DECORATORS)
    };
    let is_placeholder = |class| {
        !stub.text().contains("assert") && (is_base(class) || may_override(class, name_of(whole)))
    };
    // A body with no statement at all is a syntax error that the grammar lets pass.
    let is_broken = stub == body;
    if !is_broken && stub.later_siblings().next().is_some() {
        Emptiness::Stub
    } else if is_broken || body.text().contains(">>>") || !decorators(whole).all(is_inert) {
        Emptiness::Fine
    } else if !is_collected || class.is_some_and(is_placeholder) {
        Emptiness::Doubtful
    } else {
        Emptiness::Stub
    }
}

/// Whether `class` may inherit a test called `method`.
fn may_override(class: Node<'_>, method: &str) -> bool {
    let may_have_tests = |base: &str| !base.ends_with("TestCase");
    bases(class).any(|base| match neighbours(class).find(|&other| name_of(other) == base) {
        Some(parent) => {
            methods(parent).any(|name| name == method) || bases(parent).any(may_have_tests)
        }
        None => may_have_tests(base),
    })
}
