//! Puts the recognised lines of one output together.

use super::counts::{Counts, sum};
use super::forms::{self, Meaning, Runner};
use super::{Summary, Verdict, lines, plain};

/// Lines are read through this many prefixes: `grep -n` over turbo over docker compose.
const MAX_PREFIXES: usize = 3;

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

/// One verdict, and the line that gave it.
#[derive(Clone, Copy)]
struct Mark<'a> {
    runner: Runner,
    verdict: Verdict,
    counts: Counts,
    line: &'a [u8],
}

/// What is known of one runner since its last summary.
#[derive(Clone, Copy, Default)]
struct Pending<'a> {
    opening: Option<(Counts, &'a [u8])>,
    failure: Option<&'a [u8]>,
    points: u64,
    /// How many marks there were at the first failure.
    marks_before: usize,
}

pub(crate) struct Reading<'a> {
    marks: Vec<Mark<'a>>,
    pending: [Pending<'a>; Runner::COUNT],
    /// Whether the output is one line of a runner's, as after `tail -1`.
    lone_line: bool,
}

impl<'a> Reading<'a> {
    pub fn of(output: &'a str, trust: Trust) -> Self {
        let mut reading = Self {
            marks: Vec::new(),
            pending: [Pending::default(); Runner::COUNT],
            lone_line: trust == Trust::Everything && !output.trim_end().contains('\n'),
        };
        let mut buffer = Vec::new();
        let has_colour = lines::has_colour(output.as_bytes());
        for line in lines::split(output.as_bytes()) {
            let mut text =
                if has_colour { lines::plain(line, &mut buffer) } else { line.trim_ascii() };
            for _ in 0..=MAX_PREFIXES {
                if let Some((runner, meaning, counts)) = forms::recognise(text) {
                    if trust >= reading.needed(runner, meaning) {
                        reading.note(runner, meaning, counts, line);
                    }
                    break;
                }
                let Some(rest) = lines::after_prefix(text) else { break };
                text = rest;
            }
        }
        reading.close_tap_stream();
        reading.overrule_scripts(trust);
        reading
    }

    /// The verdict over the whole output.
    pub fn summary(&self) -> Option<Summary> {
        self.summary_from(0)
    }

    /// The verdict of the last of `runs` runs of the same tests.
    pub fn summary_of_last(&self, runs: usize) -> Option<Summary> {
        // Nothing shows where a run starts, so this takes its share of the summaries.
        let share = self.marks.len().div_ceil(runs.max(1));
        (share > 0).then(|| self.summary_from(self.marks.len() - share))?
    }

    /// Whether there is both a red and a green summary.
    pub fn is_mixed(&self) -> bool {
        let has = |verdict| self.marks.iter().any(|mark| mark.verdict == verdict);
        has(Verdict::Red) && has(Verdict::Green)
    }

    /// The last summary, if every red one before it can be text that its tests printed: another
    /// runner's, or pytest's, which prints only one of its own.
    pub fn past_echoes(&self) -> Option<Summary> {
        let (last, earlier) = self.marks.split_last()?;
        let is_own = |mark: &Mark<'_>| mark.runner == last.runner && last.runner != Runner::Pytest;
        let mut red = earlier.iter().filter(|mark| mark.verdict == Verdict::Red);
        (last.verdict == Verdict::Green && !red.any(is_own))
            .then(|| self.summary_from(earlier.len()))?
    }

    /// Whether each summary is about one package of what may be many.
    pub fn is_per_package(&self) -> bool {
        self.marks.iter().all(|mark| matches!(mark.runner, Runner::Go | Runner::Cargo))
    }

    fn needed(&self, runner: Runner, meaning: Meaning) -> Trust {
        use Meaning::*;
        match meaning {
            Broken | Succeeded => Trust::Everything,
            // After its plan, a TAP stream is a runner's, and has no summary to wait for.
            Failure if self.pending[runner as usize].opening.is_some() => Trust::Summaries,
            Failure | Trailer | Afterword | Empty => Trust::Failures,
            _ => Trust::Summaries,
        }
    }

    fn summary_from(&self, first: usize) -> Option<Summary> {
        let marks = &self.marks[first..];
        // Of the lines with the worst verdict, one with counts says the most.
        let decisive =
            marks.iter().max_by_key(|mark| (mark.verdict, mark.counts != Counts::default()));
        let mut current =
            self.pending.iter().filter(|pending| first == 0 || pending.marks_before > first);
        let failure = current.find_map(|pending| pending.failure);
        let (verdict, line) = match (decisive, failure) {
            (Some(mark), _) if mark.verdict == Verdict::Red => (Verdict::Red, mark.line),
            (_, Some(line)) => (Verdict::Red, line),
            (Some(mark), None) => (self.unless_all_skipped(mark), mark.line),
            (None, None) => return None,
        };
        let failed = marks.iter().map(|mark| mark.counts.failed).fold(None, sum);
        Some(Summary {
            verdict,
            passed: marks.iter().map(|mark| mark.counts.passed()).fold(None, sum),
            failed: failed.filter(|count| *count > 0 || verdict != Verdict::Red),
            line: plain(line),
        })
    }

    /// Jest counts a suite as passed even where all its tests were skipped.
    fn unless_all_skipped(&self, best: &Mark<'_>) -> Verdict {
        let says_none =
            |mark: &Mark<'_>| mark.runner == best.runner && mark.counts.passed() == Some(0);
        if best.counts.passed().is_none() && self.marks.iter().any(says_none) {
            return Verdict::NoTests;
        }
        best.verdict
    }

    fn note(&mut self, runner: Runner, meaning: Meaning, counts: Counts, line: &'a [u8]) {
        let follows_own = self.marks.last().is_some_and(|mark| mark.runner == runner);
        let pending = &mut self.pending[runner as usize];
        let counts = match (meaning, pending.opening) {
            (Meaning::Opening, _) | (_, None) => counts,
            (_, Some((opening, _))) => counts.or(opening),
        };
        let verdict = match meaning {
            Meaning::Opening => return pending.opening = Some((counts, line)),
            Meaning::Noise => return,
            Meaning::Point => return pending.points += 1,
            Meaning::Trailer if !follows_own && !self.lone_line => return,
            Meaning::Afterword if follows_own => return,
            Meaning::Failure | Meaning::Trailer | Meaning::Afterword | Meaning::Broken => {
                if pending.failure.is_none() {
                    (pending.failure, pending.marks_before) = (Some(line), self.marks.len());
                }
                return;
            }
            Meaning::Closing if pending.opening.is_none() && self.lone_line => Verdict::Green,
            Meaning::Closing if pending.opening.is_none() => return,
            Meaning::RedIfAny if counts.failed == Some(0) => return,
            Meaning::Succeeded if follows_own && pending.points == 0 => return,
            Meaning::Totals | Meaning::RunningTotals | Meaning::Closing => verdict_of(counts),
            Meaning::Green | Meaning::Succeeded => Verdict::Green,
            Meaning::Red | Meaning::RedIfAny => Verdict::Red,
            Meaning::Empty => Verdict::NoTests,
        };
        if meaning == Meaning::RunningTotals {
            let included = |mark: &mut Mark<'_>| mark.runner == runner && mark.verdict <= verdict;
            while self.marks.pop_if(included).is_some() {}
        }
        self.push(Mark { runner, verdict, counts, line });
    }

    /// Adds a summary, which overrules the single failures before it: they may have been retried.
    fn push(&mut self, mark: Mark<'a>) {
        let pending = std::mem::take(&mut self.pending[mark.runner as usize]);
        if let Some(inner) = mark.runner.wraps().filter(|_| pending.failure.is_some()) {
            let mut since = self.marks.split_off(pending.marks_before.min(self.marks.len()));
            since.retain(|mark| mark.runner != inner);
            self.marks.append(&mut since);
            self.pending[inner as usize] = Pending::default();
        }
        // A summary with no counts may be another package's, and says nothing of those failures.
        // Nor does a later TAP stream: TAP shows only a test's last try.
        let uncounted = mark.counts.passed().is_none_or(|count| count == 0);
        if mark.verdict != Verdict::Red && (uncounted || mark.runner == Runner::Tap) {
            self.pending[mark.runner as usize] = Pending {
                opening: None,
                points: if uncounted { pending.points } else { 0 },
                ..pending
            };
        }
        self.marks.push(mark);
    }

    /// Drops the lines of [`Runner::Script`] where a real runner has spoken, or no tests are
    /// known to have run.
    fn overrule_scripts(&mut self, trust: Trust) {
        let is_real = |mark: &Mark<'_>| mark.runner != Runner::Script;
        let has_playwright = self.marks.iter().any(|mark| mark.runner == Runner::Playwright);
        if !has_playwright && (trust == Trust::Summaries || self.marks.iter().any(is_real)) {
            self.marks.retain(is_real);
        }
    }

    /// A bare TAP stream has no summary. It is green once its plan has been met.
    fn close_tap_stream(&mut self) {
        let pending = self.pending[Runner::Tap as usize];
        if let Some((counts, line)) = pending.opening
            && pending.failure.is_none()
            && counts.passed() == Some(pending.points)
        {
            let verdict = verdict_of(counts);
            self.push(Mark { runner: Runner::Tap, verdict, counts, line });
        }
    }
}

fn verdict_of(counts: Counts) -> Verdict {
    match (counts.passed(), counts.failed) {
        (_, Some(1..)) => Verdict::Red,
        // `# fail 0` is green even where the line with the passes was cut off.
        (Some(1..), _) | (None, Some(0)) => Verdict::Green,
        _ => Verdict::NoTests,
    }
}
