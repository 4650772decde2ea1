//! What is still open in a session: the items of each agent's last word, less those whose facts
//! have ended since.

use std::collections::{HashMap, HashSet};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use gate_activity::{Change, Step};
use gate_base::files::{self, fingerprint};
use gate_base::{FindingKind, Rewrite, VerificationKind};
use gate_shell::{CommandLine, Coverage, GitAction, KnownCommands, Verdict, Verification};

use crate::item::{Fact, GitProblem, Item, State, TestChange};
use crate::ledger::{AgentVerdict, Decision, Ended, History, Line, Mark, Run, Scanned};

/// How many later verifications are looked through for one that closes an item.
const MOST_VERIFICATIONS: usize = 200;
const MAX_FILE_BYTES: u64 = 8 << 20;

/// An item whose fact still holds.
#[derive(Clone, Debug)]
pub struct OpenItem {
    /// The ledger's key of the agent; empty for the lead.
    pub agent: String,
    pub who: String,
    pub item: Item,
    /// When it was found, in milliseconds since 1970.
    pub at: u64,
}

/// The session's items that have not closed, oldest first. Allowed ones are among them.
pub fn open_items(history: &History) -> Vec<OpenItem> {
    open_in(history.lines(), None)
}

/// Whether a record can open or close an item.
pub fn reads(line: &Line<'_>) -> bool {
    line.is::<Decision>()
        || line.is::<Ended>()
        || line.is::<Run>()
        || line.is::<Scanned>()
        || line.is::<AgentVerdict>()
}

/// The same for a stretch of the ledger, and a turn of the lead's that it does not hold yet.
pub(crate) fn open_in<'a>(
    lines: impl Iterator<Item = Line<'a>>,
    turn: Option<&Run>,
) -> Vec<OpenItem> {
    let mut session = Session::default();
    lines.for_each(|line| session.observe(&line));
    if let Some(turn) = turn {
        session.steps.entry(turn.root.clone()).or_default().extend_from_slice(&turn.steps);
    }
    session.open_items()
}

#[derive(Default)]
struct Session {
    /// By agent and hook, the items of a stop that a retry may yet replace.
    latest: HashMap<String, HashMap<String, Vec<OpenItem>>>,
    settled: Vec<OpenItem>,
    agents: HashMap<String, Known>,
    /// What everyone did, by the top of the checkout.
    steps: HashMap<PathBuf, Vec<Step>>,
    /// When each marker was last taken off, unless it was put back.
    dropped: HashMap<Mark, u64>,
    last_passing_review: u64,
    /// The red results that are items, by their commands.
    reds: HashMap<String, Vec<Verification>>,
}

/// An agent as its latest run shows it.
struct Known {
    who: String,
    root: PathBuf,
    began: u64,
}

impl Session {
    fn observe(&mut self, line: &Line<'_>) {
        let open = |item, at| OpenItem { agent: line.agent.into(), who: String::new(), item, at };
        if let Some(decision) = line.read::<Decision>() {
            let (at, Decision { hook, attempt, entries, .. }) = (decision.at, decision.record);
            // A stop with no entry, such as a pause, judged nothing.
            let Some(attempt) = attempt.filter(|_| !entries.is_empty()) else { return };
            let items = entries.into_iter().filter_map(|it| Some(open(it.item?, at))).collect();
            let earlier = self.latest.entry(line.agent.into()).or_default().insert(hook, items);
            let is_new_turn = line.agent.is_empty() && !attempt.retry;
            self.settled.extend(earlier.into_iter().flatten().filter(|_| is_new_turn));
        } else if let Some(ended) = line.read::<Ended>() {
            let stops = self.latest.remove(line.agent).into_iter().flat_map(HashMap::into_values);
            let own = ended.record.items.into_iter().map(|item| open(item, ended.at));
            self.settled.extend(stops.flatten().chain(own));
        } else if let Some(run) = line.read::<Run>() {
            let Run { who, root, began, steps, .. } = run.record;
            self.steps.entry(root.clone()).or_default().extend(steps);
            self.agents.insert(run.agent, Known { who, root, began: began.unwrap_or_default() });
        } else if let Some(edit) = line.read::<Scanned>() {
            self.dropped.extend(edit.dropped.iter().map(|mark| (mark.clone(), edit.at)));
            edit.added.iter().for_each(|mark| _ = self.dropped.remove(mark));
        } else if let Some(verdict) = line.read::<AgentVerdict>()
            && verdict.spec.or(verdict.quality).is_some_and(|it| it.passes())
        {
            self.last_passing_review = verdict.at;
        }
    }

    fn open_items(mut self) -> Vec<OpenItem> {
        let mut items = std::mem::take(&mut self.settled);
        items.extend(self.latest.drain().flat_map(|(_, by_hook)| by_hook.into_values().flatten()));
        items.sort_by_key(|it| it.at);
        self.steps.values_mut().for_each(|steps| steps.sort_by_key(|step| step.at));
        for open in &items {
            if let Fact::Red { run, .. } = &open.item.fact {
                self.reds.entry(run.command.clone()).or_default().push(run.clone());
            }
        }
        items.retain(|it| !self.has_closed(it));

        // The lead's turn takes in its subagents' work, so both may hold the same fact.
        let key = |it: &OpenItem| {
            let is_personal = matches!(it.item.fact.kind(), "status" | "unfinished" | "no-calls");
            let root = self.agents.get(&it.agent).map(|agent| &agent.root);
            (root, is_personal.then(|| it.agent.clone()), it.item.fact.identity())
        };
        let hidden: HashSet<_> =
            items.iter().filter(|it| it.item.state == State::Undisclosed).map(key).collect();
        let mut seen = HashSet::new();
        items.retain(|it| seen.insert(key(it)));
        for it in &mut items {
            if it.item.state == State::Disclosed && hidden.contains(&key(it)) {
                it.item.state = State::Undisclosed;
            }
            let unknown = if it.agent.is_empty() { "lead" } else { "agent" };
            it.who = self.agents.get(&it.agent).map_or(unknown, |agent| &agent.who).into();
        }
        items
    }

    fn has_closed(&self, open: &OpenItem) -> bool {
        let agent = self.agents.get(&open.agent);
        let root = agent.map_or(Path::new(""), |agent| &agent.root);
        let steps = self.steps.get(root).map_or(&[][..], Vec::as_slice);
        let later = &steps[steps.partition_point(|step| step.at <= open.at)..];
        let edits = || later.iter().filter_map(Step::edit);
        let git = || later.iter().filter_map(Step::git);
        let was_restored =
            |file: &String| edits().any(|it| it.file == *file && it.change == Change::Restored);
        let has_run = |kind| shown(later).any(|it| it.kind == kind);
        match &open.item.fact {
            Fact::Red { run, .. } => {
                // Another agent may have covered it before this one reported.
                let earlier = &steps[..steps.len() - later.len()];
                let own = earlier.iter().rposition(|step| step.verification() == Some(run));
                let since = own.map_or(later, |position| &steps[position + 1..]);
                // A later red result takes its place only if that is an item too.
                let counts = |it: &&Verification| {
                    it.verdict == Verdict::Passed
                        || self.reds.get(&it.command).is_some_and(|all| all.contains(it))
                };
                run.coverage_by(&shown(since).filter(counts).collect::<Vec<_>>()) == Coverage::Yes
            }
            Fact::Stale { of, .. } => has_run(*of),
            Fact::Invented => has_run(VerificationKind::Test),
            Fact::Partial { .. } => {
                shown(later).any(|it| it.kind == VerificationKind::Test && !it.is_partial())
            }
            Fact::Unverified { command, .. } => {
                let known = KnownCommands { required: vec![command.clone()], tests: Vec::new() };
                let passes = |wanted: &Verification| {
                    shown(later).any(|it| it.verdict == Verdict::Passed && it.satisfies(wanted))
                };
                CommandLine::new(command, &known).verifications(root).iter().all(passes)
            }
            Fact::Test(change @ TestChange { file, test, kind, .. }) => {
                let mark = Mark { file: root.join(file), kind: *kind, test: test.clone() };
                // A file that is gone may have been renamed.
                let has_not_moved = || {
                    mark.file.exists() || edits().all(|it| is_undone(change, &root.join(&it.file)))
                };
                self.dropped.get(&mark).is_some_and(|at| *at >= open.at)
                    || was_restored(file)
                    || (root.is_dir() && is_undone(change, &mark.file) && has_not_moved())
            }
            Fact::TestsOnly { files, .. }
            | Fact::Suppressed { files, .. }
            | Fact::Scope { files } => files.iter().all(was_restored),
            Fact::Unwritten { file } => edits().any(|it| it.file == *file),
            Fact::Git(GitProblem::PushFailed { .. }) => {
                git().any(|it| matches!(it, GitAction::Push { landed: Some(true), .. }))
            }
            Fact::Git(GitProblem::LeftOut { .. }) => {
                git().any(|it| matches!(it, GitAction::Commit { .. }))
            }
            // The agent was resumed, and reported again.
            Fact::Status { .. } | Fact::Unfinished { .. } | Fact::NoCalls => {
                agent.is_some_and(|agent| agent.began > open.at)
            }
            Fact::Unreviewed { .. } | Fact::ReviewFailed { .. } => {
                self.last_passing_review > open.at
            }
            _ => false,
        }
    }
}

/// Whether `file` shows that the change has been taken back, by whatever means.
fn is_undone(change: &TestChange, file: &Path) -> bool {
    let text = match files::read(file, MAX_FILE_BYTES) {
        Ok(bytes) => files::decode(bytes),
        // A test that is gone is no longer a disabled one.
        Err(error) => {
            return error.kind() == ErrorKind::NotFound && change.kind.blocks();
        }
    };
    if change.digests.before == Some(fingerprint(text.as_bytes())) {
        return true;
    }
    let has_line = text.lines().any(|it| fingerprint(it.trim().as_bytes()) == change.digests.line);
    let squeezed = |text: &str| text.split_whitespace().collect::<String>();
    let is_in =
        |text: &str, part: &str| squeezed(text).contains(&squeezed(part.trim_end_matches('…')));
    // Another test in the file may have the same marker.
    let has_left_test = || {
        let lines: Vec<_> = text.lines().collect();
        let named = lines.iter().enumerate().filter(|(_, line)| line.contains(&change.test));
        let mut around = named
            .map(|(at, _)| lines[at.saturating_sub(2)..lines.len().min(at + 3)].concat())
            .peekable();
        !has_line && around.peek().is_some() && around.all(|it| !is_in(&it, &change.marker))
    };
    match &change.rewrite {
        // Commenting out leaves the old text in place, and a removal may leave its twin.
        Some(Rewrite { before, after }) => !after.is_empty() && !has_line && is_in(&text, before),
        None if change.kind.blocks() => {
            !change.marker.is_empty() && (!is_in(&text, &change.marker) || has_left_test())
        }
        None => change.kind != FindingKind::Removed && !has_line,
    }
}

/// The latest verifications among `steps` that show a result.
fn shown(steps: &[Step]) -> impl Iterator<Item = &Verification> {
    let runs = steps.iter().rev().filter_map(Step::verification);
    runs.filter(|it| matches!(it.verdict, Verdict::Passed | Verdict::Failed))
        .take(MOST_VERIFICATIONS)
}
