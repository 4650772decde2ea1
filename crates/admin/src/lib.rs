//! The commands of `subagent-gate` that show sessions: `summary`, `log` and `replay`.

pub mod log;
mod parallel;
mod project;
pub mod replay;
pub mod summary;
mod table;
mod time;
