//! An agent of the fake host, the lead or a subagent: its events, what it is told and how it stops.
//! Its calls are in `tools` and `dispatch`.

use std::cell::Cell;
use std::path::PathBuf;
use std::rc::Rc;

use serde_json::{Value, json};

use super::Sandbox;
use super::dispatch::Dispatch;
use super::host::{Heard, Host};
use super::transcript::{self, assistant_row, user_row};

/// A handle on an agent. Steps give the handle back, so that they can be chained.
#[derive(Clone)]
pub struct Agent<'a> {
    pub(super) host: &'a Host,
    pub(super) state: Rc<State>,
}

pub(super) struct State {
    /// `None` for the lead.
    pub dispatch: Option<Dispatch>,
    pub cwd: PathBuf,
    pub transcript: PathBuf,
    /// The host's `stop_hook_active`.
    pub sent_back: Cell<bool>,
}

impl State {
    pub fn of_lead(sandbox: &Sandbox) -> Self {
        Self {
            dispatch: None,
            cwd: sandbox.project.clone(),
            transcript: sandbox.config.join("projects/p/session.jsonl"),
            sent_back: Cell::new(false),
        }
    }
}

impl Agent<'_> {
    pub fn transcript(&self) -> PathBuf {
        self.state.transcript.clone()
    }

    /// `fields`, with those that every event from this agent has.
    pub fn event(&self, name: &str, mut fields: Value) -> Value {
        fields["hook_event_name"] = json!(name);
        fields["session_id"] = json!("session");
        fields["prompt_id"] = json!(self.host.prompt_id());
        fields["cwd"] = json!(self.state.cwd);
        fields["transcript_path"] = json!(self.host.lead().transcript());
        if let Some(dispatch) = &self.state.dispatch {
            fields["agent_id"] = json!(dispatch.id);
            fields["agent_type"] = json!(dispatch.kind);
        }
        fields
    }

    /// Fires an event from this agent, and leaves the transcript as it is.
    pub fn fire(&self, name: &str, fields: Value) -> Heard {
        self.host.send(&self.event(name, fields))
    }

    /// The user types a prompt, which opens a turn of the lead.
    pub fn is_asked(&self, prompt: &str) -> Self {
        self.opens_turn(prompt, json!({"turnOrigin": "human"}));
        self.clone()
    }

    /// The user ends the lead's turn, for which no stop hook runs.
    pub fn is_interrupted(&self) -> Self {
        let content = json!([{"type": "text", "text": "[Request interrupted by user]"}]);
        self.record(json!({"type": "user", "message": {"role": "user", "content": content}}));
        self.clone()
    }

    /// Writes a message, and does not stop.
    pub fn says(&self, text: &str) -> Self {
        self.says_all(&[text])
    }

    /// Writes one message of several text blocks.
    pub fn says_all(&self, blocks: &[&str]) -> Self {
        let message = self.begins_message();
        for text in blocks {
            self.record(assistant_row(message, json!({"type": "text", "text": text})));
        }
        self.clone()
    }

    /// Stops with `message`. If it is sent back, its next stop is a retry.
    pub fn stop(&self, message: &str) -> Heard {
        self.after_stop(self.host.send(&self.stop_event(message)))
    }

    /// Stops, and one hook misses it.
    pub fn stop_missed_by(&self, hook: &str, message: &str) -> Heard {
        self.after_stop(self.host.send_except(hook, &self.stop_event(message)))
    }

    /// Stops with the same message until it is let through, and gives each reason for a block.
    pub fn insists(&self, message: &str) -> Vec<String> {
        let blocks = (0..9).map(|_| self.stop(message).block).take_while(|it| !it.is_empty());
        let blocks: Vec<_> = blocks.collect();
        assert!(blocks.len() < 9, "the hooks never let it stop: {blocks:?}");
        blocks
    }

    /// Writes the last message, and gives the event of the stop without sending it.
    pub fn stop_event(&self, message: &str) -> Value {
        self.says(message);
        let mut running = self.host.background.borrow().clone();
        let own = self.state.dispatch.as_ref().filter(|it| it.in_background.get());
        running.extend(own.map(|it| it.id.clone()));
        let task = |id| json!({"id": id, "type": "subagent", "status": "running"});
        let mut fields = json!({
            "last_assistant_message": message,
            "stop_hook_active": self.state.sent_back.get(),
            "background_tasks": Value::from_iter(running.iter().map(task)),
        });
        if self.is_lead() {
            return self.event("Stop", fields);
        }
        fields["agent_transcript_path"] = json!(self.transcript());
        self.event("SubagentStop", fields)
    }

    fn after_stop(&self, heard: Heard) -> Heard {
        assert_eq!(heard.note, "", "a note would restart the agent");
        assert!(self.is_lead() || heard.alert.is_empty(), "nobody sees this: {heard:?}");
        if !heard.block.is_empty() {
            self.is_sent_back(&heard.block);
        } else if self.is_lead() {
            self.host.turn_is_open.set(false);
        }
        heard
    }

    /// A hook blocks its stop. Tests call this for a hook that is not ours.
    pub fn is_sent_back(&self, reason: &str) -> Self {
        self.state.sent_back.set(true);
        let feedback = format!("Stop hook feedback:\n{reason}");
        self.record(user_row(json!(feedback), json!({"isMeta": true})));
        self.clone()
    }

    pub(super) fn is_lead(&self) -> bool {
        self.state.dispatch.is_none()
    }

    pub(super) fn opens_turn(&self, prompt: &str, flags: Value) -> Heard {
        assert!(self.is_lead(), "only the lead has turns");
        self.host.turn.set(self.host.turn.get() + 1);
        self.host.turn_is_open.set(true);
        self.state.sent_back.set(false);
        let heard = self.fire("UserPromptSubmit", json!({"prompt": prompt}));
        self.record(user_row(json!(prompt), flags));
        heard
    }

    /// Gives the number of a new message. A lead between turns is first asked to go on.
    pub(super) fn begins_message(&self) -> usize {
        if self.is_lead() && !self.host.turn_is_open.get() {
            self.is_asked("Go on.");
        }
        self.host.next_number()
    }

    pub(super) fn record(&self, mut row: Value) {
        row["sessionId"] = json!("session");
        row["cwd"] = json!(self.state.cwd);
        row["isSidechain"] = json!(!self.is_lead());
        if let Some(dispatch) = &self.state.dispatch {
            row["agentId"] = json!(dispatch.id);
        }
        if row["type"] == "user" {
            row["promptId"] = json!(self.host.prompt_id());
        }
        transcript::append(&self.state.transcript, row);
    }
}
