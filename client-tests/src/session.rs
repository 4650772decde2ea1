//! What a finished session shows: who started, and what the hooks said to whom.
//!
//! Messages to agents are read from the model's side, so they count only if the client delivered them.

use serde_json::Value;

use crate::message::text_of;
use crate::stage::Part;

/// How every message from the hooks begins. The space tells it from the plugin's scoped names.
const PREFIX: &str = "subagent-gate: ";

/// The record of one run of the client. Agents are named as in their [`Agent`](crate::Agent).
pub struct Session {
    parts: Vec<Part>,
    /// The client's report on each hook that it ran.
    hook_runs: Vec<Value>,
    refusals: Vec<String>,
}

impl Session {
    /// Checks what must hold in every session: no hook failed, and every script went as written.
    pub(crate) fn new(parts: Vec<Part>, client_log: &str) -> Self {
        let events = client_log.lines().filter_map(|line| serde_json::from_str::<Value>(line).ok());
        let (hook_runs, others): (Vec<_>, Vec<_>) =
            events.partition(|event| event["subtype"] == "hook_response");
        let refusals = others.iter().filter_map(|event| event["permission_denials"].as_array());
        let refusals = refusals.flatten().map(Value::to_string).collect();
        let session = Self { parts, hook_runs, refusals };
        // The test runner shows this only for a test that fails, or under `--nocapture`.
        session.print();
        for run in &session.hook_runs {
            assert_eq!(run["outcome"], "success", "a hook failed: {run}");
        }
        for part in session.parts.iter().filter(|part| part.opening.is_some()) {
            let name = &part.name;
            assert_eq!(part.script.turns.len(), 0, "{name} ended with turns left to play");
            let heard = session.heard(name);
            assert!(!heard.contains("<tool_use_error>"), "{name} misused a tool:\n{heard}");
        }
        session
    }

    /// The `session_id` that the hooks were given.
    pub fn id(&self) -> &str {
        let id = self.hook_runs.first().and_then(|run| run["session_id"].as_str());
        id.expect("a hook ran")
    }

    /// Whether the client started this agent.
    pub fn started(&self, name: &str) -> bool {
        self.part(name).opening.is_some()
    }

    /// The agent's first request to the Messages API, with its model, tools and prompts.
    pub fn opening(&self, name: &str) -> &Value {
        let opening = self.part(name).opening.as_ref();
        opening.unwrap_or_else(|| panic!("{name} never started"))
    }

    /// All that the agent was told at its start: its system prompt, the rules and its task.
    pub fn briefing(&self, name: &str) -> String {
        let opening = self.opening(name);
        text_of(&opening["system"]) + &text_of(&opening["messages"])
    }

    /// All that the agent was told after its start.
    pub fn heard(&self, name: &str) -> String {
        text_of(&self.part(name).heard.as_slice().into())
    }

    /// The reason for each time that the agent was sent back to work.
    pub fn blocks(&self, name: &str) -> Vec<String> {
        self.messages(name, Delivery::Block)
    }

    /// The reason for each of the agent's tool calls that was refused.
    pub fn denials(&self, name: &str) -> Vec<String> {
        self.messages(name, Delivery::Denial)
    }

    /// Each call, by any agent, for which the client had no permission.
    pub fn refusals(&self) -> &[String] {
        &self.refusals
    }

    /// What the hooks told the agent without stopping it, receipts included.
    pub fn notes(&self, name: &str) -> Vec<String> {
        self.messages(name, Delivery::Note)
    }

    /// What the hooks gave the client to show to the user.
    pub fn told_user(&self) -> Vec<String> {
        let shown = |run: &Value| {
            let answer: Value = serde_json::from_str(run["stdout"].as_str()?).ok()?;
            Some(answer["systemMessage"].as_str()?.to_owned())
        };
        self.hook_runs.iter().filter_map(shown).collect()
    }

    /// Asserts that the hooks ran, and that every agent started and was neither blocked nor denied.
    #[track_caller]
    pub fn assert_unhindered(&self) {
        assert!(!self.hook_runs.is_empty(), "no hook ran");
        for Part { name, .. } in &self.parts {
            let hindrances = [self.blocks(name), self.denials(name)].concat();
            assert!(hindrances.is_empty(), "{name} was hindered: {hindrances:#?}");
            assert!(self.started(name), "{name} never started");
        }
    }

    fn part(&self, name: &str) -> &Part {
        let part = self.parts.iter().find(|part| part.name == name);
        part.unwrap_or_else(|| panic!("no script dispatched {name}"))
    }

    fn messages(&self, name: &str, wanted: Delivery) -> Vec<String> {
        let all = self.part(name).heard.iter().flat_map(hook_messages);
        all.filter(|(delivery, _)| *delivery == wanted).map(|(_, text)| text).collect()
    }

    fn print(&self) {
        for part in &self.parts {
            for (delivery, text) in part.heard.iter().flat_map(hook_messages) {
                println!("--- {delivery:?} for {}\n{text}", part.name);
            }
        }
        for text in self.told_user() {
            println!("--- For the user\n{text}");
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Delivery {
    Block,
    Denial,
    Note,
}

/// How the client introduces each kind of message.
const INTRODUCTIONS: [(&str, Delivery); 4] = [
    ("Stop hook feedback:", Delivery::Block),
    ("hook additional context:", Delivery::Note),
    ("PreToolUse:", Delivery::Denial),
    ("TaskCompleted hook feedback:", Delivery::Denial),
];

/// The hooks' messages in one content block, where the client gives each a paragraph of its own.
fn hook_messages(block: &Value) -> Vec<(Delivery, String)> {
    let message = |paragraph: &str| {
        let (introduction, rest) = paragraph.split_once(PREFIX)?;
        let (_, delivery) = INTRODUCTIONS.iter().find(|(words, _)| introduction.contains(words))?;
        Some((*delivery, format!("{PREFIX}{}", rest.trim_end())))
    };
    let text = text_of(block).replace("</system-reminder>", "\n\n");
    text.split("\n\n").filter_map(message).collect()
}
