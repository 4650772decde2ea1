//! Readings of arguments, names and bodies that several languages share.

use crate::constant::literal;

use crate::language::Effect;

use crate::tree::Node;
use crate::walk::{Role, Walk};

/// The kinds that wrap an argument, with a label before its value where it has one.
const WRAPPERS: &[&str] = &[
    "argument",
    "attribute_argument",
    "element_value_pair",
    "named_argument",
    "pair",
    "value_argument",
];

/// One argument of a call or annotation.
#[derive(Clone, Copy)]
pub struct Argument<'a> {
    pub node: Node<'a>,
    /// The name that it is passed by, or nothing.
    pub label: &'a str,
    pub value: Node<'a>,
}

/// The arguments in `list`.
pub fn arguments<'a>(list: Option<Node<'a>>) -> impl Iterator<Item = Argument<'a>> {
    list.into_iter().flat_map(Node::children).map(|node| {
        let part = |position| node.child(position).filter(|_| node.is(WRAPPERS));
        match (part(0), part(1)) {
            (Some(label), Some(value)) => {
                Argument { node, label: label.text().trim_matches([':', ' ', '\n']), value }
            }
            (value, _) => Argument { node, label: "", value: value.unwrap_or(node) },
        }
    })
}

/// The value of the first argument in `list`.
pub fn first_argument(list: Option<Node<'_>>) -> Option<Node<'_>> {
    arguments(list).next().map(|argument| argument.value)
}

/// The first `true` or `false` in `list`. Frameworks differ on whether the message comes first.
pub fn boolean_argument(list: Option<Node<'_>>) -> Option<&str> {
    arguments(list).map(|argument| argument.value.text()).find(|text| is_boolean(text))
}

fn is_boolean(text: &str) -> bool {
    text.starts_with(char::is_alphabetic) && literal(text).is_some()
}

/// Whether this is a string literal, or starts with one and goes on by concatenation.
pub fn is_string(mut node: Node<'_>) -> bool {
    while ["+", ".", "<>"].iter().any(|operator| node.has_token(operator))
        && ["binary", "additive"].iter().any(|kind| node.kind().starts_with(kind))
        && let Some(left) = node.child(0)
    {
        node = left;
    }
    ["string", "doc", "sigil"].iter().any(|kind| node.kind().contains(kind))
}

/// The condition that an option such as `skip:` stands for: a reason is as good as `true`.
pub fn reason_or_condition(value: Node<'_>) -> &str {
    if is_string(value) { "true" } else { value.text() }
}

/// A name without its package or namespace.
pub fn simple_name(name: &str) -> &str {
    name.rsplit(['.', ':', '\\']).next().unwrap_or(name)
}

/// Whether a class is named like a test class or extends one. A `TestClient` is neither.
pub fn is_test_class(name: &str, supertypes: Option<Node<'_>>) -> bool {
    let is_suite = |name: &str| {
        ["Test", "Tests", "TestCase", "TestBase", "TestSuite", "Spec"]
            .iter()
            .any(|ending| name.ends_with(ending))
    };
    is_suite(name)
        || supertypes.into_iter().flat_map(Node::subtree).any(|word| {
            word.is_leaf() && (is_suite(word.text()) || word.text().contains("TestCase"))
        })
}

/// The role of the innermost declaration around `node`.
pub fn role_around<'a>(node: Node<'a>, walk: &Walk<'a>) -> Option<Role> {
    walk.scopes(node.parent()?).next().map(|scope| scope.role)
}

/// Whether `node` is part of a test or of its set-up.
pub fn in_test<'a>(node: Node<'a>, walk: &Walk<'a>) -> bool {
    node.parent().is_some_and(|parent| walk.scopes(parent).any(|scope| scope.role != Role::Group))
}

/// The functions with which a specification is written. An `x` or `f` before one is a marker.
pub struct Dsl {
    pub tests: &'static [&'static str],
    pub groups: &'static [&'static str],
}

impl Dsl {
    /// What a call of `name` declares, and the effect of its prefix.
    pub fn read(&self, name: &str, walk: &Walk<'_>) -> Option<(Role, Option<Effect>)> {
        let role = |name| {
            let test = self.tests.contains(&name).then_some(Role::Test);
            test.or_else(|| self.groups.contains(&name).then_some(Role::Group))
        };
        let role = role(name).or_else(|| {
            role(name.strip_prefix(['x', 'f'])?).filter(|_| walk.effect(name).is_some())
        })?;
        Some((role, walk.effect(name)))
    }
}

/// Declares `node` in this role. Only a test's `body` is looked at.
pub fn declare<'a>(
    role: Role,
    node: Node<'a>,
    name: &str,
    body: Option<Node<'a>>,
    walk: &mut Walk<'a>,
) {
    match role {
        Role::Test => walk.test(node, name, body),
        Role::Group => walk.group(node, name),
        Role::Hook => walk.hook(node),
    }
}

/// `source` with each of the words replaced by one of the same length that the grammar can read.
pub fn replace_words(source: &str, words: &[(&str, &str)]) -> String {
    words.iter().fold(source.to_owned(), |text, (word, stand_in)| text.replace(word, stand_in))
}
