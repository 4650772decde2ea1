//! A subagent's life: the Agent call that starts it, resumes and wakes, and how its caller hears of
//! its end.

use std::cell::Cell;
use std::path::Path;
use std::rc::Rc;

use serde_json::{Value, json};

use super::agent::{Agent, State};
use super::host::Heard;
use super::tools::Ending;
use super::transcript::{notification, user_row};

/// What only a subagent has.
pub(super) struct Dispatch {
    pub id: String,
    pub kind: String,
    pub in_background: Cell<bool>,
    caller: Rc<State>,
    /// The Agent call. A workflow's agent has only its input.
    call: Value,
}

impl Agent<'_> {
    /// Dispatches an agent, which must not be denied. The prompt's first line describes the job.
    #[track_caller]
    pub fn dispatch(&self, kind: &str, prompt: &str) -> Self {
        self.dispatch_in(&self.state.cwd, kind, prompt)
    }

    /// Dispatches an agent that works in another directory, such as a worktree.
    #[track_caller]
    pub fn dispatch_in(&self, cwd: &Path, kind: &str, prompt: &str) -> Self {
        let description = prompt.lines().next().unwrap_or_default();
        let input = json!({"subagent_type": kind, "description": description, "prompt": prompt});
        let (call, heard) = self.begins_call(self.begins_message(), "Agent", input);
        heard.passes();
        self.starts(kind, call, cwd, "subagents")
    }

    /// A workflow starts an agent, with no Agent call.
    pub fn workflow_starts(&self, kind: &str, prompt: &str) -> Self {
        let call = json!({"tool_input": {"prompt": prompt}});
        self.starts(kind, call, &self.state.cwd, "subagents/workflows/wf_1")
    }

    /// Starts an in-process teammate. Its events carry its name, and the lead is not notified of it.
    pub fn starts_teammate(&self, name: &str, kind: &str, prompt: &str) -> Self {
        let input =
            json!({"subagent_type": kind, "description": prompt, "prompt": prompt, "name": name});
        let (mut call, _) = self.begins_call(self.begins_message(), "Agent", input);
        call["tool_input"]["prompt"] = json!(format!(
            "<teammate-message teammate_id=\"team-lead\">\n{prompt}\n</teammate-message>"
        ));
        let teammate = self.starts(name, call, &self.state.cwd, "subagents");
        let meta = json!({
            "agentType": name, "description": prompt, "taskKind": "in_process_teammate",
            "customAgentType": kind,
        });
        self.host.write(teammate.transcript().with_extension("meta.json"), meta.to_string());
        let response = json!({"status": "teammate_spawned", "agentId": teammate.id()});
        teammate.ends_dispatch(Ending::Success("Spawned successfully.".into(), response));
        teammate
    }

    /// Makes these Agent calls in one message. No agent starts.
    pub fn attempts_at_once(&self, inputs: &[Value]) -> Vec<Heard> {
        let message = self.begins_message();
        inputs.iter().map(|input| self.begins_call(message, "Agent", input.clone()).1).collect()
    }

    pub fn id(&self) -> &str {
        &self.own_dispatch().id
    }

    /// The Agent call returns at once, and the agent goes on in the background.
    pub fn in_background(&self) -> Self {
        let response = json!({"status": "async_launched", "isAsync": true, "agentId": self.id()});
        let text = format!("Async agent launched successfully.\nagentId: {}", self.id());
        assert_eq!(self.ends_dispatch(Ending::Success(text, response)), "");
        self.goes_to_background();
        self.clone()
    }

    /// Stops with `report`, which must pass, and gives the receipt.
    #[track_caller]
    pub fn report(&self, report: &str) -> String {
        self.stop(report).passes();
        if self.own_dispatch().in_background.get() {
            self.notifies("completed")
        } else {
            self.returns()
        }
    }

    /// The Agent call returns, and this gives what the caller is told.
    pub fn returns(&self) -> String {
        let response = json!({"status": "completed", "agentId": self.id()});
        self.ends_dispatch(Ending::Success(format!("agentId: {}", self.id()), response))
    }

    /// The Agent call fails, and this gives what the caller is told.
    pub fn fails(&self) -> String {
        self.ends_dispatch(Ending::Failure("API Error: 500".into()))
    }

    /// The lead is notified of this background agent, and this gives what it is told.
    pub fn notifies(&self, status: &str) -> String {
        self.host.background.borrow_mut().remove(self.id());
        self.host.lead().is_notified(self.id(), status)
    }

    /// The lead is notified of a task, and this gives what it is told. Between turns, that opens one.
    pub fn is_notified(&self, task: &str, status: &str) -> String {
        let prompt = notification(task, status);
        if !self.host.turn_is_open.get() {
            return self.opens_turn(&prompt, json!({"origin": {"kind": "task-notification"}})).note;
        }
        let attachment = json!({"type": "queued_command", "prompt": prompt});
        self.record(json!({"type": "attachment", "attachment": attachment}));
        self.fire("UserPromptSubmit", json!({"prompt": prompt})).note
    }

    /// Its caller sends it a message, and it runs again, in the background.
    pub fn is_resumed(&self, message: &str) -> Self {
        self.caller().uses("SendMessage", json!({"to": self.id(), "message": message}), || {});
        self.restarts(message, "coordinator")
    }

    /// The end of its background task wakes it.
    pub fn is_woken(&self, task: &str) -> Self {
        self.restarts(&notification(task, "completed"), "task-notification")
    }

    fn starts(&self, kind: &str, call: Value, cwd: &Path, folder: &str) -> Self {
        let id = format!("a{:03}", self.host.next_number());
        let transcript = self.host.projects().join(format!("p/session/{folder}/agent-{id}.jsonl"));
        let prompt = call["tool_input"]["prompt"].clone();
        let meta = json!({
            "agentType": kind,
            "description": call["tool_input"]["description"],
            "toolUseId": call["tool_use_id"],
            "parentAgentId": self.state.dispatch.as_ref().map(|it| &it.id),
        });
        self.host.write(transcript.with_extension("meta.json"), meta.to_string());
        let (caller, in_background) = (Rc::clone(&self.state), Cell::new(false));
        let dispatch = Some(Dispatch { id, kind: kind.into(), in_background, caller, call });
        let state = State { dispatch, cwd: cwd.into(), transcript, sent_back: Cell::new(false) };
        let agent = Self { host: self.host, state: Rc::new(state) };
        agent.fire("SubagentStart", json!({})).passes();
        agent.record(user_row(prompt, json!({})));
        agent
    }

    fn restarts(&self, message: &str, origin: &str) -> Self {
        self.state.sent_back.set(false);
        self.goes_to_background();
        self.fire("SubagentStart", json!({})).passes();
        self.record(user_row(json!(message), json!({"isMeta": true, "origin": {"kind": origin}})));
        self.clone()
    }

    fn goes_to_background(&self) {
        self.own_dispatch().in_background.set(true);
        self.host.background.borrow_mut().insert(self.id().into());
    }

    fn ends_dispatch(&self, ending: Ending) -> String {
        self.caller().ends_call(&self.own_dispatch().call, ending).note
    }

    fn caller(&self) -> Self {
        Self { host: self.host, state: Rc::clone(&self.own_dispatch().caller) }
    }

    fn own_dispatch(&self) -> &Dispatch {
        self.state.dispatch.as_ref().expect("the lead was not dispatched")
    }
}
