//! Runs the registered commands as the host would, and judges their answers.
//!
//! They run in a scratch project with a scratch ledger, so the real one gets no record. That
//! project's configuration sets every check to its default, whatever level the user chose.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::path::{self, Path, PathBuf};
use std::process::Command;
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use gate::config::Config;
use gate_base::{PREFIX, files, text};
use serde_json::{Number, Value};
use tempfile::TempDir;

use super::files::Repair;
use super::session::{self, Behaviour, Reaction, Step};
use super::{Finding, edit_command};
use crate::installer::settings::{HookEntry, Inventory};
use crate::installer::{advice, disk};

/// The longest wait for one answer, where the entry's own timeout is not shorter.
const MAX_WAIT: Duration = Duration::from_secs(10);

const SHELL: &str = if cfg!(windows) { "sh" } else { "/bin/sh" };

/// A temporary directory in which commands run, one at a time.
pub struct Scratch(TempDir);

/// Plays the bad and the good session to the entries of the `usable` binaries. A binary is
/// reported for its first fault only.
pub fn all(
    inventory: &Inventory<'_>,
    mut usable: BTreeSet<String>,
    config: &Config,
    repair: &Repair,
    scratch: &mut Scratch,
) -> Result<Vec<Finding>> {
    let mut findings = Vec::new();
    let mut runs = 0;
    let has_exemptions = !config.allow_disabled_tests.is_empty();
    for behaviour in [Behaviour::Bad, Behaviour::Good] {
        let project =
            scratch.project(behaviour).context("cannot set up a project for the probes")?;
        for step in session::prepare(&project, behaviour)? {
            for (entry, registration) in
                inventory.current.iter().filter(|(entry, _)| step.reaches(entry))
            {
                let binary = &registration.binary;
                if !usable.contains(binary) {
                    continue;
                }
                runs += 1;
                let expected = match behaviour {
                    Behaviour::Good => Some(Reaction::Pass),
                    // The user's `allow` globs apply to the scratch project too, and may cover its
                    // skipped test.
                    Behaviour::Bad if binary == session::SCANNER && has_exemptions => None,
                    Behaviour::Bad => step.expected_from(binary),
                };
                if let Err(error) = scratch.probe(entry, &project, &step, expected) {
                    usable.remove(binary);
                    let is_ours = entry.command == registration.command
                        && seconds(entry.timeout()) >= seconds(Some(&registration.timeout));
                    let fix = if is_ours {
                        repair.replace.clone()
                    } else {
                        edit_command(&repair.settings)
                    };
                    findings.push(Finding::InstallFault {
                        what: format!("{}, given {}: {error}", registration.label(), step.about),
                        fix,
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

impl Scratch {
    /// Fails where nothing can be written there, since every command would then seem broken.
    pub fn new() -> Result<Self, Finding> {
        let parent = std::env::temp_dir();
        let created = disk::try_writing(&parent).and_then(|()| tempfile::tempdir_in(&parent));
        created.map(Self).map_err(|error| Finding::ExternalFault {
            what: format!(
                "the hooks were not tried, since no temporary file can be written\n{}: {}",
                parent.display(),
                error.kind()
            ),
            fix: advice::make_writable(&parent, &error),
        })
    }

    /// What `program --version` prints.
    pub fn version(&mut self, program: &Path) -> Result<String> {
        Ok(self.run(Command::new(program).arg("--version"), "", MAX_WAIT)?.0.trim().to_owned())
    }

    fn project(&self, behaviour: Behaviour) -> Result<PathBuf> {
        let project = self.0.path().join(format!("{behaviour:?}"));
        let level = |check: &gate::Check| {
            format!("{} = \"{:?}\"\n", check.name, check.default).to_lowercase()
        };
        fs::create_dir_all(project.join(".claude"))?;
        fs::write(
            project.join(".claude").join(gate::config::FILE_NAME),
            format!("[checks]\n{}", gate::checks::ALL.map(level).concat()),
        )?;
        Ok(project)
    }

    /// Gives the step's event to `entry`. With nothing `expected`, any valid answer will do.
    fn probe(
        &mut self,
        entry: &HookEntry<'_>,
        project: &Path,
        step: &Step,
        expected: Option<Reaction>,
    ) -> Result<()> {
        let mut command = Command::new(SHELL);
        command
            .arg("-c")
            .arg(&entry.command)
            .current_dir(project)
            .env("CLAUDE_PROJECT_DIR", project);
        // A relative path is reported elsewhere. Here it must still resolve from the scratch
        // project.
        if let Some(dir) = files::path_from_env("CLAUDE_CONFIG_DIR") {
            command.env("CLAUDE_CONFIG_DIR", path::absolute(dir)?);
        }
        let timeout = seconds(entry.timeout()).map_or(MAX_WAIT, |timeout| timeout.min(MAX_WAIT));
        let (stdout, stderr) = self.run(&mut command, &step.event.to_string(), timeout)?;
        let seen = reaction(&stdout, &stderr)?;
        if let Some(expected) = expected.filter(|expected| !expected.is_met_by(seen)) {
            bail!("expected {expected}, got {}", text::code(&stdout, 200));
        }
        Ok(())
    }

    /// The stdout and stderr of a command that succeeds in time. Files stand in for pipes, which a
    /// command could fill up or leave open.
    fn run(
        &mut self,
        command: &mut Command,
        input: &str,
        timeout: Duration,
    ) -> Result<(String, String)> {
        let [stdin, stdout, stderr] =
            ["stdin", "stdout", "stderr"].map(|name| self.0.path().join(name));
        fs::write(&stdin, input)?;
        command
            .env("SUBAGENT_GATE_STATE_DIR", self.0.path().join("state"))
            .env_remove("SUBAGENT_GATE");
        let mut child = command
            .stdin(File::open(stdin)?)
            .stdout(File::create(&stdout)?)
            .stderr(File::create(&stderr)?)
            .spawn()?;
        let started = Instant::now();
        let status = loop {
            if let Some(status) = child.try_wait()? {
                break status;
            }
            if started.elapsed() > timeout {
                child.kill().and_then(|()| child.wait())?;
                bail!("no answer within {timeout:?}");
            }
            thread::sleep(Duration::from_millis(1));
        };
        let read = |path| fs::read(path).map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
        let stderr = read(stderr)?;
        ensure!(status.success(), "it ended with {status}, saying {}", text::quote(&stderr, 200));
        Ok((read(stdout)?, stderr))
    }
}

fn seconds(timeout: Option<&Number>) -> Option<Duration> {
    Duration::try_from_secs_f64(timeout?.as_f64()?).ok()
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
