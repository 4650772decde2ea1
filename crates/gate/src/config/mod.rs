//! `subagent-gate.toml`: the user's file, then the project's on top of it.
//!
//! A mistake never stops a hook. It is named with its file and line, and that one setting keeps
//! its default while the rest of the file still applies.

mod parse;

use std::collections::{BTreeMap, HashMap};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::{env, fmt};

use gate_base::files;
use gate_prose::RoleSpec;
use gate_shell::KnownCommands;
use serde_json::{Value, json};

use crate::{Check, Level, checks};

/// The configuration's file name, in the config directory and in a project's `.claude/`.
pub const FILE_NAME: &str = "subagent-gate.toml";

const MAX_BYTES: u64 = 1 << 20;

/// The settings in force.
#[derive(Debug, Default)]
pub struct Config {
    levels: HashMap<&'static str, Level>,
    /// `[roles.NAME]`: roles beyond the built-in ones, or more agent types for one of those.
    pub roles: BTreeMap<String, RoleSpec>,
    /// The checks that the project's file sets lower than they would otherwise be.
    pub lowered: Vec<&'static Check>,
    /// `[evidence]`: further commands that run tests, and those that must pass after a change.
    pub commands: KnownCommands,
    /// `[disabled-tests] allow`: globs for files in which tests may be disabled.
    pub allow_disabled_tests: Vec<String>,
    pub problems: Vec<Problem>,
}

/// A mistake in a configuration file.
#[derive(Debug, PartialEq)]
pub struct Problem {
    pub file: PathBuf,
    pub line: Option<usize>,
    pub message: String,
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.file.display())?;
        if let Some(line) = self.line {
            write!(f, ":{line}")?;
        }
        write!(f, ": {}", self.message)
    }
}

/// The JSON Schema of the configuration file. The part on checks comes from the checks themselves.
pub fn schema() -> String {
    let entry = |check: &Check| {
        let (description, default) = (check.description, check.default);
        let entry =
            json!({"description": description, "$ref": "#/$defs/level", "default": default});
        (check.name.to_owned(), entry)
    };
    let mut schema: Value = include_str!("schema.json").parse().expect("the schema is JSON");
    schema["properties"]["checks"]["properties"] = checks::ALL.into_iter().map(entry).collect();
    format!("{schema:#}\n")
}

/// Whether `SUBAGENT_GATE=off` turns every hook off.
pub fn switched_off() -> bool {
    env::var_os("SUBAGENT_GATE").is_some_and(|value| value.eq_ignore_ascii_case("off"))
}

impl Config {
    /// The files that may configure a project, in the order in which they apply.
    pub fn files(config_dir: Option<&Path>, project_dir: &Path) -> Vec<PathBuf> {
        let user = config_dir.map(|dir| dir.join(FILE_NAME));
        let project = project_dir.join(".claude").join(FILE_NAME);
        let mut files: Vec<_> = user.into_iter().chain([project]).collect();
        files.dedup();
        files
    }

    /// Reads whichever of [`Config::files`] exist.
    pub fn load(config_dir: Option<&Path>, project_dir: &Path) -> Self {
        let mut config = Self::default();
        let users = config_dir.map(|dir| dir.join(FILE_NAME));
        for file in Self::files(config_dir, project_dir) {
            match files::read(&file, MAX_BYTES) {
                Ok(bytes) => {
                    let before = checks::ALL.map(|check| config.level(check));
                    config.apply(&file, &files::decode(bytes));
                    let is_lower = |(check, was): &(&Check, _)| config.level(check) < *was;
                    let lowered = checks::ALL.into_iter().zip(before).filter(is_lower);
                    if Some(&file) != users.as_ref() {
                        config.lowered = lowered.map(|(check, _)| check).collect();
                    }
                }
                Err(error)
                    if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {}
                Err(error) => {
                    config.problems.push(Problem { file, line: None, message: error.to_string() })
                }
            }
        }
        config
    }

    /// Lays the text of one file over these settings. Lists add up; all else is replaced.
    pub fn apply(&mut self, file: &Path, source: &str) {
        parse::apply(self, file, source);
    }

    /// What `check` may do.
    pub fn level(&self, check: &Check) -> Level {
        self.levels.get(check.name).copied().unwrap_or(check.default)
    }
}
