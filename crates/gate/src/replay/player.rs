//! Follows one transcript, and sends the hooks the events that the host would have.

use std::collections::HashMap;
use std::fs;
use std::path::{self, Path, PathBuf};
use std::rc::Rc;

use gate_activity::{Ending, Outline, Project};
use gate_base::{files, sort};
use gate_host::transcript::{self, Extent, Meta, Prompt, PromptKind, Step};
use gate_host::{BackgroundTask, Event, EventName, Tool, ToolInput};

use super::{Checks, Judged};
use crate::config::Config;
use crate::ledger::{Ledger, Run};
use crate::{Agent, Hook, Inputs, Mode, recorders};

pub(super) struct Player<'a> {
    path: &'a Path,
    hook: Hook,
    ledger: Rc<Ledger>,
    /// These are known from the first prompt on, which names the project.
    state: Option<(Rc<Agent>, Rc<Config>, PathBuf)>,
    is_retry: bool,
    /// The last thing that happened was an API error.
    is_cut_off: bool,
    /// The time of the latest prompt or result.
    now: u64,
    /// How much had been read when the lead's turn began.
    before_turn: Extent,
    /// The runs of the lead's subagents that are not in the ledger yet, the last to end first.
    subagents: Vec<Subagent>,
    played: &'a mut Played,
    judged: Vec<Judged>,
}

/// The ledger of each subagent's transcript that has been played.
type Played = HashMap<PathBuf, Rc<Ledger>>;

struct Subagent {
    id: String,
    ended: u64,
    run: Run,
}

impl<'a> Player<'a> {
    pub fn new(path: &'a Path, checks: Checks, played: &'a mut Played) -> Self {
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
            is_cut_off: false,
            now: 0,
            before_turn: Extent::default(),
            subagents: Vec::new(),
            played,
            judged: Vec::new(),
        }
    }

    /// Plays the whole transcript, and says how much of it could be read.
    pub fn play(&mut self) -> Result<Extent, transcript::Error> {
        let extent =
            transcript::read_with_extent(self.path, |step, so_far| self.observe(step, so_far))?;
        self.stop(extent, true);
        Ok(extent)
    }

    /// Gives the reports that were judged, and keeps a subagent's ledger for its session.
    pub fn finish(self) -> Vec<Judged> {
        self.played.extend(subagent_id(self.path).map(|_| (self.path.to_owned(), self.ledger)));
        self.judged
    }

    fn observe(&mut self, step: &Step<'_>, so_far: Extent) {
        match step {
            Step::Text(text) if text.is_from_client() => {
                return self.is_cut_off |= text.is_api_error();
            }
            Step::Text(_) | Step::Call(_) => self.is_cut_off = false,
            _ => {}
        }
        match step {
            Step::Prompt(prompt) => self.told(prompt, so_far),
            Step::Call(call) if call.tool() == Tool::Handback => {
                let tool_input = ToolInput {
                    message: call.field("message").map(Into::into),
                    ..ToolInput::default()
                };
                let (name, tool) = (EventName::PreToolUse, Tool::Handback);
                self.send(Event { name, tool, tool_input, ..Event::default() }, so_far);
            }
            Step::Result(_, reply) if !self.subagents.is_empty() => {
                self.now = reply.time().unwrap_or(self.now);
            }
            _ if self.state.is_none() => self.begin(None),
            _ => {}
        }
        if let Some((agent, ..)) = &mut self.state {
            Rc::make_mut(agent).fold.observe(step);
        }
    }

    fn told(&mut self, prompt: &Prompt<'_>, so_far: Extent) {
        if self.state.is_none() {
            self.begin(Some(prompt));
        } else if matches!(
            prompt.kind,
            PromptKind::Resume | PromptKind::Wake | PromptKind::Feedback
        ) {
            self.stop(so_far, false);
            self.is_retry = prompt.kind == PromptKind::Feedback;
        }
        if let Some((agent, ..)) = &mut self.state
            && agent.fold.outline.is_lead
            && agent.fold.outline.begins_run(prompt)
        {
            Rc::make_mut(agent).has_past = so_far.messages > 0;
            (self.before_turn, self.now) = (so_far, prompt.stamp().time.unwrap_or(self.now));
        }
    }

    fn begin(&mut self, prompt: Option<&Prompt<'_>>) {
        // It may be another platform's path, which is not absolute here.
        let cwd = prompt.and_then(|it| it.stamp().cwd);
        let top = path::absolute("/").unwrap_or_default();
        let cwd = files::resolve(&top, cwd.as_deref().unwrap_or_default());
        let (config, project) =
            (Config::load(files::config_dir().as_deref(), &cwd), Project::past(&cwd));
        let agent = if subagent_id(self.path).is_some() || prompt.is_some_and(Prompt::is_sidechain)
        {
            let meta = Meta::beside(self.path).unwrap_or_default();
            Agent::new(None, meta, Outline::default(), project, &config)
        } else {
            self.subagents = subagents_of(self.path, self.played);
            Agent::lead(None, project, &config)
        };
        self.state = Some((agent.into(), config.into(), cwd));
    }

    /// The agent has stopped, if the transcript shows an ending. No hook fires for one that was
    /// killed or cut off, and a hand-back has been judged already.
    fn stop(&mut self, so_far: Extent, is_last: bool) {
        let Some((agent, ..)) = self.state.as_ref().filter(|_| !self.is_cut_off) else { return };
        let outline = &agent.fold.outline;
        let last_assistant_message = match outline.ending() {
            Ending::Text(report) => Some(report),
            Ending::Empty | Ending::StructuredOutput => None,
            Ending::HandedBack(_) | Ending::Unfinished => return,
        };
        let task = |id: &str, kind: &str| BackgroundTask {
            id: id.into(),
            kind: kind.into(),
            status: None,
        };
        let kind = if outline.awaits_agent() { "subagent" } else { "shell" };
        // A subagent that pauses for a command is woken. One that is not has left it running.
        let has_left_it = is_last && !outline.is_lead && !outline.awaits_agent();
        let mut background_tasks =
            Vec::from_iter((outline.waiting() && !has_left_it).then(|| task("replayed", kind)));
        let name = if outline.is_lead { EventName::Stop } else { EventName::SubagentStop };

        while let Some(Subagent { id, ended, run }) =
            self.subagents.pop_if(|it| it.ended <= self.now)
        {
            self.ledger.set_clock(ended);
            let _ = self.ledger.append_all(&[(Some(id), run.into())]);
        }
        let running =
            self.subagents.iter().find(|it| it.run.began.is_some_and(|at| at <= self.now));
        background_tasks.extend(running.map(|it| task(&it.id, "subagent")));
        self.ledger.set_clock(self.now);
        self.send(
            Event { name, last_assistant_message, background_tasks, ..Event::default() },
            so_far,
        );
    }

    fn send(&mut self, event: Event, so_far: Extent) {
        let Some((agent, config, cwd)) = &mut self.state else { return };
        let extent = Extent { gaps: so_far.gaps - self.before_turn.gaps, ..so_far };
        let own = Rc::make_mut(agent);
        own.fold.finish(extent);
        own.extent = Ok(extent);
        let name = if agent.agent_type.is_empty() { "agent" } else { &agent.agent_type };
        let event = Event {
            agent_id: (!agent.fold.outline.is_lead).then(|| "replayed".into()),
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
            self.judged.push(Judged { run, agent: name.into(), entries });
        }
    }
}

fn subagent_id(path: &Path) -> Option<&str> {
    path.file_stem()?.to_str()?.strip_prefix("agent-")
}

/// What the subagents of the session at `path` did. Their reports are judged with their own files.
fn subagents_of(path: &Path, played: &mut Played) -> Vec<Subagent> {
    let entries = fs::read_dir(path.with_extension("").join("subagents")).into_iter().flatten();
    let paths = entries.flatten().map(|entry| entry.path());
    let mut subagents = Vec::new();
    for path in paths.filter(|it| it.extension().is_some_and(|it| it == "jsonl")) {
        let Some(id) = subagent_id(&path) else { continue };
        let ledger = played.remove(&path).unwrap_or_else(|| {
            let mut player = Player::new(&path, &[], played);
            // One that cannot be read stays unknown to the lead's checks, which allow for that.
            let _ = player.play();
            player.ledger
        });
        let history = ledger.history(|it| it.is::<Run>()).unwrap_or_default();
        subagents.extend(history.all::<Run>().map(|it| it.record).map(|run| {
            let ended = run.steps.last().map(|step| step.at).max(run.began).unwrap_or_default();
            Subagent { id: id.into(), ended, run }
        }));
    }
    sort::by_key(&mut subagents, |it| it.ended);
    subagents.reverse();
    subagents
}
