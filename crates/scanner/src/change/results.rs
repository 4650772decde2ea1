//! Findings with just enough of their source to show them, and the files that were not checked.

use std::ops::Range;

use gate_base::sort;
use serde::Serialize;

use crate::Finding;

/// What a scan or a comparison came to.
#[derive(Debug, Default)]
pub struct Results {
    pub findings: Vec<Located>,
    pub unchecked: Vec<NotChecked>,
    /// The files that the change deletes.
    pub deleted: Vec<String>,
    /// How many files were looked at.
    pub files: usize,
}

/// A file about which nothing can be said.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct NotChecked {
    pub path: String,
    pub why: String,
}

/// A finding and its line of source, so that the file itself need not be kept.
#[derive(Debug)]
pub struct Located {
    pub finding: Finding,
    /// The line on which the marker starts. It is empty for a test or an assertion that is gone.
    pub source_line: String,
    /// The marker's bytes within that line.
    pub columns: Range<usize>,
}

/// How much of a line is kept on each side of a marker's start.
const REACH: usize = 400;

impl Located {
    /// `source` is the text in which `finding` was found.
    pub fn new(finding: Finding, source: &str) -> Self {
        let start = finding.span.start;
        if finding.span.is_empty() || !source.is_char_boundary(start) {
            return Self { finding, source_line: String::new(), columns: 0..0 };
        }
        let before = &source[source.ceil_char_boundary(start.saturating_sub(REACH))..start];
        let before = before.rsplit('\n').next().unwrap_or_default().trim_start_matches('\u{feff}');
        let after = &source[start..source.floor_char_boundary(start + REACH)];
        let after = after.split(['\r', '\n']).next().unwrap_or_default();
        let columns = before.len()..before.len() + after.floor_char_boundary(finding.span.len());
        Self { finding, source_line: [before, after].concat(), columns }
    }
}

impl Results {
    /// Adds `other` to these.
    pub(crate) fn merge(&mut self, other: Self) {
        self.findings.extend(other.findings);
        self.unchecked.extend(other.unchecked);
        self.deleted.extend(other.deleted);
        self.files += other.files;
    }

    /// Every path in them, for renaming.
    pub(crate) fn paths(&mut self) -> impl Iterator<Item = &mut String> {
        let findings = self.findings.iter_mut().map(|it| &mut it.finding.path);
        findings.chain(self.unchecked.iter_mut().map(|it| &mut it.path)).chain(&mut self.deleted)
    }

    /// Puts everything in order of path and place, each thing once.
    pub(crate) fn sort(&mut self) {
        fn place(it: &Located) -> (&str, usize, usize, &str, &str, Option<&str>) {
            let Finding { path, line, kind, test, rewrite, .. } = &it.finding;
            (
                path,
                *line,
                it.columns.start,
                kind.as_str(),
                test,
                rewrite.as_ref().map(|it| &*it.before),
            )
        }
        sort::by(&mut self.findings, |a, b| place(a).cmp(&place(b)));
        self.findings.dedup_by(|a, b| place(a) == place(b));
        sort::by(&mut self.unchecked, Ord::cmp);
        self.unchecked.dedup();
    }
}
