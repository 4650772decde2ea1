//! The one reader of Claude Code transcripts, shared by every hook.
//!
//! [`read`] streams a transcript as [`Step`]s, and consumers fold those into what they need.
//! The format is the host's own and keeps changing, so whatever is not
//! recognised is passed over, and whatever cannot be read is counted in the [`Extent`].

mod call;
mod file;
mod json;
mod meta;
#[cfg(feature = "mock")]
pub mod mock;
mod pairing;
mod prompt;
mod reply;
mod rows;
mod tail;
mod turn;

use std::io::{self, BufRead};
use std::ops::ControlFlow;
use std::path::Path;

pub use call::{Call, Replacement};
pub use file::{Error, MAX_FILE_BYTES, MAX_ROW_BYTES};
pub use meta::Meta;
pub use prompt::{ADDED_FACTS, Prompt, PromptKind};
pub use reply::{Reply, Status};
pub use rows::{Stamp, Text};
pub use tail::{Origin, origin, read_recent, recent_calls};
pub use turn::{Turn, read_turn};

/// One thing that happened to an agent. Its contents are decoded only when they are asked for.
#[derive(Debug)]
pub enum Step<'a> {
    /// The agent's system prompt, given once.
    SystemPrompt(&'a str),
    /// Something that the agent was told, other than a tool's result.
    Prompt(Prompt<'a>),
    /// One block of text that the agent wrote.
    Text(Text<'a>),
    /// A tool call, at the time that it was made.
    Call(Call<'a>),
    /// A tool call again, with what came of it.
    Result(Call<'a>, Reply<'a>),
}

type Each<'f> = dyn FnMut(&Step<'_>) + 'f;

/// How much of a transcript could be read.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Extent {
    /// The user and assistant rows that were read. With none, the file is of an unknown shape.
    pub messages: usize,
    /// Lines that were damaged or too long, and results whose call is missing.
    pub gaps: usize,
    /// The last line stops in the middle of a row.
    pub cut: bool,
}

/// Passes each step of the transcript at `path` to `each`, in order.
pub fn read(path: &Path, mut each: impl FnMut(&Step<'_>)) -> Result<Extent, Error> {
    read_with_extent(path, |step, _| each(step))
}

/// Like [`read`], and gives `each` the extent of the rows before the step's.
pub fn read_with_extent(
    path: &Path,
    mut each: impl FnMut(&Step<'_>, Extent),
) -> Result<Extent, Error> {
    file::open(path)
        .and_then(|mut file| read_rows(&mut file, &mut each))
        .map_err(|cause| Error::io(path, cause))
}

/// Like [`read`], for a transcript that is not in a file.
pub fn read_from(mut source: impl BufRead, mut each: impl FnMut(&Step<'_>)) -> io::Result<Extent> {
    read_rows(&mut source, &mut |step, _| each(step))
}

fn read_rows(
    source: &mut dyn BufRead,
    each: &mut dyn FnMut(&Step<'_>, Extent),
) -> io::Result<Extent> {
    let mut rows = rows::Rows::default();
    file::for_each_line(source, |line| {
        let so_far = rows.extent();
        rows.read(line, &mut |step| each(step, so_far));
        ControlFlow::Continue(())
    })?;
    Ok(rows.extent())
}

/// What an agent was told before it began.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Opening {
    /// The prompt that it was dispatched with.
    pub dispatch: Option<String>,
    /// Its system prompt, which older clients do not record.
    pub system_prompt: Option<String>,
}

impl Opening {
    /// Whether the agent is a teammate, whose dispatch comes as a message from its lead.
    pub fn is_teammates(&self) -> bool {
        self.dispatch.as_ref().is_some_and(|it| it.trim_start().starts_with("<teammate-message"))
    }
}

/// Reads a transcript no further than the agent's first move.
pub fn opening(path: &Path) -> Result<Opening, Error> {
    file::open(path).and_then(opening_from).map_err(|cause| Error::io(path, cause))
}

fn opening_from(source: impl BufRead) -> io::Result<Opening> {
    let mut opening = Opening::default();
    let mut rows = rows::Rows::default();
    file::for_each_line(source, |line| {
        let mut began = false;
        rows.read(line, &mut |step| match step {
            Step::SystemPrompt(text) => opening.system_prompt = Some((*text).to_owned()),
            Step::Prompt(prompt) if prompt.kind == PromptKind::Dispatch => {
                opening.dispatch = Some(prompt.text.to_owned());
            }
            Step::Prompt(_) => {}
            Step::Text(_) | Step::Call(_) | Step::Result(..) => began = true,
        });
        if opening.dispatch.is_some() && (began || opening.system_prompt.is_some()) {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        }
    })?;
    Ok(opening)
}
