//! A lead that follows a shipped skill gets from its start to its end with no refusal, where edits
//! are accepted and only Bash is allowed. Prompts and commands are taken from the skills' text.

use gate_client_tests::{Agent, LEAD, Sandbox, Script, Session};
use serde_json::json;

use crate::project::*;

const CHANGE: &str = include_str!("../../../skills/subagent-driven-change/SKILL.md");
const GATE: &str = include_str!("../../../skills/review-gate/SKILL.md");
const ROUTING: &str = include_str!("../../../skills/agent-routing/SKILL.md");

const SPEC_MET: &str = "## Deliverables\n\n1. Count the quantity - PRESENT (cart.js:1)\n\n\
    ## Disabled tests\n\nNone.\n\n## Fresh verification\n\n`node --test`: 2 passed.\n\n\
    ## Status\n\nDONE";
const QUALITY_FAILED: &str = "## Findings\n\n### Blocking\n\n\
    - cart.js:1 - An item with no quantity makes the total NaN. Default it to 1.\n\n\
    ## Status\n\nBLOCKED";
const QUALITY_MET: &str = "## Findings\n\n### Blocking\n\nNone.\n\n## Status\n\nDONE";

/// The product in one of its two forms.
struct Setup {
    sandbox: Sandbox,
    /// What stands before the name of an agent or a skill.
    scope: &'static str,
}

fn installed_and_as_a_plugin() -> [Setup; 2] {
    let mut plugin = Sandbox::new(FILES);
    plugin.load_plugin();
    [Setup { sandbox: installed(), scope: "" }, Setup { sandbox: plugin, scope: "subagent-gate:" }]
}

impl Setup {
    /// Plays a session that the user opens by typing the skill's name.
    fn invoke(&self, skill: &str, lead: Script) -> Session {
        let session = self.sandbox.play_with(&format!("/{}{skill}", self.scope), "Bash", lead);
        assert_eq!(session.refusals(), [""; 0]);
        assert_smooth(&session);
        session
    }

    /// Loads a skill as the model does.
    fn load(&self, skill: &str) -> Script {
        let skill = format!("{}{skill}", self.scope);
        Script::new().call("Skill", json!({"skill": skill, "args": "mode:headless"}))
    }

    fn agent(&self, name: &str, agent_type: &str, prompt: &str, script: Script) -> Agent {
        Agent::new(name, &format!("{}{agent_type}", self.scope), prompt, script)
    }

    fn implementer(&self, task: &str, script: Script) -> Agent {
        let prompt = template(CHANGE, "2. Implement", task);
        self.agent(&format!("builder {task}"), "implementer", &prompt, script)
    }

    /// A review of either stage, which does what its agent's prompt says and files `report`.
    fn stage_review(&self, agent_type: &str, task: &str, round: &str, report: &str) -> Agent {
        let heading = match agent_type {
            SPEC_REVIEWER => "3. Review for the spec",
            _ => "4. Review for quality",
        };
        let prompt = template(CHANGE, heading, task).replace("<round>", round);
        let path = prompt.lines().find_map(|line| line.strip_prefix("output_path: ")).unwrap();
        let script = Script::new()
            .bash("git diff HEAD && git status --short")
            .bash(RUN_TESTS)
            .then(file_review(path, report));
        self.agent(&format!("{agent_type} {task}.{round}"), agent_type, &prompt, script)
    }

    /// Step 2 of `review-gate`.
    fn independent_review(&self) -> Script {
        let heading = "2. Freeze the scope, and dispatch";
        let fingerprint = code_block(GATE, heading, "sh").replace("BASE", "HEAD");
        let review = Script::new().bash("git diff HEAD").say(APPROVED);
        let reviewer = self.agent("reviewer", "reviewer", &template(GATE, heading, "all"), review);
        Script::new().bash(&fingerprint).dispatch(reviewer).bash(&fingerprint)
    }
}

/// The first block of code in `language` after `heading`.
fn code_block<'a>(text: &'a str, heading: &str, language: &str) -> &'a str {
    let (_, section) = text.split_once(&format!("# {heading}\n")).unwrap();
    let (_, block) = section.split_once(&format!("```{language}\n")).unwrap();
    block.split_once("```").unwrap().0
}

/// The prompt under `heading`, with its dispatch lines filled in.
fn template(skill: &str, heading: &str, task: &str) -> String {
    code_block(skill, heading, "text")
        .replace("<id>", task)
        .replace("<glob>, <glob>", "cart.js, *.md")
        .replace("<command>", RUN_TESTS)
        .replace("<review folder>", &review_folder())
}

fn review_folder() -> String {
    let (_, rest) = CHANGE.split_once("**Review folder.** `").unwrap();
    let folder = rest.split_once('`').unwrap().0;
    format!("{{project}}/{}", folder.replace("${CLAUDE_SESSION_ID}", "session"))
}

/// Step 1 of `subagent-driven-change`.
fn prepare() -> Script {
    Script::new()
        .bash("git stash create; git rev-parse HEAD")
        .write(&format!("{}/.gitignore", review_folder()), "*\n")
}

fn read_findings(file: &str) -> Script {
    Script::new().call("Read", json!({"file_path": format!("{}/{file}", review_folder())}))
}

#[test]
fn one_change_with_a_fix_round() {
    for setup in installed_and_as_a_plugin() {
        let work = fix().say(DONE).then(read_findings("1-quality-1.txt")).then(second_fix());
        let lead = prepare()
            .dispatch(setup.implementer("1", work.say(DONE)))
            .dispatch(setup.stage_review(SPEC_REVIEWER, "1", "1", SPEC_MET))
            .then(read_findings("1-spec-1.txt"))
            .dispatch(setup.stage_review(QUALITY_REVIEWER, "1", "1", QUALITY_FAILED))
            .resume("builder 1", &template(CHANGE, "Fix rounds, at either stage", "1"))
            .say("The fix is under way.")
            .dispatch(setup.stage_review(QUALITY_REVIEWER, "1", "2", QUALITY_MET))
            .bash(RUN_TESTS)
            .write(&format!("{}/1-run.txt", review_folder()), "Both reviews passed.\n")
            .say("The cart counts quantities. Both reviews passed, and so do the tests.");
        let session = setup.invoke("subagent-driven-change", lead);

        let briefing = session.briefing(LEAD);
        assert!(briefing.contains("# Working with subagents"), "the rule is loaded");
        assert!(briefing.contains(&format!("`.subagent-gate/{}`", session.id())));
        assert!(session.heard(LEAD).contains("Count the quantity - PRESENT"));
        assert_eq!(lead_notes_with(&session, " reported ").len(), 5);
        assert_eq!(lead_notes_with(&session, "\nopen: "), [""; 0]);
        assert_eq!(setup.sandbox.shell("git status --short"), " M cart.js\n");
    }
}

#[test]
fn a_plan_of_two_tasks_and_its_final_review() {
    for setup in installed_and_as_a_plugin() {
        let document = Script::new().write("{project}/README.md", "Totals count quantities.\n");
        let document = document.bash(RUN_TESTS).say("I wrote README.md.\n\nDONE");
        let mut lead = create_task("Count quantities")
            .then(create_task("Document the total"))
            .then(setup.load("subagent-driven-change"))
            .then(prepare());
        for (task, work) in [("1", fix().say(DONE)), ("2", document)] {
            lead = lead
                .dispatch(setup.implementer(task, work))
                .dispatch(setup.stage_review(SPEC_REVIEWER, task, "1", SPEC_MET))
                .dispatch(setup.stage_review(QUALITY_REVIEWER, task, "1", QUALITY_MET))
                .bash("git add -A && git commit -qm 'Finish a task'")
                .then(complete_task(task));
        }
        let lead = lead
            .bash(RUN_TESTS)
            .then(setup.load("review-gate"))
            .then(setup.independent_review())
            .say("Review gate: passed");
        let session = setup.invoke("subagent-driven-development", lead);

        assert!(session.briefing(LEAD).contains("# A plan, task by task"));
        assert!(session.heard(LEAD).contains("# One task, built and reviewed"));
        assert!(session.heard(LEAD).contains("# The review gate"));
        assert_eq!(session.notes(LEAD).len(), 7, "one receipt for each agent, and nothing else");
        let committed = setup.sandbox.shell("git diff --name-only HEAD~2");
        assert_eq!(committed, "README.md\ncart.js\n");
    }
}

#[test]
fn the_review_gate_with_an_independent_reviewer() {
    for setup in installed_and_as_a_plugin() {
        let lead = fix()
            .then(setup.independent_review())
            .bash("echo 'Review gate: passed with residual risk' > \"$(mktemp)\"")
            .say("Review gate: passed with residual risk\n\nNothing tests a negative quantity.");
        assert!(setup.invoke("review-gate", lead).briefing(LEAD).contains("# The review gate"));
    }
}

#[test]
fn the_critic_advises_and_the_executor_acts() {
    let advice = "## Recommendation\n\nMultiply inside total().\n\n## Reasoning\n\n\
        It has one caller.\n\n## Risks/unknowns\n\nStored carts may lack a quantity.";
    let report = "## Changed\n\n- cart.js:1\n\n## Checked\n\n\
        - Before the change, `node --test` was red as predicted: `2 == 6`\n\
        - After it, `node --test`: 2 passed\n\n## Deviations\n\nNone.";
    for setup in installed_and_as_a_plugin() {
        let work = Script::new().bash(RUN_TESTS).then(fix()).say(report);
        let prompt = template(ROUTING, "What to put in the prompt", "1");
        let lead = Script::new()
            .dispatch(setup.agent("critic", "critic", "Where?", say(advice)).in_background())
            .dispatch(setup.agent("executor", "executor", &prompt, work));
        let session = setup.invoke("agent-routing", lead);

        assert!(session.briefing(LEAD).contains("# Routing work to subagents"));
        for (name, model) in [("critic", "opus"), ("executor", "sonnet")] {
            assert!(session.opening(name)["model"].to_string().contains(model), "{name}");
        }
    }
}

/// The client fills in the command's paths and session, so one run gets it and a second runs it.
#[test]
fn the_summary_finds_its_binary_and_its_session() {
    for setup in installed_and_as_a_plugin() {
        let work = Script::new()
            .dispatch(setup.implementer("1", fix().say(DONE)))
            .dispatch(setup.agent("checker", "reviewer", "Review cart.js.", say(APPROVED)));
        let skill = setup.invoke("session-summary", work).briefing(LEAD);
        let command = code_block(&skill, "This session at a glance", "sh");

        let shown = setup.invoke("session-summary", Script::new().bash(command)).heard(LEAD);
        for fact in ["builder 1", "cart.js", RUN_TESTS] {
            assert!(shown.contains(fact), "{fact:?} is not in:\n{shown}");
        }
    }
}

#[test]
fn a_write_outside_the_project_counts_as_a_refusal() {
    let reviewer = Script::new().write("{scratch}/review.txt", PASS).say(PASS);
    let lead = Script::new().dispatch(Agent::new("spec", SPEC_REVIEWER, "Review it.", reviewer));
    assert_one(installed().play_with("Go.", "Bash", lead).refusals(), &["Write", "review.txt"]);
}
