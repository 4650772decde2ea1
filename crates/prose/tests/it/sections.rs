//! The executor's and the critic's reports.

use gate_prose::Outcome::{Fail, NeedsContext, Pass};
use gate_prose::{Problem, Roles};

use crate::{check, read};

#[test]
fn sections_may_be_headings_or_labels() {
    let reports = [
        "## Changed\na.rs\n## Checked\ncargo test\n## Deviations\nNone.",
        "- **Changed**: a.rs\n- **Checked**: cargo test\n- **Deviations**: none",
        "**Files changed:** a.rs\r\n**What I checked:** cargo test\r\n**Deviation from the plan:** none",
        "CHANGED: a.rs\nCHECKED: cargo test\nDEVIATIONS: none",
        "Changed: a.rs. Checked: cargo test. Deviations: none.",
        "| Part | |\n|---|---|\n| Changed | a.rs |\n| Checked | cargo test |\n| Deviations | none |",
    ];
    check(reports.map(|report| (report, (Some(Pass), vec![]))), |report| {
        let reading = read("executor", report);
        (reading.outcome, reading.problems)
    });
    for risks in ["Risks/unknowns", "Risks-unknowns", "Risks & Unknowns", "Risks and unknowns"] {
        let report =
            format!("**Recommendation**: wait\n\n### Reasoning\nCheap.\n\n### {risks}\nFew.");
        assert_eq!(read("critic", &report).problems, [], "{risks}");
    }
}

#[test]
fn missing_sections_are_named() {
    let reading = read("executor", "**Changed**: a.rs\n\nI checked it, and had no deviations.");
    assert_eq!(reading.outcome, None);
    assert_eq!(
        reading.problems[0].to_string(),
        "the report lacks the sections Checked and Deviations"
    );
    let fenced =
        "I was shown this form, and have no more to say than that:\n```\n## Reasoning\n```";
    assert!(
        matches!(&read("critic", fenced).problems[..], [Problem::MissingSections(all)] if all.len() == 3)
    );
}

#[test]
fn a_critics_question_in_passing_does_not_excuse_a_section() {
    let critic = Roles::default().by_name("critic").unwrap();
    assert!(
        critic.read("## Recommendation\nWait.\n## Reasoning\nWhy hurry?", false).is_incomplete()
    );
    assert_eq!(critic.read("Which queue do you mean?", false).outcome, Some(NeedsContext));
}

#[test]
fn real_blockers_fail() {
    let cases = [
        ("**Blockers**: the schema file is gone", Fail),
        ("## Blockers\n\n- No database is running", Fail),
        ("Blockers: none of the mirrors answer", Fail),
        ("**Blockers**: none", Pass),
        ("**Blockers** — None.", Pass),
        ("## Blockers\n\nNo genuine blockers.", Pass),
        ("## Blockers (none)", Pass),
        ("## Blockers\n\n## Notes\n\nIt is slow.", Pass),
        ("- **Blockers**:\n- **Notes**: it is slow", Pass),
        ("No blockers.", Pass),
    ];
    check(cases.map(|(blockers, outcome)| (blockers, (Some(outcome), vec![]))), |blockers| {
        let reading =
            read("executor", &format!("Changed: a\nChecked: b\nDeviations: none\n\n{blockers}"));
        (reading.outcome, reading.problems)
    });
}

#[test]
fn an_executor_that_stops_before_editing_needs_no_sections() {
    let executor = Roles::default().by_name("executor").unwrap();
    let cases = [
        ("Should the old name stay as an alias?", (Some(NeedsContext), true)),
        ("**Blockers**: the plan names a file that does not exist", (Some(Fail), true)),
        ("BLOCKED: the plan names a file that does not exist", (Some(Fail), true)),
        ("Status: DONE", (None, false)),
    ];
    check(cases, |report| {
        let reading = executor.read(report, false);
        (reading.outcome, reading.problems.is_empty())
    });
}
