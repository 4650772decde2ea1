//! What a language module tells the engine.

use crate::Kind;
use crate::names::Names;
use crate::shortcut::{Cues, Structure};
use crate::source::{MAX_BYTES, is_binary};
use crate::tree::Node;
use crate::walk::Walk;

/// One language: tables for the engine, and the little code that reads its syntax tree.
pub struct Language {
    /// As the rule reference shows it.
    pub name: &'static str,
    /// In lower case, without the dot.
    pub extensions: &'static [&'static str],
    /// The grammar for a file with this extension.
    pub grammar: fn(extension: &str) -> tree_sitter::Language,
    /// The shapes of its control flow.
    pub syntax: Syntax,
    /// Its markers. [`Walk::effect`] looks names up here, and the rule reference lists them.
    pub rules: &'static [Rule],
    /// The lines that declare a test hold one of these strings.
    pub test_words: &'static [&'static str],
    /// How to tell, without a parse, which parts of a file may have a finding.
    pub structure: &'static Structure,
    /// Records the names that one node binds. It sees every node before `visit` sees any.
    pub bind: for<'a> fn(Node<'a>, &mut Names<'a>),
    /// Reports the tests and markers at one node. It sees named nodes and comments, parents first.
    pub visit: for<'a> fn(Node<'a>, &mut Walk<'a>),
    /// What only some languages need.
    pub extras: Extras,
}

/// The optional parts of a language.
pub struct Extras {
    /// The grammar stumbles on much valid code, so an error near a test says nothing about it.
    pub rough_grammar: bool,
    /// Rewrites what the grammar does not know into something that it does, byte for byte. Nodes
    /// still show the original text.
    pub preprocess: Option<fn(source: &str) -> String>,
}

impl Extras {
    /// None of them.
    pub const NONE: Self = Self { rough_grammar: false, preprocess: None };
}

/// The node kinds that decide whether code always runs, and whether a body does anything.
pub struct Syntax {
    /// Functions, methods and closures: code that runs only when something calls it.
    pub functions: &'static [&'static str],
    /// Nodes that only group statements.
    pub blocks: &'static [&'static str],
    /// Two-way choices, whose condition may turn out to be a constant.
    pub branches: &'static [Branch],
    /// Other nodes whose contents may not run: cases, handlers and loops.
    pub guards: &'static [&'static str],
    /// Nodes that may hold `&&`, `||`, `and`, `or`, `??` or `?:`, which guard their right side.
    pub logic: &'static [&'static str],
    /// Words that leave a function early.
    pub exits: &'static [&'static str],
    /// Statements that do nothing, by their text (`pass`) or their only child's kind (`string`).
    pub fillers: &'static [&'static str],
}

/// An `if`, `unless`, ternary or preprocessor condition.
pub struct Branch {
    /// The node's kind.
    pub kind: &'static str,
    /// The field that holds the condition. Where the grammar has none, it is the first child.
    pub condition: &'static str,
    /// The value of the condition under which the first arm runs.
    pub runs_when: bool,
}

impl Branch {
    /// Runs its first arm when the `condition` field is true.
    pub const fn when(kind: &'static str) -> Self {
        Self { kind, condition: "condition", runs_when: true }
    }

    /// Runs its first arm when the `condition` field is false.
    pub const fn unless(kind: &'static str) -> Self {
        Self { runs_when: false, ..Self::when(kind) }
    }
}

/// Markers of one framework that have the same effect.
pub struct Rule {
    /// The framework or frameworks, as the rule reference shows them.
    pub framework: &'static str,
    /// What the markers do.
    pub effect: Effect,
    /// The markers. A `*` at the end matches any ending; an exact name wins over such a pattern.
    pub names: &'static [&'static str],
}

impl Rule {
    /// One row of a language's table.
    pub const fn new(
        framework: &'static str,
        effect: Effect,
        names: &'static [&'static str],
    ) -> Self {
        Self { framework, effect, names }
    }
}

/// What a marker does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    /// Gives this kind to whatever it is written on or in.
    Marks(Kind),
    /// Marks a test as skipped when its condition has this value.
    MarksWhen(bool),
    /// Skips the running test once it is reached.
    Skips,
    /// Skips the running test once it is reached, when its condition has this value.
    SkipsWhen(bool),
    /// A form that `visit` knows by its shape. The names are examples for the rule reference.
    Shape(Kind),
}

impl Language {
    /// False only of a source that is sure to have no finding.
    pub fn may_have_findings(&self, source: &str) -> bool {
        // The size limit also bounds the work of the searches.
        source.len() > MAX_BYTES
            || is_binary(source)
            || !Cues::find(source, self.structure).is_empty()
    }

    /// The effect of the marker with this name.
    pub fn effect(&self, name: &str) -> Option<Effect> {
        let find = |matches: &dyn Fn(&str) -> bool| {
            self.rules
                .iter()
                .filter(|rule| !matches!(rule.effect, Effect::Shape(_)))
                .find(|rule| rule.names.iter().any(|known| matches(known)))
                .map(|rule| rule.effect)
        };
        find(&|known| known == name).or_else(|| {
            find(&|known| known.strip_suffix('*').is_some_and(|stem| name.starts_with(stem)))
        })
    }
}
