//! Asks git what changed, and only looks.
//!
//! git runs as a subprocess that takes no lock, writes nothing, starts none of the programs that a
//! repository can configure, and is stopped at a deadline. Only NUL-separated formats meant for
//! programs are read, so colour, prefix and quoting settings have no effect.

mod parse;
mod process;
mod reflog;
mod uncommitted;

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;
use std::{env, fmt, io};

use crate::files;

/// Keeps a command line within the system's limit on its length.
const PATHS_PER_COMMAND: usize = if cfg!(windows) { 100 } else { 1000 };

pub use reflog::{HeadMove, is_in_checkout};
pub use uncommitted::Uncommitted;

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
    /// The file is on disk and not in the index.
    pub untracked: bool,
}

/// How the working tree differs from HEAD.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Status {
    /// The commit checked out; `None` before the first commit.
    pub head: Option<String>,
    /// The branch checked out; `None` where HEAD is detached.
    pub branch: Option<String>,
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
        let nearest = files::repository_of(path).map(Path::to_owned);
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

    /// The id of what the commit `base` has at `path`. For a submodule that is a commit of its own.
    pub fn entry(&self, base: &str, path: &str) -> Option<String> {
        let name = format!("{base}:{path}");
        parse::line(
            &self.output(&["rev-parse", "--quiet", "--verify", "--end-of-options", &name]).ok()?,
        )
    }

    /// The commit at which HEAD's history parted from that of `revision`, which is that commit itself
    /// if it is an ancestor, or if the clone is too shallow to tell. A name such as `HEAD~2` can only
    /// be an ancestor's, and is given back unchecked.
    pub fn fork_point(&self, revision: &str) -> Result<String, Error> {
        let is_step = |c: char| c == '~' || c == '^' || c.is_ascii_digit();
        let steps = revision.strip_prefix("HEAD").filter(|steps| steps.chars().all(is_step));
        if steps.is_some_and(|steps| !steps.starts_with(char::is_numeric)) {
            return Ok(revision.to_owned());
        }
        match self.output(&["merge-base", "--end-of-options", revision, "HEAD"]) {
            Err(Error::Failed(_)) => self.resolve(revision),
            answer => parse::line(&answer?).map_or_else(|| self.resolve(revision), Ok),
        }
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
        let mut changes: BTreeMap<_, _> =
            status.changes.into_iter().map(|change| (change.path.clone(), change)).collect();
        for change in committed {
            // Of a path that is in both lists, only this one knows the content at `base`.
            let untracked = changes.get(&change.path).is_some_and(|on_disk| on_disk.untracked);
            changes.insert(change.path.clone(), Change { after: None, untracked, ..change });
        }
        Ok(changes.into_values().collect())
    }

    /// What differs between the commit `base` and HEAD.
    pub fn committed(&self, base: &str) -> Result<Vec<Change>, Error> {
        let diff = |head| self.diff(&["diff-tree", "-r"], &[base, head]);
        match diff("HEAD") {
            Err(Error::Failed(why)) => match self.resolve(base).map(|_| self.resolve("HEAD"))? {
                Err(Error::UnknownRevision(_)) => diff(&self.or_empty_tree(None)?),
                _ => Err(Error::Failed(why)),
            },
            answer => answer,
        }
    }

    /// What differs between the commit `base` and the index. Where there is no such commit, as
    /// before the first, all of the index is new.
    pub fn staged(&self, base: &str) -> Result<Vec<Change>, Error> {
        let diff = |base| self.diff(&["diff-index", "--cached"], &[base]);
        match diff(base) {
            Err(Error::Failed(why)) => match self.resolve(base) {
                Err(Error::UnknownRevision(_)) => diff(&self.or_empty_tree(None)?),
                _ => Err(Error::Failed(why)),
            },
            answer => answer,
        }
    }

    /// Those of the absolute `files` that are in the index, whatever the ignore files say.
    pub fn tracked(&self, files: &[PathBuf]) -> Result<Vec<PathBuf>, Error> {
        self.list_files("--cached", files)
    }

    /// Those of the absolute `files` that git does not track, the ignored ones included.
    pub fn untracked(&self, files: &[PathBuf]) -> Result<Vec<PathBuf>, Error> {
        self.list_files("--others", files)
    }

    /// The ids of the commits that `head` has and `base` lacks, oldest first. Of more than 100,
    /// the newest are given.
    pub fn commits_between(&self, base: Option<&str>, head: &str) -> Result<Vec<String>, Error> {
        let range = base.map_or_else(|| head.to_owned(), |base| format!("{base}..{head}"));
        let options = ["rev-list", "--max-count=100", "--topo-order", "--reverse"];
        let ids = self.output(&[&options[..], &["--end-of-options", &range, "--"]].concat())?;
        Ok(ids.split(|&byte| byte == b'\n').filter_map(parse::line).collect())
    }

    /// The submodules that are checked out, without their own. This starts no process unless there
    /// is a `.gitmodules`; one that git cannot read names none.
    pub fn submodules(&self) -> Vec<Self> {
        if files::regular(&self.root.join(".gitmodules")).is_err() {
            return Vec::new();
        }
        let query =
            ["config", "-z", "--file=.gitmodules", "--get-regexp", r"^submodule\..*\.path$"];
        let settings = self.output(&query).unwrap_or_default();
        let top = files::real(&self.root);
        let is_below_top = |dir: &Path| dir != top && dir.starts_with(&top);
        parse::config_values(&settings)
            .map(|path| files::resolve(&self.root, parse::path(path)))
            .filter(|root| root.join(".git").exists() && is_below_top(&files::real(root)))
            .map(|root| Self { root, deadline: self.deadline })
            .collect()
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

    /// The content at `commit` of each of the files `names`, in order.
    pub fn blobs_at(
        &self,
        commit: &str,
        names: &[&str],
        max_bytes: u64,
    ) -> Result<Vec<Blob>, Error> {
        // For each `COMMIT:PATH`, git reads the whole directory again. A listing costs a process more.
        const FEW: usize = 50;
        let listed = if names.len() > FEW { self.ids_beside(commit, names).ok() } else { None };
        let id = |name: &&str| match listed.as_ref().and_then(|ids| ids.get(Path::new(name))) {
            Some(id) => id.clone(),
            None => format!("{commit}:{}", name.replace('\n', " ")),
        };
        let ids: Vec<_> = names.iter().map(id).collect();
        self.blobs(&Vec::from_iter(ids.iter().map(String::as_str)), max_bytes)
    }

    /// The id at `commit` of all that lies in the directories of the files `names`.
    fn ids_beside(&self, commit: &str, names: &[&str]) -> Result<HashMap<PathBuf, String>, Error> {
        let dirs = names.iter().map(|name| name.rfind('/').map_or("./", |at| &name[..=at]));
        let dirs = Vec::from_iter(HashSet::<&str>::from_iter(dirs));
        let mut ids = HashMap::new();
        for dirs in dirs.chunks(PATHS_PER_COMMAND) {
            let list = ["--literal-pathspecs", "ls-tree", "-z", "--end-of-options", commit];
            ids.extend(parse::tree_entries(&self.output(&[&list, dirs].concat())?));
        }
        Ok(ids)
    }

    /// The [`files::fingerprint`] of the blob `id`, if there is one of a few megabytes at most.
    pub fn fingerprint_of(&self, id: &str) -> Option<u64> {
        match self.blobs(&[id], 4 << 20).ok()?.pop()? {
            Blob::Bytes(bytes) => Some(files::fingerprint(&bytes)),
            Blob::TooLarge | Blob::Missing => None,
        }
    }

    fn list_files(&self, which: &str, files: &[PathBuf]) -> Result<Vec<PathBuf>, Error> {
        let mut listed = Vec::new();
        for files in files.chunks(PATHS_PER_COMMAND) {
            let mut command = self.command();
            command.args(["--literal-pathspecs", "ls-files", "-z", which, "--"]).args(files);
            let names = process::output(command, self.deadline)?;
            listed.extend(parse::fields(&names).map(|name| self.root.join(parse::path(name))));
        }
        // A file in conflict is listed once for each of its versions.
        listed.dedup();
        Ok(listed)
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
    fn without_filters(&self) -> Result<Vec<String>, Error> {
        let keys = match self.output(&["config", "-z", "--name-only", "--get-regexp", r"^filter\."])
        {
            Err(Error::Failed(why)) if why.is_empty() => Vec::new(),
            other => other?,
        };
        let blank = |key| match String::from_utf8_lossy(key) {
            // `-c` would cut this name at its equals sign. `--config-env` needs git 2.31.
            key if key.contains('=') => vec![format!("--config-env={key}={BLANK}")],
            key => vec!["-c".to_owned(), format!("{key}=")],
        };
        Ok(parse::fields(&keys).flat_map(blank).collect())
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
