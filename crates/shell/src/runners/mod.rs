//! Tells which commands run tests, and reads the test runners' summaries.
//!
//! [`purpose`] looks at a command line, [`summarize`] at an output, and [`observe`] at both, to say
//! what one shell call shows about the tests. A red run can send an agent back, so every doubt is
//! settled as [`RunResult::Unknown`].

mod context;
mod observe;
mod purpose;
mod status;
mod summary;

pub use observe::{Run, RunResult, observe};
pub use purpose::{Purpose, command_purpose, purpose};
pub use summary::{Summary, Verdict, summarize};
