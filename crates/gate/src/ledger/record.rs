//! Every kind of record. A new field needs a default, since old lines stay readable.

use std::ops::Not;
use std::path::PathBuf;

use gate_activity::Tree;
use gate_base::FindingKind;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::{AgentVerdict, Decision, Run};
use crate::item::Item;

/// The data of one kind of record.
pub trait Data: DeserializeOwned {
    /// The line's `kind`.
    const KIND: &'static str;

    /// Reads the value at the start of `json`.
    fn parse(json: &str) -> Option<Self> {
        first_value(json)
    }
}

fn first_value<T: DeserializeOwned>(json: &str) -> Option<T> {
    T::deserialize(&mut serde_json::Deserializer::from_str(json)).ok()
}

macro_rules! records {
    ($($kind:literal => $data:ident,)*) => {
        /// One line of the ledger.
        #[derive(Debug, Serialize)]
        #[serde(untagged)]
        #[allow(clippy::large_enum_variant, reason = "a hook holds only the few that it writes")]
        pub enum Record {
            $($data($data),)*
        }

        impl Record {
            pub fn kind(&self) -> &'static str {
                match self {
                    $(Self::$data(_) => $kind,)*
                }
            }

            #[cfg(test)]
            pub(super) fn parse(kind: &str, json: &str) -> Option<Self> {
                match kind {
                    $($kind => $data::parse(json).map(Self::$data),)*
                    _ => None,
                }
            }
        }

        $(
            impl Data for $data {
                const KIND: &'static str = $kind;

                // Not generic, so that it is compiled once, and as optimised as this crate is.
                #[inline(never)]
                fn parse(json: &str) -> Option<Self> {
                    first_value(json)
                }
            }

            impl From<$data> for Record {
                fn from(data: $data) -> Self {
                    Self::$data(data)
                }
            }
        )*
    };
}

records! {
    "dispatched" => Dispatched,
    "denied" => Denied,
    "started" => Started,
    "launched" => Launched,
    "touched" => Touched,
    "scan-edit" => Scanned,
    "decision" => Decision,
    "run" => Run,
    "standing" => AgentVerdict,
    "reviewed" => Reviewed,
    "member" => Member,
    "idle" => Idle,
    "split-pane" => SplitPane,
    "forked" => Forked,
    "ended" => Ended,
    "missing" => Missing,
    "completed" => Completed,
    "once" => Once,
    "told-unreviewed" => UnreviewedTold,
    "errors-dismissed" => ErrorsDismissed,
}

/// An Agent call was let through.
#[derive(Debug, Serialize, Deserialize)]
pub struct Dispatched {
    pub call: String,
    pub heavy: bool,
}

/// A reviewer's dispatch was denied.
#[derive(Debug, Serialize, Deserialize)]
pub struct Denied {
    pub task: Option<String>,
    pub call: String,
}

/// A subagent began, was resumed, or woke.
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Started {
    /// The digest of each configuration file at that time; `None` where there was none.
    pub configuration: Vec<Option<u64>>,
}

/// An Agent call returned, and named its agent. A background agent goes on from here.
#[derive(Debug, Serialize, Deserialize)]
pub struct Launched {
    pub call: String,
    pub heavy: bool,
}

/// An agent or the lead edited these files, or is about to with a shell command.
#[derive(Debug, Serialize, Deserialize)]
pub struct Touched {
    /// Absolute paths.
    pub files: Vec<PathBuf>,
    /// After an Edit or a Write, the digest of its one file.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub digest: Option<u64>,
}

/// What one Edit or Write did to the scanner's findings in a file.
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Scanned {
    pub call: Option<String>,
    pub file: PathBuf,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub added: Vec<Mark>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub dropped: Vec<Mark>,
    /// Those of `added` whose tests ran before this edit.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub were_running: Vec<Mark>,
    /// It added a waiver comment.
    #[serde(skip_serializing_if = "Not::not")]
    pub waives: bool,
}

/// Tells a finding of the scanner from others, wherever its line has moved.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Mark {
    pub file: PathBuf,
    pub kind: FindingKind,
    pub test: String,
}

/// This agent worked for the workflow under whose id the record is filed. The host notifies the
/// lead of the workflow alone.
#[derive(Debug, Serialize, Deserialize)]
pub struct Member {
    pub id: String,
}

/// The source as this reviewer saw it: each checkout's commit, and its uncommitted files' digests.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Reviewed {
    pub trees: Vec<Tree>,
}

/// This in-process teammate has reported, and the lead is owed its receipt.
#[derive(Debug, Serialize, Deserialize)]
pub struct Idle {}

/// A teammate was started as a session of its own, so its work is in another ledger.
#[derive(Debug, Serialize, Deserialize)]
pub struct SplitPane {
    /// It is a reviewer.
    pub reviews: bool,
}

/// This session is a fork of `parent`.
#[derive(Debug, Serialize, Deserialize)]
pub struct Forked {
    pub parent: String,
    /// How many of the records that follow are copied from there.
    pub records: usize,
}

/// The host told an agent's caller that it has stopped.
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Ended {
    /// What only its receipt could find.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub items: Vec<Item>,
}

/// The host's list of background work at the lead's stop lacked these agents.
#[derive(Debug, Serialize, Deserialize)]
pub struct Missing {
    pub agents: Vec<String>,
}

/// A task was completed. Only TaskCompleted carries its subject.
#[derive(Debug, Serialize, Deserialize)]
pub struct Completed {
    pub task: String,
    /// The subject, if it was a placeholder.
    pub placeholder: Option<String>,
}

/// Something has been said that is said only once in a session.
#[derive(Debug, Serialize, Deserialize)]
pub struct Once {
    pub key: String,
}

/// The user has heard of all unreviewed work so far.
#[derive(Debug, Serialize, Deserialize)]
pub struct UnreviewedTold {
    /// The host's id of the lead's turn.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub turn: Option<String>,
}

/// `doctor` has been told that the errors before this are dealt with. They stay in the log.
#[derive(Debug, Serialize, Deserialize)]
pub struct ErrorsDismissed {}
