//! Whether what `install` puts in place is there, once, and of this version.

use std::collections::BTreeSet;
use std::path::PathBuf;

use anyhow::Result;
use gate_base::text;

use super::Finding;
use super::probe::Scratch;
use crate::installer::installation::{Installation, PromptState, SETTINGS};
use crate::installer::payload::{self, VERSION};
use crate::installer::settings::{HookEntry, Inventory, PYTHON_HOOKS};
use crate::installer::{advice, disk, plan};

/// The commands that mend an installation from where the user stands.
pub struct Repair {
    /// Runs this copy of `subagent-gate`.
    pub program: String,
    /// Mends entries, prompts and the record.
    pub reinstall: String,
    /// Replaces binaries too. The installed copy cannot do that, since it has no others to copy
    /// from.
    pub replace: String,
    pub settings: PathBuf,
    source_dir: PathBuf,
}

impl Repair {
    pub fn new(installation: &Installation) -> Result<Self> {
        let source_dir = payload::source_dir()?;
        let program = advice::invocation(&payload::executable()?);
        let hooks_only =
            installation.record.as_ref().is_some_and(|record| record.prompts.is_empty());
        let option = if hooks_only { " --hooks-only" } else { "" };
        let from_source = format!("in a checkout or a release archive, run ./install.sh{option}");
        let is_complete = installation
            .shipped_binaries()
            .iter()
            .all(|name| payload::binary_in(&source_dir, name).is_file());
        let is_installed_copy =
            source_dir.canonicalize().ok() == installation.hooks_dir().canonicalize().ok();
        let reinstall =
            if is_complete { format!("{program} install{option}") } else { from_source.clone() };
        let replace = if is_installed_copy { from_source } else { reinstall.clone() };
        Ok(Self {
            program,
            reinstall,
            replace,
            settings: installation.dir.join(SETTINGS),
            source_dir,
        })
    }
}

/// Examines each binary, and returns the names of those that are worth probing. With no
/// `scratch` directory, none is run.
pub fn binaries(
    installation: &Installation,
    repair: &Repair,
    mut scratch: Option<&mut Scratch>,
    findings: &mut Vec<Finding>,
) -> BTreeSet<String> {
    let shipped = installation.shipped_binaries();
    let (mut usable, mut missing) = (BTreeSet::new(), Vec::new());
    for name in &shipped {
        let path = installation.binary(name);
        if !path.is_file() {
            missing.push(name.as_str());
        } else if !disk::is_executable(&path) {
            let what = format!("hooks/{name} is not executable");
            findings.push(Finding::InstallFault {
                what,
                fix: format!("chmod +x {}", advice::word(&path)),
            });
        } else if let Some(scratch) = &mut scratch {
            let what = match scratch.version(&path) {
                Ok(said) if said == format!("{name} {VERSION}") => {
                    usable.insert(name.clone());
                    continue;
                }
                Ok(said) => format!(
                    "hooks/{name} is outdated: its version is {}, not {VERSION}",
                    text::quote(&said, 80)
                ),
                Err(error) => format!("hooks/{name} does not run: {error}"),
            };
            findings.push(Finding::InstallFault { what, fix: repair.replace.clone() });
        }
    }
    if !missing.is_empty() {
        let what = format!("missing from hooks/: {}", missing.join(", "));
        findings.push(Finding::InstallFault { what, fix: repair.replace.clone() });
    }
    if usable == shipped {
        findings.push(Finding::Passed(format!(
            "binaries: all {} are version {VERSION}",
            shipped.len()
        )));
    }
    let differs = |name: &&String| {
        let own = payload::binary_in(&repair.source_dir, name);
        own.is_file() && !disk::same_contents(&own, &installation.binary(name))
    };
    if let Some(name) = usable.iter().find(differs) {
        findings.push(Finding::Remark(format!(
            "hooks/{name} is another build than the one beside this program. To install this one:\n{}",
            repair.reinstall
        )));
    }
    usable
}

/// Holds the user's settings against the registration.
pub fn entries(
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
    let scripts: Vec<_> = scripts.map(|path| advice::word(&path)).collect();
    if inventory.python.is_empty() && !scripts.is_empty() {
        let scripts = scripts.join(" ");
        findings.push(Finding::Remark(format!(
            "The Python hooks are no longer used. Unless you may go back to them:\nrm {scripts}"
        )));
    }
    findings
}

/// Examines the prompts and the install record. Which prompts to have is the user's choice.
pub fn others(installation: &Installation, repair: &Repair) -> Vec<Finding> {
    let stale =
        installation.prompts().into_iter().filter(|prompt| prompt.state == PromptState::Stale);
    let stale = text::list(stale.map(|prompt| prompt.path), 4);
    let stale = (!stale.is_empty()).then(|| format!("outdated prompts: {stale}"));
    let faults = stale.into_iter().chain(installation.damage.clone());
    faults.map(|what| Finding::InstallFault { what, fix: repair.reinstall.clone() }).collect()
}
