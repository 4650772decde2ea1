//! The event on a hook's stdin. Every field is optional, null counts as absent, and unknown
//! fields are ignored, since the host adds them often.

use std::path::PathBuf;
use std::{fmt, fs};

use serde::de::{DeserializeOwned, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::Value;
use serde_json::value::RawValue;

use gate_base::{json, text};

use crate::notification::ENDED;
use crate::{Tool, ToolInput, ToolResponse};

/// The largest event that is read. An edit's event holds the whole file.
pub const MAX_EVENT_BYTES: u64 = 16 << 20;
/// The longest list in an event. Each item takes far more memory than its text.
const MOST_ITEMS: usize = 10_000;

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

/// Something that runs in the background of the session. The host does not say whose it is.
#[derive(Debug, Default, PartialEq, Deserialize)]
#[serde(default)]
pub struct BackgroundTask {
    #[serde(deserialize_with = "or_default")]
    pub id: String,
    /// `subagent`, `shell` and so on.
    #[serde(rename = "type", deserialize_with = "or_default")]
    pub kind: String,
    pub status: Option<String>,
}

impl BackgroundTask {
    pub fn is_running(&self) -> bool {
        !self.status.as_deref().is_some_and(|status| ENDED.contains(&status))
    }
}

/// How hard the model of the agent that makes a call thinks.
#[derive(Debug, Default, Deserialize)]
pub struct Effort {
    pub level: Option<String>,
}

/// One hook event.
#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct Event {
    #[serde(skip)]
    pub name: EventName,
    pub hook_event_name: Option<String>,
    #[serde(deserialize_with = "filled")]
    pub session_id: Option<String>,
    /// The lead's transcript.
    #[serde(deserialize_with = "filled")]
    pub transcript_path: Option<PathBuf>,
    #[serde(deserialize_with = "filled")]
    pub cwd: Option<PathBuf>,
    /// Names the lead's turn.
    #[serde(deserialize_with = "lenient")]
    pub prompt_id: Option<String>,
    /// Set when the event comes from inside a subagent.
    #[serde(deserialize_with = "filled")]
    pub agent_id: Option<String>,
    pub agent_type: Option<String>,
    #[serde(deserialize_with = "filled")]
    pub agent_transcript_path: Option<PathBuf>,
    #[serde(deserialize_with = "or_default")]
    pub stop_hook_active: bool,
    /// Only the last text block, and stale after an empty retry.
    pub last_assistant_message: Option<String>,
    #[serde(deserialize_with = "list")]
    pub background_tasks: Vec<BackgroundTask>,
    #[serde(deserialize_with = "filled")]
    pub task_id: Option<String>,
    pub task_subject: Option<String>,
    #[serde(rename = "tool_name")]
    pub tool: Tool,
    #[serde(deserialize_with = "filled")]
    pub tool_use_id: Option<String>,
    #[serde(deserialize_with = "or_default")]
    pub tool_input: ToolInput,
    /// Before an Agent call, its whole input, with the fields that we do not know.
    #[serde(skip)]
    pub whole_dispatch: Option<Value>,
    /// `None` where the response is no object, as when a call fails.
    #[serde(deserialize_with = "lenient")]
    pub tool_response: Option<ToolResponse>,
    /// The model of the agent that makes a tool call.
    #[serde(deserialize_with = "lenient")]
    pub model: Option<String>,
    #[serde(deserialize_with = "lenient")]
    pub effort: Option<Effort>,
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

/// Whose an event is, and whether it brings a subagent's report. That is enough to file a fault
/// where the receipt will find it.
#[derive(Clone, Default)]
pub struct Owner {
    is_a_report: bool,
    session_id: Option<String>,
    agent_id: Option<String>,
}

impl Owner {
    /// What can be saved of an event that [`Event::parse`] refuses.
    pub fn salvage(bytes: &[u8]) -> Self {
        #[derive(Default, Deserialize)]
        #[serde(default)]
        struct Fields {
            hook_event_name: Option<String>,
            #[serde(deserialize_with = "filled")]
            session_id: Option<String>,
            #[serde(deserialize_with = "lenient")]
            agent_id: Option<String>,
        }
        let Fields { hook_event_name, session_id, agent_id } = object(bytes).unwrap_or_default();
        let is_a_report = hook_event_name.as_deref() == Some(EventName::SubagentStop.as_str());
        Self { is_a_report, session_id, agent_id }
    }
}

impl From<Owner> for Event {
    fn from(Owner { is_a_report, session_id, agent_id }: Owner) -> Self {
        let name = if is_a_report { EventName::SubagentStop } else { EventName::PostToolUse };
        Self { name, session_id, agent_id, ..Self::default() }
    }
}

impl Event {
    /// Reads an event, which is a `default` one if it does not name itself.
    pub fn parse(bytes: &[u8], default: EventName) -> Result<Self, InputError> {
        let mut event: Self = object(bytes)?;
        event.name = match &event.hook_event_name {
            None => default,
            Some(name) => (EventName::ALL.into_iter().find(|known| known.as_str() == name))
                .ok_or_else(|| InputError(format!("unknown event {}", text::quote(name, 60))))?,
        };
        if (event.name, event.tool) == (EventName::PreToolUse, Tool::Agent) {
            event.whole_dispatch = object(bytes).ok().map(|mut it: Value| it["tool_input"].take());
        }
        Ok(event)
    }

    /// The input of this Agent call, with `paragraph` at the end of its prompt.
    pub fn dispatch_ending_in(&self, paragraph: &str) -> Option<Value> {
        let mut input = self.whole_dispatch.clone()?;
        *input.get_mut("prompt")? =
            format!("{}\n\n{paragraph}", self.tool_input.prompt.as_ref()?).into();
        Some(input)
    }

    /// Whose it is.
    pub fn owner(&self) -> Owner {
        Owner {
            is_a_report: self.name == EventName::SubagentStop || self.is_handback(),
            session_id: self.session_id.clone(),
            agent_id: self.agent_id.clone(),
        }
    }

    /// The file that an editing tool names.
    pub fn edited_path(&self) -> Option<&str> {
        let answered = || self.tool_response.as_ref()?.file_path.as_deref();
        self.tool_input.file_path.as_deref().or_else(answered)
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
            self.tool_input.message.as_deref()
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

    /// The transcript of whoever the event is from: a subagent, or the lead.
    pub fn own_transcript(&self) -> Option<PathBuf> {
        if self.agent_id.is_some() { self.agent_transcript() } else { self.transcript_path.clone() }
    }

    /// Where the host keeps the transcript of this session's subagent `id`.
    pub fn transcript_of(&self, id: &str) -> Option<PathBuf> {
        let plain = id.chars().all(|c| c.is_alphanumeric() || "-_@".contains(c));
        let folder = self.transcript_path.as_ref()?.with_extension("").join("subagents");
        let name = plain.then(|| format!("agent-{id}.jsonl"))?;
        let direct = folder.join(&name);
        // A workflow keeps its agents in a folder of its own.
        let workflows =
            (!direct.exists()).then(|| fs::read_dir(folder.join("workflows")).ok()).flatten();
        let mut members = workflows.into_iter().flatten().flatten().map(|it| it.path().join(&name));
        Some(members.find(|path| path.exists()).unwrap_or(direct))
    }
}

/// Reads the one JSON object in `bytes`.
fn object<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, InputError> {
    let bytes = json::mend(bytes);
    let source = str::from_utf8(&bytes)
        .map_err(|error| InputError(format!("stdin is not UTF-8: {error}")))?;
    let invalid = |error| InputError(format!("stdin is not valid JSON: {error}"));
    if source.trim_ascii().is_empty() {
        return Err(InputError("stdin is empty; it should hold one JSON event".into()));
    }
    if !source.trim_ascii_start().starts_with('{') {
        serde_json::from_str::<&RawValue>(source).map_err(invalid)?;
        return Err(InputError("the event should be a JSON object".into()));
    }
    serde_json::from_str(source).map_err(|error| match error.is_data() {
        true => mistyped::<T>(source, &error),
        false => invalid(error),
    })
}

/// Names the field that has the wrong type. Its value is left out, since it may be of any length.
fn mistyped<T: DeserializeOwned>(source: &str, error: &serde_json::Error) -> InputError {
    let again = &mut serde_json::Deserializer::from_str(source);
    let field =
        serde_path_to_error::deserialize::<_, T>(again).err().map(|it| it.path().to_string());
    let message = error.to_string();
    let message = message.rsplit_once(" at line ").map_or(&*message, |(message, _)| message);
    InputError(match field.zip(message.rsplit_once(", expected ")) {
        Some((field, (_, expected))) => format!("{} should be {expected}", text::clean(&field, 80)),
        None => text::clean(message, 200),
    })
}

/// Null counts as absent.
fn or_default<'de, D: Deserializer<'de>, T>(field: D) -> Result<T, D::Error>
where
    T: Deserialize<'de> + Default,
{
    Option::deserialize(field).map(Option::unwrap_or_default)
}

/// A list of at most [`MOST_ITEMS`]. Null counts as absent.
pub(crate) fn optional_list<'de, D, T>(field: D) -> Result<Option<Vec<T>>, D::Error>
where
    D: Deserializer<'de>,
    T: Deserialize<'de>,
{
    struct Items<T>(Vec<T>);
    impl<'de, T: Deserialize<'de>> Visitor<'de> for Items<T> {
        type Value = Option<Vec<T>>;

        fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            write!(f, "a list of at most {MOST_ITEMS} items")
        }

        fn visit_unit<E>(self) -> Result<Self::Value, E> {
            Ok(None)
        }

        fn visit_seq<A: SeqAccess<'de>>(mut self, mut items: A) -> Result<Self::Value, A::Error> {
            while let Some(item) = items.next_element()? {
                if self.0.len() == MOST_ITEMS {
                    return Err(serde::de::Error::invalid_length(MOST_ITEMS + 1, &self));
                }
                self.0.push(item);
            }
            Ok(Some(self.0))
        }
    }
    field.deserialize_any(Items(Vec::new()))
}

fn list<'de, D: Deserializer<'de>, T: Deserialize<'de>>(field: D) -> Result<Vec<T>, D::Error> {
    optional_list(field).map(Option::unwrap_or_default)
}

/// An empty string counts as absent too.
fn filled<'de, D: Deserializer<'de>, T: From<String>>(field: D) -> Result<Option<T>, D::Error> {
    Ok(Option::<String>::deserialize(field)?.filter(|text| !text.is_empty()).map(T::from))
}

/// So does a value of another type, for the fields whose shape varies between tools and clients.
fn lenient<'de, D: Deserializer<'de>, T: DeserializeOwned>(
    field: D,
) -> Result<Option<T>, D::Error> {
    Ok(serde_json::from_str(<&RawValue>::deserialize(field)?.get()).ok())
}
