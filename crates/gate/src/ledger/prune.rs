//! Removes old state, and only what is provably ours: the state's directory may be one in which
//! the user keeps files too.
//!
//! Pruning is housekeeping. It stops after a few milliseconds, and what fails or is left waits for
//! the next time.

use std::fs::{self, DirEntry, File};
use std::io::{self, Read};
use std::path::Path;
use std::time::{Duration, Instant, SystemTime};

use gate_base::files;

use super::{LEDGERS, OPENING, STORES, Store, private};

const DAY: Duration = Duration::from_secs(24 * 60 * 60);
const LEDGER_DAYS: u32 = 30;
const TIME_ALLOWED: Duration = Duration::from_millis(5);

/// Removes the stores that are over a day old and, at most once a day, old ledgers.
pub(super) fn old_state(state_dir: &Path) {
    let started = Instant::now();
    let ledgers = state_dir.join(LEDGERS);
    let older_than = |folder: &Path, days: u32| {
        let entries = fs::read_dir(folder).into_iter().flatten().flatten();
        let is_old = move |it: &DirEntry| age(it.metadata()).is_some_and(|age| age > DAY * days);
        entries.filter(is_old).take_while(move |_| started.elapsed() < TIME_ALLOWED)
    };

    for entry in older_than(&state_dir.join(STORES), 1) {
        // A store is called SESSION.AGENT, after a ledger of ours.
        if let Some((session, _)) = entry.file_name().to_string_lossy().split_once('.')
            && entry.file_type().is_ok_and(|kind| kind.is_dir())
            && is_ledger(&ledgers.join(format!("{session}.jsonl")))
        {
            let _ = Store(entry.path()).remove();
        }
    }

    let stamp = ledgers.join(".pruned");
    if age(fs::metadata(&stamp)).is_some_and(|age| age < DAY) {
        return;
    }
    for path in older_than(&ledgers, LEDGER_DAYS).map(|it| it.path()).filter(|it| is_ledger(it)) {
        if cfg!(windows) {
            let _ = fs::remove_file(path.with_extension("lock"));
        }
        let _ = fs::remove_file(path);
    }
    if started.elapsed() < TIME_ALLOWED {
        let stamp = private::file().write(true).create(true).open(stamp);
        let _ = stamp.and_then(|file| file.set_modified(SystemTime::now()));
    }
}

fn is_ledger(path: &Path) -> bool {
    let mut opening = [0; OPENING.len()];
    path.extension().is_some_and(|it| it == "jsonl")
        && files::regular(path).and_then(|_| File::open(path)?.read_exact(&mut opening)).is_ok()
        && opening == OPENING.as_bytes()
}

fn age(metadata: io::Result<fs::Metadata>) -> Option<Duration> {
    metadata.ok()?.modified().ok()?.elapsed().ok()
}
