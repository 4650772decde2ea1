//! The record of what one hook did about one event. Budgets, receipts and the log all read it.

use crate::config::Check;
use serde::{Deserialize, Serialize};

use crate::ledger::Record;

/// What one hook did about one event.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Decision {
    /// The binary's name.
    pub hook: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub agent_type: Option<String>,
    /// Set when the event was a subagent's stop or hand-back.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub attempt: Option<Attempt>,
    pub entries: Vec<Entry>,
    /// How long the hook took to decide.
    pub micros: u64,
}

impl Record for Decision {
    const KIND: &'static str = "decision";
}

/// What places a stop within an agent's runs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Attempt {
    /// The host's `stop_hook_active`: some hook had sent the agent back.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub retry: bool,
    /// It was a call of the hand-back tool, and no stop.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub handback: bool,
    /// The agent only paused for its background work.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub pause: bool,
    /// The agent had stopped earlier in this run, and a notification woke it.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub woken: bool,
    /// How often the agent had been resumed, where the hook read its transcript.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub resumes: Option<usize>,
}

/// One finding of one check, or a fault of the hook itself.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Entry {
    /// Absent for a fault that belongs to no check.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub check: Option<Check>,
    pub effect: Effect,
    pub why: String,
}

/// What came of a finding.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Effect {
    Pass,
    /// The lead or the user is told.
    Note,
    /// The check could not run. This is never a pass.
    Unchecked,
    /// It deserved a block, but none was left. The lead is told.
    Open,
    Block,
    /// The hook itself failed, or its input or configuration is bad.
    Error,
}

impl Effect {
    pub const ALL: [Self; 6] =
        [Self::Pass, Self::Note, Self::Unchecked, Self::Open, Self::Block, Self::Error];

    pub fn name(self) -> &'static str {
        match self {
            Self::Pass => "pass",
            Self::Note => "note",
            Self::Unchecked => "unchecked",
            Self::Open => "open",
            Self::Block => "block",
            Self::Error => "error",
        }
    }
}

impl Entry {
    /// The check's name, or `hook` for a fault of the hook itself.
    pub fn check_name(&self) -> &'static str {
        self.check.map_or("hook", Check::name)
    }
}

impl Decision {
    /// Whether `check` blocked, or with `None` whether any check did.
    pub fn blocked(&self, check: Option<Check>) -> bool {
        let picked = |entry: &&Entry| check.is_none() || entry.check == check;
        self.entries.iter().filter(picked).any(|entry| entry.effect == Effect::Block)
    }
}
