//! A whole command line, and the questions that span its commands.

use std::collections::HashSet;

use crate::effects::authored;
use crate::{Command, Dir};

/// The simple commands of one command line.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Script {
    pub(crate) commands: Vec<Command>,
    pub(crate) complete: bool,
}

/// A git command that changes a checkout, its index or its branches.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct GitChange {
    /// The command, for messages.
    pub command: String,
    /// Where it acts, after any `cd` and `-C`.
    pub dir: Dir,
}

impl Script {
    /// The simple commands in the order in which they start. Substitutions, `bash -c` strings and
    /// calls of functions are opened, and a loop over known words is written out.
    pub fn commands(&self) -> &[Command] {
        &self.commands
    }

    /// False after a syntax error, or where nesting or expansion went past its limit. More may
    /// then run than [`commands`](Self::commands) shows.
    pub fn is_complete(&self) -> bool {
        self.complete
    }

    /// Whether every command is known to change no file and to run no project code.
    pub fn reads_only(&self) -> bool {
        self.complete && self.commands.iter().all(Command::reads_only)
    }

    /// The files that it names and changes, each once. See [`Command::written_files`].
    pub fn written_files(&self) -> Vec<String> {
        let mut seen = HashSet::new();
        self.commands
            .iter()
            .flat_map(Command::written_files)
            .filter(|path| seen.insert(path.clone()))
            .collect()
    }

    /// The git commands that change a checkout, its index or its branches.
    ///
    /// An incomplete script has none: quoted text in it may have been taken for a command.
    pub fn checkout_changes(&self) -> Vec<GitChange> {
        if !self.complete {
            return Vec::new();
        }
        self.commands.iter().filter_map(Command::checkout_change).collect()
    }

    /// The text that it may have put into files, with the shell's quoting taken off.
    ///
    /// Search patterns, commit messages and what is only printed are left out.
    pub fn authored_text(&self) -> String {
        authored::text(&self.commands)
    }
}
