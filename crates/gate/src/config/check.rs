//! The checks, by the names that configuration and the log use.

use serde::{Deserialize, Serialize};

/// One check.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Check {
    EmptyReport,
    Status,
    Evidence,
    DisabledTests,
    PlaceholderTask,
    TaskReview,
    ReviewOrder,
    ReadOnly,
    Handoff,
    Unreviewed,
    FanOut,
    Receipt,
}

/// The most that a check may do about what it finds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Level {
    Block,
    Note,
    Off,
}

impl Check {
    pub const ALL: [Self; 12] = [
        Self::EmptyReport,
        Self::Status,
        Self::Evidence,
        Self::DisabledTests,
        Self::PlaceholderTask,
        Self::TaskReview,
        Self::ReviewOrder,
        Self::ReadOnly,
        Self::Handoff,
        Self::Unreviewed,
        Self::FanOut,
        Self::Receipt,
    ];

    /// The key under `[checks]`.
    pub fn name(self) -> &'static str {
        self.facts().0
    }

    /// The level that applies with no configuration.
    pub fn default_level(self) -> Level {
        self.facts().1
    }

    fn facts(self) -> (&'static str, Level) {
        match self {
            Self::EmptyReport => ("empty-report", Level::Block),
            Self::Status => ("status", Level::Block),
            Self::Evidence => ("evidence", Level::Block),
            Self::DisabledTests => ("disabled-tests", Level::Block),
            Self::PlaceholderTask => ("placeholder-task", Level::Note),
            Self::TaskReview => ("task-review", Level::Note),
            Self::ReviewOrder => ("review-order", Level::Block),
            Self::ReadOnly => ("read-only", Level::Block),
            Self::Handoff => ("handoff", Level::Block),
            Self::Unreviewed => ("unreviewed", Level::Note),
            Self::FanOut => ("fan-out", Level::Note),
            Self::Receipt => ("receipt", Level::Note),
        }
    }
}
