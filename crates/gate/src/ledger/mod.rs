//! What hooks need to tell each other: one append-only JSON Lines file for each host session.
//!
//! A line is `{"v":1,"kind":KIND,"agent":ID,"at":MILLISECONDS,"data":{...}}`, in exactly that
//! order, so that a reader can pass over it without parsing. All that a hook records is one `write` to a file
//! opened for appending, which keeps parallel writers apart. Readers skip torn lines and versions
//! that they do not know. The ledger never holds the environment or a command's output.

mod decision;
mod facts;
mod fork;
mod history;
mod migrate;
mod private;
mod prune;
mod record;
mod run;
mod store;

use std::borrow::Cow;
use std::cell::{OnceCell, RefCell};
use std::fs::{self, File, TryLockError};
use std::io::{self, ErrorKind, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::thread;
use std::time::{Duration, Instant, SystemTime};

pub use decision::{Attempt, Decision, Effect, Entry};
use gate_base::files::{self, fingerprint, millis};
use gate_base::sort;
pub use history::{History, Line, Stamped};
pub use record::*;
pub use run::{AgentVerdict, Ending, Run};
pub use store::Store;

/// How every line of this format's version begins.
const OPENING: &str = "{\"v\":1,\"kind\":\"";
const LEDGERS: &str = "ledger";
const STORES: &str = "before";

/// The state's directory within the config directory, and the folders that hooks make in it.
pub const STATE: &str = "subagent-gate";
pub const STATE_FOLDERS: [&str; 2] = [LEDGERS, STORES];

/// How much of a ledger is recent: about a hundred agents' records.
const RECENT_BYTES: u64 = 256 << 10;
/// How much of it a search from the end reads first: a few turns.
const LATEST_BYTES: u64 = 8 << 10;

/// How long to wait for a hook that holds the lock, as a rule for under a millisecond.
const LOCK_PATIENCE: Duration = Duration::from_secs(3);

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

/// The id under which an agent's records are filed. The lead's is empty.
pub fn agent_key(agent: Option<&str>) -> Cow<'_, str> {
    agent.map(key).unwrap_or_default()
}

/// One session's ledger. Making one touches no file.
#[derive(Debug)]
pub struct Ledger {
    state_dir: PathBuf,
    session: String,
    /// Stays open, since a hook may append several records.
    writer: OnceCell<File>,
    /// Stands in for the file when a past session is replayed.
    memory: Option<RefCell<Memory>>,
}

#[derive(Debug, Default)]
struct Memory {
    lines: Vec<u8>,
    now: u64,
}

/// Keeps other deciders out until it is dropped or its process dies. Plain appends do not wait.
#[derive(Debug)]
pub struct Lock(#[expect(dead_code, reason = "closing the file releases the lock")] File);

impl Ledger {
    pub fn new(state_dir: &Path, session_id: &str) -> Self {
        let session = key(session_id).into_owned();
        Self { state_dir: state_dir.to_owned(), session, writer: OnceCell::new(), memory: None }
    }

    /// A ledger that is never written to disk.
    pub fn in_memory() -> Self {
        Self { memory: Some(RefCell::default()), ..Self::new(Path::new(""), "replay") }
    }

    /// Sets the time of the records that a ledger in memory gets from now on.
    pub fn set_clock(&self, now: u64) {
        self.memory.iter().for_each(|memory| memory.borrow_mut().now = now);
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
        sort::by_key(&mut found, |(modified, _)| *modified);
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
    pub fn append(&self, agent: Option<&str>, record: impl Into<Record>) -> io::Result<()> {
        self.append_all(&[(agent.map(str::to_owned), record.into())])
    }

    /// Adds records, each about an agent or the lead, with one write.
    pub fn append_all(&self, records: &[(Option<String>, Record)]) -> io::Result<()> {
        let lines = self.lines_of(records)?;
        match &self.memory {
            Some(memory) => memory.borrow_mut().lines.write_all(&lines),
            None => (self.writer().and_then(|mut file| file.write_all(&lines)))
                .map_err(|error| naming(&self.path(), &error)),
        }
    }

    fn lines_of(&self, records: &[(Option<String>, Record)]) -> io::Result<Vec<u8>> {
        let at =
            self.memory.as_ref().map_or_else(|| millis(SystemTime::now()), |it| it.borrow().now);
        let mut lines = Vec::new();
        for (agent, record) in records {
            let (kind, agent) = (record.kind(), agent_key(agent.as_deref()));
            write!(lines, "{OPENING}{kind}\",\"agent\":\"{agent}\",\"at\":{at},\"data\":")?;
            serde_json::to_writer(&mut lines, record)?;
            lines.extend(b"}\n");
        }
        Ok(lines)
    }

    /// The records that `wanted` picks, in order. A session with no ledger has none.
    pub fn history(&self, mut wanted: impl FnMut(&Line<'_>) -> bool) -> io::Result<History> {
        History::collect(self, u64::MAX, &mut wanted)
    }

    /// Like [`Ledger::history`], but only from the latest records, so that it costs no more as a
    /// session grows. Orders count from the first of those.
    pub fn recent(&self, mut wanted: impl FnMut(&Line<'_>) -> bool) -> io::Result<History> {
        History::collect(self, RECENT_BYTES, &mut wanted)
    }

    /// Reads ever further back from the end until `is_enough`, or until all has been read. Says too
    /// whether that took only the first, short read.
    pub fn back_to(
        &self,
        mut wanted: impl FnMut(&Line<'_>) -> bool,
        is_enough: impl Fn(&History) -> bool,
    ) -> io::Result<(History, bool)> {
        let length = match &self.memory {
            Some(memory) => memory.borrow().lines.len() as u64,
            None => fs::metadata(self.path()).map_or(0, |it| it.len()),
        };
        let mut bytes = LATEST_BYTES;
        loop {
            let is_all = bytes >= length;
            let history =
                History::collect(self, if is_all { u64::MAX } else { bytes }, &mut wanted)?;
            if is_all || is_enough(&history) {
                return Ok((history, bytes == LATEST_BYTES));
            }
            bytes *= 16;
        }
    }

    /// Shows each record to `each` without keeping any.
    pub fn scan(&self, mut each: impl FnMut(Line<'_>)) -> io::Result<()> {
        self.scan_last(u64::MAX, &mut each)
    }

    /// Whether the file can be opened for writing. If not, what it lacks proves nothing.
    pub fn is_writable(&self) -> bool {
        self.writer().is_ok()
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
                    // Many that ask often would keep the one that holds it from running.
                    let pause = (started.elapsed() / 8).min(Duration::from_millis(25));
                    thread::sleep(pause.max(Duration::from_micros(200)));
                }
                Err(error) => return Err(naming(&path, &error.into())),
            }
        }
    }

    /// The files that are kept for `agent`, or for the lead. A ledger in memory keeps none.
    pub fn store(&self, agent: Option<&str>) -> Option<Store> {
        let name = format!("{}.{}", self.session, agent.map_or("lead".into(), key));
        self.memory.is_none().then(|| Store(self.state_dir.join(STORES).join(name)))
    }

    /// Removes old state, of any session.
    pub fn prune(&self) {
        prune::old_state(&self.state_dir);
    }

    fn scan_last(&self, bytes: u64, each: &mut dyn FnMut(Line<'_>)) -> io::Result<()> {
        if let Some(Memory { lines, .. }) = self.memory.as_ref().map(RefCell::borrow).as_deref() {
            return history::scan(
                &lines[(lines.len() as u64).saturating_sub(bytes) as usize..],
                each,
            );
        }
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
                self.prune();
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
