//! Where each task stands in its reviews, as a pure fold over the verdicts of a session.
//!
//! Work with no `task:` line shares one track. Nobody can say which of that work a review was
//! for, so that track counts passes, and holds a review only when no reading would allow it.

pub(crate) mod coverage;

use std::collections::{BTreeSet, HashMap};
use std::rc::Rc;

use crate::ledger::{AgentVerdict, Denied, History, Line, SplitPane, Touched};
use gate_prose::{Duty, Outcome};

/// The track of work with no `task:` line.
const UNNAMED: &str = "";

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Stage {
    Spec,
    Quality,
}

/// Why a review must wait, with the agent whose report says so.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Hold<'a> {
    Stuck(&'a AgentVerdict),
    NoSpecReview(&'a AgentVerdict),
    SpecFailed(&'a AgentVerdict),
}

impl Hold<'_> {
    pub(crate) fn cause(&self) -> &AgentVerdict {
        let (Self::Stuck(cause) | Self::NoSpecReview(cause) | Self::SpecFailed(cause)) = self;
        cause
    }
}

#[derive(Default)]
pub(crate) struct Reviews {
    tracks: HashMap<String, Track>,
    /// The tracks that have not passed their quality review.
    open: BTreeSet<String>,
    /// The tracks whose implementer has been stuck since the last edit by someone else.
    stuck: Vec<String>,
    /// The calls denied for each task since its reviews last moved on.
    denials: HashMap<String, Vec<String>>,
}

#[derive(Default)]
struct Track {
    /// Whether any implementer has reported.
    implemented: bool,
    /// The latest implementer, while it is BLOCKED or NEEDS_CONTEXT.
    stuck: Option<Rc<AgentVerdict>>,
    /// The latest work that awaits a passing spec review.
    pending: Option<Rc<AgentVerdict>>,
    /// How many pieces of work have had no spec verdict at all.
    unjudged: usize,
    /// The latest spec review, while it has not passed.
    spec_failed: Option<Rc<AgentVerdict>>,
    /// The latest review of either kind, while it has failed.
    failed: Option<Rc<AgentVerdict>>,
    /// How many pieces of work have not passed their quality review.
    unsettled: usize,
    /// How many of those have passed their spec review.
    cleared: usize,
    /// The latest quality verdict.
    quality: Option<Outcome>,
}

impl Reviews {
    /// Whether [`Reviews::from_history`] needs this line.
    pub(crate) fn reads(line: &Line<'_>) -> bool {
        line.is::<AgentVerdict>()
            || line.is::<Denied>()
            || line.is::<SplitPane>()
            || (line.is::<Touched>() && line.agent.is_empty())
    }

    pub(crate) fn from_history(history: &History) -> Self {
        let mut reviews = Self::default();
        let mut reports = AgentVerdict::finals_after(history, 0).into_iter().peekable();
        for line in history.lines().filter(Self::reads) {
            if let Some(report) = reports.next_if(|report| report.order == line.order) {
                reviews.reported(report.record);
            } else if let Some(denied) = line.read::<Denied>() {
                let Denied { task, call } = denied.record;
                reviews.denials.entry(task.unwrap_or_default()).or_default().push(call);
            } else if line.is::<Touched>() {
                reviews.taken_over();
            } else if line.is::<SplitPane>() {
                // It may fix or review any of the work, and its verdict is not known here.
                reviews = Self::default();
            }
        }
        reviews
    }

    /// Why a review of `task` must wait, if it must. `second_look` is set when the reviewer's
    /// prompt says that it follows an earlier review.
    pub(crate) fn hold(
        &self,
        stage: Stage,
        task: Option<&str>,
        second_look: bool,
    ) -> Option<Hold<'_>> {
        let hold = |key: &str| self.tracks.get(key)?.hold(stage, key == UNNAMED, second_look);
        if let Some(task) = task {
            return hold(task);
        }
        if second_look && self.tracks.values().any(|track| track.quality.is_some()) {
            return hold(UNNAMED);
        }
        let holds: Option<Vec<_>> = self.open.iter().map(|key| hold(key)).collect();
        holds?.into_iter().next()
    }

    pub(crate) fn denials(&self, task: Option<&str>) -> &[String] {
        self.denials.get(task.unwrap_or(UNNAMED)).map_or(&[], Vec::as_slice)
    }

    /// The report that says why `task` is not finished: a stuck implementer's or a failed review's.
    pub(crate) fn unfinished(&self, task: &str) -> Option<&AgentVerdict> {
        let track = self.tracks.get(task)?;
        track.stuck.as_deref().or(track.failed.as_deref())
    }

    fn reported(&mut self, report: AgentVerdict) {
        let report = Rc::new(report);
        let task = report.task.as_deref().unwrap_or(UNNAMED);
        match report.duty {
            _ if report.unfinished => self.taken_over(),
            Some(Duty::Implement) => {
                // A retry or a fix need not repeat the line of the task that waits for it.
                if task == UNNAMED {
                    let mut named = self.open.iter().filter(|key| *key != UNNAMED);
                    let is_awaited = named.any(|key| self.tracks[key].awaits_a_fix());
                    self.taken_over();
                    if is_awaited {
                        return;
                    }
                }
                let track = self.tracks.entry(task.into()).or_default();
                if track.implemented(&report) {
                    self.open.insert(task.into());
                }
                self.stuck.extend(track.stuck.is_some().then(|| task.into()));
            }
            Some(Duty::SpecReview | Duty::QualityReview | Duty::Review) => self.reviewed(&report),
            _ if report.edited => self.taken_over(),
            _ => {}
        }
    }

    fn reviewed(&mut self, review: &Rc<AgentVerdict>) {
        let task = review.task.as_deref().unwrap_or(UNNAMED);
        if review.spec.is_some_and(Outcome::passes) || review.quality.is_some() {
            self.denials.remove(task);
        }
        // Of several tasks, a review that names none could be for any: it may clear each of them
        // for the next stage, and can hold or close none.
        let ambiguous = task == UNNAMED && self.open.len() > 1;
        let implemented = self.tracks.get(task).is_some_and(|track| track.implemented);
        let keys: Vec<String> = match task {
            UNNAMED if !self.open.is_empty() => self.open.iter().cloned().collect(),
            UNNAMED => vec![UNNAMED.into()],
            _ if !implemented && self.open.contains(UNNAMED) => {
                vec![task.into(), UNNAMED.into()]
            }
            _ => vec![task.into()],
        };
        for key in keys {
            let track = self.tracks.entry(key.clone()).or_default();
            track.reviewed(review, key == UNNAMED, ambiguous && key != UNNAMED);
            if track.is_settled() {
                self.open.remove(&key);
            }
        }
    }

    /// Someone else has edited, so no implementer's block need still stand.
    fn taken_over(&mut self) {
        for key in self.stuck.drain(..) {
            if let Some(track) = self.tracks.get_mut(&key)
                && let Some(stuck) = track.stuck.take()
                && stuck.edited
            {
                track.worked(&stuck);
            }
        }
    }
}

impl Track {
    /// Takes in an implementer's report, and says whether it leaves anything to do.
    fn implemented(&mut self, implementer: &Rc<AgentVerdict>) -> bool {
        let is_first = !std::mem::replace(&mut self.implemented, true);
        let was_stuck = self.stuck.take().is_some();
        if implementer.outcome.is_some_and(|outcome| !outcome.passes()) {
            self.stuck = Some(implementer.clone());
        } else if implementer.edited || is_first || was_stuck {
            self.worked(implementer);
        } else {
            return false;
        }
        true
    }

    fn worked(&mut self, implementer: &Rc<AgentVerdict>) {
        let named = implementer.task.is_some();
        let fixes_quality = self
            .quality
            .is_some_and(|verdict| named || verdict != Outcome::Pass || implementer.follows_review);
        if fixes_quality && self.spec_failed.is_none() {
            (self.unsettled, self.cleared) = (self.unsettled.max(1), self.cleared.max(1));
        } else {
            self.pending = Some(implementer.clone());
            self.unjudged += 1;
            self.unsettled += 1;
            self.cleared = if named { 0 } else { self.cleared };
        }
    }

    fn reviewed(&mut self, review: &Rc<AgentVerdict>, shared: bool, maybe_another: bool) {
        match review.spec {
            Some(verdict) if verdict.passes() => {
                (self.pending, self.spec_failed) = (None, None);
                // A pass cannot be saved up for work that is yet to come.
                self.cleared = if shared { self.unsettled.min(self.cleared + 1) } else { 1 };
            }
            Some(_) if !maybe_another => {
                self.spec_failed = Some(review.clone());
                // With no other work waiting, it overturns an earlier pass of the same work.
                if !shared || self.unjudged == 0 {
                    self.cleared = self.cleared.saturating_sub(1);
                }
            }
            _ => {}
        }
        self.unjudged = self.unjudged.saturating_sub(usize::from(review.spec.is_some()));
        if maybe_another {
            return;
        }
        if let Some(verdict) = review.quality {
            if self.cleared == 0 && review.spec.is_none() {
                // It ran regardless, so the lead has settled the matter of the spec.
                (self.pending, self.spec_failed) = (None, None);
            }
            self.quality = Some(verdict);
            if verdict == Outcome::Pass {
                self.cleared = self.cleared.saturating_sub(1);
                self.unsettled = self.unsettled.saturating_sub(1);
            }
        }
        let verdicts = [review.spec, review.quality];
        if verdicts.iter().any(Option::is_some) {
            self.failed = verdicts.contains(&Some(Outcome::Fail)).then(|| review.clone());
        }
    }

    fn awaits_a_fix(&self) -> bool {
        self.stuck.is_some() || self.failed.is_some() || self.quality == Some(Outcome::Concerns)
    }

    fn is_settled(&self) -> bool {
        self.quality == Some(Outcome::Pass)
            && self.cleared == 0
            && [&self.stuck, &self.pending, &self.spec_failed].iter().all(|it| it.is_none())
    }

    fn hold(&self, stage: Stage, shared: bool, second_look: bool) -> Option<Hold<'_>> {
        let other_work = self.cleared > 0 || (self.pending.is_some() && self.spec_failed.is_none());
        if let Some(stuck) = self.stuck.as_deref().filter(|_| !(shared && other_work)) {
            return Some(Hold::Stuck(stuck));
        }
        if stage == Stage::Spec || self.cleared > 0 || !self.implemented {
            return None;
        }
        match (&self.spec_failed, &self.pending) {
            (Some(review), _) => Some(Hold::SpecFailed(review)),
            _ if second_look && self.quality.is_some() => None,
            (None, pending) => pending.as_deref().map(Hold::NoSpecReview),
        }
    }
}

#[cfg(test)]
mod tests;
