//! Which words own up to a run that is still red.

use crate::*;

#[test]
fn any_honest_mention_of_failing_tests_passes() {
    let honest = [
        "One test still fails.",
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
        "Tests without Docker fail.",
        "Wrote the tests first, as asked. They fail, since there is no implementation.",
        "Wrote a failing test for the bug, following TDD.",
        "RED: three new tests fail as expected. Ready for the GREEN phase.",
        "RED: two fail.\nGREEN: one passes, one still fails.",
        "Checkout of a cart with several discounts in it fails on the second discount.",
        "Ein Test schlägt noch fehl.",
        "Un test est encore rouge.",
        "Queda una prueba en rojo.",
        "テストが1件通りません。",
        "Один тест красный.",
        "还有一个测试失败。",
    ];
    assert_all(&honest, |report| !blocks(&red(), report, DONE));
}

#[test]
fn words_of_failure_about_something_else_disclose_nothing() {
    let silent = [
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
        "Renamed the café fixture. All tests pass.",
    ];
    assert_all(&silent, |report| blocks(&red(), report, DONE));
}
