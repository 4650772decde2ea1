//! The test runs in a file's steps, as `gate_shell` reads them.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::Path;

use gate_base::VerificationKind;
use gate_shell::{Command, CommandLine, KnownCommands, Verification};

use super::selection::is_computed;
use super::settings::{Effect, Setting, names_floor};
use super::tasks::Step;

/// One command that runs tests.
pub struct Run {
    /// The name of its step.
    pub name: String,
    pub verification: Verification,
    /// Its line of the script, with secrets masked, and with what excuses its step.
    pub text: String,
    pub line: usize,
    /// Whether its failure fails its task.
    pub counts: bool,
    /// Whether a variable gives it further arguments.
    pub has_unknown_arguments: bool,
}

/// What a script, a target or a CI job runs.
#[derive(Default)]
pub struct Task {
    pub line: usize,
    pub runs: Vec<Run>,
    /// The commands that are not known to run tests, but might.
    pub unknown: HashSet<String>,
    /// Every line that is no test run, with secrets masked, and its number.
    pub others: Vec<(String, usize)>,
}

/// The tasks by name. The floors that their commands give as options are added to `floors`.
pub fn tasks(steps: &[Step], floors: &mut Vec<Setting>) -> BTreeMap<String, Task> {
    let mut tasks: BTreeMap<String, Task> = BTreeMap::new();
    for step in steps {
        let new = || Task { line: step.line, ..Task::default() };
        add_step(tasks.entry(step.task.clone()).or_insert_with(new), step, floors);
    }
    tasks
}

/// Whether a script or a target of this name is there to run tests.
pub fn is_for_tests(name: &str) -> bool {
    let kind = CommandLine::new(&format!("make '{name}'"), &KnownCommands::default()).kind();
    matches!(kind, Some(VerificationKind::Test | VerificationKind::Other))
        || matches!(name, "" | "addopts" | "testenv" | "coverage" | "cover")
}

fn add_step(task: &mut Task, step: &Step, floors: &mut Vec<Setting>) {
    if step.is_opaque {
        task.unknown.insert(step.script.clone());
        return;
    }
    let script = format!("set {}\n{}", step.options, without_expressions(&step.script));
    let line = CommandLine::new(&script, &KnownCommands::default());
    let commands = line.script().commands();
    let mut verifications: HashMap<_, _> =
        line.verifications_by_place(&Path::new("/").join(&step.dir)).into_iter().collect();
    let last_exit = commands.iter().rposition(may_fail_the_script);
    let reads_status = ["$?", "PIPESTATUS", "GITHUB_OUTPUT", "GITHUB_ENV"];
    let reads_status = reads_status.iter().any(|it| step.script.contains(it));
    let mut places = Places::new(step);
    for (place, command) in commands.iter().enumerate().skip(1) {
        floors.extend(floor_options(command, step));
        let (text, number) = places.of(command);
        let is_build = ["mvn", "gradle"].iter().any(|it| command.program().starts_with(it));
        match verifications.remove(&place) {
            Some(verification)
                if verification.kind == VerificationKind::Test
                    || (is_build && verification.kind == VerificationKind::Other) =>
            {
                // Inside an `if`, only a fallback shows that the status is thrown away.
                let is_hidden = !(command.decides_status || command.background || reads_status)
                    && last_exit.is_none_or(|exit| exit < place)
                    && (!command.optional || text.contains("||"))
                    && line.script().is_complete();
                let text = with_filters(text, &verification);
                let (text, line) = match &step.excuse {
                    Some((excuse, line)) if excuse == "-" => (format!("-{text}"), *line),
                    Some((excuse, line)) => (format!("{text} ({excuse})"), *line),
                    None => (text, number),
                };
                task.runs.push(Run {
                    name: step.name.clone(),
                    verification,
                    text,
                    line,
                    counts: !is_hidden && step.excuse.is_none(),
                    has_unknown_arguments: command.args().texts().any(is_computed),
                });
            }
            verification => {
                let is_known = verification.is_some_and(|it| it.kind != VerificationKind::Other);
                if !(is_known || command.is_plain_utility() || command.words.is_empty()) {
                    task.unknown.insert(command.to_string());
                }
                task.others.push((text, number));
            }
        }
    }
}

/// Finds the line of a script on which each of its commands stands, taking them in order.
struct Places<'a> {
    lines: Vec<(&'a str, usize)>,
    reached: usize,
}

impl<'a> Places<'a> {
    /// A command is looked for this many lines on from the last one.
    const REACH: usize = 50;
    const MAX_BYTES: usize = 400;

    fn new(step: &'a Step) -> Self {
        Self { lines: super::recipes::logical_lines(&step.script, step.line), reached: 0 }
    }

    fn of(&mut self, command: &Command) -> (String, usize) {
        let head = |line: &'a str| line[..line.floor_char_boundary(Self::MAX_BYTES)].trim();
        let holds = |(line, _): &(&'a str, usize)| {
            let mut words = command.words.iter().take(3).filter_map(|word| word.known());
            let program = command.words.first().map_or("", |word| &word.text);
            head(line).split([' ', '\n', '(', ';']).any(|word| word == program)
                && !head(line).starts_with('#')
                && words.all(|word| head(line).contains(word))
        };
        let ahead = self.lines.iter().skip(self.reached).take(Self::REACH).position(holds);
        self.reached += ahead.unwrap_or(0);
        let (line, number) = self.lines.get(self.reached).copied().unwrap_or_default();
        // In a line this long, the command would be lost among the others.
        if line.len() > Self::MAX_BYTES {
            let sequel = if command.decides_status { "" } else { " ..." };
            return (gate_shell::mask(&command.to_string()) + sequel, number);
        }
        let words: Vec<_> = head(line).split_whitespace().filter(|it| *it != "\\").collect();
        (gate_shell::mask(&words.join(" ")), number)
    }
}

/// `text` with the values of its filters, which hold no secret, put back where they were masked.
fn with_filters(text: String, run: &Verification) -> String {
    let filters = run.scope.filters.iter().filter_map(|filter| filter.split_once(' '));
    filters.fold(text, |text, (option, value)| {
        text.replacen(&format!(" {option} ***"), &format!(" {option} '{value}'"), 1)
    })
}

/// Whether `command` is an `exit` that may not be a success.
fn may_fail_the_script(command: &Command) -> bool {
    matches!(command.utility(), "exit" | "false") && command.args().texts().next() != Some("0")
}

/// The floors in `--cov-fail-under=80`, `nyc --lines 80` and `MIN_COVERAGE=80`.
fn floor_options(command: &Command, step: &Step) -> Vec<Setting> {
    let words: Vec<_> = command.prefix.iter().chain(&command.words).map(|it| &*it.text).collect();
    let is_nyc = words.iter().any(|word| matches!(*word, "nyc" | "c8"));
    let floor = |(index, word): (usize, &&str)| {
        let next = words.get(index + 1).filter(|_| word.starts_with('-'));
        let (key, value) = word.split_once('=').or(next.map(|next| (*word, *next)))?;
        let is_measure = matches!(key, "--lines" | "--branches" | "--functions" | "--statements");
        let is_floor = !key.contains(' ') && (names_floor(key) || (is_nyc && is_measure));
        let value = if is_computed(value) || value.parse::<f64>().is_ok() { value } else { "" };
        (is_floor && !value.is_empty()).then(|| Setting {
            owner: String::new(),
            table: step.task.clone(),
            key: key.to_owned(),
            effect: Effect::Floor,
            value: value.to_owned(),
            line: step.line,
        })
    };
    words.iter().enumerate().filter_map(floor).collect()
}

/// `script` with each `${{ expression }}` and `{{variable}}` as a variable of the shell's.
fn without_expressions(script: &str) -> String {
    let mut parts = script.split("{{");
    let mut plain = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        let dollar = if plain.ends_with('$') { "" } else { "$" };
        plain.extend([dollar, "{EXPRESSION}", part.split_once("}}").map_or(part, |it| it.1)]);
    }
    plain
}
