//! Holds an agent's report against what its own transcript shows.
//!
//! A [`Collector`] folds the transcript's steps into [`Facts`], and [`judge`] compares those with
//! the report. Only what is provably wrong blocks: every doubt, whether about a command, its
//! output or the report's wording, becomes a note for the lead.

mod collect;
mod edit;
mod facts;
mod ignored;
mod judge;
mod paths;
mod runs;
mod shell;

pub use collect::{Collector, Settings};
pub use facts::{Facts, Gap, TestRun, Verdict};
pub use judge::{Finding, Stance, judge};
