//! Finds what a past run disabled from its Edit and Write calls alone. The files have moved on
//! since, so neither the disk nor git is asked.

use std::collections::{BTreeMap, HashMap};
use std::path::Path;

use gate_scanner::change::{ChangeSet, Content, Hunk, Lines, Located};

use crate::blame::deeds::{Act, Deed};
use crate::blame::marker;
use crate::blame::project::Project;
use crate::blame::survey::{Candidate, Findings};

/// What the calls show of one file.
#[derive(Default)]
struct Draft {
    /// Its text before this run and now, once a Write has given all of it.
    whole: Option<(Option<String>, String)>,
    /// Otherwise each passage that was edited, before this run and now.
    passages: Vec<(String, String)>,
}

/// What the run with the number `run` added.
pub fn survey(project: &Project, deeds: &[Deed], run: usize) -> Findings {
    let deeds = &deeds[deeds.partition_point(|deed| deed.run < run)..];
    let mut drafts: BTreeMap<&Path, Draft> = BTreeMap::new();
    for deed in deeds {
        match &deed.act {
            Act::Write { file, content, created } => {
                drafts.entry(file).or_default().write(content, *created)
            }
            Act::Edit { file, replacements } => {
                let draft = drafts.entry(file).or_default();
                replacements.iter().for_each(|(old, new)| draft.edit(old, new));
            }
            // What a command made of the file is not known: it may have been the repair.
            Act::Other(_) => drafts.retain(|file, _| !deed.names(file)),
        }
    }

    let (mut changes, mut files) = (ChangeSet::default(), HashMap::new());
    for (file, draft) in &drafts {
        let name = project.inside(file);
        draft.add_to(&mut changes, &name);
        files.insert(name, (*file, draft));
    }
    let results = changes.compare(None);
    let candidate = |located: Located| {
        let (file, draft) = files.get(&located.finding.path)?;
        let mut candidate = Candidate::new(project, file, located);
        candidate.unsure = matches!(draft.whole, Some((None, _)));
        if draft.whole.is_none() {
            candidate.finding.line = 0;
        }
        (draft.whole.is_some() || draft.gained(&candidate)).then_some(candidate)
    };
    let candidates = results.findings.into_iter().filter_map(candidate).collect();
    Findings { candidates, unchecked: results.unchecked }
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
