//! What happens to the binaries, the prompts and the install record.

use std::fs;
use std::path::{Path, PathBuf};

use predicates::prelude::*;
use predicates::str::contains;
use serde_json::json;

use crate::home::{Home, LIVED_IN, exe, put};

const RECORD: &str = "subagent-gate.install.json";

#[test]
fn every_prompt_of_the_checkout_is_installed_unless_only_hooks_are_wanted() {
    let (home, checkout) = (Home::new(), Path::new(env!("CARGO_MANIFEST_DIR")));
    home.run(&["install", "--hooks-only"]).success();
    assert!(!home.has("agents") && !home.has("rules") && !home.has("skills"));
    home.run(&["install"]).success();
    home.run(&["install", "--hooks-only"]).success().stdout(contains("nothing to change"));
    let mut pending = Vec::from(["agents", "rules", "skills"].map(PathBuf::from));
    while let Some(path) = pending.pop() {
        if let Ok(entries) = fs::read_dir(checkout.join(&path)) {
            let names = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap());
            pending.extend(names.filter(|name| !name.starts_with('.')).map(|name| path.join(name)));
        } else {
            let read = |root: &Path| fs::read_to_string(root.join(&path)).unwrap();
            assert_eq!(read(&home.config), read(checkout));
        }
    }
}

#[test]
fn what_the_user_wrote_or_edited_is_never_touched() {
    let home = Home::new();
    let own = [
        "agents/critic.md",
        "agents/mine.md",
        "skills/review-gate/SKILL.md",
        "hooks/mine.sh",
        "subagent-gate/Cargo.toml",
        "subagent-gate.toml",
    ];
    own.iter().for_each(|path| home.write(path, "# mine"));
    let mut expected = home.tree();

    home.run(&["install"]).success().stdout(contains("keep   agents/critic.md (yours)"));
    assert_eq!(fs::read_dir(home.config.join("skills/review-gate")).unwrap().count(), 1);
    home.write("agents/implementer.md", "# mine");
    home.write("subagent-gate/ledger/session.jsonl", "");
    home.run(&["install"]).success().stdout(contains("keep   agents/implementer.md"));
    home.run(&["uninstall"])
        .success()
        .stdout(contains("keep   agents/implementer.md (you edited it)"));

    expected.insert(
        ".claude/agents/implementer.md".into(),
        expected[Path::new(".claude/agents/mine.md")].clone(),
    );
    assert_eq!(home.tree(), expected);
}

#[test]
fn a_script_of_the_users_with_one_of_our_names_is_left_alone() {
    let home = Home::with_settings(
        r#"{"hooks":{"Stop":[{"hooks":[{"command":"~/.claude/hooks/review-gate"}]}]}}"#,
    );
    home.write(&exe("hooks/review-gate"), "#!/bin/sh\necho mine");
    let before = home.tree();
    home.assert_refuses(
        &["install"],
        &format!("{} is not part of subagent-gate", exe("review-gate")),
    );
    home.run(&["uninstall"]).success();
    assert_eq!(home.tree(), before);
}

#[test]
fn a_missing_binary_stops_the_install_before_it_starts() {
    let home = Home::new();
    fs::remove_file(home.kit.join(exe("task-completed-check"))).unwrap();
    home.assert_refuses(&["install"], &format!("{} is missing", exe("task-completed-check")));
}

#[test]
fn the_installed_copy_can_mend_and_remove_a_home_that_was_moved() {
    let (first, second) = (Home::real(), Home::new());
    first.write("settings.json", LIVED_IN);
    let before = first.tree();
    first.run(&["install"]).success();
    fs::rename(&first.config, &second.config).unwrap();
    drop(first);

    let run = |command| {
        second
            .command(second.config.join(exe("hooks/subagent-gate")))
            .arg(command)
            .assert()
            .success()
    };
    fs::remove_file(second.config.join("agents/critic.md")).unwrap();
    run("install")
        .stdout(contains("add    agents/critic.md").and(contains("hooks/review-gate").not()));
    run("doctor");
    run("uninstall");
    assert_eq!(second.tree(), before);
}

#[test]
fn what_the_hooks_recorded_goes_with_them() {
    let home = Home::working();
    let file = home.project.join("a.test.js");
    put(&file, "it.skip('adds', () => {});");
    let edit = json!({
        "hook_event_name": "PostToolUse", "session_id": "s", "agent_id": "a",
        "agent_type": "implementer", "tool_name": "Write",
        "tool_input": {"file_path": file},
        "tool_response": {"filePath": file, "originalFile": "it('adds', () => {});"},
    });
    home.command(home.kit.join(exe("disabled-test-scanner")))
        .write_stdin(edit.to_string())
        .assert()
        .success();
    assert!(home.has("subagent-gate/ledger") && home.has("subagent-gate/before"));
    home.run(&["uninstall"]).success();
    assert!(!home.has("subagent-gate"));
}

#[test]
fn without_a_usable_record_only_what_is_plainly_ours_is_removed() {
    let escapes =
        json!({"../outside": "e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855"});
    let damages: [&dyn Fn(&Home); 3] = [
        &|home| fs::remove_file(home.config.join(RECORD)).unwrap(),
        &|home| home.write(RECORD, "{"),
        &|home| home.edit(RECORD, |record| record["prompts"] = escapes.clone()),
    ];
    for damage in damages {
        let home = Home::new();
        home.run(&["install"]).success();
        home.write("agents/critic.md", "mine");
        home.write("../outside", "");
        damage(&home);
        home.run(&["uninstall"]).success();
        let left = [
            "agents/critic.md",
            "../outside",
            "agents/executor.md",
            &exe("hooks/review-gate"),
            RECORD,
        ]
        .map(|path| home.has(path));
        assert_eq!((home.entries(), left), (0, [true, true, false, false, false]));
    }
}

#[test]
fn the_record_of_a_newer_version_is_not_overwritten() {
    let home = Home::new();
    home.write(RECORD, r#"{"format": 2}"#);
    for command in ["install", "uninstall"] {
        home.assert_refuses(&[command], "from a newer version");
    }
}
