//! What linters, type checkers and compilers print, and the result that it shows.

mod forms;
mod reader;

use super::failures::MAX_FAILURES;
use crate::{Counts, Failure, Outcome, Verdict};

use forms::{ANY, Meaning};

/// The errors and summaries in one output.
pub(crate) struct Diagnostics<'a> {
    items: Vec<Item>,
    tools: Vec<&'a str>,
}

/// One line that says something of a result.
struct Item {
    /// The tools that print such a line, separated by commas, or [`ANY`].
    tools: &'static str,
    meaning: Meaning,
    count: Option<u64>,
    file: Option<String>,
}

impl Item {
    fn is_from(&self, tool: &str) -> bool {
        self.tools.split(", ").any(|name| name == tool)
    }
}

/// How an output relates to the command whose result is asked for.
#[derive(Clone, Copy)]
pub(crate) struct View {
    /// No other command can have printed errors into it.
    pub is_alone: bool,
    /// It holds the last lines that the command printed.
    pub shows_end: bool,
}

impl View {
    pub const WHOLE: Self = Self { is_alone: true, shows_end: true };
}

impl<'a> Diagnostics<'a> {
    /// `tools` are those that the command line names, each as often as it runs.
    pub fn of(output: &str, tools: Vec<&'a str>) -> Self {
        Self { items: reader::read(output, &tools), tools }
    }

    /// The result of `tool`, or with `None` of whichever tools printed here.
    pub fn outcome(&self, tool: Option<&str>, view: View) -> Option<Outcome> {
        let is_own = |item: &&Item| match tool {
            _ if item.tools == ANY => view.is_alone,
            // A build may run another tool, as Gradle runs javac.
            Some(tool) => item.is_from(tool) || (view.is_alone && item.meaning == Meaning::Error),
            None => true,
        };
        let own =
            |meaning| self.items.iter().filter(is_own).filter(move |it| it.meaning == meaning);
        let errors: Vec<_> = own(Meaning::Error).collect();
        let counts_none = own(Meaning::NoErrorYet).any(|item| item.count.is_some());
        // A tool's own count of no errors is surer than the shape of a line. In a task, though,
        // that line may be the next tool's.
        let is_overruled = counts_none && errors.iter().all(|item| item.tools == ANY);

        if errors.is_empty() || (is_overruled && tool.is_some()) {
            let is_clean = own(Meaning::Clean).next().is_some();
            let has_ended = view.shows_end && (is_clean || own(Meaning::NoErrorYet).count() > 0);
            return (has_ended || (is_clean && tool.is_some())).then(|| Verdict::Passed.into());
        }
        let is_shared = |item: &&Item| self.tools.iter().filter(|it| item.is_from(it)).count() > 1;
        if is_overruled || (tool.is_some() && errors.iter().all(is_shared)) {
            return None;
        }
        let failed = errors.iter().filter_map(|item| item.count).reduce(u64::saturating_add);
        Some(Outcome {
            verdict: Verdict::Failed,
            counts: Counts { failed, ..Counts::default() },
            failures: self.files_with(&errors),
        })
    }

    /// The files that `errors` name, and those in which the same tools found something.
    fn files_with(&self, errors: &[&Item]) -> Vec<Failure> {
        let mut tools: Vec<_> = errors.iter().flat_map(|item| item.tools.split(", ")).collect();
        tools.sort_unstable();
        tools.dedup();
        let findings = self.items.iter().filter(|item| {
            item.meaning == Meaning::Finding && tools.iter().any(|tool| item.is_from(tool))
        });
        let mut failures = Vec::new();
        for file in errors.iter().copied().chain(findings).filter_map(|item| item.file.clone()) {
            let failure = Failure { file: Some(file), test: None };
            if failures.len() < MAX_FAILURES && !failures.contains(&failure) {
                failures.push(failure);
            }
        }
        failures
    }
}
