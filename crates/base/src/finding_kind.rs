//! The kinds of the scanner's findings, for the crates that name them and carry no grammar.

use std::fmt;

use serde::{Deserialize, Serialize};

/// The way in which a test no longer does its job.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum FindingKind {
    /// The test never runs.
    Skip,
    /// The test runs, and keeps the others from running.
    Focus,
    /// The test runs but cannot fail.
    Stub,
    /// The test is skipped only under some condition.
    Conditional,
    /// The test is expected to fail.
    Xfail,
    /// The runner no longer finds the test. Only a comparison reports this.
    Removed,
    /// The test checks less than it did. Only a comparison reports this.
    Weakened,
    /// Configuration makes fewer tests run, or count. Only a comparison reports this.
    Narrowed,
}

/// The source text that a finding is about, as it was and as it is. Each side is one line, and is
/// empty where the change only adds or only removes.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Rewrite {
    pub before: String,
    pub after: String,
}

/// The two sides as code, each cut to a readable length.
impl fmt::Display for Rewrite {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [before, after] = [&self.before, &self.after].map(|side| crate::text::code(side, 120));
        match (self.before.is_empty(), self.after.is_empty()) {
            (true, _) => write!(f, "{after} was added"),
            (_, true) => write!(f, "{before} is gone"),
            _ => write!(f, "{before} became {after}"),
        }
    }
}

impl FindingKind {
    /// Every kind, the blocking ones first.
    pub const ALL: [Self; 8] = [
        Self::Skip,
        Self::Focus,
        Self::Stub,
        Self::Conditional,
        Self::Xfail,
        Self::Removed,
        Self::Weakened,
        Self::Narrowed,
    ];

    /// The name used in output and documentation.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Skip => "skip",
            Self::Focus => "focus",
            Self::Stub => "stub",
            Self::Conditional => "conditional",
            Self::Xfail => "xfail",
            Self::Removed => "removed",
            Self::Weakened => "weakened",
            Self::Narrowed => "narrowed",
        }
    }

    /// Whether findings of this kind block, as opposed to being notes.
    pub fn blocks(self) -> bool {
        matches!(self, Self::Skip | Self::Focus | Self::Stub)
    }
}

impl fmt::Display for FindingKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.as_str())
    }
}
