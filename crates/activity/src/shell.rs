//! Boils a shell call down to what it changes and what it shows about the tests.

use std::collections::VecDeque;
use std::sync::Arc;

use gate_host::transcript::{Reply, Status};
use gate_shell::runners::{Purpose, Run, RunResult};
use gate_shell::{Command, Script};

use crate::facts::Scrutiny;
use crate::paths::{Place, Places};
use crate::{TestRun, Verdict};

/// How many command lines are remembered, and how long they may be.
const REMEMBERED: usize = 16;
const REMEMBERED_BYTES: usize = 512;

/// Reads command lines. Agents type the same few over and over, so it remembers the latest.
#[derive(Debug, Clone)]
pub(crate) struct Shell {
    test_commands: Arc<[String]>,
    recent: VecDeque<(String, Arc<CommandLine>)>,
}

/// What a command line does, as far as its text tells.
#[derive(Debug)]
pub(crate) struct CommandLine {
    /// How closely it can check the code.
    pub scrutiny: Scrutiny,
    pub writes: Vec<Write>,
    /// It may put code back as it was after an experiment, in files that it does not name.
    pub may_restore: bool,
    pub commits: bool,
    pub pushes: bool,
    script: Script,
    purpose: Purpose,
    test_commands: Arc<[String]>,
}

/// A file that a command line names and changes.
#[derive(Debug)]
pub(crate) struct Write {
    pub path: String,
    /// It writes code of its own there, and does not just delete, touch or check out the file.
    pub authors: bool,
    /// It deletes, copies or moves the file, as at the end of an experiment.
    pub may_restore: bool,
}

impl Shell {
    pub fn new(test_commands: Vec<String>) -> Self {
        Self { test_commands: test_commands.into(), recent: VecDeque::new() }
    }

    pub fn read(&mut self, text: &str) -> Arc<CommandLine> {
        if let Some((_, line)) = self.recent.iter().find(|(known, _)| known == text) {
            return Arc::clone(line);
        }
        let line = Arc::new(CommandLine::new(text, Arc::clone(&self.test_commands)));
        if text.len() <= REMEMBERED_BYTES {
            self.recent.push_front((text.to_owned(), Arc::clone(&line)));
            self.recent.truncate(REMEMBERED);
        }
        line
    }
}

impl CommandLine {
    fn new(text: &str, test_commands: Arc<[String]>) -> Self {
        let script = gate_shell::parse(text);
        let purpose = gate_shell::runners::purpose(&script, &test_commands);
        let commands = script.commands();
        let scrutiny = match purpose {
            Purpose::Inert => Scrutiny::None,
            _ if purpose == Purpose::Tests || !script.is_complete() => Scrutiny::Unknown,
            _ => commands.iter().map(|it| scrutiny(it, &test_commands)).max().unwrap_or_default(),
        };
        let (mut writes, mut restores_unnamed) = (Vec::new(), false);
        for command in commands.iter().filter(|command| !command.reads_only()) {
            let (authors, may_restore) = (authors(command), may_restore(command));
            let paths = command.written_files();
            restores_unnamed |= may_restore && (paths.is_empty() || command.is_git());
            writes.extend(paths.into_iter().map(|path| Write { path, authors, may_restore }));
        }
        Self {
            scrutiny,
            writes,
            may_restore: restores_unnamed,
            commits: script.commits(),
            pushes: script.pushes(),
            script,
            purpose,
            test_commands,
        }
    }

    /// Whether it can fail after some of its work is done.
    pub fn has_several_commands(&self) -> bool {
        self.script.commands().len() > 1
    }

    /// Whether its exit status is that of its tests.
    pub fn exit_status_decides(&self) -> bool {
        self.observe("", Status::Ok).is_some_and(|run| run.result == RunResult::Passed)
    }

    /// The test run that it shows. Output is decoded only for a command that could hold one.
    pub fn test_run(&self, reply: &Reply<'_>, status: Status, places: &Places) -> Option<TestRun> {
        if self.purpose < Purpose::MayTest {
            return None;
        }
        let mut run = self.observe(&reply.text(), status)?;
        let looks_fine = matches!(run.result, RunResult::Passed | RunResult::NoTests);
        if looks_fine && status == Status::Ok && reply.is_cut() {
            // What was left out may be red, so only the exit status can vouch for the whole.
            run = self.observe("", status).unwrap_or(run);
        }
        // Without an exit code, a failure may be a refusal in words that we do not know.
        let is_proven = run.line.is_some() || matches!(status, Status::Failed(Some(_)));
        let verdict = match run.result {
            RunResult::Passed => Verdict::Passed,
            _ if status == Status::Interrupted => return None,
            RunResult::Failed if is_proven => Verdict::Failed,
            RunResult::NoTests => Verdict::NoTests,
            RunResult::Unknown if reply.launched().is_some() => Verdict::Background,
            RunResult::Failed | RunResult::Unknown => Verdict::Hidden,
        };
        let doubtful = verdict == Verdict::Failed && is_of_scratch_files(&run, places);
        let (passed, failed) = (run.passed, run.failed);
        Some(TestRun { passed, failed, doubtful, ..TestRun::new(run.command, verdict) })
    }

    fn observe(&self, output: &str, status: Status) -> Option<Run> {
        gate_shell::runners::observe(
            &self.script,
            &self.test_commands,
            output,
            status != Status::Ok,
        )
    }
}

/// A probe, or a sample project made to try the code on, says little about the project.
fn is_of_scratch_files(run: &Run, places: &Places) -> bool {
    let is_temporary = |path: &str| places.place_of(path) == Place::Temporary;
    run.dir.resolve(&places.cwd).is_some_and(|dir| is_temporary(&dir.to_string_lossy()))
        || run.command.split(' ').skip(1).any(|word| word.starts_with('/') && is_temporary(word))
}

fn scrutiny(command: &Command, test_commands: &[String]) -> Scrutiny {
    match gate_shell::runners::command_purpose(command, test_commands) {
        Purpose::Inert => Scrutiny::None,
        Purpose::Format => Scrutiny::Incidental,
        Purpose::LintOrBuild => Scrutiny::LintOrBuild,
        Purpose::MayTest if command.is_git() || opens_pull_request(command) => Scrutiny::Incidental,
        Purpose::MayTest | Purpose::Tests => Scrutiny::Unknown,
    }
}

fn opens_pull_request(command: &Command) -> bool {
    let words = command.words.iter().skip(1).take(2).map(|word| word.known());
    command.program() == "gh" && words.eq([Some("pr"), Some("create")])
}

fn authors(command: &Command) -> bool {
    !matches!(command.utility(), "rm" | "unlink" | "touch")
        && !matches!(command.git_subcommand(), Some(("rm" | "checkout" | "restore", _)))
}

fn may_restore(command: &Command) -> bool {
    match command.git_subcommand() {
        Some(("add" | "commit" | "push" | "branch" | "tag", _)) => false,
        Some(("checkout" | "switch", args)) if args.has(&["-b", "-c"]) => false,
        Some(_) => command.checkout_change().is_some(),
        None => matches!(command.utility(), "rm" | "rmdir" | "unlink" | "cp" | "mv"),
    }
}
