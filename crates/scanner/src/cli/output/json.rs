//! `--format json`: one object, for scripts.

use std::io::{self, Write};

use gate_base::Rewrite;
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
    /// Only a comparison can tell.
    #[serde(skip_serializing_if = "Option::is_none")]
    weakens: Option<bool>,
    #[serde(flatten)]
    rewrite: Option<&'a Rewrite>,
}

pub fn write(
    out: &mut impl Write,
    Report { results, .. }: &Report,
    of_change: bool,
) -> io::Result<()> {
    let findings = results.findings.iter().map(|Located { finding, .. }| JsonFinding {
        path: &finding.path,
        line: finding.line,
        kind: finding.kind.as_str(),
        test: &finding.test,
        blocking: finding.blocking,
        weakens: of_change.then_some(finding.weakens),
        rewrite: finding.rewrite.as_ref(),
    });
    super::write_json(
        out,
        &Document { findings: findings.collect(), unchecked: &results.unchecked },
    )
}
