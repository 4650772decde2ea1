//! Runs two commands in turns, and prints their median times as one row of a Markdown table.

use std::fs::File;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};

const TIME_PER_CASE: Duration = Duration::from_secs(2);
const RUNS_PER_TURN: usize = 10;
const FEWEST_RUNS: usize = 20;
const MOST_RUNS: usize = 500;

/// One command, ready to run many times.
#[derive(Clone)]
pub struct Run {
    pub label: String,
    pub program: PathBuf,
    pub args: Vec<String>,
    pub dir: PathBuf,
    pub env: Vec<(&'static str, PathBuf)>,
    pub stdin: Option<PathBuf>,
    /// Text that it must print, to show that it did the work.
    pub prints: String,
}

impl Run {
    pub fn printing(self, text: &str) -> Self {
        Self { prints: text.into(), ..self }
    }

    pub fn reading(self, stdin: PathBuf) -> Self {
        Self { stdin: Some(stdin), ..self }
    }

    /// Runs it once, and checks what it prints.
    pub fn check(&self) -> Result<()> {
        let output =
            self.command(&[])?.output().with_context(|| format!("cannot run {}", self.label))?;
        let printed =
            String::from_utf8_lossy(&output.stdout) + String::from_utf8_lossy(&output.stderr);
        ensure!(
            printed.contains(&self.prints),
            "{} did not print {:?}: {printed:.2000}",
            self.label,
            self.prints
        );
        Ok(())
    }

    fn command(&self, wrapper: &[&str]) -> Result<Command> {
        let mut words = wrapper.iter().map(PathBuf::from).chain([self.program.clone()]);
        let mut command = Command::new(words.next().context("no program")?);
        command
            .args(words)
            .args(&self.args)
            .current_dir(&self.dir)
            .env_clear()
            .envs(self.env.clone());
        command.stdin(
            self.stdin.as_ref().map(File::open).transpose()?.map_or(Stdio::null(), Stdio::from),
        );
        Ok(command)
    }

    fn time(&self) -> Result<Duration> {
        let mut command = self.command(&[])?;
        command.stdout(Stdio::null()).stderr(Stdio::null());
        let started = Instant::now();
        command.status()?;
        Ok(started.elapsed())
    }

    /// The peak resident memory in megabytes, where GNU time is there to measure it.
    fn megabytes(&self) -> Option<f64> {
        let output = self.command(&["/usr/bin/time", "-f", "%M"]).ok()?.output().ok()?;
        let kilobytes: f64 =
            String::from_utf8_lossy(&output.stderr).lines().last()?.parse().ok()?;
        Some(kilobytes / 1024.0)
    }
}

pub struct Table {
    filter: String,
}

impl Table {
    pub fn new(filter: String) -> Self {
        Self { filter }
    }

    pub fn heading(&self, title: &str) {
        println!(
            "\n### {title}\n\n| Case | ms | MB | Beside | ms | Ratio |\n|---|--:|--:|---|--:|---|"
        );
    }

    /// Times `ours` and `peer` in turns. `reset` runs, untimed, before each run of ours.
    pub fn row(
        &self,
        name: &str,
        ours: &Run,
        peer: &Run,
        reset: &dyn Fn() -> Result<()>,
    ) -> Result<()> {
        if !name.contains(&self.filter) {
            return Ok(());
        }
        reset()?;
        ours.check().and_then(|()| peer.check()).context(name.to_owned())?;
        let (mut our_times, mut peer_times) = (Vec::new(), Vec::new());
        let started = Instant::now();
        while our_times.len() < FEWEST_RUNS
            || (our_times.len() < MOST_RUNS && started.elapsed() < TIME_PER_CASE)
        {
            for _ in 0..RUNS_PER_TURN {
                reset()?;
                our_times.push(ours.time()?);
            }
            for _ in 0..RUNS_PER_TURN {
                peer_times.push(peer.time()?);
            }
        }
        reset()?;
        let memory = ours.megabytes().map_or("?".into(), |megabytes| format!("{megabytes:.1}"));
        let (ours_ms, peer_ms) = (median_ms(our_times), median_ms(peer_times));
        let ratio = if ours_ms < peer_ms {
            format!("{:.1}x faster", peer_ms / ours_ms)
        } else {
            format!("{:.2}x its time", ours_ms / peer_ms)
        };
        println!("| {name} | {ours_ms:.2} | {memory} | {} | {peer_ms:.2} | {ratio} |", peer.label);
        Ok(())
    }
}

fn median_ms(mut times: Vec<Duration>) -> f64 {
    times.sort();
    times[times.len() / 2].as_secs_f64() * 1000.0
}
