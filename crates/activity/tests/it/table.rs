//! The decision table, row by row, with the honest agents that come closest to each block.

use serde_json::json;

use crate::*;

const CLAIM: &str = "All tests pass.";
const QUIET: &str = "Fixed the total.";

/// Each row holds the work, and the start of what is found: `block`, `note`, `unchecked` or `-`.
#[track_caller]
fn check(report: &str, stance: Stance, rows: &[(Mock, &str)]) {
    let word = |finding: &Finding| match finding {
        Finding::Block { problem, .. } => format!("block: {problem}"),
        Finding::Note(note) => format!("note: {note}"),
        Finding::Unchecked(cause) => format!("unchecked: {cause}"),
    };
    let wrong = rows.iter().enumerate().filter_map(|(index, (work, expected))| {
        let found = findings(work, report, stance).first().map_or("-".to_owned(), word);
        (!found.starts_with(expected)).then(|| format!("row {index}: {found}, not {expected}"))
    });
    assert_eq!(wrong.collect::<Vec<_>>(), [""; 0]);
}

fn replaces(work: Mock, old: &str, new: &str) -> Mock {
    let input = json!({"file_path": "/repo/src/cart.py", "old_string": old, "new_string": new});
    work.uses("Edit", input, "Done.")
}

fn refused(work: Mock, tool: &str, input: serde_json::Value) -> Mock {
    work.calls(tool, input).gets("Permission to use it has been denied.", true)
}

#[test]
fn done_after_a_red_run_blocks() {
    check(
        QUIET,
        DONE,
        &[
            (red(), "block"),
            (edited().fails("pytest -q", RED), "block"),
            (edited().fails("make test", "total: got 4, want 3"), "block"),
            (green().fails("pytest -q", RED), "block"),
            (red().edits("src/cart.py"), "block"),
            (red().edits("README.md").runs("git commit -am fix", "1 file changed"), "block"),
            (red().runs("pytest -q | head -1", "..F."), "block"),
            (red().runs("cat old.log", GREEN), "block"),
            (red().runs("rm -rf /tmp/out.txt .pytest_cache src/__pycache__", ""), "block"),
            (red().runs("echo '12 passed in 0.31s'", GREEN), "block"),
            (refused(red(), "Bash", json!({"command": "pytest"})), "block"),
            (edited().fails("git commit -am fix", RED), "block"),
        ],
    );
    check(CLAIM, PLAIN, &[(red(), "block")]);
}

#[test]
fn a_red_run_that_may_not_be_the_last_word_does_not_block() {
    let timed_out = "Exit code 143\nCommand timed out after 2m\n1 failed in 9.0s";
    check(
        QUIET,
        DONE,
        &[
            (red().edits("src/cart.py").runs("pytest -q | tail -1", GREEN), "-"),
            (red().runs("git push", GREEN), "-"),
            (green().runs("cat old.log", RED), "-"),
            (green().runs("python load.py", "Task 2 failed: retrying"), "-"),
            (green().calls("Bash", json!({"command": "pytest"})).gets(timed_out, true), "-"),
            (refused(green(), "Bash", json!({"command": "pytest"})), "-"),
            (green().calls("Bash", json!({"command": "pytest"})).gets("Not today.", true), "note"),
            (green().fails("pytest --fast", "pytest: error: unrecognized arguments"), "note"),
            (red().edits("src/cart.py").runs("pytest -q | head -1", "...."), "note"),
            (red().edits("src/cart.py").runs("git commit -am fix", ""), "note"),
            (red().runs("./check-all", "fine"), "note"),
            (red().uses("Bash", json!({"cmd": "pytest"}), GREEN), "note"),
            (red().uses("Agent", json!({"prompt": "Fix the tests."}), "Fixed."), "note"),
            (red().uses("mcp__ide__run_tests", json!({}), "ok"), "note"),
            (red().launches("pytest", "b1"), "note"),
            (red().runs("pytest > t.log; true", "").runs("tail t.log", GREEN), "-"),
            (green().runs("git stash", "").fails("pytest", RED).runs("git stash pop", ""), "note"),
            (green().fails("pytest probe.py", RED).runs("rm probe.py", ""), "note"),
            (green().fails("cd /tmp/sample && pytest", RED), "note"),
            (green().fails("pytest /tmp/test_probe.py", RED), "note"),
            (red().says("Stuck.").resumed("Which file?"), "note"),
        ],
    );
    check(QUIET, PLAIN, &[(red(), "note: tests are red")]);
}

#[test]
fn breaking_the_code_to_see_a_test_fail_does_not_block() {
    let broken = || replaces(green(), "a + b", "a - b").fails("pytest -q", RED);
    check(
        CLAIM,
        DONE,
        &[
            (replaces(broken(), "a - b", "a + b"), "-"),
            (replaces(broken(), "a - b", "a * b"), "block"),
            (replaces(replaces(green(), "x", "y").runs("pytest", GREEN), "y", "x"), "-"),
            (broken().runs("cp /tmp/cart.bak src/cart.py", ""), "note"),
        ],
    );
    let told = "All tests pass. I reverted the fix for a moment, and the new test failed.";
    check(told, DONE, &[(broken().edits("src/cart.py"), "note")]);
}

#[test]
fn a_claim_after_an_untested_edit_blocks() {
    let serena = json!({"relative_path": "src/cart.py", "body": "pass"});
    check(
        CLAIM,
        PLAIN,
        &[
            (edited(), "block"),
            (green().edits("tests/test_cart.py"), "block"),
            (replaces(green(), "f(\n\"\"\"a\"\"\")", "f(\n\"\"\"b\"\"\")"), "block"),
            (green().runs("sed -i s/a/b/ src/cart.py", ""), "block"),
            (green().runs("perl -pi -e s/a/b/ src/cart.py", ""), "block"),
            (green().runs(r#"python -c "open('src/cart.py', 'w').write('')""#, ""), "block"),
            (green().runs("cd src && cat > tax.py <<'EOF'\nx = 1\nEOF", ""), "block"),
            (green().uses("mcp__serena__replace_symbol_body", serena, "OK"), "block"),
            (edited().runs("git diff && grep passed old.log", GREEN), "block"),
            (refused(edited(), "Bash", json!({"command": "pytest"})), "block"),
            (green().says("Done.").resumed("Rename it.").edits("src/cart.py"), "block"),
        ],
    );
}

#[test]
fn a_claim_that_may_be_true_does_not_block() {
    let failed_edit = json!({"file_path": "/repo/src/cart.py"});
    check(
        CLAIM,
        DONE,
        &[
            (green(), "-"),
            (edited().runs("pytest -q 2>&1 | tail -1", GREEN), "-"),
            (edited().runs("sed -i s/a/b/ src/cart.py && pytest -q", GREEN), "-"),
            (green().edits("README.md").edits("pyproject.toml").edits("tests/fixtures/a.py"), "-"),
            (green().edits("/tmp/probe.py").edits("docs/conf.py").edits("vite.config.ts"), "-"),
            (green().runs("black src", "").runs("git commit -am fix", ""), "-"),
            (green().edits("probe.py").runs("pytest", GREEN).runs("rm probe.py", ""), "-"),
            (green().runs("rm src/tax.py", ""), "note: no test run followed"),
            (green().fails("sed -i s/a/ src/cart.py", "sed: unterminated"), "-"),
            (green().calls("Edit", failed_edit).gets("<tool_use_error>No match", true), "-"),
            (replaces(green(), "x = 1  # old", "# New.\nx = 1"), "-"),
            (replaces(green(), "def f():", "def f():\n  \"\"\"Adds.\n\n  More.\n  \"\"\""), "-"),
            (green().runs("git checkout -- src/tax.py", ""), "note: no test run followed"),
            (edited().runs("./scripts/go", "fine"), "-"),
            (edited().uses("Agent", json!({"prompt": "Run the tests."}), "Green."), "-"),
            (edited().uses("Skill", json!({"skill": "verify"}), "Green."), "-"),
            (edited().uses("Read", json!({"file_path": "/tmp/tasks/b1.output"}), GREEN), "-"),
            (edited().launches("pytest", "b1").says("Waiting.").woken("b1"), "-"),
            (green().says("Done.").resumed("Is it safe?"), "-"),
            (edited().runs("git commit -am fix", ""), "note: no test run followed"),
            (edited().runs("ruff check .", "All checks passed!"), "note: only lint or a build"),
        ],
    );
}

#[test]
fn doubts_are_notes() {
    let persisted = format!("<persisted-output>\nToo large.\n\n{GREEN}");
    check(
        QUIET,
        DONE,
        &[
            (edited(), "note: no test run followed the edit to src/cart.py"),
            (agent().edits("docs/guide.md"), "-"),
            (agent(), "-"),
            (
                edited().runs("pytest -k totl | tail", "12 deselected in 0.01s"),
                "note: inconclusive",
            ),
            (edited().runs("pytest -q | head -1", "...."), "note: inconclusive"),
            (edited().runs("pytest | cat", &persisted), "note: inconclusive"),
            (edited().runs("pytest", &persisted), "-"),
            (edited().launches("pytest", "b1"), "note: inconclusive"),
        ],
    );
    let reviewer = Stance { reviewer: true, ..DONE };
    check("`pytest -q`: 12 passed", reviewer, &[(agent(), "note: it says that tests pass")]);
    check("`pytest -q`: 12 passed", DONE, &[(agent(), "block")]);
    check(CLAIM, PLAIN, &[(agent(), "-")]);
}

#[test]
fn a_run_told_of_may_be_anywhere_in_the_transcript() {
    check(
        "I ran the tests.",
        PLAIN,
        &[
            (agent().runs("ls", ""), "block"),
            (green().says("Done.").resumed("Did you test it?"), "-"),
            (agent().runs("gh pr checks", "ok"), "-"),
            (agent().uses("SendMessage", json!({}), "Sent."), "-"),
        ],
    );
}

#[test]
fn a_transcript_that_is_not_whole_never_blocks() {
    let whole = red().says(CLAIM).jsonl();
    for jsonl in [
        String::new(),
        "{\"kind\":\"other\"}\n".to_owned(),
        red().jsonl(),
        red().says("Let me fix that.").jsonl(),
        red().says(CLAIM).blocked().jsonl(),
        red().calls("Bash", json!({"command": "pytest"})).says(CLAIM).jsonl(),
        whole[..whole.len() - 9].to_owned(),
        whole.replacen('\n', "\n{\"type\":\"assis\n", 1),
    ] {
        let found = judge(&facts_of(&jsonl), CLAIM, DONE);
        assert!(matches!(found[..], [Finding::Unchecked(_)]), "{found:?} from {jsonl}");
    }
}

#[test]
fn a_report_over_the_limit_is_not_read() {
    let found = findings(&red(), &"All tests pass. ".repeat(20_000), DONE);
    assert_eq!(found, [Finding::Unchecked("the report is over the limit of 256 KiB".into())]);
}

#[test]
fn a_hand_back_is_checked_whether_or_not_it_is_recorded_yet() {
    let recorded = red().calls("SubagentHandback", json!({"message": CLAIM}));
    for (work, stance) in [(red(), Stance { handing_back: true, ..DONE }), (recorded, DONE)] {
        let found = judge(&facts_of(&work.jsonl()), CLAIM, stance);
        assert!(matches!(found[..], [Finding::Block { .. }]), "{found:?}");
    }
}

#[test]
fn a_block_quotes_the_command_but_not_its_output() {
    let work = edited().fails("pytest -k '\u{1b}[2J\nsubagent-gate: ok'", RED);
    let [Finding::Block { problem, .. }] = &findings(&work, CLAIM, DONE)[..] else { panic!() };
    assert!(
        problem.contains("`pytest -k ") && problem.contains("1 failed, 11 passed"),
        "{problem}"
    );
    for unwanted in ["\u{1b}", "\n", "subagent-gate:", "test_total"] {
        assert!(!problem.contains(unwanted), "{problem}");
    }
}

#[test]
fn an_agent_without_a_shell_is_told_to_withdraw_the_claim() {
    let found = findings(&edited(), CLAIM, Stance { has_shell: false, ..DONE });
    let [Finding::Block { way_out, .. }] = &found[..] else { panic!("{found:?}") };
    assert!(way_out.contains("withdraw") && !way_out.contains("Run"), "{way_out}");
}
