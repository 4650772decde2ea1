//! Never loop: how often a subagent may be sent back in one run.
//!
//! Blocks by several hooks at one stop reach the agent as one retry.

use crate::Check;
use crate::checks::empty_report;
use crate::ledger::{Attempt, Decision};

const RETRIES_PER_RUN: usize = 3;

/// Whether `check` of `hook` may block the stop `now`, given the agent's `earlier` decisions, and
/// the `retries` that its transcript shows in this run.
pub(super) fn allows(
    check: &Check,
    hook: &str,
    now: Attempt,
    earlier: &[Decision],
    retries: usize,
) -> bool {
    let this = Decision { hook: hook.into(), attempt: Some(now), ..Decision::default() };
    let stops = Decision::by_stop(earlier.iter().chain([&this]));
    let begins_run =
        |at: &usize| Attempt::of(&stops[*at]).begins_run_after(Attempt::of(&stops[at - 1]));
    let run = &stops[(1..stops.len()).rfind(begins_run).unwrap_or(0)..stops.len() - 1];

    let blocked_by =
        |check| run.iter().filter(|stop| stop.iter().any(|it| it.blocked(check))).count();
    let most = if check.name == empty_report::CHECK.name { 1 } else { 2 };
    blocked_by(Some(check)) < most && blocked_by(None).max(retries) < RETRIES_PER_RUN
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::checks::{disabled_tests, evidence, status};
    use crate::ledger::{Effect, Entry};

    const EMPTY: (&str, &Check) = ("stop", &empty_report::CHECK);
    const STATUS: (&str, &Check) = ("validator", &status::CHECK);
    const EVIDENCE: (&str, &Check) = ("validator", &evidence::CHECK);
    const SKIP: (&str, &Check) = ("scanner", &disabled_tests::CHECK);

    const FIRST: Attempt =
        Attempt { retry: false, handback: false, pause: false, woken: false, resumes: None, id: 0 };
    const RETRY: Attempt = Attempt { retry: true, ..FIRST };

    /// One agent's stops.
    #[derive(Default)]
    struct Stops {
        ledger: Vec<Decision>,
        count: u32,
    }

    impl Stops {
        /// Whether a stop at which these checks object is blocked. Only their hooks run.
        fn blocks(&mut self, attempt: Attempt, objecting: &[(&str, &'static Check)]) -> bool {
            self.count += 1;
            let (attempt, mut is_blocked) = (Attempt { id: self.count, ..attempt }, false);
            for &(hook, check) in objecting {
                let blocks = allows(check, hook, attempt, &self.ledger, 0);
                let effect = if blocks { Effect::Block } else { Effect::Open };
                let entries = vec![Entry {
                    check: Some(check.name.into()),
                    effect,
                    text: String::new(),
                    item: None,
                }];
                let (hook, attempt) = (hook.into(), Some(attempt));
                self.ledger.push(Decision { hook, attempt, entries, ..Decision::default() });
                is_blocked |= blocks;
            }
            is_blocked
        }
    }

    #[test]
    fn a_check_blocks_twice_and_an_empty_report_once() {
        let mut stops = Stops::default();
        assert_eq!(
            [FIRST, RETRY, RETRY].map(|it| stops.blocks(it, &[STATUS, SKIP])),
            [true, true, false]
        );
        let mut stops = Stops::default();
        assert_eq!([FIRST, RETRY].map(|it| stops.blocks(it, &[EMPTY])), [true, false]);
    }

    #[test]
    fn all_checks_together_block_three_times_whichever_hooks_missed_a_stop() {
        let mut stops = Stops::default();
        assert!(stops.blocks(FIRST, &[STATUS]));
        assert!(stops.blocks(RETRY, &[SKIP]));
        assert!(stops.blocks(RETRY, &[EVIDENCE]));
        assert!(!stops.blocks(RETRY, &[SKIP, EVIDENCE]));
    }

    #[test]
    fn a_resume_renews_the_budget_and_a_wake_or_a_pause_does_not() {
        let spent = |last: Attempt| {
            let mut stops = Stops::default();
            for attempt in [FIRST, RETRY, last] {
                stops.blocks(Attempt { resumes: Some(0), ..attempt }, &[STATUS]);
            }
            stops
        };
        assert!(spent(RETRY).blocks(FIRST, &[STATUS]));
        assert!(spent(FIRST).blocks(Attempt { resumes: Some(1), ..FIRST }, &[STATUS]));
        assert!(!spent(RETRY).blocks(Attempt { woken: true, ..FIRST }, &[STATUS]));
        assert!(!spent(Attempt { pause: true, ..RETRY }).blocks(FIRST, &[STATUS]));
    }
}
