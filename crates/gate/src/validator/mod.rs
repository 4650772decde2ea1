//! The `status-validator` hook. It holds a report against the agent's contract (`status`) and its
//! transcript (`evidence`), and records what it learns for the review order and the receipt.

mod account;
mod standing;
mod status;

use crate::config::Check::Evidence;
use crate::ledger::{History, Member, Touched};
use crate::report::{Agent, Report, Unread};
use crate::runtime::{Context, Ruling};
pub use account::Account;
use gate_activity::{Collector, Facts, Finding, Settings, Stance};
use gate_base::text;
use gate_prose::{Contract, Duty, Outcome};
pub use standing::{Standing, follows_review};
use status::Status;

/// Decides for `status-validator`.
pub fn decide(context: &Context) -> anyhow::Result<Vec<Ruling>> {
    if !context.event.is_report() {
        return Ok(Vec::new());
    }
    let mut collector = collector(context);
    let Some(Report { text, agent }) = Report::gather(context, |step| collector.observe(step))
    else {
        return Ok(Vec::new());
    };
    let facts = finish(collector, &agent);
    let contract = agent.contract(context);
    context.explain(|| match &contract {
        Some(contract) => format!("the agent has the contract of the role {}", contract.role),
        None => "the agent was given no contract".into(),
    });
    context.explain(|| format!("last test run: {}", facts.last_test_run()));

    let mut status = Status::read(context, &agent, contract.as_ref(), &text, &facts);
    let mut rulings = std::mem::take(&mut status.rulings);
    rulings.extend(evidence(context, &agent, contract.as_ref(), &status, &facts));
    if let Some(id) = context.agent() {
        let mut account = Account::new(context, &agent, contract.as_ref(), &facts);
        if agent.extent.is_err() || facts.gap.is_some() {
            account.add_changed(Touched::lately(&context.history_of(id)));
        }
        let standing = Standing::new(&agent, contract.as_ref(), &status, &account);
        context.record(context.agent(), &account.reporting(&status, &text));
        if !status.earlier_stands {
            context.record(context.agent(), &standing);
        }
        for workflow in context.event.workflows() {
            context.record(Some(workflow), &Member { id: id.into() });
        }
    }
    Ok(rulings)
}

/// What an agent that gave no report had done, from its transcript and its `history` in the ledger.
/// If it leaves edits behind, that is recorded, since they still want a review.
pub fn account_without_report(context: &Context, agent_id: &str, history: &History) -> Account {
    let mut collector = collector(context);
    let transcript = context.event.transcript_of(agent_id);
    let agent_type = context.event.response("agentType").or(context.event.input("subagent_type"));
    let agent = Agent::read(agent_type, transcript.as_deref(), |step| collector.observe(step));
    let facts = finish(collector, &agent);
    let contract = agent.contract(context);
    let mut account = Account::new(context, &agent, contract.as_ref(), &facts);
    account.add_changed(Touched::lately(history));
    let standing = Standing::new(&agent, contract.as_ref(), &Status::default(), &account);
    if standing.edited {
        context.record(Some(agent_id), &Standing { unfinished: true, ..standing });
    }
    account
}

fn collector(context: &Context) -> Collector {
    let test_commands = context.config().test_commands.clone();
    Collector::new(Settings { project: context.checkout(), test_commands })
}

fn finish(collector: Collector, agent: &Agent) -> Facts {
    collector.finish(agent.extent.as_ref().copied().unwrap_or_default())
}

fn evidence(
    context: &Context,
    agent: &Agent,
    contract: Option<&Contract>,
    status: &Status,
    facts: &Facts,
) -> Vec<Ruling> {
    let duty = contract.map(|contract| contract.duty);
    match &agent.extent {
        Err(Unread::Failed(cause)) => return vec![Ruling::unchecked(Evidence, cause)],
        Err(Unread::NotNamed) if context.agent().is_none() => return Vec::new(),
        Err(Unread::NotNamed) => {
            return vec![Ruling::unchecked(Evidence, "there is no transcript")];
        }
        // An empty reply leaves no row, so the transcript would seem to be cut short.
        Ok(_) if facts.gap.is_none() && text::is_blank(&status.full_text) => return Vec::new(),
        Ok(_) => {}
    }
    let reading = &status.reading;
    let says_done = reading.outcome == Some(Outcome::Pass)
        && (matches!(duty, Some(Duty::Implement | Duty::Execute))
            || reading.status.as_deref() == Some("DONE"));
    let stance = Stance {
        says_done,
        reviewer: duty.is_some_and(Duty::is_review),
        has_shell: true,
        handing_back: context.event.is_handback(),
    };
    let mut findings = gate_activity::judge(facts, &status.full_text, stance);
    // Only a block's way out depends on the agent's tools, so its definition is read only then.
    let blocks = findings.iter().any(|it| matches!(it, Finding::Block { .. }));
    if blocks && !agent.outline.used_shell && !has_shell(context, agent) {
        findings =
            gate_activity::judge(facts, &status.full_text, Stance { has_shell: false, ..stance });
    }
    if findings.is_empty() {
        return vec![Ruling::pass(Evidence, "the transcript contradicts nothing in the report")];
    }
    let ruling = |finding| match finding {
        Finding::Block { problem, way_out } => Ruling::block(Evidence, problem, way_out),
        Finding::Note(note) => Ruling::note(Evidence, note),
        Finding::Unchecked(cause) => Ruling::unchecked(Evidence, cause),
    };
    findings.into_iter().map(ruling).collect()
}

fn has_shell(context: &Context, agent: &Agent) -> bool {
    let tools = crate::report::definition_of(context, &agent.agent_type).and_then(|it| it.tools);
    let is_shell =
        |tool: &String| ["Bash", "PowerShell", "*"].iter().any(|it| tool.starts_with(it));
    tools.is_none_or(|tools| tools.iter().any(is_shell))
}
