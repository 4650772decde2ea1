//! A command line, and what one call of it did.

use std::path::{Path, PathBuf};

use gate_base::VerificationKind;

use crate::runners::{self, Purpose, RunResult};
use crate::{
    Action, CallResult, Counts, Coverage, Exit, GitAction, Likelihood, Scope, Script, Verdict,
    Verification, Writing, mask,
};

/// The commands that the configuration and the dispatch name.
#[derive(Clone, Debug, Default)]
pub struct KnownCommands {
    /// Commands that run tests.
    pub tests: Vec<String>,
    /// Commands that must pass, whatever they check.
    pub required: Vec<String>,
}

/// A parsed command line, which serves for every call that repeats it.
#[derive(Debug)]
pub struct CommandLine {
    script: Script,
    tests: Vec<String>,
}

impl CommandLine {
    pub fn new(text: &str, known: &KnownCommands) -> Self {
        Self { script: crate::parse(text), tests: [&known.tests[..], &known.required].concat() }
    }

    pub fn script(&self) -> &Script {
        &self.script
    }

    pub fn may_write_anything(&self) -> bool {
        let result = CallResult { exit: Exit::Success, is_cut: false, text: &|| "".into() };
        self.actions(Path::new("/"), result).iter().any(|action| {
            matches!(
                action,
                Action::MayWrite { .. } | Action::Git { action: GitAction::Move { .. }, .. }
            )
        })
    }

    pub fn exit_status_decides(&self) -> bool {
        runners::observe(&self.script, &self.tests, "", false)
            .is_some_and(|run| run.result == RunResult::Passed)
    }

    pub fn actions(&self, start: &Path, result: CallResult<'_>) -> Vec<Action> {
        let mut actions = Vec::new();
        let failed = matches!(result.exit, Exit::Failure(_));
        if failed && self.script.commands().len() == 1 && !self.script.written_files().is_empty() {
            return actions;
        }
        let mut run = (runners::purpose(&self.script, &self.tests) >= Purpose::MayTest)
            .then(|| runners::observe(&self.script, &self.tests, &(result.text)(), failed))
            .flatten();
        for command in self.script.commands() {
            let dir = command.dir.resolve(start).unwrap_or_else(|| start.to_owned());
            let how = match command.utility() {
                "rm" => Writing::Removed,
                "cp" | "mv" => Writing::Copied,
                "git" => Writing::Restored,
                _ => Writing::Authored,
            };
            let files = command.written_files();
            actions.extend(files.iter().map(|path| Action::Write { path: start.join(path), how }));
            let purpose = runners::command_purpose(command, &self.tests);
            if command.commits() && !failed {
                actions.push(Action::Git {
                    dir,
                    action: GitAction::Commit { hash: None, branch: None, no_verify: false },
                });
                actions.push(Action::MayVerify(Likelihood::Incidental));
            } else if command.pushes() {
                actions.push(Action::Git {
                    dir,
                    action: GitAction::Push {
                        target: String::new(),
                        landed: Some(!failed),
                        no_verify: false,
                    },
                });
            } else if purpose >= Purpose::MayTest
                && let Some(run) = run.take()
            {
                let verdict = match run.result {
                    _ if result.exit == Exit::Background => Verdict::Background,
                    RunResult::Passed => Verdict::Passed,
                    RunResult::Failed => Verdict::Failed,
                    RunResult::NoTests => Verdict::NoTests,
                    RunResult::Unknown => Verdict::Hidden,
                };
                let counts = Counts { passed: run.passed, failed: run.failed, ..Counts::default() };
                actions.push(Action::Verify(Verification {
                    dir: run.dir.resolve(start),
                    counts,
                    ..Verification::new(VerificationKind::Test, &run.command, verdict)
                }));
            } else if purpose == Purpose::MayTest {
                actions.extend([Action::MayWrite { dir }, Action::MayVerify(Likelihood::Unknown)]);
            } else if purpose == Purpose::Format
                || (purpose == Purpose::Inert
                    && files.is_empty()
                    && !command.reads_only()
                    && !command.is_git())
            {
                actions.push(Action::MayWrite { dir });
            }
        }
        actions
    }
}

impl Verification {
    pub fn new(kind: VerificationKind, command: &str, verdict: Verdict) -> Self {
        Self {
            kind,
            command: mask(command),
            dir: None,
            scope: Scope::default(),
            verdict,
            counts: Counts::default(),
            failures: Vec::new(),
        }
    }

    pub fn coverage_by(&self, later: &[&Self]) -> Coverage {
        let by = |run: &&Self| match run {
            _ if run.command == self.command => Coverage::Yes,
            _ if run.kind == self.kind => Coverage::Unknown,
            _ => Coverage::No,
        };
        later.iter().map(by).max().unwrap_or(Coverage::No)
    }

    pub fn is_partial(&self) -> bool {
        self.scope != Scope::default()
    }

    pub fn satisfies(&self, required: &str, _start: &Path) -> bool {
        self.command.contains(required)
    }

    pub fn learn(&mut self, output: &str) -> bool {
        let Some(summary) = runners::summarize(output) else { return false };
        self.verdict = match summary.verdict {
            runners::Verdict::Green => Verdict::Passed,
            runners::Verdict::Red => Verdict::Failed,
            runners::Verdict::NoTests => Verdict::NoTests,
        };
        (self.counts.passed, self.counts.failed) = (summary.passed, summary.failed);
        true
    }

    pub fn named_paths(&self) -> Vec<PathBuf> {
        self.dir.iter().cloned().collect()
    }
}
