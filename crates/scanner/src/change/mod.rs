//! Gathers the two sides of a change from disk, git or hunks, and has the scanner compare them.
//! The command line and the hook share this, and the words for what it finds.

mod content;
mod excerpt;
mod from_git;
mod results;
pub mod wording;

use std::collections::HashMap;
use std::path::Path;
use std::rc::Rc;
use std::time::Instant;

use gate_base::file_kind::is_test_configuration;
use gate_base::files::slashed;

pub use self::content::Content;
pub(crate) use self::content::{MAX_BYTES, too_large};
pub use self::excerpt::{Hunk, Lines};
pub use self::results::{Located, NotChecked, Results};
use crate::{Comparison, FileChange, Scan, Scanner, Version, narrowed};

/// Where a project keeps its configuration, from its top.
pub const CONFIG_FILE: &str = ".claude/subagent-gate.toml";

/// What a change does to [`CONFIG_FILE`]. An absent file has an empty text.
#[derive(Default)]
pub(crate) struct ConfigChange {
    pub before: String,
    /// `None` where the change does not show it, so that the file on disk counts.
    pub after: Option<String>,
}

/// The files of one change. They are compared together, so that what only moved is not new.
#[derive(Default)]
pub struct ChangeSet {
    files: Vec<FileChange>,
    /// By path, for the files that are known only from their hunks.
    line_maps: HashMap<String, Rc<excerpt::LineMap>>,
    /// The configuration files that are known only from their hunks.
    configuration: Vec<narrowed::Excerpt>,
    unchecked: Vec<NotChecked>,
    /// `None` if the change leaves the project's configuration alone.
    pub(crate) config: Option<ConfigChange>,
}

impl ChangeSet {
    /// Adds a file that kept its name.
    pub fn add(&mut self, path: &str, before: Content, after: Content) {
        self.add_moved((path, before), (path, after));
    }

    /// Adds a file with its name and content on each side.
    pub fn add_moved(&mut self, before: (&str, Content), after: (&str, Content)) {
        let path = after.0;
        if before == after {
            if let Content::Unreadable(why) = after.1 {
                self.skip(path, why);
            }
            return;
        }
        let version = |(path, content): (&str, Content)| match content {
            Content::Absent => Ok(None),
            Content::Text(source) => Ok(Some(Version { path: path.to_owned(), source })),
            Content::Unreadable(why) => Err(why),
        };
        match (version(before), version(after)) {
            (Ok(before), Ok(after)) => self.files.push(FileChange { before, after }),
            (Err(why), _) | (_, Err(why)) => self.skip(path, why),
        }
    }

    /// Adds a file of which only `hunks` are known.
    pub fn add_hunks(&mut self, old_path: &str, new_path: &str, hunks: &[Hunk<'_>]) {
        if is_test_configuration(new_path) {
            self.configuration.push(narrowed::Excerpt::new(new_path, hunks));
        }
        if !crate::supports(old_path) && !crate::supports(new_path) {
            return;
        }
        let (before, after, line_map) = excerpt::pair(new_path, hunks);
        let line_map = Rc::new(line_map);
        self.line_maps
            .extend([old_path, new_path].map(|path| (path.to_owned(), Rc::clone(&line_map))));
        self.add_moved((old_path, Content::Text(before)), (new_path, Content::Text(after)));
    }

    /// Notes a file that cannot be compared.
    pub fn skip(&mut self, path: &str, why: impl ToString) {
        self.unchecked.push(NotChecked { path: path.to_owned(), why: why.to_string() });
    }

    /// What is new in this change.
    pub fn compare(self, deadline: Option<Instant>) -> Results {
        let comparison = match &self.files[..] {
            [FileChange { before: None, after: Some(file) }] => scan_new_file(file, deadline),
            files => crate::compare(files, deadline),
        };
        let sources: HashMap<_, _> = (self.files.iter().filter_map(|file| file.after.as_ref()))
            .map(|version| (version.path.as_str(), version.source.as_str()))
            .collect();
        let locate = |finding: crate::Finding| {
            let source = sources.get(finding.path.as_str()).copied().unwrap_or_default();
            match self.line_maps.get(&finding.path) {
                Some(line_map) => line_map.restore(Located::new(finding, source)),
                None => Some(Located::new(finding, source)),
            }
        };
        let findings = comparison.findings.into_iter().filter_map(locate).collect();
        let unparsed = comparison.unchecked.into_iter();
        let mut unchecked = self.unchecked;
        unchecked.extend(unparsed.map(|(path, why)| NotChecked { path, why: why.to_string() }));
        let deleted = self.files.iter().filter(|file| file.after.is_none());
        let deleted = deleted.filter_map(|file| Some(file.before.as_ref()?.path.clone())).collect();
        let mut results = Results { findings, unchecked, deleted, files: self.files.len() };
        results.merge(narrowed::compare(&self.files, &self.configuration, deadline));
        results
    }
}

/// The findings of a change that consists of one new `file`. No test can have moved into it, so a
/// scan gives the same result as a comparison and parses far less.
fn scan_new_file(file: &Version, deadline: Option<Instant>) -> Comparison {
    let mut scanner = Scanner::until(deadline);
    let Scan { mut findings, unchecked } = scanner.scan(&file.path, &file.source);
    for finding in &mut findings {
        finding.weakens = finding.kind == crate::Kind::Focus;
        finding.waiver.iter_mut().for_each(|waiver| waiver.new = true);
    }
    let unchecked = unchecked.map(|why| (file.path.clone(), why)).into_iter().collect();
    Comparison { findings, unchecked }
}

/// Whether a comparison reads such a file.
pub fn is_supported(file: &Path) -> bool {
    crate::supports(&slashed(file)) || is_test_configuration(file)
}
