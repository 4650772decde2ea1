//! Strict JSON text that is edited in place.
//!
//! Every edit is a splice, so all other bytes stay as the user wrote them, and removing what was
//! appended gives the earlier text back.

use std::collections::HashSet;
use std::ops::Range;

use anyhow::{Result, anyhow, bail};
use jsonc_parser::common::Ranged;
use jsonc_parser::{CollectOptions, ParseOptions, ast};
use serde::Serialize;
use serde_json::Number;
use serde_json::ser::{PrettyFormatter, Serializer};

const STRICT: ParseOptions = ParseOptions {
    allow_comments: false,
    allow_loose_object_property_names: false,
    allow_trailing_commas: false,
    allow_missing_commas: false,
    allow_single_quoted_strings: false,
    allow_hexadecimal_numbers: false,
    allow_unary_plus_numbers: false,
    allow_bare_decimal_point_numbers: false,
    allow_non_finite_numbers: false,
    allow_extended_string_escapes: false,
};

const BOM: &str = "\u{feff}";

/// A JSON text and its tree.
#[derive(Clone, Debug)]
pub struct Document {
    pub text: String,
    pub root: Node,
}

/// A value, with its place in the text.
#[derive(Clone, Debug)]
pub struct Node {
    /// Its name in the enclosing object; empty elsewhere.
    pub key: String,
    /// Where it starts, key included. No two nodes share this, so it also serves as an identity.
    pub start: usize,
    pub kind: Kind,
    pub children: Vec<Node>,
    span: Range<usize>,
}

/// The JSON type of a node, with the value of a scalar.
#[derive(Clone, Debug, PartialEq)]
pub enum Kind {
    Object,
    Array,
    String(String),
    /// `None` where the number is too large to hold.
    Number(Option<Number>),
    Bool(bool),
    Null,
}

impl Document {
    /// Parses `text`. A blank one reads as `{}`; an error names the line and column.
    pub fn parse(text: &str) -> Result<Self> {
        let bom = if text.starts_with(BOM) { BOM } else { "" };
        let mended = gate_base::json::mend(text.as_bytes());
        let json = String::from_utf8_lossy(&mended);
        if json.trim_ascii().is_empty() {
            return Self::parse(&format!("{bom}{{}}\n"));
        }
        let parsed = jsonc_parser::parse_to_ast(&json, &CollectOptions::default(), &STRICT)
            .map_err(|e| {
                let cause = e.kind().to_string().to_lowercase();
                anyhow!("line {}, column {}: {cause}", e.line_display(), e.column_display())
            })?;
        // That parser explains mistakes well, but lets through raw line breaks in strings and
        // Unicode spaces between values, which the client does not.
        if let Err(e) = serde_json::from_str::<serde::de::IgnoredAny>(&json) {
            bail!("line {}, column {}: this character is not allowed here", e.line(), e.column());
        }
        let root = parsed.value.ok_or_else(|| anyhow!("line 1, column 1: expected a value"))?;
        Ok(Self { text: text.to_owned(), root: Node::new(root, bom.len()) })
    }

    /// Where `node` is, in words.
    pub fn place(&self, node: &Node) -> String {
        place_after(&self.text[..node.span.start])
    }

    /// This document with `value` added at the end of `container`, under `key` in an object, and
    /// laid out like its neighbours.
    pub fn append(
        &self,
        container: &Node,
        key: Option<&str>,
        value: &impl Serialize,
    ) -> Result<Self> {
        let newline = if self.text.contains("\r\n") { "\r\n" } else { "\n" };
        let mut text = self.text.clone();
        if let Some(last) = container.children.last() {
            let gap = self.gap_before(last);
            let indent = gap.rsplit_once('\n').map(|(_, indent)| format!("{newline}{indent}"));
            let item = self.render(key, value, indent.as_deref())?;
            text.insert_str(last.span.end, &format!(",{}{item}", indent.as_deref().unwrap_or(gap)));
        } else {
            let on_own_line =
                self.gap_before(container).rsplit_once('\n').map(|(_, indent)| indent);
            let inside = match on_own_line.or(self.root.children.is_empty().then_some("")) {
                Some(indent) => {
                    let deeper = format!("{newline}{indent}{}", self.indent_unit());
                    format!("{deeper}{}{newline}{indent}", self.render(key, value, Some(&deeper))?)
                }
                None => self.render(key, value, None)?,
            };
            text.replace_range(container.inside(), &inside);
        }
        Self::parse(&text)
    }

    /// This document without the nodes whose [`Node::start`] is in `unwanted`.
    pub fn without(&self, unwanted: &HashSet<usize>) -> Result<Self> {
        let mut cuts = Vec::new();
        self.root.cuts(unwanted, &mut cuts);
        let mut text = String::new();
        let mut from = 0;
        for cut in cuts {
            text.push_str(&self.text[from..cut.start]);
            from = cut.end;
        }
        text.push_str(&self.text[from..]);
        Self::parse(&text)
    }

    /// One member or element: with `line_break` between its lines, or else on a single line.
    fn render(
        &self,
        key: Option<&str>,
        value: &impl Serialize,
        line_break: Option<&str>,
    ) -> Result<String> {
        let (colon, json) = match line_break {
            Some(line_break) => {
                let mut json = Vec::new();
                let formatter = PrettyFormatter::with_indent(self.indent_unit().as_bytes());
                value.serialize(&mut Serializer::with_formatter(&mut json, formatter))?;
                (": ", String::from_utf8(json)?.replace('\n', line_break))
            }
            None => (":", serde_json::to_string(value)?),
        };
        Ok(match key {
            Some(key) => format!("{}{colon}{json}", serde_json::to_string(key)?),
            None => json,
        })
    }

    fn gap_before(&self, node: &Node) -> &str {
        let before = &self.text[..node.start];
        &before[before.trim_ascii_end().len()..]
    }

    fn indent_unit(&self) -> &str {
        let mut indents =
            self.root.children.iter().filter_map(|n| self.gap_before(n).rsplit_once('\n'));
        indents.next().map_or("  ", |(_, indent)| indent)
    }
}

/// The line and column that follow `text`, in words.
pub fn place_after(text: &str) -> String {
    let last_line = text.rsplit('\n').next().unwrap_or_default().trim_start_matches(BOM);
    format!("line {}, column {}", text.matches('\n').count() + 1, last_line.chars().count() + 1)
}

impl Node {
    fn new(value: ast::Value<'_>, offset: usize) -> Self {
        let span = value.start() + offset..value.end() + offset;
        let member = |member: ast::ObjectProp<'_>| Self {
            start: member.start() + offset,
            key: member.name.into_string(),
            ..Self::new(member.value, offset)
        };
        let (kind, children) = match value {
            ast::Value::Object(object) => {
                (Kind::Object, object.properties.into_iter().map(member).collect())
            }
            ast::Value::Array(array) => {
                (Kind::Array, array.elements.into_iter().map(|e| Self::new(e, offset)).collect())
            }
            ast::Value::StringLit(string) => (Kind::String(string.value.into_owned()), Vec::new()),
            ast::Value::NumberLit(number) => (Kind::Number(number.value.parse().ok()), Vec::new()),
            ast::Value::BooleanLit(boolean) => (Kind::Bool(boolean.value), Vec::new()),
            ast::Value::NullKeyword(_) => (Kind::Null, Vec::new()),
        };
        Self { key: String::new(), start: span.start, kind, children, span }
    }

    /// The member called `key`. Of several, the last counts, as it does for the client.
    pub fn get(&self, key: &str) -> Option<&Self> {
        self.children.iter().rfind(|child| child.key == key)
    }

    /// The node reached by following `keys` down from this one.
    pub fn at(&self, keys: &[&str]) -> Option<&Self> {
        keys.iter().try_fold(self, |node, key| node.get(key))
    }

    /// The members of an object that count, in order.
    pub fn members(&self) -> Vec<&Self> {
        let mut seen = HashSet::new();
        let counts = |child: &&Self| self.kind == Kind::Object && seen.insert(child.key.clone());
        let mut members: Vec<_> = self.children.iter().rev().filter(counts).collect();
        members.reverse();
        members
    }

    /// The elements of an array; none for any other value.
    pub fn elements(&self) -> &[Self] {
        if self.kind == Kind::Array { &self.children } else { &[] }
    }

    /// The value of a string.
    pub fn as_str(&self) -> Option<&str> {
        match &self.kind {
            Kind::String(string) => Some(string),
            _ => None,
        }
    }

    /// The value of a number above zero.
    pub fn as_positive(&self) -> Option<&Number> {
        match &self.kind {
            Kind::Number(Some(number)) if number.as_f64().is_some_and(|n| n > 0.0) => Some(number),
            _ => None,
        }
    }

    fn inside(&self) -> Range<usize> {
        self.span.start + 1..self.span.end - 1
    }

    /// Collects, in order, the ranges that hold unwanted nodes and one comma for each.
    fn cuts(&self, unwanted: &HashSet<usize>, cuts: &mut Vec<Range<usize>>) {
        let Some(first) = self.children.first() else { return };
        let Some(kept) = self.children.iter().position(|child| !unwanted.contains(&child.start))
        else {
            return cuts.push(self.inside());
        };
        let mut previous_end = self.children[kept].start;
        if kept > 0 {
            cuts.push(first.start..previous_end);
        }
        for child in &self.children[kept..] {
            if unwanted.contains(&child.start) {
                cuts.push(previous_end..child.span.end);
            } else {
                child.cuts(unwanted, cuts);
            }
            previous_end = child.span.end;
        }
    }
}
