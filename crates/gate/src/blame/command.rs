//! What one shell command can have done to the tests.

use std::path::Path;

use gate_scanner::change::is_supported;
use gate_shell::runners::{Purpose, command_purpose};
use gate_shell::{Command, Input};

/// The utilities that edit files which a pipe, a search or a patch file may name for them.
const EDITORS: [&str; 6] = ["sed", "gsed", "sd", "find", "patch", "apply_patch"];

/// Signs that a program writes a file, or has another do so.
const WRITING: [&str; 11] = [
    "write", "append", "inplace", "file=", ">", "replace", "sub(", "system", "process", "exec",
    "spawn",
];

/// How well the files that a call names say what it changed.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reach {
    /// They are all, and each is a source file.
    Exact,
    /// It may have changed others, as git does, but not with its own text.
    #[default]
    Wider,
    /// Its text may have gone into others.
    Open,
}

/// Whether `command` can change a test. Reading, testing, building and saving notes cannot.
pub fn may_change_tests(command: &Command, test_commands: &[String]) -> bool {
    let files = command.written_files();
    let may_be_source = |file: &String| {
        let file = Path::new(file);
        is_supported(file)
            || file.extension().is_none_or(|it| it.as_encoded_bytes().contains(&b'*'))
    };
    let only_runs = || {
        let purpose = command_purpose(command, test_commands);
        matches!(purpose, Purpose::Tests | Purpose::LintOrBuild)
    };
    let only_saves = !files.is_empty() && command.is_plain_utility();
    files.iter().any(may_be_source) || !(command.reads_only() || only_saves || only_runs())
}

/// A command with its heredoc, as lines.
pub fn words(command: &Command) -> String {
    match &command.input {
        Input::Text(input) => format!("{command}\n{input}\n"),
        _ => format!("{command}\n"),
    }
}

/// Whether `command` is a program on the command line that prints, and shows no sign of writing.
pub fn is_inline_search(command: &Command) -> bool {
    let code = words(command).to_ascii_lowercase();
    let is_in_place = |word: &str| word.starts_with('-') && word.contains('i');
    matches!(command.program(), "python" | "node" | "perl" | "ruby")
        && command.redirected.is_empty()
        && !command.args().texts().any(is_in_place)
        && ["print", "console.log", "puts"].iter().any(|word| code.contains(word))
        && !WRITING.iter().any(|word| code.contains(word))
}

/// The reach of a command that may change tests.
pub fn reach(command: &Command) -> Reach {
    let edits = match command.git_subcommand() {
        Some((subcommand, _)) => matches!(subcommand, "apply" | "am"),
        None => !command.is_plain_utility() || EDITORS.contains(&command.utility()),
    };
    let is_one_source =
        |file: &String| is_supported(Path::new(file)) && !file.contains(['*', '?', '[']);
    let is_known = command.words.iter().all(|word| word.known().is_some())
        && command.redirected.iter().all(Option::is_some);
    match &command.written_files()[..] {
        [] if edits => Reach::Open,
        [] => Reach::Wider,
        // A program's log is not all that it writes.
        files
            if edits
                && !command.is_plain_utility()
                && files.len() <= command.redirected.len()
                && !files.iter().any(is_one_source) =>
        {
            Reach::Open
        }
        files
            if is_known
                && command.is_plain_utility()
                && !command.is_git()
                && files.iter().all(is_one_source) =>
        {
            Reach::Exact
        }
        _ => Reach::Wider,
    }
}
