//! Counts what each check did, and how many of its blocks were followed by a repair.

use std::collections::{BTreeMap, HashMap};

use gate::ledger::{Decision, Effect, Stamped};
use serde::Serialize;

/// One check's decisions, each counted once, by its gravest result.
#[derive(Default, Serialize)]
pub(crate) struct Total {
    check: String,
    pass: usize,
    note: usize,
    block: usize,
    /// The blocks after which the same agent passed the same check.
    repaired: usize,
    open: usize,
    unchecked: usize,
    error: usize,
}

impl Total {
    pub(crate) const COLUMNS: [&str; 8] =
        ["check", "pass", "note", "block", "repaired", "open", "unchecked", "error"];

    pub(crate) fn cells(&self) -> [String; 8] {
        let Self { check, pass, note, block, repaired, open, unchecked, error } = self;
        let cells: [&dyn ToString; 8] =
            [check, pass, note, block, repaired, open, unchecked, error];
        cells.map(ToString::to_string)
    }
}

#[derive(Default)]
pub(crate) struct Totals {
    by_check: BTreeMap<String, Total>,
    /// Blocks that await their repair, by agent and check.
    awaiting: HashMap<(String, String), usize>,
}

impl Totals {
    pub(crate) fn begin_session(&mut self) {
        self.awaiting.clear();
    }

    pub(crate) fn count(&mut self, decision: &Stamped<Decision>) {
        let mut gravest = BTreeMap::new();
        for entry in &decision.entries {
            let effect = gravest.entry(entry.check_name().to_owned()).or_insert(entry.effect);
            *effect = entry.effect.max(*effect);
        }
        for (check, effect) in gravest {
            let total = self
                .by_check
                .entry(check.clone())
                .or_insert(Total { check: check.clone(), ..Total::default() });
            *match effect {
                Effect::Pass => &mut total.pass,
                Effect::Note => &mut total.note,
                Effect::Block => &mut total.block,
                Effect::Open => &mut total.open,
                Effect::Unchecked => &mut total.unchecked,
                Effect::Error => &mut total.error,
            } += 1;
            let key = (decision.agent.clone(), check);
            // A report that passes with a note, such as one that owns up, is repaired too.
            if effect == Effect::Pass || (effect == Effect::Note && decision.attempt.is_some()) {
                total.repaired += self.awaiting.remove(&key).unwrap_or(0);
            } else if effect == Effect::Block {
                *self.awaiting.entry(key).or_default() += 1;
            } else if effect == Effect::Open {
                self.awaiting.remove(&key);
            }
        }
    }

    pub(crate) fn finish(self) -> Vec<Total> {
        self.by_check.into_values().collect()
    }
}
