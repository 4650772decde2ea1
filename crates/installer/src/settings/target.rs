//! Which file of the config directory's `hooks/` a registered command runs.

/// How a command may spell the config directory, once its quotes are gone.
const SPELLINGS: [&str; 6] = [
    "${CLAUDE_CONFIG_DIR:-$HOME/.claude}",
    "${CLAUDE_CONFIG_DIR}",
    "$CLAUDE_CONFIG_DIR",
    "${HOME}/.claude",
    "$HOME/.claude",
    "~/.claude",
];

/// Its further spellings in PowerShell, cmd and Git Bash.
const WINDOWS_SPELLINGS: [&str; 8] = [
    "$env:CLAUDE_CONFIG_DIR",
    "${env:CLAUDE_CONFIG_DIR}",
    "%CLAUDE_CONFIG_DIR%",
    "$env:USERPROFILE/.claude",
    "${env:USERPROFILE}/.claude",
    "%USERPROFILE%/.claude",
    "$USERPROFILE/.claude",
    "${USERPROFILE}/.claude",
];

/// The file in the config directory's `hooks/` that a command runs.
#[derive(Debug, PartialEq)]
pub struct Target {
    pub name: String,
    /// Whether the command has more to it, such as an interpreter, a variable or a redirection.
    pub wrapped: bool,
}

impl Target {
    /// What `command` runs from `hooks/` in `config_dir`.
    ///
    /// A file of the same name anywhere else is another tool's. So is a chain of several commands,
    /// since removing it would take the others along.
    pub fn of(command: &str, config_dir: &str) -> Option<Self> {
        let is_windows = config_dir.starts_with(r"\\") || config_dir.get(1..2) == Some(":");
        let normalize = if is_windows { normalize_windows } else { normalize_posix };
        let literal = normalize(config_dir).trim_end_matches('/').to_owned();
        let mut spellings = Vec::from(SPELLINGS.map(normalize));
        if is_windows {
            spellings.extend(WINDOWS_SPELLINGS.map(normalize));
            spellings.push(format!("/{}", literal.replacen(':', "", 1)));
        }
        spellings.push(literal);

        let command = normalize(command.trim());
        let (before, after) = spellings.iter().find_map(|directory| {
            let halves = command.split_once(&format!("{directory}/hooks/"));
            halves.filter(|(before, _)| before.is_empty() || before.ends_with(' '))
        })?;
        let (name, rest) = after.split_once(char::is_whitespace).unwrap_or((after, ""));
        let chains = |text: &str| text.replace(">&", "").contains([';', '&', '|', '\n']);
        (!chains(before) && !chains(after)).then(|| Self {
            name: name.strip_suffix(".exe").unwrap_or(name).to_owned(),
            wrapped: !before.is_empty() || !rest.is_empty(),
        })
    }
}

fn normalize_posix(text: &str) -> String {
    text.replace(['"', '\'', '\\'], "")
}

/// Letter case and the kind of slash make no difference, and nor does PowerShell's call operator.
fn normalize_windows(text: &str) -> String {
    let text = text.strip_prefix("& ").unwrap_or(text).replace(['"', '\''], "");
    text.replace(r"\ ", " ").replace(r"\\", "/").replace('\\', "/").to_lowercase()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn plain(name: &str) -> Option<Target> {
        Some(Target { name: name.into(), wrapped: false })
    }

    fn wrapped(name: &str) -> Option<Target> {
        Some(Target { name: name.into(), wrapped: true })
    }

    #[test]
    fn a_command_targets_only_our_own_hooks_directory() {
        for (command, expected) in [
            (r#""${CLAUDE_CONFIG_DIR:-$HOME/.claude}/hooks/review-gate""#, plain("review-gate")),
            (r#""$HOME"/.claude/hooks/review-gate"#, plain("review-gate")),
            ("~/.claude/hooks/review-gate.exe", plain("review-gate")),
            (r#""/home/o'neil & co/.claude/hooks/review-gate""#, plain("review-gate")),
            ("nice ~/.claude/hooks/review-gate >>log 2>&1", wrapped("review-gate")),
            ("python3 $HOME/.claude/hooks/a.py", wrapped("a.py")),
            ("~/.claude/hooks/review-gate.sh", plain("review-gate.sh")),
            ("~/.claude/hooks/review-gate && notify", None),
            ("tee log | ~/.claude/hooks/review-gate", None),
            ("$CLAUDE_PROJECT_DIR/.claude/hooks/review-gate", None),
            ("/mnt/home/o'neil & co/.claude/hooks/review-gate", None),
            ("/opt/other/hooks/review-gate", None),
            ("review-gate", None),
        ] {
            assert_eq!(Target::of(command, "/home/o'neil & co/.claude/"), expected, "{command}");
        }
    }

    #[test]
    fn a_windows_path_is_recognised_however_it_is_written() {
        for (command, expected) in [
            (r"C:\Users\A B\.claude\hooks\review-gate.exe", plain("review-gate")),
            (r#""c:/users/a b/.claude/hooks/Review-Gate.EXE""#, plain("review-gate")),
            (r#""C:\\Users\\A B\\.claude\\hooks\\review-gate""#, plain("review-gate")),
            (r"/c/Users/A\ B/.claude/hooks/review-gate", plain("review-gate")),
            (r#"& "$env:USERPROFILE\.claude\hooks\review-gate.exe""#, plain("review-gate")),
            (r#""${CLAUDE_CONFIG_DIR:-$HOME/.claude}/hooks/review-gate""#, plain("review-gate")),
            (r#"python "C:\Users\A B\.claude\hooks\a.py""#, wrapped("a.py")),
            (r#"& "C:\Python\python.exe" %USERPROFILE%\.claude\hooks\a.py"#, wrapped("a.py")),
            (r"D:\Users\A B\.claude\hooks\review-gate.exe", None),
            (r"~\.claude\hooks\review-gate.exe; notify", None),
        ] {
            assert_eq!(Target::of(command, r"C:\Users\A B\.claude"), expected, "{command}");
        }
    }
}
