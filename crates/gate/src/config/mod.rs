//! `subagent-gate.toml`: the user's file, then the project's on top of it.
//!
//! A mistake never stops a hook. It is named with its file and line, and that one setting keeps
//! its default while the rest of the file still applies.

mod check;
mod parse;

use std::collections::BTreeMap;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::{env, fmt};

pub use check::{Check, Level};
use gate_base::files;
use gate_prose::RoleSpec;

/// The configuration's file name, in the config directory and in a project's `.claude/`.
pub const FILE_NAME: &str = "subagent-gate.toml";

/// The JSON Schema of that file.
pub const SCHEMA: &str = include_str!("../schema.json");

const MAX_BYTES: u64 = 1 << 20;

/// The settings in force.
#[derive(Debug, Default)]
pub struct Config {
    levels: BTreeMap<Check, Level>,
    /// `[roles.NAME]`: roles beyond the built-in ones, or more agent types for one of those.
    pub roles: BTreeMap<String, RoleSpec>,
    /// `[evidence] test-commands`: the leading words of further commands that run tests.
    pub test_commands: Vec<String>,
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
        for file in Self::files(config_dir, project_dir) {
            let message = match files::read(&file, MAX_BYTES).map(String::from_utf8) {
                Ok(Ok(source)) => {
                    config.apply(&file, &source);
                    continue;
                }
                Ok(Err(_)) => "not UTF-8 text; save it as UTF-8".to_owned(),
                Err(error) => match error.kind() {
                    ErrorKind::NotFound | ErrorKind::NotADirectory => continue,
                    _ => error.to_string(),
                },
            };
            config.problems.push(Problem { file, line: None, message });
        }
        config
    }

    /// Lays the text of one file over these settings. Lists add up; all else is replaced.
    pub fn apply(&mut self, file: &Path, source: &str) {
        parse::apply(self, file, source);
    }

    /// What `check` may do.
    pub fn level(&self, check: Check) -> Level {
        self.levels.get(&check).copied().unwrap_or(check.default_level())
    }
}
