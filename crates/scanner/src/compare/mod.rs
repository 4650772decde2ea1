//! Says what a change has added, across all of its files.
//!
//! Each test after the change is first paired with the test that it was before, wherever that
//! stood. A finding is new unless its test already had it.

mod added;
mod comments;
mod elsewhere;
mod lost;
mod modules;
mod pairing;
mod reading;
mod removed;
mod weakened;

use std::time::Instant;

use gate_base::file_kind::is_test_configuration;

use self::elsewhere::Elsewhere;
pub use self::modules::leaves_tests_unbuilt;
pub use self::reading::changed_lines;
use crate::assertions::Dialect;
use crate::scanner::language_of;
use crate::source::Source;
use crate::{Finding, ScanError};

/// One file before and after a change. A rename has two paths.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct FileChange {
    /// `None` for a new file.
    pub before: Option<Version>,
    /// `None` for a deleted file.
    pub after: Option<Version>,
}

/// A file at one moment.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Version {
    /// Relative to the project, so that only its own directories can make it a fixture.
    pub path: String,
    /// The text.
    pub source: String,
}

/// What a change added.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Comparison {
    /// The new findings, the weakened assertions and the removed tests.
    pub findings: Vec<Finding>,
    /// The files that could not be compared, and why.
    pub unchecked: Vec<(String, ScanError)>,
}

/// The findings that `changes` add, taken as one change. Files are parsed in parallel, and those
/// not reached by `deadline` are listed as unchecked.
pub fn compare(changes: &[FileChange], deadline: Option<Instant>) -> Comparison {
    let (files, unchecked) = reading::read(changes, deadline);
    let origins = pairing::origins(&files);
    let mut findings = added::findings(&files, &origins);
    let elsewhere = Elsewhere::new(changes);
    findings.extend(weakened::findings(&files, &origins, &elsewhere));
    findings.extend(removed::tests(&files, &origins, &elsewhere));
    findings.extend(modules::unhooked(&files, changes));
    Comparison { findings, unchecked }
}

/// Whether going from one text to another may give a marker, a change of settings or a weakening
/// that blocks, by a search with no parse.
pub fn may_disable(path: &str, before: &str, after: &str) -> bool {
    let source_language = language_of(path).filter(|_| !is_test_configuration(path));
    let Some((language, _)) = source_language else { return true };
    let dialect = Dialect::of(language);
    let is_suspect = |line: &&str| {
        let is_comment = line.starts_with(dialect.comment);
        line.starts_with("/*")
            || (is_comment && dialect.is_spoken_in(line))
            || ["or True", "or true", "|| true"].iter().any(|it| line.contains(it))
            || crate::stub::always_passes(line)
    };
    language.may_have_findings(&Source::new(after).text)
        || modules::is_any_lost(path, before, after)
        || elsewhere::gained_lines(before, after).iter().any(is_suspect)
}
