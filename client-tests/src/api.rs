//! As much of the Messages API as the client needs, served on loopback.

use std::sync::Arc;
use std::thread::{self, JoinHandle};

use serde_json::{Value, json};
use tiny_http::{Header, Request, Response, Server};

use crate::stage::Stage;

/// A running server that answers from a [`Stage`].
pub struct Api {
    server: Arc<Server>,
    worker: JoinHandle<Stage>,
}

impl Api {
    pub fn start(mut stage: Stage) -> Self {
        let server = Arc::new(Server::http("127.0.0.1:0").expect("a free port on loopback"));
        let incoming = Arc::clone(&server);
        let worker = thread::spawn(move || {
            for (serial, request) in incoming.incoming_requests().enumerate() {
                serve(request, serial, &mut stage);
            }
            stage
        });
        Self { server, worker }
    }

    pub fn url(&self) -> String {
        format!("http://{}", self.server.server_addr())
    }

    /// Stops serving, and gives back the stage as the session left it.
    pub fn finish(self) -> Stage {
        self.server.unblock();
        self.worker.join().expect("the scripted model ran to its end")
    }
}

fn serve(mut request: Request, serial: usize, stage: &mut Stage) {
    let is_messages = request.url().split('?').next() == Some("/v1/messages");
    let body = is_messages.then(|| serde_json::from_reader::<_, Value>(request.as_reader()));
    let response = match body {
        Some(Ok(body)) => {
            let mut headers = request.headers().iter();
            let agent_id = headers.find(|header| header.field.equiv("x-claude-code-agent-id"));
            let model = body["model"].clone();
            let blocks = stage.answer(body, agent_id.map(|header| header.value.as_str()));
            let content_type = Header::from_bytes("content-type", "text/event-stream");
            Response::from_string(event_stream(serial, &model, blocks))
                .with_header(content_type.expect("a valid header"))
        }
        _ => Response::from_string("").with_status_code(404),
    };
    // The client hangs up on the request of an agent that it has just stopped.
    let _ = request.respond(response);
}

/// One whole reply as server-sent events, with a single delta for each block.
fn event_stream(serial: usize, model: &Value, blocks: Vec<Value>) -> String {
    let usage = json!({"input_tokens": 1, "output_tokens": 1});
    let mut stop_reason = "end_turn";
    let mut events = vec![json!({"type": "message_start", "message": {
        "type": "message", "id": format!("msg_{serial}"), "role": "assistant",
        "model": model, "content": [], "usage": usage,
    }})];
    for (index, mut block) in blocks.into_iter().enumerate() {
        let delta = if block["type"] == "text" {
            json!({"type": "text_delta", "text": std::mem::replace(&mut block["text"], json!(""))})
        } else {
            stop_reason = "tool_use";
            block["id"] = json!(format!("toolu_{serial}_{index}"));
            let input = std::mem::replace(&mut block["input"], json!({}));
            json!({"type": "input_json_delta", "partial_json": input.to_string()})
        };
        events.extend([
            json!({"type": "content_block_start", "index": index, "content_block": block}),
            json!({"type": "content_block_delta", "index": index, "delta": delta}),
            json!({"type": "content_block_stop", "index": index}),
        ]);
    }
    events.extend([
        json!({"type": "message_delta", "delta": {"stop_reason": stop_reason}, "usage": usage}),
        json!({"type": "message_stop"}),
    ]);
    let frame = |event: &Value| {
        let name = event["type"].as_str().unwrap_or_default();
        format!("event: {name}\ndata: {event}\n\n")
    };
    events.iter().map(frame).collect()
}
