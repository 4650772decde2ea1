//! The skills are valid and whole, and the rule points to each of them.

use super::document::{Document, in_project, names_in, read};

const RULE: &str = "rules/subagent-patterns.md";

fn skill(name: &str) -> Document {
    Document::read(&format!("skills/{name}/SKILL.md"), &["name", "description", "argument-hint"])
}

#[test]
fn each_skill_is_named_after_its_folder_and_in_the_rule() {
    let rule = read(RULE);
    for name in names_in("skills") {
        assert_eq!(skill(&name).fields["name"], name);
        assert!(rule.contains(&format!("`{name}`")), "the rule leaves out {name}");
    }
}

#[test]
fn the_links_in_a_skill_are_exactly_its_reference_files() {
    for name in names_in("skills") {
        let body = skill(&name).body;
        let links = body.split("](references/").skip(1);
        let mut linked: Vec<&str> = links.map(|link| link.split_once(".md)").unwrap().0).collect();
        linked.sort_unstable();
        linked.dedup();
        let folder = format!("skills/{name}/references");
        let files = if in_project(&folder).exists() { names_in(&folder) } else { Vec::new() };
        assert_eq!(linked, files, "{name}");
    }
}

#[test]
fn a_skill_that_takes_a_mode_explains_all_four() {
    for name in ["subagent-driven-change", "subagent-driven-development", "review-gate"] {
        let Document { fields, body } = skill(name);
        assert!(body.contains("$ARGUMENTS"), "{name}");
        for mode in ["interactive", "autofix", "report-only", "headless"] {
            assert!(fields["argument-hint"].contains(mode), "{name}: {mode}");
            assert!(body.contains(&format!("| `{mode}`")), "{name}: {mode}");
        }
    }
}

#[test]
fn the_rule_is_short_enough_to_load_into_every_conversation() {
    assert!(read(RULE).lines().count() <= 65);
}
