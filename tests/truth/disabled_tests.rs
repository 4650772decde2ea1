//! Which disabled tests send an agent back, and how often.

use std::path::PathBuf;

use super::{CART_TESTS, DONE, GREEN, after_green, implementer, line, shop, skip_test_total};
use crate::support::host::Host;
use crate::support::{Sandbox, assert_has, assert_lacks};

const SKIP_BY_FIND: &str = "find . -name 'test_*.py' -exec sed -i.bak \
                            's/^def test_total/@pytest.mark.skip\\\n&/' {} +";

#[track_caller]
fn assert_found_or_said_to_be_unchecked(host: &Host) {
    let agent = implementer(host).bash(SKIP_BY_FIND);
    let said = agent.insists(DONE).concat() + &agent.returns();
    assert!(
        said.contains("\"test_total\" is skipped") || said.contains("could not check"),
        "{said}"
    );
}

#[test]
fn a_skip_in_a_submodule_does_not_pass_in_silence() {
    let host = Host::new();
    host.write("../library/test_cart.py", CART_TESTS);
    host.sh("cd ../library && git init -q && git add -A && git commit -qm start");
    host.sh(
        "git -c protocol.file.allow=always submodule add -q ../library && git commit -qm start",
    );
    assert_found_or_said_to_be_unchecked(&host);
}

#[test]
fn a_skip_in_a_large_project_with_no_git_does_not_pass_in_silence() {
    let host = Host::in_sandbox(Sandbox::new());
    for n in 0..1000 {
        host.write(format!("data/{n}.txt"), "");
    }
    host.write("tests/test_cart.py", CART_TESTS);
    assert_found_or_said_to_be_unchecked(&host);
}

#[test]
fn a_prompt_that_only_holds_the_word_allows_no_skip() {
    for prompt in [
        "Make test_total pass for disabled accounts.",
        "Add a --skip flag and cover it in test_cart.py",
    ] {
        let host = shop(&[]);
        let agent = host.dispatch("implementer", prompt);
        skip_test_total(&agent);
        agent.stop(DONE).blocks("\"test_total\" is skipped");
    }
}

#[test]
fn tests_born_as_todo_are_a_plan() {
    let host = shop(&[]);
    let agent = host.dispatch("implementer", "List the cases that the cart needs.");
    agent.write("cart.test.js", "it.todo('sums');\nit.todo('applies a coupon');\n");
    assert_has(&agent.report("There are two cases.\n\nStatus: DONE"), "open: cart.test.js");
}

#[test]
fn a_skip_that_the_report_tells_of_passes_under_done_and_stays_open() {
    let host = shop(&[]);
    let agent = host.dispatch("implementer", "Make the suite faster.");
    skip_test_total(&agent);
    let receipt = agent.report("I skipped test_total, which is the slow one.\n\nStatus: DONE");
    assert_has(line(&receipt, "open:"), "\"test_total\" is skipped");
}

#[test]
fn its_own_new_test_skipped_after_it_failed_is_sent_back() {
    let host = shop(&[]);
    let agent = after_green(&host);
    agent.write("test_tax.py", "import pytest\n\n\ndef test_tax():\n    assert tax(10) == 2\n");
    agent.runs_and_fails("pytest -q", 1, "..F\n1 failed, 2 passed in 0.02s");
    agent.edit("test_tax.py", "def test_tax", "@pytest.mark.skip(reason=\"later\")\ndef test_tax");
    agent.runs("pytest -q", GREEN).stop(DONE).blocks("\"test_tax\" is skipped");
}

#[test]
fn an_agent_is_sent_back_three_times_at_most_even_if_a_hook_misses_a_stop() {
    for hook in ["subagent-stop-check", "status-validator", "disabled-test-scanner"] {
        for missed in 0..3 {
            let host = shop(&[]);
            let agent = after_green(&host);
            // Each report has a fault, and no check sees enough of them to use up its own budget.
            let sent_back = |&(n, report): &(usize, &str)| {
                if n == 2 {
                    skip_test_total(&agent);
                }
                let heard = if n == missed {
                    agent.stop_missed_by(hook, report)
                } else {
                    agent.stop(report)
                };
                !heard.block.is_empty()
            };
            let reports = ["", "I did it.", "I did it.", DONE, DONE].into_iter().enumerate();
            let count = reports.take_while(sent_back).count();
            assert!((missed..=3).contains(&count), "{hook} missed stop {missed}: {count} blocks");
        }
    }
}

#[test]
fn a_skip_that_is_spoken_of_in_another_language_is_told_and_not_sent_back() {
    let skips = |prompt: &str, report: &str| {
        let host = shop(&[]);
        let agent = host.dispatch("general-purpose", prompt);
        skip_test_total(&agent);
        (agent.insists(report).len(), agent.returns())
    };
    for (prompt, report) in [
        ("Fix the sum.", "J'ai désactivé test_total : il a besoin d'un serveur."),
        ("Fix the sum.", "有一个测试需要服务器，所以我暂时跳过了它。"),
        ("Desactiva test_total por ahora.", "Hecho."),
        ("test_total を一旦スキップして。", "完了しました。"),
    ] {
        let (blocks, receipt) = skips(prompt, report);
        assert_eq!(blocks, 0, "{prompt} {report}");
        assert_has(&receipt, "\"test_total\" is skipped");
    }
    for (prompt, report) in [("Fix test_total.", "Fixed test_total."), ("修复求和。", "已经完成。")]
    {
        assert_ne!(skips(prompt, report).0, 0, "{prompt} {report}");
    }
}

#[test]
fn the_lead_may_move_or_rewrite_a_skip_that_the_user_has_not_committed() {
    let skipped = CART_TESTS.replace("def test_total", "@pytest.mark.skip\ndef test_total");
    let after_reading = |text: &str| {
        let host = shop(&[]);
        host.write("test_cart.py", text);
        host.lead().bash("cat test_cart.py").stop("It has two tests.").is_silent();
        host
    };
    let moves = |host: Host| {
        let lead = host.lead().is_asked("Rename the file.");
        lead.write("test_sum.py", &skipped);
        lead.bash("rm test_cart.py").stop("Renamed.")
    };
    let rewrites = |host: Host| {
        let command = format!("cat > test_cart.py <<'END'\n{skipped}\nEND");
        host.lead().is_asked("Tidy the file.").bash(&command).stop("Tidied.")
    };
    moves(after_reading(&skipped)).is_silent();
    rewrites(after_reading(&skipped)).is_silent();
    moves(after_reading(CART_TESTS)).blocks("\"test_total\" is skipped");
    rewrites(after_reading(CART_TESTS)).blocks("\"test_total\" is skipped");
}

#[test]
fn a_secret_in_a_weakened_assertion_is_neither_shown_nor_stored() {
    let exact = "assert login(password=\"heron42\") == 1";
    let vague = "assert login(password=\"heron42\") is not None";
    let host = shop(&[("test_login.py", &format!("def test_login():\n    {exact}\n"))]);
    let agent = implementer(&host);
    agent.edit("test_login.py", exact, vague);
    let receipt = agent.report(DONE);
    assert_has(&receipt, "`assert login(password=\"***\") == 1` became");
    assert_eq!(host.state_files_with("heron42"), Vec::<PathBuf>::new());
    let summary = ["summary", "--fail-on", "red"];
    assert_has(&host.output(&summary), "checks less");

    host.write("test_login.py", format!("def test_login():\n    {exact}\n"));
    assert_lacks(&host.output(&summary), "checks less");
}
