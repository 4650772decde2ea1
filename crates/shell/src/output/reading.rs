//! Puts the recognised lines of one output together.

use super::counts::{Numbers, sum};
use super::forms::{self, Meaning, Runner};
use super::{failures, lines};
use crate::{Counts, Outcome, Verdict};

/// Which lines to believe, given what is known of the command that printed them.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Trust {
    /// Only whole summaries that nothing but a test runner prints.
    Summaries,
    /// Single failures and a script's own totals as well, since tests are known to have run.
    Failures,
    /// What a build says as well, since nothing ran but tests.
    Everything,
}

/// One line that gives a verdict.
#[derive(Clone, Copy)]
struct Summary {
    runner: Runner,
    verdict: Verdict,
    counts: Numbers,
    /// Where its line ends in the output.
    end: usize,
}

/// What is known of one runner since its last summary.
#[derive(Clone, Copy, Default)]
struct Pending {
    opening: Option<(Numbers, usize)>,
    failure: Option<usize>,
    passes: u64,
    /// How many summaries there were at the first failure.
    summaries_before: usize,
}

pub(crate) struct Reading<'a> {
    output: &'a str,
    summaries: Vec<Summary>,
    pending: [Pending; Runner::COUNT],
    /// Whether the output is one line of a runner's, as after `tail -1`, or that line in a loop.
    lone_line: bool,
}

impl<'a> Reading<'a> {
    pub fn of(output: &'a str, trust: Trust) -> Self {
        let mut lines = output.trim().lines();
        let first = lines.next();
        let mut reading = Self {
            output,
            summaries: Vec::new(),
            pending: [Pending::default(); Runner::COUNT],
            lone_line: trust == Trust::Everything && lines.all(|line| Some(line) == first),
        };
        lines::read_each(output, |text, end| {
            let Some((runner, meaning, counts)) = forms::recognise(text) else { return false };
            if trust >= reading.needed(runner, meaning) {
                reading.note(runner, meaning, counts, end);
            }
            true
        });
        reading.close_tap_stream();
        reading.drop_script_totals(trust);
        reading
    }

    /// The result over the whole output.
    pub fn outcome(&self) -> Option<Outcome> {
        self.outcome_of(
            &self.summaries,
            self.pending.iter().any(|pending| pending.failure.is_some()),
        )
    }

    /// The output cut after each run's last summary, if the summaries show where `runs` runs, or
    /// fewer, end.
    pub fn split(&self, runs: usize) -> Option<Vec<&'a str>> {
        let by_runner: Vec<_> = self.summaries.chunk_by(|a, b| a.runner == b.runner).collect();
        let groups = if by_runner.len() == runs {
            by_runner
        } else {
            // Jest's line of files and its line of tests are one summary.
            let is_one = |a: &Summary, b: &Summary| {
                a.runner == b.runner && a.counts.passed().is_none() && a.runner == Runner::Jest
            };
            self.summaries.chunk_by(is_one).collect()
        };
        let is_clear = groups.len() == runs || (groups.len() < runs && !self.is_per_package());
        let mut ends: Vec<_> = groups.iter().filter_map(|it| Some(it.last()?.end)).collect();
        ends.sort_unstable();
        if let Some(last) = ends.last_mut().filter(|_| groups.len() == runs) {
            *last = self.output.len();
        }
        let mut start = 0;
        let parts = ends.iter().map(|end| &self.output[std::mem::replace(&mut start, *end)..*end]);
        (is_clear && !ends.is_empty()).then(|| parts.collect())
    }

    /// Whether there is both a red and a green summary.
    pub fn is_mixed(&self) -> bool {
        let has = |verdict| self.summaries.iter().any(|summary| summary.verdict == verdict);
        has(Verdict::Failed) && has(Verdict::Passed)
    }

    /// The last summary, if every red one before it can be text that its tests printed: another
    /// runner's, or pytest's, which prints only one of its own.
    pub fn last_own_summary(&self) -> Option<Outcome> {
        let (last, earlier) = self.summaries.split_last()?;
        let is_own =
            |summary: &Summary| summary.runner == last.runner && last.runner != Runner::Pytest;
        let mut red = earlier.iter().filter(|summary| summary.verdict == Verdict::Failed);
        (last.verdict == Verdict::Passed && !red.any(is_own))
            .then(|| self.outcome_of(&[*last], false))?
    }

    /// Whether each summary is about one package of what may be many.
    pub fn is_per_package(&self) -> bool {
        self.summaries.iter().all(|summary| matches!(summary.runner, Runner::Go | Runner::Cargo))
    }

    fn needed(&self, runner: Runner, meaning: Meaning) -> Trust {
        use Meaning::*;
        match meaning {
            Broken | Succeeded => Trust::Everything,
            // After its plan, a TAP stream is a runner's, and has no summary to wait for.
            Failure if self.pending[runner as usize].opening.is_some() => Trust::Summaries,
            Failure | Trailer | Recap | Empty => Trust::Failures,
            _ => Trust::Summaries,
        }
    }

    fn outcome_of(&self, summaries: &[Summary], has_failure: bool) -> Option<Outcome> {
        // Of the lines with the worst verdict, one with counts says the most.
        let worst = summaries.iter().max_by_key(|it| (severity(it.verdict), it.counts.passed()));
        let verdict = if has_failure { Verdict::Failed } else { self.unless_all_skipped(worst?) };
        let total = |count: fn(Numbers) -> Option<u64>| {
            summaries.iter().map(|summary| count(summary.counts)).fold(None, sum)
        };
        let is_red = verdict == Verdict::Failed;
        let failed = total(|it| it.failed).filter(|count| *count > 0 || !is_red);
        let has_test_counts = total(Numbers::passed).is_some();
        let counts = Counts {
            passed: total(Numbers::passed),
            failed,
            skipped: total(|it| it.skipped).filter(|count| *count > 0),
            // A file that failed with no failed test never got as far as its tests.
            unloaded: total(|it| it.failed_files).filter(|_| failed.is_none() && has_test_counts),
        };
        let failures = if is_red { failures::named_in(self.output) } else { Vec::new() };
        Some(Outcome { verdict, counts, failures })
    }

    /// Jest counts a suite as passed even where all its tests were skipped.
    fn unless_all_skipped(&self, best: &Summary) -> Verdict {
        let says_none =
            |summary: &Summary| summary.runner == best.runner && summary.counts.passed() == Some(0);
        if best.verdict == Verdict::Passed
            && best.counts.passed().is_none()
            && self.summaries.iter().any(says_none)
        {
            return Verdict::NoTests;
        }
        best.verdict
    }

    fn note(&mut self, runner: Runner, meaning: Meaning, counts: Numbers, end: usize) {
        let follows_own = self.summaries.last().is_some_and(|summary| summary.runner == runner);
        let pending = &mut self.pending[runner as usize];
        let counts = match (meaning, pending.opening) {
            (Meaning::Opening, _) | (_, None) => counts,
            (_, Some((opening, _))) => counts.or(opening),
        };
        let verdict = match meaning {
            Meaning::Opening => return pending.opening = Some((counts, end)),
            Meaning::Ignored => return,
            Meaning::OnePassed => return pending.passes += 1,
            Meaning::Trailer if !follows_own && !self.lone_line => return,
            Meaning::RedAfterTotals if !follows_own => return,
            Meaning::Recap if follows_own => return,
            Meaning::Failure | Meaning::Trailer | Meaning::Recap | Meaning::Broken => {
                if pending.failure.is_none() {
                    (pending.failure, pending.summaries_before) = (Some(end), self.summaries.len());
                }
                return;
            }
            Meaning::Closing if pending.opening.is_none() && self.lone_line => Verdict::Passed,
            Meaning::Closing if pending.opening.is_none() => return,
            Meaning::RedIfAny if counts.failed == Some(0) => return,
            Meaning::Succeeded if follows_own && pending.passes == 0 => return,
            Meaning::Totals | Meaning::RunningTotals | Meaning::Closing => verdict_of(counts),
            Meaning::Green | Meaning::Succeeded => Verdict::Passed,
            Meaning::Red | Meaning::RedIfAny | Meaning::RedAfterTotals => Verdict::Failed,
            Meaning::Empty => Verdict::NoTests,
        };
        if meaning == Meaning::RunningTotals {
            let included = |summary: &mut Summary| {
                summary.runner == runner && severity(summary.verdict) <= severity(verdict)
            };
            while self.summaries.pop_if(included).is_some() {}
        }
        // Bun prints a red summary on both of its streams, and the host may show both. Karma
        // prints its total once for each reporter.
        if (runner == Runner::Karma || (runner == Runner::Bun && verdict == Verdict::Failed))
            // Bun's line for errors may stand between the two.
            && let Some(back) = (self.summaries.iter().rev().take(2))
                .position(|it| it.runner == runner && it.counts == counts)
        {
            self.summaries.remove(self.summaries.len() - 1 - back);
        }
        self.push(Summary { runner, verdict, counts, end });
    }

    /// Adds a summary, which overrides the single failures before it: they may have been retried.
    fn push(&mut self, summary: Summary) {
        let pending = std::mem::take(&mut self.pending[summary.runner as usize]);
        if let Some(inner) = summary.runner.wraps().filter(|_| pending.failure.is_some()) {
            let mut since =
                self.summaries.split_off(pending.summaries_before.min(self.summaries.len()));
            since.retain(|summary| summary.runner != inner);
            self.summaries.append(&mut since);
            self.pending[inner as usize] = Pending::default();
        }
        // A summary with no counts may be another package's, and says nothing of those failures.
        // Nor does a later TAP stream: TAP shows only a test's last try.
        let uncounted = summary.counts.passed().is_none_or(|count| count == 0);
        if summary.verdict != Verdict::Failed && (uncounted || summary.runner == Runner::Tap) {
            self.pending[summary.runner as usize] = Pending {
                opening: None,
                passes: if uncounted { pending.passes } else { 0 },
                ..pending
            };
        }
        self.summaries.push(summary);
    }

    /// Drops the lines of [`Runner::Script`] where a real runner printed a summary, or no tests are
    /// known to have run.
    fn drop_script_totals(&mut self, trust: Trust) {
        let is_real = |summary: &Summary| summary.runner != Runner::Script;
        let has_playwright =
            self.summaries.iter().any(|summary| summary.runner == Runner::Playwright);
        if !has_playwright && (trust == Trust::Summaries || self.summaries.iter().any(is_real)) {
            self.summaries.retain(is_real);
        }
    }

    /// A bare TAP stream has no summary. It is green once its plan has been met.
    fn close_tap_stream(&mut self) {
        let pending = self.pending[Runner::Tap as usize];
        if let Some((counts, end)) = pending.opening
            && pending.failure.is_none()
            && counts.passed() == Some(pending.passes)
        {
            let verdict = verdict_of(counts);
            self.push(Summary { runner: Runner::Tap, verdict, counts, end });
        }
    }
}

fn severity(verdict: Verdict) -> u8 {
    match verdict {
        Verdict::Failed => 2,
        Verdict::Passed => 1,
        _ => 0,
    }
}

fn verdict_of(counts: Numbers) -> Verdict {
    match (counts.passed(), sum(counts.failed, counts.failed_files)) {
        (_, Some(1..)) => Verdict::Failed,
        // `# fail 0` is green even where the line with the passes was cut off.
        (Some(1..), _) | (None, Some(0)) => Verdict::Passed,
        _ => Verdict::NoTests,
    }
}
