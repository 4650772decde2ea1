use gate_shell::parse;
use gate_shell::runners::{Purpose, command_purpose, purpose};

use crate::{check, check_all};

fn of(line: &str) -> Purpose {
    purpose(&parse(line), &[])
}

#[test]
#[rustfmt::skip]
fn tests() {
    check_all(Purpose::Tests, &[
        "cd api && uv run pytest -q 2>&1 | tail", "python3 -m unittest", "python manage.py test",
        "python tests/test_a.py", "npx jest@29", "node node_modules/jest/bin/jest.js", "npm t",
        "npm -w web run test:unit", "pnpm --filter web test", "yarn workspace web vitest run",
        "node --test", "bun test", "deno task test", "npx playwright test", "turbo run lint test",
        "nx run-many -t test", "cargo +nightly test", "cargo nextest run", "go test ./...",
        "./mvnw -q -pl core verify", "./gradlew :app:testDebugUnitTest", "bundle exec rspec",
        "bin/rails test", "rake spec", "ruby -Itest test/a_test.rb", "dotnet test", "composer test",
        "vendor/bin/pest", "php artisan test", "mix test", "swift test", "flutter test",
        "xcodebuild -scheme A test", "ctest -j4", "build/unit_tests", "bats t", "make -C a -j 4 test",
        "just test-unit", "mise run test:ci", "tox", "tox -e lint,py311", "pdm run test",
        "bash scripts/run-tests.sh", "./dev test", "docker compose exec app pytest",
        "ruff check . && pytest", "./test.sh --version 3",
    ], of);
}

#[test]
#[rustfmt::skip]
fn could_run_tests() {
    check_all(Purpose::MayTest, &[
        "git commit -m x", "git push", "gh run watch", "./ci.sh", "make", "make check", "npm run verify",
        "python -c 'import a'", "python /tmp/test_idea.py", "$RUNNER", "pre-commit run -a",
        "mvn package", "./gradlew build", "npm run test:types", "make test-db-up", "./latest.sh",
        "cargo run", "cargo mutants", "curl localhost", "docker compose up", "ls 'open",
        "find . -name '*.sh' -exec bash {} +", "ruff check . && ./smoke", "make format-and-verify",
    ], of);
}

#[test]
#[rustfmt::skip]
fn lint_build_and_listing() {
    check_all(Purpose::LintOrBuild, &[
        "ruff check .", "python -m mypy tests", "npx tsc --noEmit", "pnpm eslint test/", "npm ci",
        "npm run build", "yarn type-check", "make clean lint", "cargo clippy --tests", "go vet ./...",
        "cargo fmt --check", "black --check .", "tox -e lint", "mvn install -DskipTests",
        "gradle build -x test", "gradle compileTestJava", "pip install pytest", "bash -n test.sh",
        "pytest --collect-only", "cargo test --no-run", "cargo test -- --list", "jest --listTests",
        "go test -c", "cargo nextest list", "ctest -N", "black . && mypy .",
    ], of);
}

#[test]
#[rustfmt::skip]
fn formatters_and_inert_commands() {
    check_all(Purpose::Format, &[
        "black tests", "ruff format", "npx prettier --write .", "cargo fmt", "gofmt -w .",
        "npm run format", "mix format && git add -A",
    ], of);
    check_all(Purpose::Inert, &[
        "", "cat test.log", "echo pytest", "grep -r 'npm test' .", "which pytest", "pytest --version",
        "cargo test --help", "make -n test", "test -f a", "sed -i s/a/b/ test_a.py", "git add tests",
        "mkdir tests && cp a tests", "cat > test.sh <<EOF\npytest\nEOF",
    ], of);
}

#[test]
fn configured_commands_run_tests() {
    let extra =
        ["./scripts/verify".to_owned(), "cd api && make ci | tail".to_owned(), String::new()];
    check(
        &[
            ("scripts/verify --fast", Purpose::Tests),
            ("timeout 60 bash /repo/scripts/verify", Purpose::Tests),
            ("make ci V=1", Purpose::Tests),
            ("make cid", Purpose::MayTest),
            ("other/verify", Purpose::MayTest),
            ("scripts/verify --help", Purpose::Inert),
            ("cat scripts/verify | tail", Purpose::Inert),
        ],
        |line| purpose(&parse(line), &extra),
    );
}

#[test]
fn each_command_has_its_own_purpose() {
    let script = parse("sed -i 1d a.py && black . && pytest");
    let purposes: Vec<_> = script.commands().iter().map(|c| command_purpose(c, &[])).collect();
    assert_eq!(purposes, [Purpose::Inert, Purpose::Format, Purpose::Tests]);
}

#[test]
#[rustfmt::skip]
fn an_inline_program_is_inert_if_it_only_edits() {
    check(&[
        ("perl -pi -e s/a/b/ a.py", Purpose::Inert),
        (r#"python -c "import re, sys; open('a.py', 'w').write('import pytest')""#, Purpose::Inert),
        (r#"python -c "from pathlib import Path; Path('a.py').write_text('')""#, Purpose::Inert),
        (r#"node -e "require('node:fs').writeFileSync('a.js', '')""#, Purpose::Inert),
        (r#"python -c "open('a.py', 'w').write(''); import a""#, Purpose::MayTest),
        (r#"python -c "import re, subprocess; open('a.py', 'w').write('')""#, Purpose::MayTest),
        (r#"node -e "fs.writeFileSync('a.js', ''); require('./a')""#, Purpose::MayTest),
        ("python -c 'print(1)'", Purpose::MayTest),
    ], of);
}
