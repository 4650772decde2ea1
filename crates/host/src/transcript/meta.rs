//! The small file that the host keeps beside a subagent's transcript.

use std::path::Path;

use crate::transcript::json::Json;

const MAX_META_BYTES: u64 = 1 << 20;

/// What the host noted about a subagent when it started it. Any field may be absent.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Meta {
    /// The agent's type, or a teammate's own name.
    pub agent_type: Option<String>,
    /// A teammate's type.
    pub custom_agent_type: Option<String>,
    /// The few words with which the dispatcher described the job.
    pub description: Option<String>,
    /// The id of the Agent call that started it.
    pub tool_use_id: Option<String>,
    /// Its model, as an alias or in full.
    pub model: Option<String>,
    /// The subagent that started it, unless the lead did.
    pub parent_agent_id: Option<String>,
    /// It is a member of an agent team that runs in the lead's process.
    pub is_teammate: bool,
}

impl Meta {
    /// Reads `agent-ID.meta.json`, given the path of `agent-ID.jsonl`.
    pub fn beside(transcript_path: &Path) -> Option<Self> {
        let path = transcript_path.with_extension("meta.json");
        let bytes = gate_base::files::read(&path, MAX_META_BYTES).ok()?;
        let bytes = gate_base::json::mend(&bytes);
        let json = Json::new(&bytes);
        json.members().next()?;
        let field = |key| json.get(key).text().map(String::from);
        Some(Self {
            agent_type: field("agentType"),
            custom_agent_type: field("customAgentType"),
            description: field("description"),
            tool_use_id: field("toolUseId"),
            model: field("model"),
            parent_agent_id: field("parentAgentId"),
            is_teammate: json.get("taskKind").is("in_process_teammate"),
        })
    }
}
