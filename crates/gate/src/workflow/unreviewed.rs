//! The `unreviewed` check: when the lead stops, the user hears once of edits that had no review.

use std::collections::HashSet;

use crate::config::Check::Unreviewed;
use crate::ledger::{History, Line, Record, Stamped};
use crate::runtime::{Context, Ruling};
use crate::validator::Standing;
use gate_base::text;
use gate_prose::Duty;
use serde::{Deserialize, Serialize};

/// The user has heard of all unreviewed work so far.
#[derive(Serialize, Deserialize)]
struct Told {}

impl Record for Told {
    const KIND: &'static str = "told-unreviewed";
}

pub(crate) fn decide(context: &Context) -> Option<Ruling> {
    // The lead will be woken by what still runs, and may dispatch its reviews then.
    if context.event.background_tasks.iter().any(|task| task.running) {
        return None;
    }
    let history = since_last_told(context);
    let told = history.last::<Told>().map_or(0, |told| told.order);
    let standings = Standing::finals_after(&history, told);
    // With nothing to tell it is recorded too, which spares the next stop from reading this far.
    if standings.is_empty() || !context.enabled(Unreviewed) || !context.record(None, &Told {}) {
        return None;
    }
    let work = unreviewed(standings.iter());
    if work.is_empty() {
        return None;
    }
    let who = text::list(work.iter().map(|work| work.who.clone()), 5);
    Some(Ruling::alert(
        Unreviewed,
        format!("no spec or quality review followed the edits of {who}"),
    ))
}

/// The records that this check reads, from at least as far back as it last looked.
fn since_last_told(context: &Context) -> History {
    let reads = |line: &Line<'_>| line.is::<Standing>() || line.is::<Told>();
    let recent = context.recent(reads);
    if recent.last::<Told>().is_some() { recent } else { context.history(reads) }
}

/// Each implementer whose edits no verdict followed. A review counts unless it names another task.
/// One that the implementer itself dispatched counts too, although it ended first.
fn unreviewed<'a>(
    standings: impl DoubleEndedIterator<Item = &'a Stamped<Standing>> + Clone,
) -> Vec<&'a Stamped<Standing>> {
    let is_verdict = |standing: &Standing| standing.spec.or(standing.quality).is_some();
    let parents = standings.clone().filter(|it| is_verdict(it)).filter_map(|it| it.parent.as_ref());
    let (mut reviewed, mut dealt_with) = (HashSet::new(), parents.collect::<HashSet<_>>());
    let mut work = Vec::new();
    for standing in standings.rev() {
        let task = standing.task.as_deref();
        if is_verdict(standing) {
            reviewed.insert(task);
        } else if standing.duty == Some(Duty::Implement) && standing.edited {
            let covered = reviewed.contains(&task)
                || reviewed.contains(&None)
                || (task.is_none() && !reviewed.is_empty());
            work.extend((!covered && dealt_with.insert(&standing.agent)).then_some(standing));
        }
    }
    work.reverse();
    work
}
