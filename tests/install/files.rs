//! What happens to the binaries, the prompts and the install record.

use std::fs;
use std::io::Read;
use std::os::unix::fs::symlink;
use std::path::Path;

use predicates::prelude::*;
use predicates::str::contains;
use serde_json::json;

use crate::home::{Home, LIVED_IN, binaries, link_binaries, mode, put, stdout};

const RECORD: &str = "subagent-gate.install.json";

#[test]
fn every_prompt_of_the_checkout_is_installed_unless_only_hooks_are_wanted() {
    let (home, checkout) = (Home::new(), Path::new(env!("CARGO_MANIFEST_DIR")));
    home.run(&["install", "--hooks-only"]).success();
    assert!(!home.has("agents") && !home.has("rules") && !home.has("skills"));
    home.run(&["install"]).success();
    home.run(&["install", "--hooks-only"]).success().stdout(contains("nothing to change"));
    for folder in ["agents", "rules", "skills"] {
        home.command("diff")
            .args(["-r", "-x", ".*"])
            .arg(checkout.join(folder))
            .arg(home.config.join(folder))
            .assert()
            .success();
    }
}

#[test]
fn what_the_user_wrote_edited_or_linked_is_never_touched() {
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
    symlink("nowhere", home.config.join("agents/executor.md")).unwrap();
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
    home.write("hooks/review-gate", "#!/bin/sh\necho mine");
    let before = home.tree();
    home.assert_refuses(&["install"], "review-gate is not part of subagent-gate");
    home.run(&["uninstall"]).success();
    assert_eq!(home.tree(), before);
}

#[test]
fn a_missing_binary_stops_the_install_before_it_starts() {
    let home = Home::new();
    fs::remove_file(home.kit.join("task-completed-check")).unwrap();
    home.assert_refuses(&["install"], "task-completed-check is missing");
}

#[test]
fn a_running_hook_keeps_its_whole_binary_through_an_upgrade() {
    let home = Home::new();
    home.run(&["install"]).success();
    let (old, mut open) = (
        home.read("hooks/review-gate"),
        fs::File::open(home.config.join("hooks/review-gate")).unwrap(),
    );
    put(&home.kit.join("review-gate"), "a newer build");
    home.run(&["install"]).success();

    let mut seen = String::new();
    open.read_to_string(&mut seen).unwrap();
    assert_eq!((seen, home.read("hooks/review-gate")), (old, "a newer build".into()));
    assert!(binaries().all(|name| mode(&home.config.join("hooks").join(name)) & 0o100 != 0));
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
        second.command(second.config.join("hooks/subagent-gate")).arg(command).assert().success()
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
    home.command(home.kit.join("disabled-test-scanner"))
        .write_stdin(edit.to_string())
        .assert()
        .success();
    assert!(home.has("subagent-gate/ledger") && home.has("subagent-gate/before"));
    home.run(&["uninstall"]).success();
    assert!(!home.has("subagent-gate"));
}

#[test]
fn a_symlink_to_the_command_installs_the_binaries_beside_its_target() {
    let home = Home::new();
    symlink(&home.program, home.outside("link")).unwrap();
    home.command(home.outside("link")).arg("install").assert().success();
}

#[test]
fn the_advice_on_path_works_and_is_given_only_when_needed() {
    let home = Home::real();
    link_binaries(&home.config.join("hooks"));
    let said = stdout(home.run(&["install"]).success());
    let export = said.lines().find(|line| line.contains("export PATH")).unwrap();
    let script = format!(
        "{export}; status-validator --version && disabled-test-scanner --version && subagent-gate install"
    );
    home.command("/bin/sh").args(["-c", &script]).assert().success().stdout(contains("PATH").not());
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
        let left =
            ["agents/critic.md", "../outside", "agents/executor.md", "hooks/review-gate", RECORD]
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
