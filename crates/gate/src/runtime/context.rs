//! All that a check may ask about one event. Nothing is read from disk until it is asked for.

use std::cell::{Cell, OnceCell, RefCell};
use std::env;
use std::path::{Path, PathBuf};
use std::time::Instant;

use crate::config::{Check, Config, Level};
use crate::ledger::{Attempt, History, Ledger, Line, Lock, Record, Shelf};
use gate_base::files;
use gate_host::Event;
use serde::{Deserialize, Serialize};

use crate::runtime::say;

const DRAFT: &str = "draft";
const MAX_DRAFT_BYTES: usize = 32 << 10;

/// Why a hook runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    Live,
    /// `--explain`: says why on stderr, and records nothing.
    Explain,
    /// `--replay`: judges a past transcript with no ledger, and prints its findings as a JSON list.
    Replay,
}

/// One event and its surroundings.
pub struct Context {
    pub event: Event,
    /// When the hook began, for deadlines.
    pub started: Instant,
    pub(crate) hook: &'static str,
    pub(crate) mode: Mode,
    pub(crate) attempt: Cell<Attempt>,
    pub(crate) delivered: Cell<bool>,
    pub(crate) faults: RefCell<Vec<String>>,
    pub(crate) config: OnceCell<Config>,
    ledger: OnceCell<Option<Ledger>>,
    lock: OnceCell<Option<Lock>>,
}

/// Marks something that is done only once in a session.
#[derive(Serialize, Deserialize)]
struct Once {
    key: String,
}

impl Record for Once {
    const KIND: &'static str = "once";
}

impl Context {
    pub fn new(hook: &'static str, event: Event, mode: Mode) -> Self {
        Self {
            attempt: Cell::new(Attempt {
                retry: event.stop_hook_active,
                handback: event.is_handback(),
                ..Attempt::default()
            }),
            event,
            started: Instant::now(),
            hook,
            mode,
            delivered: Cell::default(),
            faults: RefCell::default(),
            config: OnceCell::new(),
            ledger: OnceCell::new(),
            lock: OnceCell::new(),
        }
    }

    /// The subagent that the event is from or about.
    pub fn agent(&self) -> Option<&str> {
        self.event.agent_id.as_deref()
    }

    /// The agent's working directory, as an absolute path. For a worktree agent, the worktree.
    pub fn cwd(&self) -> PathBuf {
        match &self.event.cwd {
            Some(cwd) if cwd.is_absolute() => cwd.clone(),
            cwd => {
                let here = env::current_dir().unwrap_or_default();
                files::resolve(&here, cwd.as_deref().unwrap_or(Path::new("")))
            }
        }
    }

    /// The top of the checkout that the agent works in. Outside git, its working directory.
    pub fn checkout(&self) -> PathBuf {
        let cwd = self.cwd();
        files::repository_of(&cwd).unwrap_or(&cwd).to_owned()
    }

    /// The project's main checkout, which holds its `.claude/`.
    pub fn project_dir(&self) -> PathBuf {
        let named = files::path_from_env("CLAUDE_PROJECT_DIR").filter(|_| !self.replaying());
        named.unwrap_or_else(|| self.cwd())
    }

    pub fn config(&self) -> &Config {
        let load = || Config::load(files::config_dir().as_deref(), &self.project_dir());
        self.config.get_or_init(load)
    }

    /// Whether `check` is on. The runtime drops the rulings of one that is not.
    pub fn enabled(&self, check: Check) -> bool {
        self.config().level(check) != Level::Off
    }

    /// Whether the event is a past one, so that files on disk and git say nothing about it.
    pub fn replaying(&self) -> bool {
        self.mode == Mode::Replay
    }

    /// Whether the hook may write state, before-images included.
    pub fn recording(&self) -> bool {
        self.mode == Mode::Live && self.ledger().is_some()
    }

    /// The session's ledger; `None` with no `session_id`. Write through [`Context::record`].
    pub fn ledger(&self) -> Option<&Ledger> {
        let find = || {
            let session = self.event.session_id.as_ref().filter(|_| !self.replaying())?;
            Some(Ledger::new(&crate::ledger::state_dir()?, session))
        };
        self.ledger.get_or_init(find).as_ref()
    }

    /// The records that `wanted` picks. An unreadable ledger is a fault, and holds none.
    pub fn history(&self, wanted: impl FnMut(&Line<'_>) -> bool) -> History {
        self.ledger().and_then(|ledger| self.or_fault(ledger.history(wanted))).unwrap_or_default()
    }

    /// The same among the latest records only. See [`Ledger::recent`].
    pub fn recent(&self, wanted: impl FnMut(&Line<'_>) -> bool) -> History {
        self.ledger().and_then(|ledger| self.or_fault(ledger.recent(wanted))).unwrap_or_default()
    }

    /// Every record about `agent`.
    pub fn history_of(&self, agent: &str) -> History {
        let agent = crate::ledger::key(agent);
        self.history(|line| line.agent == agent)
    }

    /// Appends a record about `agent` or the lead, and says whether later hooks will find it.
    /// Under `--explain` it only says what it would have.
    pub fn record(&self, agent: Option<&str>, record: &impl Record) -> bool {
        self.ledger().is_some_and(|ledger| {
            !self.recording() || self.or_fault(ledger.append(agent, record)).is_some()
        })
    }

    /// Keeps other deciders out of the ledger until this hook ends, so that what it counts stays
    /// true until its decision is recorded. False if there is no ledger to count in.
    pub fn lock(&self) -> bool {
        self.ledger().is_some_and(|ledger| {
            !self.recording() || self.lock.get_or_init(|| self.or_fault(ledger.lock())).is_some()
        })
    }

    /// True the first time that a session asks with `key`. Where that cannot be remembered it is
    /// never true, so nothing can repeat for ever.
    pub fn first_time(&self, key: &str) -> bool {
        let key = crate::ledger::key(key).into_owned();
        self.lock()
            && !self.history(|line| line.is::<Once>()).all::<Once>().any(|once| once.key == key)
            && self.record(None, &Once { key })
    }

    /// This stop as it will be recorded.
    pub fn attempt(&self) -> Attempt {
        self.attempt.get()
    }

    /// Tells the budget where the transcript places this stop among the agent's runs.
    pub fn place_attempt(&self, attempt: Attempt) {
        self.attempt.set(attempt);
    }

    /// Says that the lead has the report already, so that a block would come too late.
    pub fn mark_delivered(&self) {
        self.delivered.set(true);
    }

    /// Keeps the report that is being sent back, unless a longer one is kept already.
    pub(crate) fn keep_draft(&self) {
        let shelf = self.agent().and_then(|agent| self.drafts(agent)).filter(|_| self.recording());
        if let Some((shelf, report)) = shelf.zip(self.event.report_text())
            && shelf.get(DRAFT).is_none_or(|kept| kept.len() < report.len())
        {
            let report = &report[..report.floor_char_boundary(MAX_DRAFT_BYTES)];
            self.or_fault(shelf.put(DRAFT, report.as_bytes()));
        }
    }

    /// The longest report of `agent` that was sent back since the last time this was asked.
    pub fn take_draft(&self, agent: &str) -> Option<String> {
        let shelf = self.drafts(agent)?;
        let draft = shelf.get(DRAFT)?;
        if self.recording() {
            self.or_fault(shelf.clear());
        }
        Some(String::from_utf8_lossy(&draft).into_owned())
    }

    fn drafts(&self, agent: &str) -> Option<Shelf> {
        Some(self.ledger()?.shelf(&format!("{agent}-{DRAFT}")))
    }

    /// Under `--explain`, says one line on stderr.
    pub fn explain(&self, line: impl FnOnce() -> String) {
        if self.mode == Mode::Explain {
            say(self.hook, &line());
        }
    }

    /// Notes a fault of the hook itself. It goes to stderr, the ledger, the receipt and `doctor`.
    pub fn fault(&self, cause: impl ToString) {
        let (cause, mut faults) = (cause.to_string(), self.faults.borrow_mut());
        if !faults.contains(&cause) {
            faults.push(cause);
        }
    }

    /// The value of `result`, or a fault and `None`.
    pub fn or_fault<T>(&self, result: Result<T, impl ToString>) -> Option<T> {
        result.map_err(|error| self.fault(error)).ok()
    }
}
