//! What the scripted model says: one turn for each request that an agent makes.
//!
//! Any text in a script may hold `{project}`, `{scratch}` (a folder outside the project) and
//! `{id:NAME}` (the id that the client gave that subagent). They are filled in as the turn is sent.

use std::collections::VecDeque;

use serde_json::{Value, json};

/// The name under which a [`Session`](crate::Session) knows the main conversation.
pub const LEAD: &str = "lead";

/// One agent's replies, in order.
#[derive(Clone, Default)]
pub struct Script {
    pub(crate) turns: VecDeque<Turn>,
}

#[derive(Clone, Default)]
pub(crate) struct Turn {
    /// Content blocks of the Messages API. Tool calls get their ids later.
    pub blocks: Vec<Value>,
    /// The subagents that those blocks dispatch.
    pub agents: Vec<Agent>,
}

impl Script {
    /// A script with no turns yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Replies with text alone, which ends the agent's turn.
    pub fn say(self, text: &str) -> Self {
        self.say_blocks(&[text])
    }

    /// Replies with any number of text blocks; none makes an empty reply.
    pub fn say_blocks(self, texts: &[&str]) -> Self {
        let blocks = texts.iter().map(|text| json!({"type": "text", "text": text}));
        self.turn(blocks.collect(), Vec::new())
    }

    /// Calls any tool.
    pub fn call(self, tool: &str, input: Value) -> Self {
        self.turn(vec![tool_use(tool, input)], Vec::new())
    }

    /// Runs a shell command.
    pub fn bash(self, command: &str) -> Self {
        self.call("Bash", json!({"command": command}))
    }

    /// Runs a command with the PowerShell tool.
    pub fn powershell(self, command: &str) -> Self {
        self.call("PowerShell", json!({"command": command}))
    }

    /// Starts a shell command in the background.
    pub fn bash_in_background(self, command: &str) -> Self {
        self.call("Bash", json!({"command": command, "run_in_background": true}))
    }

    /// Reads a file, as the client requires, and then edits it. `path` is relative to the project.
    pub fn edit(self, path: &str, old: &str, new: &str) -> Self {
        let path = format!("{{project}}/{path}");
        let edit = json!({"file_path": path, "old_string": old, "new_string": new});
        self.call("Read", json!({"file_path": path})).call("Edit", edit)
    }

    /// Creates a file. `path` is absolute.
    pub fn write(self, path: &str, content: &str) -> Self {
        self.call("Write", json!({"file_path": path, "content": content}))
    }

    /// Dispatches one subagent.
    pub fn dispatch(self, agent: Agent) -> Self {
        self.dispatch_together([agent])
    }

    /// Dispatches several subagents in one message.
    pub fn dispatch_together(self, agents: impl IntoIterator<Item = Agent>) -> Self {
        let agents: Vec<Agent> = agents.into_iter().collect();
        let blocks = agents.iter().map(|agent| tool_use("Agent", agent.input.clone()));
        self.turn(blocks.collect(), agents)
    }

    /// Resumes a subagent, which goes on with its own script.
    pub fn resume(self, name: &str, message: &str) -> Self {
        let to = format!("{{id:{name}}}");
        self.call("SendMessage", json!({"to": to, "message": message, "summary": "Follow-up"}))
    }

    /// Lets any agent that [waits for](Self::wait_for) `signal` go on.
    pub fn signal(self, signal: &str) -> Self {
        self.bash(&format!("touch '{{scratch}}/{signal}'"))
    }

    /// Waits until another agent gives `signal`, so that no test depends on timing.
    pub fn wait_for(self, signal: &str) -> Self {
        self.bash(&format!("until [ -e '{{scratch}}/{signal}' ]; do sleep 0.1; done"))
    }

    /// Goes on with the turns of another script.
    pub fn then(mut self, next: Script) -> Self {
        self.turns.extend(next.turns);
        self
    }

    fn turn(mut self, blocks: Vec<Value>, agents: Vec<Agent>) -> Self {
        self.turns.push_back(Turn { blocks, agents });
        self
    }
}

/// A dispatch, with the script that the subagent follows if it starts.
#[derive(Clone)]
pub struct Agent {
    pub(crate) name: String,
    pub(crate) input: Value,
    pub(crate) script: Script,
}

impl Agent {
    /// A foreground agent. `name` is the dispatch's description, and is unique within a test.
    pub fn new(name: &str, agent_type: &str, prompt: &str, script: Script) -> Self {
        let input = json!({
            "description": name,
            "subagent_type": agent_type,
            "prompt": prompt,
            "run_in_background": false,
        });
        Self { name: name.to_owned(), input, script }
    }

    /// Runs it in the background.
    pub fn in_background(self) -> Self {
        self.with("run_in_background", true)
    }

    /// Sets another parameter of the Agent tool.
    pub fn with(mut self, parameter: &str, value: impl Into<Value>) -> Self {
        self.input[parameter] = value.into();
        self
    }
}

fn tool_use(tool: &str, input: Value) -> Value {
    json!({"type": "tool_use", "name": tool, "input": input})
}
