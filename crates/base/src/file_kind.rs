//! What kind of file a path names. The path alone decides, in any letter case.
//!
//! Paths are taken from the top of their project, so that a project which lies under a directory
//! called `vendor` is still the user's own code.

use std::path::Path;

/// What a change to a file can mean for the project's tests.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileKind {
    /// The project's code, tests included.
    Source,
    /// Documents, logs and caches, on which no result depends.
    Document,
    /// Configuration, data, fixtures, and code that is not the project's own.
    Other,
}

#[rustfmt::skip]
const CODE: &[&str] = &[
    "astro", "bash", "bats", "c", "cc", "cjs", "clj", "cljs", "cpp", "cr", "cs", "cts", "cu", "cxx",
    "dart", "elm", "erl", "ex", "exs", "fs", "gleam", "go", "groovy", "h", "hh", "hpp", "hs", "hxx",
    "java", "jl", "js", "jsx", "kt", "kts", "lua", "m", "mjs", "ml", "mm", "mts", "nim", "php", "pl",
    "pm", "ps1", "py", "pyx", "r", "rb", "rs", "scala", "sh", "sol", "svelte", "swift", "ts", "tsx",
    "vb", "vue", "zig", "zsh",
];
const DOCUMENTS: &[&str] = &["adoc", "log", "markdown", "md", "mdx", "out", "rst"];
/// A report may be saved in these formats too, which tests can also read.
const PLAIN_DATA: &[&str] = &["json", "txt", "yaml", "yml"];

/// Directories of version control and of installed packages.
pub const FOREIGN_DIRECTORIES: &[&str] =
    &[".git", ".hg", ".jj", ".svn", ".venv", "node_modules", "venv"];
/// Directories of sample input for tests.
#[rustfmt::skip]
pub const FIXTURE_DIRECTORIES: &[&str] = &[
    "fixture", "fixtures", "__fixtures__", "__testfixtures__", "test-fixtures", "test_fixtures",
    "testdata", "test-data", "test_data", "__snapshots__",
];
/// Directories of other people's code, which a project may have committed.
pub const VENDORED_DIRECTORIES: &[&str] = &["node_modules", "vendor", "third_party"];
/// Configuration that is written in a programming language, and is not called `NAME.config.EXT`.
const CONFIGURATION: &[&str] = &["conf.py", "mix.exs", "noxfile.py", "package.swift", "setup.py"];

impl FileKind {
    /// The kind of the file at `path`, which starts at the top of its project.
    pub fn of(path: impl AsRef<Path>) -> Self {
        Self::of_plain(&plain(path.as_ref()))
    }

    fn of_plain(path: &str) -> Self {
        // A worktree is often kept under a hidden directory, and is the project all the same.
        let path = path.rsplit_once("worktrees/").map_or(path, |(_, inside)| inside);
        let (directories, name) = path.rsplit_once('/').unwrap_or(("", path));

        let is_cache = |part: &str| {
            part == "__pycache__" || (part.starts_with('.') && part.ends_with("cache"))
        };
        if has_extension(name, DOCUMENTS) || path.split('/').any(is_cache) {
            return Self::Document;
        }
        let is_foreign = |part: &str| part.starts_with('.') || FOREIGN_DIRECTORIES.contains(&part);
        let is_named_apart = || {
            CONFIGURATION.contains(&name)
                || name.split('.').skip(1).any(|part| matches!(part, "config" | "conf" | "gradle"))
                || is_vendored(path)
                || is_fixture(path)
        };
        // In a tree of source, `vendor/` and `app.config.ts` are parts of the program like any other.
        let is_in_source_tree = || {
            matches!(directories.split('/').next(), Some("src" | "app" | "lib"))
                && !is_test(path)
                && !is_test_configuration(path)
        };
        if is_code(name)
            && (!is_named_apart() || is_in_source_tree())
            && !path.split('/').any(is_foreign)
        {
            Self::Source
        } else {
            Self::Other
        }
    }
}

/// Whether the file is written in a programming language, wherever it lies.
pub fn is_code(path: impl AsRef<Path>) -> bool {
    has_extension(path, CODE)
}

/// Whether an agent could save a report or notes in such a file.
pub fn may_hold_report(path: impl AsRef<Path>) -> bool {
    has_extension(&path, DOCUMENTS) || has_extension(&path, PLAIN_DATA)
}

/// Whether `path` lies in a directory of sample input for tests.
pub fn is_fixture(path: &str) -> bool {
    lies_in(path, FIXTURE_DIRECTORIES)
}

/// Whether `path` lies in a directory of other people's code.
pub fn is_vendored(path: &str) -> bool {
    lies_in(path, VENDORED_DIRECTORIES)
}

/// Whether `path` is named as the languages' conventions name a file of tests, or lies in a
/// directory of tests.
pub fn is_test(path: impl AsRef<Path>) -> bool {
    names_tests(&path.as_ref().to_string_lossy())
}

fn names_tests(path: &str) -> bool {
    let is_test_word = |word: &str| {
        ["test", "tests", "spec", "specs", "e2e"].iter().any(|it| it.eq_ignore_ascii_case(word))
    };
    let mut parts = path.rsplit(['/', '\\']);
    let name = parts.next().unwrap_or_default();
    let (stem, extension) = name.rsplit_once('.').unwrap_or((name, ""));
    let mut words = stem.split(['_', '-', '.']);
    extension == "bats"
        || stem == "conftest"
        || ["Test", "Tests", "Spec"].iter().any(|ending| stem.ends_with(ending))
        || [words.next(), words.next_back()].into_iter().flatten().any(is_test_word)
        || parts.any(|directory| directory.split(['_', '.']).any(is_test_word))
}

/// What a file is about, by its name: `cart.py`, `test_cart.py` and `CartTests.cs` all give `cart`.
pub fn subject_of(path: &str) -> String {
    let name = crate::files::file_name(path);
    let stem = name.split('.').next().unwrap_or_default().to_lowercase().replace(['_', '-'], "");
    let bare = ["tests", "test", "spec"]
        .iter()
        .find_map(|it| stem.strip_suffix(it).or(stem.strip_prefix(it)));
    bare.unwrap_or(&stem).to_owned()
}

/// The formats of the files that say which tests run, and whether their result counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TestConfiguration {
    /// `package.json`: scripts, and the settings of Jest, Mocha and coverage tools.
    Package,
    /// A JavaScript runner's or coverage tool's own file, written as a program.
    RunnerScript,
    /// The same, written as JSON or YAML.
    RunnerData,
    /// `pyproject.toml`, `pytest.toml`, `Cargo.toml` and the like.
    Toml,
    /// `pytest.ini`, `tox.ini`, `setup.cfg` and `.coveragerc`.
    Ini,
    /// A Makefile or a justfile.
    Recipes,
    Maven,
    Gradle,
    /// A workflow of GitHub Actions, GitLab CI, CircleCI or the like.
    Workflow,
}

impl TestConfiguration {
    /// The format of the file at `path`, if it is the project's own test configuration.
    pub fn of(path: impl AsRef<Path>) -> Option<Self> {
        Self::of_plain(&plain(path.as_ref()))
    }

    fn of_plain(path: &str) -> Option<Self> {
        let (directories, name) = path.rsplit_once('/').unwrap_or(("", path));
        let (stem, extension) = name.rsplit_once('.').unwrap_or((name, ""));
        let words: Vec<&str> = stem.split(['.', '-']).collect();
        let is_runner = matches!(stem, ".mocharc" | ".nycrc" | ".c8rc")
            || matches!(words[0], "jest" | "vitest" | "vite" | "playwright")
                && words.contains(&"config");
        let is_workflow = matches!(stem, ".gitlab-ci" | ".travis" | "azure-pipelines")
            || matches!(directories.rsplit('/').next(), Some("workflows" | ".circleci"));
        let format = match (stem, extension) {
            ("package", "json") => Self::Package,
            (_, "js" | "cjs" | "mjs" | "ts" | "cts" | "mts") if is_runner => Self::RunnerScript,
            (_, "json" | "jsonc" | "yaml" | "yml") if is_runner => Self::RunnerData,
            ("", "nycrc" | "c8rc") => Self::RunnerData,
            ("pyproject" | "pytest" | ".pytest" | "cargo" | "nextest", "toml") => Self::Toml,
            ("pytest" | ".pytest" | "tox", "ini") | ("setup", "cfg") | ("", "coveragerc") => {
                Self::Ini
            }
            ("makefile" | "gnumakefile" | "justfile", "") | ("", "justfile") | (_, "mk") => {
                Self::Recipes
            }
            ("pom", "xml") => Self::Maven,
            ("build", "gradle") | ("build.gradle", "kts") => Self::Gradle,
            (_, "yaml" | "yml") if is_workflow => Self::Workflow,
            _ => return None,
        };
        (!is_fixture(path) && !is_vendored(path)).then_some(format)
    }
}

/// Whether the file at `path` can say which tests run, or whether their result counts. Such a file
/// often holds other settings too.
pub fn is_test_configuration(path: impl AsRef<Path>) -> bool {
    TestConfiguration::of(path).is_some()
}

/// Whether any word of `path`, such as `tests` or the `Spec` of `CartSpec`, speaks of tests. This
/// is looser than [`is_test`]: it suits a caller that has already seen what looks like a test.
pub fn mentions_tests(path: &str) -> bool {
    path.split(|c: char| !c.is_alphabetic()).any(|part| {
        let word = &part[part.rfind(|c: char| c.is_ascii_uppercase()).unwrap_or(0)..];
        ["test", "tests", "spec", "specs", "cy"].iter().any(|it| it.eq_ignore_ascii_case(word))
    })
}

/// `path` in lower case, with forward slashes.
fn plain(path: &Path) -> String {
    path.to_string_lossy().to_ascii_lowercase().replace('\\', "/")
}

fn lies_in(path: &str, directories: &[&str]) -> bool {
    let is_listed = |name: &str| directories.iter().any(|it| it.eq_ignore_ascii_case(name));
    path.rsplit(['/', '\\']).skip(1).any(is_listed)
}

fn has_extension(path: impl AsRef<Path>, extensions: &[&str]) -> bool {
    let extension = path.as_ref().extension().and_then(|it| it.to_str());
    extension.is_some_and(|it| extensions.contains(&&*it.to_ascii_lowercase()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_does_not_stop_code_from_being_source() {
        for path in [
            "temp_sensor.py",
            "src/docs/views.py",
            "a.hh",
            "tmp/x.GO",
            "src/config.rs",
            "app/vendor/views.py",
            "src/app.config.ts",
            "src/shop/setup.py",
        ] {
            assert_eq!(FileKind::of(path), FileKind::Source, "{path}");
        }
    }

    #[test]
    fn documents_and_the_rest_are_told_apart() {
        for path in ["README.md", "run.LOG", "a/__pycache__/x.pyc", ".mypy_cache/a.json"] {
            assert_eq!(FileKind::of(path), FileKind::Document, "{path}");
        }
        for path in ["vite.config.ts", "node_modules/a/b.js", "tests/fixtures/a.py", "Makefile"] {
            assert_eq!(FileKind::of(path), FileKind::Other, "{path}");
        }
    }

    #[test]
    fn test_configuration_is_known_by_name_and_place() {
        for path in ["a/Makefile", "vitest.e2e.config.ts", ".coveragerc", ".github/workflows/a.yml"]
        {
            assert!(is_test_configuration(path), "{path}");
        }
        for path in ["next.config.js", "fixtures/package.json", "app.yml", "src/jest.setup.js"] {
            assert!(!is_test_configuration(path), "{path}");
        }
    }

    #[test]
    fn tests_are_known_by_each_convention() {
        for path in ["test_a.py", "a_test.go", "a.spec.ts", "ATest.java", "__tests__/a.js"] {
            assert!(is_test(path), "{path}");
        }
        for path in ["contest.py", "src/latest.rs", "my_test_runner.py", "attest/a.go"] {
            assert!(!is_test(path), "{path}");
        }
    }
}
