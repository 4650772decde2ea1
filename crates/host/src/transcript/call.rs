//! A tool call, and the parts of its input that hooks care about.

use std::borrow::Cow;

use crate::Tool;
use crate::transcript::Stamp;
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
    pub(crate) row: Json<'a>,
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
        Self { id, name, input, row: Json::default() }
    }

    /// The kind of tool that was called.
    pub fn tool(&self) -> Tool {
        Tool::named(self.name)
    }

    /// When and where the call was made. Only [`Step::Call`](super::Step::Call) knows.
    pub fn stamp(&self) -> Stamp<'a> {
        Stamp::of(self.row)
    }

    /// A string field of the input.
    pub fn field(&self, key: &str) -> Option<Cow<'a, str>> {
        self.input.get(key).text()
    }

    /// The command line of a shell call.
    pub fn command(&self) -> Option<Cow<'a, str>> {
        self.field("command").filter(|_| matches!(self.tool(), Tool::Shell(_)))
    }

    /// What a teammate's SendMessage call says to its lead.
    pub fn message_to_lead(&self) -> Option<Cow<'a, str>> {
        let is_to_lead = self.name == "SendMessage" && self.field("to")? == "team-lead";
        self.field("message").filter(|_| is_to_lead)
    }

    /// The file that the call names, as it was given.
    pub fn path(&self) -> Option<Cow<'a, str>> {
        PATH_KEYS.iter().find_map(|key| self.field(key))
    }

    /// What an Edit or a Write put into its file. Empty for any other tool.
    pub fn replacements(&self) -> Vec<Replacement<'a>> {
        if !self.tool().edits() {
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
