//! Remembers how things stood when an agent began: the commit, and a before-image of each file
//! whose content git could not give back later. Without git, that is every file of a small project.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use crate::ledger::Shelf;
use crate::runtime::Context;
use gate_base::files::decode;
use gate_base::git::{Repo, Status};
use gate_scanner::Scanner;
use gate_scanner::change::Content;

use crate::blame::project::Project;
use crate::blame::records::{Baseline, Mark, Past, Released};

/// For taking the images or giving them up. The agent waits meanwhile.
const TIME_ALLOWED: Duration = Duration::from_secs(5);
/// Past these, uncommitted files get no image, and only plain evidence blames anything in them.
pub const MOST_IMAGES: usize = 1000;
const MOST_IMAGE_BYTES: usize = 32 << 20;

/// Takes the baseline at an agent's first start. A wake or a resume keeps it.
pub fn take(context: &Context) {
    let Some((agent, images)) = context.agent().zip(Images::of(context)) else { return };
    if !context.recording() || context.history_of(agent).last::<Baseline>().is_some() {
        return;
    }
    let deadline = Some(context.started + TIME_ALLOWED);
    let project = Project::new(context);
    let repo = project.repo.clone().map(|repo| repo.with_deadline(deadline));
    let taken = (repo.and_then(|repo| context.or_fault(with_git(&repo, &images))))
        .or_else(|| context.or_fault(without_git(project.root(), &images)));
    context.record(Some(agent), &taken.unwrap_or_default());
}

fn with_git(repo: &Repo, images: &Images) -> anyhow::Result<Baseline> {
    let Status { head, changes, .. } = repo.status()?;
    let changes = gate_scanner::change::supported(changes);
    let dirty: Vec<_> = changes.iter().map(|change| repo.root().join(&change.path)).collect();
    images.take_all(&dirty)?;
    Ok(Baseline { root: Some(repo.root().to_owned()), head, copied: None, dirty: dirty.len() })
}

fn without_git(dir: &Path, images: &Images) -> anyhow::Result<Baseline> {
    let Some(files) = gate_scanner::change::source_files(dir, MOST_IMAGES) else {
        return Ok(Baseline::default());
    };
    images.take_all(&files)?;
    Ok(Baseline { copied: Some(dir.to_owned()), dirty: files.len(), ..Baseline::default() })
}

/// One agent's before-images.
pub struct Images {
    shelf: Shelf,
}

/// When an image was taken.
#[derive(Clone, Copy, Debug)]
pub enum Moment {
    /// At the agent's start, of a file that differed from HEAD.
    Start,
    /// Before the agent's first Edit or Write of the file.
    FirstEdit,
}

/// The shelf's name for the list of files with an image from the start.
const LIST: &str = "list";

impl Images {
    /// Those of the event's agent, if it is in a session.
    pub fn of(context: &Context) -> Option<Self> {
        Some(Self { shelf: context.ledger()?.shelf(context.agent()?) })
    }

    /// Takes the images of the start, as far as the limits allow.
    fn take_all(&self, files: &[PathBuf]) -> anyhow::Result<()> {
        let (mut kept, mut bytes) = (Vec::new(), 0);
        for file in files.iter().take(MOST_IMAGES) {
            let text = match Content::read(file) {
                Content::Text(text) => text,
                Content::Absent => String::new(),
                Content::Unreadable(_) => continue,
            };
            bytes += text.len();
            if bytes <= MOST_IMAGE_BYTES && file.to_str().is_some() {
                self.put(Moment::Start, file, &text)?;
                kept.push(file);
            }
        }
        if !kept.is_empty() {
            self.shelf.put(LIST, &serde_json::to_vec(&kept)?)?;
        }
        Ok(())
    }

    pub fn put(&self, moment: Moment, file: &Path, text: &str) -> std::io::Result<()> {
        self.shelf.put(&name(moment, file), text.as_bytes())
    }

    pub fn has(&self, moment: Moment, file: &Path) -> bool {
        self.shelf.has(&name(moment, file))
    }

    pub fn get(&self, moment: Moment, file: &Path) -> Option<String> {
        self.shelf.get(&name(moment, file)).map(decode)
    }

    /// The files with an image from the start.
    pub fn dirty_files(&self) -> Vec<PathBuf> {
        self.shelf.get(LIST).and_then(|list| serde_json::from_slice(&list).ok()).unwrap_or_default()
    }

    /// Deletes the images once a report has passed. The agent may yet be sent back or resumed, so
    /// the findings in them are recorded, less those that are `new`.
    pub fn release(&self, context: &Context, project: &Project, past: &Past, new: &[Mark]) {
        let edited: HashSet<_> = past.edits.iter().map(|edit| &edit.file).collect();
        let dirty = self.dirty_files();
        let at_start = dirty.iter().map(|file| (Moment::Start, file));
        let all = at_start.chain(edited.into_iter().map(|file| (Moment::FirstEdit, file)));
        let mut scanner = Scanner::new().with_deadline(Instant::now() + TIME_ALLOWED);
        let (mut marks, mut any) = (HashSet::new(), false);
        for (text, file) in all.filter_map(|(when, file)| Some((self.get(when, file)?, file))) {
            let findings = scanner.scan(&project.inside(file), &text).findings;
            marks.extend(findings.iter().map(|finding| Mark::new(file, finding)));
            any = true;
        }
        new.iter().for_each(|mark| _ = marks.remove(mark));
        let released = Released { dirty: dirty.len(), marks: marks.into_iter().collect() };
        if any && context.recording() && context.record(context.agent(), &released) {
            context.or_fault(self.shelf.clear());
        }
    }
}

fn name(moment: Moment, file: &Path) -> String {
    format!("{moment:?} {}", file.display())
}
