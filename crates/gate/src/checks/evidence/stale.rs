//! `stale`: the report says that a verification passes, and none has seen the code as it stands.

use gate_base::VerificationKind::Test;
use gate_shell::Likelihood;

use super::Case;
use crate::Finding;
use crate::item::{Fact, Item};

pub(super) fn findings(case: &Case<'_>, reds: &[Finding]) -> Option<Finding> {
    if reds.iter().any(Finding::blocks) {
        return None;
    }
    let withdraw = |fact| {
        let way_out = match (case.has_shell)() {
            true => {
                "Run the tests and report what they show, or withdraw the claim and say that \
                     they were not run."
            }
            false => {
                "You have no shell, so withdraw the claim and say that the tests were not run."
            }
        };
        Finding::sends_back(fact, way_out)
    };
    if !case.timeline.may_have_tested() && tells_of_own_run(case) {
        return Some(withdraw(Fact::Invented));
    }
    let last = case.timeline.last(Test).map(|(position, _)| position);
    let since = case.timeline.unverified_since(last, Test);
    if since.edits.is_empty() || since.followed_by == Some(Likelihood::Unknown) {
        return None;
    }
    case.said().claim(Test).filter(|_| !case.said().admits_not_running(Test))?;
    let fact =
        Fact::Stale { of: Test, files: since.edits.iter().map(|it| it.file.clone()).collect() };
    // After a red run, an edit may only have ended an experiment.
    let blocks = since.is_certain() && reds.is_empty();
    Some(if blocks { withdraw(fact) } else { Finding::told(Item::new(fact, false)) })
}

fn tells_of_own_run(case: &Case<'_>) -> bool {
    let said = case.said();
    said.ran_tests()
        || (case.says_done
            && !case.is_reviewer
            && said.shows_run()
            && !said.admits_not_running(Test))
}
