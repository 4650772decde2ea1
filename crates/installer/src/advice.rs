//! What `install` and `doctor` both tell the user about their surroundings, in commands that can
//! be pasted into a shell.

use std::env;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use crate::disk;
use crate::installation::Installation;
use crate::payload::{self, COMMAND};
use crate::settings::Settings;
use crate::shell::Shell;

/// The binaries that people and reviewer agents run by name.
const COMMAND_LINES: [&str; 3] = [COMMAND, "status-validator", "disabled-test-scanner"];

const TASK_TOOLS: &str = "CLAUDE_CODE_ENABLE_TODO_TOOLS";

/// What to do about `error`, which came of writing in `directory`.
pub fn make_writable(directory: &Path, error: &io::Error) -> String {
    let shell = Shell::of_user();
    let word = shell.word(directory);
    match error.kind() {
        ErrorKind::StorageFull | ErrorKind::QuotaExceeded | ErrorKind::FileTooLarge => {
            let command = shell.show_free_space(directory);
            format!("{command}  # then make room there, or raise the limit")
        }
        _ if !disk::is_occupied(directory) => format!("mkdir -p {word}"),
        _ if !directory.is_dir() => {
            format!("mv {word} {}", shell.word(&directory.with_added_extension("old")))
        }
        _ if shell == Shell::PowerShell => shell.grant_access(directory),
        _ => format!("chmod u+rwx {word}"),
    }
}

/// The first program called `name` on the user's own PATH. It is only looked for, never run.
pub fn on_path(name: &str) -> Option<PathBuf> {
    let directories = env::var_os("PATH")?;
    env::split_paths(&directories)
        .filter(|dir| !is_lent_by_runner(dir))
        .flat_map(|dir| [payload::binary_in(&dir, name), dir.join(name)])
        .find(|candidate| disk::is_executable(candidate))
}

/// Whether npx, uvx or pipx has put `directory` on PATH for this one run. npm adds a
/// `node_modules/.bin`, and the others a Python environment inside a folder that is tagged as a
/// cache.
fn is_lent_by_runner(directory: &Path) -> bool {
    let is_cache = |folder: &Path| folder.join("CACHEDIR.TAG").is_file();
    directory.ends_with("node_modules/.bin")
        || directory.with_file_name("pyvenv.cfg").is_file()
            && directory.ancestors().skip(2).any(is_cache)
}

/// The shortest way to run this copy of `subagent-gate`.
pub fn invocation(program: &Path) -> String {
    let is_on_path = on_path(COMMAND).is_some_and(|found| disk::same_contents(&found, program));
    if is_on_path { COMMAND.to_owned() } else { Shell::of_user().run(program) }
}

/// How to put the command lines on PATH, unless they are there.
pub fn path(installation: &Installation) -> Option<String> {
    let absent: Vec<_> = COMMAND_LINES.into_iter().filter(|name| on_path(name).is_none()).collect();
    (!absent.is_empty()).then(|| {
        format!(
            "Not on PATH: {}.\nTo run them by name, add to your shell's profile:\n{}",
            absent.join(", "),
            Shell::of_user().append_to_path(&installation.hooks_dir())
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
             recent models. To turn them on, add to your shell's profile:\n{}",
            Shell::of_user().set(TASK_TOOLS, "1")
        )
    })
}
