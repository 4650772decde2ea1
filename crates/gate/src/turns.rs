//! What only a transcript says, which the host may still be writing: the turn that a call belongs
//! to, and the session that a fork came from.

use std::collections::HashMap;
use std::thread;
use std::time::Duration;

use gate_host::transcript::{self, Origin};

use crate::Inputs;

/// The host writes transcripts in batches, a tenth of a second apart.
const FLUSH_PATIENCE: Duration = Duration::from_millis(400);

/// The message that holds each of the caller's recent calls.
pub(crate) struct Turns {
    by_call: HashMap<String, String>,
    current: Option<String>,
}

impl Turns {
    /// Reads the caller's recent turns, once the call under check has been written down.
    pub(crate) fn of_caller(inputs: &Inputs) -> Self {
        let event = &inputs.event;
        let mut by_call = HashMap::new();
        if let Some((path, call)) = event.own_transcript().zip(event.tool_use_id.as_ref()) {
            // With no call written at all there is no earlier turn to tell this one from.
            await_flush(inputs, || {
                by_call = transcript::recent_calls(&path).unwrap_or_default();
                by_call.is_empty() || by_call.contains_key(call)
            });
        }
        let current = event.tool_use_id.as_ref().and_then(|call| by_call.get(call)).cloned();
        Self { by_call, current }
    }

    pub(crate) fn of(&self, call: &str) -> Option<&str> {
        self.by_call.get(call).map(String::as_str)
    }

    pub(crate) fn current(&self) -> Option<&str> {
        self.current.as_deref()
    }
}

/// The session that this one was forked from. A very quick model may end a fork's first turn before
/// the host has written the conversation that it took over.
pub(crate) fn parent_session(inputs: &Inputs) -> Option<String> {
    let path = inputs.event.transcript_path.as_deref()?;
    let mut origin = Origin::Unwritten;
    await_flush(inputs, || {
        origin = transcript::origin(path);
        origin != Origin::Unwritten
    });
    match origin {
        Origin::ForkOf(parent) => Some(parent),
        Origin::Own | Origin::Unwritten => None,
    }
}

/// Asks `written` until it is true, or until the host should have written. Time spent waiting for
/// the ledger's lock counts, or hooks that queue for it would each wait in turn.
pub(crate) fn await_flush(inputs: &Inputs, mut written: impl FnMut() -> bool) {
    while !written() && inputs.started.elapsed() < FLUSH_PATIENCE {
        thread::sleep(Duration::from_millis(20));
    }
}
