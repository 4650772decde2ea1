//! Runs that stop after each step in turn.

use std::collections::BTreeMap;

use tempfile::TempDir;

use super::*;
use crate::installation::RECORD;
use crate::record::{self, Record};
use crate::{install, payload, uninstall};

const ORIGINAL: &str = r#"{"hooks":{"Stop":[{"hooks":[{"command":"python3 ~/.claude/hooks/subagent-stop-check.py"}]}]}}"#;

/// A config directory, and stand-ins for the binaries to install in it.
struct Fixture {
    config: TempDir,
    source: TempDir,
}

impl Fixture {
    fn new() -> Self {
        let fixture = Self { config: TempDir::new().unwrap(), source: TempDir::new().unwrap() };
        fixture.write(SETTINGS, ORIGINAL);
        for name in fixture.installation().shipped_binaries() {
            fs::write(payload::binary_in(fixture.source.path(), &name), "subagent-gate").unwrap();
        }
        fixture
    }

    fn installed() -> Self {
        let fixture = Self::new();
        fixture.install().apply().unwrap();
        fixture
    }

    /// As a version with one more binary and other prompts would have left it.
    fn outdated() -> Self {
        let fixture = Self::installed();
        let Installation { record, registrar, .. } = fixture.installation();
        let mut record: Record = record.unwrap();
        for path in ["agents/implementer.md", "agents/retired.md"] {
            fixture.write(path, "old");
            record.prompts.insert(path.into(), record::digest(b"old"));
        }
        for name in ["retired", &registrar.wanted[0].binary] {
            fs::write(fixture.installation().binary(name), "old").unwrap();
            record.binaries.insert(name.into());
        }
        fixture.write(RECORD, record.to_bytes().unwrap());
        fixture
            .write(SETTINGS, fixture.settings().text.unwrap().replace("lead-receipt", "retired"));
        fixture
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
            let is_registered = [format!("/{name}\\\""), format!("{name}.exe")]
                .iter()
                .any(|ending| settings.document.text.contains(ending));
            assert!(!is_registered || installation.binary(&name).is_file(), "{name}");
        }
    }

    fn tree(&self) -> BTreeMap<PathBuf, Option<String>> {
        let (mut tree, mut pending) = (BTreeMap::new(), vec![self.config.path().to_owned()]);
        // On Windows the entries hold the directory's own path.
        let own_name = self.config.path().file_name().unwrap().to_str().unwrap();
        while let Some(path) = pending.pop() {
            pending.extend(
                fs::read_dir(&path).into_iter().flatten().map(|entry| entry.unwrap().path()),
            );
            tree.insert(
                path.strip_prefix(&self.config).unwrap().into(),
                fs::read_to_string(path).ok().map(|text| text.replace(own_name, "")),
            );
        }
        tree
    }
}

/// Cuts `first` short after each of its steps, and checks that `then` ends where it would have.
fn cut_short(start: fn() -> Fixture, first: fn(&Fixture) -> Plan, then: fn(&Fixture) -> Plan) {
    let whole = start();
    let steps = first(&whole).steps.len();
    assert!(steps > 5);
    then(&whole).apply().unwrap();
    for done in 0..steps {
        let fixture = start();
        let mut plan = first(&fixture);
        plan.steps.truncate(done);
        plan.apply().unwrap();
        fixture.assert_no_dead_entry();
        then(&fixture).apply().unwrap();
        assert!(fixture.tree() == whole.tree(), "after {done} steps: {:?}", fixture.tree().keys());
    }
}

#[test]
fn the_next_install_finishes_one_that_stopped() {
    cut_short(Fixture::new, Fixture::install, Fixture::install);
}

#[test]
fn the_next_install_finishes_an_upgrade_that_stopped() {
    cut_short(Fixture::outdated, Fixture::install, Fixture::install);
}

#[test]
fn uninstall_undoes_an_install_that_stopped() {
    cut_short(Fixture::new, Fixture::install, Fixture::uninstall);
}

#[test]
fn the_next_uninstall_finishes_one_that_stopped() {
    cut_short(Fixture::installed, Fixture::uninstall, Fixture::uninstall);
}

#[test]
fn an_upgrade_leaves_nothing_of_the_old_version() {
    let fixture = Fixture::outdated();
    fixture.install().apply().unwrap();
    assert!(fixture.tree().keys().eq(Fixture::installed().tree().keys()));
    assert!(fixture.install().is_empty());
    fixture.uninstall().apply().unwrap();
    assert_eq!(fixture.tree(), Fixture::new().tree());
}

#[test]
fn settings_that_change_after_they_were_read_are_not_overwritten() {
    let fixture = Fixture::new();
    let plan = fixture.install();
    fixture.write(SETTINGS, r#"{"model": "opus"}"#);
    assert!(
        format!("{:#}", plan.apply().unwrap_err()).ends_with("another program has just changed it")
    );
    assert_eq!(fixture.settings().text.unwrap(), r#"{"model": "opus"}"#);
}
