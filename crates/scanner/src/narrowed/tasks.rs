//! The commands that a file holds: a package's scripts, tox's and pytest's own, and CI steps.

use gate_base::file_kind::TestConfiguration;

use super::formats::Node;

/// One shell script of a task.
#[derive(Clone, Default)]
pub struct Step {
    /// The script, target or CI job.
    pub task: String,
    /// The step's own name, or else its task's.
    pub name: String,
    pub script: String,
    pub line: usize,
    /// It is an action, or is written for another shell, so what it does is not known.
    pub is_opaque: bool,
    /// The shell's options, as arguments for `set`.
    pub options: &'static str,
    pub dir: String,
    /// The setting with which it does not run or cannot fail, and that setting's line.
    pub excuse: Option<(String, usize)>,
}

/// The settings with which a CI job or step does not run, or cannot fail.
#[rustfmt::skip]
pub const EXCUSES: &[(&str, &str)] = &[
    ("continue-on-error", "true"), ("allow_failure", "true"), ("continueOnError", "true"),
    ("if", "false"), ("enabled", "false"), ("when", "manual"), ("when", "never"),
];
const SCRIPT_KEYS: [&str; 4] = ["run", "script", "command", "bash"];

/// The steps under `root`, which is the tree of `text`.
pub fn steps(format: TestConfiguration, root: &Node, text: &str) -> Vec<Step> {
    let mut steps = Vec::new();
    match format {
        TestConfiguration::Workflow => {
            // GitHub Actions lets a pipe hide a failure unless the shell is named. GitLab never does.
            let is_strict = text.contains("shell:") || !text.contains("run:");
            let options = if is_strict { "-eo pipefail" } else { "-e" };
            add_jobs(root, &Step { options, ..Step::default() }, text, &mut steps);
        }
        TestConfiguration::Package | TestConfiguration::Toml | TestConfiguration::Ini => {
            add_scripts(root, format == TestConfiguration::Package, &mut steps);
        }
        _ => {}
    }
    steps
}

impl Step {
    pub fn new(task: &str, script: &str, line: usize) -> Self {
        let task = &task[..task.floor_char_boundary(200)];
        Self {
            task: task.into(),
            name: task.into(),
            script: script.into(),
            line,
            ..Self::default()
        }
    }
}

/// `is_scripts` says that the values directly under `node` are scripts. In a hunk of a
/// `package.json` that is assumed at the top, since the line `"scripts"` is seldom in sight.
fn add_scripts(node: &Node, is_scripts: bool, steps: &mut Vec<Step>) {
    let has_options = node.get("addopts").or(node.get("ini_options")).is_some();
    if matches!(&*node.key, "pytest" | "ini_options") && !has_options {
        steps.push(Step::new("addopts", "pytest", node.line));
    }
    for child in &node.children {
        if child.key == "addopts" {
            // An item of a list in TOML is one argument, unless it starts with an option.
            let argument = |it: &Node| match it.text.contains(' ') && !it.text.starts_with('-') {
                true if child.text.is_empty() => format!(" '{}'", it.text),
                _ => format!(" {}", it.text.replace(['\n', '\\'], " ")),
            };
            let arguments: String = child.values().map(argument).collect();
            steps.push(Step::new("addopts", &format!("pytest{arguments}"), child.line));
        } else if child.key == "commands" && node.key == "testenv" {
            for command in child.values() {
                let script = command.text.trim_start_matches(['-', ' ']).replace("{posargs", "${A");
                let excuse = command.text.starts_with('-').then(|| ("-".into(), command.line));
                steps.push(Step { excuse, ..Step::new("testenv", &script, command.line) });
            }
        } else if is_scripts && !child.text.is_empty() {
            steps.push(Step::new(&child.key, &child.text, child.line));
        } else {
            add_scripts(child, matches!(&*child.key, "scripts" | "tasks"), steps);
        }
    }
}

/// `outer` holds what `node` inherits from the job or the step around it.
fn add_jobs(node: &Node, outer: &Step, text: &str, steps: &mut Vec<Step>) {
    let text_of = |key| node.get(key).map(|it| &*it.text).filter(|it| (1..200).contains(&it.len()));
    let mut own = outer.clone();
    if own.task.is_empty() && !matches!(&*node.key, "" | "jobs" | "steps" | "run" | "script") {
        own = Step { options: own.options, ..Step::new(&node.key, "", 0) };
    }
    own.name = text_of("name").or(text_of("displayName")).map_or(own.name, str::to_owned);
    own.dir = text_of("working-directory").map_or(own.dir, str::to_owned);
    let is_excuse = |it: &&Node| {
        let value = it.text.trim_start_matches("${{").trim_end_matches("}}").trim();
        EXCUSES.iter().any(|(key, excuse)| *key == it.key && excuse.eq_ignore_ascii_case(value))
    };
    // A later step may fail the job in this one's place.
    let is_asked = || text_of("id").is_some_and(|id| text.contains(&format!("steps.{id}.outcome")));
    if let Some(excuse) = node.children.iter().find(is_excuse).filter(|_| !is_asked()) {
        own.excuse = Some((format!("{}: {}", excuse.key, excuse.text), excuse.line));
    }
    let is_foreign = text_of("shell").is_some_and(|it| !it.starts_with("bash") && it != "sh");
    for child in &node.children {
        // A hunk may start inside a script, whose lines then have no key.
        let is_stray = child.key.is_empty() && node.line == 0;
        let is_action = matches!(&*child.key, "uses" | "task");
        if SCRIPT_KEYS.contains(&&*child.key) || is_stray || is_action {
            let step = |it: &Node| {
                let is_opaque = is_action || is_foreign;
                Step { script: it.text.clone(), line: it.line, is_opaque, ..own.clone() }
            };
            steps.extend(child.values().map(step));
        }
        if !child.children.is_empty() {
            add_jobs(child, &own, text, steps);
        }
    }
}
