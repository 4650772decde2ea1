//! What every other crate needs, once: paths, kinds of file, quoting and git.

mod dialect;
pub mod file_kind;
pub mod files;
mod finding_kind;
pub mod git;
pub mod globs;
pub mod json;
pub mod panic;
pub mod sort;
pub mod suppression;
pub mod text;
mod verification_kind;
pub mod walk;

pub use dialect::Dialect;
pub use file_kind::FileKind;
pub use finding_kind::{FindingKind, Rewrite};
pub use verification_kind::VerificationKind;

/// Opens every text meant for an agent or the user.
pub const PREFIX: &str = "subagent-gate:";

/// The exit code for "could not run". It is never 2, which the host reads as a block.
pub const COULD_NOT_RUN: u8 = 3;
