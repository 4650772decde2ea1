//! `others-work`: a subagent may discard its own changes, and is stopped once before anyone else's.

use std::thread::sleep;
use std::time::Duration;

use super::{DONE, QUALITY};
use crate::support::host::Host;
use crate::support::{assert_has, assert_lacks};

/// A project in which the user has changed `notes.txt` and added `ideas/next.txt`, and has
/// committed neither.
fn with_the_users_work() -> Host {
    let host = Host::new();
    host.sh("mkdir src ideas && echo a > src/cart.py && echo b > src/tax.py && echo c > notes.txt");
    host.sh("git add -A && git commit -qm first && git branch other");
    host.sh("echo more >> notes.txt && echo soon > ideas/next.txt");
    host
}

#[test]
fn each_way_to_discard_the_users_work_is_denied_and_names_the_file() {
    let host = with_the_users_work();
    let agent = host.dispatch("implementer", "Fix the cart").edits("src/cart.py");
    for (command, file) in [
        ("git reset --hard", "notes.txt"),
        ("cd src && git reset -q --hard HEAD", "notes.txt"),
        ("git checkout .", "notes.txt"),
        ("git checkout -- '*.txt'", "notes.txt"),
        ("git checkout notes.txt", "notes.txt"),
        ("git checkout HEAD notes.txt", "notes.txt"),
        ("git checkout -f other", "notes.txt"),
        ("git switch --discard-changes other", "notes.txt"),
        ("git -C src restore ../notes.txt", "notes.txt"),
        ("git restore -SW .", "notes.txt"),
        ("git clean -fd", "ideas/next.txt"),
        ("git stash && git clean -xdf", "ideas/next.txt"),
    ] {
        let denial = agent.tries(command).block;
        assert!(denial.contains(&format!(": {file} (check: others-work)")), "{command}: {denial}");
    }
}

#[test]
fn commands_that_lose_nothing_of_others_pass() {
    let host = with_the_users_work();
    let agent = host.dispatch("implementer", "Fix the cart").edits("src/cart.py").edits("probe.py");
    for command in [
        "git checkout -- src/cart.py",
        "git restore src",
        "cd src && git checkout . && git clean -fd",
        "git checkout other",
        "git checkout -b fix",
        "git restore --staged .",
        "git reset HEAD notes.txt",
        "git clean -f",
        "git clean -fd -e ideas",
        "git clean -nd",
        "git clean -fdX",
        "git stash -u; pytest; git stash pop",
        "git stash && git reset --hard other && git stash pop",
        "git commit -am wip && git reset --hard",
        "git checkout -- $(cat list)",
        "echo 'git reset --hard'",
    ] {
        let heard = agent.tries(command);
        assert_eq!((&*heard.block, &*heard.alert), ("", ""), "{command}");
    }
    host.lead().tries("git reset --hard").is_silent();
}

#[test]
fn the_second_attempt_goes_ahead_and_the_user_is_told() {
    let host = with_the_users_work();
    let agent = host.dispatch("implementer", "Start over");
    agent.tries("git reset --hard").blocks("run the same command again");
    let second = agent.tries("git reset --hard");
    second.passes();
    assert_has(&second.alert, "implementer \"Start over\" runs `git reset --hard`");
    assert_has(&second.alert, "notes.txt");
    host.dispatch("implementer", "Tidy").tries("git reset --hard").blocks("notes.txt");
}

#[test]
fn a_file_that_both_changed_holds_the_users_work_until_that_is_staged_or_committed() {
    let discards_after = |command: &str| {
        let host = with_the_users_work();
        let agent = host.dispatch("implementer", "Add a note").bash(command).edits("notes.txt");
        agent.tries("git checkout -- notes.txt")
    };
    discards_after("git status").blocks("notes.txt");
    discards_after("git stash && git stash pop").blocks("notes.txt");
    discards_after("git add notes.txt").is_silent();
    discards_after("git commit -am notes").is_silent();
    discards_after("git stash").is_silent();
}

#[test]
fn what_its_scripts_its_subagents_and_its_earlier_runs_changed_is_its_own() {
    let host = Host::new();
    host.sh("touch a.py b.py c.py && git add -A && git commit -qm first");
    let agent = host.dispatch("implementer", "Fix the cart").fixes("a.py");
    agent.report(DONE);
    agent
        .is_resumed("Start over")
        .bash("ls b.py | xargs -I{} sh -c 'echo x >> {}; date > run.out'");
    agent.dispatch("general-purpose", "Help").edits("c.py").report("Edited c.py.");
    agent.tries("git reset --hard && git clean -fd").is_silent();
}

#[test]
fn what_the_lead_edits_before_a_resume_is_the_leads_until_it_is_committed() {
    for (between, is_denied) in [("git status", true), ("git commit -am lead", false)] {
        let host = Host::new();
        host.sh("touch a.py && git add -A && git commit -qm first");
        let agent = host.dispatch("implementer", "Fix the cart").fixes("a.py");
        agent.report(DONE);
        host.lead().edits("a.py").bash(between);
        let heard = agent.is_resumed("Try another way").edits("a.py").tries("git restore a.py");
        assert_eq!(heard.block.contains("a.py (check: others-work)"), is_denied, "{between}");
    }
}

#[test]
fn what_the_user_writes_between_its_calls_is_not_its_own() {
    let host = Host::new();
    host.sh("touch cart.py tax.py && git add -A && git commit -qm first");
    let agent = host.dispatch("implementer", "Fix the cart").fixes("cart.py");
    sleep(Duration::from_millis(50));
    host.write("tax.py", "rate = 2\n");
    agent.tries("git checkout .").blocks(": tax.py (check");
}

#[test]
fn a_stash_is_denied_only_while_another_editor_is_running_in_that_tree() {
    let host = with_the_users_work();
    host.lead().edits("notes.txt");
    host.sh("git worktree add -q .claude/worktrees/w");
    let apart = host.project.join(".claude/worktrees/w");
    let in_worktree = host.lead().dispatch_in(&apart, "implementer", "Elsewhere").in_background();
    in_worktree.edits("src/cart.py");
    let agent = host.dispatch("implementer", "Fix the cart").in_background().edits("src/cart.py");
    let sibling = host.dispatch("implementer", "Fix the tax").in_background();
    agent.tries("git stash").is_silent();

    sibling.fixes("src/tax.py");
    agent.tries("git stash -q").blocks("another agent is working on: src/tax.py (check");
    agent.tries("git stash push -- src/cart.py").is_silent();
    in_worktree.tries("git stash; git stash pop; git reset --hard").is_silent();

    sibling.report(DONE);
    agent.tries("git stash push").is_silent();
    agent.tries("git checkout -- src").blocks(": src/tax.py (check");
}

#[test]
fn a_reviewer_hears_only_that_it_is_read_only() {
    let host = with_the_users_work();
    let denial = host.dispatch(QUALITY, "Review").tries("git reset --hard").block;
    assert_has(&denial, "(check: read-only)");
    assert_lacks(&denial, "others-work");
}
