//! What a command is for.

mod names;
mod programs;
mod toolchains;

use crate::{Command, Script};

pub(crate) use programs::is_experiment;

/// What a command or a command line is for, from the least to the most that it says about tests.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Purpose {
    /// Runs no project code: reading, moving or editing files, `--help`, `--version`.
    Inert,
    /// Rewrites the layout of code.
    Format,
    /// Checks, compiles or installs, or lists tests without running them.
    LintOrBuild,
    /// Could run tests: anything unknown, and `git commit`, `git push` and `gh`.
    MayTest,
    /// A test runner, or a task or script named for tests.
    Tests,
}

/// The highest purpose among the commands of `script`.
///
/// A command that starts with the words of one of `extra_test_commands` runs tests.
pub fn purpose(script: &Script, extra_test_commands: &[String]) -> Purpose {
    let floor = if script.is_complete() { Purpose::Inert } else { Purpose::MayTest };
    let jobs = jobs(script.commands(), extra_test_commands);
    jobs.into_iter().map(Job::purpose).fold(floor, Purpose::max)
}

/// The purpose of one command, for callers who need the order within a command line.
pub fn command_purpose(command: &Command, extra_test_commands: &[String]) -> Purpose {
    jobs(std::slice::from_ref(command), extra_test_commands)[0].purpose()
}

/// A [`Purpose`], with what it takes to weigh the command's output.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Job {
    Inert,
    Format,
    /// A known tool that checks, builds or lists.
    Check,
    /// A project's own task, named for linting or building. It may do more than its name says.
    CheckTask,
    /// What it prints is about other code or another time: a CI log, a mutation test.
    Elsewhere,
    Unknown,
    /// A project's own task, named for tests. It may lint or build first.
    TestTask,
    Runner,
}

impl Job {
    fn purpose(self) -> Purpose {
        match self {
            Self::Inert => Purpose::Inert,
            Self::Format => Purpose::Format,
            Self::Check | Self::CheckTask => Purpose::LintOrBuild,
            Self::Elsewhere | Self::Unknown => Purpose::MayTest,
            Self::TestTask | Self::Runner => Purpose::Tests,
        }
    }

    pub fn runs_tests(self) -> bool {
        self.purpose() == Purpose::Tests
    }
}

/// The job of each of `commands`.
pub(crate) fn jobs(commands: &[Command], extra_test_commands: &[String]) -> Vec<Job> {
    let extras: Vec<Script> = extra_test_commands.iter().map(|text| crate::parse(text)).collect();
    let job = |command: &Command| {
        let mut patterns = extras.iter().filter_map(main_command);
        match programs::job(command) {
            Job::Runner => Job::Runner,
            _ if programs::asks_for_help(command) => Job::Inert,
            _ if patterns.any(|pattern| starts_like(command, pattern)) => Job::TestTask,
            job => job,
        }
    };
    commands.iter().map(job).collect()
}

/// The command that a configured line is about: in `cd api && ./verify | tail`, `./verify`.
fn main_command(script: &Script) -> Option<&Command> {
    script.commands().iter().rfind(|command| !command.is_plain_utility())
}

/// Whether `command` starts with the words of `pattern`, whatever wraps either.
fn starts_like(command: &Command, pattern: &Command) -> bool {
    let (words, wanted) = (names::invocation(command), names::invocation(pattern));
    let same_program = |path: &str, wanted: &str| {
        let (path, wanted) = (path.trim_start_matches("./"), wanted.trim_start_matches("./"));
        path.rsplit('/').zip(wanted.rsplit('/')).all(|(a, b)| a == b)
    };
    match (words.split_first(), wanted.split_first()) {
        (Some((program, args)), Some((wanted_program, wanted_args))) => {
            same_program(&program.text, &wanted_program.text) && args.starts_with(wanted_args)
        }
        _ => false,
    }
}
