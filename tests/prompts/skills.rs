//! The skills are valid and whole, and what loads into every conversation stays small.

use super::document::{Document, names_in, read};

const RULE: &str = "rules/subagent-patterns.md";

fn skill(name: &str) -> Document {
    let keys = ["name", "description", "argument-hint", "disable-model-invocation"];
    Document::read(&format!("skills/{name}/SKILL.md"), &keys)
}

/// The client asks for permission before it reads any other file of a skill.
#[test]
fn each_skill_is_one_file_and_named_after_its_folder() {
    for name in names_in("skills") {
        assert_eq!(skill(&name).fields["name"], name);
        assert_eq!(names_in(&format!("skills/{name}")), ["SKILL"]);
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
fn each_prompt_that_hands_out_files_has_a_verify_line() {
    for name in ["agent-routing", "subagent-driven-change", "subagent-driven-development"] {
        let body = skill(name).body;
        let prompts: Vec<_> = body.split("files: <glob>, <glob>\n").skip(1).collect();
        assert!(!prompts.is_empty(), "{name}");
        for rest in prompts {
            assert!(rest.trim_start().starts_with("verify: `<command>`\n"), "{name}");
        }
    }
}

#[test]
fn only_the_user_can_invoke_the_summary() {
    assert_eq!(skill("session-summary").fields["disable-model-invocation"], "true");
}

/// The rule reaches every subagent, and the lead gets the lists as well.
#[test]
fn what_loads_into_every_conversation_is_short() {
    let listed = |path: String| {
        let text = read(path);
        let keys = ["name: ", "description: ", "tools: "];
        let values = text.lines().filter_map(|line| keys.iter().find_map(|k| line.strip_prefix(k)));
        values.map(str::len).sum::<usize>()
    };
    let agents = names_in("agents").into_iter().map(|name| format!("agents/{name}.md"));
    let skills = names_in("skills").into_iter().map(|name| format!("skills/{name}/SKILL.md"));
    let (rule, lists) = (read(RULE).len(), agents.chain(skills).map(listed).sum::<usize>());
    assert!(rule <= 1300, "the rule has {rule} bytes");
    assert!(lists <= 1750, "the lists of agents and skills have {lists} bytes");
}

#[test]
fn routing_names_the_setting_that_gives_a_worktree_local_commits() {
    assert!(skill("agent-routing").body.contains("`worktree.baseRef` is `\"head\"`"));
}
