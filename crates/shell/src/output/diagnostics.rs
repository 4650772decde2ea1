//! What linters, type checkers and compilers print, and the last lines of task runners.

use super::failures::{MAX_FAILURES, name};
use super::{lines, template};
use crate::{Counts, Failure, Outcome, Verdict};

use Meaning::*;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Meaning {
    Clean,
    /// Red, unless it counts no error.
    Errors,
    /// An error whose place is on the next line that starts with an arrow.
    Located,
    /// As [`Located`], for a warning.
    Warning,
}

/// Stands for the tools of a line that is an error only if a summary counts errors.
const NEEDS_SUMMARY: &str = "?";
const RUSTC: &str = "cargo build, cargo clippy, cargo doc, rustc";

/// The tools that print a line, the [template](super::template) for it, and what it means.
#[rustfmt::skip]
const FORMS: &[(&str, &str, Meaning)] = &[
    ("mypy", "Found %f errors? in %n files? (", Errors),
    ("mypy", "Success: no issues found", Clean),
    ("tsc", "Found %f errors? in ", Errors),
    ("ruff check", "Found %n errors? (%n fixed, %f remaining)", Errors),
    ("ruff check, biome check, tsc", "Found %f errors?.$", Errors),
    ("ruff check, ty check", "All checks passed!", Clean),
    ("ty check", "Found %n diagnostics?$", Warning),
    ("pyright", "%f errors?, %n warnings?, %n ", Errors),
    ("ruff format", "Would reformat: %F$", Errors),
    ("ruff format", "%f files? would be reformatted", Errors),
    ("ruff format", "%n files? already formatted$", Clean),
    ("black", "would reformat %F$", Errors),
    ("black", "%n files? would be left unchanged.$", Clean),
    ("eslint, stylelint", "✖ %n problems? (%f errors?, ", Errors),
    ("eslint", "ESLint found too many warnings", Errors),
    ("eslint", "✔ No ESLint warnings or errors", Clean),
    ("oxlint", "Found %n warnings? and %f errors?.$", Errors),
    ("biome check, biome format", "Checked %n files? in ", Clean),
    ("svelte-check", "svelte-check found %f errors? ", Errors),
    ("prettier", "[warn] Code style issues found", Errors),
    ("prettier", "All matched files use Prettier code style", Clean),
    ("vite build", "✓ built in ", Clean),
    ("vite build", "error during build:", Errors),
    ("vite build", "Failed to compile.$", Errors),
    (RUSTC, "error: could not compile %* due to %f previous", Errors),
    (RUSTC, "error: could not compile ", Errors),
    (RUSTC, "error: aborting due to ", Errors),
    (RUSTC, "Finished %*target(s) in ", Clean),
    ("cargo fmt", "Diff in %F.rs", Errors),
    ("golangci-lint run", "%f issues.$", Errors),
    ("golangci-lint run", "%f issues:$", Errors),
    ("rubocop", "%n files? inspected, no offenses detected", Clean),
    ("rubocop", "%n files? inspected, %* corrected$", Warning),
    ("rubocop", "%n files? inspected, %f offenses? detected", Errors),
    ("srb tc", "No errors! Great job.", Clean),
    ("srb tc", "Errors: %f$", Errors),
    ("phpstan", "[OK] No errors", Clean),
    ("phpstan", "[ERROR] Found %f errors?", Errors),
    ("psalm", "No errors found!", Clean),
    ("psalm", "%f errors? found$", Errors),
    ("mix credo", "%n mods/funs, found no issues.", Clean),
    ("mix credo", "%n mods/funs, found %n ", Errors),
    ("mix dialyzer", "done (passed successfully)", Clean),
    ("mix dialyzer", "done (warnings were emitted)", Errors),
    ("mix compile", "== Compilation error in file %F ==", Errors),
    ("mix compile", "Compilation failed due to warnings", Errors),
    ("mix format", "** (Mix) mix format failed", Errors),
    ("swiftlint", "Done linting! Found %n violations?, %f serious", Errors),
    ("swift build", "Build complete!", Clean),
    ("dart analyze", "No issues found!", Clean),
    ("dart analyze", "error - %F:%n:%n - ", Errors),
    ("dart analyze", "error • %* • %F:%n:%n • ", Errors),
    ("dotnet build", "Build succeeded", Clean),
    ("dotnet build", "Build FAILED.$", Errors),
    ("dotnet build", "%f Error(s)$", Errors),
    ("mvn, gradle", "BUILD SUCCESS", Clean),
    ("mvn, gradle", "BUILD FAIL", Errors),
    ("mvn", "[ERROR] %F:[%n,%n] ", Errors),
    ("gradle", "e: file://%F:%n:%n ", Errors),
    ("shellcheck", "In %F line %n:$", Errors),
    ("", "error: ", Located),
    ("", "error[%*]: ", Located),
    ("", "warning: ", Warning),
    ("", "warning[%*]: ", Warning),
];

/// The lines with which a task runner says that its task failed.
#[rustfmt::skip]
const TASK_FAILED: &[&str] = &[
    "make%*: *** [%*] Error %n$", "npm %w Lifecycle script ", "npm ERR! Test failed", "npm ERR! code ELIFECYCLE",
    "ELIFECYCLE ", "ERR_PNPM_RECURSIVE_RUN_FIRST_FAIL ", "error Command failed with exit code ",
    "error: script %* exited with code ", "error: Recipe %* failed ", "task: Failed to run task ",
    "ERROR task failed", "ERROR run failed: command", "Failed: %*#", "NX Running target%* failed",
    "Failed tasks:$", "ninja: build stopped", "** BUILD FAILED **", "rake aborted!",
];

/// What the last lines of a task runner in `output` say of its task.
pub(crate) fn task_verdict(output: &str) -> Option<Verdict> {
    let mut verdict = None;
    lines::read_each(output, |line, _| {
        // pnpm pads its labels with thin spaces.
        let line = String::from_utf8_lossy(line).replace('\u{2009}', " ");
        let line = line.trim().as_bytes();
        let tasks = template::fit(b"Tasks: %p successful, %t total$", line).map(|it| it.numbers);
        if template::fits_any(TASK_FAILED, line) {
            verdict = Some(Verdict::Failed);
        } else if tasks.is_some_and(super::counts::Numbers::all_passed)
            || template::fits_any(&["NX Successfully ran target", "** BUILD SUCCEEDED **"], line)
        {
            verdict.get_or_insert(Verdict::Passed);
        }
        false
    });
    verdict
}

/// The errors and summaries in one output.
#[derive(Default)]
pub(crate) struct Diagnostics {
    items: Vec<Item>,
}

struct Item {
    /// The tools that print such a line, separated by commas. Empty if any may.
    tools: &'static str,
    is_error: bool,
    count: Option<u64>,
    file: Option<String>,
}

impl Diagnostics {
    pub fn of(output: &str) -> Self {
        let mut reader = Reader::default();
        lines::read_each(output, |line, _| reader.read(line));
        Self { items: reader.items }
    }

    /// The result of `tool`, or with `None` of whichever tools printed here. Lines that any tool
    /// may print count only if it `is_alone`.
    pub fn outcome(&self, tool: Option<&str>, is_alone: bool) -> Option<Outcome> {
        let is_own = |item: &&Item| match tool {
            _ if item.tools == NEEDS_SUMMARY => false,
            _ if item.tools.is_empty() => is_alone,
            Some(tool) => {
                item.tools.split(", ").any(|name| name == tool) || (is_alone && item.is_error)
            }
            None => true,
        };
        let own = || self.items.iter().filter(is_own);
        let errors = || own().filter(|item| item.is_error);
        // A tool's own count of no errors is surer than the shape of a line.
        let is_clean =
            own().any(|item| item.count == Some(0)) && errors().all(|item| item.tools.is_empty());
        if is_clean || errors().next().is_none() {
            return own().next().map(|_| Verdict::Passed.into());
        }
        let mut outcome = Outcome::from(Verdict::Failed);
        let failed = errors().filter_map(|item| item.count).reduce(u64::saturating_add);
        outcome.counts = Counts { failed, ..Counts::default() };
        let located = self
            .items
            .iter()
            .filter(|it| it.is_error && (is_own(it) || matches!(it.tools, "" | NEEDS_SUMMARY)));
        for file in located.filter_map(|item| item.file.clone()) {
            let failure = Failure { file: Some(file), test: None };
            if outcome.failures.len() < MAX_FAILURES && !outcome.failures.contains(&failure) {
                outcome.failures.push(failure);
            }
        }
        Some(outcome)
    }
}

#[derive(Default)]
struct Reader {
    items: Vec<Item>,
    /// The file whose problems ESLint is listing.
    heading: Option<String>,
    /// Whether the last message whose place is still to come was a warning.
    in_warning: bool,
}

impl Reader {
    fn read(&mut self, bytes: &[u8]) -> bool {
        let fit = |(tools, form, meaning): &(_, &str, _)| {
            Some((*tools, template::fit(form.as_bytes(), bytes)?, *meaning))
        };
        if let Some((tools, found, meaning)) = FORMS.iter().find_map(fit) {
            let count = found.numbers.failed;
            self.in_warning = meaning == Warning;
            if matches!(meaning, Clean | Errors) {
                let is_error = meaning == Errors && count != Some(0);
                let suffix = if tools == "cargo fmt" { ".rs" } else { "" };
                let file = found.file.and_then(name).map(|file| file + suffix);
                self.items.push(Item { tools, is_error, count, file });
            }
            return true;
        }
        let line = String::from_utf8_lossy(bytes);
        let Some((tools, file)) = self.error_in(&line) else { return false };
        self.items.push(Item { tools, is_error: true, count: None, file: name(file.as_bytes()) });
        true
    }

    /// The tools that print `line` and the file that it names, if it reports an error.
    fn error_in(&mut self, line: &str) -> Option<(&'static str, String)> {
        if let Some(place) = line.strip_prefix("--> ").or(line.strip_prefix("╭─[")) {
            return location(place)
                .filter(|_| !self.in_warning)
                .map(|(file, _)| ("", file.to_owned()));
        }
        if let Some(file) = line.strip_prefix("[warn] ").filter(|file| is_file(file)) {
            return Some(("prettier", file.to_owned()));
        }
        let mut words = line.split_whitespace();
        let position = words.next()?.split_once(':');
        if position.is_some_and(|(row, _)| row.parse::<u32>().is_ok()) {
            let is_error = matches!(words.next()?, "error" | "Error:" | "✖");
            return self
                .heading
                .clone()
                .filter(|_| is_error)
                .map(|file| ("eslint, stylelint", file));
        }
        let Some((file, rest)) = location(line) else {
            if is_file(line) {
                self.heading = Some(line.to_owned());
            }
            return None;
        };
        let message = rest.text.trim_start_matches([':', ' ', '-']);
        let first = message.split([' ', ':', '[']).next()?;
        let is_rule_code = first.len() > 2
            && first.starts_with(|c: char| c.is_ascii_uppercase())
            && first.ends_with(|c: char| c.is_ascii_digit());
        let tools = match first {
            "error" if message.starts_with("error TS") => "tsc",
            "error" if file.ends_with(".py") && message.ends_with(']') => "mypy",
            "error" | "Error" | "fatal" => "",
            _ if is_rule_code && rest.has_column => "",
            // Go's tools name no severity.
            _ if file.ends_with(".go") && rest.has_column && !message.is_empty() => "",
            // Biome heads warnings and errors alike, so only its summary can make these count.
            _ if message.ends_with('━') => NEEDS_SUMMARY,
            _ => return None,
        };
        Some((tools, file.to_owned()))
    }
}

/// What follows the line and column of a location.
struct AfterLocation<'a> {
    text: &'a str,
    has_column: bool,
}

/// The file in a line that starts with `file:12`, `file:12:3` or `file(12,3)`.
fn location(line: &str) -> Option<(&str, AfterLocation<'_>)> {
    let line = line.strip_prefix("vet: ").unwrap_or(line);
    let starts_number = |at: &usize| line[at + 1..].starts_with(|c: char| c.is_ascii_digit());
    let end = line.match_indices([':', '(']).map(|(at, _)| at).find(starts_number)?;
    let text = line[end..].trim_start_matches(|c: char| c.is_ascii_digit() || ":(,)".contains(c));
    let position = line[end + 1..line.len() - text.len()].trim_end_matches(':');
    let after = AfterLocation { text, has_column: position.contains([':', ',']) };
    is_file(&line[..end]).then_some((&line[..end], after))
}

/// Whether `text` is a path with an extension. It may hold spaces, but no prefix or sentence.
fn is_file(text: &str) -> bool {
    let extension = text.rsplit_once('.').map_or("", |(_, extension)| extension);
    let is_sentence = text.matches(' ').count() > if text.contains(['/', '\\']) { 3 } else { 1 };
    extension.starts_with(|c: char| c.is_ascii_lowercase())
        && extension.chars().all(|c| c.is_ascii_alphanumeric())
        && !text.get(2..).unwrap_or_default().contains([':', '"', '\'', '`', '|'])
        && !(text.starts_with('[') && text.contains("] "))
        && !is_sentence
}
