//! Opens a transcript without hanging, and splits it into lines in bounded memory.

use std::fmt;
use std::fs::File;
use std::io::{self, BufRead, BufReader};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

/// A larger file is refused.
pub const MAX_FILE_BYTES: u64 = 1 << 30;
/// A longer line is passed over, and counted as a gap.
pub const MAX_ROW_BYTES: usize = 12 << 20;

/// Small enough to stay in the processor's cache, and to cost a new process few page faults.
const BUFFER_BYTES: usize = 32 << 10;

/// Why a transcript could not be read: it is missing, not a regular file, or too large.
#[derive(Debug)]
pub struct Error {
    path: PathBuf,
    cause: io::Error,
}

impl Error {
    pub(crate) fn io(path: &Path, cause: io::Error) -> Self {
        Self { path: path.to_owned(), cause }
    }

    /// The cause, without the path.
    pub fn cause(&self) -> &io::Error {
        &self.cause
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "cannot read the transcript {:?}: {}", self.path, self.cause)
    }
}

impl std::error::Error for Error {}

pub(crate) fn open(path: &Path) -> io::Result<BufReader<File>> {
    if gate_base::files::regular(path)?.len() > MAX_FILE_BYTES {
        let message = format!("larger than the limit of {} GiB", MAX_FILE_BYTES >> 30);
        return Err(io::Error::new(io::ErrorKind::FileTooLarge, message));
    }
    Ok(BufReader::with_capacity(BUFFER_BYTES, File::open(path)?))
}

/// One line, without its line feed.
#[derive(Clone, Copy)]
pub(crate) enum Line<'a> {
    Ended(&'a [u8]),
    /// The file's last line, with no line feed after it: the host may still be writing it.
    Open(&'a [u8]),
    TooLong,
}

/// Copies only the lines that straddle two reads.
pub(crate) fn for_each_line(
    mut source: impl BufRead,
    mut each: impl FnMut(Line<'_>) -> ControlFlow<()>,
) -> io::Result<()> {
    let mut carried = Carried::default();
    loop {
        let chunk = match source.fill_buf() {
            Ok([]) => break,
            Ok(chunk) => chunk,
            Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
            Err(error) => return Err(error),
        };
        let mut start = 0;
        for end in memchr::memchr_iter(b'\n', chunk) {
            let piece = &chunk[start..end];
            let line = if carried.length == 0 {
                Line::Ended(piece)
            } else {
                carried.push(piece);
                carried.take().map_or(Line::TooLong, Line::Ended)
            };
            if each(line).is_break() {
                return Ok(());
            }
            start = end + 1;
        }
        carried.push(&chunk[start..]);
        let length = chunk.len();
        source.consume(length);
    }
    if carried.length > 0 {
        let _ = each(carried.take().map_or(Line::TooLong, Line::Open));
    }
    Ok(())
}

/// The start of a line whose end has not been read yet.
#[derive(Default)]
struct Carried {
    bytes: Vec<u8>,
    length: usize,
}

impl Carried {
    fn push(&mut self, piece: &[u8]) {
        self.bytes.truncate(self.length);
        self.length += piece.len();
        if self.length <= MAX_ROW_BYTES {
            self.bytes.extend_from_slice(piece);
        }
    }

    /// The line so far, unless it is too long. The next push begins a new one.
    fn take(&mut self) -> Option<&[u8]> {
        self.bytes.get(..std::mem::take(&mut self.length))
    }
}
