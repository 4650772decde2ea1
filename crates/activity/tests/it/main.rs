//! Transcripts and reports go in, and findings come out.

mod claims;
mod disclosures;
mod facts;
mod table;

use gate_activity::{Collector, Facts, Finding, Settings, Stance, judge};
use gate_host::transcript::mock::{CWD, Mock};

const GREEN: &str = "....\n12 passed in 0.31s\n";
const RED: &str = "FAILED tests/test_cart.py::test_total\n1 failed, 11 passed in 0.31s\n";

const PLAIN: Stance =
    Stance { says_done: false, reviewer: false, has_shell: true, handing_back: false };
const DONE: Stance = Stance { says_done: true, ..PLAIN };

fn agent() -> Mock {
    Mock::dispatched("Fix the cart's total.")
}

fn edited() -> Mock {
    agent().edits("src/cart.py")
}

fn green() -> Mock {
    edited().runs("pytest -q", GREEN)
}

/// The pipe hides the exit status, as it does in half of real test commands.
fn red() -> Mock {
    edited().runs("pytest -q 2>&1 | tail -3", RED)
}

fn facts_with(settings: Settings, jsonl: &str) -> Facts {
    let mut collector = Collector::new(settings);
    let extent = gate_host::transcript::read_from(jsonl.as_bytes(), |step| collector.observe(step));
    collector.finish(extent.unwrap())
}

fn facts_of(jsonl: &str) -> Facts {
    facts_with(Settings { project: CWD.into(), test_commands: Vec::new() }, jsonl)
}

fn findings(work: &Mock, report: &str, stance: Stance) -> Vec<Finding> {
    judge(&facts_of(&work.clone().says(report).jsonl()), report, stance)
}

fn blocks(work: &Mock, report: &str, stance: Stance) -> bool {
    findings(work, report, stance).iter().any(|it| matches!(it, Finding::Block { .. }))
}

/// Checks a whole table before failing, so that one run shows every row that is wrong.
#[track_caller]
fn assert_all(reports: &[&str], holds: impl Fn(&str) -> bool) {
    let wrong: Vec<_> = reports.iter().filter(|report| !holds(report)).collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}
