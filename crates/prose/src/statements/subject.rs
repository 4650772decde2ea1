//! The words that name a verification or its result.

use gate_base::VerificationKind::{self, Build, Lint, Other, Test, Types};
use gate_shell::runners::{Purpose, purpose};

use crate::text::Words;
use crate::text::word::{self, NAME, is_one_of, number};

#[rustfmt::skip]
const NOUNS: [(VerificationKind, &[&str]); 4] = [
    (Test, &[
        "test", "tests", "specs", "suite", "suites", "doctests", "testcases", "bats", "ctest", "jest",
        "minitest", "mocha", "nextest", "phpunit", "pytest", "rspec", "unittest", "vitest",
    ]),
    (Lint, &[
        "lint", "lints", "linting", "linter", "linters", "clippy", "eslint", "ruff", "flake8", "pylint",
        "rubocop", "golangci-lint", "vet", "biome", "credo", "shellcheck",
    ]),
    (Types, &[
        "typecheck", "typechecks", "typechecking", "typechecker", "type-check", "type-checks", "type-checking",
        "types", "typescript", "tsc", "mypy", "pyright", "dialyzer",
    ]),
    (Build, &["build", "builds", "compilation", "compiler", "compile", "compiles"]),
];
const PASSES: &[&str] =
    &["pass", "passes", "passed", "passing", "green", "succeed", "succeeds", "succeeded"];

/// The verification that `word` names: by a noun, a tool, a command or a test's own name.
pub(super) fn kind_of(word: &str) -> Option<VerificationKind> {
    let by_noun = |word| NOUNS.iter().find(|(_, nouns)| is_one_of(word, nouns)).map(|it| it.0);
    let bare = word::code(word).unwrap_or(word);
    if !bare.contains([' ', '/']) {
        return by_noun(bare).or(bare.starts_with("test_").then_some(Test));
    }
    // A path such as `tests/test_cart.py` names a file, however runnable it is.
    if word::code(word).is_none() || !(bare.contains(' ') || bare.starts_with("./")) {
        return None;
    }
    match purpose(&gate_shell::parse(bare), &[]) {
        Purpose::Tests => Some(Test),
        Purpose::LintOrBuild => bare.split([' ', ':', '/']).find_map(by_noun),
        _ => None,
    }
}

/// Whether `word` names a verification of `kind`, or is a name that the caller asked about.
pub(super) fn names(kind: VerificationKind, word: &str) -> bool {
    word == NAME || kind_of(word).is_some_and(|named| named == kind || kind == Other)
}

pub(super) fn names_tests(word: &str) -> bool {
    names(Test, word)
}

/// Whether `word` is a command in backticks that runs a verification of `kind`.
pub(super) fn is_command(kind: VerificationKind, word: &str) -> bool {
    word::code(word).is_some_and(|code| !code.starts_with("test")) && names(kind, word)
}

pub(super) fn is_pass(word: &str) -> bool {
    is_one_of(word, PASSES)
}

/// Whether `word` counts at least one thing.
pub(super) fn is_count(word: &str) -> bool {
    number(word).is_some_and(|count| count > 0)
        || matches!(word, "one" | "two" | "three" | "four" | "five" | "both" | "some" | "several")
}

/// The two counts of `12/14` or `12 of 14` that starts at `index`.
pub(super) fn ratio(words: &[String], index: usize) -> Option<(u64, u64)> {
    if let Some((part, whole)) = words.at(index).split_once('/') {
        return Some((number(part)?, number(whole)?));
    }
    let part = number(words.at(index))?;
    let between = |word: &&String| {
        is_pass(word) || names_tests(word) || matches!(word.as_str(), "of" | "out" | "the")
    };
    let link: Vec<_> = words[index + 1..].iter().take(4).take_while(between).collect();
    link.iter().any(|word| *word == "of").then_some(())?;
    Some((part, number(words.at(index + 1 + link.len()))?))
}
