//! What linters, type checkers and compilers have found, so that a suppression comment can be tied
//! to the finding that it answers.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use gate_base::VerificationKind::{Build, Test};
use gate_base::file_kind::is_code;
use gate_shell::{Verdict, Verification};

const MOST_KEPT: usize = 50;
/// What stands around a file's name in a tool's output.
const SEPARATORS: [char; 5] = [' ', '\n', '\r', ':', '('];

/// The latest runs that failed or warned and have not passed since, oldest first.
#[derive(Clone, Debug, Default)]
pub(crate) struct Complaints {
    all: Vec<Complaint>,
    /// For each file, how many rules the agent has silenced in answer to them, and not taken back.
    silenced: HashMap<PathBuf, isize>,
}

#[derive(Clone, Debug)]
struct Complaint {
    command: String,
    /// As the tool names them. A failure that names none may be about any file.
    files: Vec<String>,
    /// Its command has not run again.
    is_latest: bool,
}

impl Complaints {
    pub fn is_empty(&self) -> bool {
        self.all.is_empty()
    }

    /// Takes in a `run` and the `output` of its call.
    pub fn observe(&mut self, run: &Verification, output: &str) {
        self.all.iter_mut().for_each(|it| it.is_latest &= it.command != run.command);
        // No directive silences a formatter, or a test that ran and failed.
        let has_failed = run.verdict == Verdict::Failed
            && !run.checks_layout()
            && (run.kind != Test || run.counts.failed.is_none());
        // What a pass still warns of is kept anew below.
        if run.verdict == Verdict::Passed {
            self.all.retain(|it| it.command != run.command);
        }
        // Among what tests print, only a compiler's warnings count.
        let warning = if run.kind == Test { "warning: " } else { "arning" };
        let mut files: Vec<_> = match has_failed {
            true => run.failures.iter().filter_map(|it| it.file.clone()).collect(),
            false if output.contains(warning) => code_files(output.split(SEPARATORS)),
            // A checker that passes names a place only to warn of it.
            false if run.kind != Test && run.verdict == Verdict::Passed => located_files(output),
            false => return,
        };
        files.dedup();
        // `tail` may have left a count of warnings, and none of their files.
        // Unless a compiler says so, a build or a test that fails and names none has nothing that a
        // comment could silence.
        let is_checker = !matches!(run.kind, Build | Test) || output.contains("could not compile");
        if (has_failed && is_checker) || !files.is_empty() || counts_warnings(output) {
            self.keep(Complaint { command: run.command.clone(), files, is_latest: true });
        }
    }

    /// Takes in the findings of no known tool, each with its file and line: those in a prompt, or in
    /// the output of a script, a git hook or a CI log.
    pub fn observe_text(&mut self, text: &str) {
        let files = located_files(text);
        if !files.is_empty() {
            self.keep(Complaint { command: String::new(), files, is_latest: false });
        }
    }

    fn keep(&mut self, complaint: Complaint) {
        self.all.drain(..self.all.len().saturating_sub(MOST_KEPT));
        self.all.push(complaint);
    }

    /// Takes in that `file` silences `more` rules than it did. Says whether any are left.
    pub fn count_silenced(&mut self, file: &Path, more: isize) -> bool {
        let count = self.silenced.entry(file.to_owned()).or_default();
        *count = (*count + more).max(0);
        *count > 0
    }

    /// The command that last found something in the project's `file`; empty if that is not known.
    pub fn about(&self, file: &str) -> Option<&str> {
        // Tools name a file from their own directory, or in full.
        let is_same = |named: &String| {
            let named = named.replace('\\', "/");
            let (file, named) = (Path::new(file), Path::new(named.trim_start_matches("./")));
            file.ends_with(named) || named.ends_with(file)
        };
        let is_about = |it: &&Complaint| it.files.is_empty() || it.files.iter().any(is_same);
        // A directive may stand in another file than the finding, as one on a whole module does.
        let command = self.all.iter().rfind(is_about).map(|it| it.command.as_str());
        command.or(self.all.iter().any(|it| it.is_latest).then_some(""))
    }
}

/// The files of code that `text` names together with a line.
fn located_files(text: &str) -> Vec<String> {
    // The frames of a stack trace have the same shape.
    let lines = text.lines().filter(|line| !line.trim_start().starts_with("at "));
    let places = lines.flat_map(|line| line.match_indices(':').map(|(at, _)| line.split_at(at)));
    let places = places.filter(|(_, rest)| rest[1..].starts_with(|c: char| c.is_ascii_digit()));
    code_files(places.filter_map(|(lead, _)| lead.rsplit(SEPARATORS).next()))
}

fn counts_warnings(output: &str) -> bool {
    let is_count = |word: &str| word.parse::<u32>().is_ok_and(|count| count > 0);
    output
        .match_indices(" warning")
        .any(|(at, _)| output[..at].rsplit(' ').next().is_some_and(is_count))
}

fn code_files<'a>(words: impl Iterator<Item = &'a str>) -> Vec<String> {
    words.filter(|it| it.contains('.') && is_code(it)).take(MOST_KEPT).map(str::to_owned).collect()
}
