//! The `fan-out` check: too many agents at once trip the server's rate limit. It never denies.
//!
//! The host says nothing when a dispatch is refused or an agent is killed, so an agent counts as
//! running only while there is reason to think so.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::time::SystemTime;

use crate::config::Check::FanOut;
use crate::ledger::{Ended, Line, Record, Started, millis};
use crate::runtime::{Context, Ruling};
use crate::validator::Standing;
use serde::{Deserialize, Serialize};

use crate::workflow::turns::Turns;

const MOST_HEAVY: usize = 5;
const MOST_LIGHT: usize = 8;
const MINUTE: u64 = 60_000;
/// How long a call that has not returned, and an agent that has not ended, are believed in.
const CALL_LIFE: u64 = 30 * MINUTE;
const AGENT_LIFE: u64 = 180 * MINUTE;

/// An Agent call was let through.
#[derive(Serialize, Deserialize)]
struct Dispatched {
    call: String,
    heavy: bool,
}

impl Record for Dispatched {
    const KIND: &'static str = "dispatched";
}

/// An Agent call returned, and named its agent. A background agent goes on from here.
#[derive(Serialize, Deserialize)]
pub struct Launched {
    call: String,
    heavy: bool,
}

impl Record for Launched {
    const KIND: &'static str = "launched";
}

impl Launched {
    /// The record for a PostToolUse of the Agent tool.
    pub fn of(context: &Context) -> Self {
        Self {
            call: context.event.tool_use_id.clone().unwrap_or_default(),
            heavy: is_heavy(context),
        }
    }
}

/// The host's list of background work at the lead's stop lacked these agents.
#[derive(Serialize, Deserialize)]
struct Missing {
    agents: Vec<String>,
}

impl Record for Missing {
    const KIND: &'static str = "missing";
}

/// Counts the dispatch under check among those running, and says so if they are too many.
pub(crate) fn admit(context: &Context) -> Option<Ruling> {
    let running = Running::read(context);
    let heavy = is_heavy(context);
    // An event made by hand may have no id, and must not take another's place.
    let call = context.event.tool_use_id.clone().unwrap_or_else(|| running.calls.len().to_string());
    context.record(context.agent(), &Dispatched { call, heavy });

    let most = if heavy { MOST_HEAVY } else { MOST_LIGHT };
    let agents = running.agents().filter(|(_, is_heavy)| *is_heavy == heavy).count();
    let mut calls: Vec<_> = running.calls.values().filter(|it| it.heavy == heavy).collect();
    if !calls.is_empty() && agents + calls.len() >= most && context.enabled(FanOut) {
        // A caller waits for its calls, so those of an earlier turn have ended one way or another.
        let turns = Turns::of_caller(context);
        calls.retain(|it| turns.of(&it.call).is_none_or(|turn| Some(turn) == turns.current()));
    }
    let count = agents + calls.len() + 1;
    let kind = if heavy { "heavy agents (Opus, Fable or high effort)" } else { "agents" };
    (count > most).then(|| {
        let advice = "which risks a rate limit. Let some finish before you dispatch more.";
        Ruling::note(FanOut, format!("{count} {kind} are running, more than {most}, {advice}"))
    })
}

/// At the lead's stop the host lists all that still runs. Forgets the agents that it leaves out.
pub(crate) fn call_the_roll(context: &Context) {
    let running = Running::read(context);
    let listed = context.event.background_tasks.iter().filter(|task| task.running);
    let listed: HashSet<_> = listed.map(|task| crate::ledger::key(&task.id)).collect();
    let agents = running.agents().filter(|(agent, _)| !listed.contains(*agent));
    let agents: Vec<_> = agents.map(|(agent, _)| agent.to_owned()).collect();
    if !agents.is_empty() {
        context.record(None, &Missing { agents });
    }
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
    /// An agent that a hundred others have overtaken is not believed in either.
    fn read(context: &Context) -> Self {
        let mut running = Self { now: millis(SystemTime::now()), ..Self::default() };
        context.recent(|line| {
            running.observe(line);
            false
        });
        running
    }

    fn observe(&mut self, line: &Line<'_>) {
        let is_within = |life| line.at().is_some_and(|at| self.now.saturating_sub(at) < life);
        if line.is::<Standing>() || line.is::<Ended>() {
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
fn is_heavy(context: &Context) -> bool {
    let event = &context.event;
    let agent_type = event.input("subagent_type");
    let defined =
        agent_type.and_then(|it| crate::report::definition_of(context, it)).unwrap_or_default();
    let models = [
        event.response("resolvedModel"),
        event.input("model"),
        defined.model.as_deref(),
        event.model.as_deref(),
    ];
    let efforts = [event.input("effort"), defined.effort.as_deref(), event.effort.as_deref()];
    let any_of = |choices: &[Option<&str>], names: &[&str]| {
        let mut chosen = choices.iter().flatten().map(|choice| choice.to_ascii_lowercase());
        chosen.find(|it| it != "inherit").is_some_and(|it| names.iter().any(|n| it.contains(n)))
    };
    // Haiku has no effort to set, so it inherits none from its caller.
    any_of(&models, &["opus", "fable"])
        || (any_of(&efforts, &["high", "max"]) && !any_of(&models, &["haiku"]))
}
