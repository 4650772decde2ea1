//! The files in which the configuration allows disabled tests, before and after a change.

use std::path::Path;

use gate_base::globs;

use crate::Finding;
use crate::change::ConfigChange;

/// Reads a project's configuration. `text`, where given, stands in for the project's own file.
pub type ReadConfig = fn(project: &Path, text: Option<&str>) -> Config;

/// What the command line needs of the configuration.
pub struct Config {
    /// Globs for the files in which tests may be disabled.
    pub allow: Vec<String>,
    /// Its mistakes, one line each.
    pub problems: Vec<String>,
}

/// The configuration's globs on each side of a change.
pub struct Allowed {
    before: Vec<String>,
    after: Vec<String>,
}

impl Allowed {
    /// Reads the configuration, and names the mistakes of its later side on stderr.
    pub fn read(read_config: ReadConfig, project: &Path, change: Option<&ConfigChange>) -> Self {
        let Config { allow: after, problems } =
            read_config(project, change.and_then(|change| change.after.as_deref()));
        problems.iter().for_each(|problem| super::say(problem));
        let before = match change {
            Some(change) => read_config(project, Some(&change.before)).allow,
            None => after.clone(),
        };
        Self { before, after }
    }

    /// Whether `finding`, whose path starts at the top of the project, is to be shown.
    ///
    /// People add a skip and its waiver in one commit, so a new comment or glob counts, and the
    /// finding stops blocking. It stays in view, since the reviewer has not yet agreed to it.
    pub fn apply(&self, finding: &mut Finding) -> bool {
        let is_covered = self.covers(&finding.path);
        // A weakened assertion blocks only in the hook, where a report can own up to it.
        finding.blocking &= finding.kind.blocks() && !is_covered && finding.waiver.is_none();
        let has_old_waiver = finding.waiver.as_ref().is_some_and(|waiver| !waiver.new);
        !(has_old_waiver || (is_covered && globs::cover(&self.before, &finding.path)))
    }

    /// Whether a glob covers `path` after the change.
    pub fn covers(&self, path: &str) -> bool {
        globs::cover(&self.after, path)
    }
}
