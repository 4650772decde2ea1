//! Runs the checks over a past transcript, as the hooks would have at each report of a subagent or
//! turn of the lead. The transcript is read once, and the ledger is kept in memory.

mod player;

use std::collections::HashMap;
use std::io::{self, BufRead, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use gate_base::COULD_NOT_RUN;
use serde::{Deserialize, Serialize};

use self::player::Player;
use crate::checks::{disabled_tests, empty_report, evidence, lead_turn, status};
use crate::ledger::{Effect, Entry};
use crate::{Check, Decide, Finding};

/// The argument with which `disabled-test-scanner` serves `subagent-gate replay`.
pub const FLAG: &str = "--replay";

/// The checks that a replay runs.
pub type Checks = &'static [(&'static Check, Decide)];

/// All of them. Only the scanner's binary can use this, since it links the grammars.
pub static ALL_CHECKS: Checks = &[
    (&empty_report::CHECK, empty_report::check),
    (&status::CHECK, status::check),
    (&evidence::CHECK, evidence::check),
    (&disabled_tests::CHECK, disabled_tests::check),
    (&lead_turn::CHECK, lead_turn::check),
];

/// For when that binary cannot be run.
pub static WITHOUT_SCANNER: Checks = &[
    (&empty_report::CHECK, empty_report::check),
    (&status::CHECK, status::check),
    (&evidence::CHECK, evidence::check),
    (&disabled_tests::CHECK, |inputs| {
        let has_edited = !inputs.activity().timeline().changed().is_empty();
        let cause = "disabled-test-scanner cannot be run from beside subagent-gate";
        has_edited.then(|| Finding::unchecked(cause)).into_iter().collect()
    }),
    (&lead_turn::CHECK, lead_turn::without_scanner),
];

/// What the checks made of one report.
#[derive(Debug, Serialize, Deserialize)]
pub struct Judged {
    /// Counted from 1; each resume, or each turn of the lead's, begins another.
    pub run: usize,
    pub agent: String,
    pub entries: Vec<Entry>,
}

impl Judged {
    /// What stands for the reports of a transcript that could not be judged.
    pub fn failure(text: String) -> Vec<Self> {
        let entries = vec![Entry { check: None, effect: Effect::Error, text, item: None }];
        vec![Self { run: 1, agent: "agent".into(), entries }]
    }
}

/// Judges each list of transcripts that comes on stdin as a line of JSON, and answers with one line.
pub fn serve() -> ExitCode {
    let answer = |line: io::Result<String>| {
        let paths: Vec<PathBuf> = serde_json::from_str(&line?)?;
        writeln!(io::stdout(), "{}", serde_json::to_string(&judge(&paths, ALL_CHECKS))?)
    };
    ExitCode::from(if io::stdin().lock().lines().try_for_each(answer).is_ok() {
        0
    } else {
        COULD_NOT_RUN
    })
}

/// What `checks` make of each report in each transcript. A session that comes after its subagents
/// in `paths` does not read them again.
pub fn judge(paths: &[PathBuf], checks: Checks) -> Vec<Vec<Judged>> {
    let mut played = HashMap::new();
    let judge_one = |path: &PathBuf| {
        let mut player = Player::new(path, checks, &mut played);
        match player.play() {
            Ok(extent) if extent.messages > 0 => player.finish(),
            Ok(_) => Judged::failure("it holds no message of a Claude Code transcript".into()),
            Err(error) => Judged::failure(error.to_string()),
        }
    };
    paths.iter().map(judge_one).collect()
}
