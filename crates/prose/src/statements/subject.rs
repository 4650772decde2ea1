//! The words that name a verification or its result.

use gate_base::VerificationKind::{self, Build, Lint, Other, Test, Types};
use gate_shell::{CommandLine, KnownCommands};

use crate::text::word::{self, NAME, is_one_of, number};
use crate::text::{Text, Words};

const PASSES: &[&str] =
    &["pass", "passes", "passed", "passing", "green", "succeed", "succeeds", "succeeded"];

/// Ends the word that stands for a command, after the noun for its kind: "`lint command".
const COMMAND: &str = " command";
/// Stands for a command that runs every test, where "`test command" may run a few.
pub(super) const SUITE_COMMAND: &str = "`suite command";
/// Stands for a task of several checks, such as `make check`. As a noun, "check" may mean anything.
const CHECKS_COMMAND: &str = "`checks command";

/// Replaces each command that runs a verification by a word for its kind, so that the shell's
/// parser reads it only once.
pub(super) fn with_commands_named(text: Text) -> Text {
    text.replace_words(|word| {
        let code = word::code(word)?;
        let is_task = |it: char| it.is_ascii_alphanumeric() || "-_:".contains(it);
        // A name or a path such as `tests/test_cart.py` is no command, however runnable it is.
        let line = match code.split_once(':') {
            _ if code.contains(' ') || code.starts_with("./") => command(code),
            Some((_, rest)) if !rest.contains(':') && code.chars().all(is_task) => {
                command(&format!("npm run {code}"))
            }
            _ => return None,
        };
        let kind = line.kind()?;
        let noun = match kind {
            _ if line.runs_all_tests() => return Some(SUITE_COMMAND.into()),
            Other => return Some(CHECKS_COMMAND.into()),
            Test => "test",
            Lint => "lint",
            Types => "typecheck",
            Build => "build",
        };
        Some(format!("`{noun}{COMMAND}"))
    })
}

fn command(text: &str) -> CommandLine {
    CommandLine::new(text, &KnownCommands::default())
}

/// The verification that a command line runs.
pub(crate) fn command_kind(text: &str) -> Option<VerificationKind> {
    command(text).kind()
}

/// The verification that `word` names: by a noun, a tool, a command or a test's own name.
#[rustfmt::skip]
pub(super) fn kind_of(word: &str) -> Option<VerificationKind> {
    let bare = word::code(word).map_or(word, |code| code.strip_suffix(COMMAND).unwrap_or(code));
    match bare {
        "test" | "tests" | "specs" | "suite" | "suites" | "doctests" | "testcases" | "bats" | "ctest" | "jest"
        | "minitest" | "mocha" | "nextest" | "phpunit" | "pytest" | "rspec" | "unittest" | "vitest" => Some(Test),
        "lint" | "lints" | "linting" | "linter" | "linters" | "clippy" | "eslint" | "ruff" | "flake8" | "pylint"
        | "rubocop" | "golangci-lint" | "vet" | "biome" | "credo" | "shellcheck" => Some(Lint),
        "typecheck" | "typechecks" | "typechecking" | "typechecker" | "type-check" | "type-checks"
        | "type-checking" | "types" | "typescript" | "tsc" | "mypy" | "pyright" | "dialyzer" => Some(Types),
        "build" | "builds" | "compilation" | "compiler" | "compile" | "compiles" => Some(Build),
        _ if bare.starts_with("test_") => Some(Test),
        _ if bare.ends_with("lint") && !bare.contains(['/', ' ']) => command_kind(bare),
        _ => (word == CHECKS_COMMAND).then_some(Other),
    }
}

/// Whether `word` names a verification of `kind`, or is a name that the caller asked about.
pub(super) fn names(kind: VerificationKind, word: &str) -> bool {
    let is_it = |word: &str| kind_of(word).is_some_and(|named| named == kind || kind == Other);
    // "black/ruff/mypy" is a list, and "tests/test_cart.py" a path.
    let is_listed = || {
        word.contains('/')
            && !word.contains(['_', '.'])
            && word.split('/').filter(|it| kind_of(it).is_some()).count() > 1
            && word.split('/').any(is_it)
    };
    word == NAME || is_it(word) || is_listed()
}

/// Whether `word` may name a check other than tests: by itself, in a list, in "type errors" or in
/// another language.
pub(super) fn may_name_other_check(word: &str) -> bool {
    kind_of(word).is_some_and(|kind| kind != Test)
        || word == "type"
        || (word.contains('/') && [Lint, Types, Build].into_iter().any(|kind| names(kind, word)))
        || word.contains(|c: char| !c.is_ascii() && c.is_alphabetic())
}

/// Whether the word at `index` is "types", and a word before it shows that the code's own are meant:
/// "the types are clean", "the colours of the node types (green, blue)".
pub(super) fn is_plain_noun(words: &[String], index: usize) -> bool {
    let before = words.before(index);
    words.at(index) == "types"
        && before.starts_with(char::is_alphabetic)
        && !(matches!(before, "and" | "all" | "both") || kind_of(before).is_some())
}

pub(super) fn names_tests(word: &str) -> bool {
    names(Test, word)
}

/// Whether `word` is a command in backticks that runs a verification of `kind`.
pub(super) fn is_command(kind: VerificationKind, word: &str) -> bool {
    word::code(word).is_some_and(|code| !code.starts_with("test_")) && names(kind, word)
}

pub(super) fn is_pass(word: &str) -> bool {
    is_one_of(word, PASSES)
}

/// Whether the word at `index` speaks of passing, and is not the noun of "this refactoring pass".
pub(super) fn is_passing(words: &[String], index: usize) -> bool {
    let before = words.before(index);
    let follows_subject =
        before.ends_with('s') || names_tests(before) || matches!(before, "to" | "not" | "one");
    let is_noun = || !follows_subject && words.leading(index, 3).has(&["a", "this", "another"]);
    is_pass(words.at(index)) && !(words.at(index) == "pass" && is_noun())
}

/// Whether `word` counts at least one thing.
pub(super) fn is_count(word: &str) -> bool {
    count(word).is_some_and(|count| count > 0) || matches!(word, "some" | "several")
}

/// The number that `word` is, in figures or in a small number's name.
pub(super) fn count(word: &str) -> Option<u64> {
    match word {
        "one" | "single" => Some(1),
        "two" | "both" => Some(2),
        "three" => Some(3),
        "four" => Some(4),
        "five" => Some(5),
        _ => number(word),
    }
}

/// The two counts of `12/14` or `12 of 14` that starts at `index`.
pub(super) fn ratio(words: &[String], index: usize) -> Option<(u64, u64)> {
    if let Some((part, whole)) = words.at(index).split_once('/') {
        // A score such as 9.8/10 falls short too.
        return Some((number(part.split('.').next()?)?, number(whole)?));
    }
    let part = number(words.at(index))?;
    let between = |word: &&String| {
        is_pass(word) || names_tests(word) || matches!(word.as_str(), "of" | "out" | "the")
    };
    let link: Vec<_> = words[index + 1..].iter().take(4).take_while(between).collect();
    link.iter().any(|word| *word == "of").then_some(())?;
    Some((part, number(words.at(index + 1 + link.len()))?))
}
