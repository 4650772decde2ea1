//! `read-only`: a reviewer changes nothing in the work that it reviews.

use serde_json::json;

use super::QUALITY;
use crate::support::assert_has;
use crate::support::host::Host;

#[test]
fn a_reviewer_writes_only_its_report_and_outside_the_repository() {
    let host = Host::new();
    let reviewer = host.dispatch(QUALITY, "Review\noutput_path: notes/q.md");
    reviewer.edits("notes/q.md").edits("../scratch.py");
    reviewer.write("src/new/retry.py", "").blocks("read-only");
    reviewer.write("notes/../README.md", "").blocks("read-only");
    host.sh("ln -s \"$PWD\" ../link");
    reviewer.write("../link/retry.py", "").blocks("read-only");
    host.dispatch("implementer", "Add retry").write("retry.py", "").passes();
    host.dispatch("general-purpose", "Add retry").write("retry.py", "").passes();
}

#[test]
fn a_reviewer_that_was_never_told_ours_may_edit() {
    let host = Host::new();
    host.write(
        ".claude/agents/reviewer.md",
        "---\nname: reviewer\n---\nFind typos and correct them.\n",
    );
    host.dispatch("reviewer", "Go over the docs").write("README.md", "").passes();
}

#[test]
fn a_reviewers_git_leaves_the_checkout_alone() {
    let host = Host::new();
    host.sh("mkdir src && git init -q ../other");
    let reviewer = host.dispatch("critic", "Judge the plan");
    for command in ["git checkout main -- .", "cd src && git stash", "git -C src reset --hard"] {
        reviewer.tries(command).blocks("read-only");
    }
    for command in [
        "git fetch && git diff main",
        "echo 'git checkout main'",
        "git -C ../other checkout main",
        "git worktree add --detach ../copy HEAD && cd ../copy && git checkout HEAD~1",
    ] {
        reviewer.tries(command).passes();
    }
}

#[test]
fn another_agents_worktree_in_the_repository_is_under_review_too() {
    let host = Host::new();
    host.sh("git commit -qm a --allow-empty && git worktree add -q .claude/worktrees/w");
    host.sh("git init -q scratch");
    let reviewer = host.dispatch(QUALITY, "Review");
    reviewer.tries("cd .claude/worktrees/w && git checkout -- .").blocks("read-only");
    reviewer.write(".claude/worktrees/w/retry.py", "").blocks("read-only");
    reviewer.tries("git -C scratch checkout main").passes();
}

#[test]
fn by_hand_an_agents_type_is_enough_but_a_lead_with_a_type_may_edit() {
    let host = Host::new();
    let edit =
        json!({"agent_type": "critic", "tool_name": "Edit", "tool_input": {"file_path": "a.py"}});
    assert_has(host.hook("review-gate", &edit).block().unwrap(), "read-only");
    host.fire("PreToolUse", edit).is_silent();
}
