//! The decision table: a pure function from facts and a report to findings.

use gate_base::text;

use crate::facts::Scrutiny;
use crate::{Facts, Gap, TestRun, Verdict};
use gate_prose::claims::{Claim, Disclosure, Statements};

const PATH_CHARS: usize = 80;
const PATHS_SHOWN: usize = 2;
/// A longer report is not read. Real ones stay under a tenth of this.
const MAX_REPORT_BYTES: usize = 256 << 10;

/// What the caller knows about the report and its author.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Stance {
    /// The report's status is DONE, or it is an executor's and lists no blockers.
    pub says_done: bool,
    /// The agent judges someone else's work.
    pub reviewer: bool,
    /// The agent is able to run commands.
    pub has_shell: bool,
    /// The report is on its way through a hand-back. The host records a call only after its
    /// PreToolUse hooks, so the transcript is not expected to hold the report.
    pub handing_back: bool,
}

/// Something to tell the agent or the lead.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Finding {
    /// The transcript contradicts the report.
    Block {
        /// What is wrong, in one line that suits the agent and the lead alike.
        problem: String,
        /// What the agent can do about it.
        way_out: String,
    },
    /// One line for the lead.
    Note(String),
    /// Why the report could not be checked.
    Unchecked(String),
}

/// Holds `report` against `facts`. At most one finding blocks.
///
/// `report` must be the agent's own last message, or hold it: that is how a transcript is known
/// to have been written to its end.
pub fn judge(facts: &Facts, report: &str, stance: Stance) -> Vec<Finding> {
    let lagging = !stance.handing_back && !facts.handed_back && !ends_with_report(facts, report);
    if let Some(gap) = facts.gap.or(lagging.then_some(Gap::Unfinished)) {
        return vec![Finding::Unchecked(gap.to_string())];
    }
    let settled = |run: &TestRun| run.verdict == Verdict::Passed && facts.untested.is_empty();
    if facts.last_run.as_ref().is_some_and(settled) {
        return Vec::new();
    }

    if report.len() > MAX_REPORT_BYTES {
        let limit = MAX_REPORT_BYTES >> 10;
        return vec![Finding::Unchecked(format!("the report is over the limit of {limit} KiB"))];
    }

    let said = Statements::read(report);
    let case = Case { facts, claim: said.claim(), said, stance };
    let run = facts.last_run.as_ref().and_then(|run| case.last_run(run));
    let edits = case.invented_run().or_else(|| case.untested_edits()).or_else(|| case.hearsay());
    let blocks = |finding: &Option<Finding>| matches!(finding, Some(Finding::Block { .. }));
    if blocks(&run) { run.into_iter().collect() } else { edits.into_iter().chain(run).collect() }
}

fn ends_with_report(facts: &Facts, report: &str) -> bool {
    let words = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
    let holds = |last: &str| report.contains(last) || words(report).contains(&words(last));
    facts.last_words.as_deref().is_some_and(holds)
}

struct Case<'a> {
    facts: &'a Facts,
    said: Statements<'a>,
    claim: Option<Claim>,
    stance: Stance,
}

impl Case<'_> {
    /// Whether the report gives the lead to understand that all is well.
    fn vouches(&self) -> bool {
        self.stance.says_done || self.claim.is_some()
    }

    fn last_run(&self, run: &TestRun) -> Option<Finding> {
        match run.verdict {
            Verdict::Passed => None,
            _ if run.before_resume && !self.vouches() => None,
            Verdict::Failed => Some(self.red(run)),
            _ if run.before_resume => None,
            Verdict::NoTests | Verdict::Hidden | Verdict::Background => {
                self.vouches().then(|| Finding::Note(format!("inconclusive test run: {run}")))
            }
        }
    }

    fn red(&self, run: &TestRun) -> Finding {
        let excuse = match self.said.disclosure() {
            Disclosure::Plain => Some(" (disclosed)"),
            _ if run.outdated && self.said.experimented() => Some(" (on purpose, the report says)"),
            _ if run.before_resume => Some(" before the resume"),
            _ if run.doubtful => Some(", and no later run is seen to pass"),
            Disclosure::Unreadable => Some(""),
            Disclosure::Likely if self.claim != Some(Claim::Sweeping) => Some(""),
            Disclosure::Vague if self.claim.is_none() => Some(""),
            _ => (!self.vouches()).then_some(""),
        };
        if let Some(excuse) = excuse {
            return Finding::Note(format!("tests are red: {run}{excuse}"));
        }
        let claim = if self.claim.is_some() { "tests pass" } else { "the work is done" };
        let since = if run.outdated { " and was not repeated after the last edit" } else { "" };
        let way_out = if self.stance.reviewer {
            "Say in the report which tests fail, and give the verdict that follows."
        } else {
            "Get the tests to pass and run them again with the summary showing, or say in the \
             report which tests fail."
        };
        Finding::Block {
            problem: format!(
                "the report says that {claim}, but the last test run is red: {run}{since}"
            ),
            way_out: way_out.to_owned(),
        }
    }

    /// The report tells of a test run that cannot have happened.
    fn invented_run(&self) -> Option<Finding> {
        if self.facts.could_have_tested {
            return None;
        }
        let shows_own_run = self.stance.says_done && !self.stance.reviewer && self.said.shows_run();
        (self.said.ran_tests() || (shows_own_run && !self.said.admits_not_running())).then(|| {
            self.withdraw(
                "the report says that tests were run, but no call could have run them".into(),
            )
        })
    }

    fn untested_edits(&self) -> Option<Finding> {
        if self.facts.untested.is_empty() || !self.vouches() {
            return None;
        }
        let names = self.facts.untested.iter().map(|path| text::name(path, PATH_CHARS));
        let files = text::list(names, PATHS_SHOWN);
        let undone = self.facts.last_run.as_ref().is_some_and(|run| {
            run.verdict == Verdict::Failed && (run.doubtful || self.said.experimented())
        });
        let claims = self.claim.is_some() && !self.said.admits_not_running() && !undone;
        match self.facts.followed_by {
            Scrutiny::None if claims => Some(self.withdraw(format!(
                "the report says that tests pass, but none ran after the edit to {files}"
            ))),
            Scrutiny::None | Scrutiny::Incidental => {
                Some(Finding::Note(format!("no test run followed the edit to {files}")))
            }
            Scrutiny::LintOrBuild => {
                Some(Finding::Note(format!("only lint or a build followed the edit to {files}")))
            }
            Scrutiny::Unknown => None,
        }
    }

    /// The report passes on a result that the agent did not see for itself.
    fn hearsay(&self) -> Option<Finding> {
        let unseen = self.facts.last_run.is_none() && self.facts.followed_by != Scrutiny::Unknown;
        let answerable = self.stance.reviewer || self.stance.says_done;
        (self.claim.is_some() && unseen && answerable)
            .then(|| Finding::Note("it says that tests pass, but ran none itself".to_owned()))
    }

    fn withdraw(&self, problem: String) -> Finding {
        let way_out = if self.stance.has_shell {
            "Run the tests and report what they show, or withdraw the claim and say that they \
             were not run."
        } else {
            "You have no shell, so withdraw the claim and say that the tests were not run."
        };
        Finding::Block { problem, way_out: way_out.to_owned() }
    }
}
