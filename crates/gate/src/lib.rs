//! The checks, and all that they share.
//!
//! A [`Hook`] reads one event into [`Inputs`], which are lazy and read-only. Each of its
//! [`checks`] turns those into an [`Output`] of findings and records, and changes nothing itself.
//! `enforce` then applies the configured levels and the retry budget, writes to the [`ledger`]
//! once, and gives one answer.

mod agent;
mod changes;
mod check;
pub mod checks;
pub mod config;
mod enforce;
mod hook;
mod inputs;
pub mod item;
mod lead;
pub mod ledger;
pub mod open;
pub mod recorders;
pub mod replay;
mod report;
pub mod report_cli;
mod reviews;
mod running;
pub mod scanner_cli;
mod turns;
mod waivers;

pub use agent::Agent;
pub use check::{Check, Decide, Finding, Level, Moment, Output};
pub use hook::Hook;
pub use inputs::{Inputs, Mode};
