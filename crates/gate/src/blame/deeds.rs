//! Collects from a transcript the calls by which an agent may have changed a file.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use gate_base::files::slashed;
use gate_host::transcript::{Call, PromptKind, Reply, Status, Step, Tool};
use gate_scanner::change::is_supported;

use crate::blame::command::{Reach, is_inline_search, may_change_tests, reach, words};
use crate::blame::project::Project;
use crate::blame::records::Edited;

/// Words in the names of MCP tools that change files, and need not be given one.
const MCP_WRITERS: [&str; 13] = [
    "write", "edit", "replace", "insert", "append", "patch", "apply", "exec", "run", "shell",
    "terminal", "command", "process",
];
/// In the names of those that only look, unless one of the above is there too.
const MCP_READERS: [&str; 10] =
    ["read", "get", "find", "search", "list", "grep", "view", "query", "open", "diagnos"];
/// In the names of those that keep text somewhere other than the project.
const MCP_ELSEWHERE: [&str; 6] = ["memor", "issue", "comment", "message", "page", "pull"];

/// One call that ran.
pub struct Deed {
    pub call: String,
    /// How often the agent had been resumed.
    pub run: usize,
    pub act: Act,
}

pub enum Act {
    /// Edit or MultiEdit, with each old and new text.
    Edit {
        file: PathBuf,
        replacements: Vec<(String, String)>,
    },
    Write {
        file: PathBuf,
        content: String,
        created: bool,
    },
    /// A shell command, an MCP call, or an edit of what is no source, such as a patch.
    Other(Indirect),
}

/// A call of which only the words are known, not the effect.
#[derive(Default)]
pub struct Indirect {
    /// All of its words.
    pub whole: String,
    /// Those of its commands that may have changed a test.
    pub aim: String,
    /// Those that it may have put into files.
    pub text: String,
    /// The files and globs that it names and changes.
    pub files: Vec<PathBuf>,
    /// The directories from which it may have changed a test. There are none if it cannot have.
    pub dirs: Vec<PathBuf>,
    pub reach: Reach,
    pub commits: bool,
}

/// A fold over an agent's steps.
pub struct Deeds<'a> {
    project: &'a Project,
    test_commands: &'a [String],
    run: usize,
    pub all: Vec<Deed>,
}

impl<'a> Deeds<'a> {
    pub fn new(project: &'a Project, test_commands: &'a [String]) -> Self {
        Self { project, test_commands, run: 0, all: Vec::new() }
    }

    pub fn observe(&mut self, step: &Step<'_>) {
        match step {
            Step::Prompt(prompt) if prompt.kind == PromptKind::Resume => self.run += 1,
            Step::Result(call, reply) => {
                let deed = |act| Deed { call: call.id.to_owned(), run: self.run, act };
                self.all.extend(self.act(call, reply).map(deed));
            }
            _ => {}
        }
    }

    fn act(&self, call: &Call<'_>, reply: &Reply<'_>) -> Option<Act> {
        match (call.tool(), reply.status()) {
            // `sed -i ... && pytest` fails, and has changed the file all the same.
            (Tool::Shell, status) if status != Status::Denied => self.shell(&call.command()?),
            (Tool::Mcp, Status::Ok) => self.mcp(call),
            (tool @ (Tool::Edit | Tool::Write), Status::Ok) => {
                // A report may well quote a marker, and is never where one comes from.
                let path = call.path().filter(|path| !path.ends_with(".md"))?;
                let file = self.project.locate(&*path);
                let texts = call.replacements().into_iter();
                let mut replacements: Vec<(String, String)> =
                    texts.map(|it| (it.old.into(), it.new.into())).collect();
                if !is_supported(Path::new(&*path)) {
                    let (text, files) = (replacements.pop()?.1, vec![file]);
                    Some(Act::Other(Indirect { text, files, ..Indirect::default() }))
                } else if tool == Tool::Edit {
                    Some(Act::Edit { file, replacements })
                } else {
                    let created = reply.text().starts_with("File created");
                    Some(Act::Write { file, content: replacements.pop()?.1, created })
                }
            }
            _ => None,
        }
    }

    fn shell(&self, line: &str) -> Option<Act> {
        let script = gate_shell::parse(line);
        let cwd = &self.project.cwd;
        let changers: Vec<_> = script
            .commands()
            .iter()
            .filter(|command| may_change_tests(command, self.test_commands))
            .collect();
        let mut dirs: Vec<_> =
            changers.iter().map(|it| it.dir.resolve(cwd).unwrap_or_else(|| cwd.clone())).collect();
        dirs.extend((!script.is_complete()).then(|| cwd.clone()));
        dirs.dedup();
        let files = script.written_files();
        let only_looks = script.is_complete()
            && files.is_empty()
            && changers.iter().all(|it| is_inline_search(it));
        let unread = (!script.is_complete()).then_some(Reach::Open);
        let aimed =
            changers.iter().filter(|it| it.git_subcommand().is_none_or(|it| it.0 == "apply"));
        (!dirs.is_empty() || !files.is_empty()).then(|| {
            Act::Other(Indirect {
                whole: line.to_owned(),
                aim: aimed.map(|it| words(it)).collect(),
                text: if only_looks { String::new() } else { script.authored_text() },
                files: files.iter().map(|file| self.project.locate(file)).collect(),
                dirs: dirs.iter().map(|dir| self.project.locate(dir)).collect(),
                commits: script.commits(),
                reach: changers.iter().map(|it| reach(it)).chain(unread).max().unwrap_or_default(),
            })
        })
    }

    fn mcp(&self, call: &Call<'_>) -> Option<Act> {
        let tool = call.name.rsplit("__").next()?.to_ascii_lowercase();
        let is_named = |words: &[&str]| words.iter().any(|word| tool.contains(word));
        // A tool that is given a repository by name acts on a server.
        let is_local = call.field("repo").is_none();
        let writes = is_named(&MCP_WRITERS);
        if !is_local || is_named(&MCP_ELSEWHERE) || (is_named(&MCP_READERS) && !writes) {
            return None;
        }
        // An editing tool may use this field for its verb, which is one word.
        if let Some(line) = call.field("command").filter(|it| it.contains(' ')) {
            return self.shell(&line);
        }
        let strings: Vec<_> = call.strings().collect();
        let is_path = |it: &&Cow<'_, str>| {
            !it.contains(char::is_whitespace) && is_supported(Path::new(&***it))
        };
        let named = call.path().into_iter().chain(strings.iter().filter(is_path).cloned());
        let files: Vec<_> =
            named.map(|path| self.project.locate(path.trim_start_matches("file://"))).collect();
        let (text, dirs) = (strings.join("\n"), vec![self.project.cwd.clone()]);
        (!files.is_empty() || writes).then(|| {
            let reach = if files.is_empty() { Reach::Open } else { Reach::Wider };
            let (whole, aim) = (text.clone(), text.clone());
            Act::Other(Indirect { whole, aim, text, files, dirs, reach, commits: false })
        })
    }
}

impl Deed {
    pub fn indirect(&self) -> Option<&Indirect> {
        match &self.act {
            Act::Other(indirect) => Some(indirect),
            _ => None,
        }
    }

    /// Whether `edit` is the hook's record of this call.
    pub fn is_recorded_as(&self, edit: &Edited) -> bool {
        match &edit.call {
            Some(call) => *call == self.call,
            None => self.indirect().is_none() && self.names(&edit.file),
        }
    }

    /// The files and globs that it names and changes.
    pub fn files(&self) -> &[PathBuf] {
        match &self.act {
            Act::Edit { file, .. } | Act::Write { file, .. } => std::slice::from_ref(file),
            Act::Other(indirect) => &indirect.files,
        }
    }

    /// Whether it names `file` as one that it changes: itself, by a glob, or by its directory.
    pub fn names(&self, file: &Path) -> bool {
        self.files().iter().any(|named| file.starts_with(named) || glob_matches(named, file))
    }

    /// Whether a test can be any different for it.
    pub fn may_change_tests(&self) -> bool {
        self.indirect().is_none_or(|indirect| !indirect.dirs.is_empty())
    }
}

/// Whether `pattern` is a glob, and one that matches `file`.
pub fn glob_matches(pattern: &Path, file: &Path) -> bool {
    let patterns = [slashed(pattern)];
    patterns[0].contains(['*', '?']) && gate_base::globs::cover(&patterns, &slashed(file))
}
