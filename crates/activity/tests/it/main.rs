//! Transcripts go in, and what the agent did comes out.

mod changes;
mod outline;
