//! Scans whole files and trees, on every core.

use std::collections::HashMap;
use std::fs::File;
use std::io::{self, Read};
use std::mem;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use anyhow::{Context, anyhow, ensure};
use gate_base::files;
use gate_base::files::slashed;
use gate_base::git::Repo;
use ignore::{DirEntry, WalkState};

use super::allowed::Allowed;
use super::report::Report;
use crate::Scanner;
use crate::change::{Located, MAX_BYTES, NotChecked};
use gate_base::walk::{SpecialIgnoreFile, walker};

/// A path from the command line.
pub struct Target {
    given: PathBuf,
    is_dir: bool,
    /// Fixture directories and exemptions are judged from here down, never by what is above.
    pub project: PathBuf,
    /// Where the target is in that project.
    inside: PathBuf,
}

impl Target {
    /// At least one target: with no `paths`, the current directory.
    pub fn all(paths: &[PathBuf], cwd: &Path) -> anyhow::Result<Vec<Self>> {
        match paths {
            [] => Ok(vec![Self::new(Path::new("."), cwd)?]),
            _ => paths.iter().map(|path| Self::new(path, cwd)).collect(),
        }
    }

    fn new(given: &Path, cwd: &Path) -> anyhow::Result<Self> {
        let metadata =
            given.metadata().with_context(|| format!("cannot read {}", given.display()))?;
        ensure!(
            metadata.is_dir() || metadata.is_file(),
            "{} is not a file or a directory",
            given.display()
        );
        let absolute = files::resolve(cwd, given);
        let project = match Repo::containing(&absolute) {
            Some(repo) => repo.root().to_owned(),
            None if absolute.starts_with(cwd) => cwd.to_owned(),
            None if metadata.is_dir() => absolute.clone(),
            // A lone file keeps its folder, which may be all that marks it as a test.
            None => absolute.ancestors().nth(2).unwrap_or(Path::new("")).to_owned(),
        };
        let inside = absolute.strip_prefix(&project).unwrap_or(&absolute).to_owned();
        Ok(Self { given: given.to_owned(), is_dir: metadata.is_dir(), project, inside })
    }
}

/// Scans `targets`, of which there is at least one.
pub fn scan(targets: &[Target], allowed: &Allowed) -> anyhow::Result<Report> {
    let total = Mutex::new(Report::default());
    let worker =
        || Worker { scanner: Scanner::new(), allowed, report: Report::default(), total: &total };
    match targets {
        // One file needs no threads and no ignore files, which cost more than it does.
        [file] if !file.is_dir => worker().file(file, &file.given),
        _ => {
            let by_path: &HashMap<_, _> = &targets.iter().map(|it| (&*it.given, it)).collect();
            let roots: Vec<_> = targets.iter().map(|target| &*target.given).collect();
            let (mut walker, special_files) =
                walker(&roots).map_err(|SpecialIgnoreFile(path)| {
                    anyhow!("cannot read {}: not a regular file", path.display())
                })?;
            // Outside git an ignore file still counts. Inside, those above the repository must not.
            let in_git = targets.iter().all(|target| target.project.join(".git").exists());
            walker.hidden(false).require_git(in_git).build_parallel().run(|| {
                let mut worker = worker();
                Box::new(move |entry| {
                    match entry {
                        Ok(entry) => worker.entry(by_path, &entry),
                        Err(error) => worker.walk_error(&error),
                    }
                    WalkState::Continue
                })
            });
            for SpecialIgnoreFile(path) in special_files.try_iter() {
                let why = io::Error::other("not a regular file, so its directory is left out");
                worker().failed(&path, &why);
            }
        }
    }
    let mut report = total.into_inner().unwrap_or_else(PoisonError::into_inner);
    report.results.sort();
    Ok(report)
}

/// One thread's share of the work, which joins the total when it is dropped.
struct Worker<'a> {
    scanner: Scanner,
    allowed: &'a Allowed,
    report: Report,
    total: &'a Mutex<Report>,
}

impl Worker<'_> {
    fn entry(&mut self, targets: &HashMap<&Path, &Target>, entry: &DirEntry) {
        let root = entry.path().ancestors().nth(entry.depth());
        if let Some(target) = root.and_then(|root| targets.get(root))
            && (!target.is_dir || entry.file_type().is_some_and(|kind| kind.is_file()))
        {
            self.file(target, entry.path());
        }
    }

    fn file(&mut self, target: &Target, path: &Path) {
        let inside = match path.strip_prefix(&target.given) {
            Ok(below) if target.is_dir => slashed(&target.inside.join(below)),
            _ => slashed(&target.inside),
        };
        if !crate::supports(&inside) {
            if !target.is_dir {
                self.skip(path, "not in a language that the scanner knows");
            }
            return;
        }
        let source = match read(path) {
            Ok(Some(source)) => source,
            Ok(None) => return self.skip(path, crate::change::too_large()),
            Err(error) => return self.failed(path, &error),
        };
        let scan = self.scanner.scan(&inside, &source);
        match scan.unchecked {
            Some(why) => self.skip(path, why),
            None => self.report.results.files += 1,
        }
        for mut finding in scan.findings {
            if self.allowed.apply(&mut finding) {
                finding.path = shown(path);
                self.report.results.findings.push(Located::new(finding, &source));
            } else {
                self.report.allowed += 1;
            }
        }
    }

    /// A line of an ignore file that is no glob is passed over, as git does.
    fn walk_error(&mut self, error: &ignore::Error) {
        match (error, error.io_error()) {
            (ignore::Error::WithPath { path, .. }, Some(cause)) => self.failed(path, cause),
            (_, Some(cause)) => self.failed(Path::new("."), cause),
            (_, None) => {}
        }
    }

    fn failed(&mut self, path: &Path, error: &io::Error) {
        self.report.unreadable += 1;
        self.skip(path, error);
    }

    fn skip(&mut self, path: &Path, why: impl ToString) {
        self.report.results.unchecked.push(NotChecked { path: shown(path), why: why.to_string() });
    }
}

impl Drop for Worker<'_> {
    fn drop(&mut self) {
        let Report { results, allowed, unreadable, .. } = mem::take(&mut self.report);
        let mut total = self.total.lock().unwrap_or_else(PoisonError::into_inner);
        total.results.merge(results);
        total.allowed += allowed;
        total.unreadable += unreadable;
    }
}

/// The text of a file that is known to be regular, unless it is too large. Most files are never
/// parsed, so system calls are much of their cost, and this makes the fewest.
fn read(path: &Path) -> io::Result<Option<String>> {
    let mut file = File::open(path)?;
    let length = file.metadata()?.len();
    if length > MAX_BYTES {
        return Ok(None);
    }
    let mut bytes = vec![0; length as usize];
    file.read_exact(&mut bytes)?;
    Ok(Some(files::decode(bytes)))
}

fn shown(path: &Path) -> String {
    slashed(path.strip_prefix(".").unwrap_or(path))
}
