//! A command line together with its output and its error flag.

use gate_shell::runners::RunResult::{self, Failed, NoTests, Passed, Unknown};
use gate_shell::runners::{Run, observe};
use gate_shell::{Dir, parse};

use crate::{check, check_all};

const GREEN: &str = "3 passed in 0.1s";
const RED: &str = "1 failed, 2 passed in 0.1s";
const RED_GREEN: &str = "1 failed, 2 passed in 0.1s\n3 passed in 0.1s";
const GREEN_RED: &str = "3 passed in 0.1s\n1 failed, 2 passed in 0.1s";

/// The error flag is set where the output starts with the host's `Exit code` line.
fn result((line, output): (&str, &str)) -> Option<RunResult> {
    observe(&parse(line), &[], output, output.starts_with("Exit code")).map(|run| run.result)
}

#[test]
fn a_run_names_its_command_place_and_counts() {
    let script = parse("cd api && TOKEN=x uv run pytest -q 2>&1 | tail -3");
    let expected = Run {
        command: "uv run pytest -q".to_owned(),
        dir: Dir::At("api".to_owned()),
        result: Failed,
        passed: Some(2),
        failed: Some(1),
        line: Some(RED.to_owned()),
    };
    assert_eq!(observe(&script, &[], RED, false), Some(expected));
}

#[test]
#[rustfmt::skip]
fn the_summary_decides() {
    check(&[
        (("pytest || true", RED), Some(Failed)),
        (("pytest > log 2>&1; tail -n 3 log", RED), Some(Failed)),
        (("sed -i s/a/b/ a.py && pytest | sed s/x/y/; rm -rf .cache out.log", RED), Some(Failed)),
        (("git stash pop && pytest; git status; git add -A", RED), Some(Failed)),
        (("cat a.py; pytest", RED), Some(Failed)),
        (("pytest a; pytest b", RED_GREEN), Some(Failed)),
        (("git commit -m x && git log --oneline -1", RED), Some(Failed)),
        (("pytest -s", RED_GREEN), Some(Passed)),
        (("pytest -s | cat", RED_GREEN), Some(Failed)),
        (("cargo test", "1 failed in 0.1s\ntest result: ok. 1 passed"), Some(Passed)),
        (("cargo test", "test result: FAILED. 1 failed\ntest result: ok. 1 passed"), Some(Failed)),
        (("git push", GREEN), Some(Passed)),
        (("./ci.sh", RED), Some(Failed)),
        (("./ci.sh", "1..2\nok 1 adds\nnot ok 2 doubles"), Some(Failed)),
        (("./ci.sh", "  1 failed\n    a.spec.ts:3:1 › doubles\n  1 passed (562ms)"), Some(Failed)),
        (("go test ./... | tail -20", "?   \tcalc\t[no test files]"), Some(NoTests)),
        (("go test ./... | grep -v ^ok", "?   \tcalc\t[no test files]"), Some(Unknown)),
        (("cargo test | tail -n 2", "test result: ok. 0 passed; 0 failed"), Some(Unknown)),
        (("pytest && ruff check .", "Exit code 1\n3 passed in 0.1s\nFound 2 errors."), Some(Passed)),
        (("pytest -k x | tail", "3 deselected in 0.1s"), Some(NoTests)),
        (("cargo test | tail", "error: could not compile `a` (lib test)"), Some(Failed)),
        (("cargo test && cargo clippy", "Exit code 101\ntest result: ok. 1 passed\nerror: could not compile `a`"), Some(Passed)),
    ], result);
}

#[test]
#[rustfmt::skip]
fn no_run_is_shown() {
    check_all(None, &[
        ("cat log", RED),
        ("echo '3 passed in 0.1s'", GREEN),
        ("source env.sh; grep -h passed log | some-filter", RED),
        ("./build.sh; cat old.log", RED),
        ("git commit -m x && git log -1", "    1 failed in 0.1s"),
        ("gh run view --log-failed", RED),
        ("docker compose logs api", RED),
        ("./mutation-check.sh", RED),
        ("pytest --collect-only", "Exit code 2\n1 error in 0.1s"),
        ("cargo build", "Exit code 101\nerror: could not compile `a`"),
        ("./deploy.sh", "Exit code 1\nnot ok 1 ping\n2 failed"),
        ("git commit -m x", "[main 1a2b3c4] x"),
    ], result);
}

#[test]
#[rustfmt::skip]
fn a_run_of_other_code_is_not_red() {
    check(&[
        (("git stash; pytest; git stash pop; pytest", RED_GREEN), Some(Passed)),
        (("sed -i s/a/b/ a.py; pytest; git checkout a.py; pytest", RED_GREEN), Some(Passed)),
        (("cp a.py a.bak; echo > a.py; go test; mv a.bak a.py; go test", "--- FAIL: TestA\nFAIL\ta\t0.1s\nFAIL\nok\ta\t0.1s"), Some(Passed)),
        (("git stash; pytest; git stash pop; pytest", GREEN_RED), Some(Unknown)),
        (("pytest; git stash; pytest; git stash pop", GREEN_RED), Some(Unknown)),
        (("git stash && pytest", RED), Some(Unknown)),
        (("git stash && pytest >/dev/null", "Exit code 1"), Some(Unknown)),
        (("git worktree add ../base main && cd ../base && pytest", RED), Some(Unknown)),
        (("pytest test_probe.py; rm test_probe.py", RED), Some(Unknown)),
        (("python - <<EOF\nbreak_and_run()\nEOF", RED), Some(Unknown)),
        (("cat old.log; pytest | cat", RED_GREEN), Some(Unknown)),
        (("pytest; pip install x; pytest", RED_GREEN), Some(Unknown)),
        (("OLD_PARSER=1 pytest; pytest", RED_GREEN), Some(Unknown)),
        (("git stash; npm test; git stash pop; npm test", "2 passed (1s)\n1 failed\n1 passed (1s)"), Some(Unknown)),
    ], result);
}

#[test]
#[rustfmt::skip]
fn the_status_decides_where_it_is_the_runners_own() {
    check(&[
        (("cd a && mvn -q test && echo fine", "fine"), Some(Passed)),
        (("npm run lint && npm test", ""), Some(Passed)),
        (("cd a && pytest > log", "Exit code 1"), Some(Failed)),
        (("./run_tests.sh", "Exit code 1\nexpected 4, got 5"), Some(Failed)),
        (("set -o pipefail; pytest | tail -2", "Exit code 1\nE  AssertionError"), Some(Failed)),
        (("pytest > log", "Exit code 5"), Some(NoTests)),
    ], result);
}

#[test]
#[rustfmt::skip]
fn any_other_status_says_nothing() {
    check_all(Some(Unknown), &[
        ("pytest | head -1", "collecting"),
        ("pytest | grep FAILED", "Exit code 1"),
        ("pytest > log || true", ""),
        ("pytest > log; echo done", "done"),
        ("pytest > log &", ""),
        ("[ -f done ] || pytest", ""),
        ("pytest", "Command running in background with ID: b1"),
        ("pytest", "Exit code 127\nbash: pytest: command not found"),
        ("python -m pytest", "Exit code 1\npython: No module named pytest"),
        ("cd nowhere && go test", "Exit code 1\n(eval):cd:1: no such file or directory: nowhere"),
        ("cargo test", "Exit code 101\nerror: the lock file needs to be updated"),
        ("go test ./x", "Exit code 1\nFAIL\t./x [setup failed]\nFAIL"),
        ("pnpm test", "Exit code 1\nCannot find dependency 'coverage'\nCommand failed"),
        ("timeout 5 pytest", "Exit code 124\n..F"),
        ("npm test", "Exit code 1\nnpm error Missing script: \"test\""),
        ("npm test", "Exit code 1\n✖ 2 problems (2 errors, 0 warnings)"),
        ("make test", "Exit code 2\nmake: *** [Makefile:3: lint] Error 1"),
        ("npm run lint && npm test", "Exit code 1\nsomething failed"),
        ("pytest > log && grep -q x log", "Exit code 1"),
    ], result);
}

#[test]
fn an_error_without_an_exit_code_needs_a_sign_of_failure() {
    check(
        &[
            ("AssertionError: 4 != 5", Some(Failed)),
            ("The user turned this call down.", Some(Unknown)),
        ],
        |output| observe(&parse("npm test"), &[], output, true).map(|run| run.result),
    );
}
