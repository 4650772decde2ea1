//! Calls by which a test that is already running skips itself.

use super::bindings::bound_by;
use super::callee::{Callee, arguments, callback};
use super::{FUNCTIONS, STRINGS};
use crate::Kind::{Conditional, Focus, Skip};
use crate::language::Effect::{self, Marks, MarksWhen, Skips, SkipsWhen};
use crate::tree::Node;
use crate::walk::{Role, Walk};

/// AVA's assertions, each of which has a `.skip`.
pub const ASSERTIONS: &[&str] = &[
    "is",
    "not",
    "true",
    "false",
    "truthy",
    "falsy",
    "deepEqual",
    "notDeepEqual",
    "like",
    "throws",
    "throwsAsync",
    "notThrows",
    "notThrowsAsync",
    "regex",
    "notRegex",
    "snapshot",
    "assert",
];

/// Reports `this.skip()`, `pending()`, or a call on what the framework passed to the test.
pub fn context_call<'a>(call: Node<'a>, function: Node<'a>, walk: &mut Walk<'a>) -> Option<()> {
    let method = function.field("property").unwrap_or(function).text();
    if !matches!(method, "skip" | "todo" | "fixme" | "pending" | "runOnly" | "skipOn" | "onlyOn") {
        return None;
    }
    let first = arguments(call).next();
    let on_assertion =
        function.field("object").is_some_and(|object| object.is(&["member_expression"]));
    if !on_assertion && first.is_some_and(|first| first.is(&["number"])) {
        return None;
    }
    let scope = walk.scopes(call).next()?;
    let test_function = callback(scope.node).or_else(|| arguments(scope.node).find_map(callback));
    let is_passed = |name: Node<'a>| {
        let parameters =
            test_function.and_then(|f| f.field("parameters").or_else(|| f.field("parameter")));
        scope.role != Role::Group
            && parameters
                .is_some_and(|list| bound_by(list).any(|bound| bound.text() == name.text()))
    };
    let is_context = match function.field("object") {
        None if method == "pending" => {
            walk.resolve(method, call).is_some_and(|name| name == method)
                && first.is_none_or(|why| why.is(STRINGS))
        }
        None => method == "skip" && is_passed(function),
        Some(object) => match object.kind() {
            "this" => {
                method == "skip"
                    && owner_of_this(call) == test_function
                    && scope.role != Role::Group
            }
            "identifier" if object.text() == "cy" => {
                walk.apply(walk.effect(&format!("cy.{method}"))?, function, call, None);
                return Some(());
            }
            "identifier" => is_passed(object) && !matches!(method, "pending" | "skipOn" | "onlyOn"),
            "call_expression" => {
                object.text().ends_with(".info()") && matches!(method, "skip" | "fixme")
            }
            "member_expression"
                if method == "skip" && ASSERTIONS.contains(&object.field("property")?.text()) =>
            {
                object.field("object").filter(|&receiver| is_passed(receiver))?;
                walk.apply(Skips, function, call, None);
                return Some(());
            }
            _ => false,
        },
    };
    if !is_context {
        return None;
    }
    let in_group = scope.role == Role::Group;
    let (effect, condition) = match first {
        _ if method == "runOnly" => {
            (Marks(first.filter(|on| on.text() == "true").map(|_| Focus)?), None)
        }
        Some(first) if !first.is(STRINGS) => (SkipsWhen(true), Some(first.text())),
        _ => (Skips, None),
    };
    walk.apply(if in_group { declared(effect) } else { effect }, function, call, condition);
    Some(())
}

/// Reports Playwright's `test.skip()`, `test.fixme(condition)` and `test.fail()`, which apply to
/// the test, group or file that they stand in.
pub fn annotation<'a>(call: Node<'a>, callee: &Callee<'a>, walk: &mut Walk<'a>) -> Option<()> {
    let modifier = callee.markers().next().filter(|_| callee.may_annotate())?;
    let first = arguments(call).next();
    let effect = match (modifier.effect, first) {
        (Marks(Focus), _) => return None,
        (_, Some(first)) if first.is(&["number"]) => return None,
        (Marks(Skip), Some(first)) if first.is(FUNCTIONS) => Marks(Conditional),
        (Marks(Skip), Some(_)) => SkipsWhen(true),
        (Marks(Skip), None) => Skips,
        (effect, _) => effect,
    };
    let function = call.ancestors().find(|node| node.is(FUNCTIONS));
    let in_group = walk
        .scopes(call)
        .next()
        .is_some_and(|scope| scope.role == Role::Group && callback(scope.node) == function);
    walk.apply(
        if in_group { declared(effect) } else { effect },
        modifier.span.clone(),
        call,
        first.map(Node::text),
    );
    Some(())
}

/// The effect of the same call in a group's body, which runs while tests are being declared.
fn declared(effect: Effect) -> Effect {
    match effect {
        Skips => Marks(Skip),
        SkipsWhen(value) => MarksWhen(value),
        other => other,
    }
}

/// The function whose `this` is meant at `node`.
fn owner_of_this(node: Node<'_>) -> Option<Node<'_>> {
    node.ancestors().find(|node| node.is(FUNCTIONS) && !node.is(&["arrow_function"]))
}
