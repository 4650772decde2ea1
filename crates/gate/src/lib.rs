//! The checks, and all that they share: configuration, the ledger and the hooks' runtime.

pub mod blame;
pub mod config;
pub mod ledger;
pub mod receipt;
pub mod report;
pub mod report_cli;
pub mod runtime;
pub mod scanner_cli;
pub mod validator;
pub mod workflow;
