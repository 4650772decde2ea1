//! `subagent-gate doctor`. The host says nothing when a hook is missing, crashes or is switched
//! off, so this looks for each way in which that happens.

mod files;
mod host;
mod ledger;
mod plugin;
mod probe;
mod scratch;
mod session;

use std::env;
use std::path::{self, Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result};
use gate::config::Config;

use crate::installation::{self, Installation, SETTINGS};
use crate::payload::{COMMAND, VERSION};
use crate::shell::Shell;
use crate::{advice, show};

/// Options of `subagent-gate doctor`.
#[derive(Debug, clap::Args)]
pub struct DoctorArgs {
    /// Stop counting the internal errors that have been recorded so far
    #[arg(long)]
    pub dismiss_errors: bool,
    /// Examine the plugin in this folder, as given to `claude --plugin-dir`
    #[arg(long, value_name = "FOLDER")]
    pub plugin_dir: Option<PathBuf>,
    /// For install.sh: leave out the remarks, and fail only for a fault in what was just installed
    #[arg(long, hide = true)]
    pub after_install: bool,
}

/// One line of the report.
#[derive(Debug)]
enum Finding {
    Passed(String),
    Remark(String),
    /// A fault in what `install` puts in place.
    InstallFault {
        what: String,
        fix: String,
    },
    /// A fault elsewhere that keeps the hooks from working as they should.
    ExternalFault {
        what: String,
        fix: String,
    },
}

/// Examines the installation, or else the plugin, and the project in the working directory. Exits 1
/// if it finds a problem.
pub fn doctor(args: DoctorArgs) -> Result<ExitCode> {
    let dir = installation::config_dir()?;
    let project = env::current_dir().context("cannot tell the working directory")?;
    let installation = Installation::open(&dir)?;
    let repair = files::Repair::new(&installation)?;
    let config = Config::load(Some(&dir), &project);

    let mut findings = Vec::new();
    let layers = host::read_settings(&dir, &project, &mut findings);
    let mut scratch = scratch::Scratch::new().map_err(|finding| findings.push(finding)).ok();
    let settings = layers.iter().find(|layer| layer.path == dir.join(SETTINGS));
    let is_installed = installation.record.is_some()
        || settings.is_some_and(|settings| {
            installation.registrar.inventory(&settings.document).ours().next().is_some()
        });
    let plugin = match &args.plugin_dir {
        Some(folder) => Some(Ok(path::absolute(folder)?)),
        None if is_installed => None,
        None => plugin::enabled_id(&layers).map(|id| plugin::locate(&dir, &project, &id)),
    };
    let mut subject = format!("in {}", dir.display());
    let mut remarks = vec![advice::task_tools(&layers)];
    let scratch = scratch.as_mut();
    match plugin {
        Some(Ok(root)) => {
            plugin::examine(&root, &installation, &config, scratch, &mut findings)?;
            subject = format!("as a plugin in {}", root.display());
        }
        Some(Err(not_fetched)) => findings.push(not_fetched),
        None => {
            files::examine(&installation, settings, &repair, &config, scratch, &mut findings)?;
            remarks.push(advice::path(&installation));
        }
    }
    findings.extend(host::external_faults(&installation, &layers));
    findings.extend(configuration(&config));
    findings.extend(ledger::examine(args.dismiss_errors, &repair.program));
    remarks.push(host::missing_client());
    findings.extend(remarks.into_iter().flatten().map(Finding::Remark));
    Ok(report(&subject, findings, args.after_install))
}

/// Prints the findings and their sum.
fn report(subject: &str, mut findings: Vec<Finding>, after_install: bool) -> ExitCode {
    let broken =
        findings.iter().filter(|finding| matches!(finding, Finding::InstallFault { .. })).count();
    let problems = broken
        + findings
            .iter()
            .filter(|finding| matches!(finding, Finding::ExternalFault { .. }))
            .count();
    let verdict = match problems {
        0 => "No problems found.".to_owned(),
        _ if after_install && broken == 0 => {
            "The install succeeded. What is marked above lies outside it, and needs your attention."
                .to_owned()
        }
        1 => "1 problem found.".to_owned(),
        _ => format!("{problems} problems found."),
    };
    findings.retain(|finding| !after_install || !matches!(finding, Finding::Remark(_)));
    let lines: Vec<_> = findings.iter().map(Finding::render).collect();
    show([format!("Checking {COMMAND} {VERSION} {subject}\n{}", lines.join("\n")), verdict]);
    let failed = if after_install { broken } else { problems } > 0;
    ExitCode::from(u8::from(failed))
}

fn configuration(config: &Config) -> Vec<Finding> {
    let mut findings: Vec<_> = config
        .problems
        .iter()
        .map(|problem| Finding::edit(&problem.file, problem.to_string()))
        .collect();
    if findings.is_empty() {
        let changed =
            gate::checks::ALL.into_iter().filter(|check| config.level(check) != check.default);
        let changed: Vec<_> = changed
            .map(|check| format!("{} is {:?}", check.name, config.level(check)).to_lowercase())
            .collect();
        let levels = if changed.is_empty() {
            "every check is at its default".to_owned()
        } else {
            changed.join(", ")
        };
        findings.push(Finding::Passed(format!("configuration: {levels}")));
    }
    findings
}

impl Finding {
    /// A fault in one of the user's own files, which only they can mend.
    fn edit(file: &Path, what: String) -> Self {
        Self::ExternalFault { what, fix: Shell::of_user().edit(file) }
    }

    fn render(&self) -> String {
        let (label, text) = match self {
            Self::Passed(text) => ("ok", text.clone()),
            Self::Remark(text) => ("remark", text.clone()),
            Self::InstallFault { what, fix } | Self::ExternalFault { what, fix } => {
                ("problem", format!("{what}\nfix: {fix}"))
            }
        };
        format!("  {label:<9}{}", text.replace('\n', "\n           "))
    }
}
