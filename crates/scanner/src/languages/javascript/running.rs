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
    let scope = walk.scopes(call).next()?;
    let is_running = scope.role != Role::Group;
    let body = callback(scope.node).or_else(|| arguments(scope.node).find_map(callback));
    let is_passed =
        |name: Node<'a>| is_running && body.is_some_and(|body| has_parameter(body, name.text()));
    let first = arguments(call).next();
    // A test's `skip` takes a string. With a number, this is the `skip` of a cursor or a query.
    let skips = match first {
        Some(first) if first.is(&["number"]) => None,
        Some(first) if !first.is(STRINGS) => Some(SkipsWhen(true)),
        _ => Some(Skips),
    };
    let effect = match (function.field("object"), method) {
        (None, "pending") if !walk.names().binds(method) => {
            skips.filter(|&effect| effect == Skips)?
        }
        (None, "skip") if is_passed(function) => skips?,
        (Some(object), "skip")
            if object.is(&["this"]) && is_running && owner_of_this(call) == body =>
        {
            skips?
        }
        (Some(object), "skip") if asserts_on(object).is_some_and(is_passed) => Skips,
        (Some(object), "skip" | "todo" | "fixme")
            if is_passed(object) || object.text().ends_with(".info()") =>
        {
            skips?
        }
        (Some(object), "runOnly") if is_passed(object) && first?.text() == "true" => Marks(Focus),
        (Some(object), _) if object.text() == "cy" => walk.effect(&format!("cy.{method}"))?,
        _ => return None,
    };
    walk.apply(
        if is_running { effect } else { declared(effect) },
        function,
        call,
        first.map(Node::text),
    );
    Some(())
}

fn has_parameter(function: Node<'_>, name: &str) -> bool {
    let parameters = function.field("parameters").or_else(|| function.field("parameter"));
    parameters.is_some_and(|list| bound_by(list).any(|bound| bound.text() == name))
}

/// The `t` of an assertion such as `t.is`.
fn asserts_on(member: Node<'_>) -> Option<Node<'_>> {
    member
        .field("property")
        .filter(|name| ASSERTIONS.contains(&name.text()))
        .and(member.field("object"))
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
