//! Too many agents at once trip the server's rate limit. It never denies.
//!
//! The host says nothing when a dispatch is refused or an agent is killed, so an agent counts as
//! running only while there is reason to think so.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::time::SystemTime;

use gate_base::files::millis;

use crate::ledger::{self, AgentVerdict, Dispatched, Ended, Launched, Line, Missing, Started};
use crate::turns::Turns;
use crate::{Check, Finding, Inputs, Level, Moment, Output, agent};

pub static CHECK: Check = Check {
    name: "fan-out",
    default: Level::Note,
    moments: &[Moment::BeforeDispatch, Moment::LeadStop],
    description: "Too many agents run at once. Never blocks.",
};

const MOST_HEAVY: usize = 5;
const MOST_LIGHT: usize = 8;
const MINUTE: u64 = 60_000;
/// How long a call that has not returned, and an agent that has not ended, count as running.
const CALL_LIFE: u64 = 30 * MINUTE;
const AGENT_LIFE: u64 = 180 * MINUTE;

pub fn check(inputs: &Inputs) -> Output {
    if inputs.is_lead_stop() { forget_unlisted(inputs) } else { count_dispatch(inputs) }
}

/// Counts the dispatch under check among those running, and says so if they are too many.
fn count_dispatch(inputs: &Inputs) -> Output {
    let running = Running::read(inputs);
    let heavy = is_heavy(inputs);
    // An event made by hand may have no id, and must not take another's place.
    let call = inputs.event.tool_use_id.clone().unwrap_or_else(|| running.calls.len().to_string());
    let mut output = Output::default();
    output.record(inputs.agent_id(), Dispatched { call, heavy });

    let most = if heavy { MOST_HEAVY } else { MOST_LIGHT };
    let agents = running.agents().filter(|(_, is_heavy)| *is_heavy == heavy).count();
    let mut calls: Vec<_> = running.calls.values().filter(|it| it.heavy == heavy).collect();
    if !calls.is_empty() && agents + calls.len() >= most && inputs.is_enabled(&CHECK) {
        // A caller waits for its calls, so those of an earlier turn have ended one way or another.
        let turns = Turns::of_caller(inputs);
        calls.retain(|it| turns.of(&it.call).is_none_or(|turn| Some(turn) == turns.current()));
    }
    let count = agents + calls.len() + 1;
    let kind = if heavy { "heavy agents (Opus, Fable or high effort)" } else { "agents" };
    output.findings.extend((count > most).then(|| {
        let advice = "which risks a rate limit. Let some finish before you dispatch more.";
        Finding::Note(format!("{count} {kind} are running, more than {most}, {advice}"))
    }));
    output
}

/// At the lead's stop the host lists all that still runs. Forgets the agents that it leaves out.
fn forget_unlisted(inputs: &Inputs) -> Output {
    let running = Running::read(inputs);
    let listed = inputs.event.background_tasks.iter().filter(|task| task.is_running());
    let listed: HashSet<_> = listed.map(|task| ledger::key(&task.id)).collect();
    let agents = running.agents().filter(|(agent, _)| !listed.contains(*agent));
    let agents: Vec<_> = agents.map(|(agent, _)| agent.to_owned()).collect();
    let mut output = Output::default();
    if !agents.is_empty() {
        output.record(None, Missing { agents });
    }
    output
}

/// A fold over the ledger into what is running now.
#[derive(Default)]
struct Running {
    now: u64,
    /// Calls that have not returned: foreground agents, and any that are just starting.
    calls: BTreeMap<String, Dispatched>,
    /// Agents that have started and not stopped.
    started: BTreeSet<String>,
    /// Whether each agent whose call has returned is heavy.
    heavy: HashMap<String, bool>,
}

impl Running {
    /// Only the recent records are read, so an agent that started a hundred agents ago is not counted.
    fn read(inputs: &Inputs) -> Self {
        let mut running = Self { now: millis(SystemTime::now()), ..Self::default() };
        inputs.recent(|line| {
            running.observe(line);
            false
        });
        running
    }

    fn observe(&mut self, line: &Line<'_>) {
        let is_within = |life| line.at().is_some_and(|at| self.now.saturating_sub(at) < life);
        if line.is::<AgentVerdict>() || line.is::<Ended>() {
            self.started.remove(line.agent);
        } else if line.is::<Started>() && is_within(AGENT_LIFE) {
            self.started.insert(line.agent.to_owned());
        } else if let Some(launch) = line.read::<Launched>() {
            self.calls.remove(&launch.call);
            self.heavy.insert(launch.agent, launch.record.heavy);
        } else if line.is::<Dispatched>() && is_within(CALL_LIFE) {
            self.calls.extend(line.read::<Dispatched>().map(|it| (it.call.clone(), it.record)));
        } else if let Some(missing) = line.read::<Missing>() {
            missing.agents.iter().for_each(|agent| _ = self.started.remove(agent));
        }
    }

    /// The agents in the background, and whether each is heavy.
    fn agents(&self) -> impl Iterator<Item = (&str, bool)> {
        self.started.iter().filter_map(|agent| Some((agent.as_str(), *self.heavy.get(agent)?)))
    }
}

/// The call's own choice comes first, then the agent's definition, then what the caller runs on.
pub(super) fn is_heavy(inputs: &Inputs) -> bool {
    let event = &inputs.event;
    let agent_type = event.tool_input.subagent_type.as_deref();
    let defined = agent_type.and_then(|it| agent::definition_of(inputs, it)).unwrap_or_default();
    let models = [
        event.tool_response.as_ref().and_then(|it| it.resolved_model.as_deref()),
        event.tool_input.model.as_deref(),
        defined.model.as_deref(),
        event.model.as_deref(),
    ];
    let efforts = [
        event.tool_input.effort.as_deref(),
        defined.effort.as_deref(),
        event.effort.as_ref().and_then(|it| it.level.as_deref()),
    ];
    let any_of = |choices: &[Option<&str>], names: &[&str]| {
        let mut chosen = choices.iter().flatten().map(|choice| choice.to_ascii_lowercase());
        chosen.find(|it| it != "inherit").is_some_and(|it| names.iter().any(|n| it.contains(n)))
    };
    // Haiku has no effort to set, so it inherits none from its caller.
    any_of(&models, &["opus", "fable"])
        || (any_of(&efforts, &["high", "max"]) && !any_of(&models, &["haiku"]))
}
