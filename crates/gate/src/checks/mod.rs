//! The checks. Each module holds its check's name, default level, moments, description and logic.

pub mod disabled_tests;
pub mod empty_report;
pub mod evidence;
pub mod fan_out;
pub mod handoff;
pub mod lead_turn;
pub mod others_work;
pub mod placeholder_task;
pub mod read_only;
pub mod receipt;
pub mod review_facts;
pub mod review_order;
pub mod status;
pub mod task_review;
pub mod unreviewed;

use crate::Check;

/// Every check, in the order of the docs.
pub const ALL: [&Check; 15] = [
    &empty_report::CHECK,
    &status::CHECK,
    &evidence::CHECK,
    &disabled_tests::CHECK,
    &lead_turn::CHECK,
    &placeholder_task::CHECK,
    &task_review::CHECK,
    &review_order::CHECK,
    &review_facts::CHECK,
    &read_only::CHECK,
    &others_work::CHECK,
    &handoff::CHECK,
    &unreviewed::CHECK,
    &fan_out::CHECK,
    &receipt::CHECK,
];
