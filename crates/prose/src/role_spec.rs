//! Roles as configuration states them.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

/// One `[roles.NAME]` table. Under the name of a built-in role it adds to that role.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct RoleSpec {
    /// The agent types that have this role. With none, the role's own name is the type.
    pub agents: Vec<String>,
    /// Its place in the workflow. A new role with none only has its reports checked.
    pub duty: Option<Duty>,
    /// The statuses of which a report must hold one.
    pub statuses: BTreeMap<String, Outcome>,
    /// The sections that a report must hold.
    pub sections: Vec<String>,
}

/// What a status means for the work, from best to worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Outcome {
    Pass,
    Concerns,
    NeedsContext,
    Fail,
}

/// A role's place in the workflow.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Duty {
    /// Changes code that then needs review.
    Implement,
    /// Carries out a settled plan.
    Execute,
    SpecReview,
    QualityReview,
    /// Reviews for the spec, for quality or for both.
    Review,
    /// Gives an opinion and changes nothing.
    Advise,
}

impl Outcome {
    /// Whether the work may move on.
    pub fn passes(self) -> bool {
        matches!(self, Self::Pass | Self::Concerns)
    }
}

impl Duty {
    /// Whether it is one of the three kinds of review.
    pub fn is_review(self) -> bool {
        matches!(self, Self::SpecReview | Self::QualityReview | Self::Review)
    }
}
