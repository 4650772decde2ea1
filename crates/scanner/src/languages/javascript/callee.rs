//! Reads the function of a call, such as `test.concurrent.skip.each(rows)`, as a test framework's.

use std::ops::Range;

use super::bindings::{FRAMEWORK, OWN, PROJECT};
use super::{FUNCTIONS, LANGUAGE};
use crate::language::Effect;
use crate::names::Names;
use crate::tree::Node;
use crate::walk::Role;

/// The functions that declare a test, a group, and set-up.
pub const TESTS: &[&str] = &["it", "test", "specify", "bench", "xit", "xtest", "xspecify", "fit"];
pub const GROUPS: &[&str] = &["describe", "suite", "context", "xdescribe", "xcontext", "fdescribe"];
const HOOKS: &[&str] = &["before", "beforeEach", "beforeAll", "setup", "suiteSetup"];

/// Members that change how a test runs, but not whether it does.
pub const NEUTRAL: &[&str] = &[
    "concurrent",
    "sequential",
    "serial",
    "parallel",
    "shuffle",
    "step",
    "cb",
    "effect",
    "scoped",
    "live",
];
/// Members that are called first, and return the function that declares the test.
pub const CURRIED: &[&str] =
    &["each", "for", "prop", "extend", "skipIf", "todoIf", "runIf", "if", "failingIf"];
/// Globals whose members declare tests.
pub const NAMESPACES: &[&str] = &["Deno", "QUnit", "t", "tap"];

/// A longer chain is not a test's.
pub const MAX_LINKS: usize = 12;

/// How sure it is that a name is a test framework's.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Confidence {
    /// The name only resembles a framework's, so the arguments must be a title and a function.
    Shape,
    /// It has a framework's name, but comes from a module of the project.
    Project,
    /// It is a global, or comes from a framework's module.
    Framework,
}

/// A function that declares or annotates tests.
pub struct Callee<'a> {
    pub role: Role,
    pub confidence: Confidence,
    /// It is imported from a framework's module.
    pub is_imported: bool,
    /// It is a member of the running test, as `t.test` is.
    pub is_subtest: bool,
    pub in_deno: bool,
    /// The name that it starts with, aliases resolved.
    pub name: String,
    is_curried: bool,
    modifiers: Vec<Modifier<'a>>,
}

/// A part of the chain that is a marker.
pub struct Modifier<'a> {
    pub effect: Effect,
    /// The chain up to the end of this part, as far as it is on the same line.
    pub span: Range<usize>,
    pub condition: Option<&'a str>,
}

/// One name in a chain.
struct Link<'n, 'a> {
    name: &'n str,
    /// The chain up to here.
    chain: Node<'a>,
    /// The call of the chain up to here, if there is one.
    call: Option<Node<'a>>,
}

impl<'a> Link<'_, 'a> {
    /// This link as the marker that the rules list under `name`.
    fn marker(&self, name: &str) -> Option<Modifier<'a>> {
        let condition = self.call.and_then(|call| arguments(call).next()).map(Node::text);
        let effect = LANGUAGE.effect(name)?;
        let (text, end) = (self.chain.text(), self.chain.span().end);
        let last_line = text.rsplit('\n').next()?.trim_start();
        Some(Modifier { effect, span: end - last_line.len()..end, condition })
    }
}

impl<'a> Callee<'a> {
    /// What `function` is, unless it has nothing to do with tests.
    pub fn read(function: Node<'a>, names: &Names<'a>) -> Option<Self> {
        let (root, members) = chain(function)?;
        let resolved = names.resolve(root.text(), root);
        let mut words = resolved.as_deref().unwrap_or(root.text()).split('.').peekable();
        let origin = words.next_if(|word| [FRAMEWORK, PROJECT, OWN].contains(word));
        // Every link that an alias expands to takes the alias's position in the source.
        let aliased = words.map(|name| Link { name, chain: root, call: None });
        let mut links = aliased.chain(members).peekable();

        let namespace = links.next_if(|link| NAMESPACES.contains(&link.name)).map(|link| link.name);
        // QUnit leaves the name out, as in `QUnit.skip`.
        let first =
            links.next_if(|link| namespace != Some("QUnit") || role_of(link.name).is_some());
        let name = first.as_ref().map_or("test", |link| link.name);
        let is_subtest = namespace == Some("t");
        let known = role_of(name).or((is_subtest && name == "step").then_some(Role::Test));
        let confidence = match origin {
            Some(OWN) => return None,
            _ if known.is_none() || (resolved.is_none() && !is_subtest) => Confidence::Shape,
            Some(PROJECT) => Confidence::Project,
            _ => Confidence::Framework,
        };
        let prefix = first.and_then(|first| first.marker(first.name));
        // A `fit` that the project defines is no marker, but `.skip` on a `test` that it defines
        // is.
        if prefix.is_some() && confidence != Confidence::Framework {
            return None;
        }
        let mut callee = Self {
            role: known.or_else(|| role_from_name(name))?,
            confidence,
            is_imported: origin == Some(FRAMEWORK),
            is_subtest,
            in_deno: namespace == Some("Deno") || name == "step",
            name: name.to_owned(),
            is_curried: false,
            modifiers: prefix.into_iter().collect(),
        };
        links.try_for_each(|link| callee.follow(&link))?;
        Some(callee)
    }

    /// Takes in the next member of the chain. `None` if no framework has it.
    fn follow(&mut self, link: &Link<'_, 'a>) -> Option<()> {
        let is_curried = CURRIED.contains(&link.name);
        // `it.each` is not yet a declaration, and nothing else in a chain is called.
        if is_curried != link.call.is_some() {
            return None;
        }
        self.is_curried |= is_curried;
        if let Some(role) = role_of(link.name) {
            self.role = role;
        } else if let Some(marker) = link.marker(&format!(".{}", link.name)) {
            self.modifiers.push(marker);
        } else if !is_curried && !NEUTRAL.contains(&link.name) {
            return None;
        }
        Some(())
    }

    /// The parts of the chain that are markers.
    pub fn markers(&self) -> impl Iterator<Item = &Modifier<'a>> {
        self.modifiers.iter()
    }

    /// Whether Playwright also calls this inside a test, as it does `test.skip`.
    pub fn may_annotate(&self) -> bool {
        self.role == Role::Test
            && !self.is_curried
            && self.modifiers.len() == 1
            && LANGUAGE.effect(&self.name).is_none()
    }
}

/// Whether this is one of the frameworks' own names for a test or a group.
pub fn is_usual(name: &str) -> bool {
    TESTS.contains(&name) || GROUPS.contains(&name)
}

/// The role of a function with one of the frameworks' own names.
pub fn role_of(name: &str) -> Option<Role> {
    [(TESTS, Role::Test), (GROUPS, Role::Group), (HOOKS, Role::Hook)]
        .into_iter()
        .find_map(|(names, role)| names.contains(&name).then_some(role))
}

/// The role that a project's own name suggests, as `browserTest` and `itOnline` do.
pub fn role_from_name(name: &str) -> Option<Role> {
    let has_word = |lower: &str, capital: &str| {
        let starts = name.trim_start_matches('_').strip_prefix(lower);
        name.ends_with(capital) || starts.is_some_and(|rest| !rest.starts_with(char::is_lowercase))
    };
    if has_word("describe", "Describe") || has_word("suite", "Suite") {
        Some(Role::Group)
    } else {
        (has_word("test", "Test") || has_word("it", "It") || name == "Scenario")
            .then_some(Role::Test)
    }
}

/// The identifier that a chain starts with, and the members after it.
fn chain(function: Node<'_>) -> Option<(Node<'_>, Vec<Link<'_, '_>>)> {
    let mut links = Vec::new();
    let mut call = None;
    let mut node = function;
    for _ in 0..MAX_LINKS {
        node = match node.kind() {
            "identifier" if call.is_none() => {
                links.reverse();
                return Some((node, links));
            }
            "member_expression" | "subscript_expression" => {
                let member = node
                    .field("property")
                    .or_else(|| node.field("index").filter(|index| index.is(&["string"])))?;
                links.push(Link { name: member.unquoted(), chain: node, call: call.take() });
                node.field("object")?
            }
            "call_expression" if call.is_none() => {
                call = Some(node);
                node.field("function")?
            }
            "ternary_expression" => plain_arm(node)?,
            "parenthesized_expression"
            | "non_null_expression"
            | "as_expression"
            | "await_expression" => node.child(0)?,
            _ => return None,
        };
    }
    None
}

/// The arm of `online ? it : it.skip` that runs the test. The other is reported where it stands.
pub fn plain_arm(ternary: Node<'_>) -> Option<Node<'_>> {
    let arms = ternary.children().skip(1);
    arms.min_by_key(|arm| arm.text().len()).filter(|arm| !looks_skipped(arm.text()))
}

fn looks_skipped(text: &str) -> bool {
    let last = text.rfind('.').map_or(text, |dot| &text[dot..]);
    LANGUAGE.effect(last).is_some()
}

/// The arguments of a call; none for any other node.
pub fn arguments(call: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    call.field("arguments")
        .filter(|list| list.is(&["arguments"]))
        .into_iter()
        .flat_map(Node::children)
}

/// The function written out among a call's arguments.
pub fn callback(call: Node<'_>) -> Option<Node<'_>> {
    arguments(call).filter(|argument| argument.is(FUNCTIONS)).last()
}
