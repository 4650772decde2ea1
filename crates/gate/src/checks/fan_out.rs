//! Too many agents at once trip the server's rate limit. It never denies.

use std::collections::HashSet;

use crate::ledger::{self, Dispatched, Missing};
use crate::running::Running;
use crate::turns::Turns;
use crate::{Check, Finding, Inputs, Level, Moment, Output, agent};

pub static CHECK: Check = Check {
    name: "fan-out",
    default: Level::Note,
    moments: &[Moment::BeforeDispatch, Moment::LeadStop],
    description: "Too many agents run at once. Never blocks.",
};

const MOST_HEAVY: usize = 5;
const MOST_LIGHT: usize = 8;

pub fn check(inputs: &Inputs) -> Output {
    if inputs.is_lead_stop() { forget_unlisted(inputs) } else { count_dispatch(inputs) }
}

/// Counts the dispatch under check among those running, and says so if they are too many.
fn count_dispatch(inputs: &Inputs) -> Output {
    let running = Running::read(inputs);
    let heavy = is_heavy(inputs);
    // An event made by hand may have no id, and must not take another's place.
    let call = inputs.event.tool_use_id.clone().unwrap_or_else(|| running.calls.len().to_string());
    let mut output = Output::default();
    output.record(inputs.agent_id(), Dispatched { call, heavy });

    let most = if heavy { MOST_HEAVY } else { MOST_LIGHT };
    let agents = running.in_background().filter(|(_, is_heavy)| *is_heavy == heavy).count();
    let mut calls: Vec<_> = running.calls.values().filter(|it| it.heavy == heavy).collect();
    if !calls.is_empty() && agents + calls.len() >= most && inputs.is_enabled(&CHECK) {
        // A caller waits for its calls, so those of an earlier turn have ended one way or another.
        let turns = Turns::of_caller(inputs);
        calls.retain(|it| turns.of(&it.call).is_none_or(|turn| Some(turn) == turns.current()));
    }
    let count = agents + calls.len() + 1;
    let kind = if heavy { "heavy agents (Opus, Fable or high effort)" } else { "agents" };
    output.findings.extend((count > most).then(|| {
        let advice = "which risks a rate limit. Let some finish before you dispatch more.";
        Finding::Note(format!("{count} {kind} are running, more than {most}, {advice}"))
    }));
    output
}

/// At the lead's stop the host lists all that still runs. Forgets the agents that it leaves out.
fn forget_unlisted(inputs: &Inputs) -> Output {
    // The host makes this folder for a session's first subagent.
    let lead = inputs.event.transcript_path.as_ref();
    if lead.is_some_and(|it| !it.with_extension("").exists() && it.exists()) {
        return Output::default();
    }
    let running = Running::read(inputs);
    let listed = inputs.event.background_tasks.iter().filter(|task| task.is_running());
    // A teammate is listed under an id that none of its events has.
    if listed.clone().any(|task| task.kind == "teammate") {
        return Output::default();
    }
    let listed: HashSet<_> = listed.map(|task| ledger::key(&task.id)).collect();
    let agents = running.started.into_iter();
    let agents: Vec<_> = agents.filter(|agent| !listed.contains(agent.as_str())).collect();
    let mut output = Output::default();
    if !agents.is_empty() {
        output.record(None, Missing { agents });
    }
    output
}

/// The call's own choice comes first, then the agent's definition, then what the caller runs on.
pub(super) fn is_heavy(inputs: &Inputs) -> bool {
    let event = &inputs.event;
    let agent_type = event.tool_input.subagent_type.as_deref();
    let defined = agent_type.and_then(|it| agent::definition_of(inputs, it)).unwrap_or_default();
    let models = [
        event.tool_response.as_ref().and_then(|it| it.resolved_model.as_deref()),
        event.tool_input.model.as_deref(),
        defined.model.as_deref(),
        event.model.as_deref(),
    ];
    let efforts = [
        event.tool_input.effort.as_deref(),
        defined.effort.as_deref(),
        event.effort.as_ref().and_then(|it| it.level.as_deref()),
    ];
    let any_of = |choices: &[Option<&str>], names: &[&str]| {
        let mut chosen = choices.iter().flatten().map(|choice| choice.to_ascii_lowercase());
        chosen.find(|it| it != "inherit").is_some_and(|it| names.iter().any(|n| it.contains(n)))
    };
    // Haiku has no effort to set, so it inherits none from its caller.
    any_of(&models, &["opus", "fable"])
        || (any_of(&efforts, &["high", "max"]) && !any_of(&models, &["haiku"]))
}
