//! What one shell call shows about the tests: its command line and its output, weighed together.

use crate::{Command, Dir, Input, Script};

use crate::runners::purpose::{Job, is_experiment, jobs};
use crate::runners::summary::{Reading, Trust};
use crate::runners::{Summary, Verdict, context, status};

/// A test run, as far as one call shows it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Run {
    /// The commands that ran the tests, without pipes, redirections and assignments.
    pub command: String,
    /// Where the last of them ran.
    pub dir: Dir,
    /// How it ended.
    pub result: RunResult,
    /// The tests that passed, where a summary counts them.
    pub passed: Option<u64>,
    /// The tests that failed, where a summary counts them.
    pub failed: Option<u64>,
    /// The line that gave the result. `None` where the exit status did, or nothing.
    pub line: Option<String>,
}

/// How a test run ended.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum RunResult {
    /// Tests ran and none failed.
    Passed,
    /// A test failed, or the tests did not compile or load.
    Failed,
    /// The runner ran no test.
    NoTests,
    /// The result is hidden, cut off or still to come, or is not that of the code as it now stands.
    Unknown,
}

/// The test run that a call shows, if it shows one. `is_error` is the host's flag on the result.
pub fn observe(
    script: &Script,
    extra_test_commands: &[String],
    output: &str,
    is_error: bool,
) -> Option<Run> {
    let call = Call::new(script.commands(), extra_test_commands)?;
    let reading = Reading::of(output, call.trust());
    let proven_green = !is_error && call.is_one_deciding_runner() && reading.is_mixed();
    let mut summary =
        proven_green.then(|| reading.past_echoes()).flatten().or_else(|| reading.summary());
    if !call.runs_tests && (summary.is_none() || call.prints_other_text()) {
        return None;
    }
    let mut result = match &summary {
        Some(summary) => result_of(summary),
        None if script.is_complete() => status::result(call.commands, &call.jobs, output, is_error),
        None => RunResult::Unknown,
    };
    if result == RunResult::Failed && call.doubts_red(&reading) {
        summary = call.green_rerun(&reading);
        result = summary.as_ref().map_or(RunResult::Unknown, result_of);
    }
    // A filter may have left only the packages that have no tests.
    if result == RunResult::NoTests
        && reading.is_per_package()
        && context::may_drop_lines(call.commands, output)
    {
        (summary, result) = (None, RunResult::Unknown);
    }
    Some(Run {
        command: call.title(),
        dir: call.carried().last()?.dir.clone(),
        result,
        passed: summary.as_ref().and_then(|summary| summary.passed),
        failed: summary.as_ref().and_then(|summary| summary.failed),
        line: summary.map(|summary| summary.line),
    })
}

fn result_of(summary: &Summary) -> RunResult {
    match summary.verdict {
        Verdict::Green => RunResult::Passed,
        Verdict::Red => RunResult::Failed,
        Verdict::NoTests => RunResult::NoTests,
    }
}

/// A command line, seen from the commands that may have printed a summary.
struct Call<'a> {
    commands: &'a [Command],
    jobs: Vec<Job>,
    /// The places of the test commands or, if there are none, of those that could run tests.
    carriers: Vec<usize>,
    runs_tests: bool,
}

impl<'a> Call<'a> {
    fn new(commands: &'a [Command], extra_test_commands: &[String]) -> Option<Self> {
        let jobs = jobs(commands, extra_test_commands);
        let runs_tests = jobs.iter().any(|job| job.runs_tests());
        let carries = |job: Job| match job {
            Job::Unknown | Job::CheckTask => !runs_tests,
            _ => job.runs_tests(),
        };
        let carriers: Vec<usize> = (0..jobs.len())
            .filter(|index| carries(jobs[*index]) && !is_filter(&commands[*index], jobs[*index]))
            .collect();
        (!carriers.is_empty()).then_some(Self { commands, jobs, carriers, runs_tests })
    }

    fn carried(&self) -> impl Iterator<Item = &'a Command> {
        self.carriers.iter().map(|index| &self.commands[*index])
    }

    fn is_one_deciding_runner(&self) -> bool {
        matches!(self.carriers[..], [only] if self.jobs[only] == Job::Runner && self.commands[only].decides_status)
    }

    fn trust(&self) -> Trust {
        let only_runners = || {
            let mut pairs = self.commands.iter().zip(&self.jobs);
            pairs.all(|(command, job)| match job {
                Job::Runner | Job::Inert | Job::Format => true,
                _ => matches!(command.utility(), "source" | "."),
            })
        };
        match self.runs_tests {
            false => Trust::Summaries,
            true if only_runners() => Trust::Everything,
            true => Trust::Failures,
        }
    }

    /// Whether a red result may be about something other than the code as it now stands.
    fn doubts_red(&self, reading: &Reading<'_>) -> bool {
        context::tests_other_code(self.commands, self.carriers[0])
            || self.carried().any(|command| !self.runs_tests && is_experiment(command))
            || (reading.is_mixed() && (self.prints_other_text() || self.retries()))
    }

    /// Whether the last run repeats an earlier one: after an install, say, or with another setting.
    fn retries(&self) -> bool {
        let runs: Vec<_> = self.carried().collect();
        runs.split_last().is_some_and(|(last, earlier)| {
            earlier.iter().any(|run| run.dir == last.dir && run.words == last.words)
        })
    }

    fn prints_other_text(&self) -> bool {
        self.jobs.contains(&Job::Elsewhere) || context::prints_other_text(self.commands)
    }

    /// The summary of the last run, if that came after the last change and is green.
    fn green_rerun(&self, reading: &Reading<'_>) -> Option<Summary> {
        let last_change = self.commands.iter().rposition(context::changes_code)?;
        self.carriers.last().filter(|last| **last > last_change)?;
        let summary = reading.summary_of_last(self.carriers.len())?;
        (summary.verdict == Verdict::Green).then_some(summary)
    }

    /// The first few different commands that ran tests. Of those that only could, the last.
    fn title(&self) -> String {
        const MOST: usize = 3;
        let skipped = if self.runs_tests { 0 } else { self.carriers.len() - 1 };
        let mut titles = Vec::new();
        for title in self.carried().skip(skipped).map(Command::to_string) {
            if titles.len() < MOST && !titles.contains(&title) {
                titles.push(title);
            }
        }
        titles.join("; ")
    }
}

/// Whether an unknown command only prepares the shell, or works on another's output.
fn is_filter(command: &Command, job: Job) -> bool {
    job == Job::Unknown
        && (matches!(command.input, Input::Pipe(_))
            || matches!(command.utility(), "source" | "." | "wait" | "kill" | "pkill" | "trap"))
}
