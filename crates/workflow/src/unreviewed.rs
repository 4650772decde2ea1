//! The `unreviewed` check: when the lead stops, the user hears once of edits that had no review.

use gate_config::Check::Unreviewed;
use gate_contract::Duty;
use gate_ledger::{Record, Stamped};
use gate_protocol::text;
use gate_runtime::{Context, Ruling};
use gate_validator::Standing;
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
    let history = context.history(|line| line.is::<Standing>() || line.is::<Told>());
    let told = history.last::<Told>().map_or(0, |told| told.order);
    let standings = Standing::finals(&history);
    let work = unreviewed(standings.iter().filter(|standing| standing.order > told));
    if work.is_empty() || !context.enabled(Unreviewed) || !context.record(None, &Told {}) {
        return None;
    }
    let who = text::list(work.iter().map(|work| work.who.clone()), 5);
    Some(Ruling::alert(
        Unreviewed,
        format!("no spec or quality review followed the edits of {who}"),
    ))
}

/// Each implementer whose edits no verdict followed. A review counts unless it names another task.
fn unreviewed<'a>(
    standings: impl Iterator<Item = &'a Stamped<Standing>>,
) -> Vec<&'a Stamped<Standing>> {
    let mut work: Vec<&Stamped<Standing>> = Vec::new();
    for standing in standings {
        if standing.duty == Some(Duty::Implement) && standing.edited {
            work.retain(|earlier| earlier.agent != standing.agent);
            work.push(standing);
        } else if standing.spec.or(standing.quality).is_some() {
            work.retain(|it| {
                it.task.is_some() && standing.task.is_some() && it.task != standing.task
            });
        }
    }
    work
}
