//! The hook entries in a settings document, and how to tell whose each one is.

use serde_json::Number;

use super::document::{Document, Node};

/// How a command may spell the config directory, once its quotes are gone.
const CONFIG_DIR_SPELLINGS: [&str; 6] = [
    "${CLAUDE_CONFIG_DIR:-$HOME/.claude}",
    "${CLAUDE_CONFIG_DIR}",
    "$CLAUDE_CONFIG_DIR",
    "${HOME}/.claude",
    "$HOME/.claude",
    "~/.claude",
];

/// The scripts in `hooks/` that the binaries replace.
pub const PYTHON_HOOKS: [&str; 2] = ["subagent-stop-check.py", "task-completed-check.py"];

/// One command registered for one event.
#[derive(Debug)]
pub struct HookEntry<'a> {
    pub event: &'a str,
    /// `None` where the group matches everything.
    pub matcher: Option<&'a str>,
    /// The command, followed by its `args` if it is in exec form.
    pub command: String,
    pub node: &'a Node,
}

/// The file in the config directory's `hooks/` that a command runs.
#[derive(Debug, PartialEq)]
pub struct Target {
    pub name: String,
    /// Whether the command has more to it, such as an interpreter, a variable or a redirection.
    pub wrapped: bool,
}

/// Every entry that has a command, in order.
pub fn entries(document: &Document) -> Vec<HookEntry<'_>> {
    let mut entries = Vec::new();
    for event in document.root.get("hooks").map(Node::members).unwrap_or_default() {
        for group in event.elements() {
            let matcher =
                group.get("matcher").and_then(Node::as_str).filter(|m| !matches!(*m, "" | "*"));
            for node in group.get("hooks").map(Node::elements).unwrap_or_default() {
                let Some(program) = node.get("command").and_then(Node::as_str) else { continue };
                let args = node.get("args").map(Node::elements).unwrap_or_default();
                let words: Vec<_> =
                    [program].into_iter().chain(args.iter().filter_map(Node::as_str)).collect();
                entries.push(HookEntry {
                    event: &event.key,
                    matcher,
                    command: words.join(" "),
                    node,
                });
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

    /// Whether the client runs it through a shell, as it does the entries that we write.
    pub fn is_shell_command(&self) -> bool {
        self.node.get("type").and_then(Node::as_str) == Some("command")
            && self.node.get("args").is_none()
            && (self.node.get("timeout").is_none() || self.timeout().is_some())
    }
}

/// What `command` runs from `hooks/` in `config_dir`.
///
/// A file of the same name anywhere else is another tool's. So is a chain of several commands,
/// since removing it would take the others along.
pub fn target(command: &str, config_dir: &str) -> Option<Target> {
    let unquoted = |text: &str| text.replace(['"', '\'', '\\'], "");
    let command = unquoted(command.trim());
    let literal = unquoted(config_dir.trim_end_matches('/'));
    let (before, after) =
        CONFIG_DIR_SPELLINGS.into_iter().chain([literal.as_str()]).find_map(|directory| {
            let halves = command.split_once(&format!("{directory}/hooks/"));
            halves.filter(|(before, _)| before.is_empty() || before.ends_with(' '))
        })?;
    let (name, rest) = after.split_once(char::is_whitespace).unwrap_or((after, ""));
    let chains = |text: &str| text.replace(">&", "").contains([';', '&', '|', '\n']);
    (!chains(before) && !chains(after)).then(|| Target {
        name: name.strip_suffix(".exe").unwrap_or(name).to_owned(),
        wrapped: !before.is_empty() || !rest.is_empty(),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_command_targets_only_our_own_hooks_directory() {
        for (command, expected) in [
            (
                r#""${CLAUDE_CONFIG_DIR:-$HOME/.claude}/hooks/review-gate""#,
                Some(("review-gate", false)),
            ),
            (r#""$HOME"/.claude/hooks/review-gate"#, Some(("review-gate", false))),
            ("~/.claude/hooks/review-gate.exe", Some(("review-gate", false))),
            (r#""/home/o'neil & co/.claude/hooks/review-gate""#, Some(("review-gate", false))),
            ("nice ~/.claude/hooks/review-gate >>log 2>&1", Some(("review-gate", true))),
            ("python3 $HOME/.claude/hooks/a.py", Some(("a.py", true))),
            ("~/.claude/hooks/review-gate.sh", Some(("review-gate.sh", false))),
            ("~/.claude/hooks/review-gate && notify", None),
            ("tee log | ~/.claude/hooks/review-gate", None),
            ("$CLAUDE_PROJECT_DIR/.claude/hooks/review-gate", None),
            ("/mnt/home/o'neil & co/.claude/hooks/review-gate", None),
            ("/opt/other/hooks/review-gate", None),
            ("review-gate", None),
        ] {
            let expected = expected.map(|(name, wrapped)| Target { name: name.into(), wrapped });
            assert_eq!(target(command, "/home/o'neil & co/.claude/"), expected, "{command}");
        }
    }
}
