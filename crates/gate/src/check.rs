//! What a check is, and what it can conclude.

use gate_host::{Event, EventName, Tool};
use serde::{Deserialize, Serialize};

use crate::Inputs;
use crate::item::{Fact, Item};
use crate::ledger::Record;

/// A check's entry in the configuration, the schema and the docs. Its logic is a [`Decide`] beside
/// it, and not in it, so that a binary can name every check and link only its own.
#[derive(Debug)]
pub struct Check {
    /// The key under `[checks]`.
    pub name: &'static str,
    /// The level that applies with no configuration.
    pub default: Level,
    pub moments: &'static [Moment],
    /// What it finds, as one sentence.
    pub description: &'static str,
}

/// A check's logic. It only reads.
pub type Decide = fn(&Inputs) -> Output;

/// The most that a check may do about what it finds, from least to most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Level {
    Off,
    Note,
    Block,
}

/// What an event means to the checks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Moment {
    BeforeDispatch,
    AgentStart,
    BeforeEdit,
    AfterEdit,
    BeforeCommand,
    /// A subagent stops, or hands back its report.
    Report,
    /// An agent's caller hears that it has started in the background, or has stopped.
    AgentReturn,
    BeforeTaskCompletion,
    AfterTaskUpdate,
    LeadStop,
}

/// All that one check makes of one event.
#[derive(Debug, Default)]
pub struct Output {
    pub findings: Vec<Finding>,
    /// Each with the agent that it is about; `None` is the lead.
    pub records: Vec<(Option<String>, Record)>,
    pub files: Vec<FileChange>,
    /// The findings apply only the first time that a session has this key.
    pub once: Option<String>,
}

/// One conclusion. Texts carry no prefix, and quote what came from an agent.
#[derive(Clone, Debug, PartialEq)]
pub enum Finding {
    /// All is well, for this reason.
    Pass(String),
    /// For the calling agent.
    Note(String),
    /// For the user.
    Alert(String),
    /// For both, whatever the check's level.
    Warning(String),
    /// For the agent that is being dispatched, at the end of its prompt.
    Briefing(String),
    /// A call or a stop that must not go ahead. Where no block is allowed, `problem` alone becomes
    /// a note, so it has no full stop. `way_out` is whole sentences.
    Block { problem: String, way_out: String },
    /// A fact that stays open. With a way out, it also sends the agent back.
    Item { item: Item, way_out: Option<String> },
    /// An item that is recorded, and that nobody needs to hear of now.
    Unspoken(Item),
}

/// A change to the files that are kept for an agent; `None` is the lead.
#[derive(Debug)]
pub enum FileChange {
    Keep { agent: Option<String>, name: String, bytes: Vec<u8> },
    Clear { agent: Option<String> },
}

impl Level {
    pub fn name(self) -> &'static str {
        match self {
            Self::Off => "off",
            Self::Note => "note",
            Self::Block => "block",
        }
    }
}

impl Moment {
    /// `None` for an event that no check is about, such as one from the host's own agents.
    pub fn of(event: &Event) -> Option<Self> {
        Some(match (event.name, event.tool) {
            _ if event.is_internal() => return None,
            _ if event.is_report() => Self::Report,
            (EventName::PreToolUse, Tool::Agent) => Self::BeforeDispatch,
            (EventName::SubagentStart, _) => Self::AgentStart,
            (EventName::PreToolUse, Tool::Edit | Tool::Write) => Self::BeforeEdit,
            (EventName::PostToolUse, Tool::Edit | Tool::Write) => Self::AfterEdit,
            (EventName::PreToolUse, Tool::Shell(_)) => Self::BeforeCommand,
            (EventName::PostToolUse | EventName::PostToolUseFailure, Tool::Agent)
            | (EventName::UserPromptSubmit, _) => Self::AgentReturn,
            (EventName::TaskCompleted, _) => Self::BeforeTaskCompletion,
            (EventName::PostToolUse, Tool::TaskUpdate) => Self::AfterTaskUpdate,
            (EventName::Stop, _) => Self::LeadStop,
            _ => return None,
        })
    }
}

impl Output {
    /// Adds a record about `agent`, or about the lead.
    pub fn record(&mut self, agent: Option<&str>, record: impl Into<Record>) {
        self.records.push((agent.map(str::to_owned), record.into()));
    }

    /// Keeps `bytes` for `agent` until its caller has heard from it.
    pub fn keep(&mut self, agent: Option<&str>, name: &str, bytes: Vec<u8>) {
        self.files.push(FileChange::Keep {
            agent: agent.map(str::to_owned),
            name: name.into(),
            bytes,
        });
    }

    /// Deletes all that is kept for `agent`.
    pub fn clear(&mut self, agent: Option<&str>) {
        self.files.push(FileChange::Clear { agent: agent.map(str::to_owned) });
    }
}

impl FromIterator<Finding> for Output {
    fn from_iter<T: IntoIterator<Item = Finding>>(findings: T) -> Self {
        Self { findings: findings.into_iter().collect(), ..Self::default() }
    }
}

impl From<Finding> for Output {
    fn from(finding: Finding) -> Self {
        Self::from_iter([finding])
    }
}

impl Finding {
    pub fn pass(why: impl Into<String>) -> Self {
        Self::Pass(why.into())
    }

    pub fn block(problem: impl Into<String>, way_out: impl Into<String>) -> Self {
        Self::Block { problem: problem.into(), way_out: way_out.into() }
    }

    /// An item that is told and does not block.
    pub fn told(item: Item) -> Self {
        Self::Item { item, way_out: None }
    }

    /// An undisclosed fact that sends the agent back.
    pub fn sends_back(fact: Fact, way_out: impl Into<String>) -> Self {
        Self::Item { item: Item::new(fact, false), way_out: Some(way_out.into()) }
    }

    /// The check could not run. This is never a pass.
    pub fn unchecked(cause: impl Into<String>) -> Self {
        Self::told(Item::new(Fact::Unchecked { cause: cause.into() }, false))
    }

    pub fn item(&self) -> Option<&Item> {
        match self {
            Self::Item { item, .. } | Self::Unspoken(item) => Some(item),
            _ => None,
        }
    }

    /// The same item, told and not sent back.
    pub fn without_block(self) -> Self {
        if let Self::Item { item, .. } = self { Self::told(item) } else { self }
    }

    /// The same item, only recorded.
    pub fn unspoken(self) -> Self {
        if let Self::Item { item, .. } = self { Self::Unspoken(item) } else { self }
    }

    pub fn blocks(&self) -> bool {
        matches!(self, Self::Block { .. } | Self::Item { way_out: Some(_), .. })
    }
}
