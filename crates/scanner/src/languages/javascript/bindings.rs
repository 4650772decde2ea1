//! The names that a JavaScript file imports, declares and passes as parameters.

use super::FUNCTIONS;
use super::callee::{Callee, Confidence, arguments, is_usual, plain_arm};
use crate::names::Names;
use crate::tree::Node;

/// What a resolved name starts with when it comes from a test framework's module.
pub const FRAMEWORK: &str = "<framework>";
/// The same for any other module.
pub const PROJECT: &str = "<project>";
/// The same for an object that the file writes out itself.
pub const OWN: &str = "<own>";

/// Modules whose default export declares a test.
pub const DEFAULT_IS_TEST: &[&str] = &["node:test", "ava", "tape", "@playwright/test"];
const NAMED_EXPORTS: &[&str] = &[
    "vitest",
    "@jest/globals",
    "bun:test",
    "mocha",
    "tap",
    "uvu",
    "playwright/test",
    "vite-plus/test",
    "@effect/vitest",
];

pub fn bind<'a>(node: Node<'a>, names: &mut Names<'a>) {
    match node.kind() {
        "import_clause" => import(node, names),
        "variable_declarator" => variable(node, names),
        "function_declaration" | "generator_function_declaration" | "class_declaration" => node
            .field("name")
            .zip(node.parent())
            .map(|(name, scope)| names.define(name.text(), block_around(scope))),
        "for_in_statement" => node.field("left").map(|left| define_all(left, node, names)),
        _ => None,
    };
    if node.is(FUNCTIONS)
        && let Some(parameters) = node.field("parameters").or_else(|| node.field("parameter"))
    {
        define_all(parameters, node, names);
    }
}

/// The names that a pattern or a list of parameters binds.
pub fn bound_by(pattern: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    let mut pending = vec![pattern];
    std::iter::from_fn(move || {
        loop {
            let node = pending.pop()?;
            match node.kind() {
                "identifier" | "shorthand_property_identifier_pattern" => return Some(node),
                "formal_parameters" | "object_pattern" | "array_pattern" | "rest_pattern" => {
                    pending.extend(node.children())
                }
                "pair_pattern" => pending.extend(node.field("value")),
                _ => pending.extend(node.field("pattern").or_else(|| node.field("left"))),
            }
        }
    })
}

fn define_all<'a>(pattern: Node<'a>, scope: Node<'a>, names: &mut Names<'a>) {
    bound_by(pattern).for_each(|name| names.define(name.text(), scope));
}

fn block_around(node: Node<'_>) -> Node<'_> {
    node.upwards().find(|node| node.is(&["statement_block", "program"])).unwrap_or(node)
}

fn import<'a>(clause: Node<'a>, names: &mut Names<'a>) -> Option<()> {
    let module = clause.parent()?.field("source")?.unquoted();
    let scope = block_around(clause);
    for node in clause.subtree() {
        match node.kind() {
            "identifier" if node.parent() == Some(clause) => {
                whole_module(node.text(), module, scope, names)
            }
            "namespace_import" => names.alias(node.child(0)?.text(), origin(module), scope),
            "import_specifier" => {
                let exported = node.field("name")?;
                export(
                    node.field("alias").unwrap_or(exported).text(),
                    exported.unquoted(),
                    module,
                    scope,
                    names,
                );
            }
            _ => {}
        }
    }
    Some(())
}

fn origin(module: &str) -> &'static str {
    let is_known = DEFAULT_IS_TEST.contains(&module)
        || NAMED_EXPORTS.contains(&module)
        || module.contains("/testing/bdd");
    if is_known { FRAMEWORK } else { PROJECT }
}

fn whole_module<'a>(local: &'a str, module: &str, scope: Node<'a>, names: &mut Names<'a>) {
    if DEFAULT_IS_TEST.contains(&module) {
        names.alias(local, format!("{FRAMEWORK}.test"), scope);
    } else if origin(module) == FRAMEWORK && local != "test" {
        names.alias(local, FRAMEWORK, scope);
    } else {
        export(local, local, module, scope, names);
    }
}

fn export<'a>(
    local: &'a str,
    exported: &str,
    module: &str,
    scope: Node<'a>,
    names: &mut Names<'a>,
) {
    // `import { browserTest as it }` says what it is by the name that it takes.
    let name = if is_usual(exported) || !is_usual(local) { exported } else { local };
    names.alias(local, format!("{}.{name}", origin(module)), scope);
}

fn variable<'a>(declarator: Node<'a>, names: &mut Names<'a>) -> Option<()> {
    let (pattern, scope) = (declarator.field("name")?, block_around(declarator));
    if let Some(value) = declarator.field("value") {
        if let Some(module) = required(value) {
            from_module(pattern, module, scope, names);
        } else if let Some(target) = target(value, names).filter(|_| pattern.is(&["identifier"])) {
            names.alias(pattern.text(), target, scope);
        } else if is_usual(pattern.text()) && extends_test(value) {
            export(pattern.text(), pattern.text(), "", scope, names);
        } else if let Some(module) = value.field("object").and_then(required) {
            export(pattern.text(), value.field("property")?.text(), module, scope, names);
        }
    }
    define_all(pattern, scope, names);
    Some(())
}

/// Whether `value` adds fixtures to a test function that may have any name.
fn extends_test(value: Node<'_>) -> bool {
    value
        .field("function")
        .map(Node::text)
        .is_some_and(|name| name.ends_with(".extend") || name == "mergeTests")
}

/// The module that `value` loads.
fn required(value: Node<'_>) -> Option<&str> {
    let call = if value.is(&["await_expression"]) { value.child(0)? } else { value };
    let loads = matches!(call.field("function")?.text(), "require" | "import");
    Some(arguments(call).next().filter(|_| loads)?.unquoted())
}

fn from_module<'a>(pattern: Node<'a>, module: &str, scope: Node<'a>, names: &mut Names<'a>) {
    if pattern.is(&["identifier"]) {
        return whole_module(pattern.text(), module, scope, names);
    }
    for entry in pattern.children() {
        let (exported, local) =
            (entry.field("key").unwrap_or(entry), entry.field("value").unwrap_or(entry));
        export(local.text(), exported.text(), module, scope, names);
    }
}

/// What a variable with this value stands for, where that matters.
fn target<'a>(value: Node<'a>, names: &Names<'a>) -> Option<String> {
    let function = match value.kind() {
        "object" => return Some(OWN.to_owned()),
        "ternary_expression" => plain_arm(value)?,
        "as_expression" => value.child(0)?,
        _ => value,
    };
    let callee =
        Callee::read(function, names).filter(|callee| callee.confidence > Confidence::Shape)?;
    // What `extend` and `skipIf` return declares tests as the plain function does.
    let plain = if function.is(&["call_expression"]) {
        function.field("function")?.field("object")?
    } else {
        function
    };
    let path: String = plain.text().split_whitespace().collect();
    let is_dotted = !path.contains(['(', '[']);
    Some(if is_dotted { names.resolve(&path, value)?.into_owned() } else { callee.name })
}
