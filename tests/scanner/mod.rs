//! The built `disabled-test-scanner`, as a command line and as a hook.

#![cfg(unix)]

mod blame;
mod diffs;
mod elsewhere;
mod excuses;
mod formats;
mod hook;
mod narrowed;
mod replay;
mod revisions;
mod runs;
mod trees;
mod world;
