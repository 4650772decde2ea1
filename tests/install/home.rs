//! A throw-away home, and a directory of binaries to install from.

use std::collections::BTreeMap;
use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::{self, Stdio};

use assert_cmd::Command;
use assert_cmd::assert::Assert;
use serde_json::Value;
use tempfile::TempDir;

use crate::support;

pub const FRAGMENT: &str = include_str!("../../settings.partial.json");

/// The names of all that is installed in `hooks/`.
pub fn binaries() -> impl Iterator<Item = &'static str> {
    ["subagent-gate"].into_iter().chain(support::HOOKS)
}

/// Settings with the Python hooks, another tool's hook, and values that a rewrite would change.
pub const LIVED_IN: &str = r#"{
    "theme": "dark",
    "cleanupPeriodDays": 30.0,
    "env": {"ZED": "caf\u00e9", "ABE": "1"},
    "hooks": {
        "SubagentStop": [
            {
                "hooks": [
                    {"type": "command", "command": "/opt/other/hooks/status-validator"},
                    {"timeout": 2000, "command": "python3 $HOME/.claude/hooks/subagent-stop-check.py", "type": "command"}
                ]
            }
        ],
        "TaskCompleted": [
            {"hooks": [{"timeout": 2000, "command": "python3 $HOME/.claude/hooks/task-completed-check.py", "type": "command"}]}
        ]
    }
}
"#;

/// The home's name is one that needs quoting.
pub struct Home {
    root: TempDir,
    pub dir: PathBuf,
    pub config: PathBuf,
    pub project: PathBuf,
    /// Where the binaries are installed from.
    pub kit: PathBuf,
    /// The built `subagent-gate`, as a hard link in the kit.
    pub program: PathBuf,
}

impl Home {
    /// With small stand-ins for the binaries, since the real ones are slow to copy.
    pub fn new() -> Self {
        let home = Self::around("installer");
        for name in binaries() {
            put(&home.kit.join(name), format!("a stand-in for {name} of subagent-gate"));
        }
        home
    }

    pub fn with_settings(text: impl AsRef<[u8]>) -> Self {
        let home = Self::new();
        home.write("settings.json", text);
        home
    }

    /// With the real binaries in the kit.
    pub fn real() -> Self {
        let home = Self::around("subagent-gate");
        link_binaries(&home.kit);
        home
    }

    /// With the real binaries installed. They are hard links: replace them, never change them.
    pub fn working() -> Self {
        let home = Self::real();
        link_binaries(&home.config.join("hooks"));
        home.run(&["install"]).success();
        home
    }

    fn around(program: &str) -> Self {
        // Hard links need the file system that the binaries are on.
        let root = TempDir::new_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
        let [dir, project, kit] =
            ["Zoë's \"home\"", "project", "kit"].map(|name| root.path().join(name));
        for directory in [&dir, &project, &kit] {
            fs::create_dir(directory).unwrap();
        }
        let program = kit.join(program);
        fs::hard_link(support::binary("subagent-gate"), &program).unwrap();
        Self { config: dir.join(".claude"), root, dir, project, kit, program }
    }

    /// A path beside the home.
    pub fn outside(&self, path: &str) -> PathBuf {
        self.root.path().join(path)
    }

    /// `program`, with this home for its whole environment.
    pub fn process(&self, program: impl AsRef<Path>) -> process::Command {
        let mut command = process::Command::new(program.as_ref());
        command
            .env_clear()
            .env("HOME", &self.dir)
            .env("CLAUDE_CONFIG_DIR", &self.config)
            .env("PATH", "/usr/bin:/bin")
            .current_dir(&self.project);
        command
    }

    pub fn command(&self, program: impl AsRef<Path>) -> Command {
        self.process(program).into()
    }

    pub fn run(&self, args: &[&str]) -> Assert {
        self.command(&self.program).args(args).assert()
    }

    /// Starts an install, and does not wait.
    pub fn start_install(&self) -> process::Child {
        self.process(&self.program).arg("install").stdout(Stdio::null()).spawn().unwrap()
    }

    pub fn write(&self, path: &str, contents: impl AsRef<[u8]>) {
        put(&self.config.join(path), contents);
    }

    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.config.join(path)).unwrap()
    }

    pub fn has(&self, path: &str) -> bool {
        self.config.join(path).symlink_metadata().is_ok()
    }

    /// Rewrites a JSON file in the config directory, as another program would.
    pub fn edit(&self, path: &str, change: impl FnOnce(&mut Value)) {
        let mut value = serde_json::from_str(&self.read(path)).unwrap();
        change(&mut value);
        self.write(path, format!("{value:#}"));
    }

    /// How many entries of ours the settings hold.
    pub fn entries(&self) -> usize {
        entries_in(&self.read("settings.json"))
    }

    /// Everything in the home: the mode and text of each file, and the target of each symlink.
    pub fn tree(&self) -> BTreeMap<PathBuf, String> {
        let (mut tree, mut pending) = (BTreeMap::new(), vec![self.dir.clone()]);
        while let Some(path) = pending.pop() {
            let state = match (fs::read_link(&path), fs::read_dir(&path)) {
                (Ok(target), _) => format!("-> {}", target.display()),
                (_, Ok(entries)) => {
                    pending.extend(entries.map(|entry| entry.unwrap().path()));
                    "directory".to_owned()
                }
                _ if fs::metadata(&path).unwrap().len() > 1 << 20 => "large".to_owned(),
                _ => format!(
                    "{:o} {}",
                    mode(&path),
                    String::from_utf8_lossy(&fs::read(&path).unwrap())
                ),
            };
            tree.insert(path.strip_prefix(&self.dir).unwrap().to_owned(), state);
        }
        tree
    }

    /// Checks that `args` fail with `message` and change nothing.
    pub fn assert_refuses(&self, args: &[&str], message: &str) {
        let before = self.tree();
        self.run(args).failure().stderr(predicates::str::contains(message));
        assert_eq!(self.tree(), before, "{message}");
    }
}

pub fn entries_in(settings: &str) -> usize {
    settings.matches("${CLAUDE_CONFIG_DIR:-$HOME/.claude}/hooks/").count()
}

/// Hard-links the built binaries that `directory` lacks into it.
pub fn link_binaries(directory: &Path) {
    fs::create_dir_all(directory).unwrap();
    for name in binaries().filter(|name| !directory.join(name).exists()) {
        fs::hard_link(support::binary(name), directory.join(name)).unwrap();
    }
}

pub fn put(path: &Path, contents: impl AsRef<[u8]>) {
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, contents).unwrap();
}

/// Replaces `path` with a shell script. A child writes it: a file that this process had open for
/// writing while another test forked could not be run.
pub fn put_script(path: &Path, body: &str) {
    let write = r#"mkdir -p "${0%/*}" && rm -f "$0" && cat >"$0" && chmod +x "$0""#;
    Command::new("/bin/sh")
        .args(["-c", write])
        .arg(path)
        .write_stdin(format!("#!/bin/sh\n{body}\n"))
        .assert()
        .success();
}

pub fn mode(path: &Path) -> u32 {
    fs::metadata(path).unwrap().permissions().mode() & 0o777
}

pub fn set_mode(path: &Path, mode: u32) {
    fs::set_permissions(path, fs::Permissions::from_mode(mode)).unwrap();
}

pub fn stdout(assert: Assert) -> String {
    String::from_utf8_lossy(&assert.get_output().stdout).into_owned()
}
