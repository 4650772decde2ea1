use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::{Error, parse};

#[test]
fn names_lose_their_prefixes_quotes_and_times() {
    for (header, old, new) in [
        ("diff --git a/t.py b/t.py\n--- a/t.py\n+++ b/t.py", Some("t.py"), Some("t.py")),
        ("diff --git i/t.py w/t.py\n--- i/t.py\n+++ w/t.py", Some("t.py"), Some("t.py")),
        ("diff --git a/t.py a/t.py\n--- a/t.py\n+++ a/t.py", Some("a/t.py"), Some("a/t.py")),
        ("diff --git b/t.py b/t.py\n--- /dev/null\n+++ b/t.py", None, Some("b/t.py")),
        ("diff --git a/x y.py b/x y.py\n--- /dev/null\n+++ b/x y.py\t", None, Some("x y.py")),
        ("diff --git a/x y.py b/x y.py\ndeleted file mode 100644", Some("x y.py"), None),
        ("diff --git a/o b/n n\nrename from o\nrename to n n", Some("o"), Some("n n")),
        ("diff --git a/o b/n\ncopy from o\ncopy to n", None, Some("n")),
        ("--- \"a/\\303\\251\\t\\\"\"\n+++ \"b/\\303\\251\\t\\\"\"", Some("é\t\""), Some("é\t\"")),
        ("--- t.orig\t2026-01-01 10:00\n+++ t.py\t2026-01-01 10:01", Some("t.orig"), Some("t.py")),
        ("\u{feff}--- /dev/null\r\n+++ b/t.py\r\n", None, Some("t.py")),
        ("--- a/t.py  \n+++ b/t.py  ", Some("t.py"), Some("t.py")),
        ("Only in new/tests: t.py", Some("new/tests/t.py"), Some("new/tests/t.py")),
    ] {
        let files = parse(header).unwrap();
        assert_eq!(files.len(), 1, "{header}");
        assert_eq!((files[0].old.as_deref(), files[0].new.as_deref()), (old, new), "{header}");
    }
}

#[test]
fn lines_that_look_like_headers_stay_in_their_hunk() {
    let text = "Subject: x\n---\n--- a/t\n+++ b/t\n@@ -4,2 +4,2 @@ def f():\n\n--- a\n\\ No newline\n+++ b\n-- \n2.0\n";
    let files = parse(text).unwrap();
    let [hunk] = &files[0].hunks[..] else { panic!("{files:?}") };
    assert_eq!((hunk.heading, hunk.new.offset), ("def f():", 3));
    assert_eq!((&hunk.old.lines[..], &hunk.new.lines[..]), (&["", "-- a"][..], &["", "++ b"][..]));
}

#[test]
fn a_merge_adds_only_what_no_parent_has() {
    let text =
        "diff --cc t\n--- a/t\n+++ b/t\n@@@ -1,2 -1,2 +1,4 @@@\n  both\n +ours\n+ theirs\n++own\n";
    let hunk = &parse(text).unwrap()[0].hunks[0];
    assert_eq!(hunk.old.lines, ["both", "ours", "theirs"]);
    assert_eq!(hunk.new.lines, ["both", "ours", "theirs", "own"]);
}

#[test]
fn what_is_not_a_whole_diff_is_refused() {
    for (text, error) in [
        ("hello\n", Error::NotADiff),
        ("diff --git a/t b/t\r--- a/t\r+++ b/t\r", Error::NotADiff),
        ("1c1\n< a\n---\n> b\n", Error::NotADiff),
        ("@@ -1 +1 @@\n-a\n+b\n", Error::BrokenHunk(1)),
        ("--- a\n+++ b\n@@ -1,2 +1,2 @@\n-a\n+b\n", Error::BrokenHunk(3)),
        ("--- a\n+++ b\n@@ -1 +1 @@\n-a\n+b\n+c\n", Error::BrokenHunk(3)),
        ("--- a\n+++ b\n@@ -1 +99999999999999 @@\n-a\n+b\n", Error::BrokenHunk(3)),
    ] {
        assert_eq!(parse(text), Err(error), "{text}");
    }
    assert_eq!(parse("\n"), Ok(Vec::new()));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn hunks_hold_only_lines_of_the_input(pieces in prop::collection::vec(prop::sample::select(vec![
        "diff --git ", "--- ", "+++ ", "@@ -1 +1 @@", "@@@ -1 -1 +1 @@@", "@@ -0,0 +1 @@", "\n", "\n",
        "\n+", "\n-", "\n ", "é", "\"", "\\", "a/", " ", "rename to ", "\r",
    ]), 0..40)) {
        let text = pieces.concat();
        for hunk in parse(&text).iter().flatten().flat_map(|file| &file.hunks) {
            prop_assert!(hunk.old.lines.iter().chain(&hunk.new.lines).all(|line| text.contains(line)));
        }
    }
}
