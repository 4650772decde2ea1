//! Finds the changes to configuration that make fewer tests run, or count.
//!
//! Each side of a file is read into its settings and its tasks, and the two are compared. A new or
//! a deleted file is never a finding, but like the rest of the change it may account for one: a
//! setting has only moved, or a new script runs the tests that an old one now leaves out.

mod commands;
mod formats;
mod recipes;
mod reference;
mod runs;
mod selection;
mod settings;
mod tasks;
mod version;

use std::collections::HashSet;
use std::time::Instant;

use gate_base::file_kind::{TestConfiguration, is_test_configuration};
use gate_base::{Rewrite, sort};

pub(crate) use self::reference::reference;
use self::selection::{Circumstances, plain, words};
use self::version::{Passage, Version};
use crate::change::{Hunk, Lines, Located, NotChecked, Results};
use crate::waiver::PHRASE;
use crate::{FileChange, Finding, Kind, Waiver};

/// A configuration file of which only some hunks are known.
pub(crate) struct Excerpt {
    path: String,
    before: Vec<Passage>,
    after: Vec<Passage>,
}

/// One way in which a file now runs or counts less.
struct Narrowing {
    /// The setting, script, target or step.
    subject: String,
    line: usize,
    before: String,
    after: String,
}

/// What the whole change did, against which each file is judged.
#[derive(Default)]
struct Change {
    circumstances: Circumstances,
    /// The patterns and filters that any file had before.
    earlier_values: HashSet<String>,
    /// Some file has a new task that runs tests.
    adds_test_task: bool,
    /// Some task runs more test commands than it did.
    adds_test_run: bool,
    adds_floor: bool,
}

struct File<'a> {
    path: &'a str,
    format: TestConfiguration,
    before: Option<Version>,
    after: Option<Version>,
}

/// The findings in the configuration among `files`, and in `excerpts`.
pub(crate) fn compare(
    files: &[FileChange],
    excerpts: &[Excerpt],
    deadline: Option<Instant>,
) -> Results {
    let (mut results, mut read) = (Results::default(), Vec::new());
    let mut add = |path, before: Option<Vec<Passage>>, after: Option<Vec<Passage>>| {
        let Some(format) = TestConfiguration::of(path) else { return };
        let is_compared = before.is_some() && after.is_some();
        let version = |side: Option<_>| side.map(|it| Version::read(format, path, it, deadline));
        match (version(after).transpose(), version(before).transpose()) {
            (Ok(after), Ok(before)) => read.push(File { path, format, before, after }),
            _ if !is_compared => {}
            (Err(why), _) => results.unchecked.push(NotChecked { path: path.into(), why }),
            (_, Err(why)) => {
                let why = format!("its earlier version is {why}");
                results.unchecked.push(NotChecked { path: path.into(), why });
            }
        }
    };
    let partial: HashSet<_> = excerpts.iter().map(|it| it.path.as_str()).collect();
    for FileChange { before, after } in files {
        let whole =
            |side: &Option<crate::Version>| Some(vec![Passage::whole(&side.as_ref()?.source)]);
        let path = after.as_ref().or(before.as_ref()).map(|it| it.path.as_str());
        // What stands in for a file that is known from its hunks is of no use here.
        if let Some(path) = path.filter(|it| is_test_configuration(it) && !partial.contains(it)) {
            add(path, whole(before), whole(after));
        }
    }
    for Excerpt { path, before, after } in excerpts {
        add(path, Some(before.clone()), Some(after.clone()));
    }
    if read.iter().any(|file| file.before.is_some() && file.after.is_some()) {
        let change = Change::of(files, &read);
        results.findings = read.iter().flat_map(|file| file.findings(&change)).collect();
    }
    results
}

impl Excerpt {
    pub(crate) fn new(path: &str, hunks: &[Hunk<'_>]) -> Self {
        let passage = |hunk: &Hunk<'_>, side: &Lines<'_>| {
            Passage::part(&side.lines.join("\n"), side.offset + 1, hunk.heading)
        };
        Self {
            path: path.to_owned(),
            before: hunks.iter().map(|hunk| passage(hunk, &hunk.old)).collect(),
            after: hunks.iter().map(|hunk| passage(hunk, &hunk.new)).collect(),
        }
    }
}

impl Change {
    fn of(files: &[FileChange], configuration: &[File<'_>]) -> Self {
        let mut change = Self { circumstances: Circumstances::of(files), ..Self::default() };
        let nothing = Version::default();
        for file in configuration {
            let [before, after] =
                [&file.before, &file.after].map(|it| it.as_ref().unwrap_or(&nothing));
            change.adds_floor |= after.settings.has_floor() && !before.settings.has_floor();
            change.earlier_values.extend(before.settings.all.iter().map(|it| plain(&it.value)));
            if file.before.is_none() {
                let values =
                    after.settings.all.iter().filter(|it| it.effect == settings::Effect::Includes);
                change.circumstances.arrived.extend(values.flat_map(|it| words(&it.value)));
                change.adds_test_task |= file.format == TestConfiguration::RunnerScript;
            }
            for (name, task) in &before.tasks {
                if !after.tasks.contains_key(name) {
                    change.circumstances.departed.extend(words(name));
                    let filters = task.runs.iter().flat_map(|run| &run.verification.scope.filters);
                    let values = filters.filter_map(|it| Some(it.split_once(' ')?.1.to_owned()));
                    change.earlier_values.extend(values);
                }
            }
            for (name, task) in after.tasks.iter().filter(|(name, _)| *name != "addopts") {
                let earlier = before.tasks.get(name);
                change.adds_test_run |= task.runs.len() > earlier.map_or(0, |it| it.runs.len());
                if earlier.is_none() && !task.runs.is_empty() {
                    change.adds_test_task = true;
                    let commands = task.runs.iter().map(|run| &run.verification.command);
                    let texts = commands.chain([name]);
                    change.circumstances.arrived.extend(texts.flat_map(|it| words(it)));
                }
            }
        }
        change
    }
}

impl File<'_> {
    fn findings(&self, change: &Change) -> Vec<Located> {
        let (Some(before), Some(after)) = (&self.before, &self.after) else { return Vec::new() };
        let are_jobs = self.format == TestConfiguration::Workflow;
        let mut found = settings::compare(&before.settings, &after.settings, change);
        found.extend(
            commands::Tasks { before: &before.tasks, after: &after.tasks, are_jobs, change }
                .compare(),
        );
        let keeps_its_tasks = before.tasks.keys().all(|name| after.tasks.contains_key(name));
        if after.is_whole() && keeps_its_tasks && !change.adds_floor {
            found.extend(settings::removed_floors(&before.settings, &after.settings));
        }
        sort::by_key(&mut found, |it| it.line);
        found.dedup_by(|a, b| a.line == b.line && a.subject == b.subject);
        found.into_iter().map(|it| self.locate(it, before, after)).collect()
    }

    fn locate(&self, found: Narrowing, before: &Version, after: &Version) -> Located {
        let (line, source) = after.nearest_line(found.line);
        let waiver = [line, line - 1].into_iter().find_map(|number| {
            let text = after.nearest_line(number).1.trim();
            let applies = number == line || text.starts_with(['#', '/', ';', '<']);
            let new = || !before.contains(text);
            (applies && text.contains(PHRASE)).then(|| Waiver {
                line: number,
                text: text.into(),
                new: new(),
            })
        });
        let finding = Finding {
            path: self.path.to_owned(),
            line,
            span: source.len() - source.trim_start().len()..source.len(),
            kind: Kind::Narrowed,
            test: found.subject,
            marker: String::new(),
            blocking: false,
            weakens: true,
            rewrite: Some(Rewrite {
                before: shortened(found.before),
                after: shortened(found.after),
            }),
            waiver,
        };
        Located::new(finding, source)
    }
}

/// `text` on one line, and short enough for the ledger.
fn shortened(text: String) -> String {
    gate_base::text::clean(&text, 300)
}
