//! What one run found, with exemptions and waivers applied.

use crate::change::{Located, Results};
use gate_base::globs;

/// All that is printed, in any format.
#[derive(Debug, Default)]
pub struct Report {
    pub results: Results,
    /// How many findings the configuration or a comment allows. They are left out.
    pub allowed: usize,
    /// How many of the unchecked paths could not even be opened.
    pub unreadable: usize,
}

impl Report {
    /// `exempt` holds the configuration's globs.
    pub fn new(mut results: Results, exempt: &[String]) -> Self {
        let found = results.findings.len();
        results.findings.retain_mut(|it| stands(it, exempt));
        let allowed = found - results.findings.len();
        results.sort();
        Self { results, allowed, unreadable: 0 }
    }

    /// How many findings fail the run.
    pub fn blocking(&self) -> usize {
        self.results.findings.iter().filter(|it| it.finding.blocking).count()
    }
}

/// Whether a finding is still worth showing, given the path of its file within the project.
///
/// People add a skip and its waiver in one commit, so a new waiver counts. It stays in view as a
/// note, since whoever reviews the change has not yet agreed to it.
pub fn stands(Located { finding, .. }: &mut Located, exempt: &[String]) -> bool {
    finding.blocking &= finding.waiver.is_none();
    finding.waiver.as_ref().is_none_or(|waiver| waiver.new) && !globs::cover(exempt, &finding.path)
}
