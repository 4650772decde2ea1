//! The faults that `doctor` finds, and its fixes. Shell scripts stand in for broken hooks.

use std::fs;

use predicates::prelude::*;
use predicates::str::contains;
use serde_json::json;

use crate::doctor::diagnose;
use crate::home::{Home, LIVED_IN, put, stdout};
use crate::unix::put_script;

/// Something done to a working installation, and the words that `doctor` has for it.
type Fault<'a> = (&'a dyn Fn(&Home), &'a str);

/// Replaces an installed binary with a script that claims the right version.
fn impostor(home: &Home, name: &str, body: &str) {
    let version = format!("[ $# = 0 ] || exec echo {name} {}", env!("CARGO_PKG_VERSION"));
    put_script(&home.config.join("hooks").join(name), &format!("{version}\n{body}"));
}

#[test]
fn another_build_of_the_same_version_is_a_remark() {
    let home = Home::working();
    put_script(&home.kit.join("review-gate"), "");
    home.run(&["doctor"]).success().stdout(contains("hooks/review-gate is another build"));
}

#[test]
fn the_client_is_looked_for_and_never_run() {
    let home = Home::working();
    let doctor = || {
        home.command(&home.program)
            .arg("doctor")
            .env("PATH", home.outside("bin"))
            .env("CLAUDE_CODE_ENABLE_TODO_TOOLS", "1")
            .assert()
            .success()
    };
    doctor().stdout(contains("no `claude` on PATH").and(contains("TaskCompleted").not()));
    put_script(&home.outside("bin/claude"), r#": >"$HOME/.claude/ran""#);
    doctor().stdout(contains("no `claude`").not());
    assert!(!home.has("ran"));
}

#[test]
fn the_command_given_for_a_fault_mends_it() {
    let faults: [Fault<'_>; 14] = [
        (
            &|home| home.write("settings.json", LIVED_IN),
            "2 hook entries left from the Python hooks",
        ),
        (
            &|home| home.edit("settings.json", |s| s["hooks"]["Stop"] = json!([])),
            "missing: review-gate on Stop",
        ),
        (
            &|home| {
                home.edit("settings.json", |s| {
                    s["hooks"]["Stop"] = json!([s["hooks"]["Stop"][0], s["hooks"]["Stop"][0]])
                })
            },
            "duplicate: review-gate on Stop",
        ),
        (
            &|home| {
                home.edit("settings.json", |s| {
                    s["hooks"]["PreToolUse"][0]["matcher"] = json!("Bash")
                })
            },
            "outdated: review-gate on PreToolUse",
        ),
        (
            &|home| fs::remove_file(home.config.join("hooks/lead-receipt")).unwrap(),
            "missing from hooks/: lead-receipt",
        ),
        (
            &|home| put_script(&home.config.join("hooks/lead-receipt"), "echo lead-receipt 0.0.1"),
            "lead-receipt is outdated",
        ),
        (
            &|home| {
                let (binary, copy) = (home.config.join("hooks/lead-receipt"), home.outside("copy"));
                put(&copy, fs::read(&binary).unwrap());
                fs::rename(copy, binary).unwrap();
            },
            "lead-receipt is not executable",
        ),
        (
            &|home| impostor(home, "subagent-stop-check", "echo {}"),
            "given an empty report: expected a block",
        ),
        (
            &|home| impostor(home, "status-validator", r#"echo '{"decision":"block"}'"#),
            "expected a pass",
        ),
        (&|home| impostor(home, "review-gate", "echo hello; echo {}"), "not one JSON object"),
        (
            &|home| impostor(home, "review-gate", "echo oops >&2; exit 2"),
            "exit status: 2, saying \"oops\"",
        ),
        (&|home| home.write("subagent-gate.install.json", "]"), "is damaged"),
        (&|home| home.write("subagent-gate", ""), "the ledger cannot be written"),
        (
            &|home| {
                let event =
                    json!({"session_id": "s", "agent_id": "a", "last_assistant_message": "Done."});
                home.write("subagent-gate.toml", "nonsense");
                home.command(home.kit.join("status-validator"))
                    .write_stdin(event.to_string())
                    .assert()
                    .success();
                fs::remove_file(home.config.join("subagent-gate.toml")).unwrap();
            },
            "internal errors in the last 24 hours: 1",
        ),
    ];
    for (fault, message) in faults {
        let home = Home::working();
        fault(&home);
        home.command("/bin/sh").args(["-c", &diagnose(&home, message)]).assert().success();
        home.run(&["doctor"]).success();
    }
}

#[test]
fn a_fault_in_the_users_own_file_is_theirs_to_edit() {
    for (file, contents, message) in [
        ("settings.json", "{,}", "settings.json: line 1, column 2"),
        ("settings.json", r#"{"env": []}"#, "skips the whole file"),
        ("settings.json", r#"{"disableAllHooks": true}"#, "\"disableAllHooks\" is true"),
        ("subagent-gate.toml", "[checks]\nstatus = 'loud'", "subagent-gate.toml:2: "),
        ("../../project/.claude/subagent-gate.toml", "[cheks]", "subagent-gate.toml:1: "),
        (
            "../../project/.claude/settings.local.json",
            r#"{"disableAllHooks": true}"#,
            "\"disableAllHooks\" is true",
        ),
        (
            "../../project/.claude/settings.json",
            r#"{"env": {"SUBAGENT_GATE": "OFF"}}"#,
            "sets SUBAGENT_GATE=off",
        ),
        (
            "../../project/.claude/settings.json",
            LIVED_IN,
            "subagent-stop-check.py is still registered",
        ),
    ] {
        let home = Home::working();
        home.write(file, contents);
        home.command("/bin/sh")
            .args(["-c", &diagnose(&home, message)])
            .env("EDITOR", "cat")
            .assert()
            .stdout(contents);
    }
}

#[test]
fn a_fault_in_the_environment_is_reported_once() {
    let home = Home::working();
    for (name, value, fix) in [
        ("SUBAGENT_GATE", "off", "fix: unset SUBAGENT_GATE"),
        ("CLAUDE_CONFIG_DIR", ".claude", "fix: export CLAUDE_CONFIG_DIR="),
    ] {
        let doctor = home
            .command(&home.program)
            .arg("doctor")
            .current_dir(&home.dir)
            .env(name, value)
            .assert();
        doctor.code(1).stdout(contains(fix).and(contains("1 problem found.")));
    }
}

#[test]
fn a_hook_that_hangs_gets_the_timeout_of_its_entry() {
    let home = Home::working();
    impostor(&home, "review-gate", "exec sleep 30");
    home.edit("settings.json", |settings| {
        settings["hooks"]["PreToolUse"][0]["hooks"][0]["timeout"] = json!(0.2)
    });
    diagnose(&home, "no answer within 200ms");
}

#[test]
fn a_disk_that_takes_a_file_but_no_data_is_not_called_writable() {
    let home = Home::working();
    // A size limit of zero fails each write, as a full disk does.
    let mut doctor = home.command("/bin/sh");
    doctor.args(["-c", r#"trap '' XFSZ; ulimit -f 0; exec "$0" doctor"#]);
    let said = stdout(doctor.arg(home.kit.join("subagent-gate")).assert().failure());
    assert!(said.contains("the ledger cannot be written"), "{said}");
    assert!(said.contains("make room there"), "{said}");
    assert!(said.contains("the hooks were not tried"), "{said}");
    assert!(said.contains("2 problems found."), "{said}");
    assert!(!said.contains("ledger: writable"), "{said}");
}
