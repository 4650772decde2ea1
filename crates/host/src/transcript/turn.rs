//! Reads the lead's latest turn, at a cost that does not grow with the turns before it.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;

use memchr::memmem;

use super::json::Json;
use super::{Error, Extent, PromptKind, Step, read_from};

/// The search for a turn's first row begins with this much of the file's end, and widens.
const FIRST_WINDOW: u64 = 8 << 10;
const MAX_WINDOW: u64 = 64 << 20;

/// What came of reading a turn.
#[derive(Debug)]
pub struct Turn {
    pub extent: Extent,
    /// Nothing was said in the conversation before it.
    pub is_first: bool,
    /// If the user interrupted the turn before it, the byte of the file at which that one ends.
    pub interruption: Option<u64>,
}

/// Passes each step of the latest turn to `each`. If the transcript does not hold the turn that
/// `prompt_id` names yet, its extent says that it is cut. With an `end`, the file stops at that byte.
pub fn read_turn(
    path: &Path,
    end: Option<u64>,
    prompt_id: Option<&str>,
    each: impl FnMut(&Step<'_>),
) -> Result<Turn, Error> {
    let read = || {
        let length = end.unwrap_or(gate_base::files::regular(path)?.len());
        let (window, start, is_first) = find_turn(File::open(path)?, length)?;
        let (before, rows) = window.split_at(start);
        let interruption = ends_interrupted(before).then_some(length - rows.len() as u64);
        let has = |text: &str| memmem::find(rows, text.as_bytes()).is_some();
        let lags = prompt_id.is_some_and(|id| !has(id) && has("\"promptId\""));
        let extent = read_from(rows, each)?;
        Ok(Turn { extent: Extent { cut: extent.cut || lags, ..extent }, is_first, interruption })
    };
    read().map_err(|cause| Error::io(path, cause))
}

/// Whether the user's interruption comes after the last of the agent's `rows`.
fn ends_interrupted(rows: &[u8]) -> bool {
    let since = memmem::rfind(rows, b"\"assistant\"").map_or(&[][..], |at| &rows[at..]);
    memmem::find(since, b"\"[Request interrupted by user").is_some()
}

/// The end of the file's first `length` bytes, where in that the turn begins, and whether it is the
/// first.
fn find_turn(mut source: File, length: u64) -> io::Result<(Vec<u8>, usize, bool)> {
    let (mut window, mut size) = (Vec::new(), FIRST_WINDOW);
    loop {
        let from = length.saturating_sub(size);
        let mut wider = Vec::with_capacity((length - from) as usize);
        source.seek(SeekFrom::Start(from))?;
        source.by_ref().take(length - from - window.len() as u64).read_to_end(&mut wider)?;
        wider.append(&mut window);
        window = wider;

        let start = last_opening(&window, from == 0);
        let before = &window[..start.unwrap_or(0)];
        let has_past = [&b"\"assistant\""[..], b"\"isCompactSummary\""]
            .iter()
            .any(|it| memmem::rfind(before, it).is_some());
        match start {
            Some(start) if has_past || size >= MAX_WINDOW => return Ok((window, start, false)),
            _ if from == 0 => return Ok((window, start.unwrap_or(0), start.is_some())),
            None if size >= MAX_WINDOW => {
                let message =
                    format!("the turn is larger than the limit of {} MiB", MAX_WINDOW >> 20);
                return Err(io::Error::new(io::ErrorKind::FileTooLarge, message));
            }
            _ => size = (size * 4).min(MAX_WINDOW),
        }
    }
}

/// Where the last row begins that opens a turn. Unless `is_whole`, the first line is only a row's end.
fn last_opening(rows: &[u8], is_whole: bool) -> Option<usize> {
    let mut end = rows.len();
    let starts = memchr::memrchr_iter(b'\n', rows).map(|at| at + 1).chain(is_whole.then_some(0));
    starts.into_iter().find(|&start| opens_turn(&rows[start..std::mem::replace(&mut end, start)]))
}

fn opens_turn(line: &[u8]) -> bool {
    let row = Json::new(line.strip_prefix(super::rows::BOM).unwrap_or(line).trim_ascii());
    if !row.get("type").is("user") || row.get("isSidechain").is_true() {
        return false;
    }
    let content = row.get("message").get("content");
    !content.items().any(|block| block.get("type").is("tool_result"))
        && matches!(
            PromptKind::of_row(row, &content.joined_text()),
            PromptKind::Aside | PromptKind::Resume | PromptKind::Wake
        )
}
