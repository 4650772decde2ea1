//! The shells in which agents run commands.

/// The language of a command line.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Dialect {
    /// Bash, Git Bash, zsh and the like.
    Posix,
    PowerShell,
}

impl Dialect {
    /// The dialect of a command that someone wrote down. It is PowerShell only if it makes no sense
    /// otherwise: it starts with the call operator, or has a backslash in an unquoted path.
    pub fn of_text(command: &str) -> Self {
        let unquoted = command.split(['\'', '"', '\n']).next().unwrap_or_default();
        let mut after_backslashes = unquoted.split('\\').skip(1);
        let has_windows_path = after_backslashes.any(|it| it.starts_with(char::is_alphanumeric));
        if has_windows_path || command.starts_with("& ") { Self::PowerShell } else { Self::Posix }
    }
}

#[cfg(test)]
mod tests {
    use super::Dialect;

    #[test]
    fn a_written_command_is_posix_unless_it_cannot_be() {
        for command in [r".\check.ps1", r"pytest tests\test_a.py", r#"& "C:\A B\py.exe" -m pytest"#]
        {
            assert_eq!(Dialect::of_text(command), Dialect::PowerShell, "{command}");
        }
        for command in ["npm test", r"pytest my\ tests", r"jest -t '\d+'", r"find . -exec x {} \;"]
        {
            assert_eq!(Dialect::of_text(command), Dialect::Posix, "{command}");
        }
    }
}
