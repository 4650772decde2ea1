//! The ways in which a disabled test is let through.

use std::path::{Path, PathBuf};

use crate::report::Agent;
use crate::runtime::Context;
use gate_base::files::{real, slashed};
use gate_base::globs;
use gate_prose::Roles;
use gate_scanner::Finding;

use crate::blame::project::{Project, file_name};
use gate_prose::disabling::{self as prose, Subject};

/// What an agent was allowed.
pub struct Excuses<'a> {
    context: &'a Context,
    agent: &'a Agent,
    /// The directories from which a glob may start.
    tops: Vec<PathBuf>,
    dispatched: Vec<String>,
}

impl<'a> Excuses<'a> {
    pub fn new(context: &'a Context, project: &Project, agent: &'a Agent) -> Self {
        let mut tops = vec![project.cwd.clone(), project.root().to_owned()];
        tops.extend((!context.replaying()).then(|| real(&context.project_dir())));
        Self { context, agent, tops, dispatched: agent.dispatch_lines().allow_disabled_tests }
    }

    /// Who allowed this test to be disabled, in words for the receipt.
    pub fn permission(&self, file: &Path, finding: &Finding) -> Option<&'static str> {
        let subject = subject(file, finding);
        if self.covers(&self.context.config().allow_disabled_tests, file) {
            Some("allowed by the configuration")
        } else if self.covers(&self.dispatched, file) {
            Some("allowed by the dispatch")
        } else {
            let asked =
                self.agent.outline.instructions().any(|it| prose::asks_to_disable(it, &subject));
            asked.then_some("as the dispatch asked")
        }
    }

    /// Whether `report` names the test or its file as disabled, and does not say DONE.
    pub fn owns_up(&self, report: &str, file: &Path, finding: &Finding) -> bool {
        prose::says_disabled(report, &subject(file, finding)) && !self.says_done(report)
    }

    /// Any agent may use the four statuses, whether it was told of them or not.
    fn says_done(&self, report: &str) -> bool {
        let contract = Roles::new(&self.context.config().roles).by_name("implementer");
        contract.and_then(|it| it.read(report, true).status).is_some_and(|status| status == "DONE")
    }

    fn covers(&self, patterns: &[String], file: &Path) -> bool {
        let mut inside = self.tops.iter().filter_map(|top| file.strip_prefix(top).ok());
        let covers = |path| globs::cover(patterns, &slashed(path));
        inside.any(covers) || covers(file)
    }
}

fn subject<'a>(file: &'a Path, finding: &'a Finding) -> Subject<'a> {
    Subject { test: &finding.test, file: file_name(file), kind: finding.kind }
}
