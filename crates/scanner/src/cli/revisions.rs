//! `--staged` and `--since`.

use std::collections::HashSet;

use gate_base::git::{Error, Repo};

use super::report::Compared;
use crate::change::{ChangeSet, Located};

/// What the index has that HEAD lacks.
pub fn staged(repo: &Repo) -> Result<Compared, Error> {
    ChangeSet::staged(repo).map(compare)
}

/// What the working tree has that `revision` lacks. Where their histories have parted, it must also
/// be new since then: a skip that the other branch has taken off is no part of this one's change.
pub fn since(repo: &Repo, revision: &str) -> Result<Compared, Error> {
    fn identity(it: &Located) -> (&str, &str, &str) {
        (&it.finding.path, it.finding.kind.as_str(), &it.finding.test)
    }
    let against = |base| ChangeSet::working_tree(repo, Some(base)).map(compare);
    let commit = repo.resolve(revision)?;
    let fork = repo.fork_point(&commit)?;
    let mut compared = against(&fork)?;
    if fork != commit && !compared.results.findings.is_empty() {
        let direct = against(&commit)?.results.findings;
        let lacking: HashSet<_> = direct.iter().map(identity).collect();
        compared.results.findings.retain(|it| lacking.contains(&identity(it)));
    }
    Ok(compared)
}

fn compare(mut changes: ChangeSet) -> Compared {
    Compared { config: changes.config.take(), results: changes.compare(None) }
}
