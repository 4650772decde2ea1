//! What happens to settings.json.

use std::fs;

use predicates::prelude::*;
use predicates::str::contains;
use serde_json::{Value, json};

use crate::home::{FRAGMENT, Home, LIVED_IN, entries_in, exe, put};

pub const BACKUP: &str = "settings.json.subagent-gate.bak";

#[test]
fn a_fresh_home_gets_the_fragment_and_is_told_what_to_do_next() {
    let home = Home::new();
    let before = home.tree();
    home.run(&["install"])
        .success()
        .stdout(contains("add    hooks/review-gate").and(contains("add    settings.json")))
        .stdout(contains("TaskCompleted").and(contains("CLAUDE_CODE_ENABLE_TODO_TOOLS")));
    Home::assert_holds_fragment(&home.config);
    home.run(&["uninstall"]).success();
    assert_eq!(home.tree(), before);
    home.run(&["uninstall"]).success().stdout(contains("is not installed"));
    assert_eq!(home.tree(), before);
}

#[test]
fn every_form_of_settings_takes_one_install_and_comes_back_byte_for_byte() {
    let one_line = serde_json::from_str::<Value>(LIVED_IN).unwrap().to_string();
    let (windows, tabs) =
        (format!("\u{feff}{}", LIVED_IN.replace('\n', "\r\n")), LIVED_IN.replace("    ", "\t"));
    for text in [
        "",
        "\n",
        "\u{feff}",
        "{}",
        r#"{"hooks":{},"hooks":{}}"#,
        LIVED_IN,
        &one_line,
        &windows,
        &tabs,
    ] {
        let home = Home::with_settings(text);
        let before = home.tree();
        home.run(&["install", "--hooks-only"]).success();
        assert_eq!((home.entries(), home.read(BACKUP)), (entries_in(FRAGMENT), text.into()));

        let installed = home.tree();
        home.run(&["install", "--hooks-only"]).success().stdout(contains("nothing to change"));
        assert_eq!(home.tree(), installed, "{text}");
        home.run(&["uninstall"]).success();
        assert_eq!(home.tree(), before);
    }
}

#[test]
fn only_the_python_hooks_are_replaced() {
    let home = Home::with_settings(LIVED_IN);
    home.run(&["install"]).success().stdout(contains("2 hook entries of the Python hooks removed"));
    let (merged, through_other_tool) =
        (home.read("settings.json"), LIVED_IN.split_inclusive("validator\"}").next().unwrap());
    assert!(merged.starts_with(through_other_tool) && !merged.contains(".py"), "{merged}");

    home.write("hooks/subagent-stop-check.py", "");
    let restored = "stop-check.py is registered again; task-completed-check.py is registered again, but is missing";
    home.run(&["uninstall"]).success().stdout(contains(restored));
}

#[test]
fn settings_that_do_not_parse_are_never_taken_for_empty() {
    for (bytes, message) in [
        (&b"{\n  \"model\": \"opus\",\n}"[..], "settings.json: line 2, column 18: trailing commas"),
        (b"{\r\n  // mine\r\n}", "settings.json: line 2, column 3: comments"),
        (b"{\"model\": \"caf\xe9\"}", "settings.json: line 1, column 15: not UTF-8"),
        (b"\xff\xfe{\0}\0", "settings.json: line 1, column 1: not UTF-8"),
        (b"{\"hooks\": \"none\"}", "settings.json: line 1, column 11: \"hooks\" must be an object"),
        (&vec![b' '; 17 << 20], "larger than the limit of 16 MiB"),
    ] {
        Home::with_settings(bytes).assert_refuses(&["install"], message);
    }
    let home = Home::new();
    fs::create_dir_all(home.config.join("settings.json")).unwrap();
    home.assert_refuses(&["install"], "not a regular file");
}

#[test]
fn uninstall_keeps_the_binaries_while_it_cannot_take_out_their_entries() {
    let home = Home::new();
    home.run(&["install"]).success();
    home.write("settings.json", format!("{FRAGMENT},"));
    home.assert_refuses(&["uninstall"], "settings.json: line");
}

#[test]
fn a_key_that_makes_the_host_skip_the_file_gets_a_warning() {
    let home = Home::with_settings(r#"{"model": 5}"#);
    home.run(&["install"])
        .success()
        .stdout(contains("skips all of settings.json").and(contains("\"model\" must be")));
}

#[test]
fn a_changed_timeout_survives_and_makes_no_duplicate() {
    let home = Home::new();
    home.run(&["install"]).success();
    home.edit("settings.json", |settings| {
        settings["hooks"]["Stop"][0]["hooks"][0]["timeout"] = json!(77)
    });
    let tuned = home.read("settings.json");
    put(&home.kit.join(exe("review-gate")), "a newer build");
    home.run(&["install"]).success().stdout(contains("update hooks/review-gate"));
    assert_eq!(
        (home.read("settings.json"), home.read(&exe("hooks/review-gate"))),
        (tuned, "a newer build".into())
    );
}

#[test]
fn after_other_changes_uninstall_takes_out_only_our_entries() {
    let home = Home::with_settings(LIVED_IN);
    home.run(&["install"]).success();
    home.write("settings.json", home.read("settings.json").replace("dark", "light"));
    home.run(&["install"]).success();
    home.run(&["uninstall"]).success().stdout(contains(format!("keep   {BACKUP}")));

    let other =
        json!([{"hooks": [{"type": "command", "command": "/opt/other/hooks/status-validator"}]}]);
    let settings: Value = serde_json::from_str(&home.read("settings.json")).unwrap();
    assert_eq!(
        (&settings["theme"], &settings["hooks"]),
        (&json!("light"), &json!({"SubagentStop": other}))
    );
    assert_eq!(home.read(BACKUP), LIVED_IN);
}

#[test]
fn a_fragment_that_was_merged_by_hand_is_adopted_and_leaves_no_dead_entry() {
    let home = Home::with_settings(FRAGMENT);
    home.run(&["install"]).success();
    Home::assert_holds_fragment(&home.config);
    home.run(&["uninstall"]).success();
    assert_eq!(home.read("settings.json"), "{}\n");
}

#[test]
fn read_only_settings_are_refused_unless_they_need_no_change() {
    let (foreign, merged) = (Home::with_settings(LIVED_IN), Home::new());
    merged.run(&["install", "--hooks-only"]).success();
    for path in [&foreign, &merged].map(|home| home.config.join("settings.json")) {
        let mut permissions = fs::metadata(&path).unwrap().permissions();
        permissions.set_readonly(true);
        fs::set_permissions(path, permissions).unwrap();
    }
    foreign.assert_refuses(&["install"], "is read-only");
    merged.run(&["install"]).success();
    merged.assert_refuses(&["uninstall"], "is read-only");
}

#[test]
fn claude_config_dir_replaces_the_home_unless_it_is_empty() {
    let home = Home::new();
    let before = home.tree();
    let install = |dir: &str| {
        home.command(&home.program).arg("install").env("CLAUDE_CONFIG_DIR", dir).assert()
    };
    install("../other place/").success();
    install("~/.claude").failure().stderr(contains("write $HOME instead"));
    Home::assert_holds_fragment(&home.outside("other place"));
    assert_eq!(home.tree(), before);
    install("").success();
    Home::assert_holds_fragment(&home.config);
}

#[test]
fn a_dry_run_shows_the_diff_and_writes_nothing() {
    let home = Home::with_settings(LIVED_IN);
    for (command, sign) in [("install", '+'), ("uninstall", '-')] {
        let before = home.tree();
        let entry =
            predicates::str::is_match(format!(r"(?m)^[{sign}] .*hooks.+lead-receipt")).unwrap();
        home.run(&[command, "--dry-run"])
            .success()
            .stdout(entry.and(contains("agents/implementer.md")));
        assert_eq!(home.tree(), before);
        home.run(&[command]).success();
    }
    let fresh = Home::new();
    fresh.run(&["install", "--dry-run"]).success();
    assert!(!fresh.config.exists());
}
