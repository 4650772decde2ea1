//! A tool call, and the parts of its input that hooks care about.

use std::borrow::Cow;

use crate::transcript::json::Json;

/// The keys under which the host's tools and common MCP servers name a file.
const PATH_KEYS: [&str; 7] =
    ["file_path", "notebook_path", "relative_path", "filePath", "pathInProject", "path", "file"];

/// A tool call.
#[derive(Debug, Clone, Copy)]
pub struct Call<'a> {
    /// The id that pairs it with its result.
    pub id: &'a str,
    /// The tool's name, as the host has it.
    pub name: &'a str,
    pub(crate) input: Json<'a>,
}

/// The kinds of tool that hooks tell apart.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Tool {
    /// Bash or PowerShell.
    Shell,
    /// Edit, MultiEdit or NotebookEdit.
    Edit,
    /// Write.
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
    /// Delivers the agent's result as data, in place of a report.
    StructuredOutput,
    /// Delivers the agent's report.
    Handback,
    /// Task lists, plans, searches and questions: these neither change files nor run anything.
    Passive,
    /// Skill, SendMessage, Monitor, and any tool that is not known.
    Other,
}

/// Text that a call took out of a file, and the text that it put there.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Replacement<'a> {
    /// Empty where the call does not say, as with Write.
    pub old: Cow<'a, str>,
    /// The text put in its place.
    pub new: Cow<'a, str>,
}

impl<'a> Call<'a> {
    pub(crate) fn new(id: &'a str, name: &'a str, input: Json<'a>) -> Self {
        Self { id, name, input }
    }

    /// The kind of tool that was called.
    pub fn tool(&self) -> Tool {
        match self.name {
            "Bash" | "PowerShell" => Tool::Shell,
            "Edit" | "MultiEdit" | "NotebookEdit" => Tool::Edit,
            "Write" => Tool::Write,
            "Read" | "Grep" | "Glob" | "LS" | "NotebookRead" | "LSP" => Tool::Read,
            "Agent" | "Task" => Tool::Agent,
            "TaskOutput" | "BashOutput" | "AgentOutputTool" => Tool::TaskOutput,
            "TaskStop" | "KillShell" | "KillBash" => Tool::TaskStop,
            "StructuredOutput" => Tool::StructuredOutput,
            "SubagentHandback" => Tool::Handback,
            "TodoWrite" | "TodoRead" | "TaskCreate" | "TaskUpdate" | "TaskGet" | "TaskList"
            | "ToolSearch" | "WebSearch" | "WebFetch" | "AskUserQuestion" | "EnterPlanMode"
            | "ExitPlanMode" | "EnterWorktree" | "ExitWorktree" => Tool::Passive,
            name if name.starts_with("mcp__") => Tool::Mcp,
            _ => Tool::Other,
        }
    }

    /// A string field of the input.
    pub fn field(&self, key: &str) -> Option<Cow<'a, str>> {
        self.input.get(key).text()
    }

    /// The command line of a shell call.
    pub fn command(&self) -> Option<Cow<'a, str>> {
        self.field("command").filter(|_| self.tool() == Tool::Shell)
    }

    /// The file that the call names, as it was given.
    pub fn path(&self) -> Option<Cow<'a, str>> {
        PATH_KEYS.iter().find_map(|key| self.field(key))
    }

    /// What an Edit or a Write put into its file. Empty for any other tool.
    pub fn replacements(&self) -> Vec<Replacement<'a>> {
        if !matches!(self.tool(), Tool::Edit | Tool::Write) {
            return Vec::new();
        }
        let replacement = |edit: Json<'a>| {
            let keys = ["new_string", "content", "new_source"];
            let new = keys.iter().find_map(|key| edit.get(key).text())?;
            Some(Replacement { old: edit.get("old_string").text().unwrap_or_default(), new })
        };
        let edits = std::iter::once(self.input).chain(self.input.get("edits").items());
        edits.filter_map(replacement).collect()
    }

    /// Every string in the input, at any depth. This is how to read a tool of unknown shape.
    pub fn strings(&self) -> impl Iterator<Item = Cow<'a, str>> + use<'a> {
        self.input.strings()
    }
}
