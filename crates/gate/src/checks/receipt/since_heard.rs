//! What has happened to an agent since the host last told its caller about it.

use std::collections::BTreeMap;

use crate::checks::{disabled_tests, placeholder_task, read_only, review_order, task_review};
use crate::ledger::{Decision, Effect, Ended, Ending, Entry, History, Run, Started};

/// A fold over one agent's records.
#[derive(Default)]
pub(super) struct SinceHeard {
    /// The record of its latest report, and when that was.
    pub run: Option<Run>,
    pub reported_at: Option<u64>,
    /// Its first start.
    pub started: Option<Started>,
    /// Each hook's decision at the latest stop.
    stops: BTreeMap<String, Decision>,
    /// What the hooks saw between stops that the caller should know.
    between_stops: Vec<Entry>,
    /// The tests that its edits have disabled since the latest stop.
    after_edits: Vec<Entry>,
    /// It has started and not stopped since.
    is_working: bool,
    /// It has stopped, and started again.
    has_restarted: bool,
}

impl SinceHeard {
    pub(super) fn read(history: &History) -> Self {
        let mut since = Self::default();
        for line in history.lines() {
            if line.is::<Ended>() {
                let is_working = since.has_gone_on();
                let started =
                    since.started.filter(|_| is_working || since.stops.values().any(is_pause));
                since = Self { is_working, started, ..Self::default() };
            } else if let Some(started) = line.read::<Started>() {
                (since.is_working, since.has_restarted) = (true, !since.stops.is_empty());
                since.started.get_or_insert(started.record);
            } else if let Some(run) = line.read::<Run>() {
                (since.reported_at, since.run) = (Some(run.at), Some(run.record));
            } else if let Some(decision) = line.read::<Decision>() {
                since.decided(decision.record);
            }
        }
        since
    }

    /// How the run ended, given the host's `status`: with a report (`Finished`), or without. `None`
    /// for a pause, and for a run that has had its receipt.
    pub(super) fn ending(&self, status: &str) -> Option<Ending> {
        let has_paused = self.stops.values().any(is_pause);
        let is_unreported = self.stops.is_empty() || has_paused || self.was_sent_back();
        Some(match status {
            _ if self.stops.is_empty() && !self.is_working => return None,
            "killed" | "stopped" if is_unreported || self.is_working => Ending::Killed,
            "completed" if has_paused || (self.has_restarted && self.was_sent_back()) => {
                return None;
            }
            _ if is_unreported => Ending::CutOff,
            _ => Ending::Finished,
        })
    }

    pub(super) fn is_working(&self) -> bool {
        self.is_working
    }

    /// What each hook had to say at the last stop, and what they saw earlier in the run. With no
    /// report the scanner had no last look, so what it saw after each edit must do.
    pub(super) fn entries(&self, ending: &Ending) -> Vec<Entry> {
        let is_unreported = matches!(ending, Ending::Killed | Ending::CutOff);
        let at_stop = self.stops.values().flat_map(|stop| &stop.entries);
        let after_edits = self.after_edits.iter().filter(|_| is_unreported);
        let all = at_stop.chain(&self.between_stops).chain(after_edits);
        all.filter(|entry| entry.effect != Effect::Pass).cloned().collect()
    }

    fn decided(&mut self, decision: Decision) {
        if let Some(attempt) = decision.attempt {
            self.is_working = false;
            self.after_edits.retain(|_| attempt.pause);
            let has_handed_back = self.stops.get(&decision.hook).is_some_and(|last| {
                last.attempt.is_some_and(|it| it.handback) && !last.blocked(None)
            });
            // The stop after a hand-back may have nothing to add to what was found then.
            if !(has_handed_back && decision.entries.is_empty() && !attempt.pause) {
                self.stops.insert(decision.hook.clone(), decision);
            }
            return;
        }
        let for_the_caller = [
            &read_only::CHECK,
            &review_order::CHECK,
            &task_review::CHECK,
            &placeholder_task::CHECK,
        ];
        for entry in decision.entries {
            if entry.effect == Effect::Note && entry.is_of(&disabled_tests::CHECK) {
                self.after_edits
                    .push(Entry { text: format!("{} (as of that edit)", entry.text), ..entry });
            } else if entry.effect == Effect::Error
                || (entry.effect == Effect::Note && for_the_caller.iter().any(|it| entry.is_of(it)))
            {
                self.between_stops.push(entry);
            }
        }
    }

    /// Whether all three hooks that judge a report have decided on the latest stop.
    pub(super) fn is_decided(&self) -> bool {
        let retries: Vec<_> =
            self.stops.values().filter_map(|it| Some(it.attempt?.retry)).collect();
        retries == [false; 3] || retries == [true; 3]
    }

    pub(super) fn was_sent_back(&self) -> bool {
        self.stops.values().any(|stop| stop.blocked(None))
    }

    /// A notification waits while the lead is busy. By the time that of a pause arrives, the agent
    /// may have woken, and even have reported and been sent back.
    fn has_gone_on(&self) -> bool {
        self.has_restarted && (self.is_working || self.was_sent_back())
    }
}

fn is_pause(stop: &Decision) -> bool {
    stop.attempt.is_some_and(|attempt| attempt.pause)
}
