//! Reads what agents are told and what they say.
//!
//! [`Roles::contract`] finds the contract in an agent's prompts, and [`Contract::read`] holds a
//! report against it. [`Statements`] answers what a report claims and what it owns up to. All of
//! it is pure, takes time in proportion to the text, and stands on the one model in `text`.

mod briefing;
mod contract;
mod dispatch;
mod pointer;
mod prompt;
mod report;
mod role_spec;
mod roles;
mod statements;
mod text;
mod vocabulary;

pub use briefing::Briefing;
pub use contract::{Contract, Problem, Reading};
pub use dispatch::DispatchLines;
pub use pointer::{promises_file, report_file};
pub use prompt::purpose::{asks_to_write, follows_review, informal_review_role};
pub use report::{holds_status, tells_of_work};
pub use role_spec::{Duty, Outcome, RoleSpec};
pub use roles::Roles;
pub use statements::{
    Claim, Disclosure, Statements, TestName, Topic, asks_to_disable, asks_to_disable_some,
    mentions_passing, speaks_of_in_other_language,
};
pub use text::name::{mentions, occurrences};
