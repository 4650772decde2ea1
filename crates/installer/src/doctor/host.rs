//! What in Claude Code's settings and environment keeps sound hooks from running.

use std::path::Path;

use gate_base::files;

use super::Finding;
use crate::advice;
use crate::installation::{Installation, SETTINGS};
use crate::settings::{self, Kind, Settings};
use crate::shell::Shell;

const SWITCH: &str = "SUBAGENT_GATE";

/// The settings that can be read, the user's first and the project's over them, with a finding for
/// each file that the host would skip.
pub fn read_settings(
    config_dir: &Path,
    project: &Path,
    findings: &mut Vec<Finding>,
) -> Vec<Settings> {
    let mut paths = vec![
        config_dir.join(SETTINGS),
        project.join(".claude").join(SETTINGS),
        project.join(".claude/settings.local.json"),
    ];
    paths.dedup_by(|a, b| a.canonicalize().is_ok_and(|a| b.canonicalize().is_ok_and(|b| a == b)));
    let mut layers = Vec::new();
    for path in paths {
        let reason = match Settings::read(&path) {
            Ok(settings) => {
                let reason = settings::skip_reason(&settings.document);
                layers.push(settings);
                reason.map(|reason| format!("{}: {reason}", path.display()))
            }
            Err(error) => Some(format!("{error:#}")),
        };
        let skipped = |reason| {
            Finding::edit(
                &path,
                format!("{reason}\nClaude Code skips the whole file, and does not say so."),
            )
        };
        findings.extend(reason.map(skipped));
    }
    layers
}

/// Switches that turn the hooks off, and Python hooks that a project still registers.
pub fn external_faults(installation: &Installation, layers: &[Settings]) -> Vec<Finding> {
    let in_file = |layer: &Settings, what: &str| {
        Finding::edit(&layer.path, format!("{}: {what}", layer.path.display()))
    };
    let shell = Shell::of_user();
    let mut findings = Vec::new();

    let disabled = layers
        .iter()
        .rev()
        .find_map(|layer| Some((layer, layer.document.root.get("disableAllHooks")?)));
    if let Some((layer, _)) = disabled.filter(|(_, value)| value.kind == Kind::Bool(true)) {
        findings.push(in_file(layer, "\"disableAllHooks\" is true, so no hook runs; remove it"));
    }

    match layers.iter().rev().find_map(|layer| Some((layer, layer.env(SWITCH)?))) {
        Some((layer, value)) if value.eq_ignore_ascii_case("off") => {
            findings.push(in_file(
                layer,
                &format!("\"env\" sets {SWITCH}=off, so every check is off; remove it"),
            ));
        }
        None if gate::config::switched_off() => findings.push(Finding::ExternalFault {
            what: format!("{SWITCH}=off is set in the environment, so every check is off"),
            fix: shell.unset(SWITCH),
        }),
        _ => {}
    }

    if files::path_from_env("CLAUDE_CONFIG_DIR").is_some_and(|dir| dir.is_relative()) {
        findings.push(Finding::ExternalFault {
            what: "CLAUDE_CONFIG_DIR is relative, so the hooks are found from one directory only"
                .to_owned(),
            fix: shell.set("CLAUDE_CONFIG_DIR", &shell.word(&installation.dir)),
        });
    }

    for layer in layers.iter().filter(|layer| layer.path != installation.dir.join(SETTINGS)) {
        for (_, script) in installation.registrar.inventory(&layer.document).python {
            findings.push(in_file(
                layer,
                &format!("the Python hook {script} is still registered; remove its entry"),
            ));
        }
    }
    findings
}

/// A remark if Claude Code itself is not to be found.
pub fn missing_client() -> Option<String> {
    advice::on_path("claude").is_none().then(|| "There is no `claude` on PATH.".to_owned())
}
