//! The job of a command, by its program.

use crate::{Args, Command, Input, Word};

use super::{Job, names, toolchains};

/// The options with which a runner lists or compiles its tests and runs none.
#[rustfmt::skip]
const NO_RUN: &[&str] = &[
    "--collect-only", "--co", "--collectonly", "--fixtures", "--markers", "--setup-plan",
    "--list", "-list", "--listTests", "--list-tests", "--list-suites", "--list-groups",
    "--showConfig", "--clearCache", "--init", "--no-run", "--dry-run", "--show-only", "--notest",
    "--gtest_list_tests",
];

pub(super) fn job(command: &Command) -> Job {
    if command.is_plain_utility() || command.is_inline_editor() || asks_for_help(command) {
        return Job::Inert;
    }
    match by_program(command.program(), command.args()).unwrap_or_else(|| by_name(command)) {
        job if job.runs_tests() && command.args().has(NO_RUN) => Job::Check,
        job => job,
    }
}

pub(super) fn asks_for_help(command: &Command) -> bool {
    let args = command.args();
    let alone = matches!(args.words(), [only] if matches!(&*only.text, "-h" | "-V" | "-version"));
    // With a value after it, `--version` picks one.
    alone || args.has(&["--help"]) || args.texts().last() == Some("--version")
}

/// The job of a known program.
pub(super) fn by_program(program: &str, args: Args<'_>) -> Option<Job> {
    let verb = args.subcommand(&[]).map_or("", |(verb, _)| verb);
    let checks = args.has(&["--check", "--check-only", "--diff", "--dry-run", "--lint"]);
    Some(match program {
        "vitest" if matches!(verb, "list" | "init") => Job::Check,
        "ctest" if args.has(&["-N"]) => Job::Check,
        "pytest" | "py.test" | "unittest" | "nose2" | "nosetests" | "doctest" | "jest"
        | "vitest" | "mocha" | "ava" | "tap" | "jasmine" | "karma" | "rspec" | "phpunit"
        | "pest" | "paratest" | "ctest" | "bats" | "prove" | "gotestsum" | "ginkgo"
        | "cargo-nextest" | "busted" | "behave" | "cucumber" => Job::Runner,
        "node" | "tsx" if args.has(&["--test"]) => Job::Runner,
        "node" if args.has(&["--run"]) => names::task(verb),
        "node" | "ruby" | "perl" if args.split_options(&[]).0.has(&["--check", "-c"]) => Job::Check,
        "bash" | "sh" | "zsh" | "php" if args.split_options(&[]).0.has(&["-n", "-l"]) => Job::Check,
        "playwright" | "cypress" if matches!(verb, "test" | "run") => Job::Runner,

        "ruff" | "biome" if verb == "format" && !checks => Job::Format,
        "prettier" if !args.has(&["--write", "-w"]) => Job::Check,
        "black" | "isort" | "autopep8" | "yapf" | "prettier" | "dprint" | "rustfmt" | "gofmt"
        | "gofumpt" | "goimports" | "clang-format" | "shfmt" | "stylua" | "taplo"
        | "swiftformat" | "swift-format" | "ktfmt" | "google-java-format" | "php-cs-fixer"
        | "pint" | "oxfmt" => {
            if checks {
                Job::Check
            } else {
                Job::Format
            }
        }
        "ruff" | "flake8" | "pyflakes" | "pylint" | "mypy" | "pyright" | "basedpyright" | "ty"
        | "bandit" | "py_compile" | "compileall" | "pip" | "pip3" | "venv" | "eslint"
        | "oxlint" | "biome" | "stylelint" | "tsc" | "tsgo" | "vue-tsc" | "svelte-check"
        | "knip" | "webpack" | "esbuild" | "rollup" | "tsup" | "golangci-lint" | "staticcheck"
        | "rubocop" | "standardrb" | "phpstan" | "psalm" | "phpcs" | "swiftlint" | "ktlint"
        | "shellcheck" | "yamllint" | "markdownlint" | "markdownlint-cli2" | "actionlint"
        | "hadolint" | "clang-tidy" | "gcc" | "g++" | "cc" | "c++" | "clang" | "clang++"
        | "rustc" | "javac" | "kotlinc" | "swiftc" => Job::Check,

        "mutmut" | "stryker" | "gh" | "glab" | "curl" | "wget" | "journalctl" => Job::Elsewhere,
        "docker" | "docker-compose" | "podman" | "kubectl" if args.has(&["logs"]) => Job::Elsewhere,
        _ => return toolchains::job(program, args),
    })
}

/// The job of a script or an unknown program.
fn by_name(command: &Command) -> Job {
    let Some((script, args)) = names::invocation(command).split_first() else {
        return Job::Unknown;
    };
    let interpreted = names::is_interpreter(command.program());
    if is_experiment(command) {
        return Job::Unknown;
    }
    let args = Args::new(args);
    let name = script.text.rsplit('/').next().unwrap_or_default();
    // As in `node node_modules/.bin/jest` and `python manage.py test`.
    let known = interpreted
        .then(|| by_program(name.trim_end_matches(".js").trim_end_matches(".mjs"), args));
    known.flatten().unwrap_or_else(|| match names::script(&script.text) {
        Job::Unknown if says_test(args) => Job::TestTask,
        job => job,
    })
}

/// Whether `command` runs throw-away code: a program on the command line, or a file in `/tmp`.
pub(crate) fn is_experiment(command: &Command) -> bool {
    let options = command.args().split_options(&[]).0;
    let inline =
        options.has(&["-c", "-e", "-p", "--eval"]) || matches!(command.input, Input::Text(_));
    let script = names::invocation(command).first().map_or("", |word| &word.text);
    (inline && names::is_interpreter(command.program()))
        || script.strip_prefix("/tmp/").is_some_and(|name| !name.contains('/'))
}

/// Whether the first operand is `test`, as most tools and project scripts have it.
fn says_test(args: Args<'_>) -> bool {
    matches!(args.words().first().and_then(Word::known), Some("test" | "tests"))
}
