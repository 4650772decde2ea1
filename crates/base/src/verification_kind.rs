//! The kinds of check that an agent can run on a project, and can claim to have run.

use serde::{Deserialize, Serialize};

/// What a verification checks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum VerificationKind {
    Test,
    Lint,
    Types,
    Build,
    /// A task that checks several of these, or a required command whose purpose is not known.
    Other,
}

impl VerificationKind {
    pub const ALL: [Self; 5] = [Self::Test, Self::Lint, Self::Types, Self::Build, Self::Other];

    /// One run of this kind, as messages name it.
    pub fn noun(self) -> &'static str {
        match self {
            Self::Test => "test run",
            Self::Lint => "lint",
            Self::Types => "type check",
            Self::Build => "build",
            Self::Other => "check",
        }
    }
}
