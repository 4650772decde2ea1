//! A throw-away home with the product installed, and the means to run things in it.

use std::cell::Cell;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::{env, process};

use anyhow::{Result, ensure};
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::measure::Run;

pub struct Stage {
    root: TempDir,
    peers: PathBuf,
    serial: Cell<usize>,
}

impl Stage {
    pub fn new(binaries: &Path, peers: &Path) -> Result<Self> {
        let stage =
            Self { root: TempDir::new()?, peers: peers.canonicalize()?, serial: Cell::new(0) };
        let installer = binaries.canonicalize()?.join("subagent-gate");
        stage.run("install", installer, stage.root.path(), &["install"]).check()?;
        Ok(stage)
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.root.path().join(name)
    }

    pub fn write(&self, name: &str, contents: &str) -> Result<PathBuf> {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap_or(&path))?;
        fs::write(&path, contents)?;
        Ok(path)
    }

    pub fn sh(&self, dir: &Path, script: &str) -> Result<()> {
        let mut shell = process::Command::new("sh");
        shell.args(["-ec", script]).current_dir(dir).env_clear().envs(self.env());
        ensure!(shell.status()?.success(), "`{script}` failed");
        Ok(())
    }

    /// Makes a repository of the folder `name`, with all that is in it committed.
    pub fn commit(&self, name: &str) -> Result<PathBuf> {
        // Git re-reads files that are no older than its index, which real ones are.
        let script = "find . -type f -exec touch -t 202001010000 {} +; git init -q; git add -A; \
                      git -c user.name=bench -c user.email=bench -c gc.auto=0 commit -qm start";
        self.sh(&self.path(name), script)?;
        Ok(self.path(name))
    }

    /// One of our binaries, as installed.
    pub fn ours(&self, name: &str, dir: &Path, args: &[&str]) -> Run {
        self.run(name, self.path("home/.claude/hooks").join(name), dir, args)
    }

    /// A program that scripts/bench.sh fetched or built.
    pub fn peer(&self, label: &str, program: &str, dir: &Path, args: &[&str]) -> Run {
        self.run(label, self.peers.join(program), dir, args)
    }

    pub fn empty(&self) -> Run {
        self.peer("empty static program", "empty", self.root.path(), &[])
    }

    pub fn git_status(&self, dir: &Path) -> Run {
        // Given a bare name and a PATH of its own, `Command` forks this large process to find it.
        let path = env::var_os("PATH").unwrap_or_default();
        let git = env::split_paths(&path).map(|dir| dir.join("git")).find(|git| git.is_file());
        self.run("`git status`", git.unwrap_or("git".into()), dir, &["status", "--porcelain"])
    }

    /// A hook on an event of `session`, in `dir`.
    pub fn hook(&self, name: &str, session: &str, dir: &Path, mut event: Value) -> Result<Run> {
        event["session_id"] = json!(session);
        event["cwd"] = json!(dir);
        event["transcript_path"] = json!(self.path(&format!("projects/{session}.jsonl")));
        self.serial.set(self.serial.get() + 1);
        let stdin =
            self.write(&format!("events/{}.json", self.serial.get()), &event.to_string())?;
        Ok(self.ours(name, dir, &[]).reading(stdin))
    }

    /// Writes an agent's transcript where the host would, with the mock's directory as `dir`.
    pub fn transcript(
        &self,
        session: &str,
        agent: &str,
        dir: &Path,
        rows: &str,
    ) -> Result<PathBuf> {
        let rows = rows.replace("\"/repo", &format!("\"{}", dir.display()));
        self.write(&format!("projects/{session}/subagents/agent-{agent}.jsonl"), &rows)
    }

    pub fn ledger(&self, session: &str) -> PathBuf {
        self.path(&format!("home/.claude/subagent-gate/ledger/{session}.jsonl"))
    }

    /// Gives a function that cuts the session's ledger back to what it holds now.
    pub fn rewind(&self, session: &str) -> Result<impl Fn() -> Result<()> + use<>> {
        let ledger = File::options().append(true).create(true).open(self.ledger(session))?;
        let length = ledger.metadata()?.len();
        Ok(move || Ok(ledger.set_len(length)?))
    }

    fn env(&self) -> Vec<(&'static str, PathBuf)> {
        vec![
            ("PATH", env::var_os("PATH").unwrap_or_default().into()),
            ("HOME", self.path("home")),
            ("CLAUDE_CONFIG_DIR", self.path("home/.claude")),
            ("TMPDIR", self.root.path().into()),
        ]
    }

    fn run(&self, label: &str, program: PathBuf, dir: &Path, args: &[&str]) -> Run {
        let args = args.iter().map(|arg| (*arg).to_owned()).collect();
        let (label, dir, env) = (label.into(), dir.into(), self.env());
        Run { label, program, args, dir, env, stdin: None, prints: String::new() }
    }
}
