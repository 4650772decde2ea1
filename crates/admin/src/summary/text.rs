//! The summary for a terminal. What is open comes last, where the eye is when the command ends.

use std::fmt::{self, Write};

use super::session::{Listed, Session};

pub(super) fn render(session: &Session) -> Result<String, fmt::Error> {
    let mut out = format!("Session {}: {}\n", session.id, session.heading());
    for (task, agents) in session.tasks() {
        let indent = if task.is_some() { "  " } else { "" };
        writeln!(out)?;
        if let Some(task) = task {
            writeln!(out, "{task}")?;
        }
        for agent in agents {
            writeln!(out, "{indent}{} {}", agent.who, agent.ending())?;
            for (label, fact) in agent.facts() {
                writeln!(out, "{indent}  {label}: {fact}")?;
            }
        }
    }
    if !session.allowed.is_empty() {
        list(&mut out, "Allowed", &session.allowed)?;
    }
    list(&mut out, &session.outcome(), &session.open)?;
    Ok(out)
}

fn list(out: &mut String, heading: &str, items: &[Listed]) -> fmt::Result {
    writeln!(out, "\n{heading}{}", if items.is_empty() { '.' } else { ':' })?;
    let width = items.iter().map(|item| item.kind.len()).max().unwrap_or(0);
    items.iter().try_for_each(|it| writeln!(out, "  {:width$}  {}: {}", it.kind, it.agent, it.why))
}
