//! Plays a session as Claude Code would: it writes the transcripts, makes the edits, and runs the
//! hooks that the installed settings register for each event.

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result};
use serde_json::{Value, json};

use crate::measure::Run;
use crate::stage::Stage;

pub struct Player<'a> {
    /// Each run of a hook so far.
    pub hook_runs: Vec<HookRun>,
    stage: &'a Stage,
    session: String,
    repo: PathBuf,
    prompt_id: String,
    /// The id and type of the subagent that is at work. Otherwise the lead is.
    subagent: Option<(String, String)>,
    serial: usize,
}

pub struct HookRun {
    pub run: Run,
    pub time: Duration,
    pub printed: String,
}

impl<'a> Player<'a> {
    pub fn new(stage: &'a Stage, session: &str, repo: &Path) -> Self {
        let (session, repo, prompt_id) = (session.to_owned(), repo.to_owned(), String::new());
        Self { hook_runs: Vec::new(), stage, session, repo, prompt_id, subagent: None, serial: 0 }
    }

    /// The transcript of whoever is at work.
    pub fn transcript(&self) -> PathBuf {
        let within = self.subagent.as_ref().map(|(id, _)| format!("/subagents/agent-{id}"));
        self.stage.path(&format!("projects/{}{}.jsonl", self.session, within.unwrap_or_default()))
    }

    /// Opens a turn of the lead's. The ids of its calls and messages start with `prompt_id`.
    pub fn prompt(&mut self, prompt_id: &str, text: &str) -> Result<()> {
        prompt_id.clone_into(&mut self.prompt_id);
        self.fire("UserPromptSubmit", json!({"prompt": text}))?;
        self.write_row("user", json!(text), json!({"turnOrigin": "human"}))
    }

    pub fn read(&mut self, file: &str) -> Result<()> {
        let path = self.repo.join(file);
        self.call("Read", json!({"file_path": path}), &fs::read_to_string(&path)?)
    }

    pub fn bash(&mut self, command: &str, output: &str) -> Result<()> {
        self.call("Bash", json!({"command": command}), output)
    }

    /// A call that changes no file.
    pub fn call(&mut self, tool: &str, input: Value, output: &str) -> Result<()> {
        let call = self.begin_call(tool, input)?;
        self.end_call(call, json!({"stdout": output}), output)
    }

    /// Replaces the first `old` in `file`.
    pub fn edit(&mut self, file: &str, old: &str, new: &str) -> Result<()> {
        let path = self.repo.join(file);
        let input = json!({"file_path": path, "old_string": old, "new_string": new});
        let call = self.begin_call("Edit", input)?;
        let original = self.replace(file, old, new)?;
        self.end_call(call, json!({"filePath": path, "originalFile": original}), "Updated.")
    }

    /// Replaces the first `old` in `file` with no call, and gives what the file held.
    pub fn replace(&self, file: &str, old: &str, new: &str) -> Result<String> {
        let original = fs::read_to_string(self.repo.join(file))?;
        fs::write(self.repo.join(file), original.replacen(old, new, 1))?;
        Ok(original)
    }

    /// Runs a subagent in the foreground, which does `work` and then gives `report`.
    pub fn dispatch(
        &mut self,
        agent_type: &str,
        prompt: &str,
        work: impl FnOnce(&mut Self) -> Result<()>,
        report: &str,
    ) -> Result<()> {
        let call = self.start_agent(agent_type, prompt)?;
        work(self)?;
        self.stop(report)?;
        let id = self.subagent.take().map(|(id, _)| id);
        self.end_call(call, json!({"status": "completed", "agentId": id}), report)
    }

    /// Begins a call of Agent. What is played next is that subagent's work.
    pub fn start_agent(&mut self, agent_type: &str, prompt: &str) -> Result<Value> {
        let input = json!({"subagent_type": agent_type, "description": "Pages", "prompt": prompt});
        let call = self.begin_call("Agent", input)?;
        self.subagent = Some((format!("agent{}", self.serial), agent_type.to_owned()));
        self.fire("SubagentStart", json!({}))?;
        self.write_row("user", json!(prompt), json!({}))?;
        let meta = json!({
            "agentType": agent_type, "description": "Pages", "toolUseId": call["tool_use_id"],
        });
        fs::write(self.transcript().with_extension("meta.json"), meta.to_string())?;
        Ok(call)
    }

    pub fn stop(&mut self, message: &str) -> Result<()> {
        let hooks = self.last_message(message)?;
        self.run(hooks)
    }

    /// Writes the last message, and gives the hooks of the stop without running them.
    pub fn last_message(&mut self, message: &str) -> Result<Vec<Run>> {
        self.write_row("assistant", json!([{"type": "text", "text": message}]), json!({}))?;
        let mut fields = json!({"last_assistant_message": message, "stop_hook_active": false});
        if self.subagent.is_none() {
            return self.hooks("Stop", fields);
        }
        fields["agent_transcript_path"] = json!(self.transcript());
        self.hooks("SubagentStop", fields)
    }

    /// Gives the fields that the events before and after the call share.
    pub fn begin_call(&mut self, tool: &str, input: Value) -> Result<Value> {
        let id = format!("{}-call{}", self.prompt_id, self.serial);
        let block = json!({"type": "tool_use", "id": id, "name": tool, "input": input});
        self.write_row("assistant", json!([block]), json!({}))?;
        let call = json!({"tool_name": tool, "tool_use_id": id, "tool_input": input});
        self.fire("PreToolUse", call.clone())?;
        Ok(call)
    }

    pub fn end_call(&mut self, mut call: Value, response: Value, output: &str) -> Result<()> {
        let id = &call["tool_use_id"];
        let block = json!({"type": "tool_result", "tool_use_id": id, "content": output});
        call["tool_response"] = response;
        self.fire("PostToolUse", call)?;
        self.write_row("user", json!([block]), json!({}))
    }

    fn write_row(&mut self, role: &str, content: Value, mut row: Value) -> Result<()> {
        self.serial += 1;
        row["type"] = json!(role);
        row["message"] = json!({"role": role, "content": content});
        row["cwd"] = json!(self.repo);
        row["isSidechain"] = json!(self.subagent.is_some());
        row["timestamp"] = json!(format!("{:.3}", jiff::Timestamp::now()));
        match role {
            "user" => row["promptId"] = json!(self.prompt_id),
            _ => row["message"]["id"] = json!(format!("{}-message{}", self.prompt_id, self.serial)),
        }
        let path = self.transcript();
        fs::create_dir_all(path.parent().context("a transcript has a folder")?)?;
        let mut file = File::options().create(true).append(true).open(path)?;
        Ok(file.write_all(format!("{row}\n").as_bytes())?)
    }

    fn fire(&mut self, name: &str, fields: Value) -> Result<()> {
        let hooks = self.hooks(name, fields)?;
        self.run(hooks)
    }

    fn hooks(&self, name: &str, mut event: Value) -> Result<Vec<Run>> {
        event["hook_event_name"] = json!(name);
        event["prompt_id"] = json!(self.prompt_id);
        if let Some((id, agent_type)) = &self.subagent {
            (event["agent_id"], event["agent_type"]) = (json!(id), json!(agent_type));
        }
        let hooks = self.stage.registered(name, event["tool_name"].as_str());
        hooks.map(|hook| self.stage.hook(hook, &self.session, &self.repo, event.clone())).collect()
    }

    fn run(&mut self, hooks: Vec<Run>) -> Result<()> {
        for run in hooks {
            let (time, printed) = run.output()?;
            self.hook_runs.push(HookRun { run, time, printed });
        }
        Ok(())
    }
}
