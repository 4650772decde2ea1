//! What is asked of git, as a shell script in its place sees it.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use super::world::*;
use crate::support::Answer;

/// Answers `event` with a `git` on the path that runs `script` instead.
fn with_fake_git(world: &World, script: &str, event: &Value) -> Answer {
    let git = world.write(world.root.join("bin/git"), format!("#!/bin/sh\n{script}\n"));
    fs::set_permissions(&git, fs::Permissions::from_mode(0o755)).unwrap();
    let path = format!("{}:/usr/bin:/bin", git.parent().unwrap().display());
    Answer::of(world.command(SCANNER).env("PATH", path).write_stdin(event.to_string()))
}

fn asks_git(world: &World, event: &Value) -> bool {
    with_fake_git(world, "touch \"$HOME/asked\"; exit 1", event);
    fs::remove_file(world.home.join("asked")).is_ok()
}

#[test]
fn git_is_asked_only_about_changes_that_the_hook_did_not_see() {
    let world = World::new();
    let agent = world.agent("Review the change.");
    agent.runs("git diff HEAD~1 | head; grep -rn skip .", "");
    agent.runs("pytest -q 2>&1 | tail -3", "2 passed").runs("echo fine > /tmp/review.md", "");
    agent.write("NOTES.md", "Fine.");
    assert!(!asks_git(&world, &agent.stop_event(DONE)));
    assert!(!asks_git(&world, &agent.touch_tests().stop_event(DONE)));
    agent.runs("./scripts/regenerate.sh", "");
    assert!(asks_git(&world, &agent.stop_event(DONE)));
}

#[test]
fn a_command_that_names_all_its_files_needs_no_git_status() {
    let world = World::new();
    let agent = world.agent("Fix the total.");
    agent.bash(&format!("cat > {FILE} <<'EOF'\n{}EOF", skipped()));
    let git = String::from_utf8(world.output_of("command -v git")).unwrap();
    let script = format!(r#"case "$*" in *status*) exit 1;; esac; exec '{}' "$@""#, git.trim());
    let answer = with_fake_git(&world, &script, &agent.stop_event(DONE));
    assert!(answer.block().unwrap().contains(FINDING), "{answer:?}");
    assert!(!answer.stderr.contains("git failed"), "{answer:?}");
}

#[test]
fn with_the_check_off_git_never_runs() {
    let world = World::new();
    world.configure("[checks]\ndisabled-tests = \"off\"\n");
    let agent = world.without_hooks(|| world.agent("Fix the total."));
    assert!(!asks_git(&world, &agent.event("SubagentStart", json!({}))));
    agent.edit(FILE, PLAIN, SKIPPED).is_silent();
    assert!(!asks_git(&world, &agent.stop_event(DONE)));
}

#[test]
fn a_git_that_hangs_does_not_hold_up_an_agents_start() {
    let world = World::new();
    let start = world.without_hooks(|| world.agent("Fix it.")).event("SubagentStart", json!({}));
    let began = Instant::now();
    let answer = with_fake_git(&world, "exec sleep 60", &start);
    assert!(answer.is_silent() && answer.stderr.contains("did not answer in time"), "{answer:?}");
    assert!(began.elapsed() < Duration::from_secs(25));
}

#[test]
fn since_works_with_an_lfs_filter_and_a_git_that_lacks_config_env() {
    let world = World::new();
    world.sh("git config filter.lfs.process 'git-lfs filter-process'");
    world.git("config filter.lfs.required true");
    world.write(".gitattributes", "*.py filter=lfs\n");
    world.write(FILE, skipped());
    let real_git = String::from_utf8(world.output_of("command -v git")).unwrap();
    let refusal = r#"case "$*" in *--config-env*) echo 'unknown option' >&2; exit 129; esac"#;
    let old_git = world.root.join("old/git");
    world.write(&old_git, format!("#!/bin/sh\n{refusal}\nexec '{}' \"$@\"\n", real_git.trim()));
    world.sh(&format!("chmod +x '{}'", old_git.display()));

    let mut scanner = world.command(SCANNER);
    scanner.env("PATH", world.root.join("old")).args(["--since", "HEAD"]);
    scanner.assert().code(1).stdout(predicates::str::contains("\"test_total\" is skipped"));
}
