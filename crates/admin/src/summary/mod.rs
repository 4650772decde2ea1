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

use std::io::{self, ErrorKind, Write};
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
    #[arg(long, value_name = "KIND,...", value_delimiter = ',', value_parser = PossibleValuesParser::new(KINDS))]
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
    let session = Session::read(&find::ledger(args.session.as_deref())?)?;
    let output = match args.format {
        Format::Text => text::render(&session)?,
        Format::Markdown => markdown::render(&session)?,
        Format::Json => json::render(&session)?,
        Format::Html => html::render(&session)?,
    };
    // A reader that leaves early, such as `head`, must not turn a failure into a pass.
    match io::stdout().write_all(output.as_bytes()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(u8::from(session.open.iter().any(|item| args.fails_on(item))).into()),
    }
}

impl SummaryArgs {
    fn fails_on(&self, item: &Listed) -> bool {
        if self.fail_on.is_empty() {
            item.is_grave()
        } else {
            self.fail_on.iter().any(|kind| kind == item.kind)
        }
    }
}

/// The pieces of a sentence of ours, each with whether it stands between backticks.
fn code_spans(sentence: &str) -> impl Iterator<Item = (bool, &str)> {
    let backticks = sentence.matches('`').count();
    sentence.split('`').enumerate().map(move |(at, piece)| (at % 2 == 1 && at < backticks, piece))
}
