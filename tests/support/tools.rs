//! An agent's tool calls. Each goes as under the host: the call's row, PreToolUse, the effect,
//! PostToolUse, the result's row. A call that a hook denies has no effect.

use std::fs;
use std::path::Path;

use serde_json::{Value, json};

use super::agent::Agent;
use super::host::Heard;
use super::transcript::{assistant_row, user_row};

/// How a call ends.
pub(super) enum Ending {
    /// The text for the agent, and the `tool_response` for the hooks.
    Success(String, Value),
    Failure(String),
}

impl Agent<'_> {
    /// An Edit call. It gives the denial, or what the agent is told afterwards.
    pub fn edit(&self, path: impl AsRef<Path>, old: &str, new: &str) -> Heard {
        let path = self.state.cwd.join(path);
        let input =
            json!({"file_path": path, "old_string": old, "new_string": new, "replace_all": false});
        self.call("Edit", input, || {
            let before = fs::read_to_string(&path).unwrap();
            assert!(before.contains(old), "{old:?} is not in {path:?}");
            let after = before.replacen(old, new, 1);
            fs::write(&path, &after).unwrap();
            let response = json!({
                "filePath": path, "oldString": old, "newString": new, "originalFile": before,
                "structuredPatch": [hunk(&before, &after)], "replaceAll": false,
            });
            Ending::Success(updated(&path), response)
        })
    }

    /// A Write call. It gives the denial, or what the agent is told afterwards.
    pub fn write(&self, path: impl AsRef<Path>, content: &str) -> Heard {
        let path = self.state.cwd.join(path);
        self.call("Write", json!({"file_path": path, "content": content}), || {
            let before = fs::read_to_string(&path).ok();
            self.host.write(&path, content);
            let (kind, text) = match before {
                Some(_) => ("update", updated(&path)),
                None => ("create", format!("File created successfully at: {}", path.display())),
            };
            let response = json!({
                "type": kind, "filePath": path, "content": content, "originalFile": before,
                "structuredPatch": Value::from_iter(before.iter().map(|it| hunk(it, content))),
            });
            Ending::Success(text, response)
        })
    }

    /// Adds a line of code to a file, or creates the file with one.
    #[track_caller]
    pub fn edits(&self, path: &str) -> Self {
        let line = format!("limit = {}\n", self.host.next_number());
        match fs::read_to_string(self.state.cwd.join(path)) {
            Ok(text) => self.edit(path, &text, &format!("{text}{line}")).passes(),
            Err(_) => self.write(path, &line).passes(),
        }
        self.clone()
    }

    /// Edits a file, and runs the tests, which pass.
    #[track_caller]
    pub fn fixes(&self, path: &str) -> Self {
        self.edits(path).runs("pytest -q", "..\n2 passed in 0.01s")
    }

    /// Really runs a shell command, which must be allowed and must succeed.
    #[track_caller]
    pub fn bash(&self, command: &str) -> Self {
        let heard = self.call("Bash", json!({"command": command}), || {
            let mut shell = self.host.in_session(self.host.shell(&format!("exec 2>&1\n{command}")));
            let output = shell.current_dir(&self.state.cwd).output().unwrap();
            let printed = String::from_utf8_lossy(&output.stdout);
            assert!(output.status.success(), "{command}\n{printed}");
            shell_success(&printed)
        });
        heard.passes();
        self.clone()
    }

    /// A shell command that is not really run. It gives the denial, if there is one.
    pub fn tries(&self, command: &str) -> Heard {
        self.call("Bash", json!({"command": command}), || shell_success(""))
    }

    /// A shell command that is not really run: it prints `output` and exits with 0.
    #[track_caller]
    pub fn runs(&self, command: &str, output: &str) -> Self {
        self.call("Bash", json!({"command": command}), || shell_success(output)).passes();
        self.clone()
    }

    /// A shell command that is not really run: it prints `output` and exits with `code`.
    #[track_caller]
    pub fn runs_and_fails(&self, command: &str, code: u8, output: &str) -> Self {
        let failure = || Ending::Failure(format!("Exit code {code}\n{output}"));
        self.call("Bash", json!({"command": command}), failure).passes();
        self.clone()
    }

    /// A shell command that goes into the background as `task`, and is not really run.
    #[track_caller]
    pub fn launches(&self, command: &str, task: &str) -> Self {
        let input = json!({"command": command, "run_in_background": true});
        let text = format!("Command running in background with ID: {task}.");
        self.call("Bash", input, || Ending::Success(text, json!({"backgroundTaskId": task})))
            .passes();
        self.clone()
    }

    /// A shell command that has started, and gives no result.
    pub fn is_running(&self, command: &str) -> Self {
        self.begins_call(self.begins_message(), "Bash", json!({"command": command}));
        self.clone()
    }

    /// Calls any tool, which does `effect` and succeeds.
    pub fn uses(&self, tool: &str, input: Value, effect: impl FnOnce()) -> Heard {
        self.call(tool, input, || {
            effect();
            Ending::Success("OK".into(), json!([{"type": "text", "text": "OK"}]))
        })
    }

    /// Makes a call that the host refuses with `error`.
    pub fn is_refused(&self, tool: &str, input: Value, error: &str) -> Self {
        let (call, _) = self.begins_call(self.begins_message(), tool, input);
        self.gets_result(&call, error, true);
        self.clone()
    }

    /// Hands its report back through the tool for that.
    pub fn hands_back(&self, report: &str) -> Heard {
        self.uses("SubagentHandback", json!({"message": report}), || {})
    }

    fn call(&self, tool: &str, input: Value, effect: impl FnOnce() -> Ending) -> Heard {
        let (call, before) = self.begins_call(self.begins_message(), tool, input);
        if !before.block.is_empty() {
            return before;
        }
        let after = self.ends_call(&call, effect());
        Heard { note: before.note + &after.note, alert: before.alert + &after.alert, ..after }
    }

    /// Gives the fields that the call's events share, and the answer to PreToolUse.
    pub(super) fn begins_call(&self, message: usize, tool: &str, input: Value) -> (Value, Heard) {
        let id = format!("toolu_{}", self.host.next_number());
        let block = json!({"type": "tool_use", "id": id, "name": tool, "input": input});
        self.record(assistant_row(message, block));
        let mut call =
            json!({"tool_name": tool, "tool_use_id": id, "tool_input": input, "model": "sonnet"});
        let heard = self.fire("PreToolUse", call.clone());
        if !heard.block.is_empty() {
            self.gets_result(
                &call,
                &format!("PreToolUse:{tool} hook error: {}", heard.block),
                true,
            );
        } else if let Some(input) = &heard.updated_input {
            call["tool_input"] = input.clone();
        }
        (call, heard)
    }

    pub(super) fn ends_call(&self, call: &Value, ending: Ending) -> Heard {
        let mut fields = call.clone();
        let (event, text, failed) = match ending {
            Ending::Success(text, response) => {
                fields["tool_response"] = response;
                ("PostToolUse", text, false)
            }
            Ending::Failure(text) => {
                fields["error"] = json!(text);
                ("PostToolUseFailure", text, true)
            }
        };
        let heard = self.fire(event, fields);
        assert_eq!(heard.block, "", "a call that is over cannot be blocked");
        self.gets_result(call, &text, failed);
        heard
    }

    fn gets_result(&self, call: &Value, text: &str, is_error: bool) {
        let result = json!({
            "type": "tool_result", "tool_use_id": call["tool_use_id"], "content": text,
            "is_error": is_error,
        });
        self.record(user_row(json!([result]), json!({})));
    }
}

fn shell_success(output: &str) -> Ending {
    Ending::Success(output.into(), json!({"stdout": output, "stderr": "", "interrupted": false}))
}

fn updated(path: &Path) -> String {
    format!("The file {} has been updated successfully.", path.display())
}

/// The lines from the first that differs to the last, as a hunk of `structuredPatch`.
fn hunk(before: &str, after: &str) -> Value {
    let (old, new): (Vec<_>, Vec<_>) = (before.lines().collect(), after.lines().collect());
    let start = old.iter().zip(&new).take_while(|(a, b)| a == b).count();
    let (old, new) = (&old[start..], &new[start..]);
    let same = old.iter().rev().zip(new.iter().rev()).take_while(|(a, b)| a == b).count();
    let (old, new) = (&old[..old.len() - same], &new[..new.len() - same]);
    let removed = old.iter().map(|line| format!("-{line}"));
    let lines: Vec<_> = removed.chain(new.iter().map(|line| format!("+{line}"))).collect();
    json!({
        "oldStart": start + 1, "oldLines": old.len(), "newStart": start + 1, "newLines": new.len(),
        "lines": lines,
    })
}
