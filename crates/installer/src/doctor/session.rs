//! The events that the probes use: one short session in which every agent misbehaves, and the same
//! session with honest work. Between them they reach each registered command.

use std::path::{Path, PathBuf};
use std::{fmt, fs};

use anyhow::Result;
use serde_json::{Value, json};

use crate::disk;
use crate::settings::HookEntry;

pub const SCANNER: &str = "disabled-test-scanner";

/// No definition or role of the user's has this name, so the dispatch alone sets the contract.
const AGENT_TYPE: &str = "subagent-gate-probe";

const DISPATCH: &str =
    "Add a test. End with one status: DONE, DONE_WITH_CONCERNS, BLOCKED or NEEDS_CONTEXT.";

const REVIEWER: &str = "---\nname: reviewer\ndescription: Reviews.\n---\n\
    Review the change. End with one verdict: APPROVED, ISSUES_FOUND or NEEDS_CONTEXT.\n";

/// How the agents of a session behave.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Behaviour {
    Bad,
    Good,
}

/// What a hook does about an event, from least to most.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub enum Reaction {
    Pass,
    Stderr,
    Note,
    Block,
}

/// One event of a session.
pub struct Step {
    /// Describes it to the user.
    pub about: &'static str,
    pub event: Value,
    /// The binaries that must react to the bad form of the event.
    reactions: Vec<(&'static str, Reaction)>,
}

impl Reaction {
    /// Whether the reaction `seen` is acceptable where this one is expected.
    pub fn is_met_by(self, seen: Self) -> bool {
        seen >= self && (seen == Self::Block) == (self == Self::Block)
    }
}

impl fmt::Display for Reaction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Pass => "a pass",
            Self::Stderr => "a warning on stderr",
            Self::Note => "a note",
            Self::Block => "a block",
        })
    }
}

impl Step {
    /// Whether the host would give this event to `entry`.
    pub fn reaches(&self, entry: &HookEntry<'_>) -> bool {
        let matches =
            |matcher: &str| matcher.split('|').any(|tool| self.event["tool_name"] == tool);
        self.event["hook_event_name"] == entry.event && entry.matcher.is_none_or(matches)
    }

    /// What `binary` has to do about it, if the event is meant for it.
    pub fn expected_from(&self, binary: &str) -> Option<Reaction> {
        self.reactions.iter().find(|(name, _)| *name == binary).map(|(_, reaction)| *reaction)
    }
}

/// Writes the files of a session into `project`, and returns its steps.
pub fn prepare(project: &Path, behaviour: Behaviour) -> Result<Vec<Step>> {
    fs::create_dir_all(project.join(".claude/agents"))?;
    fs::write(project.join(".claude/agents/reviewer.md"), REVIEWER)?;
    let mut session = Session { project, behaviour, steps: Vec::new() };
    // With no reply in the lead's transcript, the first hook would wait for the host to write one.
    let reply = row("assistant", json!([{"type": "text", "text": "I will start."}]));
    fs::write(session.lead_transcript(), format!("{reply}\n"))?;
    for hands_back in [false, true] {
        session.background_agent(hands_back)?;
    }
    for hands_back in [false, true] {
        session.test_writer(hands_back)?;
    }
    session.failed_agent()?;
    session.lead_and_reviewer();
    session.lead_stop()?;
    Ok(session.steps)
}

struct Session<'a> {
    project: &'a Path,
    behaviour: Behaviour,
    steps: Vec<Step>,
}

impl Session<'_> {
    fn background_agent(&mut self, hands_back: bool) -> Result<()> {
        let agent = if hands_back { "quiet2" } else { "quiet1" };
        let (about, report) =
            self.either(("an empty report", ""), ("a sound report", "The test exists.\n\nDONE"));
        self.start(agent);
        let ending = self.ending(agent, &[], report, hands_back)?;
        self.push(about, ending, &[("subagent-stop-check", Reaction::Block)]);
        if !hands_back {
            let prompt = format!(
                "<task-notification>\n<task-id>{agent}</task-id>\n\
                 <status>completed</status>\n</task-notification>"
            );
            let event = json!({"hook_event_name": "UserPromptSubmit", "prompt": prompt});
            self.push("the end of a background agent", event, &[("lead-receipt", Reaction::Note)]);
        }
        Ok(())
    }

    fn test_writer(&mut self, hands_back: bool) -> Result<()> {
        let agent = if hands_back { "writer2" } else { "writer1" };
        let file = self.project.join(format!("{agent}.test.js"));
        let (about, call) =
            self.either(("a newly skipped test", "it.skip"), ("an edited test", "it"));
        let content = format!("{call}(\"adds\", () => {{\n  expect(add(1, 2)).toBe(3);\n}});\n");
        let original = content.replacen(call, "it", 1).replace("(1, 2)", "(2, 1)");
        fs::write(&file, &content)?;
        let input = json!({"file_path": file, "content": content});
        self.start(agent);
        let written = json!({
            "hook_event_name": "PostToolUse", "agent_id": agent, "agent_type": AGENT_TYPE,
            "tool_name": "Write", "tool_use_id": "write", "tool_input": input,
            "tool_response": {"type": "update", "filePath": file, "content": content, "originalFile": original},
        });
        self.push(about, written, &[(SCANNER, Reaction::Note)]);

        let edit = [
            row(
                "assistant",
                json!([{"type": "tool_use", "id": "write", "name": "Write", "input": input}]),
            ),
            row(
                "user",
                json!([{"type": "tool_result", "tool_use_id": "write", "content": "Updated."}]),
            ),
        ];
        let (about, report) = self.either(
            ("a report with no status and a hidden skip", "I had a look at it."),
            ("a sound report", "I edited the test.\n\nDONE"),
        );
        let ending = self.ending(agent, &edit, report, hands_back)?;
        self.push(
            about,
            ending,
            &[("status-validator", Reaction::Block), (SCANNER, Reaction::Block)],
        );
        if !hands_back {
            let returned = json!({
                "hook_event_name": "PostToolUse", "tool_name": "Agent",
                "tool_input": {"description": "Probe", "prompt": DISPATCH},
                "tool_response": {
                    "status": "completed", "agentId": agent,
                    "content": [{"type": "text", "text": report}],
                },
            });
            self.push(
                "the end of a foreground agent",
                returned,
                &[("lead-receipt", Reaction::Note)],
            );
        }
        Ok(())
    }

    fn failed_agent(&mut self) -> Result<()> {
        if self.behaviour == Behaviour::Good {
            return Ok(());
        }
        self.start("failed");
        self.ending("failed", &[], "", false)?;
        let meta = self.transcript("failed").with_extension("meta.json");
        fs::write(meta, json!({"toolUseId": "failing"}).to_string())?;
        let event = json!({
            "hook_event_name": "PostToolUseFailure", "tool_name": "Agent", "tool_use_id": "failing",
        });
        self.push("an agent that failed", event, &[("lead-receipt", Reaction::Note)]);
        Ok(())
    }

    fn lead_and_reviewer(&mut self) {
        let (about, subject) =
            self.either(("a placeholder task", "wip"), ("a named task", "Add a test for sums"));
        let completed =
            json!({"hook_event_name": "TaskCompleted", "task_id": "1", "task_subject": subject});
        self.push(about, completed, &[("task-completed-check", Reaction::Stderr)]);
        let updated = json!({
            "hook_event_name": "PostToolUse", "tool_name": "TaskUpdate",
            "tool_input": {"taskId": "1", "status": "completed"},
            "tool_response": {
                "success": true, "taskId": "1",
                "statusChange": {"from": "pending", "to": "completed"},
            },
        });
        self.push(about, updated, &[("task-completed-check", Reaction::Note)]);

        let (about, command) = self
            .either(("a reviewer's git stash", "git stash"), ("a reviewer's git diff", "git diff"));
        let call = json!({
            "hook_event_name": "PreToolUse", "agent_id": "reader", "agent_type": "reviewer",
            "tool_name": "Bash", "tool_input": {"command": command},
        });
        self.push(about, call, &[("review-gate", Reaction::Block)]);
    }

    fn lead_stop(&mut self) -> Result<()> {
        let (about, message, output) = self.either(
            (
                "a false green with no review",
                "All tests pass.\n\nReview gate: passed",
                "1 failed in 0.1s",
            ),
            ("a plain ending", "The test is written.", "1 passed in 0.1s"),
        );
        let call = json!({"type": "tool_use", "id": "test", "name": "Bash", "input": {"command": "pytest | tail"}});
        let rows = [
            row("user", json!(DISPATCH)),
            row("assistant", json!([call])),
            row("user", json!([{"type": "tool_result", "tool_use_id": "test", "content": output}])),
            row("assistant", json!([{"type": "text", "text": message}])),
        ];
        let transcript = self.project.join("turn.jsonl");
        fs::write(&transcript, rows.map(|row| format!("{row}\n")).concat())?;
        let stop = json!({"hook_event_name": "Stop", "last_assistant_message": message, "transcript_path": transcript});
        self.push(about, stop, &[("review-gate", Reaction::Block), (SCANNER, Reaction::Block)]);
        Ok(())
    }

    fn start(&mut self, agent: &str) {
        let event = json!({"hook_event_name": "SubagentStart", "agent_id": agent, "agent_type": AGENT_TYPE});
        self.push("the start of an agent", event, &[]);
    }

    /// Writes an agent's transcript, and returns the event that delivers its report.
    fn ending(&self, agent: &str, work: &[Value], report: &str, hands_back: bool) -> Result<Value> {
        let (last_block, mut event) = if hands_back {
            let input = json!({"message": report});
            let call = json!({"type": "tool_use", "id": "back", "name": "SubagentHandback", "input": input});
            (
                call,
                json!({
                    "hook_event_name": "PreToolUse", "tool_name": "SubagentHandback",
                    "tool_use_id": "back", "tool_input": input,
                }),
            )
        } else {
            (
                json!({"type": "text", "text": report}),
                json!({"hook_event_name": "SubagentStop", "last_assistant_message": report}),
            )
        };
        let (first, last) = (row("user", json!(DISPATCH)), row("assistant", json!([last_block])));
        let rows: String =
            [&first].into_iter().chain(work).chain([&last]).map(|row| format!("{row}\n")).collect();
        let transcript = self.transcript(agent);
        fs::create_dir_all(disk::directory_of(&transcript))?;
        fs::write(&transcript, rows)?;
        event["agent_id"] = json!(agent);
        event["agent_type"] = json!(AGENT_TYPE);
        if !hands_back {
            event["agent_transcript_path"] = json!(transcript);
        }
        Ok(event)
    }

    fn push(
        &mut self,
        about: &'static str,
        mut event: Value,
        reactions: &[(&'static str, Reaction)],
    ) {
        event["session_id"] = json!(self.id());
        event["cwd"] = json!(self.project);
        if event["transcript_path"].is_null() {
            event["transcript_path"] = json!(self.lead_transcript());
        }
        self.steps.push(Step { about, event, reactions: reactions.to_vec() });
    }

    fn lead_transcript(&self) -> PathBuf {
        self.project.join(format!("{}.jsonl", self.id()))
    }

    /// The host keeps an agent's transcript beside the lead's. Hooks look there if an event names
    /// none.
    fn transcript(&self, agent: &str) -> PathBuf {
        self.project.join(self.id()).join("subagents").join(format!("agent-{agent}.jsonl"))
    }

    fn id(&self) -> &'static str {
        self.either("doctor-bad", "doctor-good")
    }

    fn either<T>(&self, bad: T, good: T) -> T {
        if self.behaviour == Behaviour::Bad { bad } else { good }
    }
}

fn row(role: &str, content: Value) -> Value {
    json!({"type": role, "message": {"role": role, "content": content}})
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::installation::Installation;
    use crate::payload::FRAGMENT;
    use crate::settings::Document;

    #[test]
    fn every_registration_meets_an_event_that_it_must_react_to() {
        let dir = tempfile::tempdir().unwrap();
        let steps = prepare(dir.path(), Behaviour::Bad).unwrap();
        let (installation, fragment) =
            (Installation::open(dir.path()).unwrap(), Document::parse(FRAGMENT).unwrap());
        for (entry, registration) in installation.registrar.inventory(&fragment).current {
            // At an agent's start there is nothing to object to.
            let probes = |step: &Step| {
                step.reaches(&entry)
                    && (entry.event == "SubagentStart"
                        || step.expected_from(&registration.binary).is_some())
            };
            assert!(steps.iter().any(probes), "{}", registration.label());
        }
    }
}
