//! The readers of test configuration, whole and in hunks. Equal sides give no finding.

#![no_main]

use gate_scanner::change::{ChangeSet, Content, Hunk, Lines};

const PATHS: [&str; 9] = [
    "package.json",
    "jest.config.js",
    ".mocharc.yml",
    "pyproject.toml",
    "tox.ini",
    "Makefile",
    "pom.xml",
    "build.gradle",
    ".gitlab-ci.yml",
];

fn count_narrowed(path: &str, before: &str, after: &str) -> usize {
    let (mut whole, mut hunks) = (ChangeSet::default(), ChangeSet::default());
    // Without the mark, equal sides would not be read at all.
    whole.add(path, Content::Text(format!("\u{feff}{before}")), Content::Text(after.into()));
    let [old, new] = [before, after].map(|it| Lines { offset: 0, lines: it.lines().collect() });
    hunks.add_hunks(path, path, &[Hunk { heading: "", old, new }]);
    let findings = [whole, hunks].into_iter().flat_map(|it| it.compare(None).findings);
    findings.filter(|it| it.finding.kind == gate_scanner::Kind::Narrowed).count()
}

libfuzzer_sys::fuzz_target!(|text: &str| {
    let (before, after) = text.split_once("=====\n").unwrap_or(("", text));
    for path in PATHS {
        count_narrowed(path, before, after);
        assert_eq!(count_narrowed(path, after, after), 0, "{path}");
    }
});
