//! Reads the end of a transcript, at a cost that does not grow with what came before.

use std::collections::HashMap;
use std::io::{self, BufRead, Read, Seek, SeekFrom};
use std::ops::ControlFlow;
use std::path::Path;

use super::file::{self, Line};
use super::json::Json;
use super::{Step, read_from};

/// How much of a transcript counts as recent.
const RECENT_BYTES: u64 = 4 << 20;

/// Passes each step of the transcript's last few megabytes to `each`.
pub fn read_recent(path: &Path, each: impl FnMut(&Step<'_>)) -> io::Result<()> {
    read_from(recent(path)?, each).map(drop)
}

/// The id of the message that holds each recent call, by the call's id.
pub fn recent_calls(path: &Path) -> io::Result<HashMap<String, String>> {
    let mut calls = HashMap::new();
    file::for_each_line(recent(path)?, |line| {
        if let Line::Ended(row) = line
            && let message = Json::new(row).get("message")
            && let Some(message_id) = message.get("id").text()
        {
            let blocks = message.get("content").items().filter(|it| it.get("type").is("tool_use"));
            let ids = blocks.filter_map(|call| call.get("id").text());
            calls.extend(ids.map(|id| (id.into_owned(), message_id.to_string())));
        }
        ControlFlow::Continue(())
    })?;
    Ok(calls)
}

/// Where a session's conversation began.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Origin {
    Own,
    /// It was forked from the session with this id.
    ForkOf(String),
    /// Its transcript holds no message yet, and the project has another that it may be a fork of.
    Unwritten,
}

/// The replies that a fork takes over name the session that asked for them.
pub fn origin(path: &Path) -> Origin {
    let (mut origin, key) =
        (Origin::Unwritten, memchr::memmem::Finder::new("\"requestSessionId\""));
    let each = |line: Line<'_>| {
        let Line::Ended(row) = line else { return ControlFlow::Continue(()) };
        let json = Json::new(row);
        if key.find(row).is_some()
            && let Some(id) = json.get("requestSessionId").text()
            && !json.get("sessionId").is(&id)
        {
            origin = Origin::ForkOf(id.into_owned());
        } else if origin == Origin::Unwritten && json.get("type").is("assistant") {
            origin = Origin::Own;
        }
        ControlFlow::Continue(())
    };
    // A file that is missing or cannot be read shows no message.
    let _ = recent(path).and_then(|rows| file::for_each_line(rows, each));
    if origin == Origin::Unwritten && !has_sibling(path) { Origin::Own } else { origin }
}

fn has_sibling(path: &Path) -> bool {
    let entries = path.parent().and_then(|dir| dir.read_dir().ok()).into_iter().flatten().flatten();
    entries.map(|it| it.path()).any(|it| it != path && it.extension() == path.extension())
}

fn recent(path: &Path) -> io::Result<impl BufRead> {
    let mut source = file::open(path)?;
    let length = source.get_ref().metadata()?.len();
    source.seek(SeekFrom::Start(length.saturating_sub(RECENT_BYTES)))?;
    Ok(source.take(RECENT_BYTES))
}
