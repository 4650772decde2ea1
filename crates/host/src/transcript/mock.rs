//! Writes transcripts in the host's format, for tests. Needs the feature `mock`.

use serde_json::{Value, json};

use crate::transcript::{Extent, Step};

/// The working directory of every mock agent.
pub const CWD: &str = "/repo";

/// A transcript, built up one step at a time.
#[derive(Debug, Clone, Default)]
pub struct Mock {
    rows: Vec<Value>,
}

impl Mock {
    /// Begins with a dispatch prompt.
    pub fn dispatched(prompt: &str) -> Self {
        Self::default().told(prompt, json!({}))
    }

    /// Adds any row.
    pub fn row(mut self, row: Value) -> Self {
        self.rows.push(row);
        self
    }

    /// Adds a user row, with `flags` among its fields.
    pub fn told(self, text: &str, mut flags: Value) -> Self {
        flags["type"] = json!("user");
        flags["message"] = json!({"role": "user", "content": text});
        flags["cwd"] = json!(CWD);
        flags["timestamp"] = json!(format!("2030-01-01T00:00:{:02}.000Z", self.rows.len() % 60));
        self.row(flags)
    }

    /// The lead resumes the agent.
    pub fn resumed(self, message: &str) -> Self {
        self.told(message, json!({"isMeta": true, "origin": {"kind": "coordinator"}}))
    }

    /// A hook blocks the agent's stop.
    pub fn blocked(self) -> Self {
        self.told("Stop hook feedback:\nTry again.", json!({"isMeta": true}))
    }

    /// A background task's end wakes the agent.
    pub fn woken(self, task: &str) -> Self {
        let flags = json!({"isMeta": true, "origin": {"kind": "task-notification"}});
        self.told(&notification(task), flags)
    }

    /// A background task ends while the agent is working.
    pub fn notified(self, task: &str) -> Self {
        self.attachment(json!({"type": "queued_command", "prompt": notification(task)}))
    }

    /// Adds an attachment row.
    pub fn attachment(self, attachment: Value) -> Self {
        self.row(json!({"type": "attachment", "attachment": attachment}))
    }

    /// Adds a message of one text block.
    pub fn says(self, text: &str) -> Self {
        self.says_all(&[text])
    }

    /// Adds one message, with a row for each of its text blocks.
    pub fn says_all(self, blocks: &[&str]) -> Self {
        let id = self.rows.len();
        blocks.iter().fold(self, |mock, text| mock.block(id, json!({"type": "text", "text": text})))
    }

    /// Adds a call that has no result yet.
    pub fn calls(self, tool: &str, input: Value) -> Self {
        let id = self.rows.len();
        let call =
            json!({"type": "tool_use", "id": format!("t{id}"), "name": tool, "input": input});
        self.block(id, call)
    }

    /// Adds the result of the call in the row before.
    pub fn gets(self, output: &str, is_error: bool) -> Self {
        let id = format!("t{}", self.rows.len() - 1);
        let result = json!({
            "type": "tool_result", "tool_use_id": id, "content": output, "is_error": is_error,
        });
        self.row(json!({"type": "user", "message": {"role": "user", "content": [result]}}))
    }

    /// Adds a call that succeeds.
    pub fn uses(self, tool: &str, input: Value, output: &str) -> Self {
        self.calls(tool, input).gets(output, false)
    }

    /// Adds a shell command that exits with 0.
    pub fn runs(self, command: &str, output: &str) -> Self {
        self.uses("Bash", json!({"command": command}), output)
    }

    /// Adds a shell command that exits with 1.
    pub fn fails(self, command: &str, output: &str) -> Self {
        self.calls("Bash", json!({"command": command}))
            .gets(&format!("Exit code 1\n{output}"), true)
    }

    /// Adds a shell command that goes into the background as `task`.
    pub fn launches(self, command: &str, task: &str) -> Self {
        let input = json!({"command": command, "run_in_background": true});
        self.uses("Bash", input, &format!("Command running in background with ID: {task}."))
    }

    /// Adds an Edit of `path`, which is taken from [`CWD`] unless it is absolute.
    pub fn edits(self, path: &str) -> Self {
        let path = if path.starts_with('/') { path.to_owned() } else { format!("{CWD}/{path}") };
        self.uses("Edit", json!({"file_path": path, "old_string": "a", "new_string": "b"}), "Done.")
    }

    /// The transcript's text.
    pub fn jsonl(&self) -> String {
        self.rows.iter().map(|row| format!("{row}\n")).collect()
    }

    /// Reads the transcript back.
    pub fn read(&self, each: impl FnMut(&Step<'_>)) -> Extent {
        crate::transcript::read_from(self.jsonl().as_bytes(), each)
            .expect("a slice can always be read")
    }

    fn block(self, id: usize, block: Value) -> Self {
        let message = json!({"id": format!("m{id}"), "role": "assistant", "content": [block]});
        self.row(json!({"type": "assistant", "message": message}))
    }
}

fn notification(task: &str) -> String {
    format!(
        "<task-notification>\n<task-id>{task}</task-id>\n<status>completed</status>\n\
         </task-notification>"
    )
}
