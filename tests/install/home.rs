//! A throw-away home, and a directory of binaries to install from.

use std::collections::BTreeMap;
use std::env::consts::EXE_SUFFIX;
use std::fs;
use std::path::{self, Path, PathBuf};
use std::process::{self, Stdio};

use assert_cmd::Command;
use assert_cmd::assert::Assert;
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::support;

pub const FRAGMENT: &str = include_str!("../../settings.partial.json");

/// The file names of all that is installed in `hooks/`.
pub fn binaries() -> impl Iterator<Item = String> {
    ["subagent-gate"].into_iter().chain(support::HOOKS).map(exe)
}

/// The path of a program, as this platform names it.
pub fn exe(path: &str) -> String {
    format!("{path}{EXE_SUFFIX}")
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
            put(&home.kit.join(&name), format!("a stand-in for {name} of subagent-gate"));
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
        let root = TempDir::new_in(path::absolute(env!("CARGO_TARGET_TMPDIR")).unwrap()).unwrap();
        let name = if cfg!(windows) { "Zoë's home" } else { "Zoë's \"home\"" };
        let [dir, project, kit] = [name, "project", "kit"].map(|name| root.path().join(name));
        for directory in [&dir, &project, &kit] {
            fs::create_dir(directory).unwrap();
        }
        let program = kit.join(exe(program));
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
            .env(if cfg!(windows) { "USERPROFILE" } else { "HOME" }, &self.dir)
            .env("TMP", self.root.path())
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

    /// Checks that the settings in `config_dir` hold the fragment and nothing else. On Windows its
    /// entries are in exec form.
    #[track_caller]
    pub fn assert_holds_fragment(config_dir: &Path) {
        let text = fs::read_to_string(config_dir.join("settings.json")).unwrap();
        if cfg!(unix) {
            return assert_eq!(text, FRAGMENT);
        }
        let mut expected: Value = serde_json::from_str(FRAGMENT).unwrap();
        let events = expected["hooks"].as_object_mut().unwrap().values_mut();
        for group in events.flat_map(|groups| groups.as_array_mut().unwrap()) {
            for hook in group["hooks"].as_array_mut().unwrap() {
                let name = hook["command"].as_str().unwrap().rsplit(['/', '"']).nth(1).unwrap();
                hook["command"] = json!(config_dir.join("hooks").join(exe(name)));
                hook["args"] = json!([]);
            }
        }
        assert_eq!(serde_json::from_str::<Value>(&text).unwrap(), expected);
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
                _ => {
                    let permissions = fs::metadata(&path).unwrap().permissions();
                    let text = String::from_utf8_lossy(&fs::read(&path).unwrap()).into_owned();
                    // On Windows the entries hold the home's own path.
                    let root = self.root.path().file_name().unwrap().to_str().unwrap();
                    format!("{permissions:?} {}", text.replace(root, "ROOT"))
                }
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
        + settings.matches(".exe\"").count()
}

/// Hard-links the built binaries that `directory` lacks into it.
pub fn link_binaries(directory: &Path) {
    fs::create_dir_all(directory).unwrap();
    for name in binaries().filter(|name| !directory.join(name).exists()) {
        fs::hard_link(support::binary("subagent-gate").with_file_name(&name), directory.join(name))
            .unwrap();
    }
}

pub fn put(path: &Path, contents: impl AsRef<[u8]>) {
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, contents).unwrap();
}

pub fn stdout(assert: Assert) -> String {
    String::from_utf8_lossy(&assert.get_output().stdout).into_owned()
}
