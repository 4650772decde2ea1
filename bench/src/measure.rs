//! Runs two commands in turns, and prints their median times as one row of a Markdown table.

use std::cell::{Cell, RefCell};
use std::fs::File;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::slice;
use std::time::{Duration, Instant};

use anyhow::{Context, Error, Result, ensure};

const RUNS_PER_TURN: usize = 10;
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

    /// Runs it once, and gives the time that it took and what it printed.
    pub fn output(&self) -> Result<(Duration, String)> {
        let (mut command, started) = (self.command(&[])?, Instant::now());
        let output = command.output().with_context(|| format!("cannot run {}", self.label))?;
        let time = started.elapsed();
        Ok((time, String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned()))
    }

    /// Runs it once, and checks what it prints.
    pub fn check(&self) -> Result<()> {
        let (_, printed) = self.output()?;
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

/// One side of a comparison: commands whose times add up.
pub struct Side<'a> {
    pub runs: &'a [Run],
    /// Runs, untimed, before each time that the commands do.
    pub reset: &'a dyn Fn() -> Result<()>,
}

impl<'a> Side<'a> {
    /// A command that leaves nothing to reset.
    pub fn of(run: &'a Run) -> Self {
        Self { runs: slice::from_ref(run), reset: &|| Ok(()) }
    }

    fn check(&self) -> Result<()> {
        (self.reset)()?;
        self.runs.iter().try_for_each(Run::check)
    }

    fn time(&self) -> Result<Duration> {
        (self.reset)()?;
        self.runs.iter().map(Run::time).sum()
    }

    fn megabytes(&self) -> Option<f64> {
        (self.reset)().ok()?;
        self.runs.iter().filter_map(Run::megabytes).reduce(f64::max)
    }
}

/// Which cases are timed, and for how long.
#[derive(clap::Args)]
pub struct Options {
    /// Time each case at least this often
    #[arg(long, default_value = "20")]
    pub runs: NonZeroUsize,
    /// Go on with a case, up to 500 runs, until it has taken this long
    #[arg(long, default_value_t = 2)]
    seconds: u64,
    /// Run only the cases whose name holds one of these texts
    filter: Vec<String>,
}

pub struct Table {
    pub options: Options,
    /// A heading is printed with its first row.
    heading: RefCell<Option<String>>,
    failures: Cell<usize>,
}

impl Table {
    pub fn new(options: Options) -> Self {
        Self { options, heading: RefCell::default(), failures: Cell::default() }
    }

    pub fn heading(&self, title: &str) {
        self.heading.replace(Some(title.to_owned()));
    }

    pub fn wants(&self, name: &str) -> bool {
        let filter = &self.options.filter;
        filter.is_empty() || filter.iter().any(|text| name.contains(text))
    }

    /// Times `ours` and `peer` in turns. `reset` runs, untimed, before each run of ours.
    pub fn row(
        &self,
        name: &str,
        ours: &Run,
        peer: &Run,
        reset: &dyn Fn() -> Result<()>,
    ) -> Result<()> {
        self.compare(name, &Side { reset, ..Side::of(ours) }, &peer.label, &Side::of(peer));
        Ok(())
    }

    /// Times two sides in turns. A case that fails is reported, and does not end the benchmark.
    pub fn compare(&self, name: &str, ours: &Side<'_>, beside: &str, peer: &Side<'_>) {
        if !self.wants(name) {
            return;
        }
        match self.take_turns(ours, peer) {
            Ok(times) => self.print(name, beside, times, ours.megabytes()),
            Err(error) => self.fail(name, &error),
        }
    }

    /// Prints the medians of the pairs of times, each of which has ours first.
    pub fn print(&self, name: &str, beside: &str, times: Times, megabytes: Option<f64>) {
        if let Some(title) = self.heading.take() {
            println!("\n### {title}\n");
            println!("| Case | ms | MB | Beside | ms | Ratio |\n|---|--:|--:|---|--:|---|");
        }
        let memory = megabytes.map_or("?".into(), |megabytes| format!("{megabytes:.1}"));
        let (ours_ms, peer_ms) = (median_ms(times.ours), median_ms(times.peer));
        let ratio = if ours_ms < peer_ms {
            format!("{:.1}x faster", peer_ms / ours_ms)
        } else {
            format!("{:.2}x its time", ours_ms / peer_ms)
        };
        println!("| {name} | {ours_ms:.2} | {memory} | {beside} | {peer_ms:.2} | {ratio} |");
    }

    pub fn fail(&self, name: &str, error: &Error) {
        eprintln!("FAILED {name}: {error:#}");
        self.failures.set(self.failures.get() + 1);
    }

    pub fn has_failures(&self) -> bool {
        self.failures.get() > 0
    }

    fn take_turns(&self, ours: &Side<'_>, peer: &Side<'_>) -> Result<Times> {
        ours.check().and_then(|()| peer.check())?;
        settle()?;
        let (fewest, length) = (self.options.runs.get(), Duration::from_secs(self.options.seconds));
        let (mut times, started) = (Times::default(), Instant::now());
        while times.ours.len() < fewest
            || (times.ours.len() < MOST_RUNS && started.elapsed() < length)
        {
            for (side, times) in [(ours, &mut times.ours), (peer, &mut times.peer)] {
                for _ in 0..RUNS_PER_TURN.min(fewest) {
                    times.push(side.time()?);
                }
            }
        }
        // A reset that missed something would have left the timed runs with less to do.
        ours.check().context("after the timed runs")?;
        Ok(times)
    }
}

/// Waits until the inputs are on disk. The system would otherwise write them out during the runs.
pub fn settle() -> Result<()> {
    ensure!(Command::new("sync").status()?.success(), "`sync` failed");
    Ok(())
}

/// What each run of a case took.
#[derive(Default)]
pub struct Times {
    pub ours: Vec<Duration>,
    pub peer: Vec<Duration>,
}

fn median_ms(mut times: Vec<Duration>) -> f64 {
    times.sort();
    times[times.len() / 2].as_secs_f64() * 1000.0
}
