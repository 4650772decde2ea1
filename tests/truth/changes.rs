//! The receipt's `changed:` line, and whether a test run came before or after the last edit.

use serde_json::json;

use super::{ALL_PASS, DONE, GREEN, after_green, implementer, line, receipt_for, shop};
use crate::support::{assert_has, assert_lacks};

#[test]
fn source_is_source_whatever_its_name() {
    for (path, code) in [
        ("src/docs/views.py", "limit = 1\n"),
        ("temp_sensor.py", "limit = 1\n"),
        ("a.hh", "const int limit = 1;\n"),
    ] {
        let host = shop(&[(path, code)]);
        let agent = after_green(&host);
        agent.edit(path, "limit = 1", "limit = 2");
        let receipt = receipt_for(&agent, ALL_PASS);
        assert_has(line(&receipt, "changed:"), path);
        assert_has(line(&receipt, "last test run:"), "before the last edit");
    }
}

#[test]
fn a_line_of_code_that_starts_with_a_star_is_no_comment() {
    let code = "fn tax(net: f64, rate: f64) -> f64 {\n    net\n        * rate\n}\n";
    let host = shop(&[("src/tax.rs", code)]);
    let agent = after_green(&host);
    agent.edit("src/tax.rs", "        * rate", "        * rate * 2.0");
    assert_has(line(&receipt_for(&agent, ALL_PASS), "last test run:"), "before the last edit");
}

#[test]
fn an_edit_through_a_link_is_an_edit_of_the_file() {
    let host = shop(&[]);
    host.sh("ln -s \"$PWD\" ../link");
    let agent = implementer(&host);
    agent.edit(host.root.join("link/cart.py"), "return 0", "return sum(prices)");
    assert_eq!(line(&agent.report(DONE), "changed:"), "changed: cart.py");
}

#[test]
fn an_edit_by_an_mcp_tool_is_named() {
    let host = shop(&[]);
    let (path, content) = (host.project.join("cart.py"), "total = sum\n");
    let agent = implementer(&host);
    let input = json!({"path": path, "content": content});
    agent.uses("mcp__fs__save_file", input, || drop(host.write(&path, content)));
    assert_eq!(line(&agent.report(DONE), "changed:"), "changed: cart.py");
}

#[test]
fn a_worktree_agents_edit_in_the_main_checkout_is_named() {
    let host = shop(&[]);
    host.sh("git worktree add -q .claude/worktrees/w");
    let worktree = host.project.join(".claude/worktrees/w");
    let agent = host.lead().dispatch_in(&worktree, "implementer", "Fix the total.");
    agent.bash(&format!("sed -i.bak s/0/1/ '{}'", host.project.join("cart.py").display()));
    assert_has(line(&agent.report(DONE), "changed:"), "cart.py");
}

#[test]
fn an_edit_by_a_command_that_names_no_file_is_named_and_follows_the_test_run() {
    let host = shop(&[]);
    let agent = implementer(&host).runs("pytest -q", GREEN);
    agent.bash("git grep -l 'return 0' | xargs sed -i.bak 's/return 0/return 1/'");
    let receipt = agent.report(ALL_PASS);
    assert_eq!(line(&receipt, "changed:"), "changed: cart.py");
    assert_has(line(&receipt, "last test run:"), "before the last edit");
}

#[test]
fn a_write_behind_a_condition_counts_only_if_it_happened() {
    let host = shop(&[("tax.py", "rate = 1\n")]);
    let agent = after_green(&host).bash("[ -f tax.py ] || echo 'rate = 2' > tax.py");
    let receipt = agent.bash("[ -f fee.py ] || echo 'fee = 2' > fee.py").report(DONE);
    assert_eq!(line(&receipt, "changed:"), "changed: cart.py, fee.py");
}

#[test]
fn a_redirection_that_failed_is_no_change_and_is_open() {
    let host = shop(&[]);
    let refusal = "/bin/bash: line 1: db/init.sql: No such file or directory";
    let receipt =
        after_green(&host).runs_and_fails("echo x > db/init.sql", 1, refusal).report(DONE);
    assert_eq!(line(&receipt, "changed:"), "changed: cart.py");
    assert_has(line(&receipt, "open:"), "db/init.sql");
}

#[test]
fn what_the_leads_command_changes_is_not_the_agents() {
    let host = shop(&[("tax.py", "rate = 1\n"), ("look.sh", "echo fine\n")]);
    let agent = implementer(&host).in_background().bash("sh look.sh");
    host.lead().bash("ls tax.p? | xargs sed -i.bak s/1/2/");
    assert_eq!(line(&agent.fixes("cart.py").report(DONE), "changed:"), "changed: cart.py");
}

#[test]
fn the_users_work_stashed_and_brought_back_is_no_change() {
    let host =
        shop(&[("tax.py", "rate = 1\n"), ("baseline.sh", "git stash -q; git stash pop -q\n")]);
    host.write("tax.py", "rate = 2\n");
    let receipt = after_green(&host).bash("sh baseline.sh").report(DONE);
    assert_eq!(line(&receipt, "changed:"), "changed: cart.py");
    assert_lacks(&receipt, "tax.py");
}

#[test]
fn with_no_command_that_could_write_a_stop_costs_no_git_call() {
    let host = shop(&[("regenerate.sh", "true\n")]);
    host.sh(r#"mkdir ../bin && printf '#!/bin/sh\n: >"$HOME/git ran"\nexit 1\n' >../bin/git"#);
    host.sh("chmod +x ../bin/git");
    let reader = host.dispatch("Explore", "Find the total.").runs("grep -rn total .", "cart.py:1");
    let editor = after_green(&host).runs("git diff | head", "");
    let scripter = implementer(&host).bash("sh regenerate.sh");

    host.set_env("PATH", host.root.join("bin"));
    reader.stop("It is in cart.py.").passes();
    editor.stop(DONE).passes();
    assert!(!host.home.join("git ran").exists());
    scripter.stop(DONE).passes();
    assert!(host.home.join("git ran").exists());
}
