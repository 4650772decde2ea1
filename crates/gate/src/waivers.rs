//! A dispatch line `waive: CHECK` keeps that check from denying the dispatch, and from stopping the
//! agent that it starts. The user is shown each waiver, and open items stay open.

use gate_base::text;
use gate_host::transcript;
use gate_prose::DispatchLines;

use crate::{Check, Finding, Inputs, Moment, Output, checks};

/// Takes the blocks out of the `outputs` of waived checks.
pub(crate) fn apply(inputs: &Inputs, outputs: &mut Vec<(&'static Check, Output)>) {
    let is_dispatch = inputs.moment == Some(Moment::BeforeDispatch);
    let blocks = |(_, output): &(_, Output)| output.findings.iter().any(Finding::blocks);
    if outputs.is_empty() || !(is_dispatch || outputs.iter().any(blocks)) {
        return;
    }
    for check in waived(inputs) {
        let own = outputs.iter_mut().find(|it| it.0.name == check.name && blocks(it));
        match own {
            Some((_, output)) => let_through(inputs, check, output),
            None if is_dispatch => {
                outputs.push((check, Finding::Alert(announcement(inputs, check)).into()));
            }
            None => {}
        }
    }
}

pub(crate) fn is_waived(inputs: &Inputs, check: &Check) -> bool {
    waived(inputs).iter().any(|it| it.name == check.name)
}

/// The checks that the dispatch under check waives, or else the dispatch of the calling agent.
fn waived(inputs: &Inputs) -> Vec<&'static Check> {
    let prompt = match inputs.moment {
        Some(Moment::BeforeDispatch) => inputs.event.tool_input.prompt.clone(),
        Some(Moment::LeadStop) => None,
        Some(Moment::Report) => inputs.agent().fold.outline.dispatch.clone(),
        _ => dispatch_of_caller(inputs),
    };
    let names = DispatchLines::parse(&prompt.unwrap_or_default()).waive;
    checks::ALL.into_iter().filter(|check| names.iter().any(|name| name == check.name)).collect()
}

fn dispatch_of_caller(inputs: &Inputs) -> Option<String> {
    let opening = transcript::opening(&inputs.event.own_transcript()?).ok()?;
    let is_dispatched = inputs.agent_id().is_some() || opening.is_teammates();
    opening.dispatch.filter(|_| is_dispatched)
}

fn let_through(inputs: &Inputs, check: &Check, output: &mut Output) {
    // What a check records beside a denial is the count of denials.
    if inputs.moment != Some(Moment::Report) {
        output.records.clear();
    }
    for finding in &mut output.findings {
        match finding {
            Finding::Block { problem, .. } => {
                *finding = Finding::Alert(format!("{}: {problem}", announcement(inputs, check)));
            }
            Finding::Item { way_out, .. } => *way_out = None,
            _ => {}
        }
    }
}

fn announcement(inputs: &Inputs, check: &Check) -> String {
    let event = &inputs.event;
    let agent_type = match inputs.moment {
        Some(Moment::BeforeDispatch) => &event.tool_input.subagent_type,
        _ => &event.agent_type,
    };
    let agent = agent_type.as_ref().map_or("an agent".into(), |name| text::name(name, 60));
    format!("the dispatch of {agent} waives {}", check.name)
}
