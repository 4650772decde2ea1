//! Which agents are at work.
//!
//! The host says nothing when a dispatch is refused or an agent is killed, so an agent counts as
//! running only while there is reason to think so.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::time::SystemTime;

use gate_base::files::millis;

use crate::Inputs;
use crate::ledger::{AgentVerdict, Dispatched, Ended, Launched, Line, Missing, Started, Touched};

const MINUTE: u64 = 60_000;
/// How long a call that has not returned, and an agent that has not ended, count as running.
const CALL_LIFE: u64 = 30 * MINUTE;
const AGENT_LIFE: u64 = 180 * MINUTE;

/// A fold over the ledger into what is running now.
#[derive(Default)]
pub(crate) struct Running {
    now: u64,
    /// Calls that have not returned: foreground agents, and any that are just starting.
    pub calls: BTreeMap<String, Dispatched>,
    /// Agents that have started and not stopped.
    pub started: BTreeSet<String>,
    /// Whether each agent whose call has returned is heavy.
    heavy: HashMap<String, bool>,
}

impl Running {
    /// Only the recent records are read, so an agent that started a hundred agents ago is not counted.
    pub(crate) fn read(inputs: &Inputs) -> Self {
        let mut running = Self { now: millis(SystemTime::now()), ..Self::default() };
        inputs.recent(|line| {
            running.observe(line);
            false
        });
        running
    }

    /// The agents in the background, and whether each is heavy.
    pub(crate) fn in_background(&self) -> impl Iterator<Item = (&str, bool)> {
        self.started.iter().filter_map(|agent| Some((agent.as_str(), *self.heavy.get(agent)?)))
    }

    fn observe(&mut self, line: &Line<'_>) {
        let is_within = |life| line.at().is_some_and(|at| self.now.saturating_sub(at) < life);
        // An agent that edits after its report has been sent back.
        let is_at_work = line.is::<Started>() || (line.is::<Touched>() && !line.agent.is_empty());
        if line.is::<AgentVerdict>() || line.is::<Ended>() {
            self.started.remove(line.agent);
        } else if is_at_work && is_within(AGENT_LIFE) {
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
}

/// Whether, at the lead's stop, an agent or a workflow is at work that will wake the lead. The host
/// lists a teammate as running even while it is idle, so the ledger speaks for those.
pub(crate) fn awaits_agents(inputs: &Inputs) -> bool {
    let mut tasks = inputs.event.background_tasks.iter().filter(|task| task.is_running());
    tasks.any(|task| match &*task.kind {
        "subagent" | "workflow" => true,
        "teammate" => !Running::read(inputs).started.is_empty(),
        _ => false,
    })
}
