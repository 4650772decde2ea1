//! The options, and their help.

use std::path::PathBuf;

use clap::{Parser, ValueEnum};

const AFTER_HELP: &str = "\
Exit codes: 0 nothing blocking, 1 blocking findings, 3 could not run.

A comment `subagent-gate: allow` on or above a line waives its finding. So does
`allow = [GLOB, ...]` under [disabled-tests] in .claude/subagent-gate.toml.";

/// Finds skipped, focused and stubbed tests in files, or the new ones in a change.
#[derive(Debug, Parser)]
#[command(name = crate::cli::NAME, version, after_help = AFTER_HELP)]
pub struct Args {
    /// Files and directories to scan whole; with a change, the only ones to report on
    #[arg(value_name = "PATH")]
    pub paths: Vec<PathBuf>,

    /// Check the unified diff on stdin
    #[arg(long, group = "change")]
    pub diff: bool,

    /// Check what is staged for the next commit
    #[arg(long, group = "change")]
    pub staged: bool,

    /// Check all that changed since a commit, uncommitted and untracked files included
    #[arg(long, group = "change", value_name = "REV")]
    pub since: Option<String>,

    /// How to print the findings
    #[arg(long, value_enum, default_value_t)]
    pub format: Format,
}

#[derive(Clone, Copy, Debug, Default, ValueEnum)]
pub enum Format {
    #[default]
    Text,
    Json,
    Sarif,
    Github,
}

impl Args {
    /// Whether only what is new in a change counts.
    pub fn compares(&self) -> bool {
        self.diff || self.staged || self.since.is_some()
    }
}
