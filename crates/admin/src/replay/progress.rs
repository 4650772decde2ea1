//! Says on stderr how far a long replay has come. A short one says nothing.

use std::io::{self, IsTerminal, Write};
use std::sync::Mutex;
use std::time::{Duration, Instant};

const QUIET_FOR: Duration = Duration::from_millis(500);

pub(crate) struct Progress {
    total: usize,
    /// A terminal gets one line, rewritten. Anything else gets a new line now and then.
    terminal: bool,
    /// How many transcripts are done, and when to speak next.
    state: Mutex<(usize, Instant)>,
}

impl Progress {
    pub(crate) fn new(total: usize) -> Self {
        let state = Mutex::new((0, Instant::now() + QUIET_FOR));
        Self { total, terminal: io::stderr().is_terminal(), state }
    }

    pub(crate) fn step(&self) {
        let Ok(mut state) = self.state.lock() else { return };
        let (done, due) = &mut *state;
        *done += 1;
        if Instant::now() >= *due {
            let (end, pause) = if self.terminal { ('\r', 100) } else { ('\n', 2000) };
            *due = Instant::now() + Duration::from_millis(pause);
            let _ = write!(io::stderr(), "replayed {done} of {} transcripts{end}", self.total);
        }
    }

    pub(crate) fn finish(&self) {
        if self.terminal {
            let _ = write!(io::stderr(), "\x1b[K");
        }
    }
}
