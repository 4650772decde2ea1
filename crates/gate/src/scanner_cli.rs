//! The scanner's command line, with the configuration that the hooks read.

use std::ffi::OsString;
use std::path::Path;
use std::process::ExitCode;

use gate_base::files;
use gate_scanner::cli;

use crate::config::{Config, FILE_NAME};
use crate::replay;

const MAX_BYTES: u64 = 1 << 20;

/// Runs the command line. `args` start with the program's name.
pub fn run(args: Vec<OsString>) -> ExitCode {
    match &args[..] {
        [_, flag] if flag == replay::FLAG => replay::serve(),
        _ => cli::run(args, read_config),
    }
}

fn read_config(project: &Path, text: Option<&str>) -> cli::Config {
    let config_dir = files::config_dir();
    let config = match text {
        Some(text) => with_project_text(config_dir.as_deref(), project, text),
        None => Config::load(config_dir.as_deref(), project),
    };
    let problems = config.problems.iter().map(ToString::to_string).collect();
    cli::Config { allow: config.allow_disabled_tests, problems }
}

/// The user's configuration, with `text` on top of it in place of the project's file.
fn with_project_text(config_dir: Option<&Path>, project: &Path, text: &str) -> Config {
    let mut config = Config::default();
    let project_file = project.join(cli::CONFIG_FILE);
    // In a repository at the home directory, the two files are one.
    if let Some(user_file) = config_dir.map(|dir| dir.join(FILE_NAME))
        && user_file != project_file
        && let Ok(bytes) = files::read(&user_file, MAX_BYTES)
    {
        config.apply(&user_file, &files::decode(bytes));
    }
    config.apply(&project_file, text);
    config
}
