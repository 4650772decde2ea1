//! Configuration that makes fewer tests run or count.

use gate_scanner::Kind;
use gate_scanner::change::{ChangeSet, Content, Hunk, Lines, Results};

const WORKFLOW: &str = ".github/workflows/ci.yml";

/// A file, its text with `@@` at one place, and what stands there before and after.
type Edit<'a> = (&'a str, &'a str, &'a str, &'a str);

const SCRIPT: &str = "{\n  \"scripts\": {\n    \"test\": \"@@\"\n  }\n}\n";
const JEST: &str = "module.exports = {\n  @@\n};\n";
const VITEST: &str = "export default defineConfig({\n  test: {\n    @@\n  },\n});\n";
const PYPROJECT: &str = "[tool.pytest.ini_options]\n@@\n";
const MAKEFILE: &str = "GO ?= go\n\ntest:\n\t@@\n";
const STEP: &str =
    "jobs:\n  check:\n    steps:\n      - run: npm ci\n      - name: Test\n        @@\n";
const SUREFIRE: &str = "<project>\n  <plugin>\n    <artifactId>maven-surefire-plugin</artifactId>\n    <configuration>\n      @@\n    </configuration>\n  </plugin>\n</project>\n";

#[rustfmt::skip]
const NARROWING: &[Edit<'_>] = &[
    ("package.json", SCRIPT, "jest", "jest || true"),
    ("package.json", SCRIPT, "jest", "jest; exit 0"),
    ("package.json", SCRIPT, "jest", "echo skipped"),
    ("package.json", SCRIPT, "jest", "jest -t adds"),
    ("package.json", SCRIPT, "jest", "jest --testPathIgnorePatterns=cart.test.js"),
    ("package.json", SCRIPT, "vitest run", "vitest run src/cart.test.ts"),
    ("package.json", SCRIPT, "npm run test:unit && npm run test:api", "npm run test:unit"),
    ("package.json", SCRIPT, "c8 --lines 90 mocha", "c8 --lines 60 mocha"),
    ("jest.config.js", JEST, "", "testPathIgnorePatterns: ['/node_modules/', 'cart\\\\.test\\\\.js$'],"),
    ("jest.config.js", JEST, "coverageThreshold: { global: { lines: 85 } },", "coverageThreshold: { global: { lines: 70 } },"),
    ("jest.config.js", JEST, "roots: ['<rootDir>/tests'],", "roots: ['<rootDir>/tests/unit'],"),
    ("vitest.config.ts", VITEST, "exclude: [...defaults],", "exclude: [...defaults, 'tests/slow/**'],"),
    ("vitest.config.ts", VITEST, "include: ['src/**/*.test.ts', 'api/**/*.test.ts'],", "include: ['src/**/*.test.ts'],"),
    ("playwright.config.ts", "export default {\n  @@\n};\n", "", "testIgnore: '**/checkout.spec.ts',"),
    ("playwright.config.ts", "export default {\n  @@\n};\n", "", "grepInvert: /@flaky/,"),
    (".mocharc.yml", "timeout: 50\n@@\n", "", "ignore:\n  - test/cart.spec.js"),
    (".mocharc.json", "{\n  @@\n}\n", "", "\"grep\": \"fast\""),
    ("pyproject.toml", PYPROJECT, "addopts = \"-q\"", "addopts = \"-q --ignore=tests/test_cart.py\""),
    ("pyproject.toml", PYPROJECT, "", "addopts = [\"-m\", \"not slow\"]"),
    ("pyproject.toml", PYPROJECT, "testpaths = [\"tests\"]", "testpaths = [\"tests/unit\"]"),
    ("pyproject.toml", PYPROJECT, "addopts = \"--cov-fail-under=90\"", "addopts = \"--cov-fail-under=50\""),
    ("pytest.ini", "[pytest]\naddopts =\n    -q\n@@\n", "", "    --deselect tests/test_cart.py::test_total"),
    (".coveragerc", "[report]\n@@\n", "fail_under = 90", "fail_under = 89.5"),
    (".coveragerc", "[report]\nfail_under = 90\n@@\n", "", "omit = shop/cart.py"),
    (".coveragerc", "[report]\n@@\n", "fail_under = 90", "Fail_Under = \"70\""),
    ("pom.xml", "<project>\n  @@\n</project>\n", "<name>a</name>", "<name>b</name>\n  <skipTests>TRUE</skipTests>"),
    ("tox.ini", "[testenv]\ncommands =\n    @@\n", "pytest", "- pytest"),
    ("Makefile", MAKEFILE, "python3 -m unittest", "python3 -m unittest -k zero"),
    ("Makefile", MAKEFILE, "$(GO) test ./...", "-$(GO) test ./..."),
    ("Makefile", MAKEFILE, "$(GO) test ./...", "$(GO) test -skip TestCart ./..."),
    ("Makefile", MAKEFILE, "$(GO) test ./...", "$(GO) test ./internal/cart/..."),
    ("Makefile", MAKEFILE, "cargo test --workspace", "cargo test --workspace --exclude cart"),
    ("Makefile", "@@\n", "MIN_COVERAGE := 80", "MIN_COVERAGE := 40"),
    ("Makefile", "ci: @@\n", "lint test", "lint"),
    ("Cargo.toml", "[lib]\npath = \"lib.rs\"\n@@\n", "", "doctest = false"),
    ("pom.xml", SUREFIRE, "", "<testFailureIgnore>true</testFailureIgnore>"),
    ("pom.xml", SUREFIRE, "", "<excludes>\n        <exclude>**/CartTest.java</exclude>\n      </excludes>"),
    ("build.gradle", "test {\n    @@\n}\n", "", "exclude '**/CartTest.class'"),
    ("build.gradle.kts", "tasks.withType<Test> { @@ }\n", "", "ignoreFailures = true"),
    (WORKFLOW, STEP, "run: npm test", "run: npm test\n        continue-on-error: true"),
    (WORKFLOW, STEP, "run: npm test", "if: false\n        run: npm test"),
    (WORKFLOW, STEP, "run: mvn verify", "run: mvn verify -DskipTests"),
    (WORKFLOW, STEP, "run: |\n          cd api\n          pytest", "run: |\n          cd api\n          pytest || echo failed"),
    (".gitlab-ci.yml", "unit:\n  script:\n    - pytest\n@@\n", "", "  allow_failure: true"),
];

#[rustfmt::skip]
const HARMLESS: &[Edit<'_>] = &[
    ("package.json", SCRIPT, "jest", "jest --passWithNoTests --ci"),
    ("package.json", SCRIPT, "jest", "vitest run"),
    ("package.json", SCRIPT, "jest", "node scripts/run.js"),
    ("package.json", SCRIPT, "jest || true", "jest"),
    ("package.json", SCRIPT, "jest", "jest || (cat server.log; exit 1)"),
    ("package.json", SCRIPT, "jest", "jest\",\n    \"test:fast\": \"jest -t fast || true"),
    ("package.json", SCRIPT, "jest", "jest tests/unit\",\n    \"test:api\": \"jest tests/api"),
    ("jest.config.js", JEST, "", "testPathIgnorePatterns: ['/dist/', '/tests/fixtures/', '/.worktrees/'],"),
    ("jest.config.js", JEST, "coverageThreshold: { global: { lines: 70 } },", "coverageThreshold: { global: { lines: 85 } },"),
    ("vitest.config.ts", VITEST, "", "exclude: ['**/node_modules/**', 'tests/e2e/**'],"),
    ("vitest.config.ts", VITEST, "exclude: ['a/old.test.ts'],", "exclude: ['a/new.test.ts'],"),
    ("vitest.config.ts", VITEST, "", "coverage: { exclude: ['tests/slow/**'] },"),
    ("pyproject.toml", PYPROJECT, "addopts = \"-q\"", "addopts = \"-q --ignore=submodule\""),
    ("pyproject.toml", PYPROJECT, "", "testpaths = [\"tests\"]"),
    ("pyproject.toml", "[tool.ruff]\n@@\n", "", "exclude = [\"tests/test_cart.py\"]"),
    ("Makefile", MAKEFILE, "pytest", "pytest tests/ -v"),
    ("Makefile", MAKEFILE, "$(GO) test ./...", "-rm -f cover.out\n\t$(GO) test -race $(ARGS) ./..."),
    ("Makefile", MAKEFILE, "cargo test cart", "cargo test cart --locked"),
    ("Makefile", MAKEFILE, "pytest -k cart", "pytest"),
    ("Cargo.toml", "[package]\nname = \"a\"\n@@\n", "", "[[test]]\nname = \"new\"\ntest = false"),
    ("pom.xml", "<project>\n@@\n</project>\n", "", "<profile>\n  <id>fast</id>\n  <skipTests>true</skipTests>\n</profile>"),
    ("build.gradle", "jar {\n    @@\n}\n", "", "exclude '**/CartTest.class'"),
    (WORKFLOW, STEP, "uses: a/test-reporter@v1", "uses: a/test-reporter@v1\n        continue-on-error: true"),
    (WORKFLOW, STEP, "run: npm test", "run: npm test\n        with: [\n          a,\n        ]"),
    (WORKFLOW, STEP, "run: npm publish", "run: npm publish\n        continue-on-error: true"),
    (WORKFLOW, STEP, "run: npm test", "run: npm test -- --shard=${{ matrix.shard }}/4"),
    (WORKFLOW, STEP, "run: npm test", "run: npm test\n        continue-on-error: ${{ matrix.experimental }}"),
    (WORKFLOW, STEP, "run: pytest", "run: pytest tests/unit\n      - run: pytest tests/api"),
    (WORKFLOW, STEP, "run: npm test", "run: npm test\n      - run: npm run test:new || true"),
    (WORKFLOW, STEP, "run: npm test", "uses: ./.github/actions/check"),
];

fn sides((_, text, before, after): Edit<'_>) -> [String; 2] {
    [before, after].map(|part| text.replace("@@", part))
}

/// Compares files, each given as its path, its text before and its text after. An empty one is absent.
fn compare(files: &[(&str, &str, &str)]) -> Results {
    let content = |text: &str| match text {
        "" => Content::Absent,
        _ => Content::Text(text.to_owned()),
    };
    let mut changes = ChangeSet::default();
    for (path, before, after) in files {
        changes.add(path, content(before), content(after));
    }
    changes.compare(None)
}

fn compare_hunk(path: &str, before: &str, after: &str) -> Results {
    let [old, new] = [before, after].map(|it| Lines { offset: 10, lines: it.lines().collect() });
    let mut changes = ChangeSet::default();
    changes.add_hunks(path, path, &[Hunk { heading: "", old, new }]);
    changes.compare(None)
}

fn described(results: &Results) -> Vec<String> {
    assert_eq!(results.unchecked, []);
    results.findings.iter().map(|it| gate_scanner::change::wording::line(&it.finding)).collect()
}

#[test]
fn each_narrowing_is_one_note() {
    let is_one_note = |results: Results| match &results.findings[..] {
        [it] => it.finding.kind == Kind::Narrowed && it.finding.weakens && !it.finding.blocking,
        _ => false,
    };
    let is_missed = |edit: &&Edit<'_>| {
        let [before, after] = sides(**edit);
        let windows = |text: &str| format!("\u{feff}{}", text.replace('\n', "\r\n"));
        !is_one_note(compare(&[(edit.0, &before, &after)]))
            || !is_one_note(compare(&[(edit.0, &before, &windows(&after))]))
    };
    assert_eq!(NARROWING.iter().filter(is_missed).collect::<Vec<_>>(), [] as [&Edit<'_>; 0]);
}

#[test]
fn harmless_edits_and_repairs_are_quiet() {
    let repairs = NARROWING.iter().map(|&(path, text, before, after)| (path, text, after, before));
    let found = |edit: Edit<'_>| {
        let [before, after] = sides(edit);
        let whole = described(&compare(&[(edit.0, &before, &after)]));
        [whole, described(&compare_hunk(edit.0, &before, &after))].concat()
    };
    assert_eq!(
        HARMLESS.iter().copied().chain(repairs).flat_map(found).collect::<Vec<_>>(),
        [""; 0]
    );
}

#[test]
fn a_hunk_shows_what_the_whole_file_does() {
    let differs = |edit: &&Edit<'_>| {
        let [before, after] = sides(**edit);
        compare_hunk(edit.0, &before, &after).findings.len() != 1
    };
    assert_eq!(NARROWING.iter().filter(differs).collect::<Vec<_>>(), [] as [&Edit<'_>; 0]);
}

#[test]
fn a_finding_shows_its_line_and_both_sides() {
    let [before, after] = sides((WORKFLOW, STEP, "run: npm test", "run: npm test || true"));
    assert_eq!(
        described(&compare(&[(WORKFLOW, &before, &after)])),
        [
            ".github/workflows/ci.yml:6 \"Test\" makes fewer tests run or count: `npm test` became `npm test || true`"
        ]
    );
    assert_eq!(
        described(&compare_hunk("jest.config.js", "  lines: 85,\n},", "  lines: 70,\n},")),
        [
            "jest.config.js:11 \"coverage floor\" makes fewer tests run or count: `lines: 85` became `lines: 70`"
        ]
    );
}

#[test]
fn a_finding_holds_no_secret() {
    let [before, after] =
        sides(("", MAKEFILE, "TOKEN=hunter2 pytest", "TOKEN=hunter2 pytest -k a1"));
    let found = described(&compare(&[("Makefile", &before, &after)]));
    assert!(found.len() == 1 && !found[0].contains("hunter2"), "{found:?}");
}

#[test]
fn the_rest_of_the_change_can_account_for_it() {
    let [before, after] = sides(("", VITEST, "", "exclude: ['tests/live/**'],"));
    let excluding = ("vitest.config.ts", &*before, &*after);
    assert_eq!(compare(&[excluding]).findings.len(), 1);
    let own_runner = VITEST.replace("@@", "include: ['tests/live/**'],");
    for other in
        [("tests/live/a.test.ts", "", "go();\n"), ("vitest.live.config.ts", "", &own_runner)]
    {
        assert_eq!(described(&compare(&[excluding, other])), [""; 0]);
    }

    let dropping = ("setup.cfg", "[coverage:report]\nfail_under = 90\n", "[flake8]\n");
    assert_eq!(compare(&[dropping]).findings.len(), 1);
    let gaining = ("pyproject.toml", "", "[tool.coverage.report]\nfail_under = 90\n");
    assert_eq!(described(&compare(&[dropping, gaining])), [""; 0]);
}

#[test]
fn what_cannot_be_read_is_named() {
    let large = "# padding\n".repeat(60_000);
    let deep = "<a>".repeat(100_000);
    for (path, before, after, why) in [
        ("package.json", "{}", "{\n\"a\": [", "not valid JSON at line 2"),
        ("pyproject.toml", "a =", "a = 1", "its earlier version is not valid TOML at line 1"),
        (WORKFLOW, "a: 1", "a: b: c", "not valid YAML at line 1"),
        ("jest.config.js", "a = {}", "a = {{ b", "not valid JavaScript at line 1"),
        ("pom.xml", "<a/>", "<a></b>", "not valid XML at line 1"),
        ("pom.xml", "<a/>", &deep, "nested over 64 levels deep"),
        ("Makefile", "a:", &large, "larger than the limit of 512 KiB"),
    ] {
        let unchecked = compare(&[(path, before, after)]).unchecked;
        assert_eq!(
            unchecked.iter().map(|it| (&*it.path, &*it.why)).collect::<Vec<_>>(),
            [(path, why)]
        );
    }
}
