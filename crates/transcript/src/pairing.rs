//! Pairs calls with results. Either may come first: some clients write a quick tool's result
//! ahead of its call.

use std::collections::VecDeque;

use crate::file::MAX_ROW_BYTES;
use crate::json::Json;
use crate::{Call, Each, Reply, Step};

/// How many blocks may await their other half. One message rarely makes more than twenty calls.
const MAX_HELD: usize = 256;

#[derive(Default)]
pub(crate) struct Pairing {
    calls: Shelf,
    early_results: Shelf,
    /// How many results have not met their calls.
    pub orphans: usize,
}

impl Pairing {
    /// Takes a `tool_use` block. Returns `None` for a damaged one.
    pub fn call(&mut self, block: Json<'_>, each: &mut Each<'_>) -> Option<()> {
        let (id, name) = (block.get("id").text()?, block.get("name").text()?);
        let input = block.get("input").bytes().unwrap_or_default();
        let call = Call::new(&id, &name, input);
        each(&Step::Call(call));
        match self.early_results.take(&id) {
            Some(result) => {
                self.orphans -= 1;
                each(&Step::Result(call, Reply::new(Json::new(&result.json))));
            }
            None => self.calls.put(&id, &name, input),
        }
        Some(())
    }

    /// Takes a `tool_result` block.
    pub fn result(&mut self, block: Json<'_>, each: &mut Each<'_>) {
        let id = block.get("tool_use_id").text().unwrap_or_default();
        if let Some(held) = self.calls.take(&id) {
            each(&Step::Result(Call::new(&held.id, &held.name, &held.json), Reply::new(block)));
        } else {
            self.orphans += 1;
            self.early_results.put(&id, "", block.bytes().unwrap_or_default());
        }
    }
}

struct Held {
    id: String,
    name: String,
    json: Vec<u8>,
}

/// A queue of bounded length and weight, from which the oldest drop off.
#[derive(Default)]
struct Shelf {
    held: VecDeque<Held>,
    bytes: usize,
}

impl Shelf {
    fn put(&mut self, id: &str, name: &str, json: &[u8]) {
        self.bytes += json.len();
        while (self.held.len() >= MAX_HELD || self.bytes > MAX_ROW_BYTES / 2)
            && let Some(oldest) = self.held.pop_front()
        {
            self.bytes -= oldest.json.len();
        }
        self.held.push_back(Held {
            id: id.to_owned(),
            name: name.to_owned(),
            json: json.to_owned(),
        });
    }

    fn take(&mut self, id: &str) -> Option<Held> {
        let held = self.held.remove(self.held.iter().rposition(|held| held.id == id)?)?;
        self.bytes -= held.json.len();
        Some(held)
    }
}
