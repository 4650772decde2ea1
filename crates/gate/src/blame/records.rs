//! What this check leaves in the ledger for its later self. No record holds a file's content.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use crate::ledger::{History, Record, Stamped};
use gate_scanner::Finding;
use serde::{Deserialize, Serialize};

/// Tells a finding from others, wherever its line has moved.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Mark {
    pub file: PathBuf,
    pub kind: String,
    pub test: String,
}

impl Mark {
    pub fn new(file: &Path, finding: &Finding) -> Self {
        let (kind, test) = (finding.kind.as_str().to_owned(), finding.test.clone());
        Self { file: file.to_owned(), kind, test }
    }

    /// What stays the same when the test moves to another file.
    pub fn anywhere(&self) -> (&str, &str) {
        (&self.kind, &self.test)
    }
}

/// Where the agent began.
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Baseline {
    /// `None` outside git, or if git failed.
    pub root: Option<PathBuf>,
    pub head: Option<String>,
    /// Where git could not help: the directory whose files all have an image instead.
    pub copied: Option<PathBuf>,
    /// How many files for the scanner differed from `head`, or were in `copied`.
    pub dirty: usize,
}

/// One Edit or Write, by an agent or the lead.
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Edited {
    pub call: Option<String>,
    pub file: PathBuf,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub added: Vec<Mark>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub dropped: Vec<Mark>,
    /// It added a waiver comment.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub waives: bool,
}

impl Edited {
    /// By kind and test: how often `edits` added a mark, less how often they dropped it. One that
    /// was only taken out of one place and put into another comes to nothing.
    pub fn balance<'a>(
        edits: impl IntoIterator<Item = &'a Self>,
    ) -> HashMap<(&'a str, &'a str), isize> {
        let mut balance = HashMap::new();
        for edit in edits {
            for (marks, step) in [(&edit.added, 1), (&edit.dropped, -1)] {
                marks.iter().for_each(|mark| *balance.entry(mark.anywhere()).or_default() += step);
            }
        }
        balance
    }
}

/// What was new when the agent reported.
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Reported {
    /// How often the agent had been resumed.
    pub run: usize,
    pub marks: Vec<Mark>,
}

/// The agent's before-images are gone, and these were the findings in them.
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Released {
    /// How many were from the start.
    pub dirty: usize,
    pub marks: Vec<Mark>,
}

impl Record for Baseline {
    const KIND: &'static str = "scan-baseline";
}

impl Record for Edited {
    const KIND: &'static str = "scan-edit";
}

impl Record for Reported {
    const KIND: &'static str = "scan-report";
}

impl Record for Released {
    const KIND: &'static str = "scan-release";
}

/// All of these about one agent.
#[derive(Default)]
pub struct Past {
    pub baseline: Option<Stamped<Baseline>>,
    pub edits: Vec<Stamped<Edited>>,
    pub reports: Vec<Stamped<Reported>>,
    pub releases: Vec<Stamped<Released>>,
}

impl Past {
    pub fn new(history: &History) -> Self {
        Self {
            baseline: history.all().next(),
            edits: history.all().collect(),
            reports: history.all().collect(),
            releases: history.all().collect(),
        }
    }

    /// Whether all that was uncommitted at the start is known, given how many images are `shelved`.
    pub fn knows_dirt(&self, shelved: usize) -> bool {
        let known = self.releases.first().map_or(shelved, |release| release.dirty);
        self.baseline.as_ref().is_some_and(|baseline| baseline.dirty == known)
    }

    /// Whether the images taken before this place in the ledger were given up on purpose.
    pub fn released_since(&self, order: usize) -> bool {
        self.releases.last().is_some_and(|release| release.order > order)
    }
}
