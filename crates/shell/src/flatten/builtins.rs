//! The builtins that change how later commands read: `cd`, assignments and `set`.

use std::rc::Rc;

use super::Walker;
use crate::{Args, Command, Dir, Word};

impl Walker {
    /// Applies the effect that `command` has on the shell itself.
    pub(super) fn apply_builtin(&mut self, command: &Command) {
        let args = command.args();
        match command.utility() {
            "" => self.assign_all(&command.prefix),
            "export" | "local" | "declare" | "readonly" | "typeset" => {
                self.assign_all(args.words());
            }
            "read" | "unset" | "mapfile" | "readarray" => {
                for name in args.texts() {
                    self.shell.variables.remove(name);
                }
            }
            "shift" => self.shell.arguments = None,
            "set" => self.set_options(args),
            "cd" => self.change_dir(args),
            "pushd" => {
                self.shell.pushed_dirs.push(Rc::new(self.shell.dir.clone()));
                self.change_dir(args);
            }
            "popd" => {
                let popped = self.shell.pushed_dirs.pop();
                self.shell.dir = popped.map_or(Dir::Unknown, Rc::unwrap_or_clone);
            }
            _ => {}
        }
    }

    pub(super) fn assign(&mut self, name: &str, value: Word) {
        self.shell.variables.insert(name.into(), Rc::new(value));
    }

    pub(super) fn assign_all(&mut self, words: &[Word]) {
        for word in words {
            let Some((name, value)) = word.assignment() else {
                continue;
            };
            match name.strip_suffix('+') {
                Some(name) => self.assign(name, Word::unknown(format!("${name}{value}"))),
                None => self.assign(name, word.part(value)),
            }
        }
    }

    /// Reads the options of `set`, or of a shell, that decide whose failure counts.
    pub(super) fn set_options(&mut self, args: Args<'_>) {
        let mut on = true;
        for text in args.texts() {
            match text.split_at_checked(1) {
                Some((sign @ ("-" | "+"), letters)) if !letters.starts_with('-') => {
                    on = sign == "-";
                    if letters.contains('e') {
                        self.shell.errexit = on;
                    }
                }
                _ if text == "errexit" => self.shell.errexit = on,
                _ if text == "pipefail" => self.shell.pipefail = on,
                _ => {}
            }
        }
    }

    fn change_dir(&mut self, args: Args<'_>) {
        let next = match args.operands(&[]).first() {
            Some(word) if word.text == "-" => self.shell.previous_dir.take(),
            Some(word) => Some(self.shell.dir.enter(word)),
            None => None,
        };
        let previous = std::mem::replace(&mut self.shell.dir, next.unwrap_or(Dir::Unknown));
        self.shell.previous_dir = Some(previous);
    }
}
