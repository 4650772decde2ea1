//! The commands of `subagent-gate`.

pub mod installer;
pub mod log;
pub mod replay;
