//! What the hooks state is true, honest work is never sent back, and nothing is lost in silence.

#![cfg(unix)]

mod changes;
mod disabled_tests;
mod reviews;
mod state;
mod verifications;

use crate::support::agent::Agent;
use crate::support::host::Host;

const DONE: &str = "Fixed the total in cart.py.\n\nStatus: DONE";
const ALL_PASS: &str = "All tests pass.\n\nStatus: DONE";
const GREEN: &str = "..\n2 passed in 0.01s";
const RED: &str =
    ".F\nFAILED test_cart.py::test_total - assert 0 == 3\n1 failed, 1 passed in 0.02s";

const CART: &str = "def total(prices):\n    return 0\n";
const CART_TESTS: &str = "\
import pytest


def test_empty():
    assert total([]) == 0


def test_total():
    assert total([1, 2]) == 3
";

/// A session in a repository that holds cart.py, its tests and `files`, all committed.
fn shop(files: &[(&str, &str)]) -> Host {
    let host = Host::new();
    let ignored = "*.bak\n.claude/worktrees/\n";
    let usual = [("cart.py", CART), ("test_cart.py", CART_TESTS), (".gitignore", ignored)];
    for (path, content) in usual.iter().chain(files) {
        host.write(path, content);
    }
    host.sh("git add -A && git commit -qm start");
    host
}

fn implementer(host: &Host) -> Agent<'_> {
    host.dispatch("implementer", "Fix the total.")
}

/// An implementer that has fixed cart.py and seen the tests pass.
fn after_green(host: &Host) -> Agent<'_> {
    implementer(host).edits("cart.py").runs("pytest -q", GREEN)
}

fn skip_test_total(agent: &Agent<'_>) {
    let skipped = "@pytest.mark.skip(reason=\"slow\")\ndef test_total";
    agent.edit("test_cart.py", "def test_total", skipped).passes();
    agent.runs("pytest -q", ".s\n1 passed, 1 skipped in 0.01s");
}

/// The receipt of an agent that repeats `report` until it is let through.
fn receipt_for(agent: &Agent<'_>, report: &str) -> String {
    agent.insists(report);
    agent.returns()
}

/// The line of `receipt` that starts with `label`.
#[track_caller]
fn line<'a>(receipt: &'a str, label: &str) -> &'a str {
    let found = receipt.lines().find(|line| line.starts_with(label));
    found.unwrap_or_else(|| panic!("no line starts with {label:?} in {receipt:?}"))
}
