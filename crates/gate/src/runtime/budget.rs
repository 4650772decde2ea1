//! Never loop: how often a subagent may be sent back in one run.
//!
//! Every report hook records every stop, so a hook's nth record about an agent and another hook's
//! nth are the same stop. Blocks by several hooks at one stop reach the agent as one retry.

use std::collections::{BTreeMap, BTreeSet};

use crate::config::Check;
use crate::ledger::{Attempt, Decision};

const RETRIES_PER_RUN: usize = 3;

fn blocks_per_run(check: Check) -> usize {
    if check == Check::EmptyReport { 1 } else { 2 }
}

/// Whether `check` of `hook` may block the stop `now`, given the agent's earlier decisions.
pub(crate) fn allows(check: Check, hook: &str, now: Attempt, earlier: &[Decision]) -> bool {
    let mut counts = BTreeMap::new();
    let stops: Vec<_> = (earlier.iter())
        .filter_map(|decision| {
            let attempt = decision.attempt?;
            let count = counts.entry(decision.hook.as_str()).or_insert(0);
            *count += 1;
            Some((*count - 1, attempt, decision))
        })
        .collect();
    let own = stops.iter().filter(|(.., decision)| decision.hook == hook);
    let own: Vec<_> = own.map(|(_, attempt, _)| *attempt).chain([now]).collect();
    let this_stop = own.len() - 1;
    let run_start = (1..own.len()).rfind(|&n| begins_run(own[n - 1], own[n])).unwrap_or(0);

    let in_run = stops.iter().filter(|(n, then, _)| *n >= run_start && !resumed(*then, now));
    let by_check = in_run.clone().filter(|(.., decision)| decision.blocked(Some(check))).count();
    let retries: BTreeSet<_> =
        in_run.filter(|(n, _, d)| *n < this_stop && d.blocked(None)).map(|(n, ..)| n).collect();
    by_check < blocks_per_run(check) && retries.len() < RETRIES_PER_RUN
}

/// The host clears `stop_hook_active` on a resume, which shows one even with no transcript. It
/// clears it on a wake too, and that is still the same run.
fn begins_run(before: Attempt, after: Attempt) -> bool {
    resumed(before, after) || (before.retry && !after.retry && !before.pause && !after.woken)
}

fn resumed(before: Attempt, after: Attempt) -> bool {
    before.resumes.zip(after.resumes).is_some_and(|(before, after)| before != after)
}

#[cfg(test)]
mod tests {
    use crate::ledger::{Effect, Entry};

    use super::*;

    const CHECKS: [(char, &str, Check); 4] = [
        ('e', "stop", Check::EmptyReport),
        ('s', "status", Check::Status),
        ('v', "status", Check::Evidence),
        ('d', "scanner", Check::DisabledTests),
    ];

    /// Plays stops, each written as the checks that object, with `+` for a retry, `~` for a pause,
    /// `w` after a wake, and a digit for the resumes in the transcript. Gives the checks that blocked at each.
    fn play(stops: &str) -> String {
        let mut ledger = Vec::new();
        let mut play_stop = |stop: &str| {
            let resumes = stop.chars().find_map(|c| c.to_digit(10)).map(|n| n as usize);
            let [retry, pause, woken] = ['+', '~', 'w'].map(|sign| stop.contains(sign));
            let now = Attempt { retry, pause, woken, resumes, handback: false };
            let mut blocked = String::new();
            for hook in ["stop", "status", "scanner"] {
                let mut entries = Vec::new();
                for (letter, _, check) in CHECKS.into_iter().filter(|check| check.1 == hook) {
                    if stop.contains(letter) && allows(check, hook, now, &ledger) {
                        blocked.push(letter);
                        let (check, why) = (Some(check), String::new());
                        entries.push(Entry { check, effect: Effect::Block, why });
                    }
                }
                let (hook, attempt) = (hook.into(), Some(now));
                ledger.push(Decision { hook, attempt, entries, ..Decision::default() });
            }
            if blocked.is_empty() { "-".into() } else { blocked }
        };
        stops.split(' ').map(&mut play_stop).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn budgets_are_per_check_and_per_run() {
        for (stops, blocks) in [
            ("s s+ s+ s+", "s s - -"),
            ("s s s s", "s s - -"),
            ("e e+", "e -"),
            ("svd svd+ svd+", "svd svd -"),
            ("e s+ s+ d+", "e s s -"),
            ("s s+ vd+ vd+", "s s vd -"),
            ("s s+ s+ s s+ s+", "s s - s s -"),
            ("s0 s0 s0 s1", "s s - s"),
            ("s0 s+0 ~+0 s0", "s s - -"),
            ("d0 d+0 d+0 dw0 d1", "d d - - d"),
        ] {
            assert_eq!(play(stops), blocks, "{stops}");
        }
    }
}
