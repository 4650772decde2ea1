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

/// The id of the session that this one was forked from. The replies that a fork takes over name the
/// session that asked for them.
pub fn forked_from(path: &Path) -> Option<String> {
    let (mut parent, key) = (None, memchr::memmem::Finder::new("\"requestSessionId\""));
    let read = file::for_each_line(recent(path).ok()?, |line| {
        if let Line::Ended(row) = line
            && key.find(row).is_some()
            && let Some(id) = Json::new(row).get("requestSessionId").text()
            && !Json::new(row).get("sessionId").is(&id)
        {
            parent = Some(id.into_owned());
        }
        ControlFlow::Continue(())
    });
    read.ok().and(parent)
}

fn recent(path: &Path) -> io::Result<impl BufRead> {
    let mut source = file::open(path)?;
    let length = source.get_ref().metadata()?.len();
    source.seek(SeekFrom::Start(length.saturating_sub(RECENT_BYTES)))?;
    Ok(source.take(RECENT_BYTES))
}
