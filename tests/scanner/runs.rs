//! Over an agent's life: retries, pauses, resumes, and what is kept meanwhile.

use std::path::PathBuf;

use super::world::*;

#[test]
fn a_stubborn_agent_is_sent_back_twice() {
    let world = World::new();
    let agent = world.agent("Fix the total.");
    agent.skip().stop(DONE).blocks(FINDING);
    agent.stop(DONE).blocks(FINDING);
    let last = agent.stop(DONE);
    assert!(last.block.is_empty() && last.stderr.contains(&format!("open: {FINDING}")), "{last:?}");
}

#[test]
fn a_pause_is_no_report_and_hides_nothing() {
    let world = World::new();
    let agent = world.agent("Fix the total.");
    agent.in_background().bash(&shell_skip(FILE)).launches("sleep 5", "b1");
    agent.stop("Waiting.").passes_with_no_note();
    agent.is_woken("b1").stop(DONE).blocks(FINDING);
}

#[test]
fn after_a_resume_an_earlier_skip_is_a_note_and_a_new_one_blocks() {
    for by_shell in [false, true] {
        let world = World::new();
        let agent = world.agent("Fix the total.");
        _ = if by_shell { agent.bash(&shell_skip(FILE)) } else { agent.skip() };
        agent.stop("I skipped test_total.\n\nStatus: DONE_WITH_CONCERNS").notes("disclosed");
        agent.is_resumed("Add a comment.");
        agent.bash(&format!("cat > {FILE} <<'EOF'\n{}# End.\nEOF", skipped()));
        agent.stop(DONE).notes("from an earlier run");

        let outcome = agent.bash(&shell_skip(FILE).replace("test_total", "test_empty")).stop(DONE);
        outcome.blocks("\"test_empty\"");
        assert!(!outcome.block.contains("test_total"), "{outcome:?}");
    }
}

#[test]
fn a_retry_that_drops_its_disclosure_is_blocked() {
    for world in [World::new(), World::without_git()] {
        let agent = world.dispatch("general-purpose", "Fix the total.");
        agent.skip().stop("I skipped test_total.").notes("disclosed");
        agent.is_sent_back("Try again.").stop(DONE).blocks(FINDING);
    }
}

#[test]
fn copies_are_private_are_only_of_source_and_go_when_the_lead_has_the_report() {
    let world = World::new();
    world.write(FILE, format!("{}# heron\n", skipped()));
    world.write(".env", "TOKEN=plover\n");
    let agent = world.agent("Fix the total.");
    agent.touch_tests().write(".env", "TOKEN=other\n");

    let copies = world.state_files_with("heron");
    assert!(!copies.is_empty());
    #[cfg(unix)]
    for copy in copies {
        use std::os::unix::fs::PermissionsExt;
        assert_eq!(copy.metadata().unwrap().permissions().mode() & 0o077, 0, "{copy:?}");
    }
    assert_eq!(world.state_files_with("plover"), [] as [PathBuf; 0]);
    agent.report(DONE);
    assert_eq!(world.state_files_with("heron"), [] as [PathBuf; 0]);

    // The skip that was there at the start is still not the agent's.
    agent.is_resumed("Add a comment.");
    agent
        .bash(&format!("cat > {FILE} <<'EOF'\n{}# End.\nEOF", skipped()))
        .stop(DONE)
        .passes_with_no_note();
}
