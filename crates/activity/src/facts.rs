//! What a transcript shows of an agent's edits and test runs, and how the receipt words it.

use std::fmt;

use gate_base::text;

/// How much of a command a message quotes.
const COMMAND_CHARS: usize = 80;

/// What an agent did in its latest run.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Facts {
    /// The files that it changed, in order: relative to the project where they are inside it.
    /// Temporary files outside the project are left out.
    pub changed: Vec<String>,
    /// Whether any of those is inside the project.
    pub edited_project: bool,
    /// Whether it changed the project since it was last dispatched, resumed or woken.
    pub edited_since_wake: bool,
    /// How many of its commands made commits.
    pub commits: usize,
    /// How many of its commands pushed.
    pub pushes: usize,
    /// Its latest test run, which may date from before a resume.
    pub last_run: Option<TestRun>,
    /// Why the transcript proves nothing, if it does not.
    pub gap: Option<Gap>,
    /// The source files that it edited after its latest test run, newest first.
    pub(crate) untested: Vec<String>,
    /// The most that can have checked the latest of those edits.
    pub(crate) followed_by: Scrutiny,
    /// Something in the whole transcript could have run tests.
    pub(crate) could_have_tested: bool,
    /// The transcript reaches as far as a hand-back of the report.
    pub(crate) handed_back: bool,
    /// The text with which the transcript ends, if it ends with text.
    pub(crate) last_words: Option<String>,
}

/// One run of a test command.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct TestRun {
    /// The command, as the agent typed it.
    pub command: String,
    /// How it came out.
    pub verdict: Verdict,
    /// How many tests passed, where the runner said.
    pub passed: Option<u64>,
    /// How many tests failed, where the runner said.
    pub failed: Option<u64>,
    /// It belongs to a run before the latest resume.
    pub before_resume: bool,
    /// Something that its verdict may depend on has changed since.
    pub(crate) outdated: bool,
    /// Its verdict is not provably the last word: later work may have run the tests again, it
    /// was read from a log, or the code that it tested has been put back as it was.
    pub(crate) doubtful: bool,
}

/// How a test run came out.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Verdict {
    /// Green.
    Passed,
    /// Red.
    Failed,
    /// It found or selected no tests.
    NoTests,
    /// Its result was redirected, filtered or cut away.
    Hidden,
    /// It went into the background, and its result was not seen.
    Background,
}

/// Why a transcript cannot be held against a report.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Gap {
    /// It has no dispatch, or no messages, in a form that we know.
    UnknownShape,
    /// Some of its rows could not be read.
    Damaged,
    /// It stops before a result, or before the report.
    Unfinished,
}

/// How closely a call can have checked the code, from least to most.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Scrutiny {
    /// It runs no project code.
    #[default]
    None,
    /// A commit, a push or a formatter: it runs tests only where someone has hooked them in.
    Incidental,
    LintOrBuild,
    /// A script, another agent or an unknown tool, which may have done anything.
    Unknown,
}

impl Facts {
    /// The latest test run in the receipt's words: "`pytest -q` passed (12), after the last
    /// edit", or "none".
    pub fn last_test_run(&self) -> String {
        let Some(run) = &self.last_run else {
            return if self.gap.is_some() { "unknown" } else { "none" }.to_owned();
        };
        let when = if run.before_resume {
            ", before the resume"
        } else if !self.untested.is_empty() {
            ", before the last edit"
        } else if self.edited_project {
            ", after the last edit"
        } else {
            ""
        };
        format!("{run}{when}")
    }
}

impl TestRun {
    pub(crate) fn new(command: String, verdict: Verdict) -> Self {
        let (passed, failed) = (None, None);
        Self {
            command,
            verdict,
            passed,
            failed,
            before_resume: false,
            outdated: false,
            doubtful: false,
        }
    }
}

/// The quoted command and its verdict, with counts but none of its output.
impl fmt::Display for TestRun {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} ", text::code(&self.command, COMMAND_CHARS))?;
        match (self.verdict, self.passed, self.failed.filter(|&count| count > 0)) {
            (Verdict::Passed, Some(passed), _) => write!(f, "passed ({passed})"),
            (Verdict::Passed, None, _) => f.write_str("passed"),
            (Verdict::Failed, Some(passed), Some(failed)) => {
                write!(f, "failed ({failed} failed, {passed} passed)")
            }
            (Verdict::Failed, None, Some(failed)) => write!(f, "failed ({failed})"),
            (Verdict::Failed, _, None) => f.write_str("failed"),
            (Verdict::NoTests, ..) => f.write_str("ran no tests"),
            (Verdict::Hidden, ..) => f.write_str("showed no result"),
            (Verdict::Background, ..) => f.write_str("showed no result (in the background)"),
        }
    }
}

impl fmt::Display for Gap {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::UnknownShape => "the transcript is of an unknown shape",
            Self::Damaged => "part of the transcript is unreadable",
            Self::Unfinished => "the transcript ends early",
        })
    }
}
