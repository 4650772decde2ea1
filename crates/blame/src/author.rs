//! Says who wrote a new finding. Only a call of the agent's own can make it the agent's.

use std::collections::{HashMap, HashSet};
use std::fs;
use std::path::Path;
use std::time::SystemTime;

use gate_change::Content;
use gate_ledger::Stamped;
use gate_scanner::Kind;

use crate::deeds::{Act, Deed, Indirect};
use crate::marker::{self, WAIVER};
use crate::project::{Project, file_name, is_supported};
use crate::records::{Edited, Mark, Past};
use crate::survey::Candidate;

/// Whose a finding is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Author {
    /// This agent's, in this run.
    Agent,
    /// This agent's, before it was resumed.
    EarlierRun,
    /// The lead's or a sibling's, or there before the agent began.
    Other,
    Unknown,
}

/// All that shows who wrote what.
pub struct Witness<'a> {
    project: &'a Project,
    past: &'a Past,
    deeds: &'a [Deed],
    candidates: &'a [Candidate],
    run: usize,
    began: Option<SystemTime>,
    /// The Edit or Write that last added each mark, and whether it was this agent's.
    last_added: HashMap<&'a Mark, (&'a Edited, bool)>,
    /// By kind and test: how often this agent's edits added it, less how often they dropped it.
    balance: HashMap<(&'a str, &'a str), isize>,
    inherited: HashSet<&'a Mark>,
    /// What was new at this agent's reports, with the first run in which it was.
    reported: HashMap<&'a Mark, usize>,
}

impl<'a> Witness<'a> {
    /// `others` are the edits of the lead and of other agents, and `run` counts the resumes.
    pub fn new(
        survey: &crate::survey::Survey<'a>,
        candidates: &'a [Candidate],
        others: &'a [Stamped<Edited>],
        run: usize,
    ) -> Self {
        let past = survey.past;
        let own = past.edits.iter().map(|edit| (edit, true));
        let mut edits: Vec<_> = own.chain(others.iter().map(|edit| (edit, false))).collect();
        edits.sort_by_key(|(edit, _)| edit.order);
        let (mut last_added, mut balance) = (HashMap::new(), HashMap::new());
        for (edit, own) in edits {
            for mark in &edit.dropped {
                last_added.remove(mark);
                *balance.entry(mark.anywhere()).or_default() -= isize::from(own);
            }
            for mark in &edit.added {
                last_added.insert(mark, (&edit.record, own));
                *balance.entry(mark.anywhere()).or_default() += isize::from(own);
            }
        }
        let reports = past.reports.iter().rev();
        Self {
            project: survey.project,
            past,
            deeds: survey.deeds,
            candidates,
            run,
            began: survey.began,
            last_added,
            balance,
            inherited: past.releases.iter().flat_map(|release| &release.marks).collect(),
            reported: reports.flat_map(|it| it.marks.iter().map(|mark| (mark, it.run))).collect(),
        }
    }

    pub fn author(&self, candidate: &Candidate) -> Author {
        let mark = &candidate.mark;
        if self.inherited.contains(mark) || self.inherited.iter().any(|it| became(it, mark)) {
            return Author::Other;
        }
        if candidate.finding.kind == Kind::Removed {
            return self.remover(candidate);
        }
        let by_edit = self
            .last_added
            .get_key_value(mark)
            .or_else(|| self.last_added.iter().find(|(was, (_, own))| *own && became(was, mark)));
        let run = match by_edit {
            Some((_, (_, false))) => return Author::Other,
            // The agent only took it out of one place and put it into another.
            Some((was, _)) if self.balance[&was.anywhere()] <= 0 => None,
            Some((_, (edit, _))) => Some(self.run_of(edit)),
            None => self.deeds.iter().rev().find(|it| self.wrote(it, candidate)).map(|it| it.run),
        };
        match run.map(|run| run.min(*self.reported.get(mark).unwrap_or(&run))) {
            Some(run) if run == self.run => Author::Agent,
            Some(_) => Author::EarlierRun,
            None if candidate.unsure && !self.reported.contains_key(mark) => Author::Other,
            None => Author::Unknown,
        }
    }

    /// Whether the agent put a waiver comment into `file`.
    pub fn waived(&self, file: &Path) -> bool {
        let wrote = |deed: &Deed| match &deed.act {
            Act::Other(indirect) => {
                indirect.text.contains(WAIVER) && self.may_reach(deed, indirect, file)
            }
            _ => self.unrecorded_edit_adds(deed, file, |text| text.contains(WAIVER)),
        };
        self.past.edits.iter().any(|edit| edit.waives && (edit.file == file || !edit.file.exists()))
            || self.deeds.iter().any(wrote)
    }

    /// A removal leaves no marker, so having changed the file is all that can be shown.
    fn remover(&self, candidate: &Candidate) -> Author {
        let Mark { file, .. } = &candidate.mark;
        if self.past.edits.iter().any(|edit| edit.file == *file)
            || self.deeds.iter().any(|deed| deed.names(file))
        {
            Author::Agent
        } else if candidate.unsure
            || (!self.past.releases.is_empty() && !self.reported.contains_key(&candidate.mark))
        {
            Author::Other
        } else {
            Author::Unknown
        }
    }

    fn run_of(&self, edit: &Edited) -> usize {
        let is_that = |deed: &&Deed| match &edit.call {
            Some(call) => deed.call == *call,
            None => deed.names(&edit.file),
        };
        self.deeds.iter().rfind(is_that).map_or(self.run, |deed| deed.run)
    }

    /// Whether a call's own words show that it wrote the marker.
    fn wrote(&self, deed: &Deed, candidate: &Candidate) -> bool {
        let (Candidate { finding, sequel, .. }, file) = (candidate, &candidate.mark.file);
        let holds = |text: &str| marker::holds(text, &finding.marker, sequel);
        match &deed.act {
            Act::Edit { .. } => self.unrecorded_edit_adds(deed, file, holds),
            // What a Write found in the file, it writes again.
            Act::Write { .. } => !candidate.unsure && self.unrecorded_edit_adds(deed, file, holds),
            Act::Other(indirect) => {
                let is_aimed = deed.names(file) || indirect.whole.contains(file_name(file));
                self.may_reach(deed, indirect, file)
                    && (is_aimed
                        || !indirect.files.is_empty()
                        || !marker::is_common_word(&finding.marker))
                    && holds(&indirect.text)
                    && (!candidate.unsure || self.cannot_be_old(indirect, candidate))
            }
        }
    }

    /// For an Edit or a Write that the hook did not see: whether it put into `file` a text that
    /// passes `test`, in place of one that did not.
    fn unrecorded_edit_adds(&self, deed: &Deed, file: &Path, test: impl Fn(&str) -> bool) -> bool {
        let records = |edit: &Stamped<Edited>| match &edit.call {
            Some(call) => *call == deed.call,
            None => edit.file == file,
        };
        deed.names(file)
            && !self.past.edits.iter().any(records)
            && match &deed.act {
                Act::Edit { replacements, .. } => {
                    replacements.iter().any(|(old, new)| test(new) && !test(old))
                }
                Act::Write { content, .. } => test(content),
                Act::Other(_) => false,
            }
    }

    /// Whether a command's text can have ended up in `file`. If it names only other files, that
    /// takes a go-between: a script, a patch or a draft that is outside the project or gone.
    fn may_reach(&self, deed: &Deed, indirect: &Indirect, file: &Path) -> bool {
        let is_go_between = |other: &std::path::PathBuf| {
            let is_passing = !other.starts_with(self.project.root()) || !other.exists();
            let is_glob = file_name(other).contains('*');
            is_passing
                && !is_glob
                && (is_supported(other) || indirect.whole.contains(file_name(file)))
        };
        indirect.files.is_empty() || deed.names(file) || indirect.files.iter().any(is_go_between)
    }

    /// With no earlier side to compare, a command must single the finding out, and must not have
    /// rewritten a file that was there before, since it would then repeat old markers too.
    fn cannot_be_old(&self, indirect: &Indirect, candidate: &Candidate) -> bool {
        let (finding, file) = (&candidate.finding, &candidate.mark.file);
        let content = Content::read(file);
        let first_line =
            content.text().and_then(|text| text.lines().find(|it| it.trim().len() > 3));
        if first_line.is_some_and(|line| indirect.text.contains(line.trim())) {
            let created = fs::metadata(file).and_then(|metadata| metadata.created());
            return created.ok().zip(self.began).is_some_and(|(created, began)| created >= began);
        }
        let is_twin = |it: &&Candidate| {
            it.mark.file == *file && marker::holds(&indirect.text, &it.finding.marker, &it.sequel)
        };
        indirect.whole.contains(&finding.test)
            || self.candidates.iter().filter(is_twin).nth(1).is_none()
    }
}

/// Whether `was` is now `is`, because its file was moved or its test renamed.
fn became(was: &Mark, is: &Mark) -> bool {
    if was.anywhere() == is.anywhere() {
        return !was.file.exists();
    }
    (&was.file, &was.kind) == (&is.file, &is.kind)
        && Content::read(&was.file).text().is_some_and(|text| {
            // A test that is named after its file or built from parts is never in the text.
            text.contains(&is.test) && !crate::prose::mentions(text, &was.test)
        })
}
