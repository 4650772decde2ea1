//! `subagent-gate install`.
//!
//! The record is written first and the settings last, so wherever a run stops, no entry points at
//! a missing binary, and both the next install and an uninstall know what is ours.

use std::fs;
use std::path::Path;
use std::process::ExitCode;

use anyhow::{Context, Result, bail};

use crate::disk::{self, Access};
use crate::installation::{self, BACKUP, Installation, PromptState, RECORD, SETTINGS};
use crate::payload::{self, COMMAND, VERSION};
use crate::plan::{Action, Plan, entries};
use crate::record::{self, Record};
use crate::settings::{self, Inventory, Settings};
use crate::{advice, show};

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

/// Installs or upgrades the binaries, the prompts and the hook entries, and says what changed.
pub fn install(args: InstallArgs) -> Result<ExitCode> {
    let dir = installation::config_dir()?;
    let source_dir = payload::source_dir()?;
    // The directory is created first, since the lock is taken on it.
    let is_new = !dir.exists();
    if !args.dry_run {
        fs::create_dir_all(&dir).with_context(|| format!("cannot create {}", dir.display()))?;
    }
    let _lock = disk::lock(&dir);
    let prepared = prepare(&dir, &source_dir, args.hooks_only, is_new);
    if prepared.is_err() && is_new {
        let _ = fs::remove_dir(&dir);
    }
    let (installation, settings, plan) = prepared.context("nothing was changed")?;
    if !args.dry_run {
        plan.apply().context(
            "the install is not complete; the settings are whole, and running it again finishes it",
        )?;
    }

    let dir = dir.display();
    let heading = match (plan.is_empty(), args.dry_run) {
        (true, _) => {
            format!("{COMMAND} {VERSION} is already installed in {dir}; nothing to change.")
        }
        (false, true) => {
            format!("Dry run, nothing written. Installing {COMMAND} {VERSION} in {dir} would:")
        }
        (false, false) => format!("Installed {COMMAND} {VERSION} in {dir}:"),
    };
    let skipped = settings::skip_reason(&settings.document).map(|reason| {
        format!(
            "Warning: Claude Code skips all of {SETTINGS}, hooks included, \
             until this is mended:\n  {reason}"
        )
    });
    let damage = installation
        .damage
        .as_ref()
        .map(|damage| format!("Warning: {damage}, so it was not used."));
    let ending = if args.dry_run {
        plan.diff.trim_end().to_owned()
    } else {
        next_steps(&installation, &settings)
    };
    show([plan.summary(heading), damage.unwrap_or_default(), skipped.unwrap_or_default(), ending]);
    Ok(ExitCode::SUCCESS)
}

/// Works out the steps, and the settings that they lead to. Every refusal happens here.
pub(crate) fn prepare(
    dir: &Path,
    source_dir: &Path,
    hooks_only: bool,
    is_new: bool,
) -> Result<(Installation, Settings, Plan)> {
    let installation = Installation::open(dir)?;
    let settings = Settings::read(&dir.join(SETTINGS))?;
    let registrar = &installation.registrar;
    let inventory = registrar.inventory(&settings.document);
    let merged =
        registrar.merge(&settings.document).with_context(|| settings.path.display().to_string())?;

    let mut record = installation.record.clone().unwrap_or_default();
    if installation.record.is_none() || inventory.ours().next().is_none() {
        record.original_settings.clone_from(&settings.text);
    }
    record.format = record::FORMAT;
    record.version = VERSION.to_owned();
    record.config_dir = cfg!(windows).then(|| dir.to_string_lossy().into_owned());
    record.binaries = installation.shipped_binaries();
    record.timeouts =
        registrar.wanted.iter().map(|wanted| (wanted.label(), wanted.timeout.clone())).collect();

    let mut plan = Plan::new(&installation)?;
    add_binaries(&installation, source_dir, &mut plan)?;
    if !hooks_only {
        add_prompts(&installation, &mut record, &mut plan);
    }
    if merged.text != settings.document.text {
        if let Some(text) = &settings.text {
            plan.change(BACKUP, Action::Write(text.clone().into(), Access::Private));
        }
        plan.set_settings(&settings, Some(&merged.text), &describe(&inventory))?;
    }
    for retired in registrar.binaries.iter().filter(|name| !record.binaries.contains(*name)) {
        plan.change(installation.binary(retired), Action::Remove);
    }
    record.directories.extend(plan.new_directories().chain(is_new.then(String::new)));
    add_record(installation.record.as_ref(), &record, &mut plan)?;
    Ok((installation, Settings { document: merged, ..settings }, plan))
}

fn add_binaries(installation: &Installation, source_dir: &Path, plan: &mut Plan) -> Result<()> {
    for name in installation.shipped_binaries() {
        let (source, target) = (payload::binary_in(source_dir, &name), installation.binary(&name));
        if !source.is_file() {
            bail!(
                "{} is missing, and the binaries are installed from there. \
                 Unpack or fetch the package again, or run ./install.sh in a checkout",
                source.display()
            );
        }
        if !installation.registrar.binaries.contains(&name) {
            bail!(
                "{} is not part of {COMMAND}, which needs that name. Rename it, then run this again",
                target.display()
            );
        }
        if !disk::is_executable(&target) || !disk::same_contents(&source, &target) {
            plan.change(target, Action::Install(source));
        }
    }
    Ok(())
}

fn add_prompts(installation: &Installation, record: &mut Record, plan: &mut Plan) {
    let prompts = installation.prompts();
    // A skill of the user's that shares a name with ours gets none of our reference files.
    let foreign_skills: Vec<_> = (prompts.iter())
        .filter(|prompt| {
            prompt.state == PromptState::Users && !record.prompts.contains_key(&prompt.path)
        })
        .filter_map(|prompt| prompt.path.strip_suffix("SKILL.md"))
        .collect();
    for prompt in &prompts {
        let path = &prompt.path;
        match (prompt.state, prompt.shipped) {
            (PromptState::Users, Some(_)) => plan.add_line("keep", path, "yours"),
            _ if foreign_skills.iter().any(|folder| path.starts_with(folder)) => {}
            (state, Some(contents)) => {
                if state != PromptState::Current {
                    plan.change(path, Action::Write(contents.to_vec(), Access::AsBefore));
                }
                record.prompts.insert(path.clone(), record::digest(contents));
            }
            (state, None) => {
                if state == PromptState::Stale {
                    plan.change(path, Action::Remove);
                    plan.push(disk::directory_of(Path::new(path)), Action::RemoveIfEmpty);
                }
                record.prompts.remove(path);
            }
        }
    }
}

/// Writes the record before the other steps and again after them. The first version lists the old
/// files as well as the new, in case the run is cut off.
fn add_record(old: Option<&Record>, new: &Record, plan: &mut Plan) -> Result<()> {
    let mut meanwhile = new.clone();
    if let Some(old) = old {
        meanwhile.config_dir = old.config_dir.clone().or(meanwhile.config_dir);
        meanwhile.binaries.extend(old.binaries.clone());
        meanwhile.prompts.extend(old.prompts.clone());
        meanwhile.timeouts.extend(old.timeouts.clone());
    }
    if old != Some(new) {
        plan.add_line(if old.is_some() { "update" } else { "add" }, RECORD, "");
    }
    if old != Some(&meanwhile) {
        plan.prepend(RECORD, Action::Write(meanwhile.to_bytes()?, Access::Private));
    }
    if meanwhile != *new {
        plan.push(RECORD, Action::Write(new.to_bytes()?, Access::Private));
    }
    Ok(())
}

fn describe(inventory: &Inventory<'_>) -> String {
    let counts = [
        (inventory.missing.len(), "added"),
        (inventory.python.len(), "of the Python hooks removed"),
        (inventory.outdated.len(), "removed as outdated"),
        (inventory.duplicate.len(), "removed as duplicate"),
    ];
    let parts = counts
        .iter()
        .filter(|(count, _)| *count > 0)
        .map(|(count, what)| format!("{} {what}", entries(*count)));
    parts.collect::<Vec<_>>().join(", ")
}

fn next_steps(installation: &Installation, settings: &Settings) -> String {
    let command = advice::invocation(&installation.binary(COMMAND));
    let steps = [
        Some("Start Claude Code, or restart it if it is running.".to_owned()),
        advice::task_tools([settings]),
        advice::path(installation),
        Some(format!("To check the installation at any time:\n{command} doctor")),
    ];
    let steps =
        steps.into_iter().flatten().map(|step| format!("\n  - {}", step.replace('\n', "\n    ")));
    format!("Next:{}", steps.collect::<String>())
}
