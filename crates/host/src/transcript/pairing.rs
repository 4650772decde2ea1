//! Pairs calls with results. Either may come first: some clients write a quick tool's result
//! ahead of its call.

use std::collections::VecDeque;

use crate::transcript::json::Json;
use crate::transcript::{Call, Each, Reply, Step};

/// How many blocks may await their other half. One message rarely makes more than twenty calls.
const MAX_HELD: usize = 256;
const MAX_HELD_BYTES: usize = 6 << 20;

#[derive(Default)]
pub(crate) struct Pairing {
    /// Inputs, each with its tool's name.
    calls: Waiting<String>,
    /// Contents, each with its error flag.
    early_results: Waiting<bool>,
    /// How many results have not met their calls.
    pub orphans: usize,
}

impl Pairing {
    pub fn call(&mut self, call: Call<'_>, each: &mut Each<'_>) {
        each(&Step::Call(call));
        if let Some(Held { json, label: is_error, .. }) = self.early_results.take(call.id) {
            self.orphans -= 1;
            each(&Step::Result(call, Reply::new(Json::new(&json), is_error)));
        } else {
            self.calls.put(call.id, call.name.to_owned(), call.input);
        }
    }

    pub fn result(&mut self, id: &str, reply: Reply<'_>, each: &mut Each<'_>) {
        if let Some(Held { json, label: name, .. }) = self.calls.take(id) {
            each(&Step::Result(Call::new(id, &name, Json::new(&json)), reply));
        } else {
            self.orphans += 1;
            self.early_results.put(id, reply.is_error, reply.content);
        }
    }
}

struct Held<Label> {
    id: String,
    label: Label,
    json: Vec<u8>,
}

/// A queue of bounded length and weight, from which the oldest drop off.
#[derive(Default)]
struct Waiting<Label> {
    held: VecDeque<Held<Label>>,
    bytes: usize,
}

impl<Label> Waiting<Label> {
    fn put(&mut self, id: &str, label: Label, json: Json<'_>) {
        let json = json.as_bytes();
        self.bytes += json.len();
        while (self.held.len() >= MAX_HELD || self.bytes > MAX_HELD_BYTES)
            && let Some(oldest) = self.held.pop_front()
        {
            self.bytes -= oldest.json.len();
        }
        self.held.push_back(Held { id: id.to_owned(), label, json: json.to_owned() });
    }

    fn take(&mut self, id: &str) -> Option<Held<Label>> {
        let held = self.held.remove(self.held.iter().rposition(|held| held.id == id)?)?;
        self.bytes -= held.json.len();
        Some(held)
    }
}
