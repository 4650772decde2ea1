//! Python: pytest and unittest.

use crate::Kind::{Conditional, Focus, Skip, Xfail};
use crate::constant::truth;
use crate::hollow::may_start_stub;
use crate::language::Effect::{Marks, MarksWhen, Shape, Skips};
use crate::language::{Branch, Extras, Language, Rule, Syntax};
use crate::names::Names;
use crate::sieve;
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
        Rule::new("pytest", Shape(Skip), &["xfail(run=False)", "__test__ = False"]),
        Rule::new("pytest", Marks(Conditional), &["pytest.importorskip"]),
        Rule::new("pytest", Marks(Focus), &["pytest.mark.only"]),
        Rule::new("pytest", Marks(Xfail), &["pytest.mark.xfail", "pytest.xfail"]),
        Rule::new("unittest", Marks(Skip), &["unittest.skip"]),
        Rule::new("unittest", MarksWhen(true), &["unittest.skipIf"]),
        Rule::new("unittest", MarksWhen(false), &["unittest.skipUnless"]),
        Rule::new("unittest", Skips, &["self.skipTest", "unittest.SkipTest"]),
        Rule::new("unittest", Marks(Xfail), &["unittest.expectedFailure"]),
    ],
    test_words: &["test"],
    sieve: may_have_finding,
    bind,
    visit,
    extras: Extras::NONE,
};

const HOOKS: &[&str] = &[
    "setUp",
    "setUpClass",
    "setUpModule",
    "asyncSetUp",
    "setup_method",
    "setup_class",
    "setup_module",
];

fn may_have_finding(source: &str) -> bool {
    sieve::any_of(
        source,
        &["skip", "SkipTest", "xfail", "expectedFailure", "mark.only", "__test__"],
    ) || sieve::around(source, ":").any(|(_, after)| {
        let body = sieve::skip_trivia(after, "#");
        body.starts_with(['"', '\'', '.']) || body.starts_with("pass") || may_start_stub(body)
    })
}

fn bind<'a>(node: Node<'a>, names: &mut Names<'a>) {
    if !node.is(&["import_statement", "import_from_statement"]) {
        return;
    }
    let Some(file) = node.ancestors().last() else { return };
    let module =
        node.field("module_name").map_or(String::new(), |module| format!("{}.", module.text()));
    for import in node.children().filter(|child| child.field_name() == Some("name")) {
        let name = import.field("name").unwrap_or(import);
        let alias = import.field("alias").unwrap_or(import);
        names.alias(alias.text(), format!("{module}{}", name.text()), file);
    }
}

fn visit<'a>(node: Node<'a>, walk: &mut Walk<'a>) {
    match node.kind() {
        "class_definition" | "function_definition" => definition(node, walk),
        "attribute" | "identifier" => reference(node, walk),
        _ => None,
    };
}

fn definition<'a>(node: Node<'a>, walk: &mut Walk<'a>) -> Option<()> {
    let name = node.field("name")?.text();
    let whole = node.parent().filter(|parent| parent.is(&["decorated_definition"])).unwrap_or(node);
    if node.is(&["class_definition"]) {
        walk.group(whole, name);
    } else if HOOKS.contains(&name) {
        walk.hook(whole);
    } else if name.starts_with("test") && walk.scopes(node).all(|scope| scope.role == Role::Group) {
        walk.test(whole, name, node.field("body"));
    }
    Some(())
}

/// A use of a name that may be a marker.
fn reference<'a>(node: Node<'a>, walk: &mut Walk<'a>) -> Option<()> {
    let parent =
        node.parent().filter(|parent| parent.is(&["call", "decorator", "raise_statement"]))?;
    let effect = walk.effect(&walk.resolve(node.text(), node)?)?;
    let used = if parent.is(&["call"]) { parent } else { node };
    let condition = used.field("arguments").and_then(|arguments| arguments.child(0));
    // pytest evaluates a condition that is given as a string.
    let condition = condition.map(Node::unquoted).filter(|text| truth(text).is_some());
    let start = used.parent().filter(|parent| parent.is(&["decorator"])).unwrap_or(node);
    walk.apply(effect, start.through(node), used, condition);
    Some(())
}
