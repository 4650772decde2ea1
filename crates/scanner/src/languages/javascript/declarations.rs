//! Calls that declare a test or a group, and the markers in their names and options.

use super::callee::{Callee, Confidence, arguments, callback};
use super::{FUNCTIONS, STRINGS};
use crate::Kind::{Conditional, Focus, Skip, Xfail};
use crate::constant::truth;
use crate::language::Effect::{Marks, MarksWhen};
use crate::prefilter;
use crate::tree::Node;
use crate::walk::{Role, Walk};

/// Whether a call declares a test or group. Playwright uses the same names to annotate one.
pub fn declares<'a>(call: Node<'a>, callee: &Callee<'a>, walk: &Walk<'a>) -> bool {
    let Some(first) = arguments(call).next() else { return false };
    let has_title = first.is(STRINGS) || (first.is(&["binary_expression"]) && first.has_token("+"));
    let takes_function = arguments(call).skip(1).any(|argument| {
        argument.is(FUNCTIONS) || arguments(argument).any(|inner| inner.is(FUNCTIONS))
    });
    let is_marked = callee.markers().next().is_some();
    if callee.confidence == Confidence::Shape {
        // A project's wrapper, as in `testQuery.skip(input, expected)`, builds the title and the
        // function itself, so its arguments may be anything.
        let is_made_up = is_marked && first.is(&["object"]) && stands_in_group(call, walk);
        return is_made_up || (has_title && takes_function && (is_marked || !in_test(call, walk)));
    }
    let is_nameless = first.is(FUNCTIONS) && arguments(call).nth(1).is_none();
    let is_description = first.is(&["object"]) && callee.in_deno;
    let may_annotate = callee.role == Role::Test && callee.may_annotate();
    if takes_function || is_description {
        true
    } else if is_nameless {
        // The function in `test.skip(({ browser }) => ...)` is a condition, and returns a value.
        let is_procedure = |body: Node<'_>| {
            body.is(&["statement_block"]) && !prefilter::any_word(body.text(), &["return"])
        };
        !may_annotate || first.field("body").is_some_and(is_procedure)
    } else if in_test(call, walk) {
        has_title && is_marked && !may_annotate
    } else if is_marked {
        // A project's own `context` or `suite` may have a `skip` for other purposes.
        (callee.confidence == Confidence::Framework || walk.in_test_file())
            && (has_title || !(may_annotate || first.is(&["number"])))
    } else {
        // `t('Save')` is a translation.
        has_title && callee.role == Role::Test && !callee.is_subtest
    }
}

/// Whether a test hands this declaration to something else, as the tests of a framework do.
pub fn is_input<'a>(call: Node<'a>, callee: &Callee<'a>, walk: &Walk<'a>) -> bool {
    let function = call.ancestors().find(|node| node.is(FUNCTIONS));
    let is_direct = walk.scopes(call).next().is_some_and(|scope| callback(scope.node) == function);
    in_test(call, walk) && !is_direct && !callee.is_subtest && declares(call, callee, walk)
}

/// Whether `call` is one of the statements of a group.
fn stands_in_group<'a>(call: Node<'a>, walk: &Walk<'a>) -> bool {
    let statement = call.parent().filter(|parent| parent.is(&["expression_statement"]));
    let function = statement.and_then(|statement| statement.ancestors().nth(1));
    walk.scopes(call).next().is_some_and(|scope| {
        scope.role == Role::Group && function.is_some() && callback(scope.node) == function
    })
}

fn in_test<'a>(node: Node<'a>, walk: &Walk<'a>) -> bool {
    walk.scopes(node).any(|scope| scope.role == Role::Test)
}

/// Reports a declaration with all of its markers.
pub fn declare<'a>(call: Node<'a>, callee: &Callee<'a>, walk: &mut Walk<'a>) -> Option<()> {
    let first = arguments(call).next()?;
    let function = callback(call);
    let is_sure = callee.confidence > Confidence::Shape;
    // An empty test inside a test is input for that test, and an empty benchmark is a baseline.
    let is_real = (callee.is_subtest || !in_test(call, walk)) && callee.name != "bench";
    let may_be_stub = is_sure && is_real && first.is(STRINGS);
    let is_planned = may_be_stub && lacks_body(call, callee, walk);
    let is_dead = is_sure
        && function.is_some()
        && callee.markers().next().is_none()
        && is_switched_off(call)
        && !in_test(call, walk);
    match callee.role {
        Role::Group => walk.group(call, title(first)),
        _ => walk.test(
            call,
            title(first),
            function.filter(|_| may_be_stub).and_then(|function| function.field("body")),
        ),
    }
    if is_planned || is_dead {
        walk.mark(Skip, call, call);
    }

    // `function later(name, run) { it.skip(name, run) }` is a tool, and disables nothing itself.
    let is_passed_on = !first.is(STRINGS) && !first.is(&["object"]) && function.is_none();
    let is_wrapper = is_passed_on && call.ancestors().any(|node| node.is(FUNCTIONS));
    mark_modifiers(call, callee, is_wrapper, walk);
    for (position, argument) in arguments(call).enumerate().take(3) {
        // Elsewhere an object is as likely to be the data of a macro or a home-made runner.
        let is_options =
            function.is_some() || callee.in_deno || (position == 1 && first.is(STRINGS));
        if is_sure && is_options && argument.is(&["object"]) {
            mark_options(call, argument, callee.in_deno, walk);
        }
    }
    Some(())
}

/// Whether `call` stands under an `if (false)` of its own function.
fn is_switched_off(call: Node<'_>) -> bool {
    let is_never = |branch: Node<'_>| {
        let mut written = branch.text().chars().filter(|c| !c.is_whitespace());
        "if(false)".chars().all(|wanted| written.next() == Some(wanted))
    };
    call.ancestors()
        .take_while(|node| !node.is(FUNCTIONS))
        .any(|arm| arm.field_name() == Some("consequence") && arm.parent().is_some_and(is_never))
}

/// The name that a declaration's first argument gives it.
fn title(first: Node<'_>) -> &str {
    let name = match first.kind() {
        "object" => property(first, "name"),
        _ if first.is(FUNCTIONS) => first.field("name"),
        _ => Some(first),
    };
    name.map_or("(anonymous)", Node::unquoted)
}

/// Whether this is `it('title')` and no more. Outside test code that could be any function.
fn lacks_body<'a>(call: Node<'a>, callee: &Callee<'a>, walk: &Walk<'a>) -> bool {
    arguments(call).nth(1).is_none()
        && call.parent().is_some_and(|parent| parent.is(&["expression_statement"]))
        && callee.markers().next().is_none()
        && callee.confidence == Confidence::Framework
        && !callee.is_subtest
        && (callee.is_imported || walk.in_test_file() || walk.scopes(call).next().is_some())
}

/// Reports the markers in the function's name.
pub fn mark_modifiers<'a>(
    call: Node<'a>,
    callee: &Callee<'a>,
    is_wrapper: bool,
    walk: &mut Walk<'a>,
) {
    for modifier in callee.markers() {
        let effect = match modifier.effect {
            Marks(kind) if is_wrapper && kind.blocks() => Marks(Conditional),
            effect => effect,
        };
        walk.apply(effect, modifier.span.clone(), call, modifier.condition);
    }
}

fn mark_options<'a>(call: Node<'a>, options: Node<'a>, in_deno: bool, walk: &mut Walk<'a>) {
    for option in options.children() {
        let value = option.field("value");
        let key = option.field("key").unwrap_or(option).unquoted();
        if key == "browser" && value.is_some_and(|value| value.is(&["string"])) {
            walk.mark(Conditional, option, call);
        }
        if value.is_some_and(|value| value.is(&["number", "array", "object"])) {
            continue;
        }
        let condition = value.map(Node::text);
        let effect = match (key, condition.and_then(truth)) {
            ("skip" | "todo", _) => MarksWhen(true),
            ("ignore", _) if in_deno => MarksWhen(true),
            ("only", Some(true)) => Marks(Focus),
            ("fails" | "expectFailure", Some(true)) => Marks(Xfail),
            _ => continue,
        };
        walk.apply(effect, option, call, condition);
    }
}

fn property<'a>(object: Node<'a>, name: &str) -> Option<Node<'a>> {
    let is_named = |pair: &Node<'a>| pair.field("key").is_some_and(|key| key.unquoted() == name);
    object.children().find(is_named)?.field("value")
}
