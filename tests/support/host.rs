//! Plays the host's part: sends each event to every hook that settings.partial.json registers for
//! it, and writes the transcripts. The real client's own tests are in crates/host-tests.

use std::cell::{Cell, RefCell};
use std::ops::Deref;
use std::path::PathBuf;
use std::time::SystemTime;

use gate_host::transcript::mock::{CWD, Mock};
use serde_json::{Value, json};

use super::{Answer, Sandbox};

const FRAGMENT: &str = include_str!("../../settings.partial.json");

/// One session, in a project that looks like a git checkout.
pub struct Host {
    sandbox: Sandbox,
    serial: Cell<usize>,
    turn: Cell<usize>,
    lead: RefCell<String>,
}

/// All that the hooks answered to one event, each kind joined into one text.
#[derive(Debug, Default, PartialEq)]
pub struct Heard {
    pub block: String,
    pub note: String,
    pub alert: String,
}

/// A subagent that has started.
pub struct Subagent<'a> {
    host: &'a Host,
    pub id: String,
    kind: String,
    call: Value,
    began: String,
    script: Mock,
    retry: bool,
}

impl Deref for Host {
    type Target = Sandbox;

    fn deref(&self) -> &Sandbox {
        &self.sandbox
    }
}

impl Host {
    pub fn new() -> Self {
        let sandbox = Sandbox::new();
        sandbox.sh("git init -q");
        Self { sandbox, serial: Cell::new(0), turn: Cell::new(0), lead: RefCell::default() }
    }

    /// The folder that holds the session's transcripts.
    pub fn projects(&self) -> PathBuf {
        self.config.join("projects")
    }

    /// `fields`, with those that every event has.
    pub fn event(&self, name: &str, mut fields: Value) -> Value {
        fields["hook_event_name"] = json!(name);
        fields["session_id"] = json!("session");
        fields["cwd"] = json!(self.project);
        fields["transcript_path"] = json!(self.projects().join("p/session.jsonl"));
        fields
    }

    pub fn fire(&self, name: &str, fields: Value) -> Heard {
        let event = self.event(name, fields);
        let settings: Value = serde_json::from_str(FRAGMENT).unwrap();
        let matches = |group: &&Value| {
            group["matcher"]
                .as_str()
                .is_none_or(|it| it.split('|').any(|it| event["tool_name"] == it))
        };
        let groups = settings["hooks"][name].as_array().unwrap().iter().filter(matches);
        let answers: Vec<_> = (groups.flat_map(|group| group["hooks"].as_array().unwrap()))
            .map(|hook| hook["command"].as_str().unwrap().trim_end_matches('"'))
            .map(|command| self.hook(command.rsplit('/').next().unwrap(), &event))
            .collect();
        let join = |part: fn(&Answer) -> Option<&str>| {
            answers.iter().filter_map(part).collect::<Vec<_>>().join("\n")
        };
        Heard { block: join(Answer::block), note: join(Answer::note), alert: join(Answer::alert) }
    }

    /// The lead begins another message.
    pub fn next_turn(&self) {
        self.turn.set(self.turn.get() + 1);
    }

    /// Makes an Agent call in the lead's current message, and gives the call and what it heard.
    pub fn call(&self, input: Value) -> (Value, Heard) {
        self.serial.set(self.serial.get() + 1);
        let id = format!("call{}", self.serial.get());
        let block = json!({"type": "tool_use", "id": id, "name": "Agent", "input": input});
        let message = json!({"id": format!("turn{}", self.turn.get()), "content": [block]});
        *self.lead.borrow_mut() +=
            &format!("{}\n", json!({"type": "assistant", "message": message}));
        self.write(self.projects().join("p/session.jsonl"), &*self.lead.borrow());
        let call = json!({"tool_name": "Agent", "tool_use_id": id, "tool_input": input, "model": "sonnet"});
        (call.clone(), self.fire("PreToolUse", call))
    }

    /// Tries a dispatch in a turn of its own, without starting the agent.
    pub fn attempt(&self, kind: &str, prompt: &str) -> Heard {
        self.next_turn();
        self.call(json!({"subagent_type": kind, "prompt": prompt})).1
    }

    /// Dispatches an agent in a turn of its own. The dispatch must not be denied.
    pub fn dispatch(&self, kind: &str, prompt: &str) -> Subagent<'_> {
        self.next_turn();
        let (call, heard) = self.call(json!({"subagent_type": kind, "prompt": prompt}));
        assert_eq!(heard.block, "", "the dispatch of {kind}");
        let id = format!("a{}", self.serial.get());
        let (kind, script) = (kind.to_owned(), Mock::dispatched(prompt));
        let agent = Subagent { host: self, id, kind, call, began: now(), script, retry: false };
        agent.write_meta(None);
        agent.fire("SubagentStart", json!({}));
        agent.then(|script| script)
    }

    /// The lead edits a file.
    pub fn edit(&self, path: &str) {
        self.fire("PostToolUse", self.edit_call(path));
    }

    /// The lead ends its turn.
    pub fn stop(&self, message: &str) -> Heard {
        self.fire("Stop", json!({"last_assistant_message": message, "background_tasks": []}))
    }

    fn edit_call(&self, path: &str) -> Value {
        let path = self.write(path, "b\n");
        let response = json!({"filePath": path, "originalFile": "a\n"});
        json!({"tool_name": "Edit", "tool_input": {"file_path": path}, "tool_response": response})
    }
}

impl Subagent<'_> {
    pub fn transcript(&self) -> PathBuf {
        self.host.projects().join(format!("p/session/subagents/agent-{}.jsonl", self.id))
    }

    /// Dispatches an agent of its own.
    pub fn dispatch(&self, kind: &str, prompt: &str) -> Self {
        let child = self.host.dispatch(kind, prompt);
        child.write_meta(Some(&self.id));
        child
    }

    /// Adds steps to the transcript.
    pub fn then(mut self, steps: impl FnOnce(Mock) -> Mock) -> Self {
        self.add(steps);
        self
    }

    /// Edits a file of the project.
    pub fn edits(self, path: &str) -> Self {
        self.fire("PostToolUse", self.host.edit_call(path));
        self.then(|script| script.edits(path))
    }

    /// Edits a file, and runs the tests, which pass.
    pub fn fixes(self, path: &str) -> Self {
        self.edits(path).then(|script| script.runs("pytest -q", "..\n2 passed in 0.01s"))
    }

    /// Fires an event from inside this agent.
    pub fn fire(&self, name: &str, mut fields: Value) -> Heard {
        fields["agent_id"] = json!(self.id);
        fields["agent_type"] = json!(self.kind);
        self.host.fire(name, fields)
    }

    /// Stops with `report`, and gives the reason if it is sent back.
    pub fn stop(&mut self, report: &str) -> String {
        self.stop_among(report, json!([]))
    }

    /// Stops while it is itself among the session's background tasks.
    pub fn stop_in_background(&mut self, report: &str) -> String {
        self.stop_among(report, json!([{"id": self.id, "type": "subagent", "status": "running"}]))
    }

    /// Stops with `report`, which must pass, and gives the receipt.
    pub fn report(&mut self, report: &str) -> String {
        assert_eq!(self.stop(report), "", "the report {report:?}");
        self.returns("completed")
    }

    /// The Agent call returns to the lead, and this gives what the lead is told.
    pub fn returns(&self, status: &str) -> String {
        let mut call = self.call.clone();
        call["tool_response"] = json!({"status": status, "agentId": self.id});
        self.host.fire("PostToolUse", call).note
    }

    /// The Agent call fails, and this gives what the lead is told.
    pub fn fails(&self) -> String {
        self.host.fire("PostToolUseFailure", self.call.clone()).note
    }

    /// The lead is notified, and this gives what it is told.
    pub fn notifies(&self, status: &str) -> String {
        let prompt = format!(
            "<task-notification>\n<task-id>{}</task-id>\n<status>{status}</status>\n</task-notification>",
            self.id
        );
        self.host.fire("UserPromptSubmit", json!({"prompt": prompt})).note
    }

    /// Starts again, for a resume or a wake that `steps` writes.
    pub fn restarts(mut self, steps: impl FnOnce(Mock) -> Mock) -> Self {
        self.retry = false;
        self.fire("SubagentStart", json!({}));
        self.then(steps)
    }

    fn write_meta(&self, parent: Option<&str>) {
        let prompt = self.call["tool_input"]["prompt"].as_str().unwrap();
        let meta = json!({
            "agentType": self.kind,
            "description": prompt.lines().next().unwrap_or_default(),
            "toolUseId": self.call["tool_use_id"],
            "parentAgentId": parent,
        });
        self.host.write(self.transcript().with_extension("meta.json"), meta.to_string());
    }

    fn stop_among(&mut self, report: &str, background: Value) -> String {
        self.add(|script| script.says(report));
        let event = json!({
            "last_assistant_message": report,
            "stop_hook_active": self.retry,
            "agent_transcript_path": self.transcript(),
            "background_tasks": background,
        });
        let heard = self.fire("SubagentStop", event);
        assert_eq!((&*heard.note, &*heard.alert), ("", ""), "a note would restart the subagent");
        if !heard.block.is_empty() {
            self.retry = true;
            self.add(Mock::blocked);
        }
        heard.block
    }

    /// The mock's directory and clock are fixed, and become the project and the dispatch's time.
    fn add(&mut self, steps: impl FnOnce(Mock) -> Mock) {
        self.script = steps(std::mem::take(&mut self.script));
        let project = json!(self.host.project).to_string();
        let text = self.script.jsonl().replace(&format!("\"{CWD}"), project.trim_end_matches('"'));
        let dated = |line: &str| {
            let mut row: Value = serde_json::from_str(line).unwrap();
            row["timestamp"] = json!(self.began);
            format!("{row}\n")
        };
        self.host.write(self.transcript(), text.lines().map(dated).collect::<String>());
    }
}

fn now() -> String {
    format!("{:.3}", jiff::Timestamp::try_from(SystemTime::now()).unwrap())
}
