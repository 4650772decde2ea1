//! Expansion: variables assigned on the same command line, substitutions and simple braces.

use super::Walker;
use crate::dir::is_absolute;
use crate::syntax::{Heredoc, Part, Pipeline, RawWord, name_length};
use crate::{Command, Dir, Input, Output, Word};

/// Stands for the temporary directory. Which one it is matters less than that it is not the project.
const TEMPORARY: &str = "/tmp";

impl Walker {
    /// Expands the words of a command, of which each may become none or several.
    pub(super) fn words(&mut self, raw_words: &[RawWord], setting: &Command) -> Vec<Word> {
        let mut words = Vec::with_capacity(raw_words.len());
        for raw in raw_words {
            if let Some(arguments) = self.shell.arguments.clone().filter(|_| is_all_arguments(raw))
            {
                if self.spend(arguments.iter().map(|word| word.text.len() + 8).sum()) {
                    words.extend_from_slice(&arguments);
                }
                continue;
            }
            let word = self.word(raw, setting);
            match raw.as_slice() {
                [Part::Variable { quoted: false, .. }] => {
                    let fields = word.text.split_whitespace();
                    words.extend(fields.map(|field| Word {
                        text: field.to_owned(),
                        resolved: word.resolved || !field.contains(['$', '~']),
                    }));
                }
                [Part::Bare(_)] => self.braces(word, &mut words),
                _ => words.push(word),
            }
        }
        words
    }

    /// Expands one word without splitting it.
    pub(super) fn word(&mut self, raw: &[Part], setting: &Command) -> Word {
        let mut word = Word::literal("");
        for part in raw {
            let piece = match part {
                Part::Bare(text) if word.text.is_empty() && text.starts_with('~') => {
                    Word::unknown(text)
                }
                Part::Bare(text) | Part::Quoted(text) => Word::literal(text),
                Part::Variable { name, .. } => self.variable(name),
                Part::Substitution(list) => self.substitution(list, setting),
                Part::Opaque(text) => Word::unknown(text),
            };
            if !self.spend(piece.text.len() + 1) {
                return Word::unknown("");
            }
            word.resolved &= piece.resolved;
            word.text = if word.text.is_empty() { piece.text } else { word.text + &piece.text };
        }
        word
    }

    /// The body of a heredoc. Its substitutions stay text.
    pub(super) fn heredoc(&mut self, heredoc: &Heredoc) -> String {
        let mut rest = heredoc.body.get().map_or("", String::as_str);
        let mut text = String::new();
        if !self.spend(rest.len()) {
            return text;
        }
        while let Some((before, after)) = rest.split_once('$').filter(|_| heredoc.expands) {
            text.push_str(before);
            let braces = usize::from(after.starts_with('{'));
            let end = braces + name_length(&after[braces..]);
            let whole = braces == 0 || after[end..].starts_with('}');
            let value = self.variable(&after[braces..end]);
            if whole && value.resolved && !before.ends_with('\\') && self.spend(value.text.len()) {
                text.push_str(&value.text);
                rest = &after[end + braces..];
            } else {
                text.push('$');
                rest = after;
            }
        }
        text + rest
    }

    fn variable(&self, name: &str) -> Word {
        let known = match name.parse::<usize>() {
            Ok(position @ 1..) => (self.shell.arguments.as_ref())
                .map(|all| all.get(position - 1).cloned().unwrap_or(Word::literal(""))),
            _ if name == "PWD" => self.working_directory(),
            _ => self.shell.variables.get(name).map(|word| Word::clone(word)),
        };
        let known = known.or_else(|| (name == "TMPDIR").then(|| Word::literal(TEMPORARY)));
        known.unwrap_or_else(|| Word::unknown(format!("${name}")))
    }

    /// A relative directory will not do: it would name another place after the next `cd`.
    fn working_directory(&self) -> Option<Word> {
        match &self.shell.dir {
            Dir::At(path) if is_absolute(path) => Some(Word::literal(path)),
            _ => None,
        }
    }

    fn substitution(&mut self, list: &[Pipeline], outer: &Command) -> Word {
        let setting = Command {
            output: Output::Captured,
            background: outer.background,
            remote: outer.remote,
            optional: outer.optional,
            ..Command::default()
        };
        let first = self.commands.len();
        self.subshell(|walker| walker.list(list, &setting));
        let printed = match &self.commands[first..] {
            [only] if only.utility() == "mktemp" && only.args().operands(&["-t"]).is_empty() => {
                Some(Word::literal(format!("{TEMPORARY}/mktemp")))
            }
            [only] if only.output == Output::Captured => match only.utility() {
                "pwd" if only.dir == self.shell.dir => self.working_directory(),
                _ => printed_text(only),
            },
            _ => None,
        };
        printed.unwrap_or_else(|| Word::unknown("$(...)"))
    }

    /// Expands the first `{a,b}` in an unquoted word.
    fn braces(&mut self, word: Word, words: &mut Vec<Word>) {
        let split = word.text.split_once('{').and_then(|(before, rest)| {
            let (choices, after) = rest.split_once('}')?;
            choices.contains(',').then_some((before, choices, after))
        });
        let Some((before, choices, after)) = split else {
            return words.push(word);
        };
        for choice in choices.split(',') {
            if self.spend(before.len() + choice.len() + after.len()) {
                words.push(word.part(&format!("{before}{choice}{after}")));
            }
        }
    }
}

/// What `command` prints, where it only repeats text from the command line.
pub(super) fn printed_text(command: &Command) -> Option<Word> {
    match (command.utility(), command.args().words(), &command.input) {
        ("cat", [], Input::Text(text)) => Some(Word::literal(text.trim_end_matches('\n'))),
        ("echo", [only], _) => Some(only.clone()),
        _ => None,
    }
}

/// Whether `raw` is `$@` or `$*`, quoted or not.
fn is_all_arguments(raw: &[Part]) -> bool {
    let mut parts =
        raw.iter().filter(|part| !matches!(part, Part::Quoted(text) if text.is_empty()));
    matches!(parts.next(), Some(Part::Variable { name, .. }) if name == "@" || name == "*")
        && parts.next().is_none()
}
