//! One side of a configuration file, read into its settings and its tasks.

use std::collections::BTreeMap;
use std::time::Instant;

use gate_base::file_kind::TestConfiguration;
use gate_base::files::file_name;

use super::formats::{self, Unreadable};
use super::runs::{self, Task};
use super::settings::Settings;
use super::{recipes, tasks};
use crate::ScanError;
use crate::source::{self, Source};

/// A larger file is not checked.
pub const MAX_BYTES: usize = 512 << 10;
/// Test commands are compared each with each, so a file with more is not checked.
pub const MOST_RUNS: usize = 500;

/// A whole file, or the lines of one hunk.
#[derive(Clone)]
pub struct Passage {
    text: String,
    first_line: usize,
    /// For a hunk, the line before it that git repeats in its header.
    heading: Option<String>,
}

#[derive(Default)]
pub struct Version {
    pub settings: Settings,
    pub tasks: BTreeMap<String, Task>,
    passages: Vec<Passage>,
}

impl Passage {
    pub fn whole(text: &str) -> Self {
        Self { text: Source::new(text).text.into_owned(), first_line: 1, heading: None }
    }

    pub fn part(text: &str, first_line: usize, heading: &str) -> Self {
        Self { first_line, heading: Some(heading.to_owned()), ..Self::whole(text) }
    }
}

impl Version {
    pub fn read(
        format: TestConfiguration,
        path: &str,
        passages: Vec<Passage>,
        deadline: Option<Instant>,
    ) -> Result<Self, Unreadable> {
        if passages.iter().map(|it| it.text.len()).sum::<usize>() > MAX_BYTES {
            return Err(format!("larger than the limit of {} KiB", MAX_BYTES >> 10));
        }
        if deadline.is_some_and(|deadline| Instant::now() >= deadline) {
            return Err(ScanError::TimedOut.to_string());
        }
        let (mut settings, mut steps) = (Settings::default(), Vec::new());
        for Passage { text, first_line, heading } in &passages {
            if source::is_binary(text) {
                return Err(ScanError::Binary.to_string());
            }
            let tree = match heading {
                _ if format == TestConfiguration::Recipes => {
                    let target = heading.as_ref().and_then(|it| it.split_once(':'));
                    let (variables, recipes) =
                        recipes::read(text, *first_line, target.map_or("", |it| it.0));
                    steps.extend(recipes);
                    variables
                }
                Some(_) => formats::read_passage(format, text, *first_line)?,
                None => formats::read(format, path, text, deadline)?,
            };
            settings.add(format, &tree, &tool_of(path), "");
            steps.extend(tasks::steps(format, &tree, text));
        }
        let tasks = runs::tasks(&steps, &mut settings.all);
        if tasks.values().map(|task| task.runs.len()).sum::<usize>() > MOST_RUNS {
            return Err(format!("past the limit of {MOST_RUNS} test commands"));
        }
        Ok(Self { settings, tasks, passages })
    }

    pub fn is_whole(&self) -> bool {
        self.passages.iter().all(|it| it.heading.is_none())
    }

    pub fn contains(&self, text: &str) -> bool {
        self.passages.iter().any(|it| it.text.contains(text))
    }

    /// The line with this number, or the last one before it, with its own number.
    pub fn nearest_line(&self, number: usize) -> (usize, &str) {
        let passage = self.passages.iter().rfind(|it| it.first_line <= number);
        let line = passage.and_then(|it| (it.first_line..=number).zip(it.text.lines()).last());
        line.unwrap_or((number.max(1), ""))
    }
}

/// The tool that a file is named for, such as the `mocha` of `.mocharc.json`.
fn tool_of(path: &str) -> String {
    let name = file_name(path).to_ascii_lowercase();
    let first = name.split(['.', '-']).find(|word| !word.is_empty()).unwrap_or_default();
    first.trim_end_matches("rc").to_owned()
}
