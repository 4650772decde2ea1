//! The event on a hook's stdin. Every field is optional, null counts as absent, and unknown
//! fields are ignored, since the host adds them often.

use std::fmt;
use std::path::PathBuf;

use serde_json::{Map, Value};

use gate_base::{json, text};

/// The largest event that is read. An edit's event holds the whole file.
pub const MAX_EVENT_BYTES: u64 = 64 << 20;

/// The events that some hook is registered for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum EventName {
    SubagentStart,
    #[default]
    SubagentStop,
    Stop,
    TaskCompleted,
    PreToolUse,
    PostToolUse,
    PostToolUseFailure,
    UserPromptSubmit,
}

impl EventName {
    const ALL: [Self; 8] = [
        Self::SubagentStart,
        Self::SubagentStop,
        Self::Stop,
        Self::TaskCompleted,
        Self::PreToolUse,
        Self::PostToolUse,
        Self::PostToolUseFailure,
        Self::UserPromptSubmit,
    ];

    /// The name as the host spells it.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::SubagentStart => "SubagentStart",
            Self::SubagentStop => "SubagentStop",
            Self::Stop => "Stop",
            Self::TaskCompleted => "TaskCompleted",
            Self::PreToolUse => "PreToolUse",
            Self::PostToolUse => "PostToolUse",
            Self::PostToolUseFailure => "PostToolUseFailure",
            Self::UserPromptSubmit => "UserPromptSubmit",
        }
    }
}

/// The tools that hooks tell apart.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Tool {
    /// `Agent`, or `Task` in older clients.
    Agent,
    /// `Edit`, `MultiEdit`, `Write` or `NotebookEdit`.
    Edit,
    Bash,
    TaskUpdate,
    Handback,
    #[default]
    Other,
}

/// Something that runs in the background of the session. The host does not say whose it is.
#[derive(Debug, PartialEq)]
pub struct BackgroundTask {
    pub id: String,
    /// `subagent`, `shell` and so on.
    pub kind: String,
    pub running: bool,
}

/// One hook event.
#[derive(Debug, Default)]
pub struct Event {
    pub name: EventName,
    pub session_id: Option<String>,
    /// The lead's transcript.
    pub transcript_path: Option<PathBuf>,
    pub cwd: Option<PathBuf>,
    /// Set when the event comes from inside a subagent.
    pub agent_id: Option<String>,
    pub agent_type: Option<String>,
    pub agent_transcript_path: Option<PathBuf>,
    pub stop_hook_active: bool,
    /// Only the last text block, and stale after an empty retry.
    pub last_assistant_message: Option<String>,
    pub background_tasks: Vec<BackgroundTask>,
    pub task_id: Option<String>,
    pub task_subject: Option<String>,
    pub teammate_name: Option<String>,
    pub tool: Tool,
    pub tool_use_id: Option<String>,
    pub tool_input: Value,
    pub tool_response: Value,
    /// The model of the agent that makes a tool call.
    pub model: Option<String>,
    /// That agent's reasoning effort.
    pub effort: Option<String>,
    pub prompt: Option<String>,
}

/// Why stdin held no usable event.
#[derive(Debug, PartialEq)]
pub struct InputError(String);

impl fmt::Display for InputError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for InputError {}

impl Event {
    /// Reads an event, which is a `default` one if it does not name itself.
    pub fn parse(bytes: &[u8], default: EventName) -> Result<Self, InputError> {
        let mut fields = Fields::parse(bytes)?;
        let name = match fields.string("hook_event_name")? {
            None => default,
            Some(name) => (EventName::ALL.into_iter().find(|known| known.as_str() == name))
                .ok_or_else(|| InputError(format!("unknown event {}", text::quote(&name, 60))))?,
        };
        let tool = match fields.string("tool_name")?.as_deref() {
            Some("Agent" | "Task") => Tool::Agent,
            Some("Edit" | "MultiEdit" | "Write" | "NotebookEdit") => Tool::Edit,
            Some("Bash") => Tool::Bash,
            Some("TaskUpdate") => Tool::TaskUpdate,
            Some("SubagentHandback") => Tool::Handback,
            _ => Tool::Other,
        };
        Ok(Self {
            name,
            session_id: fields.filled("session_id")?,
            transcript_path: fields.filled("transcript_path")?.map(PathBuf::from),
            cwd: fields.filled("cwd")?.map(PathBuf::from),
            agent_id: fields.filled("agent_id")?,
            agent_type: fields.string("agent_type")?,
            agent_transcript_path: fields.filled("agent_transcript_path")?.map(PathBuf::from),
            stop_hook_active: fields.flag("stop_hook_active")?,
            last_assistant_message: fields.string("last_assistant_message")?,
            background_tasks: fields.background_tasks()?,
            task_id: fields.filled("task_id")?,
            task_subject: fields.string("task_subject")?,
            teammate_name: fields.filled("teammate_name")?,
            tool,
            tool_use_id: fields.filled("tool_use_id")?,
            tool_input: fields.tool_input(tool)?,
            tool_response: fields.take("tool_response"),
            model: fields.take("model").as_str().map(String::from),
            effort: fields.take("effort")["level"].as_str().map(String::from),
            prompt: fields.string("prompt")?,
        })
    }

    /// What can be saved of an event that [`Event::parse`] refuses: whose it is, and whether it is
    /// a subagent's stop. That is enough to file the fault where the receipt will find it.
    pub fn salvage(bytes: &[u8]) -> Self {
        let Ok(mut fields) = Fields::parse(bytes) else {
            return Self { name: EventName::Stop, ..Self::default() };
        };
        let is_a_report = fields.take("hook_event_name") == EventName::SubagentStop.as_str();
        Self {
            name: if is_a_report { EventName::SubagentStop } else { EventName::Stop },
            session_id: fields.filled("session_id").unwrap_or_default(),
            agent_id: fields.filled("agent_id").unwrap_or_default(),
            ..Self::default()
        }
    }

    /// A text field of the tool's input.
    pub fn input(&self, field: &str) -> Option<&str> {
        self.tool_input[field].as_str()
    }

    /// A text field of the tool's response.
    pub fn response(&self, field: &str) -> Option<&str> {
        self.tool_response[field].as_str()
    }

    /// The file that an editing tool names.
    pub fn edited_path(&self) -> Option<&str> {
        self.input("file_path").or_else(|| self.input("notebook_path"))
    }

    /// Whether this event delivers a subagent's report through the hand-back tool.
    pub fn is_handback(&self) -> bool {
        self.name == EventName::PreToolUse && self.tool == Tool::Handback
    }

    /// Whether this event may deliver a subagent's report.
    pub fn is_report(&self) -> bool {
        (self.name == EventName::SubagentStop || self.is_handback()) && !self.is_internal()
    }

    /// The report as the event has it, which the transcript may correct.
    pub fn report_text(&self) -> Option<&str> {
        if self.is_handback() {
            self.input("message")
        } else {
            self.last_assistant_message.as_deref()
        }
    }

    /// For the stop of a workflow's agent, the running workflows. It belongs to one of them.
    pub fn workflows(&self) -> impl Iterator<Item = &str> {
        let folder = self.agent_transcript_path.as_ref().and_then(|path| path.ancestors().nth(2));
        let is_member = folder.is_some_and(|folder| folder.ends_with("subagents/workflows"));
        let tasks =
            self.background_tasks.iter().filter(move |it| is_member && it.kind == "workflow");
        tasks.map(|task| task.id.as_str())
    }

    /// Whether it comes from one of the host's own agents, such as compaction.
    pub fn is_internal(&self) -> bool {
        self.agent_type.as_deref() == Some("")
    }

    /// The subagent's transcript. Tool events do not name it, but it has a fixed place.
    pub fn agent_transcript(&self) -> Option<PathBuf> {
        self.agent_transcript_path.clone().or_else(|| self.transcript_of(self.agent_id.as_deref()?))
    }

    /// Where the host keeps the transcript of this session's subagent `id`.
    pub fn transcript_of(&self, id: &str) -> Option<PathBuf> {
        let plain = id.chars().all(|c| c.is_alphanumeric() || "-_@".contains(c));
        let folder = self.transcript_path.as_ref()?.with_extension("").join("subagents");
        plain.then(|| folder.join(format!("agent-{id}.jsonl")))
    }
}

/// The event's object, from which fields are taken one by one so that an error can name its field.
struct Fields(Map<String, Value>);

impl Fields {
    fn parse(bytes: &[u8]) -> Result<Self, InputError> {
        let bytes = json::mend(bytes);
        let source = str::from_utf8(&bytes)
            .map_err(|error| InputError(format!("stdin is not UTF-8: {error}")))?;
        if source.trim_ascii().is_empty() {
            return Err(InputError("stdin is empty; it should hold one JSON event".into()));
        }
        match serde_json::from_str(source) {
            Ok(Value::Object(fields)) => Ok(Self(fields)),
            Ok(other) => Err(mistyped("the event", "a JSON object", &other)),
            Err(error) => Err(InputError(format!("stdin is not valid JSON: {error}"))),
        }
    }

    fn take(&mut self, field: &str) -> Value {
        self.0.get_mut(field).map(Value::take).unwrap_or_default()
    }

    fn string(&mut self, field: &str) -> Result<Option<String>, InputError> {
        match self.take(field) {
            Value::Null => Ok(None),
            Value::String(text) => Ok(Some(text)),
            other => Err(mistyped(field, "a string", &other)),
        }
    }

    fn filled(&mut self, field: &str) -> Result<Option<String>, InputError> {
        Ok(self.string(field)?.filter(|text| !text.is_empty()))
    }

    fn flag(&mut self, field: &str) -> Result<bool, InputError> {
        match self.take(field) {
            Value::Null => Ok(false),
            Value::Bool(flag) => Ok(flag),
            other => Err(mistyped(field, "true or false", &other)),
        }
    }

    fn tool_input(&mut self, tool: Tool) -> Result<Value, InputError> {
        let input = self.take("tool_input");
        if !input.is_null() && !input.is_object() {
            return Err(mistyped("tool_input", "an object", &input));
        }
        let texts: &[&str] = match tool {
            Tool::Agent => &["prompt", "subagent_type"],
            Tool::Edit => &["file_path"],
            Tool::Bash => &["command"],
            Tool::Handback => &["message"],
            Tool::TaskUpdate | Tool::Other => &[],
        };
        match texts.iter().find(|field| !input[field].is_null() && !input[field].is_string()) {
            Some(field) => Err(mistyped(&format!("tool_input.{field}"), "a string", &input[field])),
            None => Ok(input),
        }
    }

    fn background_tasks(&mut self) -> Result<Vec<BackgroundTask>, InputError> {
        let task = |task: &Value| {
            let ended = ["completed", "failed", "killed", "stopped"];
            Some(BackgroundTask {
                id: task["id"].as_str()?.into(),
                kind: task["type"].as_str().unwrap_or_default().into(),
                running: !task["status"].as_str().is_some_and(|status| ended.contains(&status)),
            })
        };
        match self.take("background_tasks") {
            Value::Null => Ok(Vec::new()),
            Value::Array(tasks) => Ok(tasks.iter().filter_map(task).collect()),
            other => Err(mistyped("background_tasks", "a list", &other)),
        }
    }
}

fn mistyped(what: &str, expected: &str, found: &Value) -> InputError {
    let found = match found {
        Value::Null => "null",
        Value::Bool(_) => "a boolean",
        Value::Number(_) => "a number",
        Value::String(_) => "a string",
        Value::Array(_) => "a list",
        Value::Object(_) => "an object",
    };
    InputError(format!("{what} should be {expected}, but is {found}"))
}
