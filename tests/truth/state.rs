//! The hooks keep only what they need, delete only what they wrote, and say when they cannot work.

use std::fs::{self, File};
use std::path::Path;
use std::time::{Duration, SystemTime};

use assert_cmd::Command;
use serde_json::json;

use super::{CART_TESTS, DONE, after_green, implementer, shop, skip_test_total};
use crate::support::host::Host;
use crate::support::{Answer, Sandbox, assert_has, binary};

const HOUR: Duration = Duration::from_secs(60 * 60);

/// Dates `path` and everything below it `age` ago.
fn make_old(path: &Path, age: Duration) {
    for entry in fs::read_dir(path).into_iter().flatten() {
        make_old(&entry.unwrap().path(), age);
    }
    File::open(path).unwrap().set_modified(SystemTime::now() - age).unwrap();
}

#[test]
fn the_users_own_old_files_in_the_state_directory_are_left() {
    let host = shop(&[]);
    let folder = host.home.join("documents");
    let paths =
        ["ledger/2019.jsonl", "ledger/taxes.csv", "before/kitchen.jpg", "before/attic/plan"];
    for path in paths {
        host.write(folder.join(path), "{\"mine\":true}\n");
    }
    make_old(&folder, 90 * 24 * HOUR);
    host.set_env("SUBAGENT_GATE_STATE_DIR", &folder);
    after_green(&host).report(DONE);
    host.lead().stop("The total is fixed.").passes();
    for path in paths {
        assert!(folder.join(path).exists(), "{path} was deleted");
    }
}

#[test]
fn nothing_is_copied_from_a_dotfiles_repository_above_the_project() {
    let mut sandbox = Sandbox::new();
    sandbox.project = sandbox.home.join("shop");
    let host = Host::in_sandbox(sandbox);
    host.write("test_cart.py", CART_TESTS);
    host.write("../.config/x/secrets.sh", "export TOKEN=\n");
    host.sh("cd ~ && git init -q && git add .config && git commit -qm dotfiles");
    host.write("../.config/x/secrets.sh", "export TOKEN=heron42\n");
    host.write("../.config/x/test_login.sh", "export TOKEN=heron42\n");
    host.dispatch("Explore", "Look around.");
    assert_eq!(host.state_files_with("heron42"), [] as [&Path; 0]);
}

#[test]
fn a_killed_agents_copies_are_gone_after_a_day() {
    let host = shop(&[]);
    host.write("test_cart.py", format!("{CART_TESTS}# heron\n"));
    let agent = implementer(&host).in_background().edits("test_cart.py");
    assert!(!host.state_files_with("heron").is_empty(), "the uncommitted test file has no copy");
    agent.notifies("killed");
    host.sh("git checkout -q .");
    make_old(&host.state(), 25 * HOUR);

    after_green(&host).report(DONE);
    host.lead().insists("The total is fixed.");
    assert_eq!(host.state_files_with("heron"), [] as [&Path; 0]);
}

#[test]
fn the_user_is_told_at_the_leads_stop_that_the_ledger_cannot_be_written() {
    let host = shop(&[]);
    host.write(host.state(), "a file in the directory's place");
    let agent = implementer(&host);
    skip_test_total(&agent);
    agent.insists(DONE);
    agent.returns();
    assert_has(&host.lead().stop("The implementer has reported.").alert, "doctor");
}

#[test]
fn the_user_is_told_at_the_leads_stop_that_the_disk_is_full() {
    let host = shop(&[]);
    let event = host.lead().fixes("cart.py").stop_event("The total is fixed.");
    let alerts = ["review-gate", "disabled-test-scanner"].map(|hook| {
        // A size limit of zero fails each write, as a full disk does.
        let mut command = Command::from_std(host.program("sh"));
        command.args(["-c", r#"trap '' XFSZ; ulimit -f 0; exec "$0""#]).arg(binary(hook));
        Answer::of(command.write_stdin(event.to_string())).alert().unwrap_or_default().to_owned()
    });
    assert_has(&alerts.concat(), "doctor");
}

#[test]
fn the_lead_and_the_user_are_told_when_a_subagent_removes_the_configuration_or_the_ledger() {
    for (command, removed) in [
        ("git stash -u -q", "configuration"),
        ("git clean -fdq", "configuration"),
        ("rm -r \"$CLAUDE_CONFIG_DIR/subagent-gate\"", "ledger"),
    ] {
        let host = shop(&[]);
        host.configure("[checks]\ntask-review = 'block'\n");
        let agent = host.dispatch("general-purpose", "Tidy up.");
        let run = || agent.uses("Bash", json!({"command": command}), || host.sh(command));
        // A command that discards the user's work is denied once.
        if !run().block.is_empty() {
            run().passes();
        }
        assert_has(&agent.report("Tidied."), removed);
        host.lead().stop("It is tidy.").passes();
        assert_has(&host.shown(), removed);
    }
}

#[test]
fn the_user_is_told_that_the_project_turns_a_check_off() {
    let host = shop(&[(".claude/subagent-gate.toml", "[checks]\ndisabled-tests = 'off'\n")]);
    after_green(&host).report(DONE);
    host.lead().stop("The total is fixed.").passes();
    assert_has(&host.shown(), "disabled-tests");
}
