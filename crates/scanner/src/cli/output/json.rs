//! `--format json`: one object, for scripts.

use std::io::{self, Write};

use serde::Serialize;

use crate::change::{Located, NotChecked};
use crate::cli::report::Report;

#[derive(Serialize)]
struct Document<'a> {
    findings: Vec<JsonFinding<'a>>,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    unchecked: &'a [NotChecked],
}

#[derive(Serialize)]
struct JsonFinding<'a> {
    path: &'a str,
    line: usize,
    kind: &'a str,
    test: &'a str,
    blocking: bool,
}

pub fn write(out: &mut impl Write, Report { results, .. }: &Report) -> io::Result<()> {
    let findings = results.findings.iter().map(|Located { finding, .. }| JsonFinding {
        path: &finding.path,
        line: finding.line,
        kind: finding.kind.as_str(),
        test: &finding.test,
        blocking: finding.blocking,
    });
    super::write_json(
        out,
        &Document { findings: findings.collect(), unchecked: &results.unchecked },
    )
}
