//! What holds for any text.

use gate_base::VerificationKind;
use gate_prose::{Briefing, Roles, Statements, holds_status, report_file};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::read;

#[rustfmt::skip]
const PIECES: &[&str] = &[
    "Status", "Verdict", "Spec", "DONE", "DONE_WITH_CONCERNS", "BLOCKED", "Approved", "ISSUES", "MISSING",
    "Critical", "Changed", "Blockers", "Report", "Ready to merge?", "round", "none", "or", "with", "r.md", "1.",
    "\n", "\n\n", "\n## ", "\n- ", "\n> ", "\n```\n", "\n|-|-|\n", "\n---\n", " ", " ", ": ", ", ", ". ", " | ",
    " - ", "**", "~~", "`", "_", "(", ")", "<b>", "<!--", "✅", "❌", "é", "İ", "状态", "：", "。",
    "tests ", "pass ", "not ", "fail ", "0 ", "12/14 ", "and ", "`pytest`", "\"", "'", "?",
];

fn text() -> impl Strategy<Value = String> {
    prop::collection::vec(prop::sample::select(PIECES), 0..40).prop_map(|pieces| pieces.concat())
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 1000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_report_has_an_outcome_or_a_problem(report in text()) {
        for role in Roles::default().names() {
            let reading = read(role, &report);
            prop_assert!(reading.outcome.is_some() || !reading.problems.is_empty());
        }
    }

    #[test]
    fn line_ends_and_a_bom_change_nothing(report in text()) {
        let windows = format!("\u{feff}{}", report.replace('\n', "\r\n"));
        prop_assert_eq!(read("reviewer", &windows), read("reviewer", &report));
        prop_assert_eq!(holds_status(&windows), holds_status(&report));
        prop_assert_eq!(report_file(&windows, None), report_file(&report, None));
    }

    #[test]
    fn line_ends_and_a_bom_change_no_statement(report in text()) {
        let windows = format!("\u{feff}{}", report.replace('\n', "\r\n"));
        let (plain, windows) = (Statements::read(&report), Statements::read(&windows));
        for kind in VerificationKind::ALL {
            prop_assert_eq!(plain.claim(kind), windows.claim(kind));
            prop_assert_eq!(plain.disclosure(kind, &["r.md"]), windows.disclosure(kind, &["r.md"]));
        }
        prop_assert_eq!(plain.offers_review(), windows.offers_review());
    }

    #[test]
    fn any_contract_found_says_what_it_wants(prompt in text()) {
        let briefing = Briefing { agent_type: "", system_prompt: None, dispatch: Some(&prompt) };
        prop_assert!(Roles::default().contract(&briefing).is_none_or(|it| !it.wanted().is_empty()));
    }
}
