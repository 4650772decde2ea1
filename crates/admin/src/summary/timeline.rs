//! What each agent did, as marks on a time axis that all lanes share.

use gate::ledger::Effect;
use gate_activity::{Action, Step};
use gate_base::{sort, text};
use gate_shell::Verdict;

use super::agent::{self, Agent};
use crate::time;

/// A lane has room for this many marks side by side.
pub(super) const COLUMNS: usize = 40;
/// A longer time in which nothing happened takes only this much of the axis.
const LONGEST_PAUSE: u64 = 5 * 60_000;

/// What a mark stands for. Where there is no room for all, the later of these are kept.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Mark {
    Edit,
    NoResult,
    Green,
    Red,
    ReviewPassed,
    ReviewFailed,
    Block,
}

pub(super) struct Event {
    pub at: u64,
    /// The same as a clock shows it.
    pub time: String,
    pub mark: Mark,
    pub words: String,
}

impl Mark {
    pub const ALL: [Self; 7] = [
        Self::Edit,
        Self::Green,
        Self::Red,
        Self::NoResult,
        Self::Block,
        Self::ReviewPassed,
        Self::ReviewFailed,
    ];

    /// The id of its symbol in the page, and its name in the legend.
    pub fn names(self) -> (&'static str, &'static str) {
        match self {
            Self::Edit => ("edit", "edits"),
            Self::NoResult => ("no-result", "no result"),
            Self::Green => ("green", "run passed"),
            Self::Red => ("red", "run failed"),
            Self::ReviewPassed => ("review-passed", "review passed"),
            Self::ReviewFailed => ("review-failed", "review not passed"),
            Self::Block => ("block", "blocked"),
        }
    }
}

/// Every time at which the agent can have an event, and those of its bar's ends.
pub(super) fn times(agent: &Agent) -> impl Iterator<Item = u64> {
    let steps = agent.work.timeline().run().iter().map(|step| step.at);
    let blocks = agent.incidents.iter().map(|(at, _)| *at);
    let all = steps.chain(blocks).chain(agent.reviews().map(|review| review.at));
    all.map(|at| at.clamp(agent.began, agent.ended)).chain([agent.began, agent.ended])
}

/// An agent's events, oldest first. Edits that follow each other are one.
pub(super) fn events(agent: &Agent, with_date: bool) -> Vec<Event> {
    let steps = agent.work.timeline().run();
    let mut events = Vec::with_capacity(steps.len());
    let mut add = |at: u64, (mark, words)| {
        // A step whose transcript row has no time has none either.
        let at = at.clamp(agent.began, agent.ended);
        events.push(Event { at, time: time::clock(at, with_date), mark, words });
    };
    for steps in steps.chunk_by(|a, b| a.edit().and(b.edit()).is_some()) {
        described(steps).into_iter().for_each(|event| add(steps[0].at, event));
    }
    for review in agent.reviews() {
        let mark = if review.outcome.passes() { Mark::ReviewPassed } else { Mark::ReviewFailed };
        add(review.at, (mark, format!("{} review: {}", review.of, review.words())));
    }
    for (at, entry) in agent.incidents.iter().filter(|(_, entry)| entry.effect == Effect::Block) {
        let (label, why) = agent::incident(entry);
        add(*at, (Mark::Block, format!("{label}: {why}")));
    }
    sort::by_key(&mut events, |event| event.at);
    events
}

fn described(steps: &[Step]) -> Option<(Mark, String)> {
    Some(match &steps[0].action {
        Action::Edit(_) => {
            let mut files: Vec<_> =
                steps.iter().filter_map(Step::edit).map(|it| &it.file).collect();
            sort::by(&mut files, Ord::cmp);
            files.dedup();
            let files = files.into_iter().map(|file| text::code(file, 200));
            (Mark::Edit, ["edited ", &text::list(files, 30)].concat())
        }
        Action::Verify { verification, .. } => {
            let mark = match verification.verdict {
                Verdict::Passed => Mark::Green,
                Verdict::Failed => Mark::Red,
                Verdict::NoTests | Verdict::Hidden | Verdict::Background => Mark::NoResult,
            };
            (mark, verification.to_string())
        }
        _ => return None,
    })
}

/// Maps times to places between 0 and 1, with long pauses shortened.
pub(super) struct Axis {
    /// Each time at which something happened, with its distance from the start.
    points: Vec<(u64, u64)>,
}

impl Axis {
    pub fn new(mut times: Vec<u64>) -> Self {
        times.sort_unstable();
        times.dedup();
        let (mut previous, mut distance) = (times.first().copied().unwrap_or(0), 0);
        let point = |at: u64| {
            distance += (at - std::mem::replace(&mut previous, at)).min(LONGEST_PAUSE);
            (at, distance)
        };
        Self { points: times.into_iter().map(point).collect() }
    }

    /// The place of `at`, which is one of the axis's times.
    pub fn place(&self, at: u64) -> f64 {
        let point = self.points.get(self.points.partition_point(|(time, _)| *time < at));
        point.map_or(1.0, |(_, distance)| *distance as f64 / self.length() as f64)
    }

    /// The time at a place.
    pub fn time(&self, place: f64) -> u64 {
        let wanted = (place * self.length() as f64) as u64;
        let before = self.points.iter().rfind(|(_, distance)| *distance <= wanted);
        before.map_or(0, |(at, distance)| at + wanted - distance)
    }

    pub fn is_shortened(&self) -> bool {
        self.points.windows(2).any(|pair| pair[1].0 - pair[0].0 > LONGEST_PAUSE)
    }

    /// The events that fit in a lane, each with its column, counted from 0. They keep their order,
    /// and move aside rather than cover each other.
    pub fn columns<'a>(&self, events: &'a [Event]) -> Vec<(usize, &'a Event)> {
        let column = |event: &Event| (self.place(event.at) * (COLUMNS - 1) as f64).round() as usize;
        let mut marks: Vec<_> = events.iter().map(|event| (column(event), event)).collect();
        if marks.len() > COLUMNS {
            let crowds = marks.chunk_by(|a, b| a.0 == b.0);
            marks = crowds.filter_map(|it| it.iter().max_by_key(|it| it.1.mark).copied()).collect();
        }
        let (count, mut free) = (marks.len(), 0);
        for (before, (column, _)) in marks.iter_mut().enumerate() {
            *column = (*column).clamp(free, COLUMNS - (count - before));
            free = *column + 1;
        }
        marks
    }

    fn length(&self) -> u64 {
        self.points.last().map_or(0, |(_, distance)| *distance).max(1)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn columns(events: impl IntoIterator<Item = (u64, Mark)>) -> Vec<(usize, Mark)> {
        let event = |(at, mark)| Event { at, time: String::new(), mark, words: String::new() };
        let events: Vec<_> = events.into_iter().map(event).collect();
        let axis = Axis::new(events.iter().map(|event| event.at).chain([0, 1000]).collect());
        axis.columns(&events).into_iter().map(|(column, event)| (column, event.mark)).collect()
    }

    #[test]
    fn marks_of_one_moment_stand_side_by_side_within_the_lane() {
        let marks = [(0, Mark::Edit), (0, Mark::Red), (1000, Mark::Green), (1000, Mark::Block)];
        let expected = [(0, Mark::Edit), (1, Mark::Red), (38, Mark::Green), (39, Mark::Block)];
        assert_eq!(columns(marks), expected);
    }

    #[test]
    fn a_crowded_lane_keeps_the_red_run() {
        let marks = (0..100).map(|n| (0, if n == 50 { Mark::Red } else { Mark::Edit }));
        assert_eq!(columns(marks), [(0, Mark::Red)]);
    }

    #[test]
    fn a_night_takes_as_much_room_as_five_minutes() {
        let (five_minutes, morning) = (300_000, 36_000_000);
        let axis = Axis::new(vec![0, five_minutes, morning]);
        assert_eq!(axis.place(five_minutes), 0.5);
        assert_eq!(axis.time(1.0), morning);
        assert!(axis.is_shortened());
    }
}
