//! Who allowed a test to be disabled.

use std::path::Path;

use gate_base::files::file_name;
use gate_base::files::slashed;
use gate_base::globs;
use gate_prose::{
    DispatchLines, TestName, asks_to_disable, asks_to_disable_some, speaks_of_in_other_language,
};
use gate_scanner::Finding;

use crate::Inputs;
use crate::item::Allowance;

pub(super) fn allowance(inputs: &Inputs, file: &Path, finding: &Finding) -> Option<Allowance> {
    let (project, fold) = (inputs.project(), &inputs.agent().fold);
    let covers = |patterns: &[String]| {
        let tops = [&*project.cwd, &project.root, &project.main, Path::new("")];
        let mut names = tops.into_iter().filter_map(|top| file.strip_prefix(top).ok());
        !patterns.is_empty() && names.any(|name| globs::cover(patterns, &slashed(name)))
    };
    if covers(&inputs.config().allow_disabled_tests) {
        Some(Allowance::Configuration)
    } else if covers(&fold.lines.allow_disabled_tests)
        || (inputs.is_lead_stop() && covers(&earlier_lines(inputs)))
    {
        Some(Allowance::DispatchLine)
    } else {
        let mut prompts = inputs.conversation().instructions();
        prompts.any(|prompt| asks_to_disable(prompt, name(finding))).then_some(Allowance::Prompt)
    }
}

/// Whether a prompt asks for this to be done to a test that it only describes, or speaks of
/// tests in another language.
pub(super) fn may_be_asked_for(inputs: &Inputs, finding: &Finding) -> bool {
    let mut prompts = inputs.agent().fold.outline.instructions();
    prompts.any(|prompt| {
        asks_to_disable_some(prompt, finding.kind)
            || speaks_of_in_other_language(prompt, name(finding))
    })
}

/// The globs of the `allow-disabled-tests:` lines that the user has given in any turn.
fn earlier_lines(inputs: &Inputs) -> Vec<String> {
    let mut lines = DispatchLines::default();
    inputs.conversation().instructions().for_each(|prompt| lines.add(prompt));
    lines.allow_disabled_tests
}

/// A finding's test, as people would name it.
pub(super) fn name(finding: &Finding) -> TestName<'_> {
    let file = file_name(&finding.path);
    TestName { test: &finding.test, file, kind: finding.kind }
}
