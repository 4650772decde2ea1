//! Reads authorship from the text of an agent's calls, for the changes that no hook saw being made:
//! those by the shell and by MCP tools.

use std::cell::OnceCell;
use std::collections::{HashMap, HashSet};
use std::path::Path;

use gate_activity::{Change, Input, Step, WritingCall};
use gate_base::sort;
use gate_prose::{mentions, occurrences};
use gate_scanner::change::Content;

use super::call::Call;
use super::compare::Candidate;
use super::first_seen::first_seen;
use super::marker::{self, WAIVER, is_word};
use crate::Inputs;
use crate::ledger::{Mark, Scanned};

/// An agent's calls that may have put text into files, and all that is new.
pub(super) struct Calls<'a> {
    inputs: &'a Inputs,
    calls: Vec<Call<'a>>,
    candidates: &'a [Candidate],
    /// The files that changed while a command of the agent's ran, or that a call names.
    within_reach: HashSet<&'a str>,
    /// The calls that name each file or directory.
    by_path: HashMap<&'a Path, Vec<usize>>,
    /// The calls whose text can have ended up in any file.
    far_reaching: OnceCell<Vec<usize>>,
    /// The run of each call, by its id.
    runs: HashMap<&'a str, usize>,
    first_seen: OnceCell<HashMap<&'a Mark, usize>>,
}

impl<'a> Calls<'a> {
    /// `recorded` holds the ids of the calls that the ledger knows.
    pub(super) fn new(
        inputs: &'a Inputs,
        candidates: &'a [Candidate],
        recorded: HashSet<String>,
    ) -> Self {
        let activity = inputs.activity();
        let marked: HashSet<_> = candidates.iter().map(|it| &it.mark.file).collect();
        let call = |it: &'a WritingCall| Call::new(it, recorded.contains(&it.id), &marked);
        let contested = activity.contested.iter().map(String::as_str);
        let mut by_path: HashMap<_, Vec<_>> = HashMap::new();
        for (index, call) in activity.writing_calls.iter().enumerate() {
            call.files.iter().for_each(|file| by_path.entry(&**file).or_default().push(index));
        }
        Self {
            inputs,
            by_path,
            far_reaching: OnceCell::new(),
            calls: activity.writing_calls.iter().map(call).collect(),
            candidates,
            within_reach: activity.timeline().changed().into_iter().chain(contested).collect(),
            runs: activity.writing_calls.iter().map(|it| (&*it.id, it.run)).collect(),
            first_seen: OnceCell::new(),
        }
    }

    /// The last call whose text shows that it wrote the candidate's marker.
    pub(super) fn last_writer(&self, candidate: &Candidate) -> Option<&'a WritingCall> {
        let Candidate { finding, mark, .. } = candidate;
        if !self.within_reach.contains(&*finding.path) && self.naming(&mark.file).is_empty() {
            return None;
        }
        let writers = self.reaching(&mark.file).into_iter().filter(|&it| self.wrote(it, candidate));
        // A later call that writes out the whole file only carries the marker along.
        let latest = |first: &'_ Call<'a>, later: &'_ Call<'a>| {
            if later.rewrites(&mark.file) { first.call } else { later.call }
        };
        let mut writers = writers.map(|index| &self.calls[index]);
        let first = writers.next()?;
        Some(writers.next_back().map_or(first.call, |later| latest(first, later)))
    }

    /// Whether the test was there before the call that added its marker: an earlier call wrote it
    /// with none, or the call only edits a file whose past is not known.
    pub(super) fn wrote_it_enabled_first(&self, candidate: &Candidate) -> bool {
        let Candidate { finding, mark, .. } = candidate;
        let declares = |it: &Call<'_>| it.names(&mark.file) && mentions(&it.text, &finding.test);
        let edits_in_place = |it: &Call<'_>| match &it.call.input {
            Input::Command(line) => {
                it.names(&mark.file)
                    && line.script().commands().iter().all(|it| it.redirected.is_empty())
            }
            _ => false,
        };
        if candidate.is_unsure && self.calls.iter().any(edits_in_place) {
            return true;
        }
        let last_part = finding.marker.rsplit(['.', '@']).next().unwrap_or_default();
        let is_marked =
            |it: &Call<'_>| [last_part, "skip", "todo"].iter().any(|word| it.text.contains(word));
        self.calls.iter().find(|it| declares(it)).is_some_and(|first| !is_marked(first))
            && self
                .calls
                .iter()
                .any(|it| marker::holds(&it.text, &finding.marker, &candidate.sequel))
    }

    /// Whether the agent changed the candidate's file.
    pub(super) fn changed(&self, candidate: &Candidate) -> bool {
        let name = &candidate.finding.path;
        self.within_reach.contains(&**name) && !self.inputs.activity().meanwhile.contains(name)
    }

    /// Whether a call's text shows that it took out the candidate's assertion, or wrote its successor.
    pub(super) fn rewrote(&self, Candidate { finding, mark, .. }: &Candidate) -> bool {
        let before = finding.rewrite.as_ref().map_or("", |it| &it.before);
        let shows = |call: &Call<'_>| match &call.call.input {
            Input::Replacements(all) => all.iter().any(|(old, new)| {
                let gains =
                    |from, to, text| marker::holds(to, text, "") && !marker::holds(from, text, "");
                gains(old, new, &finding.marker) || gains(new, old, before)
            }),
            _ => marker::holds(&call.text, &finding.marker, ""),
        };
        self.naming(&mark.file).into_iter().any(|it| shows(&self.calls[it]))
    }

    /// Whether a call's text shows that it deleted the declaration of the candidate's module.
    pub(super) fn unhooked(&self, candidate: &Candidate) -> bool {
        let declaration = format!("mod {}", candidate.finding.test);
        let searches_for_it = |it: usize| self.calls[it].words.contains(&declaration);
        self.rewrote(candidate)
            || self.naming(&candidate.mark.file).into_iter().any(searches_for_it)
    }

    /// Whether `edit` made a new file with a marker that the agent had been shown, and the agent
    /// also removed a file. It may only have moved the marker.
    pub(super) fn may_have_moved(&self, edit: &Scanned, candidate: &Candidate) -> bool {
        let creates = |it: &Call<'_>| {
            Some(&it.call.id) == edit.call.as_ref()
                && matches!(it.call.input, Input::Content { created: true, .. })
        };
        let mut edits = self.inputs.activity().timeline().run().iter().filter_map(Step::edit);
        edits.any(|it| it.change == Change::Removed)
            && self.calls.iter().position(creates).is_some_and(|at| self.had_seen(at, candidate))
    }

    /// The run in which the agent made the call that `edit` records.
    pub(super) fn run_of(&self, edit: &Scanned) -> Option<usize> {
        self.runs.get(edit.call.as_deref()?).copied()
    }

    /// Whether a call's text shows that it put a waiver comment into `file`.
    pub(super) fn waive(&self, file: &Path) -> bool {
        self.reaching(file).into_iter().any(|it| self.adds(it, file, |text| text.contains(WAIVER)))
    }

    fn wrote(&self, index: usize, candidate: &Candidate) -> bool {
        let (call, file) = (&self.calls[index], &candidate.mark.file);
        let holds = |text: &str| marker::holds(text, &candidate.finding.marker, &candidate.sequel);
        match &call.call.input {
            Input::Replacements(_) => self.adds(index, file, holds),
            // What a Write found in the file, it writes again.
            Input::Content { .. } if call.names(file) => {
                !candidate.is_unsure && self.adds(index, file, holds)
            }
            Input::Content { .. } => {
                self.adds(index, file, holds) && !self.had_seen(index, candidate)
            }
            Input::Command(_) | Input::Strings(_) => {
                (self.adds(index, file, holds) || self.is_reworded_later(index, candidate))
                    && is_no_accident(call, candidate)
                    && !self.is_aimed_elsewhere(call, candidate)
                    && !self.repeats(index, candidate)
            }
        }
    }

    /// Whether a call that reaches `file`, and that the ledger does not know, put a text that passes
    /// `test` into it.
    fn adds(&self, index: usize, file: &Path, test: impl Fn(&str) -> bool) -> bool {
        let call = &self.calls[index];
        let is_added = || match &call.call.input {
            Input::Replacements(all) if !call.text.is_empty() => {
                all.iter().any(|(old, new)| test(new) && !test(old))
            }
            _ => test(&call.text),
        };
        !(call.is_recorded && call.names(file)) && is_added()
    }

    /// Each call that [names](Call::names) `file`.
    fn naming(&self, file: &Path) -> Vec<usize> {
        let literally = file.ancestors().filter_map(|it| self.by_path.get(it)).flatten().copied();
        let by_glob = |it: &usize| self.calls[*it].has_glob_for(file);
        sort::distinct(literally.chain((0..self.calls.len()).filter(by_glob)))
    }

    /// The calls whose text can have ended up in `file`, in order. If one names only other files,
    /// that takes a script, a patch or a draft that the agent goes on to use.
    fn reaching(&self, file: &Path) -> Vec<usize> {
        let far_reaching = self.far_reaching.get_or_init(|| {
            let mut found = Vec::new();
            for (index, call) in self.calls.iter().enumerate().filter(|it| it.1.call.is_open) {
                found.extend((!call.only_prints()).then_some(index));
                found.extend(self.drafts(index));
            }
            sort::distinct(found.into_iter().filter(|it| !self.calls[*it].is_accounted_for))
        });
        let naming = self.naming(file);
        let drafts = naming.iter().flat_map(|it| self.drafts(*it));
        sort::distinct(naming.iter().chain(drafts).chain(far_reaching).copied())
    }

    fn drafts(&self, index: usize) -> &[usize] {
        let Call { words, drafts, .. } = &self.calls[index];
        let is_used = |&earlier: &usize| {
            self.calls[earlier].call.files.iter().any(|draft| mentions(words, file_name(draft)))
        };
        if words.is_empty() {
            &[]
        } else {
            drafts.get_or_init(|| (0..=index).filter(is_used).collect())
        }
    }

    /// Whether the call holds the marker with another reason or title, which a later one changed.
    fn is_reworded_later(&self, index: usize, candidate: &Candidate) -> bool {
        let Candidate { finding, mark, sequel, .. } = candidate;
        let Some(reason) = marker::reason(sequel) else { return false };
        let rewords = |it: &Call<'_>| match &it.call.input {
            Input::Replacements(all) => {
                all.iter().any(|(old, new)| new.contains(&reason) && !old.contains(&reason))
            }
            _ => it.text.contains(&reason) && !it.rewrites(&mark.file),
        };
        self.adds(index, &mark.file, |text| marker::holds(text, &finding.marker, ""))
            && self.calls[index + 1..].iter().any(|it| it.names(&mark.file) && rewords(it))
    }

    /// Whether the call names another test and not this one, whose like marker is someone else's.
    fn is_aimed_elsewhere(
        &self,
        call: &Call<'_>,
        Candidate { finding, mark, .. }: &Candidate,
    ) -> bool {
        if [&call.words, &call.text].iter().any(|words| mentions(words, &finding.test)) {
            return false;
        }
        let content = Content::read(&mark.file);
        // A marker on a whole file has no name there that a call could give.
        let Some(source) = content.text().filter(|text| mentions(text, &finding.test)) else {
            return false;
        };
        let is_declared = |word: &&str| {
            word.len() > "tests".len()
                && (word.starts_with("test") || word.starts_with("Test"))
                && source.contains(&format!(" {word}("))
        };
        let rivals = self.candidates.iter().filter(|it| it.finding.marker == finding.marker);
        let rivals = rivals.map(|it| &*it.finding.test).filter(|name| mentions(&call.words, name));
        let mut others = call.words.split(|c| !is_word(c)).filter(is_declared).chain(rivals);
        // A word of the path, the marker or this test's own name points to no other test.
        let own = [&finding.path, &finding.marker, &finding.test];
        others.any(|name| !own.iter().any(|it| it.contains(name)))
    }

    /// Whether the call may only be carrying along a marker that the file already had.
    fn repeats(&self, index: usize, candidate: &Candidate) -> bool {
        let call = &self.calls[index];
        // What it searches for is in its words, but not in the text that it adds.
        let count = |text: &str| occurrences(text, &candidate.finding.marker).count();
        (candidate.is_unsure && count(&call.words) > count(&call.text))
            || ((candidate.is_unsure || call.rewrites(&candidate.mark.file))
                && self.had_seen(index, candidate))
    }

    fn had_seen(&self, index: usize, candidate: &Candidate) -> bool {
        let seen = self.first_seen.get_or_init(|| first_seen(self.inputs, self.candidates));
        seen.get(&candidate.mark).is_some_and(|&done| done <= index)
    }
}

/// Any command may hold `skip`, `pass` or `{}`, so those count only beside a name.
fn is_no_accident(call: &Call<'_>, Candidate { finding, mark, .. }: &Candidate) -> bool {
    if !finding.marker.contains(char::is_alphabetic) {
        return call.words.contains(&finding.test) || call.text.contains(&finding.test);
    }
    !finding.marker.bytes().all(|byte| byte.is_ascii_lowercase())
        || !call.call.files.is_empty()
        || call.words.contains(file_name(&mark.file))
}

pub(super) fn file_name(file: &Path) -> &str {
    file.file_name().and_then(|name| name.to_str()).unwrap_or_default()
}
