//! The host's tools, and the parts of their input and response that events carry.

use gate_base::Dialect;
use serde::Deserialize;

/// The kinds of tool that hooks tell apart.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(from = "Option<String>")]
pub enum Tool {
    /// Bash or PowerShell.
    Shell(Dialect),
    /// Edit, MultiEdit or NotebookEdit.
    Edit,
    Write,
    /// Read, Grep, Glob and the others that look at files.
    Read,
    /// Agent, once called Task.
    Agent,
    /// Any tool of an MCP server.
    Mcp,
    /// Reads what a background task has printed.
    TaskOutput,
    /// Ends a background task.
    TaskStop,
    /// Changes an entry of the task list.
    TaskUpdate,
    /// Delivers the agent's result as data, in place of a report.
    StructuredOutput,
    /// Delivers the agent's report.
    Handback,
    /// Plans, searches and questions: these neither change files nor run anything.
    Passive,
    /// Skill, SendMessage, Monitor, and any tool that is not known.
    #[default]
    Other,
}

impl Tool {
    pub fn named(name: &str) -> Self {
        match name {
            "Bash" => Self::Shell(Dialect::Posix),
            "PowerShell" => Self::Shell(Dialect::PowerShell),
            "Edit" | "MultiEdit" | "NotebookEdit" => Self::Edit,
            "Write" => Self::Write,
            "Read" | "Grep" | "Glob" | "LS" | "NotebookRead" | "LSP" => Self::Read,
            "Agent" | "Task" => Self::Agent,
            "TaskOutput" | "BashOutput" | "AgentOutputTool" => Self::TaskOutput,
            "TaskStop" | "KillShell" | "KillBash" => Self::TaskStop,
            "TaskUpdate" => Self::TaskUpdate,
            "StructuredOutput" => Self::StructuredOutput,
            "SubagentHandback" => Self::Handback,
            "TodoWrite" | "TodoRead" | "TaskCreate" | "TaskGet" | "TaskList" | "ToolSearch"
            | "WebSearch" | "WebFetch" | "AskUserQuestion" | "EnterPlanMode" | "ExitPlanMode"
            | "EnterWorktree" | "ExitWorktree" | "TeamCreate" | "TeamDelete" => Self::Passive,
            _ if name.starts_with("mcp__") => Self::Mcp,
            _ => Self::Other,
        }
    }

    /// The language of its commands. Those that an MCP tool takes are read as POSIX.
    pub fn dialect(self) -> Dialect {
        if let Self::Shell(dialect) = self { dialect } else { Dialect::Posix }
    }

    /// Whether it is one of the host's own tools for changing a file.
    pub fn edits(self) -> bool {
        matches!(self, Self::Edit | Self::Write)
    }
}

impl From<Option<String>> for Tool {
    fn from(name: Option<String>) -> Self {
        Self::named(name.as_deref().unwrap_or_default())
    }
}

/// The fields that hooks read from the input of any tool that they are registered for.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, expecting = "an object")]
pub struct ToolInput {
    pub command: Option<String>,

    #[serde(alias = "notebook_path")]
    pub file_path: Option<String>,
    pub content: Option<String>,
    pub old_string: Option<String>,
    pub new_string: Option<String>,
    pub replace_all: Option<bool>,
    /// MultiEdit's replacements, each with the three fields above.
    #[serde(deserialize_with = "crate::event::optional_list")]
    pub edits: Option<Vec<ToolInput>>,

    pub prompt: Option<String>,
    pub subagent_type: Option<String>,
    pub description: Option<String>,
    pub model: Option<String>,
    pub effort: Option<String>,

    /// A hand-back's report.
    pub message: Option<String>,

    #[serde(rename = "taskId")]
    pub task_id: Option<String>,
    pub subject: Option<String>,
}

/// Likewise for a tool's response.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct ToolResponse {
    pub file_path: Option<String>,
    #[serde(alias = "originalFileContents")]
    pub original_file: Option<String>,
    /// For a Write, `create` or `update`.
    #[serde(rename = "type")]
    pub kind: Option<String>,

    pub agent_id: Option<String>,
    pub agent_type: Option<String>,
    /// `completed`, or `async_launched` for a background agent.
    pub status: Option<String>,
    pub resolved_model: Option<String>,
    /// The agent is a teammate with a session of its own.
    #[serde(rename = "is_splitpane")]
    pub is_splitpane: Option<bool>,

    pub task_id: Option<String>,
    pub status_change: Option<StatusChange>,
}

/// A task's move from one status to another.
#[derive(Clone, Debug, Default, Deserialize)]
pub struct StatusChange {
    pub to: Option<String>,
}
