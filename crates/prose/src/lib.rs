//! Report contracts: what a subagent was told to put in its report, and what its report says.
//!
//! [`Roles::contract`] finds the contract in an agent's prompts, and [`Contract::read`] holds a
//! report against it. Both are pure and take time in proportion to their text. Only
//! [`definition`] and [`cli`] touch files.

mod briefing;
pub mod claims;
mod contract;
pub mod disabling;
mod dispatch;
mod pointer;
mod prompt;
mod report;
mod role_spec;
mod roles;
mod statements;
mod table;
mod vocabulary;
mod words;

pub use briefing::Briefing;
pub use claims::{Claim, Disclosure};
pub use contract::{Contract, Problem, Reading};
pub use disabling::{mentions, occurrences};
pub use dispatch::DispatchLines;
pub use pointer::report_file;
pub use report::{holds_status, tells_of_work};
pub use role_spec::{Duty, Outcome, RoleSpec};
pub use roles::Roles;
pub use statements::{
    Statements, TestName, Topic, asks_to_disable, asks_to_write, follows_review,
    informal_review_role, promises_file,
};
