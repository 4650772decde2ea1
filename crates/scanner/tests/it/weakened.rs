//! Assertions that check less than before, and the edits that only look as if they did.

use gate_scanner::{FileChange, Finding, Kind, compare, may_disable};

use crate::compare::{edit, rename};

/// A file of one test, with `BODY` where its last statements go.
type Template = (&'static str, &'static str);

const JS: Template = ("a.test.ts", "it('adds', async () => {\n  const r = run();\n  BODY\n});\n");
const PYTHON: Template = ("test_a.py", "def test_adds():\n    r = run()\n    BODY\n");
const GO: Template =
    ("a_test.go", "package a\n\nfunc TestAdds(t *testing.T) {\n\tr := run()\n\tBODY\n}\n");
const RUST: Template = ("tests/a.rs", "#[test]\nfn adds() {\n    let r = run();\n    BODY\n}\n");
const JAVA: Template = (
    "ATest.java",
    "class ATest {\n  @Test\n  void adds() {\n    var r = run();\n    BODY\n  }\n}\n",
);
const CSHARP: Template = (
    "ATests.cs",
    "class ATests\n{\n  [Fact]\n  public void Adds()\n  {\n    var r = Run();\n    BODY\n  }\n}\n",
);
const RUBY: Template =
    ("a_spec.rb", "describe A do\n  it 'adds' do\n    r = run\n    BODY\n  end\nend\n");
const ELIXIR: Template =
    ("a_test.exs", "defmodule ATest do\n  test \"adds\" do\n    r = run()\n    BODY\n  end\nend\n");
const KOTLIN: Template =
    ("ATest.kt", "class ATest {\n  @Test\n  fun adds() {\n    val r = run()\n    BODY\n  }\n}\n");
const PHP: Template = (
    "ATest.php",
    "<?php\nclass ATest extends TestCase {\n  public function testAdds() {\n    $r = run();\n    BODY\n  }\n}\n",
);
const SWIFT: Template = (
    "ATests.swift",
    "class ATests: XCTestCase {\n  func testAdds() {\n    let r = run()\n    BODY\n  }\n}\n",
);
const CPP: Template = ("a_test.cpp", "TEST(A, Adds) {\n  auto r = run();\n  BODY\n}\n");
const DART: Template = (
    "a_test.dart",
    "void main() {\n  test('adds', () {\n    final r = run();\n    BODY\n  });\n}\n",
);
const SHELL: Template = ("a.bats", "@test \"adds\" {\n  run add\n  BODY\n}\n");

fn change((path, template): Template, before: &str, after: &str) -> FileChange {
    let indent = template.lines().find_map(|line| line.strip_suffix("BODY")).unwrap();
    let file = |body: &str| template.replace("BODY", &body.replace('\n', &format!("\n{indent}")));
    edit(path, &file(before), &file(after))
}

fn weakenings(changes: &[FileChange]) -> Vec<Finding> {
    compare(changes, None).findings.into_iter().filter(|it| it.weakens).collect()
}

/// Asserts whether each finding blocks, for each pair of bodies.
#[track_caller]
fn check(cases: &[(Template, &str, &str)], blocking: &[bool]) {
    let is_wrong = |&&(template, before, after): &&(Template, &str, &str)| {
        let found = weakenings(&[change(template, before, after)]);
        found.iter().map(|it| it.blocking).collect::<Vec<_>>() != blocking
    };
    let wrong: Vec<_> = cases.iter().filter(is_wrong).map(|it| (it.0.0, it.1, it.2)).collect();
    assert!(wrong.is_empty(), "expected {blocking:?} of {wrong:#?}");
}

const NOTE: &[bool] = &[false];
const BLOCK: &[bool] = &[true];
const NOTHING: &[bool] = &[];

#[test]
fn a_removed_assertion_is_a_note_and_one_commented_out_blocks_in_every_language() {
    for (template, comment, assertion) in [
        (JS, "//", "expect(r.total).toBe(3);"),
        (PYTHON, "#", "assert r.total == 3"),
        (GO, "//", "if r.total != 3 { t.Errorf(\"got %d\", r.total) }"),
        (RUST, "//", "assert_eq!(r.total, 3);"),
        (JAVA, "//", "assertEquals(3, r.total);"),
        (CSHARP, "//", "r.Total.Should().Be(3);"),
        (RUBY, "#", "expect(r.total).to eq(3)"),
        (ELIXIR, "#", "assert r.total == 3"),
        (KOTLIN, "//", "r.total shouldBe 3"),
        (PHP, "//", "$this->assertSame(3, $r->total);"),
        (SWIFT, "//", "XCTAssertEqual(r.total, 3)"),
        (CPP, "//", "EXPECT_EQ(r.total, 3);"),
        (DART, "//", "expect(r.total, 3);"),
        (SHELL, "#", "[ \"$output\" = 3 ]"),
    ] {
        let commented = format!("{comment} {assertion}");
        check(&[(template, assertion, "")], NOTE);
        check(&[(template, assertion, &commented)], BLOCK);
        let FileChange { before, after } = change(template, assertion, &commented);
        assert!(
            may_disable(template.0, &before.unwrap().source, &after.unwrap().source),
            "{commented}"
        );
    }
}

#[test]
fn an_assertion_that_is_always_true_blocks() {
    check(
        &[
            (PYTHON, "assert r == 3", "assert r == 3 or True"),
            (PYTHON, "self.assertEqual(r, 3)", "assert r == 3 or True"),
            (PYTHON, "assert r == 3", "assert True"),
            (JS, "expect(r.ok).toBe(true);", "expect(r.ok || true).toBe(true);"),
            (JS, "expect(r).toBe(3);", "expect(true).toBe(true);"),
            (JS, "expect(r).toBe(3);", "/* expect(r).toBe(3); */"),
            (RUST, "assert!(r > 3);", "assert!(r > 3 || true);"),
        ],
        BLOCK,
    );
}

#[test]
fn exact_made_vague_is_a_note() {
    check(
        &[
            (JS, "expect(r).toBe(3);", "expect(r).toBeTruthy();"),
            (JS, "expect(r.total).toEqual(3);", "expect(r).toBeDefined();"),
            (JS, "expect(r).toHaveLength(3);", "expect(r.length).toBeGreaterThan(0);"),
            (
                JS,
                "expect(r).toEqual({ a: 1 });",
                "expect(r).toEqual(expect.objectContaining({ a: 1 }));",
            ),
            (JS, "expect(r).toHaveBeenCalledWith(1);", "expect(r).toHaveBeenCalled();"),
            (JS, "expect(r).toThrow('no funds');", "expect(r).toThrow();"),
            (JS, "expect(r.status).toBe(200);", "expect([200, 500]).toContain(r.status);"),
            (JS, "assert.strictEqual(r, 3);", "assert.ok(r);"),
            (JS, "expect(r).toHaveProperty('a', 1);", "expect(r).toHaveProperty('a');"),
            (RUST, "assert!(matches!(r, Err(Fault::Gone)));", "assert!(matches!(r, Err(_)));"),
            (GO, "assert.ErrorIs(t, r, ErrGone)", "assert.Error(t, r)"),
            (JS, "expect(title(r)).toBe('Cart');", "expect(page).toBeDefined();"),
            (PYTHON, "self.assertEqual(r, 3)", "self.assertIsNotNone(r)"),
            (PYTHON, "assert r == 3", "assert r > 0"),
            (PYTHON, "assert r in ['ok']", "assert r in ['ok', 'error']"),
            (PYTHON, "assert r == 'no funds left'", "assert 'funds' in r"),
            (PYTHON, "assert r == 3", "assert r == 3 or r is None"),
            (PYTHON, "r.assert_called_once_with(1)", "r.assert_called()"),
            (
                PYTHON,
                "with pytest.raises(KeyError):\n    r()",
                "with pytest.raises(Exception):\n    r()",
            ),
            (GO, "assert.Equal(t, 3, r)", "assert.NotNil(t, r)"),
            (GO, "if len(r) != 3 { t.Fatal(r) }", "if len(r) == 0 { t.Fatal(r) }"),
            (RUST, "assert_eq!(r.unwrap(), 3);", "assert!(r.is_ok());"),
            (RUST, "assert_eq!(r.len(), 3);", "assert!(!r.is_empty());"),
            (JAVA, "assertEquals(3, r);", "assertNotNull(r);"),
            (JAVA, "assertThat(r).isEqualTo(3);", "assertThat(r).isGreaterThan(0);"),
            (
                JAVA,
                "assertThrows(IOException.class, () -> r.go());",
                "assertThrows(Exception.class, () -> r.go());",
            ),
            (CSHARP, "Assert.Equal(3, r);", "Assert.NotNull(r);"),
            (CSHARP, "Assert.That(r, Is.EqualTo(3));", "Assert.That(r, Is.Not.Null);"),
            (
                CSHARP,
                "Assert.Throws<IOException>(() => r.Go());",
                "Assert.ThrowsAny<Exception>(() => r.Go());",
            ),
            (RUBY, "expect(r).to eq(3)", "expect(r).not_to be_nil"),
            (RUBY, "assert_equal 3, r", "assert r"),
            (ELIXIR, "assert r == 3", "assert is_integer(r)"),
            (ELIXIR, "assert {:ok, 3} = r", "assert {:ok, _} = r"),
        ],
        NOTE,
    );
}

#[test]
fn a_looser_tolerance_or_time_is_a_note_and_a_tighter_one_is_not() {
    let cases = [
        (JS, "expect(r).toBeLessThan(100);", "expect(r).toBeLessThan(2000);"),
        (JS, "expect(r).toBeCloseTo(1.5, 5);", "expect(r).toBeCloseTo(1.5, 1);"),
        (
            PYTHON,
            "assert r == pytest.approx(1.5, rel=1e-6)",
            "assert r == pytest.approx(1.5, rel=1e-2)",
        ),
        (
            PYTHON,
            "self.assertAlmostEqual(r, 1.5, places=5)",
            "self.assertAlmostEqual(r, 1.5, places=1)",
        ),
        (PYTHON, "assert 0.9 < r < 1.1", "assert 0.9 < r < 1.5"),
        (GO, "assert.InDelta(t, 1.5, r, 0.01)", "assert.InDelta(t, 1.5, r, 0.5)"),
        (GO, "if r > 500*time.Millisecond { t.Error(r) }", "if r > 2*time.Second { t.Error(r) }"),
        (RUST, "assert!((r - 1.5).abs() < 1e-9);", "assert!((r - 1.5).abs() < 1e-3);"),
        (JAVA, "assertEquals(1.5, r, 0.001);", "assertEquals(1.5, r, 0.1);"),
        (
            CSHARP,
            "Assert.That(r, Is.EqualTo(1.5).Within(0.01));",
            "Assert.That(r, Is.EqualTo(1.5).Within(0.5));",
        ),
        (RUBY, "expect(r).to be_within(0.1).of(3)", "expect(r).to be_within(1).of(3)"),
        (RUBY, "expect(r).to be < 5", "expect(r).to be < 50"),
        (ELIXIR, "assert_in_delta r, 1.5, 0.01", "assert_in_delta r, 1.5, 0.5"),
        (ELIXIR, "assert r >= 90 and r <= 120", "assert r >= 80 and r <= 150"),
    ];
    check(&cases, NOTE);
    check(&cases.map(|(template, tight, loose)| (template, loose, tight)), NOTHING);
}

#[test]
fn an_assertion_that_now_only_prints_is_a_note() {
    check(
        &[
            (
                GO,
                "if r != 3 {\n\tt.Errorf(\"got %d\", r)\n}",
                "if r != 3 {\n\tt.Logf(\"got %d\", r)\n}",
            ),
            (GO, "if r != 3 { t.Errorf(\"got %d\", r) }", "if r != 3 { t.Logf(\"got %d\", r) }"),
            (JS, "expect(r.total).toBe(3);", "if (r.total !== 3) console.warn(r.total);"),
            (JS, "expect(r.total).toBe(3);", "if (r.total !== 3) {\n  console.warn(r.total);\n}"),
            (PYTHON, "assert r.total == 3", "if r.total != 3:\n    print(r.total)"),
            (PYTHON, "assert r.total == 3", "r.total == 3"),
            (RUST, "assert_eq!(r.total, 3);", "if r.total != 3 {\n    eprintln!(\"{r}\");\n}"),
            (RUST, "assert_eq!(r.total, 3);", "let _ = r.total;"),
        ],
        NOTE,
    );
}

#[test]
fn a_new_guard_is_a_note() {
    check(
        &[
            (JS, "expect(r).toBe(3);", "try {\n  expect(r).toBe(3);\n} catch {}"),
            (JS, "expect(r).toBe(3);", "if (r) {\n  expect(r).toBe(3);\n}"),
            (JS, "expect(r).toBe(3);", "if (process.env.CI) return;\nexpect(r).toBe(3);"),
            (PYTHON, "assert r == 3", "try:\n    assert r == 3\nexcept Exception:\n    pass"),
            (PYTHON, "assert r == 3", "with suppress(AssertionError):\n    assert r == 3"),
            (PYTHON, "assert r == 3", "if not r:\n    return\nassert r == 3"),
            (GO, "assert.Equal(t, 3, r)", "if r == nil {\n\treturn\n}\nassert.Equal(t, 3, r)"),
            (RUST, "assert_eq!(r, 3);", "if ready() {\n    assert_eq!(r, 3);\n}"),
            (JAVA, "assertEquals(3, r);", "try {\n  assertEquals(3, r);\n} catch (Throwable e) {}"),
            (CSHARP, "Assert.Equal(3, r);", "if (r != null)\n{\n  Assert.Equal(3, r);\n}"),
            (KOTLIN, "assertEquals(3, r)", "if (isOffline) return@runTest\nassertEquals(3, r)"),
            (RUBY, "expect(r).to eq(3)", "next if offline?\nexpect(r).to eq(3)"),
            (RUBY, "expect(r).to eq(3)", "expect(r).to eq(3) if r"),
            (RUBY, "assert_equal 3, r", "begin\n  assert_equal 3, r\nrescue Exception\nend"),
            (ELIXIR, "assert r == 3", "if r do\n  assert r == 3\nend"),
            (ELIXIR, "assert r == 3", "try do\n  assert r == 3\nrescue\n  _ -> :ok\nend"),
        ],
        NOTE,
    );
}

#[test]
fn edits_that_lose_nothing_are_silent() {
    check(
        &[
            (JS, "expect(r).toBe(3);", "expect(r).toBe(4);"),
            (JS, "expect(r.a).toBe(1);", "expect(r).toHaveProperty('a', 1);"),
            (RUST, "assert_eq!(r, Ok(3));", "assert!(matches!(r, Ok(3)));"),
            (RUST, "assert_eq!(r, Err(Fault::Gone));", "assert!(matches!(r, Err(Fault::Gone)));"),
            (GO, "assert.Equal(t, ErrGone, r)", "assert.ErrorIs(t, r, ErrGone)"),
            (PYTHON, "assert type(r) == int", "assert isinstance(r, int)"),
            (RUBY, "expect(r.status).to eq(200)", "expect(r).to be_ok"),
            (JS, "expect(r).toBe(3);", "assert.strictEqual(r, 3);"),
            (JS, "expect(r).toBe(true);", "expect(r).toBe(false);"),
            (JS, "expect(r).toBeNull();", "expect(r).toBeDefined();"),
            (JS, "expect(r).toEqual({ a: 1 });", "expect(r).toMatchSnapshot();"),
            (
                JS,
                "expect(r.a).toBe(1);\nexpect(r.b).toBe(2);",
                "expect(r).toEqual({ a: 1, b: 2 });",
            ),
            (JS, "expect(r).toEqual({ a: 1 });", "expect(r).toBeDefined();\nexpect(r.a).toBe(1);"),
            (JS, "expect(r).toBeDefined();\nexpect(r.a).toBe(1);", "expect(r.a).toBe(1);"),
            (JS, "expect(r.a).toBe(1);", "hasOneApple(r);"),
            (JS, "expect(r).toBe(3);", "try {\n  expect(r).toBe(3);\n} finally {\n  close();\n}"),
            (JS, "expect(r).toBe(3);", "try {\n  expect(r).toBe(3);\n} catch (e) {\n  throw e;\n}"),
            (
                JS,
                "expect(r).toBe(3);",
                "if (big) {\n  expect(r).toBe(3);\n} else {\n  expect(r).toBe(1);\n}",
            ),
            (
                JS,
                "expect(r.ok).toBe(true);\nexpect(r.a).toBe(3);",
                "expect(r.ok).toBe(true);\nif (r.ok) expect(r.a).toBe(3);",
            ),
            (
                JS,
                "expect(r).toBe(3);",
                "if (process.platform === 'win32') return;\nexpect(r).toBe(3);",
            ),
            (JS, "expect(r).toBe(3);", "// expect(r).toBe(3);\nexpect(r).toBe(4);"),
            (
                JS,
                "expect(r).toHaveBeenCalledWith('a', 5);",
                "expect(r).toHaveBeenCalledWith('a', 10);",
            ),
            (
                CSHARP,
                "Assert.Throws<IOException>(r.Go);",
                "Assert.Throws<IOException>(() => r.Go());",
            ),
            (GO, "if !seen { t.Fatal(r) }", "pollUntil(t, isSeen)"),
            (PYTHON, "if 'JOIN' in query:\n    raise OSError()", ""),
            (PYTHON, "assert r == 'cart'", "assert r.startswith('cart-')"),
            (PYTHON, "assert r == 3", "assert r == 3, 'wrong total'"),
            (PYTHON, "assert r == 0.3", "assert r == pytest.approx(0.3)"),
            (PYTHON, "assert r == 3", "def each(it):\n    if it:\n        return\nassert r == 3"),
            (
                PYTHON,
                "assert r == 3",
                "if sys.platform == 'win32':\n    pytest.skip('paths')\nassert r == 3",
            ),
            (CPP, "EXPECT_EQ(r, 3);", "#ifdef _WIN32\nGTEST_SKIP();\n#endif\nEXPECT_EQ(r, 3);"),
            (GO, "if err != nil { t.Fatal(err) }\nassert.Equal(t, 3, r)", "assert.Equal(t, 3, r)"),
            (GO, "if r != 3 { t.Fatal(r) }", "require.Equal(t, 3, r)"),
            (RUST, "assert!(r.len() >= 1);", "assert!(r.len() > 0);"),
            (
                CSHARP,
                "Assert.That(r).HasCount().GreaterThanOrEqualTo(1);",
                "Assert.That(r).IsNotEmpty();",
            ),
            (
                PYTHON,
                "assert r.id == 1",
                "if has_id:\n    assert r.id == 1\nassert r.kind == 'file'",
            ),
            (
                PYTHON,
                "if a:\n    assert r\nelse:\n    assert r.b",
                "if a:\n    assert r\nelif b:\n    assert r.b\nelse:\n    assert r",
            ),
            (KOTLIN, "assertFalse(r.exists())", "await.until { !r.exists() }"),
            (RUST, "assert_eq!(r, 3);", "let first = lines.next();\nassert_eq!(r, 3);"),
            (RUST, "assert!(r.map_or(false, |n| n > 1));", "assert!(r.is_some_and(|n| n > 1));"),
            (
                GO,
                "if r == nil || r.Old == 0 { t.Fatal(r) }",
                "if r == nil || r.New == 0 { t.Fatal(r) }",
            ),
            (
                PYTHON,
                "assert r == [(1, 2)]",
                "assert len(r) == 1\na, b = r[0]\nassert a == 1\nassert b == 2",
            ),
            (
                JS,
                "await expect.poll(() => r.length, { timeout: 9 }).toBeGreaterThan(0);",
                "expect(r.length).toBeGreaterThan(0);",
            ),
            (KOTLIN, "assertEquals(3, r)", "if (onWindows) return@runTest\nassertEquals(3, r)"),
        ],
        NOTHING,
    );
}

#[test]
fn a_finding_shows_both_sides() {
    let found = weakenings(&[change(PYTHON, "assert r == 3", "assert r > 0")]);
    let shown = (found[0].kind, found[0].line, found[0].rewrite.as_ref().unwrap().to_string());
    assert_eq!(shown, (Kind::Weakened, 3, "`assert r == 3` became `assert r > 0`".into()));
}

#[test]
fn an_assertion_may_move_or_go_with_its_feature() {
    let cut = || change(PYTHON, "assert r.total == 3\nassert r.coupon == 1", "assert r.total == 3");
    let moved =
        edit("test_b.py", "", "def test_coupon():\n    r = run()\n    assert r.coupon == 1\n");
    let feature = edit("shop.py", "total = 3\ncoupon = 1\n", "total = 3\n");
    assert_eq!(weakenings(&[cut()]).len(), 1);
    assert_eq!(weakenings(&[cut(), moved]), []);
    assert_eq!(weakenings(&[cut(), feature]), []);
}

#[test]
fn a_removed_test_weakens_unless_its_feature_goes_too() {
    let total = "def test_total():\n    assert total([]) == 0\n";
    let both = format!("{total}\ndef test_coupon():\n    assert redeem('A') == 1\n");
    let cut = || edit("test_cart.py", &both, total);
    assert_eq!(weakenings(&[cut()])[0].kind, Kind::Removed);
    assert_eq!(weakenings(&[cut(), edit("shop.py", "def redeem(): ...\n", "")]), []);
    let thinned = ["test_a.py", "test_b.py", "test_c.py"].map(|path| edit(path, &both, total));
    assert_eq!((weakenings(&thinned[..2]).len(), weakenings(&thinned).len()), (2, 0));
    let hidden = edit("test_cart.py", &both, &both.replace("test_coupon", "check_coupon"));
    assert_eq!(weakenings(&[hidden])[0].kind, Kind::Removed);
}

#[test]
fn a_file_that_is_renamed_out_of_the_runners_sight_loses_its_tests() {
    let source = "def test_adds():\n    assert add(1, 2) == 3\n";
    for (to, lost) in [("calc_checks.py", 1), ("calc_test.py", 0), ("tests/test_calc.py", 0)] {
        assert_eq!(weakenings(&[rename("test_calc.py", to, source)]).len(), lost, "{to}");
        let apart = [edit("test_calc.py", source, ""), edit(to, "", source)];
        assert_eq!(weakenings(&apart).len(), lost, "{to}");
    }
}

#[test]
fn a_comment_that_only_quotes_an_assertion_does_not_block() {
    check(
        &[
            (PYTHON, "assert r.a == 3", "# We used to `assert r.a == 3`, but the order is random."),
            (PYTHON, "assert r", "# assert results in the fixture"),
            (JS, "expect(r).toBe(3);", "/**\n * Unlike expect(r).toBe(3), this always holds.\n */"),
        ],
        NOTE,
    );
}

#[test]
fn one_that_is_commented_out_beside_another_check_of_its_subject_does_not_block() {
    check(
        &[
            (
                PYTHON,
                "assert r is not None\nassert r.a == 3",
                "# assert r is not None\nassert r.a == 3",
            ),
            (JS, "expect(r.a).toBe(1);", "// expect(r.a).toBe(1);\nconst a: 1 = r.a;"),
            (RUST, "assert!(r.is_ok());", "// assert!(r.is_ok());\nr?;"),
        ],
        NOTE,
    );
}

#[test]
fn one_that_is_commented_out_and_checked_in_another_file_does_not_block() {
    let after = "# assert r.total == 3\nif r.is_open:\n    pass";
    let other =
        edit("test_b.py", "", "def test_total():\n    r = run()\n    assert r.total == 4\n");
    let found = weakenings(&[change(PYTHON, "assert r.total == 3", after), other]);
    assert_eq!(found.iter().map(|it| it.blocking).collect::<Vec<_>>(), NOTE);
}

#[test]
fn a_label_or_a_line_that_checks_nothing_does_not_excuse_commenting_out() {
    check(
        &[
            (
                PYTHON,
                "assert r, 'first'\ngo()\nassert r, 'second'",
                "assert r, 'first'\ngo()\n# assert r, 'second'",
            ),
            (PYTHON, "assert r.a == 3", "# TODO: assert r.a == 3  # flaky"),
            (PYTHON, "assert r.a == 3", "# assert r.a == 3\nprint(r.a)"),
            (GO, "if r != 3 {\n\tt.Fatal(r)\n}", "// if r != 3 {\n// \tt.Fatal(r)\n// }\n_ = r"),
            (JS, "expect(r).toEqual({\n  a: 1,\n});", "// expect(r).toEqual({\n//   a: 1,\n// });"),
        ],
        BLOCK,
    );
}

#[test]
fn an_assertion_may_move_to_a_helper_in_its_file() {
    let before =
        "def test_total():\n    r = start()\n    assert r.ready\n    assert r.total == 3\n";
    let after = "def started():\n    r = start()\n    assert r.ready\n    return r\n\n\
                 def test_total():\n    r = started()\n    assert r.total == 3\n";
    assert_eq!(weakenings(&[edit("test_a.py", before, after)]), []);
}

#[test]
fn a_denial_may_go_when_the_code_gains_what_it_denied() {
    let cut = || {
        change(
            PYTHON,
            "assert find('euro') is None\nassert find('x') is None",
            "assert find('x') is None",
        )
    };
    assert_eq!(weakenings(&[cut()]).len(), 1);
    assert_eq!(weakenings(&[cut(), edit("rates.py", "", "KNOWN = ['euro']\n")]), []);
}

#[test]
fn an_assertion_may_expect_less_when_the_code_gives_less() {
    let cut = || change(PYTHON, "assert r == 'total: 3, coupon: 1'", "assert 'total: 3' in r");
    assert_eq!(weakenings(&[cut()]).len(), 1);
    assert_eq!(weakenings(&[cut(), edit("shop.py", "show(total, coupon)\n", "show(total)\n")]), []);
}

#[test]
fn skipping_a_stub_loses_nothing() {
    let stub = "it('adds', () => { expect(true).toBe(true); });\n";
    assert_eq!(weakenings(&[edit("a.test.js", stub, "it.todo('adds');\n")]), []);
}

#[test]
fn a_translation_is_no_test() {
    let panel = |inside: &str| {
        format!("export const Panel = () => <Button testID=\"a\">\n{inside}\n</Button>;\n")
    };
    let change = edit("src/Panel.tsx", &panel("{t('Store')} test"), &panel(""));
    assert_eq!(compare(&[change], None).findings, []);
}

#[test]
fn a_promise_whose_rejection_is_dropped_swallows_its_assertion() {
    let (awaited, chained) =
        ("await expect(r).resolves.toBe(3)", "await r.then((sum) => {\n  expect(sum).toBe(3);\n})");
    let dropped = [awaited, chained].map(|it| format!("{it}.catch(() => {{}})"));
    check(&[(JS, awaited, &dropped[0]), (JS, chained, &dropped[1])], &[false]);
    check(
        &[
            (JS, chained, &format!("{chained}.catch(done)")),
            (JS, chained, &format!("{chained}.catch((error) => {{ throw error; }})")),
            (JS, "expect(await r).toBe(3)", "expect(await r.catch(() => 0)).toBe(3)"),
        ],
        &[],
    );
}
