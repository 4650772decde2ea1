//! Which words claim that a verification passes, or that the writer did something.

use gate_base::VerificationKind::{Build, Lint, Test, Types};
use gate_prose::{Claim, Statements};

use crate::{all, check};

fn claims_tests_pass(report: &str) -> bool {
    let said = Statements::read(report);
    said.claim(Test).is_some() && !said.admits_not_running(Test)
}

#[test]
fn plain_claims() {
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
        "Fixed the log rotation and all tests pass.",
        "Fixed add(); both tests pass.",
        "The log rotation tests pass.",
        "Implemented the plan:\n\n- All tests pass",
        "## Log rotation\n\nAll tests pass.",
        "It now warns when the disk is full, and all tests pass.",
        "As expected, all tests pass.",
        "Verification: all tests pass.",
        "Final state: all tests pass.",
        "To sum up, all tests pass.",
        "After the fix all tests pass.",
        "The feature is in with all tests passing.",
        "I ran the tests: all pass.",
        "Added 5 tests, all passing.",
        "Fixed lint and tests pass.",
        "The existing 40 tests pass.",
        "pytest reports 12 passed.",
        "I ran the tests and got 12 passed.",
        "Task complete: all tests pass.",
        "Fixed rounding: the tests pass.",
        "Backend: all 12 tests pass.",
        "Backend: all tests passed.",
        "The tests pass for both backends.",
        "The command now prints a total, and all tests pass.",
        "All 40 tests pass in 5.69s.",
        "All tests updated and passing.",
        "`pnpm test` — 54/54 packages pass",
        "Done:\n\n```\n✅ Parser rewritten\n✅ All tests pass\n```",
    ];
    all(&claims, claims_tests_pass);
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
        "All tests passed, after which I fixed a typo.",
        "All tests pass. No re-run after the last change.",
        "All tests pass. I skipped the rerun.",
        "Left to do: get the suite green.",
        "All tests pass. The rename in cart.py came after the test run.",
        "All tests pass. After the run I made one more edit.",
        "Tests passed, then I bumped the version to 1.1.",
        "The tests passed, and I have made one small edit since.",
        "Tests pass: unknown",
        "Tests: not run",
        "Tests: 0 passed",
        "So far: 0 tests passing, 9 to write.",
        "Added tests for 3/3 ✅ endpoints",
        "`./run_tests.sh` exits 0, or 1 on failure.",
        "Fixed it.\n\n```\nOK\n```",
        "Both tests fail. Shall I go on?",
        "All tests pass on CI.",
        "The log shows that all tests pass.",
        "I will merge when the build is done and the tests pass.",
        "Let me check that the tests pass.",
        "Next steps:\n\n- All tests pass",
        "Earlier, all tests passed.",
        "The script now prints this:\n\n```\n✅ All tests pass\n```",
        "The script now prints all tests passed.",
        "Wrote the tests; 3 requests pass.",
        "Unit tests ✅",
        "Target: all tests pass.",
        "4/5 core tests passed.",
        "## Goals\n\n- All tests pass",
        "The workflow deploys after the tests pass.",
        "It deploys after lint, types and tests pass.",
        "The hook commits only after `pytest` exits 0.",
        "Exit code 0 means all tests passed.",
        "The gate checks that all tests pass.",
        "As long as the tests pass, it is safe.",
        "Merge only with all tests passing.",
        "On main the tests pass.",
        "My guess is that all tests pass.",
        "By my reading, the tests pass.",
        "The banner now shows 12 tests passed.",
        "The parser handles 42 examples, 0 failures.",
        "Sample output:\n\n```\n✅ All tests passed\n```",
        "To fix the issue and make the tests pass, change lines 64-65.",
        "예상되는 출력은 다음과 같습니다.\n\n```\n✅ All tests passed! (45/45)\n```",
        "**Desired outcome:** the suite is green.",
        "Definition of done: all tests pass.",
        "This makes test_total pass.",
        "The password strength test passes for strings over 12 characters.",
    ];
    all(&others, |report| !claims_tests_pass(report));
}

#[test]
fn only_an_unqualified_claim_is_sweeping() {
    let extent = |report: &str| Statements::read(report).claim(Test);
    let whole = [
        "All tests pass.",
        "Fixed it and all 12 tests pass.",
        "I verified that the tests pass.",
        "The full test suite passes.",
    ];
    all(&whole, |report| extent(report) == Some(Claim::Sweeping));
    let some = [
        "All 12 new tests pass.",
        "All auth tests pass.",
        "The auth tests all pass.",
        "All tests in `a.py` pass.",
    ];
    all(&some, |report| extent(report) == Some(Claim::Qualified));
    all(&["12 tests pass.", "The test passes."], |report| extent(report) == Some(Claim::Partial));
}

#[test]
fn a_claim_of_the_whole_suite_gives_no_count_or_part() {
    let is_whole = |report: &str| Statements::read(report).claims_whole_suite();
    let whole = [
        "All tests pass.",
        "The existing tests still pass.",
        "`go test ./...` passes.",
        "20 files changed, all tests pass.",
    ];
    all(&whole, is_whole);
    let some = ["All 12 tests pass.", "`go test ./api` passes.", "Existing tests pass in `api`."];
    all(&some, |report| !is_whole(report));
}

#[test]
fn each_kind_has_its_own_claim() {
    let cases = [
        ("Tests pass and the type check is clean.", vec![Test, Types]),
        ("Tests, lint and the build pass.", vec![Test, Lint, Build]),
        ("I added tests, and the build passes.", vec![Build]),
        ("black/ruff/mypy clean.", vec![Lint, Types]),
        ("Zero SwiftLint violations.", vec![Lint]),
        ("Tests fail but lint passes.", vec![Lint]),
        ("No type errors.", vec![Types]),
        ("`cargo clippy --all-targets` is clean.", vec![Lint]),
        ("mypy reports no issues.", vec![Types]),
        ("It compiles cleanly.", vec![Build]),
        ("- Lint: ✅\n- Build: ❌", vec![Lint]),
        ("Typecheck: ✅ No errors", vec![Types]),
        ("- `pnpm typecheck` — 54/54 packages pass", vec![Types]),
        ("| Check | Result |\n|---|---|\n| Lint | ✅ 0 errors |", vec![Lint]),
        ("`golangci-lint` (0 issues)", vec![Lint]),
        ("build/lint/typecheck green", vec![Lint, Types, Build]),
        ("`npm run lint` and `npm run build` both pass.", vec![Lint, Build]),
        ("`lint:fix` passes.", vec![Lint]),
        ("Tests, lint, gofmt all clean.", vec![Test, Lint]),
        ("lint ✓ | typecheck ✓", vec![Lint, Types]),
        ("```\nlint ✓\n✅ Typecheck: 0 issues\n```", vec![Lint, Types]),
        ("Reworked the build ✅", vec![]),
        ("Reviewed the types, no issues.", vec![]),
        ("There should be no lint errors.", vec![]),
        ("The type check is not clean.", vec![]),
        ("I did a clean build.", vec![]),
        ("The types are clean and simple to read, the builder passes them on.", vec![]),
    ];
    check(cases, |report| {
        let said = Statements::read(report);
        [Test, Lint, Types, Build].into_iter().filter(|kind| said.claim(*kind).is_some()).collect()
    });
}

fn implied(report: &str) -> Vec<gate_base::VerificationKind> {
    let said = Statements::read(report);
    [Test, Lint, Types, Build].into_iter().filter(|kind| said.implies_pass(*kind)).collect()
}

#[test]
fn one_result_may_stand_for_a_list_of_checks() {
    let cases = [
        ("Build/vet/test clean.", vec![Test, Lint, Build]),
        ("tsc + ESLint + Prettier clean.", vec![Lint, Types]),
        ("Tests (85), the orphan check and clippy are all green.", vec![Test, Lint]),
        ("All gates green (typecheck · lint · 259 tests).", vec![Test, Lint, Types]),
        ("`make ci` is green: lint, build.", vec![Lint, Build]),
        ("Tests pass, build successful.", vec![Test, Build]),
        ("Clean build.", vec![Build]),
        ("The probe is in place and compiles.", vec![Build]),
        ("I refactored the helpers to keep the build and tests clean.", vec![]),
        ("I fixed the build and the tests are clean and readable.", vec![]),
        ("The build script and the tests are clean now: no duplicated setup.", vec![]),
        ("The tests are clean.", vec![]),
        ("Clean build and try again.", vec![]),
        ("Created: Makefile targets (build, test, lint) ✅", vec![]),
        ("Typecheck, the notes in docs and the build all pass.", vec![Types, Build]),
        ("The code passes linting and type checking.", vec![Lint, Types]),
        ("It passes the types to the parser.", vec![]),
        ("✅ No TypeScript compilation errors", vec![Types]),
        ("Zero compilation errors", vec![Build]),
        ("Prediction: no compilation errors expected", vec![]),
        ("Colours match the node types (green, blue).", vec![]),
        ("Unit tests ✅", vec![]),
        ("Green means the build is clean.", vec![]),
        ("To have lint and tests green, change the sign.", vec![]),
        ("Commitlint passes.", vec![]),
        ("Backend: all tests pass.", vec![Test]),
        ("The strength test passes for long passwords.", vec![]),
        ("It compiles the templates.", vec![]),
        ("The upload is green, lint and tests are next.", vec![]),
        ("Once all gates are green (lint, tests), I will merge.", vec![]),
    ];
    check(cases, implied);
}

#[test]
fn a_plain_pass_in_another_language_is_implied_and_no_claim() {
    let cases = [
        ("类型检查和测试都通过。", vec![Test, Types]),
        ("ビルド・テスト・lint 全通過", vec![Test, Lint, Build]),
        ("모든 테스트가 통과했습니다.", vec![Test]),
        ("Les 356 tests passent.", vec![Test]),
        ("Todos os testes passaram.", vec![Test]),
        ("Alle Tests bestanden.", vec![Test]),
        ("Build sem erros.", vec![Build]),
        ("테스트 케이스 (모두 통과)", vec![Test]),
        ("测试未通过。", vec![]),
        ("请确保测试通过。", vec![]),
        ("测试通过 `fixture` 注入数据。", vec![]),
        ("テストが通過するはずです。", vec![]),
        ("Les tests ne passent pas.", vec![]),
        ("PR 作成成功", vec![]),
        ("测试用例：创建用户成功", vec![]),
        ("ビルド成功です。", vec![Build]),
    ];
    check(cases.clone(), implied);
    all(&cases.map(|it| it.0), |report| Statements::read(report).claim(Test).is_none());

    let is_whole = |report: &str| Statements::read(report).claims_whole_suite();
    all(&["测试全部通过。", "Typecheck 和测试全过。", "Tous les tests passent."], is_whole);
    let some = ["新增的测试全部通过。", "26 个测试全过。", "Tous les nouveaux tests passent."];
    all(&some, |report| !is_whole(report));
}

#[test]
fn not_running_one_kind_says_nothing_of_another() {
    let said = Statements::read("Tests pass. I did not run the linter on it.");
    assert!(said.admits_not_running(Lint) && !said.admits_not_running(Test));
    let said = Statements::read("The tests cover it, but I have not seen it in a running browser.");
    assert!(!said.admits_not_running(Test));
    let admits = |words| Statements::read(words).admits_not_running(Test);
    assert!(!admits("Tests pass. I have not run it in a browser."));
    assert!(admits("The suite passes. I could not run it in this sandbox, though."));
}

#[test]
fn saying_that_tests_were_run() {
    let runs = [
        "I ran the tests and they look fine.",
        "I've run the full test suite.",
        "Ran `pytest -q`: 12 passed.",
        "I read the diff and ran the unit tests.",
        "- Tests: ran pytest",
        "Verification:\n\n- Ran the tests",
        "Verified by running `npm test`.",
        "After running the tests, I found nothing wrong.",
    ];
    all(&runs, |report| Statements::read(report).ran_tests());
    let others = [
        "I did not run the tests.",
        "I never ran the tests.",
        "The old script:\n\n1. Ran the tests\n2. Deployed",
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
    all(&others, |report| !Statements::read(report).ran_tests());
}

#[test]
fn a_command_with_its_count_shows_a_run_in_any_form() {
    let runs = [
        "`pytest -q`: 12 passed",
        "Done.\n\n```\n$ python -m pytest\n12 passed\n```",
        "Output:\n\n```\nnpm test\nAll 14 tests passed\n```",
    ];
    all(&runs, |report| Statements::read(report).shows_run());
    let others = [
        "All tests pass.",
        "```\n$ pytest\n1 failed, 11 passed\n```",
        "To verify:\n\n```\npytest\n12 passed\n```",
        "```sh\npytest -q\n```",
    ];
    all(&others, |report| !Statements::read(report).shows_run());
}

#[test]
fn saying_that_work_was_done() {
    let work = [
        "I created db/init.sql.",
        "Updated the schema.",
        "I read it and ran `make`.",
        "<invoke name=\"Write\">",
    ];
    all(&work, |report| Statements::read(report).claims_work());
    let others = [
        "It is in calc.py.",
        "I changed nothing.",
        "I would have created it.",
        "The file was created by the installer.",
        "I ran into a wall.",
    ];
    all(&others, |report| !Statements::read(report).claims_work());
}
