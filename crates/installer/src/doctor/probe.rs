//! Runs the registered commands as the host would, and judges their answers.
//!
//! They run in a scratch project with a scratch ledger, so the real one gets no record. That
//! project's configuration sets every check to its default, whatever level the user chose.

use std::fs;
use std::path::{self, Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result, bail};
use gate::config::Config;
use gate_base::{PREFIX, files, text};
use serde_json::Value;

use super::Finding;
use super::scratch::{MAX_WAIT, Scratch};
use super::session::{self, Behaviour, Reaction};
use crate::advice;
use crate::settings::HookEntry;

const PLUGIN_ROOT: &str = "CLAUDE_PLUGIN_ROOT";

/// A registered command, and what mends it if it answers wrongly.
pub struct Hook<'a> {
    pub entry: &'a HookEntry<'a>,
    pub binary: &'a str,
    pub fix: String,
}

/// Plays the bad and the good session to `hooks`, which are those of `plugin` if there is one. A
/// binary is reported for its first fault only.
pub fn all(
    hooks: Vec<Hook<'_>>,
    plugin: Option<&Path>,
    config: &Config,
    scratch: &mut Scratch,
) -> Result<Vec<Finding>> {
    let (mut findings, mut faulty, mut runs) = (Vec::new(), Vec::new(), 0);
    let has_exemptions = !config.allow_disabled_tests.is_empty();
    let config_dir = match plugin {
        // A plugin's hooks do nothing beside an installation, so they must not see one.
        Some(_) => Some(scratch.path("config")),
        // A relative path is reported elsewhere. Here it must still resolve from the project.
        None => files::path_from_env("CLAUDE_CONFIG_DIR").map(path::absolute).transpose()?,
    };
    for behaviour in [Behaviour::Bad, Behaviour::Good] {
        let project = create_project(scratch, behaviour).context("cannot set up the probes")?;
        for step in session::prepare(&project, behaviour)? {
            for Hook { entry, binary, fix } in hooks.iter().filter(|it| step.reaches(it.entry)) {
                if faulty.contains(binary) {
                    continue;
                }
                runs += 1;
                let expected = match behaviour {
                    Behaviour::Good => Some(Reaction::Pass),
                    // The user's `allow` globs apply to the scratch project too, and may cover its
                    // skipped test.
                    Behaviour::Bad if *binary == session::SCANNER && has_exemptions => None,
                    Behaviour::Bad => step.expected_from(binary),
                };
                let mut command = host_command(entry, plugin);
                command.current_dir(&project).env("CLAUDE_PROJECT_DIR", &project);
                command.envs(config_dir.as_ref().map(|dir| ("CLAUDE_CONFIG_DIR", dir)));
                let answer = scratch.run(&mut command, &step.event.to_string(), wait_for(entry));
                if let Err(error) = answer.and_then(|(out, err)| judge(&out, &err, expected)) {
                    faulty.push(binary);
                    findings.push(Finding::InstallFault {
                        what: format!("{binary} on {}, given {}: {error}", entry.event, step.about),
                        fix: fix.clone(),
                    });
                }
            }
        }
    }
    if findings.is_empty() && runs > 0 {
        findings.push(Finding::Passed(format!(
            "probes: all {runs} answers to bad and good events are right"
        )));
    }
    Ok(findings)
}

fn create_project(scratch: &Scratch, behaviour: Behaviour) -> Result<PathBuf> {
    let project = scratch.path(&format!("{behaviour:?}"));
    let level =
        |check: &gate::Check| format!("{} = \"{:?}\"\n", check.name, check.default).to_lowercase();
    fs::create_dir_all(project.join(".claude"))?;
    fs::write(
        project.join(".claude").join(gate::config::FILE_NAME),
        format!("[checks]\n{}", gate::checks::ALL.map(level).concat()),
    )?;
    Ok(project)
}

/// The process that the host starts for `entry`.
fn host_command(entry: &HookEntry<'_>, plugin: Option<&Path>) -> Command {
    let mut command;
    if let Some(args) = &entry.args {
        let root = plugin.map(Path::to_string_lossy).unwrap_or_default();
        command = Command::new(entry.command.replace(&format!("${{{PLUGIN_ROOT}}}"), &root));
        command.args(args);
    } else if let Some(shell) = posix_shell() {
        command = Command::new(shell);
        command.args(["-c", entry.command]);
    } else {
        command = Command::new(advice::on_path("pwsh").unwrap_or("powershell".into()));
        command.args(["-NoProfile", "-NonInteractive", "-Command", entry.command]);
    }
    command.envs(plugin.map(|root| (PLUGIN_ROOT, root)));
    command
}

/// On Windows this is Git Bash, which is seldom on PATH but stands near git.
fn posix_shell() -> Option<PathBuf> {
    if !cfg!(windows) {
        return Some("/bin/sh".into());
    }
    files::path_from_env("CLAUDE_CODE_GIT_BASH_PATH").or_else(|| {
        let git = advice::on_path("git")?;
        git.ancestors().take(4).map(|dir| dir.join(r"bin\bash.exe")).find(|bash| bash.is_file())
    })
}

fn wait_for(entry: &HookEntry<'_>) -> Duration {
    let timeout = entry.timeout().and_then(|it| Duration::try_from_secs_f64(it.as_f64()?).ok());
    timeout.map_or(MAX_WAIT, |timeout| timeout.min(MAX_WAIT))
}

/// With nothing `expected`, any valid answer will do.
fn judge(stdout: &str, stderr: &str, expected: Option<Reaction>) -> Result<()> {
    let seen = reaction(stdout, stderr)?;
    if let Some(expected) = expected.filter(|expected| !expected.is_met_by(seen)) {
        bail!("expected {expected}, got {}", text::code(stdout, 200));
    }
    Ok(())
}

/// What the host would make of an answer.
fn reaction(stdout: &str, stderr: &str) -> Result<Reaction> {
    let answer = serde_json::from_str::<Value>(stdout).ok().filter(Value::is_object);
    let answer = answer.with_context(|| {
        format!("its answer is not one JSON object: {}", text::code(stdout, 200))
    })?;
    Ok(
        if answer["decision"] == "block"
            || answer["hookSpecificOutput"]["permissionDecision"] == "deny"
        {
            Reaction::Block
        } else if stdout.contains(PREFIX) {
            Reaction::Note
        } else if stderr.is_empty() {
            Reaction::Pass
        } else {
            Reaction::Stderr
        },
    )
}
