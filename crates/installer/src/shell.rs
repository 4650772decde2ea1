//! The commands that the installer and `doctor` suggest, in the language of the user's shell.

use std::env;
use std::path::Path;

/// The shell that the user will paste a command into.
#[derive(Clone, Copy, Debug, PartialEq)]
#[expect(clippy::enum_variant_names, reason = "PowerShell is a name")]
pub enum Shell {
    Posix,
    GitBash,
    PowerShell,
}

impl Shell {
    pub fn of_user() -> Self {
        match env::var_os("MSYSTEM") {
            _ if !cfg!(windows) => Self::Posix,
            Some(_) => Self::GitBash,
            None => Self::PowerShell,
        }
    }

    /// `path` as one word.
    pub fn word(self, path: &Path) -> String {
        let path = path.to_string_lossy();
        match self {
            Self::PowerShell => format!("'{}'", path.replace('\'', "''")),
            _ => shlex::try_quote(&path).unwrap_or_default().into_owned(),
        }
    }

    /// Runs `program`. In PowerShell a quoted path alone is a string.
    pub fn run(self, program: &Path) -> String {
        let operator = if self == Self::PowerShell { "& " } else { "" };
        format!("{operator}{}", self.word(program))
    }

    pub fn edit(self, file: &Path) -> String {
        let editor = if self == Self::PowerShell { "notepad" } else { "${EDITOR:-vi}" };
        format!("{editor} {}", self.word(file))
    }

    pub fn remove(self, files: &[impl AsRef<Path>]) -> String {
        let words: Vec<_> = files.iter().map(|file| self.word(file.as_ref())).collect();
        format!("rm {}", words.join(if self == Self::PowerShell { ", " } else { " " }))
    }

    /// Gives the user full access to `directory` and all that is in it.
    pub fn grant_access(self, directory: &Path) -> String {
        let directory = self.word(directory);
        match self {
            Self::PowerShell => format!("icacls {directory} /t /grant \"${{env:USERNAME}}:F\""),
            _ => format!("chmod -R u+rwX {directory}"),
        }
    }

    pub fn show_free_space(self, directory: &Path) -> String {
        let directory = self.word(directory);
        match self {
            Self::PowerShell => format!("(Get-Item {directory}).PSDrive"),
            _ => format!("df -h {directory}"),
        }
    }

    /// Sets an environment variable to a value that is already one word.
    pub fn set(self, name: &str, word: &str) -> String {
        match self {
            Self::PowerShell => format!("$env:{name} = {word}"),
            _ => format!("export {name}={word}"),
        }
    }

    pub fn unset(self, name: &str) -> String {
        match self {
            Self::PowerShell => format!("Remove-Item Env:{name}"),
            _ => format!("unset {name}"),
        }
    }

    /// Puts `directory` last on PATH, since it may hold other scripts that should shadow nothing.
    pub fn append_to_path(self, directory: &Path) -> String {
        let directory = self.word(directory);
        match self {
            Self::Posix => format!("export PATH=\"$PATH\":{directory}"),
            // A drive letter's colon would split the entry.
            Self::GitBash => format!("export PATH=\"$PATH:$(cygpath {directory})\""),
            Self::PowerShell => format!("$env:Path += ';' + {directory}"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn powershell_gets_its_own_quotes_and_call_operator() {
        let path = Path::new(r"C:\Users\O'Neil $x\gate.exe");
        assert_eq!(Shell::PowerShell.run(path), r"& 'C:\Users\O''Neil $x\gate.exe'");
        assert_eq!(Shell::PowerShell.remove(&["a b", "c"]), "rm 'a b', 'c'");
    }
}
