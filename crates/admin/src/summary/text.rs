//! The summary for a terminal. What is open comes last, where the eye is when the command ends.

use std::fmt::{self, Write};

use super::agent::Agent;
use super::session::{Listed, Session};

pub(super) fn render(session: &Session) -> Result<String, fmt::Error> {
    let mut out = format!("Session {}: {}\n", session.id, session.heading());
    out.extend(session.render_agents(&agent)?);
    if !session.allowed.is_empty() {
        list(&mut out, "Allowed", &session.allowed)?;
    }
    list(&mut out, &session.outcome(), &session.open)?;
    Ok(out)
}

fn agent(out: &mut String, agent: &Agent) -> fmt::Result {
    if agent.begins_group {
        writeln!(out)?;
        agent.task_heading().iter().try_for_each(|task| writeln!(out, "{task}"))?;
    }
    let indent = if agent.task().is_some() { "  " } else { "" };
    writeln!(out, "{indent}{} {}", agent.who, agent.ending())?;
    agent.facts().iter().try_for_each(|(label, fact)| writeln!(out, "{indent}  {label}: {fact}"))
}

fn list(out: &mut String, heading: &str, items: &[Listed]) -> fmt::Result {
    writeln!(out, "\n{heading}{}", if items.is_empty() { '.' } else { ':' })?;
    let width = items.iter().map(|item| item.kind.len()).max().unwrap_or(0);
    items.iter().try_for_each(|it| writeln!(out, "  {:width$}  {}: {}", it.kind, it.agent, it.why))
}
