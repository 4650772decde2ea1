//! Asks git what changed, and only looks.
//!
//! git runs as a subprocess that takes no lock, writes nothing, starts none of the programs that a
//! repository can configure, and is stopped at a deadline. Only NUL-separated formats meant for
//! programs are read, so colour, prefix and quoting settings have no effect.

mod parse;
mod process;

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;
use std::{env, fmt, io};

/// A working tree.
#[derive(Debug, Clone)]
pub struct Repo {
    root: PathBuf,
    deadline: Option<Instant>,
}

/// A path that differs between two states. A side that is not a regular file counts as absent.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Change {
    /// Relative to the root.
    pub path: PathBuf,
    /// The id of the earlier content.
    pub before: Option<String>,
    /// The id of the later content, where that is in a commit or the index and not on disk.
    pub after: Option<String>,
}

/// How the working tree differs from HEAD.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Status {
    /// The commit checked out; `None` before the first commit.
    pub head: Option<String>,
    /// Changed and untracked files, without the ignored ones.
    pub changes: Vec<Change>,
}

/// The content of a file in git's store.
#[derive(Debug, PartialEq, Eq)]
pub enum Blob {
    Bytes(Vec<u8>),
    TooLarge,
    /// Not in this clone, as happens in a partial one. It is never fetched.
    Missing,
}

/// Why git gave no answer.
#[derive(Debug)]
pub enum Error {
    CannotRun(io::Error),
    TimedOut,
    UnknownRevision(String),
    /// git's own complaint.
    Failed(String),
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::CannotRun(error) => write!(f, "cannot run git: {error}"),
            Self::TimedOut => write!(f, "git did not answer in time"),
            Self::UnknownRevision(name) => write!(f, "git knows no commit named {name:?}"),
            Self::Failed(complaint) => write!(f, "git failed: {complaint}"),
        }
    }
}

impl std::error::Error for Error {}

impl Repo {
    /// The working tree that holds the absolute `path`. This starts no process.
    pub fn containing(path: &Path) -> Option<Self> {
        let nearest = crate::files::repository_of(path).map(Path::to_owned);
        let detached = || Some(env::var_os("GIT_WORK_TREE")?.into());
        let root = nearest.or_else(|| detached().filter(|root| path.starts_with(root)))?;
        Some(Self { root, deadline: None })
    }

    /// Makes every later call end by `deadline`.
    pub fn with_deadline(self, deadline: Option<Instant>) -> Self {
        Self { deadline, ..self }
    }

    /// The top directory.
    pub fn root(&self) -> &Path {
        &self.root
    }

    /// The id of the commit that `revision` names.
    pub fn resolve(&self, revision: &str) -> Result<String, Error> {
        let commit = format!("{revision}^{{commit}}");
        match self.output(&["rev-parse", "--quiet", "--verify", "--end-of-options", &commit]) {
            Ok(id) => parse::line(&id).ok_or_else(|| Error::UnknownRevision(revision.into())),
            Err(Error::Failed(why)) if why.is_empty() => {
                Err(Error::UnknownRevision(revision.into()))
            }
            Err(error) => Err(error),
        }
    }

    /// The commit at which HEAD's history parted from that of `commit`, which is `commit` itself if
    /// it is an ancestor, or if the clone is too shallow to tell.
    pub fn fork_point(&self, commit: &str) -> Result<String, Error> {
        match self.output(&["merge-base", commit, "HEAD"]) {
            Err(Error::Failed(_)) => Ok(commit.to_owned()),
            answer => Ok(parse::line(&answer?).unwrap_or_else(|| commit.to_owned())),
        }
    }

    /// The last commit of the current branch that is older than `unix_seconds`.
    pub fn head_before(&self, unix_seconds: u64) -> Result<Option<String>, Error> {
        let limit = format!("--min-age={}", unix_seconds.saturating_sub(1));
        let args = ["rev-list", "-1", "--first-parent", "--ignore-missing", &limit, "HEAD", "--"];
        Ok(parse::line(&self.output(&args)?))
    }

    /// What differs between HEAD and the files on disk.
    pub fn status(&self) -> Result<Status, Error> {
        let mut command = self.command();
        command.args(self.without_filters()?);
        command.args(["status", "--porcelain=v2", "-z", "--branch", "--no-ahead-behind"]);
        command.args(["--untracked-files=all", "--no-renames", "--ignore-submodules=all"]);
        Ok(parse::status(&process::output(command, self.deadline)?))
    }

    /// What may differ between the commit `base` (`None`: nothing) and the files on disk, whether
    /// it has been committed since or not. `status` is the tree's present [`Repo::status`].
    pub fn since(&self, base: Option<&str>, status: Status) -> Result<Vec<Change>, Error> {
        if base == status.head.as_deref() {
            return Ok(status.changes);
        }
        let (base, head) = (self.or_empty_tree(base)?, self.or_empty_tree(status.head.as_deref())?);
        let committed = self.diff(&["diff-tree", "-r"], &[&base, &head])?;
        // Where a path is in both lists, the later one knows its content at `base`.
        let paths: BTreeMap<_, _> =
            status.changes.into_iter().chain(committed).map(|c| (c.path, c.before)).collect();
        Ok(paths.into_iter().map(|(path, before)| Change { path, before, after: None }).collect())
    }

    /// What differs between HEAD and the index.
    pub fn staged(&self) -> Result<Vec<Change>, Error> {
        let head = match self.resolve("HEAD") {
            Err(Error::UnknownRevision(_)) => self.or_empty_tree(None),
            other => other,
        }?;
        self.diff(&["diff-index", "--cached"], &[&head])
    }

    /// Those of the absolute `files` that git does not track, the ignored ones included.
    pub fn untracked(&self, files: &[PathBuf]) -> Result<Vec<PathBuf>, Error> {
        if files.is_empty() {
            return Ok(Vec::new());
        }
        let mut command = self.command();
        command.args(["--literal-pathspecs", "ls-files", "-z", "--others", "--"]).args(files);
        let names = process::output(command, self.deadline)?;
        Ok(parse::fields(&names).map(|name| self.root.join(parse::path(name))).collect())
    }

    /// The content of each of `ids`, in order. `COMMIT:PATH` serves as an id.
    pub fn blobs(&self, ids: &[&str], max_bytes: u64) -> Result<Vec<Blob>, Error> {
        if ids.is_empty() {
            return Ok(Vec::new());
        }
        let mut command = self.command();
        command.args(["cat-file", "--batch", "--buffer"]);
        let (request, count) = (ids.join("\n") + "\n", ids.len());
        process::run(command, request.into_bytes(), self.deadline, move |answer| {
            (0..count).map(|_| parse::blob(answer, max_bytes)).collect()
        })
    }

    fn diff(&self, command: &[&str], trees: &[&str]) -> Result<Vec<Change>, Error> {
        let format = ["--raw", "-z", "--no-abbrev", "--no-renames", "--ignore-submodules=all"];
        Ok(parse::raw_diff(&self.output(&[command, &format, trees, &["--"]].concat())?))
    }

    /// The empty tree's id depends on the repository's hash function, so git is asked for it.
    fn or_empty_tree(&self, commit: Option<&str>) -> Result<String, Error> {
        if let Some(commit) = commit {
            return Ok(commit.to_owned());
        }
        let id = self.output(&["hash-object", "-t", "tree", "--no-filters", "--stdin"])?;
        Ok(parse::line(&id).unwrap_or_default())
    }

    /// Options that turn off each configured filter. `git status` pipes a touched file through its
    /// filter to compare it, and no single switch prevents that.
    fn without_filters(&self) -> Result<Vec<OsString>, Error> {
        let keys = match self.output(&["config", "-z", "--name-only", "--get-regexp", r"^filter\."])
        {
            Err(Error::Failed(why)) if why.is_empty() => Vec::new(),
            other => other?,
        };
        // Unlike `-c`, this form takes a filter's name whole even if it holds an equals sign.
        let blank = |key| format!("--config-env={}={BLANK}", String::from_utf8_lossy(key)).into();
        Ok(parse::fields(&keys).map(blank).collect())
    }

    fn output(&self, args: &[&str]) -> Result<Vec<u8>, Error> {
        let mut command = self.command();
        command.args(args);
        process::output(command, self.deadline)
    }

    fn command(&self) -> Command {
        let mut command = Command::new("git");
        command.arg("-C").arg(&self.root).args(["--no-pager", "--no-optional-locks"]);
        for setting in ["core.fsmonitor=", "core.hooksPath=/dev/null", "protocol.allow=never"] {
            command.args(["-c", setting]);
        }
        command.env("GIT_NO_LAZY_FETCH", "1").env(BLANK, "");
        command
    }
}

/// An environment variable that we set to nothing, for `--config-env` to read.
const BLANK: &str = "SUBAGENT_GATE_BLANK";
