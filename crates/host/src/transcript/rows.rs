//! Turns the rows of a transcript into steps.

use std::borrow::Cow;

use crate::transcript::file::Line;
use crate::transcript::json::Json;
use crate::transcript::pairing::Pairing;
use crate::transcript::{ADDED_FACTS, Call, Each, Extent, Prompt, PromptKind, Reply, Step};

pub(super) const BOM: &[u8] = b"\xEF\xBB\xBF";

/// One block of text that the agent wrote.
#[derive(Debug, Clone, Copy)]
pub struct Text<'a> {
    /// The block is the first of its message. The host gives each block a row of its own.
    pub opens_message: bool,
    text: Json<'a>,
    message: Json<'a>,
    row: Json<'a>,
}

impl<'a> Text<'a> {
    /// The block's text, which may be blank.
    pub fn text(&self) -> Cow<'a, str> {
        self.text.text().unwrap_or_default()
    }

    /// Whether the client wrote it in the agent's place, as for a turn that was interrupted.
    pub fn is_from_client(&self) -> bool {
        self.message.get("model").is("<synthetic>")
    }

    /// Whether it is the client's word that a request to the model failed.
    pub fn is_api_error(&self) -> bool {
        self.row.get("isApiErrorMessage").is_true()
    }
}

/// When a row was written, and where its agent was.
#[derive(Debug, Default)]
pub struct Stamp<'a> {
    /// Milliseconds since 1970.
    pub time: Option<u64>,
    pub cwd: Option<Cow<'a, str>>,
}

impl<'a> Stamp<'a> {
    pub(crate) fn of(row: Json<'a>) -> Self {
        let millis = |text: Cow<'_, str>| {
            text.parse::<jiff::Timestamp>().ok()?.as_millisecond().try_into().ok()
        };
        let mut stamp = Self::default();
        for (key, value) in row.members() {
            match key {
                b"timestamp" => stamp.time = value.text().and_then(millis),
                b"cwd" => stamp.cwd = value.text(),
                _ => continue,
            }
            if stamp.time.is_some() && stamp.cwd.is_some() {
                break;
            }
        }
        stamp
    }
}

/// What has to be remembered from one row to the next.
#[derive(Default)]
pub(crate) struct Rows {
    extent: Extent,
    dispatched: bool,
    /// The agent has spoken or acted since the dispatch or the last resume.
    active: bool,
    seen_system_prompt: bool,
    /// The id of the message whose text came last.
    message_id: Option<Vec<u8>>,
    pairing: Pairing,
}

impl Rows {
    pub fn extent(&self) -> Extent {
        Extent { gaps: self.extent.gaps + self.pairing.orphans, ..self.extent }
    }

    pub fn read(&mut self, line: Line<'_>, each: &mut Each<'_>) {
        let (Line::Ended(bytes) | Line::Open(bytes)) = line else {
            self.extent.gaps += 1;
            return;
        };
        let bytes = bytes.strip_prefix(BOM).unwrap_or(bytes).trim_ascii();
        if bytes.is_empty() {
            return;
        }
        let row = Json::new(bytes);
        if matches!(line, Line::Open(_)) && row.bytes().is_none() {
            self.extent.cut = true;
        } else if !bytes.starts_with(b"{")
            || !bytes.ends_with(b"}")
            || self.row(row, each).is_none()
        {
            self.extent.gaps += 1;
        }
    }

    /// Reads no further into a row than it must. Returns `None` for a damaged one.
    fn row(&mut self, row: Json<'_>, each: &mut Each<'_>) -> Option<()> {
        let (mut kind, mut message) = (Json::default(), Json::default());
        for (key, value) in row.members() {
            match key {
                b"attachment" => {
                    self.attachment(row, value, each);
                    return Some(());
                }
                b"type" if value.is("user") || value.is("assistant") => kind = value,
                b"type" if !value.is("attachment") => return Some(()),
                b"message" => message = value,
                _ => {}
            }
            if !kind.is_missing() && !message.is_missing() {
                self.extent.messages += 1;
                return if kind.is("user") {
                    self.user(row, message.get("content"), each)
                } else {
                    self.assistant(row, message, each)
                };
            }
        }
        row.bytes().filter(|_| kind.is_missing()).map(drop)
    }

    fn attachment(&mut self, row: Json<'_>, attachment: Json<'_>, each: &mut Each<'_>) {
        let kind = attachment.get("type");
        if kind.is("prompt_snapshot") && !self.seen_system_prompt {
            let text = attachment.get("systemPrompt").joined_text();
            if !text.is_empty() {
                self.seen_system_prompt = true;
                each(&Step::SystemPrompt(&text));
            }
        } else if kind.is("queued_command") {
            let text = attachment.get("prompt").joined_text();
            each(&Step::Prompt(Prompt::new(PromptKind::mid_turn(&text), &text, row)));
        }
    }

    fn user(&mut self, row: Json<'_>, content: Json<'_>, each: &mut Each<'_>) -> Option<()> {
        let mut results = 0;
        for block in content.pick_each(["type", "tool_use_id", "content", "is_error"]) {
            let [kind, id, content, is_error] = block?;
            if kind.is("tool_result") {
                results += 1;
                self.pairing.result(
                    &id.text()?,
                    Reply { row, ..Reply::new(content, is_error.is_true()) },
                    each,
                );
            }
        }
        // A fork's dispatch shares its row with the result of the call that made the fork.
        if results > 0 && self.dispatched {
            return Some(());
        }
        content.bytes()?;
        let text = content.joined_text();
        if results == 0 || !text.is_empty() {
            self.prompt(row, &text, each);
        }
        Some(())
    }

    fn prompt(&mut self, row: Json<'_>, text: &str, each: &mut Each<'_>) {
        let kind = match PromptKind::of_row(row, text) {
            PromptKind::Resume | PromptKind::Aside if !self.dispatched => PromptKind::Dispatch,
            PromptKind::Aside if self.active => PromptKind::Resume,
            kind => kind,
        };
        if matches!(kind, PromptKind::Dispatch | PromptKind::Resume) {
            (self.dispatched, self.active) = (true, false);
        }
        let asked = (kind == PromptKind::Dispatch).then(|| text.rsplit_once(ADDED_FACTS)).flatten();
        let text = asked.map_or(text, |(asked, _)| asked.trim_end());
        each(&Step::Prompt(Prompt::new(kind, text, row)));
    }

    fn assistant(&mut self, row: Json<'_>, message: Json<'_>, each: &mut Each<'_>) -> Option<()> {
        self.active = true;
        let content = message.get("content");
        let mut blocks = content.pick_each(["type", "text", "id", "name", "input"]).peekable();
        if blocks.peek().is_none() {
            content.bytes()?;
            self.text(row, message, content, each);
        }
        for block in blocks {
            let [kind, text, id, name, input] = block?;
            if kind.is("text") {
                self.text(row, message, text, each);
            } else if kind.is("tool_use") {
                self.pairing
                    .call(Call { row, ..Call::new(&id.text()?, &name.text()?, input) }, each);
            }
        }
        // Where messages have no ids, each row is one.
        self.message_id.take_if(|id| id.is_empty());
        Some(())
    }

    fn text(&mut self, row: Json<'_>, message: Json<'_>, text: Json<'_>, each: &mut Each<'_>) {
        let id = message.get("id").raw_string().unwrap_or_default();
        let opens_message = self.message_id.as_deref() != Some(id);
        self.message_id = Some(id.to_owned());
        each(&Step::Text(Text { opens_message, text, message, row }));
    }
}
