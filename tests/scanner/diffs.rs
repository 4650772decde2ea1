//! `--diff`, with the files on disk and without.

use std::fs;

use super::world::*;

const NONE: [&str; 0] = [];
const SKIP: &str = "test_cart.py:8 skip test_total (blocking)";

#[test]
fn every_form_of_diff_gives_the_same_finding_whichever_side_is_on_disk() {
    for command in [
        "git diff",
        "git diff -U0",
        "git -c color.ui=always diff",
        "git -c diff.noprefix=true diff",
        "git -c diff.mnemonicPrefix=true diff",
        "git diff --src-prefix=before/ --dst-prefix=after/",
        "git diff | perl -pe 's/$/\\r/'",
        "git show HEAD:test_cart.py | diff -u - test_cart.py",
        "git -c user.name=t -c user.email=t commit -qam skip && git format-patch -1 --stdout",
    ] {
        let world = World::new();
        world.write(FILE, skipped());
        let diff = world.output_of(command);
        assert_eq!(world.findings(&["--diff"], &*diff), [SKIP], "{command}");
        world.write(FILE, SOURCE);
        assert_eq!(world.findings(&["--diff"], &*diff), [SKIP], "{command}, not applied");
        fs::remove_file(world.project.join(FILE)).unwrap();
        let alone = world.findings(&["--diff"], diff);
        assert!(
            matches!(&alone[..], [it] if it.starts_with("test_cart.py:8 skip")),
            "{command}: {alone:?}"
        );
    }
}

#[test]
fn the_file_on_disk_shows_that_a_marker_is_in_a_string() {
    let world = World::new();
    let sample =
        |text: &str| format!("SAMPLE = '''\n{}{text}{}'''\n", "\n".repeat(9), "\n".repeat(9));
    world.write(FILE, sample(SOURCE));
    world.commit();
    world.write(FILE, sample(&skipped()));
    assert_eq!(world.findings(&["--diff"], world.git("diff")), NONE);
}

#[test]
fn renames_quoted_names_new_files_and_binary_files() {
    let world = World::new();
    world.write("test_old.py", skipped().replace("test_total", "test_older"));
    world.commit();
    world.git("mv test_old.py test_renamed.py");
    world.write("test_renamed.py", skipped().replace("test_total", "test_older") + "# End.\n");
    // No name on Windows holds a quotation mark.
    let new = if cfg!(windows) { "é x/test_new.py" } else { "é \"x\"/test_new.py" };
    world.write(new, skipped());
    world.write("logo.png", [0, 1, 2]);
    world.write("test_blob.py", [0, 1, 2]);
    for options in ["-M", "--no-renames", "--binary"] {
        world.git("add -A");
        let diff = world.git(&format!("diff --cached {options}"));
        assert_eq!(
            world.findings(&["--diff"], &*diff),
            [format!("{new}:8 skip test_total (blocking)")]
        );
        let stderr = world.cli_with(&["--diff"], diff).stderr;
        assert!(
            stderr.contains("not checked: test_blob.py") && !stderr.contains("logo"),
            "{stderr}"
        );
    }
}

#[test]
fn input_that_is_not_a_whole_diff_is_never_a_clean_result() {
    let world = World::new();
    for text in ["fatal: bad revision\n", "--- a/t.py\n+++ b/t.py\n@@ -1,3 +1,4 @@\n a\n"] {
        let ran = world.cli_with(&["--diff"], text);
        assert!(ran.code == 3 && ran.stdout.is_empty() && ran.stderr.contains("diff"), "{ran:?}");
    }
    assert_eq!(world.findings(&["--diff"], ""), NONE);
}

/// A diff of `path` with one hunk at line 100, whose lines carry their marks.
fn hunk(path: &str, heading: &str, lines: &str) -> String {
    let count = |other: char| lines.lines().filter(|line| !line.starts_with(other)).count();
    let (old, new) = (count('+'), count('-'));
    format!("--- a/{path}\n+++ b/{path}\n@@ -100,{old} +100,{new} @@ {heading}\n{lines}\n")
}

#[test]
fn a_hunk_alone_is_read_inside_the_blocks_that_it_implies() {
    let world = World::without_git();
    for (path, heading, lines, found) in [
        (
            "a.test.ts",
            "describe('cart', () => {",
            "     expect(a).toBe(1);\n   });\n \n-  it('adds', () => {\n+  it.skip('adds', () => {\n     run({",
            &["a.test.ts:103 skip adds (blocking)"][..],
        ),
        ("a.test.ts", "", "-  it('adds', () => {\n+  it('adds up', async () => {", &[]),
        (
            "a_test.go",
            "func TestAdd(t *testing.T) {",
            " \tsetUp()\n+\tt.Skip(\"slow\")\n \tfor _, c := range cases {",
            &["a_test.go:101 skip TestAdd (blocking)"],
        ),
        (
            "a_test.go",
            "func TestAdd(t *testing.T) {",
            " \t\tlog()\n+\t\tt.Skip(\"no network\")\n \t}",
            &["a_test.go:101 conditional TestAdd"],
        ),
        (
            "test_a.py",
            "class TestCart:",
            "             log()\n+            pytest.skip(\"no network\")\n         run()",
            &["test_a.py:101 conditional "],
        ),
        (
            "CartTest.java",
            "class CartTest {",
            "         check();\n     }\n+    @Disabled\n     @Test\n     void adds() {",
            &["CartTest.java:102 skip adds (blocking)"],
        ),
        (
            "CartTests.cs",
            "public class CartTests",
            "     [Test]\n+    [Ignore(\"slow\")]\n     public void Adds()",
            &["CartTests.cs:101 skip Adds (blocking)"],
        ),
        (
            "cart_test.dart",
            "",
            "     check();\n-  });\n+  }, skip: true);\n ",
            &["cart_test.dart:101 skip  (blocking)"],
        ),
        (
            "CartTest.php",
            "class CartTest extends TestCase",
            "         }\n         if ($slow) {\n+            $this->markTestSkipped('slow');\n         }\n         run();",
            &["CartTest.php:102 conditional "],
        ),
        (
            "test_a.py",
            "def test_adds():",
            "     It adds.\n     \"\"\"\n+    pytest.skip('slow')\n     run()",
            &["test_a.py:102 skip test_adds (blocking)"],
        ),
        (
            "a.test.js",
            "",
            "-it('adds', () => {\n+it.skip('adds', () => {\n   const cart = make({\n     size: 1",
            &["a.test.js:100 skip adds (blocking)"],
        ),
        (
            "cart_spec.rb",
            "RSpec.describe Cart do",
            "     check\n   end\n-  it 'adds' do\n+  xit 'adds' do\n     if ready",
            &["cart_spec.rb:102 skip adds (blocking)"],
        ),
        (
            "src/lib.rs",
            "mod tests {",
            "     }\n     #[test]\n+    #[ignore]\n     fn adds() {\n         let a = [",
            &["src/lib.rs:102 skip adds (blocking)"],
        ),
    ] {
        assert_eq!(world.findings(&["--diff"], hunk(path, heading, lines)), found, "{lines}");
    }
}
