//! `--format text`: each finding with its line of source, then one line of totals.

use std::env;
use std::io::{self, IsTerminal, Write};

use annotate_snippets::{AnnotationKind, Level, Origin, Renderer, Snippet};
use gate_base::text;

use crate::change::Located;
use crate::cli::report::Report;

/// `of_change` says that only new findings were looked for.
pub fn write(out: &mut impl Write, report: &Report, of_change: bool) -> io::Result<()> {
    let renderer = if wants_colour() { Renderer::styled() } else { Renderer::plain() };
    for located in &report.results.findings {
        writeln!(out, "{}\n", render(&renderer, located, report))?;
    }
    writeln!(out, "{}", totals(report, of_change))
}

fn wants_colour() -> bool {
    io::stdout().is_terminal()
        && env::var_os("NO_COLOR").is_none_or(|value| value.is_empty())
        && env::var_os("TERM").is_none_or(|term| term != "dumb")
}

fn render(
    renderer: &Renderer,
    Located { finding, source_line, columns }: &Located,
    report: &Report,
) -> String {
    let level = if finding.blocking { Level::ERROR } else { Level::NOTE };
    let title = level.primary_title(super::problem(finding)).id(finding.kind.as_str());
    let path = text::clean(&finding.path, usize::MAX);
    let group = if source_line.is_empty() {
        title.element(Origin::path(path).line(finding.line))
    } else {
        let marker =
            AnnotationKind::Primary.span(columns.clone()).label(super::advice(finding, report));
        let snippet = Snippet::source(source_line).path(path).line_start(finding.line);
        title.element(snippet.annotation(marker))
    };
    renderer.render(&[group])
}

fn totals(report: &Report, of_change: bool) -> String {
    let counted =
        |count: usize, noun: &str| format!("{count} {noun}{}", if count == 1 { "" } else { "s" });
    let (results, blocking) = (&report.results, report.blocking());
    let mut parts = vec![match blocking {
        0 => "Nothing blocking".to_owned(),
        _ => counted(blocking, "blocking finding"),
    }];
    parts[0] +=
        &format!(" in {}", counted(results.files, if of_change { "changed file" } else { "file" }));
    let notes = results.findings.len() - blocking;
    let others = [
        (notes, counted(notes, "note")),
        (report.allowed, format!("{} allowed", report.allowed)),
        (results.unchecked.len(), counted(results.unchecked.len(), "file") + " not checked"),
    ];
    parts.extend(others.into_iter().filter(|(count, _)| *count > 0).map(|(_, part)| part));
    parts.join("; ") + "."
}
