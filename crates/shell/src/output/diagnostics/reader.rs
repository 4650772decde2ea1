//! Picks the errors and summaries out of an output, line by line.

use super::Item;
use super::forms::Meaning::{self, *};
use super::forms::{AMBIGUOUS_FORMS, ANY, BIOME, FORMS, Form, GO, RUFF, RUSTC};
use crate::output::failures::name;
use crate::output::{lines, template};

/// What `output` reports. `tools` are those that the command line names.
pub(super) fn read(output: &str, tools: &[&str]) -> Vec<Item> {
    let named = AMBIGUOUS_FORMS.iter().filter(|(tool, ..)| tools.contains(tool));
    let mut reader = Reader { forms: FORMS.iter().chain(named).collect(), ..Reader::default() };
    lines::read_each(output, |line, _| {
        reader.read_form(line) || reader.read_place(&String::from_utf8_lossy(line)).is_some()
    });
    reader.items
}

#[derive(Default)]
struct Reader {
    forms: Vec<&'static Form>,
    items: Vec<Item>,
    /// The file whose problems ESLint is listing.
    heading: Option<String>,
    /// The file that Biome has named for the message that comes next.
    awaited_file: Option<String>,
    /// The last message, while its place is still to come.
    message: Option<Meaning>,
    /// Whether MSBuild has just counted its warnings.
    follows_warning_count: bool,
}

impl Reader {
    fn push(&mut self, tools: &'static str, meaning: Meaning, file: &str) {
        self.items.push(Item { tools, meaning, count: None, file: name(file.as_bytes()) });
    }

    /// Reads `line` if it has one of the known forms.
    fn read_form(&mut self, line: &[u8]) -> bool {
        // In every language, MSBuild ends with `2 Warning(s)` and then its count of errors.
        const ERROR_COUNT: Form = ("dotnet build", "%f %w$", Error);
        let is_warning_count = template::fits_any(&["%n %w$"], line) && line.ends_with(b")");
        let is_error_count = std::mem::take(&mut self.follows_warning_count);
        self.follows_warning_count = is_warning_count && !is_error_count;

        let fit = |(tools, form, meaning): &Form| {
            Some((*tools, template::fit(form.as_bytes(), line)?, *meaning))
        };
        let mut forms = self.forms.iter().copied().chain(is_error_count.then_some(&ERROR_COUNT));
        let Some((tools, found, meaning)) = forms.find_map(fit) else { return is_warning_count };
        let count = found.numbers.failed;
        let meaning = match meaning {
            ErrorMessage | OtherMessage => {
                self.message = Some(meaning);
                if let Some(file) = self.awaited_file.take().filter(|_| meaning == ErrorMessage) {
                    self.push(BIOME, Error, &file);
                }
                return true;
            }
            Fixed if found.numbers.all_passed() => Clean,
            Fixed => Error,
            Error if count == Some(0) => NoErrorYet,
            meaning => meaning,
        };
        self.items.push(Item { tools, meaning, count, file: found.file.and_then(name) });
        true
    }

    /// Reads `line` if it names a file or a position in one.
    fn read_place(&mut self, line: &str) -> Option<()> {
        let after = |prefixes: &[&str]| prefixes.iter().find_map(|it| line.strip_prefix(it));
        if let Some(place) = after(&["--> ", "╭─[", ",-["]) {
            let file = location(place)?.file;
            match self.message.take() {
                Some(ErrorMessage) if file.ends_with(".rs") => self.push(RUSTC, Error, file),
                Some(ErrorMessage) if file.ends_with(".py") => self.push("ty check", Error, file),
                Some(ErrorMessage) => self.push(ANY, Error, file),
                // Ruff gives no severity. For other tools this is a note, or its message was cut.
                None if !file.ends_with(".rs") => self.push(RUFF, Finding, file),
                _ => {}
            }
        } else if let Some(place) = after(&["Diff in "]) {
            self.push("cargo fmt", Error, location(place)?.file);
        } else if let Some(file) = after(&["[warn] "]).filter(|file| is_file(file)) {
            self.push("prettier", Error, file);
        } else if line.ends_with('━') {
            let place = after(&["at "]).unwrap_or(line).trim_end_matches(['━', ' ']);
            let file = location(place).map(|it| it.file).or(place.strip_suffix(" format"));
            self.awaited_file = Some(file.filter(|file| is_file(file))?.to_owned());
        } else if let Some(severity) = listed_severity(line) {
            if matches!(severity, "error" | "Error:" | "✖") {
                self.push("eslint, stylelint", Error, &self.heading.clone()?);
            }
        } else if let Some(location) = location(after(&["vet: "]).unwrap_or(line)) {
            let (tools, meaning) = location.classify()?;
            self.push(tools, meaning, location.file);
        } else {
            let is_heading = is_file(line) && line.contains(['/', '\\']);
            self.heading = Some(is_heading.then(|| line.to_owned())?);
        }
        Some(())
    }
}

/// The word after the position in one of ESLint's rows, such as `3:1  error  Unexpected var`.
fn listed_severity(line: &str) -> Option<&str> {
    let mut words = line.split_whitespace();
    let (row, column) = words.next()?.split_once(':')?;
    row.parse::<u32>().and(column.parse::<u32>()).ok().and(words.next())
}

/// A line that starts with `file:12`, `file:12:3` or `file(12,3)`.
struct Location<'a> {
    file: &'a str,
    has_column: bool,
    message: &'a str,
}

fn location(line: &str) -> Option<Location<'_>> {
    let starts_number = |at: &usize| line[at + 1..].starts_with(|c: char| c.is_ascii_digit());
    let end = line.match_indices([':', '(']).map(|(at, _)| at).find(starts_number)?;
    let rest = line[end..].trim_start_matches(|c: char| c.is_ascii_digit() || ":(,)".contains(c));
    let position = line[end + 1..line.len() - rest.len()].trim_end_matches(':');
    is_file(&line[..end]).then(|| Location {
        file: &line[..end],
        has_column: position.contains([':', ',']),
        message: rest.trim_start_matches([':', ' ', '-']),
    })
}

impl Location<'_> {
    /// The tools that print such a line and what it means, unless it is harmless.
    fn classify(&self) -> Option<(&'static str, Meaning)> {
        let Self { file, has_column, message } = *self;
        let first = message.split([' ', ':', '[']).next()?;
        let is_rule_code = first.len() > 2
            && first.starts_with(|c: char| c.is_ascii_uppercase())
            && first.ends_with(|c: char| c.is_ascii_digit());
        Some(match first {
            "error" if message.starts_with("error TS") => ("tsc", Error),
            "error" if message.starts_with("error CS") => ("dotnet build", Error),
            "error" if file.ends_with(".rs") => (RUSTC, Error),
            "error" if file.ends_with(".py") && message.ends_with(']') => ("mypy", Error),
            "error" if file.ends_with(".py") && has_column => ("pyright", Error),
            "error" | "Error" | "fatal" => (ANY, Error),
            _ if is_rule_code && has_column && file.ends_with(".py") => {
                ("flake8, pylint, ruff check", Error)
            }
            _ if is_rule_code && has_column => (ANY, Error),
            "C" | "W" | "E" | "F" if !message.contains("[Corrected]") => ("rubocop", Finding),
            // Go's tools name no severity, and a test's log has no column.
            _ if file.ends_with(".go") && has_column && !message.is_empty() => (GO, Error),
            _ if file.ends_with(".go") && message.ends_with(')') => ("golangci-lint run", Finding),
            _ => return None,
        })
    }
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
