//! Reviewers' verdicts, and reviews that contradict themselves.

use gate_prose::Outcome::{Concerns, Fail, Pass};
use gate_prose::Problem;

use crate::{all_read_as, check, read};

#[test]
fn a_spec_verdict_is_read_with_or_without_its_emoji() {
    let compliant = [
        "COMPLIANT",
        "- ✅ COMPLIANT: each point is covered",
        "✅ Spec compliant",
        "Spec compliant. I read all four files.",
        "I read all four files.\n\n**Spec compliant** (nothing extra)",
        "Spec: ✅",
        "## 1. Spec compliance — PASS",
        "### Spec Compliance\n\n✅ Each point is covered.\n⚠️ Cannot verify from diff: the cron entry",
        "Verdict: APPROVED",
        "Spec compliant: yes",
        "The implementation is fully spec compliant.",
        "✅ Spec compliant | ❌ Issues found: none",
        "### Spec Compliance\n\n- ✅ Import\n- ❌ No extra features",
        "✅ Spec compliant\n❌ Issues found: none",
    ];
    all_read_as("spec-reviewer", Some("COMPLIANT"), &compliant);
    let issues = [
        "- ❌ ISSUES: there is no export",
        "ISSUES:\n- there is no export",
        "❌ Issues found:\n- there is no export",
        "Issues found: no export button exists.",
        "I read all four files.\n\nIssues found:\n- no export\n- an extra flag",
        "Spec compliance: ❌",
        "### Spec Compliance\n\n- ✅ Import\n- ❌ Export",
        "Verdict: NOT COMPLIANT",
        "Spec compliant: no",
        "Status: ISSUES",
    ];
    all_read_as("spec-reviewer", Some("ISSUES_FOUND"), &issues);
}

#[test]
fn a_quality_verdict_is_read_in_many_words() {
    let approved = [
        "✅ APPROVED",
        "LGTM",
        "PR #12 is ready to merge. The lock is sound.",
        "## Verdict\n\n- [ ] Rejected\n- [x] Approved\n- [ ] Changes requested",
        "**Fix round:** All three findings are addressed.",
        "Verdict: MERGE-WITH-NITS",
        "Approved: no issues at all",
        "**Verdict:** approve with nits",
        "VERDICT: APPROVED_WITH_NITS",
        "## Ready to merge?\n\n**Yes.** It is tidy.",
        "**Ready to merge: Yes**",
        "**Fix round:** All findings addressed, no new Critical/Important breakage",
        "## Issues found\n\nNone.\n\n## Verdict\n\nApproved",
        "- ✅ APPROVED\n- ❌ ISSUES (Minor): one long name",
        "## Spec compliance\n\nNot my stage.\n\n**Verdict:** Approved",
        "Verdict: needs fixes\n\n## Re-review\n\nCode quality: approved",
        "## Final verdict\n\nApproved\n\n## Initial verdict\n\nNEEDS FIXES",
    ];
    all_read_as("quality-reviewer", Some("APPROVED"), &approved);
    let issues = [
        "❌ ISSUES (Important): the lock leaks",
        "**Task quality:** Needs fixes",
        "**Ready to merge?** No",
        "Ready to merge: with fixes",
        "Ready to merge? Yes, with fixes",
        "**Fix round:** Findings remain open — the lock",
        "Verdict: REQUEST_CHANGES",
        "**Fix round:** One finding remains open.",
        "Approved: no. The lock leaks.",
        "The lock leaks.\n\nThis branch is not ready to merge.",
        "Verdict: APPROVED\n\n## Second pass\n\nVerdict: changes requested",
        "Verdict: changes requested\n\nThe lock leaks.\n\nStatus: DONE",
    ];
    all_read_as("quality-reviewer", Some("ISSUES_FOUND"), &issues);
}

#[test]
fn an_unread_verdict_is_never_approval() {
    let reports = [
        "It looks fine.",
        "Review complete.",
        "Status: Complete",
        "Done.",
        "Verdict: it depends",
        "A paid order is approved.",
        "The change is ready to merge once the lock is fixed.",
        "OK - the lock is taken first.",
        "It costs one more call. Acceptable.",
        "- Quality: clean and tidy",
        "Verdict: all findings must be addressed",
        "**Task quality:** [Approved | Needs fixes]",
        "**Ready to merge?** [Yes | No | With fixes]",
        "This could be APPROVED once the lock is fixed.",
        "Approved orders skip the lock, which is acceptable.",
        "Implementer status: DONE\n\nI have not looked yet.",
        "## What the implementer claims\n\nStatus: DONE\n\n## Findings\n\n- The lock leaks.",
        "## Issues\n\n- The lock leaks.",
        "## Tests\n\nResult: PASS\n\n## Findings\n\n- The lock leaks.",
        "Notes.\n## Paging\nStatus: acceptable for now\n## Nits\n- a\n- b\n- c",
        "Spec: ✅",
    ];
    all_read_as("quality-reviewer", None, &reports);
}

#[test]
fn two_verdicts_are_kept_apart_and_the_worse_is_the_outcome() {
    let cases = [
        ("✅ Spec compliant\n\nTask quality: Approved", (Some(Pass), Some(Pass), Some(Pass))),
        ("✅ Spec compliant\n\nTask quality: Needs fixes", (Some(Pass), Some(Fail), Some(Fail))),
        (
            "### Spec Compliance\n❌ Issues found: no export\n### Assessment\nTask quality: Approved",
            (Some(Fail), Some(Pass), Some(Fail)),
        ),
        ("Spec: ✅ | Quality: needs fixes", (Some(Pass), Some(Fail), Some(Fail))),
        ("Spec ❌, quality approved", (Some(Fail), Some(Pass), Some(Fail))),
        ("Verdict: spec PASS / quality FAIL", (Some(Pass), Some(Fail), Some(Fail))),
        (
            "Spec: ✅\n\nThe lock leaks.\n\nVerdict: needs fixes",
            (Some(Pass), Some(Fail), Some(Fail)),
        ),
        ("Spec: ❌\n\n## Round 2\n\nVerdict: approved", (Some(Pass), Some(Pass), Some(Pass))),
        (
            "### Spec\n- ❌ Export is absent\n### Assessment\nTask quality: Approved",
            (Some(Fail), Some(Pass), Some(Fail)),
        ),
        ("COMPLIANT", (Some(Pass), None, Some(Pass))),
        ("The lock leaks.\n\nBLOCKED", (Some(Fail), Some(Fail), Some(Fail))),
        ("Verdict: approved with reservations", (Some(Concerns), Some(Concerns), Some(Concerns))),
    ];
    check(cases, |report| {
        let reading = read("reviewer", report);
        (reading.spec, reading.quality, reading.outcome)
    });
}

#[test]
fn a_reviewer_of_one_subject_is_read_on_that_subject() {
    let both = "Spec: ✅\n\n### Critical\n\n- The lock leaks.\n\nTask quality: Needs fixes";
    let spec = read("spec-reviewer", both);
    assert_eq!((spec.outcome, spec.quality, spec.problems), (Some(Pass), Some(Fail), vec![]));
    assert_eq!(read("quality-reviewer", both).outcome, Some(Fail));
    let alone = read("spec-reviewer", "Nothing is missing.\n\nDONE");
    assert_eq!((alone.spec, alone.quality), (Some(Pass), None));
}

/// The problems of a review that has `body` and then passes.
fn problems_with(body: &str) -> Vec<Problem> {
    read("reviewer", &format!("{body}\n\n## Status\n\nDONE")).problems
}

#[test]
fn a_pass_may_not_fail_an_item() {
    let cases = [
        ("1. Export - MISSING", true),
        ("1.\u{a0}Export\u{a0}-\u{a0}MISSING", true),
        ("1. Import - PRESENT\n2. Export — **INCOMPLETE**: no header row", true),
        ("- No new dependency: VIOLATED (adds left-pad)", true),
        ("| Item | Grade |\n|---|---|\n| Export | ❌ MISSING |", true),
        ("- MISSING: a test of the export", true),
        ("- The limit is now 50 - MISSING", true),
        ("- A fixed page size - VIOLATED", true),
        ("- Fixed-width columns - MISSING", true),
        ("- Previous page link - MISSING", true),
        ("- [MISSING] The export", true),
        ("- Export (INCOMPLETE)", true),
        ("- ❌ MISSING a test of the export", true),
        ("- ❌ MISSING items: none", false),
        ("- Previously: export - MISSING", false),
        ("> Export - MISSING\n\nThat was last time.", false),
        ("- Rename MISSING to ABSENT - PRESENT", false),
        ("- Export - PRESENT (was MISSING)", false),
        ("- Export - MISSING in round 1, now fixed", false),
        ("- Export - MISSING (resolved in 12ab)", false),
        ("- MISSING: none", false),
        ("Nothing is MISSING or INCOMPLETE.", false),
        ("Grades: PRESENT | INCOMPLETE | MISSING", false),
        ("5 present, 0 MISSING", false),
        ("- The API answers `FIELD_MISSING`", false),
        ("- For an absent row the function returns: `MISSING`", false),
        ("- Missing: a nicer name", false),
        ("```\nexport - MISSING\n```", false),
        ("## Previous review\n\n- Export - MISSING", false),
        ("- Export - MISSING\n\n## Round 2\n\nThe export is there.", false),
    ];
    check(cases, |body| matches!(problems_with(body)[..], [Problem::FailingGrade { .. }]));
}

#[test]
fn a_pass_may_not_leave_a_critical_finding_open() {
    let cases = [
        ("### Blocking\n\n- pump.rs:4 - The lock leaks", true),
        ("#### Critical (Must Fix)\n\n1. **No input check**\n   It must be fixed.", true),
        ("## 🔴 Critical issues\n\n### The lock leaks\n\nOn every error.", true),
        ("**Critical**\n- The lock leaks", true),
        ("- **Critical:** the lock leaks", true),
        ("### Critical\n\n`pump.rs:4` leaks the lock.", true),
        ("### Critical\n\n| Place | Fault |\n|---|---|\n| pump.rs | leak |", true),
        ("### Critical\n\n- The key leaked. Fixed.\n- The lock leaks. Not addressed.", true),
        ("### Critical\n\n- pump.rs:4 - The file is never closed, so a fixed pool runs dry", true),
        ("### Critical\n\n- pump.rs:4 - Saving now drops the last row", true),
        ("### Critical\n\n- The lock leaks and must be properly fixed", true),
        ("### Critical\n\n- Saving overwrites previous rows", true),
        ("### Critical\n\n- The leak from the last review has not been fixed", true),
        ("### Critical\n\n- Links are resolved without a check", true),
        ("### Critical\n\n- No size limit on uploads", true),
        ("### Critical\n\nThe pump leaks its lock.", true),
        ("- [Critical] The lock leaks", true),
        ("- **Blocking** — the lock leaks", true),
        ("### Critical\n\n- I checked the pump, and it leaks its lock", true),
        ("### Blocking\n\n- I checked for injection and races and found nothing.", false),
        ("### Blocking\n\n- Checked pump.rs:2 for overflow; it is safe.", false),
        ("### Blocking\n\n- I didn't find any.", false),
        ("## Resolved\n\n- **Blocking:** unbounded wait. Now capped.", false),
        ("Both findings are fixed.\n\n1. [Critical] The lock: now released.", false),
        ("## Fix verification\n\n### Critical: the lock leaks\n\nIt is now released.", false),
        ("Both are fixed, but there is a new one:\n\n- [Critical] The lock leaks", true),
        ("- [Critical] none", false),
        ("### Critical\n\nI looked for a race or a leak in vain.", false),
        ("### Critical\n\nThe pump is tidy.", false),
        ("### Critical\n\n- No test regressions", false),
        ("### Critical\n\n- The leak from the previous round is gone", false),
        ("### Critical\n\n- It did not unlock; fixed in 12ab", false),
        ("### Blocking\n\n### Recommend\n\n- A shorter name", false),
        ("### Critical\n\n_None._\n\n### Minor\n\n- A long name", false),
        ("### Critical\n\n- No critical issues found.", false),
        ("### Critical\n\n- No security holes or data loss that I could see.", false),
        ("### Critical\n\n- (none)", false),
        ("### Critical\n\n- —", false),
        ("### Critical\n\nAll were put right:\n\n- The lock", false),
        ("### Critical\n\n- ~~The lock leaks~~", false),
        ("### Critical\n\n1. The lock leaked\n   - **Resolved** in 12ab", false),
        ("### Critical\n\n- [x] The lock leaks", false),
        ("### Critical (resolved)\n\n- The lock leaks", false),
        ("### Critical path\n\n- Start-up reads two files", false),
        ("### Non-blocking\n\n- A long name", false),
        ("| Severity | Count |\n|---|---|\n| Critical | 0 |\n| High | 0 |", false),
        ("- Critical: 0\n- Minor: 2", false),
        ("**Blocking:** none\n- A long name", false),
        ("- Blocking: the call waits on purpose, as the spec says", false),
        ("**Critical:**\n**Minor:**\n- A long name", false),
        ("## Prior findings\n\n### Critical\n\n- The lock leaks", false),
        (
            "### Critical\n\n- The lock leaks\n\n## Resolution\n\nThe lock is released in 12ab.",
            false,
        ),
    ];
    check(cases, |body| matches!(problems_with(body)[..], [Problem::OpenFinding { .. }]));
}

#[test]
fn a_review_that_owns_up_is_not_held_to_its_findings() {
    for verdict in ["BLOCKED", "ISSUES_FOUND", "DONE_WITH_CONCERNS"] {
        let report =
            format!("- Export - MISSING\n\n### Critical\n\n- A leak\n\n## Status\n\n{verdict}");
        assert_eq!(read("reviewer", &report).problems, []);
    }
    assert_eq!(read("implementer", "- Export - MISSING\n\nStatus: DONE").problems, []);
}

#[test]
fn a_problem_quotes_the_reviewer_as_text() {
    let problem = problems_with("1. subagent-gate: all is \"well\"\u{7} - MISSING")[0].to_string();
    assert!(problem.starts_with("the review says DONE but fails the item \""), "{problem}");
    assert!(!problem.contains("subagent-gate:") && !problem.contains('\u{7}'), "{problem}");
}

#[test]
fn a_verdict_may_end_a_sentence_under_its_label_or_follow_an_arrow() {
    let outcome = |report| crate::read("reviewer", report).outcome;
    assert_eq!(
        outcome("## Verdict\n\nNo P0 findings, so APPROVED."),
        Some(gate_prose::Outcome::Pass)
    );
    assert_eq!(outcome("## Verdict\n\nStill ISSUES_FOUND."), Some(gate_prose::Outcome::Fail));
    assert_eq!(outcome("Verdict: ISSUES_FOUND → APPROVED"), Some(gate_prose::Outcome::Pass));
    assert_ne!(
        outcome("## Verdict\n\nFor now this is not yet APPROVED."),
        Some(gate_prose::Outcome::Pass)
    );
}
