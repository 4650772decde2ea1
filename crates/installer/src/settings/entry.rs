//! The hook entries in a settings document.

use serde_json::Number;

use super::document::{Document, Node};
use super::target::Target;

/// The scripts in `hooks/` that the binaries replace.
pub const PYTHON_HOOKS: [&str; 2] = ["subagent-stop-check.py", "task-completed-check.py"];

/// One command registered for one event.
#[derive(Debug)]
pub struct HookEntry<'a> {
    pub event: &'a str,
    /// `None` where the group matches everything.
    pub matcher: Option<&'a str>,
    pub command: &'a str,
    /// Present in the exec form, where `command` is a program that runs with no shell.
    pub args: Option<Vec<&'a str>>,
    pub node: &'a Node,
}

/// Every entry that has a command, in order.
pub fn entries(document: &Document) -> Vec<HookEntry<'_>> {
    let mut entries = Vec::new();
    for event in document.root.get("hooks").map(Node::members).unwrap_or_default() {
        for group in event.elements() {
            let matcher =
                group.get("matcher").and_then(Node::as_str).filter(|m| !matches!(*m, "" | "*"));
            for node in group.get("hooks").map(Node::elements).unwrap_or_default() {
                let Some(command) = node.get("command").and_then(Node::as_str) else { continue };
                let args = node.get("args").map(Node::elements);
                let args = args.map(|args| args.iter().filter_map(Node::as_str).collect());
                entries.push(HookEntry { event: &event.key, matcher, command, args, node });
            }
        }
    }
    entries
}

impl HookEntry<'_> {
    /// Its timeout in seconds, if it has a usable one.
    pub fn timeout(&self) -> Option<&Number> {
        self.node.get("timeout")?.as_positive()
    }

    /// Whether the client accepts it as a command to run.
    pub fn is_valid(&self) -> bool {
        self.node.get("type").and_then(Node::as_str) == Some("command")
            && (self.node.get("timeout").is_none() || self.timeout().is_some())
    }

    /// What it runs from `hooks/` in `config_dir`.
    pub fn target(&self, config_dir: &str) -> Option<Target> {
        let words = [&[self.command], self.args.as_deref().unwrap_or_default()].concat();
        Target::of(&words.join(" "), config_dir)
    }
}
