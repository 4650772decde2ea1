//! The record of what one hook did about one event. Budgets, receipts and the log all read it.

use serde::{Deserialize, Serialize};

use crate::Check;
use crate::item::Item;

/// What one hook did about one event.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Decision {
    /// The binary's name.
    pub hook: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub agent_type: Option<String>,
    /// Set when the event was a stop or a hand-back.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub attempt: Option<Attempt>,
    pub entries: Vec<Entry>,
    /// How long the hook took to decide.
    pub micros: u64,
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
    /// The same for all the hooks at one stop, and as a rule different at the next.
    pub id: u32,
}

/// One finding of one check, or a fault of the hook itself.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Entry {
    /// Absent for a fault that belongs to no check.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub check: Option<String>,
    pub effect: Effect,
    /// Empty where there is an item.
    #[serde(rename = "why", default, skip_serializing_if = "String::is_empty")]
    pub text: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub item: Option<Item>,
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
    pub fn check_name(&self) -> &str {
        self.check.as_deref().unwrap_or("hook")
    }

    pub fn is_of(&self, check: &Check) -> bool {
        self.check_name() == check.name
    }

    /// The finding in words.
    pub fn why(&self) -> String {
        self.item.as_ref().map_or_else(|| self.text.clone(), Item::to_string)
    }
}

impl Decision {
    /// Whether `check` blocked, or with `None` whether any check did.
    pub fn blocked(&self, check: Option<&Check>) -> bool {
        let mut blocks = self.entries.iter().filter(|entry| entry.effect == Effect::Block);
        blocks.any(|entry| check.is_none_or(|check| entry.is_of(check)))
    }

    /// One agent's `decisions`, grouped by the stop that they are about. A hook may miss a stop, as
    /// when it times out.
    pub fn by_stop<'a>(decisions: impl IntoIterator<Item = &'a Self>) -> Vec<Vec<&'a Self>> {
        let mut stops: Vec<Vec<&Self>> = Vec::new();
        for decision in decisions.into_iter().filter(|it| it.attempt.is_some()) {
            let marks = |it: &Self| it.attempt.map(|it| (it.id, it.retry, it.handback));
            let is_same = |it: &&Self| it.hook != decision.hook && marks(it) == marks(decision);
            match stops.last_mut().filter(|stop| stop.iter().all(is_same)) {
                Some(stop) => stop.push(decision),
                None => stops.push(vec![decision]),
            }
        }
        stops
    }
}

impl Attempt {
    /// All that the hooks at one `stop` knew of it. Not each reads the transcript.
    pub fn of(stop: &[&Decision]) -> Self {
        let attempts = stop.iter().filter_map(|decision| decision.attempt);
        attempts.max_by_key(|it| (it.resumes, it.pause, it.woken)).unwrap_or_default()
    }

    /// The host clears `stop_hook_active` on a resume, which shows one even with no transcript. It
    /// clears it on a wake too, and that is still the same run.
    pub fn begins_run_after(self, before: Self) -> bool {
        self.resumes.zip(before.resumes).is_some_and(|(now, then)| now != then)
            || (before.retry && !self.retry && !before.pause && !self.woken)
    }
}
