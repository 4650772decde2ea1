//! Which files git ignores. A tracked file is never ignored, whatever the rules say.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::time::Instant;

use gate_base::files;
use gate_base::git::{Repo, is_in_checkout};
use ignore::gitignore::{Gitignore, GitignoreBuilder};

use crate::Project;

const MAX_RULES_BYTES: u64 = 1 << 20;

/// Those of `names` that are ignored. git runs only if a rule matches one of them.
pub fn ignored<'a>(project: &Project, names: &[&'a str], deadline: Instant) -> HashSet<&'a str> {
    match project.is_on_disk {
        true => ignored_in(&project.root, project, names, deadline),
        false => HashSet::new(),
    }
}

/// Those that the checkout at `top` ignores.
fn ignored_in<'a>(
    top: &Path,
    project: &Project,
    names: &[&'a str],
    deadline: Instant,
) -> HashSet<&'a str> {
    let mut rules = HashMap::new();
    let mut matches = |file: &Path| {
        let mut dirs = file.ancestors().skip(1).take_while(|dir| dir.starts_with(top));
        let verdict = dirs.find_map(|dir| {
            let rules =
                rules.entry(dir.to_owned()).or_insert_with(|| rules_in(project, dir, names));
            let found = rules.as_ref()?.matched_path_or_any_parents(file, false);
            (!found.is_none()).then(|| found.is_ignore())
        });
        verdict == Some(true)
    };
    let path = |name: &str| project.root.join(name);
    let mut matched: HashSet<_> = names.iter().copied().filter(|it| matches(&path(it))).collect();
    // A project ignores the folder of its worktrees, in which their own rules hold.
    let mut by_worktree: HashMap<_, Vec<_>> = HashMap::new();
    for name in matched.extract_if(|name| !is_in_checkout(top, &path(name))) {
        let worktree = files::repository_of(&path(name)).map(Path::to_owned);
        by_worktree.entry(worktree.filter(|it| it != top)).or_default().push(name);
    }
    if !matched.is_empty()
        && let Some(repo) = Repo::containing(top)
    {
        let files: Vec<PathBuf> = matched.iter().map(|name| path(name)).collect();
        let tracked = repo.with_deadline(Some(deadline)).tracked(&files).unwrap_or_default();
        matched.retain(|name| !tracked.contains(&path(name)));
    }
    for (worktree, names) in by_worktree {
        matched.extend(worktree.iter().flat_map(|top| ignored_in(top, project, &names, deadline)));
    }
    matched
}

/// The rules in `dir` that could match one of `names`. Compiling them all would cost more than the
/// rest of the hook, so a rule is left out if a plain word of it is in none of the names.
fn rules_in(project: &Project, dir: &Path, names: &[&str]) -> Option<Gitignore> {
    let may_match = |rule: &&str| {
        let plain = rule.split('[').next().unwrap_or_default();
        let mut words = plain.split(|c: char| !c.is_alphanumeric());
        !rule.starts_with('#') && words.all(|word| names.iter().any(|name| name.contains(word)))
    };
    let mut builder = None;
    for file in
        (dir == project.root).then_some(".git/info/exclude").into_iter().chain([".gitignore"])
    {
        let text = files::decode(files::read(&dir.join(file), MAX_RULES_BYTES).unwrap_or_default());
        for rule in text.lines().filter(|rule| !rule.trim().is_empty()).filter(may_match) {
            // git too passes over a rule that it cannot read.
            let _ = builder.get_or_insert_with(|| GitignoreBuilder::new(dir)).add_line(None, rule);
        }
    }
    builder?.build().ok()
}
