//! The commands that show past sessions: `summary`, `log` and `replay`.

mod log;
mod replay;
mod summary;

const DONE: &str = "Added the retry.\n\nStatus: DONE";
