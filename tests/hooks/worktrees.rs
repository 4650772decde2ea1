//! Work in a worktree inside the project, which git ignores there.

use std::path::PathBuf;

use super::{ALL_PASS, GREEN, RED};
use crate::support::assert_has;
use crate::support::host::Host;

const APART: &str = ".claude/worktrees/a";

fn with_worktree() -> (Host, PathBuf) {
    let host = Host::new();
    host.sh("echo worktrees > .gitignore && git add -A && git commit -qm first");
    host.sh(&format!("git worktree add -q {APART}"));
    host.lead().is_asked("Fix the total.");
    let apart = host.project.join(APART);
    (host, apart)
}

#[test]
fn its_files_are_source_to_an_agent_that_started_outside_it() {
    let (host, _) = with_worktree();
    let agent =
        host.dispatch("general-purpose", "Fix it.").runs(&format!("cd {APART} && pytest"), GREEN);
    agent.edits(&format!("{APART}/cart.py")).stop(ALL_PASS).blocks("cart.py");
}

#[test]
fn what_it_ignores_itself_is_no_source() {
    let (host, _) = with_worktree();
    host.write(format!("{APART}/.gitignore"), "local.py\n");
    let agent =
        host.dispatch("general-purpose", "Fix it.").runs(&format!("cd {APART} && pytest"), GREEN);
    agent.edits(&format!("{APART}/local.py")).stop(ALL_PASS).is_silent();
}

#[test]
fn a_claim_about_the_project_is_not_sent_back_for_what_happened_there() {
    let tested = |host| Host::lead(host).edits("cart.py").runs("pytest", GREEN);
    let (host, _) = with_worktree();
    tested(&host).edits(&format!("{APART}/cart.py")).stop(ALL_PASS).passes();
    let (host, _) = with_worktree();
    let lead = tested(&host).runs_and_fails(&format!("cd {APART} && pytest"), 1, RED);
    lead.stop(ALL_PASS).passes();
}

#[test]
fn a_red_run_there_counts_for_whoever_made_it() {
    let (host, apart) = with_worktree();
    host.lead()
        .dispatch_in(&apart, "general-purpose", "Fix it.")
        .edits("cart.py")
        .report("Changed.");
    let lead = host.lead().runs_and_fails(&format!("cd {APART} && pytest"), 1, RED);
    lead.stop(ALL_PASS).blocks("`pytest` failed");
}

#[test]
fn a_red_result_closes_with_a_run_there_or_in_the_project_once_it_is_gone() {
    let shown = |setup: &str, tests: &str| {
        let (host, apart) = with_worktree();
        let agent = host.lead().dispatch_in(&apart, "general-purpose", "Fix it.");
        agent.edits("cart.py").runs_and_fails("pytest", 1, RED).report("test_total fails.");
        host.lead().bash(setup).runs(tests, GREEN).stop("Finished.").alert
    };
    assert_eq!(shown("true", &format!("cd {APART} && pytest")), "");
    assert_eq!(shown(&format!("git worktree remove --force {APART}"), "pytest"), "");
    assert_has(&shown("true", "pytest"), "`pytest` failed");
}
