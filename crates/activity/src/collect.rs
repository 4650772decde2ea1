//! The fold from a transcript's steps to [`Facts`].

use std::collections::BTreeSet;
use std::path::PathBuf;

use gate_host::Notification;
use gate_host::transcript::{Call, Extent, Prompt, PromptKind, Reply, Status, Step, Tool};

use crate::facts::Scrutiny;
use crate::paths::{Changed, Kind, Place, Places};
use crate::runs::Runs;
use crate::shell::{CommandLine, Shell};
use crate::{Facts, Gap, Verdict, edit, ignored};

/// Where the host keeps the output of background tasks, and output too long to show.
const HOST_OUTPUT: [&str; 2] = [".output", "tool-results"];
/// How many of the latest untested files are looked up in ignore files.
const MAX_UNTESTED: usize = 100;

/// What the collector needs to know about the project.
#[derive(Debug, Clone, Default)]
pub struct Settings {
    /// The project's root. For an agent in a worktree of its own, that worktree.
    pub project: PathBuf,
    /// Commands that run tests, beside the built-in ones.
    pub test_commands: Vec<String>,
}

/// Gathers [`Facts`] from steps, keeping no output and no file's text.
#[derive(Debug, Clone)]
pub struct Collector {
    places: Places,
    shell: Shell,
    facts: Facts,
    changed: BTreeSet<String>,
    runs: Runs,
    awaited: Option<Awaited>,
    dispatched: bool,
    /// The calls of this run that have no result yet.
    open_calls: usize,
}

/// Where the result of a test command that showed none may yet turn up.
#[derive(Debug, Clone)]
struct Awaited {
    /// The names of the files that it wrote.
    logs: Vec<String>,
    /// Its background task, if that task's exit status is the tests' own.
    task: Option<String>,
}

impl Collector {
    /// A collector that has seen nothing yet.
    pub fn new(settings: Settings) -> Self {
        Self {
            places: Places { cwd: settings.project.clone(), project: settings.project },
            shell: Shell::new(settings.test_commands),
            facts: Facts::default(),
            changed: BTreeSet::new(),
            runs: Runs::default(),
            awaited: None,
            dispatched: false,
            open_calls: 0,
        }
    }

    /// Takes the next step into account.
    pub fn observe(&mut self, step: &Step<'_>) {
        match step {
            Step::SystemPrompt(_) => {}
            Step::Prompt(prompt) => self.told(prompt),
            Step::Text(block) => {
                let text = block.text();
                if !text.trim().is_empty() {
                    text.trim().clone_into(self.facts.last_words.get_or_insert_default());
                }
            }
            Step::Call(call) => {
                self.facts.last_words = None;
                self.facts.handed_back |= call.tool() == Tool::Handback;
                self.open_calls += usize::from(has_effects(call));
            }
            Step::Result(call, reply) => {
                self.open_calls = self.open_calls.saturating_sub(usize::from(has_effects(call)));
                self.answered(call, reply);
            }
        }
    }

    /// The facts, given how much of the transcript could be read. If source was edited after the
    /// last test run, this reads the project's ignore files.
    pub fn finish(self, extent: Extent) -> Facts {
        let gap = if !self.dispatched || extent.messages == 0 {
            Some(Gap::UnknownShape)
        } else if extent.gaps > 0 {
            Some(Gap::Damaged)
        } else {
            (extent.cut || self.open_calls > 0).then_some(Gap::Unfinished)
        };
        let mut seen = BTreeSet::new();
        let newest_first =
            self.runs.untested.into_iter().rev().filter(|file| seen.insert(file.clone()));
        let untested = newest_first
            .take(MAX_UNTESTED)
            .filter(|file| !ignored::is_ignored(&self.places.project, file))
            .collect();
        Facts {
            last_run: self.runs.last,
            followed_by: self.runs.followed_by,
            untested,
            gap,
            ..self.facts
        }
    }

    fn told(&mut self, prompt: &Prompt<'_>) {
        match prompt.kind {
            PromptKind::Dispatch => {
                self.dispatched = true;
                self.start_run(prompt);
            }
            PromptKind::Resume => self.start_run(prompt),
            PromptKind::Wake | PromptKind::Notice => {
                if prompt.kind == PromptKind::Wake {
                    (self.facts.edited_since_wake, self.facts.last_words) = (false, None);
                }
                self.notified(prompt.text);
            }
            PromptKind::Feedback | PromptKind::Nudge => self.facts.last_words = None,
            PromptKind::Aside | PromptKind::Context => {}
        }
    }

    fn start_run(&mut self, prompt: &Prompt<'_>) {
        let cwd = prompt.cwd().filter(|cwd| cwd.starts_with(&self.places.project));
        self.places.cwd = cwd.unwrap_or_else(|| self.places.project.clone());
        self.facts = Facts { could_have_tested: self.facts.could_have_tested, ..Facts::default() };
        self.changed.clear();
        self.runs.resumed();
        (self.awaited, self.open_calls) = (None, 0);
    }

    fn notified(&mut self, text: &str) {
        // The work that has just ended may have been tests, or a child that ran them.
        self.may_have_run(Scrutiny::Unknown, true);
        let Some(task) = self.awaited.as_mut().map(|awaited| &mut awaited.task) else { return };
        for news in Notification::all_in(text) {
            match task.take_if(|task| task == news.task_id).map(|_| news.status) {
                Some("completed") => self.runs.learnt(Verdict::Passed, None, None),
                Some("failed") => self.runs.learnt(Verdict::Failed, None, None),
                _ => {}
            }
        }
    }

    fn answered(&mut self, call: &Call<'_>, reply: &Reply<'_>) {
        match call.tool() {
            Tool::Passive | Tool::StructuredOutput | Tool::TaskStop => {}
            Tool::Handback => self.facts.handed_back = reply.status() == Status::Ok,
            Tool::Read => self.looked_at(&call.path().unwrap_or_default(), reply),
            Tool::TaskOutput => self.read_output(reply),
            Tool::Shell if let Some(command) = call.command() => self.ran(&command, reply),
            // What cannot be read, a shell call without its command included, may do anything.
            tool => match (edit::edited_path(call), reply.status()) {
                (Some(path), Status::Ok) => self.edited(call, &path),
                (Some(_), _) | (None, Status::Denied) => {}
                (None, _) if matches!(tool, Tool::Edit | Tool::Write) => {}
                (None, _) => self.may_have_run(Scrutiny::Unknown, true),
            },
        }
    }

    fn edited(&mut self, call: &Call<'_>, path: &str) {
        let file = self.record_change(path);
        // The text matters only where it may leave a test run standing.
        let matters = call.tool() == Tool::Edit && self.runs.text_matters();
        let replacements = if matters { call.replacements() } else { Vec::new() };
        if !edit::only_comments(&replacements, path) {
            self.runs.changed(&file, true, edit::reversible(&replacements, path));
        }
    }

    fn ran(&mut self, text: &str, reply: &Reply<'_>) {
        let status = reply.status();
        if status == Status::Denied {
            return;
        }
        let (line, succeeded) = (self.shell.read(text), status == Status::Ok);
        // Changes are taken to come before the tests in the same command line.
        if succeeded || line.has_several_commands() {
            self.record_effects(&line, succeeded);
        }
        let Some(run) = line.test_run(reply, status, &self.places) else {
            self.may_have_run(line.scrutiny, succeeded);
            self.looked_at(text, reply);
            return;
        };
        self.facts.could_have_tested = true;
        self.awaited = matches!(run.verdict, Verdict::Hidden | Verdict::Background).then(|| {
            let names = line.writes.iter().filter_map(|write| write.path.rsplit('/').next());
            let task = reply.launched().filter(|_| line.exit_status_decides());
            Awaited { logs: names.map(str::to_owned).collect(), task }
        });
        self.runs.ran(run);
    }

    fn record_effects(&mut self, line: &CommandLine, succeeded: bool) {
        for write in &line.writes {
            let known = self.changed.len();
            let file = self.record_change(&write.path);
            self.runs.changed(&file, succeeded && write.authors, None);
            // No test misses a probe that the agent wrote itself.
            if succeeded && !write.authors && self.changed.len() > known {
                self.runs.disturbed(&file);
            }
            if write.may_restore && file.place != Place::Temporary && file.kind != Kind::Prose {
                self.runs.may_have_restored();
            }
        }
        if line.may_restore {
            self.runs.may_have_restored();
        }
        self.facts.commits += usize::from(succeeded && line.commits);
        self.facts.pushes += usize::from(succeeded && line.pushes);
    }

    /// A file tool or a command looked at `target`, which may be where a test run's output went.
    fn looked_at(&mut self, target: &str, reply: &Reply<'_>) {
        let names_log =
            self.awaited.iter().flat_map(|it| &it.logs).any(|log| target.contains(log.as_str()));
        if names_log || HOST_OUTPUT.iter().any(|name| target.contains(name)) {
            self.read_output(reply);
        }
    }

    fn read_output(&mut self, reply: &Reply<'_>) {
        if self.awaited.is_some()
            && let Some(summary) = gate_shell::runners::summarize(&reply.text())
        {
            let verdict = match summary.verdict {
                gate_shell::runners::Verdict::Green => Verdict::Passed,
                gate_shell::runners::Verdict::Red => Verdict::Failed,
                gate_shell::runners::Verdict::NoTests => Verdict::NoTests,
            };
            self.runs.learnt(verdict, summary.passed, summary.failed);
        } else {
            self.may_have_run(Scrutiny::Unknown, true);
        }
    }

    fn may_have_run(&mut self, scrutiny: Scrutiny, succeeded: bool) {
        self.facts.could_have_tested |= scrutiny > Scrutiny::None;
        self.runs.may_have_run(scrutiny, succeeded);
    }

    fn record_change(&mut self, path: &str) -> Changed {
        let file = self.places.changed(path);
        if file.place != Place::Temporary && !self.changed.contains(&file.name) {
            self.changed.insert(file.name.clone());
            self.facts.changed.push(file.name.clone());
        }
        if file.place == Place::Project {
            (self.facts.edited_project, self.facts.edited_since_wake) = (true, true);
        }
        file
    }
}

/// Whether the facts are incomplete without this call's result.
fn has_effects(call: &Call<'_>) -> bool {
    !matches!(call.tool(), Tool::Read | Tool::Passive | Tool::Handback)
}
