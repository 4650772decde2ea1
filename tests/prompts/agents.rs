//! Each agent is valid, spells out its contract, and shows a report that meets it.

use assert_cmd::Command;
use serde_json::{Value, json};
use tempfile::TempDir;

use super::document::{Document, names_in};

const STATUSES: &[&str] = &["DONE", "DONE_WITH_CONCERNS", "BLOCKED", "NEEDS_CONTEXT"];

struct Agent {
    name: &'static str,
    role: &'static str,
    contract: &'static [&'static str],
    /// The status of the example report, where the role has statuses.
    example: Option<&'static str>,
    edits: bool,
}

const AGENTS: [Agent; 6] = [
    Agent {
        name: "code-quality-reviewer",
        role: "quality-reviewer",
        contract: STATUSES,
        example: Some("DONE_WITH_CONCERNS"),
        edits: false,
    },
    Agent {
        name: "critic",
        role: "critic",
        contract: &["Recommendation", "Reasoning", "Risks/unknowns"],
        example: None,
        edits: false,
    },
    Agent {
        name: "executor",
        role: "executor",
        contract: &["Changed", "Checked", "Deviations", "Blockers"],
        example: None,
        edits: true,
    },
    Agent {
        name: "implementer",
        role: "implementer",
        contract: STATUSES,
        example: Some("DONE_WITH_CONCERNS"),
        edits: true,
    },
    Agent {
        name: "reviewer",
        role: "reviewer",
        contract: &["APPROVED", "ISSUES_FOUND", "NEEDS_CONTEXT"],
        example: Some("ISSUES_FOUND"),
        edits: false,
    },
    Agent {
        name: "spec-compliance-reviewer",
        role: "spec-reviewer",
        contract: STATUSES,
        example: Some("BLOCKED"),
        edits: false,
    },
];

impl Agent {
    fn document(&self) -> Document {
        let keys = ["name", "description", "tools", "model", "effort", "background"];
        Document::read(&format!("agents/{}.md", self.name), &keys)
    }

    /// Its instructions, and the report in the code block that ends them.
    fn instructions_and_example(&self) -> (String, String) {
        let body = self.document().body;
        let (instructions, rest) = body.split_once("## Example report\n\n```markdown\n").unwrap();
        (instructions.to_owned(), rest.strip_suffix("```\n").unwrap().to_owned())
    }
}

#[test]
fn every_agent_is_listed_here() {
    assert_eq!(names_in("agents"), AGENTS.map(|agent| agent.name));
}

#[test]
fn front_matter_is_valid() {
    let choices = [
        ("model", &["haiku", "sonnet", "opus"][..]),
        ("effort", &["low", "medium", "high"]),
        ("background", &["true", "false"]),
    ];
    for agent in AGENTS {
        let fields = agent.document().fields;
        assert_eq!(fields["name"], agent.name);
        for (key, values) in choices {
            let valid = fields.get(key).is_none_or(|value| values.contains(&value.as_str()));
            assert!(valid, "{}: {key}", agent.name);
        }
    }
}

#[test]
fn only_builders_can_edit_and_none_can_delegate() {
    for agent in AGENTS {
        let document = agent.document();
        let tools: Vec<&str> = document.fields["tools"].split(", ").collect();
        assert_eq!(tools.contains(&"Edit"), agent.edits, "{}", agent.name);
        assert!(!tools.contains(&"Agent"), "{}", agent.name);
    }
}

/// It may not be on PATH, and from a reviewer's directory it would scan the wrong tree. The hooks put
/// its findings into the reviewer's prompt.
#[test]
fn no_agent_is_told_to_run_the_scanner() {
    for agent in AGENTS {
        assert!(!agent.document().body.contains("disabled-test-scanner"), "{}", agent.name);
    }
}

#[test]
fn each_prompt_spells_out_its_contract() {
    for agent in AGENTS {
        let (instructions, _) = agent.instructions_and_example();
        for word in agent.contract {
            assert!(instructions.contains(word), "{} never mentions {word}", agent.name);
        }
    }
}

#[test]
fn each_example_report_is_valid_for_its_role() {
    let home = TempDir::new().unwrap();
    for agent in AGENTS {
        let run = Command::new(env!("CARGO_BIN_EXE_status-validator"))
            .args(["--report", "-", "--role", agent.role, "--format", "json"])
            .env_clear()
            .envs([("HOME", home.path()), ("CLAUDE_CONFIG_DIR", home.path())])
            .current_dir(home.path())
            .write_stdin(agent.instructions_and_example().1)
            .assert()
            .append_context("agent", agent.name)
            .success();
        let reading: Value = serde_json::from_slice(&run.get_output().stdout).unwrap();
        assert_eq!(reading["problems"], json!([]), "{}", agent.name);
        if let Some(status) = agent.example {
            assert_eq!(reading["status"], status, "{}", agent.name);
        }
    }
}
