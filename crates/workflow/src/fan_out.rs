//! The `fan-out` check: too many agents at once trip the server's rate limit. It never denies.
//!
//! The host says nothing when a dispatch is refused or an agent is killed, so an agent counts as
//! running only while there is reason to think so.

use std::collections::{HashMap, HashSet};
use std::time::SystemTime;

use gate_config::Check::FanOut;
use gate_ledger::{History, Line, Record, millis};
use gate_runtime::{Context, Ruling};
use gate_validator::Standing;
use serde::{Deserialize, Serialize};

use crate::activity::{Ended, Started};
use crate::turns::Turns;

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

/// Whether this check needs the line.
pub(crate) fn reads(line: &Line<'_>) -> bool {
    [Dispatched::KIND, Launched::KIND, Started::KIND, Standing::KIND, Ended::KIND, Missing::KIND]
        .contains(&line.kind)
}

/// Counts the dispatch under check among those running, and says so if they are too many.
pub(crate) fn admit(context: &Context, history: &History) -> Option<Ruling> {
    let heavy = is_heavy(context);
    let call = context.event.tool_use_id.clone().unwrap_or_default();
    context.record(context.agent(), &Dispatched { call, heavy });

    let most = if heavy { MOST_HEAVY } else { MOST_LIGHT };
    let running = Running::from_history(history, millis(SystemTime::now()));
    let agents = running.agents.values().filter(|it| **it == heavy).count();
    let mut calls: Vec<_> = running.calls.iter().filter(|it| it.heavy == heavy).collect();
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
    let listed = context.event.background_tasks.iter().filter(|task| task.running);
    let listed: HashSet<_> = listed.map(|task| gate_ledger::key(&task.id)).collect();
    let history = context.history(|line| reads(line) && !line.is::<Dispatched>());
    let running = Running::from_history(&history, millis(SystemTime::now()));
    let agents = running.agents.into_keys().filter(|agent| !listed.contains(*agent));
    let agents: Vec<_> = agents.map(String::from).collect();
    if !agents.is_empty() {
        context.record(None, &Missing { agents });
    }
}

struct Running<'a> {
    /// Agents in the background, and whether each is heavy.
    agents: HashMap<&'a str, bool>,
    /// Calls that have not returned: foreground agents, and any that are just starting.
    calls: Vec<Dispatched>,
}

impl<'a> Running<'a> {
    /// Reads backwards, so that the first word about an agent is its latest.
    fn from_history(history: &'a History, now: u64) -> Self {
        let age = |line: &Line<'_>| now.saturating_sub(line.at().unwrap_or(0));
        let mut running = Self { agents: HashMap::new(), calls: Vec::new() };
        let (mut stopped, mut restarted) = (HashSet::new(), HashSet::new());
        let (mut missing, mut returned) = (HashSet::new(), HashSet::new());
        let mut launches = Vec::new();
        for line in history.lines().rev() {
            if line.is::<Standing>() || line.is::<Ended>() {
                stopped.insert(line.agent);
            } else if line.is::<Started>() {
                let gone = stopped.contains(line.agent) || missing.contains(line.agent);
                if !gone && age(&line) < AGENT_LIFE {
                    restarted.insert(line.agent);
                }
            } else if let Some(launch) = line.read::<Launched>() {
                launches.push((line.agent, launch.heavy, age(&line)));
                returned.insert(launch.record.call);
            } else if let Some(call) = line.read::<Dispatched>() {
                if !returned.contains(&call.call) && age(&line) < CALL_LIFE {
                    running.calls.push(call.record);
                }
            } else if let Some(roll) = line.read::<Missing>() {
                missing.extend(roll.record.agents);
            }
        }
        for (agent, heavy, age) in launches {
            let first_run =
                age < AGENT_LIFE && !stopped.contains(agent) && !missing.contains(agent);
            if first_run || restarted.contains(agent) {
                running.agents.insert(agent, heavy);
            }
        }
        running
    }
}

/// The call's own choice comes first, then the agent's definition, then what the caller runs on.
fn is_heavy(context: &Context) -> bool {
    let event = &context.event;
    let agent_type = event.input("subagent_type");
    let defined =
        agent_type.and_then(|it| gate_report::definition_of(context, it)).unwrap_or_default();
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
    any_of(&models, &["opus", "fable"]) || any_of(&efforts, &["high", "max"])
}
