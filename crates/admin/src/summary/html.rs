//! The summary as one page, which loads nothing and runs no script. The template escapes all text.

use std::collections::HashMap;
use std::{fmt, io};

use askama::Template;
use askama::filters::MaybeSafe;

use super::agent::Agent;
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
    legend: [(&'static str, &'static str); 7],
    columns: usize,
    /// As their own template has rendered them.
    lanes: Vec<String>,
}

#[derive(Template)]
#[template(path = "lane.html")]
struct Lane<'a> {
    agent: &'a Agent,
    is_alone: bool,
    open: usize,
    /// Where its bar begins and ends, in percent.
    from: f64,
    to: f64,
    events: &'a [Event],
    marks: Vec<(usize, &'a Event)>,
}

pub(super) fn write(out: &mut impl io::Write, session: &Session) -> io::Result<()> {
    let mut times = Vec::new();
    session.agents.iter().for_each(|agent| times.extend(timeline::times(agent)));
    let axis = Axis::new(times);
    let with_date = session.ended.saturating_sub(session.began) > HALF_A_DAY;
    let mut open_counts = HashMap::<_, usize>::new();
    for item in &session.open {
        *open_counts.entry(item.agent_id.as_deref().unwrap_or_default()).or_default() += 1;
    }
    let lane = |out: &mut String, agent: &Agent| {
        let events = &timeline::events(agent, with_date);
        let lane = Lane {
            agent,
            is_alone: session.agents.len() == 1,
            open: open_counts.get(&*agent.id).copied().unwrap_or(0),
            from: axis.place(agent.began) * 100.0,
            to: axis.place(agent.ended) * 100.0,
            events,
            marks: axis.columns(events),
        };
        lane.render_into(out).map_err(|_| fmt::Error)
    };
    let tick = |n| time::clock(axis.time(f64::from(n) / f64::from(TICKS)), with_date);
    let (open, more_open) = session.open.split_at(session.open.len().min(MOST_SHOWN));
    let page = Page {
        session,
        open,
        more_open,
        ticks: (0..=TICKS).map(tick).collect(),
        is_shortened: axis.is_shortened(),
        legend: Mark::ALL.map(Mark::names),
        columns: COLUMNS,
        lanes: session.render_agents(&lane).map_err(io::Error::other)?,
    };
    page.write_into(out)
}

/// Spares the escaper, which is slow, the text that it would leave as it is.
fn checked(text: &str) -> MaybeSafe<&str> {
    if gate_base::text::has_markup(text) {
        MaybeSafe::NeedsEscaping(text)
    } else {
        MaybeSafe::Safe(text)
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
