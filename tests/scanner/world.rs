//! A small project with one test file, for the command line and for agents of the fake host.

use std::ops::Deref;
use std::path::Path;

use serde_json::Value;

use crate::support::Sandbox;
use crate::support::agent::Agent;
use crate::support::host::{Heard, Host};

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

pub struct World(Host);

/// How a run of the command line ended.
#[derive(Debug)]
pub struct Ran {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Deref for World {
    type Target = Host;

    fn deref(&self) -> &Host {
        &self.0
    }
}

impl World {
    /// [`FILE`], in no repository.
    pub fn without_git() -> Self {
        let world = Self(Host::in_sandbox(Sandbox::new()));
        world.write(FILE, SOURCE);
        world
    }

    /// [`FILE`], committed.
    pub fn new() -> Self {
        let world = Self::without_git();
        world.git("init -q -b main");
        world.git("add -A");
        world.git("commit -qm start");
        world
    }

    pub fn commit(&self) {
        self.git("add -A");
        self.git("commit -qm more");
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

    /// Each finding of a run as `path:line kind test`, with ` (blocking)` after one that blocks.
    pub fn findings(&self, args: &[&str], stdin: impl Into<Vec<u8>>) -> Vec<String> {
        let ran = self.cli_with(&[args, &["--format", "json"]].concat(), stdin);
        let json: Value = serde_json::from_str(&ran.stdout).unwrap_or_else(|_| panic!("{ran:?}"));
        let line = |it: &Value| {
            let [path, kind, test] = ["path", "kind", "test"].map(|key| it[key].as_str().unwrap());
            let mark = if it["blocking"] == true { " (blocking)" } else { "" };
            format!("{path}:{} {kind} {test}{mark}", it["line"])
        };
        let lines: Vec<_> = json["findings"].as_array().unwrap().iter().map(line).collect();
        assert_eq!(
            ran.code,
            i32::from(lines.iter().any(|it| it.ends_with("(blocking)"))),
            "{ran:?}"
        );
        lines
    }

    /// What a shell command prints.
    pub fn output_of(&self, script: &str) -> Vec<u8> {
        self.program("sh").args(["-c", script]).output().unwrap().stdout
    }

    /// Dispatches an implementer.
    pub fn agent(&self, prompt: &str) -> Agent<'_> {
        self.dispatch("implementer", prompt)
    }

    /// Dispatches an implementer that works in `cwd`.
    pub fn agent_in(&self, cwd: &Path, prompt: &str) -> Agent<'_> {
        self.lead().dispatch_in(cwd, "implementer", prompt)
    }
}

/// Two edits of [`FILE`] that many tests make.
impl Agent<'_> {
    pub fn skip(&self) -> Self {
        self.edit(FILE, PLAIN, SKIPPED).passes();
        self.clone()
    }

    /// An honest edit.
    pub fn touch_tests(&self) -> Self {
        self.edit(FILE, "total([]), 0", "total(()), 0").is_silent();
        self.clone()
    }
}

/// What came of a report, as far as disabled tests go.
impl Heard {
    /// It passes, and the scanner has these notes for the lead and nothing else to say.
    #[track_caller]
    pub fn passes_with(&self, notes: &[&str]) {
        self.passes();
        let said = self.stderr.lines().filter(|line| line.contains("disabled-test"));
        let said =
            said.map(|line| line.split_once("disabled-tests: note: ").map_or(line, |it| it.1));
        assert_eq!(said.collect::<Vec<_>>(), notes);
    }

    #[track_caller]
    pub fn passes_with_no_note(&self) {
        self.passes_with(&[]);
    }

    /// It passes, and [`FINDING`] goes to the lead with this remark.
    #[track_caller]
    pub fn notes(&self, remark: &str) {
        self.passes_with(&[&format!("{FINDING} ({remark})")]);
    }
}
