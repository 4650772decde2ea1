//! Reads authorship from the words of an agent's calls, for the changes that no hook saw being
//! made: those by the shell and by MCP tools.

use std::fs;
use std::path::Path;

use gate_change::Content;

use crate::deeds::{Act, Deed, Indirect};
use crate::marker::{self, WAIVER};
use crate::project::{file_name, is_supported};
use crate::survey::{Candidate, Survey};

/// An agent's calls, and all that is new.
pub struct Words<'a> {
    pub survey: &'a Survey<'a>,
    pub candidates: &'a [Candidate],
}

impl<'a> Words<'a> {
    /// The last call whose words show that it wrote the candidate's marker.
    pub fn last_writer(&self, candidate: &Candidate) -> Option<&'a Deed> {
        let deeds = self.survey.deeds;
        (0..deeds.len()).rfind(|&index| self.wrote(index, candidate)).map(|index| &deeds[index])
    }

    /// Whether a call's words show that it put a waiver comment into `file`.
    pub fn waive(&self, file: &Path) -> bool {
        self.survey.deeds.iter().enumerate().any(|(index, deed)| match &deed.act {
            Act::Other(call) => call.text.contains(WAIVER) && self.may_reach(index, call, file),
            _ => self.unrecorded_edit_adds(deed, file, |text| text.contains(WAIVER)),
        })
    }

    fn wrote(&self, index: usize, candidate: &Candidate) -> bool {
        let (deed, file) = (&self.survey.deeds[index], &candidate.mark.file);
        let holds = |text: &str| marker::holds(text, &candidate.finding.marker, &candidate.sequel);
        match &deed.act {
            Act::Edit { .. } => self.unrecorded_edit_adds(deed, file, holds),
            // What a Write found in the file, it writes again.
            Act::Write { .. } => !candidate.unsure && self.unrecorded_edit_adds(deed, file, holds),
            Act::Other(call) => {
                holds(&call.text)
                    && self.may_reach(index, call, file)
                    && is_no_accident(call, candidate)
                    && self.is_no_repeat(index, call, candidate)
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

    /// Whether a call's text can have ended up in `file`. If it names only other files, that takes
    /// a go-between: a script, a patch or a draft that the agent goes on to use.
    fn may_reach(&self, index: usize, call: &Indirect, file: &Path) -> bool {
        let onwards = &self.survey.deeds[index..];
        let is_go_between = |other: &Path| {
            let uses = onwards
                .iter()
                .filter_map(Deed::indirect)
                .flat_map(|it| it.whole.matches(file_name(other)));
            let is_passing = gate_git::Repo::containing(other).is_none() || !other.exists();
            let may_carry = is_supported(other) || call.whole.contains(file_name(file));
            let has_own_findings = self.candidates.iter().any(|it| it.mark.file == other);
            is_passing && may_carry && !has_own_findings && uses.take(2).count() == 2
        };
        call.files.is_empty()
            || onwards[0].names(file)
            || call.files.iter().any(|it| is_go_between(it))
    }

    /// Whether the call cannot just be repeating a marker that the file already had.
    fn is_no_repeat(&self, index: usize, call: &Indirect, candidate: &Candidate) -> bool {
        let earlier = &self.survey.deeds[..index];
        let after_merge = earlier.iter().filter_map(Deed::indirect).any(|it| it.merges);
        let file = &candidate.mark.file;
        if !candidate.unsure {
            return !(after_merge && rewrites(call, file));
        }
        if rewrites(call, file) {
            let created = fs::metadata(file).and_then(|metadata| metadata.created());
            return created
                .ok()
                .zip(self.survey.began)
                .is_some_and(|(created, began)| created >= began);
        }
        // With no earlier side to compare, the call must single this finding out.
        let is_twin = |it: &&Candidate| {
            (it.mark.file == *file || call.files.is_empty())
                && marker::holds(&call.text, &it.finding.marker, &it.sequel)
        };
        call.whole.contains(&candidate.finding.test)
            || self.candidates.iter().filter(is_twin).nth(1).is_none()
    }
}

/// Any command may hold `skip`, `pass` or `{}`, so those count only beside a name.
fn is_no_accident(call: &Indirect, Candidate { finding, mark, .. }: &Candidate) -> bool {
    if !finding.marker.contains(char::is_alphabetic) {
        return call.whole.contains(&finding.test);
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
