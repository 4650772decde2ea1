//! Boils one shell call down to what it changed and what it shows about the tests.

use gate_runners::{Purpose, RunResult};
use gate_shell::{Command, Script};
use gate_transcript::{Reply, Status};

use crate::facts::Scrutiny;
use crate::paths::{Place, Places};
use crate::{TestRun, Verdict};

/// A command line that was allowed to run.
pub(crate) struct ShellCall<'a> {
    pub script: Script,
    purpose: Purpose,
    test_commands: &'a [String],
}

impl<'a> ShellCall<'a> {
    pub fn new(command: &str, test_commands: &'a [String]) -> Self {
        let script = gate_shell::parse(command);
        let purpose = gate_runners::purpose(&script, test_commands);
        Self { script, purpose, test_commands }
    }

    /// How closely it can have checked the code.
    pub fn scrutiny(&self) -> Scrutiny {
        let of_command =
            |command: &Command| match gate_runners::command_purpose(command, self.test_commands) {
                Purpose::Inert => Scrutiny::None,
                Purpose::Format => Scrutiny::Incidental,
                Purpose::LintOrBuild => Scrutiny::LintOrBuild,
                Purpose::MayTest if command.is_git() || opens_pull_request(command) => {
                    Scrutiny::Incidental
                }
                Purpose::MayTest | Purpose::Tests => Scrutiny::Unknown,
            };
        match self.purpose {
            Purpose::Inert => Scrutiny::None,
            _ if self.purpose == Purpose::Tests || !self.script.is_complete() => Scrutiny::Unknown,
            _ => self.script.commands().iter().map(of_command).max().unwrap_or_default(),
        }
    }

    /// Whether the command line's exit status is that of its tests.
    pub fn exit_status_decides(&self) -> bool {
        let run = gate_runners::observe(&self.script, self.test_commands, "", false);
        run.is_some_and(|run| run.result == RunResult::Passed)
    }

    /// The test run that it shows. Output is decoded only for a command that could hold one.
    pub fn test_run(&self, reply: &Reply<'_>, status: Status, places: &Places) -> Option<TestRun> {
        if !matches!(self.purpose, Purpose::Tests | Purpose::MayTest) {
            return None;
        }
        let observe = |output: &str| {
            gate_runners::observe(&self.script, self.test_commands, output, status != Status::Ok)
        };
        let mut run = observe(&reply.text())?;
        if matches!(run.result, RunResult::Passed | RunResult::NoTests) && reply.is_cut() {
            // What was left out may be red, so only the exit status can vouch for the whole.
            run = observe("").filter(|_| status == Status::Ok).unwrap_or(run);
        }
        // Without an exit code, a failure may be a refusal in words that we do not know.
        let is_proven =
            run.line.is_some() || matches!(status, Status::Ok | Status::Failed(Some(_)));
        let verdict = match run.result {
            _ if status == Status::Interrupted && run.result != RunResult::Passed => return None,
            RunResult::Unknown if reply.launched().is_some() => Verdict::Background,
            RunResult::Passed => Verdict::Passed,
            RunResult::Failed if is_proven => Verdict::Failed,
            RunResult::NoTests => Verdict::NoTests,
            RunResult::Failed | RunResult::Unknown => Verdict::Hidden,
        };
        // A probe, or a sample project made to try the code on, says little about the project.
        let is_temporary = |path: &str| places.place_of(path) == Place::Temporary;
        let in_scratch =
            run.dir.resolve(&places.cwd).is_some_and(|dir| is_temporary(&dir.to_string_lossy()));
        let names_scratch = || {
            run.command.split(' ').skip(1).any(|word| word.starts_with('/') && is_temporary(word))
        };
        let doubtful = verdict == Verdict::Failed && (in_scratch || names_scratch());
        let (passed, failed) = (run.passed, run.failed);
        Some(TestRun { passed, failed, doubtful, ..TestRun::new(run.command, verdict) })
    }
}

fn opens_pull_request(command: &Command) -> bool {
    let mut words = command.words.iter().skip(1).map(|word| word.known());
    command.program() == "gh"
        && words.next() == Some(Some("pr"))
        && words.next() == Some(Some("create"))
}

/// Whether it deletes the files that it changes.
pub(crate) fn removes(command: &Command) -> bool {
    matches!(command.utility(), "rm" | "rmdir" | "unlink")
        || matches!(command.git_subcommand(), Some(("rm", _)))
}

/// Whether it is a way to put code back as it was, after an experiment.
pub(crate) fn may_restore(command: &Command) -> bool {
    match command.git_subcommand() {
        Some(("add" | "commit" | "push" | "branch" | "tag", _)) => false,
        Some(("checkout" | "switch", args)) if args.has(&["-b", "-c"]) => false,
        Some(_) => command.checkout_change().is_some(),
        None => removes(command) || matches!(command.utility(), "cp" | "mv"),
    }
}
