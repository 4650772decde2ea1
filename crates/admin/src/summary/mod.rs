//! `subagent-gate summary`: what a session's agents did, and what is still open.

mod agent;
mod find;
mod html;
mod json;
mod markdown;
mod old;
mod session;
mod text;
mod timeline;

use std::io::{self, BufWriter, ErrorKind, Write};
use std::iter;
use std::mem::ManuallyDrop;
use std::process::ExitCode;

use clap::builder::PossibleValuesParser;
use gate::item::KINDS;
use session::{Listed, Session};

/// Options of `subagent-gate summary`.
#[derive(Debug, clap::Args)]
#[command(after_help = "Exits 1 if an open item is red or undisclosed, 0 if none is, and 3 if it \
                        could not run or finds no session.")]
pub struct SummaryArgs {
    /// The session's id, or the start of it [default: this project's latest]
    #[arg(long, value_name = "ID", value_parser = clap::builder::NonEmptyStringValueParser::new())]
    session: Option<String>,
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
    /// Exit 1 only if an open item is of one of these kinds, disclosed or not
    #[arg(long, value_name = "KIND,...", value_delimiter = ',', ignore_case = true, value_parser = PossibleValuesParser::new(KINDS))]
    fail_on: Vec<String>,
}

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
enum Format {
    Text,
    Markdown,
    Json,
    /// One self-contained page, with a timeline
    Html,
}

/// Prints the summary, and gives the exit code that a CI job goes by.
pub fn run(args: &SummaryArgs) -> anyhow::Result<ExitCode> {
    // Freeing a long session piece by piece would take a tenth of the time, and the process ends.
    let session = ManuallyDrop::new(Session::read(&find::ledger(args.session.as_deref())?)?);
    let mut out = BufWriter::with_capacity(64 << 10, io::stdout().lock());
    let written = match args.format {
        Format::Text => out.write_all(text::render(&session)?.as_bytes()),
        Format::Markdown => out.write_all(markdown::render(&session)?.as_bytes()),
        Format::Json => json::write(&mut out, &session),
        Format::Html => html::write(&mut out, &session),
    };
    // A reader that leaves early, such as `head`, must not turn a failure into a pass.
    match written.and_then(|()| out.flush()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(u8::from(session.open.iter().any(|item| args.fails_on(item))).into()),
    }
}

impl SummaryArgs {
    fn fails_on(&self, item: &Listed) -> bool {
        if self.fail_on.is_empty() {
            item.is_grave()
        } else {
            self.fail_on.iter().any(|kind| kind.eq_ignore_ascii_case(item.kind))
        }
    }
}

/// A sentence of ours as stretches of words, each with the code between backticks that follows it.
fn code_spans(sentence: &str) -> impl Iterator<Item = (&str, Option<&str>)> {
    let split =
        |text| memchr::memchr(b'`', str::as_bytes(text)).map(|at| (&text[..at], &text[at + 1..]));
    let mut rest = sentence;
    iter::from_fn(move || {
        let (words, after) = split(rest).unwrap_or((rest, ""));
        let span = split(after);
        let piece = (!rest.is_empty()).then_some((words, span.map(|(code, _)| code)));
        rest = span.map_or(after, |(_, after)| after);
        piece
    })
}
