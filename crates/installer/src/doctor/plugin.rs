//! The plugin form: where Claude Code keeps it, and whether its hooks work.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use gate::config::Config;
use gate_base::{files, text};
use serde_json::Value;

use super::Finding;
use super::files::Binaries;
use super::probe::{self, Hook};
use super::scratch::Scratch;
use crate::disk;
use crate::installation::Installation;
use crate::payload::COMMAND;
use crate::settings::{self, Kind, Settings};

const GET_BINARIES: &str =
    "use the plugin in a package for this platform, or in a checkout run ./install.sh";

/// The id, such as `subagent-gate@team`, under which the settings enable the plugin.
pub fn enabled_id(layers: &[Settings]) -> Option<String> {
    let switches = layers.iter().filter_map(|layer| layer.document.root.get("enabledPlugins"));
    let ours: Vec<_> = (switches.flat_map(|switches| switches.members()))
        .filter(|switch| switch.key.split('@').next() == Some(COMMAND))
        .collect();
    let is_enabled = |id: &&String| {
        let last = ours.iter().rfind(|switch| switch.key == **id);
        last.is_some_and(|switch| switch.kind == Kind::Bool(true))
    };
    ours.iter().map(|switch| &switch.key).find(is_enabled).cloned()
}

/// The folder from which Claude Code loads the plugin `id` in `project`.
pub fn locate(config_dir: &Path, project: &Path, id: &str) -> Result<PathBuf, Finding> {
    let find = || {
        let list = disk::read_if_present(&config_dir.join("plugins/installed_plugins.json"));
        let list: Value = serde_json::from_slice(&list.ok()??).ok()?;
        let copies = list["plugins"][id].as_array()?;
        let is_for_project = |copy: &&Value| {
            let path = copy["projectPath"].as_str().map(Path::new);
            path.is_some_and(|path| files::real(project).starts_with(files::real(path)))
        };
        let copy = copies.iter().find(is_for_project).or(copies.first())?;
        Some(PathBuf::from(copy["installPath"].as_str()?)).filter(|folder| folder.is_dir())
    };
    let id = text::name(id, 120);
    find().ok_or_else(|| Finding::InstallFault {
        what: format!("the plugin {id} is enabled, but Claude Code has not fetched it"),
        fix: format!("claude plugin install {}", shlex::try_quote(&id).unwrap_or_default()),
    })
}

/// Examines the binaries of the plugin in `root`, and probes the hooks that it registers.
pub fn examine(
    root: &Path,
    installation: &Installation,
    config: &Config,
    mut scratch: Option<&mut Scratch>,
    findings: &mut Vec<Finding>,
) -> Result<()> {
    let hooks = Settings::read(&root.join("hooks").join("hooks.json"))?;
    hooks.text.as_ref().with_context(|| {
        format!("{} is not the plugin's folder: it has no hooks/hooks.json", root.display())
    })?;
    let binaries = Binaries { root, folder: "bin", replace: GET_BINARIES };
    let usable =
        binaries.examine(installation.shipped_binaries(), scratch.as_deref_mut(), findings);
    let Some(scratch) = scratch else { return Ok(()) };

    let entries = settings::entries(&hooks.document);
    let hooks = entries.iter().filter_map(|entry| {
        let binary = usable.iter().find(|name| entry.command.contains(&format!("/bin/{name}")))?;
        Some(Hook { entry, binary, fix: GET_BINARIES.to_owned() })
    });
    findings.extend(probe::all(hooks.collect(), Some(root), config, scratch)?);
    Ok(())
}
