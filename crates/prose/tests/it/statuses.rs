//! An implementer's status, wherever it stands and however it is dressed.

use gate_prose::{Outcome, Problem, Roles, holds_status};

use crate::{all_read_as, check, read};

#[test]
fn markup_does_not_hide_a_status() {
    let reports = [
        "DONE",
        "Status: DONE",
        "__Status__: *DONE*",
        "***Status:*** `DONE`",
        "\u{feff}### Status\r\n\r\n> **DONE**\r\n",
        "Rewired the pump.\n\n1. Status — ✅ DONE",
        "Status\n======\nDONE",
        "Rewired the pump.\nStatus: DONE\n---\nThanks.",
        "| Field | Value |\n|---|---|\n| Status | DONE |\n| Commit | 12ab |",
        "<details><summary>Log</summary>\nAll quiet.\n</details>\n\n<b>Status:</b> DONE",
        "<status>DONE</status>",
        "[DONE] Rewired the pump.",
        "STATUS=DONE",
        "**状态：**DONE",
        "Статус: DONE\n\nНасос работает.",
        "Tila: DONE\n\nPumppu toimii.",
        "{\"status\": \"DONE\", \"files\": 2}",
        "```json\n{\n  \"status\": \"DONE\"\n}\n```",
        "## Status\n\n```\nDONE\n```\n\nThe pump is rewired, and its two tests are green.",
        "Here it is.\n\n```markdown\n## Work\n\nRewired the pump and its valve.\n\n## Status\n\nDONE\n```",
        "    Rewired the pump.\n\n    Status: DONE\n",
        "I rewired the pump, and checked its valve by hand.\n\n```\nStatus: DONE\n```",
        "The run, which I forgot to close:\n\n```\n4 passed\n\nStatus: DONE",
        "Status: ~~BLOCKED~~ DONE",
        "Status: DONE | Tests: 4 passed",
        "Final status (after the retry): DONE",
        "Task 7: DONE",
        "Task B: DONE",
        "Date: 3 May · Status: DONE",
        "Status: DONE, blocked only on deploying",
        "The pump runs and the suite is green. Status: DONE",
        "The pump runs and the suite is green. **DONE**",
        "My status is DONE.",
        "- DONE: the pump is rewired and committed",
        "Status: DONE and committed",
        "Migration status: DONE",
    ];
    all_read_as("implementer", Some("DONE"), &reports);
}

#[test]
fn a_status_word_in_prose_is_no_status() {
    let reports = [
        "",
        "I fixed it.",
        "No.",
        "Once that was DONE I moved on to the valve.",
        "BLOCKED jobs now show in red.",
        "The queue has a new state. Jobs that wait on a lock are\nBLOCKED until it is freed.",
        "I renamed `DONE_QUEUE`.\n\nDONE_QUEUE is gone.",
        "The daemon logs this when it stops:\n\n```\nstatus: DONE\n```\n\nI left that as it was.",
        "<!-- Status: DONE -->\nStill looking.",
        "Status: [DONE / BLOCKED]",
        "Status: DONE or NEEDS_CONTEXT",
        "I must pick from these:\n\n- DONE\n- DONE_WITH_CONCERNS\n- BLOCKED\n- NEEDS_CONTEXT",
        "| Status | Meaning |\n|---|---|\n| DONE | ok |\n| BLOCKED | stuck |\n| NEEDS_CONTEXT | unsure |",
        "- Valve: DONE\n- Pump: under way",
        "| Step | Status |\n|---|---|\n| 1 | DONE |",
        "### Done\n\n- the valve\n\n### Left\n\n- the pump",
        "Done:\n- the valve",
        "Blocked? No, only slow.",
        "The previous agent wrote:\n\n> Status: DONE\n\nThat was wrong, and I have begun again.",
        "Previous status: DONE",
        "Status: 3 failed",
        "Status: rewired the pump",
        "## Status\n\nImplemented and tested the valve.",
        "Rewired the pump.\n\n## Lint\n\nStatus: PASS",
        "Rewired the pump.\n\nResult: passed",
        "Verdict: APPROVED",
        "A job that is cancelled gets NEEDS_CONTEXT.",
        "Status: DONE\n\n## Fix round 2\n\nStatus: MOSTLY_THERE",
    ];
    all_read_as("implementer", None, &reports);
}

#[test]
fn the_right_one_of_several_counts() {
    let cases = [
        ("Status: BLOCKED\n\nThen the key arrived.\n\nStatus: DONE", "DONE"),
        (
            "Status: DONE\n\nOn second thought the lock leaks.\n\nDONE_WITH_CONCERNS",
            "DONE_WITH_CONCERNS",
        ),
        ("Status: DONE_WITH_CONCERNS\n\nIt is slow.\n\n## Result\n\nPASS", "DONE_WITH_CONCERNS"),
        ("Status: BLOCKED\n\n### Valve\n\nStatus: Done\n\n### Pump\n\nNo key.", "BLOCKED"),
        ("Status: DONE\n\n- Smoke test: BLOCKED, no display", "DONE"),
        ("Status: DONE\n\nThe endpoint answers with\n\nStatus: NOT_FOUND", "DONE"),
        ("Status: DONE\n\nBlocked: no\nNeeds context: no", "DONE"),
        ("Status: DONE\n\nBLOCKED: nothing", "DONE"),
        ("Status: DONE\n\n## Windows build\n\nResult: BLOCKED, no compiler here", "DONE"),
    ];
    check(cases.map(|(report, status)| (report, Some(status.to_owned()))), |report| {
        read("implementer", report).status
    });
}

#[test]
fn synonyms_and_other_spellings_are_read_as_their_status() {
    let done =
        ["Status: Completed", "## Outcome\n\nSuccess.", "Task 2 complete. The pump runs.", "Done."];
    all_read_as("implementer", Some("DONE"), &done);
    let concerns = [
        "Status: DONE WITH CONCERNS\nIt is slow.",
        "Status: DONE\\_WITH\\_CONCERNS\nIt is slow.",
        "Status: done-with-concerns\nIt is slow.",
        "Status: DONE (with concerns)\nIt is slow.",
        "Status: complete, with one caveat: it is slow.",
        "It is slow, so I am reporting DONE_WITH_CONCERNS.",
    ];
    all_read_as("implementer", Some("DONE_WITH_CONCERNS"), &concerns);
    let blocked = [
        "BLOCKED on a missing key.",
        "BLOCKED: no key",
        "BLOCKED I need the key",
        "I could not find the key, so I am reporting BLOCKED.",
        "I'm BLOCKED: the key is missing.",
        "Status: Failed. The key is missing.",
        "# Pump task — BLOCKED\n\nThe key is missing.",
        "Status: BLOCKED\n\nNone of the keys fit.",
        "Status: BLOCKED\n\n```\nerror: no such key\n```",
    ];
    all_read_as("implementer", Some("BLOCKED"), &blocked);
}

#[test]
fn anything_short_of_done_needs_a_reason() {
    for (report, status) in [
        ("BLOCKED", "BLOCKED"),
        ("My status is BLOCKED.", "BLOCKED"),
        ("## Status\n\n**NEEDS_CONTEXT**", "NEEDS_CONTEXT"),
        ("Status: DONE_WITH_CONCERNS\n\n## Concerns\n\nNone.", "DONE_WITH_CONCERNS"),
    ] {
        let unexplained = Problem::Unexplained { status: status.to_owned() };
        assert_eq!(read("implementer", report).problems, [unexplained], "{report}");
    }
}

#[test]
fn a_question_stands_for_needs_context_until_something_is_edited() {
    let contract = Roles::default().by_name("implementer").unwrap();
    let cases = [
        ("Which pump do you mean?", true),
        ("Two things first:\n\n1. **Is the old valve kept?**\n2. I assume litres.", true),
        ("用哪个泵？", true),
        ("(Is the old valve kept?)", true),
        ("I replaced `unwrap` with `?` in the pump.", false),
        ("The pump is at http://localhost/p?id=1 now.", false),
    ];
    check(cases, |report| contract.read(report, false).outcome == Some(Outcome::NeedsContext));
    assert_eq!(contract.read("Which pump do you mean?", true).problems, [Problem::NoStatus]);
}

#[test]
fn a_pause_holds_no_status() {
    let cases = [
        ("Waiting for the tests.", false),
        ("Done. Now waiting for the build.", false),
        ("Blocked on the build, which is still running.", false),
        ("Status: waiting for the build", false),
        ("The server is still up.\n\nStatus: DONE", true),
        ("Verdict: changes requested", true),
        ("Changed: a.rs\nChecked: cargo test\nDeviations: none", true),
    ];
    check(cases, holds_status);
}
