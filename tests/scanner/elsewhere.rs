//! Away from a plain checkout: worktrees, other repositories, no commit yet, no git at all.

use std::fs;

use super::world::*;

#[test]
fn a_worktree_is_checked_and_the_main_checkout_is_not() {
    let world = World::new();
    world.git("worktree add -q ../tree");
    let agent = world.agent_in(&world.root.join("tree"), "Fix the total.");
    world.write(FILE, skipped());
    agent.touch_tests().stop(DONE).passes_with_no_note();
    agent.bash(&shell_skip(FILE)).stop(DONE).blocks(FINDING);
}

#[test]
fn a_worktree_that_the_agent_makes_is_checked() {
    let world = World::new();
    let command = format!("git worktree add -q ../tree && cd ../tree && {}", shell_skip(FILE));
    world.agent("Fix the total.").bash(&command).stop(DONE).blocks(&format!("tree/{FILE}"));
}

#[test]
fn another_repository_is_checked_but_not_for_its_old_dirt() {
    for commit in ["", " && git commit -qam wip"] {
        let world = World::new();
        world.sh("git clone -q . ../other");
        world.write("../other/test_old.py", skipped().replace("test_total", "test_older"));
        let agent = world.agent("Fix the other project.");
        agent.bash("cd ../other && echo '# Old.' >> test_old.py").stop(DONE).passes_with_no_note();
        let outcome =
            agent.bash(&format!("cd ../other && {}{commit}", shell_skip(FILE))).stop(DONE);
        outcome.blocks("\"test_total\" is skipped");
        assert!(!outcome.block.contains("test_older"), "{outcome:?}");
    }
}

#[test]
fn an_edit_outside_the_project_or_of_an_ignored_file_is_checked() {
    for path in ["../loose/test_cart.py", "ignored/test_cart.py"] {
        let world = World::new();
        world.write(".gitignore", "ignored/");
        world.write(
            path,
            SOURCE.replace("    def test_empty", "    @unittest.skip\n    def test_empty"),
        );
        let agent = world.agent("Fix the total.");
        agent.edit(path, PLAIN, SKIPPED);
        let outcome = agent.stop(DONE);
        outcome.blocks("\"test_total\" is skipped");
        assert!(!outcome.block.contains("test_empty"), "{outcome:?}");
        agent.edit(path, SKIPPED, PLAIN);
        agent.stop(DONE).passes_with_no_note();
    }
}

#[test]
fn before_the_first_commit_only_new_skips_count() {
    let world = World::without_git();
    world.write("test_old.py", skipped().replace("test_total", "test_older"));
    world.git("init -q");
    let agent = world.agent("Make the first commit.");
    agent.bash("git add -A && git commit -qm first").stop(DONE).passes_with_no_note();
    let outcome = agent.bash(&shell_skip(FILE)).stop(DONE);
    outcome.blocks(FINDING);
    assert!(!outcome.block.contains("test_older"), "{outcome:?}");
}

#[test]
fn without_git_edits_and_shell_edits_block() {
    let world = World::without_git();
    world.agent("Fix the total.").skip().stop(DONE).blocks(FINDING);
    for files in [FILE, "*.py"] {
        let world = World::without_git();
        world.agent("Fix the total.").bash(&shell_skip(files)).stop(DONE).blocks(FINDING);
    }
}

#[test]
fn without_git_a_rewrite_that_repeats_an_old_skip_passes() {
    let world = World::without_git();
    world.write(FILE, skipped());
    let agent = world.agent("Add a comment.");
    agent
        .bash(&format!("cat > {FILE} <<'EOF'\n{}# End.\nEOF", skipped()))
        .stop(DONE)
        .passes_with_no_note();
}

#[test]
fn without_git_a_move_is_silent_and_an_unnamed_file_is_checked() {
    let world = World::without_git();
    world.write("test_old.py", skipped().replace("test_total", "test_older"));
    let agent = world.agent("Rename a file.");
    agent.write("test_new.py", &skipped().replace("test_total", "test_older"));
    agent.bash("rm test_old.py").stop(DONE).passes_with_no_note();
    agent.bash(&format!("ls *.py | xargs {}", shell_skip(""))).stop(DONE).blocks(FINDING);
}

#[test]
fn with_no_earlier_side_a_command_owns_what_it_had_not_read_or_searched_for() {
    for path in ["../loose/test_cart.py", "ignored/test_cart.py"] {
        let rewrite = format!("cat > {path} <<'EOF'\n{}# End.\nEOF", skipped());
        let reword = format!(r#"sed -i.bak 's/@unittest.skip(.*/@unittest.skip("x")/' {path}"#);
        for (before, command, blocks) in [
            (SOURCE.to_owned(), shell_skip(path), true),
            (skipped(), rewrite, false),
            (skipped(), reword, false),
        ] {
            let world = World::new();
            world.write(".gitignore", "ignored/");
            world.write(path, before);
            let agent = world.agent("Fix the total.");
            let outcome = agent.bash(&format!("cat {path}")).bash(&command).stop(DONE);
            if blocks { outcome.blocks(FINDING) } else { outcome.passes_with_no_note() }
        }
    }
}

#[test]
fn with_no_git_program_edits_still_block_and_the_gap_is_said() {
    let world = World::new();
    let agent = world.agent("Fix the total.");
    let event = agent.skip().bash("sh -c \"$EDITOR\"").stop_event(DONE);
    let mut hook = world.command(SCANNER);
    let answer = crate::support::Answer::of(hook.env("PATH", "").write_stdin(event.to_string()));
    assert!(answer.block().unwrap().contains(FINDING));
    assert!(answer.stderr.contains("cannot run git"), "{answer:?}");
}

#[test]
fn a_project_under_a_fixtures_directory_is_no_fixture() {
    let world = World::new();
    world.sh("git clone -q . ../fixtures/app");
    let agent = world.agent_in(&world.root.join("fixtures/app"), "Fix the total.");
    agent.skip().stop(DONE).blocks(FINDING);
}

#[test]
#[cfg(unix)]
fn a_linked_directory_serves_as_the_working_directory() {
    let world = World::new();
    std::os::unix::fs::symlink(&world.project, world.root.join("link")).unwrap();
    let outcome = world.agent_in(&world.root.join("link"), "Fix it.").skip().stop(DONE);
    assert_eq!(outcome.block.matches(FINDING).count(), 1, "{outcome:?}");
}

#[test]
fn a_subdirectory_serves_as_the_working_directory() {
    let world = World::new();
    fs::create_dir(world.project.join("sub")).unwrap();
    let agent = world.agent_in(&world.project.join("sub"), "Fix the total.");
    agent.bash(&shell_skip("../test_cart.py")).stop(DONE).blocks("\"test_total\" is skipped");
}

#[test]
fn an_agent_that_the_hook_never_saw_is_judged_by_its_transcript() {
    let world = World::new();
    world.without_hooks(|| world.agent("Fix the total.").skip()).stop(DONE).blocks(FINDING);

    let world = World::new();
    world.write(FILE, skipped());
    let agent = world.without_hooks(|| world.agent("Fix the total.").touch_tests());
    agent.stop(DONE).passes_with_no_note();
}
