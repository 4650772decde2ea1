//! What one shell call shows about the tests: its command line and its output, weighed together.

use std::collections::HashSet;

use gate_shell::{Command, Dir, Input, Script};

use crate::purpose::{Job, jobs};
use crate::summary::{Reading, Trust};
use crate::{Summary, Verdict, status};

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
    let summary = reading.summary();
    if summary.is_none() && !call.runs_tests {
        return None;
    }
    let (result, summary) = match summary {
        Some(summary) if summary.verdict == Verdict::Red && call.doubts_red(&reading) => {
            let last = call.ends_with_rerun().then(|| reading.summary_of_last(call.carriers.len()));
            match last.flatten().filter(|last| last.verdict == Verdict::Green) {
                Some(last) => (RunResult::Passed, Some(last)),
                None => (RunResult::Unknown, None),
            }
        }
        Some(summary) => (result_of(&summary), Some(summary)),
        None if !script.is_complete() => (RunResult::Unknown, None),
        None => (call.result_by_status(output, is_error), None),
    };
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

    /// Whether red lines in the output may be about something other than the code as it now stands.
    fn doubts_red(&self, reading: &Reading<'_>) -> bool {
        self.tests_other_code()
            || (self.shows_other_text() && (!self.runs_tests || reading.is_mixed()))
    }

    /// Whether the code changes after a run, or was stashed before it: a baseline, or a check that a
    /// test fails when it should.
    fn tests_other_code(&self) -> bool {
        let first = self.carriers[0];
        let stash = self.commands[..first].iter().rev().find_map(stashes);
        stash == Some(true) || self.commands[first..].iter().any(changes_code)
    }

    /// Whether tests run again after the last change.
    fn ends_with_rerun(&self) -> bool {
        let last_change = self.commands.iter().rposition(changes_code);
        last_change.is_some_and(|change| self.carriers.last().is_some_and(|last| *last > change))
    }

    /// Whether it prints a file that it did not write, history, or a log from elsewhere.
    fn shows_other_text(&self) -> bool {
        let own: HashSet<String> = self.commands.iter().flat_map(Command::written_files).collect();
        let is_foreign = |command: &Command, operand| {
            command.dir.locate(operand).is_some_and(|path| !own.contains(&path))
        };
        self.commands.iter().zip(&self.jobs).any(|(command, job)| {
            let patterns = match command.utility() {
                "cat" | "head" | "tail" => 0,
                "grep" | "egrep" | "rg" | "sed" | "awk" => 1,
                _ => {
                    return *job == Job::Viewer
                        || matches!(command.git_subcommand(), Some(("show" | "log", _)));
                }
            };
            let files = command.args().operands(&["-n", "-c"][..2 - 2 * patterns]);
            command.input == Input::Caller
                && command.reads_only()
                && files.last().is_some_and(|file| is_foreign(command, file))
        })
    }

    fn result_by_status(&self, output: &str, is_error: bool) -> RunResult {
        let tests: Vec<_> = self.carried().collect();
        let pairs = self.commands.iter().zip(&self.jobs);
        let others: Vec<_> =
            pairs.filter(|(_, job)| !job.runs_tests()).map(|(command, _)| command).collect();
        match status::result(&tests, &others, output, is_error) {
            RunResult::Failed if self.tests_other_code() => RunResult::Unknown,
            result => result,
        }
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

/// `true` for a command that puts changes away, `false` for one that brings them back.
fn stashes(command: &Command) -> Option<bool> {
    let ("stash", args) = command.git_subcommand()? else {
        return None;
    };
    command.checkout_change().map(|_| !args.has(&["pop", "apply"]))
}

/// Whether `command` changes what a test run would see.
fn changes_code(command: &Command) -> bool {
    if let Some((subcommand, _)) = command.git_subcommand() {
        let keeps_tree = matches!(subcommand, "add" | "commit" | "push" | "branch" | "tag");
        return !keeps_tree && command.checkout_change().is_some();
    }
    let mut files = command.written_files().into_iter();
    let unnamed = matches!(command.utility(), "cp" | "mv" | "patch" | "sed" | "perl")
        && !command.reads_only();
    unnamed && command.redirected.is_empty() || files.any(|path| is_code(&path))
}

/// Whether `path` looks like source, rather than a log, a report or a directory of results.
fn is_code(path: &str) -> bool {
    let name = path.rsplit('/').next().unwrap_or(path).trim_start_matches('.');
    name.rsplit_once('.').is_some_and(|(_, extension)| {
        !matches!(
            extension,
            "log"
                | "txt"
                | "out"
                | "err"
                | "output"
                | "md"
                | "xml"
                | "json"
                | "tap"
                | "tmp"
                | "db"
                | "pid"
        )
    })
}
