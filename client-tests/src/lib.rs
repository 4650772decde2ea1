//! A harness that runs the installed hooks under the real Claude Code client.
//!
//! A test writes a [`Script`] for the lead, whose dispatches carry the subagents' scripts, and plays
//! it in a [`Sandbox`]. A server on loopback stands in for the model; the client, its tools and the
//! hooks are real. The resulting [`Session`] holds what each agent and the user were told.
//!
//! The client gets a cleared environment, a dummy key and a throw-away home. Like any test code, the
//! harness panics when something is amiss.

mod api;
mod message;
mod registry;
mod sandbox;
mod script;
mod session;
mod stage;
mod terminal;

pub use registry::Registry;
pub use sandbox::Sandbox;
pub use script::{Agent, LEAD, Script};
pub use session::Session;
