//! Reads a ledger: lines are told apart by their fixed opening, and parsed only on demand.

use std::io::{self, Read};
use std::ops::{Deref, Range};

use memchr::memmem::Finder;

use crate::{Ledger, OPENING, Record};

const CHUNK: u64 = 32 << 10;

/// One record whose data has not been parsed.
#[derive(Clone, Copy, Debug)]
pub struct Line<'a> {
    pub kind: &'a str,
    /// The agent's [`key`](crate::key); empty for the lead.
    pub agent: &'a str,
    /// Its place in the ledger: later records have greater numbers.
    pub order: usize,
    /// All that follows the agent: `","at":123,"data":{...}`.
    rest: &'a str,
}

/// A parsed record with its place and time.
#[derive(Clone, Debug)]
pub struct Stamped<R> {
    pub agent: String,
    pub order: usize,
    /// Milliseconds since 1970.
    pub at: u64,
    pub record: R,
}

impl<R> Deref for Stamped<R> {
    type Target = R;

    fn deref(&self) -> &R {
        &self.record
    }
}

impl<'a> Line<'a> {
    pub fn is<R: Record>(&self) -> bool {
        self.kind == R::KIND
    }

    /// The record, if it is an `R` and whole.
    pub fn read<R: Record>(&self) -> Option<Stamped<R>> {
        let (at, data) = self.is::<R>().then(|| self.time_and_data())??;
        let record = serde_json::from_str(data).ok()?;
        Some(Stamped { agent: self.agent.to_owned(), order: self.order, at, record })
    }

    /// When it was written, in milliseconds since 1970.
    pub fn at(&self) -> Option<u64> {
        Some(self.time_and_data()?.0)
    }

    fn time_and_data(&self) -> Option<(u64, &'a str)> {
        let (at, data) = self.rest.strip_prefix("\",\"at\":")?.split_once(',')?;
        Some((at.parse().ok()?, data.strip_prefix("\"data\":")?))
    }

    /// `text` runs from after the opening to the line's last brace.
    fn split(text: &'a str, order: usize) -> Option<Self> {
        let until_quote =
            |text: &'a str| Some(text.split_at(memchr::memchr(b'"', text.as_bytes())?));
        let (kind, rest) = until_quote(text)?;
        let (agent, rest) = until_quote(rest.strip_prefix("\",\"agent\":\"")?)?;
        Some(Self { kind, agent, order, rest })
    }
}

/// The records that a reader picked, oldest first.
#[derive(Debug, Default)]
pub struct History {
    text: String,
    lines: Vec<(usize, [Range<usize>; 3])>,
}

impl History {
    pub(crate) fn collect(
        ledger: &Ledger,
        mut wanted: impl FnMut(&Line<'_>) -> bool,
    ) -> io::Result<Self> {
        let mut history = Self::default();
        ledger.scan(|line| {
            if wanted(&line) {
                let parts = [line.kind, line.agent, line.rest].map(|part| {
                    history.text.push_str(part);
                    history.text.len() - part.len()..history.text.len()
                });
                history.lines.push((line.order, parts));
            }
        })?;
        Ok(history)
    }

    pub fn lines(&self) -> impl DoubleEndedIterator<Item = Line<'_>> {
        self.lines.iter().map(|(order, parts)| {
            let [kind, agent, rest] = parts.clone().map(|part| &self.text[part]);
            Line { kind, agent, order: *order, rest }
        })
    }

    /// The records of one kind.
    pub fn all<R: Record>(&self) -> impl DoubleEndedIterator<Item = Stamped<R>> {
        self.lines().filter_map(|line| line.read())
    }

    /// The latest record of one kind.
    pub fn last<R: Record>(&self) -> Option<Stamped<R>> {
        self.all().next_back()
    }
}

/// A writer that was killed leaves a line without its end, and the next record follows on the same
/// line. So a record starts at the last opening before its newline. JSON escapes the quotes in
/// text, which therefore never holds an opening.
pub(crate) fn scan(mut source: impl Read, mut each: impl FnMut(Line<'_>)) -> io::Result<()> {
    let opening = Finder::new(OPENING);
    let mut buffer = Vec::with_capacity(2 * CHUNK as usize);
    let mut order = 0;
    loop {
        let carried = buffer.len();
        if source.by_ref().take(CHUNK).read_to_end(&mut buffer)? == 0 {
            return Ok(());
        }
        let mut start = 0;
        for end in memchr::memchr_iter(b'\n', &buffer[carried..]).map(|end| end + carried) {
            let line = buffer[start..end].trim_ascii_end();
            (start, order) = (end + 1, order + 1);
            if let Some(found) = opening.find_iter(line).last()
                && let Some(body) = line[found + OPENING.len()..].strip_suffix(b"}")
                && let Some(line) = str::from_utf8(body).ok().and_then(|b| Line::split(b, order))
            {
                each(line);
            }
        }
        buffer.drain(..start);
    }
}
