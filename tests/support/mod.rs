//! A throw-away home and project in which tests run the built binaries.

#![allow(dead_code, reason = "each test binary uses its own part")]

pub mod agent;
mod dispatch;
pub mod host;
mod tools;
mod transcript;

use std::path::{Path, PathBuf};
use std::{env, fs, process};

use assert_cmd::Command;
use serde_json::Value;
use tempfile::TempDir;

pub const HOOKS: [&str; 6] = [
    "subagent-stop-check",
    "status-validator",
    "disabled-test-scanner",
    "task-completed-check",
    "review-gate",
    "lead-receipt",
];

#[track_caller]
pub fn assert_has(text: &str, part: &str) {
    assert!(text.contains(part), "{part:?} is not in {text:?}");
}

#[track_caller]
pub fn assert_lacks(text: &str, part: &str) {
    assert!(!text.contains(part), "{part:?} is in {text:?}");
}

/// The built binary of this name.
pub fn binary(name: &str) -> PathBuf {
    let name = format!("{name}{}", env::consts::EXE_SUFFIX);
    Path::new(env!("CARGO_BIN_EXE_subagent-gate")).with_file_name(name)
}

/// Both paths hold a space and an accent, as real ones do.
pub struct Sandbox {
    pub root: PathBuf,
    pub home: PathBuf,
    pub config: PathBuf,
    pub project: PathBuf,
    _dir: TempDir,
}

/// What a hook printed. Making one asserts that it exited 0 with exactly one JSON object.
#[derive(Debug)]
pub struct Answer {
    pub json: Value,
    pub stderr: String,
}

impl Sandbox {
    pub fn new() -> Self {
        let dir = TempDir::new().unwrap();
        let root = gate_base::files::real(dir.path());
        let (home, project) = (root.join("my hôme"), root.join("my prôject"));
        let config = home.join(".claude");
        fs::create_dir_all(&config).unwrap();
        fs::create_dir_all(&project).unwrap();
        Self { root, home, config, project, _dir: dir }
    }

    /// Any program, run in the project with nothing of the caller's environment but PATH.
    pub fn program(&self, program: impl AsRef<Path>) -> process::Command {
        let mut command = process::Command::new(program.as_ref());
        command.env_clear().env("PATH", env::var_os("PATH").unwrap_or_default());
        command.env("HOME", &self.home).env("CLAUDE_CONFIG_DIR", &self.config);
        if cfg!(windows) {
            command.env("USERPROFILE", &self.home);
            command.envs(env::var_os("SystemRoot").map(|dir| ("SystemRoot", dir)));
        }
        command.current_dir(&self.project);
        command
    }

    /// One of our binaries.
    pub fn command(&self, name: &str) -> Command {
        Command::from_std(self.program(binary(name)))
    }

    /// Pipes an event into a hook.
    pub fn hook(&self, name: &str, event: &Value) -> Answer {
        Answer::of(self.command(name).write_stdin(event.to_string()))
    }

    /// Writes a file, at a path that is absolute or in the project, and gives its whole path.
    pub fn write(&self, path: impl AsRef<Path>, contents: impl AsRef<[u8]>) -> PathBuf {
        let path = self.project.join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, contents).unwrap();
        path
    }

    /// Removes a file of the project.
    pub fn remove(&self, path: &str) {
        fs::remove_file(self.project.join(path)).unwrap();
    }

    /// Writes the project's configuration.
    pub fn configure(&self, toml: &str) {
        self.write(".claude/subagent-gate.toml", toml);
    }

    /// Runs a shell command in the project, which must succeed.
    pub fn sh(&self, script: &str) {
        Command::from_std(self.shell(script)).assert().success();
    }

    /// Runs git in the project, with arguments that are split at spaces, and gives what it prints.
    /// It must succeed.
    #[track_caller]
    pub fn git(&self, args: &str) -> Vec<u8> {
        let mut git = Command::from_std(self.committer("git"));
        git.args(args.split(' ')).assert().success().get_output().stdout.clone()
    }

    fn shell(&self, script: &str) -> process::Command {
        let mut shell = self.committer("sh");
        shell.args(["-c", script]);
        shell
    }

    /// A program that has a name under which to commit.
    pub fn committer(&self, program: &str) -> process::Command {
        let mut command = self.program(program);
        for name in ["AUTHOR_NAME", "AUTHOR_EMAIL", "COMMITTER_NAME", "COMMITTER_EMAIL"] {
            command.env(format!("GIT_{name}"), "test");
        }
        command
    }

    /// What `subagent-gate` prints with these arguments. It must succeed.
    pub fn output(&self, args: &[&str]) -> String {
        let assert = self.command("subagent-gate").args(args).assert().success();
        String::from_utf8(assert.get_output().stdout.clone()).unwrap()
    }

    /// The same with `--format json`.
    pub fn json(&self, args: &[&str]) -> Value {
        serde_json::from_str(&self.output(&[args, &["--format", "json"]].concat())).unwrap()
    }

    /// The files in the state directory that hold `text`.
    pub fn state_files_with(&self, text: &str) -> Vec<PathBuf> {
        let (mut found, mut pending) = (Vec::new(), vec![self.state()]);
        while let Some(path) = pending.pop() {
            if let Ok(entries) = fs::read_dir(&path) {
                pending.extend(entries.map(|entry| entry.unwrap().path()));
            } else if fs::read(&path).is_ok_and(|it| String::from_utf8_lossy(&it).contains(text)) {
                found.push(path);
            }
        }
        found
    }

    /// Where the hooks keep their state.
    pub fn state(&self) -> PathBuf {
        self.config.join("subagent-gate")
    }
}

impl Answer {
    pub fn of(command: &mut Command) -> Self {
        Self::from_output(&command.output().unwrap())
    }

    pub fn from_output(output: &process::Output) -> Self {
        assert!(output.status.success(), "{output:?}");
        let json: Value = serde_json::from_slice(&output.stdout).expect("one JSON value");
        assert!(json.is_object(), "{json}");
        Self { json, stderr: String::from_utf8_lossy(&output.stderr).into_owned() }
    }

    /// The reason of a block or a denial.
    pub fn block(&self) -> Option<&str> {
        let denial = &self.json["hookSpecificOutput"]["permissionDecisionReason"];
        self.json["reason"].as_str().or(denial.as_str())
    }

    /// What the calling agent is told.
    pub fn note(&self) -> Option<&str> {
        self.json["hookSpecificOutput"]["additionalContext"].as_str()
    }

    /// What the user is told.
    pub fn alert(&self) -> Option<&str> {
        self.json["systemMessage"].as_str()
    }

    /// Whether it printed `{}`.
    pub fn is_silent(&self) -> bool {
        self.json.as_object().is_some_and(|object| object.is_empty())
    }
}
