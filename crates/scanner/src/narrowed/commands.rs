//! How a change to a task's commands loses tests: a run is filtered, cannot fail, or is gone.

use std::collections::BTreeMap;

use gate_shell::{Checker, Verification};

use super::runs::{Run, Task, is_for_tests};
use super::selection::{is_computed, words};
use super::{Change, Narrowing};

/// The options that leave out files, and those that leave out tests by name.
const EXCLUDING_FILES: [&str; 4] =
    ["--ignore", "--ignore-glob", "--exclude", "--testPathIgnorePatterns"];
const EXCLUDING_NAMES: [&str; 4] = ["--deselect", "--skip", "-skip", "--grep-invert"];

/// The tasks of one file on each side of a change.
pub struct Tasks<'a> {
    pub before: &'a BTreeMap<String, Task>,
    pub after: &'a BTreeMap<String, Task>,
    /// They are the jobs of a workflow, all of which run.
    pub are_jobs: bool,
    pub change: &'a Change,
}

impl Tasks<'_> {
    pub fn compare(&self) -> Vec<Narrowing> {
        let mut found = Vec::new();
        for (name, old) in self.before.iter().filter(|(_, old)| !old.runs.is_empty()) {
            let Some(new) = self.after.get(name) else { continue };
            let is_kept = |run: &Run, others: &[Run]| others.iter().any(|it| is_same(run, it));
            let lost = old.runs.iter().filter(|run| run.counts && !is_kept(run, &new.runs));
            let lost: Vec<_> = lost.collect();
            if lost.is_empty() || !(self.are_jobs || is_for_tests(name)) {
                continue;
            }
            let gained: Vec<_> = new.runs.iter().filter(|run| !is_kept(run, &old.runs)).collect();
            let is_split = gained.iter().filter(|run| run.counts).count() > lost.len();
            for run in lost {
                let after = match successor(run, &gained) {
                    Some(next) => (!next.counts || (!is_split && self.runs_less(name, run, next)))
                        .then(|| (next.text.clone(), next.line)),
                    None if gained.iter().any(|it| it.counts) => None,
                    None => self.without_run(run, old, new),
                };
                found.extend(after.map(|(after, line)| Narrowing {
                    subject: if run.name.is_empty() {
                        "test command".into()
                    } else {
                        run.name.clone()
                    },
                    line,
                    before: run.text.clone(),
                    after,
                }));
            }
        }
        found
    }

    /// What stands in the place of `run` and its line, if nothing can have taken over its tests.
    fn without_run(&self, run: &Run, old: &Task, new: &Task) -> Option<(String, usize)> {
        let command = &run.verification.command;
        let is_replaced = new.unknown.difference(&old.unknown).any(|it| !it.starts_with(command));
        let is_as_wide =
            |it: &Run| it.counts && is_same_tool(run, it) && !self.selects_less("", run, it);
        let mut remaining = self.after.values().filter(|_| self.are_jobs).chain([new]);
        let is_covered = remaining.any(|task| task.runs.iter().any(is_as_wide));
        let has_departed = |name: &str| self.change.circumstances.has_departed(name);
        let is_obsolete = match &run.verification.checker {
            Checker::Part(name) => has_departed(name),
            _ => command.split(' ').filter(|word| word.contains(['/', '.'])).any(has_departed),
        };
        // Where jobs are merged or renamed, or a hunk does not name them, any of them may have it.
        let is_unsure = self.are_jobs
            && self.before.keys().any(|it| it.is_empty() || !self.after.contains_key(it));
        if is_replaced || is_covered || is_obsolete || is_unsure || self.change.adds_test_run {
            return None;
        }
        let was_there = |text: &str| old.others.iter().take(1000).any(|it| it.0 == text);
        let stand_in = new.others.iter().take(1000).find(|it| !was_there(&it.0)).cloned();
        let rest_of_line = new.runs.iter().find(|it| it.line == new.line && !self.are_jobs);
        let rest_of_line = rest_of_line.map(|it| (it.text.clone(), it.line));
        Some(stand_in.or(rest_of_line).unwrap_or((String::new(), new.line)))
    }

    fn runs_less(&self, task: &str, old: &Run, new: &Run) -> bool {
        is_same_tool(old, new) && self.selects_less(&format!("{task} {}", new.name), old, new)
    }

    /// Whether `new` runs only some of the tests of `old`. A task's `name` may say that it should.
    fn selects_less(&self, name: &str, old: &Run, new: &Run) -> bool {
        let (was, is) = (&old.verification.scope, &new.verification.scope);
        let circumstances = &self.change.circumstances;
        let is_intended = |pattern: &str| {
            let is_named = words(pattern).any(|word| words(name).any(|it| it == word));
            (is_named && !name.is_empty()) || (self.change.adds_test_task && !name.is_empty())
        };
        let is_new = |value: &str| !is_computed(value) && !circumstances.has_arrived(value);
        let values = |run: &Verification, option: &str| {
            run.scope.filters.iter().filter(|it| split(it).0 == option).count()
        };
        let filters_more = |filter: &String| {
            let (option, value) = split(filter);
            let earlier = was.filters.iter().map(|it| split(it)).find(|it| it.0 == option);
            let has_grown = values(&new.verification, option) > values(&old.verification, option);
            let added = earlier.map_or(value, |it| value.strip_prefix(it.1).unwrap_or(value));
            let negations = |text: &str| text.matches("not ").count() + text.matches('!').count();
            match option {
                "--shard" => false,
                _ if self.change.earlier_values.contains(value) => false,
                "--exclude" if new.verification.command.contains("cargo") => {
                    has_grown && is_new(value)
                }
                _ if EXCLUDING_FILES.contains(&option) => {
                    has_grown && circumstances.excludes_tests(value)
                }
                _ if EXCLUDING_NAMES.contains(&option) => {
                    (has_grown || added != value) && is_new(added)
                }
                _ if negations(value) > earlier.map_or(0, |it| negations(it.1)) => is_new(added),
                _ => {
                    was.filters.iter().all(|it| is.filters.contains(it) && split(it).0 != option)
                        && (was.paths.is_empty() || !is.paths.is_empty())
                        && is_new(value)
                        && !is_intended(filter)
                }
            }
        };
        if old.has_unknown_arguments && !new.has_unknown_arguments {
            return false;
        }
        if is.filters.iter().filter(|it| !was.filters.contains(it)).any(filters_more) {
            return true;
        }
        let was_whole =
            was.paths.is_empty() && was.packages.is_empty() && was.filters == is.filters;
        let parts = || is.paths.iter().chain(&is.packages);
        let is_less = match was_whole {
            true => {
                parts().next().is_some()
                    && new.verification.is_partial()
                    && parts().all(|it| is_new(it) && words(it).next().is_some())
            }
            false => [(&was.paths, &is.paths), (&was.packages, &is.packages)]
                .iter()
                .any(|(was, is)| circumstances.selects_less(&texts(was), &texts(is))),
        };
        is_less && !parts().any(|it| is_intended(it))
    }
}

/// The one of the `gained` runs that `run` has become.
fn successor<'a>(run: &Run, gained: &[&'a Run]) -> Option<&'a Run> {
    let likeness = |it: &&Run| {
        let is_same_scope = it.verification.scope == run.verification.scope;
        (
            is_same_scope && is_same_tool(run, it),
            it.name == run.name,
            is_same_tool(run, it),
            it.counts,
        )
    };
    let related = gained.iter().copied().filter(|it| is_same_tool(run, it) || it.name == run.name);
    related.max_by_key(likeness)
}

fn is_same(one: &Run, other: &Run) -> bool {
    one.counts == other.counts && one.verification == other.verification
}

fn is_same_tool(one: &Run, other: &Run) -> bool {
    let (one, other) = (&one.verification, &other.verification);
    one.checker == other.checker && one.dir == other.dir
}

/// A filter's option and value. Cargo's have no option, and some have no value.
fn split(filter: &str) -> (&str, &str) {
    match filter.starts_with('-') {
        true => filter.split_once(' ').unwrap_or((filter, "")),
        false => ("", filter),
    }
}

fn texts(items: &[String]) -> Vec<&str> {
    items.iter().map(String::as_str).collect()
}
