//! Writes a transcript as the host does: one row at a time, each with the true time.

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::thread::sleep;
use std::time::{Duration, SystemTime};

use serde_json::{Value, json};

const MILLISECOND: Duration = Duration::from_millis(1);

/// Adds `row` with its timestamp. A file that changed before this call has an earlier change time
/// than the row, and one that changes afterwards has a later one.
pub fn append(path: &Path, mut row: Value) {
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    // Timestamps are cut to milliseconds, which must not put this one before the last change.
    sleep(MILLISECOND);
    let now = SystemTime::now();
    row["timestamp"] = json!(format!("{:.3}", jiff::Timestamp::try_from(now).unwrap()));
    let mut file = File::options().create(true).append(true).open(path).unwrap();
    file.write_all(format!("{row}\n").as_bytes()).unwrap();
    await_file_clock(path.with_extension("clock"), now + MILLISECOND);
}

/// The clock that stamps files runs a few milliseconds behind the system's.
fn await_file_clock(probe: PathBuf, time: SystemTime) {
    loop {
        fs::write(&probe, ".").unwrap();
        if fs::metadata(&probe).unwrap().modified().unwrap() > time {
            return fs::remove_file(probe).unwrap();
        }
        sleep(MILLISECOND);
    }
}

/// Something that the agent is told: text or a list of blocks, with `flags` among the row's fields.
pub fn user_row(content: Value, mut flags: Value) -> Value {
    flags["type"] = json!("user");
    flags["message"] = json!({"role": "user", "content": content});
    flags
}

/// One block of the agent's message number `message`.
pub fn assistant_row(message: usize, block: Value) -> Value {
    let message = json!({"id": format!("msg_{message}"), "role": "assistant", "content": [block]});
    json!({"type": "assistant", "message": message})
}

/// How the host words the end of a background task.
pub fn notification(task: &str, status: &str) -> String {
    format!(
        "<task-notification>\n<task-id>{task}</task-id>\n<status>{status}</status>\n\
         </task-notification>"
    )
}
