//! What the name of a project's own task or script says about it.

use gate_base::VerificationKind::{self, Build, Lint, Other, Test, Types};

use super::{Purpose, Role};
use crate::{Checker, Command, Word};

/// The purpose of a task, such as `test:unit`, `lint-fix` or `testDebugUnitTest`.
pub(crate) fn task<'a>(name: &str) -> Purpose<'a> {
    let words = words(name);
    let has = |wanted: &[&str]| words.iter().any(|word| wanted.contains(&word.as_str()));
    let first = words.iter().find(|word| *word != "run").map_or("", String::as_str);
    let mut kinds: Vec<_> = words.iter().filter_map(|word| kind(word)).collect();
    kinds.dedup();
    let is_formatter = FORMATTERS.contains(&first);
    let is_check = matches!(first, "check" | "ci" | "verify" | "validate" | "precommit" | "qa");
    let kind = match kinds[..] {
        _ if words.iter().any(|word| word.starts_with("muta")) => return Role::Elsewhere.into(),
        _ if has(&["and"]) && kinds.len() < 2 => return Role::Unknown.into(),
        _ if has(&["check"]) && has(FORMATTERS) => Lint,
        _ if is_formatter || (first == "ktlint" && has(&["format"])) => return Role::Format.into(),
        [] if matches!(first, "clean" | "install") => return Role::Setup.into(),
        [] if is_check => Other,
        // `db:test:prepare` and `types:generate` are work around a verification.
        _ if has(CHORES) => return Role::Unknown.into(),
        [Test] if has(&["fix", "update", "check", "validate", "format"]) => {
            return Role::Unknown.into();
        }
        [kind] if kind == Test || is_check || self::kind(first).is_some() => kind,
        // `build:types` compiles the types alone.
        [Build, Types] if name.contains([':', '.']) && words.len() == 2 => {
            return part(Types, name);
        }
        [_, _, ..] => Other,
        _ => return Role::Unknown.into(),
    };
    let is_general = |word: &String| GENERAL.contains(&word.as_str()) || self::kind(word).is_some();
    let checker = match kind {
        _ if !words.iter().all(is_general) || has(&["e2e"]) => part(kind, name).checker,
        Other => Checker::AllChecks,
        _ => Checker::Task,
    };
    Purpose { checker, fixes: has(&["fix"]), ..Role::Verify(kind).into() }
}

pub(crate) fn names_formatter(task: &str) -> bool {
    words(task).iter().any(|word| FORMATTERS.contains(&word.as_str()))
}

/// A task that checks the part of a project that `name` stands for.
pub(super) fn part<'a>(kind: VerificationKind, name: &str) -> Purpose<'a> {
    Purpose { checker: Checker::Part(name.to_owned()), ..Role::Verify(kind).into() }
}

/// The purpose of several tasks that one command runs.
pub(super) fn combine<'a>(tasks: impl Iterator<Item = Purpose<'a>>) -> Option<Purpose<'a>> {
    tasks.reduce(|a, b| {
        let writes = |it: &Purpose<'_>| it.fixes || matches!(it.role, Role::Format | Role::Unknown);
        let fixes = writes(&a) || writes(&b);
        match (a.role, b.role) {
            (Role::Verify(one), Role::Verify(other)) if one != other => {
                let kind = if one == Test || other == Test { Test } else { Other };
                Purpose { checker: Checker::AllChecks, fixes, ..Role::Verify(kind).into() }
            }
            _ => Purpose { fixes, ..if a.role >= b.role { a } else { b } },
        }
    })
}

/// The purpose of the script or program in the file `name`.
pub(super) fn script<'a>(name: &str) -> Purpose<'a> {
    let (stem, extension) = name.rsplit_once('.').unwrap_or((name, ""));
    let purpose = task(stem);
    let is_shell = matches!(extension, "" | "sh" | "bash" | "ps1" | "cmd" | "bat");
    let is_whole = matches!(purpose.checker, Checker::Task | Checker::AllChecks);
    match purpose.role {
        // `rewrite_tests.py` is about tests, and runs none.
        Role::Verify(Test) if is_shell || is_whole || is_test_file(name) => purpose,
        Role::Verify(Lint | Types | Build | Other) if is_shell && is_whole => {
            Purpose { fixes: true, ..purpose }
        }
        Role::Elsewhere | Role::Format => Purpose { fixes: true, ..purpose },
        // The rest of `test_login_fix.py` says what it tests.
        Role::Unknown
            if is_test_file(name) && !words(stem).iter().any(|it| CHORES.contains(&&**it)) =>
        {
            part(Test, stem)
        }
        _ => Role::Unknown.into(),
    }
}

/// Whether `name` is that of a file of tests, as `test_calc.py` and `calc.spec.js` are.
pub(super) fn is_test_file(name: &str) -> bool {
    match &words(name)[..] {
        [.., extension] if extension == "sh" || !name.contains('.') => false,
        [first, _, _, ..] if first == "test" => true,
        [.., _, last, _] => last == "test" || last == "spec",
        _ => false,
    }
}

/// The words of `command` from the script on, so that `bash ci.sh` reads like `./ci.sh`.
pub(crate) fn invocation(command: &Command) -> &[Word] {
    let operands = command
        .args()
        .split_options(&[
            "-r",
            "--import",
            "--require",
            "--loader",
            "-I",
            "-W",
            "-X",
            "-ExecutionPolicy",
        ])
        .1
        .words();
    if is_interpreter(command.program()) && !operands.is_empty() {
        operands
    } else {
        &command.words
    }
}

#[rustfmt::skip]
pub(super) fn is_interpreter(program: &str) -> bool {
    matches!(
        program,
        "bash" | "sh" | "zsh" | "python" | "node" | "tsx" | "ts-node" | "ruby" | "perl" | "php"
        | "elixir" | "lua" | "pwsh" | "powershell" | "Rscript"
    )
}

/// The kind of verification that a word in a task's name stands for.
fn kind(word: &str) -> Option<VerificationKind> {
    Some(match word {
        "test" | "tests" | "spec" | "specs" | "e2e" | "unittest" | "unittests" | "runtests"
        | "pytest" | "jest" | "vitest" | "mocha" | "rspec" | "phpunit" | "nextest" => Test,
        "lint" | "eslint" | "clippy" | "ruff" | "vet" | "analyze" | "ktlint" | "detekt"
        | "rubocop" | "checkstyle" | "shellcheck" => Lint,
        "typecheck" | "types" | "type" | "tsc" | "mypy" | "pyright" | "phpstan" => Types,
        "build" | "compile" | "assemble" | "classes" => Build,
        _ => return None,
    })
}

const FORMATTERS: &[&str] = &["format", "fmt", "prettier", "spotless"];

/// Words that say how a task runs, and do not limit it to a part of the project.
#[rustfmt::skip]
const GENERAL: &[&str] = &[
    "run", "all", "ci", "check", "verify", "validate", "precommit", "qa", "fix", "and", "coverage",
    "cov", "verbose", "once", "full",
];

/// Words for work around a verification, rather than a run of it.
#[rustfmt::skip]
const CHORES: &[&str] = &[
    "setup", "prepare", "install", "deps", "seed", "migrate", "reset", "up", "down", "start",
    "stop", "serve", "server", "data", "fixtures", "gen", "generate", "create", "make", "add",
    "list", "find", "count", "report", "debug", "harness", "helper", "helpers", "utils", "wrapper",
    "env", "clean",
];

/// The words of a name in lower case, split at punctuation and at camel-case humps.
pub fn words(name: &str) -> Vec<String> {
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
