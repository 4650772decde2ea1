//! Reads the text out of the client's requests.

use serde_json::Value;

/// The text of a message, a content block, or a list of either.
pub fn text_of(content: &Value) -> String {
    match content {
        Value::String(text) => text.clone(),
        Value::Array(items) => items.iter().map(text_of).collect::<Vec<_>>().join("\n"),
        Value::Object(fields) => {
            let inner = fields.get("text").or_else(|| fields.get("content"));
            inner.map(text_of).unwrap_or_default()
        }
        _ => String::new(),
    }
}

/// The blocks that the client added to a conversation after the model last spoke.
pub fn news(request: &Value) -> Vec<Value> {
    let messages = request["messages"].as_array().map_or(&[][..], Vec::as_slice);
    let since_reply = messages.rsplit(|message| message["role"] == "assistant").next();
    since_reply
        .unwrap_or_default()
        .iter()
        .flat_map(|message| match &message["content"] {
            Value::Array(blocks) => blocks.clone(),
            text => vec![text.clone()],
        })
        .collect()
}
