//! Decides each marker's kind once all tests are known, and finds the stubs.

use std::collections::HashSet;
use std::time::Instant;

use gate_base::sort;

use super::{Marker, Role, Walk, each};
use crate::guard::Reach;
use crate::tree::Node;
use crate::{Kind, ScanError, stub};

impl<'a> Walk<'a> {
    /// The markers that take effect, in source order.
    pub(super) fn classify(&mut self, deadline: Instant) -> Result<Vec<Marker<'a>>, ScanError> {
        let (markers, calls) = (std::mem::take(&mut self.markers), std::mem::take(&mut self.calls));
        let syntax = &self.language.syntax;
        let mut classified = Vec::new();
        // The body of a test that never runs is often left empty, which is no second finding.
        let skipped: HashSet<usize> = markers
            .iter()
            .filter(|marker| marker.kind == Kind::Skip)
            .filter_map(|marker| Some(self.owner(marker.on)?.node.id()))
            .collect();
        each(markers, deadline, |marker| {
            let is_fallback = marker.kind.blocks() && self.is_fallback(marker.on, &skipped);
            classified.push(if is_fallback {
                Marker { kind: Kind::Conditional, ..marker }
            } else {
                marker
            });
        })?;
        each(calls, deadline, |(marker, reach)| {
            let reach = reach.min(self.reach_of_call(marker.on, &skipped));
            classified.extend(marker.reached(reach));
        })?;
        each(self.scopes.values(), deadline, |scope| {
            if let Some(body) = scope.body.filter(|_| !scope.node.has_error())
                && let Some(marker) = stub::find_stub(body, syntax)
                && !scope.node.upwards().any(|node| skipped.contains(&node.id()))
            {
                classified.push(Marker { kind: Kind::Stub, span: marker.span(), on: scope.node });
            }
        })?;
        sort::by_key(&mut classified, |marker| (marker.span.start, marker.kind));
        classified.dedup_by_key(|marker| (marker.span.start, marker.kind));
        Ok(classified)
    }

    /// Whether `node` is declared only under a condition, in place of tests that run. Dead code is
    /// no fallback: its tests do not run either.
    fn is_fallback(&self, node: Node<'a>, skipped: &HashSet<usize>) -> bool {
        let syntax = &self.language.syntax;
        if syntax.reach(node, |node| self.starts_run(node)) != Reach::Sometimes {
            return false;
        }
        let block = node.ancestors().find(|parent| parent.is(syntax.blocks));
        let Some((block, own)) =
            block.zip(self.owner(node)).filter(|(block, own)| block.contains(own.node))
        else {
            return true;
        };
        // If enabled tests share the branch, the condition is not the reason for the marker.
        let runs = |other: Node<'a>| {
            let is_declared =
                self.scopes.get(&other.id()).is_some_and(|scope| scope.role != Role::Hook);
            is_declared && other != own.node && !skipped.contains(&other.id())
        };
        let shares_branch = block
            .children()
            .any(|statement| runs(statement) || statement.child(0).is_some_and(runs));
        // Nor is it if the test has a real body and no other branch could declare it again.
        let is_only_copy = block.parent().is_some_and(|parent| syntax.has_one_arm(parent))
            && !block.children().any(|statement| {
                syntax.exits.iter().any(|exit| statement.text().starts_with(exit))
            })
            && skipped.contains(&own.node.id())
            && own.body.is_some_and(|body| stub::find_stub(body, syntax).is_none());
        !shares_branch && !is_only_copy
    }

    /// Whether a call runs whenever the test, hook or file around it does.
    fn reach_of_call(&self, call: Node<'a>, skipped: &HashSet<usize>) -> Reach {
        let syntax = &self.language.syntax;
        let scope = call.parent().and_then(|parent| self.scopes(parent).next());
        let within = |node: &Node<'a>| scope.is_none_or(|scope| scope.node.contains(*node));
        let functions =
            call.ancestors().take_while(within).filter(|node| node.is(syntax.functions));
        // A test or hook has one function as its body. A function nested in that may never be
        // called.
        let in_helper =
            functions.count() > usize::from(scope.is_some_and(|scope| scope.role != Role::Group));
        let first_exit = self.first_exits.get(&self.function_around(call).map(Node::id));
        let may_have_left = first_exit.is_some_and(|exit| {
            exit.id() < call.id()
                && exit.parent().is_some_and(|statement| !statement.contains(call))
        });
        // A loop that declares a test for each row of a table is not a condition.
        let is_chosen =
            |node: Node<'a>| node.ancestors().any(|outer| syntax.branch(outer).is_some());
        let is_fallback = scope
            .is_some_and(|scope| is_chosen(scope.node) && self.is_fallback(scope.node, skipped));
        let reach = syntax.reach(call, |node| self.starts_run(node));
        if in_helper || may_have_left || is_fallback { reach.min(Reach::Sometimes) } else { reach }
    }
}
