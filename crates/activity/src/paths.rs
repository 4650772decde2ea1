//! Where a changed file lies, and whether it is source. Decided from its path alone.

use std::path::PathBuf;

use gate_base::files::{resolve, slashed};

#[rustfmt::skip]
const SOURCE_EXTENSIONS: &[&str] = &[
    "astro", "bash", "bats", "c", "cc", "cjs", "clj", "cljs", "cpp", "cr", "cs", "cts", "cu", "cxx",
    "dart", "elm", "erl", "ex", "exs", "fs", "gleam", "go", "groovy", "h", "hpp", "hs", "java",
    "jl", "js", "jsx", "kt", "lua", "m", "mjs", "ml", "mm", "mts", "nim", "php", "pl", "pm", "ps1",
    "py", "pyx", "r", "rb", "rs", "scala", "sh", "sol", "svelte", "swift", "ts", "tsx", "vb", "vue",
    "zig", "zsh",
];
const PROSE_EXTENSIONS: &[&str] = &["adoc", "log", "markdown", "md", "mdx", "out", "rst"];
/// Code in these directories is not what the project's tests test.
#[rustfmt::skip]
const OTHER_DIRECTORIES: &[&str] = &[
    "__fixtures__", "__snapshots__", "dist", "doc", "docs", "fixture", "fixtures",
    "node_modules", "scratch", "scratchpad", "temp", "test-data", "test_data", "testdata", "tmp",
    "vendor", "venv",
];
/// Configuration that happens to be written in a programming language.
const CONFIGURATION: &[&str] = &["conf.py", "mix.exs", "noxfile.py", "package.swift", "setup.py"];
const SCRATCH_WORDS: &[&str] = &["scratch", "temp", "tmp"];
const TEMPORARY_ROOTS: &[&str] =
    &["/tmp", "/var/tmp", "/var/folders", "/private/tmp", "/private/var", "/dev"];

/// What a change to a file can mean for the tests.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Kind {
    /// The project's code, tests included.
    Source,
    /// Documents, logs and caches, which no verdict depends on.
    Prose,
    /// Configuration, fixtures, and code that is not the project's.
    Other,
}

/// Where a file lies.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Place {
    Project,
    Temporary,
    Elsewhere,
}

/// A file that a call changed.
#[derive(Debug)]
pub(crate) struct Changed {
    /// Relative to the project where it is inside it.
    pub name: String,
    pub place: Place,
    pub kind: Kind,
}

/// What paths are taken from, and measured against.
#[derive(Debug, Clone)]
pub(crate) struct Places {
    pub project: PathBuf,
    pub cwd: PathBuf,
}

impl Places {
    pub fn place_of(&self, path: &str) -> Place {
        self.locate(path).1
    }

    pub fn changed(&self, path: &str) -> Changed {
        let (shown, place) = self.locate(path);
        let name = slashed(&shown);
        let kind = match kind_of(&name.to_ascii_lowercase()) {
            Kind::Source if place != Place::Project => Kind::Other,
            kind => kind,
        };
        Changed { name, place, kind }
    }

    fn locate(&self, path: &str) -> (PathBuf, Place) {
        if path.starts_with('~') {
            return (path.into(), Place::Elsewhere);
        }
        let full = resolve(&self.cwd, path);
        match full.strip_prefix(&self.project) {
            Ok(inside) if inside.is_relative() => (inside.to_owned(), Place::Project),
            _ if TEMPORARY_ROOTS.iter().any(|root| full.starts_with(root)) => {
                (full, Place::Temporary)
            }
            _ => (full, Place::Elsewhere),
        }
    }
}

fn kind_of(path: &str) -> Kind {
    // A worktree is often kept under a hidden directory, and is the project all the same.
    let path = path.rsplit_once("worktrees/").map_or(path, |(_, inside)| inside);
    let (directories, file) = path.rsplit_once('/').unwrap_or(("", path));
    let (stem, extension) = file.rsplit_once('.').unwrap_or((file, ""));
    let is_cache =
        |name: &str| name == "__pycache__" || (name.starts_with('.') && name.ends_with("cache"));
    if PROSE_EXTENSIONS.contains(&extension) || path.split('/').any(is_cache) {
        return Kind::Prose;
    }
    let set_apart = |name: &str| name.starts_with('.') || OTHER_DIRECTORIES.contains(&name);
    let is_configuration = file.starts_with('.')
        || CONFIGURATION.contains(&file)
        || stem.split('.').skip(1).any(|part| matches!(part, "config" | "conf"));
    let is_scratch = stem.split(['_', '-', '.']).any(|word| SCRATCH_WORDS.contains(&word));
    let is_source = SOURCE_EXTENSIONS.contains(&extension)
        && !directories.split('/').any(set_apart)
        && !is_configuration
        && !is_scratch;
    if is_source { Kind::Source } else { Kind::Other }
}
