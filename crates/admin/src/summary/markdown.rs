//! The summary for a pull request, with what is open first.

use std::fmt::{self, Write};

use super::agent::Agent;
use super::code_spans;
use super::session::{Listed, Session};

pub(super) fn render(session: &Session) -> Result<String, fmt::Error> {
    let mut out = format!("## {}\n", session.outcome());
    list(&mut out, &session.open)?;
    if !session.allowed.is_empty() {
        writeln!(out, "\n### Allowed")?;
        list(&mut out, &session.allowed)?;
    }
    out.extend(session.render_agents(&agent)?);
    writeln!(out, "\nSession {}: {}", inert(&session.id), inert(&session.heading()))?;
    Ok(out)
}

fn agent(out: &mut String, agent: &Agent) -> fmt::Result {
    if agent.begins_group {
        writeln!(out, "\n### {}\n", inert(agent.task_heading().as_deref().unwrap_or("Agents")))?;
    }
    writeln!(out, "- **{}** {}", inert(&agent.who), inert(&agent.ending()))?;
    let mut facts = agent.facts().into_iter();
    facts.try_for_each(|(label, fact)| writeln!(out, "  - {}: {}", inert(&label), inert(&fact)))
}

fn list(out: &mut String, items: &[Listed]) -> fmt::Result {
    out.extend(items.first().map(|_| '\n'));
    items.iter().try_for_each(|Listed { kind, agent, why, .. }| {
        writeln!(out, "- **{kind}**, {}: {}", inert(agent), inert(why))
    })
}

/// One line as Markdown that shows it and does nothing else. Any word that is not plain goes into a
/// code span, since a backslash does not stop a code host from linking `@name`, `#12` or a URL.
fn inert(line: &str) -> String {
    let mut out = String::with_capacity(line.len() + 8);
    for (piece, code) in code_spans(line) {
        for word in piece.split_inclusive(' ') {
            let start = word.trim_start_matches(['"', '(']);
            let core = start.trim_end_matches([' ', '"', ')', ',', ';', '.']);
            let core = core.strip_suffix(':').unwrap_or(core).trim_end_matches('"');
            if is_plain(core) {
                out += word;
            } else {
                out += &word[..word.len() - start.len()];
                push_code(&mut out, core);
                out += &start[core.len()..];
            }
        }
        code.into_iter().for_each(|code| push_code(&mut out, code));
    }
    out
}

fn is_plain(word: &str) -> bool {
    let is_time = word.chars().all(|c| c.is_ascii_digit() || c == ':') && !word.starts_with(':');
    is_time || word.chars().all(|c| c.is_alphanumeric() || "-'…".contains(c))
}

fn push_code(out: &mut String, code: &str) {
    // Two spans that touch would read as one with a double backtick in it.
    if out.ends_with('`') {
        out.push(' ');
    }
    if !code.is_empty() {
        out.extend(["`", code, "`"]);
    }
}

#[cfg(test)]
mod tests {
    use super::inert;

    #[test]
    fn plain_words_and_commands_stay_as_they_are() {
        let line = "`pytest -q` failed (1 failed, 2 passed) in \"the café's total\" at 14:05";
        assert_eq!(inert(line), line);
    }

    #[test]
    fn markup_links_and_mentions_become_code() {
        for (line, expected) in [
            ("\"**Approved** by @ana, see #12\"", "\"`**Approved**` by `@ana`, see `#12`\""),
            ("![a](https://example.com/a.png)", "`![a](https://example.com/a.png`)"),
            ("www.example.com :tada: <!-- &lt;", "`www.example.com` `:tada`: `<!--` `&lt`;"),
            ("a ` *b*", "a  `*b*`"),
            ("`a``b`*c*", "`a` `b` `*c*`"),
            ("\\`*a*`", "`\\` `*a*`"),
        ] {
            assert_eq!(inert(line), expected);
        }
    }
}
