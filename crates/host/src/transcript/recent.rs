//! Which message each recent tool call belongs to, from the end of a transcript of any size.

use std::collections::HashMap;
use std::io::{self, Seek, SeekFrom};
use std::ops::ControlFlow;
use std::path::Path;

use crate::transcript::file::{self, Line};
use crate::transcript::json::Json;

const TAIL_BYTES: u64 = 4 << 20;

/// The id of the message that holds each call in the transcript's last few megabytes, by call id.
pub fn recent_calls(path: &Path) -> io::Result<HashMap<String, String>> {
    let mut source = file::open(path)?;
    let length = source.get_ref().metadata()?.len();
    source.seek(SeekFrom::Start(length.saturating_sub(TAIL_BYTES)))?;
    let mut calls = HashMap::new();
    file::for_each_line(source, |line| {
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
