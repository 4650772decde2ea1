//! Finds a subagent's report in a stop or a hand-back, and tells it from the endings that are not
//! reports: internal agents, structured output and pauses. Also the `empty-report` check.

mod empty;

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use crate::ledger::{Attempt, Decision, Started};
use crate::runtime::Context;
pub use empty::decide;
use gate_base::{PREFIX, files, text};
use gate_host::Event;
use gate_host::definition;
use gate_host::transcript::{Ending, Extent, Meta, Outline, Step};
use gate_prose::DispatchLines;
use gate_prose::{Briefing, Contract, Roles};

/// A subagent as its transcript shows it.
pub struct Agent {
    /// For a teammate, the type behind its name.
    pub agent_type: String,
    pub outline: Outline,
    pub meta: Meta,
    /// How much of the transcript was read, or why none was.
    pub extent: Result<Extent, Unread>,
}

/// Why there is no transcript to go by.
#[derive(Debug, PartialEq)]
pub enum Unread {
    /// The event names none, as when it is typed by hand.
    NotNamed,
    Failed(String),
}

/// What a subagent says at the end of a run.
pub struct Report {
    /// Empty if it said nothing.
    pub text: String,
    pub agent: Agent,
}

impl Report {
    /// The report that the event delivers, if it delivers one. The transcript is read once, and
    /// `each` sees every step of it.
    pub fn gather(context: &Context, each: impl FnMut(&Step<'_>)) -> Option<Self> {
        let event = &context.event;
        if !event.is_report() {
            return None;
        }
        let agent = Agent::read(event.agent_type.as_deref(), transcript(event).as_deref(), each);
        let attempt = Attempt {
            woken: agent.outline.woken,
            resumes: agent.extent.is_ok().then_some(agent.outline.resumes.len()),
            ..context.attempt()
        };
        context.place_attempt(attempt);
        if event.is_handback() {
            return Some(Self { text: event.report_text().unwrap_or_default().into(), agent });
        }
        if agent.outline.ending() == Ending::Unfinished && has_handed_back(context) {
            context.explain(|| "the report was checked when it was handed back".into());
            return None;
        }
        let text = match agent.outline.ending_given(event.last_assistant_message.as_deref()) {
            Ending::StructuredOutput => {
                context.explain(|| "the agent ended with structured output, not a report".into());
                return None;
            }
            Ending::HandedBack(text) => {
                context.explain(|| "a hand-back has already delivered the report".into());
                context.mark_delivered();
                return Some(Self { text, agent });
            }
            Ending::Text(text) => text,
            Ending::Empty | Ending::Unfinished => String::new(),
        };
        let in_background = event.background_tasks.iter().any(|t| Some(&*t.id) == context.agent());
        if in_background && agent.outline.waiting() && !agent.states_status(context, &text) {
            context.explain(|| "the agent is pausing for its own background work".into());
            context.place_attempt(Attempt { pause: true, ..attempt });
            return None;
        }
        context.explain(|| format!("the report reads {}", text::quote(&text, 120)));
        Some(Self { text, agent })
    }
}

impl Agent {
    /// Reads an agent's transcript and the meta file beside it, showing each step to `each`.
    pub fn read(
        agent_type: Option<&str>,
        transcript: Option<&Path>,
        mut each: impl FnMut(&Step<'_>),
    ) -> Self {
        let mut outline = Outline::default();
        let extent = transcript.ok_or(Unread::NotNamed).and_then(|path| {
            let read = gate_host::transcript::read(path, |step| {
                outline.observe(step);
                each(step);
            });
            read.map_err(|error| Unread::Failed(text::clean(&error.to_string(), 400)))
        });
        let meta = transcript.and_then(Meta::beside).unwrap_or_default();
        let agent_type = true_type(agent_type, &meta).to_owned();
        Self { agent_type, outline, meta, extent }
    }

    /// What the agent was told that its report must hold.
    pub fn contract(&self, context: &Context) -> Option<Contract> {
        let Outline { system_prompt, dispatch, .. } = &self.outline;
        contract(context, &self.agent_type, system_prompt.as_deref(), dispatch.as_deref())
    }

    /// The dispatch lines of all that the agent was asked.
    pub fn dispatch_lines(&self) -> DispatchLines {
        DispatchLines::parse_all(self.outline.instructions())
    }

    /// A stop that holds a status is a report, whatever still runs in the background.
    fn states_status(&self, context: &Context, text: &str) -> bool {
        gate_prose::holds_status(text)
            || self.contract(context).is_some_and(|it| it.read(text, true).outcome.is_some())
    }
}

/// Whether every hook let this run's last hand-back through. It stands in for a transcript that is
/// missing or behind.
fn has_handed_back(context: &Context) -> bool {
    let Some(history) = context.agent().map(|agent| context.history_of(agent)) else {
        return false;
    };
    let start = history.last::<Started>().map_or(0, |started| started.order);
    let denied_by: HashMap<_, _> = (history.all::<Decision>())
        .filter(|it| it.order > start && it.attempt.is_some_and(|attempt| attempt.handback))
        .map(|it| (it.hook.clone(), it.blocked(None)))
        .collect();
    !denied_by.is_empty() && !denied_by.values().any(|denied| *denied)
}

/// An agent's contract. Where the system prompt is not known, the agent's definition stands in.
pub fn contract(
    context: &Context,
    agent_type: &str,
    system_prompt: Option<&str>,
    dispatch: Option<&str>,
) -> Option<Contract> {
    let defined = system_prompt.is_none().then(|| definition_of(context, agent_type)).flatten();
    let system_prompt = system_prompt.or(defined.as_ref().map(|it| it.prompt.as_str()));
    // Our plugin's agents have their contracts even where the plugin's folder is not known.
    let agent_type = without_own_scope(agent_type);
    Roles::new(&context.config().roles).contract(&Briefing { agent_type, system_prompt, dispatch })
}

/// The project's definition of an agent type, or else the user's; for our plugin's agents, its own.
pub fn definition_of(context: &Context, agent_type: &str) -> Option<definition::Definition> {
    let name = without_own_scope(agent_type);
    if name != agent_type {
        return definition::find(name, None, files::path_from_env("CLAUDE_PLUGIN_ROOT").as_deref());
    }
    definition::find(name, Some(&context.project_dir()), files::config_dir().as_deref())
}

/// An agent as messages name it: `implementer "Add retry"`.
pub fn who(agent_type: &str, meta: &Meta) -> String {
    let kind = if agent_type.is_empty() { "agent" } else { without_own_scope(agent_type) };
    let job = meta.description.as_ref().map(|job| format!(" {}", text::quote(job, 60)));
    text::name(kind, 60) + &job.unwrap_or_default()
}

/// The plugin's scope happens to be the prefix of our messages.
fn without_own_scope(agent_type: &str) -> &str {
    let scoped = agent_type.split_at_checked(PREFIX.len());
    scoped
        .filter(|(scope, _)| scope.eq_ignore_ascii_case(PREFIX))
        .map_or(agent_type, |(_, name)| name)
}

/// A teammate's events carry its name, and only its meta file has its type.
pub fn true_type<'a>(from_event: Option<&'a str>, meta: &'a Meta) -> &'a str {
    let Meta { custom_agent_type, agent_type, .. } = meta;
    custom_agent_type.as_deref().or(from_event).or(agent_type.as_deref()).unwrap_or_default()
}

/// A stop names its transcript. A hand-back does not, and then a guess that fails is no fault.
fn transcript(event: &Event) -> Option<PathBuf> {
    event.agent_transcript().filter(|path| event.agent_transcript_path.is_some() || path.exists())
}
