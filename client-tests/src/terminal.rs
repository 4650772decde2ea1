//! Sessions of the interactive client, in a tmux server of their own. Only there does the client
//! start teammates.

use std::fs;
use std::thread::sleep;
use std::time::{Duration, Instant};

use serde_json::json;

use crate::api::Api;
use crate::sandbox::{ALLOWED_TOOLS, TIME_LIMIT, required_path, succeed};
use crate::{Sandbox, Script, Session};

/// The signal by which the lead ends the session.
const END: &str = "end-of-session";

impl Sandbox {
    /// Runs a session with agent teams on, where an Agent call with a `name` starts a teammate.
    /// `mode` is `in-process` or `tmux`. The script must end within one of the lead's turns.
    ///
    /// This client does not report on its hooks, so the session holds only what agents were told.
    pub fn play_with_team(&self, mode: &str, script: Script) -> Session {
        let first_run_is_over = json!({
            "hasCompletedOnboarding": true,
            "customApiKeyResponses": {"approved": ["dummy"]},
            "projects": {self.project().display().to_string(): {"hasTrustDialogAccepted": true}},
        });
        fs::write(self.config_dir().join(".claude.json"), first_run_is_over.to_string())
            .expect("the client's state");

        // A teammate in a pane of its own does not inherit `--allowedTools`.
        let settings = json!({"permissions": {"allow": Vec::from_iter(ALLOWED_TOOLS.split(','))}});
        self.commit(&[(".claude/settings.json", &settings.to_string())]);

        let api = Api::start(self.stage(script.signal(END)));
        let tmux = |args: &[&str]| {
            let mut command = self.served_by(&api, "tmux");
            command.env("CLAUDE_CODE_EXPERIMENTAL_AGENT_TEAMS", "1").env("LANG", "C.UTF-8");
            command.arg("-S").arg(self.scratch().join("tmux")).args(args);
            command
        };
        succeed(
            tmux(&["new-session", "-d", "-x", "200", "-y", "50"])
                .arg(required_path("HOST_TESTS_CLIENT"))
                .args([
                    "Get to work.",
                    "--teammate-mode",
                    mode,
                    "--permission-mode",
                    "acceptEdits",
                ]),
        );
        let (started, end) = (Instant::now(), self.scratch().join(END));
        while !end.exists() && started.elapsed() < TIME_LIMIT {
            sleep(Duration::from_millis(100));
        }
        let screen = succeed(&mut tmux(&["capture-pane", "-p"]));
        succeed(&mut tmux(&["kill-server"]));
        assert!(end.exists(), "the lead did not reach its script's end:\n{screen}");
        Session::new(api.finish().parts, "")
    }
}
