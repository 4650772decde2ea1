//! Matches each request to an agent, hands out that agent's next turn, and keeps what it was told.

use serde_json::{Value, json};

use crate::message::{news, text_of};
use crate::script::{LEAD, Script};

/// What an agent says once its script has run out, as when a notification wakes the lead.
const AD_LIB: &str = "Nothing to add.";

/// An agent's part in one session.
pub struct Part {
    pub name: String,
    /// The turns that it has not yet played.
    pub script: Script,
    /// Its first request, whole. `None` if it never started.
    pub opening: Option<Value>,
    /// The content blocks that it was sent after that.
    pub heard: Vec<Value>,
    prompt: String,
    id: Option<String>,
}

impl Part {
    fn new(name: &str, prompt: String, script: Script) -> Self {
        Self { name: name.to_owned(), script, opening: None, heard: Vec::new(), prompt, id: None }
    }
}

/// The lead, followed by every subagent dispatched so far.
pub struct Stage {
    pub parts: Vec<Part>,
    /// Each placeholder, with the text that replaces it.
    placeholders: Vec<(String, String)>,
}

impl Stage {
    pub fn new(lead: Script, placeholders: Vec<(String, String)>) -> Self {
        Self { parts: vec![Part::new(LEAD, String::new(), lead)], placeholders }
    }

    /// The content blocks that answer `request`. Only a subagent's requests carry an `agent_id`.
    pub fn answer(&mut self, request: Value, agent_id: Option<&str>) -> Vec<Value> {
        let turn = self.cast(&request, agent_id).and_then(|part| {
            match part.opening {
                Some(_) => part.heard.extend(news(&request)),
                None => part.opening = Some(request),
            }
            part.script.turns.pop_front()
        });
        let Some(mut turn) = turn else {
            return vec![json!({"type": "text", "text": AD_LIB})];
        };
        for mut agent in turn.agents {
            self.fill(&mut agent.input);
            let prompt = text_of(&agent.input["prompt"]);
            self.parts.push(Part::new(&agent.name, prompt, agent.script));
        }
        turn.blocks.iter_mut().for_each(|block| self.fill(block));
        turn.blocks
    }

    /// Whose request this is. The client's own errands, such as titles, offer no tools.
    fn cast(&mut self, request: &Value, agent_id: Option<&str>) -> Option<&mut Part> {
        request["tools"].get(0)?;
        let opening = text_of(&request["messages"][0]);
        // A split-pane teammate is a session of its own, so it has no id either.
        let pane =
            opening.split_once("<teammate-message").and_then(|(_, rest)| rest.lines().nth(1));
        let agent_id = agent_id.or(pane);
        if let Some(known) = self.parts.iter().position(|part| part.id.as_deref() == agent_id) {
            return self.parts.get_mut(known);
        }
        // The newest match wins, since a denied dispatch leaves an unplayed part behind.
        let mut waiting = self.parts[1..].iter_mut().rev().filter(|part| part.id.is_none());
        let part = waiting.find(|part| opening.contains(part.prompt.trim()))?;
        let id = agent_id?.to_owned();
        self.placeholders.push((format!("{{id:{}}}", part.name), id.clone()));
        part.id = Some(id);
        Some(part)
    }

    fn fill(&self, value: &mut Value) {
        match value {
            Value::String(text) => {
                for (placeholder, replacement) in &self.placeholders {
                    *text = text.replace(placeholder, replacement);
                }
            }
            Value::Object(fields) => fields.values_mut().for_each(|field| self.fill(field)),
            _ => {}
        }
    }
}
