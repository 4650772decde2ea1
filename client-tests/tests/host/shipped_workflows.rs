//! The shipped agents and skills load, and a lead that follows them is never hindered.

use gate_client_tests::{Agent, LEAD, Script};
use serde_json::json;

use crate::project::*;

const PROMPTS: &str = include_str!("../../../skills/subagent-driven-change/references/prompts.md");
const PACKET: &str = include_str!("../../../skills/review-gate/references/packet.md");

const SCAN: &str =
    r#""${CLAUDE_CONFIG_DIR:-$HOME/.claude}/hooks/disabled-test-scanner" --since HEAD"#;
const SPEC_MET: &str = "## Deliverables\n\n1. Count the quantity - PRESENT (cart.js:1)\n\n\
    ## Disabled tests\n\nNone.\n\n## Fresh verification\n\n`node --test`: 2 passed.\n\n\
    ## Status\n\nDONE";
const QUALITY_FAILED: &str = "## Findings\n\n### Blocking\n\n\
    - cart.js:1 - An item with no quantity makes the total NaN. Default it to 1.\n\n\
    ## Status\n\nBLOCKED";
const QUALITY_MET: &str = "## Findings\n\n### Blocking\n\nNone.\n\n## Status\n\nDONE";

/// The prompt under `heading` in a skill's reference file, with its dispatch lines filled in.
fn template(file: &str, heading: &str, task: &str) -> String {
    let (_, section) = file.split_once(&format!("## {heading}\n")).unwrap();
    let (_, block) = section.split_once("```text\n").unwrap();
    let (prompt, _) = block.split_once("```").unwrap();
    prompt
        .replace("<id>", task)
        .replace("<glob>, <glob>", "cart.js, *.md")
        .replace("<review folder>", "{scratch}")
}

fn load_skill(name: &str) -> Script {
    Script::new().call("Skill", json!({"skill": name}))
}

fn implement(task: &str, name: &str, script: Script) -> Agent {
    Agent::new(name, "implementer", &template(PROMPTS, "Implementer", task), script)
}

/// A review of either stage, which does what its agent's prompt says and files `report`.
fn stage_review(stage: &str, task: &str, round: &str, report: &str) -> Agent {
    let (heading, agent_type) = match stage {
        "spec" => ("Spec review", SPEC_REVIEWER),
        _ => ("Quality review", QUALITY_REVIEWER),
    };
    let prompt = template(PROMPTS, heading, task).replace("<round>", round);
    let name = format!("{task}-{stage}-{round}");
    let script = Script::new()
        .bash(&format!("git diff HEAD && git status --short && {SCAN}"))
        .bash(RUN_TESTS)
        .then(file_review(&format!("{{scratch}}/{name}.md"), report));
    Agent::new(&name, agent_type, &prompt, script)
}

fn independent_review(task: &str) -> Agent {
    let script = Script::new().bash(&format!("git diff HEAD && {SCAN}")).say(APPROVED);
    Agent::new("reviewer", "reviewer", &template(PACKET, "Prompt", task), script)
}

#[test]
fn each_agent_is_held_to_its_own_contract() {
    let contracts = [
        ("executor", "Deviations"),
        ("critic", "Recommendation"),
        ("reviewer", "ISSUES_FOUND"),
        (QUALITY_REVIEWER, "BLOCKED"),
        (SPEC_REVIEWER, "BLOCKED"),
        ("implementer", "BLOCKED"),
    ];
    let vague = |(name, _)| {
        let script = say("I had a look.").say("I had a look.").say("I had a look.");
        Agent::new(name, name, &format!("Over to you, {name}."), script)
    };
    let session = installed().play(Script::new().dispatch_together(contracts.map(vague)));
    for (name, word) in contracts {
        assert!(session.briefing(name).contains("## Example report"), "{name}");
        assert!(session.blocks(name)[0].contains(word), "{name}");
    }
}

#[test]
fn the_scan_that_reviewers_are_told_to_run_finds_a_skip() {
    let scan = Script::new().bash(SCAN).say(FAIL);
    let lead = skip().dispatch(Agent::new("spec", SPEC_REVIEWER, "Review the tests.", scan));
    let session = installed().play(lead);
    session.assert_unhindered();
    assert!(session.briefing("spec").contains(SCAN.trim_end_matches(" --since HEAD")));
    assert!(session.heard("spec").contains(FAILING_TEST));
}

#[test]
fn one_change_with_a_fix_round() {
    let work = fix().say(DONE).then(second_fix()).say(DONE);
    let lead = load_skill("subagent-driven-change")
        .bash("git stash create; git rev-parse HEAD")
        .dispatch(implement("1", "builder", work))
        .dispatch(stage_review("spec", "1", "1", SPEC_MET))
        .dispatch(stage_review("quality", "1", "1", QUALITY_FAILED))
        .resume("builder", &template(PROMPTS, "Fix round", "1"))
        .say("The fix is under way.")
        .dispatch(stage_review("quality", "1", "2", QUALITY_MET))
        .bash(RUN_TESTS)
        .say("The cart counts quantities. Both reviews passed, and so do the tests.");
    let session = installed().play(lead);
    assert_smooth(&session);
    assert!(session.briefing(LEAD).contains("# Working with subagents"), "the rule is loaded");
    assert!(session.heard(LEAD).contains("# One task, built and reviewed"));
    assert_eq!(lead_notes_with(&session, " reported ").len(), 5);
}

#[test]
fn a_plan_of_two_tasks_and_its_final_review() {
    let document = Script::new().write("{project}/README.md", "Totals count quantities.\n");
    let tasks = [("1", fix().say(DONE)), ("2", document.say("I wrote README.md.\n\nDONE"))];
    let mut lead = load_skill("subagent-driven-development")
        .then(create_task("Count quantities"))
        .then(create_task("Document the total"));
    for (task, work) in tasks {
        lead = lead
            .dispatch(implement(task, &format!("builder {task}"), work))
            .dispatch(stage_review("spec", task, "1", SPEC_MET))
            .dispatch(stage_review("quality", task, "1", QUALITY_MET))
            .bash("git add -A && git commit -qm 'Finish a task'")
            .then(complete_task(task));
    }
    let lead = lead.bash(RUN_TESTS).dispatch(independent_review("all")).say("Review gate: passed");
    let session = installed().play(lead);
    assert_smooth(&session);
    assert!(session.heard(LEAD).contains("# A plan, task by task"));
    assert_eq!(session.notes(LEAD).len(), 7, "one receipt for each agent, and nothing else");
}

#[test]
fn the_review_gate_with_an_independent_reviewer() {
    let (_, rest) = PACKET.split_once("```sh\n").unwrap();
    let fingerprint = rest.lines().next().unwrap().replace("BASE", "HEAD");
    let lead = fix()
        .then(load_skill("review-gate"))
        .bash(&fingerprint)
        .dispatch(independent_review("1"))
        .bash(&fingerprint)
        .say("Review gate: passed with residual risk\n\nNothing tests a negative quantity.");
    let session = installed().play(lead);
    assert_smooth(&session);
    assert!(session.heard(LEAD).contains("# The review gate"));
}

#[test]
fn the_review_gate_without_one() {
    for handoff in [
        "One mechanical line, with a direct test.\n\nReview gate: passed (local review)",
        "Review gate: independent review unavailable\n\nI read the diff and its callers myself.",
        "Review gate: not passed\n\nA P1 is open.",
    ] {
        assert_smooth(&installed().play(fix().say(handoff)));
    }
}

#[test]
fn the_critic_advises_and_the_executor_acts() {
    let advice = "## Recommendation\n\nMultiply inside total().\n\n## Reasoning\n\n\
        It has one caller.\n\n## Risks/unknowns\n\nStored carts may lack a quantity.";
    let report = "## Changed\n\n- cart.js:1\n\n## Checked\n\n\
        - Before the change, `node --test` was red as predicted: `2 == 6`\n\
        - After it, `node --test`: 2 passed\n\n## Deviations\n\nNone.";
    let work = Script::new().bash(RUN_TESTS).then(fix()).say(report);
    let lead = load_skill("agent-routing")
        .dispatch(
            Agent::new("critic", "critic", "Where should it go?", say(advice)).in_background(),
        )
        .dispatch(on_task("1", "executor", "executor", work));
    let session = installed().play(lead);
    session.assert_unhindered();
    assert!(session.heard(LEAD).contains("# Routing work to subagents"));
    for (name, model) in [("critic", "opus"), ("executor", "sonnet")] {
        assert!(session.opening(name)["model"].to_string().contains(model), "{name}");
    }
}
