//! The `review-gate` hook.

use std::process::ExitCode;

use gate::checks::{
    fan_out, handoff, lead_turn, others_work, read_only, receipt, review_facts, review_order,
    unreviewed,
};
use gate::{Hook, recorders};
use gate_host::EventName;

static HOOK: Hook = Hook {
    name: "review-gate",
    about: "Keeps reviews in order, reviewers read-only and the lead's handoff honest.",
    main_event: EventName::PreToolUse,
    checks: &[
        (&review_order::CHECK, review_order::check),
        (&review_facts::CHECK, review_facts::check),
        (&fan_out::CHECK, fan_out::check),
        (&read_only::CHECK, read_only::check),
        (&others_work::CHECK, others_work::check),
        (&receipt::CHECK, receipt::of_teammates),
        (&handoff::CHECK, handoff::check),
        (&unreviewed::CHECK, unreviewed::check),
        (&lead_turn::CHECK, lead_turn::announce_lowered_checks),
    ],
    recorder: recorders::commands,
    command_line: None,
};

fn main() -> ExitCode {
    HOOK.main()
}
