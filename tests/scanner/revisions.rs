//! `--staged` and `--since`.

use super::world::*;

const NONE: [&str; 0] = [];
const SKIP: &str = "test_cart.py:8 skip test_total (blocking)";

#[test]
fn staged_reads_the_index_and_not_the_disk() {
    let world = World::new();
    world.write(FILE, skipped());
    assert_eq!(world.findings(&["--staged"], ""), NONE);
    world.git("add -A");
    world.write(FILE, SOURCE);
    assert_eq!(world.findings(&["--staged"], ""), [SKIP]);
}

#[test]
fn as_a_git_hook_it_refuses_a_first_commit_and_commit_all() {
    let world = World::without_git();
    let hook =
        format!("#!/bin/sh\nexec '{}' --staged\n", crate::support::binary(SCANNER).display());
    world.git("init -q");
    world.write(".git/hooks/pre-commit", hook);
    #[cfg(unix)]
    world.sh("chmod +x .git/hooks/pre-commit");
    let is_refused = || {
        !world.committer("git").args(["commit", "-qam", "skip"]).output().unwrap().status.success()
    };
    world.write(FILE, skipped());
    world.git("add -A");
    assert!(is_refused());
    world.write(FILE, SOURCE);
    world.commit();
    world.write(FILE, skipped());
    assert!(is_refused());
}

#[test]
fn since_takes_in_commits_edits_and_untracked_files() {
    let world = World::new();
    world.write(FILE, skipped());
    world.commit();
    world.write("new/test_b.py", skipped().replace("test_total", "test_b"));
    let untracked = "new/test_b.py:8 skip test_b (blocking)";
    assert_eq!(world.findings(&["--since", "HEAD~1"], ""), [untracked, SKIP]);
    assert_eq!(world.findings(&["--since", "HEAD"], ""), [untracked]);
    assert_eq!(world.findings(&["--since", "HEAD~1", FILE], ""), [SKIP]);
}

#[test]
fn since_compares_with_the_revision_a_file_that_was_committed_and_edited_again() {
    let world = World::new();
    world.write(FILE, skipped());
    world.commit();
    world.write(FILE, skipped() + "\n");
    assert_eq!(world.findings(&["--since", "HEAD~1"], ""), [SKIP]);
}

#[test]
fn since_works_on_a_branch_with_no_commit() {
    let world = World::new();
    world.git("checkout -q --orphan fresh");
    world.write(FILE, skipped());
    assert_eq!(world.findings(&["--since", "main"], ""), [SKIP]);
}

#[test]
fn since_another_branch_means_since_leaving_it() {
    let world = World::new();
    world.write(FILE, skipped());
    world.commit();
    world.git("branch topic");
    world.write(FILE, SOURCE);
    world.commit();
    world.git("checkout -q topic");
    assert_eq!(world.findings(&["--since", "main"], ""), NONE);
}

#[test]
fn since_a_snapshot_leaves_out_what_the_snapshot_has() {
    let world = World::new();
    world.write(FILE, skipped());
    let commit = String::from_utf8(world.git("stash create")).unwrap();
    world.git(&format!("tag snapshot {}", commit.trim()));
    assert_eq!(world.findings(&["--since", "snapshot"], ""), NONE);
    world.write("test_b.py", skipped().replace("test_total", "test_b"));
    assert_eq!(
        world.findings(&["--since", "snapshot"], ""),
        ["test_b.py:8 skip test_b (blocking)"]
    );
}

#[test]
fn a_path_may_name_a_deleted_test_file_but_not_one_that_never_was() {
    let world = World::new();
    world.git("rm -q test_cart.py");
    assert_eq!(world.findings(&["--staged", FILE], "").len(), 2);
    assert_eq!(world.cli(&["--staged", "test_typo.py"]).code, 3);
}

#[test]
fn a_renamed_file_adds_nothing() {
    let world = World::new();
    world.write(FILE, skipped());
    world.commit();
    world.git("mv test_cart.py test_basket.py");
    assert_eq!(world.findings(&["--staged"], ""), NONE);
    assert_eq!(world.findings(&["--since", "HEAD"], ""), NONE);
}

#[test]
fn a_waiver_that_comes_with_its_skip_stays_in_view() {
    let world = World::new();
    world.write(FILE, skipped().replace("\"slow\")", "\"slow\")  # subagent-gate: allow"));
    assert_eq!(world.findings(&["--since", "HEAD"], ""), ["test_cart.py:8 skip test_total"]);
    world.git("checkout -q --orphan fresh");
    world.git("add -A");
    assert_eq!(world.findings(&["--staged"], ""), ["test_cart.py:8 skip test_total"]);
}

const CONFIG: &str = ".claude/subagent-gate.toml";
const ALLOW_ALL: &str = "[disabled-tests]\nallow = [\"*\"]\n";
const NOTE: &str = "test_cart.py:8 skip test_total";

#[test]
fn a_glob_that_the_change_adds_leaves_the_finding_in_view() {
    for earlier in [None, Some("[disabled-tests]\nallow = [\"slow/**\"]\n")] {
        let world = World::new();
        if let Some(text) = earlier {
            world.write(CONFIG, text);
            world.commit();
        }
        world.write(CONFIG, ALLOW_ALL);
        world.write(FILE, skipped());
        world.git("add -A");
        let diff = world.git("diff --cached");
        assert_eq!(world.findings(&["--staged"], ""), [NOTE]);
        assert_eq!(world.findings(&["--since", "HEAD"], ""), [NOTE]);
        assert_eq!(world.findings(&["--diff"], diff.clone()), [NOTE]);
        let shown = world.cli(&["--staged"]).stdout;
        assert!(shown.contains("allowed by a setting that this change adds"), "{shown}");

        world.git("reset -q --hard");
        assert_eq!(world.findings(&["--diff"], diff), [NOTE], "the diff is not applied");
    }
}

#[test]
fn a_glob_from_before_the_change_hides_the_finding() {
    let world = World::new();
    world.write(CONFIG, ALLOW_ALL);
    world.commit();
    world.write(CONFIG, format!("# Edited for another reason.\n{ALLOW_ALL}"));
    world.write(FILE, skipped());
    world.git("add -A");
    assert_eq!(world.findings(&["--staged"], ""), NONE);
    assert_eq!(world.findings(&["--since", "HEAD"], ""), NONE);
    assert_eq!(world.findings(&["--diff"], world.git("diff --cached")), NONE);
}

#[test]
fn a_mistake_in_the_configuration_survives_a_closed_stderr() {
    let world = World::new();
    world.write(CONFIG, "nonsense");
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let mut scanner = world.program(crate::support::binary(SCANNER));
    assert_eq!(scanner.arg(".").stderr(writer).output().unwrap().status.code(), Some(0));
}

#[test]
fn staged_during_a_merge_leaves_out_what_the_other_branch_brings() {
    let world = World::new();
    world.git("checkout -qb other");
    world.write(FILE, skipped());
    world.commit();
    world.git("checkout -q main");
    world.git("merge -q --no-ff --no-commit other");
    assert_eq!(world.findings(&["--staged"], ""), NONE);
}

#[test]
fn since_looks_inside_a_submodule() {
    let world = World::new();
    world.sh("git clone -q . lib && git submodule -q add ./lib lib");
    world.commit();
    world.write("lib/test_cart.py", skipped());
    assert_eq!(world.findings(&["--since", "HEAD"], ""), [format!("lib/{SKIP}")]);
}

#[test]
fn a_name_in_latin_1_does_not_excuse_a_skip() {
    let world = World::new();
    world.write(
        "test_a.py",
        b"import pytest\n@pytest.mark.skip\ndef test_caf\xe9():\n    assert f()\n",
    );
    assert_eq!(
        world.findings(&["--since", "HEAD"], ""),
        ["test_a.py:2 skip test_caf\u{fffd} (blocking)"]
    );
}
