//! The tests and findings of one file, in a form that outlives its tree.

use std::collections::HashSet;
use std::ops::Range;
use std::time::Instant;

use gate_base::files::file_name;

use crate::assertions::Assertion;
use crate::language::Language;
use crate::source::{self, Source};
use crate::tree::Node;
use crate::waiver::Waivers;
use crate::walk::{IfEmpty, Role, Scope, Walk, each};
use crate::{Finding, Kind, ScanError};

const MAX_NAME_CHARS: usize = 200;
const MAX_MARKER_BYTES: usize = 200;

/// What a comparison needs to know of one file.
#[derive(Default)]
pub struct Outline {
    /// Its tests and groups, in source order.
    pub declarations: Vec<Declaration>,
    /// Its findings in source order, each with the index of the declaration that it affects.
    pub findings: Vec<(Finding, Option<usize>)>,
    /// Its assertions in source order. Only a comparison looks for them.
    pub assertions: Vec<Assertion>,
    /// The parts that were not parsed, and may hold declarations that are missing here.
    pub folds: Vec<Range<usize>>,
    /// How many syntax errors it has.
    pub errors: usize,
    /// The declarations that are stubs or carry a skip. `None` is the file.
    pub disabled: HashSet<Option<usize>>,
}

/// A test or a group of tests.
pub struct Declaration {
    pub is_test: bool,
    pub if_empty: IfEmpty,
    pub name: String,
    /// The index of the declaration around it.
    pub parent: Option<usize>,
    pub line: usize,
    /// Its bytes in the cleaned text.
    pub span: Range<usize>,
    /// Those of its body, where it has one that could be a stub.
    pub body: Option<Range<usize>>,
    /// The text of each waiver comment in it or above it.
    pub waivers: Vec<String>,
}

impl Outline {
    /// Walks `root`, the tree of `source`.
    pub fn new<'a>(
        language: &'static Language,
        path: &'a str,
        source: &Source<'_>,
        root: Node<'a>,
        deadline: Instant,
    ) -> Result<Self, ScanError> {
        let (walk, markers) = Walk::run(language, path, root, deadline)?;
        let text = &*source.text;
        let lines = source.lines();
        let waivers = Waivers::new(root, text, lines);
        let exempt = source::is_exempt(path, text);
        let scopes: Vec<_> = walk.declarations().filter(|scope| scope.role != Role::Hook).collect();
        let owner = |node: Node<'a>| {
            let id = walk.owner(node)?.node.id();
            scopes.binary_search_by_key(&id, |scope| scope.node.id()).ok()
        };

        let is_error = |node: &Node<'a>| node.has_error() && !node.tokens().any(Node::has_error);
        let mut outline =
            Self { errors: root.subtree().filter(is_error).count(), ..Self::default() };
        // A large change keeps the outlines of all its files, most of which are short.
        outline.declarations.reserve_exact(scopes.len());
        outline.findings.reserve_exact(markers.len());
        each(&scopes, deadline, |scope| {
            // A language may have added a last line break for its grammar.
            let span = scope.node.span().start..scope.node.span().end.min(text.len());
            let line = lines.of(span.start);
            outline.declarations.push(Declaration {
                is_test: scope.role == Role::Test,
                if_empty: scope.if_empty,
                name: one_line(&scope.name),
                parent: scope.node.parent().and_then(owner),
                line,
                waivers: waivers
                    .covering(line..=lines.of(span.end))
                    .map(|waiver| waiver.text)
                    .collect(),
                body: scope.body.map(Node::span),
                span,
            });
        })?;
        each(markers, deadline, |marker| {
            let index = owner(marker.on);
            let declaration = index.map(|index| &outline.declarations[index]);
            let line = lines.of(marker.span.start);
            let written = first_line(text.get(marker.span.clone()).unwrap_or_default());
            let test_line = declaration.filter(|owner| owner.is_test).map(|test| test.line);
            let finding = Finding {
                path: path.to_owned(),
                line,
                span: source.original(&(marker.span.start..marker.span.start + written.len())),
                kind: marker.kind,
                test: declaration.map_or(file_name(path), |owner| &owner.name).to_owned(),
                marker: written.to_owned(),
                blocking: marker.kind.blocks()
                    && !exempt
                    && parses(language, marker.on, index.map(|index| scopes[index])),
                weakens: false,
                rewrite: None,
                waiver: [Some(line), test_line]
                    .into_iter()
                    .flatten()
                    .find_map(|line| waivers.covering(line..=line).next()),
            };
            // Without an `@`, pytest's mark is on one case of a table.
            let is_for_one_case = test_line.is_some() && written.starts_with("pytest.mark.");
            if matches!(marker.kind, Kind::Skip | Kind::Stub) && !is_for_one_case {
                outline.disabled.insert(index);
            }
            outline.findings.push((finding, index));
        })?;
        Ok(outline)
    }

    /// What is reported of a finding on `owner` that no change is known to have emptied. An empty
    /// body may be there for a good reason.
    pub fn as_written(&self, finding: &Finding, owner: Option<usize>) -> Option<Finding> {
        let stub = owner.filter(|_| finding.kind == Kind::Stub);
        match stub.map_or(IfEmpty::Stub, |index| self.declarations[index].if_empty) {
            IfEmpty::Stub => Some(finding.clone()),
            IfEmpty::Note => Some(Finding { blocking: false, ..finding.clone() }),
            IfEmpty::Nothing => None,
        }
    }

    /// Whether every declaration inside `owner` is listed; without one, every one of the file.
    pub fn is_complete(&self, owner: Option<usize>) -> bool {
        let span = owner.map_or(0..usize::MAX, |index| self.declarations[index].span.clone());
        let next = self.folds.partition_point(|fold| fold.start < span.start);
        self.folds.get(next).is_none_or(|fold| fold.start >= span.end)
    }

    /// Whether the byte `at` was not parsed.
    pub fn is_folded(&self, at: usize) -> bool {
        let next = self.folds.partition_point(|fold| fold.end <= at);
        self.folds.get(next).is_some_and(|fold| fold.start <= at)
    }

    /// The kind and owner's name of each finding that is not on one test.
    pub fn group_markers(&self) -> impl Iterator<Item = (Kind, &str)> {
        let is_on_test =
            |owner: Option<usize>| owner.is_some_and(|it| self.declarations[it].is_test);
        let markers = self.findings.iter().filter(move |(_, owner)| !is_on_test(*owner));
        markers.map(|(finding, _)| (finding.kind, &*finding.test))
    }

    /// Whether `owner` is a stub, or a skip on it or around it keeps it from running.
    pub fn is_disabled(&self, owner: Option<usize>) -> bool {
        let groups = owner.into_iter().flat_map(|it| self.around(it)).map(Some);
        groups.chain([owner, None]).any(|it| self.disabled.contains(&it))
    }

    /// The innermost declaration that holds the byte `at`.
    pub fn owner_at(&self, at: usize) -> Option<usize> {
        let last = self.declarations.partition_point(|it| it.span.start <= at).checked_sub(1)?;
        [last]
            .into_iter()
            .chain(self.around(last))
            .find(|&it| self.declarations[it].span.contains(&at))
    }

    /// The declarations around the one at `index`, innermost first.
    pub fn around(&self, index: usize) -> impl Iterator<Item = usize> {
        let parent = |index: &usize| self.declarations[*index].parent;
        std::iter::successors(parent(&index), parent)
    }

    /// The declaration `owner` and those inside it; without one, those of the whole file.
    pub fn inside(&self, owner: Option<usize>) -> impl Iterator<Item = usize> {
        let end = owner.map_or(usize::MAX, |index| self.declarations[index].span.end);
        (owner.unwrap_or(0)..self.declarations.len())
            .take_while(move |&index| self.declarations[index].span.start < end)
    }
}

/// Whether the code at a marker was understood. An error elsewhere in the file does not count,
/// since grammars lag behind their languages.
fn parses(language: &Language, on: Node<'_>, owner: Option<&Scope<'_>>) -> bool {
    if language.extras.rough_grammar && owner.is_some() {
        return true;
    }
    !on.upwards().any(|node| node.kind() == "ERROR")
        && !owner.is_some_and(|scope| scope.role == Role::Test && scope.node.has_error())
}

fn first_line(marker: &str) -> &str {
    let head = &marker[..marker.floor_char_boundary(MAX_MARKER_BYTES)];
    head.lines().next().unwrap_or_default().trim_end()
}

/// A name without the line breaks and indentation that a formatter may change.
fn one_line(name: &str) -> String {
    let words = name.split_whitespace().flat_map(|word| " ".chars().chain(word.chars()));
    words.skip(1).take(MAX_NAME_CHARS).collect()
}
