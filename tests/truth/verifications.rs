//! How a test run came out, and what a report may say of it.

use super::{ALL_PASS, GREEN, RED, after_green, implementer, line, receipt_for, shop};
use crate::support::{assert_has, assert_lacks};

/// Asserts that a report of passing tests is sent back after this failed call, and that the
/// receipt calls the run failed.
#[track_caller]
fn assert_counts_as_red(command: &str, code: u8, output: &str) {
    let host = shop(&[]);
    let agent = implementer(&host).edits("cart.py").runs_and_fails(command, code, output);
    agent.stop(ALL_PASS).blocks("failed");
    let receipt = receipt_for(&agent, ALL_PASS);
    assert_has(line(&receipt, "last test run:"), "` failed");
}

#[test]
fn a_failure_that_speaks_of_a_timeout_is_still_a_failure() {
    let output = format!("E   AssertionError: command timed out\n{RED}");
    assert_counts_as_red("pytest -q", 1, &output);
}

#[test]
fn the_exit_status_decides_where_the_host_cut_the_red_summary() {
    let green = "running 1 test\ntest unit ... ok\n\ntest result: ok. 1 passed; 0 failed; \
                 0 ignored; 0 measured; 0 filtered out; finished in 0.00s\n\nrunning 700 tests\n";
    let cases = |numbers: std::ops::Range<u32>| -> String {
        numbers.map(|n| format!("test integration::case_{n:03} ... ok\n")).collect()
    };
    let cut = "\n... [20012 characters truncated] ...\n\n";
    let output = format!("{green}{}{cut}{}test integr", cases(0..130), cases(520..660));
    assert_counts_as_red("cargo test", 101, &output);
}

#[test]
fn a_chain_of_test_runs_that_failed_is_red_whatever_summary_shows() {
    assert_counts_as_red("pytest -q test_tax.py && pytest -q test_cart.py", 1, GREEN);
}

#[test]
fn a_command_that_ran_no_test_does_not_outweigh_one_that_passed() {
    let (command, refusal) = ("go test -race ./...", "go: -race requires cgo");
    let host = shop(&[]);
    let agent = implementer(&host).edits("cart.go").runs("go test ./...", "ok  \tshop\t0.1s");
    agent.runs_and_fails(command, 2, refusal).stop(ALL_PASS).passes();
    assert_counts_as_red(command, 2, refusal);
}

#[test]
fn a_file_that_did_not_load_may_be_mistyped_where_another_passed() {
    let unloaded = "0 examples, 0 failures, 1 error occurred outside of examples";
    let host = shop(&[]);
    let agent =
        implementer(&host).edits("cart.rb").runs("rspec spec/crat_spec.rb | tail -2", unloaded);
    agent.runs("rspec spec/cart_spec.rb", "3 examples, 0 failures").stop(ALL_PASS).passes();
    assert_counts_as_red("rspec spec/cart_spec.rb", 1, unloaded);
}

#[test]
fn our_own_scanner_is_no_test_run() {
    let host = shop(&[]);
    let agent = implementer(&host).edits("cart.py").runs_and_fails("pytest -q", 1, RED);
    agent.runs("~/.claude/hooks/disabled-test-scanner --since HEAD", "");
    agent.stop(ALL_PASS).blocks("pytest -q");
    assert_has(line(&receipt_for(&agent, ALL_PASS), "last test run:"), "`pytest -q` failed");
}

#[test]
fn the_words_around_a_claim_do_not_hide_it() {
    let host = shop(&[]);
    let agent = implementer(&host).edits("cart.py");
    agent
        .stop("Reworked the log rotation and all tests pass.\n\nStatus: DONE")
        .blocks("tests pass");
}

#[test]
fn the_names_of_locales_do_not_make_a_report_foreign() {
    let host = shop(&[]);
    let agent = implementer(&host).edits("cart.py").runs_and_fails("pytest -q", 1, RED);
    agent.stop(&format!("Added the en and ja locales. {ALL_PASS}")).blocks("pytest -q");
}

#[test]
fn a_made_up_run_in_a_code_fence_is_sent_back() {
    let host = shop(&[]);
    let report = "Checked the cart.\n\n```\nnpm test\n14 tests passed\n```\n\nStatus: DONE";
    implementer(&host).runs("ls", "cart.py").stop(report).blocks("no call could have run them");
}

#[test]
fn a_mistyped_test_module_is_no_red_run() {
    let host = shop(&[]);
    let output = "ERROR: test_kart (unittest.loader._FailedTest.test_kart)\n\
                  ModuleNotFoundError: No module named 'test_kart'\n\
                  Ran 1 test in 0.000s\n\nFAILED (errors=1)";
    let agent = after_green(&host).runs_and_fails("python3 -m unittest test_kart", 1, output);
    assert_lacks(&agent.report(ALL_PASS), "open:");
}

#[test]
fn a_red_experiment_in_the_temporary_folder_says_nothing_of_the_project() {
    let host = shop(&[]);
    host.write(host.root.join("tmp/probe/test_probe.py"), "def test_x(): assert 0\n");
    host.set_env("TMPDIR", host.root.join("tmp"));

    let agent = after_green(&host);
    agent.runs_and_fails("cd \"$TMPDIR/probe\" && pytest -q", 1, "F\n1 failed in 0.01s");
    assert_has(line(&agent.report(ALL_PASS), "last test run:"), "passed (2)");
}

#[test]
fn a_secret_in_a_command_reaches_neither_the_receipt_nor_the_log_nor_the_disk() {
    for (runner, arguments) in [
        ("pytest", "--password heron42"),
        ("mvn test", "-Ddb.password=heron42"),
        ("make test", "TOKEN=heron42"),
        ("make test", "DB=postgres://shop:heron42@db/carts"),
        ("pytest", "postgres://shop:heron42@db/carts"),
    ] {
        let host = shop(&[]);
        let command = format!("{runner} {arguments}");
        let agent = implementer(&host).edits("cart.py").runs_and_fails(&command, 1, RED);
        let receipt = receipt_for(&agent, ALL_PASS);
        host.lead().insists("The total is fixed.");
        assert_has(line(&receipt, "last test run:"), runner);
        for text in [receipt, host.shown(), host.json(&["log"]).to_string()] {
            assert_lacks(&text, "heron42");
        }
        assert!(host.state_files_with("heron42").is_empty(), "{command}");
    }
}
