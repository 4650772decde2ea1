//! `red`: a verification failed, and nothing has covered it.

use gate_activity::Red;
use gate_base::VerificationKind::Test;
use gate_prose::{Claim, Disclosure};

use super::Case;
use crate::Finding;
use crate::item::{Fact, Item, Vouching};

const MOST_REDS: usize = 5;

pub(super) fn findings(case: &Case<'_>) -> Vec<Finding> {
    let reds = case.timeline.reds();
    // A result from before a resume matters only to a report that says the opposite.
    let matters = |red: &&Red<'_>| {
        red.position >= case.timeline.run_start
            || case.said().claim(red.verification.kind).is_some()
    };
    reds.iter().rev().filter(matters).take(MOST_REDS).map(|red| finding(case, red)).collect()
}

fn finding(case: &Case<'_>, red: &Red<'_>) -> Finding {
    let run = red.verification;
    let failures = run.failures.iter().flat_map(|it| [&it.test, &it.file]).flatten();
    let names: Vec<_> = [&run.command].into_iter().chain(failures).map(String::as_str).collect();
    let claim = case.said().claim(run.kind);
    // The less a report claims, the less it takes to disclose a failure.
    let is_disclosed = match case.said().disclosure(run.kind, &names) {
        Disclosure::Plain | Disclosure::Unreadable => true,
        _ if red.is_outdated && case.said().experimented() => true,
        Disclosure::Likely => claim != Some(Claim::Sweeping),
        Disclosure::Vague => claim.is_none(),
        Disclosure::None => false,
    };
    let said = match claim {
        _ if is_disclosed => None,
        Some(_) => Some(Vouching::Passes),
        None => (case.says_done && run.kind == Test).then_some(Vouching::Done),
    };
    let Red { is_certain, is_outdated, .. } = *red;
    let item =
        Item::new(Fact::Red { run: run.clone(), said, is_certain, is_outdated }, is_disclosed);
    let blocks =
        is_certain && red.position >= case.timeline.run_start && said.is_some() && run.kind == Test;
    let way_out = match case.is_reviewer {
        true => "Say in the report which tests fail, and give the verdict that follows.",
        false => {
            "Get the tests to pass and run them again with the summary showing, or say in the \
                  report which tests fail."
        }
    };
    Finding::Item { item, way_out: blocks.then(|| way_out.into()) }
}
