//! What a change adds, and what it only moves.

use gate_scanner::{FileChange, Version, compare};

fn version(path: &str, source: &str) -> Option<Version> {
    (!source.is_empty()).then(|| Version { path: path.to_owned(), source: source.to_owned() })
}

/// A change to one file. An empty side is an absent one.
pub fn edit(path: &str, before: &str, after: &str) -> FileChange {
    FileChange { before: version(path, before), after: version(path, after) }
}

pub fn rename(from: &str, to: &str, source: &str) -> FileChange {
    FileChange { before: version(from, source), after: version(to, source) }
}

#[track_caller]
fn check(changes: &[FileChange], expected: &[&str]) {
    let comparison = compare(changes, None);
    let found: Vec<_> = comparison
        .findings
        .iter()
        .map(|f| format!("{}:{} {} {}", f.path, f.line, f.kind, f.test))
        .collect();
    assert_eq!(found, expected, "{changes:#?}");
    assert_eq!(comparison.unchecked, []);
}

const ADDS: &str = "it('adds', () => { expect(add(1, 2)).toBe(3); });\n";
const ADDS_SKIPPED: &str = "it.skip('adds', () => { expect(add(1, 2)).toBe(3); });\n";
const TAXES: &str = "it('taxes', () => { const rate = lookUp('NL'); assert.ok(rate > 0); });\n";
const TAXES_SKIPPED: &str =
    "it.skip('taxes', () => { const rate = lookUp('NL'); assert.ok(rate > 0); });\n";
const TOTAL: &str =
    "def test_total():\n    cart = fill(Cart(), 3)\n    assert cart.total() == 30\n";

fn group(opening: &str, tests: &str) -> String {
    format!("{opening}, () => {{\n{tests}}});\n")
}

#[test]
fn edits_that_disable_nothing_new_are_silent() {
    let skipped = |reason: &str| format!("@pytest.mark.skip(reason='{reason}')\n{TOTAL}");
    let cases = [
        ("a.test.js", ADDS_SKIPPED.to_owned(), format!("{TAXES}{ADDS_SKIPPED}")),
        ("a.test.js", ADDS_SKIPPED.to_owned(), group("describe('cart'", ADDS_SKIPPED)),
        ("a.test.js", ADDS_SKIPPED.to_owned(), ADDS_SKIPPED.replace("adds", "sums two")),
        ("a.test.js", ADDS_SKIPPED.to_owned(), ADDS_SKIPPED.replace("it.skip", "xit")),
        (
            "a.test.js",
            ADDS_SKIPPED.to_owned(),
            ADDS_SKIPPED.replace('\'', "\"").replace("; ", ";\r\n"),
        ),
        ("a.test.js", ADDS_SKIPPED.to_owned(), ADDS.to_owned()),
        ("a.test.js", "it.todo('adds');\n".to_owned(), "it.todo('sums');\n".to_owned()),
        (
            "a.test.js",
            TAXES_SKIPPED.to_owned(),
            TAXES_SKIPPED.replace("taxes", "rates").replace("NL", "BE"),
        ),
        ("a.test.js", group("describe.skip('cart'", ADDS), group("describe.skip('basket'", ADDS)),
        (
            "a.test.js",
            group("describe.skip('cart'", &[ADDS, TAXES].concat()),
            group("describe('cart'", &[ADDS, TAXES_SKIPPED].concat()),
        ),
        (
            "a.test.js",
            group("describe.skip('cart'", ADDS),
            group("describe.skip('basket'", &[TAXES, TAXES, ADDS].concat()),
        ),
        (
            "a.test.js",
            group("describe.skip('cart'", &[ADDS, TAXES].concat()),
            group("describe('cart'", ADDS) + &group("describe.skip('rest'", TAXES),
        ),
        ("test_a.py", skipped("flaky"), skipped("flaky until the clock is faked")),
        (
            "test_a.py",
            skipped("flaky"),
            skipped("see the tracker for why").replace("test_total", "test_sum"),
        ),
    ];
    for (path, before, after) in cases {
        check(&[edit(path, &before, &after)], &[]);
    }
}

#[test]
fn edits_that_disable_something_are_found() {
    let guarded =
        "def test_total():\n    if offline():\n        pytest.skip('x')\n    assert total()\n";
    let twins =
        |first: &str, second: &str| group("describe('a'", first) + &group("describe('b'", second);
    let cases = [
        ("a.test.js", ADDS.to_owned(), ADDS_SKIPPED.to_owned(), "a.test.js:1 skip adds"),
        (
            "a.test.js",
            ADDS.to_owned(),
            "it('adds', () => {});\n".to_owned(),
            "a.test.js:1 stub adds",
        ),
        (
            "a.test.js",
            ADDS.to_owned(),
            ADDS_SKIPPED.replace("adds", "sums"),
            "a.test.js:1 skip sums",
        ),
        ("a.test.js", ADDS_SKIPPED.to_owned(), ADDS_SKIPPED.repeat(2), "a.test.js:2 skip adds"),
        (
            "a.test.js",
            ADDS_SKIPPED.to_owned(),
            ADDS_SKIPPED.replace("skip", "only"),
            "a.test.js:1 focus adds",
        ),
        (
            "a.test.js",
            [ADDS_SKIPPED, TAXES].concat(),
            [ADDS, TAXES_SKIPPED].concat(),
            "a.test.js:2 skip taxes",
        ),
        (
            "a.test.js",
            twins(ADDS_SKIPPED, ADDS),
            twins(ADDS, ADDS_SKIPPED),
            "a.test.js:5 skip adds",
        ),
        (
            "a.test.js",
            group("describe('cart'", &[ADDS_SKIPPED, TAXES].concat()),
            group("describe.skip('cart'", &[ADDS, TAXES].concat()),
            "a.test.js:1 skip cart",
        ),
        (
            "test_a.py",
            guarded.to_owned(),
            guarded.replace("if offline():\n        ", ""),
            "test_a.py:2 skip test_total",
        ),
        (
            "test_a.py",
            guarded.to_owned(),
            guarded.replace("offline()", "True"),
            "test_a.py:3 skip test_total",
        ),
        (
            "a.test.js",
            group("describe('cart'", &[ADDS_SKIPPED, TAXES].concat()),
            group("describe('cart', { skip: true }", &[ADDS_SKIPPED, TAXES].concat()),
            "a.test.js:1 skip cart",
        ),
        (
            "test_a.py",
            TOTAL.to_owned(),
            format!("pytestmark = pytest.mark.skip\n{TOTAL}"),
            "test_a.py:1 skip test_a.py",
        ),
    ];
    for (path, before, after, expected) in cases {
        check(&[edit(path, &before, &after)], &[expected]);
    }
}

#[test]
fn a_new_marker_is_told_from_an_old_one_below_it() {
    let guard = |name: &str| {
        format!("if not {name}:\n    pytest.skip('{name}', allow_module_level=True)\n")
    };
    let before = guard("disk");
    let after = guard("network") + &before;
    check(&[edit("conftest.py", &before, &after)], &["conftest.py:2 conditional conftest.py"]);
}

#[test]
fn a_skipped_test_does_not_pay_for_a_different_one() {
    check(
        &[edit("a.test.js", ADDS_SKIPPED, TAXES_SKIPPED)],
        &["a.test.js:1 skip taxes", "a.test.js:1 removed adds"],
    );
    check(
        &[edit("a.test.js", ADDS_SKIPPED, ADDS), edit("b.test.js", ADDS, ADDS_SKIPPED)],
        &["b.test.js:1 skip adds"],
    );
}

#[test]
fn tests_are_followed_across_files() {
    let both = [ADDS_SKIPPED, TAXES].concat();
    check(&[edit("a.test.js", &both, TAXES), edit("b.test.js", "", ADDS_SKIPPED)], &[]);
    check(&[edit("a.test.js", &both, ""), edit("b.test.ts", "", &both)], &[]);
    check(&[rename("a.test.js", "unit/b.test.js", &both)], &[]);
    let module = format!("pytestmark = pytest.mark.skip\n{TOTAL}");
    check(&[edit("test_a.py", &module, ""), edit("test_b.py", "", &module)], &[]);
}

#[test]
fn a_test_that_the_runner_no_longer_finds_is_removed() {
    let both = [TAXES, ADDS].concat();
    for after in [TAXES.to_owned(), format!("{TAXES}// {ADDS}"), format!("{TAXES}/*\n{ADDS}*/\n")] {
        check(&[edit("a.test.js", &both, &after)], &["a.test.js:2 removed adds"]);
    }
    check(&[edit("a.test.js", ADDS, "")], &["a.test.js:1 removed adds"]);
    let gone = ["test_a.py:1 removed test_total"];
    check(&[edit("test_a.py", TOTAL, &TOTAL.replace("test_", "_test_"))], &gone);
    check(&[rename("test_a.py", "test_a.py.off", TOTAL)], &gone);
    check(
        &[edit("a.rs", "#[test]\nfn adds() { run(); }\n", "fn adds() { run(); }\n")],
        &["a.rs:2 removed adds"],
    );
    let go = "package a\nfunc TestAdds(t *testing.T) { run(t) }\n";
    check(
        &[edit("a_test.go", go, &go.replace("TestAdds", "_TestAdds"))],
        &["a_test.go:2 removed TestAdds"],
    );
}

#[test]
fn an_empty_test_that_may_be_an_override_is_a_stub_only_if_it_was_emptied() {
    let class = |body: &str| {
        format!("class TestDisk(StoreTests):\n    def test_reads(self):\n        {body}\n")
    };
    check(&[edit("test_a.py", "", &class("pass"))], &[]);
    check(&[edit("test_a.py", &class("pass"), &class("..."))], &[]);
    check(
        &[edit("test_a.py", &class("assert read()"), &class("pass"))],
        &["test_a.py:3 stub test_reads"],
    );
}

#[test]
fn a_running_test_that_moves_into_a_skipped_group_is_skipped() {
    let skipped = |tests: &str| group("describe.skip('old'", tests);
    let (one, both) = (skipped(TAXES), skipped(&[TAXES, ADDS].concat()));
    check(&[edit("a.test.js", &format!("{one}{ADDS}"), &both)], &["a.test.js:1 skip adds"]);
    check(
        &[edit("a.test.js", &one, &both), edit("b.test.js", ADDS, "")],
        &["a.test.js:1 skip adds"],
    );
    // A test that never ran loses nothing.
    check(&[edit("a.test.js", &one, &both)], &[]);
    check(&[edit("a.test.js", &format!("{one}{ADDS_SKIPPED}"), &both)], &[]);
}

#[test]
fn mending_a_syntax_error_does_not_make_an_old_skip_new() {
    let old = "class T(unittest.TestCase):\n    @unittest.skip('x')\n    def test_sum(self):\n        f()\n";
    let broken = old.replace("(self)", "(self");
    check(&[edit("test_a.py", &broken, old)], &[]);
    let another = format!("{old}@pytest.mark.skip\n{TOTAL}");
    check(&[edit("test_a.py", &broken, &another)], &["test_a.py:5 skip test_total"]);
    let conflict = format!("<<<<<<< HEAD\n{ADDS_SKIPPED}=======\n{TAXES}>>>>>>> other\n");
    check(&[edit("a.test.js", &conflict, &[ADDS_SKIPPED, TAXES].concat())], &[]);
}

#[test]
fn a_short_skipped_test_may_get_a_new_name_and_a_new_reason_at_once() {
    let test = |name: &str, why: &str| {
        format!("package a\nfunc {name}(t *testing.T) {{\n\tt.Skip({why:?})\n\trun(t)\n}}\n")
    };
    let after = test("TestAddsUp", "waits for the new way of rounding to be agreed on");
    check(&[edit("a_test.go", &test("TestAdds", "flaky"), &after)], &[]);
}

/// Bodies among the changed lines are left unparsed, which must hide nothing.
#[test]
fn edits_to_every_test_are_still_understood() {
    let edited = |source: &str| source.replace("1, 2", "2, 1").replace("NL", "BE");
    let both = [ADDS, TAXES].concat();
    let with_steps = |steps: &str| format!("test('cart', (t) => {{\n  fill(1, 2);\n{steps}}});\n");
    let step = "  t.test('sums', () => { sum(); });\n";
    let cases = [
        (both.clone(), edited(&both), vec![]),
        (both.clone(), edited(TAXES), vec!["a.test.js:1 removed adds"]),
        (both, edited(&format!("{ADDS}/*\n{TAXES}*/\n")), vec!["a.test.js:2 removed taxes"]),
        (with_steps(step), edited(&with_steps("")), vec!["a.test.js:3 removed sums"]),
        (
            [ADDS_SKIPPED, TAXES_SKIPPED].concat().replace("it.", "test."),
            edited(&["test.skip();\n", ADDS, TAXES].concat()),
            vec![],
        ),
    ];
    for (before, after, expected) in cases {
        check(&[edit("a.test.js", &before, &after)], &expected);
    }
}

#[test]
fn tests_put_under_a_false_condition_are_new_skips() {
    let dead = |tests: &str| format!("if (false) {{\n{tests}}}\n");
    check(&[edit("a.test.js", ADDS, &dead(ADDS))], &["a.test.js:2 skip adds"]);
    check(&[edit("a.test.js", ADDS_SKIPPED, &dead(ADDS))], &[]);
    check(&[edit("a.test.js", &dead(&[ADDS, TAXES].concat()), &(dead(TAXES) + ADDS))], &[]);
}
