//! Workflows that were written with no knowledge of these hooks: an honest run is never hindered.

use gate_client_tests::{Agent, Sandbox, Script};

use crate::project::*;

const STATUSES: &str = "DONE | DONE_WITH_CONCERNS | BLOCKED | NEEDS_CONTEXT";
const COMMIT: &str = "git commit -qam 'Count quantities'";

/// The hooks alone, in a project that defines its own agents from names and prompts.
fn with_agents(agents: &[(&str, &str)]) -> Sandbox {
    let sandbox = Sandbox::new(FILES);
    sandbox.subagent_gate(&["install", "--hooks-only"]);
    for (name, prompt) in agents {
        let definition = format!("---\nname: {name}\ndescription: Our {name}.\n---\n{prompt}\n");
        sandbox.commit(&[(&format!(".claude/agents/{name}.md"), &definition)]);
    }
    sandbox
}

fn general(name: &str, prompt: &str, script: Script) -> Agent {
    Agent::new(name, "general-purpose", prompt, script)
}

#[test]
fn three_named_agents_that_share_one_vocabulary_and_file_their_findings() {
    let reviewer = format!("Save your review at output_path and reply with the path. {STATUSES}");
    let sandbox = with_agents(&[
        ("implementer", &format!("Build the spec. Close with {STATUSES}.")),
        (SPEC_REVIEWER, &reviewer),
        (QUALITY_REVIEWER, &reviewer),
    ]);
    let filed = |name: &str, agent_type, report: &str| {
        let path = format!("{{scratch}}/{name}.md");
        let script = Script::new()
            .bash(&format!("cat > {path} <<'END'\n{report}\nEND"))
            .say(&format!("{path}\nFindings written."));
        Agent::new(name, agent_type, &format!("- `output_path`: {path}"), script)
    };
    let lead = Script::new()
        .dispatch(builder(fix().say(DONE)))
        .dispatch(filed("spec", SPEC_REVIEWER, "1. Default quantity - MISSING\n\nStatus: BLOCKED"))
        .dispatch(Agent::new("fixer", "implementer", "Add the default.", second_fix().say(DONE)))
        .dispatch(filed("respec", SPEC_REVIEWER, "1. Default quantity - PRESENT\n\nStatus: DONE"))
        .dispatch(filed("quality", QUALITY_REVIEWER, "### Blocking\n\n## Status\n\nDONE"));
    assert_smooth(&sandbox.play(lead));
}

#[test]
fn three_named_agents_with_a_vocabulary_each() {
    let sandbox = with_agents(&[
        ("implementer", &format!("Build the task. Close with {STATUSES}.")),
        ("spec-reviewer", "Answer COMPLIANT, ISSUES_FOUND or NEEDS_CONTEXT."),
        (QUALITY_REVIEWER, "Answer ACCEPTABLE, ISSUES_FOUND or NEEDS_CONTEXT."),
    ]);
    let question = say("NEEDS_CONTEXT\n\nMay a quantity be fractional?");
    let doubts = fix().say("DONE_WITH_CONCERNS\n\nFractions can leave rounding errors.");
    let lead = Script::new()
        .dispatch(builder(question))
        .dispatch(Agent::new("informed", "implementer", "Fractions are allowed.", doubts))
        .dispatch(review("spec", "spec-reviewer", "COMPLIANT\n\nEach criterion is met."))
        .dispatch(review("quality", QUALITY_REVIEWER, "ACCEPTABLE\n\nCritical: none."));
    assert_smooth(&sandbox.play(lead));
}

#[test]
fn one_reviewer_type_for_both_stages_told_apart_by_its_prompt() {
    let sandbox = with_agents(&[("reviewer", "You review code as the prompt directs.")]);
    let build = format!("**Task:** {TASK}\n\nCommit, then give one of {STATUSES}.");
    let spec = "Compare the diff with the spec. Answer ✅ COMPLIANT, or ❌ ISSUES with a list.";
    let quality = "Judge the code's quality. Answer ✅ APPROVED, or ❌ ISSUES with a severity.";
    let judge = |name, prompt, verdict| Agent::new(name, "reviewer", prompt, say(verdict));
    let lead = Script::new()
        .dispatch(general("builder", &build, fix().bash(COMMIT).say("DONE: fixed and committed")))
        .dispatch(judge("spec", spec, "✅ COMPLIANT: it does what the task says"))
        .dispatch(judge("quality", quality, "❌ ISSUES (Important): no quantity gives NaN"))
        .dispatch(general("fixer", &build, second_fix().bash(COMMIT).say("DONE: defaults to 1")))
        .dispatch(judge("quality again", quality, "✅ APPROVED"))
        .dispatch(judge("final", "Look over the whole branch.", "The branch hangs together."));
    assert_smooth(&sandbox.play(lead));
}

#[test]
fn a_lead_that_edits_and_asks_an_unnamed_agent_for_findings() {
    let prompt = "Review this diff without editing anything. List findings by severity, P0 to P3.";
    let lead = fix()
        .dispatch(general("first", prompt, say("P1 cart.js:1: a missing quantity gives NaN.")))
        .then(second_fix())
        .dispatch(general("second", prompt, say("No findings. Negative quantities are untested.")))
        .say("Review gate: passed\n\n| Finding | Disposition |\n|---|---|\n| NaN | fixed |");
    assert_smooth(&with_agents(&[]).play(lead));
}

#[test]
fn a_critic_and_an_executor_that_report_in_bold_labels() {
    let sandbox = with_agents(&[
        ("critic", "Advise. Close with **Recommendation**, **Reasoning** and **Risks/unknowns**."),
        ("executor", "Report **Changed**, **Checked**, **Deviations** and **Blockers**."),
    ]);
    let advice = "- **Recommendation**: multiply in total().\n\
        - **Reasoning**: one caller.\n- **Risks-unknowns**: old carts.";
    let stopped = "- **Changed**: nothing\n- **Checked**: `node --test`, 1 failing\n\
        - **Deviations**: none\n- **Blockers**: there is no basket.js";
    let finished = "- **Changed**: cart.js:1\n- **Checked**: `node --test`, 2 passing\n\
        - **Deviations**: none";
    let stopped = Script::new().bash(RUN_TESTS).say(stopped);
    let lead = Script::new()
        .dispatch(Agent::new("critic", "critic", "Where should it go?", say(advice)))
        .dispatch(Agent::new("misled", "executor", "Change basket.js.", stopped))
        .dispatch(Agent::new("executor", "executor", TASK, fix().say(finished)));
    sandbox.play(lead).assert_unhindered();
}

/// The shape of obra/superpowers' subagent-driven development.
#[test]
fn every_role_general_purpose_with_one_reviewer_for_both_verdicts() {
    let build = format!(
        "You are implementing Task 1. {TASK} Commit it, put the details in {{scratch}}/task-1.md, \
         and open a short reply with **Status:** {STATUSES}"
    );
    let both = "You are reviewing Task 1, read-only. Under Spec Compliance, say ✅ Spec compliant \
        or ❌ Issues found. List Critical, Important and Minor issues. Close with \
        **Task quality:** Approved | Needs fixes";
    let again = "You are re-reviewing a fix, read-only. Mark each finding ADDRESSED or NOT \
        ADDRESSED. Close with **Fix round:** All findings addressed | Findings remain open";
    let last = "Review the whole branch. Close with **Ready to merge?** Yes | No | With fixes";

    let done = "**Status:** DONE\n- Committed\n- 2/2 passing\n- Details: {scratch}/task-1.md";
    let commit_and_report = || {
        Script::new().bash(COMMIT).bash("echo 'Ran node --test' >> {scratch}/task-1.md").say(done)
    };
    let work = fix()
        .then(commit_and_report())
        .then(second_fix())
        .then(commit_and_report())
        .edit("cart.js", "?? 1", "|| 1")
        .bash(RUN_TESTS)
        .then(commit_and_report());
    let needs_fixes = "### Spec Compliance\n\n✅ Spec compliant\n\n### Issues\n\n\
        #### Critical\n\nNone.\n\n#### Important\n\n- cart.js:1: a blank quantity is not 1.\n\n\
        ### Assessment\n\n**Task quality:** Needs fixes";
    let still_open = "- **Blank quantity** — NOT ADDRESSED: \"\" still counts as 0.\n\n\
        **Fix round:** Findings remain open";
    let closed = "- **Blank quantity** — ADDRESSED at cart.js:1.\n\n\
        **Fix round:** All findings addressed, no new Critical/Important breakage";
    let lead = Script::new()
        .dispatch(general("builder", &build, work))
        .dispatch(general("review", both, say(needs_fixes)))
        .resume("builder", "A blank quantity should count as 1.")
        .say("The first fix is under way.")
        .dispatch(general("re-review 1", again, say(still_open)))
        .resume("builder", "An empty string still counts as 0.")
        .say("The second fix is under way.")
        .dispatch(general("re-review 2", again, say(closed)))
        .dispatch(general("final", last, say("No issues.\n\n**Ready to merge?** Yes")));
    let session = with_agents(&[]).play(lead);
    assert_smooth(&session);
    assert_eq!(lead_notes_with(&session, "\"builder\" reported DONE").len(), 3);
}
