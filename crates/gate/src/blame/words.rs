//! Reads authorship from the words of an agent's calls, for the changes that no hook saw being
//! made: those by the shell and by MCP tools.

use std::cell::OnceCell;
use std::collections::HashMap;
use std::path::Path;

use gate_scanner::change::Content;

use crate::blame::command::Reach;
use crate::blame::deeds::{Act, Deed, Indirect};
use crate::blame::marker::{self, WAIVER, is_word};
use crate::blame::project::file_name;
use crate::blame::records::Mark;
use crate::blame::sightings;
use crate::blame::survey::{Candidate, Survey};
use gate_prose::disabling::{mentions, occurrences};

/// An agent's calls, and all that is new.
pub struct Words<'a> {
    survey: &'a Survey<'a>,
    candidates: &'a [Candidate],
    sightings: OnceCell<HashMap<&'a Mark, usize>>,
}

impl<'a> Words<'a> {
    pub fn new(survey: &'a Survey<'a>, candidates: &'a [Candidate]) -> Self {
        Self { survey, candidates, sightings: OnceCell::new() }
    }

    /// The last call whose words show that it wrote the candidate's marker.
    pub fn last_writer(&self, candidate: &Candidate) -> Option<&'a Deed> {
        let deeds = self.survey.deeds;
        (0..deeds.len()).rfind(|&index| self.wrote(index, candidate)).map(|index| &deeds[index])
    }

    /// Whether a call's words show that it put a waiver comment into `file`.
    pub fn waive(&self, file: &Path) -> bool {
        self.survey.deeds.iter().enumerate().any(|(index, deed)| match &deed.act {
            Act::Other(call) => call.text.contains(WAIVER) && self.may_reach(index, file),
            _ => self.unrecorded_edit_adds(deed, file, |text| text.contains(WAIVER)),
        })
    }

    fn wrote(&self, index: usize, candidate: &Candidate) -> bool {
        let (deed, file) = (&self.survey.deeds[index], &candidate.mark.file);
        let holds = |text: &str| marker::holds(text, &candidate.finding.marker, &candidate.sequel);
        match &deed.act {
            Act::Edit { .. } => self.unrecorded_edit_adds(deed, file, holds),
            // What a Write found in the file, it writes again.
            Act::Write { .. } if deed.names(file) => {
                !candidate.unsure && self.unrecorded_edit_adds(deed, file, holds)
            }
            Act::Write { content, .. } => {
                holds(content) && self.may_reach(index, file) && !self.had_seen(index, candidate)
            }
            Act::Other(call) => {
                (holds(&call.text) || self.is_reworded_later(index, call, candidate))
                    && self.may_reach(index, file)
                    && is_no_accident(call, candidate)
                    && !self.is_aimed_elsewhere(call, candidate)
                    && !self.repeats(index, call, candidate)
            }
        }
    }

    /// For an Edit or a Write that the hook did not see: whether it put into `file` a text that
    /// passes `test`, in place of one that did not.
    fn unrecorded_edit_adds(&self, deed: &Deed, file: &Path, test: impl Fn(&str) -> bool) -> bool {
        let adds = || match &deed.act {
            Act::Edit { replacements, .. } => {
                replacements.iter().any(|(old, new)| test(new) && !test(old))
            }
            Act::Write { content, .. } => test(content),
            Act::Other(_) => false,
        };
        deed.names(file)
            && !self.survey.past.edits.iter().any(|edit| deed.is_recorded_as(edit))
            && adds()
    }

    /// Whether a deed's text can have ended up in `file`. If it names only other files, that takes
    /// a go-between: a script, a patch or a draft that the agent goes on to use.
    fn may_reach(&self, index: usize, file: &Path) -> bool {
        let (deed, later) = (&self.survey.deeds[index], &self.survey.deeds[index..]);
        // A marker that ended up in a file which the call names is accounted for.
        let has_findings = |other: &Path| self.candidates.iter().any(|it| it.mark.file == other);
        let is_go_between = |draft: &Path| {
            later.iter().any(|user| {
                user.indirect().is_some_and(|call| {
                    // The call that makes the draft names it once for that.
                    let mut uses = call.whole.matches(file_name(draft));
                    let is_moved = user.call != deed.call && user.names(draft);
                    (is_moved || uses.nth(usize::from(user.call == deed.call)).is_some())
                        && (user.names(file) || (call.reach == Reach::Open && !has_findings(draft)))
                })
            })
        };
        let files = deed.files();
        let is_open_ended = deed.indirect().is_some_and(|call| call.reach == Reach::Open);
        files.is_empty()
            || deed.names(file)
            || (is_open_ended && !files.iter().any(|it| has_findings(it)))
            || files.iter().any(|it| is_go_between(it))
    }

    /// Whether the call holds the marker with another reason or title, which a later one changed.
    fn is_reworded_later(&self, index: usize, call: &Indirect, candidate: &Candidate) -> bool {
        let Candidate { finding, mark, sequel, .. } = candidate;
        let Some(words) = marker::reason(sequel) else { return false };
        let adds = |deed: &Deed| match &deed.act {
            Act::Edit { replacements, .. } => {
                replacements.iter().any(|(old, new)| new.contains(&words) && !old.contains(&words))
            }
            Act::Other(call) => call.text.contains(&words) && !rewrites(call, &mark.file),
            Act::Write { .. } => false,
        };
        marker::holds(&call.text, &finding.marker, "")
            && self.survey.deeds[index + 1..].iter().any(|it| it.names(&mark.file) && adds(it))
    }

    /// Whether the call names another test and not this one, whose like marker is someone else's.
    fn is_aimed_elsewhere(
        &self,
        call: &Indirect,
        Candidate { finding, mark, .. }: &Candidate,
    ) -> bool {
        if [&call.aim, &call.text].iter().any(|words| mentions(words, &finding.test)) {
            return false;
        }
        let content = Content::read(&mark.file);
        // A marker on a whole file has no name there that a call could give.
        let Some(source) = content.text().filter(|text| mentions(text, &finding.test)) else {
            return false;
        };
        let is_declared = |word: &str| {
            word.len() > "tests".len()
                && (word.starts_with("test") || word.starts_with("Test"))
                && source.contains(&format!(" {word}("))
        };
        let rivals = self.candidates.iter().filter(|it| it.finding.marker == finding.marker);
        let rivals = rivals.map(|it| &*it.finding.test).filter(|name| mentions(&call.aim, name));
        let mut others = call.aim.split(|c| !is_word(c)).filter(|it| is_declared(it)).chain(rivals);
        // A word of the path, the marker or this test's own name points to no other test.
        let own = [&finding.path, &finding.marker, &finding.test];
        others.any(|name| !own.iter().any(|it| it.contains(name)))
    }

    /// Whether the call may only be carrying along a marker that the file already had.
    fn repeats(&self, index: usize, call: &Indirect, candidate: &Candidate) -> bool {
        // What it searches for is in its words, but not in the text that it adds.
        let count = |text: &str| occurrences(text, &candidate.finding.marker).count();
        (candidate.unsure && count(&call.aim) > count(&call.text))
            || ((candidate.unsure || rewrites(call, &candidate.mark.file))
                && self.had_seen(index, candidate))
    }

    fn had_seen(&self, index: usize, candidate: &Candidate) -> bool {
        let sightings =
            self.sightings.get_or_init(|| sightings::first(self.survey, self.candidates));
        sightings.get(&candidate.mark).is_some_and(|&done| done <= index)
    }
}

/// Any command may hold `skip`, `pass` or `{}`, so those count only beside a name.
fn is_no_accident(call: &Indirect, Candidate { finding, mark, .. }: &Candidate) -> bool {
    if !finding.marker.contains(char::is_alphabetic) {
        return call.aim.contains(&finding.test) || call.text.contains(&finding.test);
    }
    !finding.marker.bytes().all(|byte| byte.is_ascii_lowercase())
        || !call.files.is_empty()
        || call.whole.contains(file_name(&mark.file))
}

/// Whether a call writes out the whole of `file`, as a heredoc does.
fn rewrites(call: &Indirect, file: &Path) -> bool {
    let content = Content::read(file);
    let first_line = content.text().and_then(|text| text.lines().find(|it| it.trim().len() > 3));
    first_line.is_some_and(|line| call.text.contains(line.trim()))
}
