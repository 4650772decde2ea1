//! The built binaries, run as the host and users run them. Installing has a test binary of its own.

mod docs;
mod hooks;
mod prompts;
mod report_cli;
mod scanner;
mod sessions;
mod support;
mod truth;
mod upgrade;
