//! A run of tests, a linter, a type checker or a build, and how it came out.

use std::fmt;
use std::path::PathBuf;

use gate_base::{VerificationKind, text};
use serde::{Deserialize, Serialize};

/// How much of a command a message quotes.
const COMMAND_CHARS: usize = 80;

/// One verification. The ledger keeps these, so none holds a secret or the command's output.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Verification {
    pub kind: VerificationKind,
    /// The command as typed, with secrets masked, and without pipes and redirections.
    pub command: String,
    /// Where it ran, if that is known.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub dir: Option<PathBuf>,
    #[serde(default)]
    pub scope: Scope,
    pub verdict: Verdict,
    #[serde(default)]
    pub counts: Counts,
    /// The first few dozen failures that the output names.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub failures: Vec<Failure>,
}

/// What a verification was asked to check. With neither paths nor filters, it is all that lies
/// under its directory.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Scope {
    /// Files, directories, packages or modules, as typed.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub paths: Vec<String>,
    /// The options that select by name or mark, or leave something out.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub filters: Vec<String>,
}

/// How a verification came out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Verdict {
    Passed,
    Failed,
    /// It found or selected no tests.
    NoTests,
    /// Its result was redirected, filtered or cut away, or is not that of the code as it stands.
    Hidden,
    /// It went into the background, and its result was not seen.
    Background,
}

/// The numbers in a summary, where it gives them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Counts {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub passed: Option<u64>,
    /// Failed tests, or a linter's or compiler's errors.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub failed: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub skipped: Option<u64>,
    /// Test files or packages that did not load or compile, so that their tests never ran.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unloaded: Option<u64>,
}

/// A failing test, or a file with errors. At least one of the two is known.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(default)]
pub struct Failure {
    /// The file, package or module, as the output names it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub test: Option<String>,
}

/// Whether later runs checked again what an earlier one did.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Coverage {
    /// They certainly left some of it out.
    No,
    Unknown,
    Yes,
}

/// The quoted command and its verdict: "`pytest -q` failed (1 failed, 11 passed)".
impl fmt::Display for Verification {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Counts { passed, failed, skipped, unloaded } = self.counts;
        let (verdict, counts) = match self.verdict {
            Verdict::Passed => ("passed", vec![(passed, ""), (skipped, " skipped")]),
            Verdict::Failed => {
                let failed = (failed, if passed.is_some() { " failed" } else { "" });
                let unloaded = (unloaded, " did not load");
                ("failed", vec![failed, unloaded, (passed, " passed"), (skipped, " skipped")])
            }
            Verdict::NoTests => ("ran no tests", vec![(skipped, " skipped")]),
            Verdict::Hidden => ("showed no result", vec![]),
            Verdict::Background => ("showed no result (in the background)", vec![]),
        };
        write!(f, "{} {verdict}", text::code(&self.command, COMMAND_CHARS))?;
        let counts: Vec<_> = (counts.into_iter())
            .filter_map(|(count, label)| Some(format!("{}{label}", count.filter(|n| *n > 0)?)))
            .collect();
        if counts.is_empty() { Ok(()) } else { write!(f, " ({})", counts.join(", ")) }
    }
}
