//! Finding the contract in what an agent was told.

use gate_prose::Duty::{self, Advise, Execute, Implement, QualityReview, Review, SpecReview};
use gate_prose::{Briefing, Contract, Outcome, Roles};

use crate::check;

const FOUR: &str = "Finish with DONE, DONE_WITH_CONCERNS, BLOCKED or NEEDS_CONTEXT.";

fn contract(agent_type: &str, system_prompt: Option<&str>, dispatch: &str) -> Option<Contract> {
    Roles::default().contract(&Briefing { agent_type, system_prompt, dispatch: Some(dispatch) })
}

fn told(dispatch: &str) -> Option<Contract> {
    contract("general-purpose", Some("Be useful."), dispatch)
}

fn duty(dispatch: &str) -> Option<Duty> {
    told(dispatch).map(|contract| contract.duty)
}

#[test]
fn the_four_statuses_make_an_implementer() {
    let prompts = [
        FOUR,
        "Mend the pump and report DONE / DONE_WITH_CONCERNS / BLOCKED / NEEDS_CONTEXT",
        "Mend the pump. End with DONE or BLOCKED.",
        "@pump End with one status: DONE, DONE_WITH_CONCERNS or BLOCKED.",
        "Mend the pump. DONE, DONE_WITH_CONCERNS, BLOCKED or NEEDS_CONTEXT.",
        "Mend the pump (DONE / DONE_WITH_CONCERNS / BLOCKED / NEEDS_CONTEXT).",
        "Never stop without DONE, DONE_WITH_CONCERNS, BLOCKED or NEEDS_CONTEXT.",
        "Termina con DONE, DONE_WITH_CONCERNS, BLOCKED o NEEDS_CONTEXT.",
        "Commit it, and head your note **Status:** DONE | DONE_WITH_CONCERNS | BLOCKED | NEEDS_CONTEXT",
        "Mend the pump.\n- DONE\n- DONE_WITH_CONCERNS\n- BLOCKED\n- NEEDS_CONTEXT",
        "Mend the pump.\n```\nStatus: DONE | DONE_WITH_CONCERNS | BLOCKED | NEEDS_CONTEXT\n```",
        "If it runs say DONE. If unsure say DONE_WITH_CONCERNS. If stuck say BLOCKED. If lost say NEEDS_CONTEXT.",
        "Mend the pump. Return a status: DONE, DONE_WITH_CONCERNS, BLOCKED, or NEEDS_CONTEXT.",
        "Your last line must be one of `DONE`, `DONE_WITH_CONCERNS`, `BLOCKED`.",
        "Mend the pump.\n\nStatus: DONE | DONE_WITH_CONCERNS | BLOCKED | NEEDS_CONTEXT",
        "Then reply in a few lines (the rest goes in the\nreport file):\n- **Status:** DONE | BLOCKED\n- Commits",
        "**Report your status:**\r\n- DONE: all is well\r\n- NEEDS_CONTEXT: say what\r\n- BLOCKED: say why",
        "End with a status. Nothing after it:\n\n| Status | When |\n|---|---|\n| DONE | fine |\n| BLOCKED | not |",
        "## Output format\n\n```\nStatus: DONE | DONE_WITH_CONCERNS | BLOCKED\n```",
        "Use DONE if it works. Use DONE_WITH_CONCERNS if you doubt it. Use BLOCKED if it does not.",
        "修好水泵。\n状态：DONE | DONE_WITH_CONCERNS | BLOCKED | NEEDS_CONTEXT",
        "修好水泵，完成后请汇报状态：DONE、DONE_WITH_CONCERNS 或 BLOCKED",
        "Review the pump and fix what you find. Report DONE, DONE_WITH_CONCERNS or BLOCKED.",
        "Review the old pump, then add a valve. Report DONE, DONE_WITH_CONCERNS or BLOCKED.",
        "Review the old pump. Add a valve. Report DONE, DONE_WITH_CONCERNS or BLOCKED.",
        "Give the pump a valve.\nReview the plan first.\nReport DONE, DONE_WITH_CONCERNS or BLOCKED.",
        "You are fixing review findings. Report DONE, DONE_WITH_CONCERNS or BLOCKED.",
        "Check the spec, then build the pump. Report DONE, DONE_WITH_CONCERNS or BLOCKED.",
        "The review said:\n❌ Issues found: no valve\nTask quality: Needs fixes\n\nReport DONE or BLOCKED.",
    ];
    check(prompts.map(|prompt| (prompt, Some(Implement))), duty);
}

#[test]
fn words_that_are_only_quoted_or_discussed_make_no_contract() {
    let prompts = [
        "Where is the pump defined?",
        "Say DONE when you have finished.",
        "Grep for DONE, DONE_WITH_CONCERNS, BLOCKED or NEEDS_CONTEXT.",
        "DONE, DONE_WITH_CONCERNS, BLOCKED, NEEDS_CONTEXT are the keys of that map.",
        "Tell each worker to end with DONE, DONE_WITH_CONCERNS, BLOCKED or NEEDS_CONTEXT.",
        "The script returns DONE, DONE_WITH_CONCERNS, BLOCKED or NEEDS_CONTEXT. Who calls it?",
        "Translate these:\n- DONE\n- DONE_WITH_CONCERNS\n- BLOCKED\n- NEEDS_CONTEXT",
        "## Handling each result\n\n- DONE: go on\n- DONE_WITH_CONCERNS: read\n- BLOCKED: help\n- NEEDS_CONTEXT: answer",
        "Parse this:\n```\nStatus: DONE | DONE_WITH_CONCERNS | BLOCKED | NEEDS_CONTEXT\n```",
        "Rewrite state_of(). Return APPROVED or CHANGES_REQUESTED.",
        "Check this.\n\nReport:\n- Changed: pump.rs\n- Checked: tests\n- Deviations: none",
        "If you are stuck, report BLOCKED or NEEDS_CONTEXT.",
        "Tell me when you are done or blocked.",
        "Find every use of DONE, DONE_WITH_CONCERNS, BLOCKED and NEEDS_CONTEXT.",
        "Report where DONE, DONE_WITH_CONCERNS and BLOCKED are parsed.",
        "Add an enum with the values DONE, DONE_WITH_CONCERNS, BLOCKED and NEEDS_CONTEXT.",
        "Document the protocol. Subagents end with DONE, DONE_WITH_CONCERNS, BLOCKED or NEEDS_CONTEXT.",
        "The worker should poll the queue and return DONE, DONE_WITH_CONCERNS or BLOCKED.",
        "Rewrite poll(). Return DONE or BLOCKED.",
        "Add a jobs table.\n\nstatus: DONE | BLOCKED",
        "Write a parser for lines like these:\nStatus: DONE | DONE_WITH_CONCERNS | BLOCKED",
        "Proofread this prompt:\n\n```\nFinish with DONE, DONE_WITH_CONCERNS or BLOCKED.\n```",
        "Proofread this prompt:\n\n> Finish with DONE, DONE_WITH_CONCERNS or BLOCKED.",
        "Is \"Mend it, then report DONE, DONE_WITH_CONCERNS or BLOCKED\" clear enough?",
        "Do not end with DONE, DONE_WITH_CONCERNS or BLOCKED this time.",
        "Summarise this.\n\nStatus: DONE_WITH_CONCERNS\nThe valve is DONE, the pump BLOCKED.",
        "Summarise.\n\n## Report\n\nStatus: DONE\n\nStatus: DONE_WITH_CONCERNS\nThe pump is slow.",
        "Check the executor's report:\n\n- **Changed**: a.rs\n- **Checked**: tests\n- **Deviations**: none",
        "Check this.\n\n## Report\n\n**Changed**: a.rs\n**Checked**: tests\n**Deviations**: none",
        "Act on this advice.\n\n## Recommendation\nWait.\n## Reasoning\nCheap.\n## Risks/unknowns\nFew.",
        "看看这个。\n\n- DONE\n- BLOCKED",
        "List the orders that are APPROVED, ISSUES aside.",
        "Report the approved designs, issues found in them, and their owners.",
    ];
    check(prompts.map(|prompt| (prompt, None)), duty);
}

#[test]
fn a_reviewers_vocabulary_gives_its_duty() {
    let cases = [
        (
            "Compare it with the brief.\n\nReport:\n- ✅ COMPLIANT: if it matches\n- ❌ ISSUES: [gaps]",
            SpecReview,
        ),
        ("Compare it with the brief. Answer COMPLIANT, ISSUES_FOUND or NEEDS_CONTEXT.", SpecReview),
        ("Report:\n- ✅ Spec compliant (when it matches)\n- ❌ Issues found: [gaps]", SpecReview),
        ("4. Report: ✅ Spec compliant OR ❌ Issues", SpecReview),
        ("You are a spec reviewer. Reply APPROVED or ISSUES_FOUND.", SpecReview),
        (
            "You are a spec compliance reviewer.\nEnd with DONE, DONE_WITH_CONCERNS or BLOCKED.",
            SpecReview,
        ),
        ("Review the change. Answer ACCEPTABLE, ISSUES_FOUND or NEEDS_CONTEXT.", QualityReview),
        (
            "You are a code quality reviewer. Spec compliance is settled.\n\nReport:\n- ✅ APPROVED\n- ❌ ISSUES (Critical | Minor)",
            QualityReview,
        ),
        (
            "## Output\n\n### Spec Compliance\n\n- ✅ Spec compliant | ❌ Issues found\n\n### Assessment\n\n**Task quality:** [Approved | Needs fixes]",
            Review,
        ),
        (
            "Review task 3. Give a spec verdict (✅/❌), then:\n\nTask quality: Approved | Needs fixes",
            Review,
        ),
        (
            "Review task 3. Output: Spec ✅/❌, issues, and Task quality: Approved or Needs fixes.",
            Review,
        ),
        ("Review the pump. Reply APPROVED or CHANGES REQUESTED.", Review),
        ("Look at the pump.\n\nVerdict: APPROVE | REQUEST_CHANGES", Review),
        ("You are a code quality reviewer. Answer Approved or Needs changes.", QualityReview),
        ("Compare it with the brief. COMPLIANT or ISSUES_FOUND.", SpecReview),
        ("Rename it. Sections: Changed, Checked, Deviations", Execute),
        ("Rename it.\n\nOutput:\n- Changed: files\n- Checked: runs\n- Deviations: any", Execute),
        ("Here is a plan. Reply APPROVED or ISSUES_FOUND.", Review),
        ("Review this plan.\n\n**Status:** Approved | Issues Found", Review),
        (
            "Review the branch.\n\n### Assessment\n\n**Ready to merge?** [Yes | No | With fixes]",
            Review,
        ),
        (
            "### Verdict\n\n**Fix round:** [All findings addressed, nothing new\nbroken | Findings remain open]",
            Review,
        ),
        (
            "Review the pump. It reported Status: DONE.\nEnd with DONE, DONE_WITH_CONCERNS or BLOCKED.",
            Review,
        ),
        (
            "Rename it. Return these sections:\n- **Changed**: files\n- **Checked**: runs\n- **Deviations**: any",
            Execute,
        ),
        ("Which queue? End with Recommendation / Reasoning / Risks-unknowns.", Advise),
    ];
    check(cases.map(|(prompt, duty)| (prompt, Some(duty))), duty);
}

#[test]
fn a_name_from_the_table_needs_to_have_been_told() {
    let role =
        |agent_type, system_prompt| contract(agent_type, system_prompt, "Go.").map(|it| it.role);
    for (agent_type, system_prompt, expected) in [
        ("implementer", Some(FOUR), Some("implementer")),
        ("Kit:Code-Quality-Reviewer", Some(FOUR), Some("quality-reviewer")),
        ("spec-reviewer", Some("We use COMPLIANT and ISSUES_FOUND here."), Some("spec-reviewer")),
        ("implementer", Some("Write the code and say what you did."), None),
        ("executor", Some("Say what you changed and checked."), None),
        ("executor", Some(FOUR), Some("implementer")),
        ("Executor", None, Some("executor")),
        ("kit:executor", None, None),
        ("Explore", None, None),
        ("", None, None),
    ] {
        assert_eq!(role(agent_type, system_prompt).as_deref(), expected, "{agent_type}");
    }
    assert!(!contract("implementer", Some(FOUR), "Go.").unwrap().from_prompt_only);
    assert!(told(FOUR).unwrap().from_prompt_only);
}

#[test]
fn an_agent_is_held_to_the_words_that_it_was_given() {
    let contract = told("Mend it. Report DONE, HALF_WAY, FAILED or BLOCKED.").unwrap();
    assert_eq!(contract.wanted(), "a line with `Status:` and then DONE or BLOCKED");
    let cases = [
        ("Status: HALF_WAY\nThe valve is left.", (None, true)),
        ("FAILED: the key does not fit.", (Some(Outcome::Fail), true)),
        ("Status: NEEDS_CONTEXT\nWhich pump?", (Some(Outcome::NeedsContext), true)),
        ("Status: ALMOST", (None, false)),
    ];
    check(cases, |report| {
        let reading = contract.read(report, true);
        (reading.outcome, reading.problems.is_empty())
    });
}

#[test]
fn the_way_out_is_always_accepted() {
    for prompt in [
        FOUR,
        "Report:\n- ✅ Spec compliant\n- ❌ Issues found: [gaps]",
        "Answer COMPLIANT, ISSUES or NEEDS_CONTEXT.",
        "Task quality: Approved | Needs fixes",
        "Review it. Reply APPROVE or REQUEST_CHANGES.",
        "Ready to merge? [Yes | No | With fixes]",
        "Fix round: All findings addressed | Findings remain open",
    ] {
        let contract = told(prompt).unwrap();
        let wanted = contract.wanted();
        let (label, choices) = wanted.split_once('`').unwrap().1.split_once("` and then ").unwrap();
        let choices = choices.replace(" (or NEEDS_CONTEXT, with what you lack)", ", NEEDS_CONTEXT");
        for choice in choices.replace(" or ", ", ").split(", ") {
            let report = format!("I read the pump.\n\n{label} {choice}");
            assert_eq!(contract.read(&report, true).problems, [], "{report}");
        }
    }
}

#[test]
fn a_dispatch_may_ask_a_known_role_for_another_form() {
    let critic =
        contract("critic", None, "Judge the plan. Reply APPROVED or ISSUES_FOUND.").unwrap();
    assert_eq!(critic.duty, Advise);
    assert_eq!(critic.read("APPROVED", false).outcome, Some(Outcome::Pass));
    assert!(critic.read("It is fine.", false).is_incomplete());
}

#[test]
fn either_of_two_vocabularies_in_one_prompt_will_do() {
    let contract =
        told(&format!("The task was: Mend it. {FOUR}\n\nReply APPROVED or ISSUES_FOUND.")).unwrap();
    for report in ["APPROVED", "DONE"] {
        assert_eq!(contract.read(report, false).outcome, Some(Outcome::Pass), "{report}");
    }
}

#[test]
fn a_pasted_task_does_not_let_a_reviewer_pass_in_an_implementers_words() {
    let dispatch = format!("Review this task and fix any typos: Mend it. {FOUR}");
    let reviewer = contract("spec-reviewer", Some(FOUR), &dispatch).unwrap();
    assert!(reviewer.read("Status: complete", false).is_incomplete());
}

#[test]
fn a_general_reviewer_asked_about_one_subject_answers_for_that_one() {
    let dispatch = "You are a spec compliance reviewer. Answer COMPLIANT or ISSUES.";
    let reviewer = contract("reviewer", Some("Be strict."), dispatch).unwrap();
    let reading = reviewer.read("❌ ISSUES: no valve", false);
    assert_eq!((reviewer.duty, reading.spec, reading.quality), (Review, Some(Outcome::Fail), None));
}

#[test]
fn a_reviewer_is_read_only_unless_asked_to_make_changes() {
    let cases = [
        ("Review pump.rs.", true),
        ("Review this task: Fix the pump.", true),
        ("Review pump.rs. The implementer will fix any faults.", true),
        ("Review pump.rs. Do not fix anything.", true),
        ("Review pump.rs, read-only. The task was: find and fix the leak.", true),
        ("Review pump.rs and fix what you find.", false),
        ("Review pump.rs. mode:autofix", false),
    ];
    check(cases, |dispatch| {
        contract("code-quality-reviewer", Some(FOUR), dispatch).unwrap().read_only
    });
    assert!(told("Review it. Reply APPROVED or ISSUES_FOUND.").unwrap().read_only);
    assert!(told(&format!("Review it, read-only. {FOUR}")).unwrap().read_only);
    assert!(!told(&format!("Review it. {FOUR}")).unwrap().read_only);
    assert!(contract("critic", None, "Which queue?").unwrap().read_only);
    assert!(!contract("implementer", None, "Go.").unwrap().read_only);
    assert!(
        !told("Mend it. End with Recommendation, Reasoning and Risks/unknowns.").unwrap().read_only
    );
}
