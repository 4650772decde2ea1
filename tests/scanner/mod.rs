//! The built `disabled-test-scanner`, as a command line and as a hook.
//!
//! These tests need git and `sh`. On Windows, Git for Windows has both.

mod blame;
mod diffs;
mod elsewhere;
mod excuses;
#[cfg(unix)]
mod fake_git;
mod formats;
mod hook;
mod narrowed;
mod replay;
mod revisions;
mod runs;
mod trees;
mod weakened;
mod world;
