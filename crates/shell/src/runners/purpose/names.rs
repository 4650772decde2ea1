//! What the name of a project's own task or script says about it.

use crate::{Command, Word};

use super::Job;

/// The job of a task, such as `test:unit`, `lint-fix` or `testDebugUnitTest`.
pub(super) fn task(name: &str) -> Job {
    let words = words(name);
    let has = |is: fn(&str) -> bool| words.iter().any(|word| is(word));
    let first = words.first().map_or("", String::as_str);
    if has(|word| word.starts_with("muta")) {
        return Job::Elsewhere;
    }
    if has(is_test) {
        // `test:types`, `build-and-test` and `db:test:prepare` may or may not run any.
        return if has(is_check) || has(is_chore) { Job::Unknown } else { Job::TestTask };
    }
    match first {
        _ if has(|word| word == "and") => Job::Unknown,
        "format" | "fmt" | "prettier" | "spotless" if !has(|word| word == "check") => Job::Format,
        "format" | "fmt" | "prettier" | "spotless" => Job::CheckTask,
        "type" | "check" if words.len() > 1 && has(is_check) => Job::CheckTask,
        _ if is_check(first) => Job::CheckTask,
        _ => Job::Unknown,
    }
}

/// The job of a run of several tasks. With none named, a default runs, which may be anything.
pub(super) fn tasks<'a>(names: impl IntoIterator<Item = &'a Word>) -> Job {
    let names = names.into_iter().map(|word| word.text.as_str());
    // Settings such as `V=1` and `-j 4` are no tasks.
    let names = names.filter(|name| {
        !name.contains('=') && !name.starts_with(|c: char| c.is_ascii_digit() || c == '$')
    });
    names.map(task).max().unwrap_or(Job::Unknown)
}

/// The job of the script or program at `path`.
pub(super) fn script(path: &str) -> Job {
    let name = path.rsplit(['/', '\\']).next().unwrap_or(path);
    task(name.rsplit_once('.').map_or(name, |(stem, _)| stem))
}

/// The words of `command` from the script on, so that `bash ci.sh` reads like `./ci.sh`.
pub(super) fn invocation(command: &Command) -> &[Word] {
    let operands = command
        .args()
        .split_options(&["-r", "--import", "--require", "--loader", "-I", "-W", "-X"])
        .1
        .words();
    if is_interpreter(command.program()) && !operands.is_empty() {
        operands
    } else {
        &command.words
    }
}

pub(super) fn is_interpreter(program: &str) -> bool {
    matches!(
        program,
        "bash"
            | "sh"
            | "zsh"
            | "python"
            | "node"
            | "tsx"
            | "ts-node"
            | "ruby"
            | "perl"
            | "php"
            | "elixir"
            | "lua"
            | "pwsh"
            | "Rscript"
    )
}

fn is_test(word: &str) -> bool {
    matches!(
        word,
        "test"
            | "tests"
            | "spec"
            | "specs"
            | "e2e"
            | "unittest"
            | "unittests"
            | "runtests"
            | "pytest"
            | "jest"
            | "vitest"
            | "mocha"
            | "rspec"
            | "phpunit"
            | "nextest"
    )
}

fn is_check(word: &str) -> bool {
    matches!(
        word,
        "lint"
            | "eslint"
            | "clippy"
            | "ruff"
            | "mypy"
            | "vet"
            | "typecheck"
            | "types"
            | "type"
            | "tsc"
            | "analyze"
            | "build"
            | "compile"
            | "assemble"
            | "classes"
            | "clean"
            | "ktlint"
            | "detekt"
    )
}

/// Work around tests, rather than a run of them.
fn is_chore(word: &str) -> bool {
    matches!(
        word,
        "setup"
            | "prepare"
            | "install"
            | "deps"
            | "seed"
            | "migrate"
            | "reset"
            | "up"
            | "down"
            | "start"
            | "stop"
            | "serve"
            | "server"
            | "data"
            | "fixtures"
            | "gen"
            | "generate"
            | "create"
            | "make"
            | "add"
            | "fix"
            | "update"
            | "list"
            | "find"
            | "count"
            | "report"
            | "check"
            | "validate"
            | "debug"
            | "format"
            | "harness"
            | "helper"
            | "helpers"
            | "utils"
            | "wrapper"
            | "env"
    )
}

/// The words of a name in lower case, split at punctuation and at camel-case humps.
fn words(name: &str) -> Vec<String> {
    let mut words = vec![String::new()];
    let mut after_lower = false;
    for c in name.chars() {
        if !c.is_alphanumeric() || (after_lower && c.is_uppercase()) {
            words.push(String::new());
        }
        if let Some(word) = words.last_mut().filter(|_| c.is_alphanumeric()) {
            word.push(c.to_ascii_lowercase());
        }
        after_lower = c.is_lowercase();
    }
    words.retain(|word| !word.is_empty());
    words
}
