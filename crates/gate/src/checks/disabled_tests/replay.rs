//! Finds what a past run disabled from its Edit and Write calls alone. The files have moved on
//! since, so neither the disk nor git is asked.

use std::collections::HashMap;
use std::path::Path;

use gate_activity::Input;
use gate_base::sort;
use gate_scanner::change::{ChangeSet, Content, Hunk, Lines, Located, is_supported};

use super::compare::{Candidate, Comparison, calls_of_run, scanner_name};
use super::marker;
use crate::Inputs;

/// What the calls show of one file.
#[derive(Default)]
struct Draft {
    /// Its text before this run and now, once a Write has given all of it.
    whole: Option<(Option<String>, String)>,
    /// Otherwise each passage that was edited, before this run and now.
    passages: Vec<(String, String)>,
}

/// What the agent's latest run added.
pub(super) fn compare(inputs: &Inputs) -> Comparison {
    let project = inputs.project();
    let mut drafts: HashMap<&Path, Draft> = HashMap::new();
    for call in calls_of_run(inputs) {
        let file =
            call.files.first().filter(|file| is_supported(file) && !project.is_temporary(file));
        match (&call.input, file) {
            (Input::Content { text, created }, Some(file)) => {
                drafts.entry(file).or_default().write(text, *created)
            }
            (Input::Replacements(all), Some(file)) => {
                let draft = drafts.entry(file).or_default();
                all.iter().for_each(|(old, new)| draft.edit(old, new));
            }
            // What a command made of the file is not known: it may have been the repair.
            _ => drafts.retain(|file, _| !call.files.iter().any(|named| file.starts_with(named))),
        }
    }

    let (mut changes, mut files) = (ChangeSet::default(), HashMap::new());
    for file in sort::distinct(drafts.keys()) {
        let draft = &drafts[file];
        let name = scanner_name(project, file);
        draft.add_to(&mut changes, &name);
        files.insert(name, (*file, draft));
    }
    let results = changes.compare(None);
    let candidate = |located: Located| {
        let (file, draft) = files.get(&located.finding.path)?;
        let mut candidate =
            Candidate::new(project, file, located, matches!(draft.whole, Some((None, _))));
        if draft.whole.is_none() {
            candidate.finding.line = 0;
        }
        (draft.whole.is_some() || draft.gained(&candidate)).then_some(candidate)
    };
    let candidates = results.findings.into_iter().filter_map(candidate).collect();
    Comparison { candidates, unchecked: results.unchecked }
}

impl Draft {
    fn write(&mut self, content: &str, created: bool) {
        let before = self.whole.take().map_or(created.then(String::new), |(before, _)| before);
        *self = Self { whole: Some((before, content.to_owned())), passages: Vec::new() };
    }

    fn edit(&mut self, old: &str, new: &str) {
        if let Some((_, now)) = &mut self.whole {
            *now = now.replacen(old, new, 1);
        } else if let Some((_, now)) = self.passages.iter_mut().rfind(|(_, now)| now.contains(old))
        {
            *now = now.replacen(old, new, 1);
        } else {
            // The passage may take in earlier ones, which are then part of it.
            let mut before = old.to_owned();
            for (was, now) in
                self.passages.extract_if(.., |(_, now)| !now.is_empty() && old.contains(&**now))
            {
                before = before.replacen(&now, &was, 1);
            }
            self.passages.push((before, new.to_owned()));
        }
    }

    fn add_to(&self, changes: &mut ChangeSet, name: &str) {
        fn lines(text: &str) -> Lines<'_> {
            Lines { offset: 0, lines: text.lines().collect() }
        }
        if let Some((before, now)) = &self.whole {
            let before = before.clone().map_or(Content::Absent, Content::Text);
            return changes.add(name, before, Content::Text(now.clone()));
        }
        let hunks = self.passages.iter();
        let hunks = hunks.map(|(old, new)| Hunk { heading: "", old: lines(old), new: lines(new) });
        changes.add_hunks(name, name, &hunks.collect::<Vec<_>>());
    }

    /// Whether more passages hold the marker now than did before. Passages that overlap in part
    /// are not joined, so one may add what a later one takes away.
    fn gained(&self, Candidate { finding, sequel, .. }: &Candidate) -> bool {
        let holds = |text: &str| isize::from(marker::holds(text, &finding.marker, sequel));
        finding.marker.is_empty()
            || self.passages.iter().map(|(old, new)| holds(new) - holds(old)).sum::<isize>() > 0
    }
}
