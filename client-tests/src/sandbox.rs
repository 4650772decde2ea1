//! A throw-away home and project, and the programs that run inside them.

use std::env;
use std::ffi::OsStr;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;

use tempfile::TempDir;
use wait_timeout::ChildExt;

use crate::api::Api;
use crate::script::Script;
use crate::session::Session;
use crate::stage::Stage;

/// Far more than any session needs, so that only a deadlock reaches it.
pub(crate) const TIME_LIMIT: Duration = Duration::from_secs(240);
pub(crate) const ALLOWED_TOOLS: &str =
    "Agent,Bash,PowerShell,Edit,Read,Write,Skill,SendMessage,TaskCreate,TaskUpdate";

/// A home with a space in its path, a git repository, and a scratch folder beside them.
pub struct Sandbox {
    root: PathBuf,
    client_args: Vec<String>,
    client_env: Vec<(String, String)>,
    _directory: TempDir,
}

impl Sandbox {
    /// A sandbox with nothing installed, whose project has `files` committed.
    pub fn new(files: &[(&str, &str)]) -> Self {
        let directory = TempDir::new().expect("a temporary directory");
        let sandbox = Self {
            root: directory.path().canonicalize().expect("a real path"),
            client_args: Vec::new(),
            client_env: Vec::new(),
            _directory: directory,
        };
        for folder in [sandbox.config_dir(), sandbox.project(), sandbox.scratch()] {
            fs::create_dir_all(folder).expect("a folder in the sandbox");
        }
        sandbox.shell("git init -q -b feature");
        sandbox.shell("git config user.name Tester && git config user.email tester@example.com");
        sandbox.commit(files);
        sandbox
    }

    /// Runs the real `subagent-gate` command, and returns what it printed.
    pub fn subagent_gate(&self, args: &[&str]) -> String {
        succeed(self.command(binaries().join("subagent-gate")).args(args))
    }

    /// Lays out the plugin as a release archive does, and has the client load it.
    pub fn load_plugin(&mut self) -> PathBuf {
        let plugin = self.root.join("the plugin");
        let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
        fs::create_dir_all(plugin.join("hooks")).expect("the plugin's folder");
        for part in
            [".claude-plugin", "agents", "skills", "hooks/hooks.json", "hooks/session-start.sh"]
        {
            succeed(self.command("cp").arg("-R").args([source.join(part), plugin.join(part)]));
        }
        succeed(self.command("ln").arg("-s").args([binaries(), plugin.join("bin")]));
        self.client_args.extend(["--plugin-dir".to_owned(), plugin.display().to_string()]);
        plugin
    }

    /// Makes each later session a fork of the latest one.
    pub fn fork(&mut self) {
        self.client_args.extend(["--continue", "--fork-session"].map(String::from));
    }

    /// Sets a variable in the client's environment, and so in the hooks'.
    pub fn set_env(&mut self, name: &str, value: &str) {
        self.client_env.push((name.to_owned(), value.to_owned()));
    }

    /// Writes files into the project, and commits them.
    pub fn commit(&self, files: &[(&str, &str)]) {
        for (name, content) in files {
            let path = self.project().join(name);
            fs::create_dir_all(path.parent().expect("a parent")).expect("a project folder");
            fs::write(path, content).expect("a project file");
        }
        self.shell("git add -A && git commit -q -m 'Set up'");
    }

    /// Runs a shell command in the project, and returns what it printed.
    pub fn shell(&self, command: &str) -> String {
        succeed(self.command("sh").args(["-c", command]))
    }

    /// Runs one of the client's subcommands, and returns what it printed.
    pub fn claude(&self, args: &[&str]) -> String {
        let api = Api::start(Stage::new(Script::new(), Vec::new()));
        let output = succeed(self.client(&api).args(args));
        api.finish();
        output
    }

    /// Runs a whole session in which the lead follows `script`.
    pub fn play(&self, script: Script) -> Session {
        self.play_with("Get to work.", ALLOWED_TOOLS, script)
    }

    /// Runs a session that opens with `prompt`, and allows only these tools beside edits.
    pub fn play_with(&self, prompt: &str, allowed_tools: &str, script: Script) -> Session {
        let api = Api::start(self.stage(script));
        // A file, not a pipe, which a command left in the background would hold open.
        let log = self.root.join("client.log");
        let output = File::create(&log).expect("the client's log");
        let mut client = self
            .client(&api)
            .args(["--print", prompt, "--verbose", "--include-hook-events"])
            .args(["--output-format", "stream-json", "--permission-mode", "acceptEdits"])
            .args(["--allowedTools", allowed_tools])
            .args(&self.client_args)
            .stderr(output.try_clone().expect("the client's log"))
            .stdout(output)
            .spawn()
            .expect("the client starts");
        let status = client.wait_timeout(TIME_LIMIT).expect("the client's status");
        if status.is_none() {
            client.kill().and_then(|()| client.wait()).expect("the client stops");
        }
        let log = fs::read_to_string(log).expect("the client's log");
        assert!(status.is_some_and(|s| s.success()), "the client ended with {status:?}:\n{log}");
        Session::new(api.finish().parts, &log)
    }

    /// Runs a shell script as a CI job does, with `claude` and `subagent-gate` on PATH and a lead
    /// that follows `script`. Gives its exit code, and what it wrote to the job's summary.
    pub fn run_job(&self, job: &str, script: Script) -> (Option<i32>, String) {
        let api = Api::start(self.stage(script));
        let (client, inherited) = (required_path("HOST_TESTS_CLIENT"), env::var_os("PATH"));
        let ours = [binaries(), client.parent().expect("the client's folder").to_owned()];
        let path = ours.into_iter().chain(inherited.iter().flat_map(env::split_paths));
        let summary = self.scratch().join("job-summary.md");
        fs::write(&summary, "").expect("the job's summary");
        let mut shell = self.served_by(&api, "sh");
        shell.env("PATH", env::join_paths(path).expect("a PATH"));
        let output = shell.env("GITHUB_STEP_SUMMARY", &summary).args(["-ec", job]).output();
        let output = output.expect("the shell starts");
        println!("{}", String::from_utf8_lossy(&[output.stdout, output.stderr].concat()));
        api.finish();
        (output.status.code(), fs::read_to_string(summary).expect("the job's summary"))
    }

    pub(crate) fn stage(&self, script: Script) -> Stage {
        let placeholders = [("{project}", self.project()), ("{scratch}", self.scratch())]
            .map(|(name, path)| (name.to_owned(), path.display().to_string()));
        Stage::new(script, placeholders.into())
    }

    fn client(&self, api: &Api) -> Command {
        self.served_by(api, required_path("HOST_TESTS_CLIENT"))
    }

    /// A program with the environment in which a client talks to `api` alone.
    pub(crate) fn served_by(&self, api: &Api, program: impl AsRef<OsStr>) -> Command {
        let mut command = self.command(program);
        command
            .env("ANTHROPIC_BASE_URL", api.url())
            .env("ANTHROPIC_API_KEY", "dummy")
            // Any request for another host comes to the scripted server too, which refuses it.
            .envs([("HTTP_PROXY", api.url()), ("HTTPS_PROXY", api.url())])
            .env("NO_PROXY", "127.0.0.1")
            .env("CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "1")
            .env("DISABLE_AUTOUPDATER", "1")
            .env("CLAUDE_CODE_MAX_RETRIES", "0")
            .env("CLAUDE_CODE_ENABLE_TODO_TOOLS", "1")
            .env("CLAUDE_CODE_TMPDIR", self.scratch())
            .envs(self.client_env.iter().cloned());
        command
    }

    /// Only PATH is inherited, to find git and Node.
    fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        command
            .current_dir(self.project())
            .stdin(Stdio::null())
            .env_clear()
            .env("PATH", env::var_os("PATH").unwrap_or_default())
            .env("HOME", self.home())
            .env("CLAUDE_CONFIG_DIR", self.config_dir())
            .env("TMPDIR", self.scratch());
        command
    }

    fn home(&self) -> PathBuf {
        self.root.join("a home")
    }

    pub(crate) fn config_dir(&self) -> PathBuf {
        self.home().join(".claude")
    }

    pub(crate) fn project(&self) -> PathBuf {
        self.root.join("project")
    }

    pub(crate) fn scratch(&self) -> PathBuf {
        self.root.join("scratch")
    }
}

fn binaries() -> PathBuf {
    required_path("HOST_TESTS_BINARIES")
}

pub(crate) fn required_path(variable: &str) -> PathBuf {
    let path = PathBuf::from(env::var_os(variable).unwrap_or_default());
    path.canonicalize().unwrap_or_else(|error| {
        panic!("{variable} is {path:?}: {error}. Run these tests with scripts/host-tests.sh.")
    })
}

pub(crate) fn succeed(command: &mut Command) -> String {
    let program = command.get_program().display().to_string();
    let output = command.output().unwrap_or_else(|error| panic!("{program}: {error}"));
    let stdout = String::from_utf8_lossy(&output.stdout).into_owned();
    let stderr = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success(), "{program}: {}\n{stdout}{stderr}", output.status);
    stdout
}
