//! Simple commands, and the commands that they start: `bash -c`, `pwsh -c`, `eval`, `ssh`, `xargs`,
//! `find -exec` and functions.

use super::expand::printed_text;
use super::{Walker, weight};
use crate::effects::git::RELOCATING;
use crate::{Args, Command, Dir, Input, Output, Word, syntax, wrappers};

const SSH_VALUED: &[&str] = &["-i", "-p", "-l", "-o", "-F", "-J", "-L", "-R", "-D", "-S"];
const XARGS_VALUED: &[&str] = &["-I", "-J", "-n", "-P", "-L", "-d", "-s", "-a", "-E"];
const SHELL_VALUED: &[&str] = &["-o", "-O", "-eo", "-euo", "-euxo", "-uo", "--rcfile"];

impl Walker {
    pub(super) fn simple(&mut self, words: Vec<Word>, setting: Command) {
        let mut command = Command { words, dir: self.shell.dir.clone(), ..setting };
        wrappers::move_to_prefix(&mut command);
        if !self.descend(&command) {
            return;
        }
        if !self.launch(&command) {
            self.record(command);
        }
        self.depth -= 1;
    }

    fn record(&mut self, mut command: Command) {
        self.apply_builtin(&command);
        let variables = &self.shell.variables;
        if command.is_git() && RELOCATING.iter().any(|name| variables.contains_key(*name)) {
            command.dir = Dir::Unknown;
        }
        let actions = find_actions(&command);
        let setting = (!actions.is_empty()).then(|| repeated(&command));
        if !command.words.is_empty() || !command.redirected.is_empty() {
            self.commands.push(command);
        }
        if let Some(setting) = setting {
            for action in actions {
                if self.spend(weight(&setting)) {
                    self.child(&setting, |walker, inner| walker.simple(action, inner));
                }
            }
        }
    }

    /// Walks what `command` starts, in its place. False if it starts nothing that can be read.
    fn launch(&mut self, command: &Command) -> bool {
        let args = command.args();
        if let Some(body) = self.functions.get(command.utility()).cloned() {
            let outer = self.shell.arguments.replace(args.words().into());
            self.stage(&body, setting_of(command));
            self.shell.arguments = outer;
            return true;
        }
        match command.utility() {
            "bash" | "sh" | "zsh" | "dash" | "ksh" | "ash" => self.shell_command(command),
            "eval" => {
                self.source(&joined(args), &setting_of(command));
                true
            }
            "pwsh" | "powershell" | "cmd" => self.windows_shell(command),
            "ssh" => self.ssh(command),
            "xargs" => self.xargs(command),
            _ => false,
        }
    }

    fn shell_command(&mut self, command: &Command) -> bool {
        let (options, operands) = command.args().split_options(SHELL_VALUED);
        let source = match (operands.words(), &command.input) {
            _ if options.has_short("n") => None,
            ([source, ..], _) if options.has_short("c") => Some(source.text.clone()),
            ([], Input::Text(text)) => Some(text.clone()),
            ([], Input::Pipe(pipe)) => (self.commands.last())
                .filter(|writer| writer.output == Output::Pipe(*pipe))
                .and_then(printed_text)
                .map(|word| word.text),
            _ => None,
        };
        let Some(source) = source else {
            return false;
        };
        self.child(command, |walker, mut setting| {
            if operands.words().is_empty() {
                setting.input = Input::Caller;
            }
            walker.shell.arguments = operands.words().get(2..).map(Into::into);
            (walker.shell.errexit, walker.shell.pipefail) = (false, false);
            walker.set_options(options);
            walker.source(&source, &setting);
        });
        true
    }

    /// `pwsh -Command` and `cmd /c`. Without switches and variables of its own, a line of cmd's
    /// reads as PowerShell does.
    fn windows_shell(&mut self, command: &Command) -> bool {
        let is_option = |word: &Word| {
            ["-c", "-command", "/c", "//c"].iter().any(|it| word.text.eq_ignore_ascii_case(it))
        };
        let words = command.args().words();
        let Some(at) = words.iter().position(is_option) else { return false };
        let source = joined(Args::new(&words[at + 1..]));
        if command.utility() == "cmd" && (source.contains(" /") || source.contains(['%', '^'])) {
            return false;
        }
        self.child(command, |walker, setting| {
            if walker.spend(source.len()) {
                walker.tree(&syntax::powershell::parse(&source), &setting);
            }
        });
        true
    }

    fn ssh(&mut self, command: &Command) -> bool {
        let remote_words = command.args().subcommand(SSH_VALUED).map(|(_, rest)| rest);
        let Some(source) = remote_words.map(joined).filter(|text| !text.is_empty()) else {
            return false;
        };
        self.child(command, |walker, mut setting| {
            (setting.remote, walker.shell.dir) = (true, Dir::Unknown);
            walker.source(&source, &setting);
        });
        true
    }

    fn xargs(&mut self, command: &Command) -> bool {
        let (options, words) = command.args().split_options(XARGS_VALUED);
        if words.words().is_empty() {
            return false;
        }
        let attached = options.texts().find_map(|text| text.strip_prefix("-I"));
        let placeholder = (options.values(&["-I", "-J"]).next().map(|word| word.text))
            .or(attached.map(str::to_owned));
        let mut words = with_placeholder(words.words(), placeholder.as_deref().unwrap_or("{}"));
        if placeholder.is_none() {
            words.push(Word::unknown("$ITEM"));
        }
        self.child(&repeated(command), |walker, inner| walker.simple(words, inner));
        true
    }

    /// Walks a child process of `parent`, which starts with its directory and assignments.
    fn child(&mut self, parent: &Command, walk: impl FnOnce(&mut Self, Command)) {
        self.subshell(|walker| {
            walker.shell.dir = parent.dir.clone();
            walker.assign_all(&parent.prefix);
            walk(walker, setting_of(parent));
        });
    }
}

fn setting_of(command: &Command) -> Command {
    Command { prefix: Vec::new(), words: Vec::new(), ..command.clone() }
}

/// The setting of a command that runs once for each item, so perhaps never.
fn repeated(command: &Command) -> Command {
    Command { optional: true, decides_status: false, ..setting_of(command) }
}

fn joined(args: Args<'_>) -> String {
    args.texts().collect::<Vec<_>>().join(" ")
}

/// The commands in the `-exec` actions of a `find`.
fn find_actions(command: &Command) -> Vec<Vec<Word>> {
    if command.utility() != "find" {
        return Vec::new();
    }
    let starts_action = |word: &Word| matches!(&*word.text, "-exec" | "-execdir" | "-ok");
    (command.words.split(|word| word.text == ";" || word.text == "+"))
        .filter_map(|words| Some(&words[words.iter().position(starts_action)? + 1..]))
        .map(|action| with_placeholder(action, "{}"))
        .collect()
}

/// Turns `placeholder` into an unknown variable, which stays unknown inside a `sh -c` string.
fn with_placeholder(words: &[Word], placeholder: &str) -> Vec<Word> {
    let replace = |word: &Word| {
        if !placeholder.is_empty() && word.text.contains(placeholder) {
            Word::unknown(word.text.replace(placeholder, "${ITEM}"))
        } else {
            word.clone()
        }
    };
    words.iter().map(replace).collect()
}
