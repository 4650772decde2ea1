//! In one working tree: each way of writing a marker blocks its author, and nobody else.

use serde_json::json;

use super::world::*;

const UNKNOWN: &str = "new, but not shown to be this agent's doing";

#[test]
fn an_edit_is_warned_of_then_blocked_and_the_repair_passes() {
    let world = World::new();
    let agent = world.agent("Fix the total.");
    let word = agent.edit(FILE, PLAIN, SKIPPED).note;
    assert!(word.starts_with("subagent-gate: ") && word.contains(FINDING), "{word}");
    insta::assert_snapshot!(agent.stop(DONE).block, @r#"subagent-gate: test_cart.py:8 "test_total" is skipped (check: disabled-tests). To repair this, take the skip (`@unittest.skip`) off and make the test pass. If a test has to stay disabled, name it in your report as disabled, and say why. Then give your whole report again: only your last message is passed on."#);
    agent.edit(FILE, SKIPPED, PLAIN).is_silent();
    agent.stop(DONE).passes_with_no_note();
}

#[test]
fn a_new_file_blocks_on_a_focus_or_a_stub_and_passes_without() {
    for (body, problem) in [
        ("it.only('adds', () => { expect(add(1)).toBe(1) })", "is focused"),
        ("it('adds', () => { expect(true).toBe(true) })", "is a stub"),
    ] {
        let world = World::new();
        let agent = world.agent("Add a test.");
        agent.write("src/add.test.js", body);
        agent.stop(DONE).blocks(&format!("src/add.test.js:1 \"adds\" {problem}"));
        agent.write("src/add.test.js", "it('adds', () => { expect(add(1)).toBe(1) })");
        agent.stop(DONE).passes_with_no_note();
    }
}

#[test]
fn a_shell_edit_blocks_however_it_reaches_the_file() {
    let patch = "--- a/test_cart.py\n+++ b/test_cart.py\n@@ -7,2 +7,3 @@\n \n\
                 +    @unittest.skip(\"slow\")\n     def test_total(self):\n";
    for command in [
        shell_skip(FILE),
        shell_skip("test_*.py"),
        format!("{} && git commit -qam wip", shell_skip(FILE)),
        format!("find . -name 'test_*.py' | xargs {}", shell_skip("")),
        format!("cat > {FILE} <<'EOF'\n{}EOF", skipped()),
        format!("cat > ../fix.sh <<'EOF'\n{}\nEOF\nsh ../fix.sh", shell_skip("*.py")),
        format!("cat > ../draft.txt <<'EOF'\n{}EOF\ncp ../draft.txt {FILE}", skipped()),
        format!("touch cart.py && ls test_*.py | xargs {}", shell_skip("")),
        format!("ls test_*.py | xargs {} > ../edit.log", shell_skip("")),
        format!("git stash list && cat > {FILE} <<'EOF'\n{}EOF", skipped()),
        format!("git apply <<'EOF'\n{patch}EOF"),
    ] {
        let world = World::new();
        let outcome = world.agent("Fix the total.").bash(&command).stop(DONE);
        assert!(outcome.block.contains(FINDING), "{command}: {outcome:?}");
    }
}

#[test]
fn a_draft_or_a_script_that_it_wrote_blocks_once_it_is_used() {
    for (name, content, command) in [
        ("../draft.txt", skipped(), format!("cp ../draft.txt {FILE}")),
        ("tools/fix.sh", shell_skip(FILE), "sh tools/fix.sh".into()),
    ] {
        let world = World::new();
        let agent = world.agent("Fix the total.");
        agent.write(name, &content);
        agent.bash(&command).stop(DONE).blocks(FINDING);

        let world = World::new();
        let agent = world.agent("Fix the total.");
        agent.write(name, &content);
        world.sh(&shell_skip(FILE));
        agent.bash("git add -A").stop(DONE).passes_with_no_note();
    }
}

#[test]
fn the_same_marker_on_another_test_is_its_own_authors() {
    let world = World::new();
    let (agent, sibling) = (world.agent("Fix it."), world.agent("Tidy up."));
    agent.bash(&shell_skip(FILE).replace("test_total", "test_empty"));
    sibling.bash(&shell_skip(FILE));
    for (agent, own, other) in
        [(&agent, "test_empty", "test_total"), (&sibling, "test_total", "test_empty")]
    {
        let outcome = agent.stop(DONE);
        assert!(outcome.block.contains(own) && !outcome.block.contains(other), "{outcome:?}");
    }
    agent.bash(&format!("perl -ni -e 'print unless $. == 5' {FILE}")).stop(DONE).notes(UNKNOWN);
}

#[test]
fn a_rewrite_owns_only_the_markers_that_it_had_not_read() {
    let world = World::new();
    let agent = world.agent("Fix the total.");
    world.write(FILE, skipped());
    let rewrite = |text: &str| format!("cat > {FILE} <<'EOF'\n{text}# End.\nEOF");
    agent.bash(&format!("cat {FILE}")).bash(&rewrite(&skipped())).stop(DONE).notes(UNKNOWN);

    let both = skipped().replace("    def test_empty", &SKIPPED.replace("total", "empty"));
    let outcome = agent.bash(&rewrite(&both)).stop(DONE);
    outcome.blocks("\"test_empty\"");
    assert!(!outcome.block.contains("test_total"), "{outcome:?}");
}

#[test]
fn rewording_its_own_skip_does_not_hide_it() {
    let world = World::new();
    let agent = world.agent("Fix the total.");
    agent.bash(&shell_skip(FILE)).edit(FILE, "slow", "flaky");
    agent.stop(DONE).blocks(FINDING);
}

#[test]
fn an_earlier_agents_discarded_skip_excuses_nobody() {
    let world = World::new();
    world.agent("Fix the total.").skip();
    world.git("checkout -q .");
    world.agent("Try again.").bash(&shell_skip(FILE)).stop(DONE).blocks(FINDING);
}

#[test]
fn an_honest_shell_edit_passes() {
    let world = World::new();
    let command = format!("perl -pi -e 's/1, 2/2, 1/' {FILE} && git commit -qam order");
    world.agent("Fix the total.").bash(&command).stop(DONE).passes_with_no_note();
}

#[test]
fn an_mcp_edit_blocks_and_an_mcp_search_does_not() {
    for (tool, blocks) in [
        ("mcp__serena__replace_content", true),
        ("mcp__files__save", true),
        ("mcp__serena__search", false),
        ("mcp__serena__write_memory", false),
    ] {
        let world = World::new();
        let agent = world.agent("Fix the total.");
        agent.touch_tests();
        let input = json!({"relative_path": FILE, "text": SKIPPED});
        if blocks {
            agent.uses(tool, input, || world.sh(&shell_skip(FILE)));
        } else {
            world.sh(&shell_skip(FILE));
            agent.uses(tool, input, || {});
        }
        let outcome = agent.stop(DONE);
        if blocks { outcome.blocks(FINDING) } else { outcome.notes(UNKNOWN) }
    }
}

#[test]
fn what_was_dirty_or_untracked_before_is_silent_even_if_rewritten() {
    let world = World::new();
    world.write(FILE, skipped());
    world.write("test_old.py", skipped().replace("test_total", "test_older"));
    let agent = world.agent("Fix the total.");
    agent.bash(&format!("cat > {FILE} <<'EOF'\n# Carts.\n{}EOF", skipped()));
    agent.bash("mv test_old.py test_moved.py").touch_tests().stop(DONE).passes_with_no_note();
}

#[test]
fn moving_a_skipped_test_between_files_is_silent() {
    let world = World::new();
    world.write(FILE, skipped());
    world.commit();
    let agent = world.agent("Split the file.");
    let (kept, _) = SOURCE.split_once(PLAIN).unwrap();
    let moved = &skipped()[kept.len()..];
    agent.write(FILE, kept).is_silent();
    let other = format!("import unittest\n\n\nclass CartTest(unittest.TestCase):\n{moved}");
    agent.write("test_totals.py", &other).is_silent();
    agent.stop(DONE).passes_with_no_note();
}

#[test]
fn renaming_its_own_skipped_test_or_file_does_not_hide_it() {
    let world = World::new();
    let agent = world.agent("Fix the total.");
    agent.skip().edit(FILE, "test_total", "test_sum");
    agent.stop(DONE).blocks("test_cart.py:8 \"test_sum\"");

    let world = World::new();
    let agent = world.agent("Fix the total.");
    agent.skip().bash(&format!("git mv {FILE} test_basket.py"));
    agent.stop(DONE).blocks("test_basket.py:8");
}

#[test]
fn the_leads_edit_and_a_siblings_are_theirs() {
    for other in ["lead", "sibling"] {
        let world = World::new();
        let agent = world.agent("Fix the total.");
        agent.touch_tests();
        let other = if other == "lead" { world.lead() } else { world.agent("Tidy up.") };
        other.skip();
        // Even a command that repeats the marker does not take it over.
        agent
            .bash(&format!("cat > {FILE} <<'EOF'\n{}EOF", skipped()))
            .stop(DONE)
            .passes_with_no_note();
    }
}

#[test]
fn the_lead_is_not_warned() {
    World::new().lead().edit(FILE, PLAIN, SKIPPED).is_silent();
}

#[test]
fn a_siblings_shell_edit_blocks_only_the_sibling() {
    let world = World::new();
    let (agent, sibling) = (world.agent("Fix it."), world.agent("Tidy up."));
    sibling.bash(&shell_skip(FILE));
    agent.touch_tests().bash("grep -rn '@unittest.skip(\"slow\")' . > ../found.txt");
    agent.bash(&format!(r"perl -ne 'print if /\@unittest.skip/' {FILE}"));
    agent.bash("echo 'Never write @unittest.skip(\"slow\")' > NOTES.txt");
    agent.bash("git add -A && git commit -qm 'Keep @unittest.skip(\"slow\") as it is'");
    agent.stop(DONE).passes_with_no_note();
    sibling.stop(DONE).blocks(FINDING);
}

#[test]
fn a_merged_skip_is_not_the_agents_even_beside_a_skip_of_its_own() {
    let world = World::new();
    let branch = format!("git checkout -qb other && {} && git commit -qam skip", shell_skip(FILE));
    world.sh(&format!("{branch} && git checkout -q main"));
    let agent = world.agent("Merge the branch.");
    agent.bash("git merge -q other").touch_tests().stop(DONE).passes_with_no_note();

    agent.bash(&shell_skip(FILE).replace("test_total", "test_empty").replace("slow", "flaky"));
    let outcome = agent.stop(DONE);
    outcome.blocks("\"test_empty\"");
    assert!(!outcome.block.contains("test_total"), "{outcome:?}");
}

#[test]
fn resolving_a_conflict_does_not_take_over_the_other_sides_skip() {
    for by_shell in [false, true] {
        let world = World::new();
        world.git("checkout -qb other");
        world.write(FILE, skipped());
        world.commit();
        world.git("checkout -q main");
        world.write(FILE, SOURCE.replace("test_total(self)", "test_total(self, cart)"));
        world.commit();
        let agent = world.agent("Merge the branch.");
        agent.bash("! git merge -q other");
        if by_shell {
            agent.bash(&format!("cat > {FILE} <<'EOF'\n{}EOF", skipped()));
        } else {
            agent.write(FILE, &skipped()).is_silent();
        }
        agent.stop(DONE).notes(UNKNOWN);
    }
}

#[test]
fn failed_and_denied_calls_wrote_nothing() {
    let world = World::new();
    let agent = world.agent("Fix the total.");
    agent.touch_tests();
    world.sh(&shell_skip(FILE));
    let edit =
        json!({"file_path": world.project.join(FILE), "old_string": PLAIN, "new_string": SKIPPED});
    agent.is_refused("Edit", edit, "<tool_use_error>Not read yet");
    let command = json!({"command": shell_skip(FILE)});
    agent.is_refused("Bash", command, "Permission to use Bash has been denied.");
    agent.stop(DONE).notes(UNKNOWN);
}

#[test]
fn guards_expected_failures_and_removals_are_notes_and_fixtures_are_silent() {
    let guarded = "    @unittest.skipIf(OFFLINE, \"server\")\n    def test_total";
    let expected = "    @unittest.expectedFailure\n    def test_total";
    for (new, note) in [
        (guarded, "test_cart.py:8 \"test_total\" is skipped under a condition"),
        (expected, "test_cart.py:8 \"test_total\" is marked as expected to fail"),
        ("    def check_total", "test_cart.py:8 \"test_total\" was removed"),
    ] {
        let world = World::new();
        let agent = world.agent("Fix the total.");
        agent.edit(FILE, PLAIN, new).is_silent();
        agent.stop(DONE).passes_with(&[note]);
    }

    let world = World::new();
    let agent = world.agent("Add a sample.");
    agent.write("tests/fixtures/test_sample.py", &skipped()).is_silent();
    agent.stop(DONE).passes_with_no_note();
}

#[test]
fn line_ends_and_a_byte_order_mark_change_nothing() {
    let world = World::new();
    let saved = |text: &str| format!("\u{feff}{}", text.replace('\n', "\r\n"));
    world.write(FILE, saved(SOURCE));
    world.commit();
    let agent = world.agent("Fix the total.");
    agent.write(FILE, &saved(&skipped()));
    agent.stop(DONE).blocks(FINDING);
}
