//! Installs, removes and examines subagent-gate in a Claude Code config directory.

use std::process::ExitCode;

use anyhow::{Result, bail};

/// Options of `subagent-gate install`.
#[derive(Debug, clap::Args)]
pub struct InstallArgs {
    /// Show what would change, and write nothing
    #[arg(long)]
    pub dry_run: bool,
    /// Leave out the agents, the rule and the skills
    #[arg(long)]
    pub hooks_only: bool,
}

/// Options of `subagent-gate uninstall`.
#[derive(Debug, clap::Args)]
pub struct UninstallArgs {
    /// Show what would change, and write nothing
    #[arg(long)]
    pub dry_run: bool,
}

/// Options of `subagent-gate doctor`.
#[derive(Debug, clap::Args)]
pub struct DoctorArgs {}

/// Installs the hooks and prompts.
pub fn install(_: InstallArgs) -> Result<ExitCode> {
    bail!("install is not built yet")
}

/// Removes what `install` added.
pub fn uninstall(_: UninstallArgs) -> Result<ExitCode> {
    bail!("uninstall is not built yet")
}

/// Checks an installation.
pub fn doctor(_: DoctorArgs) -> Result<ExitCode> {
    bail!("doctor is not built yet")
}
