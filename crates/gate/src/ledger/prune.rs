//! Removes old state. It runs at most once a day, when a session writes its first record, and
//! stops after a few milliseconds; what is left waits for the next session.

use std::fs::{self, DirEntry};
use std::io;
use std::path::Path;
use std::time::{Duration, Instant, SystemTime};

use crate::ledger::{LEDGERS, SHELVES, private};

const DAY: Duration = Duration::from_secs(24 * 60 * 60);
const KEEP_DAYS: [(&str, u32); 2] = [(SHELVES, 1), (LEDGERS, 30)];
const TIME_ALLOWED: Duration = Duration::from_millis(3);

/// Pruning is housekeeping: when it fails, the hook goes on and a later session tries again.
pub(crate) fn when_due(state_dir: &Path) {
    let stamp = state_dir.join(LEDGERS).join(".pruned");
    if age(fs::metadata(&stamp)).is_some_and(|age| age < DAY) {
        return;
    }
    let mut spent = Duration::ZERO;
    for (folder, days) in KEEP_DAYS {
        let entries = fs::read_dir(state_dir.join(folder)).into_iter().flatten().flatten();
        for entry in entries.filter(|entry| age(entry.metadata()).is_some_and(|a| a > DAY * days)) {
            if spent > TIME_ALLOWED {
                return;
            }
            let started = Instant::now();
            let _ = remove(&entry);
            spent += started.elapsed();
        }
    }
    let stamp = private::file().write(true).create(true).open(stamp);
    let _ = stamp.and_then(|file| file.set_modified(SystemTime::now()));
}

fn age(metadata: io::Result<fs::Metadata>) -> Option<Duration> {
    metadata.ok()?.modified().ok()?.elapsed().ok()
}

fn remove(entry: &DirEntry) -> io::Result<()> {
    if entry.file_type()?.is_dir() {
        fs::remove_dir_all(entry.path())
    } else {
        fs::remove_file(entry.path())
    }
}
