//! The install record: what an install put where, so that a later run can tell our files from the
//! user's. Paths are relative to the config directory, which can therefore be moved or copied.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Component, Path};

use anyhow::{Result, ensure};
use gate_base::json;
use serde::{Deserialize, Serialize};
use serde_json::{Number, Value};
use sha2::{Digest, Sha256};

use crate::payload::PROMPT_FOLDERS;

/// The format that this version reads and writes.
pub const FORMAT: u64 = 1;

/// The contents of the record.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Record {
    pub format: u64,
    /// The version of the product that wrote it.
    pub version: String,
    /// Our binaries in `hooks/`, by name.
    pub binaries: BTreeSet<String>,
    /// The [`digest`] of each prompt as it was installed.
    pub prompts: BTreeMap<String, String>,
    /// Directories that did not exist before. The empty path is the config directory itself.
    pub directories: BTreeSet<String>,
    /// The default timeout of each registration.
    pub timeouts: BTreeMap<String, Number>,
    /// The text of settings.json before our entries went in; `None` if there was no file.
    pub original_settings: Option<String>,
    /// Where the config directory was, if the entries spell that out, as they do on Windows.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub config_dir: Option<String>,
}

impl Record {
    /// The format that `bytes` claim, which is all that other versions are sure to have in common.
    pub fn format_of(bytes: &[u8]) -> Option<u64> {
        let record: Value = serde_json::from_slice(&json::mend(bytes)).ok()?;
        record["format"].as_u64()
    }

    /// Reads a record. Its paths get deleted, so none may lead out of the folders that we fill.
    pub fn parse(bytes: &[u8]) -> Result<Self> {
        let record: Self = serde_json::from_slice(&json::mend(bytes))?;
        let downward =
            |path: &str| Path::new(path).components().all(|c| matches!(c, Component::Normal(_)));
        for path in record.prompts.keys() {
            let in_folder =
                PROMPT_FOLDERS.iter().any(|(folder, _)| Path::new(path).starts_with(folder));
            ensure!(in_folder && downward(path), "{path:?} is no place for a prompt");
        }
        for path in record.binaries.iter().chain(&record.directories) {
            ensure!(downward(path), "{path:?} is outside the config directory");
        }
        Ok(record)
    }

    /// The text of the record.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        Ok(format!("{}\n", serde_json::to_string_pretty(self)?).into_bytes())
    }
}

/// The SHA-256 of `bytes`, in hexadecimal.
pub fn digest(bytes: &[u8]) -> String {
    Sha256::digest(bytes).iter().map(|byte| format!("{byte:02x}")).collect()
}
