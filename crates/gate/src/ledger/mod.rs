//! What hooks need to tell each other: one append-only JSON Lines file for each host session.
//!
//! A line is `{"v":1,"kind":KIND,"agent":ID,"at":MILLISECONDS,"data":{...}}`, in exactly that
//! order, so that a reader can pass over it without parsing. Each line is one `write` to a file
//! opened for appending, which keeps parallel writers apart. Readers skip torn lines and versions
//! that they do not know. The ledger never holds the environment or a command's output.

mod activity;
mod decision;
mod history;
mod private;
mod prune;
mod shelf;

use std::borrow::Cow;
use std::cell::OnceCell;
use std::fs::{self, File, TryLockError};
use std::io::{self, ErrorKind, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::thread;
use std::time::{Duration, Instant, SystemTime};

pub use activity::{Ended, Member, Started, Touched};
pub use decision::{Attempt, Decision, Effect, Entry};
use gate_base::files;
pub use history::{History, Line, Stamped};
use serde::Serialize;
use serde::de::DeserializeOwned;
pub use shelf::Shelf;

/// How every line of this format's version begins.
const OPENING: &str = "{\"v\":1,\"kind\":\"";
const LEDGERS: &str = "ledger";
const SHELVES: &str = "before";

/// The state's directory within the config directory, and the folders that hooks make in it.
pub const STATE: &str = "subagent-gate";
pub const STATE_FOLDERS: [&str; 2] = [LEDGERS, SHELVES];

/// How much of a ledger is recent: about a hundred agents' records.
const RECENT_BYTES: u64 = 256 << 10;

/// How long to wait for a hook that holds the lock, as a rule for under a millisecond.
const LOCK_PATIENCE: Duration = Duration::from_secs(3);

/// Something that a hook records. A new field needs a default, since old lines stay readable.
pub trait Record: Serialize + DeserializeOwned {
    /// The line's `kind`: lower-case letters and hyphens.
    const KIND: &'static str;
}

/// The directory of all state: `SUBAGENT_GATE_STATE_DIR`, else `subagent-gate/` in the config
/// directory.
pub fn state_dir() -> Option<PathBuf> {
    files::path_from_env("SUBAGENT_GATE_STATE_DIR")
        .or_else(|| Some(files::config_dir()?.join(STATE)))
}

/// An id from a payload in the form in which it is stored, safe in a path and in JSON.
pub fn key(id: &str) -> Cow<'_, str> {
    let plain = |byte: u8| byte.is_ascii_alphanumeric() || b"-_".contains(&byte);
    if (1..=100).contains(&id.len()) && id.bytes().all(plain) {
        Cow::Borrowed(id)
    } else {
        Cow::Owned(format!("_{:016x}", fingerprint(id.as_bytes())))
    }
}

/// A hash that is the same in every release (FNV-1a). It tells texts apart, and keeps no secret.
pub fn fingerprint(bytes: &[u8]) -> u64 {
    let step = |hash: u64, byte: &u8| (hash ^ u64::from(*byte)).wrapping_mul(0x0100_0000_01b3);
    bytes.iter().fold(0xcbf2_9ce4_8422_2325, step)
}

/// `time` as the ledger counts it: milliseconds since 1970.
pub fn millis(time: SystemTime) -> u64 {
    time.duration_since(SystemTime::UNIX_EPOCH).map_or(0, |since| since.as_millis() as u64)
}

/// One session's ledger. Making one touches no file.
#[derive(Debug)]
pub struct Ledger {
    state_dir: PathBuf,
    session: String,
    /// Stays open, since a hook may append several records.
    writer: OnceCell<File>,
}

/// Keeps other deciders out until it is dropped or its process dies. Plain appends do not wait.
#[derive(Debug)]
pub struct Lock(#[expect(dead_code, reason = "closing the file releases the lock")] File);

impl Ledger {
    pub fn new(state_dir: &Path, session_id: &str) -> Self {
        let session = key(session_id).into_owned();
        Self { state_dir: state_dir.to_owned(), session, writer: OnceCell::new() }
    }

    /// The ledgers under `state_dir` that were written to at or after `since`, oldest first.
    pub fn all(state_dir: &Path, since: SystemTime) -> io::Result<Vec<Self>> {
        let mut found = Vec::new();
        match fs::read_dir(state_dir.join(LEDGERS)) {
            Err(error) if error.kind() == ErrorKind::NotFound => {}
            entries => {
                for entry in entries?.flatten() {
                    let name = entry.file_name();
                    if let Some(session) = name.to_string_lossy().strip_suffix(".jsonl")
                        && let Ok(modified) = entry.metadata().and_then(|meta| meta.modified())
                        && modified >= since
                    {
                        found.push((modified, Self::new(state_dir, session)));
                    }
                }
            }
        }
        found.sort_by_key(|(modified, _)| *modified);
        Ok(found.into_iter().map(|(_, ledger)| ledger).collect())
    }

    /// The session's id, as stored.
    pub fn session(&self) -> &str {
        &self.session
    }

    pub fn path(&self) -> PathBuf {
        self.file("jsonl")
    }

    /// Adds a record about `agent`, or about the lead.
    pub fn append<R: Record>(&self, agent: Option<&str>, record: &R) -> io::Result<()> {
        let agent = agent.map(key).unwrap_or_default();
        let (kind, at) = (R::KIND, millis(SystemTime::now()));
        let mut line =
            format!("{OPENING}{kind}\",\"agent\":\"{agent}\",\"at\":{at},\"data\":").into_bytes();
        serde_json::to_writer(&mut line, record)?;
        line.extend(b"}\n");
        self.writer()
            .and_then(|mut file| file.write_all(&line))
            .map_err(|e| naming(&self.path(), &e))
    }

    /// The records that `wanted` picks, in order. A session with no ledger has none.
    pub fn history(&self, wanted: impl FnMut(&Line<'_>) -> bool) -> io::Result<History> {
        History::collect(self, u64::MAX, wanted)
    }

    /// Like [`Ledger::history`], but only from the latest records, so that it costs no more as a
    /// session grows. Orders count from the first of those.
    pub fn recent(&self, wanted: impl FnMut(&Line<'_>) -> bool) -> io::Result<History> {
        History::collect(self, RECENT_BYTES, wanted)
    }

    /// Every record about one agent.
    pub fn history_of(&self, agent: &str) -> io::Result<History> {
        let agent = key(agent);
        self.history(|line| line.agent == agent)
    }

    /// Shows each record to `each` without keeping any.
    pub fn scan(&self, each: impl FnMut(Line<'_>)) -> io::Result<()> {
        self.scan_last(u64::MAX, each)
    }

    /// Takes the session's lock, for a decision that reads, counts and then appends.
    pub fn lock(&self) -> io::Result<Lock> {
        // Windows locks are mandatory, so there the ledger itself cannot carry the lock.
        let path = self.file(if cfg!(windows) { "lock" } else { "jsonl" });
        let file = self.open(&path).map_err(|error| naming(&path, &error))?;
        let started = Instant::now();
        loop {
            match file.try_lock() {
                Ok(()) => return Ok(Lock(file)),
                Err(TryLockError::WouldBlock) if started.elapsed() < LOCK_PATIENCE => {
                    thread::sleep(Duration::from_micros(200));
                }
                Err(error) => return Err(naming(&path, &error.into())),
            }
        }
    }

    /// Where the files that `agent` changes are kept as they were before.
    pub fn shelf(&self, agent: &str) -> Shelf {
        Shelf::new(self.state_dir.join(SHELVES).join(format!("{}.{}", self.session, key(agent))))
    }

    fn scan_last(&self, bytes: u64, each: impl FnMut(Line<'_>)) -> io::Result<()> {
        let path = self.path();
        let opened = files::regular(&path).and_then(|metadata| {
            let mut file = File::open(&path)?;
            if metadata.len() > bytes {
                file.seek(SeekFrom::Start(metadata.len() - bytes))?;
            }
            Ok(file)
        });
        match opened {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(()),
            file => file.and_then(|file| history::scan(file, each)).map_err(|e| naming(&path, &e)),
        }
    }

    fn file(&self, extension: &str) -> PathBuf {
        self.state_dir.join(LEDGERS).join(format!("{}.{extension}", self.session))
    }

    fn writer(&self) -> io::Result<&File> {
        match self.writer.get() {
            Some(file) => Ok(file),
            None => self.open(&self.path()).map(|file| self.writer.get_or_init(|| file)),
        }
    }

    fn open(&self, path: &Path) -> io::Result<File> {
        // Opening to read as well keeps a named pipe in the ledger's place from hanging the hook.
        let mut options = private::file();
        match options.read(true).append(true).open(path) {
            Err(error) if error.kind() == ErrorKind::NotFound => {
                private::create_dir(&self.state_dir.join(LEDGERS))?;
                prune::when_due(&self.state_dir);
                options.create(true).open(path)
            }
            opened => opened,
        }
    }
}

fn naming(path: &Path, error: &io::Error) -> io::Error {
    io::Error::new(error.kind(), format!("the ledger {}: {error}", path.display()))
}

#[cfg(test)]
mod tests;
