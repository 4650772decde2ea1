//! The installed hooks under the real Claude Code client. Run with `scripts/host-tests.sh`.

mod ci_gate;
mod disabled_tests;
mod evidence;
mod handoff;
mod other_workflows;
mod packages;
mod plugin;
mod powershell;
mod project;
mod read_only;
mod receipts;
mod reports;
mod review_order;
mod shipped_workflows;
mod skills;
mod tasks;
mod together;
mod walkthrough;
