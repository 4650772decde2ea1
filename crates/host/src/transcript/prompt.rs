//! Tells apart the things that an agent is told, all of which the host records as the user's.

use crate::transcript::Stamp;
use crate::transcript::json::Json;

/// Opens what our hook adds to a reviewer's prompt. That is no part of what the agent was asked, so
/// a dispatch is read only this far.
pub const ADDED_FACTS: &str =
    "subagent-gate: the facts of the work under review, as the hooks recorded them:";

const NOTIFICATION: &str = "<task-notification>";
const FEEDBACK: [&str; 2] = ["Stop hook feedback:", "SubagentStop hook feedback:"];
const NUDGE: &str = "[Your previous response had no visible output";
/// How the host's own remarks begin, where no flag on the row marks them.
const REMARKS: [&str; 3] = ["[Request interrupted", "<local-command-", "<bash-std"];

/// Something that the agent was told, other than a tool's result.
#[derive(Debug, Clone, Copy)]
pub struct Prompt<'a> {
    /// What the prompt does.
    pub kind: PromptKind,
    /// Its whole text.
    pub text: &'a str,
    row: Json<'a>,
}

/// What a prompt does.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum PromptKind {
    /// Starts the agent, and its first run.
    Dispatch,
    /// Starts a further run.
    Resume,
    /// Adds to the instructions of a run under way.
    Aside,
    /// Wakes a stopped agent with news of its background work.
    Wake,
    /// Brings such news to an agent that is still working.
    Notice,
    /// Sends the agent back, because a hook blocked its stop.
    Feedback,
    /// Asks again after an empty reply. The client does so once in a run.
    Nudge,
    /// Reminders, loaded skills, summaries and the like.
    Context,
}

impl<'a> Prompt<'a> {
    pub(crate) fn new(kind: PromptKind, text: &'a str, row: Json<'a>) -> Self {
        Self { kind, text, row }
    }

    /// When the host recorded the prompt, and where the agent was.
    pub fn stamp(&self) -> Stamp<'a> {
        Stamp::of(self.row)
    }

    /// Whether it was given to a subagent.
    pub fn is_sidechain(&self) -> bool {
        self.row.get("isSidechain").is_true()
    }
}

impl PromptKind {
    /// What a user row is, by itself. Whether an aside starts a run depends on the rows before.
    pub(crate) fn of_row(row: Json<'_>, text: &str) -> Self {
        let text = text.trim_start();
        let begins_with = |openings: &[&str]| openings.iter().any(|it| text.starts_with(it));
        let origin = row.get("origin").get("kind");
        if origin.is("coordinator") || origin.is("peer") {
            Self::Resume
        } else if origin.is("task-notification") || is_notification(text) {
            Self::Wake
        } else if begins_with(&FEEDBACK) {
            Self::Feedback
        } else if text.starts_with(NUDGE) {
            Self::Nudge
        } else if begins_with(&REMARKS)
            || row.get("isMeta").is_true()
            || row.get("isCompactSummary").is_true()
        {
            Self::Context
        } else {
            Self::Aside
        }
    }

    /// What a prompt is that was slipped in between two of the agent's calls.
    pub(crate) fn mid_turn(text: &str) -> Self {
        if is_notification(text) { Self::Notice } else { Self::Aside }
    }
}

/// A dispatch prompt may well mention the tag; a notification opens with it or with the host's
/// own preamble.
fn is_notification(text: &str) -> bool {
    let preambles = [NOTIFICATION, "[SYSTEM NOTIFICATION", "<system-reminder>"];
    preambles.iter().any(|it| text.trim_start().starts_with(it)) && text.contains(NOTIFICATION)
}
