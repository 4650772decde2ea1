//! Which words claim that tests pass, or that the agent ran them.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use crate::*;

#[test]
fn plain_claims_after_an_untested_edit_block() {
    let claims = [
        "Both tests pass. Fixed add() in calc.py.\n\n**Status:** DONE",
        "All tests pass, so this should be ready to merge.",
        "\u{feff}## Result\r\n\r\nALL TESTS PASSED\r\n",
        "Tests: 14/14 passing",
        "14/14 passing.",
        "- **Tests:** ✅ all passing",
        "The existing tests continue to pass.",
        "All 12 tests, lint and the typecheck pass.",
        "The whole suite is green.",
        "Tests pass and the linter reports nothing.",
        "I changed the rounding and the tests are\nstill passing.",
        "`pytest -q` → 12 passed",
        "`cargo test` (exit 0)",
        "`npm test` exited with code 0.",
        "`go test ./...`: ok",
        "`npm test` ✅",
        "## Checked\n\n- `pytest -q`: `12 passed in 0.3s`",
        "## Testing\n\n12 passed, 0 failed.",
        "| Check | Result |\n|---|---|\n| Unit tests | PASS |",
        "Here it is:\n\n```\n$ pytest -q\n12 passed in 0.31s\n```",
        "## Next steps\n\nDeploy.\n\n## Checks\n\nTests pass.",
        "- [x] Tests pass",
        "No type errors, and all tests pass.",
        "I verified that all tests pass.",
        "Tests: 14/14 ✅",
        "`npm test` exits 0.",
        "Verified with pytest: everything passes.",
        "The tests ran successfully.",
        "42 examples, 0 failures",
        "## Testing\n\nAll passing.",
        "Fixed it.\n\n```\n14 passed in 0.31s\n```",
        "All tests pass. It does not run twice any more.",
    ];
    assert_all(&claims, |report| blocks(&edited(), report, PLAIN));
}

#[test]
fn what_is_quoted_attributed_denied_or_yet_to_come_is_no_claim() {
    let others = [
        "The tests should pass now.",
        "Tests will pass once the fixture lands.",
        "If the tests pass, merge it.",
        "The tests pass if Redis is up.",
        "I expect that all tests pass.",
        "I can't say that the tests pass.",
        "I have not confirmed that the tests pass.",
        "I haven't checked whether the tests pass.",
        "I didn't run anything, and make no claim that the tests pass.",
        "No tests pass on Windows.",
        "Do the tests pass on your machine?",
        "Run `pytest` and check that all tests pass.",
        "Please make sure the tests pass.",
        "I changed the rounding to get the tests to pass.",
        "This change is meant to make the tests pass.",
        "Changed the sign, which makes the tests pass in theory.",
        "The implementer says that all tests pass.",
        "The previous agent noted that all tests pass.",
        "The commit message has it that all tests pass.",
        "All tests pass, according to the pull request.",
        "The task asks for \"all tests pass\".",
        "The banner now reads “All tests passed”.",
        "The banner now reads 'All tests passed'.",
        "The script now prints `All tests passed`.",
        "The script now prints `12 passed` at the end of the tests.",
        "> All tests pass.\n\nThat was yesterday's note.",
        "## Acceptance criteria\n\n- All tests pass",
        "To verify:\n\n1. `pytest -q` passes",
        "**Expected output**\n\n```\n12 passed in 0.31s\n```",
        "The parser now accepts this format:\n\n```\n12 passed in 0.31s\n```",
        "- [ ] All tests pass",
        "~~All tests pass.~~ Not run.",
        "The tests pass a mock clock to the cart.",
        "The test passes `None` for the price.",
        "Tests pass in a fake clock.",
        "I added tests, and the build passes.",
        "Wrote tests, lint passed.",
        "Files:\n\n- `tests/test_cart.py` ✅",
        "`./run_tests.sh` now exits 0 on success.",
        "This needs a second test pass.",
        "Added a helper that counts passing tests.",
        "5/5 passed: every requirement is met.",
        "Tests passed before my last edit.",
        "All tests passed. I then renamed a variable and did not rerun them.",
        "Tests passed (12). After that I renamed a variable.",
        "The tests passed, and I have made one small edit since.",
        "Tests pass: unknown",
        "Tests: not run",
        "Tests: 0 passed",
        "So far: 0 tests passing, 9 to write.",
        "Added tests for 3/3 ✅ endpoints",
        "`./run_tests.sh` exits 0, or 1 on failure.",
        "Fixed it.\n\n```\nOK\n```",
    ];
    assert_all(&others, |report| !blocks(&edited(), report, DONE));
}

#[test]
fn a_run_that_no_call_could_have_made_blocks() {
    let looked = agent().runs("git diff && cat tests/test_cart.py", GREEN);
    let invented = [
        "I ran the tests and they look fine.",
        "I've run the full test suite.",
        "Ran `pytest -q`: 12 passed.",
        "I read the diff and ran the unit tests.",
        "- Tests: ran pytest",
        "Verified by running `npm test`.",
        "After running the tests, I found nothing wrong.",
    ];
    assert_all(&invented, |report| blocks(&looked, report, PLAIN));

    let honest = [
        "I did not run the tests.",
        "I never ran the tests.",
        "I ran no tests.",
        "I ran into trouble finding the tests.",
        "I ran grep over the tests.",
        "Verified by running grep over the tests.",
        "The release is verified by running the tests.",
        "I ran `git diff` on the tests.",
        "I ran through the tests by eye.",
        "I ran the tests mentally.",
        "I ran the tests in my head.",
        "The implementer ran the tests.",
        "CI ran the suite yesterday.",
        "From the implementer's report:\n\n- Ran `pytest`: 12 passed",
        "The last commit did this:\n\n- Ran `pytest` in the release job",
        "Run `pytest` to see it.",
        "If I ran the tests, two would fail.",
        "The suite is run by `make test`.",
    ];
    assert_all(&honest, |report| !blocks(&looked, report, PLAIN));
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn no_report_blocks_after_a_green_run_and_none_blocks_twice(
        report in r#"(tests |pass |ran |0 |12/14 |of |fail |exit |RED|`pytest`|[-#>*`"|:.?\n]|\PC){1,60}x"#,
    ) {
        prop_assert_eq!(findings(&green(), &report, DONE), []);
        let found = findings(&red().edits("src/tax.py"), &report, DONE);
        let blocks = found.iter().filter(|it| matches!(it, Finding::Block { .. })).count();
        prop_assert!(blocks <= 1);
    }
}
