//! `review-order`, `read-only`, `handoff`, `unreviewed` and `fan-out`.

use serde_json::json;

use crate::support::host::{Heard, Host, Subagent};
use crate::{APPROVED, DONE, QUALITY, REJECTED, SPEC, STUCK, assert_has};

const FOUR: &str = "End with DONE, DONE_WITH_CONCERNS, BLOCKED or NEEDS_CONTEXT.";

fn implemented() -> Host {
    let host = Host::new();
    host.dispatch("implementer", "Add retry").fixes("retry.py").report(DONE);
    host
}

#[test]
fn the_quality_review_waits_for_a_spec_verdict_that_passes() {
    let host = implemented();
    assert_has(
        &host.attempt("Code-Quality-Reviewer", "Review").block,
        "Dispatch spec-compliance-reviewer",
    );
    host.dispatch(SPEC, "Review").report(REJECTED);
    assert_has(&host.attempt(QUALITY, "Review").block, "the spec review has not passed");
    assert_eq!(host.attempt("reviewer", "Review").block, "");
    host.dispatch(SPEC, "Review").report(APPROVED);
    assert_eq!(host.attempt(QUALITY, "Review"), Heard::default());
}

#[test]
fn our_plugins_agents_are_known_under_their_scope() {
    let host = Host::new();
    let mut agent = host.dispatch("subagent-gate:implementer", "Add retry").fixes("retry.py");
    assert!(agent.report(DONE).starts_with("subagent-gate: implementer \"Add retry\""));
    assert_ne!(host.attempt("subagent-gate:code-quality-reviewer", "Review").block, "");
    assert_eq!(host.attempt("other:code-quality-reviewer", "Review").block, "");
}

#[test]
fn an_unread_or_self_contradicting_verdict_is_no_approval() {
    for report in ["I had a look.", "1. Backoff - MISSING\n\nStatus: DONE"] {
        let host = implemented();
        let mut reviewer = host.dispatch(SPEC, "Review");
        while !reviewer.stop(report).is_empty() {}
        assert_ne!(host.attempt(QUALITY, "Review").block, "", "{report}");
    }
}

#[test]
fn a_spec_review_with_no_contract_still_counts() {
    let host = implemented();
    host.dispatch("general-purpose", "Review spec compliance").report("Verdict: COMPLIANT");
    assert_eq!(host.attempt(QUALITY, "Review").block, "");
}

#[test]
fn the_four_statuses_make_an_implementer_only_of_an_agent_that_edits() {
    let host = Host::new();
    host.dispatch("general-purpose", &format!("Find the cause. {FOUR}")).report(STUCK);
    assert_eq!(host.attempt(QUALITY, "Review").block, "");
    host.dispatch("general-purpose", &format!("Add retry. {FOUR}")).fixes("retry.py").report(DONE);
    assert_ne!(host.attempt(QUALITY, "Review").block, "");
}

#[test]
fn a_stuck_implementer_holds_reviews_until_the_lead_edits() {
    let host = Host::new();
    host.dispatch("implementer", "Add retry").report(STUCK);
    assert_has(&host.attempt(SPEC, "Review").block, "reported BLOCKED");
    host.fire(
        "PreToolUse",
        json!({"tool_name": "Bash", "tool_input": {"command": "sed -i s/a/b/ retry.py"}}),
    );
    assert_eq!(host.attempt(SPEC, "Review").block, "");
}

#[test]
fn the_third_turn_passes_however_many_calls_each_turn_made() {
    let host = implemented();
    let review = || host.call(json!({"subagent_type": QUALITY, "prompt": "Review"})).1;
    for _ in 0..2 {
        host.next_turn();
        (0..3).for_each(|_| assert_ne!(review().block, ""));
    }
    host.next_turn();
    let third = review();
    assert_eq!(third.block, "");
    assert_has(&third.alert, "third attempt");
}

fn writes(agent: &Subagent<'_>, path: &str) -> bool {
    agent
        .fire("PreToolUse", json!({"tool_name": "Write", "tool_input": {"file_path": path}}))
        .block
        .is_empty()
}

fn runs(agent: &Subagent<'_>, command: &str) -> bool {
    agent
        .fire("PreToolUse", json!({"tool_name": "Bash", "tool_input": {"command": command}}))
        .block
        .is_empty()
}

#[test]
fn a_reviewer_writes_only_its_report_and_outside_the_repository() {
    let host = Host::new();
    let reviewer = host.dispatch(QUALITY, "Review\noutput_path: notes/q.md");
    assert!(writes(&reviewer, "notes/q.md") && writes(&reviewer, "../scratch.py"));
    assert!(!writes(&reviewer, "src/new/retry.py") && !writes(&reviewer, "notes/../README.md"));
    host.sh("ln -s \"$PWD\" ../link");
    assert!(!writes(&reviewer, "../link/retry.py"));
    assert!(writes(&host.dispatch("implementer", "Add retry"), "retry.py"));
    assert!(writes(&host.dispatch("general-purpose", "Add retry"), "retry.py"));
}

#[test]
fn a_reviewer_that_was_never_told_ours_may_edit() {
    let host = Host::new();
    host.write(
        ".claude/agents/reviewer.md",
        "---\nname: reviewer\n---\nFind typos and correct them.\n",
    );
    assert!(writes(&host.dispatch("reviewer", "Go over the docs"), "README.md"));
}

#[test]
fn a_reviewers_git_leaves_the_checkout_alone() {
    let host = Host::new();
    host.sh("mkdir src && git init -q ../other");
    let reviewer = host.dispatch("critic", "Judge the plan");
    for command in ["git checkout main -- .", "cd src && git stash", "git -C src reset --hard"] {
        assert!(!runs(&reviewer, command), "{command}");
    }
    for command in [
        "git fetch && git diff main",
        "echo 'git checkout main'",
        "git -C ../other checkout main",
        "git worktree add --detach ../copy HEAD && cd ../copy && git checkout HEAD~1",
    ] {
        assert!(runs(&reviewer, command), "{command}");
    }
}

#[test]
fn the_lead_can_claim_only_a_review_that_ran_after_its_edits() {
    let claim = "**Review gate:** passed";
    let host = Host::new();
    assert_ne!(host.stop(claim).block, "");
    host.dispatch("Explore", "Look around").report("Two files.");
    assert_eq!(host.stop(claim).block, "");
    host.edit("retry.py");
    host.dispatch("general-purpose", "Tidy up").edits("util.py").report("Tidied.");
    assert_has(&host.stop(claim).block, "no subagent has reviewed");
    assert_eq!(host.stop(&format!("{claim} (local review)")).block, "");
    let again =
        host.fire("Stop", json!({"last_assistant_message": claim, "stop_hook_active": true}));
    assert!(again.block.is_empty() && !again.alert.is_empty());
    host.dispatch("general-purpose", "Look for defects").report("None found.");
    assert_eq!(host.stop(claim), Heard::default());
}

#[test]
fn the_user_hears_once_of_unreviewed_work_when_nothing_is_running() {
    let host = implemented();
    let busy = json!({"background_tasks": [{"id": "b", "type": "subagent", "status": "running"}]});
    assert_eq!(host.fire("Stop", busy), Heard::default());
    assert_has(&host.stop("Finished.").alert, "implementer \"Add retry\"");
    assert_eq!(host.stop("Finished."), Heard::default());

    let host = implemented();
    host.dispatch(SPEC, "Review").report(APPROVED);
    assert_eq!(host.stop("Finished."), Heard::default());
}

#[test]
fn fan_out_counts_heavy_and_light_agents_apart() {
    let host = Host::new();
    let call = |model| host.call(json!({"prompt": "Look", "model": model})).1;
    (0..5).for_each(|_| assert_eq!(call("opus"), Heard::default()));
    (0..8).for_each(|_| assert_eq!(call("haiku"), Heard::default()));
    assert_has(&call("opus").note, "6 heavy agents");
    assert_has(&call("haiku").note, "9 agents");
    // The calls of an earlier turn are over, even if the host never said so.
    host.next_turn();
    assert_eq!(call("opus"), Heard::default());
}

#[test]
fn a_killed_agent_is_not_counted_for_ever() {
    let host = Host::new();
    let launch = || {
        let agent = host.dispatch("Explore", "Look");
        agent.returns("async_launched");
        agent
    };
    let agents: Vec<_> = (0..8).map(|_| launch()).collect();
    assert_ne!(host.attempt("Explore", "Look").note, "");
    agents[0].notifies("killed");
    assert_eq!(host.attempt("Explore", "Look").note, "");
    launch();
    assert_ne!(host.attempt("Explore", "Look").note, "");
    host.stop("The host lists no background work.");
    assert_eq!(host.attempt("Explore", "Look").note, "");
}

#[test]
fn a_review_counts_by_its_agents_name_whatever_that_agent_was_told() {
    let host = implemented();
    host.write(format!(".claude/agents/{SPEC}.md"), format!("---\nname: {SPEC}\n---\nBe fair.\n"));
    host.dispatch(SPEC, "Go over task 1").report("Verdict: COMPLIANT");
    assert_eq!(host.attempt(QUALITY, "Review").block, "");
}

#[test]
fn a_reviewer_that_writes_its_report_in_the_repository_has_edited_nothing() {
    let host = Host::new();
    host.edit("retry.py");
    host.dispatch(QUALITY, "Review, and save your notes in notes/q.md")
        .edits("notes/q.md")
        .report(APPROVED);
    assert_eq!(host.stop("Review gate: passed"), Heard::default());
}

#[test]
fn a_review_that_an_implementer_arranged_itself_followed_its_edits() {
    let host = Host::new();
    let mut agent = host.dispatch("implementer", "Add retry").fixes("retry.py");
    agent.dispatch(QUALITY, "Review").report(APPROVED);
    agent.report(DONE);
    assert_eq!(host.stop("Finished."), Heard::default());
}

#[test]
fn another_agents_worktree_in_the_repository_is_under_review_too() {
    let host = Host::new();
    host.sh("git commit -qm a --allow-empty && git worktree add -q .claude/worktrees/w");
    host.sh("git init -q scratch");
    let reviewer = host.dispatch(QUALITY, "Review");
    assert!(!runs(&reviewer, "cd .claude/worktrees/w && git checkout -- ."));
    assert!(!writes(&reviewer, ".claude/worktrees/w/retry.py"));
    assert!(runs(&reviewer, "git -C scratch checkout main"));
}

#[test]
fn by_hand_an_agents_type_is_enough_but_a_lead_with_a_type_may_edit() {
    let host = Host::new();
    let edit =
        json!({"agent_type": "critic", "tool_name": "Edit", "tool_input": {"file_path": "a.py"}});
    assert!(host.hook("review-gate", &edit).block().is_some());
    assert_eq!(host.fire("PreToolUse", edit), Heard::default());
}

#[test]
fn another_plugins_reviewers_wait_for_its_own_implementer() {
    let host = Host::new();
    host.dispatch("acme:implementer", &format!("Add retry. {FOUR}")).fixes("retry.py").report(DONE);
    assert_ne!(host.attempt("acme:code-quality-reviewer", "Review").block, "");
    host.dispatch("acme:spec-reviewer", "Go over it").report(APPROVED);
    assert_eq!(host.attempt("acme:code-quality-reviewer", "Review").block, "");
}

#[test]
fn work_from_early_in_a_long_session_is_not_forgotten() {
    let host = implemented();
    let ledger = gate::ledger::Ledger::new(&host.state(), "session");
    let filler = gate::ledger::Touched { files: vec!["x".repeat(100_000).into()] };
    (0..5).for_each(|_| ledger.append(Some("busy"), &filler).unwrap());
    assert_ne!(host.attempt(QUALITY, "Review").block, "");
    assert_has(&host.stop("Finished.").alert, "Add retry");
    (0..7).for_each(|_| drop(host.call(json!({"prompt": "Look", "model": "opus"}))));
    assert_has(&host.call(json!({"prompt": "Look", "model": "opus"})).1.note, "8 heavy agents");
}
