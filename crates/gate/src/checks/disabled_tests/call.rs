//! One of an agent's calls that may have put text into files.

use std::cell::OnceCell;
use std::collections::HashSet;
use std::path::{Path, PathBuf};

use gate_activity::{Input, WritingCall};
use gate_base::files::slashed;
use gate_base::{FileKind, globs};
use gate_scanner::change::Content;
use gate_shell::Command;

/// A writing call, with its text taken apart.
pub(super) struct Call<'a> {
    pub call: &'a WritingCall,
    /// The hook after an edit saw it, so the ledger says what it did.
    pub is_recorded: bool,
    /// A new marker ended up in a file that it names, which explains any marker in its text.
    pub is_accounted_for: bool,
    /// The globs among the files that it names.
    globs: Vec<String>,
    /// All of its words.
    pub words: String,
    /// Those that it may have put into files.
    pub text: String,
    /// The calls up to this one whose files it mentions, as it would a script or a patch.
    pub drafts: OnceCell<Vec<usize>>,
}

impl<'a> Call<'a> {
    /// `marked` holds the files that have a new finding.
    pub fn new(call: &'a WritingCall, is_recorded: bool, marked: &HashSet<&PathBuf>) -> Self {
        // A report may well quote a marker, and is never where one comes from.
        let is_a_report = |it: &WritingCall| {
            !it.is_open && it.files.iter().all(|file| FileKind::of(file) == FileKind::Document)
        };
        let all_words = || match &call.input {
            Input::Command(line) => {
                line.script().commands().iter().filter(|it| !it.reads_only()).map(words).collect()
            }
            Input::Strings(text) => text.clone(),
            Input::Replacements(_) | Input::Content { .. } => String::new(),
        };
        let (words, text) = if is_a_report(call) {
            Default::default()
        } else {
            (all_words(), call.input.authored_text())
        };
        let named = call.files.iter().map(|it| slashed(it));
        Call {
            call,
            is_recorded,
            is_accounted_for: call.files.iter().any(|it| marked.contains(it)),
            globs: named.filter(|it| it.contains(['*', '?'])).collect(),
            words,
            text,
            drafts: OnceCell::new(),
        }
    }

    /// Whether it names `file` as one that it changes: itself, by a glob, or by its directory.
    pub fn names(&self, file: &Path) -> bool {
        self.call.files.iter().any(|named| file.starts_with(named)) || self.has_glob_for(file)
    }

    pub fn has_glob_for(&self, file: &Path) -> bool {
        !self.globs.is_empty() && globs::cover(&self.globs, &slashed(file))
    }

    /// Whether it writes out the whole of `file`, as a heredoc does.
    pub fn rewrites(&self, file: &Path) -> bool {
        let content = Content::read(file);
        let first_line =
            content.text().and_then(|text| text.lines().find(|it| it.trim().len() > 3));
        first_line.is_some_and(|line| self.text.contains(line.trim()))
    }

    /// Whether it is a program on the command line that prints, and shows no sign of writing.
    pub fn only_prints(&self) -> bool {
        const WRITING: [&str; 11] = [
            "write", "append", "inplace", "file=", ">", "replace", "sub(", "system", "process",
            "exec", "spawn",
        ];
        let Input::Command(line) = &self.call.input else { return false };
        let prints = |command: &Command| {
            let code = words(command).to_ascii_lowercase();
            matches!(command.program(), "python" | "node" | "perl" | "ruby")
                && !command.is_inline_editor()
                && ["print", "console.log", "puts"].iter().any(|word| code.contains(word))
                && !WRITING.iter().any(|word| code.contains(word))
        };
        line.script().commands().iter().all(|command| command.reads_only() || prints(command))
    }
}

/// A command with its heredoc, as lines. Commit messages and test filters aim at no file.
fn words(command: &Command) -> String {
    let is_aimed =
        command.git_subcommand().is_none_or(|(subcommand, _)| matches!(subcommand, "apply" | "mv"));
    let words = command.words.iter().filter(|_| is_aimed).map(|word| word.text.as_str());
    let input = match &command.input {
        gate_shell::Input::Text(text) | gate_shell::Input::File(Some(text)) if is_aimed => text,
        _ => "",
    };
    format!("{}\n{input}\n", words.collect::<Vec<_>>().join(" "))
}
