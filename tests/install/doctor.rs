//! `doctor`, on the real binaries.

use std::fs;

use predicates::prelude::*;
use predicates::str::contains;
use serde_json::json;

use crate::home::{Home, put, stdout};

/// Checks that `doctor` reports `message`, and returns the command that it gives as the fix.
pub fn diagnose(home: &Home, message: &str) -> String {
    let report = stdout(home.run(&["doctor"]).code(1).stdout(contains(message)));
    assert_eq!(report.matches("  problem ").count(), report.matches(" fix: ").count(), "{report}");
    let after = report.split_once(message).unwrap().1;
    after.split_once("fix: ").unwrap().1.lines().next().unwrap().to_owned()
}

#[test]
fn a_sound_installation_passes_and_gets_no_record() {
    let home = Home::working();
    let before = home.tree();
    home.run(&["doctor"])
        .success()
        .stdout(contains("good events are right").and(contains("No problems found.")))
        .stdout(contains("remark   TaskCompleted fires only"));
    assert_eq!((home.tree(), fs::read_dir(&home.project).unwrap().count()), (before, 0));
}

#[test]
fn the_commands_find_their_binaries_through_the_home_alone() {
    let home = Home::working();
    home.command(&home.program).arg("doctor").env("CLAUDE_CONFIG_DIR", "").assert().success();
}

#[test]
fn the_users_choices_are_no_faults() {
    let home = Home::working();
    home.write(
        "subagent-gate.toml",
        "[checks]\nstatus = 'note'\nempty-report = 'off'\nreceipt = 'off'\n\
         placeholder-task = 'off'\n[disabled-tests]\nallow = ['**']\n",
    );
    home.write("agents/reviewer.md", "---\nname: reviewer\n---\nFix what you find.");
    fs::remove_file(home.config.join("agents/critic.md")).unwrap();
    home.write("hooks/subagent-stop-check.py", "");
    home.edit("settings.json", |settings| settings["disableAllHooks"] = json!(true));
    put(&home.project.join(".claude/settings.local.json"), r#"{"disableAllHooks": false}"#);
    home.run(&["doctor"])
        .success()
        .stdout(contains("status is note").and(contains("no longer used")));
}

#[test]
fn with_nothing_installed_it_says_so_and_creates_nothing() {
    let home = Home::real();
    let ending = if cfg!(windows) { "subagent-gate.exe' install" } else { "subagent-gate install" };
    assert!(diagnose(&home, "missing from hooks/").ends_with(ending));
    assert!(!home.config.exists());
}
