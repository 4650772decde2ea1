//! `subagent-gate uninstall`.
//!
//! The settings change first and the record goes last, so wherever a run stops, no entry points at
//! a missing binary, and the next run knows what is left.

use std::path::Path;
use std::process::ExitCode;

use anyhow::{Context, Result};
use gate::ledger::{STATE, STATE_FOLDERS};

use crate::installation::{self, BACKUP, Installation, PromptState, RECORD, SETTINGS};
use crate::payload::COMMAND;
use crate::plan::{Action, Plan, entries};
use crate::settings::{Document, Settings};
use crate::{disk, show};

/// Options of `subagent-gate uninstall`.
#[derive(Debug, clap::Args)]
pub struct UninstallArgs {
    /// Show what would change, and write nothing
    #[arg(long)]
    pub dry_run: bool,
}

/// Removes what `install` added and what the hooks recorded, and says what changed.
pub fn uninstall(args: UninstallArgs) -> Result<ExitCode> {
    let dir = installation::config_dir()?;
    let _lock = disk::lock(&dir);
    let plan = prepare(&dir).context("nothing was changed")?;
    if !args.dry_run {
        plan.apply().context("the uninstall is not complete; running it again finishes it")?;
    }

    let dir = dir.display();
    show(match (plan.is_empty(), args.dry_run) {
        (true, _) => {
            [format!("{COMMAND} is not installed in {dir}; nothing to change."), String::new()]
        }
        (false, true) => [
            plan.summary(format!(
                "Dry run, nothing written. Uninstalling {COMMAND} from {dir} would:"
            )),
            plan.diff.trim_end().to_owned(),
        ],
        (false, false) => [
            plan.summary(format!("Uninstalled {COMMAND} from {dir}:")),
            "Restart Claude Code if it is running.".to_owned(),
        ],
    });
    Ok(ExitCode::SUCCESS)
}

/// Works out the steps. Every refusal happens here.
pub(crate) fn prepare(dir: &Path) -> Result<Plan> {
    let installation = Installation::open(dir)?;
    let mut plan = Plan::new(&installation)?;
    let restored = take_out_entries(&installation, &mut plan)?;

    let record = installation.record.as_ref();
    for prompt in installation.prompts() {
        // With a record, a prompt that it does not list was put there by someone else.
        let installed = record.map(|record| record.prompts.contains_key(&prompt.path));
        match prompt.state {
            PromptState::Current | PromptState::Stale if installed != Some(false) => {
                plan.change(&prompt.path, Action::Remove)
            }
            PromptState::Users if installed == Some(true) => {
                plan.add_line("keep", &prompt.path, "you edited it")
            }
            _ => {}
        }
    }
    // Anything else there is the user's, who may well have cloned the project to that name.
    for folder in STATE_FOLDERS.map(|folder| dir.join(STATE).join(folder)) {
        if folder.is_dir() {
            plan.change(folder, Action::RemoveTree);
        }
    }
    // Where nothing is installed, the plan stays empty.
    if record.is_some() || !plan.is_empty() {
        plan.push(STATE, Action::RemoveIfEmpty);
    }

    // The command itself goes last, so that it is there to finish a run that was cut off.
    let mut binaries = installation.registrar.binaries.clone();
    binaries.sort_by_key(|name| name == COMMAND);
    let files = binaries.iter().map(|name| installation.binary(name));
    for file in restored.then(|| dir.join(BACKUP)).into_iter().chain(files) {
        if disk::is_occupied(&file) {
            plan.change(file, Action::Remove);
        }
    }
    if !restored && dir.join(BACKUP).exists() {
        plan.add_line("keep", BACKUP, "your settings before the install");
    }
    if dir.join(gate::config::FILE_NAME).exists() {
        plan.add_line("keep", gate::config::FILE_NAME, "your configuration");
    }

    let directories = record.map(|record| record.directories.clone()).unwrap_or_default();
    for directory in directories.iter().rev().filter(|directory| !directory.is_empty()) {
        plan.push(directory, Action::RemoveIfEmpty);
    }
    if disk::is_occupied(&dir.join(RECORD)) {
        plan.change(RECORD, Action::Remove);
    }
    if directories.contains("") {
        plan.push(dir, Action::RemoveIfEmpty);
    }
    Ok(plan)
}

/// Plans the change to the settings, and says whether they end up as they were before the install.
fn take_out_entries(installation: &Installation, plan: &mut Plan) -> Result<bool> {
    let registrar = &installation.registrar;
    let settings = Settings::read(&installation.dir.join(SETTINGS))?;
    let before = installation.record.as_ref().map(|record| record.original_settings.as_deref());
    let ours = registrar.inventory(&settings.document).ours().count();
    if ours == 0 {
        return Ok(before == Some(settings.text.as_deref()));
    }

    let original = before.and_then(|text| Document::parse(text.unwrap_or_default()).ok());
    let unmerged = registrar.unmerge(&settings.document, original.as_ref())?;
    let restored = original.is_some_and(|original| original.text == unmerged.text);
    let mut detail = format!("{} removed", entries(ours));
    if restored {
        detail.push_str("; as before the install");
        for (_, script) in registrar.inventory(&unmerged).python {
            let is_there = installation.hooks_dir().join(&script).exists();
            let state = if is_there { "" } else { ", but is missing: remove its entry" };
            detail.push_str(&format!("; {script} is registered again{state}"));
        }
    }
    // The record's text is used, since a parsed document cannot tell an absent or blank file from
    // `{}`.
    let text = if restored { before.flatten() } else { Some(&*unmerged.text) };
    plan.set_settings(&settings, text, &detail)?;
    Ok(restored)
}
