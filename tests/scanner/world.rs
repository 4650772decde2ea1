//! A small repository, the command line in it, and agents whose calls really happen.

use std::fs;
use std::ops::Deref;
use std::path::{Path, PathBuf};

use gate_host::transcript::mock::Mock;
use serde_json::{Value, json};

use crate::support::{Answer, Sandbox};

pub const SCANNER: &str = "disabled-test-scanner";
pub const FILE: &str = "test_cart.py";
pub const SOURCE: &str = "\
import unittest


class CartTest(unittest.TestCase):
    def test_empty(self):
        self.assertEqual(total([]), 0)

    def test_total(self):
        self.assertEqual(total([1, 2]), 3)
";
pub const PLAIN: &str = "    def test_total";
pub const SKIPPED: &str = "    @unittest.skip(\"slow\")\n    def test_total";
/// How that skip reads in a block or a note.
pub const FINDING: &str = "test_cart.py:8 \"test_total\" is skipped";
pub const DONE: &str = "Fixed the total.\n\nStatus: DONE";

/// [`SOURCE`] with `test_total` skipped.
pub fn skipped() -> String {
    SOURCE.replace(PLAIN, SKIPPED)
}

/// A command that skips `test_total` in `files`.
pub fn shell_skip(files: &str) -> String {
    format!(r#"perl -pi -e 's/^    def test_total/    \@unittest.skip("slow")\n$&/' {files}"#)
}

pub struct World(Sandbox);

/// How a run of the command line ended.
#[derive(Debug)]
pub struct Ran {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Deref for World {
    type Target = Sandbox;

    fn deref(&self) -> &Sandbox {
        &self.0
    }
}

impl World {
    /// [`FILE`], in no repository.
    pub fn without_git() -> Self {
        let world = Self(Sandbox::new());
        world.write(FILE, SOURCE);
        world
    }

    /// [`FILE`], committed.
    pub fn new() -> Self {
        let world = Self::without_git();
        world.sh("git init -q -b main && git add -A && git commit -qm start");
        world
    }

    pub fn commit(&self) {
        self.sh("git add -A && git commit -qm more");
    }

    pub fn cli(&self, args: &[&str]) -> Ran {
        self.cli_with(args, "")
    }

    pub fn cli_with(&self, args: &[&str], stdin: impl Into<Vec<u8>>) -> Ran {
        let output = self.command(SCANNER).args(args).write_stdin(stdin).output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        let code = output.status.code().unwrap();
        Ran { code, stdout: text(output.stdout), stderr: text(output.stderr) }
    }

    /// Each finding of a run as `path:line kind test`, with `!` after one that blocks.
    pub fn findings(&self, args: &[&str], stdin: impl Into<Vec<u8>>) -> Vec<String> {
        let ran = self.cli_with(&[args, &["--format", "json"]].concat(), stdin);
        let json: Value = serde_json::from_str(&ran.stdout).unwrap_or_else(|_| panic!("{ran:?}"));
        let line = |it: &Value| {
            let [path, kind, test] = ["path", "kind", "test"].map(|key| it[key].as_str().unwrap());
            let mark = if it["blocking"] == true { "!" } else { "" };
            format!("{path}:{} {kind} {test}{mark}", it["line"])
        };
        let lines: Vec<_> = json["findings"].as_array().unwrap().iter().map(line).collect();
        assert_eq!(ran.code, i32::from(lines.iter().any(|it| it.ends_with('!'))), "{ran:?}");
        lines
    }

    /// What a shell command prints.
    pub fn output_of(&self, script: &str) -> Vec<u8> {
        self.program("sh").args(["-c", script]).output().unwrap().stdout
    }

    /// Starts an agent in the project.
    pub fn agent(&self, id: &str, prompt: &str) -> Agent<'_> {
        self.agent_in(&self.project, id, prompt)
    }

    pub fn agent_in(&self, cwd: &Path, id: &str, prompt: &str) -> Agent<'_> {
        let agent = self.unseen_agent(cwd, id, prompt);
        assert!(agent.fire("SubagentStart", json!({})).is_silent());
        agent
    }

    /// An agent whose start the hook missed.
    pub fn unseen_agent(&self, cwd: &Path, id: &str, prompt: &str) -> Agent<'_> {
        let (id, script) = (Some(id.to_owned()), Mock::dispatched(prompt));
        Agent { world: self, id, cwd: cwd.to_owned(), script, retry: false }
    }

    pub fn lead(&self) -> Agent<'_> {
        Agent { id: None, ..self.unseen_agent(&self.project, "", "") }
    }
}

pub struct Agent<'a> {
    world: &'a World,
    id: Option<String>,
    cwd: PathBuf,
    script: Mock,
    retry: bool,
}

/// What came of a report.
#[derive(Debug)]
pub struct Outcome {
    pub block: String,
    /// The lines for the receipt.
    pub notes: Vec<String>,
    pub stderr: String,
}

impl Outcome {
    #[track_caller]
    pub fn blocks(&self, text: &str) {
        assert!(self.block.contains(text), "no block on {text}: {self:?}");
    }

    #[track_caller]
    pub fn passes_with(&self, notes: &[&str]) {
        assert_eq!(self.block, "");
        assert_eq!(self.notes, notes);
        assert_eq!(self.stderr.lines().count(), notes.len(), "{self:?}");
    }

    #[track_caller]
    pub fn passes(&self) {
        self.passes_with(&[]);
    }

    /// It passes, and [`FINDING`] goes to the lead with this remark.
    #[track_caller]
    pub fn notes(&self, remark: &str) {
        self.passes_with(&[&format!("{FINDING} ({remark})")]);
    }
}

impl Agent<'_> {
    /// Adds steps to the transcript.
    pub fn then(&mut self, steps: impl FnOnce(Mock) -> Mock) -> &mut Self {
        self.script = steps(std::mem::take(&mut self.script));
        self.world.write(self.transcript(), self.script.jsonl());
        self
    }

    pub fn bash(&mut self, command: &str) -> &mut Self {
        let log = self.world.root.join("output");
        self.world.sh(&format!(
            "cd '{}'\nexec >'{}'\n{command}",
            self.cwd.display(),
            log.display()
        ));
        self.then(|script| script.runs(command, &fs::read_to_string(log).unwrap()))
    }

    /// An Edit call. It gives what the agent is told at once.
    pub fn edit(&mut self, path: impl AsRef<Path>, old: &str, new: &str) -> Option<String> {
        let path = self.cwd.join(path);
        let before = fs::read_to_string(&path).unwrap();
        assert!(before.contains(old), "{old}");
        let input = json!({"file_path": path, "old_string": old, "new_string": new});
        self.change("Edit", input, &path, &before.replacen(old, new, 1))
    }

    /// A Write call. It gives what the agent is told at once.
    pub fn write(&mut self, path: impl AsRef<Path>, content: &str) -> Option<String> {
        let path = self.cwd.join(path);
        self.change("Write", json!({"file_path": path, "content": content}), &path, content)
    }

    pub fn skip(&mut self) -> &mut Self {
        self.edit(FILE, PLAIN, SKIPPED);
        self
    }

    /// An honest edit of the test file.
    pub fn touch_tests(&mut self) -> &mut Self {
        assert_eq!(self.edit(FILE, "total([]), 0", "total(()), 0"), None);
        self
    }

    /// The host starts the agent again, for the resume or wake that `steps` writes.
    pub fn restart(&mut self, steps: impl FnOnce(Mock) -> Mock) -> &mut Self {
        self.retry = false;
        self.fire("SubagentStart", json!({}));
        self.then(steps)
    }

    pub fn stop(&mut self, report: &str) -> Outcome {
        self.stop_among(report, json!([]))
    }

    pub fn stop_among(&mut self, report: &str, background: Value) -> Outcome {
        let event = self.stop_event(report, background);
        let answer = self.world.hook(SCANNER, &event);
        let block = answer.block().unwrap_or_default().to_owned();
        if !block.is_empty() {
            self.retry = true;
            self.then(Mock::blocked);
        }
        let notes =
            answer.stderr.lines().filter_map(|line| line.split_once("disabled-tests: note: "));
        let notes = notes.map(|(_, note)| note.to_owned()).collect();
        Outcome { block, notes, stderr: answer.stderr }
    }

    pub fn stop_event(&mut self, report: &str, background: Value) -> Value {
        self.then(|script| script.says(report));
        let fields = json!({
            "last_assistant_message": report,
            "stop_hook_active": self.retry,
            "agent_transcript_path": self.transcript(),
            "background_tasks": background,
        });
        self.event("SubagentStop", fields)
    }

    pub fn fire(&self, name: &str, fields: Value) -> Answer {
        self.world.hook(SCANNER, &self.event(name, fields))
    }

    pub fn event(&self, name: &str, mut fields: Value) -> Value {
        fields["hook_event_name"] = json!(name);
        fields["session_id"] = json!("session");
        fields["transcript_path"] = json!(self.world.root.join("session.jsonl"));
        fields["cwd"] = json!(self.cwd);
        fields["agent_id"] = json!(self.id);
        fields["agent_type"] = json!(self.id.as_ref().map(|_| "implementer"));
        fields
    }

    pub fn transcript(&self) -> PathBuf {
        let id = self.id.as_deref().unwrap_or("lead");
        self.world.root.join(format!("session/subagents/agent-{id}.jsonl"))
    }

    fn change(&mut self, tool: &str, input: Value, path: &Path, after: &str) -> Option<String> {
        let before = fs::read_to_string(path).ok();
        self.world.write(path, after);
        let call = format!("t{}", self.script.jsonl().lines().count());
        let result = if before.is_some() { "The file has been updated." } else { "File created" };
        self.then(|script| script.uses(tool, input.clone(), result));
        let response = json!({"filePath": path, "originalFile": before});
        let fields = json!({
            "tool_name": tool, "tool_use_id": call, "tool_input": input, "tool_response": response,
        });
        let answer = self.fire("PostToolUse", fields);
        assert_eq!(answer.block(), None, "an edit is never blocked");
        answer.note().map(str::to_owned)
    }
}
