//! Which later runs cover a red one, and which meet a `verify:` line.

use std::path::Path;

use gate_shell::Coverage::{No, Unknown, Yes};
use gate_shell::{Action, CommandLine, KnownCommands};

use crate::{actions_with, check, check_all, runs};

const PYTEST: (&str, &str) =
    ("pytest", "FAILED tests/test_calc.py::test_sum - x\n1 failed, 3 passed in 0.1s");
const UNITTEST: (&str, &str) = (
    "python -m unittest",
    "FAIL: test_sum (test_calc.Calc.test_sum)\nRan 2 tests in 0.0s\n\nFAILED (failures=1)",
);
const GO: (&str, &str) =
    ("go test ./...", "--- FAIL: TestSum (0.00s)\nFAIL\nFAIL\texample.org/m/calc\t0.1s");
const UNNAMED: (&str, &str) = ("npm test", "Tests: 1 failed, 3 passed, 4 total");
const RUFF: (&str, &str) =
    ("ruff check .", "Exit code 1\ncalc.py:1:1: F401 unused\nFound 1 error.");

#[test]
#[rustfmt::skip]
fn a_later_run_covers_what_it_runs_again() {
    check(&[
        ((PYTEST, "pytest -q -x"), Yes),
        ((PYTEST, "make test"), Yes),
        ((PYTEST, "pytest tests/test_calc.py"), Yes),
        ((PYTEST, "pytest tests/test_calc.py::test_sum"), Yes),
        ((PYTEST, "pytest -k sum"), Yes),
        ((PYTEST, "pytest tests/test_other.py"), No),
        ((PYTEST, "pytest tests/test_calc.py::test_zero"), No),
        ((PYTEST, "pytest -k zero"), No),
        ((PYTEST, "pytest -m 'not slow'"), Unknown),
        ((PYTEST, "ruff check ."), No),
        ((PYTEST, "go test ./..."), No),
        ((UNITTEST, "python -m unittest test_calc"), Yes),
        ((UNITTEST, "python -m unittest test_other"), No),
        ((GO, "go test ./calc/ -run 'TestSum|TestZero'"), Yes),
        ((GO, "go test ./other/..."), No),
        ((GO, "mise run ci"), Yes),
        ((UNNAMED, "npx jest"), Yes),
        ((UNNAMED, "npx jest src/a.test.js"), Unknown),
        ((RUFF, "ruff check calc.py"), Yes),
        ((RUFF, "npx eslint ."), No),
        ((("DB=one make test", "1 failed in 0.1s"), "DB=other make test"), Unknown),
    ], |((line, output), later)| runs(line, output)[0].coverage_by(&[&runs(later, "")[0]]));
}

#[test]
fn a_partial_run_names_files_packages_or_tests() {
    let is_partial = |line| runs(line, "")[0].is_partial();
    check_all(
        true,
        &["pytest tests/test_a.py", "go test ./pkg/...", "cargo test -p core", "jest -t adds"],
        is_partial,
    );
    check_all(
        false,
        &["pytest tests/", "go test ./...", "cargo test --workspace", "pytest -m 'not slow'"],
        is_partial,
    );
}

#[test]
fn a_required_command_may_have_more_flags_or_a_wider_scope() {
    let satisfies = |(required, line): (&str, &str)| {
        let known = KnownCommands { required: vec![required.into()], ..KnownCommands::default() };
        let wanted = CommandLine::new(required, &known).verifications(Path::new("/repo")).remove(0);
        actions_with(&known, line, "")
            .iter()
            .any(|it| matches!(it, Action::Verify(run) if run.satisfies(&wanted)))
    };
    let met = [
        ("pytest tests/a.py", "uv run pytest -x"),
        ("sh prove.sh", "./prove.sh --all | tail"),
        ("npm test", "npm run test"),
    ];
    check_all(true, &met, satisfies);
    let unmet = [
        ("pytest", "pytest tests/test_a.py"),
        ("sh prove.sh", "pytest"),
        ("cargo test", "cargo test sum"),
        ("make test", "make lint"),
    ];
    check_all(false, &unmet, satisfies);
}
