//! An agent, the lead or a subagent: what it was told, what it did, and the role that follows.

use std::cell::OnceCell;
use std::path::Path;
use std::time::SystemTime;

use gate_activity::{Fold, Gap, Launched, Outline, Project};
use gate_base::{PREFIX, files, text};
use gate_host::definition::{self, Definition};
use gate_host::transcript::{self, Extent, Meta, Turn};
use gate_prose::{Briefing, Contract};

use crate::config::Config;
use crate::ledger::Run;
use crate::turns::await_flush;
use crate::{Inputs, Moment};

/// An agent as its transcript shows it.
#[derive(Clone)]
pub struct Agent {
    /// For a teammate, the type behind its name.
    pub agent_type: String,
    pub meta: Meta,
    pub fold: Fold,
    /// How much of the transcript was read, or why none was.
    pub extent: Result<Extent, Unread>,
    /// It is the lead, and the conversation began before this turn.
    pub has_past: bool,
    /// Where in the lead's transcript the turn before ends, if the user interrupted it.
    interruption: Option<u64>,
    contract: OnceCell<Option<Contract>>,
}

/// Why there is no transcript to go by.
#[derive(Clone, Debug, PartialEq)]
pub enum Unread {
    /// The event names none, as when it is typed by hand.
    NotNamed,
    Failed(String),
}

impl Agent {
    /// An agent of which nothing has been read yet.
    pub fn new(
        named: Option<&str>,
        meta: Meta,
        outline: Outline,
        project: Project,
        config: &Config,
    ) -> Self {
        Self {
            agent_type: true_type(named, &meta).to_owned(),
            meta,
            fold: Fold::new(outline, project, config.commands.clone()),
            extent: Err(Unread::NotNamed),
            has_past: false,
            interruption: None,
            contract: OnceCell::new(),
        }
    }

    /// The lead, of which nothing has been read yet. It has no contract, whatever its prompts say.
    pub(crate) fn lead(named: Option<&str>, project: Project, config: &Config) -> Self {
        let named = named.filter(|it| !it.is_empty()).unwrap_or("lead");
        let lead = Self::new(Some(named), Meta::default(), Outline::of_lead(), project, config);
        Self { contract: None.into(), ..lead }
    }

    /// The lead in its latest turn. The terminal may fire Stop before it has written the last rows.
    fn at_stop(inputs: &Inputs) -> Self {
        let message = inputs.event.last_assistant_message.as_deref().unwrap_or_default();
        let is_written = |lead: &Self| {
            lead.extent.is_err()
                || (lead.fold.activity.gap != Some(Gap::Unfinished)
                    && lead.fold.outline.ends_with(message))
        };
        let mut lead = Self::in_turn(inputs);
        // After this long, any call of the turn's would have been written.
        let is_old = |began: u64| began + 2000 < files::millis(SystemTime::now());
        let is_idle = lead.is_idle() && lead.fold.outline.began.is_some_and(is_old);
        if !is_idle && !is_written(&lead) {
            await_flush(inputs, || {
                lead = Self::in_turn(inputs);
                is_written(&lead)
            });
        }
        lead
    }

    fn in_turn(inputs: &Inputs) -> Self {
        let lead = Self::in_turn_before(inputs, None, Vec::new());
        let notified = &lead.fold.activity.notified;
        if notified.is_empty() {
            return lead;
        }
        // Only the ledger knows what an earlier turn started.
        let turns = inputs.recent(|it| it.agent.is_empty() && it.is::<Run>());
        let mut launched: Vec<_> = turns.all::<Run>().flat_map(|it| it.record.launched).collect();
        launched.retain(|it| notified.iter().any(|(_, task)| *task == it.task));
        // A turn that was sent back has two records.
        launched.dedup();
        if launched.is_empty() { lead } else { Self::in_turn_before(inputs, None, launched) }
    }

    /// The lead in the last turn before the byte `end` of its transcript, or in the last of all.
    fn in_turn_before(inputs: &Inputs, end: Option<u64>, launched: Vec<Launched>) -> Self {
        let event = &inputs.event;
        let mut lead =
            Self::lead(event.agent_type.as_deref(), inputs.project().clone(), inputs.config());
        let Some(path) = &event.transcript_path else { return lead };
        lead.fold.launched_earlier = launched;
        let prompt_id = event.prompt_id.as_deref().filter(|_| end.is_none());
        match transcript::read_turn(path, end, prompt_id, |step| lead.fold.observe(step)) {
            Ok(Turn { extent, is_first, interruption }) => {
                (lead.extent, lead.has_past, lead.interruption) =
                    (Ok(extent), !is_first, interruption);
            }
            Err(error) => lead.extent = Err(Unread::Failed(text::clean(&error.to_string(), 400))),
        }
        lead.fold.finish(lead.extent.clone().unwrap_or_default());
        lead
    }

    /// The lead in the turns just before this one that the user cut short, latest first. No stop
    /// hook ran for them.
    pub(crate) fn interrupted_turns(&self, inputs: &Inputs) -> impl Iterator<Item = Self> {
        const MOST_TURNS: usize = 5;
        let before =
            |lead: &Self| Some(Self::in_turn_before(inputs, Some(lead.interruption?), Vec::new()));
        std::iter::successors(before(self), before).take(MOST_TURNS)
    }

    pub(crate) fn of_event(inputs: &Inputs) -> Self {
        let event = &inputs.event;
        let is_dispatch = inputs.moment == Some(Moment::BeforeDispatch);
        if inputs.is_lead_stop() || (is_dispatch && event.agent_id.is_none()) {
            return Self::at_stop(inputs);
        }
        // A stop names its transcript. A call does not, and then a guess that fails is no fault.
        let is_named = event.agent_transcript_path.is_some();
        let path = event.agent_transcript().filter(|path| is_named || path.exists());
        Self::read(inputs, event.agent_type.as_deref(), path.as_deref())
    }

    /// Reads a subagent's transcript and the meta file beside it.
    pub(crate) fn read(inputs: &Inputs, named: Option<&str>, path: Option<&Path>) -> Self {
        let meta = path.and_then(Meta::beside).unwrap_or_default();
        let project = inputs.project().clone();
        let mut agent = Self::new(named, meta, Outline::default(), project, inputs.config());
        if let Some(path) = path {
            let extent = transcript::read(path, |step| agent.fold.observe(step));
            agent.extent =
                extent.map_err(|error| Unread::Failed(text::clean(&error.to_string(), 400)));
        }
        agent.fold.finish(agent.extent.clone().unwrap_or_default());
        agent
    }

    /// What the agent was told that its report must hold.
    pub fn contract(&self, inputs: &Inputs) -> Option<&Contract> {
        let Outline { system_prompt, dispatch, .. } = &self.fold.outline;
        let find =
            || contract(inputs, &self.agent_type, system_prompt.as_deref(), dispatch.as_deref());
        self.contract.get_or_init(find).as_ref()
    }

    /// Whether it is the lead, and only read and talked in a turn that is not its first.
    pub(crate) fn is_idle(&self) -> bool {
        let activity = &self.fold.activity;
        self.has_past
            && activity.gap.is_none()
            && activity.steps.is_empty()
            && activity.notified.is_empty()
    }

    pub fn who(&self) -> String {
        who(&self.agent_type, &self.meta)
    }

    /// Whether it is able to run commands.
    pub(crate) fn has_shell(&self, inputs: &Inputs) -> bool {
        let is_shell =
            |tool: &String| ["Bash", "PowerShell", "*"].iter().any(|it| tool.starts_with(it));
        let tools = || definition_of(inputs, &self.agent_type)?.tools;
        self.fold.outline.used_shell || tools().is_none_or(|tools| tools.iter().any(is_shell))
    }
}

/// An agent's contract, which holds its role. Where the system prompt is not known, the agent's
/// definition stands in.
pub(crate) fn contract(
    inputs: &Inputs,
    agent_type: &str,
    system_prompt: Option<&str>,
    dispatch: Option<&str>,
) -> Option<Contract> {
    let defined = system_prompt.is_none().then(|| definition_of(inputs, agent_type)).flatten();
    let system_prompt = system_prompt.or(defined.as_ref().map(|it| it.prompt.as_str()));
    // Our plugin's agents have their contracts even where the plugin's folder is not known.
    let agent_type = without_own_scope(agent_type);
    inputs.roles().contract(&Briefing { agent_type, system_prompt, dispatch })
}

/// The project's definition of an agent type, or else the user's; for our plugin's agents, its own.
pub(crate) fn definition_of(inputs: &Inputs, agent_type: &str) -> Option<Definition> {
    let find = || match without_own_scope(agent_type) {
        name if name != agent_type => {
            definition::find(name, None, files::path_from_env("CLAUDE_PLUGIN_ROOT").as_deref())
        }
        name => definition::find(name, Some(&inputs.project_dir()), files::config_dir().as_deref()),
    };
    let mut last = inputs.definition.borrow_mut();
    last.take_if(|(known, _)| known != agent_type);
    last.get_or_insert_with(|| (agent_type.to_owned(), find())).1.clone()
}

/// An agent as messages name it: `implementer "Add retry"`.
pub(crate) fn who(agent_type: &str, meta: &Meta) -> String {
    let kind = if agent_type.is_empty() { "agent" } else { without_own_scope(agent_type) };
    let job = meta.description.as_ref().map(|job| format!(" {}", text::quote(job, 60)));
    text::name(kind, 60) + &job.unwrap_or_default()
}

/// A teammate's events carry its name, and only its meta file has its type.
pub(crate) fn true_type<'a>(from_event: Option<&'a str>, meta: &'a Meta) -> &'a str {
    let Meta { custom_agent_type, agent_type, .. } = meta;
    custom_agent_type.as_deref().or(from_event).or(agent_type.as_deref()).unwrap_or_default()
}

/// The meta file of this session's subagent `id`.
pub(crate) fn meta_of(inputs: &Inputs, id: &str) -> Meta {
    inputs.event.transcript_of(id).and_then(|path| Meta::beside(&path)).unwrap_or_default()
}

/// The plugin's scope happens to be the prefix of our messages.
pub(crate) fn without_own_scope(agent_type: &str) -> &str {
    let scoped = agent_type.split_at_checked(PREFIX.len());
    scoped
        .filter(|(scope, _)| scope.eq_ignore_ascii_case(PREFIX))
        .map_or(agent_type, |(_, name)| name)
}
