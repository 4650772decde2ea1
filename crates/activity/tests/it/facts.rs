//! What the receipt is told.

use std::fs;

use serde_json::json;

use crate::*;

#[test]
fn the_last_test_run_is_put_in_words() {
    let in_background = || edited().launches("pytest | tail", "b1");
    let output = json!({"task_id": "b1"});
    for (work, expected) in [
        (edited(), "none"),
        (green(), "`pytest -q` passed (12), after the last edit"),
        (green().edits("NOTES.md"), "`pytest -q` passed (12), after the last edit"),
        (green().edits("src/tax.py"), "`pytest -q` passed (12), before the last edit"),
        (green().says("Done.").resumed("Why?"), "`pytest -q` passed (12), before the resume"),
        (agent().runs("make test", ""), "`make test` passed"),
        (red(), "`pytest -q` failed (1 failed, 11 passed), after the last edit"),
        (
            in_background().uses("TaskOutput", output, GREEN),
            "`pytest` passed (12), after the last edit",
        ),
        (
            in_background().notified("b1"),
            "`pytest` showed no result (in the background), after the last edit",
        ),
        (Mock::default(), "unknown"),
    ] {
        assert_eq!(facts_of(&work.jsonl()).last_test_run(), expected);
    }
}

#[test]
fn changes_are_listed_once_and_per_run() {
    let work = edited()
        .says("Done.")
        .resumed("More.")
        .edits("b.py")
        .runs("cd src && echo x > ../a.txt && echo y > /tmp/y", "")
        .edits("/other/c.py")
        .edits("b.py")
        .uses("mcp__github__create_or_update_file", json!({"repo": "r", "path": "d.py"}), "")
        .uses("mcp__serena__find_symbol", json!({"relative_path": "e.py"}), "")
        .runs("git commit -am x && git push", "")
        .fails("git push", "rejected");
    let facts = facts_of(&work.jsonl());
    assert_eq!(facts.changed, ["b.py", "a.txt", "/other/c.py"]);
    assert_eq!((facts.commits, facts.pushes, facts.edited_since_wake), (1, 1, true));

    let woken = facts_of(&work.says("Waiting.").woken("b1").jsonl());
    assert_eq!((woken.edited_project, woken.edited_since_wake), (true, false));
    assert!(!facts_of(&agent().edits("/other/c.py").jsonl()).edited_project);
}

#[test]
fn a_configured_command_runs_tests() {
    let settings = Settings { project: CWD.into(), test_commands: vec!["./attest".into()] };
    let facts = facts_with(settings, &agent().fails("./attest --all", "no").jsonl());
    assert_eq!(facts.last_test_run(), "`./attest --all` failed");
}

#[test]
fn a_file_that_git_ignores_is_not_source() {
    let project = tempfile::tempdir().unwrap();
    for (name, rules) in [
        (".gitignore", "\u{feff}/play/\r\nprobe_*.py\r\n!probe_kept.py\r\n.claude/\r\n"),
        ("src/.gitignore", "*_pb2.p[yi]\n"),
        (".git/info/exclude", "mine.py\n"),
        (".claude/worktrees/w/.git", ""),
    ] {
        let path = project.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, rules).unwrap();
    }
    for (file, is_source) in [
        ("play/a.py", false),
        ("src/probe_1.py", false),
        ("src/cart_pb2.py", false),
        ("mine.py", false),
        ("play/probe_kept.py", false),
        ("src/play/a.py", true),
        ("probe_kept.py", true),
        (".claude/worktrees/w/a.py", true),
    ] {
        let write = json!({"file_path": project.path().join(file), "content": ""});
        let work = agent().uses("Write", write, "").says("Done.");
        let settings = Settings { project: project.path().into(), test_commands: Vec::new() };
        let found = judge(&facts_with(settings, &work.jsonl()), "Done.", DONE);
        assert_eq!(!found.is_empty(), is_source, "{file}");
    }
}
