//! What one run found, with exemptions and waivers applied.

use std::collections::HashSet;
use std::path::Path;

use gate_base::files;

use super::allowed::Allowed;
use crate::change::{ConfigChange, Results};

/// What a change adds, before exemptions and waivers are applied.
pub struct Compared {
    pub results: Results,
    /// `None` if the change leaves the project's configuration alone.
    pub config: Option<ConfigChange>,
}

/// All that is printed, in any format.
#[derive(Debug, Default)]
pub struct Report {
    pub results: Results,
    /// How many findings the configuration or a comment allows. They are left out.
    pub allowed: usize,
    /// The files whose findings only a glob that the change adds allows.
    pub newly_allowed: HashSet<String>,
    /// How many of the unchecked paths could not even be opened.
    pub unreadable: usize,
}

impl Report {
    pub fn new(mut results: Results, allowed: &Allowed) -> Self {
        let found = results.findings.len();
        results.findings.retain_mut(|it| allowed.apply(&mut it.finding));
        let paths = results.findings.iter().map(|it| &it.finding.path);
        let newly_allowed = paths.filter(|path| allowed.covers(path)).cloned().collect();
        let allowed = found - results.findings.len();
        results.sort();
        Self { results, allowed, newly_allowed, unreadable: 0 }
    }

    /// Makes the paths, which start at `cwd`, start at `top` where they lie under it.
    pub fn name_from(&mut self, top: &Path, cwd: &Path) {
        for path in self.results.paths() {
            if let Ok(inside) = files::resolve(cwd, &*path).strip_prefix(top) {
                *path = files::slashed(inside);
            }
        }
    }

    /// How many findings fail the run.
    pub fn blocking(&self) -> usize {
        self.results.findings.iter().filter(|it| it.finding.blocking).count()
    }
}
