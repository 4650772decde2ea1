//! When the lead stops, the user hears of edits that had no review, and of a `Review gate: passed`
//! that the last review does not bear out.

use std::collections::HashSet;

use gate_prose::{Duty, Statements, Topic};

use super::handoff;
use crate::item::{Fact, Item};
use crate::ledger::{self, AgentVerdict, History, Line, Once, SplitPane, Stamped, UnreviewedTold};
use crate::reviews::coverage;
use crate::{Check, Finding, Inputs, Level, Moment, Output, running};

pub static CHECK: Check = Check {
    name: "unreviewed",
    default: Level::Note,
    moments: &[Moment::LeadStop],
    description: "An implementer's edits had no review, or the lead says `Review gate: passed` \
                  after a failed review or later edits.",
};

const WAY_OUT: &str =
    "Have the work reviewed as it is now, or tell the user what has not passed a review.";

pub fn check(inputs: &Inputs) -> Output {
    let mut output = Output::default();
    // The lead will be woken by what still runs, and may dispatch its reviews then.
    if running::awaits_agents(inputs) {
        return output;
    }
    let (history, told, is_recent) = since_last_told(inputs);
    let verdicts = AgentVerdict::finals_after(&history, told);
    let claims_pass = handoff::claims_pass(inputs);
    if (verdicts.is_empty() && !claims_pass) || !inputs.is_enabled(&CHECK) {
        // This spares the next stop from reading so far back again.
        if (told == 0 || !is_recent) && verdicts.is_empty() {
            output.record(None, UnreviewedTold { turn: inputs.event.prompt_id.clone() });
        }
        return output;
    }
    let said = Statements::read(inputs.event.last_assistant_message.as_deref().unwrap_or_default());
    let mut facts = if claims_pass { against_last_review(inputs, &mut output) } else { Vec::new() };
    // The user is being asked to decide, so the work waits for a later stop.
    if !said.offers_review() {
        output.record(None, UnreviewedTold { turn: inputs.event.prompt_id.clone() });
        // A reviewer in a session of its own leaves no verdict here.
        let elsewhere =
            || inputs.history(|it| it.is::<SplitPane>()).all::<SplitPane>().any(|it| it.reviews);
        let agents: Vec<_> = unreviewed(&verdicts).iter().map(|work| work.who.clone()).collect();
        if facts.is_empty() && !agents.is_empty() && !elsewhere() {
            facts.push(Fact::Unreviewed { agents, files: Vec::new() });
        }
    }
    for fact in facts {
        let finding = tell(inputs, fact, &said, &mut output);
        output.findings.push(finding);
    }
    output
}

/// A fact is raised once in a session, and not at all if the lead has told of it.
fn tell(inputs: &Inputs, fact: Fact, said: &Statements<'_>, output: &mut Output) -> Finding {
    let key = ledger::key(&fact.identity()).into_owned();
    let is_disclosed = said.tells_of(Topic::NotReviewed) || said.admits_local_review();
    // Another implementer's edits are news, even under the same description.
    let is_of_agents = matches!(&fact, Fact::Unreviewed { agents, .. } if !agents.is_empty());
    let is_known = || inputs.said_once().contains(&key);
    if is_disclosed || ((inputs.event.stop_hook_active || !is_of_agents) && is_known()) {
        return Finding::Unspoken(Item::new(fact, is_disclosed));
    }
    // The user is shown what the lead is sent back for only if the retry keeps it.
    if inputs.event.stop_hook_active || inputs.config().level(&CHECK) != Level::Block {
        output.record(None, Once { key });
    }
    Finding::sends_back(fact, WAY_OUT)
}

/// What stands against a claim that the review has passed.
fn against_last_review(inputs: &Inputs, output: &mut Output) -> Vec<Fact> {
    let history = inputs.history(coverage::reads);
    if history.all::<SplitPane>().any(|teammate| teammate.reviews) {
        return Vec::new();
    }
    let failed = coverage::failed_reviews(&history).into_iter();
    let mut facts: Vec<_> = failed.map(|it| Fact::ReviewFailed { review: it.reported() }).collect();
    match coverage::changed_since_review(inputs, &history) {
        Ok(files) if files.is_empty() => {}
        Ok(files) => facts.push(Fact::Unreviewed { agents: Vec::new(), files }),
        Err(cause) => output.findings.push(Finding::unchecked(cause)),
    }
    facts
}

/// The records that this check reads, the place among them at which it last looked, and whether
/// that is near the end. A retry replaces the stop that was sent back, so it looks at that stop's
/// work again.
fn since_last_told(inputs: &Inputs) -> (History, usize, bool) {
    let event = &inputs.event;
    let reads = |line: &Line<'_>| line.is::<AgentVerdict>() || line.is::<UnreviewedTold>();
    let last_told = |history: &History| {
        let is_replaced =
            |it: &UnreviewedTold| event.stop_hook_active && it.turn == event.prompt_id;
        history.all::<UnreviewedTold>().rfind(|it| !is_replaced(it)).map(|it| it.order)
    };
    let (history, is_recent) = inputs.history_back_to(reads, |it| last_told(it).is_some());
    let told = last_told(&history).unwrap_or_default();
    (history, told, is_recent)
}

/// Each implementer whose edits no verdict followed. A review counts unless it names another task.
/// One that the implementer itself dispatched counts too, although it ended first.
fn unreviewed(verdicts: &[Stamped<AgentVerdict>]) -> Vec<&Stamped<AgentVerdict>> {
    let is_review = |verdict: &AgentVerdict| verdict.spec.or(verdict.quality).is_some();
    let parents = verdicts.iter().filter(|it| is_review(it)).filter_map(|it| it.parent.as_ref());
    let (mut reviewed, mut dealt_with) = (HashSet::new(), parents.collect::<HashSet<_>>());
    let mut work = Vec::new();
    for verdict in verdicts.iter().rev() {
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
