//! The commands of `subagent-gate`.

pub mod installer;
pub mod log;
mod parallel;
mod project;
pub mod replay;
pub mod summary;
mod table;
mod time;
