//! JUnit and TestNG, which read the same in Java and Kotlin.

use std::ops::Range;

use super::common::{arguments, boolean_argument, first_argument, in_test, is_string, simple_name};
use super::searches;
use crate::Kind::{Conditional, Skip, Xfail};
use crate::language::Effect::{self, Marks, MarksWhen, Shape, Skips, SkipsWhen};
use crate::language::Rule;
use crate::shortcut::Cues;
use crate::tree::Node;
use crate::walk::{Role, Walk};

pub const RULES: &[Rule] = &[
    Rule::new("JUnit 5", Marks(Skip), &["@Disabled"]),
    Rule::new("JUnit 5", Skips, &["abort", "TestAbortedException"]),
    Rule::new("JUnit 5", Marks(Conditional), &["@Disabled*", "@Enabled*", "assumingThat"]),
    Rule::new("JUnit Pioneer", Marks(Xfail), &["@ExpectedToFail"]),
    Rule::new("JUnit 4, TestNG", Marks(Skip), &["@Ignore"]),
    Rule::new("JUnit 4", Skips, &["AssumptionViolatedException"]),
    Rule::new("JUnit", SkipsWhen(false), &["assumeTrue"]),
    Rule::new("JUnit", SkipsWhen(true), &["assumeFalse"]),
    Rule::new("JUnit", Marks(Conditional), &["assumeThat*", "assumeNotNull", "assumeNoException"]),
    Rule::new("TestNG", Shape(Skip), &["@Test(enabled = false)"]),
    Rule::new("TestNG", Skips, &["SkipException"]),
];

const FRAMEWORKS: &[&str] =
    &["org.junit", "org.testng", "org.opentest4j.", "org.assertj.", "kotlin.test.", "io.kotest."];

/// Annotations that check nothing. Under any other, an empty method may be a real test.
const INERT: &[&str] = &[
    "Test",
    "ParameterizedTest",
    "RepeatedTest",
    "DisplayName",
    "Tag",
    "Order",
    "Timeout",
    "ValueSource",
    "CsvSource",
    "EnumSource",
    "MethodSource",
    "Suppress",
    "SuppressWarnings",
    "Throws",
];

/// An annotation or a call.
pub struct Use<'a> {
    pub node: Node<'a>,
    /// From its start to the end of its name.
    pub marker: Range<usize>,
    /// As written, with any package or receiver.
    pub name: &'a str,
    pub arguments: Option<Node<'a>>,
}

/// A class or a method.
pub struct Declaration<'a> {
    pub node: Node<'a>,
    pub name: &'a str,
    pub annotations: Vec<Use<'a>>,
}

/// A name once the file's imports are applied.
struct Resolved {
    simple: String,
    origin: Origin,
}

#[derive(Clone, Copy, PartialEq)]
enum Origin {
    Framework,
    /// Inherited, or imported by a wildcard.
    Unknown,
    Elsewhere,
}

/// Adds what may be a marker, or a test that is a stub.
pub fn cues(cues: &mut Cues<'_>) {
    cues.add_stems(&[
        "Disabled",
        "Enabled",
        "ExpectedToFail",
        "Assum",
        "TestAborted",
        "SkipException",
    ]);
    cues.add_words(&["Ignore", "Ignored", "assumingThat"]);
    cues.add_words_if(&["enabled"], |_, after| after.trim_start().starts_with(['=', '/']));
    cues.add_if(&["assume"], |_, after| after.starts_with(char::is_uppercase));
    cues.add_words_if(&["abort"], |_, after| after.trim_start().starts_with(['(', '/']));
    searches::stubs_after(cues, &["Test", "Theory"]);
}

/// Whether an annotation of this name makes a method a test.
pub fn is_test_annotation(name: &str) -> bool {
    let name = simple_name(name);
    matches!(name, "TestFactory" | "TestTemplate" | "Theory")
        || (name.ends_with("Test")
            && !["Before", "After", "For"].iter().any(|word| name.contains(word)))
}

/// Declares a class. Its markers count if it has tests, or may inherit some.
pub fn class<'a>(
    class: &Declaration<'a>,
    has_tests: impl Fn() -> bool,
    inherits: bool,
    walk: &mut Walk<'a>,
) {
    walk.group(class.node, class.name);
    for annotation in &class.annotations {
        let name = resolve(annotation, walk);
        let may_inherit =
            inherits && (name.origin == Origin::Framework || class.name.contains("Test"));
        let is_candidate = name.simple == "Test" || annotation_effect(&name, walk).is_some();
        if is_candidate && (may_inherit || has_tests()) {
            mark(annotation, &name, walk);
        }
    }
}

/// Declares a method if it is a test or a hook. `by_convention` is for one that needs no annotation.
pub fn method<'a>(
    method: &Declaration<'a>,
    body: Option<Node<'a>>,
    by_convention: bool,
    is_override: bool,
    walk: &mut Walk<'a>,
) -> Option<Role> {
    let names: Vec<_> = method.annotations.iter().map(|used| resolve(used, walk)).collect();
    if names.iter().any(|name| name.simple.starts_with("Before")) {
        walk.hook(method.node);
        return Some(Role::Hook);
    }
    let is_test = by_convention
        || names.iter().any(|name| {
            // A marker may have replaced `@Test`, or be on a test that is inherited.
            let is_trusted =
                name.origin == Origin::Framework || (is_override && walk.in_test_file());
            is_test_annotation(&name.simple)
                || (is_trusted && annotation_effect(name, walk).is_some())
        });
    if !is_test {
        return None;
    }
    let may_be_empty = is_override
        || names.iter().any(|name| !INERT.contains(&&*name.simple))
        || method.annotations.iter().any(|annotation| {
            arguments(annotation.arguments).any(|option| option.label.starts_with("expected"))
        });
    let is_legitimate = |body: &Node<'a>| {
        starts_application(method.name) || (may_be_empty && body.child(0).is_none())
    };
    walk.test(method.node, method.name, body.filter(|body| !is_legitimate(body)));
    for (annotation, name) in method.annotations.iter().zip(&names) {
        mark(annotation, name, walk);
    }
    Some(Role::Test)
}

/// Reports an assumption, or the construction of an exception that skips.
pub fn call<'a>(call: &Use<'a>, is_thrown: bool, walk: &mut Walk<'a>) -> Option<()> {
    let written = simple_name(call.name);
    let effect = effect(written)?;
    let counts = match resolve(call, walk).origin {
        Origin::Framework => true,
        Origin::Elsewhere => false,
        // A test may inherit an `abort()` of its own, say for a transaction.
        Origin::Unknown if call.name == "abort" => {
            in_test(call.node, walk) && first_argument(call.arguments).is_some_and(is_string)
        }
        Origin::Unknown => {
            let is_in_tests = in_test(call.node, walk) || (!is_thrown && walk.in_test_file());
            call.name.starts_with("Assum") || (call.name == written && is_in_tests)
        }
    };
    let is_exception = written.starts_with(char::is_uppercase);
    if counts && is_thrown == is_exception {
        walk.apply(effect, call.marker.clone(), call.node, boolean_argument(call.arguments));
    }
    Some(())
}

/// Spring's `contextLoads()` and its like pass or fail before their body runs.
fn starts_application(test: &str) -> bool {
    let name = test.to_ascii_lowercase();
    let has = |words: &[&str]| words.iter().any(|word| name.contains(word));
    has(&["context", "application"]) && has(&["load", "start"])
}

fn mark<'a>(annotation: &Use<'a>, name: &Resolved, walk: &mut Walk<'a>) {
    if let Some(effect) = annotation_effect(name, walk) {
        walk.apply(effect, annotation.marker.clone(), annotation.node, None);
    } else if name.simple == "Test"
        && let Some(option) = arguments(annotation.arguments).find(|it| it.label == "enabled")
    {
        walk.apply(MarksWhen(false), option.node, annotation.node, Some(option.value.text()));
    }
}

fn annotation_effect(name: &Resolved, walk: &Walk<'_>) -> Option<Effect> {
    let written = format!("@{}", name.simple);
    let effect = walk.effect(&written).or_else(|| effect(&written))?;
    // Libraries add conditions of their own, but another's `@Ignore` is about something else.
    (name.origin != Origin::Elsewhere || effect == Marks(Conditional)).then_some(effect)
}

fn effect(name: &str) -> Option<Effect> {
    super::java::LANGUAGE.effect(name)
}

fn resolve<'a>(used: &Use<'a>, walk: &Walk<'a>) -> Resolved {
    let Some(full) = walk.resolve(used.name, used.node) else {
        return Resolved { simple: simple_name(used.name).to_owned(), origin: Origin::Elsewhere };
    };
    let origin = if FRAMEWORKS.iter().any(|package| full.starts_with(package)) {
        Origin::Framework
    } else if full.contains('.') && full.starts_with(char::is_lowercase) {
        Origin::Elsewhere
    } else {
        Origin::Unknown
    };
    Resolved { simple: simple_name(&full).to_owned(), origin }
}
