//! All that a check may ask about one event. Nothing is read from disk until it is asked for, and
//! nothing here writes.

use std::borrow::Cow;
use std::cell::{OnceCell, RefCell};
use std::collections::HashSet;
use std::env;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::time::{Duration, Instant};

use gate_activity::{Activity, Outline, Project};
use gate_base::files;
use gate_host::definition::Definition;
use gate_host::{Event, transcript};
use gate_prose::Roles;
use gate_shell::Script;

use crate::config::Config;
use crate::ledger::{self, History, Ledger, Line, Lock, Once, Store};
use crate::report::{Status, Stop};
use crate::{Agent, Check, Level, Moment, changes, hook, turns};

/// Why a hook runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    Live,
    /// `--explain`: says why on stderr, and records nothing.
    Explain,
    /// Judges a past transcript, about which the disk says nothing.
    Replay,
}

/// One event and its surroundings.
pub struct Inputs {
    pub event: Event,
    pub moment: Option<Moment>,
    pub(crate) started: Instant,
    pub(crate) hook: &'static str,
    pub(crate) mode: Mode,
    pub(crate) faults: RefCell<Vec<String>>,
    pub(crate) config: OnceCell<Rc<Config>>,
    pub(crate) ledger: OnceCell<Option<Rc<Ledger>>>,
    pub(crate) agent: OnceCell<Rc<Agent>>,
    pub(crate) stop: OnceCell<Stop>,
    /// The agent type whose definition was last looked for, and that definition.
    pub(crate) definition: RefCell<Option<(String, Option<Definition>)>>,
    lock: OnceCell<Option<Lock>>,
    inherited: OnceCell<()>,
    edited_file: OnceCell<Option<PathBuf>>,
    project: OnceCell<Project>,
    own_history: OnceCell<History>,
    completed_activity: OnceCell<Option<Activity>>,
    conversation: OnceCell<Outline>,
    status: OnceCell<Status>,
    command: OnceCell<Script>,
}

impl Inputs {
    pub fn new(hook: &'static str, event: Event, mode: Mode) -> Self {
        Self {
            moment: Moment::of(&event),
            event,
            started: Instant::now(),
            hook,
            mode,
            faults: RefCell::default(),
            config: OnceCell::new(),
            ledger: OnceCell::new(),
            agent: OnceCell::new(),
            stop: OnceCell::new(),
            definition: RefCell::default(),
            lock: OnceCell::new(),
            inherited: OnceCell::new(),
            edited_file: OnceCell::new(),
            project: OnceCell::new(),
            own_history: OnceCell::new(),
            completed_activity: OnceCell::new(),
            conversation: OnceCell::new(),
            status: OnceCell::new(),
            command: OnceCell::new(),
        }
    }

    /// The subagent that the event is from or about. `None` for the lead, and for an event typed
    /// by hand.
    pub fn agent_id(&self) -> Option<&str> {
        self.event.agent_id.as_deref()
    }

    pub fn is_lead_stop(&self) -> bool {
        self.moment == Some(Moment::LeadStop)
    }

    pub fn is_replay(&self) -> bool {
        self.mode == Mode::Replay
    }

    /// The time that is `seconds` after the hook began.
    pub fn deadline(&self, seconds: u64) -> Instant {
        self.started + Duration::from_secs(seconds)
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

    /// The project's main checkout, which holds its `.claude/`.
    pub fn project_dir(&self) -> PathBuf {
        let named = files::path_from_env("CLAUDE_PROJECT_DIR").filter(|_| !self.is_replay());
        named.unwrap_or_else(|| self.cwd())
    }

    pub fn project(&self) -> &Project {
        self.project.get_or_init(|| match self.mode {
            Mode::Replay => Project::past(&self.cwd()),
            _ => Project::on_disk(&self.cwd(), &self.project_dir()),
        })
    }

    pub fn config(&self) -> &Config {
        let load = || Config::load(files::config_dir().as_deref(), &self.project_dir()).into();
        self.config.get_or_init(load)
    }

    /// Whether `check` is on. Only a check that is costly need ask: the findings of one that is off
    /// are dropped.
    pub fn is_enabled(&self, check: &Check) -> bool {
        self.config().level(check) != Level::Off
    }

    pub fn roles(&self) -> Roles {
        Roles::new(&self.config().roles)
    }

    /// The file of an Edit or a Write, by its one path.
    pub fn edited_file(&self) -> Option<&Path> {
        let locate = || Some(self.project().locate(self.event.edited_path()?));
        self.edited_file.get_or_init(locate).as_deref()
    }

    /// The command line of a shell call.
    pub fn command(&self) -> &Script {
        let text = self.event.tool_input.command.as_deref().unwrap_or_default();
        self.command.get_or_init(|| gate_shell::parse_as(self.event.tool.dialect(), text))
    }

    /// The agent that the event is from, as its transcript shows it.
    pub fn agent(&self) -> &Agent {
        self.agent.get_or_init(|| Agent::of_event(self).into())
    }

    /// What that agent has been told and has said. For the lead this reaches back past its turn.
    pub(crate) fn conversation(&self) -> &Outline {
        let own = &self.agent().fold.outline;
        match self
            .event
            .transcript_path
            .as_ref()
            .filter(|_| self.is_lead_stop() && self.agent().has_past)
        {
            None => own,
            Some(path) => self.conversation.get_or_init(|| {
                let mut outline = Outline::of_lead();
                let is_read = transcript::read_recent(path, |step| outline.observe(step)).is_ok();
                if is_read && outline.began == own.began { outline } else { own.clone() }
            }),
        }
    }

    /// What that agent did, with the changes that only the disk shows.
    pub fn activity(&self) -> &Activity {
        let complete = || match changes::complete(self, self.agent_id(), self.agent()) {
            Cow::Borrowed(_) => None,
            Cow::Owned(activity) => Some(activity),
        };
        self.completed_activity
            .get_or_init(complete)
            .as_ref()
            .unwrap_or(&self.agent().fold.activity)
    }

    /// What the agent says at this stop. `None` if the stop is no report, such as a pause.
    pub fn report(&self) -> Option<&str> {
        self.stop.get_or_init(|| Stop::read(self)).report()
    }

    /// The report's status, read against the agent's contract.
    pub fn status(&self) -> &Status {
        self.status.get_or_init(|| Status::read(self, self.report().unwrap_or_default()))
    }

    /// The session's ledger; `None` with no `session_id`.
    pub(crate) fn ledger(&self) -> Option<&Ledger> {
        let ledger = self.unopened_ledger()?;
        self.inherited.get_or_init(|| {
            let is_new = self.mode == Mode::Live && !ledger.path().exists();
            if let Some(parent) = is_new.then(|| turns::parent_session(self)).flatten() {
                self.or_fault(ledger.inherit(&parent));
            }
        });
        Some(ledger)
    }

    /// The same before a fork has taken over its parent's records, which reads the transcript.
    fn unopened_ledger(&self) -> Option<&Ledger> {
        let find = || {
            let session = self.event.session_id.as_ref()?;
            Some(Ledger::new(&ledger::state_dir()?, session).into())
        };
        self.ledger.get_or_init(find).as_deref()
    }

    /// The records that `wanted` picks. An unreadable ledger is a fault, and holds none.
    pub fn history(&self, wanted: impl FnMut(&Line<'_>) -> bool) -> History {
        self.ledger().and_then(|ledger| self.or_fault(ledger.history(wanted))).unwrap_or_default()
    }

    /// The same among the latest records only. See [`Ledger::recent`].
    pub fn recent(&self, wanted: impl FnMut(&Line<'_>) -> bool) -> History {
        self.ledger().and_then(|ledger| self.or_fault(ledger.recent(wanted))).unwrap_or_default()
    }

    /// The same back to some record. See [`Ledger::back_to`].
    pub(crate) fn history_back_to(
        &self,
        wanted: impl Fn(&Line<'_>) -> bool,
        is_enough: impl Fn(&History) -> bool,
    ) -> (History, bool) {
        let found = self.ledger().and_then(|it| self.or_fault(it.back_to(wanted, is_enough)));
        found.unwrap_or((History::default(), true))
    }

    /// Keeps other deciders out of the ledger until this hook ends, so that what it counts stays true
    /// until its decision is recorded. False if there is no ledger to count in.
    pub(crate) fn take_lock(&self) -> bool {
        self.ledger().is_some_and(|ledger| {
            self.mode != Mode::Live
                || self.lock.get_or_init(|| self.or_fault(ledger.lock())).is_some()
        })
    }

    /// The keys of what is said once in a session, and has been. Nobody else can add one meanwhile.
    pub(crate) fn said_once(&self) -> HashSet<String> {
        self.take_lock();
        self.history(|it| it.is::<Once>()).all::<Once>().map(|it| it.record.key).collect()
    }

    /// Every record about `agent`, or about the lead.
    pub fn history_of(&self, agent: Option<&str>) -> History {
        let agent = ledger::agent_key(agent);
        self.history(|line| line.agent == agent)
    }

    /// Every record about the event's agent.
    pub fn own_history(&self) -> &History {
        self.own_history.get_or_init(|| self.history_of(self.agent_id()))
    }

    /// The files that are kept for `agent`, or for the lead.
    pub fn store(&self, agent: Option<&str>) -> Option<Store> {
        self.unopened_ledger()?.store(agent)
    }

    /// Under `--explain`, says one line on stderr.
    pub fn explain(&self, line: impl FnOnce() -> String) {
        if self.mode == Mode::Explain {
            hook::say(self.hook, &line());
        }
    }

    /// The value of `result`. An error is noted as a fault of the hook itself, which goes to
    /// stderr, the ledger, the receipt and `doctor`.
    pub fn or_fault<T>(&self, result: Result<T, impl ToString>) -> Option<T> {
        result.map_err(|error| self.fault(error.to_string())).ok()
    }

    pub(crate) fn fault(&self, cause: String) {
        let mut faults = self.faults.borrow_mut();
        if !faults.contains(&cause) {
            faults.push(cause);
        }
    }
}
