//! Plays the host's part: one session, whose events go to every hook that settings.partial.json
//! registers for them. The tests with the real client are in client-tests.

use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsString;
use std::io::Write;
use std::ops::Deref;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::rc::Rc;

use serde_json::{Value, json};

use super::agent::{Agent, State};
use super::{Answer, HOOKS, Sandbox, assert_has, binary};

const SETTINGS: &str = include_str!("../../settings.partial.json");

/// One session, whose id is `session`.
pub struct Host {
    sandbox: Sandbox,
    lead: Rc<State>,
    environment: RefCell<BTreeMap<String, OsString>>,
    hooks_run: Cell<bool>,
    shown: RefCell<String>,
    serial: Cell<usize>,
    /// The number of the lead's latest turn.
    pub(super) turn: Cell<usize>,
    pub(super) turn_is_open: Cell<bool>,
    /// The background agents of whose end the lead has not been notified.
    pub(super) background: RefCell<BTreeSet<String>>,
}

/// All that the hooks answered to one event, each kind joined into one text.
#[derive(Debug, Default)]
pub struct Heard {
    /// The reason of a block or a denial.
    pub block: String,
    /// What the calling agent is told.
    pub note: String,
    /// What the user is shown.
    pub alert: String,
    pub stderr: String,
    /// What replaces the input of the call.
    pub updated_input: Option<Value>,
}

impl Heard {
    /// Asserts a block or a denial whose reason holds `text`.
    #[track_caller]
    pub fn blocks(&self, text: &str) {
        assert_has(&self.block, text);
    }

    /// Asserts that nothing was blocked or denied.
    #[track_caller]
    pub fn passes(&self) {
        assert_eq!(self.block, "");
    }

    /// Asserts that nothing was blocked, and that neither the agent nor the user is told anything.
    #[track_caller]
    pub fn is_silent(&self) {
        assert_eq!([&self.block, &self.note, &self.alert], ["", "", ""]);
    }
}

impl Deref for Host {
    type Target = Sandbox;

    fn deref(&self) -> &Sandbox {
        &self.sandbox
    }
}

impl Host {
    /// A session in an empty git repository.
    pub fn new() -> Self {
        let host = Self::in_sandbox(Sandbox::new());
        host.git("init -q -b main");
        host
    }

    /// A session in the sandbox's project, as it is.
    pub fn in_sandbox(sandbox: Sandbox) -> Self {
        Self {
            lead: Rc::new(State::of_lead(&sandbox)),
            sandbox,
            environment: RefCell::default(),
            hooks_run: Cell::new(true),
            shown: RefCell::default(),
            serial: Cell::new(0),
            turn: Cell::new(0),
            turn_is_open: Cell::new(false),
            background: RefCell::default(),
        }
    }

    pub fn lead(&self) -> Agent<'_> {
        Agent { host: self, state: Rc::clone(&self.lead) }
    }

    /// The lead dispatches an agent, which must not be denied.
    #[track_caller]
    pub fn dispatch(&self, kind: &str, prompt: &str) -> Agent<'_> {
        self.lead().dispatch(kind, prompt)
    }

    /// The lead tries a dispatch in a message of its own. The agent does not start.
    pub fn attempt(&self, kind: &str, prompt: &str) -> Heard {
        let input = json!({"subagent_type": kind, "prompt": prompt});
        self.lead().attempts_at_once(&[input]).remove(0)
    }

    /// Sets a variable for the hooks and for the agents' commands.
    pub fn set_env(&self, name: &str, value: impl Into<OsString>) {
        self.environment.borrow_mut().insert(name.to_owned(), value.into());
    }

    /// No hook hears of what happens in `steps`.
    pub fn without_hooks<T>(&self, steps: impl FnOnce() -> T) -> T {
        self.hooks_run.set(false);
        let result = steps();
        self.hooks_run.set(true);
        result
    }

    /// Goes on as a fork. The session keeps the id `session`, and its past gets another.
    pub fn forks(&self) {
        let parent = format!("parent-{}", self.next_number());
        let ledger = |session: &str| self.state().join(format!("ledger/{session}.jsonl"));
        std::fs::rename(ledger("session"), ledger(&parent)).unwrap();
        let mut reply =
            super::transcript::assistant_row(0, json!({"type": "text", "text": "So far."}));
        reply["requestSessionId"] = json!(parent);
        self.lead().record(reply);
        self.turn_is_open.set(false);
    }

    /// All that the hooks have shown to the user so far.
    pub fn shown(&self) -> String {
        self.shown.borrow().clone()
    }

    /// The folder that holds the session's transcripts.
    pub fn projects(&self) -> PathBuf {
        self.config.join("projects")
    }

    /// Fires an event of the lead's.
    pub fn fire(&self, name: &str, fields: Value) -> Heard {
        self.lead().fire(name, fields)
    }

    /// Runs the event's hooks in parallel.
    pub fn send(&self, event: &Value) -> Heard {
        self.send_to(&registered(event), event)
    }

    /// Runs the event's hooks but one, which is what a hook that times out amounts to.
    pub fn send_except(&self, hook: &str, event: &Value) -> Heard {
        let hooks: Vec<_> = registered(event).into_iter().filter(|name| *name != hook).collect();
        self.send_to(&hooks, event)
    }

    fn send_to(&self, hooks: &[&str], event: &Value) -> Heard {
        if !self.hooks_run.get() {
            return Heard::default();
        }
        let children: Vec<_> = hooks.iter().map(|name| self.start(name, event)).collect();
        let answers: Vec<_> = (children.into_iter())
            .map(|child| Answer::from_output(&child.wait_with_output().unwrap()))
            .collect();
        let join = |part: fn(&Answer) -> Option<&str>| {
            answers.iter().filter_map(part).collect::<Vec<_>>().join("\n")
        };
        self.shown
            .borrow_mut()
            .extend(answers.iter().filter_map(Answer::alert).map(|it| format!("{it}\n")));
        Heard {
            block: join(Answer::block),
            note: join(Answer::note),
            alert: join(Answer::alert),
            stderr: answers.iter().map(|answer| answer.stderr.as_str()).collect(),
            updated_input: (answers.iter())
                .find_map(|answer| answer.json["hookSpecificOutput"].get("updatedInput").cloned()),
        }
    }

    fn start(&self, hook: &str, event: &Value) -> Child {
        let mut command = self.in_session(self.program(binary(hook)));
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = command.spawn().unwrap();
        child.stdin.take().unwrap().write_all(event.to_string().as_bytes()).unwrap();
        child
    }

    pub(super) fn in_session(&self, mut command: Command) -> Command {
        command.env("CLAUDE_PROJECT_DIR", &self.project).envs(&*self.environment.borrow());
        command
    }

    /// A number that the session has not used yet.
    pub(super) fn next_number(&self) -> usize {
        self.serial.replace(self.serial.get() + 1) + 1
    }

    pub(super) fn prompt_id(&self) -> String {
        format!("prompt-{}", self.turn.get())
    }
}

/// The names of the binaries that are registered for `event`.
fn registered(event: &Value) -> Vec<&'static str> {
    let settings: Value = serde_json::from_str(SETTINGS).unwrap();
    let tool = event["tool_name"].as_str().unwrap_or_default();
    let names_tool = |name: &str| match name.strip_suffix(".*") {
        Some(prefix) => tool.starts_with(prefix),
        None => name == tool,
    };
    let groups = settings["hooks"][event["hook_event_name"].as_str().unwrap()].as_array();
    (groups.into_iter().flatten())
        .filter(|group| group["matcher"].as_str().is_none_or(|it| it.split('|').any(names_tool)))
        .flat_map(|group| group["hooks"].as_array().unwrap())
        .map(|hook| HOOKS.into_iter().find(|name| hook.to_string().contains(name)).unwrap())
        .collect()
}
