//! Says who wrote a new finding. Only a call of the agent's own can make it the agent's.

use std::collections::{HashMap, HashSet};
use std::path::Path;
use std::time::Instant;

use crate::ledger::Stamped;
use gate_scanner::Kind;
use gate_scanner::change::Content;

use crate::blame::records::{Edited, Mark};
use crate::blame::survey::{Candidate, Survey};
use crate::blame::words::Words;
use gate_prose::disabling::mentions;

/// Whose a finding is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Author {
    /// This agent's, in this run.
    Agent,
    /// This agent's, before it was resumed.
    EarlierRun,
    /// The lead's or a sibling's, or there before the agent began.
    Other,
    Unknown,
}

/// Where the ledger says that a mark came from.
#[derive(Clone, Copy)]
enum Origin<'a> {
    Own(&'a Edited),
    Other,
}

/// All that shows who wrote what: the ledger first, and then the words of the agent's calls.
pub struct Witness<'a> {
    survey: &'a Survey<'a>,
    words: Words<'a>,
    run: usize,
    origins: Origins<'a>,
    /// What was new at this agent's reports, with the first run in which it was.
    reported: HashMap<&'a Mark, usize>,
}

impl<'a> Witness<'a> {
    /// `others` are the edits of the lead and of other agents, and `run` counts the resumes.
    pub fn new(
        survey: &'a Survey<'a>,
        candidates: &'a [Candidate],
        others: &'a [Stamped<Edited>],
        run: usize,
    ) -> Self {
        let reports = survey.past.reports.iter().rev();
        Self {
            survey,
            words: Words::new(survey, candidates),
            run,
            origins: Origins::new(survey, candidates, others),
            reported: reports.flat_map(|it| it.marks.iter().map(|mark| (mark, it.run))).collect(),
        }
    }

    pub fn author(&self, candidate: &Candidate) -> Author {
        let mark = &candidate.mark;
        if Instant::now() > self.survey.deadline {
            return Author::Unknown;
        }
        if candidate.finding.kind == Kind::Removed {
            return self.remover(candidate);
        }
        let run = match self.origins.of(mark) {
            Some(Origin::Other) => return Author::Other,
            Some(Origin::Own(edit)) => {
                let deed = self.survey.deeds.iter().rfind(|deed| deed.is_recorded_as(edit));
                Some(deed.map_or(self.run, |deed| deed.run))
            }
            None => self.words.last_writer(candidate).map(|deed| deed.run),
        };
        match run.map(|run| run.min(*self.reported.get(mark).unwrap_or(&run))) {
            Some(run) if run == self.run => Author::Agent,
            Some(_) => Author::EarlierRun,
            None if candidate.unsure && !self.reported.contains_key(mark) => Author::Other,
            None => Author::Unknown,
        }
    }

    /// Whether the agent put a waiver comment into `file`.
    pub fn waived(&self, file: &Path) -> bool {
        let mut waiving = self.survey.past.edits.iter().filter(|edit| edit.waives);
        waiving.any(|edit| edit.file == file || !edit.file.exists()) || self.words.waive(file)
    }

    /// A removal leaves no marker, so having changed the file is all that can be shown.
    fn remover(&self, Candidate { mark, unsure, .. }: &Candidate) -> Author {
        let Survey { past, deeds, .. } = self.survey;
        // Once the images are gone, what was removed before the agent began looks new.
        let may_be_old = *unsure || !(past.releases.is_empty() || self.reported.contains_key(mark));
        if past.edits.iter().any(|edit| edit.file == mark.file)
            || deeds.iter().any(|deed| deed.names(&mark.file))
        {
            Author::Agent
        } else if may_be_old {
            Author::Other
        } else {
            Author::Unknown
        }
    }
}

/// The recorded origin of each mark, found again after its file was moved or its test renamed.
#[derive(Default)]
struct Origins<'a> {
    exact: HashMap<&'a Mark, Origin<'a>>,
    /// By kind and test, where the file is gone.
    moved: HashMap<(&'a str, &'a str), Origin<'a>>,
    /// By file and kind, where the test's name is gone from the file.
    renamed: HashMap<(&'a Path, &'a str), Origin<'a>>,
}

impl<'a> Origins<'a> {
    fn new(
        Survey { past, .. }: &'a Survey<'a>,
        candidates: &[Candidate],
        others: &'a [Stamped<Edited>],
    ) -> Self {
        // A mark from before the baseline that is surely new was taken off and written again.
        let start = past.baseline.as_ref().map_or(0, |baseline| baseline.order);
        let unsure: HashSet<_> =
            candidates.iter().filter(|it| it.unsure).map(|it| &it.mark.file).collect();
        let others = others.iter().filter(|it| it.order >= start || unsure.contains(&it.file));
        let own = past.edits.iter().map(|edit| (edit, Origin::Own(edit)));
        let mut edits: Vec<_> = own.chain(others.map(|it| (it, Origin::Other))).collect();
        edits.sort_by_key(|(edit, _)| edit.order);
        let mut exact = HashMap::new();
        for (edit, origin) in edits {
            edit.dropped.iter().for_each(|mark| _ = exact.remove(mark));
            exact.extend(edit.added.iter().map(|mark| (mark, origin)));
        }
        let balance = Edited::balance(past.edits.iter().map(|edit| &edit.record));
        exact.retain(|mark, origin| {
            matches!(origin, Origin::Other) || balance[&mark.anywhere()] > 0
        });
        for mark in past.releases.iter().flat_map(|release| &release.marks) {
            exact.entry(mark).or_insert(Origin::Other);
        }

        let (mut origins, mut contents) = (Self::default(), HashMap::new());
        for (&mark, &origin) in &exact {
            let slot = match contents.entry(&mark.file).or_insert_with(|| Content::read(&mark.file))
            {
                Content::Absent => origins.moved.entry(mark.anywhere()).or_insert(origin),
                Content::Text(text) if !mentions(text, &mark.test) => {
                    origins.renamed.entry((&mark.file, &mark.kind)).or_insert(origin)
                }
                _ => continue,
            };
            // Where it could be either's, it is not this agent's.
            if let Origin::Other = origin {
                *slot = origin;
            }
        }
        Self { exact, ..origins }
    }

    fn of(&self, mark: &Mark) -> Option<Origin<'a>> {
        let moved = || self.moved.get(&mark.anywhere()).copied();
        let renamed = || self.renamed.get(&(&*mark.file, &*mark.kind)).copied();
        self.exact.get(mark).copied().or_else(moved).or_else(renamed)
    }
}
