//! What Claude Code sends to a hook and accepts back, as types, and the conventions of the text
//! that travels inside: dispatch lines, task notifications and quoting.

mod answer;
mod dispatch;
mod event;
pub mod files;
pub mod globs;
pub mod json;
mod notification;
pub mod text;

pub use answer::Answer;
pub use dispatch::DispatchLines;
pub use event::{BackgroundTask, Event, EventName, InputError, MAX_EVENT_BYTES, Tool};
pub use files::config_dir;
pub use notification::Notification;

/// Opens every text meant for an agent or the user.
pub const PREFIX: &str = "subagent-gate:";

/// The exit code for "could not run". It is never 2, which the host reads as a block.
pub const COULD_NOT_RUN: u8 = 3;
