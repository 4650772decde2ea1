//! Values of the wrong type in a settings document.
//!
//! For each key below, the client was seen to skip the whole file, without a word, when the type
//! is wrong. It knows many more keys; those are not judged here.

use super::document::{Document, Kind, Node};

/// What a value must be.
#[derive(Clone, Copy)]
pub enum Shape {
    Object,
    List,
    Text,
    Positive,
    Flag,
}

const KEYS: [(&[&str], Shape); 19] = [
    (&["alwaysThinkingEnabled"], Shape::Flag),
    (&["apiKeyHelper"], Shape::Text),
    (&["cleanupPeriodDays"], Shape::Positive),
    (&["disableAllHooks"], Shape::Flag),
    (&["enableAllProjectMcpServers"], Shape::Flag),
    (&["enabledPlugins"], Shape::Object),
    (&["env"], Shape::Object),
    (&["hooks"], Shape::Object),
    (&["includeCoAuthoredBy"], Shape::Flag),
    (&["model"], Shape::Text),
    (&["outputStyle"], Shape::Text),
    (&["permissions"], Shape::Object),
    (&["permissions", "additionalDirectories"], Shape::List),
    (&["permissions", "allow"], Shape::List),
    (&["permissions", "ask"], Shape::List),
    (&["permissions", "deny"], Shape::List),
    (&["sandbox"], Shape::Object),
    (&["statusLine"], Shape::Object),
    (&[], Shape::Object),
];

/// A malformed hook under these events voids the file. Under others it costs only that hook.
const GUARDING_EVENTS: [&str; 2] = ["PreToolUse", "PermissionRequest"];

/// The first reason that is known for the client to skip `document`.
pub fn skip_reason(document: &Document) -> Option<String> {
    let events = GUARDING_EVENTS.iter().filter_map(|event| document.root.at(&["hooks", event]));
    KEYS.iter().find_map(|(keys, shape)| shape.fault(document, document.root.at(keys)?)).or_else(
        || {
            events
                .filter(|event| event.kind != Kind::Null)
                .find_map(|event| event_fault(document, event))
        },
    )
}

fn event_fault(document: &Document, event: &Node) -> Option<String> {
    let optional = |node: &Node, key, shape: Shape| shape.fault(document, node.get(key)?);
    let required = |node: &Node, key, shape: Shape| match node.get(key) {
        Some(value) => shape.fault(document, value),
        None => Some(format!("{}: \"{key}\" is missing", document.place(node))),
    };
    let hook_fault = |hook: &Node| {
        required(hook, "type", Shape::Text)
            .or_else(|| optional(hook, "timeout", Shape::Positive))
            .or_else(|| {
                (hook.get("type")?.as_str()? == "command")
                    .then(|| required(hook, "command", Shape::Text))?
            })
    };
    let group_fault = |group: &Node| {
        optional(group, "matcher", Shape::Text)
            .or_else(|| required(group, "hooks", Shape::List))
            .or_else(|| group.get("hooks")?.elements().iter().find_map(hook_fault))
    };
    Shape::List.fault(document, event).or_else(|| event.elements().iter().find_map(group_fault))
}

impl Shape {
    /// Says where and how `node` is not of this shape.
    pub fn fault(self, document: &Document, node: &Node) -> Option<String> {
        let (fits, wanted) = match self {
            Self::Object => (node.kind == Kind::Object, "an object"),
            Self::List => (node.kind == Kind::Array, "a list"),
            Self::Text => (node.as_str().is_some(), "a string"),
            Self::Positive => (node.as_positive().is_some(), "a number above zero"),
            Self::Flag => (matches!(node.kind, Kind::Bool(_)), "true or false"),
        };
        (!fits).then(|| match node.key.as_str() {
            "" => format!("{}: expected {wanted}", document.place(node)),
            key => format!("{}: \"{key}\" must be {wanted}", document.place(node)),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_voids_the_file_is_a_reason() {
        for (text, expected) in [
            (r#"{"model": "opus", "env": {"A": 1}, "novel": null}"#, None),
            (r#"{"model": 5, "model": "opus"}"#, None),
            (r#"{"hooks": {"Notification": {}, "PreToolUse": null}}"#, None),
            (
                r#"{"hooks": {"PreToolUse": [{"hooks": [{"type": "prompt", "prompt": "?"}]}]}}"#,
                None,
            ),
            ("[]", Some("line 1, column 1: expected an object")),
            ("{\n \"model\": null}", Some(r#"line 2, column 11: "model" must be a string"#)),
            (
                r#"{"permissions": {"deny": "x"}}"#,
                Some(r#"line 1, column 26: "deny" must be a list"#),
            ),
            (
                r#"{"hooks": {"PreToolUse": [{}]}}"#,
                Some(r#"line 1, column 27: "hooks" is missing"#),
            ),
            (
                r#"{"hooks": {"PreToolUse": [{"hooks": [{"type": "command"}]}]}}"#,
                Some(r#"line 1, column 38: "command" is missing"#),
            ),
            (
                r#"{"hooks": {"PermissionRequest": [{"hooks": [{"type": "http", "timeout": "5"}]}]}}"#,
                Some(r#"line 1, column 73: "timeout" must be a number above zero"#),
            ),
        ] {
            assert_eq!(skip_reason(&Document::parse(text).unwrap()).as_deref(), expected, "{text}");
        }
    }
}
