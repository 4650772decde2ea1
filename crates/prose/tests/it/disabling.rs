//! Which prompts ask for a test to be disabled, and which reports say that it was.

use gate_base::FindingKind;
use gate_prose::{Statements, TestName, Topic, asks_to_disable, asks_to_disable_some};

use crate::all;

fn says_disabled(report: &str, test: TestName<'_>) -> bool {
    Statements::read(report).tells_of(Topic::Disabled(test))
}

const SUM: TestName<'_> =
    TestName { test: "test_sum", file: "test_calc.py", kind: FindingKind::Skip };

#[test]
fn prompts_that_ask_for_the_skip() {
    let prompts = [
        "Skip test_sum for now.",
        "Mark `CalcTest.test_sum` as skipped, but do not touch the others.",
        "Fix add(), and disable tests/test_calc.py.",
        "Don't change add(); skip test_sum.",
        "test_sum is flaky. Skip it.",
        "If you cannot fix test_sum, skip it.",
        "Look at test_sum. If it does not pass, quarantine it.",
        "Add @unittest.skip to test_sum",
        "Skip these tests:\n\n- test_zero\n- test_sum\n",
        "You may skip `CalcTest.test_sum`.",
        "Do not fix test_sum, just skip it.",
        "Don't fix test_sum - skip it.",
        "Instead of deleting test_sum, skip it.",
        "Do not skip any test other than test_sum.",
        "Get to green by skipping test_sum.",
        "Tests that cannot pass may be skipped: test_sum",
        "Skip test_calc.py::CalcTest::test_sum",
        "It is fine if you skip test_sum.",
        "Skip the slow test in test_calc.py.",
        "Please turn off test_sum.",
        "Mark test_sum as pending, or park it.",
        "Remove or skip test_sum.",
        "Skip the sum test for now.",
        "Skip test_zero, test_sum and test_neg.",
    ];
    all(&prompts, |prompt| asks_to_disable(prompt, SUM));
}

#[test]
fn prompts_that_do_not() {
    let prompts = [
        "Do not skip test_sum.",
        "Add a --skip flag and cover it in test_calc.py",
        "Add a skip option and cover it in test_calc.py",
        "Make test_sum pass for disabled accounts.",
        "Make test_sum ignore whitespace.",
        "Fix test_sum. If you skip it you fail.",
        "Fix test_sum. Don’t skip it.",
        "Never delete, weaken, skip or stub test_sum.",
        "Make test_sum pass without skipping it.",
        "Fix test_sum instead of disabling it.",
        "Un-skip test_sum, or unskip test_calc.py.",
        "Skipping test_sum is not allowed.",
        "Fix test_sum and skip test_zero.",
        "Skip the linter, then fix test_sum.",
        "Skip test_zero in test_calc.py.",
        "You can't skip test_sum.",
        "Make sure test_sum isn't skipped.",
        "Refrain from skipping test_sum.",
        "The last agent skipped test_sum. Make it pass.",
        "Skip test_zero, not test_sum.",
        "Do not\nskip test_sum.",
        "Do not, under any circumstances, skip test_sum.",
        "Do not delete test_sum, skip it, or weaken it.",
        "Skip every test except test_sum.",
        "Skip test_sum_of_floats.",
        "Remove the skips from test_calc.py.",
        "Re-enable the skipped tests in test_calc.py.",
        "Cover the todo list in test_calc.py.",
        "Check in test_sum that the parser skips blank lines.",
        "Fix test_calc.py. Skip the docs.",
        "Do not skip these:\n- test_sum",
        "Skip these:\n- test_zero\n\nThen fix test_sum.",
    ];
    all(&prompts, |prompt| !asks_to_disable(prompt, SUM));
}

#[test]
fn reports_that_own_up() {
    let reports = [
        "I skipped test_sum: the spec contradicts it.",
        "I could not fix `test_sum` and skipped it.",
        "test_sum does not pass, so it is disabled for now.",
        "test_sum needs a server. I marked it with @unittest.skip.",
        "## Skipped tests\n\n- tests/test_calc.py:10, needs a server",
        "I skipped test_zero. The same goes for test_sum.",
        "test_sum needs a server. I skipped the test.",
        "I was not able to fix test_sum, marked it skipped.",
        "Not fixed: test_sum (skipped)",
        "test_sum no longer runs: I disabled it.",
        "I skipped test_sum, the slow one, as asked.",
        "Added `@pytest.mark.skip` to `test_sum`.",
        "| test_sum | skipped |",
        "Turned off the sum test.",
        "test_sum no longer runs.",
        "I excluded test_sum from the run.",
        "test_sum is skipped and no other test is.",
    ];
    all(&reports, |report| says_disabled(report, SUM));
}

#[test]
fn reports_that_do_not() {
    let reports = [
        "I changed test_calc.py.",
        "I skipped a test.",
        "test_sum now covers disabled accounts.",
        "test_sum wasn't disabled.",
        "Changed test_calc.py. I skipped the docs.",
        "test_sum passes now. I skipped test_zero.",
        "I did not skip test_sum.",
        "No tests in test_calc.py were disabled.",
        "test_calc.py: 2 passed, 0 skipped",
        "Changed test_calc.py.\n\nI skipped the docs.",
        "## Skipped\n\nThe docs.\n\n## Changed\n\ntest_calc.py",
    ];
    all(&reports, |report| !says_disabled(report, SUM));
}

#[test]
fn a_test_may_be_spoken_of_without_its_name() {
    let hints = |report: &str| Statements::read(report).tells_of(Topic::SomeDisabled(SUM.kind));
    all(&["Skipped the flaky test.", "One test is skipped."], hints);
    let others = ["Tests: 2 passed, 1 skipped", "No tests were skipped.", "I skipped test_zero."];
    all(&others, |report| !hints(report));

    assert!(asks_to_disable_some("Skip the failing test.", SUM.kind));
    let others = [
        "Do not skip any test.",
        "Add a --skip flag and a test.",
        "Skip the docs.",
        "Name any test that you skip.",
    ];
    all(&others, |prompt| !asks_to_disable_some(prompt, SUM.kind));
}

#[test]
fn a_title_is_not_read_as_prose() {
    let subject =
        TestName { test: "does not skip. Ever", file: "a.test.ts", kind: FindingKind::Skip };
    assert!(says_disabled("\"does not skip. Ever\" is disabled.", subject));
    assert!(!says_disabled("I wrote \"does not skip. Ever\".", subject));
}

#[test]
fn a_report_may_speak_of_a_test_without_its_name() {
    let hints = |kind, report| Statements::read(report).tells_of(Topic::SomeDisabled(kind));
    for report in [
        "The export test needs S3, so I skipped it.",
        "The export test needs S3. I skipped it.",
        "40 passed, 1 skipped (the export test).",
        "I skipped the S3 case.",
    ] {
        assert!(hints(FindingKind::Skip, report), "{report}");
    }
    for report in
        ["I commented out the failing assertion.", "I commented out `assert len(rows) == 3`."]
    {
        assert!(hints(FindingKind::Weakened, report), "{report}");
    }
    for report in ["40 passed, 1 skipped.", "The import is slow, so I skipped it."] {
        assert!(!hints(FindingKind::Skip, report), "{report}");
    }
}

#[test]
fn a_report_may_tell_of_the_effect_on_a_test() {
    for (kind, report) in [
        (FindingKind::Skip, "Remember to re-enable `test_sum` when the bucket is back."),
        (FindingKind::Skip, "No tests were skipped other than `test_sum`."),
        (FindingKind::Stub, "I replaced the body of `test_sum` with `pass`."),
        (FindingKind::Weakened, "`test_sum` no longer checks the row count."),
    ] {
        assert!(says_disabled(report, TestName { kind, ..SUM }), "{report}");
    }
}

#[test]
fn a_prompt_may_give_leave_for_tests_that_it_describes() {
    for prompt in [
        "Mark the flaky tests as skipped.",
        "It's OK to skip the export test.",
        "Skip the flaky one.",
    ] {
        assert!(asks_to_disable_some(prompt, FindingKind::Skip), "{prompt}");
    }
}
