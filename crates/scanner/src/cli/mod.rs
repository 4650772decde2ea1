//! The `disabled-test-scanner` command line: whole files and trees, diffs, the index, revisions.

mod allowed;
mod args;
pub mod diff;
mod output;
mod report;
mod revisions;
mod tree;

use std::borrow::Cow;
use std::env;
use std::ffi::OsString;
use std::io::{self, ErrorKind, IsTerminal, Write};
use std::path::Path;
use std::process::ExitCode;

use anyhow::{Context, bail, ensure};
use clap::{CommandFactory, Parser};
use gate_base::git::Repo;
use gate_base::{COULD_NOT_RUN, files, text};

use self::allowed::Allowed;
pub use self::allowed::{Config, ReadConfig};
use self::args::{Args, Format};
use self::report::{Compared, Report};
pub use crate::change::CONFIG_FILE;

const NAME: &str = "disabled-test-scanner";
const MAX_DIFF_BYTES: u64 = 64 << 20;

const BLOCKING_FINDINGS: u8 = 1;

/// Runs the command line. `args` start with the program's name.
pub fn run(args: Vec<OsString>, read_config: ReadConfig) -> ExitCode {
    let args = match Args::try_parse_from(args) {
        Ok(args) => args,
        Err(error) => {
            let _ = error.print();
            return ExitCode::from(if error.use_stderr() { COULD_NOT_RUN } else { 0 });
        }
    };
    let report = check(&args, read_config);
    match report.and_then(|report| print(&args, &report).map(|()| report.blocking())) {
        Ok(0) => ExitCode::SUCCESS,
        Ok(_) => ExitCode::from(BLOCKING_FINDINGS),
        Err(error) => {
            say(&format!("{error:#}"));
            ExitCode::from(COULD_NOT_RUN)
        }
    }
}

/// The command's definition, for shell completions.
pub fn command() -> clap::Command {
    Args::command()
}

fn check(args: &Args, read_config: ReadConfig) -> anyhow::Result<Report> {
    let cwd = env::current_dir().context("cannot tell the current directory")?;
    if !args.compares() {
        let targets = tree::Target::all(&args.paths, &cwd)?;
        let mut report =
            tree::scan(&targets, &Allowed::read(read_config, &targets[0].project, None))?;
        // A code scanning service looks each path up from the top of the repository.
        if let Some(repo) = Repo::containing(&cwd).filter(|_| matches!(args.format, Format::Sarif))
        {
            report.name_from(repo.root(), &cwd);
        }
        return Ok(report);
    }

    let repo = Repo::containing(&cwd);
    let root = repo.as_ref().map_or(&*cwd, Repo::root);
    let Compared { mut results, config } = match &repo {
        // After `diff -ru a b`, what looks like git's prefix is a directory.
        _ if args.diff => compare_diff(&[&cwd, root, &cwd.join("b")])?,
        Some(repo) => match &args.since {
            Some(revision) => revisions::since(repo, revision)?,
            None => revisions::staged(repo)?,
        },
        None => bail!("{} is not in a git repository", cwd.display()),
    };
    revisions::excuse_orphaned_files(&mut results, repo.as_ref(), root);
    if !args.paths.is_empty() {
        let wanted: Vec<_> = args.paths.iter().map(|path| files::resolve(&cwd, path)).collect();
        for (path, given) in wanted.iter().zip(&args.paths) {
            // A file that the change deletes, or that only the diff shows, is no mistake.
            if !results.findings.iter().any(|it| root.join(&it.finding.path).starts_with(path)) {
                path.metadata().with_context(|| format!("cannot read {}", given.display()))?;
            }
        }
        let is_wanted = |path: &str| wanted.iter().any(|it| root.join(path).starts_with(it));
        results.findings.retain(|it| is_wanted(&it.finding.path));
        results.unchecked.retain(|it| is_wanted(&it.path));
    }
    Ok(Report::new(results, &Allowed::read(read_config, root, config.as_ref())))
}

fn compare_diff(bases: &[&Path]) -> anyhow::Result<Compared> {
    ensure!(!io::stdin().is_terminal(), "--diff reads stdin; try `git diff | {NAME} --diff`");
    let bytes =
        files::read_stream(io::stdin().lock(), MAX_DIFF_BYTES).context("cannot read the diff")?;
    let text = files::decode(bytes);
    Ok(diff::sides::compare(&diff::parse(&without_colour(&text))?, bases))
}

/// With `color.ui=always`, git colours a diff even for a pipe.
fn without_colour(text: &str) -> Cow<'_, str> {
    let mut pieces = text.split("\x1b[");
    let first = pieces.next().unwrap_or_default();
    if first.len() == text.len() {
        return Cow::Borrowed(text);
    }
    let plain = pieces.map(|piece| {
        let after_code = piece.trim_start_matches(|c: char| c.is_ascii_digit() || c == ';');
        after_code.strip_prefix('m').unwrap_or(piece)
    });
    Cow::Owned([first].into_iter().chain(plain).collect())
}

fn print(args: &Args, report: &Report) -> anyhow::Result<()> {
    let mut stdout = io::BufWriter::new(io::stdout().lock());
    match output::write(&mut stdout, args, report).and_then(|()| stdout.flush()) {
        // A reader that has seen enough, such as `head`, does not change the result.
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            return Err(error).context("cannot write to stdout");
        }
        _ => {}
    }
    for file in &report.results.unchecked {
        say(&format!("not checked: {}", crate::change::wording::not_checked(file)));
    }
    ensure!(report.unreadable == 0, "some paths could not be read, so the result is incomplete");
    Ok(())
}

/// Writes one line to stderr. Unlike `eprintln!`, it survives a closed stream.
fn say(message: &str) {
    let _ = io::stderr().write_all(format!("{NAME}: {}\n", text::clean(message, 1000)).as_bytes());
}
