//! Report contracts: what a subagent was told to put in its report, and what its report says.
//!
//! [`Roles::contract`] finds the contract in an agent's prompts, and [`Contract::read`] holds a
//! report against it. Both are pure and take time in proportion to their text. Only
//! [`definition`] and [`cli`] touch files.

mod briefing;
pub mod cli;
mod contract;
pub mod definition;
mod pointer;
mod prompt;
mod report;
mod roles;
mod table;
mod vocabulary;
mod words;

pub use briefing::Briefing;
pub use contract::{Contract, Problem, Reading};
pub use gate_config::{Duty, Outcome};
pub use pointer::report_file;
pub use report::holds_status;
pub use roles::Roles;
