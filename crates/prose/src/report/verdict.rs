//! Chooses among a report's candidates: which one counts, and for what subject.

use crate::Outcome;

use super::candidate::{Candidate, Weight};
use super::label::Subject;
use crate::vocabulary::{DONE, Status};

/// The candidate that counts for each subject, and for the report as a whole.
pub(crate) struct Verdicts<'a> {
    spec: Option<Candidate<'a>>,
    quality: Option<Candidate<'a>>,
    general: Option<Candidate<'a>>,
    /// The last verdict that has a subject only by standing in its section.
    by_section: Option<Candidate<'a>>,
}

impl<'a> Verdicts<'a> {
    pub fn new(candidates: &[Candidate<'a>]) -> Self {
        // Of equal maxima, `max_by_key` gives the last.
        let best = |wanted: &dyn Fn(&Candidate) -> bool| {
            candidates.iter().filter(|s| wanted(s)).max_by_key(|s| s.weight).copied()
        };
        let mut general = best(&|s| s.subject.is_none());
        // After a failing verdict, a reviewer's DONE says only that the review is over.
        if let Some(done) = general.filter(|s| s.status == Some(DONE)) {
            let verdict = best(&|s| s.subject.is_none() && !s.is(Status::is_progress));
            let overrules = |s: &Candidate| {
                s.is(Status::fails) && s.weight == Weight::Strong && s.round >= done.round
            };
            general = verdict.filter(|s| s.status != Some(DONE)).filter(overrules).or(general);
        }
        Self {
            spec: best(&|s| s.subject == Some(Subject::Spec)),
            quality: best(&|s| s.subject == Some(Subject::Quality)),
            general,
            by_section: best(&|s| s.inherited && s.weight > Weight::Weak),
        }
    }

    /// What the report says of `subject`, in so many words or by its overall verdict.
    pub fn on(&self, subject: Subject) -> Option<Candidate<'a>> {
        let (own, other) = match subject {
            Subject::Spec => (self.spec, self.quality),
            Subject::Quality => (self.quality, self.spec),
        };
        let (Some(own), Some(general)) = (own, self.general) else {
            return own.or(self.general).or(self.by_section);
        };
        // "Spec: ✅ ... Verdict: needs fixes" faults the code, not its match with the spec.
        let about_other = other.is_some_and(|other| other.is(Status::fails))
            || subject == Subject::Spec
                && own.weight > Weight::Weak
                && !general.is(Status::is_progress);
        let explained = general.is(Status::fails) && about_other && general.round <= own.round;
        if explained || general.weight == Weight::Weak {
            return Some(own);
        }
        Some(prevailing(own, general))
    }

    /// What the report says of `subject` by name.
    pub fn naming(&self, subject: Subject) -> Option<Candidate<'a>> {
        let own = if subject == Subject::Spec { self.spec } else { self.quality };
        own.and(self.on(subject))
    }

    /// What the report says as a whole: the worst of its current verdicts.
    pub fn overall(&self) -> Option<Candidate<'a>> {
        [self.spec, self.quality, self.general].into_iter().flatten().reduce(prevailing)
    }
}

/// Of two candidates, the one that is not weak, else the later round's, else the worse.
fn prevailing<'a>(first: Candidate<'a>, second: Candidate<'a>) -> Candidate<'a> {
    std::cmp::max_by_key(first, second, |s| (s.weight > Weight::Weak, s.round, s.outcome()))
}

impl<'a> Candidate<'a> {
    pub fn outcome(&self) -> Option<Outcome> {
        self.status?.outcome
    }

    fn is(&self, test: impl FnOnce(Status<'a>) -> bool) -> bool {
        self.status.is_some_and(test)
    }
}
