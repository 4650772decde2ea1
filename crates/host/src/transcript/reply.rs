//! What came of a tool call.
//!
//! The host flags failed, refused and interrupted calls alike, and says which only in words.

use std::borrow::Cow;

use crate::transcript::Stamp;
use crate::transcript::json::Json;

/// How far into a result the host's own words reach.
const HEAD_BYTES: usize = 240;

/// Phrases, in lower case, with which the host or a hook refuses a call.
#[rustfmt::skip]
const REFUSALS: &[&str] = &[
    "doesn't want to", "tool use was rejected", "permission to use",
    "permission for this", "requested permissions", "requires approval", "require approval",
    "was blocked", "operation blocked", "pretooluse", "hook error", "denied by",
    "contains multiple operations", "are not allowed", "subagent-gate:",
];
/// What opens the host's answer to a call with invalid input, and to some that it refuses.
const NOT_RUN: &str = "<tool_use_error>";
const INTERRUPTIONS: [&str; 4] =
    ["[request interrupted", "interrupted by user", "command timed out", "command was aborted"];
/// The exit codes of `timeout`, and of a process ended by SIGINT, SIGKILL or SIGTERM.
const KILLED: [i32; 4] = [124, 130, 137, 143];

/// How a result that announces background work begins, and the words before the task's id.
const LAUNCHES: [(&str, &str); 7] = [
    ("Command running in background", "ID: "),
    ("Command did not complete within", "ID: "),
    ("Command was manually backgrounded", "ID: "),
    ("Async agent launched", "agentId: "),
    ("Monitor started", "task "),
    ("Workflow launched", "ID: "),
    (r#"{\"success\":true,\"message\":\"Resuming agent"#, r#""id":""#),
];

/// What came of a tool call.
#[derive(Debug, Clone, Copy)]
pub struct Reply<'a> {
    pub(crate) content: Json<'a>,
    pub(crate) is_error: bool,
    pub(crate) row: Json<'a>,
}

/// How a call ended.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Status {
    /// It ran, and the host saw no error.
    Ok,
    /// It failed. Only a shell call has an exit code, and not under older clients.
    Failed(Option<i32>),
    /// It never ran: its input was invalid, or the user, a rule or a hook refused it.
    Denied,
    /// It was stopped part of the way through.
    Interrupted,
}

impl<'a> Reply<'a> {
    pub(crate) fn new(content: Json<'a>, is_error: bool) -> Self {
        Self { content, is_error, row: Json::default() }
    }

    /// When the host recorded the result, in milliseconds since 1970.
    pub fn time(&self) -> Option<u64> {
        Stamp::of(self.row).time
    }

    /// How the call ended.
    pub fn status(&self) -> Status {
        if !self.is_error {
            return Status::Ok;
        }
        let head = self.lowercase_head();
        let exit_code = exit_code(&head);
        // The host's words open the text. Further on, the same words are the command's own.
        let opening =
            if exit_code.is_some() { head.split_once(r"\n").map(|it| it.1) } else { None };
        let opening =
            opening.unwrap_or(&head).trim_start_matches("<error>").trim_start_matches("error: ");
        let was_stopped = INTERRUPTIONS.iter().any(|phrase| opening.starts_with(phrase));
        if was_stopped || exit_code.is_some_and(|code| KILLED.contains(&code)) {
            Status::Interrupted
        } else if exit_code.is_none() && (head.contains(NOT_RUN) || names_refusal(&head)) {
            Status::Denied
        } else {
            Status::Failed(exit_code)
        }
    }

    /// Whether the user, a rule or a hook refused the call. One with invalid input was not refused.
    pub fn is_refused(&self) -> bool {
        self.is_error && names_refusal(&self.lowercase_head())
    }

    fn lowercase_head(&self) -> String {
        String::from_utf8_lossy(self.head()).to_ascii_lowercase()
    }

    /// Whether the row shows that a shell call with no error did end with status 0. The host notes
    /// where it has explained a 1 away, but not every row holds such details.
    pub fn has_status_zero(&self) -> bool {
        let details = self.row.get("toolUseResult");
        !details.get("stdout").is_missing() && details.get("returnCodeInterpretation").is_missing()
    }

    /// The result's text, as the agent saw it.
    pub fn text(&self) -> Cow<'a, str> {
        self.content.joined_text()
    }

    /// The text of a file that Read showed, without the number that it puts before each line.
    pub fn file_text(&self) -> String {
        let text = self.text();
        let lines = text.split_inclusive('\n').map(|line| {
            let after_number = line.trim_start().trim_start_matches(|c: char| c.is_ascii_digit());
            after_number.strip_prefix(['\t', '→']).unwrap_or(line)
        });
        lines.collect()
    }

    /// The file as it was before an Edit, where the row holds such details.
    pub fn original_file(&self) -> Option<Cow<'a, str>> {
        self.row.get("toolUseResult").get("originalFile").text()
    }

    /// Whether the user was asked about the call, and said no.
    pub fn is_declined(&self) -> bool {
        self.status() == Status::Denied && self.text().starts_with("The user doesn't want to")
    }

    /// Whether the agent was shown only a preview, or an output with its middle left out.
    pub fn is_cut(&self) -> bool {
        let whole = self.content.as_bytes();
        self.head().starts_with(b"<persisted-output>")
            || memchr::memmem::find(whole, b" truncated] ...").is_some()
    }

    /// The id of the background task that the call started or turned into.
    pub fn launched(&self) -> Option<String> {
        let head = self.head();
        let (_, label) =
            LAUNCHES.iter().find(|(opening, _)| head.starts_with(opening.as_bytes()))?;
        let text = self.text();
        let (_, rest) = text.split_once(label)?;
        let is_id = |c: &char| c.is_ascii_alphanumeric() || matches!(c, '-' | '_');
        Some(rest.chars().take_while(is_id).collect())
    }

    /// The first bytes of the text, still escaped, found without crossing the rest.
    fn head(&self) -> &'a [u8] {
        let onwards = self.content.text_parts().next().unwrap_or_default().string_onwards();
        &onwards[..onwards.len().min(HEAD_BYTES)]
    }
}

fn exit_code(head: &str) -> Option<i32> {
    let rest = head.strip_prefix("error: ").unwrap_or(head).strip_prefix("exit code ")?;
    rest.split(|c: char| !c.is_ascii_digit() && c != '-').next()?.parse().ok()
}

fn names_refusal(lowercase_head: &str) -> bool {
    REFUSALS.iter().any(|phrase| lowercase_head.contains(phrase))
}
