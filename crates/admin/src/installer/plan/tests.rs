//! Runs that stop after each step in turn.

use std::collections::BTreeMap;

use tempfile::TempDir;

use super::*;
use crate::installer::installation::RECORD;
use crate::installer::record::{self, Record};
use crate::installer::{install, payload, uninstall};

const ORIGINAL: &str = r#"{"hooks":{"Stop":[{"hooks":[{"command":"python3 ~/.claude/hooks/subagent-stop-check.py"}]}]}}"#;

/// A config directory, and stand-ins for the binaries to install in it.
struct Site {
    config: TempDir,
    source: TempDir,
}

impl Site {
    fn new() -> Self {
        let site = Self { config: TempDir::new().unwrap(), source: TempDir::new().unwrap() };
        site.write(SETTINGS, ORIGINAL);
        for name in site.installation().shipped_binaries() {
            fs::write(payload::binary_in(site.source.path(), &name), "subagent-gate").unwrap();
        }
        site
    }

    fn installed() -> Self {
        let site = Self::new();
        site.install().apply().unwrap();
        site
    }

    /// As a version with one more binary and other prompts would have left it.
    fn outdated() -> Self {
        let site = Self::installed();
        let Installation { record, registrar, .. } = site.installation();
        let mut record: Record = record.unwrap();
        for path in ["agents/implementer.md", "agents/retired.md"] {
            site.write(path, "old");
            record.prompts.insert(path.into(), record::digest(b"old"));
        }
        for name in ["retired", &registrar.wanted[0].binary] {
            fs::write(site.installation().binary(name), "old").unwrap();
            record.binaries.insert(name.into());
        }
        site.write(RECORD, record.to_bytes().unwrap());
        site.write(SETTINGS, site.settings().text.unwrap().replace("lead-receipt", "retired"));
        site
    }

    fn write(&self, path: &str, contents: impl AsRef<[u8]>) {
        fs::write(self.config.path().join(path), contents).unwrap();
    }

    fn installation(&self) -> Installation {
        Installation::open(self.config.path()).unwrap()
    }

    fn settings(&self) -> Settings {
        Settings::read(&self.config.path().join(SETTINGS)).unwrap()
    }

    fn install(&self) -> Plan {
        install::prepare(self.config.path(), self.source.path(), false, false).unwrap().2
    }

    fn uninstall(&self) -> Plan {
        uninstall::prepare(self.config.path()).unwrap()
    }

    fn assert_no_dead_entry(&self) {
        let (installation, settings) = (self.installation(), self.settings());
        for name in installation.shipped_binaries().into_iter().chain(["retired".into()]) {
            let is_registered = settings.document.text.contains(&format!("/{name}\\\""));
            assert!(!is_registered || installation.binary(&name).is_file(), "{name}");
        }
    }

    fn tree(&self) -> BTreeMap<PathBuf, Option<String>> {
        let (mut tree, mut pending) = (BTreeMap::new(), vec![self.config.path().to_owned()]);
        while let Some(path) = pending.pop() {
            pending.extend(
                fs::read_dir(&path).into_iter().flatten().map(|entry| entry.unwrap().path()),
            );
            tree.insert(
                path.strip_prefix(&self.config).unwrap().into(),
                fs::read_to_string(path).ok(),
            );
        }
        tree
    }
}

/// Cuts `first` short after each of its steps, and checks that `then` ends where it would have.
fn cut_short(start: fn() -> Site, first: fn(&Site) -> Plan, then: fn(&Site) -> Plan) {
    let whole = start();
    let steps = first(&whole).steps.len();
    assert!(steps > 5);
    then(&whole).apply().unwrap();
    for done in 0..steps {
        let site = start();
        let mut plan = first(&site);
        plan.steps.truncate(done);
        plan.apply().unwrap();
        site.assert_no_dead_entry();
        then(&site).apply().unwrap();
        assert!(site.tree() == whole.tree(), "after {done} steps: {:?}", site.tree().keys());
    }
}

#[test]
fn the_next_install_finishes_one_that_stopped() {
    cut_short(Site::new, Site::install, Site::install);
}

#[test]
fn the_next_install_finishes_an_upgrade_that_stopped() {
    cut_short(Site::outdated, Site::install, Site::install);
}

#[test]
fn uninstall_undoes_an_install_that_stopped() {
    cut_short(Site::new, Site::install, Site::uninstall);
}

#[test]
fn the_next_uninstall_finishes_one_that_stopped() {
    cut_short(Site::installed, Site::uninstall, Site::uninstall);
}

#[test]
fn an_upgrade_leaves_nothing_of_the_old_version() {
    let site = Site::outdated();
    site.install().apply().unwrap();
    assert!(site.tree().keys().eq(Site::installed().tree().keys()));
    assert!(site.install().is_empty());
    site.uninstall().apply().unwrap();
    assert_eq!(site.tree(), Site::new().tree());
}

#[test]
fn settings_that_change_after_they_were_read_are_not_overwritten() {
    let site = Site::new();
    let plan = site.install();
    site.write(SETTINGS, r#"{"model": "opus"}"#);
    assert!(
        format!("{:#}", plan.apply().unwrap_err()).ends_with("another program has just changed it")
    );
    assert_eq!(site.settings().text.unwrap(), r#"{"model": "opus"}"#);
}
