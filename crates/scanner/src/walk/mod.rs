//! The one walk over a file's tree, and what a language module reports to during it.
//!
//! A module says where the tests and markers are. Which test a marker belongs to, and whether it
//! always takes effect, is decided here once all of them are known.

mod classify;

use std::borrow::Cow;
use std::collections::{BTreeMap, HashMap};
use std::ops::Range;
use std::time::Instant;

use gate_base::files::file_name;

use crate::constant::truth;
use crate::guard::Reach;
use crate::language::{Effect, Language};
use crate::names::Names;
use crate::tree::Node;
use crate::{Kind, ScanError};

/// How many nodes are visited between looks at the clock.
const CLOCK_INTERVAL: usize = 64;

/// What a declaration is to the test runner.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Test,
    Group,
    Hook,
}

/// What a test is reported as if it is empty from the start.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum IfEmpty {
    Stub,
    /// A stub that does not block.
    Note,
    Nothing,
}

/// A test, a group of tests, or code that runs before them.
pub struct Scope<'a> {
    pub role: Role,
    pub node: Node<'a>,
    pub name: String,
    pub body: Option<Node<'a>>,
    pub if_empty: IfEmpty,
}

/// A marker whose kind is decided.
pub struct Marker<'a> {
    pub kind: Kind,
    pub span: Range<usize>,
    /// The node that it is written on or in.
    pub on: Node<'a>,
}

/// The state of the walk over one file.
pub struct Walk<'a> {
    language: &'static Language,
    path: &'a str,
    names: Names<'a>,
    scopes: BTreeMap<usize, Scope<'a>>,
    markers: Vec<Marker<'a>>,
    /// Calls that skip the running test. Each has whether, once reached, it always skips.
    calls: Vec<(Marker<'a>, Reach)>,
    /// For each function, the first word that leaves it early.
    first_exits: HashMap<Option<usize>, Node<'a>>,
}

/// What language modules use.
impl<'a> Walk<'a> {
    /// The last part of the path.
    pub fn file_name(&self) -> &'a str {
        file_name(self.path)
    }

    /// Whether the path speaks of tests. This only decides forms that are ambiguous: no file is
    /// passed over for its name.
    pub fn in_test_file(&self) -> bool {
        gate_base::file_kind::mentions_tests(self.path)
    }

    /// The names that the file binds.
    pub fn names(&self) -> &Names<'a> {
        &self.names
    }

    /// See [`Names::resolve`].
    pub fn resolve<'n>(&self, dotted: &'n str, at: Node<'a>) -> Option<Cow<'n, str>> {
        self.names.resolve(dotted, at)
    }

    /// The effect that the language's rules give to this name.
    pub fn effect(&self, name: &str) -> Option<Effect> {
        self.language.effect(name)
    }

    /// Declares a test. Its `body` is checked for being a stub, so pass none where an empty body
    /// is legitimate.
    pub fn test(&mut self, node: Node<'a>, name: impl Into<String>, body: Option<Node<'a>>) {
        self.declare(Role::Test, node, name.into(), body);
    }

    /// Says that there may be a good reason for the test at `node` to be empty. It then blocks
    /// only when a change has emptied it.
    pub fn allow_empty(&mut self, node: Node<'a>, if_empty: IfEmpty) {
        self.scopes.entry(node.id()).and_modify(|scope| scope.if_empty = if_empty);
    }

    /// Declares a class, suite or module of tests.
    pub fn group(&mut self, node: Node<'a>, name: impl Into<String>) {
        self.declare(Role::Group, node, name.into(), None);
    }

    /// Declares set-up code, in which a skip disables every test of the group around it.
    pub fn hook(&mut self, node: Node<'a>) {
        self.declare(Role::Hook, node, String::new(), None);
    }

    /// The declarations so far that are `node` or lie around it, innermost first.
    pub fn scopes(&self, node: Node<'a>) -> impl Iterator<Item = &Scope<'a>> {
        node.upwards().filter_map(|node| self.scopes.get(&node.id()))
    }

    /// Reports `marker` (a node or a range of bytes), which affects the innermost test or group
    /// at or around `on`. A skip or focus that is declared only under a condition is conditional.
    pub fn mark(&mut self, kind: Kind, marker: impl Into<Range<usize>>, on: Node<'a>) {
        self.markers.push(Marker { kind, span: marker.into(), on });
    }

    /// Reports a marker by its effect. For the effects that act once reached, `on` is the call.
    /// Without a `condition`, an effect that takes one is conditional.
    pub fn apply(
        &mut self,
        effect: Effect,
        marker: impl Into<Range<usize>>,
        on: Node<'a>,
        condition: Option<&str>,
    ) {
        let reach = |wanted| Reach::when(condition.and_then(truth), wanted);
        let marker = Marker { kind: Kind::Skip, span: marker.into(), on };
        match effect {
            Effect::Marks(kind) | Effect::Shape(kind) => {
                self.markers.push(Marker { kind, ..marker })
            }
            Effect::MarksWhen(wanted) => self.markers.extend(marker.reached(reach(wanted))),
            Effect::Skips => self.calls.push((marker, Reach::Always)),
            Effect::SkipsWhen(wanted) => self.calls.push((marker, reach(wanted))),
        }
    }
}

impl<'a> Walk<'a> {
    /// Walks the tree under `root`, and returns the walk with the markers that take effect.
    pub fn run(
        language: &'static Language,
        path: &'a str,
        root: Node<'a>,
        deadline: Instant,
    ) -> Result<(Self, Vec<Marker<'a>>), ScanError> {
        let mut walk = Self {
            language,
            path,
            names: Names::default(),
            scopes: BTreeMap::new(),
            markers: Vec::new(),
            calls: Vec::new(),
            first_exits: HashMap::new(),
        };
        each(root.subtree(), deadline, |node| {
            if node.is_code() {
                (language.bind)(node, &mut walk.names);
            }
        })?;
        each(root.subtree(), deadline, |node| {
            if node.is_code() || node.is_comment() {
                (language.visit)(node, &mut walk);
            }
            if node.is_leaf() && language.syntax.exits.contains(&node.text()) {
                let function = walk.function_around(node).map(Node::id);
                walk.first_exits.entry(function).or_insert(node);
            }
        })?;
        let markers = walk.classify(deadline)?;
        Ok((walk, markers))
    }

    /// Every declaration, in source order.
    pub fn declarations(&self) -> impl Iterator<Item = &Scope<'a>> {
        self.scopes.values()
    }

    /// The test or group that a marker on `node` affects.
    pub fn owner(&self, node: Node<'a>) -> Option<&Scope<'a>> {
        self.scopes(node).find(|scope| scope.role != Role::Hook)
    }

    fn declare(&mut self, role: Role, node: Node<'a>, name: String, body: Option<Node<'a>>) {
        self.scopes.insert(node.id(), Scope { role, node, name, body, if_empty: IfEmpty::Stub });
    }

    fn function_around(&self, node: Node<'a>) -> Option<Node<'a>> {
        node.ancestors().find(|&node| self.starts_run(node))
    }

    fn starts_run(&self, node: Node<'a>) -> bool {
        node.is(self.language.syntax.functions) || self.scopes.contains_key(&node.id())
    }
}

impl Marker<'_> {
    /// This skip as it is reported: unchanged if it always runs, conditional if it may, and dropped
    /// if it never does.
    fn reached(self, reach: Reach) -> Option<Self> {
        match reach {
            Reach::Always => Some(self),
            Reach::Sometimes => Some(Self { kind: Kind::Conditional, ..self }),
            Reach::Never => None,
        }
    }
}

/// Calls `action` on each item, unless time runs out.
pub fn each<T>(
    items: impl IntoIterator<Item = T>,
    deadline: Instant,
    mut action: impl FnMut(T),
) -> Result<(), ScanError> {
    for (count, item) in (1..).zip(items) {
        if count % CLOCK_INTERVAL == 0 && Instant::now() >= deadline {
            return Err(ScanError::TimedOut);
        }
        action(item);
    }
    Ok(())
}
