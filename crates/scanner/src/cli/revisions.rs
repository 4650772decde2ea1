//! `--staged` and `--since`.

use std::cell::LazyCell;
use std::collections::HashSet;
use std::path::Path;
use std::thread;

use gate_base::file_kind::{self, subject_of};
use gate_base::files::slashed;
use gate_base::git::{Error, Repo};

use super::report::Compared;
use crate::Kind;
use crate::change::{ChangeSet, Located, NotChecked, Results};

/// What the index has that HEAD lacks. During a merge, the other branch must lack it too.
pub fn staged(repo: &Repo) -> Result<Compared, Error> {
    let against = |base| ChangeSet::staged(repo, base).map(compare);
    let mut compared = against("HEAD")?;
    if !compared.results.findings.is_empty() && repo.is_merging() {
        keep_shared(&mut compared.results, &against("MERGE_HEAD")?.results);
    }
    Ok(compared)
}

/// What the working tree has that `revision` lacks. Where their histories have parted, it must also
/// be new since then: a skip that the other branch has taken off is no part of this one's change.
pub fn since(repo: &Repo, revision: &str) -> Result<Compared, Error> {
    let (fork, changes) = thread::scope(|scope| {
        // This takes as long as git's other answers together.
        let status = scope.spawn(|| repo.status());
        let status = || status.join().expect("asking git does not panic");
        let fork = repo.fork_point(revision)?;
        ChangeSet::working_tree_with(repo, Some(&fork), status).map(|changes| (fork, changes))
    })?;
    let mut compared = compare(changes);
    if fork != revision && !compared.results.findings.is_empty() {
        let commit = repo.resolve(revision)?;
        if commit != fork {
            let other = ChangeSet::working_tree(repo, Some(&commit))?.compare(None);
            keep_shared(&mut compared.results, &other);
        }
    }
    for submodule in repo.submodules() {
        let path = slashed(submodule.root().strip_prefix(repo.root()).unwrap_or(submodule.root()));
        match in_submodule(repo, &submodule, &fork, &path) {
            Ok(results) => compared.results.merge(results),
            Err(error) => {
                compared.results.unchecked.push(NotChecked { path, why: error.to_string() })
            }
        }
    }
    Ok(compared)
}

/// What the submodule at `path` has that the version recorded in the commit `base` lacks.
fn in_submodule(repo: &Repo, submodule: &Repo, base: &str, path: &str) -> Result<Results, Error> {
    // One that was added since is somebody else's work, but for what is not committed in it.
    let recorded = repo.entry(base, path);
    let mut results = ChangeSet::working_tree(submodule, recorded.as_deref())?.compare(None);
    results.paths().for_each(|inside| *inside = format!("{path}/{inside}"));
    Ok(results)
}

/// A deleted file of tests weakens the suite only if a source file is still named after it. Its
/// feature may have gone in an earlier commit, which this change does not show.
pub fn excuse_orphaned_files(results: &mut Results, repo: Option<&Repo>, top: &Path) {
    let subjects = LazyCell::new(|| -> HashSet<String> {
        let tracked = repo.and_then(|it| it.tracked(&[top.to_owned()]).ok()).unwrap_or_default();
        let names = tracked.iter().filter_map(|file| file.strip_prefix(top).ok());
        let sources = names.filter(|name| file_kind::is_code(name) && !file_kind::is_test(name));
        sources.map(|name| subject_of(&slashed(name))).collect()
    });
    for Located { finding, .. } in &mut results.findings {
        if finding.kind == Kind::Removed
            && finding.weakens
            && results.deleted.contains(&finding.path)
        {
            finding.weakens = subjects.contains(&subject_of(&finding.path));
        }
    }
}

/// Keeps the findings that `other` has too.
fn keep_shared(results: &mut Results, other: &Results) {
    fn identity(it: &Located) -> (&str, Kind, &str) {
        (&it.finding.path, it.finding.kind, &it.finding.test)
    }
    let shared: HashSet<_> = other.findings.iter().map(identity).collect();
    results.findings.retain(|it| shared.contains(&identity(it)));
}

fn compare(mut changes: ChangeSet) -> Compared {
    Compared { config: changes.config.take(), results: changes.compare(None) }
}
