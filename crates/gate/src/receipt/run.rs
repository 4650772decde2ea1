//! How an agent's latest run ended, from its records in the ledger.

use std::collections::BTreeMap;

use crate::config::Check;
use crate::ledger::{Decision, Effect, Ended, Entry, History, Started};
use crate::validator::Account;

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
    /// What each hook had to say at the last stop, and what they saw earlier in the run.
    pub findings: Vec<Entry>,
}

impl Run {
    /// The run that has just ended with the host's `status`. `None` for a pause, and for a run
    /// that has had its receipt.
    pub(crate) fn latest(history: &History, status: &str) -> Option<Self> {
        let mut unheard = Unheard::default();
        for line in history.lines() {
            if line.is::<Ended>() {
                unheard = Unheard { working: unheard.has_gone_on(), ..Unheard::default() };
            } else if line.is::<Started>() {
                (unheard.working, unheard.restarted) = (true, !unheard.stops.is_empty());
            } else if let Some(account) = line.read::<Account>() {
                unheard.account = Some(account.record);
            } else if let Some(decision) = line.read::<Decision>() {
                unheard.decided(decision.record);
            }
        }
        let stop = unheard.stop(status)?;
        // With no report the scanner had no last look, so what it saw after each edit must do.
        let glimpses = unheard.glimpses.into_iter().filter(|_| stop != Stop::Reported);
        let findings = findings(unheard.stops).chain(unheard.asides).chain(glimpses).collect();
        Some(Self { stop, account: unheard.account, findings })
    }
}

/// What each hook had to say at an agent's last stop, whoever has heard of it since.
pub(crate) fn last_findings(history: &History) -> Vec<Entry> {
    let stops = history.all::<Decision>().filter(|decision| decision.attempt.is_some());
    findings(stops.map(|stop| (stop.hook.clone(), stop.record)).collect()).collect()
}

fn findings(stops: BTreeMap<String, Decision>) -> impl Iterator<Item = Entry> {
    stops.into_values().flat_map(|stop| stop.entries).filter(|it| it.effect != Effect::Pass)
}

/// What has happened to an agent since its caller last heard from the host about it.
#[derive(Default)]
struct Unheard {
    account: Option<Account>,
    /// Each hook's decision at the latest stop.
    stops: BTreeMap<String, Decision>,
    /// What the hooks saw between stops that the caller should know.
    asides: Vec<Entry>,
    /// The tests that its edits have disabled since the latest stop.
    glimpses: Vec<Entry>,
    /// It has started and not stopped since.
    working: bool,
    /// It has stopped, and started again.
    restarted: bool,
}

impl Unheard {
    fn decided(&mut self, decision: Decision) {
        if let Some(attempt) = decision.attempt {
            self.working = false;
            self.glimpses.retain(|_| attempt.pause);
            let handed_back = self.stops.get(&decision.hook).is_some_and(|last| {
                last.attempt.is_some_and(|it| it.handback) && !last.blocked(None)
            });
            // The stop after a hand-back may have nothing to add to what was found then.
            if !(handed_back && decision.entries.is_empty() && !attempt.pause) {
                self.stops.insert(decision.hook.clone(), decision);
            }
            return;
        }
        let disables =
            |it: &&Entry| (it.check, it.effect) == (Some(Check::DisabledTests), Effect::Note);
        let glimpse = |it: &Entry| Entry { why: format!("{} (as of that edit)", it.why), ..*it };
        self.glimpses.extend(decision.entries.iter().filter(disables).map(glimpse));
        let for_the_caller = |entry: &Entry| match entry.check {
            Some(
                Check::ReadOnly | Check::ReviewOrder | Check::TaskReview | Check::PlaceholderTask,
            ) => entry.effect == Effect::Note,
            _ => entry.effect == Effect::Error,
        };
        self.asides.extend(decision.entries.into_iter().filter(for_the_caller));
    }

    fn sent_back(&self) -> bool {
        self.stops.values().any(|stop| stop.blocked(None))
    }

    /// A notification waits while the lead is busy. By the time that of a pause arrives, the agent
    /// may have woken, and even have reported and been sent back.
    fn has_gone_on(&self) -> bool {
        self.restarted && (self.working || self.sent_back())
    }

    fn stop(&self, status: &str) -> Option<Stop> {
        let paused = self.stops.values().any(|it| it.attempt.is_some_and(|attempt| attempt.pause));
        let unreported = self.stops.is_empty() || paused || self.sent_back();
        Some(match status {
            _ if self.stops.is_empty() && !self.working => return None,
            "killed" | "stopped" if unreported || self.working => Stop::Killed,
            "completed" if paused || (self.restarted && self.sent_back()) => return None,
            _ if unreported => Stop::CutOff,
            _ => Stop::Reported,
        })
    }
}
