//! The summary as one page, which loads nothing and runs no script. The template escapes all text.

use std::collections::HashMap;

use askama::Template;

use super::agent::Agent;
use super::code_spans;
use super::session::{Listed, Session};
use super::timeline::{self, Axis, COLUMNS, Event, Mark};
use crate::time;

/// Further open items are folded away, so that the timeline stays in sight.
const MOST_SHOWN: usize = 8;
const TICKS: u8 = 4;
const HALF_A_DAY: u64 = 12 * 3_600_000;

#[derive(Template)]
#[template(path = "summary.html")]
struct Page<'a> {
    session: &'a Session,
    open: &'a [Listed],
    more_open: &'a [Listed],
    ticks: Vec<String>,
    is_shortened: bool,
    lanes: Vec<Lane<'a>>,
    /// The `strftime` format of times.
    clock: &'static str,
}

struct Lane<'a> {
    agent: &'a Agent,
    /// It is the first of its task.
    begins_task: bool,
    open: usize,
    /// Where its bar begins and ends, in percent.
    from: f64,
    to: f64,
    events: &'a [Event],
    marks: Vec<(usize, &'a Event)>,
}

pub(super) fn render(session: &Session) -> askama::Result<String> {
    let agents = &session.agents;
    let events: Vec<_> = agents.iter().map(timeline::events).collect();
    let ends = agents.iter().flat_map(|agent| [agent.began, agent.ended]);
    let axis = Axis::new(events.iter().flatten().map(|event| event.at).chain(ends).collect());
    let mut open_counts = HashMap::<_, usize>::new();
    for item in &session.open {
        *open_counts.entry(item.agent_id.as_deref().unwrap_or_default()).or_default() += 1;
    }
    let lanes = agents.iter().zip(&events).enumerate().map(|(place, (agent, events))| Lane {
        agent,
        begins_task: place > 0 && agents[place - 1].task() != agent.task(),
        open: open_counts.get(&*agent.id).copied().unwrap_or(0),
        from: axis.place(agent.began) * 100.0,
        to: axis.place(agent.ended) * 100.0,
        events,
        marks: axis.columns(events),
    });
    let is_long = session.ended.saturating_sub(session.began) > HALF_A_DAY;
    let clock = if is_long { "%m-%d %H:%M" } else { "%H:%M:%S" };
    let tick = |n| time::local(axis.time(f64::from(n) / f64::from(TICKS)), clock);
    let (open, more_open) = session.open.split_at(session.open.len().min(MOST_SHOWN));
    let page = Page {
        session,
        open,
        more_open,
        ticks: (0..=TICKS).map(tick).collect(),
        is_shortened: axis.is_shortened(),
        lanes: lanes.collect(),
        clock,
    };
    page.render()
}

/// What the template calls.
impl Page<'_> {
    fn spans<'a>(&self, sentence: &'a str) -> Vec<(bool, &'a str)> {
        code_spans(sentence).collect()
    }

    fn time(&self, event: &Event) -> String {
        time::local(event.at, self.clock)
    }

    fn legend(&self) -> [(&'static str, &'static str); 7] {
        Mark::ALL.map(Mark::names)
    }

    fn columns(&self) -> usize {
        COLUMNS
    }
}

impl Lane<'_> {
    /// Its description and then its type, since agents of one type differ only in the former.
    fn name(&self) -> (&str, &str) {
        let who = &self.agent.who;
        let described = who.strip_suffix('"').and_then(|who| who.split_once(" \""));
        described.map_or((who, ""), |(kind, description)| (description, kind))
    }
}
