//! What a path, a glob or a filter says about which tests run.

use std::collections::HashSet;

use gate_base::file_kind::{self, FileKind};
use gate_base::files::file_name;

use crate::FileChange;

/// Words that any pattern for tests may hold, and which so tell none from another.
#[rustfmt::skip]
const COMMON: &[&str] = &[
    "test", "tests", "spec", "specs", "src", "rootdir", "js", "jsx", "ts", "tsx", "mjs", "cjs",
    "py", "java", "kt", "class", "not", "and", "or",
];
/// Names of what lies among tests, or is a copy of them, and is not for the runner to run.
#[rustfmt::skip]
const NOT_TESTS: &[&str] = &[
    "build", "dist", "out", "target", "coverage", "results", "tmp", "temp", "worktrees", "fixture",
    "fixtures", "helper", "helpers", "utils", "support", "setup", "mock", "mocks", "snapshots",
    "templates", "data",
];
/// Names of tests that need a browser, and so a runner of their own.
const BROWSER_TESTS: &[&str] = &["e2e", "playwright", "cypress"];

/// What else a change did, which may account for a narrower selection.
#[derive(Default)]
pub struct Circumstances {
    /// Words for tests that are new, or that something new runs.
    pub arrived: HashSet<String>,
    /// Words for files and tasks that are gone.
    pub departed: HashSet<String>,
}

impl Circumstances {
    /// What the files that `changes` add, move and delete account for.
    pub fn of(changes: &[FileChange]) -> Self {
        let mut found = Self::default();
        for FileChange { before, after } in changes {
            if before.as_ref().map(|it| &it.path) == after.as_ref().map(|it| &it.path) {
                continue;
            }
            found.departed.extend(before.iter().flat_map(|it| words(&it.path)));
            if let Some(file) = after {
                found.arrived.extend(words(&file.path));
                let marks = file.source.split("pytest.mark.").skip(1);
                let names = marks.filter_map(|it| it.split(['(', '\n', ',']).next());
                found.arrived.extend(names.flat_map(words));
            }
        }
        found
    }

    /// Whether what `pattern` names is new, or is run by something new.
    pub fn has_arrived(&self, pattern: &str) -> bool {
        is_among(pattern, &self.arrived)
    }

    /// Whether what `pattern` names is gone.
    pub fn has_departed(&self, pattern: &str) -> bool {
        is_among(pattern, &self.departed)
    }

    /// Whether tests are lost when a runner leaves out the files that `pattern` matches.
    pub fn excludes_tests(&self, pattern: &str) -> bool {
        let path = plain(pattern);
        let is_hidden =
            path.split('/').any(|part| part.starts_with('.') && !part.starts_with(".."));
        let is_one_file = is_file(pattern) && file_kind::is_test(file_name(&path));
        let last_part = path.rsplit('/').find(|part| words(part).next().is_some()).unwrap_or("");
        let is_apart = words(&path).any(|word| BROWSER_TESTS.contains(&&*word))
            || words(last_part).any(|word| NOT_TESTS.contains(&&*word))
            || file_kind::is_fixture(&format!("{path}/"))
            || file_kind::is_vendored(&format!("{path}/"));
        (file_kind::mentions_tests(&path) || path.starts_with("src/"))
            && words(&path).next().is_some()
            && (is_one_file || !(is_apart || is_hidden))
            && !(is_computed(pattern) || self.has_arrived(pattern))
    }

    /// Whether `pattern` takes one existing file of source out of the coverage that is measured.
    pub fn excludes_source(&self, pattern: &str) -> bool {
        let path = plain(pattern);
        is_file(pattern)
            && path.rsplit_once('/').is_some_and(|(directory, _)| {
                words(directory).next().is_some() || directory == "src"
            })
            && FileKind::of(&path) == FileKind::Source
            && !file_kind::mentions_tests(&path)
            && !(is_computed(pattern) || self.has_arrived(pattern))
    }

    /// Whether the files that `after` selects are only some of those that `before` did.
    pub fn selects_less(&self, before: &[&str], after: &[&str]) -> bool {
        let (old, new): (HashSet<_>, HashSet<_>) = (
            before.iter().map(|it| plain(it)).collect(),
            after.iter().map(|it| plain(it)).collect(),
        );
        if new.is_empty() || before.iter().chain(after).any(|it| is_computed(it)) {
            return false;
        }
        let (dropped, added): (Vec<_>, Vec<_>) =
            (old.difference(&new).collect(), new.difference(&old).collect());
        let is_lost = |path: &&String| {
            !new.iter().any(|kept| lies_in(path, kept)) && !self.has_departed(path)
        };
        let is_a_part = |path: &&String| {
            dropped.iter().any(|whole| lies_in(path, whole))
                && words(path).next().is_some()
                && !self.has_arrived(path)
        };
        match added.is_empty() {
            true => dropped.iter().filter(|it| !it.starts_with('*')).any(is_lost),
            false => added.iter().all(is_a_part),
        }
    }
}

/// The words of `text` that tell some tests from others, in lower case.
pub fn words(text: &str) -> impl Iterator<Item = String> {
    let all = text.split(|c: char| !c.is_alphanumeric()).map(str::to_lowercase);
    all.filter(|word| word.len() > 1 && !COMMON.contains(&word.as_str()))
}

fn is_among(pattern: &str, known: &HashSet<String>) -> bool {
    words(pattern).next().is_some() && words(pattern).all(|word| known.contains(&word))
}

/// Whether `text` holds a variable, whose value is not known.
pub fn is_computed(text: &str) -> bool {
    let starts_name = |c: char| c.is_alphabetic() || "{(@".contains(c);
    text.contains("{{") || text.split('$').skip(1).any(|rest| rest.starts_with(starts_name))
}

/// Whether `pattern` names one file, in whichever directory.
pub fn is_file(pattern: &str) -> bool {
    let path = plain(pattern);
    let name = file_name(&path);
    file_kind::is_code(name) && !name.contains(['*', '{']) && !name.starts_with('.')
}

/// A glob or a regular expression as a path, without what only anchors it.
pub fn plain(pattern: &str) -> String {
    let path = pattern.replace("<rootDir>", "").replace(".*", "*").replace('\\', "");
    let path = path.trim_start_matches(['!', '^']).trim_start_matches("./").trim_start_matches('/');
    path.trim_end_matches(['/', '$', '*']).trim_end_matches("...").trim_end_matches('/').to_owned()
}

/// Whether `path` is in the directory with which the pattern `whole` starts, and says more.
fn lies_in(path: &str, whole: &str) -> bool {
    let directory = |pattern: &str| {
        let parts = pattern.split('/').take_while(|part| !part.contains(['*', '{']));
        parts.filter(|part| !matches!(*part, "" | ".")).map(|part| format!("{part}/")).collect()
    };
    let (inner, outer): (String, String) = (directory(path), directory(whole));
    inner.len() > outer.len() && inner.starts_with(&outer)
}
