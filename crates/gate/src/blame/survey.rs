//! Finds what is new since an agent began, in every place where it may have written.
//!
//! A file's earlier side is the best that is known: its image from the start, the baseline's
//! commit, its image from the first edit, or the agent's edits undone. Where none of those exists
//! the earlier side is a guess, and the file's findings say so.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant, SystemTime};

use crate::ledger::Stamped;
use gate_base::files::slashed;
use gate_base::git::Repo;
use gate_scanner::Finding;
use gate_scanner::change::{ChangeSet, Content, Located, NotChecked, is_supported};

use crate::blame::baseline::{Images, MOST_IMAGES, Moment};
use crate::blame::command::Reach;
use crate::blame::deeds::{Act, Deed, glob_matches};
use crate::blame::edit::undo;
use crate::blame::project::Project;
use crate::blame::records::{Baseline, Edited, Mark, Past};

/// Beyond the baseline's, this many repositories are asked.
const MOST_REPOSITORIES: usize = 8;
/// File systems stamp times from a coarser clock than ours.
const CLOCK_SLACK: Duration = Duration::from_millis(20);

/// A finding that was not there before, whoever wrote it.
pub struct Candidate {
    /// Its path is the one to show.
    pub finding: Finding,
    pub mark: Mark,
    /// What follows the marker on its line.
    pub sequel: String,
    /// The file's earlier side is a guess, so the finding may be an old one.
    pub unsure: bool,
}

/// What a survey found.
#[derive(Default)]
pub struct Findings {
    pub candidates: Vec<Candidate>,
    pub unchecked: Vec<NotChecked>,
}

/// What is known about an agent.
pub struct Survey<'a> {
    pub project: &'a Project,
    pub past: &'a Past,
    pub deeds: &'a [Deed],
    pub transcript: Option<&'a Path>,
    /// The transcript was read whole, so the agent did nothing else.
    pub deeds_are_all: bool,
    pub images: Option<&'a Images>,
    /// When the agent began, by the baseline or else by the transcript.
    pub began: Option<SystemTime>,
    pub deadline: Instant,
}

/// A file's earlier side.
struct Before {
    content: Content,
    unsure: bool,
}

/// For a file that may have held anything.
const UNKNOWN: Before = Before { content: Content::Absent, unsure: true };

type Befores = BTreeMap<PathBuf, Before>;

impl Survey<'_> {
    pub fn run(&self) -> Findings {
        let (mut befores, mut unchecked) = (Befores::new(), Vec::new());
        let named = self.named_files();
        let mut unchanged = HashSet::new();
        if !self.images_suffice() {
            for repo in self.repositories() {
                match self.ask_by_name(&repo, &named).map_or_else(|| self.ask(&repo, &named), Ok) {
                    Ok(found) => {
                        unchanged.extend(
                            named
                                .iter()
                                .filter(|file| is_in(&repo, file) && !found.contains_key(*file)),
                        );
                        befores.extend(found);
                    }
                    Err(why) => unchecked
                        .push(NotChecked { path: slashed(repo.root()), why: why.to_string() }),
                }
            }
            befores.extend(self.without_git());
        }
        for file in named.iter().filter(|file| !unchanged.contains(file)) {
            if befores.get(file).is_some_and(|before| !before.unsure) {
                continue;
            }
            match self.before_edits(file) {
                Some(content) => {
                    _ = befores.insert(file.clone(), Before { content, unsure: false })
                }
                None => _ = befores.entry(file.clone()).or_insert(UNKNOWN),
            }
        }
        befores.retain(|file, before| !before.unsure || self.touched_since_start(file));
        let mut findings = self.compare(befores);
        findings.unchecked.append(&mut unchecked);
        findings
    }

    /// Whether the hook saw every change that the agent made, and still has what came before.
    fn images_suffice(&self) -> bool {
        let calls: HashSet<_> = self.past.edits.iter().filter_map(|it| it.call.as_ref()).collect();
        let mut changes = self.deeds.iter().filter(|deed| deed.may_change_tests());
        let is_recorded = |deed: &Deed| {
            calls.contains(&deed.call)
                || self.past.edits.iter().any(|edit| deed.is_recorded_as(edit))
        };
        let has_image = |edit: &Stamped<Edited>| {
            self.images.is_some_and(|it| it.has(Moment::FirstEdit, &edit.file))
        };
        self.deeds_are_all && changes.all(is_recorded) && self.past.edits.iter().all(has_image)
    }

    /// The baseline's repository, then those in which the agent's calls acted.
    fn repositories(&self) -> Vec<Repo> {
        let places = self.deeds.iter().filter(|deed| deed.may_change_tests()).flat_map(|deed| {
            match &deed.act {
                Act::Other(indirect) => [&indirect.dirs[..], &indirect.files].concat(),
                // The hook saw this edit, and needs no git to know what came before it.
                _ if self.past.edits.iter().any(|edit| deed.names(&edit.file)) => Vec::new(),
                _ => deed.files().to_vec(),
            }
        });
        let home = self.past.baseline.as_ref().and_then(|baseline| baseline.root.clone());
        let (mut tried, mut roots) = (HashSet::new(), HashSet::new());
        (home.into_iter().chain(places).filter(|place| tried.insert(place.clone())))
            .filter_map(|place| Repo::containing(&place))
            .filter(|repo| roots.insert(repo.root().to_owned()))
            .map(|repo| repo.with_deadline(Some(self.deadline)))
            .take(1 + MOST_REPOSITORIES)
            .collect()
    }

    /// The earlier side of the `named` files, if the agent can have changed no others and the
    /// baseline's commit has them all. This spares git a look at every file.
    fn ask_by_name(&self, repo: &Repo, named: &BTreeSet<PathBuf>) -> Option<Befores> {
        let calls = self.deeds.iter().filter(|it| it.may_change_tests()).filter_map(Deed::indirect);
        let is_exact =
            self.deeds_are_all && calls.map(|call| call.reach).max() == Some(Reach::Exact);
        let head = self.baseline_in(repo).filter(|_| is_exact)?.head.as_ref()?;
        let id = |file: &PathBuf| {
            let path = slashed(file.strip_prefix(repo.root()).ok()?);
            (!path.contains('\n')).then(|| Some(format!("{head}:{path}")))
        };
        let ids: Vec<_> = named.iter().map(id).collect::<Option<_>>()?;
        let stored = Content::stored(repo, ids.iter()).ok()?;
        let before = |(file, content): (&PathBuf, Content)| {
            content.text().is_some().then(|| (file.clone(), Before { content, unsure: true }))
        };
        let mut befores = named.iter().zip(stored).map(before).collect::<Option<_>>()?;
        self.correct_by_images(&mut befores);
        Some(befores)
    }

    fn baseline_in(&self, repo: &Repo) -> Option<&Baseline> {
        let baseline = &self.past.baseline.as_ref()?.record;
        (baseline.root.as_deref() == Some(repo.root())).then_some(baseline)
    }

    /// The earlier side of each file that changed in `repo`, and of each of the `named` that it ignores.
    fn ask(
        &self,
        repo: &Repo,
        named: &BTreeSet<PathBuf>,
    ) -> Result<Befores, gate_base::git::Error> {
        let status = repo.status()?;
        let baseline = self.baseline_in(repo);
        let committed = self.deeds.iter().filter_map(Deed::indirect).any(|it| it.commits);
        let base = match (baseline, self.began.filter(|_| committed)) {
            (Some(baseline), _) => baseline.head.clone(),
            (None, Some(began)) => repo.head_before(crate::ledger::millis(began) / 1000)?,
            (None, None) => status.head.clone(),
        };
        let changes = gate_scanner::change::supported(repo.since(base.as_deref(), status)?);
        let stored = Content::stored(repo, changes.iter().map(|change| &change.before))?;

        let mut befores: Befores = (changes.iter().zip(stored))
            .map(|(it, content)| (repo.root().join(&it.path), Before { content, unsure: true }))
            .collect();
        if baseline.is_some() {
            self.correct_by_images(&mut befores);
        }
        let is_unlisted = |file: &&PathBuf| {
            !befores.contains_key(*file) && is_in(repo, file) && self.touched_since_start(file)
        };
        let unlisted: Vec<_> =
            named.iter().filter(is_unlisted).take(MOST_IMAGES).cloned().collect();
        befores.extend(repo.untracked(&unlisted)?.into_iter().map(|file| (file, UNKNOWN)));
        Ok(befores)
    }

    /// The earlier side of each file in the directory that was copied for want of git.
    fn without_git(&self) -> Befores {
        let Some(dir) = self.past.baseline.as_ref().and_then(|it| it.copied.as_ref()) else {
            return Befores::new();
        };
        // It has room to grow, as by a build.
        let files = gate_scanner::change::source_files(dir, 10 * MOST_IMAGES).unwrap_or_default();
        let mut befores = files.into_iter().map(|file| (file, UNKNOWN)).collect();
        self.correct_by_images(&mut befores);
        befores
    }

    /// Brings in what was not committed at the start. If that is all known, nothing is a guess.
    fn correct_by_images(&self, befores: &mut Befores) {
        let dirty = self.images.map(Images::dirty_files).unwrap_or_default();
        let unsure = !self.past.knows_dirt(dirty.len());
        befores.values_mut().for_each(|before| before.unsure = unsure);
        befores.extend(dirty.into_iter().filter_map(|file| {
            let content = Content::Text(self.images?.get(Moment::Start, &file)?);
            Some((file, Before { content, unsure: false }))
        }));
    }

    /// The files for the scanner that the agent's calls name, with globs written out.
    fn named_files(&self) -> BTreeSet<PathBuf> {
        let recorded = self.past.edits.iter().map(|edit| &edit.file);
        let named: BTreeSet<_> = self.deeds.iter().flat_map(Deed::files).chain(recorded).collect();
        let expand = |path: &PathBuf| match path.parent().map(fs::read_dir) {
            Some(Ok(entries)) if slashed(path).contains('*') => {
                entries.flatten().map(|it| it.path()).filter(|it| glob_matches(path, it)).collect()
            }
            _ => vec![path.clone()],
        };
        named.into_iter().flat_map(expand).filter(|file| is_supported(file)).collect()
    }

    /// `file` before the agent's Edit and Write calls, if nothing else of its changed it first.
    fn before_edits(&self, file: &Path) -> Option<Content> {
        let deeds: Vec<_> = self.deeds.iter().filter(|deed| deed.names(file)).collect();
        match deeds.first().map(|deed| &deed.act) {
            Some(Act::Write { created: true, .. }) => return Some(Content::Absent),
            Some(Act::Other(_)) => return None,
            _ => {}
        }
        if let Some(first) = self.past.edits.iter().find(|edit| edit.file == file) {
            let image = self.images.and_then(|images| images.get(Moment::FirstEdit, file));
            if image.is_some() || self.past.released_since(first.order) {
                return Some(image.map_or(Content::Absent, Content::Text));
            }
        }
        let now = Content::read(file).text().filter(|_| !deeds.is_empty())?.to_owned();
        let undone = deeds.iter().rev().try_fold(now, |text, deed| match &deed.act {
            Act::Edit { replacements, .. } => {
                replacements.iter().rev().try_fold(text, |text, (old, new)| undo(&text, old, new))
            }
            _ => None,
        });
        undone.map(Content::Text)
    }

    /// Only the baseline's time will do here: a transcript's may be that of a resume.
    fn touched_since_start(&self, file: &Path) -> bool {
        let modified = fs::metadata(file).and_then(|metadata| metadata.modified());
        let began = self.began.filter(|_| self.past.baseline.is_some());
        modified.ok().zip(began).is_none_or(|(modified, began)| modified + CLOCK_SLACK >= began)
    }

    fn compare(&self, befores: Befores) -> Findings {
        let (mut changes, mut files) = (ChangeSet::default(), HashMap::new());
        for (file, before) in befores {
            let mut name = self.project.inside(&file);
            // Two repositories may each have a file of this name.
            while files.contains_key(&name) {
                name.insert_str(0, "./");
            }
            changes.add(&name, before.content, Content::read(&file));
            files.insert(name, (file, before.unsure));
        }
        let results = changes.compare(Some(self.deadline));
        let candidate = |located: Located| {
            let (file, unsure) = files.get(&located.finding.path)?;
            Some(Candidate { unsure: *unsure, ..Candidate::new(self.project, file, located) })
        };
        let unchecked = |NotChecked { path, why }| {
            let (file, _) = files.get(&path)?;
            self.touched_since_start(file)
                .then(|| NotChecked { path: self.project.shown(file), why })
        };
        Findings {
            candidates: results.findings.into_iter().filter_map(candidate).collect(),
            unchecked: results.unchecked.into_iter().filter_map(unchecked).collect(),
        }
    }
}

/// Whether `file` is `repo`'s, and not that of a repository inside it.
fn is_in(repo: &Repo, file: &Path) -> bool {
    Repo::containing(file).is_some_and(|nearest| nearest.root() == repo.root())
}

impl Candidate {
    /// A finding in `file` that is surely new.
    pub fn new(project: &Project, file: &Path, located: Located) -> Self {
        let Located { mut finding, source_line, columns } = located;
        finding.path = project.shown(file);
        let (mark, sequel) = (Mark::new(file, &finding), source_line[columns.end..].to_owned());
        Self { finding, mark, sequel, unsure: false }
    }
}
