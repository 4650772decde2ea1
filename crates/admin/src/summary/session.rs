//! Folds a session's ledger into its agents and its open items.

use std::collections::HashMap;
use std::fmt;

use gate::item::State;
use gate::ledger::{
    AgentVerdict, Decision, Ended, History, Ledger, Line, Run, Stamped, Started, Touched,
};
use gate::open::{OpenItem, open_items_given};
use gate_base::{sort, text};
use serde::Serialize;

use super::agent::Agent;
use super::old;
use crate::{parallel, project, time};

const LEAD: &str = "lead";

pub(super) struct Session {
    pub id: String,
    /// The project's name, or nothing if no run tells it.
    pub project: String,
    pub began: u64,
    pub ended: u64,
    /// The lead and the agents with no task, and then each task's.
    pub agents: Vec<Agent>,
    /// The red ones first, and the disclosed last.
    pub open: Vec<Listed>,
    pub allowed: Vec<Listed>,
}

/// An item in words.
#[derive(Serialize)]
pub(super) struct Listed {
    pub kind: &'static str,
    pub agent: String,
    pub agent_id: Option<String>,
    pub why: String,
    pub disclosed: bool,
    #[serde(skip)]
    pub is_allowed: bool,
}

impl Session {
    pub fn read(ledger: &Ledger) -> anyhow::Result<Self> {
        let history = ledger.history(|_| true)?;
        let (mut agents, mut items) = agents_and_items(&history);
        let root = agents.iter().map(|agent| &agent.work.root).find(|root| root.has_root());
        let project = root.map(|root| text::clean(&project::name(root), 80)).unwrap_or_default();
        group_by_task(&mut agents);

        sort::by_key(&mut items, |item| (item.kind != "red", item.disclosed));
        let (allowed, open) = items.into_iter().partition(|item| item.is_allowed);
        let times = || history.lines().filter_map(|line| line.at());
        Ok(Self {
            id: text::clean(ledger.session(), 100),
            project,
            began: agents.iter().map(|agent| agent.began).chain(times().next()).min().unwrap_or(0),
            ended: agents.iter().map(|it| it.ended).chain(times().next_back()).max().unwrap_or(0),
            agents,
            open,
            allowed,
        })
    }

    /// `shop, 2026-03-01 14:05, 12 min, 3 subagents`
    pub fn heading(&self) -> String {
        let subagents = match self.agents.iter().filter(|agent| !agent.is_lead()).count() {
            0 => String::new(),
            1 => "1 subagent".into(),
            count => format!("{count} subagents"),
        };
        let began = time::local(self.began, "%Y-%m-%d %H:%M");
        let length = time::duration(self.ended.saturating_sub(self.began));
        let parts = [self.project.clone(), began, length, subagents];
        text::list(parts.into_iter().filter(|part| !part.is_empty()), usize::MAX)
    }

    /// How much is open, and how much could not be known.
    pub fn outcome(&self) -> String {
        let undisclosed = self.open.iter().filter(|item| !item.disclosed).count();
        let open = match (self.open.len(), undisclosed) {
            (0, _) => "Nothing is open".into(),
            (1, 0) => "1 item is open, and disclosed".into(),
            (1, _) => "1 item is open, and undisclosed".into(),
            (count, 0) => format!("{count} items are open, all disclosed"),
            (count, _) => format!("{count} items are open, {undisclosed} undisclosed"),
        };
        match self.agents.iter().filter(|agent| agent.is_unreported).count() {
            0 => open,
            1 => format!("{open}; 1 agent has not reported"),
            count => format!("{open}; {count} agents have not reported"),
        }
    }

    /// What `render` makes of the agents, in pieces that are in order. The cores share that work.
    pub fn render_agents(
        &self,
        render: &(dyn Fn(&mut String, &Agent) -> fmt::Result + Sync),
    ) -> Result<Vec<String>, fmt::Error> {
        let pieces = parallel::map_batches(&self.agents, |agents| {
            // Room that is not used costs nothing, and growing would copy.
            let mut out = String::with_capacity(256 << 10);
            agents.iter().try_for_each(|agent| render(&mut out, agent)).map(|()| out)
        });
        pieces.into_iter().collect()
    }
}

impl Listed {
    /// Whether it fails a CI job that names no kinds.
    pub fn is_grave(&self) -> bool {
        !self.is_allowed && (self.kind == "red" || !self.disclosed)
    }
}

impl From<OpenItem> for Listed {
    fn from(OpenItem { agent, who, item, .. }: OpenItem) -> Self {
        Self {
            kind: item.fact.kind(),
            agent: if agent.is_empty() { LEAD.into() } else { text::clean(&who, 140) },
            agent_id: Some(agent).filter(|id| !id.is_empty()),
            why: text::clean(&item.to_string(), 1000),
            disclosed: item.state == State::Disclosed,
            is_allowed: !item.is_open(),
        }
    }
}

/// Parsing the runs is nearly all the work, so the cores share it.
fn agents_and_items(history: &History) -> (Vec<Agent>, Vec<Listed>) {
    let read = |batch: &[Vec<Line<'_>>]| Vec::from_iter(batch.iter().map(|lines| records(lines)));
    let lines = by_agent(history);
    let batches = parallel::map_batches(&lines, read);
    let runs: Vec<_> = batches.iter().flatten().flat_map(|(_, runs)| runs).collect();
    let mut items: Vec<_> =
        open_items_given(history, &runs).into_iter().map(Listed::from).collect();
    let mut agents = Vec::with_capacity(lines.len());
    for (lines, (agent, runs)) in lines.iter().zip(batches.into_iter().flatten()) {
        if let Some(agent) = completed(agent, runs, lines) {
            items.extend(old::items(&agent, lines));
            agents.push(agent);
        }
    }
    (agents, items)
}

/// Each agent's records, in the order of their first ones.
fn by_agent(history: &History) -> Vec<Vec<Line<'_>>> {
    let (mut places, mut records) = (HashMap::new(), Vec::<Vec<Line<'_>>>::new());
    for line in history.lines() {
        let place = *places.entry(line.agent).or_insert(records.len());
        records.resize_with(records.len().max(place + 1), Vec::new);
        records[place].push(line);
    }
    records
}

/// What `lines` say of their agent, and the last record of each of its runs.
fn records(lines: &[Line<'_>]) -> (Agent, Vec<Stamped<Run>>) {
    let mut agent = Agent { id: lines[0].agent.into(), ..Agent::default() };
    let mut runs = Vec::<Stamped<Run>>::with_capacity(1);
    for line in lines {
        if line.is::<Started>() || line.is::<Touched>() {
            agent.is_unreported = true;
        } else if line.is::<Ended>() {
            agent.is_unreported = false;
        } else if let Some(mut run) = line.read::<Run>() {
            // A report that is sent back leaves a record, and so does the next of the same run.
            runs.pop_if(|earlier| earlier.began == run.began);
            run.record.steps.shrink_to_fit();
            runs.push(run);
            agent.is_unreported = false;
        } else if let Some(verdict) = line.read::<AgentVerdict>() {
            agent.verdicts.pop_if(|earlier| earlier.run == verdict.run);
            agent.verdicts.push(verdict);
        } else if line.is::<Decision>() {
            // A turn in which the lead changed and ran nothing leaves only its stop.
            agent.is_unreported &= !(agent.is_lead() && line.holds("\"attempt\""));
            if line.holds("\"block\"") || line.holds("\"error\"") {
                line.read().into_iter().for_each(|decision| agent.add_incidents(decision));
            }
        }
    }
    (agent, runs)
}

/// The agent with its work, name and times. A workflow or a background command has records too,
/// and is none.
fn completed(mut agent: Agent, runs: Vec<Stamped<Run>>, lines: &[Line<'_>]) -> Option<Agent> {
    let has_begun = || lines.iter().any(|line| line.is::<Started>() || line.is::<Touched>());
    if runs.is_empty() && agent.verdicts.is_empty() && agent.incidents.is_empty() && !has_begun() {
        return None;
    }
    agent.set_runs(runs);
    let names = [agent.work.who.as_str(), agent.verdicts.last().map_or("", |it| &it.who)];
    agent.who = match names.into_iter().find(|name| !name.is_empty()) {
        _ if agent.is_lead() => LEAD.into(),
        Some(name) => text::clean(name, 140),
        None => {
            let named = lines.iter().find_map(|line| line.read::<Decision>()?.record.agent_type);
            text::clean(&format!("{} {}", named.as_deref().unwrap_or("agent"), agent.id), 140)
        }
    };
    let times = || lines.iter().filter_map(Line::at);
    agent.began = times().next().into_iter().chain(agent.work.began).min()?;
    agent.ended = times().next_back()?.max(agent.began);
    Some(agent)
}

/// Numbered tasks go by their numbers, and all else stays in the order in which it began.
fn group_by_task(agents: &mut [Agent]) {
    let mut ranks = HashMap::new();
    for task in agents.iter().filter_map(Agent::task) {
        let rank = (task.parse().unwrap_or(u64::MAX), ranks.len());
        ranks.entry(task.to_owned()).or_insert(rank);
    }
    agents.sort_by_cached_key(|agent| (agent.task().map(|task| ranks[task]), !agent.is_lead()));
    for group in agents.chunk_by_mut(|a, b| a.task() == b.task()) {
        group[0].begins_group = true;
    }
}
