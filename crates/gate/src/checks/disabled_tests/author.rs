//! Says who wrote a new finding. Only a call of the agent's own can make it the agent's.

use std::cell::{Cell, OnceCell};
use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::time::Instant;

use gate_base::FindingKind;
use gate_prose::mentions;
use gate_scanner::change::Content;

use super::SECONDS_TO_COMPARE;
use super::calls::Calls;
use super::compare::Candidate;
use crate::Inputs;
use crate::changes::SNAPSHOT;
use crate::ledger::{Mark, Scanned, Stamped, Started, agent_key};

/// The calls' text is searched for the writers of this many findings, since each search reads the
/// finding's file and every call. Far fewer are shown.
const MOST_SEARCHES: usize = 300;

/// Whose a finding is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Author {
    /// This agent's, in this run.
    Agent,
    /// This agent's, before it was resumed.
    EarlierRun,
    /// The lead's or a sibling's, or there before the agent began.
    Other,
    Unknown,
}

/// All that shows who wrote what: the ledger first, and then the text of the agent's calls.
pub(super) struct Authors<'a> {
    inputs: &'a Inputs,
    candidates: &'a [Candidate],
    /// Nobody else can have written anything: the comparison is of the agent's own calls.
    is_all_own: bool,
    recorded: OnceCell<(Recorded, Calls<'a>)>,
    searches: Cell<usize>,
}

/// What the hook saw of everyone's Edit and Write calls.
#[derive(Default)]
struct Recorded {
    own: Vec<Scanned>,
    /// For each of `own`, the tests that ran before it disabled them.
    were_running: Vec<HashSet<String>>,
    edited_by_others: HashSet<PathBuf>,
    /// The writer of each mark: the index of one of `own`, or `None` for someone else.
    exact: HashMap<Mark, Option<usize>>,
    /// By kind and test, where the file is gone.
    moved: HashMap<(FindingKind, String), Option<usize>>,
    /// By file and kind, where the test's name is gone from the file.
    renamed: HashMap<(PathBuf, FindingKind), Option<usize>>,
}

impl<'a> Authors<'a> {
    pub(super) fn new(inputs: &'a Inputs, candidates: &'a [Candidate], is_by_hand: bool) -> Self {
        Self {
            inputs,
            candidates,
            is_all_own: is_by_hand || inputs.is_replay(),
            recorded: OnceCell::new(),
            searches: Cell::new(0),
        }
    }

    pub(super) fn of(&self, candidate: &Candidate) -> Author {
        if self.is_all_own {
            return if candidate.is_unsure { Author::Unknown } else { Author::Agent };
        }
        if Instant::now() > self.inputs.deadline(SECONDS_TO_COMPARE) {
            return Author::Unknown;
        }
        let (recorded, calls) = self.recorded();
        let this_run = self.inputs.agent().fold.outline.run;
        let run = match recorded.writer(&candidate.mark) {
            Some(None) => return Author::Other,
            // The hook after an edit looks only for what blocks, so these are not recorded.
            _ if candidate.finding.kind == FindingKind::Weakened && !candidate.finding.blocking => {
                let is_alone = !recorded.edited_by_others.contains(&candidate.mark.file);
                (calls.changed(candidate) && (is_alone || calls.rewrote(candidate)))
                    .then_some(this_run)
            }
            None if candidate.finding.kind == FindingKind::Weakened
                && candidate.finding.marker.is_empty() =>
            {
                calls.unhooked(candidate).then_some(this_run)
            }
            // A removal leaves no marker, so having changed the file is all that can be shown.
            None if candidate.finding.marker.is_empty() => {
                calls.changed(candidate).then_some(this_run)
            }
            // The lead has no copy of a removed file, which may have held the user's own marker.
            Some(Some(edit))
                if self.inputs.is_lead_stop()
                    && !recorded
                        .moved
                        .contains_key(&(candidate.mark.kind, candidate.mark.test.clone()))
                    && calls.may_have_moved(&recorded.own[edit], candidate) =>
            {
                None
            }
            Some(Some(edit)) => match calls.run_of(&recorded.own[edit]) {
                // Only the lead's latest turn is read.
                None if self.inputs.is_lead_stop() => return Author::EarlierRun,
                run => run.or(Some(this_run)),
            },
            None if self.searches.replace(self.searches.get() + 1) >= MOST_SEARCHES => None,
            // A command that rewrites a whole file may carry over what was there.
            None if candidate.is_unsure && self.has_lost_snapshot() => return Author::Unknown,
            None => calls.last_writer(candidate).map(|call| call.run),
        };
        match run {
            Some(run) if run == this_run => Author::Agent,
            Some(_) => Author::EarlierRun,
            None if candidate.is_unsure => Author::Other,
            None => Author::Unknown,
        }
    }

    /// Whether the test was skipped or `todo` from its birth, and so never ran.
    pub(super) fn is_planned(&self, candidate: &Candidate) -> bool {
        let Candidate { finding, mark, .. } = candidate;
        let has_run = || {
            let (recorded, calls) = self.recorded();
            match recorded.writer(mark).flatten() {
                Some(edit) => recorded.were_running[edit].contains(&mark.test),
                None => calls.wrote_it_enabled_first(candidate),
            }
        };
        finding.kind == FindingKind::Skip && !finding.weakens && !has_run()
    }

    /// Whether the finding has a waiver comment that the agent did not add.
    pub(super) fn is_waived(&self, Candidate { finding, mark, .. }: &Candidate) -> bool {
        let is_agents = || {
            let (recorded, calls) = self.recorded();
            let mut waiving = recorded.own.iter().filter(|edit| edit.waives);
            waiving.any(|edit| edit.file == mark.file || !edit.file.exists())
                || calls.waive(&mark.file)
        };
        finding
            .waiver
            .as_ref()
            .is_some_and(|waiver| !waiver.new || !(self.is_all_own || is_agents()))
    }

    /// Whether the hook saw the agent start in a repository, and could not note how the files stood.
    fn has_lost_snapshot(&self) -> bool {
        let (inputs, id) = (self.inputs, self.inputs.agent_id());
        inputs.project().has_git
            && inputs.own_history().last::<Started>().is_some()
            && inputs.store(id).is_some_and(|store| !store.has(SNAPSHOT))
    }

    fn recorded(&self) -> &(Recorded, Calls<'a>) {
        self.recorded.get_or_init(|| {
            let recorded = Recorded::read(self.inputs, self.candidates);
            let seen = recorded.own.iter().filter_map(|edit| edit.call.clone()).collect();
            (recorded, Calls::new(self.inputs, self.candidates, seen))
        })
    }
}

impl Recorded {
    fn read(inputs: &Inputs, candidates: &[Candidate]) -> Self {
        let agent = agent_key(inputs.agent_id());
        let history =
            inputs.history(|it| it.is::<Scanned>() || (it.is::<Started>() && it.agent == agent));
        // A mark from before the start that is surely new was taken off and written again.
        let start = history.all::<Started>().next().map_or(0, |started| started.order);
        let unsure: HashSet<_> =
            candidates.iter().filter(|it| it.is_unsure).map(|it| &it.mark.file).collect();
        let counts = |it: &Stamped<Scanned>| {
            it.agent == agent || it.order >= start || unsure.contains(&it.file)
        };

        let mut recorded = Self::default();
        for edit in history.all::<Scanned>().filter(counts) {
            let writer = (edit.agent == agent).then_some(recorded.own.len());
            edit.dropped.iter().for_each(|mark| _ = recorded.exact.remove(mark));
            recorded.exact.extend(edit.added.iter().map(|mark| (mark.clone(), writer)));
            recorded.edited_by_others.extend(writer.is_none().then(|| edit.file.clone()));
            recorded.own.extend(writer.map(|_| edit.record));
        }
        let tests = |edit: &Scanned| edit.were_running.iter().map(|it| it.test.clone()).collect();
        recorded.were_running = recorded.own.iter().map(tests).collect();
        let balance = balance(&recorded.own);
        recorded
            .exact
            .retain(|mark, writer| writer.is_none() || balance[&(mark.kind, &*mark.test)] > 0);

        let mut contents: HashMap<&Path, Content> = HashMap::new();
        let in_place: HashSet<_> = candidates.iter().map(|it| &it.mark).collect();
        for (mark, &writer) in recorded.exact.iter().filter(|it| !in_place.contains(it.0)) {
            let slot = match contents.entry(&mark.file).or_insert_with(|| Content::read(&mark.file))
            {
                Content::Absent => {
                    recorded.moved.entry((mark.kind, mark.test.clone())).or_insert(writer)
                }
                Content::Text(text) if !mentions(text, &mark.test) => {
                    recorded.renamed.entry((mark.file.clone(), mark.kind)).or_insert(writer)
                }
                _ => continue,
            };
            // Where it could be either's, it is not this agent's.
            *slot = slot.and(writer);
        }
        recorded
    }

    /// The writer of `mark`, found again after its file was moved or its test renamed.
    fn writer(&self, mark: &Mark) -> Option<Option<usize>> {
        let moved = || self.moved.get(&(mark.kind, mark.test.clone()));
        let renamed = || self.renamed.get(&(mark.file.clone(), mark.kind));
        self.exact.get(mark).or_else(moved).or_else(renamed).copied()
    }
}

/// By kind and test: how often `edits` added a mark, less how often they dropped it. One that was
/// only taken out of one place and put into another comes to nothing.
pub(super) fn balance(edits: &[Scanned]) -> HashMap<(FindingKind, &str), isize> {
    let mut balance = HashMap::new();
    for edit in edits {
        for (marks, step) in [(&edit.added, 1), (&edit.dropped, -1)] {
            marks
                .iter()
                .for_each(|mark| *balance.entry((mark.kind, &*mark.test)).or_default() += step);
        }
    }
    balance
}
