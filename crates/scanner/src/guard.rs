//! Tells code that always runs from code that runs under a condition.

use crate::constant::truth;
use crate::language::{Branch, Syntax};
use crate::tree::Node;

const SHORT_CIRCUITS: &[&str] = &["&&", "||", "and", "or", "??", "?:"];

/// How surely a node runs, in rising order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reach {
    Never,
    Sometimes,
    Always,
}

impl Reach {
    /// The reach of code that runs when a condition with this constant `value` equals `wanted`.
    pub fn when(value: Option<bool>, wanted: bool) -> Self {
        match value {
            None => Self::Sometimes,
            Some(value) if value == wanted => Self::Always,
            Some(_) => Self::Never,
        }
    }
}

impl Syntax {
    /// Whether `node` is reached once the ancestor for which `is_start` holds has begun to run.
    pub fn reach<'a>(&self, node: Node<'a>, is_start: impl Fn(Node<'a>) -> bool) -> Reach {
        node.upwards()
            .zip(node.ancestors())
            .take_while(|&(_, parent)| !is_start(parent))
            .map(|(child, parent)| self.step(parent, child))
            .min()
            .unwrap_or(Reach::Always)
    }

    /// The branch that `node` is, with its condition.
    pub fn branch<'a>(&self, node: Node<'a>) -> Option<(&Branch, Node<'a>)> {
        let branch = self.branches.iter().find(|branch| node.is(&[branch.kind]))?;
        Some((branch, node.field(branch.condition).or_else(|| node.child(0))?))
    }

    /// Whether `node` is a branch without an `else`.
    pub fn has_one_arm(&self, node: Node<'_>) -> bool {
        self.branch(node).is_some()
            && node.tokens().last().is_some_and(|last| !is_other_arm(node, last))
    }

    fn step(&self, parent: Node<'_>, child: Node<'_>) -> Reach {
        if let Some((branch, condition)) = self.branch(parent) {
            if child == condition {
                return Reach::Always;
            }
            return Reach::when(
                truth(condition.text()),
                branch.runs_when != is_other_arm(parent, child),
            );
        }
        if parent.is(self.logic) {
            return short_circuit(parent, child);
        }
        if parent.is(self.guards) { Reach::Sometimes } else { Reach::Always }
    }
}

/// Whether `child` is in the `else` part of the branch `parent`.
fn is_other_arm(parent: Node<'_>, child: Node<'_>) -> bool {
    let is_else =
        |node: Node<'_>| ["else", "elif", "elsif"].iter().any(|word| node.kind().contains(word));
    child.field_name() == Some("alternative")
        || parent.tokens().skip(1).take_while(|token| token.id() <= child.id()).any(is_else)
}

fn short_circuit(parent: Node<'_>, child: Node<'_>) -> Reach {
    let operator = parent
        .tokens()
        .take_while(|&token| token != child)
        .find(|token| token.is_leaf() && SHORT_CIRCUITS.contains(&token.text()));
    match (operator, parent.child(0)) {
        (Some(operator), Some(left)) => {
            Reach::when(truth(left.text()), matches!(operator.text(), "&&" | "and"))
        }
        _ => Reach::Always,
    }
}
