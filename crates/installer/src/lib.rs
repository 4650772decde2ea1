//! Installs subagent-gate in a Claude Code config directory, removes it again, and examines it.
//!
//! Nothing outside that directory is changed, except through a symlink that the user put there.

mod advice;
mod disk;
mod doctor;
mod install;
mod installation;
mod payload;
mod plan;
mod record;
mod session_start;
mod settings;
mod shell;
mod uninstall;

use std::io::{self, Write};

pub use doctor::{DoctorArgs, doctor};
pub use install::{InstallArgs, install};
pub use session_start::session_start;
pub use uninstall::{UninstallArgs, uninstall};

/// Prints the paragraphs that are not empty. A reader that has gone away is no error.
fn show(paragraphs: impl IntoIterator<Item = String>) {
    let paragraphs: Vec<_> = paragraphs.into_iter().filter(|text| !text.is_empty()).collect();
    let _ = writeln!(io::stdout(), "{}", paragraphs.join("\n\n"));
}
