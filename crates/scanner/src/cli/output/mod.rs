//! The four formats. Each shows the same findings.

mod github;
mod json;
mod sarif;
mod text;

use std::io::{self, Write};
use std::ops::Range;

use crate::Finding;
use crate::change::{Located, wording};
use crate::cli::args::{Args, Format};
use crate::cli::report::Report;

pub fn write(out: &mut impl Write, args: &Args, report: &Report) -> io::Result<()> {
    let of_change = args.compares();
    match args.format {
        Format::Text => text::write(out, report, of_change),
        Format::Json => json::write(out, report, of_change),
        Format::Sarif => sarif::write(out, report, of_change),
        Format::Github => github::write(out, report),
    }
}

/// What to do about a finding, or why one of a blocking kind does not block.
fn advice(finding: &Finding, report: &Report) -> Option<String> {
    match finding {
        Finding { blocking: true, .. } => Some(wording::repair(finding)),
        Finding { waiver: Some(_), .. } => Some("waived by a comment that this change adds".into()),
        _ if report.newly_allowed.contains(&finding.path) => {
            Some("allowed by a setting that this change adds".into())
        }
        _ if finding.kind.blocks() => Some(wording::WHY_ONLY_A_NOTE.into()),
        _ => None,
    }
}

/// What is wrong. A note of a kind that is often harmless says when it is not.
fn problem(finding: &Finding) -> String {
    let is_in_doubt = !finding.kind.blocks() && finding.rewrite.is_none();
    let loss = if is_in_doubt && finding.weakens { ", which weakens the suite" } else { "" };
    wording::problem(finding) + loss
}

/// The problem and the advice in one line.
fn message(finding: &Finding, report: &Report) -> String {
    let problem = problem(finding);
    advice(finding, report).map_or_else(|| problem.clone(), |advice| format!("{problem}: {advice}"))
}

/// The marker's columns, in characters from 1. A test that is gone has none.
fn columns(Located { source_line, columns, .. }: &Located) -> Option<Range<usize>> {
    let column = |byte: usize| source_line[..byte].chars().count() + 1;
    (!columns.is_empty()).then(|| column(columns.start)..column(columns.end))
}

fn write_json(out: &mut impl Write, value: &impl serde::Serialize) -> io::Result<()> {
    serde_json::to_writer(&mut *out, value)?;
    writeln!(out)
}
