//! A temporary directory in which `doctor` runs commands, one at a time.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Result, bail, ensure};
use gate_base::text;
use tempfile::TempDir;

use super::Finding;
use crate::{advice, disk};

/// The longest wait for one answer, where the entry's own timeout is not shorter.
pub const MAX_WAIT: Duration = Duration::from_secs(10);

pub struct Scratch(TempDir);

impl Scratch {
    /// Fails where nothing can be written there, since every command would then seem broken.
    pub fn new() -> Result<Self, Finding> {
        let parent = std::env::temp_dir();
        let created = disk::try_writing(&parent).and_then(|()| tempfile::tempdir_in(&parent));
        created.map(Self).map_err(|error| Finding::ExternalFault {
            what: format!(
                "the hooks were not tried, since no temporary file can be written\n{}: {}",
                parent.display(),
                error.kind()
            ),
            fix: advice::make_writable(&parent, &error),
        })
    }

    /// What `program --version` prints.
    pub fn version(&mut self, program: &Path) -> Result<String> {
        Ok(self.run(Command::new(program).arg("--version"), "", MAX_WAIT)?.0.trim().to_owned())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// The stdout and stderr of a command that succeeds in time. Files stand in for pipes, which a
    /// command could fill up or leave open.
    pub fn run(
        &mut self,
        command: &mut Command,
        input: &str,
        timeout: Duration,
    ) -> Result<(String, String)> {
        let [stdin, stdout, stderr] = ["stdin", "stdout", "stderr"].map(|name| self.path(name));
        fs::write(&stdin, input)?;
        command.env("SUBAGENT_GATE_STATE_DIR", self.path("state")).env_remove("SUBAGENT_GATE");
        let mut child = command
            .stdin(File::open(stdin)?)
            .stdout(File::create(&stdout)?)
            .stderr(File::create(&stderr)?)
            .spawn()?;
        let started = Instant::now();
        let status = loop {
            if let Some(status) = child.try_wait()? {
                break status;
            }
            if started.elapsed() > timeout {
                child.kill().and_then(|()| child.wait())?;
                bail!("no answer within {timeout:?}");
            }
            thread::sleep(Duration::from_millis(1));
        };
        let read = |path| fs::read(path).map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
        let stderr = read(stderr)?;
        ensure!(status.success(), "it ended with {status}, saying {}", text::quote(&stderr, 200));
        Ok((read(stdout)?, stderr))
    }
}
