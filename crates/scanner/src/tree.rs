//! A flat copy of a tree-sitter tree, made in one pass of a cursor.
//!
//! Rules look at parents and siblings all the time, and tree-sitter finds those by searching down
//! from the root. Here each is one index away, and a subtree is a run of neighbours, so nothing
//! has to recurse.

use std::fmt;
use std::num::NonZero;
use std::ops::Range;

use crate::ScanError;
use crate::shortcut::Cuts;

/// Rules walk up from a node, so depth multiplies their cost.
pub const MAX_DEPTH: usize = 2000;

/// The nodes of one file, in source order with parents first.
pub struct Tree<'a> {
    source: &'a str,
    entries: Vec<NodeData>,
    /// The names of the kinds and of the fields that occur, by their slots.
    kinds: Vec<&'a str>,
    fields: Vec<&'a str>,
}

/// Kept small, since a large file has a million of them. Its size limit keeps places within 32 bits.
struct NodeData {
    kind: u16,
    /// Zero for none.
    field: u16,
    span: Range<u32>,
    parent: u32,
    /// Zero for none, since the root is nobody's sibling.
    previous: u32,
    /// The index just past this node's last descendant.
    end: u32,
    named: bool,
    is_comment: bool,
    is_last: bool,
    has_error: bool,
}

impl<'a> Tree<'a> {
    /// Copies `parsed`, which is the tree of `source` without its `folds`.
    pub fn new(
        parsed: &'a tree_sitter::Tree,
        source: &'a str,
        folds: &[Range<usize>],
    ) -> Result<Self, ScanError> {
        let mut cuts = Cuts::new(folds);
        let mut entries = Vec::with_capacity(parsed.root_node().descendant_count());
        let mut cursor = parsed.walk();
        let mut open: Vec<u32> = Vec::new();
        let mut previous = 0;
        let (mut kinds, mut fields) = (Vec::new(), Vec::new());
        loop {
            let node = cursor.node();
            let mut index = entries.len() as u32;
            // Errors have the highest ids, which wrap round to the lowest here.
            let kind = node.kind_id().wrapping_add(2);
            let field = cursor.field_id().map_or(0, NonZero::get);
            let (named, span) = (node.is_named(), cuts.original(node.byte_range()));
            let name = cached(&mut kinds, kind, || node.kind());
            if field > 0 {
                cached(&mut fields, field, || cursor.field_name().unwrap_or_default());
            }
            entries.push(NodeData {
                kind,
                field,
                span: span.start as u32..span.end as u32,
                parent: open.last().copied().unwrap_or(0),
                previous,
                end: index + 1,
                named,
                is_comment: named && name.ends_with("comment"),
                is_last: false,
                has_error: node.has_error(),
            });
            if cursor.goto_first_child() {
                if open.len() == MAX_DEPTH {
                    return Err(ScanError::TooDeep);
                }
                open.push(index);
                previous = 0;
                continue;
            }
            while !cursor.goto_next_sibling() {
                entries[index as usize].is_last = true;
                let Some(parent) = open.pop() else {
                    // The root stands for all of the file, whatever the parser was not shown.
                    entries[0].span = 0..source.len() as u32;
                    return Ok(Self { source, entries, kinds, fields });
                };
                cursor.goto_parent();
                entries[parent as usize].end = entries.len() as u32;
                index = parent;
            }
            previous = index;
        }
    }

    /// The node for the whole file.
    pub fn root(&'a self) -> Node<'a> {
        Node { tree: self, index: 0 }
    }
}

/// tree-sitter measures and validates a name each time that it is asked for one.
fn cached<'a>(names: &mut Vec<&'a str>, slot: u16, find: impl FnOnce() -> &'a str) -> &'a str {
    let slot = usize::from(slot);
    if names.len() <= slot {
        names.resize(slot + 1, "");
    }
    if names[slot].is_empty() {
        names[slot] = find();
    }
    names[slot]
}

/// One node. Unless a method says otherwise, it passes over punctuation, keywords and comments.
#[derive(Clone, Copy)]
pub struct Node<'a> {
    tree: &'a Tree<'a>,
    index: u32,
}

impl<'a> Node<'a> {
    fn entry(self) -> &'a NodeData {
        &self.tree.entries[self.index as usize]
    }

    fn at(self, index: u32) -> Self {
        Self { index, ..self }
    }

    /// Unique in the file, and rising in source order.
    pub fn id(self) -> usize {
        self.index as usize
    }

    /// The grammar's name for this node.
    pub fn kind(self) -> &'a str {
        self.tree.kinds[usize::from(self.entry().kind)]
    }

    /// Whether the kind is one of `kinds`.
    pub fn is(self, kinds: &[&str]) -> bool {
        self.entry().named && kinds.contains(&self.kind())
    }

    /// The node's bytes in the source.
    pub fn span(self) -> Range<usize> {
        let span = &self.entry().span;
        span.start as usize..span.end as usize
    }

    /// The bytes from the start of this node to the end of `last`.
    pub fn through(self, last: Self) -> Range<usize> {
        self.span().start..last.span().end
    }

    /// The node's source text.
    pub fn text(self) -> &'a str {
        self.tree.source.get(self.span()).unwrap_or_default()
    }

    /// The text of a string literal without its quotes; any other text as it is.
    pub fn unquoted(self) -> &'a str {
        let text = self.text();
        match text.chars().next() {
            Some(quote @ ('"' | '\'' | '`')) => text.trim_matches(quote),
            _ => text,
        }
    }

    /// Whether this is a comment.
    pub fn is_comment(self) -> bool {
        self.entry().is_comment
    }

    /// Whether this is a named node other than a comment.
    pub fn is_code(self) -> bool {
        self.entry().named && !self.is_comment()
    }

    /// Whether the node has no children of any sort.
    pub fn is_leaf(self) -> bool {
        self.entry().end == self.index + 1
    }

    /// Whether the node is, or holds, something that did not parse.
    pub fn has_error(self) -> bool {
        self.entry().has_error
    }

    /// Whether `other` is this node or lies inside it.
    pub fn contains(self, other: Self) -> bool {
        (self.index..self.entry().end).contains(&other.index)
    }

    /// The name of the field that this node fills in its parent.
    pub fn field_name(self) -> Option<&'a str> {
        let field = usize::from(self.entry().field);
        (field > 0).then(|| self.tree.fields[field])
    }

    /// The node around this one.
    pub fn parent(self) -> Option<Self> {
        (self.index > 0).then(|| self.at(self.entry().parent))
    }

    /// The nodes around this one, innermost first.
    pub fn ancestors(self) -> Nodes<'a> {
        Nodes { next: self.parent(), step: Self::parent }
    }

    /// This node, then its ancestors.
    pub fn upwards(self) -> Nodes<'a> {
        Nodes { next: Some(self), step: Self::parent }
    }

    /// The children, with punctuation, keywords and comments.
    pub fn tokens(self) -> Nodes<'a> {
        Nodes { next: (!self.is_leaf()).then(|| self.at(self.index + 1)), step: Self::next_token }
    }

    /// The children.
    pub fn children(self) -> Nodes<'a> {
        Nodes { next: self.tokens().find(|child| child.is_code()), step: Self::next_sibling }
    }

    /// The child at `position`, counted from 0.
    pub fn child(self, position: usize) -> Option<Self> {
        self.children().nth(position)
    }

    /// The first child of this kind.
    pub fn child_of_kind(self, kind: &str) -> Option<Self> {
        self.children().find(|child| child.kind() == kind)
    }

    /// The first child, keyword or operator that fills this field.
    pub fn field(self, name: &str) -> Option<Self> {
        self.tokens().find(|child| child.field_name() == Some(name))
    }

    /// Whether one of the children is this keyword or operator.
    pub fn has_token(self, token: &str) -> bool {
        self.tokens().any(|child| child.kind() == token)
    }

    /// The siblings before this node, nearest first.
    pub fn earlier_siblings(self) -> Nodes<'a> {
        Nodes { next: self.previous_sibling(), step: Self::previous_sibling }
    }

    /// The siblings after this node, nearest first.
    pub fn later_siblings(self) -> Nodes<'a> {
        Nodes { next: self.next_sibling(), step: Self::next_sibling }
    }

    fn next_token(self) -> Option<Self> {
        (!self.entry().is_last).then(|| self.at(self.entry().end))
    }

    fn next_sibling(self) -> Option<Self> {
        Nodes { next: self.next_token(), step: Self::next_token }.find(|node| node.is_code())
    }

    fn previous_sibling(self) -> Option<Self> {
        let step = |node: Self| Some(node.at(node.entry().previous)).filter(|it| it.index > 0);
        Nodes { next: step(self), step }.find(|node| node.is_code())
    }

    /// This node and all inside it in source order, with punctuation, keywords and comments.
    pub fn subtree(self) -> impl Iterator<Item = Self> {
        (self.index..self.entry().end).map(move |index| self.at(index))
    }
}

/// Nodes that each lead to the next. Rules walk the tree in hundreds of places, and one plain type
/// for all of them compiles faster than a chain of adapters at each.
#[derive(Clone)]
pub struct Nodes<'a> {
    next: Option<Node<'a>>,
    step: fn(Node<'a>) -> Option<Node<'a>>,
}

impl<'a> Iterator for Nodes<'a> {
    type Item = Node<'a>;

    fn next(&mut self) -> Option<Node<'a>> {
        let node = self.next?;
        self.next = (self.step)(node);
        Some(node)
    }
}

impl PartialEq for Node<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.index == other.index
    }
}

impl From<Node<'_>> for Range<usize> {
    fn from(node: Node<'_>) -> Self {
        node.span()
    }
}

/// An indented listing of the subtree, for whoever writes a rule.
impl fmt::Debug for Node<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.has_error() {
            writeln!(f, "with syntax errors:")?;
        }
        for node in self.subtree().filter(|node| node.entry().named) {
            write!(f, "{:1$}", "", 2 * node.ancestors().count())?;
            if let Some(field) = node.field_name() {
                write!(f, "{field}: ")?;
            }
            let text = if node.is_leaf() { node.text() } else { "" };
            writeln!(f, "{} {text}", node.kind())?;
        }
        Ok(())
    }
}
