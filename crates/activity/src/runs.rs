//! Keeps track of which test run is the last word on the code, as edits and runs follow each other.

use crate::facts::Scrutiny;
use crate::paths::{Changed, Kind};
use crate::{TestRun, Verdict};

/// A fingerprint of an edit, and of the edit that would take it back.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Reversible {
    pub forward: u64,
    pub backward: u64,
}

#[derive(Debug, Clone, Default)]
pub(crate) struct Runs {
    pub last: Option<TestRun>,
    /// The source files edited since then, possibly more than once.
    pub untested: Vec<String>,
    pub followed_by: Scrutiny,
    /// The green run of the code as it now stands.
    green: Option<TestRun>,
    /// The edits since a green run that could still be taken back, newest last, each with the
    /// green run of the code before it. Agents try a change, or break the code on purpose to see
    /// a test fail, and then undo that.
    undoable: Vec<(Reversible, Option<TestRun>)>,
}

impl Runs {
    /// Whether the next edit, by what it says, could leave or bring back a standing test run.
    pub fn text_matters(&self) -> bool {
        self.can_return_to_green() || (self.last.is_some() && self.untested.is_empty())
    }

    pub fn ran(&mut self, run: TestRun) {
        // A rerun that shows no verdict, with nothing changed, leaves a red run red.
        let stands = |last: &TestRun| {
            let same_code = !last.outdated && !last.doubtful && !last.before_resume;
            same_code && last.verdict == Verdict::Failed && run.verdict == Verdict::Hidden
        };
        if self.last.as_ref().is_some_and(stands) {
            return;
        }
        if run.verdict == Verdict::Passed {
            self.green = Some(run.clone());
        }
        self.last = Some(run);
        self.untested.clear();
        self.followed_by = Scrutiny::None;
    }

    /// Something ran that shows no test run, but may have held one.
    pub fn may_have_run(&mut self, scrutiny: Scrutiny, succeeded: bool) {
        self.followed_by = self.followed_by.max(scrutiny);
        if let Some(last) = &mut self.last {
            let may_have_mended = scrutiny == Scrutiny::Unknown && succeeded;
            last.doubtful |= may_have_mended || (last.outdated && scrutiny > Scrutiny::None);
        }
    }

    /// A file changed. Unless `needs_tests`, that only dates the last run.
    pub fn changed(&mut self, file: &Changed, needs_tests: bool, edit: Option<Reversible>) {
        if file.kind == Kind::Prose {
            return;
        }
        if let Some(last) = &mut self.last {
            last.outdated = true;
        }
        if needs_tests && file.kind == Kind::Source {
            if self.untested.last() != Some(&file.name) {
                self.untested.push(file.name.clone());
            }
            self.followed_by = Scrutiny::None;
        }
        let Some(edit) = edit.filter(|_| self.can_return_to_green()) else {
            (self.green, self.undoable) = (None, Vec::new());
            return;
        };
        let green = self.green.take();
        match self.undoable.pop_if(|(last, _)| last.backward == edit.forward) {
            Some((_, Some(earlier))) => self.ran(earlier),
            Some((_, None)) => {}
            None => self.undoable.push((edit, green)),
        }
    }

    /// A file was deleted or put back. That may only tidy up after a script, so it never blocks.
    pub fn disturbed(&mut self, file: &Changed) {
        if file.kind == Kind::Source && self.untested.is_empty() {
            self.untested.push(file.name.clone());
            self.followed_by = Scrutiny::Incidental;
        }
    }

    fn can_return_to_green(&self) -> bool {
        self.green.is_some() || !self.undoable.is_empty()
    }

    /// Files were deleted, copied over or checked out, perhaps to end an experiment.
    pub fn may_have_restored(&mut self) {
        if let Some(last) = &mut self.last {
            (last.outdated, last.doubtful) = (true, true);
        }
    }

    /// The last run's result has turned up after all, in a log or a notification.
    pub fn learnt(&mut self, verdict: Verdict, passed: Option<u64>, failed: Option<u64>) {
        if let Some(last) = &mut self.last {
            (last.verdict, last.passed, last.failed) = (verdict, passed, failed);
            last.doubtful = true;
        }
    }

    /// Evidence is per run: only the last test run carries over, and as a note at most.
    pub fn resumed(&mut self) {
        let last = self.last.take().map(|run| TestRun { before_resume: true, ..run });
        *self = Self { last, ..Self::default() };
    }
}
