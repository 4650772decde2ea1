//! The one JSON object that a hook prints, in the form that each event accepts.

use serde::Serialize;
use serde_json::Value;

use crate::EventName;

/// A hook's answer. The default, `{}`, lets the host carry on.
#[derive(Debug, Default, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Answer {
    #[serde(skip_serializing_if = "Option::is_none")]
    decision: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    hook_specific_output: Option<Specific>,
    #[serde(skip_serializing_if = "Option::is_none")]
    system_message: Option<String>,
}

#[derive(Debug, Default, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
struct Specific {
    hook_event_name: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    permission_decision: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    permission_decision_reason: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    additional_context: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    updated_input: Option<Value>,
}

impl Answer {
    /// Sends the agent back, or denies its tool call.
    pub fn block(event: EventName, reason: String) -> Self {
        if event != EventName::PreToolUse {
            return Self { decision: Some("block"), reason: Some(reason), ..Self::default() };
        }
        Self::specific(Specific {
            hook_event_name: event.as_str(),
            permission_decision: Some("deny"),
            permission_decision_reason: Some(reason),
            ..Specific::default()
        })
    }

    /// Adds to what the calling agent sees. On SubagentStop this would restart the subagent, and
    /// on TaskCompleted it is a hook error.
    pub fn note(event: EventName, context: String) -> Self {
        Self::specific(Specific {
            hook_event_name: event.as_str(),
            additional_context: Some(context),
            ..Specific::default()
        })
    }

    /// Also replaces the input of the call that is about to be made. No permission decision goes
    /// with it, so the user's rules apply as before.
    pub fn with_input(mut self, input: Option<Value>) -> Self {
        if input.is_some() {
            let hook_event_name = EventName::PreToolUse.as_str();
            let empty = Specific { hook_event_name, ..Specific::default() };
            self.hook_specific_output.get_or_insert(empty).updated_input = input;
        }
        self
    }

    /// Also shows `message` to the user.
    pub fn with_alert(self, message: Option<String>) -> Self {
        Self { system_message: message, ..self }
    }

    fn specific(output: Specific) -> Self {
        Self { hook_specific_output: Some(output), ..Self::default() }
    }
}
