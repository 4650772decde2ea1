//! Finds tests that are skipped, focused, stubbed, weakened or removed, in source text.
//!
//! The crate knows nothing of Claude Code. [`Scanner::scan`] reads one file's text, and [`compare`]
//! says what a change to several files has added; to both, a path only chooses the language and
//! says whether the file is a fixture. Only [`change`], [`cli`] and [`leaves_tests_unbuilt`] read
//! the disk or run git.

mod assertions;
pub mod change;
pub mod cli;
mod compare;
mod constant;
mod finding;
mod guard;
mod language;
mod languages;
mod names;
mod narrowed;
mod outline;
mod prefilter;
mod reference;
mod scanner;
mod shortcut;
mod source;
mod stub;
mod tree;
mod waiver;
mod walk;

pub use compare::{
    Comparison, FileChange, Version, changed_lines, compare, leaves_tests_unbuilt, may_disable,
};
pub use finding::{Finding, Kind, Scan, ScanError, Waiver};
use gate_base::Rewrite;
pub use reference::rule_reference;
pub use scanner::{Scanner, may_hold_tests, supports};
