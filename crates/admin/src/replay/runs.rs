//! Cuts a transcript at the end of each run, since a hook sees it as it was at that moment.

use std::cell::Cell;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use gate_host::transcript::{Ending, Outline, PromptKind, Step, Tool};

/// The state of an agent at the end of one run.
pub(crate) struct RunEnd {
    /// How much of the transcript had been written, unless it is all of it.
    pub length: Option<u64>,
    pub ending: Ending,
    pub waiting: bool,
    pub cwd: Option<PathBuf>,
    /// The agent had called an editing tool by then.
    pub edited: bool,
}

/// The end of each run, in order. A file with no message in it is no transcript.
pub(crate) fn ends(path: &Path) -> io::Result<Vec<RunEnd>> {
    let line_start = Cell::new(0);
    let source =
        ByLine { inner: BufReader::new(File::open(path)?), read: 0, line_start: &line_start };
    let (mut ends, mut outline, mut edited) = (Vec::new(), Outline::default(), false);
    let end = |outline: &Outline, edited, length| RunEnd {
        length,
        ending: outline.ending(),
        waiting: outline.waiting(),
        cwd: outline.cwd.clone(),
        edited,
    };
    let extent = gate_host::transcript::read_from(source, |step| {
        match step {
            Step::Prompt(prompt) if prompt.kind == PromptKind::Resume => {
                ends.push(end(&outline, edited, Some(line_start.get())));
            }
            Step::Call(call) => edited |= matches!(call.tool(), Tool::Edit | Tool::Write),
            _ => {}
        }
        outline.observe(step);
    })?;
    if extent.messages == 0 {
        return Err(io::Error::other("it holds no message of a Claude Code transcript"));
    }
    ends.push(end(&outline, edited, None));
    Ok(ends)
}

/// Hands out no more than a line at a time, and tells where the line being read began.
struct ByLine<'a> {
    inner: BufReader<File>,
    read: u64,
    line_start: &'a Cell<u64>,
}

impl BufRead for ByLine<'_> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        let buffer = self.inner.fill_buf()?;
        Ok(&buffer[..memchr::memchr(b'\n', buffer).map_or(buffer.len(), |end| end + 1)])
    }

    fn consume(&mut self, amount: usize) {
        self.read += amount as u64;
        if self.inner.buffer()[..amount].ends_with(b"\n") {
            self.line_start.set(self.read);
        }
        self.inner.consume(amount);
    }
}

impl Read for ByLine<'_> {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        let amount = self.fill_buf()?.read(into)?;
        self.consume(amount);
        Ok(amount)
    }
}
