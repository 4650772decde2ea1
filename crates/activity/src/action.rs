//! The things that an agent does, as the ledger keeps them. None holds a file's text or an output.

use std::ops::Not;
use std::path::Path;
use std::sync::OnceLock;

use gate_base::{FileKind, file_kind};
use gate_shell::{GitAction, Likelihood, Verification};
use serde::{Deserialize, Serialize};

/// An action and its time.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Step {
    /// When its call was made, in milliseconds since 1970.
    pub at: u64,
    #[serde(rename = "did")]
    pub action: Action,
}

/// One thing that an agent did. Reading is not recorded.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[allow(clippy::large_enum_variant, reason = "only just so, on Windows; a run has few steps")]
pub enum Action {
    Edit(Edit),
    /// A write to this file failed or was denied.
    FailedEdit(String),
    Verify {
        #[serde(rename = "run")]
        verification: Verification,
        /// Its result was not the call's own, but was read from a log or a notification.
        #[serde(default, skip_serializing_if = "Not::not")]
        indirect: bool,
    },
    /// It may have run a verification that we cannot see.
    MayVerify(Likelihood),
    Git(GitAction),
}

/// A change to one file.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Edit {
    /// From the top of the project, with forward slashes. A file outside it has its absolute path.
    pub file: String,
    pub by: Means,
    pub change: Change,
    /// The command whose finding it answered with a suppression comment; empty if unknown.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub silences: Option<String>,
    /// git ignores the file, so it is no source.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub is_ignored: bool,
    /// The kind that its path gives the file, once a check has asked.
    #[serde(skip)]
    named_kind: NamedKind,
}

/// A [`FileKind`] that is worked out once. It is no part of an edit's value, so all are equal.
#[derive(Clone, Debug, Default)]
struct NamedKind(OnceLock<FileKind>);

impl PartialEq for NamedKind {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

/// How we know of an edit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Means {
    /// Edit, Write or an MCP tool was given the file.
    Tool,
    /// A shell command names the file.
    Command,
    /// The file changed on disk while a command of the agent's ran.
    Script,
}

/// What an edit did to its file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Change {
    Created,
    Modified,
    /// The code does what it did: only comments changed, or the edit was exactly taken back.
    Cosmetic,
    /// Another file was copied or moved over it.
    Copied,
    /// git put an earlier version back.
    Restored,
    Removed,
}

impl Edit {
    pub fn new(file: String, by: Means, change: Change) -> Self {
        Self {
            file,
            by,
            change,
            silences: None,
            is_ignored: false,
            named_kind: NamedKind::default(),
        }
    }

    pub fn is_in_project(&self) -> bool {
        !Path::new(&self.file).has_root()
    }

    /// Code outside the project is not what its tests test.
    pub fn kind(&self) -> FileKind {
        match *self.named_kind.0.get_or_init(|| FileKind::of(&self.file)) {
            FileKind::Source if self.is_ignored || !self.is_in_project() => FileKind::Other,
            kind => kind,
        }
    }

    /// Whether a verification could come out otherwise after it.
    pub fn matters(&self) -> bool {
        self.change != Change::Cosmetic && self.kind() != FileKind::Document
    }

    /// Whether it changes what the project's code does.
    pub fn changes_source(&self) -> bool {
        self.change != Change::Cosmetic && self.kind() == FileKind::Source
    }

    /// Whether it changes source other than tests.
    pub fn changes_code(&self) -> bool {
        self.changes_source() && !file_kind::is_test(&self.file)
    }
}

impl Step {
    pub fn edit(&self) -> Option<&Edit> {
        match &self.action {
            Action::Edit(edit) => Some(edit),
            _ => None,
        }
    }

    pub fn verification(&self) -> Option<&Verification> {
        match &self.action {
            Action::Verify { verification, .. } => Some(verification),
            _ => None,
        }
    }

    /// Whether it is a verification by this very command.
    pub fn runs(&self, command: &str) -> bool {
        self.verification().is_some_and(|it| it.command == command)
    }

    /// Whether it is a script, an agent or a tool that may have done anything.
    pub fn is_unknown(&self) -> bool {
        self.action == Action::MayVerify(Likelihood::Unknown)
    }

    /// Whether it may have run a verification unseen, with a likelihood of `least` or more.
    pub fn may_verify(&self, least: Likelihood) -> bool {
        matches!(self.action, Action::MayVerify(it) if it >= least)
    }

    pub fn git(&self) -> Option<&GitAction> {
        match &self.action {
            Action::Git(action) => Some(action),
            _ => None,
        }
    }
}
