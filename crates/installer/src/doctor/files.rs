//! Whether what `install` puts in place is there, once, and of this version.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::Result;
use gate::config::Config;
use gate_base::text;
use serde_json::Number;

use super::Finding;
use super::probe::{self, Hook};
use super::scratch::Scratch;
use crate::installation::{Installation, PromptState, SETTINGS};
use crate::payload::{self, COMMAND, VERSION};
use crate::settings::{HookEntry, Inventory, PYTHON_HOOKS, Settings};
use crate::shell::Shell;
use crate::{advice, disk, plan};

/// The commands that mend an installation from where the user stands.
pub struct Repair {
    /// Runs this copy of `subagent-gate`.
    pub program: String,
    /// Mends entries, prompts and the record.
    reinstall: String,
    /// Replaces binaries too. The installed copy cannot do that, since it has no others to copy
    /// from.
    replace: String,
    source_dir: PathBuf,
}

impl Repair {
    pub fn new(installation: &Installation) -> Result<Self> {
        let source_dir = payload::source_dir()?;
        let program = advice::invocation(&payload::executable()?);
        let hooks_only =
            installation.record.as_ref().is_some_and(|record| record.prompts.is_empty());
        let option = if hooks_only { " --hooks-only" } else { "" };
        let from_source = format!(
            "from a package, run {COMMAND} install{option}; or in a checkout, ./install.sh{option}"
        );
        let is_complete = installation
            .shipped_binaries()
            .iter()
            .all(|name| payload::binary_in(&source_dir, name).is_file());
        let is_installed_copy =
            source_dir.canonicalize().ok() == installation.hooks_dir().canonicalize().ok();
        let reinstall =
            if is_complete { format!("{program} install{option}") } else { from_source.clone() };
        let replace = if is_installed_copy { from_source } else { reinstall.clone() };
        Ok(Self { program, reinstall, replace, source_dir })
    }
}

/// A folder of our binaries: `hooks/` in the config directory, or a plugin's `bin/`.
pub struct Binaries<'a> {
    pub root: &'a Path,
    pub folder: &'a str,
    /// What replaces one that is missing or broken.
    pub replace: &'a str,
}

impl Binaries<'_> {
    /// Examines each binary, and returns the names of those that are worth probing. With no
    /// `scratch` directory, none is run.
    pub fn examine(
        &self,
        shipped: BTreeSet<String>,
        mut scratch: Option<&mut Scratch>,
        findings: &mut Vec<Finding>,
    ) -> BTreeSet<String> {
        let Self { root, folder, replace } = self;
        let (mut usable, mut missing) = (BTreeSet::new(), Vec::new());
        for name in &shipped {
            let path = payload::binary_in(&root.join(folder), name);
            if !path.is_file() {
                missing.push(name.as_str());
            } else if !disk::is_executable(&path) {
                findings.push(Finding::InstallFault {
                    what: format!("{folder}/{name} is not executable"),
                    fix: format!("chmod +x {}", Shell::of_user().word(&path)),
                });
            } else if let Some(scratch) = &mut scratch {
                let what = match scratch.version(&path) {
                    Ok(said) if said == format!("{name} {VERSION}") => {
                        usable.insert(name.clone());
                        continue;
                    }
                    Ok(said) => format!(
                        "{folder}/{name} is outdated: its version is {}, not {VERSION}",
                        text::quote(&said, 80)
                    ),
                    Err(error) => format!("{folder}/{name} does not run: {error}"),
                };
                findings.push(Finding::InstallFault { what, fix: replace.to_string() });
            }
        }
        if !missing.is_empty() {
            let what = format!("missing from {folder}/: {}", missing.join(", "));
            findings.push(Finding::InstallFault { what, fix: replace.to_string() });
        }
        if usable == shipped {
            let count = shipped.len();
            findings.push(Finding::Passed(format!("binaries: all {count} are version {VERSION}")));
        }
        usable
    }
}

/// Examines the installation, whose entries are in `settings` unless that cannot be read.
pub fn examine(
    installation: &Installation,
    settings: Option<&Settings>,
    repair: &Repair,
    config: &Config,
    mut scratch: Option<&mut Scratch>,
    findings: &mut Vec<Finding>,
) -> Result<()> {
    let binaries = Binaries { root: &installation.dir, folder: "hooks", replace: &repair.replace };
    let usable =
        binaries.examine(installation.shipped_binaries(), scratch.as_deref_mut(), findings);
    findings.extend(other_build(installation, &usable, repair));
    if let Some(settings) = settings {
        let inventory = installation.registrar.inventory(&settings.document);
        findings.extend(entries(installation, &inventory, repair));
        let current =
            inventory.current.iter().filter(|(_, wanted)| usable.contains(&wanted.binary));
        let hooks = current.map(|(entry, wanted)| {
            let is_as_shipped = wanted.has_command_of(entry)
                && entry.timeout().and_then(Number::as_f64) >= wanted.timeout.as_f64();
            let edit = || Shell::of_user().edit(&settings.path);
            let fix = if is_as_shipped { repair.replace.clone() } else { edit() };
            Hook { entry, binary: &wanted.binary, fix }
        });
        if let Some(scratch) = scratch {
            findings.extend(probe::all(hooks.collect(), None, config, scratch)?);
        }
    }
    findings.extend(prompts_and_record(installation, repair));
    Ok(())
}

fn other_build(
    installation: &Installation,
    usable: &BTreeSet<String>,
    repair: &Repair,
) -> Option<Finding> {
    let name = usable.iter().find(|name| {
        let own = payload::binary_in(&repair.source_dir, name);
        own.is_file() && !disk::same_contents(&own, &installation.binary(name))
    })?;
    Some(Finding::Remark(format!(
        "hooks/{name} is another build than the one beside this program. To install this one:\n{}",
        repair.reinstall
    )))
}

/// Holds the user's settings against the registration.
fn entries(
    installation: &Installation,
    inventory: &Inventory<'_>,
    repair: &Repair,
) -> Vec<Finding> {
    let labels = |entries: &[(HookEntry<'_>, String)]| -> Vec<_> {
        entries
            .iter()
            .map(|(entry, name)| format!("{name} on {}", text::name(entry.event, 40)))
            .collect()
    };
    let faults = [
        ("missing", inventory.missing.iter().map(|wanted| wanted.label()).collect()),
        ("duplicate", labels(&inventory.duplicate)),
        ("outdated", labels(&inventory.outdated)),
        ("left from the Python hooks", labels(&inventory.python)),
    ];
    let mut findings: Vec<_> = (faults.into_iter().filter(|(_, labels)| !labels.is_empty()))
        .map(|(fault, labels)| Finding::InstallFault {
            what: format!(
                "{SETTINGS}: {} {fault}: {}",
                plan::entries(labels.len()),
                text::list(labels, 4)
            ),
            fix: repair.reinstall.clone(),
        })
        .collect();
    if findings.is_empty() {
        findings.push(Finding::Passed(format!(
            "{SETTINGS}: all {} are current",
            plan::entries(inventory.current.len())
        )));
    }
    let scripts = PYTHON_HOOKS
        .iter()
        .map(|name| installation.hooks_dir().join(name))
        .filter(|path| path.exists());
    let scripts: Vec<_> = scripts.collect();
    if inventory.python.is_empty() && !scripts.is_empty() {
        let remove = Shell::of_user().remove(&scripts);
        findings.push(Finding::Remark(format!(
            "The Python hooks are no longer used. Unless you may go back to them:\n{remove}"
        )));
    }
    findings
}

/// Examines the prompts and the install record. Which prompts to have is the user's choice.
fn prompts_and_record(installation: &Installation, repair: &Repair) -> Vec<Finding> {
    let stale =
        installation.prompts().into_iter().filter(|prompt| prompt.state == PromptState::Stale);
    let stale = text::list(stale.map(|prompt| prompt.path), 4);
    let stale = (!stale.is_empty()).then(|| format!("outdated prompts: {stale}"));
    let faults = stale.into_iter().chain(installation.damage.clone());
    faults.map(|what| Finding::InstallFault { what, fix: repair.reinstall.clone() }).collect()
}
