//! Counts what each check did, and how many of its blocks were followed by a repair.

use std::collections::{BTreeMap, HashMap};

use gate::ledger::{Decision, Effect, Entry, Stamped};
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
    /// The blocks that await their repair, by agent.
    #[serde(skip)]
    awaiting: HashMap<String, usize>,
}

impl Total {
    pub(crate) const COLUMNS: [&str; 8] =
        ["check", "pass", "note", "block", "repaired", "open", "unchecked", "error"];

    pub(crate) fn cells(&self) -> [String; 8] {
        let Self { check, pass, note, block, repaired, open, unchecked, error, .. } = self;
        let cells: [&dyn ToString; 8] =
            [check, pass, note, block, repaired, open, unchecked, error];
        cells.map(ToString::to_string)
    }

    fn count(&mut self, effect: Effect, decision: &Stamped<Decision>) {
        *match effect {
            Effect::Pass => &mut self.pass,
            Effect::Note => &mut self.note,
            Effect::Block => &mut self.block,
            Effect::Open => &mut self.open,
            Effect::Unchecked => &mut self.unchecked,
            Effect::Error => &mut self.error,
        } += 1;
        // A report that passes with a note, such as one that owns up, is repaired too.
        let is_repair =
            effect == Effect::Pass || (effect == Effect::Note && decision.attempt.is_some());
        if effect == Effect::Block {
            *self.awaiting.entry(decision.agent.clone()).or_default() += 1;
        } else if (is_repair || effect == Effect::Open) && !self.awaiting.is_empty() {
            let blocks = self.awaiting.remove(&decision.agent).unwrap_or(0);
            self.repaired += if is_repair { blocks } else { 0 };
        }
    }
}

#[derive(Default)]
pub(crate) struct Totals {
    by_check: BTreeMap<String, Total>,
}

impl Totals {
    pub(crate) fn begin_session(&mut self) {
        self.by_check.values_mut().for_each(|total| total.awaiting.clear());
    }

    pub(crate) fn count(&mut self, decision: &Stamped<Decision>) {
        let entries = &decision.entries;
        for (place, entry) in entries.iter().enumerate() {
            let check = entry.check_name();
            let is_of_check = |it: &&Entry| it.check_name() == check;
            if entries[..place].iter().rfind(is_of_check).is_some() {
                continue;
            }
            if !self.by_check.contains_key(check) {
                self.by_check
                    .insert(check.into(), Total { check: check.into(), ..Total::default() });
            }
            let effects = entries[place..].iter().filter(is_of_check).map(|it| it.effect);
            if let Some(total) = self.by_check.get_mut(check) {
                total.count(effects.fold(entry.effect, Effect::max), decision);
            }
        }
    }

    pub(crate) fn finish(self) -> Vec<Total> {
        self.by_check.into_values().collect()
    }
}
