//! What `install` and `doctor` both tell the user about their surroundings, in commands that can
//! be pasted into a shell.

use std::env;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use crate::installer::disk;
use crate::installer::installation::Installation;
use crate::installer::payload::{self, COMMAND};
use crate::installer::settings::Settings;

/// The binaries that people and reviewer agents run by name.
const COMMAND_LINES: [&str; 3] = [COMMAND, "status-validator", "disabled-test-scanner"];

const TASK_TOOLS: &str = "CLAUDE_CODE_ENABLE_TODO_TOOLS";

/// `path` as one shell word.
pub fn word(path: &Path) -> String {
    let path = path.to_string_lossy();
    shlex::try_quote(&path).unwrap_or_default().into_owned()
}

/// What to do about `error`, which came of writing in `directory`.
pub fn make_writable(directory: &Path, error: &io::Error) -> String {
    let word = word(directory);
    match error.kind() {
        ErrorKind::StorageFull | ErrorKind::QuotaExceeded | ErrorKind::FileTooLarge => {
            format!("df -h {word}  # then make room there, or raise the limit")
        }
        _ if !disk::is_occupied(directory) => format!("mkdir -p {word}"),
        _ if directory.is_dir() => format!("chmod u+rwx {word}"),
        _ => format!("mv {word} {word}.old"),
    }
}

/// The first program called `name` on PATH. It is only looked for, never run.
pub fn on_path(name: &str) -> Option<PathBuf> {
    let directories = env::var_os("PATH")?;
    env::split_paths(&directories)
        .flat_map(|dir| [payload::binary_in(&dir, name), dir.join(name)])
        .find(|candidate| disk::is_executable(candidate))
}

/// The shortest way to run this copy of `subagent-gate`.
pub fn invocation(program: &Path) -> String {
    let is_on_path = on_path(COMMAND).is_some_and(|found| disk::same_contents(&found, program));
    if is_on_path { COMMAND.to_owned() } else { word(program) }
}

/// How to put the command lines on PATH, unless they are there.
///
/// The directory goes last, since it may hold other scripts that should shadow nothing.
pub fn path(installation: &Installation) -> Option<String> {
    let absent: Vec<_> = COMMAND_LINES.into_iter().filter(|name| on_path(name).is_none()).collect();
    (!absent.is_empty()).then(|| {
        let (names, directory) = (absent.join(", "), word(&installation.hooks_dir()));
        // A drive letter's colon would split the entry in Git Bash.
        let directory =
            if cfg!(windows) { format!("\"$(cygpath {directory})\"") } else { directory };
        format!(
            "Not on PATH: {names}.\nTo run them by name, add to your shell's profile:\n\
             export PATH=\"$PATH\":{directory}"
        )
    })
}

/// How to make TaskCompleted fire, unless the environment or one of `settings` sees to it.
pub fn task_tools<'a>(settings: impl IntoIterator<Item = &'a Settings>) -> Option<String> {
    let set = settings.into_iter().filter_map(|settings| settings.env(TASK_TOOLS)).last();
    let on = set
        .or_else(|| env::var(TASK_TOOLS).ok())
        .is_some_and(|value| matches!(&*value.to_lowercase(), "1" | "true"));
    (!on).then(|| {
        format!(
            "TaskCompleted fires only with Claude Code's task tools, which are off by default on\n\
             recent models. To turn them on, add to your shell's profile:\nexport {TASK_TOOLS}=1"
        )
    })
}
