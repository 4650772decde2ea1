//! `--format json`: one object, for scripts.

use std::io::{self, Write};

use crate::change::{Located, NotChecked};
use serde::Serialize;

use crate::cli::report::Report;

#[derive(Serialize)]
struct Document<'a> {
    findings: Vec<JsonFinding<'a>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    unchecked: Vec<JsonNotChecked<'a>>,
}

#[derive(Serialize)]
struct JsonFinding<'a> {
    path: &'a str,
    line: usize,
    kind: &'a str,
    test: &'a str,
    blocking: bool,
}

#[derive(Serialize)]
struct JsonNotChecked<'a> {
    path: &'a str,
    why: &'a str,
}

pub fn write(out: &mut impl Write, Report { results, .. }: &Report) -> io::Result<()> {
    let findings = results.findings.iter().map(|Located { finding, .. }| JsonFinding {
        path: &finding.path,
        line: finding.line,
        kind: finding.kind.as_str(),
        test: &finding.test,
        blocking: finding.blocking,
    });
    let unchecked =
        results.unchecked.iter().map(|NotChecked { path, why }| JsonNotChecked { path, why });
    super::write_json(
        out,
        &Document { findings: findings.collect(), unchecked: unchecked.collect() },
    )
}
