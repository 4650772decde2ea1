//! When the lead stops, the user hears once of edits that had no review.

use std::collections::HashSet;

use gate_prose::Duty;

use crate::item::{Fact, Item};
use crate::ledger::{AgentVerdict, History, Line, Stamped, UnreviewedTold};
use crate::{Check, Finding, Inputs, Level, Moment, Output};

pub static CHECK: Check = Check {
    name: "unreviewed",
    default: Level::Note,
    moments: &[Moment::LeadStop],
    description: "An implementer's edits had no review.",
};

pub fn check(inputs: &Inputs) -> Output {
    let mut output = Output::default();
    // The lead will be woken by what still runs, and may dispatch its reviews then.
    if inputs.event.background_tasks.iter().any(|task| task.is_running()) {
        return output;
    }
    let history = since_last_told(inputs);
    let told = history.last::<UnreviewedTold>().map_or(0, |told| told.order);
    let verdicts = AgentVerdict::finals_after(&history, told);
    if verdicts.is_empty() || !inputs.is_enabled(&CHECK) {
        return output;
    }
    // With nothing to tell it is recorded too, which spares the next stop from reading this far.
    output.record(None, UnreviewedTold {});
    let agents: Vec<_> = unreviewed(verdicts.iter()).iter().map(|work| work.who.clone()).collect();
    if !agents.is_empty() {
        output
            .findings
            .push(Finding::told(Item::new(Fact::Unreviewed { agents, files: Vec::new() }, false)));
    }
    output
}

/// The records that this check reads, from at least as far back as it last looked.
fn since_last_told(inputs: &Inputs) -> History {
    let reads = |line: &Line<'_>| line.is::<AgentVerdict>() || line.is::<UnreviewedTold>();
    let recent = inputs.recent(reads);
    if recent.last::<UnreviewedTold>().is_some() { recent } else { inputs.history(reads) }
}

/// Each implementer whose edits no verdict followed. A review counts unless it names another task.
/// One that the implementer itself dispatched counts too, although it ended first.
fn unreviewed<'a>(
    verdicts: impl DoubleEndedIterator<Item = &'a Stamped<AgentVerdict>> + Clone,
) -> Vec<&'a Stamped<AgentVerdict>> {
    let is_review = |verdict: &AgentVerdict| verdict.spec.or(verdict.quality).is_some();
    let parents = verdicts.clone().filter(|it| is_review(it)).filter_map(|it| it.parent.as_ref());
    let (mut reviewed, mut dealt_with) = (HashSet::new(), parents.collect::<HashSet<_>>());
    let mut work = Vec::new();
    for verdict in verdicts.rev() {
        let task = verdict.task.as_deref();
        if is_review(verdict) {
            reviewed.insert(task);
        } else if verdict.duty == Some(Duty::Implement) && verdict.edited {
            let covered = reviewed.contains(&task)
                || reviewed.contains(&None)
                || (task.is_none() && !reviewed.is_empty());
            work.extend((!covered && dealt_with.insert(&verdict.agent)).then_some(verdict));
        }
    }
    work.reverse();
    work
}
