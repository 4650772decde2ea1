//! Runs the checks over a past transcript, as the hooks would have at each report. The transcript
//! is read once, and the ledger is kept in memory.

use std::io::{self, BufRead, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::rc::Rc;

use gate_activity::{Ending, Outline, Project};
use gate_base::{COULD_NOT_RUN, files};
use gate_host::transcript::{self, Extent, Meta, PromptKind, Step};
use gate_host::{BackgroundTask, Event, EventName, Tool, ToolInput};
use serde::{Deserialize, Serialize};

use crate::checks::{disabled_tests, empty_report, evidence, status};
use crate::config::Config;
use crate::ledger::{Effect, Entry, Ledger};
use crate::{Agent, Check, Decide, Finding, Hook, Inputs, Mode, recorders};

/// The argument with which `disabled-test-scanner` serves `subagent-gate replay`.
pub const FLAG: &str = "--replay";

/// The checks that a replay runs.
pub type Checks = &'static [(&'static Check, Decide)];

/// All of them. Only the scanner's binary can use this, since it links the grammars.
pub static ALL_CHECKS: Checks = &[
    (&empty_report::CHECK, empty_report::check),
    (&status::CHECK, status::check),
    (&evidence::CHECK, evidence::check),
    (&disabled_tests::CHECK, disabled_tests::check),
];

/// For when that binary cannot be run.
pub static WITHOUT_SCANNER: Checks = &[
    (&empty_report::CHECK, empty_report::check),
    (&status::CHECK, status::check),
    (&evidence::CHECK, evidence::check),
    (&disabled_tests::CHECK, |inputs| {
        let has_edited = !inputs.activity().timeline().changed().is_empty();
        let cause = "disabled-test-scanner cannot be run from beside subagent-gate";
        has_edited.then(|| Finding::unchecked(cause)).into_iter().collect()
    }),
];

/// What the checks made of one report.
#[derive(Debug, Serialize, Deserialize)]
pub struct Judged {
    pub path: PathBuf,
    /// Counted from 1; each resume begins another.
    pub run: usize,
    pub agent: String,
    pub entries: Vec<Entry>,
}

/// Judges each transcript whose path comes on stdin as a line of JSON, and answers with one line.
pub fn serve() -> ExitCode {
    let answer = |line: io::Result<String>| {
        let path: PathBuf = serde_json::from_str(&line?)?;
        writeln!(io::stdout(), "{}", serde_json::to_string(&judge(&path, ALL_CHECKS))?)
    };
    ExitCode::from(if io::stdin().lock().lines().try_for_each(answer).is_ok() {
        0
    } else {
        COULD_NOT_RUN
    })
}

/// What `checks` make of each report in the transcript at `path`.
pub fn judge(path: &Path, checks: Checks) -> Vec<Judged> {
    let mut player = Player::new(path, checks);
    let failure =
        match transcript::read_with_extent(path, |step, extent| player.observe(step, extent)) {
            Ok(extent) if extent.messages > 0 => {
                player.stop(extent);
                return player.judged;
            }
            Ok(_) => "it holds no message of a Claude Code transcript".into(),
            Err(error) => error.to_string(),
        };
    let entries = vec![Entry { check: None, effect: Effect::Error, text: failure, item: None }];
    vec![Judged { path: path.to_owned(), run: 1, agent: "agent".into(), entries }]
}

/// Follows one transcript, and sends the hooks the events that the host would have.
struct Player<'a> {
    path: &'a Path,
    hook: Hook,
    ledger: Rc<Ledger>,
    /// These are known from the first prompt on, which names the project.
    state: Option<(Rc<Agent>, Rc<Config>, PathBuf)>,
    is_retry: bool,
    judged: Vec<Judged>,
}

impl<'a> Player<'a> {
    fn new(path: &'a Path, checks: Checks) -> Self {
        let hook = Hook {
            name: "replay",
            about: "",
            main_event: EventName::SubagentStop,
            checks,
            recorder: recorders::reports,
            command_line: None,
        };
        Self {
            path,
            hook,
            ledger: Ledger::in_memory().into(),
            state: None,
            is_retry: false,
            judged: Vec::new(),
        }
    }

    fn observe(&mut self, step: &Step<'_>, so_far: Extent) {
        match step {
            Step::Prompt(prompt) if self.state.is_none() => {
                self.begin(prompt.stamp().cwd.as_deref())
            }
            Step::Prompt(prompt) => {
                if matches!(
                    prompt.kind,
                    PromptKind::Resume | PromptKind::Wake | PromptKind::Feedback
                ) {
                    self.stop(so_far);
                    self.is_retry = prompt.kind == PromptKind::Feedback;
                }
            }
            Step::Call(call) if call.tool() == Tool::Handback => {
                let tool_input = ToolInput {
                    message: call.field("message").map(Into::into),
                    ..ToolInput::default()
                };
                self.send(
                    Event {
                        name: EventName::PreToolUse,
                        tool: Tool::Handback,
                        tool_input,
                        ..Event::default()
                    },
                    so_far,
                );
            }
            _ if self.state.is_none() => self.begin(None),
            _ => {}
        }
        if let Some((agent, ..)) = &mut self.state {
            Rc::make_mut(agent).fold.observe(step);
        }
    }

    fn begin(&mut self, cwd: Option<&str>) {
        let cwd = PathBuf::from(cwd.unwrap_or("/"));
        let config = Config::load(files::config_dir().as_deref(), &cwd);
        let meta = Meta::beside(self.path).unwrap_or_default();
        let agent = Agent::new(None, meta, Outline::default(), Project::past(&cwd), &config);
        self.state = Some((agent.into(), config.into(), cwd));
    }

    /// The agent has stopped, if the transcript shows an ending. No hook fires for one that was
    /// killed or cut off, and a hand-back has been judged already.
    fn stop(&mut self, so_far: Extent) {
        let Some((agent, ..)) = &self.state else { return };
        let last_assistant_message = match agent.fold.outline.ending() {
            Ending::Text(report) => Some(report),
            Ending::Empty | Ending::StructuredOutput => None,
            Ending::HandedBack(_) | Ending::Unfinished => return,
        };
        let itself = BackgroundTask { id: "replayed".into(), ..BackgroundTask::default() };
        let background_tasks = Vec::from_iter(agent.fold.outline.waiting().then_some(itself));
        self.send(Event { last_assistant_message, background_tasks, ..Event::default() }, so_far);
    }

    fn send(&mut self, event: Event, so_far: Extent) {
        let Some((agent, config, cwd)) = &mut self.state else { return };
        let own = Rc::make_mut(agent);
        own.fold.finish(so_far);
        own.extent = Ok(so_far);
        let name = if agent.agent_type.is_empty() { "agent" } else { &agent.agent_type };
        let event = Event {
            agent_id: Some("replayed".into()),
            agent_type: Some(name.into()),
            cwd: Some(cwd.clone()),
            stop_hook_active: self.is_retry,
            ..event
        };
        let mut inputs = Inputs::new(self.hook.name, event, Mode::Replay);
        inputs.agent = Rc::clone(agent).into();
        inputs.config = Rc::clone(config).into();
        inputs.ledger = Some(Rc::clone(&self.ledger)).into();
        let (_, entries) = self.hook.respond(&inputs);
        if !entries.is_empty() {
            let run = agent.fold.outline.run + 1;
            self.judged.push(Judged {
                path: self.path.to_owned(),
                run,
                agent: name.into(),
                entries,
            });
        }
    }
}
