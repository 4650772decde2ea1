//! Reading a report for each role, and finding a contract in a prompt.

#![no_main]

use std::sync::LazyLock;

use gate_prose::{Briefing, Roles};

static ROLES: LazyLock<Roles> = LazyLock::new(Roles::default);

libfuzzer_sys::fuzz_target!(|text: &str| {
    let briefing =
        Briefing { agent_type: "general-purpose", system_prompt: Some(""), dispatch: Some(text) };
    let named = ROLES.names().filter_map(|role| ROLES.by_name(role));
    for contract in named.chain(ROLES.contract(&briefing)) {
        for problem in contract.read(text, text.len().is_multiple_of(2)).problems {
            assert!(!problem.to_string().contains(char::is_control));
        }
    }
    gate_prose::holds_status(text);
    gate_prose::report_file(text, Some("review.md"));
});
