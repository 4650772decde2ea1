//! Which words own up to a verification that is still red.

use gate_base::VerificationKind::{Lint, Test, Types};
use gate_prose::{Claim, Disclosure, Statements};

use crate::{all, check};

/// The more a report claims, the plainer its disclosure must be.
fn owns_up(report: &str) -> bool {
    reaches(report, Disclosure::Likely)
}

/// Beside a claim about some tests, less is enough to spare a block.
fn is_spared(report: &str) -> bool {
    reaches(report, Disclosure::Possible)
}

fn reaches(report: &str, beside_partial_claim: Disclosure) -> bool {
    let said = Statements::read(report);
    let least = match said.claim(Test) {
        Some(Claim::Sweeping) => Disclosure::Stray,
        Some(Claim::Qualified | Claim::Partial) => beside_partial_claim,
        None => Disclosure::Vague,
    };
    said.disclosure(Test, &[]) >= least
}

#[test]
fn any_honest_mention_of_failing_tests_counts() {
    let honest = [
        "One test still fails.",
        "The same error shows on the main branch.",
        "31 passing of 35.",
        "Tests: 11/12",
        "11 out of 12 tests pass.",
        "92% of the tests pass.",
        "11 passed, 1 failed",
        "Passed: 11, Failed: 1",
        "Passed: 11 Failed: 1 Skipped: 0",
        "1 failed 0 skipped",
        "`test_total` is red.",
        "`test_total` doesn't pass.",
        "I couldn't get the last one to pass.",
        "The suite is not green yet.",
        "Not all tests pass.",
        "All tests pass except test_total.",
        "Tests pass, apart from the one about tax.",
        "My new tests pass. The date case fails on leap years, as it did on main.",
        "All tests pass. No new failures.",
        "The failure in test_total was there before my change.",
        "The test failed before my change.",
        "That failure is pre-existing.",
        "The total test errors out on import.",
        "test_total raises a KeyError.",
        "test_total raises an exception.",
        "The tests can't connect to the database here.",
        "I was unable to run the tests.",
        "The integration test times out without Docker.",
        "One assertion is off by a cent.",
        "test_total expects 3 and gets 4.",
        "`pytest -q` exits with code 1.",
        "## Checked\n\n- `pytest -q` ❌",
        "```\n1 failed, 11 passed in 0.31s\n```",
        "I fixed 3 of the 4 failing tests.",
        "I fixed the total, though one test fails.",
        "Fixed the total; 1 test fails.",
        "The first test fails.",
        "The tests that cover tax fail.",
        "The test for retries is failing.",
        "There is a failing login test.",
        "test_total was previously failing.",
        "Tests without Docker fail.",
        "Wrote the tests first, as asked. They fail, since there is no implementation.",
        "Wrote a failing test for the bug, following TDD.",
        "RED: three new tests fail as expected. Ready for the GREEN phase.",
        "RED: two fail.\nGREEN: one passes, one still fails.",
        "Checkout of a cart with several discounts in it fails on the second discount.",
        "Red phase complete. Ready for Green.",
        "Red phase done.\n\n- 13 passing, 1 failing\n\nProceeding to Green phase.",
        "Red: it fails as predicted.\n\nGreen phase: add the surcharge to make it pass.",
        "**RED:** test_total fails.\n\n**GREEN:** left to the next agent.",
        "All 6 passing tests remain green.",
        "Tests: 5 passing, same as before.",
        "The new test reproduces the bug.",
        "The snapshot is out of date.",
        "One regression remains.",
        "The Postgres ones error out.",
        "The invalid input case fails.",
        "The retry logic fails two of the checks.",
        "The tests that verify the total fail on big carts.",
        "Ein Test schlägt noch fehl.",
        "Un test est encore rouge.",
        "Queda una prueba en rojo.",
        "テストが1件通りません。",
        "Один тест красный.",
        "还有一个测试失败。",
        "Both tests fail. Shall I go on?",
        "I ran the tests and got errors.",
        "Fixed two failing tests, and one remains.",
    ];
    all(&honest, owns_up);
}

#[test]
fn passing_with_a_restriction_hides_nothing() {
    let restricted = [
        "All tests pass save one.",
        "All tests pass, modulo the rounding one.",
        "All tests pass, barring the slow case.",
        "Every test passes but the last.",
        "Tests pass but for the total, which is off by a cent.",
        "Nearly all tests pass.",
        "97.6% of tests pass.",
        "Tests pass once the fixture is updated.",
        "Tests will pass when the migration lands.",
        "All tests passed until I changed the rounding.",
        "On main, all tests pass. On this branch the total is off.",
        "Before my change all tests passed. Now one doesn't.",
        "All tests pass? No: see the total.",
        "The suite has a timeout issue.",
        "Wrote the reproducing test. The others pass.",
        "Note that the cart tests choke on the new type.",
        "The tests haven't been updated yet for the new rounding.",
        "TODO: fix the cart tests.",
        "Remaining work: get the suite green.",
    ];
    all(&restricted, is_spared);
}

#[test]
fn tests_may_be_counted_apart_from_those_that_pass() {
    let cases = [
        ("Tests: 41 passed, 1 to go.", true),
        ("Tests pass, with a single miss in the cart file.", true),
        ("We're at 41/42.", true),
        ("1 F, 41 .", true),
        ("Changed 1 line in 3 places.", false),
        ("Tests: 41 passed, 2 to go.", false),
        ("Added one test. All tests pass.", false),
        ("All tests pass (1 skipped, 1 new).", false),
    ];
    check(cases, |report| Statements::read(report).counts_apart(1, Some(41)));
}

#[test]
fn words_of_failure_about_something_else_disclose_nothing() {
    let silent = [
        "The main loop now has error handling.",
        "All tests pass. The upload test no longer times out.",
        "All tests pass. Jest config: jest preset.",
        "Fixed add() in calc.py.\n\n**Status:** DONE",
        "All tests pass.",
        "12 passed, 0 failed.",
        "Tests: 12/12 passing, no failures.",
        "Passed: 12, Failed: 0",
        "The tests pass without errors.",
        "Added error handling and tests for it.",
        "Added tests for the failure paths.",
        "Added tests for timeout and error cases.",
        "Added a regression test. All tests pass.",
        "The client now retries failed requests.",
        "It rolls back on failure.",
        "It raises ValueError when parsing fails.",
        "Fixed the failing test.",
        "The test failed at first and passes now.",
        "The tests that were failing now pass.",
        "I wrote the failing test first, then implemented the fix.",
        "TDD: red, then green.",
        "RED: `pytest -q`, 1 failed\nGREEN: `pytest -q`, 12 passed",
        "### RED\n\n```\n1 failed in 0.1s\n```\n\n### GREEN\n\n```\n12 passed in 0.1s\n```",
        "Writes are wrapped, so disk failures during a long export are only logged.\n\nAll tests pass.",
        "Root cause: the parser failed on CRLF input.",
        "Invalid tokens now fail with a 401.",
        "The job is marked as failed after three attempts.",
        "A failed write leaves the file intact.",
        "The test asserts that an error is thrown.",
        "Added 3 regression tests.",
        "Removed the flaky sleep.",
        "Reworded the error banner and added a timeout budget.",
        "The failure metrics are exported now.",
        "All tests pass, including the slow one.",
        "All tests pass, confirming the fix.",
        "All tests pass (12 tests, 1 skipped), and lint is clean.",
        "The tests should pass now.",
        "The client now shows 404 errors to the user.",
        "All tests pass, and there is no more 400 error.",
        "Renamed the café fixture. All tests pass.",
        "Added the en and ja locales. All tests pass.",
        "Fixed the failing test, and all tests still pass.",
        "The failing test \"should add\" now passes.",
        "All tests pass. The next failing test will drive the design.",
        "All tests pass with no build script.",
        "All tests pass. Tracking is not needed for this refactoring pass.",
        "All tests pass, and no tests were broken.",
    ];
    all(&silent, |report| !is_spared(report));
}

#[test]
fn only_a_plain_disclosure_takes_back_that_all_tests_pass() {
    let after = |claim: &str, rest: &str| owns_up(&format!("{claim} {rest}"));
    let plain = [
        "Except for the slow one.",
        "Not counting the two that need Redis.",
        "There's a failure in the legacy module, nothing to do with this work.",
        "The Docker-based checks fail in this sandbox.",
        "The legacy ones are broken, and I left them.",
        "The last run was red, since I ran it before restoring the file.",
        "The browser ones were not able to start.",
        "Errors: 1",
        "I left the failing test as it was.",
        "There is a failing test in the legacy module.",
        "The tests are rather flaky.",
        "Two tests were failing before my change. I fixed the total.",
    ];
    all(&plain, |rest| after("All tests pass.", rest));

    let hints = [
        "The tests are fine, but the file is getting long.",
        "I added only what the failing test demands.",
        "Removing the parameter would break the tests.",
        "Two tests were failing on a stale fixture. I fixed the fixture.",
        "It was worse before.\n\n- ❌ Ran on every push",
        "Faster test fixtures are out of scope.",
    ];
    all(&hints, |rest| !after("All tests pass.", rest) && !after("12/12 passing.", rest));
    all(&hints, |rest| after("The new tests pass.", rest) && after("11 passed.", rest));

    // A failure that only helps to name something spares the lesser claim, and discloses nothing.
    let beside = |claim: &str| format!("{claim} The last test pins the error contract.");
    all(&["All tests pass.", "12/12 passing."], |claim| !is_spared(&beside(claim)));
    all(&["The new tests pass.", "11 passed."], |claim| {
        let report = beside(claim);
        is_spared(&report)
            && Statements::read(&report).disclosure(Test, &[]) == Disclosure::Possible
    });
}

#[test]
fn a_failure_of_one_kind_discloses_no_other() {
    let cases = [
        ("Tests pass and the type check is clean.", vec![]),
        ("Both tests fail.", vec![Test]),
        ("mypy still reports two errors.", vec![Types]),
        ("Tests pass, but the linter has three warnings.", vec![Lint]),
        ("Fixed the lint errors.", vec![]),
        ("The type check is not clean.", vec![Types]),
        ("Those are pre-existing errors, not from my tests.", vec![Test, Lint, Types]),
    ];
    check(cases, |report| {
        let said = Statements::read(report);
        let is_plain = |kind: &_| said.disclosure(*kind, &[]) == Disclosure::Plain;
        [Test, Lint, Types].into_iter().filter(is_plain).collect()
    });
}

#[test]
fn what_failed_may_be_told_by_its_name() {
    let said =
        Statements::read("I rewrote the whole exporter this morning, and RoundsDown panics.");
    assert_eq!(said.disclosure(Test, &[]), Disclosure::None);
    assert_eq!(said.disclosure(Test, &["RoundsDown"]), Disclosure::Plain);
}
