//! Reads the tables of cases in `tests/cases`, one file per language.
//!
//! A case starts with `=== PATH: title`. A line with a finding ends in `~~> KIND`, or in
//! `~~> KIND TEST` to check the name too, once for each finding. `KIND?` is a blocking kind that is
//! only a note there. Every other line must have no finding.

use std::fs;
use std::path::Path;

use gate_scanner::Finding;

const ARROW: &str = "~~>";

#[derive(Clone, Debug)]
pub struct Case {
    /// The table and line where the case starts, and its title.
    pub place: String,
    pub path: String,
    pub source: String,
    pub expected: Vec<Expected>,
}

#[derive(Clone, Debug)]
pub struct Expected {
    line: usize,
    kind: String,
    test: Option<String>,
}

impl Expected {
    pub fn matches(&self, finding: &Finding) -> bool {
        self.line == finding.line
            && self.kind == label(finding)
            && self.test.as_ref().is_none_or(|test| *test == finding.test)
    }
}

/// The kind of a finding as the tables write it.
pub fn label(finding: &Finding) -> String {
    let demoted = finding.kind.blocks() && !finding.blocking;
    format!("{}{}", finding.kind, if demoted { "?" } else { "" })
}

/// The cases of every table.
pub fn all() -> Vec<Case> {
    let directory = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cases");
    let mut tables: Vec<_> =
        fs::read_dir(directory).unwrap().map(|entry| entry.unwrap().path()).collect();
    tables.sort();
    tables.iter().flat_map(|table| read(table)).collect()
}

fn read(table: &Path) -> Vec<Case> {
    let name = table.file_name().unwrap().display();
    let mut cases: Vec<Case> = Vec::new();
    for (number, line) in (1..).zip(fs::read_to_string(table).unwrap().lines()) {
        if let Some(header) = line.strip_prefix("=== ") {
            let (path, title) = header.split_once(": ").expect("a header is `=== PATH: title`");
            let place = format!("{name}:{number} ({title})");
            cases.push(Case {
                place,
                path: path.to_owned(),
                source: String::new(),
                expected: Vec::new(),
            });
            continue;
        }
        let case = cases.last_mut().expect("a table starts with a header");
        let mut parts = line.split(ARROW);
        case.source += parts.next().unwrap().trim_end();
        case.source.push('\n');
        for part in parts.map(str::trim) {
            let (kind, test) =
                part.split_once(' ').map_or((part, None), |(kind, test)| (kind, Some(test)));
            let line = case.source.lines().count();
            case.expected.push(Expected {
                line,
                kind: kind.to_owned(),
                test: test.map(str::to_owned),
            });
        }
    }
    cases
}
