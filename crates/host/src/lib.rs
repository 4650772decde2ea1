//! All that is Claude Code's: the events that it sends, the answers that it accepts, its
//! transcripts and its agent definitions.

mod answer;
pub mod definition;
mod event;
mod notification;
mod tool;
pub mod transcript;

pub use answer::Answer;
pub use event::{BackgroundTask, Event, EventName, InputError, MAX_EVENT_BYTES, Owner};
pub use notification::{ENDED, Notification};
pub use tool::{Tool, ToolInput, ToolResponse};
