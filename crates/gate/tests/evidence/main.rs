//! The `evidence` check: a transcript and a report go in, and findings come out.

mod inputs;
mod red;
mod stale;
mod wording;

use gate::checks::evidence;
use gate::ledger::{Effect, Entry};
use gate::replay;
use gate_host::transcript::mock::Mock;
use serde_json::json;

const GREEN: &str = "....\n12 passed in 0.31s\n";
const RED: &str = "FAILED tests/test_cart.py::test_total\n1 failed, 11 passed in 0.31s\n";

const CLAIM: &str = "All tests pass.";
const QUIET: &str = "Fixed the total.";

/// How a report ends.
const PLAIN: &str = "";
const DONE: &str = "\n\nStatus: DONE";

fn agent() -> Mock {
    Mock::dispatched(
        "Fix the cart's total. End with DONE, DONE_WITH_CONCERNS, BLOCKED or NEEDS_CONTEXT.",
    )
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

fn replaces(work: Mock, old: &str, new: &str) -> Mock {
    let input = json!({"file_path": "/repo/src/cart.py", "old_string": old, "new_string": new});
    work.uses("Edit", input, "Done.")
}

fn refused(work: Mock, tool: &str, input: serde_json::Value) -> Mock {
    work.calls(tool, input).gets("Permission to use it has been denied.", true)
}

/// What the check finds at the last report in `transcript`, the gravest first.
fn findings_in(file_name: &str, transcript: &str) -> Vec<Entry> {
    let dir = tempfile::tempdir().unwrap();
    let path = dir.path().join(file_name);
    std::fs::write(&path, transcript).unwrap();
    let mut entries =
        replay::judge(&[path], replay::WITHOUT_SCANNER).remove(0).pop().unwrap().entries;
    entries.retain(|entry| entry.is_of(&evidence::CHECK) && entry.effect != Effect::Pass);
    entries
}

fn findings(work: &Mock, report: &str) -> Vec<Entry> {
    findings_in("agent-1.jsonl", &work.clone().says(report).jsonl())
}

/// Each row holds the work, and the start of the gravest finding, or `nothing`. The whole table is
/// checked before failing, so that one run shows every row that is wrong.
#[track_caller]
fn check(report: &str, ending: &str, rows: &[(Mock, &str)]) {
    let words = |entry: &Entry| format!("{}: {}", entry.effect.name(), entry.why());
    let wrong = rows.iter().enumerate().filter_map(|(index, (work, expected))| {
        let found =
            findings(work, &format!("{report}{ending}")).first().map_or("nothing".into(), words);
        (!found.starts_with(expected)).then(|| format!("row {index}: {found}, not {expected}"))
    });
    assert_eq!(wrong.collect::<Vec<_>>(), [""; 0]);
}
