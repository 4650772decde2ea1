//! The open items in a ledger of release 0.1.0, which kept its findings as finished sentences.

use std::collections::BTreeMap;

use gate::item::{Allowance, State};
use gate::ledger::{Data, Decision, Effect, Entry, Line, Run};
use gate_base::text;

use super::agent::Agent;
use super::session::Listed;

const UNFINISHED: &str = "it stopped before it reported, so its work is unchecked";
const STATES: [State; 4] = [
    State::Disclosed,
    State::Allowed(Allowance::Configuration),
    State::Allowed(Allowance::DispatchLine),
    State::Allowed(Allowance::Prompt),
];

/// What `agent`, whose records are `lines`, left at its last stop, if that release recorded it.
pub(super) fn items(agent: &Agent, lines: &[Line<'_>]) -> Vec<Listed> {
    let listed = |kind, why: &str| {
        let state = STATES.into_iter().find(|state| why.ends_with(state.remark()));
        Listed {
            kind,
            agent: agent.who.clone(),
            agent_id: Some(agent.id.clone()),
            why: text::clean(why, 1000),
            disclosed: state == Some(State::Disclosed),
            is_allowed: matches!(state, Some(State::Allowed(_))),
        }
    };
    match lines.iter().rfind(|line| line.is::<Run>()) {
        Some(run) if run.kind != Run::KIND => {}
        None if agent.verdicts.last().is_some_and(|verdict| verdict.unfinished) => {
            return vec![listed("unfinished", UNFINISHED)];
        }
        _ => return Vec::new(),
    }
    let stops = lines.iter().filter_map(Line::read::<Decision>).filter(|it| it.attempt.is_some());
    let mut last_by_hook = BTreeMap::new();
    last_by_hook.extend(stops.map(|stop| (stop.record.hook, stop.record.entries)));
    let entries = last_by_hook.values().flatten().filter(|entry| entry.item.is_none());
    entries.filter_map(|entry| Some(listed(kind(entry)?, &entry.text))).collect()
}

/// Today's kind for a finding. Most of that release's notes have none, and are left to the log.
fn kind(entry: &Entry) -> Option<&'static str> {
    let says = |words| entry.text.contains(words);
    let is_grave = matches!(entry.effect, Effect::Open | Effect::Block);
    let is_disabled = (says(" is skipped") && !says(" is skipped under a condition"))
        || says(" is focused")
        || says(" is a stub");
    match (entry.check_name(), entry.effect) {
        (_, Effect::Pass | Effect::Error) => None,
        (_, Effect::Unchecked) => Some("unchecked"),
        ("evidence", _) if says("is red") || says("` failed") => Some("red"),
        ("evidence", _) if is_grave || says("the report says that") => Some("stale"),
        ("disabled-tests", _) if is_grave || is_disabled => Some("disabled"),
        ("status" | "empty-report", _) if is_grave => Some("status"),
        _ => None,
    }
}
