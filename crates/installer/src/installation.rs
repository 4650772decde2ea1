//! A config directory as it is now: where our files go in it, and which of those there are ours.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

use crate::disk;
use crate::payload::{self, COMMAND};
use crate::record::{self, Record};
use crate::settings::{Registrar, Registration};

/// The host's settings.
pub const SETTINGS: &str = "settings.json";
/// The settings as they were before the latest install that changed them.
pub const BACKUP: &str = "settings.json.subagent-gate.bak";
/// The install record. It is not in the ledger's directory, which users may clear at any time.
pub const RECORD: &str = "subagent-gate.install.json";

/// One config directory, whether or not anything is installed in it.
pub struct Installation {
    pub dir: PathBuf,
    /// `None` before the first install, or if the record is damaged.
    pub record: Option<Record>,
    /// What is wrong with the record, if it is there and of no use.
    pub damage: Option<String>,
    pub registrar: Registrar,
}

/// The place of an agent, a rule, or a file of a skill.
pub struct Prompt {
    /// Relative to the config directory.
    pub path: String,
    /// Its contents, unless this version no longer has it.
    pub shipped: Option<&'static [u8]>,
    pub state: PromptState,
}

/// What is at a prompt's path, and who put it there.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum PromptState {
    Absent,
    /// As this version ships it.
    Current,
    /// As another version installed it.
    Stale,
    /// Written, edited or linked there by the user.
    Users,
}

/// The config directory that the environment names.
pub fn config_dir() -> Result<PathBuf> {
    let dir = gate_base::files::config_dir()
        .context("there is no home directory; set HOME or CLAUDE_CONFIG_DIR")?;
    if dir.starts_with("~") {
        bail!(
            "CLAUDE_CONFIG_DIR is {}, and nothing expands that ~; write $HOME instead",
            dir.display()
        );
    }
    Ok(std::path::absolute(dir)?)
}

impl Installation {
    /// Looks at `dir`, which need not exist.
    pub fn open(dir: &Path) -> Result<Self> {
        let path = dir.join(RECORD);
        let bytes = disk::read_if_present(&path)?;
        if bytes
            .as_deref()
            .and_then(Record::format_of)
            .is_some_and(|format| format > record::FORMAT)
        {
            let newer = payload::binary_in(&dir.join("hooks"), COMMAND);
            bail!("{} is from a newer version; use {}", path.display(), newer.display());
        }
        let (record, damage) = match bytes.as_deref().map(Record::parse).transpose() {
            Ok(record) => (record, None),
            Err(error) => (None, Some(format!("{} is damaged ({error})", path.display()))),
        };
        let config_dir = dir.to_string_lossy().into_owned();
        let mut wanted = Registration::all_in(payload::FRAGMENT)?;
        if cfg!(windows) {
            wanted = wanted.into_iter().map(|it| it.in_exec_form(&config_dir)).collect();
        }
        let earlier_dir = record.as_ref().and_then(|record| record.config_dir.clone());
        let registrar = Registrar {
            wanted,
            config_dirs: [config_dir].into_iter().chain(earlier_dir).collect(),
            binaries: Vec::new(),
            shipped_timeouts: record
                .as_ref()
                .map(|record| record.timeouts.clone())
                .unwrap_or_default(),
        };
        let mut installation = Self { dir: dir.to_owned(), record, damage, registrar };
        let mut known = installation.shipped_binaries();
        known.extend(installation.record.iter().flat_map(|record| record.binaries.clone()));
        installation.registrar.binaries =
            known.into_iter().filter(|name| installation.may_own(name)).collect();
        Ok(installation)
    }

    /// The names of the binaries that this version ships.
    pub fn shipped_binaries(&self) -> BTreeSet<String> {
        self.registrar
            .wanted
            .iter()
            .map(|wanted| wanted.binary.clone())
            .chain([COMMAND.to_owned()])
            .collect()
    }

    /// The directory of the binaries.
    pub fn hooks_dir(&self) -> PathBuf {
        self.dir.join("hooks")
    }

    /// Where the binary `name` is installed.
    pub fn binary(&self, name: &str) -> PathBuf {
        payload::binary_in(&self.hooks_dir(), name)
    }

    /// False if a file of the user's has the place of the binary `name`. Copies of ours that were
    /// made by hand have no record, but all of them carry the product's name.
    fn may_own(&self, name: &str) -> bool {
        let path = self.binary(name);
        self.record.as_ref().is_some_and(|record| record.binaries.contains(name))
            || !path.exists()
            || path.is_file()
                && fs::read(path)
                    .is_ok_and(|bytes| memchr::memmem::find(&bytes, COMMAND.as_bytes()).is_some())
    }

    /// The prompts that this version ships, and those that an earlier one installed.
    pub fn prompts(&self) -> Vec<Prompt> {
        let recorded = self.record.iter().flat_map(|record| record.prompts.keys());
        let mut all: BTreeMap<_, _> = recorded.map(|path| (path.clone(), None)).collect();
        all.extend(payload::prompts().into_iter().map(|(path, contents)| (path, Some(contents))));
        all.into_iter()
            .map(|(path, shipped)| Prompt { state: self.state(&path, shipped), path, shipped })
            .collect()
    }

    fn state(&self, path: &str, shipped: Option<&[u8]>) -> PromptState {
        let file = self.dir.join(path);
        let recorded = self.record.as_ref().and_then(|record| record.prompts.get(path));
        match disk::read_if_present(&file) {
            _ if file.is_symlink() => PromptState::Users,
            Ok(None) => PromptState::Absent,
            Ok(Some(bytes)) if Some(&bytes[..]) == shipped => PromptState::Current,
            Ok(Some(bytes)) if Some(&record::digest(&bytes)) == recorded => PromptState::Stale,
            _ => PromptState::Users,
        }
    }
}
