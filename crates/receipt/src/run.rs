//! How an agent's latest run ended, from its records in the ledger.

use std::collections::BTreeMap;

use gate_ledger::{Decision, Effect, Entry, History};
use gate_validator::Account;
use gate_workflow::activity::{Ended, Started};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Stop {
    Reported,
    Killed,
    /// By the turn limit or an API error. No stop hook runs then.
    CutOff,
}

impl Stop {
    /// How a run that gave no report is described.
    pub(crate) fn ending(self) -> Option<&'static str> {
        match self {
            Self::Reported => None,
            Self::Killed => Some("was killed before it reported, so its work is unchecked"),
            Self::CutOff => Some("was cut off before it reported, so its work is unchecked"),
        }
    }
}

pub(crate) struct Run {
    pub stop: Stop,
    pub account: Option<Account>,
    /// What each hook had to say at the last stop, and the hooks' own faults during the run.
    pub findings: Vec<Entry>,
}

impl Run {
    /// The run that has just ended with the host's `status`. `None` for a pause, and for a run
    /// that has had its receipt.
    pub(crate) fn latest(history: &History, status: &str) -> Option<Self> {
        let (mut account, mut stops, mut faults) = (None, BTreeMap::new(), Vec::new());
        let (mut working, mut woke_early) = (false, false);
        for line in history.lines() {
            if line.is::<Ended>() {
                // A paused agent can wake before the notification of its pause arrives.
                working = std::mem::take(&mut woke_early) && working;
                (account, stops, faults) = Default::default();
            } else if line.is::<Started>() {
                (working, woke_early) = (true, !stops.is_empty());
            } else if let Some(latest) = line.read::<Account>() {
                account = Some(latest.record);
            } else if let Some(decision) = line.read::<Decision>().map(|it| it.record) {
                if decision.attempt.is_some() {
                    (working, woke_early) = (false, false);
                    stops.insert(decision.hook.clone(), decision);
                } else {
                    faults.extend(
                        decision.entries.into_iter().filter(|it| it.effect == Effect::Error),
                    );
                }
            }
        }
        let paused = stops.values().any(|stop| stop.attempt.is_some_and(|attempt| attempt.pause));
        let sent_back = stops.values().any(|stop| stop.blocked(None));
        let stop = match status {
            _ if stops.is_empty() && !working => return None,
            "killed" | "stopped" if stops.is_empty() || working || paused || sent_back => {
                Stop::Killed
            }
            "completed" if paused => return None,
            _ if stops.is_empty() || paused || sent_back => Stop::CutOff,
            _ => Stop::Reported,
        };
        let entries = stops.into_values().flat_map(|stop| stop.entries).chain(faults);
        Some(Self {
            stop,
            account,
            findings: entries.filter(|it| it.effect != Effect::Pass).collect(),
        })
    }
}
