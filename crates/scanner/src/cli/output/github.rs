//! `--format github`: workflow commands, which GitHub Actions shows as annotations.

use std::io::{self, Write};

use crate::cli::report::Report;

pub fn write(out: &mut impl Write, report: &Report) -> io::Result<()> {
    for located in &report.results.findings {
        let finding = &located.finding;
        let level = if finding.blocking { "error" } else { "notice" };
        write!(out, "::{level} file={},line={}", property(&finding.path), finding.line)?;
        if let Some(columns) = super::columns(located) {
            write!(out, ",col={},endColumn={}", columns.start, columns.end)?;
        }
        let (kind, message) = (finding.kind.as_str(), data(&super::message(finding, report)));
        writeln!(out, ",title=Disabled test ({kind})::{message}")?;
    }
    for file in &report.results.unchecked {
        let (path, why) = (property(&file.path), data(&file.why));
        writeln!(out, "::warning file={path},title=Not checked for disabled tests::{why}")?;
    }
    Ok(())
}

/// A line break in a name would otherwise start a command of the name's choosing, and an escape
/// character would reach the terminal of whoever reads the log.
fn data(text: &str) -> String {
    let escape = |c: char| match c.is_control() || c == '%' {
        true => format!("%{:02X}", u32::from(c)),
        false => c.to_string(),
    };
    text.chars().map(escape).collect()
}

fn property(text: &str) -> String {
    data(text).replace(':', "%3A").replace(',', "%2C")
}
