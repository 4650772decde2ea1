//! No hook runs when a teammate's message reaches the lead, so its receipt goes with the lead's next
//! call or prompt.

use std::collections::HashMap;
use std::time::SystemTime;

use gate_base::files::millis;
use gate_base::sort;

use super::since_heard::SinceHeard;
use super::{MOST_CHARS, receipt};
use crate::ledger::{Ended, Idle};
use crate::{Inputs, Output};

/// A store and its one file, which says that the session has teammates. Other sessions then need
/// not read their ledger at each call.
const TEAM: &str = "teammates";
/// By then each hook has decided on a stop, or has timed out.
const LONGEST_HOOK: u64 = 30_000;

/// Notes that the teammate `id` has reported.
pub(crate) fn expect(id: &str, output: &mut Output) {
    output.record(Some(id), Idle {});
    output.keep(Some(TEAM), TEAM, Vec::new());
}

/// The receipts of the teammates that have reported since the lead last had one.
pub(super) fn receipts(inputs: &Inputs) -> Output {
    let mut output = Output::default();
    let has_team = || inputs.store(Some(TEAM)).is_some_and(|store| store.has(TEAM));
    if inputs.agent_id().is_some() || !has_team() {
        return output;
    }
    let mut idle = HashMap::new();
    for line in inputs.recent(|line| line.is::<Idle>() || line.is::<Ended>()).lines() {
        match line.is::<Idle>() {
            true => idle.insert(line.agent.to_owned(), line.at().unwrap_or_default()),
            false => idle.remove(line.agent),
        };
    }
    for (id, at) in sort::distinct(&idle) {
        let history = inputs.history_of(Some(id));
        let is_overdue = at + LONGEST_HOOK < millis(SystemTime::now());
        let since = SinceHeard::read(&history);
        if !since.was_sent_back() && (since.is_decided() || is_overdue) {
            receipt(inputs, id, &history, "completed", MOST_CHARS / idle.len(), &mut output);
        }
    }
    output
}
