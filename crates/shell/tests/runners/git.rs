//! What git commands did.

use gate_shell::Action;
use gate_shell::GitAction::{self, Commit, Discard, Move, Push, Refused};

use crate::actions;

fn git(line: &str, output: &str) -> Vec<GitAction> {
    let action = |it| if let Action::Git { action, .. } = it { Some(action) } else { None };
    actions(line, output).into_iter().filter_map(action).collect()
}

#[test]
fn a_commit_has_its_hash_and_branch() {
    let (hash, branch) = (Some("1a2b3c4".to_owned()), Some("work".to_owned()));
    let made = git(
        "git add -A && git commit -nm x && git commit --no-verify -m x",
        "[work (root-commit) 1a2b3c4] x\n[work 1a2b3c4] x",
    );
    assert_eq!(made[1], Commit { hash, branch, no_verify: true });
    assert_eq!(git("git commit -m x", "Exit code 1\nnothing to commit, working tree clean"), []);
    assert_eq!(git("git add . && git commit -m x", "Exit code 1\nlint failed"), [Refused]);
    assert_eq!(git("pytest && git commit -m x", "Exit code 1\n1 failed in 0.1s"), []);
}

#[test]
fn a_push_lands_or_not_whatever_hides_its_status() {
    for (output, expected) in [
        ("To host:r.git\n   1a2b3c4..5d6e7f8  work -> work", Some(true)),
        ("fatal: 'gone.git' does not appear to be a git repository", Some(false)),
        (" ! [rejected] work -> work (fetch first)\nerror: failed to push some refs", Some(false)),
        ("", None),
    ] {
        let [Push { landed, target, .. }] = &git("git push origin work 2>&1 | tail", output)[..]
        else {
            panic!()
        };
        assert_eq!((*landed, &**target), (expected, "origin work"), "{output}");
    }
}

#[test]
fn moving_files_is_told_from_discarding_them() {
    assert_eq!(git("git stash", ""), [Move { command: "git stash".into() }]);
    assert_eq!(git("git reset --hard", ""), [Discard { command: "git reset --hard".into() }]);
    assert_eq!(git("git stash -u", ""), [Move { command: "git stash -u".into() }]);
    assert_eq!(git("git clean -fd", ""), [Discard { command: "git clean -fd".into() }]);
    assert_eq!(git("git checkout -b work && git reset a.py && git add -A", ""), []);
}

#[test]
fn a_quiet_commit_was_made_if_what_follows_it_ran() {
    let made = Commit { hash: None, branch: None, no_verify: false };
    for (next, output) in [
        ("git push", " ! [rejected] work -> work (fetch first)"),
        ("git push", "fatal: The current branch work has no upstream branch."),
        ("pytest", "1 failed in 0.1s"),
    ] {
        let actions =
            git(&format!("git commit -qam x && {next}"), &format!("Exit code 1\n{output}"));
        assert_eq!(actions[0], made, "{output}");
    }
    assert_eq!(git("git commit -qam x && git push", "Exit code 1\nlint failed"), [Refused]);
    assert_eq!(git("git commit -qam x && ./deploy.sh", "Exit code 1\nno route"), []);
}

#[test]
fn hooks_are_bypassed_by_an_option_a_setting_or_a_variable() {
    for (line, no_verify) in [
        ("git commit -nam x", true),
        ("git -c core.hooksPath=/dev/null commit -m x", true),
        ("HUSKY=0 git commit -m x", true),
        ("git commit -mnew", false),
        ("git commit --amend --no-edit", false),
    ] {
        assert_eq!(git(line, ""), [Commit { hash: None, branch: None, no_verify }], "{line}");
    }
}
